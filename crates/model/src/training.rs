//! Publishing what a learner has learned.

use sentplan_engine::{ExampleId, LabelMode, Learner, Need, contradiction};
use sentplan_rules::{Faults, Options, RuleFile, START, Trust};
use sentplan_tree::Example;

use crate::compiled::{Source, restricts};
use crate::rewrite::Side;
use crate::{Model, UserRules};

impl Model {
    /// The model that a learner publishes, with this as the user's part.
    ///
    /// If the user has no rules yet, those that the learner's settings start from become the user's.
    pub fn learned_by(learner: &Learner, user: UserRules) -> Result<Self, Faults> {
        Self::published(learner, learner.publish(), user, None)
    }

    /// The model after its learner has been trained again. The user's part stays as it is.
    pub fn relearned(&self, learner: &Learner) -> Result<Self, Faults> {
        Self::learned_by(learner, self.user().clone())
    }

    /// The model after these examples were added to its learner.
    pub fn with_additions(&self, learner: &Learner, added: &[ExampleId]) -> Result<Self, Faults> {
        if learner.is_learned_whole_after(added.len()) {
            return self.relearned_after_additions(learner);
        }
        let examples = added.iter().filter_map(|&id| learner.example(id));
        match rayon::join(|| learner.draft_additions(self.learned(), added), || self.need_for(examples)) {
            (additions, Some(need)) => {
                Self::published(learner, additions.publish(need), self.user().clone(), Some(self))
            }
            (_, None) => Ok(self.clone()),
        }
    }

    /// `None` if the learned rules can already say these examples word for word.
    fn need_for<'a>(&self, mut examples: impl Iterator<Item = &'a Example> + Clone) -> Option<Need> {
        if self.user_rule_count() == 0 && examples.clone().all(|example| self.derives(example)) {
            return None;
        }
        Some(if examples.all(|example| self.says_well(example)) { Need::Spare } else { Need::Wanted })
    }

    fn derives(&self, Example { plan, context, text, .. }: &Example) -> bool {
        let options = Options::default();
        let output = text.as_deref().and_then(|text| self.grammar().derive(plan, context, text, &options));
        output.is_some_and(|output| output.doubt <= options.doubt_limit())
    }

    /// Whether it says an example's plan without back-off, and without contradicting its text.
    fn says_well(&self, Example { plan, context, text, .. }: &Example) -> bool {
        self.generate(plan, context, &Options { diagnose: false, ..Options::default() }).is_ok_and(|outputs| {
            let contradicts = |(own, said): (&str, &str)| contradiction(own, said).is_some();
            outputs[0].trust > Trust::Spliced
                && !text.as_deref().zip(outputs[0].text.as_deref()).is_some_and(contradicts)
        })
    }

    /// [`Model::with_additions`], but learned from all examples however many there are.
    pub fn relearned_after_additions(&self, learner: &Learner) -> Result<Self, Faults> {
        Self::published(learner, learner.publish_after(self.learned()), self.user().clone(), None)
    }

    fn published(
        learner: &Learner,
        file: RuleFile,
        mut user: UserRules,
        earlier: Option<&Self>,
    ) -> Result<Self, Faults> {
        let settings = learner.settings();
        if let Some(text) = settings.rules.as_ref().filter(|_| user.text.trim().is_empty()) {
            let start = RuleFile::parse(text)?;
            if start.rules.contains_key(START) || restricts(&start) {
                user.text.clone_from(text);
            }
        }
        let silent = settings.label_modes.iter().filter(|(_, mode)| **mode == LabelMode::Silent);
        let (learned, silent) = (Source::new(Side::Learned, file), silent.map(|(label, _)| label.clone()).collect());
        Self::assemble(learned.into(), settings.fields.clone(), silent, user, earlier)
    }
}
