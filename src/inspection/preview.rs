//! Which plans two models say differently.

use sentplan_rules::Output;
use sentplan_store::Model;
use sentplan_tree::{Dialect, Tree};
use tonic::Status;

use crate::Published;
use crate::generation::{self, Generator};
use crate::proto::{self, GenerateInput, OutputForm};
use crate::wire::{self, GenerateOptions};

/// The plans of a preview for which none are given.
pub fn example_inputs(model: &Model) -> Vec<GenerateInput> {
    let plans = sentplan_model::preview_plans(model.learner.examples().map(|(_, example)| example)).into_iter();
    plans.map(|(plan, context)| GenerateInput { plan: Some((&plan).into()), context }).collect()
}

/// Unless a form is asked for, texts are compared, or logical forms where there is no realizer to give texts.
pub async fn compare(
    generator: &Generator,
    models: [&Published; 2],
    inputs: Vec<GenerateInput>,
    mut options: proto::GenerateOptions,
) -> Result<proto::PreviewResponse, Status> {
    if options.form == OutputForm::Unspecified as i32 {
        let has_texts = generator.realizer().is_some() || models.iter().all(|it| it.dialect() != Dialect::OpenCcg);
        options.set_form(if has_texts { OutputForm::Text } else { OutputForm::LogicalForm });
    }
    let options = GenerateOptions::try_from(proto::GenerateOptions { n_best: 1, ..options })?;
    let read = |published: &Published, GenerateInput { plan, context }| {
        wire::input_from_wire(plan, context, published.fields())
    };
    let plans = |published| inputs.iter().map(|input| read(published, input.clone())).collect();
    let before = generator.best_of_each(models[0], plans(models[0]), &options).await?;
    let after = generator.best_of_each(models[1], plans(models[1]), &options).await?;

    let present = |published, input: &GenerateInput, outcome: Result<Output, Status>| {
        let plan = read(published, input.clone()).map_or_else(|_| Tree::list(Vec::new()), |(plan, _)| plan);
        Some(generation::result(outcome.map(|output| vec![options.present(output, &plan)])))
    };
    let pairs = (0..).zip(&inputs).zip(before.into_iter().zip(after));
    let changes =
        pairs.filter(|(_, (before, after))| sentplan_model::differ(before.as_ref().ok(), after.as_ref().ok()));
    let changes = changes.map(|((index, input), (before, after))| proto::TextChange {
        index,
        input: Some(input.clone()),
        before: present(models[0], input, before),
        after: present(models[1], input, after),
    });
    Ok(proto::PreviewResponse { changes: changes.collect(), plan_count: inputs.len() as i32, ..Default::default() })
}
