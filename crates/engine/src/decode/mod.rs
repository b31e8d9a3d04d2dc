//! Finds the best derivations of a plan.
//!
//! Rules are applied in the order in which their words are spoken, so each one is checked against the discourse that
//! really precedes it, and unordered children can be said in any order. The search is best-first. It tries a rule only
//! when that rule's promise is the best on the queue, and it expands a fixed number of hypotheses for each amount of
//! the plan that has been said, so its work grows with the plan and not with the grammar.

mod bind;
mod offers;

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use self::bind::{Binding, Matcher};
use self::offers::Offers;
use crate::BackOffStep;
use crate::grammar::{Grammar, contexts};
use crate::prepare::{ItemId, ItemSet, Mention, Plan, marks_of};
use crate::rule::{Category, Location, Site, Step, Token};
use crate::symbol::Symbol;
use crate::tune;

/// How many of a node's remaining children may be said next. It keeps the work on very wide nodes linear.
const WINDOW: usize = 12;
/// A hypothesis that has said this many items fewer than a full stage could only crowd it.
const LAG: usize = 3;
/// How many times its first width the beam may grow.
const WIDEST: usize = 16;

/// A rule where a derivation uses it.
#[derive(Clone, Debug)]
pub(crate) struct Application {
    pub rule: u32,
    pub binding: Binding,
    pub back_off: Option<BackOffStep>,
}

/// A derivation of the whole plan.
pub(crate) struct Decoded {
    /// In preorder.
    pub applications: Vec<Application>,
    pub score: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub derivations: usize,
    /// How many hypotheses are expanded for each amount of the plan said.
    pub beam: usize,
    pub guess: bool,
    pub verbatim: bool,
}

/// The best derivations or, if there is none, the item that the search could not get past.
pub(crate) fn decode(grammar: &Grammar, plan: &Plan, request: Request) -> Result<Vec<Decoded>, ItemId> {
    let offers = Offers::new(Matcher { grammar, plan, verbatim: request.verbatim }, request.guess);
    let (hypotheses, queue, stages, places, seen) = Default::default();
    let (applications, mentions, waiting) = Default::default();
    let mut search = Search {
        grammar,
        plan,
        request,
        offers,
        hypotheses,
        queue,
        stages,
        places,
        seen,
        beam: request.beam,
        passed: 0,
        crowded_out: Vec::new(),
        applications,
        mentions,
        waiting,
    };
    search.run()
}

/// Many stacks that share their tails. A stack is the index of its top.
struct Stacks<T>(Vec<(T, Stack)>);
type Stack = Option<u32>;

impl<T> Default for Stacks<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Stacks<T> {
    fn push(&mut self, stack: &mut Stack, top: T) -> u32 {
        self.0.push((top, *stack));
        *stack.insert(self.0.len() as u32 - 1)
    }

    fn iter(&self, stack: Stack) -> impl Iterator<Item = &T> {
        std::iter::successors(stack, |&top| self.0[top as usize].1).map(|top| &self.0[top as usize].0)
    }
}

/// A rule that is waiting for one of its sites to be filled.
#[derive(Clone, Copy)]
struct Resumption {
    application: u32,
    step: usize,
    enclosed: bool,
}

/// A derivation up to its leftmost empty site.
#[derive(Clone)]
struct Hypothesis {
    score: f32,
    credit: f32,
    taken: ItemSet,
    /// How many rules have been applied since one took an item.
    idle: usize,
    /// Equal for derivations that say the same items in the same words.
    wording: u64,
    scope: ItemId,
    site: Site,
    applications: Stack,
    mentions: Stack,
    waiting: Stack,
}

enum Task {
    /// Tries the first of these offers at the hypothesis's site.
    Try {
        first: ItemId,
        offers: Range<u32>,
        toll: f32,
        exact: bool,
    },
    Expand,
    Finish,
}

struct Queued {
    priority: f32,
    hypothesis: usize,
    task: Task,
}

impl Ord for Queued {
    fn cmp(&self, other: &Self) -> Ordering {
        self.priority.total_cmp(&other.priority)
    }
}

impl PartialOrd for Queued {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Queued {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Queued {}

struct Search<'a> {
    grammar: &'a Grammar,
    plan: &'a Plan,
    request: Request,
    offers: Offers<'a>,
    hypotheses: Vec<Hypothesis>,
    queue: BinaryHeap<Queued>,
    /// How many hypotheses were expanded for each (items said, idle rules), and for each state of the grammar.
    stages: FxHashMap<(usize, usize), usize>,
    places: FxHashMap<Symbol, usize>,
    seen: FxHashSet<Symbol>,
    beam: usize,
    /// The most items said at any stage that is full.
    passed: usize,
    crowded_out: Vec<Queued>,
    applications: Stacks<Application>,
    mentions: Stacks<Mention>,
    waiting: Stacks<Resumption>,
}

impl Search<'_> {
    fn run(&mut self) -> Result<Vec<Decoded>, ItemId> {
        self.hypotheses.push(Hypothesis {
            score: 0.0,
            credit: 0.0,
            taken: ItemSet::new(self.plan.items.len()),
            idle: 0,
            wording: 0,
            scope: 0,
            site: Site { location: Location::ROOT, enclosed: false },
            applications: None,
            mentions: None,
            waiting: None,
        });
        self.expand(0);
        let mut found: Vec<Decoded> = Vec::new();
        let (mut floor, margin) = (f32::NEG_INFINITY, tune("MARGIN", 6.0));
        while let Some(Queued { priority, hypothesis: index, task }) = self.queue.pop().or_else(|| self.widen(&found)) {
            if priority < floor || found.len() == self.request.derivations {
                break;
            }
            match task {
                Task::Finish if self.seen.insert(Symbol(self.hypotheses[index].wording)) => {
                    found.extend(self.finish(index));
                    if !found.is_empty() {
                        floor = floor.max(priority - margin - self.request.derivations as f32 / 8.0);
                    }
                }
                Task::Try { .. } if self.hypotheses[index].taken.len() + LAG < self.passed => {
                    self.crowded_out.push(Queued { priority, hypothesis: index, task });
                }
                Task::Try { first, offers, toll, exact } => {
                    self.apply(index, first, offers.start, toll, exact);
                    self.enqueue(index, first, offers.start + 1..offers.end, toll, exact);
                }
                Task::Expand => self.expand(index),
                Task::Finish => {}
            }
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        if found.is_empty() { Err(self.obstacle()) } else { Ok(found) }
    }

    /// When every hypothesis in the beam has failed, gives those that were crowded out their turn.
    fn widen(&mut self, found: &[Decoded]) -> Option<Queued> {
        if found.is_empty() && self.beam < WIDEST * self.request.beam {
            (self.beam, self.passed) = (2 * self.beam, 0);
            self.queue.extend(self.crowded_out.drain(..));
        }
        self.queue.pop()
    }

    /// Queues the rules that could fill a hypothesis's site.
    fn expand(&mut self, index: usize) {
        let Hypothesis { ref taken, scope, site, idle, wording, score, credit, .. } = self.hypotheses[index];
        let stage = (taken.len(), idle);
        if self.stages.get(&stage) >= Some(&self.beam) {
            return self.crowded_out.push(Queued { priority: score + credit, hypothesis: index, task: Task::Expand });
        }
        let place = Symbol::fingerprint(&(taken, scope, site));
        if !self.seen.insert(place.then(Symbol(wording))) {
            return;
        }
        let rivals = self.places.entry(place).or_default();
        *rivals += 1;
        if *rivals > self.request.derivations.min(self.beam / 3).max(2) {
            return;
        }
        let remaining: Binding = self.offers.matcher.remaining(scope, taken).take(WINDOW).collect();
        let queued = self.queue.len();
        let mut toll = 0.0;
        for (level, context) in contexts(self.plan[scope].label.symbol, site.location).into_iter().enumerate() {
            // Words that went on with one wording may not suit another, whereas a sentence can always end.
            let risk = match site.location.category {
                Category::Complete => tune("RISK", 1.0) * level as f32,
                Category::Start if level == 4 => 3.0,
                _ => 0.0,
            };
            let Some(table) = self.grammar.tables.get(&context) else { continue };
            for first in remaining.iter().copied().map(Some).chain([None]) {
                let offers = self.offers.of(context, table, scope, first);
                let toll = if first.is_some() { toll - risk } else { toll };
                self.enqueue(index, first.unwrap_or(ItemId::MAX), offers, toll, level == 0);
            }
            toll += table.remainder;
        }
        let expanded = self.stages.entry(stage).or_default();
        *expanded += usize::from(self.queue.len() > queued);
        if *expanded == self.beam {
            self.passed = self.passed.max(stage.0);
        }
    }

    fn enqueue(&mut self, index: usize, first: ItemId, offers: Range<u32>, toll: f32, exact: bool) {
        if !offers.is_empty() {
            let Hypothesis { score, credit, .. } = self.hypotheses[index];
            let priority = score + credit + toll + self.offers.all[offers.start as usize].promise;
            self.queue.push(Queued { priority, hypothesis: index, task: Task::Try { first, offers, toll, exact } });
        }
    }

    fn apply(&mut self, index: usize, first: ItemId, offer: u32, toll: f32, exact: bool) -> Option<()> {
        let listing = self.offers.all[offer as usize].listing;
        let entry = &self.grammar.rules[listing.rule as usize];
        let mut next = self.hypotheses[index].clone();
        if next.site.enclosed && entry.rule.form.contains(&Token::Break) {
            return None;
        }
        let before = next.taken.len();
        let binding = self.offers.matcher.bind(&entry.rule, next.scope, first, &mut next.taken, false)?;
        next.idle = if next.taken.len() == before { next.idle + 1 } else { 0 };
        next.score += toll + listing.log_probability + self.offers.fit(listing.rule, &binding);
        next.credit += self.offers.credit(listing.rule, &binding);
        for ((step, frame), &item) in entry.rule.plan.iter().zip(&entry.frames).zip(&binding) {
            if !matches!(step, Step::Site(_)) {
                next.wording = next.wording.wrapping_add(frame.wording.then(Symbol(item as u64)).0);
            }
        }
        let back_off = listing.back_off.max((!exact).then_some(BackOffStep::Category));
        let application = Application { rule: listing.rule, binding, back_off };
        let application = self.applications.push(&mut next.applications, application);
        let task =
            self.walk(&mut next, Resumption { application, step: 0, enclosed: self.hypotheses[index].site.enclosed })?;
        self.queue.push(Queued { priority: next.score + next.credit, hypothesis: self.hypotheses.len(), task });
        self.hypotheses.push(next);
        Some(())
    }

    /// Says values, as far as the discourse allows, up to the next site or the end of the derivation.
    fn walk(&mut self, hypothesis: &mut Hypothesis, mut at: Resumption) -> Option<Task> {
        loop {
            let Application { rule, binding, .. } = &self.applications.0[at.application as usize].0;
            let entry = &self.grammar.rules[*rule as usize];
            for (step, &item) in binding.iter().enumerate().skip(at.step) {
                match &entry.rule.plan[step] {
                    Step::Say(say) => {
                        let marks = marks_of(self.plan, item, self.mentions.iter(hypothesis.mentions).copied());
                        if !marks.contains(say.needs) {
                            return None;
                        }
                        hypothesis.score += self.grammar.cues.score_marks(entry.frames[step], &self.plan[item], marks);
                        self.mentions.push(&mut hypothesis.mentions, say.mention(item));
                    }
                    Step::Site(site) => {
                        if step + 1 < binding.len() {
                            self.waiting.push(&mut hypothesis.waiting, Resumption { step: step + 1, ..at });
                        }
                        hypothesis.scope = item;
                        hypothesis.site = Site { enclosed: site.enclosed || at.enclosed, ..*site };
                        return Some(Task::Expand);
                    }
                    Step::Enter { .. } | Step::Leave => {}
                }
            }
            let Some(top) = hypothesis.waiting else { return Some(Task::Finish) };
            (at, hypothesis.waiting) = self.waiting.0[top as usize];
        }
    }

    /// The derivation, unless it leaves a value unnamed everywhere.
    fn finish(&self, index: usize) -> Option<Decoded> {
        let Hypothesis { score, applications, mentions, .. } = self.hypotheses[index];
        let (named, unnamed): (Vec<&Mention>, Vec<_>) = self.mentions.iter(mentions).partition(|it| it.named);
        let named: FxHashSet<Symbol> = named.iter().map(|mention| self.plan[mention.item].identity).collect();
        let is_said = |mention: &&Mention| {
            self.plan[mention.item].value.is_none() || named.contains(&self.plan[mention.item].identity)
        };
        let mut applications: Vec<Application> = self.applications.iter(applications).cloned().collect();
        applications.reverse();
        unnamed.iter().all(is_said).then_some(Decoded { applications, score })
    }

    /// The first item that no hypothesis took, or else the first that the furthest one did not.
    fn obstacle(&self) -> ItemId {
        let mut items = 1..self.plan.items.len();
        let never = items.clone().find(|&item| !self.hypotheses.iter().any(|it| it.taken.contains(item)));
        let furthest = self.hypotheses.iter().max_by_key(|it| it.taken.len());
        never.or_else(|| items.find(|&item| furthest.is_some_and(|it| !it.taken.contains(item)))).unwrap_or(1)
    }
}
