//! What a model has understood.

use sentplan_engine::{ExampleId, LabelReport, LeftOut, Replay, ReplayedExample, UnexplainedChoice};
use sentplan_rules::RuleFile;
use sentplan_store::Model;

use super::clip;
use super::settings::LABEL_MODES;
use super::tree::to_number;
use crate::{corpus, proto};

/// How many figures are named for a sentence that is left out.
const NAMED_FIGURES: usize = 5;

/// The report of a model and of the rules that it has learned, with at most `limit` findings of each kind.
pub fn report(model: &Model, learned: &RuleFile, limit: usize) -> proto::Report {
    let (report, source) = (model.learner.report(learned), |id| source(model, id));
    let finding = |(id, message): &(ExampleId, String)| proto::Finding {
        example_id: id.0 as i64,
        source: source(*id),
        message: clip(message.clone(), 1000),
    };
    let left_out = |left_out: &LeftOut| proto::LeftOutSentence {
        example_id: left_out.example.0 as i64,
        source: source(left_out.example),
        sentence: clip(left_out.sentence.clone(), 300),
        unexplained: left_out.unexplained.iter().take(NAMED_FIGURES).map(|it| clip(it.clone(), 50)).collect(),
    };
    let label = |label: &LabelReport| proto::LabelReport {
        label: label.label.clone(),
        mode: to_number(&LABEL_MODES, label.mode),
        example_count: label.examples as i32,
        declared: model.learner.settings().label_modes.contains_key(&label.label),
        unsaid_values: label.unsaid_values.clone(),
        forms: label.forms.clone(),
        conditions: label.conditions.clone(),
    };
    proto::Report {
        used_count: report.used as i32,
        skipped_count: report.skipped.len() as i32,
        doubtful_count: report.doubtful.len() as i32,
        skipped: report.skipped.iter().take(limit).map(finding).collect(),
        doubtful: report.doubtful.iter().take(limit).map(finding).collect(),
        labels: report.labels.iter().map(label).collect(),
        left_out_count: report.left_out.len() as i32,
        left_out: report.left_out.iter().take(limit).map(left_out).collect(),
        replay: Some(replay(report.replay, source, limit)),
    }
}

/// Where an example was read.
pub fn source(model: &Model, id: ExampleId) -> String {
    clip(model.metadata(id).map(corpus::source).unwrap_or_default(), 500)
}

pub fn replay(replay: Replay, source: impl Fn(ExampleId) -> String, limit: usize) -> proto::Replay {
    let listed = |all: Vec<_>| all.into_iter().take(limit).map(|row| replayed(row, &source)).collect();
    let choice = |UnexplainedChoice { rule, wordings }| proto::UnexplainedChoice { rule, wordings };
    proto::Replay {
        plan_count: replay.plans as i32,
        held_out_count: replay.held_out.count as i32,
        held_out_right_count: replay.held_out.right as i32,
        held_out_refused_count: replay.held_out.refused as i32,
        unsaid_count: replay.unsaid.len() as i32,
        unsaid_examples: listed(replay.unsaid),
        contradicted_count: replay.contradicted.len() as i32,
        contradicted_examples: listed(replay.contradicted),
        unexplained_choices: replay.unexplained_choices.into_iter().take(limit).map(choice).collect(),
        unfit: replay.unfit,
        likely_language: replay.likely_language,
    }
}

pub fn replayed(row: ReplayedExample, source: impl Fn(ExampleId) -> String) -> proto::ReplayedExample {
    let (message, text) = (clip(row.message, 500), clip(row.text.unwrap_or_default(), 500));
    proto::ReplayedExample { example_id: row.example.0 as i64, source: source(row.example), message, text }
}

/// Every place where a report names an example.
pub fn example_ids(report: &mut proto::Report) -> impl Iterator<Item = &mut i64> {
    let findings = report.skipped.iter_mut().chain(&mut report.doubtful).map(|it| &mut it.example_id);
    let rows =
        report.replay.iter_mut().flat_map(|it| it.unsaid_examples.iter_mut().chain(&mut it.contradicted_examples));
    findings.chain(report.left_out.iter_mut().map(|it| &mut it.example_id)).chain(rows.map(|it| &mut it.example_id))
}
