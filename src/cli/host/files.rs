//! Models in files, which this process works on itself.

use std::path::Path;

use anyhow::Result;
use sentplan_model::Correction;
use sentplan_rules::Interrupt;
use sentplan_store::ModelFile;
use sentplan_tree::{Dialect, Entities};
use tonic::Code;

use super::{Added, Host, Planner};
use crate::cli::input::Tolerance;
use crate::cli::model_file::Opened;
use crate::generation::Generator;
use crate::proto::{self, GenerateInput, GenerateOptions, RulePart, preview_request::After};
use crate::realizer::remote::RealizerOptions;
use crate::wire::{self, Annotated};
use crate::{Published, inspection, learning, rule_file};

pub struct Files;

#[tonic::async_trait(?Send)]
impl Host for Files {
    fn open(&self, path: &Path, realizer: Option<&RealizerOptions>) -> Result<Box<dyn Planner>> {
        let file = Opened::read(path)?;
        let generator = Generator::new(realizer.map(RealizerOptions::connect).transpose()?.flatten());
        Ok(Box::new(LocalModel { file, generator }))
    }

    async fn check(
        &self,
        settings: proto::Settings,
        entities: Entities,
        examples: Vec<Annotated>,
    ) -> Result<proto::Report> {
        let model = learning::new_model(settings, entities)?;
        Ok(learning::check(model, (1..).zip(examples).collect(), usize::MAX, &Interrupt::default())?)
    }

    async fn check_rules(&self, text: String, rows: Vec<Annotated>) -> Result<proto::CheckRuleFileResponse> {
        Ok(rule_file::check(&text, &rows, usize::MAX, &Interrupt::default()))
    }
}

struct LocalModel {
    file: Opened,
    generator: Generator,
}

impl LocalModel {
    async fn corrected(&mut self, sent: proto::Correction) -> Result<(Published, proto::AddCorrectionResponse)> {
        let (model, rules) = self.file.model()?;
        let mut correction = wire::correction_from_wire(Some(sent), rules.published.fields())?;
        if let (Correction::Say(example) | Correction::SayOnly(example), Some(realizer)) =
            (&mut correction, self.generator.realizer())
            && rules.published.dialect() == Dialect::OpenCcg
        {
            let parse = realizer.parse_all(vec![Some(&**example)], model.learner.entities()).await?.pop().flatten();
            let parse =
                parse.transpose().map_err(|cause| wire::status(Code::InvalidArgument, "INVALID_EXAMPLE", cause, []))?;
            example.logical_form = parse.or(example.logical_form.take());
        }
        Ok(inspection::correct(model, &rules.published, correction)?)
    }

    /// Saves a change of the user's rules alone.
    fn save(&mut self, published: Published) -> Result<()> {
        let model = self.file.take_model()?;
        self.file.save(model, published)
    }
}

#[tonic::async_trait(?Send)]
impl Planner for LocalModel {
    async fn describe(&mut self) -> Result<proto::Model> {
        Ok(wire::describe(&self.file.path.to_string_lossy(), &self.file.summary, self.file.published()))
    }

    fn published(&self) -> Option<Published> {
        Some(self.file.published().clone())
    }

    async fn report(&mut self) -> Result<Option<proto::Report>> {
        let (model, rules) = self.file.model()?;
        Ok(Some(wire::report(model, rules.published.learned(), usize::MAX)))
    }

    async fn snapshot(&mut self) -> Result<ModelFile> {
        self.file.snapshot()
    }

    async fn add(&mut self, new_entities: Entities, examples: Vec<Annotated>, tolerance: Tolerance) -> Result<Added> {
        self.file.writable()?;
        let (mut model, before) = (self.file.take_model()?, self.file.published().clone());
        let entities = learning::merged(model.learner.entities(), &new_entities);
        if entities != *model.learner.entities() {
            model.learner.reconfigure(model.learner.settings().clone(), entities)?;
        }
        let (added, refused) = learning::add(&mut model, examples);
        tolerance.refused(&refused)?;
        let after = before.relearned_after_additions(&model.learner)?.with_entities(&new_entities)?;
        let made_worse = learning::made_worse(&model, [&before, &after], &added);
        self.file.save(model, after).map(|()| Added { count: added.len(), made_worse })
    }

    async fn generate(
        &mut self,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> Result<Vec<proto::GenerateResult>> {
        Ok(self.generator.generate_batch(self.file.published(), inputs, &options.try_into()?).await)
    }

    async fn evaluate(
        &mut self,
        examples: Vec<Annotated>,
        options: GenerateOptions,
        worst_count: i32,
    ) -> Result<proto::Evaluation> {
        let (options, worst_count) = (options.try_into()?, worst_count as usize);
        Ok(inspection::evaluate(&self.generator, self.file.published(), examples, options, worst_count).await?)
    }

    async fn explain(&mut self, input: GenerateInput, options: GenerateOptions) -> Result<proto::ExplainResponse> {
        let (model, rules) = self.file.model()?;
        let input = wire::input_from_wire(input.plan, input.context, rules.published.fields())?;
        let mut response = inspection::explain(&self.generator, &rules.published, input, options.try_into()?).await?;
        response.examples = inspection::examples(model, rules.annotate(&mut response));
        Ok(response)
    }

    async fn rules(&mut self, label: String, words: String) -> Result<Vec<proto::Rule>> {
        Ok(self.file.rules.search(&label, &words))
    }

    async fn rule(&mut self, rule_id: String) -> Result<proto::GetRuleResponse> {
        let (model, rules) = self.file.model()?;
        let (rule, examples) = rules.rule(&rule_id)?;
        Ok(proto::GetRuleResponse { rule: Some(rule), examples: inspection::examples(model, examples) })
    }

    async fn rule_file(&mut self, add_to: Option<String>) -> Result<String> {
        Ok(self.file.rules.rule_file(RulePart::Unspecified, add_to.as_deref())?)
    }

    async fn apply_rules(&mut self, text: String) -> Result<usize> {
        self.save(self.file.rules.draft(text)?.published)?;
        Ok(self.file.published().user_rule_count())
    }

    async fn export_grammar(&mut self, format: proto::GrammarFormat) -> Result<Vec<u8>> {
        Ok(self.file.rules.export(format)?.into_bytes())
    }

    async fn gaps(&mut self, inputs: Vec<GenerateInput>, pick_count: i32) -> Result<proto::FindGapsResponse> {
        let request = proto::FindGapsRequest { model: String::new(), pick_count, inputs };
        Ok(inspection::find_gaps(self.file.published(), request, &Interrupt::default())?)
    }

    async fn preview(
        &mut self,
        after: After,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> Result<proto::PreviewResponse> {
        let (after, proto::AddCorrectionResponse { wordings, .. }) = match after {
            After::Correction(correction) => self.corrected(correction).await?,
            After::DraftRuleFile(text) => (self.file.rules.draft(text)?.published, Default::default()),
            After::OtherModel(path) => (Opened::read(Path::new(&path))?.rules.published, Default::default()),
        };
        let inputs = if inputs.is_empty() { inspection::example_inputs(self.file.model()?.0) } else { inputs };
        let changes = inspection::compare(&self.generator, [self.file.published(), &after], inputs, options).await?;
        Ok(proto::PreviewResponse { wordings, ..changes })
    }

    async fn correct(&mut self, correction: proto::Correction) -> Result<proto::AddCorrectionResponse> {
        let (published, added) = self.corrected(correction).await?;
        self.save(published).map(|()| added)
    }

    async fn corrections(&mut self) -> Result<Vec<proto::Correction>> {
        Ok(self.file.published().corrections().iter().map(Into::into).collect())
    }

    async fn undo(&mut self, ids: Vec<i64>) -> Result<()> {
        self.save(inspection::undo(self.file.published(), &ids)?.0)
    }

    async fn sentences(&mut self, inputs: Vec<GenerateInput>) -> Result<proto::ListSentencesResponse> {
        if !inputs.is_empty() {
            return Ok(inspection::sentences_for(self.file.published(), inputs)?);
        }
        let (model, rules) = self.file.model()?;
        Ok(inspection::sentences_of(model, &rules.published)?)
    }

    async fn judge(&mut self, sentences: Vec<proto::Sentence>) -> Result<proto::JudgeSentencesResponse> {
        self.save(inspection::judge_sentences(self.file.published(), sentences)?)?;
        Ok(inspection::verdict_counts(self.file.published(), self.file.summary.revision as i64))
    }
}
