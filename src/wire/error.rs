//! Failures as statuses, and statuses as the errors of single items.

use sentplan_rules::GenerateError;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use super::status;
use crate::proto;

impl From<&Status> for proto::Error {
    fn from(status: &Status) -> Self {
        let info = status.get_details_error_info();
        let (reason, metadata) =
            info.map(|info| (info.reason, info.metadata.into_iter().collect())).unwrap_or_default();
        Self { code: status.code().into(), reason, message: status.message().to_owned(), metadata }
    }
}

pub fn generation_failure(error: &GenerateError) -> Status {
    let message = error.to_string();
    let list = |names: &[String]| serde_json::Value::from(names).to_string();
    let (reason, metadata) = match error {
        GenerateError::Untrained => return status(Code::FailedPrecondition, "UNTRAINED", message, []),
        GenerateError::Interrupted => return status(Code::Cancelled, "INTERRUPTED", message, []),
        GenerateError::EmptyPlan | GenerateError::TooLarge(_) => ("INVALID_PLAN", vec![]),
        GenerateError::UnknownLabel { label, nearest, .. } => {
            ("UNKNOWN_LABEL", vec![("label", label.clone()), ("nearest", list(nearest))])
        }
        GenerateError::UnknownValue { label, value, nearest, .. } => {
            ("UNKNOWN_VALUE", vec![("label", label.clone()), ("value", value.clone()), ("nearest", list(nearest))])
        }
        GenerateError::NotStrict { label, value, .. } => {
            ("NOT_STRICT", vec![("label", label.clone()), ("value", value.clone())])
        }
        GenerateError::InvalidValue { label, value, cause, .. } => {
            ("INVALID_VALUE", vec![("label", label.clone()), ("value", value.clone()), ("cause", cause.clone())])
        }
        GenerateError::Withheld(_) => ("WITHHELD", vec![]),
        GenerateError::NoDerivation { label, .. } => ("NO_DERIVATION", vec![("label", label.clone())]),
    };
    let metadata = metadata.into_iter().map(|(name, value)| (name.to_owned(), value));
    status(Code::InvalidArgument, reason, message, metadata)
}

pub fn storage_failure(model: &str, error: &sentplan_store::Error) -> Status {
    use sentplan_store::Error::{Correction, Damaged, Full, Newer, NotAModel, Rules};
    let (code, reason) = match error {
        Full(_) => (Code::ResourceExhausted, "STORAGE_FULL"),
        Damaged(_) | NotAModel | Rules(_) | Correction(..) => (Code::DataLoss, "MODEL_DAMAGED"),
        Newer => (Code::FailedPrecondition, "MODEL_TOO_NEW"),
        _ => (Code::Internal, "STORAGE_FAILED"),
    };
    status(
        code,
        reason,
        format!("cannot use the storage of model {model:?}: {error}"),
        [("model".into(), model.into())],
    )
}
