//! Corrections as they are stored: by their words, which any engine can obey.

use sentplan_engine::{self as engine, CorrectionId, RuleId, StoredCorrection};

use super::{Example, unstorable};
use crate::Error;
use crate::format2::{Change, Correction, Corrections, Part, Sentence, Term, Wording};

impl Corrections {
    pub fn new(corrections: &engine::Corrections) -> Result<Self, Error> {
        let held = corrections.iter().map(Correction::new).collect::<Result<_, _>>()?;
        Ok(Self { held, last_id: corrections.last_id() })
    }

    pub fn restore(self) -> Result<engine::Corrections, Error> {
        super::check_ids(self.held.iter().map(|correction| correction.id), self.last_id)?;
        let held = self.held.into_iter().map(Correction::restore).collect::<Result<_, _>>()?;
        Ok(engine::Corrections::restore(held, self.last_id))
    }
}

impl Correction {
    fn new(stored: &StoredCorrection) -> Result<Self, Error> {
        let change = match (&stored.correction, stored.wording().map(Wording::new)) {
            (engine::Correction::BanRule(id), Some(wording)) => Change::BanRule { rule: id.0, wording },
            (engine::Correction::BanPhrase(phrase), _) => Change::BanPhrase(phrase.clone()),
            (engine::Correction::PreferRule(id), Some(wording)) => Change::PreferRule { rule: id.0, wording },
            (engine::Correction::Say(example), _) => Change::Say(Example::new(example)?),
            (engine::Correction::SayOnly(example), _) => Change::SayOnly(Example::new(example)?),
            (engine::Correction::Approve(sentence), _) => Change::Approve(Sentence::new(sentence)),
            (engine::Correction::Reject(sentence), _) => Change::Reject(Sentence::new(sentence)),
            (other, _) => return Err(unstorable(other)),
        };
        Ok(Self { id: stored.id.0, change })
    }

    fn restore(self) -> Result<StoredCorrection, Error> {
        let (correction, wording) = match self.change {
            Change::BanRule { rule, wording } => (engine::Correction::BanRule(RuleId(rule)), Some(wording)),
            Change::BanPhrase(phrase) => (engine::Correction::BanPhrase(phrase), None),
            Change::PreferRule { rule, wording } => (engine::Correction::PreferRule(RuleId(rule)), Some(wording)),
            Change::Say(example) => (engine::Correction::Say(Box::new(example.restore()?)), None),
            Change::SayOnly(example) => (engine::Correction::SayOnly(Box::new(example.restore()?)), None),
            Change::Approve(sentence) => (engine::Correction::Approve(Box::new(sentence.restore())), None),
            Change::Reject(sentence) => (engine::Correction::Reject(Box::new(sentence.restore())), None),
        };
        Ok(StoredCorrection::new(CorrectionId(self.id), correction, wording.map(Wording::restore)))
    }
}

impl Sentence {
    fn new(sentence: &engine::Sentence) -> Self {
        let engine::Sentence { id, pattern, when, example, replaces, opens, parts, .. } = sentence.clone();
        let part = |engine::Part { action, label, value, traits, .. }| Part { action, label, value, traits };
        Self { id, pattern, when, example, replaces, opens, parts: parts.into_iter().map(part).collect() }
    }

    fn restore(self) -> engine::Sentence {
        let part = |Part { action, label, value, traits }| {
            let mut part = engine::Part::default();
            (part.action, part.label, part.value, part.traits) = (action, label, value, traits);
            part
        };
        let mut it = engine::Sentence::default();
        (it.id, it.pattern, it.when, it.example) = (self.id, self.pattern, self.when, self.example);
        (it.replaces, it.opens, it.parts) = (self.replaces, self.opens, self.parts.into_iter().map(part).collect());
        it
    }
}

impl Wording {
    fn new(wording: &engine::Wording) -> Self {
        let terms = wording.terms.iter().map(|term| match term {
            engine::Term::Word(word) => Term::Word(word.clone()),
            engine::Term::Value(label) => Term::Value(label.clone()),
            engine::Term::Gap => Term::Gap,
        });
        Self { template: wording.template.clone(), labels: wording.labels.clone(), terms: terms.collect() }
    }

    fn restore(self) -> engine::Wording {
        let terms = self.terms.into_iter().map(|term| match term {
            Term::Word(word) => engine::Term::Word(word),
            Term::Value(label) => engine::Term::Value(label),
            Term::Gap => engine::Term::Gap,
        });
        engine::Wording::new(self.template, self.labels, terms.collect())
    }
}
