//! Saying the examples' own plans, and comparing with their texts.

mod contradiction;
mod fitness;
mod held_out;

use rayon::prelude::*;
use sentplan_rules::{Faults, Grammar, Interrupt, Options, Probability, RuleFile};
use sentplan_tree::Example;

pub use self::contradiction::contradiction;
pub(crate) use self::fitness::{likely_language, unfitness};
pub use self::held_out::HeldOut;
pub(crate) use self::held_out::hold_out;
use crate::ExampleId;

pub(crate) const DENIED: &str = "the example has a wording whose condition its row does not meet";

/// What comes of saying the examples' plans.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// How many plans were said again.
    pub plans: usize,
    /// How rules that were learned from some examples did on the others.
    pub held_out: HeldOut,
    /// The examples whose plans the rules cannot say.
    pub unsaid: Vec<ReplayedExample>,
    /// The examples that the rules contradict.
    pub contradicted: Vec<ReplayedExample>,
    /// The choices of words that no column predicts.
    pub unexplained_choices: Vec<UnexplainedChoice>,
    /// If the texts say much that no column holds: the evidence, for people.
    pub unfit: Option<String>,
    /// If the texts' figures are not written as the model's language writes them: a tag that fits them.
    pub likely_language: Option<String>,
}

/// An example that the rules do not say as it does.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplayedExample {
    /// Its id.
    pub example: ExampleId,
    /// What is wrong, for people.
    pub message: String,
    /// What the rules say instead, if anything.
    pub text: Option<String>,
}

/// A choice that is either among synonyms, or depends on a column that is missing.
#[derive(Clone, Debug, PartialEq)]
pub struct UnexplainedChoice {
    /// The name of its rule.
    pub rule: String,
    /// The wordings that it is among, such as "beating" and "missing".
    pub wordings: Vec<String>,
}

/// Says each example's plan with a rule file. It fills in `plans`, `unsaid` and `contradicted`.
pub fn replay(file: &RuleFile, examples: &[(ExampleId, &Example)], interrupt: &Interrupt) -> Result<Replay, Faults> {
    let grammar = Grammar::compile(file)?;
    let mut loose = file.clone();
    loose.rules.values_mut().flatten().filter(|wording| wording.plan.is_none()).for_each(|wording| wording.when = None);
    let loose = Grammar::compile(&loose).ok();
    let options = Options { ignore_undeclared: true, interrupt: interrupt.clone(), ..Options::default() };
    let any_doubt = Options { max_doubt: Some(Probability::CERTAIN), diagnose: false, ..options.clone() };
    let say = |&(id, example): &(ExampleId, &Example)| {
        let said = |options| grammar.generate(&example.plan, &example.context, options);
        let text = match said(&options) {
            Ok(outputs) => outputs.into_iter().next()?.text?,
            Err(error) => {
                let text = said(&any_doubt).ok().and_then(|outputs| outputs.into_iter().next()?.text);
                return Some((false, ReplayedExample { example: id, message: error.to_string(), text }));
            }
        };
        let own = example.text.as_deref().filter(|own| !own.split_whitespace().eq(text.split_whitespace()))?;
        let derives = |grammar: &Grammar| grammar.derives(&example.plan, &example.context, own);
        let is_denied = || loose.as_ref().is_some_and(derives) && !derives(&grammar);
        let message = contradiction(own, &text).or_else(|| is_denied().then(|| DENIED.to_owned()))?;
        Some((true, ReplayedExample { example: id, message, text: Some(text) }))
    };
    let (contradicted, unsaid): (Vec<_>, Vec<_>) =
        examples.par_iter().filter_map(say).partition(|(is_said, _)| *is_said);
    let [contradicted, unsaid] = [contradicted, unsaid].map(|found| found.into_iter().map(|(_, it)| it).collect());
    Ok(Replay { plans: examples.len(), unsaid, contradicted, ..Replay::default() })
}
