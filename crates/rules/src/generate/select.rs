//! Chooses texts among the derivations: writes them, and goes on past those that are banned or too doubtful.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::form::{self, Form};
use crate::plan::Plan;
use crate::search::{Derivations, Event, Script, Settings, Step, TRIES};
use crate::write::{Unwritable, Writer, Written};
use crate::{GenerateError, Options};

/// How many more derivations are looked at for each further text that is wanted.
const TRIES_PER_TEXT: usize = 20;
/// How many wordings that differ only in their words are tried, at least.
const VARIETY: usize = 16;
/// How many searches may be made to get past banned phrases.
const SEARCHES: usize = 64;

/// A derivation that has been written.
pub(super) struct Text {
    pub script: Arc<Script>,
    pub written: Written,
    /// What the string was read as, if the wordings are logical forms.
    pub form: Option<Form>,
}

/// Why a derivation gives no text.
pub(super) enum Unfit {
    /// A slot has no value, though all its names have.
    Slot,
    Doubt,
    /// It is no well-formed logical form.
    Form,
    /// Each of these groups of steps cannot be used together.
    Steps(Vec<Vec<usize>>),
}

pub(super) struct Selection<'a> {
    plan: &'a Plan<'a>,
    options: &'a Options,
    seed: Option<u64>,
}

impl<'a> Selection<'a> {
    pub fn new(plan: &'a Plan<'a>, options: &'a Options, seed: Option<u64>) -> Self {
        Self { plan, options, seed }
    }

    /// The texts that the request asks for, or none.
    pub fn select(&self, settings: &Settings) -> Result<Vec<Text>, GenerateError> {
        let wanted = self.options.n_best.max(1);
        match self.seed {
            Some(seed) => self.drawn(settings, wanted, seed),
            None if wanted == 1 => self.heaviest(settings, 1),
            // The two searches may break a tie differently, and the best text must not depend on how many are asked for.
            None => {
                let (mut texts, mut others) = (self.heaviest(settings, 1)?, self.heaviest(settings, wanted)?);
                others.retain(|other| texts.iter().all(|best| best.written.text != other.written.text));
                texts.extend(others);
                texts.truncate(wanted);
                Ok(texts)
            }
        }
    }

    pub fn heaviest(&self, settings: &Settings, wanted: usize) -> Result<Vec<Text>, GenerateError> {
        let thorough = || Settings { tries_slots: true, ..settings.clone() };
        let least_doubted = || Settings { by_doubt: true, ..thorough() };
        if wanted == 1 {
            let mut outcome = self.first(settings)?;
            if matches!(outcome, Some(Err(Unfit::Slot))) {
                outcome = self.first(&thorough())?;
            }
            match outcome {
                None => return Ok(Vec::new()),
                Some(Ok(text)) => return Ok(vec![text]),
                Some(Err(Unfit::Doubt)) if matches!(self.first(&least_doubted())?, Some(Err(Unfit::Doubt))) => {
                    return Ok(Vec::new());
                }
                Some(Err(_)) => {}
            }
        }
        let (mut texts, mut passed_over) = self.ranked(thorough(), wanted)?;
        // Where all the texts without repeats are unfit, the best of the others is wanted.
        if passed_over.is_some() && texts.first().is_none_or(|best| best.script.cost.repeats > 0) {
            (texts, passed_over) = self.ranked(Settings { tries_repeats: true, ..thorough() }, wanted)?;
        }
        if texts.is_empty() && passed_over == Some(true) {
            Ok(self.ranked(least_doubted(), wanted)?.0)
        } else {
            Ok(texts)
        }
    }

    fn first(&self, settings: &Settings) -> Result<Option<Result<Text, Unfit>>, GenerateError> {
        Ok(Derivations::find(self.plan, settings)?.script.map(|script| self.write(script, settings)))
    }

    /// The best texts and, if any derivation was passed over, whether one was for its doubt. A banned phrase may be in
    /// more derivations than can be looked at. Then there is a further search without each of the steps that make it.
    fn ranked(&self, settings: Settings, wanted: usize) -> Result<(Vec<Text>, Option<bool>), GenerateError> {
        let (mut texts, mut passed_over) = (Vec::<Text>::new(), None);
        let settings = Settings { variety: wanted.max(VARIETY), ..settings };
        // Doubt does not depend on how values are written, so the cache can get past it.
        if wanted == 1 {
            let found = Derivations::find(self.plan, &settings)?;
            if let Ok(text) = found.script.map(|script| self.write(script, &settings)).transpose() {
                return Ok((Vec::from_iter(text), found.passed_over.then_some(true)));
            }
        }
        let mut pending = VecDeque::from([settings]);
        for round in 0..SEARCHES {
            let Some(settings) = pending.pop_front() else { break };
            let (mut search, mut further) = (Derivations::search(self.plan, &settings)?, Vec::new());
            for rank in 0..TRIES_PER_TEXT * (wanted - 1) + if round == 0 { TRIES } else { TRIES_PER_TEXT } {
                let Some(path) = search.end.and_then(|end| search.forest.ranked(end, rank)) else { break };
                let script = Arc::new(search.script(self.plan, path));
                let is_outdone = texts.get(wanted - 1).is_some_and(|last| order(&last.script, &script).is_le());
                if is_outdone || texts.first().is_some_and(|best| licence(&best.script) < licence(&script)) {
                    further.clear();
                    break;
                }
                let outcome = self.write(script.clone(), &settings);
                passed_over = passed_over.max(outcome.as_ref().err().map(|unfit| matches!(unfit, Unfit::Doubt)));
                match outcome {
                    Ok(text) => insert(&mut texts, text),
                    // One step is enough to make the phrase, so nothing is lost by going on without it at once.
                    Err(Unfit::Steps(groups)) if groups.iter().any(|group| group.len() == 1) => {
                        further = without(&settings, &script.steps, &groups);
                        break;
                    }
                    Err(Unfit::Steps(groups)) if further.is_empty() => {
                        further = without(&settings, &script.steps, &groups)
                    }
                    Err(_) => {}
                }
                if round == 0 && texts.len() >= wanted {
                    further.clear();
                    break;
                }
            }
            pending.extend(further);
        }
        texts.truncate(wanted);
        Ok((texts, passed_over))
    }

    /// Texts drawn by weight. If the draws bring too few, the heaviest of the others follow.
    fn drawn(&self, settings: &Settings, wanted: usize, seed: u64) -> Result<Vec<Text>, GenerateError> {
        let settings = Settings { tries_slots: true, variety: usize::MAX, ..settings.clone() };
        let (mut search, mut random) = (Derivations::search(self.plan, &settings)?, ChaCha8Rng::seed_from_u64(seed));
        let Some(end) = search.end else { return Ok(Vec::new()) };
        let mut texts = Vec::new();
        let mut add = |text: Text| {
            if texts.len() < wanted && texts.iter().all(|known: &Text| known.written.text != text.written.text) {
                texts.push(text);
            }
            texts.len() == wanted
        };
        let mut draws = (0..TRIES + TRIES_PER_TEXT * (wanted - 1)).filter_map(|_| {
            let path = search.forest.draw(end, &mut random);
            self.write(Arc::new(search.script(self.plan, path)), &settings).ok()
        });
        if !draws.any(&mut add) {
            self.heaviest(&settings, wanted)?.into_iter().any(add);
        }
        Ok(texts)
    }

    pub fn write(&self, script: Arc<Script>, settings: &Settings) -> Result<Text, Unfit> {
        if script.doubt > settings.max_doubt {
            return Err(Unfit::Doubt);
        }
        let grammar = self.plan.grammar;
        let write = |keeps_stretches| {
            Writer::new(self.plan, &script.steps).write(&script.lost, keeps_stretches).map_err(|cause| match cause {
                Unwritable::Slot => Unfit::Slot,
                Unwritable::Filters(steps) => Unfit::Steps(vec![steps.into()]),
            })
        };
        let written = write(self.options.details || self.options.explain)?;
        if settings.obeys_bans && !grammar.bans.hits(&written.text).is_empty() {
            let written = write(true)?;
            let breaches = grammar.bans.breaches(self.plan, &written);
            if !breaches.is_empty() {
                return Err(Unfit::Steps(
                    breaches.iter().map(|it| self.culprits(&script, &written, &it.bytes)).collect(),
                ));
            }
        }
        let form = grammar.writes_forms.then(|| form::read(grammar.dialect(), &written.text));
        Ok(Text { script, written, form: form.transpose().map_err(|_| Unfit::Form)? })
    }

    /// The steps that write some bytes, with the steps that join them.
    fn culprits(&self, script: &Script, written: &Written, bytes: &std::ops::Range<usize>) -> Vec<usize> {
        let mut parents = vec![0; script.steps.len()];
        for event in Step::walk(&script.steps, self.plan.grammar) {
            if let Event::End(step, Some((parent, _))) = event {
                parents[step] = parent;
            }
        }
        let touching = written.ranges().filter(|(range, _)| range.start < bytes.end && bytes.start < range.end);
        let mut open: std::collections::BTreeSet<usize> = touching.map(|(_, stretch)| stretch.step).collect();
        let mut steps = Vec::new();
        while let Some(step) = open.pop_last() {
            steps.push(step);
            if !open.is_empty() {
                open.insert(parents[step]);
            }
        }
        steps
    }
}

fn order(one: &Script, other: &Script) -> std::cmp::Ordering {
    one.cost.compare(&other.cost).then_with(|| one.templates().cmp(other.templates()))
}

/// Puts a text in its place, unless a better derivation has it too.
fn insert(texts: &mut Vec<Text>, text: Text) {
    let place = texts.partition_point(|known| order(&known.script, &text.script).is_le());
    match texts.iter().position(|known| known.written.text == text.written.text) {
        Some(same) if same < place => return,
        Some(same) => drop(texts.remove(same)),
        None => {}
    }
    texts.insert(place, text);
    let least = licence(&texts[0].script);
    texts.retain(|text| licence(&text.script) == least);
}

/// How much a derivation guesses and repeats. A text does either only where it must.
fn licence(script: &Script) -> (u32, u32) {
    (script.cost.guessed, script.cost.repeats)
}

/// The searches that go on without the steps that are unfit alone, or else without each step of one group.
fn without<'a>(settings: &Settings<'a>, steps: &[Step], groups: &[Vec<usize>]) -> Vec<Settings<'a>> {
    let excluding = |excluded: &[usize]| {
        let mut settings = settings.clone();
        settings.excluded.extend(excluded.iter().map(|&step| (steps[step].template, steps[step].scope.clone())));
        settings
    };
    let alone: Vec<usize> = groups.iter().filter(|group| group.len() == 1).flatten().copied().collect();
    if alone.is_empty() { groups[0].chunks(1).map(excluding).collect() } else { vec![excluding(&alone)] }
}
