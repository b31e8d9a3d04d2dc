//! The calls that explain a model, and that try or make corrections.

use std::sync::Arc;

use sentplan_engine::Correction;
use tonic::Status;

use super::Planner;
use super::paging::Page;
use super::view::Revision;
use crate::inspection::{self, LISTED_EXAMPLES, Subject};
use crate::proto::{self, correction::Change, preview_request::After};
use crate::wire::{self, Invalid, MAX_BATCH};

impl Planner {
    /// Looks at a revision beside the model's examples, which only its writer has. A replica does without them.
    async fn inspect<T: Send + 'static>(
        &self,
        model: &str,
        revision: Arc<Revision>,
        look: impl FnOnce(Subject) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        if self.primary.is_none() {
            return self.workers.run(move || look(Subject { grammar: &revision.grammar, model: None })).await;
        }
        self.ask(model, move |writer| {
            Ok(look(Subject { grammar: &revision.grammar, model: Some(writer.present().0) })?)
        })
        .await
    }

    pub(super) async fn latest(&self, model: &str) -> Result<Arc<Revision>, Status> {
        Ok(self.registry.view(model).await?.revision.load_full())
    }

    pub(super) async fn explanations(&self, request: proto::ExplainRequest) -> Result<proto::ExplainResponse, Status> {
        let proto::ExplainRequest { model, plan, context, options, .. } = request;
        let (options, revision) = (options.unwrap_or_default().try_into()?, self.latest(&model).await?);
        let input = wire::input_from_wire(plan, context, revision.grammar.fields())?;
        let response = inspection::explain(&self.generator, &revision.grammar, input, options).await?;
        let response = proto::ExplainResponse { revision: revision.number(), ..response };
        self.inspect(&model, revision, |subject| Ok(subject.annotate(response))).await
    }

    /// A token holds the id of a page's last rule, so the order must not have changed much between pages.
    pub(super) async fn rules(&self, request: proto::ListRulesRequest) -> Result<proto::ListRulesResponse, Status> {
        let proto::ListRulesRequest { model, page_size, page_token, label, words } = request;
        let (page, revision) = (Page::new(page_size, &page_token)?, self.latest(&model).await?);
        let number = revision.number();
        let found = self.inspect(&model, revision, move |subject| Ok(subject.search(&label, &words))).await?;
        let start = page.after.as_deref().map_or(Ok(0), |last| {
            let position = found.iter().position(|rule| Ok(rule.id) == last.parse());
            position
                .map(|last| last + 1)
                .ok_or_else(|| Invalid("the rules have changed: list them from the start".into()))
        })?;
        let rest = found[start..].iter().map(|rule| wire::rule_to_wire(rule, LISTED_EXAMPLES));
        let (rules, next_page_token) = page.fill(rest, |rule| rule.id.clone());
        Ok(proto::ListRulesResponse { rules, next_page_token, total_size: found.len() as i32, revision: number })
    }

    pub(super) async fn rule(&self, request: proto::GetRuleRequest) -> Result<proto::GetRuleResponse, Status> {
        self.inspect(&request.model, self.latest(&request.model).await?, move |subject| subject.rule(&request.rule_id))
            .await
    }

    pub(super) async fn exported(&self, request: proto::ExportGrammarRequest) -> Result<String, Status> {
        let format = request.format();
        self.inspect(&request.model, self.latest(&request.model).await?, move |subject| subject.export(format)).await
    }

    pub(super) async fn corrections(
        &self,
        request: &proto::ListCorrectionsRequest,
    ) -> Result<proto::ListCorrectionsResponse, Status> {
        let (page, revision) = (Page::new(request.page_size, &request.page_token)?, self.latest(&request.model).await?);
        let after = page.after.as_deref().map_or(Ok(0), str::parse);
        let after = after.map_err(|_| Invalid("the page_token is not one of this list's".into()))?;
        let rest = revision.grammar.corrections().iter().filter(|stored| stored.id.0 > after);
        let (corrections, next_page_token) = page.fill(rest.map(proto::Correction::from), |it| it.id.to_string());
        Ok(proto::ListCorrectionsResponse { corrections, next_page_token })
    }

    /// Reads a correction, and has its text parsed if the model needs that.
    pub(super) async fn correction(&self, model: &str, sent: Option<proto::Correction>) -> Result<Correction, Status> {
        let revision = self.latest(model).await?;
        let fields = revision.grammar.fields();
        let mut read = wire::correction_from_wire(sent.clone(), fields)?;
        let Some(Change::Say(example) | Change::SayOnly(example)) = sent.and_then(|sent| sent.change) else {
            return Ok(read);
        };
        let examples = vec![example];
        let parsed = self.parse(model, &examples).await?.attach(examples, fields).next().transpose();
        let parsed =
            parsed.map_err(|cause| wire::status(tonic::Code::InvalidArgument, "INVALID_EXAMPLE", cause, []))?;
        if let (Correction::Say(example) | Correction::SayOnly(example), Some((parsed, _))) = (&mut read, parsed) {
            **example = parsed;
        }
        Ok(read)
    }

    pub(super) async fn changes(&self, request: proto::PreviewRequest) -> Result<proto::PreviewResponse, Status> {
        let proto::PreviewRequest { model, after, mut inputs, options } = request;
        wire::check_limit("the number of inputs", inputs.len(), MAX_BATCH)?;
        let (before, after) = match after.ok_or_else(|| Invalid("give a correction or another model".into()))? {
            After::OtherModel(other) => (self.latest(&model).await?, self.latest(&other).await?.grammar.clone()),
            After::DraftRuleFile(_) => return Err(Status::unimplemented("this engine has no rule files")),
            After::Correction(sent) => {
                let correction = self.correction(&model, Some(sent)).await?;
                self.ask(&model, |writer| {
                    let (model, revision) = writer.present();
                    let (corrected, _) = inspection::correct(model, &revision.grammar, correction)?;
                    Ok((revision, Arc::new(corrected)))
                })
                .await?
            }
        };
        if inputs.is_empty() {
            inputs = self.ask(&model, |writer| Ok(inspection::example_inputs(writer.present().0))).await?;
        }
        let response =
            inspection::compare(&self.generator, [&before.grammar, &after], inputs, options.unwrap_or_default());
        Ok(proto::PreviewResponse { revision: before.number(), ..response.await? })
    }
}
