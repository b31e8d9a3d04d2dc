//! Makes a model from an uploaded corpus and starts its training, or else leaves nothing.

use axum::body::Bytes;
use futures_util::{TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};

use super::exchange::{Caller, split_files};
use crate::corpus;
use crate::proto::{self, ReadCorpusRequest, ReadCorpusResponse, Source, add_example_result};
use crate::wire::{self, CHUNK_BYTES, MAX_BATCH};

/// The first line of an upload.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Request {
    model: String,
    file_name: String,
    /// Of the corpus, the entity table and the parses, which follow in this order.
    sizes: [usize; 3],
    fields: Vec<String>,
    language: Option<String>,
    prefers_logical_forms: bool,
    skips_bad_rows: bool,
    epochs: Option<i32>,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    model: String,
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
        let model = &self.request.model;
        self.progress.send_modify(|progress| progress.model = model.clone());
        let (fields, language) = (self.request.fields.clone(), self.request.language.clone());
        let mut settings = proto::Settings { fields, language, ..Default::default() };
        let Some(parts) = stopping.run_until_cancelled(self.read(files, &settings)).await else { return stopped() };
        let parts = parts?;

        let has_texts = parts.iter().flat_map(|part| &part.examples).any(|example| example.text.is_some());
        let learns_texts = has_texts && !self.request.prefers_logical_forms;
        settings.set_learn_from(if learns_texts { Source::Text } else { Source::LogicalForm });
        let create = proto::CreateModelRequest { model: model.clone(), settings: Some(settings), ..Default::default() };
        self.caller.client().create_model(self.caller.request(create)).await?;

        let outcome = stopping.run_until_cancelled(self.teach(parts)).await.unwrap_or_else(stopped);
        if outcome.is_err() {
            // Half a corpus is of no use, and would keep the name taken.
            let delete = proto::DeleteModelRequest { model: model.clone(), allow_missing: true };
            self.caller.client().delete_model(self.caller.request(delete)).await?;
        }
        outcome
    }

    async fn read(&self, mut files: Bytes, settings: &proto::Settings) -> Result<Vec<ReadCorpusResponse>, Status> {
        let [corpus, entities, parses] = self.request.sizes.map(|size| files.split_to(size.min(files.len())));
        let empty = ReadCorpusRequest::default;
        let (file_name, fields) = (self.request.file_name.clone(), settings.fields.clone());
        let mut requests = vec![ReadCorpusRequest { file_name, fields, settings: Some(settings.clone()), ..empty() }];
        requests.extend(corpus.chunks(CHUNK_BYTES).map(|it| ReadCorpusRequest { chunk: it.into(), ..empty() }));
        requests
            .extend(entities.chunks(CHUNK_BYTES).map(|it| ReadCorpusRequest { entities_chunk: it.into(), ..empty() }));
        requests.extend(parses.chunks(CHUNK_BYTES).map(|it| ReadCorpusRequest { parses_chunk: it.into(), ..empty() }));

        let parts = self.caller.client().read_corpus(self.caller.request(stream::iter(requests))).await?;
        let parts: Vec<_> = parts.into_inner().try_collect().await?;
        let faults = parts.iter().flat_map(|part| part.faults.iter().cloned());
        self.note(faults.map(|proto::CorpusFault { source, message }| Fault { source, message }));
        self.check_faults()?;
        let total = parts.iter().map(|part| part.examples.len()).sum();
        self.progress.send_modify(|progress| progress.total = total);
        Ok(parts)
    }

    async fn teach(&self, parts: Vec<ReadCorpusResponse>) -> Result<(), Status> {
        let (mut client, model) = (self.caller.client(), || self.request.model.clone());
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
        self.check_faults()?;
        let train = proto::TrainRequest { model: model(), epochs: self.request.epochs, ..Default::default() };
        // A run goes on without its caller.
        client.train(self.caller.request(train)).await.map(drop)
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
