//! The rules on offer at a site, best first. They are worked out once for each plan.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Guessing;
use super::bind::Matcher;
use super::seams::Seams;
use crate::BackOffStep;
use crate::correct::Steering;
use crate::grammar::{Frame, Listing, Profile, TAKES_ANY, TAKES_NOTHING, Table, Trait, traits};
use crate::prepare::{ItemId, ItemSet, PLACES, Plurals, Shape};
use crate::rule::Step;
use crate::symbol::Symbol;

/// What is held back from each item's credit, so that the search widens before it goes on.
const RESTRAINT: f32 = 2.5;
/// What a guess costs, so that it is only made where no rule will do.
const GUESS_COST: f32 = 25.0;
const MISSING_FORM_COST: f32 = 10.0;
/// What a wording costs if the text before has just used it.
const REPETITION_COST: f32 = 7.0;
/// Only children within twice this many of the first unsaid one may be said next. It keeps wide nodes cheap.
const WINDOW: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub listing: Listing,
    /// The child that its first step takes, if any.
    pub first: Option<ItemId>,
    /// How many items it takes.
    pub size: usize,
    /// What it is expected to add to a hypothesis's priority.
    pub promise: f32,
}

/// The size and the promise of a rule, if it applies.
type Appraisal = Option<(usize, f32)>;

pub(super) struct Offers<'a> {
    pub matcher: Matcher<'a>,
    pub steering: &'a Steering<'a>,
    pub seams: Seams<'a>,
    guessing: Guessing,
    /// For each item, what having said it adds to a priority. It lets hypotheses that said different things compete.
    credits: Vec<f32>,
    profiles: Vec<Profile>,
    /// Those of each fact.
    traits: Vec<Vec<Trait>>,
    pub all: Vec<Offer>,
    ranges: FxHashMap<(Symbol, ItemId, usize), Range<u32>>,
    /// By rule, scope and first item.
    appraisals: FxHashMap<(u32, ItemId, Option<ItemId>), Appraisal>,
    cues: FxHashMap<(Symbol, ItemId), f32>,
}

impl<'a> Offers<'a> {
    pub fn new(matcher: Matcher<'a>, guessing: Guessing, steering: &'a Steering) -> Self {
        let Matcher { grammar, plan, .. } = matcher;

        let credits = plan.items.iter().map(|item| grammar.vocabulary.rarity(item) - RESTRAINT).collect();
        let profiles = (0..plan.items.len()).map(|item| grammar.cues.profile(plan, item)).collect();
        let (all, ranges, appraisals, cues) = Default::default();
        let plurals = Plurals::of(grammar.language.as_deref());
        let traits = (0..plan.items.len()).map(|item| traits(plan, item, &plurals)).collect();
        let seams = Seams::new(grammar, plan, steering.follows_text());
        Self { matcher, steering, seams, guessing, traits, credits, profiles, all, ranges, appraisals, cues }
    }

    /// The positions in [`Self::all`] of a context's rules. Those that take a child cost `risk` more.
    pub fn of(&mut self, (context, table): (Symbol, &Table), scope: ItemId, taken: &ItemSet, risk: f32) -> Range<u32> {
        let plan = self.matcher.plan;
        let (children, itself) = (&plan[scope].children, plan[scope].value.as_ref().map(|_| scope));
        let window = children.iter().take_while(|&&child| taken.contains(child)).count() / WINDOW * WINDOW;
        if let Some(range) = self.ranges.get(&(context, scope, window)) {
            return range.clone();
        }
        let start = self.all.len();
        for first in children[window..].iter().take(2 * WINDOW).copied().chain(itself).map(Some).chain([None]) {
            let mut headings: SmallVec<[Symbol; 4]> = SmallVec::new();
            match first.map(|first| &plan[first]) {
                Some(item) => {
                    headings.extend([item.label.symbol, TAKES_ANY]);
                    headings.extend(item.value.as_ref().map(|value| item.label.symbol.then(value.name.symbol)));
                    headings.extend((first == Some(scope)).then(|| Symbol::of(PLACES[0])));
                }
                None => headings.push(TAKES_NOTHING),
            }
            for &listing in headings.iter().filter_map(|heading| table.listings.get(heading)).flatten() {
                if self.steering.exact && listing.back_off.is_some() {
                    continue;
                }
                let guessed = listing.back_off == Some(BackOffStep::Guess);
                let is_allowed = match self.guessing {
                    Guessing::Never => !guessed,
                    Guessing::WhereNeeded => true,
                    Guessing::Everywhere => listing.back_off.is_some_and(|step| step != BackOffStep::MinimalRule),
                };
                let appraisal = is_allowed.then(|| self.appraise(listing.rule, scope, first));
                let Some((size, promise)) = appraisal.flatten() else { continue };
                let cost = f32::from(guessed && self.guessing == Guessing::WhereNeeded) * GUESS_COST
                    + f32::from(first.is_some()) * risk;
                let listing = Listing { log_probability: listing.log_probability - cost, ..listing };
                self.all.push(Offer { listing, first, size, promise: promise + listing.log_probability });
            }
        }
        self.all[start..].sort_unstable_by(|a, b| b.promise.total_cmp(&a.promise));
        let range = start as u32..self.all.len() as u32;
        self.ranges.insert((context, scope, window), range.clone());
        range
    }

    fn appraise(&mut self, rule: u32, scope: ItemId, first: Option<ItemId>) -> Appraisal {
        if let Some(&known) = self.appraisals.get(&(rule, scope, first)) {
            return known;
        }
        let mut taken = ItemSet::new(self.credits.len());
        let binding =
            self.matcher.bind(&self.matcher.grammar.rules[rule as usize].rule, scope, first, &mut taken, true);
        let appraisal = binding.map(|binding| (taken.len(), self.fit(rule, &binding) + self.credit(rule, &binding)));
        let appraisal = appraisal.filter(|(_, promise)| promise.is_finite());
        self.appraisals.insert((rule, scope, first), appraisal);
        appraisal
    }

    /// How well a rule's wording fits the items that it takes.
    pub fn fit(&mut self, rule: u32, binding: &[ItemId]) -> f32 {
        let Matcher { grammar, plan, options } = self.matcher;
        let entry = &grammar.rules[rule as usize];
        let steps = entry.rule.plan.iter().zip(&entry.frames).zip(binding);
        let score = |((step, frame), &item): ((&Step, &Frame), &ItemId)| match step.label() {
            None if !frame.is_first => 0.0,
            _ => *self.cues.entry((frame.wording, item)).or_insert_with(|| {
                let is_repeated = frame.is_first && options.discourse.wordings.contains(&frame.words.0);
                grammar.cues.score(frame, step, &self.profiles[item])
                    - grammar.requirements.cost(frame.wording, &self.traits[plan[item].fact])
                    - f32::from(is_repeated) * REPETITION_COST
            }),
        };
        let fit = steps.map(score).sum::<f32>()
            - f32::from(self.matcher.lacks_form(&entry.rule, binding)) * MISSING_FORM_COST;
        self.steering.adjust(grammar, rule, binding, fit)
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
