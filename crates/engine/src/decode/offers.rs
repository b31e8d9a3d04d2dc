//! The rules on offer for an item, best first. They are worked out once for each plan.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bind::Matcher;
use crate::BackOffStep;
use crate::grammar::{Frame, Listing, Profile, TAKES_ANY, TAKES_NOTHING, Table};
use crate::prepare::{ItemId, ItemSet, PLACES, Shape};
use crate::rule::Step;
use crate::symbol::Symbol;
use crate::tune;

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub listing: Listing,
    /// What the rule is expected to add to a hypothesis's priority.
    pub promise: f32,
}

pub(super) struct Offers<'a> {
    pub matcher: Matcher<'a>,
    guess: bool,
    /// For each item, what having said it adds to a priority. It lets hypotheses that said different things compete.
    credits: Vec<f32>,
    pub all: Vec<Offer>,
    ranges: FxHashMap<(Symbol, ItemId, ItemId), Range<u32>>,
    promises: FxHashMap<(u32, ItemId, ItemId), Option<f32>>,
    profiles: Vec<Profile>,
    cues: FxHashMap<(Symbol, ItemId), f32>,
}

impl<'a> Offers<'a> {
    pub fn new(matcher: Matcher<'a>, guess: bool) -> Self {
        let offset = tune("CREDIT", 2.5);
        let credits = matcher.plan.items.iter().map(|item| matcher.grammar.vocabulary.rarity(item) - offset).collect();
        let (all, ranges, promises, cues) = Default::default();
        let profiles = matcher.plan.items.iter().map(|item| matcher.grammar.cues.profile(item)).collect();
        Self { matcher, guess, profiles, credits, all, ranges, promises, cues }
    }

    /// The positions in [`Self::all`] of a table's rules that start with `first`, or with no child if that is `None`.
    pub fn of(&mut self, context: Symbol, table: &Table, scope: ItemId, first: Option<ItemId>) -> Range<u32> {
        let key = (context, scope, first.unwrap_or(ItemId::MAX));
        if let Some(range) = self.ranges.get(&key) {
            return range.clone();
        }
        let mut headings: SmallVec<[Symbol; 4]> = SmallVec::new();
        match first.map(|first| &self.matcher.plan[first]) {
            Some(item) => {
                headings.extend([item.label.symbol, TAKES_ANY]);
                headings.extend(item.value.as_ref().map(|value| item.label.symbol.then(value.spelling.symbol)));
                headings.extend((first == Some(scope)).then(|| Symbol::of(PLACES[0])));
            }
            None => headings.push(TAKES_NOTHING),
        }
        let start = self.all.len();
        for &listing in headings.iter().filter_map(|heading| table.listings.get(heading)).flatten() {
            let guessed = listing.back_off == Some(BackOffStep::Guess);
            if let Some(promise) = (self.guess || !guessed).then(|| self.promise(listing.rule, scope, key.2)).flatten()
            {
                let log_probability = listing.log_probability - if guessed { GUESS_COST } else { 0.0 };
                let listing = Listing { log_probability, ..listing };
                self.all.push(Offer { listing, promise: promise + log_probability });
            }
        }
        self.all[start..].sort_by(|a, b| b.promise.total_cmp(&a.promise));
        let range = start as u32..self.all.len() as u32;
        self.ranges.insert(key, range.clone());
        range
    }

    fn promise(&mut self, rule: u32, scope: ItemId, first: ItemId) -> Option<f32> {
        if let Some(&known) = self.promises.get(&(rule, scope, first)) {
            return known;
        }
        let mut taken = ItemSet::new(self.credits.len());
        let binding =
            self.matcher.bind(&self.matcher.grammar.rules[rule as usize].rule, scope, first, &mut taken, true);
        let promise = binding.map(|binding| self.fit(rule, &binding) + self.credit(rule, &binding));
        self.promises.insert((rule, scope, first), promise);
        promise
    }

    /// How well a rule's wording fits the items that it takes.
    pub fn fit(&mut self, rule: u32, binding: &[ItemId]) -> f32 {
        let grammar = self.matcher.grammar;
        let entry = &grammar.rules[rule as usize];
        let steps = entry.rule.plan.iter().zip(&entry.frames).zip(binding);
        let score = |((step, &frame), &item): ((&Step, &Frame), &ItemId)| {
            *self
                .cues
                .entry((frame.wording, item))
                .or_insert_with(|| grammar.cues.score(frame, step, &self.profiles[item]))
        };
        steps.map(score).sum()
    }

    pub fn credit(&self, rule: u32, binding: &[ItemId]) -> f32 {
        let steps = self.matcher.grammar.rules[rule as usize].rule.plan.iter().zip(binding);
        let credit = |(step, &item): (&Step, &ItemId)| match step {
            Step::Enter { .. } if self.matcher.plan[item].shape != Shape::Value => self.credits[item],
            Step::Say(_) => self.credits[self.matcher.plan.subtree(item)].iter().sum(),
            _ => 0.0,
        };
        steps.map(credit).sum()
    }
}

/// What a guess costs, so that it is only made where no rule will do.
const GUESS_COST: f32 = 25.0;
