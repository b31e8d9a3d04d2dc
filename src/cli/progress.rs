//! The progress bar of a run, or of a file of plans. It is drawn on standard error, and only on a terminal.

use std::fs::File;
use std::io::{self, Read};
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use sentplan_engine::Learner;

use crate::proto;
use crate::wire::{self, Pace};

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(message: &'static str) -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{spinner} {bar:20} {wide_msg}")?;
        let bar = ProgressBar::new(1).with_style(style).with_message(message).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        Ok(Self(bar))
    }

    pub fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    /// The file, which moves the bar as it is read.
    pub fn reading(&self, file: File) -> io::Result<impl Read + Send + use<>> {
        self.0.set_length(file.metadata()?.len());
        Ok(self.0.wrap_read(file))
    }

    pub fn plans_done(&self, count: usize) {
        self.0.set_message(format!("{} plans, {:#} left", HumanCount(count as u64), HumanDuration(self.0.eta())));
    }

    pub fn epoch_done(&self, progress: &proto::Progress) {
        let proto::Progress { epoch, log_likelihood, rule_count, epochs_left, time_left, .. } = *progress;
        let time_left = HumanDuration(time_left.and_then(|time| time.try_into().ok()).unwrap_or_default());
        self.0.inc(1);
        self.0.set_length(self.0.position() + epochs_left as u64);
        let message =
            format!("epoch {epoch}, log-likelihood {log_likelihood:.0}, {rule_count} rules, {time_left:#} left");
        self.0.set_message(message);
    }

    /// Takes the bar off the screen while something else is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    /// Trains in this process.
    pub fn train(&self, learner: &mut Learner, epochs: Option<u32>) -> proto::StopReason {
        let mut pace = Pace::start();
        wire::stop_reason(learner.train(epochs, |progress| self.epoch_done(&pace.after(progress))))
    }
}
