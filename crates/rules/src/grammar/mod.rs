//! A rule file, compiled.

use std::sync::Arc;

use sentplan_tree::{Dialect, Tree};

use crate::{Faults, Ranker, RuleFile};

/// A rule file that is ready to say plans.
pub struct Grammar {}

/// A plan as an input to Alto.
#[derive(Clone, Debug, PartialEq)]
pub struct AltoInput {
    /// The tree for the `plan` interpretation.
    pub tree: String,
    /// The logarithm of the weight of its best derivation, by this crate's decoder.
    pub log_probability: f64,
}

/// The part of a grammar that Alto can express.
pub struct AltoGrammar {}

impl AltoGrammar {
    /// Takes the wordings that Alto can express.
    pub fn new(_file: &RuleFile) -> Result<Self, Faults> {
        todo!()
    }

    /// The text of the `.irtg` file.
    pub fn irtg(&self) -> String {
        todo!()
    }

    /// A plan as Alto takes it, if those wordings can say it.
    pub fn input(&self, _plan: &Tree) -> Option<AltoInput> {
        todo!()
    }
}

impl Grammar {
    /// Compiles a file.
    pub fn compile(_file: &RuleFile) -> Result<Self, Faults> {
        todo!()
    }

    /// Names the columns that were declared silent. By default they are those with `omit = true`.
    #[must_use]
    pub fn with_silent<'a>(self, _labels: impl IntoIterator<Item = &'a str>) -> Self {
        todo!()
    }

    /// Lets a ranker reorder the best learned texts.
    #[must_use]
    pub fn with_ranker(self, _ranker: Arc<dyn Ranker>) -> Self {
        todo!()
    }

    /// The dialect of its logical forms.
    pub fn dialect(&self) -> Dialect {
        todo!()
    }
}
