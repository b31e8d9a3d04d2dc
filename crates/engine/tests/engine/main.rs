//! The engine as a caller sees it.

mod dialects;
mod guarantees;
mod learning;
mod numbers;
mod reader;
mod running_text;
mod support;
mod writing;
