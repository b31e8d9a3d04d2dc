//! Partial derivations, and how they advance from one substitution site to the next.

use rustc_hash::FxHashSet;

use super::bind::{Binding, Matcher};
use super::seams::{End, Seams};
use super::{Application, Decoded};
use crate::prepare::{ItemId, ItemSet, Marks, Mention, Plan, marks_of};
use crate::rule::{Location, Manner, Site, Step};
use crate::symbol::Symbol;

/// What it costs to name the subject of the text before again. Examples cannot teach this, as each starts afresh.
const RENAMING_COST: f32 = 6.0;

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
    /// How much of its logical form has been spoken.
    token: usize,
    enclosed: bool,
    /// Equal for stacks that have the same words and sites still to come.
    future: Symbol,
}

/// A derivation up to its leftmost empty site.
#[derive(Clone)]
pub(super) struct Hypothesis {
    pub score: f32,
    pub credit: f32,
    pub taken: ItemSet,
    /// How many items are taken.
    pub said: usize,
    /// How many rules have been applied since one took an item.
    pub idle: usize,
    /// Equal for derivations that say the same items in the same words.
    pub wording: Symbol,
    pub scope: ItemId,
    /// `None` once the derivation is whole.
    pub site: Option<Site>,
    /// What its words end in.
    pub last: End,
    applications: Stack,
    mentions: Stack,
    waiting: Stack,
}

/// What the hypotheses of one search have done, shared between them.
#[derive(Default)]
pub(super) struct Trail {
    applications: Stacks<Application>,
    mentions: Stacks<Mention>,
    waiting: Stacks<Resumption>,
}

impl Trail {
    /// The hypothesis that has said nothing of a plan.
    pub fn start(&mut self, plan: &Plan) -> Hypothesis {
        let mut mentions = None;
        for &mention in &plan.history {
            self.mentions.push(&mut mentions, mention);
        }
        Hypothesis {
            score: 0.0,
            credit: 0.0,
            taken: ItemSet::new(plan.items.len()),
            said: 0,
            idle: 0,
            wording: Symbol::NONE,
            scope: 0,
            site: Some(Site { location: Location::ROOT, enclosed: false }),
            last: End::Text,
            applications: None,
            mentions,
            waiting: None,
        }
    }

    /// Stands for what the waiting rules of a hypothesis have yet to say.
    pub fn future(&self, hypothesis: &Hypothesis) -> Symbol {
        self.waiting.iter(hypothesis.waiting).next().map_or(Symbol::NONE, |top| top.future)
    }

    /// Fills a hypothesis's site, and says values up to the next one. Fails if the discourse does not allow a rule.
    pub fn advance(
        &mut self,
        Matcher { grammar, plan, .. }: &Matcher,
        seams: &mut Seams,
        hypothesis: &mut Hypothesis,
        application: Application,
    ) -> Option<()> {
        let enclosed = hypothesis.site.take()?.enclosed;
        let mut at = Resumption {
            application: self.applications.push(&mut hypothesis.applications, application),
            step: 0,
            token: 0,
            enclosed,
            future: Symbol::NONE,
        };
        loop {
            let Application { rule, binding, .. } = &self.applications.0[at.application as usize].0;
            let (entry, binding): (_, &Binding) = (&grammar.rules[*rule as usize], binding);
            for (step, &item) in binding.iter().enumerate().skip(at.step) {
                let frame = &entry.frames[step];
                if frame.is_first {
                    hypothesis.wording = hypothesis.wording.then(Symbol(frame.wording.0 ^ item as u64));
                }
                match &entry.rule.plan[step] {
                    Step::Say(say) => {
                        let marks = marks_of(plan, item, self.mentions.iter(hypothesis.mentions).copied());
                        if !marks.contains(say.needs) || marks.meets(say.avoids) {
                            return None;
                        }
                        hypothesis.score += grammar.cues.score_marks(frame, &plan[item], marks);
                        let follows_past = self
                            .mentions
                            .iter(hypothesis.mentions)
                            .next()
                            .is_some_and(|last| last.item >= plan.items.len());
                        if follows_past && marks.contains(Marks::TOPIC) && say.manner != Manner::Unnamed {
                            hypothesis.score -= RENAMING_COST;
                        }
                        self.mentions.push(&mut hypothesis.mentions, say.mention(item));
                    }
                    Step::Site(site) => {
                        at.token += seams.speak(&entry.rule.form[at.token..], binding, hypothesis);
                        if step + 1 < binding.len() || at.token < entry.rule.form.len() {
                            let rest = entry.frames[step + 1..].iter().map(|frame| frame.wording);
                            let future = rest.fold(self.future(hypothesis), Symbol::then);
                            self.waiting.push(&mut hypothesis.waiting, Resumption { step: step + 1, future, ..at });
                        }
                        hypothesis.scope = item;
                        hypothesis.site = Some(Site { enclosed: site.enclosed || at.enclosed, ..*site });
                        return Some(());
                    }
                    Step::Enter { .. } | Step::Leave => {}
                }
            }
            seams.speak(&entry.rule.form[at.token..], binding, hypothesis);
            let Some(top) = hypothesis.waiting else {
                seams.finish(hypothesis);
                return Some(());
            };
            (at, hypothesis.waiting) = self.waiting.0[top as usize];
        }
    }

    /// A whole derivation, unless it leaves a value unnamed everywhere.
    pub fn finish(&self, Matcher { plan, .. }: &Matcher, hypothesis: &Hypothesis) -> Option<Decoded> {
        let mentions = || {
            self.mentions
                .iter(hypothesis.mentions)
                .map(|mention| (mention.named || mention.item >= plan.items.len(), &plan[mention.item]))
        };
        let named: FxHashSet<Symbol> = mentions().filter(|&(named, _)| named).map(|(_, item)| item.identity).collect();
        let mut applications: Vec<Application> = self.applications.iter(hypothesis.applications).cloned().collect();
        applications.reverse();
        let is_sound = mentions().all(|(_, item)| !item.children.is_empty() || named.contains(&item.identity));
        is_sound.then_some(Decoded { applications, score: hypothesis.score })
    }
}
