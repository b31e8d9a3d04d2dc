//! What a server remembers about a model's calls and runs. None of it travels in a model file.

use sentplan_engine::ExampleId;
use serde::{Deserialize, Serialize};

/// The answer to a request that added examples, kept so that a repeat can be given the same one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// The revision that the request made.
    pub revision: u64,
    /// For each example, its id or why it was refused.
    pub results: Vec<Result<ExampleId, String>>,
    pub(crate) request_checksum: u32,
}

impl Receipt {
    /// A receipt for the request that has these bytes.
    pub fn new(request: &[u8], revision: u64, results: Vec<Result<ExampleId, String>>) -> Self {
        Self { revision, results, request_checksum: crc32fast::hash(request) }
    }

    /// Tells a repeat from another request that has the same id by mistake.
    pub fn is_for(&self, request: &[u8]) -> bool {
        self.request_checksum == crc32fast::hash(request)
    }
}

/// A model's latest run. The names of its fields are a part of the stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RunRecord {
    /// Counts up from 1.
    pub id: u64,
    /// The id of the request that started it. May be empty.
    pub request_id: String,
    /// The epoch after which it stops, if it was given a number of epochs.
    pub last_epoch: Option<u32>,
    /// How it ended. A run without an end is resumed when the model is opened.
    pub end: Option<RunEnd>,
}

impl RunRecord {
    /// A run that has not ended.
    pub fn new(id: u64, request_id: String, last_epoch: Option<u32>) -> Self {
        Self { id, request_id, last_epoch, end: None }
    }
}

/// How a run ended. A failure is never stored: what failed is usually the storage, and a restart should try again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RunEnd {
    /// The log-likelihood had levelled off.
    LevelledOff,
    /// It had done its epochs.
    EpochLimit,
    /// There was nothing to learn from.
    NoExamples,
    /// Someone stopped it.
    Cancelled,
}
