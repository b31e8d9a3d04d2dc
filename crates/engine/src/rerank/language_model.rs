//! A trigram model with Witten-Bell smoothing.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::symbol::Symbol;

const ORDER: usize = 3;
const EDGE: Symbol = Symbol(41);
/// Stands before a text in place of a word that the model has never seen.
const UNKNOWN: Symbol = Symbol(42);
/// The probability of a word that no text has.
const UNSEEN: f32 = 1e-4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LanguageModel {
    /// For each history: how many words followed it, and how many different ones.
    histories: FxHashMap<Symbol, (u32, u32)>,
    grams: FxHashMap<Symbol, u32>,
}

/// For each word of a text and for its end: the word, and its histories from the empty one up.
fn events(text: &[Symbol], before: Symbol) -> impl Iterator<Item = (Symbol, [Symbol; ORDER])> {
    text.iter().copied().chain([EDGE]).scan([Symbol::NONE, before, before.then(before)], |histories, word| {
        Some((word, std::mem::replace(histories, [Symbol::NONE, word, histories[1].then(word)])))
    })
}

impl LanguageModel {
    pub fn learn<'a>(texts: impl Iterator<Item = &'a [Symbol]>) -> Self {
        let mut model = Self::default();
        for (word, histories) in texts.flat_map(|text| events(text, EDGE)) {
            for history in histories {
                let count = model.grams.entry(history.then(word)).or_default();
                let (words, kinds) = model.histories.entry(history).or_default();
                *kinds += u32::from(*count == 0);
                *words += 1;
                *count += 1;
            }
        }
        model
    }

    /// A text that `goes_on` from another need not start as whole texts do.
    pub fn log_probability(&self, text: &[Symbol], goes_on: bool) -> f32 {
        let probability = |(word, histories): (Symbol, [Symbol; ORDER])| {
            histories.into_iter().fold(UNSEEN, |lower, history| {
                let Some(&(words, kinds)) = self.histories.get(&history) else { return lower };
                let count = self.grams.get(&history.then(word)).copied().unwrap_or(0);
                (count as f32 + kinds as f32 * lower) / (words + kinds) as f32
            })
        };
        events(text, if goes_on { UNKNOWN } else { EDGE }).map(|event| probability(event).ln()).sum()
    }
}
