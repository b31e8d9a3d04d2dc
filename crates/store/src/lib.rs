//! Where models are kept.
//!
//! A [`ModelFile`] is a whole model in one portable file. A [`DataDirectory`] is a server's working storage, with one
//! transactional [`Database`] for each model, so that damage to one cannot reach another.

mod atomic;
mod codec;
mod database;
mod directory;
mod error;
mod file;
mod model;
mod records;

pub use database::{Database, Stored, Transaction};
pub use directory::DataDirectory;
pub use error::Error;
pub use file::{ModelFile, Summary};
pub use model::{Metadata, Model};
pub use records::{Receipt, RunEnd, RunRecord};
