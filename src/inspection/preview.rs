//! Which plans two grammars say differently.

use std::sync::Arc;

use indexmap::IndexSet;
use sentplan_engine::Grammar;
use sentplan_store::Model;
use sentplan_tree::Dialect;
use tonic::{Code, Status};

use crate::generation::Generator;
use crate::proto::{self, GenerateInput, GenerateResult, OutputForm};
use crate::wire::{self, GenerateOptions, MAX_BATCH};

/// The distinct plans of a model's first examples.
pub fn example_inputs(model: &Model) -> Vec<GenerateInput> {
    let examples = model.learner.examples().take(MAX_BATCH);
    let plans: IndexSet<_> = examples.map(|(_, example)| (&example.plan, &example.context)).collect();
    plans
        .into_iter()
        .map(|(plan, context)| GenerateInput { plan: Some(plan.into()), context: context.clone() })
        .collect()
}

/// Unless a form is asked for, texts are compared, or logical forms where there is no realizer to give texts.
pub async fn compare(
    generator: &Generator,
    grammars: [&Arc<Grammar>; 2],
    inputs: Vec<GenerateInput>,
    mut options: proto::GenerateOptions,
) -> Result<proto::PreviewResponse, Status> {
    if options.form == OutputForm::Unspecified as i32 {
        let has_texts = generator.realizer().is_some() || grammars.iter().all(|it| it.dialect() != Dialect::OpenCcg);
        options.set_form(if has_texts { OutputForm::Text } else { OutputForm::LogicalForm });
    }
    let options = GenerateOptions::try_from(proto::GenerateOptions { n_best: 1, ..options })?;
    let before = generator.generate_batch(grammars[0], inputs.clone(), &options).await;
    let after = generator.generate_batch(grammars[1], inputs.clone(), &options).await;

    // Without its realizer, a model fails alike before and after, which must not pass for no change.
    let mut errors = before.iter().chain(&after).filter_map(|result| result.error.as_ref());
    if let Some(error) = errors.find(|error| error.reason.contains("REALIZER")) {
        return Err(wire::status(Code::from(error.code), &error.reason, &error.message, error.metadata.clone()));
    }
    let plan_count = inputs.len() as i32;
    let changes =
        (0..).zip(inputs).zip(before.into_iter().zip(after)).filter(|(_, (before, after))| differ(before, after));
    let changes = changes.map(|((index, input), (before, after))| proto::TextChange {
        index,
        input: Some(input),
        before: Some(before),
        after: Some(after),
    });
    Ok(proto::PreviewResponse { changes: changes.collect(), plan_count, revision: 0, ..Default::default() })
}

fn differ(before: &GenerateResult, after: &GenerateResult) -> bool {
    match (before.outputs.first(), after.outputs.first()) {
        (Some(before), Some(after)) => before.text != after.text || before.logical_form != after.logical_form,
        (before, after) => before.is_some() != after.is_some(),
    }
}
