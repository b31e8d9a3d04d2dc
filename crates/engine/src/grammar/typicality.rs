//! How like the other wordings of the same labels a wording is.
//!
//! Counts cannot tell apart the many wordings that are seen once or twice, and those hold most of a corpus's slips. So
//! a wording is held back for a word that few other facts have, which may state something more; for lacking the words
//! that tell its labels from others; and for having the values the other way round from most texts with its words.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::prepare::{fold, is_wordlike};
use crate::rule::{Manner, Rule, Say, Step, Text, Token};
use crate::symbol::{Symbol, Tally};

/// How much a word's use with other labels supports it, compared with a use with the same ones.
const FOREIGN_SUPPORT: f32 = 0.05;
/// The support that does not count, as the wording itself gives it.
const OWN_SUPPORT: f32 = 0.8;
/// After this many uses, a topic's usual words are known, and a wording speaks for itself by half.
const WELL_KNOWN: f32 = 10.0;
/// How hard a wording is held back for the share of its words' uses that have the values the other way round.
const REVERSAL_POWER: i32 = 3;

/// A minimal rule as this module sees it.
struct Gist {
    /// What it says: its labels in any order, with the values that it words.
    topic: Symbol,
    words: SmallVec<[Symbol; 8]>,
    marks: SmallVec<[Symbol; 2]>,
    /// Its words with the places of its slots.
    pattern: Symbol,
    /// The same with the labels of its slots.
    labelled_pattern: Symbol,
}

impl Gist {
    fn of(rule: &Rule) -> Option<Self> {
        rule.says().next()?;
        let subject = |step: &Step| match step {
            Step::Say(Say { label: Some(label), manner: Manner::Worded(value), .. }) => {
                Some(label.symbol.then(value.symbol))
            }
            _ => step.label().map(|label| label.symbol),
        };
        let topic = Symbol(rule.plan.iter().filter_map(subject).fold(0, |sum, it| sum.wrapping_add(it.0)));
        let (mut words, mut pattern, mut labelled_pattern) = (SmallVec::<[Symbol; 8]>::new(), topic, topic);
        let mut marks = SmallVec::new();
        for token in rule.form.iter().filter(|token| matches!(token, Token::Word { .. })) {
            let (plain, labelled) = match token.text()? {
                Text::Literal(word) if is_wordlike(word) => {
                    let word = fold(word);
                    words.push(word);
                    (word, word)
                }
                Text::Literal(mark) => {
                    marks.push(mark.symbol);
                    continue;
                }
                Text::Slot(step, _) => (Symbol::NONE, rule.plan[usize::from(*step)].label()?.symbol),
                _ => continue,
            };
            (pattern, labelled_pattern) = (pattern.then(plain), labelled_pattern.then(labelled));
        }
        words.sort_unstable();
        words.dedup();
        Some(Self { topic, words, marks, pattern, labelled_pattern })
    }
}

#[derive(Default)]
pub(super) struct Typicality {
    seen: FxHashSet<(Symbol, Symbol)>,
    /// With how many different facts each word, word of a topic, and pattern was seen. One fact may have many texts.
    facts: Tally,
    /// The uses of each word, by topic.
    uses: FxHashMap<Symbol, Tally>,
    /// The uses of each topic, and of each word.
    totals: Tally,
    total: f32,
}

impl Typicality {
    pub fn note(&mut self, rule: &Rule, fact: Symbol) {
        let Some(Gist { topic, words, marks, pattern, labelled_pattern }) = Gist::of(rule) else { return };
        let tokens = words.iter().chain(&marks).copied();
        let paired = tokens.clone().map(|token| topic.then(token));
        for key in paired.chain(tokens).chain([pattern, labelled_pattern]) {
            if self.seen.insert((key, fact)) {
                self.facts.add(key);
            }
        }
        self.total += 1.0;
        self.totals.add(topic);
        for word in words {
            self.totals.add(word);
            self.uses.entry(topic).or_default().add(word);
        }
    }

    /// The factor for a minimal rule that is used so often.
    pub fn weigh(&self, rule: &Rule, uses: f32) -> f32 {
        let Some(gist) = Gist::of(rule) else { return 1.0 };
        let support: f32 = gist.words.iter().chain(&gist.marks).map(|&word| self.support(gist.topic, word)).product();
        let direction = (self.facts.get(gist.labelled_pattern) + 0.5) / (self.facts.get(gist.pattern) + 0.5);
        support * self.explicitness(&gist).powf(WELL_KNOWN / (WELL_KNOWN + uses)) * direction.powi(REVERSAL_POWER)
    }

    fn support(&self, topic: Symbol, word: Symbol) -> f32 {
        let facts = self.facts.get(topic.then(word)) + FOREIGN_SUPPORT * self.facts.get(word);
        let support = (facts - OWN_SUPPORT).max(0.1);
        support / (support + (self.totals.get(topic) / WELL_KNOWN).min(1.0))
    }

    /// How much its words tell of its topic, as a share of what the topic's wordings tell on average.
    fn explicitness(&self, Gist { topic, words, .. }: &Gist) -> f32 {
        let (mut own, mut usual) = (0.5, 0.5);
        for (word, count) in self.uses.get(topic).into_iter().flat_map(Tally::iter) {
            let share = count / self.totals.get(*topic);
            let information = (share * self.total / self.totals.get(*word)).ln().max(0.0) * (count - 1.0) / count;
            usual += share * information;
            own += f32::from(words.contains(word)) * information;
        }
        (own / usual).min(1.0)
    }
}
