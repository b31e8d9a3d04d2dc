//! Plans in their forms, and derivations.

use sentplan_formats::{Cell, Layout};
use sentplan_rules::Derivation;
use sentplan_tree::{Context, Example, ParseError, Tree, field};
use tonic::{Code, Status};

use super::table::cell_kind;
use super::{Annotated, Invalid, MAX_BATCH, check_limit, status};
use crate::proto;
use crate::proto::plan::Form;

impl From<&Tree> for proto::Plan {
    fn from(plan: &Tree) -> Self {
        Self { form: Some(Form::Notation(plan.to_string())) }
    }
}

/// A plan for a server. Unlike the notation, it keeps the kind of every cell.
pub fn exact_plan(plan: &Tree) -> proto::Plan {
    let is_typed = plan.descendants().any(|node| node.cell_kind().is_some());
    if is_typed { proto::Plan { form: Some(Form::Tree(plan.into())) } } else { plan.into() }
}

/// A plan and its context, for a model with these fields. What a row says of its own context comes first.
pub fn input_from_wire(
    plan: Option<proto::Plan>,
    mut context: Context,
    fields: &[String],
) -> Result<(Tree, Context), Status> {
    let (example, _) = plan_from_wire(plan, fields)?;
    context.extend(example.context);
    Ok((example.plan, context))
}

/// A plan as an example, since a row can also hold a context, a text and metadata.
pub(super) fn plan_from_wire(plan: Option<proto::Plan>, fields: &[String]) -> Result<Annotated, Status> {
    let invalid = |message: String, metadata| status(Code::InvalidArgument, "INVALID_PLAN", message, metadata);
    let misspelt = |error: ParseError| {
        let place = [("line", error.line), ("column", error.column)];
        invalid(error.to_string(), place.map(|(name, number)| (name.to_owned(), number.to_string())).to_vec())
    };
    let plan = match plan.and_then(|plan| plan.form) {
        Some(Form::Notation(notation)) => Tree::parse_plan(&notation).map_err(misspelt),
        Some(Form::Json(json)) => Tree::from_json(&json).map_err(misspelt),
        Some(Form::Tree(tree)) => plan_from_tree(tree).map_err(|Invalid(cause)| invalid(cause, Vec::new())),
        Some(Form::Row(proto::Row { cells, kinds })) => {
            check_limit("the number of a row's columns", cells.len(), MAX_BATCH)?;
            let mut typed = Vec::with_capacity(cells.len());
            for (name, cell) in &cells {
                let kind = cell_kind(kinds.get(name).copied().unwrap_or_default())?;
                typed.push((name.as_str(), Cell::new(cell, kind)));
            }
            let row = Layout::with_fields(fields).parse_row(typed).map_err(|fault| invalid(fault.cause, Vec::new()))?;
            return Ok((row.example, row.metadata));
        }
        None => Err(invalid("the plan is missing".into(), Vec::new())),
    };
    Ok((Example::new(plan?), Default::default()))
}

/// A tree is a plan if the notation can write it. That keeps it equal to the notation and JSON in what it can mean.
fn plan_from_tree(tree: proto::Tree) -> Result<Tree, Invalid> {
    let tree = Tree::try_from(tree)?;
    match Tree::parse_plan(&tree.to_string()) {
        Ok(written) if untyped(&written) == untyped(&tree) => Ok(tree),
        Ok(_) => Err(Invalid("the tree is no plan: it has a kind, a label or a field that plans do not have".into())),
        Err(error) => Err(Invalid(format!("the tree is no plan: {}", error.cause))),
    }
}

fn untyped(tree: &Tree) -> Tree {
    let mut copy = tree.clone();
    let mut pending = vec![&mut copy];
    while let Some(node) = pending.pop() {
        node.fields.retain(|(name, _)| name != field::KIND);
        pending.extend(&mut node.children);
    }
    copy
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
