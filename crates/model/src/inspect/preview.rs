//! Which plans two models say differently.

use indexmap::IndexSet;
use sentplan_rules::Output;
use sentplan_tree::{Context, Example, Tree};

const PREVIEWED_EXAMPLES: usize = 1_000;

/// The plans of a preview for which none are given: the distinct ones of the first 1,000 examples.
pub fn preview_plans<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Vec<(Tree, Context)> {
    let plans: IndexSet<_> = examples.into_iter().take(PREVIEWED_EXAMPLES).map(|it| (&it.plan, &it.context)).collect();
    plans.into_iter().map(|(plan, context)| (plan.clone(), context.clone())).collect()
}

/// Whether a plan is said differently. `None` stands for a failure, whatever its cause.
pub fn differ(before: Option<&Output>, after: Option<&Output>) -> bool {
    match (before, after) {
        (Some(before), Some(after)) if before.text.is_some() => before.text != after.text,
        (Some(before), Some(after)) => before.logical_form != after.logical_form,
        (before, after) => before.is_some() != after.is_some(),
    }
}
