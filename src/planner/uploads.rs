//! The calls whose input comes as a stream.

use sentplan_rules::Interrupt;
use sentplan_store::{Model, ModelFile, Stored};
use tonic::{Code, Status, Streaming};

use super::Planner;
use super::parsing::{self, Parses};
use super::primary::content_of;
use super::reading::read_corpus;
use super::service::check_request_id;
use super::view::Revision;
use crate::wire::{self, Annotated, GenerateOptions, Invalid, MAX_BATCH};
use crate::{Published, corpus, inspection, learning, proto, rule_file};

const MAX_UPLOAD_BYTES: usize = 256 << 20;
/// An empty example is two bytes on the wire and hundreds in memory, so bytes alone are no bound.
const MAX_UPLOAD_ITEMS: usize = 500_000;

/// A stream of requests that is refused as soon as it has grown too large.
struct Upload<T> {
    messages: Streaming<T>,
    bytes: usize,
    most_bytes: usize,
}

impl<T: prost::Message> Upload<T> {
    async fn open(messages: Streaming<T>) -> Result<(T, Self), Status> {
        let mut upload = Self { messages, bytes: 0, most_bytes: MAX_UPLOAD_BYTES };
        let first = upload.next().await?.ok_or_else(|| Invalid("the stream has no message".into()))?;
        Ok((first, upload))
    }

    async fn next(&mut self) -> Result<Option<T>, Status> {
        let message = self.messages.message().await?;
        self.bytes += message.as_ref().map_or(0, T::encoded_len);
        wire::check_limit("the stream's size in bytes", self.bytes, self.most_bytes)?;
        Ok(message)
    }
}

impl Planner {
    pub(super) async fn import(&self, stream: Streaming<proto::ImportModelRequest>) -> Result<proto::Model, Status> {
        let primary = self.primary()?;
        let (mut whole, mut upload) = Upload::open(stream).await?;
        check_request_id(&whole.request_id)?;
        if let Some(created) = primary.already_created(&whole.model, &whole.request_id).await? {
            return Ok(created);
        }
        // Whatever can be exported can be imported. The rest is room for the names and lengths in the messages.
        upload.most_bytes += ModelFile::MAX_BYTES;
        while let Some(part) = upload.next().await? {
            let size = whole.chunk.len() + part.chunk.len();
            wire::check_limit("the model file's size in bytes", size, ModelFile::MAX_BYTES)?;
            whole.chunk.extend(part.chunk);
        }
        let create = move || primary.create(&whole.model, imported(whole.chunk, whole.request_id)?);
        self.workers.run(create).await
    }

    pub(super) async fn read(
        &self,
        stream: Streaming<proto::ReadCorpusRequest>,
    ) -> Result<Vec<proto::ReadCorpusResponse>, Status> {
        let (mut whole, mut upload) = Upload::open(stream).await?;
        wire::check_limit("the file_name's size in bytes", whole.file_name.len(), 1000)?;
        let field_count = whole.fields.len().max(whole.settings.as_ref().map_or(0, |settings| settings.fields.len()));
        wire::check_limit("the number of fields", field_count, MAX_BATCH)?;
        while let Some(part) = upload.next().await? {
            whole.chunk.extend(part.chunk);
            whole.parses_chunk.extend(part.parses_chunk);
            whole.entities_chunk.extend(part.entities_chunk);
        }
        self.workers.run(move || read_corpus(&whole)).await
    }

    pub(super) async fn check(&self, stream: Streaming<proto::CheckExamplesRequest>) -> Result<proto::Report, Status> {
        let (mut whole, mut upload) = Upload::open(stream).await?;
        while let Some(part) = upload.next().await? {
            whole.entities.extend(part.entities);
            whole.examples.extend(part.examples);
            let items = whole.entities.len() + whole.examples.len();
            wire::check_limit("the number of examples and entities", items, MAX_UPLOAD_ITEMS)?;
        }
        let entities = wire::entities_from_wire(std::mem::take(&mut whole.entities))?;
        let settings = whole.settings.take().unwrap_or_default();
        let empty = self.workers.run(move || learning::new_model(settings, entities)).await?;
        let (fields, entities) = (&empty.learner.settings().fields, empty.learner.entities());
        let parses = match self.generator.realizer().filter(|_| parsing::is_wanted_by(&empty.learner)) {
            Some(realizer) => Parses::of(&whole.examples, fields, entities, realizer).await?,
            None => Parses::default(),
        };
        self.workers.search(move |interrupt| check_examples(empty, whole.examples, parses, &interrupt)).await
    }

    pub(super) async fn check_rules(
        &self,
        stream: Streaming<proto::CheckRuleFileRequest>,
    ) -> Result<proto::CheckRuleFileResponse, Status> {
        let (mut whole, mut upload) = Upload::open(stream).await?;
        while let Some(part) = upload.next().await? {
            whole.examples.extend(part.examples);
            whole.inputs.extend(part.inputs);
            wire::check_limit("the number of rows", whole.examples.len() + whole.inputs.len(), MAX_UPLOAD_ITEMS)?;
        }
        let check = move |interrupt| {
            let bare = |proto::GenerateInput { plan, context }| proto::Example { plan, context, ..Default::default() };
            whole.examples.extend(whole.inputs.into_iter().map(bare));
            let rows = Published::from_rules(&whole.rule_file).map(|it| all_examples(whole.examples, it.fields()));
            Ok(rule_file::check(&whole.rule_file, &rows.unwrap_or(Ok(Vec::new()))?, MAX_BATCH, &interrupt))
        };
        self.workers.search(check).await
    }

    pub(super) async fn gaps(
        &self,
        stream: Streaming<proto::FindGapsRequest>,
    ) -> Result<proto::FindGapsResponse, Status> {
        let (mut whole, mut upload) = Upload::open(stream).await?;
        let revision = self.latest(&whole.model).await?;
        while let Some(part) = upload.next().await? {
            whole.inputs.extend(part.inputs);
            wire::check_limit("the number of inputs", whole.inputs.len(), inspection::MAX_GAP_INPUTS)?;
        }
        let find = move |interrupt| {
            let found = inspection::find_gaps(revision.published(), whole, &interrupt)?;
            Ok(proto::FindGapsResponse { revision: revision.number(), ..found })
        };
        self.workers.search(find).await
    }

    pub(super) async fn sentences(
        &self,
        stream: Streaming<proto::ListSentencesRequest>,
    ) -> Result<proto::ListSentencesResponse, Status> {
        let (mut whole, mut upload) = Upload::open(stream).await?;
        let revision = self.latest(&whole.model).await?;
        while let Some(part) = upload.next().await? {
            whole.inputs.extend(part.inputs);
            wire::check_limit("the number of inputs", whole.inputs.len(), inspection::MAX_GAP_INPUTS)?;
        }
        let numbered =
            |revision: &Revision, listed| proto::ListSentencesResponse { revision: revision.number(), ..listed };
        if !whole.inputs.is_empty() {
            let list = move || Ok(numbered(&revision, inspection::sentences_for(revision.published(), whole.inputs)?));
            return self.workers.run(list).await;
        }
        self.ask(&whole.model, move |writer| {
            let (model, revision) = writer.present();
            Ok(numbered(&revision, inspection::sentences_of(model, revision.published())?))
        })
        .await
    }

    pub(super) async fn score(
        &self,
        stream: Streaming<proto::EvaluateRequest>,
    ) -> Result<proto::EvaluateResponse, Status> {
        let (mut whole, mut upload) = Upload::open(stream).await?;
        let revision = self.latest(&whole.model).await?;
        let options = GenerateOptions::try_from(whole.options.unwrap_or_default())?;
        let worst_count = wire::count("worst_count", whole.worst_count.unwrap_or(10), wire::MAX_WORST)?;
        while let Some(part) = upload.next().await? {
            whole.examples.extend(part.examples);
            wire::check_limit("the number of examples", whole.examples.len(), MAX_UPLOAD_ITEMS)?;
        }
        let published = revision.published().clone();
        let examples = self.workers.run(move || all_examples(whole.examples, published.fields())).await?;
        let scores =
            inspection::evaluate(&self.generator, revision.published(), examples, options, worst_count).await?;
        Ok(proto::EvaluateResponse { evaluation: Some(scores), revision: revision.number() })
    }
}

/// What a model starts with that is made from a model file or a rule file.
fn imported(bytes: Vec<u8>, request_id: String) -> Result<Stored, Status> {
    if let Some(text) = str::from_utf8(&bytes).ok().filter(|text| rule_file::is_meant(text)) {
        let (model, published) = rule_file::open(text).map_err(wire::invalid_rules)?;
        return Ok(Stored::new(model, published, request_id));
    }
    ModelFile::from_bytes(bytes).and_then(|file| content_of(&file, request_id)).map_err(|error| {
        wire::status(Code::InvalidArgument, "INVALID_MODEL_FILE", format!("cannot import the file: {error}"), [])
    })
}

/// Examples of which every one must be readable.
fn all_examples(sent: Vec<proto::Example>, fields: &[String]) -> Result<Vec<Annotated>, Status> {
    let convert = |(index, example)| {
        wire::example_from_wire(example, fields).map_err(|status| {
            let message = format!("examples[{index}]: {}", status.message());
            wire::status(Code::InvalidArgument, "INVALID_EXAMPLE", message, [])
        })
    };
    sent.into_iter().enumerate().map(convert).collect()
}

fn check_examples(
    model: Model,
    sent: Vec<proto::Example>,
    parses: Parses,
    interrupt: &Interrupt,
) -> Result<proto::Report, Status> {
    let (mut examples, mut unreadable) = (Vec::new(), Vec::new());
    let sources: Vec<_> = sent.iter().map(|example| corpus::source(&example.metadata)).collect();
    let read = (1..).zip(sources).zip(parses.attach(sent, &model.learner.settings().fields));
    for ((position, source), example) in read.take_while(|_| !interrupt.is_raised()) {
        match example {
            Ok(example) => examples.push((position, example)),
            Err(message) => unreadable.push(proto::Finding { example_id: position, source, message }),
        }
    }
    let mut report = learning::check(model, examples, MAX_BATCH, interrupt)?;
    learning::count_as_skipped(&mut report, unreadable, MAX_BATCH);
    Ok(report)
}
