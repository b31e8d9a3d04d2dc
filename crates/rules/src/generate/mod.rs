//! From a plan to its outputs.

mod details;
mod diagnosis;
mod error;
mod explanation;
mod fields;
mod obstacles;
mod options;
mod output;
mod select;

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use sentplan_tree::{Context, Tree};

pub use error::GenerateError;
pub(crate) use error::nearest;
pub use options::{Discourse, Interrupt, Options, PastMention, Probability, Trust};
pub use output::{
    BackOff, Derivation, Explanation, ExplanationSpan, ExplanationStep, MissingField, Outcome, Output, ValueReport,
};

use self::select::{Selection, Text};
use crate::Grammar;
use crate::plan::Plan;
use crate::search::{Derivations, Fallback, Settings, Target};

/// How many derivations that have the letters of a text are written out to see whether one has the text itself.
const READINGS: usize = 200;

impl Grammar {
    /// The best texts of a plan, heaviest first. There is at least one, and no two are the same.
    pub fn generate(&self, tree: &Tree, context: &Context, options: &Options) -> Result<Vec<Output>, GenerateError> {
        if self.templates.first().is_none_or(|first| self.guesses.has(first.rule)) {
            return Err(GenerateError::Untrained);
        } else if options.interrupt.is_raised() {
            return Err(GenerateError::Interrupted);
        }
        let mut plan = Plan::read(self, tree, context, options)?;
        if plan.nodes.len() == plan.root as usize + 1 {
            return Err(GenerateError::EmptyPlan);
        }
        // Rows that take the same wordings would otherwise all get the same draw.
        let seed = options.sample.map(|seed| FxBuildHasher.hash_one((seed, tree, context)));
        let texts = find_texts(&plan, options, seed);
        if plan.allowance.is_spent() {
            let cause = "the rules' expressions handle more than 32 MiB of text for this plan";
            return Err(GenerateError::TooLarge(cause.into()));
        }
        let mut texts = texts?;
        while let Some(&omitted) = texts[0].script.omitted.first().filter(|_| options.strict) {
            plan.owed |= &texts[0].script.omitted.iter().copied().collect();
            texts = Selection::new(&plan, options, seed).select(&Settings::new(options))?;
            if texts.is_empty() {
                let (label, value) = (plan.name(omitted).into(), plan.spelling(omitted).into());
                return Err(GenerateError::NotStrict { label, value });
            }
        }
        texts.retain(|text| !options.strict || text.script.omitted.is_empty());
        if texts[0].written.text.is_empty() {
            return Err(GenerateError::EmptyPlan);
        }
        Ok(texts.into_iter().map(|text| details::output(&plan, text, options)).collect())
    }

    /// Whether the rules can say the plan in this very text, however light or doubtful that is.
    pub fn derives(&self, plan: &Tree, context: &Context, text: &str) -> bool {
        self.derive(plan, context, text, &Options::default()).is_some()
    }

    /// The heaviest way in which the rules say the plan in this very text, but for the kind and amount of white space.
    /// Bans and the limits of trust and doubt do not apply.
    pub fn derive(&self, plan: &Tree, context: &Context, text: &str, options: &Options) -> Option<Output> {
        let (plan, target) = (Plan::read(self, plan, context, options).ok()?, Target::new(text));
        let settings = Settings { target: Some(&target), variety: usize::MAX, ..Settings::new(options).unrestricted() };
        let mut search = Derivations::search(&plan, &settings).ok()?;
        let (end, selection) = (search.end?, Selection::new(&plan, options, None));
        let scripts =
            (0..READINGS).map_while(|rank| search.forest.ranked(end, rank).map(|path| search.script(&plan, path)));
        let mut texts = scripts.filter_map(|script| selection.write(Arc::new(script), &settings).ok());
        let found = texts.find(|found| found.written.text.split_whitespace().eq(text.split_whitespace()))?;
        Some(details::output(&plan, found, options))
    }

    /// The fields that the rules read and the plan's values lack, whether or not the plan can be said.
    pub fn missing_fields(&self, plan: &Tree, context: &Context, options: &Options) -> Vec<MissingField> {
        let Ok(plan) = Plan::read(self, plan, context, options) else { return Vec::new() };
        let best = |fallback| {
            Derivations::find(&plan, &Settings { fallback, ..Settings::new(options).unrestricted() }).ok()?.script
        };
        let script = best(Fallback::None).or_else(|| best(Fallback::Diagnose));
        script.map(|script| fields::missing(&plan, &script.steps)).unwrap_or_default()
    }
}

/// At least one text: by the rules if they can, and else with guesses.
fn find_texts(plan: &Plan, options: &Options, seed: Option<u64>) -> Result<Vec<Text>, GenerateError> {
    let (selection, mut settings) = (Selection::new(plan, options, seed), Settings::new(options));
    let unknown = diagnosis::unknown_label(plan);
    let mut texts = if unknown.is_none() { selection.select(&settings)? } else { Vec::new() };
    if texts.is_empty() && options.guess && !options.strict {
        settings.fallback = Fallback::Guess;
        texts = selection.select(&settings)?;
    }
    match unknown {
        _ if !texts.is_empty() => Ok(texts),
        Some(node) if settings.fallback == Fallback::None => Err(diagnosis::unknown_label_error(plan, node)),
        _ if !options.diagnose => Err(diagnosis::unexplained(plan)),
        _ => Err(diagnosis::refusal(plan, options, settings).unwrap_or_else(|error| error)),
    }
}
