//! The calls that look into a model's rules, and that try changes to them.

use std::sync::Arc;

use sentplan_engine::ExampleId;
use sentplan_model::Correction;
use tonic::Status;

use super::Planner;
use super::paging::Page;
use super::view::Revision;
use crate::inspection::{self, RuleBook};
use crate::proto::{self, correction::Change, preview_request::After};
use crate::wire::{self, Invalid, MAX_BATCH};

impl Planner {
    pub(super) async fn latest(&self, model: &str) -> Result<Arc<Revision>, Status> {
        Ok(self.registry.view(model).await?.revision.load_full())
    }

    /// The latest revision, as it would be with a draft of the user's rules if there is one.
    pub(super) async fn drafted(&self, model: &str, draft: Option<String>) -> Result<Arc<Revision>, Status> {
        let latest = self.latest(model).await?;
        let Some(text) = draft else { return Ok(latest) };
        let compile =
            move || Ok(Arc::new(Revision { rules: latest.rules.draft(text)?, summary: latest.summary.clone() }));
        self.workers.run(compile).await
    }

    /// Looks into the latest revision's rules, and gives its number too.
    async fn inspect<T: Send + 'static>(
        &self,
        model: &str,
        look: impl FnOnce(&RuleBook) -> Result<T, Status> + Send + 'static,
    ) -> Result<(T, i64), Status> {
        let revision = self.latest(model).await?;
        self.workers.run(move || Ok((look(&revision.rules)?, revision.number()))).await
    }

    /// Only a model's writer has its examples. A replica does without them.
    async fn examples(&self, model: &str, ids: Vec<ExampleId>) -> Result<Vec<proto::Example>, Status> {
        if self.primary.is_none() || ids.is_empty() {
            return Ok(Vec::new());
        }
        self.ask(model, |writer| Ok(inspection::examples(writer.present().0, ids))).await
    }

    pub(super) async fn explanations(&self, request: proto::ExplainRequest) -> Result<proto::ExplainResponse, Status> {
        let proto::ExplainRequest { model, plan, context, options, draft_rule_file } = request;
        let (options, revision) =
            (options.unwrap_or_default().try_into()?, self.drafted(&model, draft_rule_file).await?);
        let input = wire::input_from_wire(plan, context, revision.published().fields())?;
        let mut response = inspection::explain(&self.generator, revision.published(), input, options).await?;
        response.revision = revision.number();
        let (ids, response) = self.workers.run(move || Ok((revision.rules.annotate(&mut response), response))).await?;
        Ok(proto::ExplainResponse { examples: self.examples(&model, ids).await?, ..response })
    }

    /// A token holds the id of a page's last rule, so the order must not have changed much between pages.
    pub(super) async fn rules(&self, request: proto::ListRulesRequest) -> Result<proto::ListRulesResponse, Status> {
        let proto::ListRulesRequest { model, page_size, page_token, label, words } = request;
        let page = Page::new(page_size, &page_token)?;
        let (found, revision) = self.inspect(&model, move |rules| Ok(rules.search(&label, &words))).await?;
        let start = page.after.as_deref().map_or(Ok(0), |last| {
            let position = found.iter().position(|rule| rule.id == last).map(|last| last + 1);
            position.ok_or_else(|| Invalid("the rules have changed: list them from the start".into()))
        })?;
        let total_size = found.len() as i32;
        let (rules, next_page_token) = page.fill(found.into_iter().skip(start), |rule| rule.id.clone());
        Ok(proto::ListRulesResponse { rules, next_page_token, total_size, revision })
    }

    pub(super) async fn rule(&self, request: proto::GetRuleRequest) -> Result<proto::GetRuleResponse, Status> {
        let ((rule, ids), _) = self.inspect(&request.model, move |rules| rules.rule(&request.rule_id)).await?;
        Ok(proto::GetRuleResponse { rule: Some(rule), examples: self.examples(&request.model, ids).await? })
    }

    pub(super) async fn rule_file(
        &self,
        proto::GetRuleFileRequest { model, add_to, part }: proto::GetRuleFileRequest,
    ) -> Result<proto::GetRuleFileResponse, Status> {
        let part = part.try_into().map_err(|_| Invalid(format!("{part} is no part that this server knows")))?;
        let (rule_file, revision) = self.inspect(&model, move |rules| rules.rule_file(part, add_to.as_deref())).await?;
        Ok(proto::GetRuleFileResponse { rule_file, revision })
    }

    pub(super) async fn exported(&self, request: proto::ExportGrammarRequest) -> Result<String, Status> {
        let format = request.format();
        Ok(self.inspect(&request.model, move |rules| rules.export(format)).await?.0)
    }

    pub(super) async fn corrections(
        &self,
        request: &proto::ListCorrectionsRequest,
    ) -> Result<proto::ListCorrectionsResponse, Status> {
        let (page, revision) = (Page::new(request.page_size, &request.page_token)?, self.latest(&request.model).await?);
        let after = page.after.as_deref().map_or(Ok(0), str::parse);
        let after = after.map_err(|_| Invalid("the page_token is not one of this list's".into()))?;
        let rest = revision.published().corrections().iter().filter(|stored| stored.id.0 > after);
        let (corrections, next_page_token) = page.fill(rest.map(proto::Correction::from), |it| it.id.to_string());
        Ok(proto::ListCorrectionsResponse { corrections, next_page_token })
    }

    /// Reads a correction, and has its text parsed if the model needs that.
    pub(super) async fn correction(&self, model: &str, sent: Option<proto::Correction>) -> Result<Correction, Status> {
        let revision = self.latest(model).await?;
        let fields = revision.published().fields();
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
        let after = after.ok_or_else(|| Invalid("give a correction, a rule file or another model".into()))?;
        let before = self.latest(&model).await?;
        let (before, after, wordings) = match after {
            After::OtherModel(other) => (before, self.latest(&other).await?.published().clone(), Vec::new()),
            After::DraftRuleFile(text) => {
                self.workers.run(move || before.rules.draft(text).map(|it| (before, it.published, Vec::new()))).await?
            }
            After::Correction(sent) => {
                let correction = self.correction(&model, Some(sent)).await?;
                self.ask(&model, |writer| {
                    let (model, revision) = writer.present();
                    let (corrected, added) = inspection::correct(model, revision.published(), correction)?;
                    Ok((revision, corrected, added.wordings))
                })
                .await?
            }
        };
        if inputs.is_empty() {
            inputs = self.ask(&model, |writer| Ok(inspection::example_inputs(writer.present().0))).await?;
        }
        let response =
            inspection::compare(&self.generator, [before.published(), &after], inputs, options.unwrap_or_default());
        Ok(proto::PreviewResponse { revision: before.number(), wordings, ..response.await? })
    }
}
