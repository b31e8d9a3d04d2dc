//! What can go wrong.

use thiserror::Error;

/// A setting is out of range.
#[derive(Clone, Debug, Error, PartialEq)]
#[error("{0}")]
pub struct SettingsError(pub(crate) String);

/// Why an example was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ExampleError {
    /// The plan has no node or value.
    #[error("the plan is empty")]
    EmptyPlan,
    /// The model learns from texts.
    #[error("the example has no text, and this model learns from texts")]
    NoText,
    /// The model learns from logical forms.
    #[error("the example has no logical form, and this model learns from logical forms")]
    NoLogicalForm,
    /// A model has one dialect.
    #[error("the logical form is not in the dialect of this model's other examples")]
    OtherDialect,
    /// Ids are unique in a model.
    #[error("the model already has an example with this id")]
    DuplicateId,
    /// The plan or the logical form is past a limit.
    #[error("{0}")]
    TooLarge(String),
}
