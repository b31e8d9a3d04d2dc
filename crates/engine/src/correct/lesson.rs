//! The rules that a corrected text teaches, and the plans that they are for.

use rustc_hash::FxHashMap;
use sentplan_tree::Example;
use serde::{Deserialize, Serialize};

use crate::align::Candidate;
use crate::grammar::{Entry, Frame, Grammar, Level, Listing, Table, heading};
use crate::prepare::{ItemId, Plan, Shape};
use crate::rule::{Location, Rule};
use crate::symbol::{Name, Symbol};

/// The log probabilities of a minimal rule where the text has it, and elsewhere in its category. The whole text has 0.
const PARTS: [(Level, f32); 2] = [(Level::Exact, -1.0), (Level::Scope, -2.0)];

/// The alignment of a corrected text. It is stored, so that retraining cannot change what the text teaches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lesson {
    /// The shape that the plan had. It changes if one of its labels falls silent, or ceases to be.
    pub shape: Symbol,
    /// The minimal rules, each with the label and the location where it starts.
    parts: Vec<(Rule, Symbol, Location)>,
    /// All of them joined, with the part and step behind each step.
    whole: (Rule, Vec<(usize, usize)>),
    /// How the text spells each value that it copies, unless that is as given.
    spellings: Vec<(Symbol, Option<Name>)>,
}

/// A lesson as a grammar has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Course {
    shape: Symbol,
    /// The context, and the silent values that bear on wording, which a plan must share.
    conditions: Vec<(Symbol, Symbol)>,
    /// [`outline`] with values.
    content: Symbol,
    values: Vec<Symbol>,
    pub rules: std::ops::Range<u32>,
    pub tables: FxHashMap<Symbol, Table>,
    spellings: Vec<(Symbol, Option<Name>)>,
}

impl Lesson {
    pub fn new(plan: &Plan, candidate: &Candidate) -> Self {
        let pieces = candidate.pieces.iter();
        let parts =
            pieces.clone().map(|piece| (Rule::clone(&piece.rule), plan[piece.scope].label.symbol, piece.location));
        let spellings = pieces
            .flat_map(|piece| &piece.spellings)
            .map(|(item, spelling)| (value_key(plan, *item), spelling.clone()));
        Self {
            shape: shape(plan),
            parts: parts.collect(),
            whole: candidate.rule_at(&vec![false; candidate.pieces.len()], 0),
            spellings: spellings.collect(),
        }
    }

    pub fn whole(&self) -> &Rule {
        &self.whole.0
    }

    pub fn is_sound(&self) -> bool {
        let (whole, origins) = &self.whole;
        let exists =
            |&(part, step): &(usize, usize)| self.parts.get(part).is_some_and(|(rule, ..)| step < rule.plan.len());
        let parts_are_sound = self.parts.iter().all(|(rule, ..)| rule.is_sound());
        parts_are_sound && whole.is_sound() && origins.len() == whole.plan.len() && origins.iter().all(exists)
    }

    /// Appends the rules to a grammar's, and lists them in tables of their own.
    pub fn publish(&self, example: &Example, grammar: &mut Grammar) -> Course {
        let (start, mut tables) = (grammar.rules.len() as u32, FxHashMap::<Symbol, Table>::default());
        let mut list = |entry: Entry, contexts: &[(Symbol, f32)]| {
            for &(context, log_probability) in contexts {
                let listing = Listing { rule: grammar.rules.len() as u32, log_probability, back_off: None };
                tables.entry(context).or_default().listings.entry(heading(&entry.rule)).or_default().push(listing);
            }
            grammar.rules.push(entry);
        };
        let frames: Vec<_> = self.parts.iter().map(|(rule, ..)| Frame::all(rule)).collect();
        let (whole, origins) = &self.whole;
        let whole =
            Entry { rule: whole.clone(), frames: origins.iter().map(|&(part, step)| frames[part][step]).collect() };
        list(whole, &[(Level::Exact.key(Symbol::of(""), Location::ROOT), 0.0)]);
        for ((rule, scope, location), frames) in self.parts.iter().zip(frames) {
            list(
                Entry { rule: rule.clone(), frames },
                &PARTS.map(|(level, weight)| (level.key(*scope, *location), weight)),
            );
        }

        let plan = grammar.prepare(&example.plan, &example.context);
        let context = example.context.iter().map(|(name, value)| (Symbol::of(name), Symbol::of(value)));
        let silent = silent_values(&plan).filter(|&(label, _)| grammar.cues.heeds(label));
        Course {
            shape: self.shape,
            conditions: context.chain(silent).collect(),
            content: outline(&plan, 0, true),
            values: plan.values().map(|(item, _)| value_key(&plan, item)).collect(),
            rules: start..grammar.rules.len() as u32,
            tables,
            spellings: self.spellings.clone(),
        }
    }
}

impl Course {
    /// How much a plan of this shape is like the corrected one, if the lesson is for it at all. More is closer.
    pub fn likeness(&self, plan: &Plan, shape: Symbol) -> Option<(bool, usize, usize)> {
        let holds =
            |condition| plan[0].conditions.contains(condition) || silent_values(plan).any(|it| it == *condition);
        (shape == self.shape && self.conditions.iter().all(holds)).then(|| {
            let shared = plan.values().filter(|&(item, _)| self.values.contains(&value_key(plan, item))).count();
            (outline(plan, 0, true) == self.content, self.conditions.len(), shared)
        })
    }

    /// How the corrected text spells a value, if it has it.
    pub fn spelling(&self, plan: &Plan, item: ItemId) -> Option<String> {
        let (_, spelling) = self.spellings.iter().find(|(key, _)| *key == value_key(plan, item))?;
        Some(spelling.as_ref().unwrap_or(plan[item].value.as_ref()?.display()).to_string())
    }
}

fn silent_values(plan: &Plan) -> impl Iterator<Item = (Symbol, Symbol)> {
    plan.silent.iter().map(|value| (value.key.symbol, value.spelling.symbol))
}

fn value_key(plan: &Plan, item: ItemId) -> Symbol {
    let value = plan[item].value.iter().flat_map(|value| [value.spelling.symbol, value.display().symbol]);
    plan[item].key.symbol.then(Symbol::of_sequence(value))
}

/// Equal for plans that differ only in their values, the lengths of their lists, and the order of unordered children.
pub(super) fn shape(plan: &Plan) -> Symbol {
    outline(plan, 0, false)
}

fn outline(plan: &Plan, id: ItemId, with_values: bool) -> Symbol {
    if matches!(plan[id].shape, Shape::Value | Shape::List) {
        return if with_values { value_key(plan, id) } else { plan[id].key.symbol };
    }
    let (mut ordered, mut unordered) = (plan[id].key.symbol, 0_u64);
    for &child in &plan[id].children {
        let outline = outline(plan, child, with_values);
        if plan[child].ordered {
            ordered = ordered.then(outline);
        } else {
            unordered = unordered.wrapping_add(outline.0);
        }
    }
    ordered.then(Symbol(unordered))
}
