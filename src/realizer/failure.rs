//! Why a sentence could not be realized or parsed.

use std::time::Duration;

use tonic::{Code, Status};

use crate::wire;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("{}", describe_uncovered(.0))]
    Incomplete(Vec<String>),
    #[error("the grammar lacks the words: {}", .0.join(", "))]
    UnknownWords(Vec<String>),
    #[error("the grammar has every word, but no parse of: {0}")]
    NoParse(String),
    #[error("the grammar cannot read it: {0}")]
    Unreadable(String),
    #[error("no result within the realizer's --time-limit of {0:?}")]
    TimeLimit(Duration),
    #[error("the worker that held it ended, and is being replaced: {0}")]
    WorkerLost(String),
    #[error("no worker is running: {0}")]
    NoWorker(String),
}

fn describe_uncovered(predicates: &[String]) -> String {
    match predicates {
        [] => "the grammar covers every predicate, but only with a fragment".into(),
        _ => format!("the grammar leaves uncovered: {}", predicates.join(", ")),
    }
}

impl Failure {
    /// The status of a call in which the sentence at `index` failed.
    pub fn in_sentence(self, index: usize) -> Status {
        let (code, reason, names) = match &self {
            Self::Incomplete(names) => (Code::InvalidArgument, "INCOMPLETE_REALIZATION", Some(("predicates", names))),
            Self::UnknownWords(names) => (Code::InvalidArgument, "UNKNOWN_WORDS", Some(("words", names))),
            Self::NoParse(_) => (Code::InvalidArgument, "NO_PARSE", None),
            Self::Unreadable(_) => (Code::InvalidArgument, "INVALID_ARGUMENT", None),
            Self::TimeLimit(_) => (Code::ResourceExhausted, "TIME_LIMIT", None),
            Self::WorkerLost(_) => (Code::Aborted, "WORKER_LOST", None),
            Self::NoWorker(_) => (Code::Unavailable, "NO_WORKER", None),
        };
        let number = index + 1;
        let mut metadata = vec![("sentence".to_owned(), number.to_string())];
        metadata.extend(names.map(|(key, names)| (key.to_owned(), serde_json::Value::from(&names[..]).to_string())));
        wire::status(code, reason, format!("sentence {number}: {self}"), metadata)
    }
}
