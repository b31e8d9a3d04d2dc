//! A run as its watchers see it.

use std::sync::Arc;

use futures_util::Stream;
use sentplan_store::{RunEnd, RunRecord};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};

use crate::proto::{self, RunState, StopReason};
use crate::wire;

/// The writer appends to the log and each watcher reads it at its own pace, so neither waits for the other.
pub struct RunLog(watch::Sender<Entries>);

struct Entries {
    run: proto::Run,
    epochs: Vec<proto::Progress>,
}

impl RunLog {
    pub fn new(record: &RunRecord) -> Arc<Self> {
        let run = proto::Run { id: record.id as i64, state: RunState::Queued.into(), ..Default::default() };
        let log = Self(watch::Sender::new(Entries { run, epochs: Vec::new() }));
        record.end.into_iter().for_each(|end| log.ended(end));
        Arc::new(log)
    }

    pub fn latest(&self) -> proto::Run {
        self.0.borrow().run.clone()
    }

    pub fn started(&self) {
        self.0.send_modify(|entries| entries.run.set_state(RunState::Running));
    }

    pub fn epoch_done(&self, progress: proto::Progress) {
        self.0.send_modify(|entries| {
            entries.run.progress = Some(progress);
            entries.epochs.push(progress);
        });
    }

    pub fn ended(&self, end: RunEnd) {
        let (state, reason) = match end {
            RunEnd::LevelledOff => (RunState::Succeeded, StopReason::LevelledOff),
            RunEnd::EpochLimit => (RunState::Succeeded, StopReason::EpochLimit),
            RunEnd::NoExamples => (RunState::Succeeded, StopReason::NoExamples),
            _ => (RunState::Cancelled, StopReason::Unspecified),
        };
        self.0.send_modify(|entries| {
            entries.run.set_state(state);
            entries.run.set_stop_reason(reason);
        });
    }

    pub fn failed(&self, status: &Status) {
        self.0.send_modify(|entries| {
            entries.run.set_state(RunState::Failed);
            entries.run.error = Some(status.into());
        });
    }

    /// Every epoch after `after_epoch` and every change of state, to the end of the run.
    pub fn watch(
        &self,
        after_epoch: i32,
        stopping: CancellationToken,
    ) -> impl Stream<Item = Result<proto::Run, Status>> + use<> {
        let watcher = Watcher { entries: self.0.subscribe(), after_epoch, read: 0, told: None, stopping };
        futures_util::stream::try_unfold(watcher, async |mut watcher| {
            Ok(watcher.next().await?.map(|run| (run, watcher)))
        })
    }
}

struct Watcher {
    entries: watch::Receiver<Entries>,
    after_epoch: i32,
    /// How many of the log's epochs have been sent or passed over.
    read: usize,
    /// The state in the last message.
    told: Option<RunState>,
    stopping: CancellationToken,
}

impl Watcher {
    async fn next(&mut self) -> Result<Option<proto::Run>, Status> {
        while self.told.is_none_or(|state| matches!(state, RunState::Queued | RunState::Running)) {
            if let Some(run) = self.unread() {
                self.told = Some(run.state());
                return Ok(Some(run));
            }
            if !matches!(self.stopping.run_until_cancelled(self.entries.changed()).await, Some(Ok(()))) {
                return Err(wire::status(Code::Unavailable, "SHUTTING_DOWN", "the server is shutting down", []));
            }
        }
        Ok(None)
    }

    fn unread(&mut self) -> Option<proto::Run> {
        let entries = self.entries.borrow_and_update();
        while let Some(&progress) = entries.epochs.get(self.read) {
            self.read += 1;
            if progress.epoch > self.after_epoch {
                let (id, state) = (entries.run.id, RunState::Running.into());
                return Some(proto::Run { id, state, progress: Some(progress), ..Default::default() });
            }
        }
        (self.told != Some(entries.run.state())).then(|| entries.run.clone())
    }
}
