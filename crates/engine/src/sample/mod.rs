//! The blocked sampler, which redraws an example's whole derivation, its alignment included.
//!
//! A batch of examples is taken out of the counts that proposals read. Each gets a proposal from its chart, in
//! parallel. Then Metropolis-Hastings accepts or rejects them one by one against the exact model. Batches and random
//! streams do not depend on the number of threads, so neither does the result.

mod chart;
mod franchise;
mod model;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Bound;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::chart::{Chart, Path};
pub(crate) use self::chart::{Choice, draw};
use self::franchise::Franchise;
use self::model::Model;
use crate::align::Candidate;
use crate::prepare::Plan;
use crate::symbol::Symbol;
use crate::{ExampleId, Initialisation, Settings};

/// How often an example that proposes its own derivation is seated again. That only moves customers between tables,
/// and is the one part of an epoch that threads cannot share.
const RESEATING: f64 = 0.125;

#[derive(Debug)]
pub(crate) struct Sampler {
    model: Model,
    seed: u64,
    initialisation: Initialisation,
    franchise: Franchise,
    examples: BTreeMap<ExampleId, (Chart, Path)>,
}

/// What has happened so far in an epoch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sweep {
    /// The last example that was visited.
    after: Option<ExampleId>,
    pub proposed: usize,
    pub accepted: usize,
    pub changed: usize,
}

impl Sampler {
    pub fn new(settings: &Settings) -> Self {
        Self {
            model: Model::new(settings.prior, settings.concentrations),
            seed: settings.seed,
            initialisation: settings.initialisation,
            franchise: Franchise::default(),
            examples: BTreeMap::new(),
        }
    }

    /// Adds an example, with the given derivation if that is admissible.
    pub fn add(&mut self, id: ExampleId, plan: &Plan, candidates: &[Candidate], choice: Option<&Choice>) {
        let chart = Chart::new(&self.model, &mut self.franchise, plan, candidates);
        let path = choice.and_then(|choice| chart.path(choice)).unwrap_or_else(|| match self.initialisation {
            Initialisation::Aligned => chart.minimal(),
            Initialisation::Random => chart.random(&mut stream(self.seed, u32::MAX, id)),
        });
        for dish in chart.draws(&path) {
            self.franchise.admit(dish, 1);
            self.franchise.count_use(dish, 1);
        }
        self.examples.insert(id, (chart, path));
    }

    pub fn remove(&mut self, id: ExampleId) {
        let Some((chart, path)) = self.examples.remove(&id) else { return };
        for dish in chart.draws(&path) {
            self.franchise.admit(dish, -1);
            self.franchise.count_use(dish, -1);
        }
    }

    pub fn choice(&self, id: ExampleId) -> Option<Choice> {
        self.examples.get(&id).map(|(chart, path)| chart.choice(path))
    }

    pub fn is_empty(&self) -> bool {
        self.examples.is_empty()
    }

    /// Tunes proposals to the present counts. Call it before a run, not during one.
    pub fn tune(&mut self) {
        self.franchise.estimate_bundles();
    }

    /// Resamples the next batch of an epoch. Returns false if none was left.
    pub fn advance(&mut self, epoch: u32, sweep: &mut Sweep) -> bool {
        let Self { franchise, examples, seed, .. } = self;
        let size = (examples.len() / 32).clamp(1, 256);
        let rest = (sweep.after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded);
        let batch: Vec<_> = examples.range_mut(rest).take(size).collect();
        let Some(&(&last, _)) = batch.last() else { return false };
        sweep.after = Some(last);

        for (_, (chart, path)) in &batch {
            chart.draws(path).for_each(|dish| franchise.count_use(dish, -1));
        }
        let proposals: Vec<_> = (batch.par_iter().with_min_len(16))
            .map(|(id, (chart, path))| {
                let mut random = stream(*seed, epoch, **id);
                (chart.propose(franchise, path, &mut random), random)
            })
            .collect();
        for ((_, (chart, path)), ((proposal, proposal_ratio), mut random)) in batch.into_iter().zip(proposals) {
            let is_idle = proposal == *path && !random.random_bool(RESEATING);
            sweep.proposed += 1;
            if is_idle || franchise.exchange(chart.draws(path), chart.draws(&proposal), proposal_ratio, &mut random) {
                sweep.accepted += 1;
                sweep.changed += usize::from(proposal != *path);
                *path = proposal;
            }
            chart.draws(path).for_each(|dish| franchise.count_use(dish, 1));
        }
        true
    }

    pub fn log_likelihood(&self) -> f64 {
        self.franchise.log_likelihood()
    }

    /// How many different rules are in use.
    pub fn rule_count(&self) -> usize {
        self.examples.values().flat_map(|(chart, path)| chart.rules(path)).collect::<FxHashSet<_>>().len()
    }
}

fn stream(seed: u64, epoch: u32, id: ExampleId) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(Symbol::of_sequence([seed, epoch.into(), id.0].map(Symbol)).0)
}
