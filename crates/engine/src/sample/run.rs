//! A training run: its progress, and when it stops.

use serde::{Deserialize, Serialize};

use crate::ExampleId;

/// A run has levelled off once the likelihood gains less than this share of itself from one window of epochs to the next.
const LEAST_GAIN: f64 = 5e-4;
const GAIN_WINDOW: usize = 10;
/// A run without a limit of its own stops here.
const MOST_EPOCHS: u32 = 1000;

/// A run in progress. See [`Learner::start`](crate::Learner::start).
#[derive(Debug)]
pub struct Run {
    limit: Option<u32>,
    likelihoods: Vec<f64>,
    pub(super) sweep: Sweep,
}

/// What has happened so far in an epoch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sweep {
    /// The last example that was visited.
    pub after: Option<ExampleId>,
    pub proposed: usize,
    pub accepted: usize,
    pub changed: usize,
}

/// What one step of a run came to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// The epoch goes on.
    Working,
    /// An epoch ended.
    Epoch(Progress),
    /// The run is over.
    Finished(StopReason),
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StopReason {
    /// The log-likelihood stopped rising.
    LevelledOff,
    /// It ran as many epochs as it might.
    EpochLimit,
    /// No example could be aligned.
    NoExamples,
}

/// The state of the sampler after an epoch.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The epochs that the model has had, in this run and before.
    pub epoch: u32,
    /// The log of the joint probability of all derivations and seatings.
    pub log_likelihood: f64,
    /// The different pairs of elementary trees in use. The rule file may have more wordings, or fewer.
    pub rules: usize,
    /// The share of proposals that Metropolis-Hastings accepted.
    pub acceptance_rate: f64,
    /// How many examples got a different derivation.
    pub changed: usize,
    /// The epochs still to run. Without a limit, this is an estimate.
    pub epochs_left: u32,
}

impl Run {
    pub(super) fn new(limit: Option<u32>) -> Self {
        Self { limit, likelihoods: Vec::new(), sweep: Sweep::default() }
    }

    pub(super) fn stop_reason(&self) -> Option<StopReason> {
        if self.likelihoods.len() >= self.limit.unwrap_or(MOST_EPOCHS) as usize {
            return Some(StopReason::EpochLimit);
        }
        (self.limit.is_none() && self.gain()? < LEAST_GAIN).then_some(StopReason::LevelledOff)
    }

    fn gain(&self) -> Option<f64> {
        let mut sums = self.likelihoods.rchunks_exact(GAIN_WINDOW).map(|window| window.iter().sum::<f64>());
        let (last, before) = (sums.next()?, sums.next()?);
        Some((last - before) / last.abs())
    }

    pub(super) fn end_epoch(&mut self, epoch: u32, log_likelihood: f64, rules: usize) -> Progress {
        let Sweep { proposed, accepted, changed, .. } = std::mem::take(&mut self.sweep);
        self.likelihoods.push(log_likelihood);
        let done = self.likelihoods.len() as u32;
        let epochs_left = match (self.limit, self.gain()) {
            _ if self.stop_reason().is_some() => 0,
            (Some(limit), _) => limit - done,
            (None, None) => 3 * GAIN_WINDOW as u32 - done,
            // The gain about halves from one window to the next.
            (None, Some(gain)) => ((gain / LEAST_GAIN).log2() * GAIN_WINDOW as f64).ceil() as u32,
        };
        let acceptance_rate = accepted as f64 / proposed.max(1) as f64;
        Progress { epoch, log_likelihood, rules, acceptance_rate, changed, epochs_left }
    }
}
