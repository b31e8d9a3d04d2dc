//! Explanations.

use sentplan_rules::{Explanation, ExplanationSpan, ExplanationStep, Output};
use sentplan_tree::Tree;

use super::GenerateOptions;
use super::generation::STEPS;
use super::tree::to_number;
use crate::proto;

impl GenerateOptions {
    /// An output with its explanation, which the engine must have been asked for.
    pub fn explain(&self, mut output: Output, plan: &Tree) -> proto::Explanation {
        let indexes = |nodes: &[usize]| nodes.iter().map(|&node| node as i32).collect();
        let step = |step: &ExplanationStep| proto::ExplanationStep {
            rule_id: step.rule.to_string(),
            child_count: step.child_count as i32,
            plan_nodes: indexes(&step.plan_nodes),
            logical_form_nodes: indexes(&step.logical_form_nodes),
            back_off: step.back_off.map_or(0, |step| to_number(&STEPS, step)),
        };
        let span = |span: &ExplanationSpan| proto::ExplanationSpan {
            start: span.code_points.start as i32,
            end: span.code_points.end as i32,
            step: span.step as i32,
            plan_node: span.plan_node as i32,
            logical_form_node: span.logical_form_node as i32,
        };
        let explanation = output.explanation.take();
        let explanation = explanation.iter();
        proto::Explanation {
            output: Some(self.present(output, plan)),
            steps: explanation.clone().flat_map(|Explanation { steps, .. }| steps).map(step).collect(),
            spans: explanation.flat_map(|Explanation { spans, .. }| spans).map(span).collect(),
        }
    }
}
