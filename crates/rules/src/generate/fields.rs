//! The fields that a derivation would have read, had the plan's values had them.

use std::collections::BTreeSet;

use crate::MissingField;
use crate::grammar::FormulaId;
use crate::plan::{Known, Location, NodeId, Plan, Scope};
use crate::search::{Event, Step};

/// The values that lack a field which an expression reads, each with that field.
pub(super) fn lacking<'a>(
    plan: &'a Plan,
    formula: FormulaId,
    scope: &Scope,
) -> impl Iterator<Item = (NodeId, &'a str)> {
    plan.grammar.formulas[formula].paths.iter().filter_map(|path| {
        let (Location::Node(node), [field, ..]) = plan.locate(path, scope)? else { return None };
        let (value, field) = (plan.value(node)?, plan.grammar.symbols.spelling(*field));
        (value.as_text().is_some() && value.field(field).is_none()).then_some((node, field))
    })
}

/// Those for want of which a wording did not apply that would have come first, and those for whose absence a wording of
/// the derivation provides.
pub(super) fn missing(plan: &Plan, steps: &[Step]) -> Vec<MissingField> {
    let (grammar, mut missing) = (plan.grammar, BTreeSet::new());
    for event in Step::walk(steps, grammar) {
        let Event::End(step, filled) = event else { continue };
        let Step { template: chosen, scope, .. } = &steps[step];
        // A built-in wording stands in for all those of its site's rule.
        let (rule, stands_in) = (filled.map_or(grammar.start(), |(_, site)| site.rule), grammar.is_guess(*chosen));
        for &id in &grammar[rule].field_readers {
            let template = &grammar[id];
            let comes_first = (template.cost, id) <= (grammar[*chosen].cost, *chosen);
            let scope = match template.pattern {
                _ if !comes_first && !stands_in => continue,
                Some(pattern) if template.pattern != grammar[*chosen].pattern => {
                    let Some(found) = plan.first_match(&grammar[pattern], scope) else { continue };
                    found.scope
                }
                _ => Scope::clone(scope),
            };
            let slots = template.slots().map(|slot| (slot.formula, "default"));
            for (formula, provision) in template.when.map(|when| (when, "given")).into_iter().chain(slots) {
                let value = plan.evaluate(formula, &scope, &Known::NOTHING);
                if value.is_none() || (id == *chosen && grammar.formulas.source(formula).contains(provision)) {
                    missing.extend(lacking(plan, formula, &scope).map(|(node, field)| (plan.spelling(node), field)));
                } else if Some(formula) == template.when && !template.refers && value.is_some_and(|it| !it.is_true()) {
                    break;
                }
            }
        }
    }
    missing.into_iter().map(|(value, field)| MissingField { value: value.into(), field: field.into() }).collect()
}
