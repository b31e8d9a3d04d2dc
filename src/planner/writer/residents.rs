//! Which models keep their examples and alignments in memory. Those take many times what its rules do.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::mpsc::WeakSender;

use super::{Job, Writer};

/// Any other model reads its examples from its database, and aligns them again, when a call next needs them.
const MOST_RESIDENTS: usize = 4;

/// A model's name and its writer's queue.
type Resident = (String, WeakSender<Job>);

/// The writers that last worked, latest first.
#[derive(Clone, Default)]
pub(super) struct Residents(Arc<Mutex<VecDeque<Resident>>>);

impl Residents {
    pub fn admit(&self, writer: &Writer) {
        let mut residents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        residents.retain(|(name, _)| *name != *writer.view.name);
        residents.push_front((writer.view.name.to_string(), writer.jobs.clone()));
        let kept = residents.len().min(MOST_RESIDENTS);
        for jobs in residents.drain(kept..).filter_map(|(_, jobs)| jobs.upgrade()) {
            // A writer whose queue is full is at work, and will be back.
            let _ = jobs.try_send(Job::Rest);
        }
    }
}
