//! The one tree type that holds text plans and logical forms, and the examples made of them.

mod example;
mod tree;

pub use example::{Context, Dialect, Entities, Example, LogicalForm, Span};
pub use tree::{Fields, Kind, Tree, field};
