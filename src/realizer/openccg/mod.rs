//! OpenCCG as a [`Grammar`] that realizes and parses sentences.
//!
//! A sentence goes from [`grammar`] through the queue of a [`pool`] to a [`worker`], which is `Worker.java` in a JVM
//! of its own. OpenCCG knows only words: [`vocabulary`] finds them in a text, and [`finish`] makes a text of them.

mod finish;
mod grammar;
mod launch;
mod pool;
mod protocol;
mod vocabulary;
mod worker;

pub use grammar::{Grammar, Written};
pub use launch::{GrammarFiles, Installation};
pub use pool::PoolSettings;
