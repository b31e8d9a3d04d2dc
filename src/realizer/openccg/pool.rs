//! The workers of one grammar, behind one queue.
//!
//! OpenCCG is not thread-safe and holds one grammar per JVM, so each worker is a process that has one request at a
//! time. A request leaves the queue only for a worker that is ready. Losing a worker therefore loses at most one.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use async_channel::{Receiver, Sender};
use futures_util::future::try_join_all;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use tracing::Instrument;

use super::launch::{GrammarFiles, Installation};
use super::protocol::{self, Reply, Task};
use super::worker::{Greeting, Worker};
use crate::realizer::failure::Failure;

const QUEUE_LENGTH: usize = 1024;
/// How long past the time limit a worker may take to stop by itself, before it is taken to hang.
const GRACE: Duration = Duration::from_secs(2);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub struct PoolSettings {
    pub workers: usize,
    /// For one sentence, from when a worker takes it.
    pub time_limit: Duration,
}

struct Job {
    request: String,
    caller: oneshot::Sender<Result<Reply, Failure>>,
}

pub struct Pool {
    pub settings: PoolSettings,
    queue: Sender<Job>,
    /// Dropping the set ends the supervisors, and with them the workers.
    _supervisors: JoinSet<()>,
}

impl Pool {
    /// Returns when every worker has loaded the grammar.
    pub async fn start(
        name: &str,
        installation: Arc<Installation>,
        files: GrammarFiles,
        settings: PoolSettings,
    ) -> anyhow::Result<(Self, Greeting)> {
        let span = tracing::info_span!("grammar", name);
        let starts = (0..settings.workers).map(|_| Worker::start(&installation, &files));
        let (workers, mut greetings): (Vec<_>, Vec<_>) =
            try_join_all(starts).instrument(span.clone()).await?.into_iter().unzip();
        let greeting = greetings.pop().ok_or_else(|| anyhow::anyhow!("a grammar needs at least one worker"))?;

        let (queue, jobs) = async_channel::bounded(QUEUE_LENGTH);
        let failing = AtomicUsize::new(0);
        let crew = Arc::new(Crew { name: name.to_owned(), installation, files, settings, jobs, failing });
        let supervisors = workers.into_iter().map(|worker| crew.clone().supervise(worker).instrument(span.clone()));
        Ok((Self { settings, queue, _supervisors: supervisors.collect() }, greeting))
    }

    pub async fn ask(&self, task: Task, count: usize, input: &str) -> Result<Reply, Failure> {
        let stopped = || Failure::NoWorker("the realizer is shutting down".into());
        let (caller, reply) = oneshot::channel();
        let request = protocol::request(task, count, self.settings.time_limit, input);
        self.queue.send(Job { request, caller }).await.map_err(|_| stopped())?;
        reply.await.map_err(|_| stopped())?
    }
}

/// What the supervisors of a pool share. Each keeps one worker running.
struct Crew {
    name: String,
    installation: Arc<Installation>,
    files: GrammarFiles,
    settings: PoolSettings,
    jobs: Receiver<Job>,
    /// How many supervisors have tried to replace their worker, and have not yet succeeded.
    failing: AtomicUsize,
}

impl Crew {
    async fn supervise(self: Arc<Self>, mut worker: Worker) {
        let running = metrics::gauge!("sentplan_realizer_workers", "grammar" => self.name.clone());
        loop {
            running.increment(1);
            let Some(cause) = self.work(worker).await else { return };
            running.decrement(1);
            tracing::warn!(cause, "replacing a worker");
            metrics::counter!("sentplan_realizer_workers_lost_total", "grammar" => self.name.clone()).increment(1);
            worker = self.replacement().await;
        }
    }

    /// Runs jobs until the worker is lost, and says how it was. `None` when the pool is gone.
    async fn work(&self, mut worker: Worker) -> Option<String> {
        loop {
            let job = tokio::select! {
                biased;
                () = worker.died() => return Some(worker.end().await),
                job = self.jobs.recv() => job.ok()?,
            };
            if job.caller.is_closed() {
                continue;
            }
            let failure = match timeout(self.settings.time_limit + GRACE, worker.ask(&job.request)).await {
                Ok(Some(reply)) => {
                    let _ = job.caller.send(Ok(reply));
                    continue;
                }
                Ok(None) => Failure::WorkerLost(worker.end().await),
                Err(_) => {
                    worker.end().await;
                    Failure::TimeLimit(self.settings.time_limit)
                }
            };
            let cause = failure.to_string();
            let _ = job.caller.send(Err(failure));
            return Some(cause);
        }
    }

    async fn replacement(&self) -> Worker {
        let (mut pause, mut has_failed) = (FIRST_PAUSE, false);
        loop {
            match Worker::start(&self.installation, &self.files).await {
                Ok((worker, _)) => {
                    self.failing.fetch_sub(usize::from(has_failed), Ordering::Relaxed);
                    return worker;
                }
                Err(error) => {
                    let cause = format!("{error:#}");
                    tracing::error!(cause, "cannot start a worker");
                    self.failing.fetch_add(usize::from(!has_failed), Ordering::Relaxed);
                    has_failed = true;
                    self.wait(pause, &cause).await;
                    pause = LONGEST_PAUSE.min(2 * pause);
                }
            }
        }
    }

    /// Waits before another try. While no worker of the pool will start, callers are told so instead of queueing.
    async fn wait(&self, pause: Duration, cause: &str) {
        let end = Instant::now() + pause;
        while Instant::now() < end {
            while self.failing.load(Ordering::Relaxed) == self.settings.workers
                && let Ok(job) = self.jobs.try_recv()
            {
                let _ = job.caller.send(Err(Failure::NoWorker(cause.to_owned())));
            }
            sleep(Duration::from_millis(50)).await;
        }
    }
}
