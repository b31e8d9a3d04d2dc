//! Where models are kept.
//!
//! A [`ModelFile`] is a whole model in one portable file.
//!
//! The hidden items are the server's working storage, and may change in any release: a `DataDirectory` has one
//! transactional `Database` for each model, so that damage to one cannot reach another.

mod atomic;
mod codec;
mod database;
mod directory;
mod error;
mod file;
mod model;
mod records;

#[doc(hidden)]
pub use database::{Database, Stored, Transaction};
#[doc(hidden)]
pub use directory::DataDirectory;
pub use error::Error;
pub use file::{ModelFile, Summary};
pub use model::{Metadata, Model};
#[doc(hidden)]
pub use records::{Receipt, RunEnd, RunRecord};
