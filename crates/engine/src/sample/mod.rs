//! The paper's blocked sampler, which decides where each example's tree of minimal pieces is cut into rules. It knows
//! nothing of plans or words.
//!
//! A batch of examples is taken out of the counts that proposals read. Each gets a proposal from its chart, in
//! parallel. Then Metropolis-Hastings accepts or rejects them one by one against the exact model. Batches and random
//! streams do not depend on the number of threads, so neither does the result.

mod chart;
mod fragments;
mod franchise;
mod joining;
mod model;
mod piece;
mod run;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Bound;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::chart::{Chart, Path};
use self::franchise::Franchise;
use self::model::Model;
pub(crate) use self::piece::{Candidate, Piece, Side, Symbol};
use self::run::Sweep;
pub use self::run::{Progress, Run, Step, StopReason};
use crate::ExampleId;
use crate::settings::{Initialisation, Settings};

/// How many of an example's latest samples are kept.
const KEPT_SAMPLES: usize = 4;
/// How often an example that proposes its own derivation is seated again. That only moves customers between tables,
/// and is the one part of an epoch that threads cannot share.
const RESEATING: f64 = 0.125;

#[derive(Debug)]
pub(crate) struct Sampler {
    model: Model,
    seed: u64,
    initialisation: Initialisation,
    franchise: Franchise,
    examples: BTreeMap<ExampleId, Chain>,
    /// The epoch, and what is known of examples that have not been added again yet.
    saved: Checkpoint,
}

/// One example's part of the Markov chain.
#[derive(Debug)]
struct Chain {
    /// Names its candidates.
    fingerprint: Symbol,
    chart: Chart,
    path: Path,
    /// Where it stood after each of the latest epochs.
    samples: Vec<Path>,
}

/// What the sampler has found out about an example.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Posterior {
    /// The candidate that it now takes.
    pub candidate: usize,
    /// For each piece of that candidate, whether it starts a rule. The others are joined to their parents.
    pub cuts: Vec<bool>,
    /// The cuts of the latest samples that share the candidate. There are none before the first epoch.
    pub samples: Vec<Vec<bool>>,
}

impl Posterior {
    /// The share of the latest samples in which a piece starts a rule.
    pub fn cut_share(&self, piece: usize) -> f64 {
        let samples = if self.samples.is_empty() { std::slice::from_ref(&self.cuts) } else { &self.samples };
        samples.iter().filter(|cuts| cuts[piece]).count() as f64 / samples.len() as f64
    }
}

/// Where the sampler stands. It saves training again, and nothing else depends on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    epoch: u32,
    posteriors: BTreeMap<ExampleId, (Symbol, Posterior)>,
}

impl Checkpoint {
    /// Changes whenever a serialised checkpoint of an earlier build could not be read.
    pub const VERSION: u32 = 3;

    /// How many epochs the sampler had run in all.
    pub fn epoch(&self) -> u32 {
        self.epoch
    }
}

impl Sampler {
    /// A sampler without examples. Those in the checkpoint go on from there if they are added with the same candidates.
    pub fn new(settings: &Settings, checkpoint: &Checkpoint) -> Self {
        Self {
            model: Model { prior: settings.prior, concentrations: settings.concentrations },
            seed: settings.seed,
            initialisation: settings.initialisation,
            franchise: Franchise::default(),
            examples: BTreeMap::new(),
            saved: checkpoint.clone(),
        }
    }

    /// Adds an example, or replaces it. One with no candidate, or with an empty one, is left out.
    pub fn add(&mut self, id: ExampleId, candidates: &[Candidate]) {
        self.remove(id);
        if candidates.is_empty() || candidates.iter().any(|candidate| candidate.pieces.is_empty()) {
            return;
        }
        let fingerprint = Symbol::of(&candidates.iter().map(|candidate| &candidate.pieces).collect::<Vec<_>>());
        let saved = self.saved.posteriors.remove(&id).filter(|saved| saved.0 == fingerprint).map(|saved| saved.1);
        let chart = Chart::new(&self.model, &mut self.franchise, candidates);
        let samples = saved.iter().flat_map(|it| it.samples.iter().filter_map(|cuts| chart.path(it.candidate, cuts)));
        let samples = samples.collect();
        let path =
            saved.and_then(|it| chart.path(it.candidate, &it.cuts)).unwrap_or_else(|| match self.initialisation {
                Initialisation::Aligned => chart.minimal(),
                Initialisation::Random => chart.random(&mut stream(self.seed, u32::MAX, id)),
            });
        chart.draws(&path).for_each(|dish| self.franchise.enrol(dish, 1));
        self.examples.insert(id, Chain { fingerprint, chart, path, samples });
    }

    pub fn remove(&mut self, id: ExampleId) {
        if let Some(Chain { chart, path, .. }) = self.examples.remove(&id) {
            chart.draws(&path).for_each(|dish| self.franchise.enrol(dish, -1));
        }
    }

    pub fn posterior(&self, id: ExampleId) -> Option<Posterior> {
        self.examples.get(&id).map(Chain::posterior)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let posteriors = self.examples.iter().map(|(&id, chain)| (id, (chain.fingerprint, chain.posterior())));
        Checkpoint { epoch: self.epoch(), posteriors: posteriors.collect() }
    }

    /// How many epochs it has run in all.
    pub fn epoch(&self) -> u32 {
        self.saved.epoch
    }

    /// Begins a run of so many more epochs, or until the likelihood levels off. Drive it with [`Self::step`].
    pub fn start(&mut self, epochs: Option<u32>) -> Run {
        self.franchise.estimate_bundles();
        Run::new(epochs)
    }

    /// Samples one batch. Examples may be added and removed between steps.
    pub fn step(&mut self, run: &mut Run) -> Step {
        if self.examples.is_empty() {
            return Step::Finished(StopReason::NoExamples);
        }
        if let Some(reason) = run.stop_reason() {
            return Step::Finished(reason);
        }
        if self.epoch() == 0 && run.sweep.after.is_none() && self.initialisation == Initialisation::Aligned {
            self.join_greedily();
        }
        if self.advance(&mut run.sweep) {
            return Step::Working;
        }
        self.saved.epoch = self.saved.epoch.saturating_add(1);
        let rules: FxHashSet<_> = self.examples.values().flat_map(|chain| chain.chart.rules(&chain.path)).collect();
        Step::Epoch(run.end_epoch(self.epoch(), self.franchise.log_likelihood(), rules.len()))
    }

    /// Resamples the next batch of an epoch. Returns false if none was left.
    fn advance(&mut self, sweep: &mut Sweep) -> bool {
        let Self { franchise, examples, seed, saved: Checkpoint { epoch, .. }, .. } = self;
        let size = (examples.len() / 32).clamp(1, 256);
        let rest = (sweep.after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded);
        let batch: Vec<_> = examples.range_mut(rest).take(size).collect();
        let Some(&(&last, _)) = batch.last() else { return false };
        sweep.after = Some(last);

        for (_, Chain { chart, path, .. }) in &batch {
            chart.draws(path).for_each(|dish| franchise.count_use(dish, -1));
        }
        let proposals: Vec<_> = (batch.par_iter().with_min_len(16))
            .map_init(
                || franchise.proposer(),
                |proposer, (id, Chain { chart, path, .. })| {
                    let mut random = stream(*seed, *epoch, **id);
                    (chart.propose(proposer, path, &mut random), random)
                },
            )
            .collect();
        for ((_, Chain { chart, path, samples, .. }), ((proposal, proposal_ratio), mut random)) in
            batch.into_iter().zip(proposals)
        {
            let is_idle = proposal == *path && !random.random_bool(RESEATING);
            sweep.proposed += 1;
            if is_idle || franchise.exchange(chart.draws(path), chart.draws(&proposal), proposal_ratio, &mut random) {
                sweep.accepted += 1;
                sweep.changed += usize::from(proposal != *path);
                *path = proposal;
            }
            chart.draws(path).for_each(|dish| franchise.count_use(dish, 1));
            samples.drain(..samples.len().saturating_sub(KEPT_SAMPLES - 1));
            samples.push(path.clone());
        }
        true
    }
}

impl Chain {
    fn posterior(&self) -> Posterior {
        let Self { chart, path, samples, .. } = self;
        let samples = samples.iter().filter(|sample| sample.candidate == path.candidate);
        Posterior {
            candidate: path.candidate,
            cuts: chart.cuts(path),
            samples: samples.map(|it| chart.cuts(it)).collect(),
        }
    }
}

/// The random numbers of one example in one epoch.
fn stream(seed: u64, epoch: u32, id: ExampleId) -> ChaCha8Rng {
    let mut key = [0; 32];
    key.copy_from_slice([seed, epoch.into(), id.0, 0].map(u64::to_le_bytes).as_flattened());
    ChaCha8Rng::from_seed(key)
}
