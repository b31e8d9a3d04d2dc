//! Makes the corrections of format 2 again, under their ids, as edits of the user's rules.

use sentplan_engine::Learner;
use sentplan_model::{Correction, CorrectionId, Earlier, Model as Published, UserRules};
use sentplan_rules::{RuleId, column_name, escape_braces};
use sentplan_tree::Dialect;

use super::{Change, Corrections, Sentence, Term, Wording, walk};
use crate::{Error, schema};

/// A site that stands for any words.
const GAP: &str = "{Gap}";

impl Corrections {
    /// What the learner publishes, with these corrections.
    pub fn reinstate(self, learner: &Learner) -> Result<Published, Error> {
        schema::check_ids(self.held.iter().map(|correction| correction.id), self.last_id)?;
        let user = UserRules { last_id: self.last_id, ..UserRules::default() };
        let mut published = Published::learned_by(learner, user).map_err(Error::Rules)?;
        for super::Correction { id, change } in self.held {
            let (correction, earlier) = change.translate(&published)?;
            let outcome = published.reinstate(CorrectionId(id), correction, earlier);
            published = outcome.map_err(|cause| Error::Correction(id, cause.to_string()))?;
        }
        Ok(published)
    }
}

impl Change {
    fn translate(self, published: &Published) -> Result<(Correction, Earlier), Error> {
        Ok(match self {
            Self::BanRule { rule, wording } => {
                (Correction::BanRule(RuleId(rule)), wording.translate(published.dialect()))
            }
            Self::PreferRule { rule, wording } => {
                (Correction::PreferRule(RuleId(rule)), wording.translate(published.dialect()))
            }
            Self::BanPhrase(phrase) => (Correction::BanPhrase(phrase), Earlier::Itself),
            Self::Say(example) => (Correction::Say(Box::new(example.restore()?)), Earlier::Itself),
            Self::SayOnly(example) => (Correction::SayOnly(Box::new(example.restore()?)), Earlier::Itself),
            Self::Reject(sentence) => (Correction::Reject(sentence.listed()), Earlier::Itself),
            Self::Approve(sentence) => {
                let wording = walk::wording(&sentence, published.learned())?;
                let (opens, replaces) = (sentence.opens, sentence.replaces.clone());
                (Correction::Approve(sentence.listed()), Earlier::Approved { wording, opens, replaces })
            }
        })
    }
}

impl Wording {
    fn translate(self, dialect: Dialect) -> Earlier {
        let term = |term: &Term| match term {
            Term::Word(word) => escape_braces(word).to_string(),
            Term::Value(label) if !label.is_empty() => format!("{{{}}}", column_name(label)),
            Term::Value(_) | Term::Gap => GAP.to_owned(),
        };
        let mut terms = Vec::from_iter(self.terms.iter().map(term));
        if dialect == Dialect::OpenCcg {
            // The terms are predicates, and in a wording the arcs and features stand between them.
            terms = terms.into_iter().flat_map(|term| [term, GAP.to_owned()]).collect();
        }
        terms.dedup_by(|a, b| a == GAP && b == GAP);
        Earlier::Rule { say: terms.join(" "), template: self.template }
    }
}

impl Sentence {
    fn listed(self) -> Box<sentplan_model::Sentence> {
        let Self { id, pattern, when, example, .. } = self;
        Box::new(sentplan_model::Sentence { id, pattern, when, example })
    }
}
