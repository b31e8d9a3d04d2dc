//! The progress of a run.

use std::time::Instant;

use sentplan_engine::{Progress, StopReason};

use crate::proto;

/// The speed of a run so far, from which its time left is estimated.
pub struct Pace {
    started: Instant,
    epochs: u32,
}

impl Pace {
    pub fn start() -> Self {
        Self { started: Instant::now(), epochs: 0 }
    }

    /// Notes that an epoch has ended, and describes it.
    pub fn after(&mut self, progress: &Progress) -> proto::Progress {
        self.epochs += 1;
        let time_left = (self.started.elapsed() / self.epochs).saturating_mul(progress.epochs_left);
        proto::Progress {
            epoch: progress.epoch as i32,
            log_likelihood: progress.log_likelihood,
            rule_count: progress.rules as i32,
            acceptance_rate: progress.acceptance_rate,
            changed_count: progress.changed as i32,
            epochs_left: progress.epochs_left as i32,
            time_left: time_left.try_into().ok(),
        }
    }
}

pub fn stop_reason(reason: StopReason) -> proto::StopReason {
    match reason {
        StopReason::LevelledOff => proto::StopReason::LevelledOff,
        StopReason::NoExamples => proto::StopReason::NoExamples,
        _ => proto::StopReason::EpochLimit,
    }
}
