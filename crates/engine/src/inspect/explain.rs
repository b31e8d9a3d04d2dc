//! How an output came about.

use std::ops::Range;

use sentplan_tree::LogicalForm;

use crate::decode::Application;
use crate::prepare::Plan;
use crate::realize::{Realization, positions};
use crate::rule::Step;
use crate::{BackOffStep, Grammar, RuleId};

/// An output's derivation, tied to its plan, its logical form and its text. The nodes of either tree are named by their
/// position in [`Tree::descendants`](sentplan_tree::Tree::descendants).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// In preorder: each step is followed by those that fill its substitution sites.
    pub steps: Vec<ExplanationStep>,
    /// Each word, mark or copied value, in order. There are none if the text is left to a separate realizer.
    pub spans: Vec<ExplanationSpan>,
}

/// One use of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExplanationStep {
    /// The rule.
    pub rule: RuleId,
    /// How many steps fill its sites.
    pub child_count: usize,
    /// The plan nodes that it says.
    pub plan_nodes: Vec<usize>,
    /// The words or predicates that it writes.
    pub logical_form_nodes: Vec<usize>,
    /// How far it is from what the examples show, if at all.
    pub back_off: Option<BackOffStep>,
}

/// A stretch of a text, with its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExplanationSpan {
    /// Where it is, in Unicode code points.
    pub code_points: Range<usize>,
    /// The position of the step that wrote it.
    pub step: usize,
    /// The plan node that it says.
    pub plan_node: usize,
    /// Its node in the logical form.
    pub logical_form_node: usize,
}

impl Grammar {
    pub(crate) fn explain(&self, plan: &Plan, realization: &Realization, form: &LogicalForm) -> Explanation {
        let mut steps: Vec<_> = realization.decoded.applications.iter().map(|it| self.step(plan, it)).collect();
        let (mut spans, mut end) = (Vec::new(), 0);
        for (stretch, logical_form_node) in realization.trace().into_iter().zip(positions(form)) {
            steps[stretch.application].logical_form_nodes.push(logical_form_node);
            let start = end + usize::from(end > 0 && !stretch.glued);
            end = start + stretch.text.chars().count();
            let (step, plan_node) = (stretch.application, plan[stretch.item].source);
            spans.push(ExplanationSpan { code_points: start..end, step, plan_node, logical_form_node });
        }
        spans.retain(|_| realization.text.is_some());
        Explanation { steps, spans }
    }

    fn step(&self, plan: &Plan, Application { rule, binding, back_off }: &Application) -> ExplanationStep {
        let rule = &self.rules[*rule as usize].rule;
        let items = rule.plan.iter().zip(binding).flat_map(|(step, &item)| match step {
            Step::Enter { .. } => item..item + 1,
            Step::Say(_) => plan.subtree(item),
            Step::Site(_) | Step::Leave => 0..0,
        });
        let mut plan_nodes: Vec<usize> = items.map(|item| plan[item].source).collect();
        plan_nodes.sort_unstable();
        plan_nodes.dedup();
        let child_count = rule.sites().count();
        ExplanationStep {
            rule: rule.id(),
            child_count,
            plan_nodes,
            logical_form_nodes: Vec::new(),
            back_off: *back_off,
        }
    }
}
