//! Publishing what a learner has learned.

use sentplan_engine::{ExampleId, LabelMode, Learner};
use sentplan_rules::{Faults, Options, RuleFile, START};
use sentplan_tree::Example;

use crate::{Model, UserRules};

impl Model {
    /// The model that a learner publishes, with this as the user's part.
    ///
    /// If the user has no rules yet, those that the learner's settings start from become the user's.
    pub fn learned_by(learner: &Learner, user: UserRules) -> Result<Self, Faults> {
        Self::published(learner, learner.publish(), user)
    }

    /// The model after its learner has been trained again. The user's part stays as it is.
    pub fn relearned(&self, learner: &Learner) -> Result<Self, Faults> {
        Self::learned_by(learner, self.user().clone())
    }

    /// The model after these examples were added to its learner.
    pub fn with_additions(&self, learner: &Learner, added: &[ExampleId]) -> Result<Self, Faults> {
        // An example that the learned rules can already say word for word has no wording to add to them.
        let is_known = |&id: &ExampleId| {
            let derives =
                |it: &Example| self.grammar().derive(&it.plan, &it.context, it.text.as_deref()?, &Options::default());
            learner.example(id).and_then(derives).is_some_and(|output| output.doubt <= Options::default().doubt_limit())
        };
        if !learner.is_learned_whole_after(added.len()) && self.user_rule_count() == 0 && added.iter().all(is_known) {
            return Ok(self.clone());
        }
        Self::published(learner, learner.publish_additions(self.learned(), added), self.user().clone())
    }

    /// [`Model::with_additions`], but learned from all examples however many there are.
    pub fn relearned_after_additions(&self, learner: &Learner) -> Result<Self, Faults> {
        Self::published(learner, learner.publish_after(self.learned()), self.user().clone())
    }

    fn published(learner: &Learner, file: RuleFile, mut user: UserRules) -> Result<Self, Faults> {
        let settings = learner.settings();
        if let Some(text) = settings.rules.as_ref().filter(|_| user.text.trim().is_empty()) {
            let start = RuleFile::parse(text)?;
            let bans = [&start.bans, &start.banned_wordings, &start.banned_sentences, &start.preferred];
            if start.rules.contains_key(START) || bans.iter().any(|list| !list.is_empty()) {
                user.text.clone_from(text);
            }
        }
        let silent = settings.label_modes.iter().filter(|(_, mode)| **mode == LabelMode::Silent);
        Self::restore(file, settings.fields.clone(), silent.map(|(label, _)| label.clone()).collect(), user)
    }
}
