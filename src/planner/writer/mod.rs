//! The one task that changes a model. It has a thread only while it works.
//!
//! It takes jobs in order and, during a run, does one sampler batch between jobs. A change is made in the learner, then
//! committed, then published, then acknowledged. If storage fails or the learner panics on the way, the learner is no
//! longer trusted and is rebuilt from the last commit before the next job. Readers keep the last rules meanwhile.

mod corrections;
mod entities;
mod examples;
mod residents;
mod training;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use sentplan_engine::Learner;
use sentplan_store::{Database, Model, ModelFile, RunRecord, Stored, Summary, Transaction};
use tokio::sync::{mpsc, oneshot};
use tonic::{Code, Status};
use tracing::Instrument;

use self::training::ActiveRun;
pub use self::training::Trainer;
use super::view::{Revision, View};
use crate::threads::bug;
use crate::{Published, learning, proto, wire};

type Written = Result<(), sentplan_store::Error>;

enum Job {
    Work(Box<dyn FnOnce(&mut Writer) + Send>),
    /// Free the examples, unless a run needs them.
    Rest,
    /// Only go on with the run.
    Sample,
    Close(Closing),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Closing {
    /// The sampler's state is saved, and a run resumes at the next start.
    Shutdown,
    /// A run ends as cancelled.
    Deletion,
}

/// Why a job failed.
pub enum Failure {
    /// The model is as it was.
    Refused(Status),
    /// The learner may be ahead of the database.
    Storage(sentplan_store::Error),
    /// The learner has been changed, and its rules cannot be published.
    Unusable(Status),
}

impl From<Status> for Failure {
    fn from(status: Status) -> Self {
        Self::Refused(status)
    }
}

impl From<sentplan_store::Error> for Failure {
    fn from(error: sentplan_store::Error) -> Self {
        Self::Storage(error)
    }
}

/// The way to a model's writer.
#[derive(Clone)]
pub struct WriterHandle(mpsc::Sender<Job>);

impl WriterHandle {
    /// Starts a writer, which resumes an unfinished run.
    pub fn start(
        name: &str,
        Stored { model, published, run, .. }: Stored,
        database: Database,
        trainer: Trainer,
    ) -> (Self, Arc<View>) {
        let view = View::new(name, Summary::from(&model), published);
        let (sender, jobs) = mpsc::channel(64);
        let mut writer = Writer {
            view: view.clone(),
            model,
            database,
            needs_reload: false,
            checkpoint_is_stale: false,
            report: None,
            record: None,
            active: None,
            trainer,
            jobs: sender.downgrade(),
        };
        if let Some(run) = run {
            writer.adopt_run(run);
        }
        writer.trainer.residents.admit(&writer);
        let span = tracing::info_span!(parent: None, "writer", model = name);
        writer.trainer.runtime.clone().spawn(Box::new(writer).serve(jobs).instrument(span));
        (Self(sender), view)
    }

    /// Has the writer do a job. If the caller has gone by the job's turn, as after a deadline, it is not done.
    pub async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Writer) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Status> {
        let closed = || wire::status(Code::Unavailable, "MODEL_CLOSED", "the model is being deleted or shut down", []);
        let (reply, answer) = oneshot::channel();
        let work = move |writer: &mut Writer| {
            if !reply.is_closed() {
                let _ = reply.send(writer.guarded(job));
            }
        };
        self.0.send(Job::Work(Box::new(work))).await.map_err(|_| closed())?;
        answer.await.map_err(|_| closed())?
    }

    /// Ends the writer after the jobs that it already has.
    pub async fn close(&self, closing: Closing) {
        // Another caller may have closed it first.
        let _ = self.0.send(Job::Close(closing)).await;
        self.0.closed().await;
    }

    /// Whether the writer has ended, and has closed its database.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }
}

pub struct Writer {
    view: Arc<View>,
    model: Model,
    database: Database,
    /// Whether `model` must be read from the database before a job, after a failure or a rest.
    needs_reload: bool,
    checkpoint_is_stale: bool,
    /// The last report, which takes long to make, and its revision.
    report: Option<(i64, proto::Report)>,
    /// The latest run.
    record: Option<RunRecord>,
    /// That run, while it is queued or sampling.
    active: Option<ActiveRun>,
    trainer: Trainer,
    jobs: mpsc::WeakSender<Job>,
}

impl Writer {
    /// The database is closed before `jobs` is dropped, which is what tells those who wait.
    async fn serve(mut self: Box<Self>, mut jobs: mpsc::Receiver<Job>) {
        let workers = self.trainer.workers.clone();
        loop {
            let job = if self.is_sampling() && jobs.is_empty() { Some(Job::Sample) } else { jobs.recv().await };
            let Some(job) = job else { return drop(self) };
            match workers.run(move || Ok(self.take_turn(job))).await {
                Ok(Some(writer)) => self = writer,
                _ => return,
            }
        }
    }

    /// Does a job and then, during a run, a batch. A writer that has closed is not given back.
    fn take_turn(mut self: Box<Self>, job: Job) -> Option<Box<Self>> {
        match job {
            Job::Work(work) => work(&mut self),
            Job::Rest if self.active.is_none() && !self.needs_reload => self.rest(),
            Job::Rest | Job::Sample => {}
            Job::Close(closing) => {
                self.close(closing);
                return None;
            }
        }
        if self.is_sampling() {
            // A failure has been logged, and has ended the run.
            let _ = self.guarded(Self::sample);
        }
        Some(self)
    }

    /// Frees the examples, which the next job reads from the database again.
    fn rest(&mut self) {
        let Ok(empty) = Learner::new(Default::default(), Default::default()) else { return };
        if self.checkpoint_is_stale && self.save_sampler().is_err() {
            tracing::warn!("the learned rules could not be stored, so they will be learned again");
        }
        self.database.close();
        (self.model, self.report, self.needs_reload) = (Model::new(empty), None, true);
    }

    fn close(mut self, closing: Closing) {
        if closing == Closing::Deletion {
            self.abandon_run();
        } else if !self.needs_reload && (self.checkpoint_is_stale || self.is_sampling()) {
            let _ = self.guarded(Self::save_sampler);
        }
    }

    fn guarded<T>(&mut self, job: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Status> {
        let attempt = AssertUnwindSafe(|| {
            if self.needs_reload {
                let Stored { model, published, .. } = self.database.load()?;
                (self.model, self.report, self.checkpoint_is_stale) = (model, None, false);
                self.publish(published);
                self.needs_reload = false;
            }
            job(self)
        });
        let outcome = catch_unwind(attempt);
        self.trainer.residents.admit(self);
        let status = match outcome {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(Failure::Refused(status))) => return Err(status),
            Ok(Err(Failure::Storage(error))) => wire::storage_failure(&self.view.name, &error),
            Ok(Err(Failure::Unusable(status))) => status,
            Err(_) => bug(),
        };
        tracing::error!(cause = status.message(), "the model goes back to its last commit");
        self.needs_reload = true;
        self.fail_run(&status);
        Err(status)
    }

    /// Makes the learner's present state a new revision, with whatever `store` writes, and returns its number.
    fn commit(&mut self, store: impl FnOnce(&Transaction, &Model) -> Written) -> Result<i64, Failure> {
        self.revise(self.relearned()?, false, store)
    }

    /// [`Self::commit`] with a checkpoint, which costs time in proportion to the model.
    fn commit_with_checkpoint(&mut self, store: impl FnOnce(&Transaction, &Model) -> Written) -> Result<i64, Failure> {
        self.revise(self.relearned()?, true, store)
    }

    /// The rules as the learner has them now, with the user's.
    fn relearned(&self) -> Result<Published, Failure> {
        learning::publish(&self.model, Some(&self.published())).map_err(Failure::Unusable)
    }

    fn revise(
        &mut self,
        published: Published,
        with_checkpoint: bool,
        store: impl FnOnce(&Transaction, &Model) -> Written,
    ) -> Result<i64, Failure> {
        self.model.revision += 1;
        let transaction = self.database.begin()?;
        store(&transaction, &self.model)?;
        if published.user() != self.published().user() {
            transaction.put_corrections(&published)?;
        }
        if with_checkpoint {
            transaction.put_checkpoint(&self.model, &published)?;
        }
        transaction.commit(&self.model)?;
        self.checkpoint_is_stale = !with_checkpoint;
        self.publish(published);
        Ok(self.revision())
    }

    fn save_sampler(&mut self) -> Result<(), Failure> {
        if self.is_sampling() {
            self.commit_with_checkpoint(|_, _| Ok(()))?;
        } else {
            // The learner is as it was published, so the revision stands.
            let transaction = self.database.begin()?;
            transaction.put_checkpoint(&self.model, &self.published())?;
            transaction.commit(&self.model)?;
            self.checkpoint_is_stale = false;
        }
        Ok(())
    }

    fn publish(&self, published: Published) {
        let mut summary = Summary::from(&self.model);
        // Epochs since the last checkpoint could still be lost.
        if self.checkpoint_is_stale {
            summary.epoch = self.view.revision.load().summary.epoch;
        }
        self.view.revision.store(Revision::new(summary, published));
    }

    /// The rules of the last revision.
    fn published(&self) -> Published {
        self.view.revision.load().published().clone()
    }

    fn revision(&self) -> i64 {
        self.model.revision as i64
    }

    pub fn report(&mut self) -> Result<proto::Report, Failure> {
        let held = self.report.take().filter(|(revision, _)| *revision == self.revision());
        let make = || (self.revision(), wire::report(&self.model, self.published().learned(), wire::MAX_BATCH));
        let latest = held.unwrap_or_else(make);
        Ok(self.report.insert(latest).1.clone())
    }

    pub fn export(&mut self) -> Result<ModelFile, Failure> {
        // In a run, the sampler has moved on since the last revision, and one number must not name two sets of rules.
        if self.is_sampling() {
            self.save_sampler()?;
        }
        Ok(ModelFile::new(&self.model, &self.published())?)
    }
}
