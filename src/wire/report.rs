//! What a model has understood.

use sentplan_engine::{ExampleId, LabelReport};
use sentplan_store::Model;

use super::clip;
use super::settings::LABEL_MODES;
use super::tree::to_number;
use crate::{corpus, proto};

/// The model's report, with at most `limit` findings of each kind.
pub fn report(model: &Model, limit: usize) -> proto::Report {
    let report = model.learner.report();
    let finding = |(id, message): &(ExampleId, String)| {
        let source = model.metadata(*id).map(corpus::source);
        proto::Finding {
            example_id: id.0 as i64,
            source: clip(source.unwrap_or_default(), 500),
            message: clip(message.clone(), 1000),
        }
    };
    let label = |label: &LabelReport| proto::LabelReport {
        label: label.label.clone(),
        mode: to_number(&LABEL_MODES, label.mode),
        example_count: label.examples as i32,
    };
    proto::Report {
        used_count: report.used as i32,
        skipped_count: report.skipped.len() as i32,
        doubtful_count: report.doubtful.len() as i32,
        skipped: report.skipped.iter().take(limit).map(finding).collect(),
        doubtful: report.doubtful.iter().take(limit).map(finding).collect(),
        labels: report.labels.iter().map(label).collect(),
    }
}
