//! Makes a model from an uploaded corpus and starts its training, or else leaves nothing.
//!
//! The examples go in by batches, under a name that the page does not show. Only the whole is copied to the name that was
//! asked for, so not even a killed server leaves a part of a corpus there.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use axum::body::Bytes;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};

use super::exchange::{Caller, split_files};
use crate::corpus;
use crate::proto::{self, ReadCorpusRequest, ReadCorpusResponse, Source, add_example_result};
use crate::wire::{self, MAX_BATCH};

/// How the names of unfinished models start. The page has the same prefix.
const UNFINISHED: &str = "unfinished-upload.";

/// How the names of this process's own unfinished models start. Any other was left by a server that was killed.
static OWN_UNFINISHED: LazyLock<String> = LazyLock::new(|| format!("{UNFINISHED}{}.", random_digits()));

fn random_digits() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}

/// The first line of an upload.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Request {
    model: String,
    file_name: String,
    /// Of the corpus, the entity table and the parses, which follow in this order.
    sizes: [usize; 3],
    sheet: String,
    fields: Vec<String>,
    text_column: String,
    language: Option<String>,
    rule_file: Option<String>,
    prefers_logical_forms: bool,
    skips_bad_rows: bool,
    epochs: Option<i32>,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    model: String,
    /// The model's `instance`, once it is made.
    instance: String,
    /// How many examples have been given to the model, and how many there are.
    stored: usize,
    total: usize,
    /// The first of the rows that could not be read or learned from.
    faults: Vec<Fault>,
    fault_count: usize,
    /// Set last of all.
    #[serde(skip)]
    pub outcome: Option<Result<(), Status>>,
}

#[derive(Clone, Serialize)]
struct Fault {
    source: String,
    message: String,
}

struct Upload<'a> {
    caller: Caller,
    request: Request,
    progress: &'a watch::Sender<Progress>,
}

pub async fn make(caller: Caller, body: Bytes, progress: watch::Sender<Progress>, stopping: CancellationToken) {
    let outcome = match split_files(body) {
        Ok((request, files)) => Upload { caller, request, progress: &progress }.run(files, stopping).await,
        Err(status) => Err(status),
    };
    progress.send_modify(|progress| progress.outcome = Some(outcome));
}

impl Upload<'_> {
    async fn run(&self, files: Bytes, stopping: CancellationToken) -> Result<(), Status> {
        let stopped = || Err(Status::unavailable("nothing was stored, since the server is shutting down"));
        let Request { model, language, rule_file, .. } = &self.request;
        self.progress.send_modify(|progress| progress.model = model.clone());
        self.make_room().await?;
        let mut settings =
            proto::Settings { language: language.clone(), rule_file: rule_file.clone(), ..Default::default() };
        let Some(parts) = stopping.run_until_cancelled(self.read(files, &settings)).await else { return stopped() };
        let parts = parts?;

        let has_texts = parts.iter().flat_map(|part| &part.examples).any(|example| example.text.is_some());
        let learns_texts = has_texts && !self.request.prefers_logical_forms;
        settings.set_learn_from(if learns_texts { Source::Text } else { Source::LogicalForm });
        settings.fields = parts.iter().flat_map(|part| &part.table).flat_map(|table| table.fields.clone()).collect();
        let unfinished = OWN_UNFINISHED.clone() + &random_digits();
        let create =
            proto::CreateModelRequest { model: unfinished.clone(), settings: Some(settings), ..Default::default() };
        self.caller.client().create_model(self.caller.request(create)).await?;

        let outcome = match stopping.run_until_cancelled(self.teach(&unfinished, parts)).await.unwrap_or_else(stopped) {
            Ok(()) => self.finish(&unfinished).await,
            failure => failure,
        };
        outcome.and(self.delete(unfinished).await)?;
        let train = proto::TrainRequest { model: model.clone(), epochs: self.request.epochs, ..Default::default() };
        // A run goes on without its caller.
        self.caller.client().train(self.caller.request(train)).await.map(drop)
    }

    async fn read(&self, mut files: Bytes, settings: &proto::Settings) -> Result<Vec<ReadCorpusResponse>, Status> {
        let Request { file_name, sizes, sheet, fields, text_column, .. } = &self.request;
        let first = ReadCorpusRequest {
            file_name: file_name.clone(),
            sheet: sheet.clone(),
            fields: fields.clone(),
            text_column: text_column.clone(),
            settings: Some(settings.clone()),
            ..Default::default()
        };
        let parts =
            super::corpus::read(&self.caller, first, sizes.map(|size| files.split_to(size.min(files.len())))).await?;
        let faults = parts.iter().flat_map(|part| part.faults.iter().cloned());
        self.note(faults.map(|proto::CorpusFault { source, message }| Fault { source, message }));
        self.check_faults()?;
        let total = parts.iter().map(|part| part.examples.len()).sum();
        self.progress.send_modify(|progress| progress.total = total);
        Ok(parts)
    }

    async fn teach(&self, model: &str, parts: Vec<ReadCorpusResponse>) -> Result<(), Status> {
        let (mut client, model) = (self.caller.client(), || model.to_owned());
        for ReadCorpusResponse { entities, examples, .. } in parts {
            if !entities.is_empty() {
                client
                    .put_entities(self.caller.request(proto::PutEntitiesRequest {
                        model: model(),
                        entities,
                        ..Default::default()
                    }))
                    .await?;
            }
            if examples.is_empty() {
                continue;
            }
            let sources: Vec<_> = examples.iter().map(|example| corpus::source(&example.metadata)).collect();
            // Bad examples are always skipped here, since only then is each one named, and so can be given its line.
            let add = proto::AddExamplesRequest { model: model(), examples, skip_invalid: true, ..Default::default() };
            let results = client.add_examples(self.caller.request(add)).await?.into_inner().results;
            self.progress.send_modify(|progress| progress.stored += results.len());
            self.note(sources.into_iter().zip(results).filter_map(|(source, added)| match added.result? {
                add_example_result::Result::Error(error) => Some(Fault { source, message: error.message }),
                add_example_result::Result::Id(_) => None,
            }));
        }
        self.check_faults()
    }

    async fn finish(&self, unfinished: &str) -> Result<(), Status> {
        let (model, new_model) = (unfinished.to_owned(), self.request.model.clone());
        let copy = proto::CopyModelRequest { model, new_model, ..Default::default() };
        let made = self.caller.client().copy_model(self.caller.request(copy)).await?.into_inner().model;
        self.progress.send_modify(|progress| progress.instance = made.unwrap_or_default().instance);
        Ok(())
    }

    async fn delete(&self, model: String) -> Result<(), Status> {
        let delete = proto::DeleteModelRequest { model, allow_missing: true };
        self.caller.client().delete_model(self.caller.request(delete)).await.map(drop)
    }

    /// Deletes what killed servers left unfinished, and fails at once if the name is taken.
    async fn make_room(&self) -> Result<(), Status> {
        let mut list = proto::ListModelsRequest { page_size: MAX_BATCH as i32, ..Default::default() };
        loop {
            let page = self.caller.client().list_models(self.caller.request(list.clone())).await?.into_inner();
            for proto::Model { name, .. } in page.models {
                if name == self.request.model {
                    return Err(Status::already_exists(format!("there is a model named {name}: choose another name")));
                } else if name.starts_with(UNFINISHED) && !name.starts_with(&*OWN_UNFINISHED) {
                    self.delete(name).await?;
                }
            }
            list.page_token = page.next_page_token;
            if list.page_token.is_empty() {
                return Ok(());
            }
        }
    }

    fn note(&self, faults: impl Iterator<Item = Fault>) {
        self.progress.send_modify(|progress| {
            for fault in faults {
                progress.fault_count += 1;
                progress.faults.extend((progress.fault_count <= MAX_BATCH).then_some(fault));
            }
        });
    }

    fn check_faults(&self) -> Result<(), Status> {
        if self.request.skips_bad_rows || self.progress.borrow().fault_count == 0 {
            return Ok(());
        }
        Err(wire::status(Code::InvalidArgument, "BAD_ROWS", "nothing was stored, since some rows are bad", []))
    }
}
