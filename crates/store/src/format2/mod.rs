//! The reader of format 2, which is frozen.
//!
//! Its examples, entities and settings are records of the present [`schema`](crate::schema). Its corrections are its own,
//! and `reinstate` makes them again as edits of the user's rules. Its grammar and its checkpoint are never read.

mod reinstate;
mod walk;

use serde::Deserialize;

use crate::schema::Example;

/// As much as is needed of what a database's caches were made from.
#[derive(Deserialize)]
pub(crate) struct Stamp {
    pub epoch: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Corrections {
    pub held: Vec<Correction>,
    pub last_id: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Correction {
    pub id: u64,
    pub change: Change,
}

/// `rule` is the id by which the user named the wording. It is only shown.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(crate) enum Change {
    BanRule { rule: u64, wording: Wording },
    BanPhrase(String),
    PreferRule { rule: u64, wording: Wording },
    Say(Example),
    SayOnly(Example),
    Approve(Sentence),
    Reject(Sentence),
}

/// A whole sentence as a review listed it, or as the reviewer left it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sentence {
    pub id: String,
    /// Such as `{company} reported {quarter.ordinal}-quarter revenue of {revenue}.`
    pub pattern: String,
    pub when: String,
    pub example: String,
    /// The model's own pattern, if the reviewer changed the words or the condition.
    #[serde(default)]
    pub replaces: Option<String>,
    /// Whether it may be the first sentence of a text.
    pub opens: bool,
    pub parts: Vec<Part>,
}

/// A step of the walk that a sentence takes over its plan.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    /// `enter` a node or `return` to one; `copy`, `word`, `describe`, `compare`, `refer` to or `recall` a value; or
    /// `end` the text.
    pub action: String,
    pub label: String,
    /// The value or the class that the words say, the key that they compare with, or how many nodes a return leaves.
    #[serde(default)]
    pub value: Option<String>,
    /// What else it relies on, such as `topic` for a pronoun.
    #[serde(default)]
    pub traits: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wording {
    pub template: String,
    #[expect(dead_code, reason = "a ban or a preference now goes by the words and slots alone")]
    pub labels: Vec<String>,
    pub terms: Vec<Term>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Term {
    Word(String),
    Value(String),
    Gap,
}
