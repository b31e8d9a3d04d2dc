//! Models in files, which this process works on itself.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use sentplan_engine::{Correction, CorrectionId, Grammar, Interrupt};
use sentplan_store::{Model, ModelFile};
use sentplan_tree::{Dialect, Entities};
use tonic::Code;

use super::{Host, Planner};
use crate::cli::input::Tolerance;
use crate::cli::model_file;
use crate::generation::Generator;
use crate::inspection::{self, LISTED_EXAMPLES, Subject};
use crate::proto::{self, GenerateInput, GenerateOptions, preview_request::After};
use crate::realizer::remote::RealizerOptions;
use crate::wire::{self, Annotated};
use crate::{evaluation, learning};

pub struct Files;

#[tonic::async_trait(?Send)]
impl Host for Files {
    fn open(&self, path: &Path, realizer: Option<&RealizerOptions>) -> Result<Box<dyn Planner>> {
        let (grammar, file) = model_file::read(path, |file| Ok((file.grammar()?.into(), file)))?;
        let generator = Generator::new(realizer.map(RealizerOptions::connect).transpose()?.flatten());
        Ok(Box::new(Opened { path: path.to_owned(), file, grammar, model: OnceCell::new(), generator }))
    }

    async fn check(
        &self,
        settings: proto::Settings,
        entities: Entities,
        examples: Vec<Annotated>,
    ) -> Result<proto::Report> {
        Ok(learning::check(settings, entities, examples, usize::MAX)?)
    }
}

struct Opened {
    path: PathBuf,
    file: ModelFile,
    grammar: Arc<Grammar>,
    /// Decoded when it is first needed, which it is not for saying plans.
    model: OnceCell<Model>,
    generator: Generator,
}

impl Opened {
    fn decoded<T>(&self, part: impl FnOnce(&ModelFile) -> Result<T, sentplan_store::Error>) -> Result<T> {
        part(&self.file).with_context(|| format!("cannot read the model {}", self.path.display()))
    }

    fn model(&self) -> Result<&Model> {
        match self.model.get() {
            Some(model) => Ok(model),
            None => self.decoded(ModelFile::model).map(|model| self.model.get_or_init(|| model)),
        }
    }

    fn take_model(&mut self) -> Result<Model> {
        self.model.take().map_or_else(|| self.decoded(ModelFile::model), Ok)
    }

    fn subject(&self) -> Result<Subject<'_>> {
        Ok(Subject { grammar: &self.grammar, model: Some(self.model()?) })
    }

    async fn corrected(&self, sent: proto::Correction) -> Result<(Grammar, proto::Correction)> {
        let (model, mut correction) = (self.model()?, wire::correction_from_wire(Some(sent), self.grammar.fields())?);
        if let (Correction::Say(example) | Correction::SayOnly(example), Some(realizer)) =
            (&mut correction, self.generator.realizer())
            && self.grammar.dialect() == Dialect::OpenCcg
        {
            let parse = realizer.parse_all(vec![Some(&**example)], model.learner.entities()).await?.pop().flatten();
            let parse =
                parse.transpose().map_err(|cause| wire::status(Code::InvalidArgument, "INVALID_EXAMPLE", cause, []))?;
            example.logical_form = parse.or(example.logical_form.take());
        }
        Ok(inspection::correct(model, &self.grammar, correction)?)
    }

    /// Writes the next revision, unless another command has changed the file since it was read.
    fn save(&mut self, mut model: Model, grammar: Grammar) -> Result<()> {
        model.revision += 1;
        let written =
            ModelFile::new(&model, &grammar).and_then(|new| new.replace(&self.path, &self.file).map(|()| new));
        self.file = written.with_context(model_file::cannot_write(&self.path))?;
        (self.model, self.grammar) = (model.into(), grammar.into());
        Ok(())
    }

    fn save_corrections(&mut self, grammar: Grammar) -> Result<()> {
        let mut model = self.take_model()?;
        model.learner.set_corrections(grammar.corrections().clone());
        self.save(model, grammar)
    }
}

#[tonic::async_trait(?Send)]
impl Planner for Opened {
    async fn settings(&mut self) -> Result<proto::Settings> {
        Ok((&self.decoded(ModelFile::summary)?.settings).into())
    }

    async fn describe(&mut self) -> Result<proto::Model> {
        Ok(wire::describe(&self.path.to_string_lossy(), &self.decoded(ModelFile::summary)?, &self.grammar))
    }

    async fn report(&mut self) -> Result<Option<proto::Report>> {
        Ok(Some(wire::report(self.model()?, &self.grammar, usize::MAX)))
    }

    async fn snapshot(&mut self) -> Result<ModelFile> {
        self.decoded(|file| ModelFile::from_bytes(file.as_bytes().to_vec()))
    }

    async fn add(&mut self, new_entities: Entities, examples: Vec<Annotated>, tolerance: Tolerance) -> Result<usize> {
        let (mut model, offered) = (self.take_model()?, examples.len());
        let mut entities = model.learner.entities().clone();
        entities.extend(new_entities);
        if entities != *model.learner.entities() {
            model.learner.reconfigure(model.learner.settings().clone(), entities)?;
        }
        let refused = learning::add(&mut model, examples);
        tolerance.refused(&refused)?;
        let grammar = model.learner.publish();
        self.save(model, grammar).map(|()| offered - refused.len())
    }

    async fn generate(
        &mut self,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> Result<Vec<proto::GenerateResult>> {
        Ok(self.generator.generate_batch(&self.grammar, inputs, &options.try_into()?).await)
    }

    async fn evaluate(
        &mut self,
        examples: Vec<Annotated>,
        options: GenerateOptions,
        worst_count: i32,
    ) -> Result<proto::Evaluation> {
        let (options, worst_count) = (options.try_into()?, worst_count as usize);
        Ok(evaluation::evaluate(&self.generator, &self.grammar, examples, &options, worst_count).await?)
    }

    async fn explain(&mut self, input: GenerateInput, options: GenerateOptions) -> Result<proto::ExplainResponse> {
        let input = wire::input_from_wire(input.plan, input.context, self.grammar.fields())?;
        let response = inspection::explain(&self.generator, &self.grammar, input, options.try_into()?).await?;
        Ok(self.subject()?.annotate(response))
    }

    async fn rules(&mut self, label: String, words: String) -> Result<Vec<proto::Rule>> {
        let found = self.subject()?.search(&label, &words);
        Ok(found.iter().map(|rule| wire::rule_to_wire(rule, LISTED_EXAMPLES)).collect())
    }

    async fn rule(&mut self, rule_id: String) -> Result<proto::GetRuleResponse> {
        Ok(self.subject()?.rule(&rule_id)?)
    }

    async fn export_grammar(&mut self, format: proto::GrammarFormat) -> Result<Vec<u8>> {
        Ok(self.subject()?.export(format)?.into_bytes())
    }

    async fn gaps(&mut self, inputs: Vec<GenerateInput>, pick_count: i32) -> Result<proto::FindGapsResponse> {
        let request = proto::FindGapsRequest { model: String::new(), pick_count, inputs };
        Ok(inspection::find_gaps(&self.grammar, request, Interrupt::default())?)
    }

    async fn preview(
        &mut self,
        after: After,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> Result<proto::PreviewResponse> {
        let after = Arc::new(match after {
            After::Correction(correction) => self.corrected(correction).await?.0,
            After::DraftRuleFile(_) => anyhow::bail!("this engine has no rule files"),
            After::OtherModel(path) => model_file::read(Path::new(&path), |file| file.grammar())?,
        });
        let inputs = if inputs.is_empty() { inspection::example_inputs(self.model()?) } else { inputs };
        Ok(inspection::compare(&self.generator, [&self.grammar, &after], inputs, options).await?)
    }

    async fn correct(&mut self, correction: proto::Correction) -> Result<proto::Correction> {
        let (grammar, stored) = self.corrected(correction).await?;
        self.save_corrections(grammar).map(|()| stored)
    }

    async fn corrections(&mut self) -> Result<Vec<proto::Correction>> {
        Ok(self.grammar.corrections().iter().map(Into::into).collect())
    }

    async fn undo(&mut self, ids: Vec<i64>) -> Result<()> {
        let mut corrections = self.grammar.corrections().clone();
        ids.into_iter().for_each(|id| _ = corrections.remove(CorrectionId(id as u64)));
        self.save_corrections(Grammar::clone(&self.grammar).with_corrections(corrections))
    }

    async fn sentences(&mut self, inputs: Vec<GenerateInput>) -> Result<proto::ListSentencesResponse> {
        Ok(match inputs.is_empty() {
            true => inspection::sentences_of(self.model()?, &self.grammar)?,
            false => inspection::sentences_for(&self.grammar, inputs)?,
        })
    }

    async fn judge(&mut self, sentences: Vec<proto::Sentence>) -> Result<proto::JudgeSentencesResponse> {
        self.save_corrections(inspection::judge_sentences(&self.grammar, sentences)?)?;
        Ok(inspection::verdict_counts(&self.grammar, self.model()?.revision as i64))
    }
}
