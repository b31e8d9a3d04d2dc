//! Trying rules on rows and examples.

use rayon::prelude::*;
use sentplan_engine::{ExampleId, Replay, ReplayedExample, contradiction, replay};
use sentplan_rules::{Fault, Faults, Interrupt, Options, RuleFile};
use sentplan_tree::Example;

use super::changes::Changes;
use crate::Model;

/// Checks a rule file, and tries it on examples, which need no texts. The faults that it returns with the replay are
/// warnings.
pub fn check_rules(
    text: &str,
    examples: &[(ExampleId, &Example)],
    interrupt: &Interrupt,
) -> Result<(Vec<Fault>, Replay), Faults> {
    let (_, warnings) = RuleFile::parse_with_warnings(text)?;
    Ok((warnings, Model::from_rules(text)?.check(examples, interrupt)?))
}

impl Model {
    /// Says each example's plan, and compares with its text if it has one.
    pub fn check(&self, examples: &[(ExampleId, &Example)], interrupt: &Interrupt) -> Result<Replay, Faults> {
        replay(self.whole(), examples, interrupt)
    }

    /// The examples that an earlier model said rightly, and that this one cannot say or contradicts. Only those are
    /// said again that a changed wording could apply to.
    pub fn made_worse(&self, before: &Self, examples: &[(ExampleId, &Example)]) -> Vec<ReplayedExample> {
        let fault = |model: &Self, Example { plan, context, text: own, .. }: &Example, diagnose| {
            let options = Options { diagnose, ..Options::default() };
            match model.generate(plan, context, &options) {
                Err(error) => Some((error.to_string(), None)),
                Ok(outputs) => {
                    let text = outputs.into_iter().next()?.text?;
                    Some((contradiction(own.as_deref().filter(|&own| own != text)?, &text)?, Some(text)))
                }
            }
        };
        let worse = |&(id, example): &(ExampleId, &Example)| {
            fault(self, example, false).filter(|_| fault(before, example, false).is_none())?;
            fault(self, example, true).map(|(message, text)| ReplayedExample { example: id, message, text })
        };
        let changes = Changes::between(before.whole(), self.whole());
        examples.par_iter().filter(|(_, example)| changes.could_affect(example)).filter_map(worse).collect()
    }
}
