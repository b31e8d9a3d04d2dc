//! A model that is looked into or corrected, in a file or on a server.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use futures_util::{TryStreamExt, stream};
use sentplan_engine::{Correction, CorrectionId, Grammar};
use sentplan_store::{Model, ModelFile};
use tonic::{Code, Status};

use super::model_file;
use super::remote::{RemoteModel, RemoteOptions, all_pages, warn_of_unused_realizer};
use crate::generation::Generator;
use crate::inspection::{self, LISTED_EXAMPLES, Subject};
use crate::proto::{self, GenerateInput, GenerateOptions, preview_request::After};
use crate::realizer::remote::RealizerOptions;
use crate::wire::{self, MAX_BATCH};

pub enum Inspected {
    Local(Box<Local>),
    Remote(Box<RemoteModel>),
}

pub struct Local {
    path: PathBuf,
    file: ModelFile,
    model: Model,
    grammar: Arc<Grammar>,
    generator: Generator,
}

impl Local {
    fn subject(&self) -> Subject<'_> {
        Subject { grammar: &self.grammar, model: Some(&self.model) }
    }

    async fn corrected(&self, sent: proto::Correction) -> Result<(Grammar, proto::Correction), Status> {
        let mut correction = wire::correction_from_wire(Some(sent))?;
        if let (Correction::Say(example), Some(realizer)) = (&mut correction, self.generator.realizer())
            && self.grammar.dialect() == sentplan_tree::Dialect::OpenCcg
        {
            let parse =
                realizer.parse_all(vec![Some(&**example)], self.model.learner.entities()).await?.pop().flatten();
            let parse =
                parse.transpose().map_err(|cause| wire::status(Code::InvalidArgument, "INVALID_EXAMPLE", cause, []))?;
            example.logical_form = parse.or(example.logical_form.take());
        }
        inspection::correct(&self.model, &self.grammar, correction)
    }

    fn save(&mut self, grammar: &Grammar) -> anyhow::Result<()> {
        self.model.learner.set_corrections(grammar.corrections().clone());
        self.model.revision += 1;
        let written = ModelFile::new(&self.model, grammar).and_then(|file| file.replace(&self.path, &self.file));
        written.with_context(model_file::cannot_write(&self.path))
    }
}

impl Inspected {
    pub fn open(path: &Path, remote: &RemoteOptions, realizer: Option<&RealizerOptions>) -> anyhow::Result<Self> {
        if let Some(remote) = remote.model(path)? {
            realizer.into_iter().for_each(warn_of_unused_realizer);
            return Ok(Self::Remote(Box::new(remote)));
        }
        let (model, grammar, file) = model_file::read(path, |file| Ok((file.model()?, file.grammar()?, file)))?;
        let generator = Generator::new(realizer.map(RealizerOptions::connect).transpose()?.flatten());
        Ok(Self::Local(Box::new(Local { path: path.to_owned(), file, model, grammar: grammar.into(), generator })))
    }

    pub async fn explain(
        &mut self,
        input: GenerateInput,
        options: GenerateOptions,
    ) -> Result<proto::ExplainResponse, Status> {
        let GenerateInput { plan, context } = input;
        match self {
            Self::Local(local) => {
                let input = (wire::plan_from_wire(plan)?, context);
                let response =
                    inspection::explain(&local.generator, &local.grammar, input, options.try_into()?).await?;
                Ok(local.subject().annotate(response))
            }
            Self::Remote(remote) => {
                let request =
                    proto::ExplainRequest { model: remote.name.clone(), plan, context, options: Some(options) };
                Ok(remote.client.explain(request).await?.into_inner())
            }
        }
    }

    pub async fn rules(&mut self, label: String, words: String) -> Result<Vec<proto::Rule>, Status> {
        let remote = match self {
            Self::Local(local) => {
                return Ok(local
                    .subject()
                    .search(&label, &words)
                    .iter()
                    .map(|it| wire::rule_to_wire(it, LISTED_EXAMPLES))
                    .collect());
            }
            Self::Remote(remote) => remote,
        };
        let (model, page_size) = (remote.name.clone(), MAX_BATCH as i32);
        let first = proto::ListRulesRequest { model, label, words, page_size, page_token: String::new() };
        all_pages(async |page_token| {
            let request = proto::ListRulesRequest { page_token, ..first.clone() };
            let page = remote.client.list_rules(request).await?.into_inner();
            Ok((page.rules, page.next_page_token))
        })
        .await
    }

    pub async fn rule(&mut self, rule_id: String) -> Result<proto::GetRuleResponse, Status> {
        match self {
            Self::Local(local) => local.subject().rule(&rule_id),
            Self::Remote(remote) => Ok(remote
                .client
                .get_rule(proto::GetRuleRequest { model: remote.name.clone(), rule_id })
                .await?
                .into_inner()),
        }
    }

    pub async fn export(&mut self, format: proto::GrammarFormat) -> Result<Vec<u8>, Status> {
        match self {
            Self::Local(local) => local.subject().export(format).map(String::into_bytes),
            Self::Remote(remote) => {
                let request = proto::ExportGrammarRequest { model: remote.name.clone(), format: format.into() };
                remote.client.export_grammar(request).await?.into_inner().map_ok(|part| part.chunk).try_concat().await
            }
        }
    }

    pub async fn grammar(&mut self) -> anyhow::Result<Arc<Grammar>> {
        match self {
            Self::Local(local) => Ok(local.grammar.clone()),
            Self::Remote(remote) => Ok(remote.export().await?.grammar()?.into()),
        }
    }

    pub async fn gaps(
        &mut self,
        inputs: Vec<GenerateInput>,
        pick_count: i32,
    ) -> Result<proto::FindGapsResponse, Status> {
        let request = |model: &str, inputs| proto::FindGapsRequest { model: model.to_owned(), pick_count, inputs };
        match self {
            Self::Local(local) => inspection::find_gaps(&local.grammar, request("", inputs)),
            Self::Remote(remote) => {
                let batches = [Vec::new()].into_iter().chain(wire::batches(inputs));
                let requests: Vec<_> = batches.map(|inputs| request(&remote.name, inputs)).collect();
                Ok(remote.client.find_gaps(stream::iter(requests)).await?.into_inner())
            }
        }
    }

    pub async fn preview(
        &mut self,
        after: After,
        inputs: Vec<GenerateInput>,
        options: GenerateOptions,
    ) -> anyhow::Result<proto::PreviewResponse> {
        match self {
            Self::Local(local) => {
                let after = Arc::new(match after {
                    After::Correction(correction) => local.corrected(correction).await?.0,
                    After::OtherModel(path) => model_file::read(Path::new(&path), |file| file.grammar())?,
                });
                let inputs = if inputs.is_empty() { inspection::example_inputs(&local.model) } else { inputs };
                Ok(inspection::compare(&local.generator, [&local.grammar, &after], inputs, options).await?)
            }
            Self::Remote(remote) => {
                let mut batches: Vec<_> = wire::batches(inputs).collect();
                batches.resize(batches.len().max(1), Vec::new());
                let mut whole = proto::PreviewResponse::default();
                for inputs in batches {
                    let (model, after, options) = (remote.name.clone(), Some(after.clone()), Some(options.clone()));
                    let part = remote
                        .client
                        .preview(proto::PreviewRequest { model, after, inputs, options })
                        .await?
                        .into_inner();
                    let moved = |change: proto::TextChange| proto::TextChange {
                        index: change.index + whole.plan_count,
                        ..change
                    };
                    let changes: Vec<_> = part.changes.into_iter().map(moved).collect();
                    whole.changes.extend(changes);
                    whole.plan_count += part.plan_count;
                }
                Ok(whole)
            }
        }
    }

    pub async fn correct(&mut self, correction: proto::Correction) -> anyhow::Result<proto::Correction> {
        match self {
            Self::Local(local) => {
                let (grammar, stored) = local.corrected(correction).await?;
                local.save(&grammar).map(|()| stored)
            }
            Self::Remote(remote) => {
                let request = proto::AddCorrectionRequest {
                    model: remote.name.clone(),
                    correction: Some(correction),
                    expected_revision: 0,
                };
                Ok(remote.client.add_correction(request).await?.into_inner().correction.unwrap_or_default())
            }
        }
    }

    pub async fn corrections(&mut self) -> Result<Vec<proto::Correction>, Status> {
        let remote = match self {
            Self::Local(local) => return Ok(local.grammar.corrections().iter().map(Into::into).collect()),
            Self::Remote(remote) => remote,
        };
        all_pages(async |page_token| {
            let request = proto::ListCorrectionsRequest { model: remote.name.clone(), page_size: 0, page_token };
            let page = remote.client.list_corrections(request).await?.into_inner();
            Ok((page.corrections, page.next_page_token))
        })
        .await
    }

    /// Undoes all of these corrections or, if the model lacks one, none.
    pub async fn undo(&mut self, ids: Vec<i64>) -> anyhow::Result<()> {
        let held = self.corrections().await?;
        if let Some(id) = ids.iter().find(|&&id| held.iter().all(|correction| correction.id != id)) {
            bail!("the model has no correction {id}");
        }
        match self {
            Self::Local(local) => {
                let mut corrections = local.grammar.corrections().clone();
                ids.into_iter().for_each(|id| _ = corrections.remove(CorrectionId(id as u64)));
                local.save(&Grammar::clone(&local.grammar).with_corrections(corrections))
            }
            Self::Remote(remote) => {
                let request = proto::DeleteCorrectionsRequest { model: remote.name.clone(), ids };
                Ok(remote.client.delete_corrections(request).await.map(drop)?)
            }
        }
    }
}
