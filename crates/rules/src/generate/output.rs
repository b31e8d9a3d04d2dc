//! What generation answers.

use std::ops::Range;

use sentplan_tree::LogicalForm;

use crate::{BackOffStep, Discourse, RuleId, Trust};

/// One way to say a plan. The fields after `omitted` are empty unless [`Options::details`](crate::Options::details) is set.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// The text, unless the dialect needs a separate realizer.
    pub text: Option<String>,
    /// The logarithm of its weight. Only scores for one plan can be compared.
    pub score: f64,
    /// The lowest trust of its sentences.
    pub trust: Trust,
    /// An estimate, from 0 to 1, of the chance that it is wrong.
    pub doubt: f64,
    /// The values that it leaves out though their columns are not [silent](crate::Grammar::with_silent), by their
    /// positions in [`Tree::descendants`](sentplan_tree::Tree::descendants) of the plan.
    pub omitted: Vec<usize>,
    /// The logical form. A file of `lf` wordings always gives it.
    pub logical_form: Option<LogicalForm>,
    /// The causes of its doubt, gravest first.
    pub reasons: Vec<String>,
    /// The fields that its words depend on, and that the plan's values lack.
    pub missing_fields: Vec<MissingField>,
    /// What became of each value of the plan, in the plan's order.
    pub values: Vec<ValueReport>,
    /// Each use of a wording that no example has as it stands.
    pub back_offs: Vec<BackOff>,
    /// The wordings used.
    pub derivation: Option<Derivation>,
    /// What to pass with the next plan, if that goes on from this text.
    pub discourse: Discourse,
    /// What each wording says and writes, with [`Options::explain`](crate::Options::explain).
    pub explanation: Option<Explanation>,
}

/// A field that a slot or a condition reads, and that a value lacks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MissingField {
    /// The value's spelling.
    pub value: String,
    /// The field, such as `gender`.
    pub field: String,
}

/// What became of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueReport {
    /// The value's position in [`Tree::descendants`](sentplan_tree::Tree::descendants) of the plan.
    pub node: usize,
    /// Its key.
    pub label: String,
    /// Its spelling.
    pub value: String,
    /// How it was said, or why not.
    pub outcome: Outcome,
}

/// How a value was said, or why it was not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// A slot writes the value, one of its fields, or something that is computed from it.
    Copied,
    /// A wording's own words say it.
    Worded,
    /// A pronoun, or a description such as its class, stands for it.
    Referred,
    /// An equal value is said elsewhere in the text.
    SaidElsewhere,
    /// Its column's `omit` holds, and the text leaves it out.
    Silent,
    /// From its own spelling, as no rule says it.
    Guessed,
}

/// A step away from what the examples show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BackOff {
    /// How far.
    pub step: BackOffStep,
    /// The part of the plan that needed it.
    pub label: String,
}

/// A wording, with the derivations that fill its substitution sites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Derivation {
    /// The wording's id.
    pub rule: RuleId,
    /// The name of its rule. It is empty for a built-in guess.
    pub name: String,
    /// Its position among the wordings of that rule.
    pub index: usize,
    /// The wording written out: `price(place, dollars) -> {place} costs {dollars} dollars`. Without a pattern, the left
    /// side is the rule's name.
    pub template: String,
    /// One for each site, in order.
    pub children: Vec<Derivation>,
}

/// A long list makes a derivation as deep as the list is long, so it is taken apart without recursion.
impl Drop for Derivation {
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.children);
        while let Some(mut next) = pending.pop() {
            pending.append(&mut next.children);
        }
    }
}

/// An output's derivation, tied to its plan, its logical form and its text. The nodes of either tree are named by their
/// position in [`Tree::descendants`](sentplan_tree::Tree::descendants).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// In preorder: each step is followed by those that fill its substitution sites.
    pub steps: Vec<ExplanationStep>,
    /// Each word, mark or copied value, in order. There are none if the text is left to a separate realizer.
    pub spans: Vec<ExplanationSpan>,
}

/// One use of a wording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplanationStep {
    /// The wording's id.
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
