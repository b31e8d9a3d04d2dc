//! What a model has understood.

use sentplan_engine::{ExampleId, Grammar, LabelReport, LeftOut};
use sentplan_store::Model;

use super::clip;
use super::settings::LABEL_MODES;
use super::tree::to_number;
use crate::{corpus, proto};

/// How many figures are named for a sentence that is left out.
const NAMED_FIGURES: usize = 5;

/// The report of a model and of the grammar that it published, with at most `limit` findings of each kind.
pub fn report(model: &Model, grammar: &Grammar, limit: usize) -> proto::Report {
    let (report, mut findings) = (model.learner.report(), grammar.findings());
    let source = |id| clip(model.metadata(id).map(corpus::source).unwrap_or_default(), 500);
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
    let label = |label: &LabelReport| {
        let found = findings.remove(&label.label).unwrap_or_default();
        proto::LabelReport {
            label: label.label.clone(),
            mode: to_number(&LABEL_MODES, label.mode),
            example_count: label.examples as i32,
            declared: model.learner.settings().label_modes.contains_key(&label.label),
            unsaid_values: label.unsaid_values.clone(),
            forms: found.forms,
            conditions: found.conditions,
        }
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
        ..Default::default()
    }
}
