//! The rule file as plain data, and its reading and writing as TOML.

mod column;
mod examples;
mod inline;
mod keys;
mod merge;
mod names;
mod read;
mod segment;
mod wording;
mod write;

use indexmap::IndexMap;
use sentplan_tree::Entities;

pub use column::{Column, Omit};
pub use inline::fill_site;
pub use names::unused_name;
pub use segment::{Segment, escape_braces, segments};
pub use wording::{BackOffStep, RuleId, Wording};

use crate::{Expression, Fault, Faults, Place};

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
    pub fn parse_with_warnings(source: &str) -> Result<(Self, Vec<Fault>), Faults> {
        let (file, lines, mut faults) = read::read(source)?;
        faults.extend(file.check().into_iter().map(|fault| Fault { line: lines.of(&fault.place), ..fault }));
        faults.sort_by_key(|fault| fault.line);
        if faults.iter().all(|fault| fault.is_warning) { Ok((file, faults)) } else { Err(Faults(faults)) }
    }

    /// The line of each wording of each rule, from 1. It is empty if the text is not TOML.
    pub fn lines(source: &str) -> IndexMap<String, Vec<usize>> {
        let (file, lines, _) = read::read(source).unwrap_or_default();
        let of_rule = |(rule, wordings): (String, Vec<Wording>)| {
            let line = |index| lines.of(&Place::Wording(rule.clone(), index, "")).unwrap_or_default();
            let lines = (0..wordings.len()).map(line).collect();
            (rule, lines)
        };
        file.rules.into_iter().map(of_rule).collect()
    }

    /// Whether a wording has a pattern. A file without any is for rows alone.
    pub fn has_patterns(&self) -> bool {
        self.rules.values().flatten().any(|wording| wording.plan.is_some())
    }

    /// Whether it has the same columns as an earlier file, and all its rules and wordings in the same places.
    pub(crate) fn only_adds_to(&self, earlier: &Self) -> bool {
        let is_column_kept = |((name, column), (old_name, old)): ((&String, &Column), (&String, &Column))| {
            (name, &column.value, &column.form, &column.omit) == (old_name, &old.value, &old.form, &old.omit)
        };
        let is_kept = |(new, old): (&Wording, &Wording)| {
            (&new.plan, &new.say, &new.when, &new.says) == (&old.plan, &old.say, &old.when, &old.says)
        };
        let is_rule_kept = |((name, wordings), (old_name, old)): ((&String, &Vec<_>), (&String, &Vec<_>))| {
            name == old_name && wordings.len() >= old.len() && wordings.iter().zip(old).all(is_kept)
        };
        (self.writes_forms() == earlier.writes_forms() && earlier.rules.contains_key(START))
            && (self.columns.len() == earlier.columns.len() && self.rules.len() >= earlier.rules.len())
            && self.columns.iter().zip(&earlier.columns).all(is_column_kept)
            && self.rules.iter().zip(&earlier.rules).all(is_rule_kept)
    }

    /// Whether its wordings are logical forms.
    pub(crate) fn writes_forms(&self) -> bool {
        self.rules.values().flatten().any(|wording| wording.is_form)
    }

    /// A slot with its column's form spelled out, if that applies: `eps|cap` gives `eps|fixed(2)|cap`.
    pub fn slot_with_form(&self, slot: &str) -> String {
        let mut form =
            Expression::parse(slot).ok().and_then(|slot| self.columns.get(slot.formed_name()?)?.form.as_ref());
        Expression::rename(slot, |name| form.take().map(|form| format!("{name}|{form}")))
            .unwrap_or_else(|_| slot.into())
    }

    /// The file as TOML, which [`RuleFile::parse`] reads back as an equal file.
    pub fn to_toml(&self) -> String {
        write::write(self)
    }

    /// Adds to an existing file what it lacks, and keeps its edits and comments.
    pub fn add_to(&self, existing: &str) -> Result<String, Faults> {
        let (old, _, faults) = read::read(existing)?;
        if !faults.is_empty() {
            return Err(Faults(faults));
        }
        let merged = merge::merge(self, &old, existing)?;
        // The lines of a fault that the existing file has by itself are those that its author sees.
        Self::parse(&merged).map(|_| merged).map_err(|faults| Self::parse(existing).err().unwrap_or(faults))
    }

    /// All errors and warnings, by their places and without lines.
    pub fn check(&self) -> Vec<Fault> {
        crate::check::check(self)
    }
}
