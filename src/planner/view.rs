//! What readers see of a model.

use std::sync::Arc;

use arc_swap::{ArcSwap, ArcSwapOption};
use sentplan_engine::Grammar;
use sentplan_store::Summary;
use tonic::{Code, Status};

use super::run::RunLog;
use crate::{proto, wire};

/// One revision of a model. It never changes, so a request that holds it cannot see half of an update.
pub struct Revision {
    pub grammar: Arc<Grammar>,
    pub summary: Summary,
}

impl Revision {
    pub fn number(&self) -> i64 {
        self.summary.revision as i64
    }
}

/// A model's last published revision and its latest run. Reading either takes no lock.
pub struct View {
    pub name: String,
    pub revision: ArcSwap<Revision>,
    pub run: ArcSwapOption<RunLog>,
}

impl View {
    pub fn new(name: &str, summary: Summary, grammar: Grammar) -> Arc<Self> {
        let revision = ArcSwap::from_pointee(Revision { grammar: Arc::new(grammar), summary });
        Arc::new(Self { name: name.to_owned(), revision, run: ArcSwapOption::empty() })
    }

    pub fn describe(&self) -> proto::Model {
        // The run is read first: one that has ended has published its grammar.
        let run = self.run.load().as_ref().map(|log| log.latest());
        let revision = self.revision.load();
        proto::Model { run, ..wire::describe(&self.name, &revision.summary, &revision.grammar) }
    }

    /// The latest run, which must have this id unless that is 0.
    pub fn latest_run(&self, id: i64) -> Result<Arc<RunLog>, Status> {
        self.run.load_full().filter(|log| id == 0 || log.latest().id == id).ok_or_else(|| {
            let message = match id {
                0 => format!("model {:?} has had no run", self.name),
                _ => format!("run {id} is not the latest of model {:?}", self.name),
            };
            wire::status(Code::NotFound, "RUN_NOT_FOUND", message, [])
        })
    }
}
