//! Has the decoder obey corrections.

use super::lesson::Course;
use super::{folded_words, parts_of};
use crate::decode::{Application, Decoded};
use crate::grammar::{Entry, Grammar, Table};
use crate::prepare::{ItemId, Plan};
use crate::realize::Realization;
use crate::symbol::Symbol;
use crate::{GenerateError, Options};

/// What each use of a preferred rule adds to a log probability. It is more than reranking can take away.
const PREFERENCE: f32 = 12.0;
/// What each step costs that a corrected text's own rules do not take.
const DEPARTURE: f32 = 4.0;
/// How far the output of a corrected text is ahead of all others.
const LEAD: f32 = 100.0;
/// How often a search is repeated because rules that are each allowed added up to something banned.
const MOST_ATTEMPTS: usize = 24;

/// How one search departs from the learned grammar.
#[derive(Default)]
pub(crate) struct Steering<'a> {
    /// Whether only rules that need no back-off may be used.
    pub exact: bool,
    course: Option<&'a Course>,
    /// Minimal rules, each with the item of its first step, that led an earlier attempt to something banned.
    blocked: Vec<(Symbol, ItemId)>,
}

impl<'a> Steering<'a> {
    pub fn without_back_off() -> Self {
        Self { exact: true, ..Self::default() }
    }

    pub fn follows_text(&self) -> bool {
        self.course.is_some()
    }

    /// The rules that a corrected text offers in a context.
    pub fn table(&self, context: Symbol) -> Option<&'a Table> {
        self.course?.tables.get(&context)
    }

    /// What becomes of the log factor by which a rule fits its items. It is infinite if the rule must not be used.
    pub fn adjust(&self, grammar: &Grammar, rule: u32, binding: &[ItemId], fit: f32) -> f32 {
        let is_blocked = || placed_parts(&grammar.rules[rule as usize], binding).any(|it| self.blocked.contains(&it));
        let departure = if self.course.is_some() { DEPARTURE * binding.len() as f32 } else { 0.0 };
        match grammar.layer.verdict(rule) {
            _ if !self.blocked.is_empty() && is_blocked() => f32::NEG_INFINITY,
            None => fit - departure,
            Some(verdict) if verdict.taught_by.is_some() => 0.0,
            Some(verdict) if verdict.bans.is_empty() => {
                fit + if self.course.is_some() { -departure } else { PREFERENCE }
            }
            Some(_) => f32::NEG_INFINITY,
        }
    }
}

fn placed_parts<'a>(entry: &'a Entry, binding: &'a [ItemId]) -> impl Iterator<Item = (Symbol, ItemId)> + 'a {
    let items = entry.frames.iter().zip(binding).filter(|(frame, _)| frame.is_first).map(|(_, &item)| item);
    parts_of(entry).zip(items)
}

impl Grammar {
    /// The best derivations that obey the corrections.
    pub(crate) fn derive(&self, plan: &Plan, options: &Options, count: usize) -> Result<Vec<Decoded>, GenerateError> {
        let Some(mut taught) = self.derive_as_taught(plan, options) else {
            return self.derive_within_bans(plan, options, count, None);
        };
        let others = (options.n_best > 1).then(|| self.derive_within_bans(plan, options, count, None));
        let others = others.and_then(Result::ok).unwrap_or_default();
        taught.score = others.first().map_or(0.0, |best| best.score.max(0.0)) + LEAD;
        Ok([taught].into_iter().chain(others).collect())
    }

    fn derive_as_taught(&self, plan: &Plan, options: &Options) -> Option<Decoded> {
        let (_, course) = self.layer.course_for(plan)?;
        let best = self.derive_within_bans(plan, options, 1, Some(course)).ok()?.into_iter().next()?;
        best.applications.iter().any(|application| course.rules.contains(&application.rule)).then_some(best)
    }

    fn derive_within_bans(
        &self,
        plan: &Plan,
        options: &Options,
        count: usize,
        course: Option<&Course>,
    ) -> Result<Vec<Decoded>, GenerateError> {
        let mut steering = Steering { course, ..Steering::default() };
        let mut obstacle = 1;
        for _ in 0..MOST_ATTEMPTS {
            let mut found = self.search(plan, options, count, &steering)?;
            let offence =
                |decoded: &Decoded| self.banned_run(decoded).or_else(|| self.banned_phrase(plan, options, decoded));
            let first_offence = found.first().and_then(offence);
            found.retain(|decoded| offence(decoded).is_none());
            let Some(culprit) = first_offence.filter(|_| found.is_empty()) else { return Ok(found) };
            obstacle = culprit.1;
            steering.blocked.push(culprit);
        }
        Err(GenerateError::NoDerivation { label: plan[obstacle].key.to_string() })
    }

    fn parts_in<'a>(&'a self, application: &'a Application) -> impl Iterator<Item = (Symbol, ItemId)> + 'a {
        placed_parts(&self.rules[application.rule as usize], &application.binding)
    }

    /// The first minimal rule of a banned wording that learned rules add up to.
    fn banned_run(&self, decoded: &Decoded) -> Option<(Symbol, ItemId)> {
        self.layer.banned_runs.iter().find_map(|run| {
            let is_learned = |it: &&Application| self.layer.verdict(it.rule).is_none_or(|it| it.taught_by.is_none());
            let learned = decoded.applications.iter().filter(is_learned);
            let parts: Vec<_> = learned.flat_map(|application| self.parts_in(application)).collect();
            let found = parts.windows(run.len().max(1)).find(|it| it.iter().map(|(part, _)| part).eq(run));
            found.map(|window| window[0])
        })
    }

    /// A minimal rule that has a hand in a banned phrase: one that writes a word of it, if there is any.
    fn banned_phrase(&self, plan: &Plan, options: &Options, decoded: &Decoded) -> Option<(Symbol, ItemId)> {
        self.layer.banned_phrases.first()?;
        let spoken = Realization::new(self, plan, decoded, options.verbatim).trace();
        let words: Vec<_> = (spoken.iter())
            .flat_map(|stretch| folded_words(&stretch.text).into_iter().map(move |word| (word, stretch)))
            .collect();
        self.layer.banned_phrases.iter().find_map(|phrase| {
            let mut found = words.windows(phrase.len().max(1)).filter(|it| it.iter().map(|(word, _)| word).eq(phrase));
            found.find_map(|window| {
                let (first, last) = (window.first()?.1, window.last()?.1);
                let own = window.iter().map(|&(_, stretch)| stretch).rfind(|stretch| !stretch.copied);
                Some(own.or((!std::ptr::eq(first, last)).then_some(last))?.part)
            })
        })
    }
}
