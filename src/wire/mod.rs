//! Conversions between protobuf messages and the types of the crates, which know no protobuf.
//!
//! Towards the wire they are `From`. From the wire they are `TryFrom`, and check everything that input can get wrong.

mod correction;
mod discourse;
mod error;
mod example;
mod explanation;
mod generation;
mod plan;
mod report;
mod rule_file;
mod settings;
mod table;
mod training;
mod tree;

use std::collections::HashMap;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

pub(crate) use self::correction::{
    correction_failure, correction_from_wire, rule_id_from_wire, rule_to_wire, sentence_to_wire,
};
pub(crate) use self::error::{generation_failure, storage_failure};
pub(crate) use self::example::{
    Annotated, entities_from_wire, entity_to_wire, example_from_wire, example_to_send, example_to_wire,
};
pub(crate) use self::generation::{GenerateOptions, outcome_to_wire, trust_to_wire};
pub(crate) use self::plan::{exact_plan, input_from_wire};
pub(crate) use self::report::{example_ids, replay, replayed, report, source};
pub(crate) use self::rule_file::{invalid_rules, wording_to_wire};
pub(crate) use self::settings::{describe, layout, updated_settings};
pub(crate) use self::table::Table;
pub(crate) use self::training::{Pace, stop_reason};

/// The largest message that a server takes, in bytes. It is also what gRPC clients take by default.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;
/// The size of the pieces that large things are sent in, and the limit on one example or entity.
pub(crate) const CHUNK_BYTES: usize = 1 << 20;
/// The most items in a batch or a page.
pub(crate) const MAX_BATCH: usize = 1000;
/// The most outputs for one plan.
pub(crate) const MAX_N_BEST: usize = 100;
/// The most of its worst outputs that an evaluation returns.
pub(crate) const MAX_WORST: usize = 100;
/// The most epochs that a run can be given.
pub(crate) const MAX_EPOCHS: usize = 100_000;
/// The `domain` of every `google.rpc.ErrorInfo`.
pub(crate) const ERROR_DOMAIN: &str = "sentplan";

/// The most plans in a batch that asks for so many outputs of each.
pub(crate) fn largest_batch(n_best: usize) -> usize {
    MAX_BATCH.min(10_000 / n_best)
}

/// What is wrong with a message. As a status it is `INVALID_ARGUMENT`.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

impl From<Invalid> for Status {
    fn from(invalid: Invalid) -> Self {
        status(Code::InvalidArgument, "INVALID_ARGUMENT", invalid.0, [])
    }
}

/// A status with a `google.rpc.ErrorInfo`, whose `reason` and `metadata` callers may rely on (AIP-193).
pub fn status(
    code: Code,
    reason: &str,
    message: impl Into<String>,
    metadata: impl IntoIterator<Item = (String, String)>,
) -> Status {
    // A status travels in headers, which clients cap at 8 KiB, and may quote input of any length.
    let metadata: HashMap<_, _> = metadata.into_iter().map(|(name, value)| (name, clip(value, 300))).collect();
    let details = ErrorDetails::with_error_info(reason, ERROR_DOMAIN, metadata);
    Status::with_error_details(code, clip(message.into(), 1000), details)
}

/// Cuts a text to about this many bytes.
pub(crate) fn clip(mut text: String, length: usize) -> String {
    if let Some((end, _)) = text.char_indices().find(|(start, _)| *start >= length) {
        text.replace_range(end.., "...");
    }
    text
}

/// Refuses a count or a size that is over one of the stated limits.
pub(crate) fn check_limit(what: &str, amount: usize, limit: usize) -> Result<(), Status> {
    if amount <= limit {
        return Ok(());
    }
    let message = format!("{what} is {amount}, and the limit is {limit}");
    Err(status(Code::InvalidArgument, "LIMIT_EXCEEDED", message, [("limit".to_owned(), limit.to_string())]))
}

/// Reads a count that a request gives as a signed number.
pub(crate) fn count(what: &str, number: i32, limit: usize) -> Result<usize, Status> {
    let amount = usize::try_from(number).map_err(|_| Invalid(format!("{what} cannot be negative")))?;
    check_limit(what, amount, limit).map(|()| amount)
}

/// Gathers items into batches that are well within the limits on a message and on a batch.
pub(crate) fn batches<T: prost::Message>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < MAX_BATCH
            && bytes < CHUNK_BYTES
            && let Some(item) = items.next()
        {
            bytes += item.encoded_len();
            batch.push(item);
        }
        (!batch.is_empty()).then_some(batch)
    })
}
