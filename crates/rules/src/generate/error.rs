//! Why a plan has no text.

use thiserror::Error;

/// Why a plan could not be said.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum GenerateError {
    /// The grammar has no rules.
    #[error("the model has no rules yet: add examples and train it")]
    Untrained,
    /// The plan has nothing to say.
    #[error("the plan is empty, or all its labels are silent")]
    EmptyPlan,
    /// The plan is past a limit.
    #[error("{0}")]
    TooLarge(String),
    /// No column and no wording has this label.
    #[error("unknown label {label:?}{}", suggestion(.nearest))]
    UnknownLabel {
        /// The label or key.
        label: String,
        /// The known labels that are spelled most like it.
        nearest: Vec<String>,
    },
    /// The label is never copied, and no wording says this value.
    #[error("no wording is known for the value {value:?} of {label:?}{}", suggestion(.nearest))]
    UnknownValue {
        /// The value's key.
        label: String,
        /// The value.
        value: String,
        /// The label's known values that are spelled most like it.
        nearest: Vec<String>,
    },
    /// Every label is known, but no wordings that apply say the whole plan.
    #[error("{cause}")]
    NoDerivation {
        /// The column or label that is in the way.
        label: String,
        /// The whole message: the condition that fails, the cell that is blank, or what is never said together.
        cause: String,
    },
    /// A strict request would have left a value out.
    #[error("the value {value:?} of {label:?} would be left out, and that label was not declared silent")]
    NotStrict {
        /// The value's key.
        label: String,
        /// The value.
        value: String,
    },
    /// A value is not of its column's kind, or can be read in two ways.
    #[error("{label} is {value:?}: {cause}")]
    InvalidValue {
        /// The value's key.
        label: String,
        /// The value.
        value: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The plan can be said, but not with the trust or the doubt that was asked for, or only with a banned phrase.
    #[error("{0}")]
    Withheld(String),
    /// The caller raised its [`Interrupt`](crate::Interrupt).
    #[error("the request was interrupted")]
    Interrupted,
}

fn suggestion(nearest: &[String]) -> String {
    if nearest.is_empty() { String::new() } else { format!("; the nearest known are {nearest:?}") }
}

/// The three known names that are spelled most like an unknown one.
pub(crate) fn nearest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> Vec<String> {
    let start = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let unknown = start(unknown);
    let mut ranked: Vec<_> = known.map(|name| (strsim::jaro_winkler(&unknown, &start(name)), name)).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(other.1)));
    ranked.dedup();
    ranked.into_iter().take(3).map(|(_, name)| name.to_owned()).collect()
}
