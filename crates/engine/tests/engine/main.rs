//! The engine as a caller sees it.
#![allow(clippy::unwrap_used)]

mod dialects;
mod guarantees;
mod learning;
mod numbers;
mod reader;
mod reports;
mod running_text;
mod support;
mod writing;
