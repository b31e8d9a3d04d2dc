//! Puts into words what keeps some wordings from applying.

use indexmap::{IndexMap, IndexSet};
use sentplan_tree::Kind;

use super::{fields, nearest};
use crate::GenerateError;
use crate::grammar::{FormulaId, RuleIndex, Symbol};
use crate::plan::{Known, NodeId, NodeSet, Plan};
use crate::search::{Obstacle, Rejection};

/// How many conditions and values a message quotes.
const QUOTED: usize = 4;

/// A node as a message has it: `contrast`, or `rooms="3"`.
pub(super) fn show(plan: &Plan, node: NodeId) -> String {
    let spelling = || plan.spelling(node).chars().take(60).collect::<String>();
    if plan[node].kind == Kind::Node { plan.name(node).into() } else { format!("{}={:?}", plan.name(node), spelling()) }
}

/// What a wording needs and the plan lacks.
#[derive(PartialEq, Eq, Hash)]
enum Lack<'a> {
    Column(Symbol),
    Field(NodeId, &'a str),
}

impl Rejection {
    fn formula(&self) -> Option<FormulaId> {
        match self.obstacle {
            Obstacle::Condition(formula) | Obstacle::Slot(formula) => Some(formula),
            Obstacle::Argument(_) => None,
        }
    }

    /// `None` if its condition is plainly false, or its slot cannot write a value that is there.
    fn lack<'a>(&self, plan: &'a Plan) -> Option<Lack<'a>> {
        let formula = match self.obstacle {
            Obstacle::Argument(name) => return Some(Lack::Column(name)),
            Obstacle::Condition(it) if plan.evaluate(it, &self.scope, &Known::NOTHING).is_some() => return None,
            Obstacle::Condition(formula) | Obstacle::Slot(formula) => formula,
        };
        let blank = plan.grammar.formulas[formula].paths.iter().find(|path| plan.locate(path, &self.scope).is_none());
        let blank =
            blank.map(|path| if plan.find(path[0], &self.scope).is_some() { path[path.len() - 1] } else { path[0] });
        let field = || fields::lacking(plan, formula, &self.scope).next().map(|(node, field)| Lack::Field(node, field));
        blank.map(|name| Lack::Column(blank_source(plan, name, self))).or_else(field)
    }

    /// The values that its obstacle reads.
    fn values(&self, plan: &Plan) -> Vec<NodeId> {
        let paths = self.formula().into_iter().flat_map(|formula| &plan.grammar.formulas[formula].paths);
        let places = paths.filter_map(|path| plan.locate(path, &self.scope));
        places
            .map(|(place, _)| place.node())
            .filter(|&node| plan[node].kind != Kind::Node && node != plan.root)
            .collect()
    }
}

/// The blank cell for want of which a computed column has no value, or else the column itself.
fn blank_source(plan: &Plan, mut name: Symbol, rejection: &Rejection) -> Symbol {
    let source = |name: Symbol| {
        let paths = &plan.grammar.formulas[plan.grammar.column(name)?.value?].paths;
        paths.iter().map(|path| path[0]).find(|&source| source < name && plan.find(source, &rejection.scope).is_none())
    };
    while let Some(earlier) = source(name) {
        name = earlier;
    }
    name
}

/// The error for wordings that all fail. `lost` is what goes unsaid without them.
pub(super) fn explain(plan: &Plan, subject: &str, lost: &NodeSet, rejections: &[&Rejection]) -> GenerateError {
    let mut lacks = IndexMap::<Lack, usize>::new();
    rejections.iter().filter_map(|it| it.lack(plan)).for_each(|lack| *lacks.entry(lack).or_default() += 1);
    let lacking: usize = lacks.values().sum();
    let commonest = lacks.into_iter().rev().max_by_key(|(_, count)| *count).map(|(lack, _)| lack);
    let lack = commonest.map(|lack| match lack {
        Lack::Column(name) => {
            let (label, column) = (plan.grammar.symbols.spelling(name), plan.grammar.column(name));
            let cause = match column.and_then(|column| column.source.value.as_deref()) {
                Some(value) => format!("{label} cannot be worked out as `{value}`"),
                None => format!("{label} is blank"),
            };
            (label, cause)
        }
        Lack::Field(node, field) => (plan.name(node), format!("{} has no field {field:?}", show(plan, node))),
    });
    let failing: Vec<&Rejection> = rejections.iter().copied().filter(|it| it.lack(plan).is_none()).collect();
    let (label, cause) = match lack {
        Some(lack) if lacking >= failing.len() => lack,
        _ => {
            let (label, cause) = failures(plan, lost, &failing);
            (label, lack.map_or(cause.clone(), |(_, also)| format!("{cause}, and {also}")))
        }
    };
    GenerateError::NoDerivation { label: label.into(), cause: format!("{subject}: {cause}") }
}

/// The conditions that are false and the slots that cannot be written, with the column that most of them read.
fn failures<'a>(plan: &'a Plan, lost: &NodeSet, rejections: &[&Rejection]) -> (&'a str, String) {
    let mut readers = IndexMap::<NodeId, usize>::new();
    rejections.iter().flat_map(|it| it.values(plan)).for_each(|node| *readers.entry(node).or_default() += 1);
    readers.sort_by(|_, one, _, other| other.cmp(one));
    let needs = |rejection: &&Rejection| {
        let source = plan.grammar.formulas.source(rejection.formula()?);
        let is_slot = matches!(rejection.obstacle, Obstacle::Slot(_));
        Some(if is_slot { format!("a value for {{{source}}}") } else { format!("`{source}`") })
    };
    let needs: IndexSet<String> = rejections.iter().filter_map(needs).collect();
    let more =
        if needs.len() > QUOTED { format!(" or one of {} more conditions", needs.len() - QUOTED) } else { "".into() };
    let needs = needs.into_iter().take(QUOTED).collect::<Vec<_>>().join(" or ");
    let values = readers.keys().take(QUOTED).map(|&node| show(plan, node)).collect::<Vec<_>>().join(", ");
    let label = readers.keys().copied().chain(lost.iter()).next().map_or("", |node| plan.name(node));
    (label, format!("it needs {needs}{more}{}{values}", if values.is_empty() { "" } else { ", but the plan has " }))
}

/// The error for a text among `lost` that no slot can copy, if patterns and conditions spell out only other values.
/// `rule` is the one whose site stayed empty there.
pub(super) fn unknown_value(
    plan: &Plan,
    lost: &NodeSet,
    rejections: &[&Rejection],
    rule: Option<RuleIndex>,
) -> Option<GenerateError> {
    (lost & &plan.values).iter().find_map(|node| {
        let (value, key) = (plan.value(node)?.as_text()?, plan[plan.keyed(node)].key);
        let saying = || rejections.iter().filter(|rejection| rejection.said.contains(node));
        let is_copied = |it: &&Rejection| {
            let mut slots = plan.grammar[it.template].slots();
            slots.any(|slot| plan.values_mentioned(&slot.mentions, &it.scope).any(|copied| copied == node))
        };
        let tests = saying().filter(|it| it.values(plan).contains(&node)).filter_map(|it| it.formula());
        let mut known: IndexSet<&str> =
            tests.flat_map(|test| compared(plan.grammar.formulas.source(test), plan.name(node))).collect();
        known.extend(plan.grammar.literals_of(key, plan[plan[node].fact].labels[0]));
        known.extend(rule.filter(|_| lost.len() == 1).into_iter().flat_map(|rule| plan.grammar.literals_in(rule)));
        let is_unknown = !known.is_empty() && !known.contains(value) && !saying().any(is_copied);
        let (label, value) = (plan.name(node).into(), value.to_owned());
        is_unknown.then(|| GenerateError::UnknownValue { nearest: nearest(&value, known.into_iter()), label, value })
    })
}

/// The texts in quotes in those parts of a condition that are about a name itself: `name == 'x'` or `name in ['x']`.
fn compared<'a>(condition: &'a str, name: &str) -> Vec<&'a str> {
    let name = crate::column_name(name);
    let parts = condition.split(" and ").flat_map(|part| part.split(" or "));
    let about = parts.filter_map(|part| {
        let (left, right) = part.split_once("==").or_else(|| part.split_once(" in "))?;
        let left = left.trim().trim_start_matches('(');
        (left == name || !condition.contains(&name) && !left.contains(['.', '|'])).then_some(right)
    });
    about
        .flat_map(|right| {
            right.split(right.chars().find(|it| matches!(it, '"' | '\'')).unwrap_or('"')).skip(1).step_by(2)
        })
        .collect()
}
