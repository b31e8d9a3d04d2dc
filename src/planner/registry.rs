//! The models of a server, by name.

use std::sync::Arc;

use dashmap::DashMap;
use tonic::{Code, Status};

use super::paging::Page;
use super::view::View;
use super::writer::WriterHandle;
use crate::{proto, wire};

const MAX_NAME_BYTES: usize = 100;

#[derive(Clone)]
pub enum Entry {
    /// On a primary. `request_id` is that of the call that created it.
    Writable { view: Arc<View>, writer: WriterHandle, request_id: String },
    /// On a replica.
    ReadOnly(Arc<View>),
    /// Stored, but it could not be opened.
    Unusable(Status),
}

/// Entries are cloned out, so no lock of the map is ever held across other work.
#[derive(Default)]
pub struct Registry(DashMap<String, Entry>);

pub fn check_name(name: &str) -> Result<(), Status> {
    let is_sound = name.len() <= MAX_NAME_BYTES
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "._-".contains(character));
    if is_sound {
        return Ok(());
    }
    let message = format!(
        "a model's name is 1 to {MAX_NAME_BYTES} ASCII letters, digits, '.', '_' and '-', and starts with a letter or \
         a digit, unlike {name:?}"
    );
    Err(wire::status(Code::InvalidArgument, "INVALID_NAME", message, []))
}

pub fn not_found(name: &str) -> Status {
    let message = format!("there is no model named {name:?}");
    wire::status(Code::NotFound, "MODEL_NOT_FOUND", message, [("model".into(), name.into())])
}

pub fn read_only() -> Status {
    let message = "this server is a read-only replica, which only describes models and generates";
    wire::status(Code::FailedPrecondition, "READ_ONLY_REPLICA", message, [])
}

impl Registry {
    pub fn get(&self, name: &str) -> Option<Entry> {
        self.0.get(name).map(|entry| entry.clone())
    }

    pub fn insert(&self, name: &str, entry: Entry) {
        self.0.insert(name.to_owned(), entry);
        self.update_gauge();
    }

    pub fn remove(&self, name: &str) {
        self.0.remove(name);
        self.update_gauge();
    }

    fn update_gauge(&self) {
        let unusable = self.0.iter().filter(|entry| matches!(entry.value(), Entry::Unusable(_))).count();
        metrics::gauge!("sentplan_models", "state" => "unusable").set(unusable as f64);
        metrics::gauge!("sentplan_models", "state" => "ready").set(self.0.len().saturating_sub(unusable) as f64);
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.0.iter().map(|entry| entry.key().clone()).collect();
        names.sort();
        names
    }

    fn require(&self, name: &str) -> Result<Entry, Status> {
        self.get(name).ok_or_else(|| check_name(name).err().unwrap_or_else(|| not_found(name)))
    }

    pub fn view(&self, name: &str) -> Result<Arc<View>, Status> {
        match self.require(name)? {
            Entry::Writable { view, .. } | Entry::ReadOnly(view) => Ok(view),
            Entry::Unusable(status) => Err(status),
        }
    }

    pub fn writer(&self, name: &str) -> Result<WriterHandle, Status> {
        match self.require(name)? {
            Entry::Writable { writer, .. } => Ok(writer),
            Entry::ReadOnly(_) => Err(read_only()),
            Entry::Unusable(status) => Err(status),
        }
    }

    pub fn describe(&self, name: &str) -> Result<proto::Model, Status> {
        Ok(match self.require(name)? {
            Entry::Writable { view, .. } | Entry::ReadOnly(view) => view.describe(),
            Entry::Unusable(status) => {
                proto::Model { name: name.to_owned(), error: Some((&status).into()), ..Default::default() }
            }
        })
    }

    pub fn list(&self, page: &Page) -> proto::ListModelsResponse {
        let names = self.names().into_iter().filter(|name| page.after.as_ref().is_none_or(|after| name > after));
        let rest = names.filter_map(|name| self.describe(&name).ok());
        let (models, next_page_token) = page.fill(rest, |model| model.name.clone());
        proto::ListModelsResponse { models, next_page_token }
    }
}
