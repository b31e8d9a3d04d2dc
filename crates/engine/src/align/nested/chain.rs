//! The order of the phrases in a sentence about a fact with many columns.
//!
//! Few such sentences have the same columns in the same order, so each phrase only decides what may follow it. That is a
//! rule such as `AfterNear = ["", " {AndRating}{AfterAndRating}"]`. It also matters whether the sentence has had its verb:
//! "The Mill near the park" must go on, and "is a pub near the park" may end. Nothing tells which words are verbs, so they
//! are taken to be those that best predict what follows.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::statistics::{Counter, predictive_gain};

/// The gain in log likelihood that a word must bring to be taken for a verb.
const LEAST_GAIN: f64 = 1.0;
/// A word that begins this many phrases would have been found to be a verb, if it were one.
const COMMON: f64 = 25.0;
const MOST_SENTENCES_HAVE_ONE: f64 = 0.6;
/// Only this many of the commonest words are tried, on at most this many sentences.
const MOST_WORDS: usize = 60;
const MOST_SENTENCES: usize = 2000;

/// A sentence's phrases, each as a number for its rule and its first word.
pub(super) type Sentence = Vec<(usize, Arc<str>)>;

#[derive(Debug, Default)]
pub(super) struct Chain {
    verbs: FxHashSet<Arc<str>>,
    /// How many phrases begin with each word, and how many sentences.
    first_words: Counter<Arc<str>>,
    openings: Counter<Arc<str>>,
}

impl Chain {
    pub fn learn(sentences: &[Sentence]) -> Self {
        let first_words: Counter<_> = sentences.iter().flatten().map(|(_, word)| word.clone()).collect();
        let openings = sentences.iter().filter_map(|sentence| Some(sentence.first()?.1.clone())).collect();
        let mut words: Vec<_> = first_words.0.keys().cloned().collect();
        words.sort_by(|first, second| {
            first_words.get(second).total_cmp(&first_words.get(first)).then(first.cmp(second))
        });
        words.truncate(MOST_WORDS);
        let sentences = &sentences[..sentences.len().min(MOST_SENTENCES)];
        let mut verbs = FxHashSet::default();
        let mut best = fit(&verbs, sentences);
        // The first round finds the one word that helps most, and the others try each word in turn, in or out.
        let alone = |word: &Arc<str>| fit(&FxHashSet::from_iter([word.clone()]), sentences);
        let first = words.iter().map(|word| (word, alone(word))).max_by(|one, other| one.1.total_cmp(&other.1));
        for word in first.map(|(word, _)| word).into_iter().chain(&words).chain(&words) {
            let mut changed = verbs.clone();
            let needed =
                if changed.remove(word) { -LEAST_GAIN } else { f64::from(changed.insert(word.clone())) * LEAST_GAIN };
            let found = fit(&changed, sentences);
            if found > best + needed {
                (verbs, best) = (changed, found);
            }
        }
        // Words that many sentences lack are no verbs, whatever they predict.
        let with_verb = sentences.iter().filter(|it| it.iter().any(|(_, word)| verbs.contains(word))).count();
        verbs.retain(|_| with_verb as f64 >= MOST_SENTENCES_HAVE_ONE * sentences.len() as f64);
        Self { verbs, first_words, openings }
    }

    pub fn opens_clause(&self, word: &str) -> bool {
        self.verbs.contains(word) && 2.0 * self.openings.get(word) > self.first_words.get(word)
    }

    /// Which phrase has the sentence's verb: the first with a known one, or else that with the rarest first word.
    /// Words that are only a part of a sentence may have none.
    pub fn main_phrase(&self, first_words: &[&Arc<str>], is_sentence: bool) -> Option<usize> {
        let count = |at: &usize| self.first_words.get(first_words[*at]);
        let rarest = || (0..first_words.len()).min_by(|first, second| count(first).total_cmp(&count(second)));
        let known = first_words.iter().position(|word| self.verbs.contains(*word));
        if self.verbs.is_empty() {
            Some(0)
        } else {
            known.or_else(|| rarest().filter(|at| is_sentence && (count(at) < COMMON || first_words.len() == 1)))
        }
    }
}

/// How well each phrase's rule, and whether a verb has come, predict the next word.
fn fit(verbs: &FxHashSet<Arc<str>>, sentences: &[Sentence]) -> f64 {
    let mut pairs = Vec::new();
    for sentence in sentences {
        let mut has_verb = false;
        for (at, (rule, word)) in sentence.iter().enumerate() {
            has_verb |= verbs.contains(word);
            pairs.push(((*rule, has_verb), sentence.get(at + 1).map(|(_, next)| &**next)));
        }
    }
    predictive_gain(&pairs)
}
