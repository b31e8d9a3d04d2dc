//! Starting a model, publishing what it has learned, and trying examples on one that is then thrown away.

use sentplan_engine::{ExampleId, Learner, Settings, SettingsError};
use sentplan_rules::{Faults, Interrupt};
use sentplan_store::Model;
use sentplan_tree::Entities;
use tonic::{Code, Status};

use crate::wire::{self, Annotated};
use crate::{Published, corpus, proto};

pub fn invalid_settings(error: SettingsError) -> Status {
    wire::status(Code::InvalidArgument, "INVALID_SETTINGS", error.to_string(), [])
}

pub fn new_model(settings: proto::Settings, entities: Entities) -> Result<Model, Status> {
    let settings = wire::updated_settings(Settings::default(), settings)?;
    Ok(Model::new(Learner::new(settings, entities).map_err(invalid_settings)?))
}

/// The rules as the learner has them now, beside the user's rules of the `last` revision.
pub fn publish(model: &Model, last: Option<&Published>) -> Result<Published, Status> {
    Published::learned_by(&model.learner, last.map(|last| last.user().clone()).unwrap_or_default()).map_err(unusable)
}

/// [`publish`] after these examples were added.
pub fn publish_additions(model: &Model, last: &Published, added: &[ExampleId]) -> Result<Published, Status> {
    last.with_additions(&model.learner, added).map_err(unusable)
}

fn unusable(faults: Faults) -> Status {
    let message = format!("sentplan has learned rules that it cannot use; please report this: {faults}");
    wire::status(Code::Internal, "INTERNAL", message, [])
}

/// The entities that are held, with the fields of the new ones added or replaced.
pub fn merged(held: &Entities, new: &Entities) -> Entities {
    let mut all = held.clone();
    for (value, fields) in new {
        let own = all.entry(value.clone()).or_default();
        if !fields.iter().all(|field| own.contains(field)) {
            own.retain(|(name, _)| fields.iter().all(|(given, _)| given != name));
            own.extend(fields.iter().cloned());
        }
    }
    all
}

/// Adds examples. It gives the ids of those that the model took, and a finding for each other, whose id is the
/// example's position from 1.
pub fn add(model: &mut Model, examples: Vec<Annotated>) -> (Vec<ExampleId>, Vec<proto::Finding>) {
    let sources: Vec<_> = examples.iter().map(|(_, metadata)| corpus::source(metadata)).collect();
    let (mut added, mut refused) = (Vec::new(), Vec::new());
    for ((example_id, source), outcome) in (1..).zip(sources).zip(model.add(examples)) {
        match outcome {
            Ok(id) => added.push(id),
            Err(error) => refused.push(proto::Finding { example_id, source, message: error.to_string() }),
        }
    }
    (added, refused)
}

/// The examples from before the `added` ones that were said rightly, and no longer are.
pub fn made_worse(model: &Model, [before, after]: [&Published; 2], added: &[ExampleId]) -> Vec<proto::ReplayedExample> {
    let earlier = model.learner.examples().take_while(|(id, _)| added.first().is_none_or(|first| id < first));
    let worse = after.made_worse(before, &Vec::from_iter(earlier)).into_iter().take(wire::MAX_BATCH);
    worse.map(|row| wire::replayed(row, |id| wire::source(model, id))).collect()
}

/// What a model that was trained on these examples would report, with at most `limit` findings of each kind. Each
/// example comes with the position that findings are to give for it.
pub fn check(
    mut model: Model,
    examples: Vec<(i64, Annotated)>,
    limit: usize,
    interrupt: &Interrupt,
) -> Result<proto::Report, Status> {
    let go_on = || {
        if interrupt.is_raised() {
            tracing::debug!("check abandoned");
            return Err(wire::generation_failure(&sentplan_rules::GenerateError::Interrupted));
        }
        Ok(())
    };
    model.learner.set_interrupt(interrupt.clone());
    let (mut positions, examples): (Vec<_>, Vec<_>) = examples.into_iter().unzip();
    let (_, mut refused) = add(&mut model, examples);
    refused.iter_mut().for_each(|finding| finding.example_id = positions[finding.example_id as usize - 1]);
    positions.retain(|position| refused.binary_search_by_key(position, |finding| finding.example_id).is_err());
    let ids = Vec::from_iter(model.learner.examples().map(|(id, _)| id.0 as i64));

    model.learner.train(None, |_| {});
    go_on()?;
    let mut report = wire::report(&model, &model.learner.publish(), limit);
    go_on()?;
    for id in wire::example_ids(&mut report) {
        *id = ids.binary_search(id).map_or(0, |index| positions[index]);
    }
    count_as_skipped(&mut report, refused, limit);
    Ok(report)
}

pub fn count_as_skipped(report: &mut proto::Report, refused: Vec<proto::Finding>, limit: usize) {
    report.skipped_count += refused.len() as i32;
    report.skipped.extend(refused);
    report.skipped.sort_by_key(|finding| finding.example_id);
    report.skipped.truncate(limit);
}
