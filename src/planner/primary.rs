//! The life of models on a server that can change them: opening, creating, deleting and closing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use futures_util::future::join_all;
use sentplan_store::{DataDirectory, Database, ModelFile, Stored};
use tonic::{Code, Status};

use super::registry::{self, Entry, Registry};
use super::writer::{Closing, Trainer, WriterHandle};
use crate::threads::{blocking, bug};
use crate::{proto, wire};

pub struct Primary {
    registry: Arc<Registry>,
    directory: Option<DataDirectory>,
    trainer: Trainer,
    max_models: usize,
    /// Held while a model's file is made or removed, so that the registry and the directory agree. It is never held
    /// while waiting for a writer.
    membership: Mutex<()>,
}

/// What a model that is made from a file starts with. It keeps the file's rules, so that it says the same.
pub fn content_of(file: &ModelFile, request_id: String) -> Result<Stored, sentplan_store::Error> {
    Ok(Stored::new(file.model()?, file.published()?, request_id))
}

impl Primary {
    /// Starts to open every stored model. One that cannot be opened is listed with its error, and harms no other.
    pub fn open(
        registry: Arc<Registry>,
        folder: Option<&Path>,
        trainer: Trainer,
        max_models: usize,
    ) -> anyhow::Result<Self> {
        let open = |folder| DataDirectory::open(folder).with_context(|| format!("cannot use {}", folder.display()));
        let directory = folder.map(open).transpose()?;
        let primary = Self { registry, directory, trainer, max_models, membership: Mutex::new(()) };
        let Some(directory) = &primary.directory else {
            tracing::warn!("with --in-memory, nothing is kept: all models are lost when this server stops");
            return Ok(primary);
        };
        let names = directory.names()?;
        for name in &names {
            let (model, database, trainer) = (name.clone(), directory.database(name), primary.trainer.clone());
            primary.registry.open((name, directory.path(name)), names.len(), move || load(&model, database, trainer));
        }
        Ok(primary)
    }

    /// Fails unless a model of this name can be created. If this very request has created it, describes it.
    pub async fn already_created(&self, name: &str, request_id: &str) -> Result<Option<proto::Model>, Status> {
        self.registry.opened(name).await;
        self.check_vacancy(name, request_id)
    }

    fn check_vacancy(&self, name: &str, request_id: &str) -> Result<Option<proto::Model>, Status> {
        registry::check_name(name)?;
        match self.registry.get(name) {
            Some(Entry::Writable { view, request_id: first, .. }) if !first.is_empty() && first == request_id => {
                Ok(Some(view.describe()))
            }
            Some(_) => {
                let message = format!("there is a model named {name:?} already");
                Err(wire::status(Code::AlreadyExists, "MODEL_EXISTS", message, [("model".into(), name.into())]))
            }
            None if self.registry.names().len() >= self.max_models => {
                let message = format!("this server holds {} models, which is its --max-models", self.max_models);
                Err(wire::status(Code::ResourceExhausted, "TOO_MANY_MODELS", message, []))
            }
            None => Ok(None),
        }
    }

    /// This blocks.
    pub fn create(&self, name: &str, content: Stored) -> Result<proto::Model, Status> {
        let _membership = self.membership.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(created) = self.check_vacancy(name, &content.request_id)? {
            return Ok(created);
        }
        let database = match &self.directory {
            Some(directory) => directory.create(name, &content),
            None => Database::in_memory(&content),
        };
        let database = database.map_err(|error| wire::storage_failure(name, &error))?;
        // The file exists now. Should the writer not start, this entry is what lets a caller delete it.
        let start = AssertUnwindSafe(|| start(name, content, database, self.trainer.clone()));
        let entry = catch_unwind(start).unwrap_or_else(|_| Entry::Unusable(bug()));
        self.registry.insert(name, entry.clone());
        tracing::info!(model = name, "model created");
        Ok(entry.view(name)?.describe())
    }

    /// Waits for the jobs that the model has, without holding a lock or a thread that other models need.
    pub async fn delete(self: Arc<Self>, name: String, allow_missing: bool) -> Result<(), Status> {
        let entry = self.registry.opened(&name).await;
        // In a task of its own, since a caller who goes away must not leave a closed model behind.
        let deletion = tokio::spawn(async move {
            if let Some(Entry::Writable { writer, .. }) = entry {
                writer.close(Closing::Deletion).await;
            }
            blocking(move || self.remove(&name, allow_missing)).await
        });
        deletion.await.unwrap_or_else(|_| Err(bug()))
    }

    fn remove(&self, name: &str, allow_missing: bool) -> Result<(), Status> {
        let _membership = self.membership.lock().unwrap_or_else(PoisonError::into_inner);
        let is_there = match self.registry.get(name) {
            // If it is open, another call has deleted the model meanwhile, and this is a new one of its name.
            Some(Entry::Writable { writer, .. }) => writer.is_closed(),
            other => other.is_some(),
        };
        if !is_there {
            return if allow_missing { Ok(()) } else { Err(registry::not_found(name)) };
        }
        if let Some(Err(error)) = self.directory.as_ref().map(|directory| directory.delete(name)) {
            let status = wire::storage_failure(name, &error);
            self.registry.insert(name, Entry::Unusable(status.clone()));
            return Err(status);
        }
        self.registry.remove(name);
        tracing::info!(model = name, "model deleted");
        Ok(())
    }

    /// Lets every writer finish its jobs and save its sampler. A model that is still being opened has nothing to save.
    pub async fn close(&self) {
        let close = async |name: String| {
            if let Some(Entry::Writable { writer, .. }) = self.registry.get(&name) {
                writer.close(Closing::Shutdown).await;
            }
        };
        join_all(self.registry.names().into_iter().map(close)).await;
    }
}

fn load(name: &str, mut database: Database, trainer: Trainer) -> Result<Entry, Status> {
    let content = database.load().map_err(|error| wire::storage_failure(name, &error))?;
    let (examples, revision) = (content.model.example_count(), content.model.revision);
    tracing::info!(model = name, examples, revision, relearned = content.is_relearned, "model opened");
    Ok(start(name, content, database, trainer))
}

fn start(name: &str, content: Stored, database: Database, trainer: Trainer) -> Entry {
    let request_id = content.request_id.clone();
    let (writer, view) = WriterHandle::start(name, content, database, trainer);
    Entry::Writable { view, writer, request_id }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use futures_util::FutureExt;

    use super::*;
    use crate::learning;

    fn create(primary: &Primary, name: &str) -> Result<proto::Model, Status> {
        let model = learning::new_model(Default::default(), Default::default())?;
        let published = learning::publish(&model, None)?;
        primary.create(name, Stored::new(model, published, String::new()))
    }

    #[tokio::test]
    async fn deletions_that_wait_for_a_busy_model_hold_up_no_other() {
        let (registry, trainer) = (Arc::new(Registry::default()), Trainer::new(1, Duration::MAX).unwrap());
        let primary = Arc::new(Primary::open(registry.clone(), None, trainer, 10).unwrap());
        create(&primary, "busy").unwrap();
        let (release, released) = std::sync::mpsc::channel::<()>();
        let writer = registry.writer("busy").await.unwrap();
        let mut job = Box::pin(writer.ask(move |_| Ok(released.recv().is_ok())));
        assert!(job.as_mut().now_or_never().is_none());

        // The first caller goes away, and the second waits.
        assert!(primary.clone().delete("busy".into(), false).now_or_never().is_none());
        let deletion = tokio::spawn(primary.clone().delete("busy".into(), true));
        tokio::task::yield_now().await;
        create(&primary, "other").unwrap();
        primary.clone().delete("other".into(), false).await.unwrap();
        assert_eq!(create(&primary, "busy").unwrap_err().code(), Code::AlreadyExists);

        release.send(()).unwrap();
        assert!(job.await.unwrap());
        deletion.await.unwrap().unwrap();
        create(&primary, "busy").unwrap();
        assert!(primary.remove("busy", false).is_err(), "a late deletion must spare a new model of that name");
    }
}
