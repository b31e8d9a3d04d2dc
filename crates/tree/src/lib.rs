//! The one tree type that holds text plans and logical forms, and the examples made of them.
//!
//! A plan can be written in the plan notation or in JSON:
//!
//! ```
//! use sentplan_tree::Tree;
//!
//! let plan = Tree::parse_plan("price(place=Komodo, dollars=29.50)")?;
//! assert_eq!(plan, Tree::from_json(r#"{"price": {"place": "Komodo", "dollars": "29.50"}}"#)?);
//! assert_eq!(plan.to_string(), "price(place=Komodo, dollars=29.50)");
//! # Ok::<(), sentplan_tree::ParseError>(())
//! ```

mod cell;
mod error;
mod example;
mod json;
mod limits;
mod notation;
mod tree;
mod unicode;

pub use cell::CellKind;
pub use error::ParseError;
pub use example::{Context, Dialect, Entities, Example, LogicalForm, Span};
pub use limits::LimitError;
pub use tree::{Fields, Kind, Tree, field};
pub use unicode::escape_controls;
