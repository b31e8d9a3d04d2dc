//! The calls of `PlannerService`: each checks its limits and hands the work on.

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use sentplan_store::Stored;
use tonic::{Request, Response, Status, Streaming};

use super::Planner;
use super::paging::Page;
use super::parsing::Parses;
use super::primary::content_of;
use super::writer::{Failure, Writer};
use crate::learning;
use crate::proto::planner_service_server::PlannerService;
use crate::proto::*;
use crate::server::Watching;
use crate::wire::{self, CHUNK_BYTES, MAX_BATCH, check_limit};

type Answer<T> = Result<Response<T>, Status>;
type Answers<T> = BoxStream<'static, Result<T, Status>>;

pub(super) fn check_request_id(request_id: &str) -> Result<(), Status> {
    check_limit("the request_id's size in bytes", request_id.len(), 128)
}

fn all_of<T: Send + 'static>(messages: Vec<T>) -> Response<Answers<T>> {
    Response::new(stream::iter(messages).map(Ok).boxed())
}

fn watching<T>(news: Answers<T>) -> Response<Answers<T>> {
    let mut response = Response::new(news);
    response.extensions_mut().insert(Watching);
    response
}

impl Planner {
    pub(super) async fn ask<T: Send + 'static>(
        &self,
        model: &str,
        job: impl FnOnce(&mut Writer) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Status> {
        self.registry.writer(model).await?.ask(job).await
    }

    /// Parsing comes before the writer's turn, so that a slow realizer does not hold up the model.
    pub(super) async fn parse(&self, model: &str, examples: &[Example]) -> Result<Parses, Status> {
        if let Some(realizer) = self.generator.realizer()
            && examples.iter().any(|example| example.logical_form.is_none())
            && let Some(entities) = self.ask(model, |writer| Ok(writer.entities_for_parsing())).await?
        {
            return Parses::of(examples, self.latest(model).await?.published().fields(), &entities, realizer).await;
        }
        Ok(Parses::default())
    }
}

#[tonic::async_trait]
impl PlannerService for Planner {
    async fn create_model(&self, request: Request<CreateModelRequest>) -> Answer<CreateModelResponse> {
        let CreateModelRequest { model, settings, request_id } = request.into_inner();
        check_request_id(&request_id)?;
        let primary = self.primary()?;
        if let Some(created) = primary.already_created(&model, &request_id).await? {
            return Ok(CreateModelResponse { model: Some(created) }.into());
        }
        let empty = learning::new_model(settings.unwrap_or_default(), Default::default())?;
        let create = move || {
            let published = learning::publish(&empty, None)?;
            primary.create(&model, Stored::new(empty, published, request_id))
        };
        let model = self.workers.run(create).await?;
        Ok(CreateModelResponse { model: Some(model) }.into())
    }

    async fn get_model(&self, request: Request<GetModelRequest>) -> Answer<GetModelResponse> {
        Ok(GetModelResponse { model: Some(self.registry.describe(&request.get_ref().model).await?) }.into())
    }

    async fn list_models(&self, request: Request<ListModelsRequest>) -> Answer<ListModelsResponse> {
        let ListModelsRequest { page_size, page_token } = request.into_inner();
        Ok(self.registry.list(&Page::new(page_size, &page_token)?).into())
    }

    async fn update_model(&self, request: Request<UpdateModelRequest>) -> Answer<UpdateModelResponse> {
        let UpdateModelRequest { model, settings } = request.into_inner();
        let model = self.ask(&model, |writer| writer.update_settings(settings.unwrap_or_default())).await?;
        Ok(UpdateModelResponse { model: Some(model) }.into())
    }

    async fn delete_model(&self, request: Request<DeleteModelRequest>) -> Answer<DeleteModelResponse> {
        let DeleteModelRequest { model, allow_missing } = request.into_inner();
        self.primary()?.delete(model, allow_missing).await?;
        Ok(DeleteModelResponse {}.into())
    }

    async fn copy_model(&self, request: Request<CopyModelRequest>) -> Answer<CopyModelResponse> {
        let CopyModelRequest { model, new_model, request_id } = request.into_inner();
        check_request_id(&request_id)?;
        let primary = self.primary()?;
        if let Some(created) = primary.already_created(&new_model, &request_id).await? {
            return Ok(CopyModelResponse { model: Some(created) }.into());
        }
        let file = self.ask(&model, Writer::export).await?;
        let create = move || {
            let copy = content_of(&file, request_id).map_err(|error| wire::storage_failure(&model, &error))?;
            primary.create(&new_model, copy)
        };
        Ok(CopyModelResponse { model: Some(self.workers.run(create).await?) }.into())
    }

    async fn import_model(&self, request: Request<Streaming<ImportModelRequest>>) -> Answer<ImportModelResponse> {
        Ok(ImportModelResponse { model: Some(self.import(request.into_inner()).await?) }.into())
    }

    type ExportModelStream = Answers<ExportModelResponse>;

    async fn export_model(&self, request: Request<ExportModelRequest>) -> Answer<Self::ExportModelStream> {
        let file = self.ask(&request.get_ref().model, Writer::export).await?;
        Ok(all_of(
            file.as_bytes().chunks(CHUNK_BYTES).map(|chunk| ExportModelResponse { chunk: chunk.into() }).collect(),
        ))
    }

    async fn put_entities(&self, request: Request<PutEntitiesRequest>) -> Answer<PutEntitiesResponse> {
        let PutEntitiesRequest { model, entities, merge_fields } = request.into_inner();
        check_limit("the number of entities", entities.len(), MAX_BATCH)?;
        self.ask(&model, move |writer| writer.put_entities(entities, merge_fields)).await.map(Response::new)
    }

    async fn list_entities(&self, request: Request<ListEntitiesRequest>) -> Answer<ListEntitiesResponse> {
        let ListEntitiesRequest { model, page_size, page_token } = request.into_inner();
        let page = Page::new(page_size, &page_token)?;
        self.ask(&model, move |writer| writer.list_entities(&page)).await.map(Response::new)
    }

    async fn delete_entities(&self, request: Request<DeleteEntitiesRequest>) -> Answer<DeleteEntitiesResponse> {
        let DeleteEntitiesRequest { model, values } = request.into_inner();
        check_limit("the number of values", values.len(), MAX_BATCH)?;
        self.ask(&model, |writer| writer.delete_entities(values)).await.map(Response::new)
    }

    async fn add_examples(&self, request: Request<AddExamplesRequest>) -> Answer<AddExamplesResponse> {
        let request = request.into_inner();
        check_request_id(&request.request_id)?;
        check_limit("the number of examples", request.examples.len(), MAX_BATCH)?;
        let parses = self.parse(&request.model, &request.examples).await?;
        self.ask(&request.model.clone(), |writer| writer.add_examples(request, parses)).await.map(Response::new)
    }

    async fn list_examples(&self, request: Request<ListExamplesRequest>) -> Answer<ListExamplesResponse> {
        let ListExamplesRequest { model, page_size, page_token, include_derivations } = request.into_inner();
        let page = Page::new(page_size, &page_token)?;
        self.ask(&model, move |writer| writer.list_examples(&page, include_derivations)).await.map(Response::new)
    }

    async fn delete_examples(&self, request: Request<DeleteExamplesRequest>) -> Answer<DeleteExamplesResponse> {
        let DeleteExamplesRequest { model, ids } = request.into_inner();
        check_limit("the number of ids", ids.len(), MAX_BATCH)?;
        self.ask(&model, |writer| writer.delete_examples(ids)).await.map(Response::new)
    }

    type ReadCorpusStream = Answers<ReadCorpusResponse>;

    async fn read_corpus(&self, request: Request<Streaming<ReadCorpusRequest>>) -> Answer<Self::ReadCorpusStream> {
        self.read(request.into_inner()).await.map(all_of)
    }

    async fn check_examples(&self, request: Request<Streaming<CheckExamplesRequest>>) -> Answer<CheckExamplesResponse> {
        Ok(CheckExamplesResponse { report: Some(self.check(request.into_inner()).await?) }.into())
    }

    async fn get_report(&self, request: Request<GetReportRequest>) -> Answer<GetReportResponse> {
        Ok(GetReportResponse { report: Some(self.ask(&request.get_ref().model, Writer::report).await?) }.into())
    }

    type TrainStream = Answers<TrainResponse>;

    async fn train(&self, request: Request<TrainRequest>) -> Answer<Self::TrainStream> {
        let request = request.into_inner();
        check_request_id(&request.request_id)?;
        let log = self.ask(&request.model.clone(), |writer| writer.train(request)).await?;
        Ok(watching(log.watch(0, self.stopping.clone()).map_ok(|run| TrainResponse { run: Some(run) }).boxed()))
    }

    type WatchRunStream = Answers<WatchRunResponse>;

    async fn watch_run(&self, request: Request<WatchRunRequest>) -> Answer<Self::WatchRunStream> {
        let WatchRunRequest { model, run_id, after_epoch } = request.into_inner();
        let news = self.registry.view(&model).await?.latest_run(run_id)?.watch(after_epoch, self.stopping.clone());
        Ok(watching(news.map_ok(|run| WatchRunResponse { run: Some(run) }).boxed()))
    }

    async fn cancel_run(&self, request: Request<CancelRunRequest>) -> Answer<CancelRunResponse> {
        let CancelRunRequest { model, run_id } = request.into_inner();
        Ok(CancelRunResponse { run: Some(self.ask(&model, move |writer| writer.cancel_run(run_id)).await?) }.into())
    }

    async fn generate(&self, request: Request<GenerateRequest>) -> Answer<GenerateResponse> {
        let GenerateRequest { model, plan, context, options } = request.into_inner();
        let options = options.unwrap_or_default().try_into()?;
        let revision = self.latest(&model).await?;
        let (plan, context) = wire::input_from_wire(plan, context, revision.published().fields())?;
        let outputs = self.generator.generate(revision.published(), plan, context, &options).await?;
        Ok(GenerateResponse { outputs, revision: revision.number() }.into())
    }

    async fn batch_generate(&self, request: Request<BatchGenerateRequest>) -> Answer<BatchGenerateResponse> {
        let BatchGenerateRequest { model, inputs, options, draft_rule_file } = request.into_inner();
        let options = wire::GenerateOptions::try_from(options.unwrap_or_default())?;
        check_limit("the number of inputs", inputs.len(), wire::largest_batch(options.engine.n_best))?;
        let revision = self.drafted(&model, draft_rule_file).await?;
        let results = self.generator.generate_batch(revision.published(), inputs, &options).await;
        Ok(BatchGenerateResponse { results, revision: revision.number() }.into())
    }

    async fn generate_table(&self, request: Request<GenerateTableRequest>) -> Answer<GenerateTableResponse> {
        let GenerateTableRequest { model, columns, options, context, draft_rule_file } = request.into_inner();
        let revision = self.drafted(&model, draft_rule_file).await?;
        let table = wire::Table::new(columns, context, revision.published().fields())?;
        let texts = self.generator.generate_table(revision.published(), table, options.unwrap_or_default()).await?;
        Ok(GenerateTableResponse { revision: revision.number(), ..texts }.into())
    }

    async fn evaluate(&self, request: Request<Streaming<EvaluateRequest>>) -> Answer<EvaluateResponse> {
        self.score(request.into_inner()).await.map(Response::new)
    }

    async fn explain(&self, request: Request<ExplainRequest>) -> Answer<ExplainResponse> {
        self.explanations(request.into_inner()).await.map(Response::new)
    }

    async fn list_rules(&self, request: Request<ListRulesRequest>) -> Answer<ListRulesResponse> {
        self.rules(request.into_inner()).await.map(Response::new)
    }

    async fn get_rule(&self, request: Request<GetRuleRequest>) -> Answer<GetRuleResponse> {
        self.rule(request.into_inner()).await.map(Response::new)
    }

    type ExportGrammarStream = Answers<ExportGrammarResponse>;

    async fn export_grammar(&self, request: Request<ExportGrammarRequest>) -> Answer<Self::ExportGrammarStream> {
        let file = self.exported(request.into_inner()).await?;
        Ok(all_of(
            file.as_bytes().chunks(CHUNK_BYTES).map(|chunk| ExportGrammarResponse { chunk: chunk.into() }).collect(),
        ))
    }

    async fn find_gaps(&self, request: Request<Streaming<FindGapsRequest>>) -> Answer<FindGapsResponse> {
        self.gaps(request.into_inner()).await.map(Response::new)
    }

    async fn get_rule_file(&self, request: Request<GetRuleFileRequest>) -> Answer<GetRuleFileResponse> {
        self.rule_file(request.into_inner()).await.map(Response::new)
    }

    async fn apply_rule_file(&self, request: Request<ApplyRuleFileRequest>) -> Answer<ApplyRuleFileResponse> {
        let ApplyRuleFileRequest { model, rule_file, expected_revision } = request.into_inner();
        self.ask(&model, move |writer| writer.apply_rules(rule_file, expected_revision)).await.map(Response::new)
    }

    async fn check_rule_file(
        &self,
        request: Request<Streaming<CheckRuleFileRequest>>,
    ) -> Answer<CheckRuleFileResponse> {
        self.check_rules(request.into_inner()).await.map(Response::new)
    }

    async fn add_correction(&self, request: Request<AddCorrectionRequest>) -> Answer<AddCorrectionResponse> {
        let AddCorrectionRequest { model, correction, expected_revision } = request.into_inner();
        let correction = self.correction(&model, correction).await?;
        self.ask(&model, move |writer| writer.add_correction(correction, expected_revision)).await.map(Response::new)
    }

    async fn list_corrections(&self, request: Request<ListCorrectionsRequest>) -> Answer<ListCorrectionsResponse> {
        self.corrections(request.get_ref()).await.map(Response::new)
    }

    async fn delete_corrections(
        &self,
        request: Request<DeleteCorrectionsRequest>,
    ) -> Answer<DeleteCorrectionsResponse> {
        let DeleteCorrectionsRequest { model, ids } = request.into_inner();
        check_limit("the number of ids", ids.len(), MAX_BATCH)?;
        self.ask(&model, move |writer| writer.delete_corrections(&ids)).await.map(Response::new)
    }

    async fn preview(&self, request: Request<PreviewRequest>) -> Answer<PreviewResponse> {
        self.changes(request.into_inner()).await.map(Response::new)
    }

    async fn list_sentences(&self, request: Request<Streaming<ListSentencesRequest>>) -> Answer<ListSentencesResponse> {
        self.sentences(request.into_inner()).await.map(Response::new)
    }

    async fn judge_sentences(&self, request: Request<JudgeSentencesRequest>) -> Answer<JudgeSentencesResponse> {
        let JudgeSentencesRequest { model, sentences, expected_revision } = request.into_inner();
        self.ask(&model, move |writer| writer.judge_sentences(sentences, expected_revision)).await.map(Response::new)
    }
}
