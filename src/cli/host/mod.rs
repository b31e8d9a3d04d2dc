//! Where models are kept: in files, or on a server. Commands see only the traits here, in the terms of the protos.

mod files;
mod server;

use std::path::Path;

use anyhow::Result;
use sentplan_store::ModelFile;
use sentplan_tree::Entities;

use super::input::Tolerance;
use super::remote::RemoteOptions;
use crate::Published;
use crate::proto::{self, GenerateInput, GenerateOptions, preview_request::After};
use crate::realizer::remote::RealizerOptions;
use crate::wire::Annotated;

#[tonic::async_trait(?Send)]
pub trait Host {
    /// `realizer` is for a command that makes texts.
    fn open(&self, model: &Path, realizer: Option<&RealizerOptions>) -> Result<Box<dyn Planner>>;

    /// What a new model would report of these examples.
    async fn check(
        &self,
        settings: proto::Settings,
        entities: Entities,
        examples: Vec<Annotated>,
    ) -> Result<proto::Report>;

    /// The faults of a rule file, and what it makes of some rows, which need no texts.
    async fn check_rules(&self, rule_file: String, rows: Vec<Annotated>) -> Result<proto::CheckRuleFileResponse>;
}

/// What came of adding examples.
#[derive(Default)]
pub struct Added {
    /// How many the model took.
    pub count: usize,
    pub made_worse: Vec<proto::ReplayedExample>,
}

/// One model. A call that is refused fails with a [`tonic::Status`], wherever the model is.
#[tonic::async_trait(?Send)]
pub trait Planner {
    async fn describe(&mut self) -> Result<proto::Model>;

    async fn settings(&mut self) -> Result<proto::Settings> {
        Ok(self.describe().await?.settings.unwrap_or_default())
    }

    /// Its rules, if they are in this process.
    fn published(&self) -> Option<Published> {
        None
    }

    /// `None` where the examples are not at hand, as on a replica.
    async fn report(&mut self) -> Result<Option<proto::Report>>;

    /// A copy of the whole model.
    async fn snapshot(&mut self) -> Result<ModelFile>;

    /// Stores examples, and merges entities with those that it holds.
    async fn add(&mut self, entities: Entities, examples: Vec<Annotated>, tolerance: Tolerance) -> Result<Added>;

    /// One result for each input, in order.
    async fn generate(
        &mut self,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> Result<Vec<proto::GenerateResult>>;

    async fn evaluate(
        &mut self,
        examples: Vec<Annotated>,
        options: GenerateOptions,
        worst_count: i32,
    ) -> Result<proto::Evaluation>;

    async fn explain(&mut self, input: GenerateInput, options: GenerateOptions) -> Result<proto::ExplainResponse>;

    async fn rules(&mut self, label: String, words: String) -> Result<Vec<proto::Rule>>;

    async fn rule(&mut self, rule_id: String) -> Result<proto::GetRuleResponse>;

    /// All its rules as a rule file, or added to one.
    async fn rule_file(&mut self, add_to: Option<String>) -> Result<String>;

    /// Makes a file the user's rules, and says how many wordings it has.
    async fn apply_rules(&mut self, rule_file: String) -> Result<usize>;

    async fn export_grammar(&mut self, format: proto::GrammarFormat) -> Result<Vec<u8>>;

    async fn gaps(&mut self, inputs: Vec<GenerateInput>, pick_count: i32) -> Result<proto::FindGapsResponse>;

    /// Without inputs, the plans of the model's first examples are compared.
    async fn preview(
        &mut self,
        after: After,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> Result<proto::PreviewResponse>;

    async fn correct(&mut self, correction: proto::Correction) -> Result<proto::AddCorrectionResponse>;

    async fn corrections(&mut self) -> Result<Vec<proto::Correction>>;

    async fn undo(&mut self, ids: Vec<i64>) -> Result<()>;

    /// Without inputs, the sentences of the model's examples.
    async fn sentences(&mut self, inputs: Vec<GenerateInput>) -> Result<proto::ListSentencesResponse>;

    async fn judge(&mut self, sentences: Vec<proto::Sentence>) -> Result<proto::JudgeSentencesResponse>;
}

impl RemoteOptions {
    pub fn host(&self) -> Result<Box<dyn Host>> {
        Ok(match self.client()? {
            Some(client) => Box::new(server::Server(client)),
            None => Box::new(files::Files),
        })
    }

    /// [`Host::open`] on the host that the flags name.
    pub fn open(&self, model: &Path, realizer: Option<&RealizerOptions>) -> Result<Box<dyn Planner>> {
        self.host()?.open(model, realizer)
    }
}
