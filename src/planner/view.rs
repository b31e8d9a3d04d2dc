//! What readers see of a model.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use arc_swap::{ArcSwap, ArcSwapOption};
use sentplan_store::Summary;
use tonic::{Code, Status};

use super::run::RunLog;
use crate::inspection::RuleBook;
use crate::{Published, proto, wire};

/// One revision of a model. It never changes, so a request that holds it cannot see half of an update.
pub struct Revision {
    pub rules: RuleBook,
    pub summary: Summary,
}

impl Revision {
    pub fn new(summary: Summary, published: Published) -> Arc<Self> {
        Arc::new(Self { rules: RuleBook::new(published), summary })
    }

    pub fn published(&self) -> &Published {
        &self.rules.published
    }

    pub fn number(&self) -> i64 {
        self.summary.revision as i64
    }
}

/// A model's last published revision and its latest run. Reading either takes no lock.
pub struct View {
    pub name: String,
    /// Tells it from other models that have had its name.
    instance: String,
    pub revision: ArcSwap<Revision>,
    pub run: ArcSwapOption<RunLog>,
}

impl View {
    pub fn new(name: &str, summary: Summary, published: Published) -> Arc<Self> {
        let revision = ArcSwap::new(Revision::new(summary, published));
        let instance = format!("{:016x}", RandomState::new().hash_one(name));
        Arc::new(Self { name: name.to_owned(), instance, revision, run: ArcSwapOption::empty() })
    }

    pub fn describe(&self) -> proto::Model {
        // The run is read first: one that has ended has published its grammar.
        let run = self.run.load().as_ref().map(|log| log.latest());
        let revision = self.revision.load();
        proto::Model {
            run,
            instance: self.instance.clone(),
            ..wire::describe(&self.name, &revision.summary, revision.published())
        }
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
