//! The part of a grammar that Alto can express.

use sentplan_tree::Tree;

use crate::{Faults, RuleFile};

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
