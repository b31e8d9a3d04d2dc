//! Wordings: the alternatives of a rule.

use std::fmt;
use std::hash::Hasher;
use std::str::FromStr;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

/// One way in which a rule can be said.
#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    /// The pattern that the place in a nested plan must match.
    pub plan: Option<String>,
    /// Words, with slots and substitution sites in braces.
    pub say: String,
    /// Whether `say` is a logical form, and is written `lf = "..."`.
    pub is_form: bool,
    /// The condition under which it applies.
    pub when: Option<String>,
    /// The columns that it says besides those that its slots name.
    pub says: Vec<String>,
    /// Weights multiply, and the heaviest text wins. The default is 1.
    pub weight: f64,
    /// How often such a learned wording is wrong, from 0 to 1. A person's wording has none.
    pub doubt: Option<f64>,
    /// Why it is doubted.
    pub reason: Option<String>,
    /// The numbers of the examples that have it.
    pub examples: Vec<u64>,
    /// How the learner made it, if no example has it as it stands.
    pub back_off: Option<BackOffStep>,
}

impl Default for Wording {
    fn default() -> Self {
        Self {
            plan: None,
            say: String::new(),
            is_form: false,
            when: None,
            says: Vec::new(),
            weight: 1.0,
            doubt: None,
            reason: None,
            examples: Vec::new(),
            back_off: None,
        }
    }
}

impl Wording {
    /// The weight of a wording that is only to serve plans which have no text without it.
    pub const LAST_RESORT: f64 = 1e-30;

    /// Whether it weighs [no more than that](Self::LAST_RESORT).
    pub fn is_last_resort(&self) -> bool {
        self.weight <= Self::LAST_RESORT
    }

    /// A person's wording that always applies.
    pub fn new(say: impl Into<String>) -> Self {
        Self { say: say.into(), ..Self::default() }
    }

    /// A hash of `plan`, `say`, `when` and `says`, which is the same on every machine and after retraining.
    pub fn id(&self) -> RuleId {
        let mut hasher = FnvHasher::default();
        let parts = [self.plan.as_deref().unwrap_or_default(), &self.say, self.when.as_deref().unwrap_or_default()];
        for part in parts.into_iter().chain(self.says.iter().map(String::as_str)) {
            hasher.write(part.as_bytes());
            // UTF-8 never has this byte, so it keeps the parts apart.
            hasher.write(&[0xff]);
        }
        RuleId(hasher.finish())
    }
}

/// The steps of back-off, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum BackOffStep {
    /// A rule from another tree location of the same category.
    Category,
    /// A minimal rule that was only seen inside larger ones.
    MinimalRule,
    /// A sentence of its own, as no rule joins this part to the rest.
    SeparateSentence,
    /// A value as it is displayed, as it lacks the field with the form that the rule copies.
    MissingForm,
    /// Words made from the spelling of a label or value.
    Guess,
}

impl BackOffStep {
    /// Every step, with its name in a rule file.
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("category", Self::Category),
        ("minimal_rule", Self::MinimalRule),
        ("separate_sentence", Self::SeparateSentence),
        ("missing_form", Self::MissingForm),
        ("guess", Self::Guess),
    ];
}

/// Names a wording by a hash of its content. It displays as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RuleId(pub u64);

impl fmt::Display for RuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl FromStr for RuleId {
    type Err = std::num::ParseIntError;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(digits, 16).map(Self)
    }
}
