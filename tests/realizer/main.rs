//! The realizer service and the planner's use of it, as real processes.
//!
//! `pool` and `planner` run on a stand-in for Java. The others need OpenCCG, and run if `OPENCCG_HOME` is set.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod grammars;
mod openccg;
mod pipeline;
mod planner;
mod pool;
mod realizer;
#[allow(dead_code, unused_imports)]
#[path = "../planner/support/mod.rs"]
mod support;
