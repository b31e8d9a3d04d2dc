//! The calls of `RealizerService`.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use dashmap::DashMap;
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use sentplan_formats::parse_openccg;
use sentplan_tree::{Dialect, LogicalForm, Tree};
use tokio::sync::OnceCell;
use tonic::{Code, Request, Response, Status};

use super::failure::Failure;
use super::openccg::{Grammar, Written};
use crate::proto::realize_input::Form;
use crate::proto::realizer_service_server::RealizerService;
use crate::proto::{self, Realization};
use crate::wire::{self, Invalid, MAX_BATCH, MAX_N_BEST, check_limit};

const MAX_BATCH_REALIZATIONS: usize = 10_000;
const MAX_TEXT_BYTES: usize = 20_000;

pub struct Realizer {
    grammars: BTreeMap<String, Grammar>,
}

impl Realizer {
    pub fn new(grammars: BTreeMap<String, Grammar>) -> Self {
        Self { grammars }
    }

    fn grammar(&self, name: &str) -> Result<&Grammar, Status> {
        let only = self.grammars.values().next().filter(|_| name.is_empty() && self.grammars.len() == 1);
        self.grammars.get(name).or(only).ok_or_else(|| {
            let known = self.grammars.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let message = match name {
                "" => format!("name one of the realizer's grammars: {known}"),
                _ => format!("the realizer has no grammar {name:?}, only: {known}"),
            };
            wire::status(Code::NotFound, "GRAMMAR_NOT_FOUND", message, [])
        })
    }
}

#[tonic::async_trait]
impl RealizerService for Realizer {
    async fn list_grammars(
        &self,
        _: Request<proto::ListGrammarsRequest>,
    ) -> Result<Response<proto::ListGrammarsResponse>, Status> {
        let describe = |(name, grammar): (&String, &Grammar)| proto::RealizerGrammar {
            name: name.clone(),
            dialect: proto::Dialect::Openccg.into(),
            has_language_model: grammar.has_language_model(),
        };
        Ok(Response::new(proto::ListGrammarsResponse { grammars: self.grammars.iter().map(describe).collect() }))
    }

    async fn realize(
        &self,
        request: Request<proto::RealizeRequest>,
    ) -> Result<Response<proto::RealizeResponse>, Status> {
        let request = request.into_inner();
        let grammar = self.grammar(&request.grammar)?;
        let call = Call::new(grammar, n_best(request.n_best)?);
        let realizations = call.realize(request.input.unwrap_or_default()).await?;
        Ok(Response::new(proto::RealizeResponse { realizations }))
    }

    async fn batch_realize(
        &self,
        request: Request<proto::BatchRealizeRequest>,
    ) -> Result<Response<proto::BatchRealizeResponse>, Status> {
        let request = request.into_inner();
        let (grammar, count) = (self.grammar(&request.grammar)?, n_best(request.n_best)?);
        check_limit("the number of inputs", request.inputs.len(), MAX_BATCH.min(MAX_BATCH_REALIZATIONS / count))?;
        let call = Call::new(grammar, count);
        // The batch queues no more than keeps the workers busy, so that other callers do not wait for all of it.
        let results = stream::iter(request.inputs)
            .map(|input| call.realize(input))
            .buffered(4 * grammar.workers())
            .map(|outcome| match outcome {
                Ok(realizations) => proto::RealizeResult { realizations, error: None },
                Err(status) => proto::RealizeResult { realizations: Vec::new(), error: Some((&status).into()) },
            });
        Ok(Response::new(proto::BatchRealizeResponse { results: results.collect().await }))
    }

    async fn parse(&self, request: Request<proto::ParseRequest>) -> Result<Response<proto::ParseResponse>, Status> {
        let request = request.into_inner();
        let (grammar, count) = (self.grammar(&request.grammar)?, n_best(request.n_best)?);
        check_limit("the text's size in bytes", request.text.len(), MAX_TEXT_BYTES)?;
        check_limit("the number of names", request.names.len(), MAX_BATCH)?;
        let sentences = grammar.sentences(&request.text, &request.names);
        let readings = each_sentence(sentences.iter().map(|tokens| grammar.parse(tokens, count)).collect()).await?;
        let to_wire = |parse| proto::LogicalForm::from(&LogicalForm::new(Dialect::OpenCcg, vec![parse]));
        let sentences = readings
            .into_iter()
            .map(|parses| proto::ParsedSentence { parses: parses.into_iter().map(to_wire).collect() });
        Ok(Response::new(proto::ParseResponse { sentences: sentences.collect() }))
    }
}

/// The realizing done for one call. A planner's candidates share most of their sentences, and each is realized once.
struct Call<'a> {
    grammar: &'a Grammar,
    count: usize,
    sentences: DashMap<Written, Arc<OnceCell<Realized>>>,
}

type Realized = Result<Vec<Realization>, Failure>;

impl<'a> Call<'a> {
    fn new(grammar: &'a Grammar, count: usize) -> Self {
        Self { grammar, count, sentences: DashMap::new() }
    }

    async fn realize(&self, input: proto::RealizeInput) -> Result<Vec<Realization>, Status> {
        let form = match input.form {
            Some(Form::LogicalForm(form)) => LogicalForm::try_from(form)?,
            Some(Form::Written(xml)) => parse_openccg("the input", &xml).map_err(|fault| Invalid(fault.to_string()))?,
            None => return Err(Invalid("the input has no logical form".into()).into()),
        };
        if form.dialect != Dialect::OpenCcg {
            return Err(Invalid(format!("the grammar takes the OpenCCG dialect, not {:?}", form.dialect)).into());
        }
        let sentences =
            each_sentence(form.tree.children.iter().map(|sentence| self.sentence(sentence)).collect()).await?;
        let texts = sentences.into_iter().reduce(|start, next| best_continuations(&start, &next, self.count));
        Ok(texts.unwrap_or_default())
    }

    async fn sentence(&self, sentence: &Tree) -> Realized {
        let written = self.grammar.write(sentence)?;
        let outcome = self.sentences.entry(written.clone()).or_default().clone();
        outcome.get_or_init(|| self.grammar.realize(&written, self.count)).await.clone()
    }
}

/// Runs the sentences side by side. The failure reported is that of the first in the text, not the first in time.
async fn each_sentence<T>(work: Vec<impl Future<Output = Result<T, Failure>>>) -> Result<Vec<T>, Status> {
    let outcomes = join_all(work).await;
    if outcomes.is_empty() {
        return Err(Invalid("the input has no sentence".into()).into());
    }
    let located = |(index, outcome): (usize, Result<T, Failure>)| outcome.map_err(|why| why.in_sentence(index));
    outcomes.into_iter().enumerate().map(located).collect()
}

/// Scores add up, so the best texts begin with the best beginnings, and cutting after each sentence loses none.
fn best_continuations(starts: &[Realization], sentences: &[Realization], count: usize) -> Vec<Realization> {
    let mut texts = Vec::new();
    for start in starts {
        texts.extend(sentences.iter().map(|sentence| Realization {
            text: format!("{} {}", start.text, sentence.text),
            score: start.score + sentence.score,
        }));
    }
    texts.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = HashSet::new();
    texts.into_iter().filter(|realization| seen.insert(realization.text.clone())).take(count).collect()
}

fn n_best(requested: i32) -> Result<usize, Status> {
    Ok(wire::count("n_best", requested, MAX_N_BEST)?.max(1))
}
