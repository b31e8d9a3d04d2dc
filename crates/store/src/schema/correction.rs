//! The list of corrections. They are in force through the user's rule file, and this tells what each put there.

use sentplan_model::{self as model, CorrectionId, StoredCorrection, UserRules};
use sentplan_rules::RuleId;
use serde::{Deserialize, Serialize};

use super::{Example, is_default};
use crate::Error;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Corrections {
    held: Vec<Correction>,
    last_id: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Correction {
    id: u64,
    change: Change,
    #[serde(default, skip_serializing_if = "is_default")]
    template: String,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum Change {
    BanRule(u64),
    BanPhrase(String),
    PreferRule(u64),
    Say(Example),
    SayOnly(Example),
    Approve(Sentence),
    Reject(Sentence),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sentence {
    id: String,
    pattern: String,
    when: String,
    example: String,
}

/// An item of one of the lists in the user's rule file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    list: String,
    item: String,
}

impl Corrections {
    pub fn new(user: &UserRules) -> Result<Self, Error> {
        Ok(Self {
            held: user.corrections.iter().map(Correction::new).collect::<Result<_, _>>()?,
            last_id: user.last_id,
        })
    }

    /// `text` is the user's rule file.
    pub fn restore(self, text: String) -> Result<UserRules, Error> {
        super::check_ids(self.held.iter().map(|correction| correction.id), self.last_id)?;
        let corrections = self.held.into_iter().map(Correction::restore).collect::<Result<_, _>>()?;
        Ok(UserRules { text, corrections, last_id: self.last_id })
    }
}

impl Correction {
    fn new(StoredCorrection { id, correction, template, entries }: &StoredCorrection) -> Result<Self, Error> {
        let sentence = |model::Sentence { id, pattern, when, example }| Sentence { id, pattern, when, example };
        let change = match correction.clone() {
            model::Correction::BanRule(rule) => Change::BanRule(rule.0),
            model::Correction::BanPhrase(phrase) => Change::BanPhrase(phrase),
            model::Correction::PreferRule(rule) => Change::PreferRule(rule.0),
            model::Correction::Say(example) => Change::Say(Example::new(&example)?),
            model::Correction::SayOnly(example) => Change::SayOnly(Example::new(&example)?),
            model::Correction::Approve(approved) => Change::Approve(sentence(*approved)),
            model::Correction::Reject(rejected) => Change::Reject(sentence(*rejected)),
        };
        let entries = entries.iter().cloned().map(|model::Entry { list, item }| Entry { list, item }).collect();
        Ok(Self { id: id.0, change, template: template.clone(), entries })
    }

    fn restore(self) -> Result<StoredCorrection, Error> {
        let sentence =
            |Sentence { id, pattern, when, example }| Box::new(model::Sentence { id, pattern, when, example });
        let correction = match self.change {
            Change::BanRule(rule) => model::Correction::BanRule(RuleId(rule)),
            Change::BanPhrase(phrase) => model::Correction::BanPhrase(phrase),
            Change::PreferRule(rule) => model::Correction::PreferRule(RuleId(rule)),
            Change::Say(example) => model::Correction::Say(Box::new(example.restore()?)),
            Change::SayOnly(example) => model::Correction::SayOnly(Box::new(example.restore()?)),
            Change::Approve(approved) => model::Correction::Approve(sentence(approved)),
            Change::Reject(rejected) => model::Correction::Reject(sentence(rejected)),
        };
        let entries = self.entries.into_iter().map(|Entry { list, item }| model::Entry { list, item }).collect();
        Ok(StoredCorrection { id: CorrectionId(self.id), correction, template: self.template, entries })
    }
}
