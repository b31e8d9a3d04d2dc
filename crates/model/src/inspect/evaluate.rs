//! Scoring outputs against test examples.

use std::collections::{BTreeMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use sentplan_metrics::{corpus_bleu, corpus_chrf, sentence_chrf};
use sentplan_rules::{Outcome, Output, Trust};
use sentplan_tree::{Context, Example, Kind, Tree};

use crate::reading::figures;
use crate::rewrite::words;
use crate::{Audit, Model};

/// A distinct plan and context, with the texts that say it.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The position of its first example.
    pub first: usize,
    /// The plan.
    pub plan: Tree,
    /// The context.
    pub context: Context,
    /// The texts of its examples.
    pub references: Vec<String>,
}

/// How well a model says some cases.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// How many cases there are.
    pub plan_count: usize,
    /// How many got an output.
    pub answered_count: usize,
    /// How many outputs needed back-off.
    pub backed_off_count: usize,
    /// How many values the plans have, answered or not.
    pub value_count: usize,
    /// What became of the values of the answered plans, by their derivations.
    pub outcomes: Vec<(Outcome, usize)>,
    /// How many outputs have each trust, from the highest down.
    pub trusts: Vec<(Trust, usize)>,
    /// How many values that are not silent an audit finds in the texts. Without texts, the derivations are believed.
    pub said_count: usize,
    /// How many texts have a figure or a name that their plan does not explain, if texts were asked for.
    pub unexplained_count: Option<usize>,
    /// How many texts are the same as one of their references.
    pub exact_count: usize,
    /// How many texts have a figure that none of their references has.
    pub added_figure_count: usize,
    /// How many texts have a word that none of their references has.
    pub added_word_count: usize,
    /// Corpus BLEU from 0 to 100, if there are texts and references. A plan that failed counts as an empty text.
    pub bleu: Option<f64>,
    /// Corpus chrF, likewise.
    pub chrf: Option<f64>,
    /// The plans that failed, then the texts that are faulted, then those with the lowest chrF.
    pub worst: Vec<Scored>,
}

/// What was found of one case's text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scored {
    /// The position of the case.
    pub case: usize,
    /// The text's chrF against all the case's references.
    pub chrf: f64,
    /// The values that the audit does not find, as `key="value"`.
    pub missing: Vec<String>,
    /// The figures and names that the plan does not explain.
    pub unexplained: Vec<String>,
    /// The figures that no reference has.
    pub added_figures: Vec<String>,
    /// The words that no reference has.
    pub added_words: Vec<String>,
}

/// Examples with the same plan and context are references for one output.
pub fn cases<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Vec<Case> {
    let mut cases = IndexMap::new();
    for (first, Example { plan, context, text, .. }) in examples.into_iter().enumerate() {
        let new = || Case { first, plan: plan.clone(), context: context.clone(), references: Vec::new() };
        cases.entry((plan, context)).or_insert_with(new).references.extend(text.clone());
    }
    cases.into_values().collect()
}

/// The figures and the words of a text that none of the references has. Without references there are none.
fn added(text: &str, references: &[impl AsRef<str>]) -> (Vec<String>, Vec<String>) {
    let lacking = |items: fn(&str) -> Vec<String>| {
        let known: HashSet<_> = references.iter().flat_map(|it| items(it.as_ref())).collect();
        let added = items(text).into_iter().filter(|item| !references.is_empty() && !known.contains(item));
        IndexSet::<_>::from_iter(added).into_iter().collect()
    };
    (
        lacking(|text| figures(text).map(|bytes| text[bytes].to_owned()).collect()),
        lacking(|text| words(text).filter(|word| !word.contains(char::is_numeric)).collect()),
    )
}

fn tally<T: Ord>(items: impl Iterator<Item = T>) -> impl DoubleEndedIterator<Item = (T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter()
}

impl Model {
    /// Scores the best output of each case, or `None` where it failed. The outputs need their details.
    ///
    /// The caller generates them, as their texts may come from a realizer.
    pub fn evaluate(
        &self,
        cases: &[Case],
        outputs: &[Option<Output>],
        wants_text: bool,
        worst_count: usize,
    ) -> Evaluation {
        let texts = Vec::from_iter(outputs.iter().map(|it| it.as_ref()?.text.as_deref().filter(|_| wants_text)));
        let score = |(at, (case, text)): (usize, (&Case, &Option<&str>))| {
            let audit = text.and_then(|text| self.audit(&case.plan, &case.context, text).ok());
            let text = text.unwrap_or_default();
            let (added_figures, added_words) = added(text, &case.references);
            let Audit { missing, unexplained, .. } = audit.unwrap_or_default();
            Scored {
                case: at,
                chrf: sentence_chrf(text, &case.references),
                missing,
                unexplained,
                added_figures,
                added_words,
            }
        };
        let scored: Vec<Scored> = cases.par_iter().zip(&texts).enumerate().map(score).collect();
        let count = |has: fn(&Scored) -> bool| scored.iter().filter(|it| has(it)).count();
        let answers = || outputs.iter().flatten();
        let said = |(output, scored): (&Option<Output>, &Scored)| {
            let is_missed = |label: &str, value: &str| scored.missing.contains(&format!("{label}={value:?}"));
            let values = output.iter().flat_map(|it| &it.values);
            values.filter(|it| it.outcome != Outcome::Silent && !is_missed(&it.label, &it.value)).count()
        };
        let has_texts = wants_text && cases.iter().any(|case| !case.references.is_empty());
        let pairs = || texts.iter().zip(cases).map(|(text, case)| (text.unwrap_or_default(), &case.references));
        let mut evaluation = Evaluation {
            plan_count: cases.len(),
            answered_count: answers().count(),
            backed_off_count: answers().filter(|output| !output.back_offs.is_empty()).count(),
            value_count: cases.iter().flat_map(|it| it.plan.descendants()).filter(|it| it.kind == Kind::Value).count(),
            outcomes: tally(answers().flat_map(|output| &output.values).map(|value| value.outcome)).collect(),
            trusts: tally(answers().map(|output| output.trust)).rev().collect(),
            said_count: outputs.iter().zip(&scored).map(said).sum(),
            unexplained_count: wants_text.then(|| count(|it| !it.unexplained.is_empty())),
            exact_count: pairs().filter(|(text, references)| references.iter().any(|it| it == text)).count(),
            added_figure_count: count(|it| !it.added_figures.is_empty()),
            added_word_count: count(|it| !it.added_words.is_empty()),
            bleu: has_texts.then(|| corpus_bleu(pairs())),
            chrf: has_texts.then(|| corpus_chrf(pairs())),
            worst: scored,
        };
        let is_sound = |it: &Scored| it.missing.is_empty() && it.unexplained.is_empty() && it.added_figures.is_empty();
        let rank = |it: &Scored| (outputs[it.case].is_some(), is_sound(it));
        evaluation.worst.retain(|it| rank(it) != (true, true) || (has_texts && !cases[it.case].references.is_empty()));
        evaluation.worst.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.chrf.total_cmp(&b.chrf)));
        evaluation.worst.truncate(worst_count);
        evaluation
    }
}
