//! Models on a server. What is too large for one message goes in batches or comes in pages.

use std::path::Path;

use anyhow::Result;
use futures_util::{TryStreamExt, stream};
use sentplan_store::ModelFile;
use sentplan_tree::Entities;

use super::{Added, Host, Planner};
use crate::cli::input::Tolerance;
use crate::cli::print;
use crate::cli::remote::{self, Client, RemoteModel, all_pages, batches_of};
use crate::proto::{self, GenerateInput, GenerateOptions, preview_request::After};
use crate::realizer::remote::RealizerOptions;
use crate::wire::{self, Annotated, MAX_BATCH};

pub struct Server(pub Client);

#[tonic::async_trait(?Send)]
impl Host for Server {
    fn open(&self, model: &Path, realizer: Option<&RealizerOptions>) -> Result<Box<dyn Planner>> {
        if realizer.is_some_and(RealizerOptions::is_given) {
            print::note(
                "warning: --realizer is ignored here, since the server uses the realizer that it was started with",
            );
        }
        Ok(Box::new(RemoteModel { client: self.0.clone(), name: model.to_string_lossy().into_owned() }))
    }

    async fn check(
        &self,
        settings: proto::Settings,
        entities: Entities,
        examples: Vec<Annotated>,
    ) -> Result<proto::Report> {
        let empty = proto::CheckExamplesRequest::default;
        let entities = wire::batches(entities.iter().map(wire::entity_to_wire));
        let mut requests = vec![proto::CheckExamplesRequest { settings: Some(settings), ..empty() }];
        requests.extend(entities.map(|entities| proto::CheckExamplesRequest { entities, ..empty() }));
        requests.extend(batches_of(&examples).map(|examples| proto::CheckExamplesRequest { examples, ..empty() }));
        Ok(self.0.clone().check_examples(stream::iter(requests)).await?.into_inner().report.unwrap_or_default())
    }

    async fn check_rules(&self, rule_file: String, rows: Vec<Annotated>) -> Result<proto::CheckRuleFileResponse> {
        let empty = proto::CheckRuleFileRequest::default;
        let mut requests = vec![proto::CheckRuleFileRequest { rule_file, ..empty() }];
        requests.extend(batches_of(&rows).map(|examples| proto::CheckRuleFileRequest { examples, ..empty() }));
        Ok(self.0.clone().check_rule_file(stream::iter(requests)).await?.into_inner())
    }
}

/// One batch even of no inputs, for a call that must be made anyway.
fn at_least_one_batch(inputs: Vec<GenerateInput>) -> Vec<Vec<GenerateInput>> {
    if inputs.is_empty() { vec![inputs] } else { wire::batches(inputs).collect() }
}

#[tonic::async_trait(?Send)]
impl Planner for RemoteModel {
    async fn describe(&mut self) -> Result<proto::Model> {
        Ok(Self::describe(self).await?)
    }

    async fn report(&mut self) -> Result<Option<proto::Report>> {
        match Self::report(self).await {
            Err(status) if remote::reason(&status) == "READ_ONLY_REPLICA" => Ok(None),
            report => Ok(Some(report?)),
        }
    }

    async fn snapshot(&mut self) -> Result<ModelFile> {
        self.export().await
    }

    async fn add(&mut self, entities: Entities, examples: Vec<Annotated>, tolerance: Tolerance) -> Result<Added> {
        match Self::add(self, &entities, &examples, tolerance).await {
            (Added { count: count @ 1.., .. }, Err(error)) => {
                Err(error.context(format!("only the first {count} examples are known to be stored")))
            }
            (added, outcome) => outcome.map(|()| added),
        }
    }

    async fn generate(
        &mut self,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> Result<Vec<proto::GenerateResult>> {
        let mut results = Vec::new();
        for inputs in wire::batches(inputs) {
            let request = proto::BatchGenerateRequest {
                model: self.name.clone(),
                inputs,
                options: Some(options.clone()),
                ..Default::default()
            };
            results.extend(self.client.batch_generate(request).await?.into_inner().results);
        }
        Ok(results)
    }

    async fn evaluate(
        &mut self,
        examples: Vec<Annotated>,
        options: GenerateOptions,
        worst_count: i32,
    ) -> Result<proto::Evaluation> {
        let request = |examples| proto::EvaluateRequest {
            model: self.name.clone(),
            options: Some(options.clone()),
            worst_count: Some(worst_count),
            examples,
        };
        let requests: Vec<_> = batches_of(&examples).map(request).collect();
        Ok(self.client.evaluate(stream::iter(requests)).await?.into_inner().evaluation.unwrap_or_default())
    }

    async fn explain(&mut self, input: GenerateInput, options: GenerateOptions) -> Result<proto::ExplainResponse> {
        let GenerateInput { plan, context } = input;
        let request = proto::ExplainRequest {
            model: self.name.clone(),
            plan,
            context,
            options: Some(options),
            ..Default::default()
        };
        Ok(self.client.explain(request).await?.into_inner())
    }

    async fn rules(&mut self, label: String, words: String) -> Result<Vec<proto::Rule>> {
        let (model, page_size) = (self.name.clone(), MAX_BATCH as i32);
        let first = proto::ListRulesRequest { model, label, words, page_size, page_token: String::new() };
        let rules = all_pages(async |page_token| {
            let request = proto::ListRulesRequest { page_token, ..first.clone() };
            let page = self.client.list_rules(request).await?.into_inner();
            Ok((page.rules, page.next_page_token))
        });
        Ok(rules.await?)
    }

    async fn rule(&mut self, rule_id: String) -> Result<proto::GetRuleResponse> {
        Ok(self.client.get_rule(proto::GetRuleRequest { model: self.name.clone(), rule_id }).await?.into_inner())
    }

    async fn rule_file(&mut self, add_to: Option<String>) -> Result<String> {
        let request = proto::GetRuleFileRequest { model: self.name.clone(), add_to, ..Default::default() };
        Ok(self.client.get_rule_file(request).await?.into_inner().rule_file)
    }

    async fn apply_rules(&mut self, rule_file: String) -> Result<usize> {
        let request = proto::ApplyRuleFileRequest { model: self.name.clone(), rule_file, expected_revision: 0 };
        Ok(self.client.apply_rule_file(request).await?.into_inner().wording_count as usize)
    }

    async fn export_grammar(&mut self, format: proto::GrammarFormat) -> Result<Vec<u8>> {
        let request = proto::ExportGrammarRequest { model: self.name.clone(), format: format.into() };
        Ok(self.client.export_grammar(request).await?.into_inner().map_ok(|part| part.chunk).try_concat().await?)
    }

    async fn gaps(&mut self, inputs: Vec<GenerateInput>, pick_count: i32) -> Result<proto::FindGapsResponse> {
        let request = |inputs| proto::FindGapsRequest { model: self.name.clone(), pick_count, inputs };
        let requests: Vec<_> = at_least_one_batch(inputs).into_iter().map(request).collect();
        Ok(self.client.find_gaps(stream::iter(requests)).await?.into_inner())
    }

    async fn preview(
        &mut self,
        after: After,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> Result<proto::PreviewResponse> {
        let mut whole = proto::PreviewResponse::default();
        for inputs in at_least_one_batch(inputs) {
            let (model, after, options) = (self.name.clone(), Some(after.clone()), Some(options.clone()));
            let part = self.client.preview(proto::PreviewRequest { model, after, inputs, options }).await?.into_inner();
            let earlier = whole.plan_count;
            let moved = |change: proto::TextChange| proto::TextChange { index: earlier + change.index, ..change };
            whole.changes.extend(part.changes.into_iter().map(moved));
            whole.plan_count += part.plan_count;
            whole.wordings = part.wordings;
        }
        Ok(whole)
    }

    async fn correct(&mut self, correction: proto::Correction) -> Result<proto::AddCorrectionResponse> {
        let (model, correction) = (self.name.clone(), Some(correction));
        let request = proto::AddCorrectionRequest { model, correction, expected_revision: 0 };
        Ok(self.client.add_correction(request).await?.into_inner())
    }

    async fn corrections(&mut self) -> Result<Vec<proto::Correction>> {
        let corrections = all_pages(async |page_token| {
            let request = proto::ListCorrectionsRequest { model: self.name.clone(), page_size: 0, page_token };
            let page = self.client.list_corrections(request).await?.into_inner();
            Ok((page.corrections, page.next_page_token))
        });
        Ok(corrections.await?)
    }

    async fn undo(&mut self, ids: Vec<i64>) -> Result<()> {
        let request = proto::DeleteCorrectionsRequest { model: self.name.clone(), ids };
        Ok(self.client.delete_corrections(request).await.map(drop)?)
    }

    async fn sentences(&mut self, inputs: Vec<GenerateInput>) -> Result<proto::ListSentencesResponse> {
        let request = |inputs| proto::ListSentencesRequest { model: self.name.clone(), inputs };
        let requests: Vec<_> = at_least_one_batch(inputs).into_iter().map(request).collect();
        Ok(self.client.list_sentences(stream::iter(requests)).await?.into_inner())
    }

    async fn judge(&mut self, sentences: Vec<proto::Sentence>) -> Result<proto::JudgeSentencesResponse> {
        let request = proto::JudgeSentencesRequest { model: self.name.clone(), sentences, ..Default::default() };
        Ok(self.client.judge_sentences(request).await?.into_inner())
    }
}
