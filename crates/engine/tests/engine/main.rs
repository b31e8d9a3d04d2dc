//! The engine as a caller sees it.

mod dialects;
mod guarantees;
mod learning;
mod reader;
mod support;
mod writing;
