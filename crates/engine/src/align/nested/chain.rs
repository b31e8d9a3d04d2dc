//! The order of the phrases in a sentence about a fact with many columns.
//!
//! Few such sentences have the same columns in the same order, so each phrase only decides what may follow it. That is a
//! rule such as `AfterNear = ["", " {AndRating}{AfterAndRating}"]`. It also matters whether the sentence has had its verb:
//! "The Mill near the park" must go on, and "is a pub near the park" may end. Nothing tells which words are verbs, so they
//! are taken to be those that best predict what follows. A verb that changes what follows has rules of its own: "and has a
//! garden" goes on from "is a pub", but not from "there is a pub".

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::reading::{Word, plain};
use super::statistics::{Counter, predictive_gain};

/// The gain in log likelihood that a word must bring to be taken for a verb.
const LEAST_GAIN: f64 = 1.0;
/// The gain that a verb must bring to get rules of its own.
const GAIN_APART: f64 = 8.0;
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
    /// The verbs that have rules of their own.
    apart: FxHashSet<Arc<str>>,
    /// How many phrases begin with each word, and how many sentences.
    first_words: Counter<Arc<str>>,
    openings: Counter<Arc<str>>,
}

/// The phrase that has a sentence's verb.
pub(super) struct Main {
    pub at: usize,
    /// Empty unless the verb has rules of its own.
    pub verb: String,
    /// Whether no word of the sentence is known to be a verb.
    pub is_guessed: bool,
}

impl Chain {
    pub fn learn(sentences: &[Sentence]) -> Self {
        let first_words: Counter<_> = sentences.iter().flatten().map(|(_, word)| word.clone()).collect();
        let openings = sentences.iter().filter_map(|sentence| Some(sentence.first()?.1.clone())).collect();
        let mut words: Vec<_> = first_words.0.keys().cloned().collect();
        words.sort_by(|first, second| {
            first_words.get(second).total_cmp(&first_words.get(first)).then(first.cmp(second))
        });
        words.retain(|word| !word.contains('{') || word.contains(' '));
        words.truncate(MOST_WORDS);
        let sentences = &sentences[..sentences.len().min(MOST_SENTENCES)];
        let (mut verbs, mut apart) = (FxHashSet::default(), FxHashSet::default());
        let mut best = fit(&verbs, &apart, sentences);
        // The first round finds the one word that helps most, and the others try each word in turn, in or out.
        let alone = |word: &Arc<str>| fit(&FxHashSet::from_iter([word.clone()]), &apart, sentences);
        let first = words.iter().map(|word| (word, alone(word))).max_by(|one, other| one.1.total_cmp(&other.1));
        for word in first.map(|(word, _)| word).into_iter().chain(&words).chain(&words) {
            let mut changed = verbs.clone();
            let needed =
                if changed.remove(word) { -LEAST_GAIN } else { f64::from(changed.insert(word.clone())) * LEAST_GAIN };
            let found = fit(&changed, &apart, sentences);
            if found > best + needed && (needed < 0.0 || is_mostly_first(word, &verbs, sentences)) {
                (verbs, best) = (changed, found);
            }
        }
        let found = verbs.clone();
        verbs.retain(|verb| is_mostly_first(verb, &found, sentences));
        best = fit(&verbs, &apart, sentences);
        // Words that many sentences lack are no verbs, whatever they predict.
        let with_verb = sentences.iter().filter(|it| it.iter().any(|(_, word)| verbs.contains(word))).count();
        verbs.retain(|_| with_verb as f64 >= MOST_SENTENCES_HAVE_ONE * sentences.len() as f64);
        for verb in words.iter().rev().filter(|word| verbs.contains(*word)) {
            apart.insert(verb.clone());
            match fit(&verbs, &apart, sentences) {
                found if found > best + GAIN_APART => best = found,
                _ => _ = apart.remove(verb),
            }
        }
        Self { verbs, apart, first_words, openings }
    }

    pub fn opens_clause(&self, word: &str) -> bool {
        self.verbs.contains(word) && 2.0 * self.openings.get(word) > self.first_words.get(word)
    }

    /// Which phrase has the sentence's verb: the first that begins with a known one, or else the first that has one, or
    /// else that with the rarest first word. Words that are only a part of a sentence may have none.
    pub fn main_phrase(&self, phrases: &[&[Word]], is_sentence: bool) -> Option<Main> {
        if self.verbs.is_empty() {
            let is_value = phrases.len() > 1 && matches!(phrases[0], [only] if only.is_slot());
            return Some(Main { at: is_value.into(), verb: String::new(), is_guessed: false });
        }
        let is_verb = |word: &Word| self.verbs.contains(&word.plain);
        let count = |at: &usize| self.first_words.get(&first_word(phrases[*at]));
        let rarest = || (0..phrases.len()).min_by(|first, second| count(first).total_cmp(&count(second)));
        let inner = || phrases.iter().position(|words| words.iter().any(is_verb));
        let known = phrases
            .iter()
            .position(|words| self.verbs.contains(&first_word(words)))
            .or_else(|| inner().filter(|_| is_sentence));
        let at = known.or_else(|| rarest().filter(|at| is_sentence && (count(at) < COMMON || phrases.len() == 1)))?;
        let verb = self.apart.get(&first_word(phrases[at])).map(ToString::to_string).unwrap_or_default();
        Some(Main { at, verb, is_guessed: known.is_none() })
    }
}

/// What a phrase is known by: its first word, or its first two if it begins with a value.
pub(super) fn first_word(phrase: &[Word]) -> Arc<str> {
    plain(&phrase[..phrase.len().min(1 + usize::from(phrase[0].is_slot()))]).into()
}

/// Whether a word seldom comes after a verb. "With" predicts much, but mostly follows one.
fn is_mostly_first(word: &Arc<str>, verbs: &FxHashSet<Arc<str>>, sentences: &[Sentence]) -> bool {
    let is_first = |sentence: &Sentence| {
        let at = sentence.iter().position(|(_, own)| own == word)?;
        Some(sentence[..at].iter().all(|(_, earlier)| !verbs.contains(earlier)))
    };
    let counts: Counter<_> = sentences.iter().filter_map(is_first).collect();
    counts.get(&true) > counts.get(&false)
}

/// How well each phrase's rule, and the verb that has come, predict the next word.
fn fit(verbs: &FxHashSet<Arc<str>>, apart: &FxHashSet<Arc<str>>, sentences: &[Sentence]) -> f64 {
    let mut pairs = Vec::new();
    for sentence in sentences {
        let mut verb = None;
        for (at, (rule, word)) in sentence.iter().enumerate() {
            verb = verb.or_else(|| verbs.contains(word).then(|| apart.get(word)));
            pairs.push(((*rule, verb), sentence.get(at + 1).map(|(_, next)| &**next)));
        }
    }
    predictive_gain(&pairs)
}
