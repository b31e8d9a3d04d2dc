//! Scoring a grammar against test examples.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use sentplan_engine::{Audit, Grammar};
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
    /// Of the output's text, if it has one.
    audit: Option<Audit>,
}

impl Trial {
    fn text(&self) -> &str {
        self.outcome.as_ref().map_or("", |output| output.text())
    }

    /// Only where there is no text to look in is the derivation believed.
    fn said_count(&self) -> usize {
        let values = self.outcome.iter().flat_map(|output| &output.values);
        match &self.audit {
            Some(audit) => audit.owed.saturating_sub(audit.missing.len()),
            None => values.filter(|value| value.outcome() != proto::Outcome::Silent).count(),
        }
    }

    fn is_faulted(&self) -> bool {
        self.audit.as_ref().is_some_and(|audit| !audit.missing.is_empty() || !audit.unexplained.is_empty())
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
            Ok(mut outputs) => {
                let (grammar, best) = (grammar.clone(), outputs.swap_remove(0));
                threads::blocking(move || audited(&grammar, case, best)).await
            }
            // What is no fault of the plan, such as a missing realizer, would make every score meaningless.
            Err(status) if matches!(status.code(), Code::FailedPrecondition | Code::Unavailable) => Err(status),
            Err(status) => Ok(Trial { case, outcome: Err(status), audit: None }),
        }
    });
    let trials: Vec<_> = trials.buffered(cores()).try_collect().await?;
    let wants_text = options.wants_text;
    threads::blocking(move || Ok(score(&trials, wants_text, worst_count))).await
}

fn audited(grammar: &Grammar, case: Case, output: proto::Output) -> Result<Trial, Status> {
    let (example, _) = &case.first;
    let audit = output.text.as_ref().map(|text| grammar.audit(&example.plan, &example.context, text)).transpose();
    let audit = audit.map_err(|error| wire::generation_failure(&error, error.to_string()))?;
    Ok(Trial { case, outcome: Ok(output), audit })
}

fn cases(examples: Vec<Annotated>) -> Vec<Case> {
    let mut cases = IndexMap::new();
    for first in examples {
        let (key, text) = ((first.0.plan.clone(), first.0.context.clone()), first.0.text.clone());
        cases.entry(key).or_insert(Case { first, references: Vec::new() }).references.extend(text);
    }
    cases.into_values().collect()
}

fn tally(numbers: impl Iterator<Item = i32>) -> impl DoubleEndedIterator<Item = (i32, i32)> {
    let mut counts = BTreeMap::new();
    numbers.for_each(|number| *counts.entry(number).or_default() += 1);
    counts.into_iter()
}

fn score(trials: &[Trial], wants_text: bool, worst_count: usize) -> proto::Evaluation {
    let has_texts = wants_text && trials.iter().any(|trial| !trial.case.references.is_empty());
    let outputs = || trials.iter().filter_map(|trial| trial.outcome.as_ref().ok());
    let outcomes = tally(outputs().flat_map(|output| &output.values).map(|value| value.outcome));
    let trusts = tally(outputs().map(|output| output.trust)).rev();
    let unexplained = trials.iter().flat_map(|trial| &trial.audit).filter(|audit| !audit.unexplained.is_empty());
    let nodes = trials.iter().flat_map(|trial| trial.case.first.0.plan.descendants());
    let pairs = || trials.iter().map(|trial| (trial.text(), &trial.case.references));
    proto::Evaluation {
        plan_count: trials.len() as i32,
        answered_count: outputs().count() as i32,
        backed_off_count: outputs().filter(|output| !output.back_offs.is_empty()).count() as i32,
        value_count: nodes.filter(|node| node.kind == Kind::Value).count() as i32,
        outcomes: outcomes.map(|(outcome, count)| proto::OutcomeCount { outcome, count }).collect(),
        bleu: has_texts.then(|| corpus_bleu(pairs())),
        chrf: has_texts.then(|| corpus_chrf(pairs())),
        worst: worst(trials, has_texts, worst_count),
        said_count: trials.iter().map(Trial::said_count).sum::<usize>() as i32,
        unexplained_count: wants_text.then(|| unexplained.count() as i32),
        trusts: trusts.map(|(trust, count)| proto::TrustCount { trust, count }).collect(),
        ..Default::default()
    }
}

fn worst(trials: &[Trial], has_texts: bool, count: usize) -> Vec<proto::ScoredOutput> {
    let rank = |trial: &Trial| (trial.outcome.is_ok(), !trial.is_faulted());
    let has_score = |trial: &Trial| has_texts && !trial.case.references.is_empty();
    let judged = trials.iter().filter(|trial| trial.outcome.is_err() || trial.is_faulted() || has_score(trial));
    let mut scored: Vec<_> = judged.map(|trial| (trial, sentence_chrf(trial.text(), &trial.case.references))).collect();
    scored.sort_by(|(a, a_chrf), (b, b_chrf)| rank(a).cmp(&rank(b)).then(a_chrf.total_cmp(b_chrf)));
    let present = |(trial, chrf): (&Trial, f64)| proto::ScoredOutput {
        example: Some(wire::example_to_wire(&trial.case.first.0, &trial.case.first.1)),
        text: trial.text().to_owned(),
        chrf,
        error: trial.outcome.as_ref().err().map(Into::into),
        missing: trial.audit.iter().flat_map(|audit| audit.missing.clone()).collect(),
        unexplained: trial.audit.iter().flat_map(|audit| audit.unexplained.clone()).collect(),
        ..Default::default()
    };
    scored.into_iter().take(count).map(present).collect()
}

#[cfg(test)]
mod tests {
    use sentplan_tree::{Entities, Example, Tree};

    use super::*;
    use crate::learning;

    #[test]
    fn a_text_is_not_believed_for_its_derivation() -> anyhow::Result<()> {
        let example = Example::new(Tree::parse_plan("price(place=Komodo, dollars=29)")?);
        let first: Annotated = (example.with_text("Komodo costs 29 dollars."), Default::default());
        let mut model = learning::new_model(Default::default(), Entities::new())?;
        model.add(vec![first.clone()]);

        let copied = proto::ValueReport { outcome: proto::Outcome::Copied.into(), ..Default::default() };
        let text = Some("Komodo costs 75 dollars.".to_owned());
        let output = proto::Output { text, values: vec![copied; 2], ..Default::default() };
        let trial = audited(&model.learner.publish(), Case { first, references: Vec::new() }, output)?;
        let scores = score(&[trial], true, 1);
        assert_eq!((scores.said_count, scores.value_count, scores.unexplained_count), (1, 2, Some(1)));
        assert_eq!(scores.worst[0].missing, ["dollars=\"29\""]);
        assert_eq!(scores.worst[0].unexplained, ["75"]);
        Ok(())
    }
}
