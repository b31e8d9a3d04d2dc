//! Where models are kept.
//!
//! A [`ModelFile`] is a whole model in one portable file. It holds what the user gave in a schema that only grows, and
//! beside that the grammar and the sampler's state as caches, which are learned again if they are of another version.
//!
//! The hidden items are the server's working storage, and may change in any release: a `DataDirectory` has one
//! transactional `Database` for each model, so that damage to one cannot reach another.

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
mod schema;

#[doc(hidden)]
pub use database::{Database, Stored, Transaction};
pub use destination::Destination;
#[doc(hidden)]
pub use directory::DataDirectory;
pub use error::Error;
pub use file::{ModelFile, Summary};
pub use model::{Metadata, Model};
#[doc(hidden)]
pub use records::{Receipt, RunEnd, RunRecord};
