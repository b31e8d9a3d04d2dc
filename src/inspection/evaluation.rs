//! Scoring a model against test examples, whose texts may come from a realizer.

use sentplan_model::Scored;
use tonic::Status;

use crate::generation::Generator;
use crate::wire::{self, Annotated, GenerateOptions};
use crate::{Published, proto, threads};

pub async fn evaluate(
    generator: &Generator,
    published: &Published,
    examples: Vec<Annotated>,
    mut options: GenerateOptions,
    worst_count: usize,
) -> Result<proto::Evaluation, Status> {
    options.engine.details = true;
    let group = move || Ok((sentplan_model::cases(examples.iter().map(|(example, _)| example)), examples));
    let (cases, examples) = threads::blocking(group).await?;
    let plans = cases.iter().map(|case| Ok((case.plan.clone(), case.context.clone()))).collect();
    let outcomes = generator.best_of_each(published, plans, &options).await?;
    let (published, wants_text) = (published.clone(), options.wants_text);

    threads::blocking(move || {
        let errors = Vec::from_iter(outcomes.iter().map(|outcome| outcome.as_ref().err().map(proto::Error::from)));
        let outputs = Vec::from_iter(outcomes.into_iter().map(Result::ok));
        let scores = published.evaluate(&cases, &outputs, wants_text, worst_count);
        let scored = |Scored { case, chrf, missing, unexplained, added_figures, added_words }| {
            let (example, metadata) = &examples[cases[case].first];
            let text = outputs[case].as_ref().and_then(|output| output.text.clone()).filter(|_| wants_text);
            proto::ScoredOutput {
                example: Some(wire::example_to_wire(example, metadata)),
                text: text.unwrap_or_default(),
                chrf,
                error: errors[case].clone(),
                missing,
                unexplained,
                added_figures,
                added_words,
            }
        };
        let outcome = |(it, count)| proto::OutcomeCount { outcome: wire::outcome_to_wire(it), count: count as i32 };
        let trust = |(it, count)| proto::TrustCount { trust: wire::trust_to_wire(it), count: count as i32 };
        Ok(proto::Evaluation {
            plan_count: scores.plan_count as i32,
            answered_count: scores.answered_count as i32,
            backed_off_count: scores.backed_off_count as i32,
            value_count: scores.value_count as i32,
            outcomes: scores.outcomes.into_iter().map(outcome).collect(),
            bleu: scores.bleu,
            chrf: scores.chrf,
            worst: scores.worst.into_iter().map(scored).collect(),
            said_count: scores.said_count as i32,
            unexplained_count: scores.unexplained_count.map(|count| count as i32),
            trusts: scores.trusts.into_iter().map(trust).collect(),
            exact_count: scores.exact_count as i32,
            added_figure_count: scores.added_figure_count as i32,
            added_word_count: scores.added_word_count as i32,
        })
    })
    .await
}
