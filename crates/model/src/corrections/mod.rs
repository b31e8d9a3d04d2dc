//! Corrections: what the user asked for, and the edits of the user's rule file that carry it out.

mod approve;
mod correct;
mod draft;
mod files;
mod retype;
mod source;

use sentplan_rules::{Faults, RuleId};
use sentplan_tree::Example;
use thiserror::Error;

pub(crate) use draft::{Draft, List};

/// The part of a model that only the user changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UserRules {
    /// The user's rule file, with its comments. It alone decides what the corrections do.
    pub text: String,
    /// The corrections that have edited the file, oldest first.
    pub corrections: Vec<StoredCorrection>,
    /// The id of the latest correction, even if that was undone, or 0.
    pub last_id: u64,
}

/// A lasting change to what a model says.
#[derive(Clone, Debug, PartialEq)]
pub enum Correction {
    /// Never use this wording, by itself or inside a larger one.
    BanRule(RuleId),
    /// Never write these words in a row, in any case, except inside a copied value.
    BanPhrase(String),
    /// Put this wording before its rivals wherever it fits.
    PreferRule(RuleId),
    /// Say this example's plan as it does, and plans of the same shape in the same words.
    Say(Box<Example>),
    /// Say this example's plan as it does, and no other plan.
    SayOnly(Box<Example>),
    /// Say this sentence, as an approved one, wherever its condition holds. [`Model::judge`](crate::Model::judge) makes
    /// these.
    Approve(Box<Sentence>),
    /// Never say this sentence, by any learned rules.
    Reject(Box<Sentence>),
}

impl Correction {
    /// The plan and the text of a retyped text.
    pub fn example(&self) -> Option<&Example> {
        if let Self::Say(example) | Self::SayOnly(example) = self { Some(example) } else { None }
    }

    /// The sentence that it approves or rejects.
    pub fn sentence(&self) -> Option<&Sentence> {
        if let Self::Approve(sentence) | Self::Reject(sentence) = self { Some(sentence) } else { None }
    }
}

/// A whole sentence with slots, as a review shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    /// What a review calls it.
    pub id: String,
    /// Its words, such as `{company} reported revenue of {revenue}.`
    pub pattern: String,
    /// The condition under which it is said. It is empty if there is none.
    pub when: String,
    /// The sentence with some plan's values.
    pub example: String,
}

/// Names a correction within a model. Ids count up from 1 and are never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CorrectionId(pub u64);

/// A correction that a model holds.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredCorrection {
    /// Its id.
    pub id: CorrectionId,
    /// What the user asked for.
    pub correction: Correction,
    /// The wording that it bans or prefers, or that a retyped text adds, written for people. Otherwise it is empty.
    pub template: String,
    /// What it needs in the user's file, its own wording first. Undoing it removes what no other correction needs.
    pub entries: Vec<Entry>,
}

/// An item of a list in the user's file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// A rule's name, or the key of another list, such as `bans.phrases`.
    pub list: String,
    /// A wording's id, or the item itself.
    pub item: String,
}

/// Why a correction was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum CorrectionError {
    /// The model has no such wording.
    #[error("the model has no rule {0}")]
    UnknownRule(RuleId),
    /// The phrase has nothing but spaces.
    #[error("the phrase is empty")]
    EmptyPhrase,
    /// The plan cannot be read, or has no text or logical form to go with it.
    #[error("{0}")]
    InvalidExample(String),
    /// The text does not say all of its plan.
    #[error("every value must be said, and the text does not seem to say {}", .0.join(", "))]
    ValuesUnsaid(Vec<String>),
    /// The text's own words say a value, which other plans would then say too.
    #[error("the text has {0:?}, which nothing in its plan explains")]
    ValueAdded(String),
    /// The wording that was made of the text does not give it back.
    #[error("the text cannot be made into a wording: {0}")]
    NotDerivable(String),
    /// A ban would leave no way to say the plan of an example.
    #[error("every value must be said, and no other wording is known for {0}; add an example with one first")]
    OnlyWording(String),
    /// Two corrections cannot both be obeyed.
    #[error("it contradicts correction {}; undo that first", .0.0)]
    Contradiction(CorrectionId),
    /// The text swaps two values, or has words that the rules keep for other values.
    #[error("the text seems false for its plan: {0}")]
    Untrue(String),
    /// A sentence cannot be approved or rejected as it stands.
    #[error("{0}")]
    InvalidSentence(String),
    /// The model writes logical forms, and leaves their words to a realizer.
    #[error("this model leaves its words to a realizer, so it has no sentences to review")]
    NoSentences,
    /// The user's file would have faults.
    #[error("the user's rules would have faults: {0}")]
    Rules(#[from] Faults),
}
