//! The life of models on a server that can change them: opening, creating, deleting and closing. All of it blocks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use rayon::prelude::*;
use sentplan_store::{DataDirectory, Database, ModelFile, Stored};
use tonic::{Code, Status};

use super::registry::{self, Entry, Registry};
use super::writer::{Closing, Trainer, WriterHandle};
use crate::threads::bug;
use crate::{proto, wire};

pub struct Primary {
    registry: Arc<Registry>,
    directory: Option<DataDirectory>,
    trainer: Trainer,
    max_models: usize,
    /// Held while a model is created or deleted, so that the registry and the directory agree.
    membership: Mutex<()>,
}

/// What a model that is made from a file starts with. It keeps the file's grammar, so that it says the same.
pub fn content_of(file: &ModelFile, request_id: String) -> Result<Stored, sentplan_store::Error> {
    Ok(Stored::new(file.model()?, file.grammar()?, request_id))
}

impl Primary {
    /// Opens every stored model. One that cannot be opened is listed with its error, and harms no other.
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
            tracing::warn!("there is no --data-dir, so nothing is kept: all models are lost when this server stops");
            return Ok(primary);
        };
        directory.names()?.par_iter().for_each(|name| {
            let opened =
                catch_unwind(AssertUnwindSafe(|| primary.load(directory, name))).unwrap_or_else(|_| Err(bug()));
            let entry = opened.unwrap_or_else(|status| {
                let file = directory.path(name);
                tracing::error!(model = name, file = %file.display(), cause = status.message(), "cannot open a model");
                Entry::Unusable(status)
            });
            primary.registry.insert(name, entry);
        });
        Ok(primary)
    }

    fn load(&self, directory: &DataDirectory, name: &str) -> Result<Entry, Status> {
        let mut database = directory.database(name);
        let content = database.load().map_err(|error| wire::storage_failure(name, &error))?;
        let (examples, revision) = (content.model.example_count(), content.model.revision);
        tracing::info!(model = name, examples, revision, "model opened");
        self.start(name, content, database)
    }

    fn start(&self, name: &str, content: Stored, database: Database) -> Result<Entry, Status> {
        let request_id = content.request_id.clone();
        let (writer, view) = WriterHandle::start(name, content, database, self.trainer.clone()).map_err(|error| {
            wire::status(Code::ResourceExhausted, "TOO_MANY_MODELS", format!("cannot start a thread: {error}"), [])
        })?;
        Ok(Entry::Writable { view, writer, request_id })
    }

    /// Fails unless a model of this name can be created. If this very request has created it, describes it.
    pub fn already_created(&self, name: &str, request_id: &str) -> Result<Option<proto::Model>, Status> {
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

    pub fn create(&self, name: &str, content: Stored) -> Result<proto::Model, Status> {
        let _membership = self.membership.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(created) = self.already_created(name, &content.request_id)? {
            return Ok(created);
        }
        let database = match &self.directory {
            Some(directory) => directory.create(name, &content),
            None => Database::in_memory(&content),
        };
        let database = database.map_err(|error| wire::storage_failure(name, &error))?;
        // The file exists now. Should the writer not start, this entry is what lets a caller delete it.
        let start = AssertUnwindSafe(|| self.start(name, content, database));
        self.registry.insert(name, catch_unwind(start).unwrap_or_else(|_| Err(bug())).unwrap_or_else(Entry::Unusable));
        tracing::info!(model = name, "model created");
        Ok(self.registry.view(name)?.describe())
    }

    pub fn delete(&self, name: &str, allow_missing: bool) -> Result<(), Status> {
        let _membership = self.membership.lock().unwrap_or_else(PoisonError::into_inner);
        match self.registry.get(name) {
            None if allow_missing => return Ok(()),
            None => return Err(registry::not_found(name)),
            Some(Entry::Writable { writer, .. }) => writer.close(Closing::Deletion),
            Some(_) => {}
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

    /// Lets every writer finish its jobs and save its sampler.
    pub fn close(&self) {
        let _membership = self.membership.lock().unwrap_or_else(PoisonError::into_inner);
        for writer in self.registry.names().iter().filter_map(|name| self.registry.writer(name).ok()) {
            writer.close(Closing::Shutdown);
        }
    }
}
