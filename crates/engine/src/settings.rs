//! What a user may choose about learning.

use std::collections::BTreeMap;

use sentplan_rules::{Locale, RuleFile};
use serde::{Deserialize, Serialize};

use crate::error::SettingsError;

/// The settings of a model. The defaults serve every corpus that we measure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Keys every random choice in training.
    pub seed: u64,
    /// Which side of the examples to learn. `None` takes logical forms if the first example has one, else texts.
    pub learn_from: Option<Source>,
    /// The prior over rules.
    pub prior: Prior,
    /// Where the sampler starts.
    pub initialisation: Initialisation,
    /// The concentrations of the Dirichlet processes.
    pub concentrations: Concentrations,
    /// Overrules what training finds out about these labels.
    pub label_modes: BTreeMap<String, LabelMode>,
    /// The language of the texts, as a BCP 47 tag such as `cs` or `en-GB`. It tells how numbers, dates and lists may be
    /// written, and which counts take the same words.
    pub language: Option<String>,
    /// The columns of a spreadsheet that make up a plan. Empty if plans are not made from columns.
    pub fields: Vec<String>,
    /// The text of a rule file to start from. Its columns and entities are taken as they are.
    pub rules: Option<String>,
}

/// The side of an example that rules are learned from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// Its text.
    Text,
    /// Its logical form.
    LogicalForm,
}

/// The prior over rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prior {
    /// Equation 3 also prices where a tree stops and which children are sites, and equation 8 is charged when a rule is
    /// made.
    #[default]
    Normalised,
    /// The paper's equations as printed: equation 8 is charged whenever a rule is used.
    Paper,
}

/// Where the sampler starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Initialisation {
    /// The minimal rules of each example's best heuristic alignment.
    #[default]
    Aligned,
    /// Any of each example's candidate alignments, cut into rules at random.
    Random,
}

/// Concentrations. A higher one makes its process readier to draw something new.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Concentrations {
    /// Of pairs of elementary trees (equation 6).
    pub pair: f64,
    /// Of elementary trees (equation 2).
    pub tree: f64,
    /// Of node labels, arc labels and tree locations (equations 4, 5 and 10).
    pub label: f64,
    /// Of alignments between substitution sites (equation 8).
    pub alignment: f64,
}

impl Default for Concentrations {
    fn default() -> Self {
        Self { pair: 1.0, tree: 1.0, label: 1.0, alignment: 1.0 }
    }
}

/// How the values under a label reach the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LabelMode {
    /// As they are, so any value can be said.
    Copied,
    /// Each in wordings learned for that very value.
    Worded,
    /// Not at all. They still condition the choice of rules.
    Silent,
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), SettingsError> {
        let Concentrations { pair, tree, label, alignment } = self.concentrations;
        for (name, value) in [("pair", pair), ("tree", tree), ("label", label), ("alignment", alignment)] {
            if !(value.is_finite() && value > 0.0) {
                return Err(SettingsError(format!("the {name} concentration must be a positive number, not {value}")));
            }
        }
        Ok(())
    }

    pub(crate) fn starting_rules(&self) -> Result<RuleFile, SettingsError> {
        let parsed = self.rules.as_deref().map(RuleFile::parse).transpose();
        Ok(parsed.map_err(|faults| SettingsError(faults.to_string()))?.unwrap_or_default())
    }

    /// Stored settings are not held to this, as they may name a language that an earlier release let pass.
    pub(crate) fn validate_language(&self) -> Result<(), SettingsError> {
        Locale::new(self.language.as_deref()).map(drop).map_err(|unknown| SettingsError(unknown.to_string()))
    }
}
