//! Where models are kept.
//!
//! A [`ModelFile`] is a whole model in one portable file. It holds what the user gave in a schema that only grows, and
//! both rule files as text, so a later version says the same with it. The sampler's state is a cache beside them.
//!
//! A server's [`DataDirectory`] has one transactional [`Database`] for each model, so that damage to one cannot reach
//! another.
//!
//! Formats 1 and 2 had no rule files. Such a model is trained again as it opens, and its corrections become edits of the
//! user's rules.

mod atomic;
mod codec;
mod content;
mod database;
mod destination;
mod directory;
mod error;
mod file;
mod format;
mod format1;
mod format2;
mod model;
mod records;
mod rule_files;
mod schema;

pub use database::{Database, Stored, Transaction};
pub use destination::Destination;
pub use directory::DataDirectory;
pub use error::Error;
pub use file::{ModelFile, Summary};
pub use model::{Metadata, Model};
pub use records::{Receipt, RunEnd, RunRecord};
