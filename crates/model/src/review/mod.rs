//! Reviewing a model's sentences: listing them, and taking a reviewer's verdicts.

mod earlier;
mod ids;
mod inflections;
mod judge;
mod list;
mod reword;
mod slots;

pub use earlier::Earlier;

use crate::Sentence;

/// Sentences for a person to judge.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Review {
    /// The most used come first.
    pub lines: Vec<ReviewLine>,
    /// The positions of the plans that would have no approved text even if every line were approved as it stands.
    pub uncovered: Vec<usize>,
    /// The positions of the plans that have no approved text yet.
    pub unapproved: Vec<usize>,
}

/// A sentence in a review.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewLine {
    /// The sentence.
    pub sentence: Sentence,
    /// How many times the texts of the plans have it.
    pub seen: usize,
    /// The verdict on it, if there is one.
    pub verdict: Option<Verdict>,
}

/// What a reviewer makes of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It may be said wherever its condition holds.
    Approve,
    /// It may never be said.
    Reject,
}

/// A line of a review, as it comes back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// The id of a listed sentence. It is empty for a sentence of the reviewer's own.
    pub id: String,
    /// The verdict.
    pub verdict: Verdict,
    /// The pattern, perhaps reworded. `None` leaves it as it is.
    pub pattern: Option<String>,
    /// The condition, perhaps edited. `None` leaves it as it is.
    pub when: Option<String>,
    /// An example, which is kept to be shown.
    pub example: String,
}

impl Judgement {
    /// A verdict on a sentence as it stands.
    pub fn new(id: impl Into<String>, verdict: Verdict) -> Self {
        Self { id: id.into(), verdict, pattern: None, when: None, example: String::new() }
    }
}
