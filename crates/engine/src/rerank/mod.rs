//! Rescores the best derivations by their texts: by an n-gram model, and by how much each is like the others.

mod language_model;

use std::cmp::Ordering;

pub(crate) use self::language_model::LanguageModel;
use crate::prepare::{Plan, fold, split_words};
use crate::symbol::Symbol;

/// The weight of the n-gram model.
const FLUENCY_WEIGHT: f32 = 0.8;
/// What each word earns back of its cost in that model, which would otherwise prefer short texts.
const WORD_CREDIT: f32 = 0.7;
/// How much more the better texts count in the consensus.
const SHARPNESS: f64 = 0.5;
/// The weight of being like the other texts.
const CONSENSUS_WEIGHT: f64 = 5.0;

/// The new score of each text, given its derivation's.
pub(crate) fn rescore(model: &LanguageModel, plan: &Plan, texts: &[&str], scores: &[f64]) -> Vec<f64> {
    let values = ValueWords::new(plan);
    let texts: Vec<Vec<Symbol>> = texts.iter().map(|text| values.abstracted(text)).collect();
    let fluency = |text: &Vec<Symbol>| {
        f64::from(
            FLUENCY_WEIGHT * (model.log_probability(text, !plan.history.is_empty()) + WORD_CREDIT * text.len() as f32),
        )
    };
    let scores: Vec<f64> = texts.iter().zip(scores).map(|(text, score)| score + fluency(text)).collect();

    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let weights: Vec<f64> = scores.iter().map(|score| ((score - best) * SHARPNESS).exp()).collect();
    let total: f64 = weights.iter().sum();
    let pairs: Vec<Vec<Symbol>> = texts.iter().map(|text| sorted_pairs(text)).collect();
    let consensus =
        |own: &Vec<Symbol>| pairs.iter().zip(&weights).map(|(other, weight)| weight * overlap(own, other)).sum::<f64>();
    pairs.iter().zip(scores).map(|(own, score)| score + CONSENSUS_WEIGHT * consensus(own) / total).collect()
}

fn sorted_pairs(text: &[Symbol]) -> Vec<Symbol> {
    let mut pairs: Vec<Symbol> = text.windows(2).map(|pair| pair[0].then(pair[1])).collect();
    pairs.sort_unstable();
    pairs
}

/// The Dice coefficient of two sorted bags.
fn overlap(a: &[Symbol], b: &[Symbol]) -> f64 {
    let (mut i, mut j, mut shared) = (0, 0, 0.0);
    while i < a.len() && j < b.len() {
        let order = a[i].cmp(&b[j]);
        shared += f64::from(order == Ordering::Equal);
        i += usize::from(order.is_le());
        j += usize::from(order.is_ge());
    }
    2.0 * shared / (a.len() + b.len()).max(1) as f64
}

/// The words of each value of a plan, longest first, with its key.
pub(crate) struct ValueWords(Vec<(Vec<Symbol>, Symbol)>);

impl ValueWords {
    pub fn new(plan: &Plan) -> Self {
        // A zero stays a word, since texts often have other words for it.
        let values = plan
            .values()
            .filter(|(_, value)| !value.is_zero())
            .map(|(id, value)| (folded(value.display()), plan[id].key.symbol.then(Symbol::NONE)));
        let mut values: Vec<_> = values.filter(|(words, _)| !words.is_empty()).collect();
        values.sort_by_key(|(words, _)| std::cmp::Reverse(words.len()));
        Self(values)
    }

    /// The words of a text, with keys in place of the plan's values.
    pub fn abstracted(&self, text: &str) -> Vec<Symbol> {
        let words = folded(text);
        let (mut rest, mut abstracted) = (&words[..], Vec::new());
        while let Some(&word) = rest.first() {
            let value = self.0.iter().find(|(words, _)| rest.starts_with(words));
            let (length, symbol) = value.map_or((1, word), |(words, key)| (words.len(), *key));
            abstracted.push(symbol);
            rest = &rest[length..];
        }
        abstracted
    }
}

fn folded(text: &str) -> Vec<Symbol> {
    split_words(text).iter().map(|word| fold(word.text)).collect()
}
