//! Conversions between protobuf messages and the types of the crates, which know no protobuf.
//!
//! Towards the wire they are `From`. From the wire they are `TryFrom`, and check everything that input can get wrong.

mod tree;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

/// The largest message that a server takes, in bytes. It is also what gRPC clients take by default.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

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
    let clip = |mut text: String, length: usize| {
        if let Some((end, _)) = text.char_indices().find(|(start, _)| *start >= length) {
            text.replace_range(end.., "...");
        }
        text
    };
    let metadata: std::collections::HashMap<_, _> =
        metadata.into_iter().map(|(name, value)| (name, clip(value, 300))).collect();
    let details = ErrorDetails::with_error_info(reason, "sentplan", metadata);
    Status::with_error_details(code, clip(message.into(), 1000), details)
}
