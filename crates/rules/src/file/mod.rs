//! The rule file as plain data, and its reading and writing as TOML.

mod column;
mod segment;
mod wording;

use indexmap::IndexMap;
use sentplan_tree::Entities;

pub use column::{Column, Omit};
pub use segment::{Segment, escape_braces, segments};
pub use wording::{BackOffStep, RuleId, Wording};

use crate::{Fault, Faults};

/// The rule from which every text starts.
pub const START: &str = "Text";

/// Everything that a model needs to write texts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleFile {
    /// A BCP 47 tag such as `en-GB`. Without one, numbers and dates are written as in English.
    pub language: Option<String>,
    /// The columns by their names in expressions. A computed column may use those before it.
    pub columns: IndexMap<String, Column>,
    /// The fields of values, such as a noun's gender.
    pub entities: Entities,
    /// The wordings of each rule. Among equal weights the earlier wording wins.
    pub rules: IndexMap<String, Vec<Wording>>,
    /// Phrases that no finished text may have.
    pub bans: Vec<String>,
    /// Learned wordings that are not to be used.
    pub banned_wordings: Vec<String>,
    /// Learned sentences that are not to be used, however their wordings make them.
    pub banned_sentences: Vec<String>,
    /// Learned wordings that win over their rivals.
    pub preferred: Vec<String>,
    /// How words hang in a dependency tree: see [`Attachments`](crate::form::Attachments).
    pub attachments: IndexMap<String, String>,
}

impl RuleFile {
    /// Reads and checks a rule file.
    pub fn parse(source: &str) -> Result<Self, Faults> {
        Self::parse_with_warnings(source).map(|(file, _)| file)
    }

    /// Like [`RuleFile::parse`], with the faults that do not stop the file from being used.
    pub fn parse_with_warnings(_source: &str) -> Result<(Self, Vec<Fault>), Faults> {
        todo!()
    }

    /// The file as TOML, which [`RuleFile::parse`] reads back as an equal file.
    pub fn to_toml(&self) -> String {
        todo!()
    }

    /// Adds to an existing file what it lacks, and keeps its edits and comments.
    pub fn add_to(&self, _existing: &str) -> Result<String, Faults> {
        todo!()
    }

    /// All errors and warnings, by their places and without lines.
    pub fn check(&self) -> Vec<Fault> {
        Vec::new()
    }
}
