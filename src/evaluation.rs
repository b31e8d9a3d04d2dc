//! Scoring a grammar against test examples.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use sentplan_engine::Grammar;
use sentplan_metrics::{corpus_bleu, corpus_chrf, sentence_chrf};
use sentplan_tree::Kind;
use tonic::{Code, Status};

use crate::generation::Generator;
use crate::proto;
use crate::threads::{self, cores};
use crate::wire::{self, Annotated, GenerateOptions};

/// A distinct plan and context.
struct Case {
    first: Annotated,
    references: Vec<String>,
}

/// A case, with the best output for it or the reason why there is none.
struct Trial {
    case: Case,
    outcome: Result<proto::Output, Status>,
}

impl Trial {
    fn text(&self) -> &str {
        self.outcome.as_ref().map_or("", |output| output.text())
    }
}

pub async fn evaluate(
    generator: &Generator,
    grammar: &Arc<Grammar>,
    examples: Vec<Annotated>,
    options: &GenerateOptions,
    worst_count: usize,
) -> Result<proto::Evaluation, Status> {
    let cases = threads::blocking(move || Ok(cases(examples))).await?;
    let trials = stream::iter(cases).map(|case| async move {
        let (example, _) = &case.first;
        match generator.generate(grammar, example.plan.clone(), example.context.clone(), options).await {
            Ok(mut outputs) => Ok(Trial { case, outcome: Ok(outputs.swap_remove(0)) }),
            // What is no fault of the plan, such as a missing realizer, would make every score meaningless.
            Err(status) if matches!(status.code(), Code::FailedPrecondition | Code::Unavailable) => Err(status),
            Err(status) => Ok(Trial { case, outcome: Err(status) }),
        }
    });
    let trials: Vec<_> = trials.buffered(cores()).try_collect().await?;
    let has_texts = options.wants_text && trials.iter().any(|trial| !trial.case.references.is_empty());
    threads::blocking(move || Ok(score(&trials, has_texts, worst_count))).await
}

fn cases(examples: Vec<Annotated>) -> Vec<Case> {
    let mut cases = IndexMap::new();
    for first in examples {
        let (key, text) = ((first.0.plan.clone(), first.0.context.clone()), first.0.text.clone());
        cases.entry(key).or_insert(Case { first, references: Vec::new() }).references.extend(text);
    }
    cases.into_values().collect()
}

fn score(trials: &[Trial], has_texts: bool, worst_count: usize) -> proto::Evaluation {
    let outputs = || trials.iter().filter_map(|trial| trial.outcome.as_ref().ok());
    let mut outcomes = BTreeMap::new();
    for value in outputs().flat_map(|output| &output.values) {
        *outcomes.entry(value.outcome).or_default() += 1;
    }
    let nodes = trials.iter().flat_map(|trial| trial.case.first.0.plan.descendants());
    let pairs = || trials.iter().map(|trial| (trial.text(), &trial.case.references));
    proto::Evaluation {
        plan_count: trials.len() as i32,
        answered_count: outputs().count() as i32,
        backed_off_count: outputs().filter(|output| !output.back_offs.is_empty()).count() as i32,
        value_count: nodes.filter(|node| node.kind == Kind::Value).count() as i32,
        outcomes: outcomes.into_iter().map(|(outcome, count)| proto::OutcomeCount { outcome, count }).collect(),
        bleu: has_texts.then(|| corpus_bleu(pairs())),
        chrf: has_texts.then(|| corpus_chrf(pairs())),
        worst: worst(trials, has_texts, worst_count),
    }
}

fn worst(trials: &[Trial], has_texts: bool, count: usize) -> Vec<proto::ScoredOutput> {
    let judged = trials.iter().filter(|trial| trial.outcome.is_err() || has_texts && !trial.case.references.is_empty());
    let mut scored: Vec<_> = judged.map(|trial| (trial, sentence_chrf(trial.text(), &trial.case.references))).collect();
    scored.sort_by(|(a, a_chrf), (b, b_chrf)| a.outcome.is_ok().cmp(&b.outcome.is_ok()).then(a_chrf.total_cmp(b_chrf)));
    let present = |(trial, chrf): (&Trial, f64)| proto::ScoredOutput {
        example: Some(wire::example_to_wire(&trial.case.first.0, &trial.case.first.1)),
        text: trial.text().to_owned(),
        chrf,
        error: trial.outcome.as_ref().err().map(Into::into),
    };
    scored.into_iter().take(count).map(present).collect()
}
