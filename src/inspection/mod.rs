//! What `sentplan-model` does, in the terms of the protos, for the command line and the service alike.

mod evaluation;
mod gaps;
mod preview;
mod review;
mod rules;

use sentplan_model::Correction;
use sentplan_store::Model;
use sentplan_tree::{Context, Tree};
use tonic::Status;

pub use self::evaluation::evaluate;
pub use self::gaps::{MAX_GAP_INPUTS, find_gaps};
pub use self::preview::{compare, example_inputs};
pub use self::review::{judge_sentences, sentences_for, sentences_of, verdict_counts};
pub use self::rules::{RuleBook, examples};
use crate::generation::Generator;
use crate::wire::{self, GenerateOptions};
use crate::{Published, proto};

/// Says a plan with explanations. [`RuleBook::annotate`] then adds their rules.
pub async fn explain(
    generator: &Generator,
    published: &Published,
    (plan, context): (Tree, Context),
    mut options: GenerateOptions,
) -> Result<proto::ExplainResponse, Status> {
    (options.engine.explain, options.engine.details) = (true, true);
    let outputs = generator.outputs(published, plan.clone(), context, &options).await?;
    let explanations = outputs.into_iter().map(|output| options.explain(output, &plan)).collect();
    Ok(proto::ExplainResponse { explanations, plan: Some((&plan).into()), ..Default::default() })
}

/// The rules with one more correction, and that correction as it is stored.
pub fn correct(
    model: &Model,
    published: &Published,
    correction: Correction,
) -> Result<(Published, proto::AddCorrectionResponse), Status> {
    let examples = Vec::from_iter(model.learner.examples().map(|(_, example)| example));
    let is_text = correction.example().is_some();
    let (corrected, id) = published.correct(correction, &examples).map_err(|error| wire::correction_failure(&error))?;
    let correction = corrected.corrections().iter().find(|stored| stored.id == id).map(Into::into);
    let wordings = corrected.wording_of(id).filter(|_| is_text).map(|(rule, it)| wire::wording_to_wire(rule, it));
    Ok((corrected, proto::AddCorrectionResponse { correction, wordings: Vec::from_iter(wordings), revision: 0 }))
}

/// The rules without the corrections of these ids, and the ids of those that they held.
pub fn undo(published: &Published, ids: &[i64]) -> Result<(Published, Vec<i64>), Status> {
    let ids = Vec::from_iter(ids.iter().filter_map(|&id| id.try_into().ok()).map(sentplan_model::CorrectionId));
    let (rest, undone) = published.undo(&ids).map_err(|error| wire::correction_failure(&error))?;
    Ok((rest, undone.into_iter().map(|id| id.0 as i64).collect()))
}
