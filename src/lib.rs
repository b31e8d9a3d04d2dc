//! The `sentplan` command and its gRPC services.
//!
//! Rust callers of a server want the generated clients in [`proto`], and [`client::connect`]. To plan in
//! process, use `sentplan-model`.

mod cli;
pub mod client;
mod corpus;
mod generation;
mod inspection;
mod learning;
mod planner;
mod realizer;
mod rule_file;
mod server;
mod spreadsheet;
mod threads;
mod wire;
mod workbench;

#[doc(hidden)]
pub use cli::run;
/// What a model generates with: its learned rules and the user's. The store's `Model` is what goes on learning.
use sentplan_model::Model as Published;

/// The messages, clients and servers generated from `proto/sentplan/v1`.
#[allow(missing_docs, clippy::all, rustdoc::all)]
pub mod proto {
    tonic::include_proto!("sentplan.v1");

    /// The encoded `FileDescriptorSet` of the whole contract.
    pub(crate) const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");
}
