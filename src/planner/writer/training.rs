//! A writer's runs: queueing, sampling, checkpoints and endings.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sentplan_engine::{Run, Step, StopReason};
use sentplan_store::{RunEnd, RunRecord};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Code, Status};

use super::residents::Residents;
use super::{Failure, Job, Writer};
use crate::planner::run::RunLog;
use crate::proto;
use crate::threads::{self, Workers};
use crate::wire::{self, MAX_EPOCHS, Pace};

/// How many models can be changed at once, besides those that are being trained.
const MOST_AT_WORK: usize = 16;

/// What the writers of all models share.
#[derive(Clone)]
pub struct Trainer {
    pool: Arc<rayon::ThreadPool>,
    /// One for each thread of the pool. The semaphore is fair, which makes it the queue.
    places: Arc<Semaphore>,
    pub(super) runtime: tokio::runtime::Handle,
    pub(super) workers: Workers,
    checkpoint_interval: Duration,
    pub(super) residents: Residents,
}

impl Trainer {
    pub fn new(threads: usize, checkpoint_interval: Duration) -> anyhow::Result<Self> {
        let pool =
            threads::pool(threads).thread_name(|_| "sampler".into()).start_handler(|_| yield_to_requests()).build()?;
        let (places, runtime) = (Arc::new(Semaphore::new(threads)), tokio::runtime::Handle::current());
        let workers = Workers::new(threads + MOST_AT_WORK);
        Ok(Self {
            pool: Arc::new(pool),
            places,
            runtime,
            workers,
            checkpoint_interval,
            residents: Residents::default(),
        })
    }
}

/// Lowers this thread's priority, so that a request takes a core from the sampler at once. Only Linux keeps a
/// niceness for each thread; elsewhere this would slow the whole process.
fn yield_to_requests() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(19);
}

pub(super) struct ActiveRun {
    log: Arc<RunLog>,
    phase: Phase,
    _counted: Counted,
}

enum Phase {
    Queued { _waiting: AbortOnDropHandle<()> },
    Sampling(Box<Sampling>),
}

struct Sampling {
    /// `None` until the first batch, and again after a change that the engine's run cannot outlive.
    run: Option<Run>,
    pace: Pace,
    last_checkpoint: Instant,
    _place: OwnedSemaphorePermit,
}

/// One run's share in the gauge of runs.
struct Counted(metrics::Gauge);

impl Counted {
    fn new(state: &'static str) -> Self {
        let gauge = metrics::gauge!("sentplan_runs", "state" => state);
        gauge.increment(1);
        Self(gauge)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}

impl Writer {
    pub fn train(&mut self, request: proto::TrainRequest) -> Result<Arc<RunLog>, Failure> {
        let epochs = request.epochs.map(|epochs| wire::count("epochs", epochs, MAX_EPOCHS)).transpose()?;
        let latest = self.record.as_ref();
        if !request.request_id.is_empty() && latest.is_some_and(|run| run.request_id == request.request_id) {
            return Ok(self.view.latest_run(0)?);
        }
        let refuse = |reason, cause| {
            Err(wire::status(Code::FailedPrecondition, reason, format!("model {:?} {cause}", self.view.name), [])
                .into())
        };
        if self.active.is_some() {
            return refuse("ALREADY_TRAINING", "is training already: watch or cancel that run");
        } else if self.model.example_count() == 0 {
            return refuse("NO_EXAMPLES", "has no examples to learn from");
        }
        let last_epoch = epochs.map(|epochs| self.model.learner.epoch().saturating_add(epochs as u32));
        let record = RunRecord::new(latest.map_or(1, |run| run.id + 1), request.request_id, last_epoch);
        let transaction = self.database.begin()?;
        transaction.put_run(&record)?;
        transaction.commit(&self.model)?;
        Ok(self.adopt_run(record))
    }

    /// Makes a stored run the latest, and queues it unless it has ended.
    pub(super) fn adopt_run(&mut self, record: RunRecord) -> Arc<RunLog> {
        let log = RunLog::new(&record);
        self.view.run.store(Some(log.clone()));
        if record.end.is_none() {
            let (places, jobs, id) = (self.trainer.places.clone(), self.jobs.clone(), record.id);
            let waiting = self.trainer.runtime.spawn(async move {
                if let (Ok(place), Some(jobs)) = (places.acquire_owned().await, jobs.upgrade()) {
                    let _ = jobs.send(Job::Work(Box::new(move |writer| writer.leave_queue(id, place)))).await;
                }
            });
            let phase = Phase::Queued { _waiting: AbortOnDropHandle::new(waiting) };
            self.active = Some(ActiveRun { log: log.clone(), phase, _counted: Counted::new("queued") });
        }
        self.record = Some(record);
        log
    }

    fn leave_queue(&mut self, id: u64, place: OwnedSemaphorePermit) {
        // The run may have been cancelled while this job waited.
        if let Some(ActiveRun { log, .. }) = self.active.take_if(|active| active.log.latest().id == id as i64) {
            tracing::info!(run = id, epoch = self.model.learner.epoch(), "run started");
            log.started();
            let sampling = Sampling { run: None, pace: Pace::start(), last_checkpoint: Instant::now(), _place: place };
            let phase = Phase::Sampling(Box::new(sampling));
            self.active = Some(ActiveRun { log, phase, _counted: Counted::new("running") });
        }
    }

    pub(super) fn is_sampling(&self) -> bool {
        matches!(self.active, Some(ActiveRun { phase: Phase::Sampling(_), .. }))
    }

    /// Has the engine start afresh on the epochs that are left.
    pub(super) fn restart_sampling(&mut self) {
        if let Some(ActiveRun { phase: Phase::Sampling(sampling), .. }) = &mut self.active {
            sampling.run = None;
        }
    }

    /// Does one batch.
    pub(super) fn sample(&mut self) -> Result<(), Failure> {
        let Some(ActiveRun { log, phase: Phase::Sampling(sampling), .. }) = &mut self.active else { return Ok(()) };
        let learner = &mut self.model.learner;
        let last_epoch = self.record.as_ref().and_then(|record| record.last_epoch);
        let step = self.trainer.pool.install(|| {
            let epochs = last_epoch.map(|last| last.saturating_sub(learner.epoch()));
            let run = sampling.run.get_or_insert_with(|| learner.start(epochs));
            learner.step(run)
        });
        match step {
            Step::Epoch(progress) => {
                metrics::counter!("sentplan_epochs_total").increment(1);
                log.epoch_done(sampling.pace.after(&progress));
                if sampling.last_checkpoint.elapsed() >= self.trainer.checkpoint_interval {
                    sampling.last_checkpoint = Instant::now();
                    self.save_sampler()?;
                }
                Ok(())
            }
            Step::Finished(StopReason::LevelledOff) => self.end_run(RunEnd::LevelledOff),
            Step::Finished(StopReason::NoExamples) => self.end_run(RunEnd::NoExamples),
            Step::Finished(_) => self.end_run(RunEnd::EpochLimit),
            _ => Ok(()),
        }
    }

    pub fn cancel_run(&mut self, id: i64) -> Result<proto::Run, Failure> {
        let log = self.view.latest_run(id)?;
        self.end_run(RunEnd::Cancelled)?;
        Ok(log.latest())
    }

    /// Watchers hear of the end only after the grammar is stored and published.
    fn end_run(&mut self, end: RunEnd) -> Result<(), Failure> {
        let Some(mut record) = self.record.clone().filter(|_| self.active.is_some()) else { return Ok(()) };
        record.end = Some(end);
        self.commit_with_checkpoint(|transaction, _| transaction.put_run(&record))?;
        tracing::info!(run = record.id, epoch = self.model.learner.epoch(), ?end, "run ended");
        self.record = Some(record);
        self.active.take().into_iter().for_each(|active| active.log.ended(end));
        Ok(())
    }

    pub(super) fn abandon_run(&mut self) {
        self.active.take().into_iter().for_each(|active| active.log.ended(RunEnd::Cancelled));
    }

    pub(super) fn fail_run(&mut self, status: &Status) {
        self.active.take().into_iter().for_each(|active| active.log.failed(status));
    }
}
