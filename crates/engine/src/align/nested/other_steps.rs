//! Back-offs that let a phrase follow others than those that it was seen after.

use std::collections::{BTreeMap, BTreeSet};

use sentplan_rules::BackOffStep;

use super::back_off::{BackOffs, spell};
use super::rules::{ADJUNCT, is_after_verb};
use super::statistics::Counter;
use crate::align::{Passage, Token};

/// An adjunct has ended sentences after the phrases of this many columns.
const MANY_COLUMNS: usize = 8;
/// A phrase with fewer uses than this may not have shown all the adjuncts that it takes.
const RARE: f64 = 40.0;

impl BackOffs {
    /// A value that mostly stands bare after another, as a unit does, can follow any phrase that ends with that other.
    pub fn add_units(&mut self, all: &[&Passage]) {
        let phrases = all.iter().filter(|it| it.head.is_phrase);
        let uses: Counter<_> = phrases
            .flat_map(|it| it.tokens.iter().filter_map(move |token| Some((slot(token)?, it.tokens.len() == 1))))
            .collect();
        let is_unit = |it: &str| uses.get(&(it, true)) > uses.get(&(it, false)) && !it.contains('.');
        let (mut ends, mut units) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for (phrase, step) in steps(all) {
            let last = phrase.tokens.last().and_then(slot);
            ends.entry(&*step.rule).or_default().insert(last);
            let next = step.children.first().filter(|next| next.tokens.len() == 1 && step.tokens.len() == 2);
            if last.is_some() && next.and_then(|next| slot(&next.tokens[0])).is_some_and(is_unit) {
                units.entry(last).or_default().insert(spell(&step.tokens));
            }
        }
        for (rule, ends) in ends.into_iter().filter(|(_, ends)| ends.len() == 1) {
            for say in ends.iter().filter_map(|last| units.get(last)).flatten() {
                self.add(rule, None, say.clone(), Some(BackOffStep::Category));
            }
        }
    }

    /// A phrase that ends sentences after many columns, as a place or a time does, can also end them after rare phrases.
    pub fn add_adjuncts(&mut self, all: &[&Passage]) {
        let mut hosts: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        let is_last =
            |step: &Passage| step.tokens.len() == 2 && step.children.last().is_some_and(|it| it.tokens.is_empty());
        for (phrase, step) in steps(all).filter(|(_, step)| is_last(step)) {
            let column = phrase.tokens.iter().rev().find_map(slot).and_then(|it| it.split(['|', '.']).next());
            hosts.entry(spell(&step.tokens)).or_default().extend(column);
        }
        for (say, _) in hosts.into_iter().filter(|(_, columns)| columns.len() >= MANY_COLUMNS) {
            self.add(ADJUNCT, None, say, None);
        }
        let uses: Counter<_> = steps(all).map(|(_, step)| &*step.rule).collect();
        let ends = steps(all).filter(|(_, step)| step.tokens.is_empty()).map(|(_, step)| &*step.rule);
        let rare: BTreeSet<_> =
            ends.filter(|rule| uses.get(rule) < RARE && self.wordings.contains_key(ADJUNCT)).collect();
        for rule in rare {
            self.add(rule, None, format!("{{{ADJUNCT}}}"), Some(BackOffStep::Category));
        }
    }
}

/// Each phrase from a sentence's verb on, with what follows it.
fn steps<'a>(all: &[&'a Passage]) -> impl Iterator<Item = (&'a Passage, &'a Passage)> {
    all.iter().filter_map(|passage| match &passage.children[..] {
        [phrase, step] if is_after_verb(&step.rule) => Some((phrase, step)),
        _ => None,
    })
}

fn slot(token: &Token) -> Option<&str> {
    token.slot().map(|slot| &*slot.expression)
}
