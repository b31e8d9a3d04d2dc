//! Plans in their three forms, and derivations.

use sentplan_engine::Derivation;
use sentplan_tree::{ParseError, Tree};
use tonic::{Code, Status};

use super::{Invalid, status};
use crate::proto;
use crate::proto::plan::Form;

impl From<&Tree> for proto::Plan {
    fn from(plan: &Tree) -> Self {
        Self { form: Some(Form::Notation(plan.to_string())) }
    }
}

pub fn plan_from_wire(plan: Option<proto::Plan>) -> Result<Tree, Status> {
    let invalid = |message: String, metadata| status(Code::InvalidArgument, "INVALID_PLAN", message, metadata);
    let misspelt = |error: ParseError| {
        let place = [("line", error.line), ("column", error.column)];
        invalid(error.to_string(), place.map(|(name, number)| (name.to_owned(), number.to_string())).to_vec())
    };
    match plan.and_then(|plan| plan.form) {
        Some(Form::Notation(notation)) => Tree::parse_plan(&notation).map_err(misspelt),
        Some(Form::Json(json)) => Tree::from_json(&json).map_err(misspelt),
        Some(Form::Tree(tree)) => plan_from_tree(tree).map_err(|Invalid(cause)| invalid(cause, Vec::new())),
        None => Err(invalid("the plan is missing".into(), Vec::new())),
    }
}

/// A tree is a plan if the notation can write it. That keeps the three forms equal in what they can mean.
fn plan_from_tree(tree: proto::Tree) -> Result<Tree, Invalid> {
    let tree = Tree::try_from(tree)?;
    match Tree::parse_plan(&tree.to_string()) {
        Ok(written) if written == tree => Ok(tree),
        Ok(_) => Err(Invalid("the tree is no plan: it has a kind, a label or a field that plans do not have".into())),
        Err(error) => Err(Invalid(format!("the tree is no plan: {}", error.cause))),
    }
}

impl From<&Derivation> for proto::Derivation {
    fn from(root: &Derivation) -> Self {
        let (mut steps, mut pending) = (Vec::new(), vec![root]);
        while let Some(step) = pending.pop() {
            steps.push(proto::DerivationStep {
                rule_id: step.rule.to_string(),
                template: step.template.clone(),
                child_count: step.children.len() as i32,
            });
            pending.extend(step.children.iter().rev());
        }
        Self { steps }
    }
}
