//! The planner's end of the wire: texts to logical forms before learning, and logical forms to texts after decoding.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;

use anyhow::Context;
use futures_util::{StreamExt, TryStreamExt, stream};
use sentplan_rules::Output;
use sentplan_tree::{Dialect, Entities, Example, Kind, LogicalForm, Tree, field};
use tonic::{Code, Status};

use super::fit;
use crate::client::{self, Connection};
use crate::proto::realize_input::Form;
use crate::proto::realizer_service_client::RealizerServiceClient;
use crate::{proto, wire};

/// How many parses of a sentence are compared with its plan.
const PARSES: i32 = 100;
const TEXTS_IN_FLIGHT: usize = 16;

/// The flags of a command that can use a realizer.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Realizer options")]
pub struct RealizerOptions {
    /// A realizer service, which parses texts to OpenCCG logical forms and realizes them: HOST:PORT or https://HOST:PORT
    #[arg(long, env = "SENTPLAN_REALIZER", value_name = "ADDRESS")]
    realizer: Option<String>,

    /// Which of the realizer's grammars to use, if it has several
    #[arg(long, env = "SENTPLAN_REALIZER_GRAMMAR", value_name = "NAME")]
    realizer_grammar: Option<String>,

    /// The realizer's bearer token
    #[arg(long, env = "SENTPLAN_REALIZER_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    realizer_token: Option<String>,

    /// Reach the realizer over TLS, trusting only this PEM certificate authority
    #[arg(long, env = "SENTPLAN_REALIZER_CA", value_name = "FILE")]
    realizer_ca: Option<PathBuf>,
}

impl RealizerOptions {
    pub fn is_given(&self) -> bool {
        self.realizer.is_some()
    }

    /// `None` without `--realizer`. Nothing is sent yet, so a planner can start before its realizer.
    pub fn connect(&self) -> anyhow::Result<Option<RemoteRealizer>> {
        let Some(address) = self.realizer.clone() else { return Ok(None) };
        let token = self.realizer_token.as_deref().map(str::trim);
        let connection = client::connect(&address, token, self.realizer_ca.as_deref()).context("--realizer")?;
        let client = RealizerServiceClient::new(connection).max_decoding_message_size(usize::MAX);
        Ok(Some(RemoteRealizer { client, address, grammar: self.realizer_grammar.clone().unwrap_or_default() }))
    }
}

/// One grammar of a realizer service.
#[derive(Clone)]
pub struct RemoteRealizer {
    client: RealizerServiceClient<Connection>,
    address: String,
    grammar: String,
}

/// The logical form of an example's text, or why it has none.
pub type Parse = Result<LogicalForm, String>;

impl RemoteRealizer {
    /// A parse for each example that is given and has a text but no logical form. Only the realizer's own failure is
    /// an error.
    pub async fn parse_all(
        &self,
        examples: Vec<Option<&Example>>,
        entities: &Entities,
    ) -> Result<Vec<Option<Parse>>, Status> {
        let parses: Vec<_> = examples.into_iter().map(|example| self.parse(example, entities)).collect();
        stream::iter(parses).buffered(TEXTS_IN_FLIGHT).try_collect().await
    }

    async fn parse(&self, example: Option<&Example>, entities: &Entities) -> Result<Option<Parse>, Status> {
        let Some(Example { plan, text: Some(text), logical_form: None, .. }) = example else { return Ok(None) };
        let (grammar, names) = (self.grammar.clone(), names(plan, entities, text));
        let request = proto::ParseRequest { grammar, text: text.clone(), names, n_best: PARSES };
        let parse = match self.client.clone().parse(request).await {
            Ok(response) => best_fit(plan, response.into_inner().sentences),
            Err(status) if blames_input(&status) => Err(status.message().to_owned()),
            Err(status) => return Err(self.outage(&status)),
        };
        Ok(Some(parse.map_err(|cause| format!("cannot parse the text: {cause}"))))
    }

    /// Up to `wordings` outputs with a text for each candidate that can be said, in order. If none can, the error is
    /// that of the first.
    pub async fn realize(&self, candidates: Vec<Output>, wordings: usize) -> Result<Vec<Output>, Status> {
        let input = |candidate: &Output| proto::RealizeInput {
            form: candidate.logical_form.clone().map(|form| Form::LogicalForm((&without_idle_ids(form)).into())),
        };
        let (grammar, inputs) = (self.grammar.clone(), candidates.iter().map(input).collect());
        let request = proto::BatchRealizeRequest { grammar, inputs, n_best: wordings as i32 };
        let results = match self.client.clone().batch_realize(request).await {
            Ok(response) => response.into_inner().results,
            Err(status) if blames_input(&status) => return Err(unrealized((&status).into())),
            Err(status) => return Err(self.outage(&status)),
        };

        let (mut outputs, mut errors) = (Vec::new(), Vec::new());
        for (candidate, result) in candidates.into_iter().zip(results) {
            errors.extend(result.error);
            // The realizer's scores favour short texts, so they only rank the wordings of one logical form.
            let best = result.realizations.first().map_or(0.0, |realization| realization.score);
            for realization in result.realizations {
                let mut output = candidate.clone();
                (output.text, output.score) = (Some(realization.text), candidate.score + realization.score - best);
                outputs.push(output);
            }
        }
        if !outputs.is_empty() {
            return Ok(outputs);
        }
        Err(match errors.into_iter().next() {
            Some(error) if error.code == Code::Unavailable as i32 => self.outage(&Status::unavailable(error.message)),
            Some(error) => unrealized(error),
            None => self.outage(&Status::internal("it gave neither a text nor an error")),
        })
    }

    /// The realizer's code is not passed on: a caller would take UNAUTHENTICATED or NOT_FOUND to be about its own call.
    fn outage(&self, status: &Status) -> Status {
        let causes = std::iter::successors(status.source(), |&cause| cause.source());
        let cause = causes.last().map_or_else(|| status.message().to_owned(), ToString::to_string);
        let (code, reason, advice) = match status.code() {
            Code::Unauthenticated | Code::PermissionDenied => refusal("; check --realizer-token"),
            Code::NotFound => refusal("; check --realizer-grammar"),
            Code::Unimplemented => refusal("no realizer service is there; check --realizer"),
            _ => (Code::Unavailable, "REALIZER_UNAVAILABLE", ""),
        };
        wire::status(code, reason, format!("cannot use the realizer at {}: {cause}{advice}", self.address), [])
    }
}

/// The decoder numbers nodes through the whole text, which would hide from the realizer that candidates share sentences.
fn without_idle_ids(mut form: LogicalForm) -> LogicalForm {
    let references = form.tree.descendants().filter(|node| node.kind == Kind::Reference);
    let targets: BTreeSet<_> = references.map(|reference| reference.label.clone()).collect();
    let mut pending = vec![&mut form.tree];
    while let Some(node) = pending.pop() {
        node.fields.retain(|(name, value)| name != field::ID || targets.contains(value));
        pending.extend(&mut node.children);
    }
    form
}

fn refusal(advice: &str) -> (Code, &str, &str) {
    (Code::FailedPrecondition, "REALIZER_REFUSED", advice)
}

/// Whether other inputs may still succeed. A lost connection can have these codes too, but has a source.
fn blames_input(status: &Status) -> bool {
    let codes = [Code::InvalidArgument, Code::OutOfRange, Code::ResourceExhausted, Code::Aborted];
    codes.contains(&status.code()) && status.source().is_none()
}

fn unrealized(error: proto::Error) -> Status {
    let message = format!("no logical form of the plan could be realized; in the best, {}", error.message);
    wire::status(error.code.into(), &error.reason, message, error.metadata)
}

/// The spellings of the plan's values that occur in the text.
fn names(plan: &Tree, entities: &Entities, text: &str) -> Vec<String> {
    let mut names = BTreeSet::new();
    for value in plan.descendants().filter(|node| node.kind == Kind::Value) {
        let fields = value.fields.iter().chain(entities.get(&value.label).into_iter().flatten());
        names.extend(fields.filter(|(name, _)| name == field::TEXT).map(|(_, spelling)| spelling));
        names.insert(&value.label);
    }
    names.into_iter().filter(|name| text.contains(*name)).take(wire::MAX_BATCH).cloned().collect()
}

fn best_fit(plan: &Tree, sentences: Vec<proto::ParsedSentence>) -> Parse {
    let mut chosen = Vec::new();
    for sentence in sentences {
        let mut parses = Vec::new();
        for parse in sentence.parses {
            parses.extend(LogicalForm::try_from(parse).map_err(|invalid| invalid.to_string())?.tree.children);
        }
        chosen.push(fit::best_parse(plan, parses).ok_or("the realizer gave a sentence no parse")?);
    }
    Ok(LogicalForm::new(Dialect::OpenCcg, chosen))
}
