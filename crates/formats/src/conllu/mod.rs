//! Dependency logical forms, in CoNLL-U.
//!
//! A sentence is a tree of nodes, each labelled with a word's form and keyed by its relation. The children of a word
//! are in the order of the text, around one [`Kind::Head`](sentplan_tree::Kind::Head) marker; a leaf has no marker. A
//! word with no space before it has the field `$glued`, unless it starts the text. Reading the tree out gives the text:
//!
//! - The words of a multiword token are kept, glued, where they spell it (`do` + `n't`). Otherwise the token is one
//!   word (`zum`), in the place of the part that is nearest the root.
//! - A word whose arc is not projective is lifted to the nearest ancestor at which it is.
//! - Further roots of a sentence hang from the first, and empty nodes are left out.

mod attach;
mod read;
mod sentence;
mod write;

pub use attach::{Parses, parse_parses, read_parses};
pub(crate) use read::logical_form;
pub use write::write_conllu;
