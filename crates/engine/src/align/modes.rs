//! What kind of thing each label is: how its values are said, and whether its nodes have one shape.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_tree::{Dialect, Entities, Example};
use serde::{Deserialize, Serialize};

use super::{HitKind, Reading};
use crate::prepare::{Item, ItemId, Plan, Shape};
use crate::symbol::{Symbol, Tally};
use crate::{LabelMode, Settings};

/// A label is only found silent on the evidence of this many values.
const LEAST_SILENT: f32 = 8.0;
/// A fact with more children than this is cut into a rule for each.
const LARGEST_WHOLE: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Modes {
    declared: BTreeMap<Symbol, LabelMode>,
    found: BTreeMap<Symbol, LabelMode>,
    /// Keys with few values, each seen often. Other words for such a value are a wording of it, not a misspelling.
    #[serde(skip)]
    closed: FxHashSet<Symbol>,
    /// Values that texts seldom spell as given, as when they translate them.
    #[serde(skip)]
    translated: FxHashSet<Symbol>,
    /// Labels of nodes whose children vary.
    #[serde(skip)]
    variable: FxHashSet<Symbol>,
}

impl Modes {
    pub(super) fn declared(settings: &Settings) -> Self {
        let declared = settings.label_modes.iter().map(|(label, &mode)| (Symbol::of(label), mode));
        Self { declared: declared.collect(), ..Self::default() }
    }

    pub fn of(&self, key: Symbol) -> LabelMode {
        self.declared.get(&key).or(self.found.get(&key)).copied().unwrap_or(LabelMode::Copied)
    }

    /// Whether both give every key the same mode.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (&self.declared, &self.found) == (&other.declared, &other.found)
    }

    pub fn is_declared(&self, key: Symbol) -> bool {
        self.declared.contains_key(&key)
    }

    pub(super) fn may_be_worded(&self, key: Symbol) -> bool {
        self.found.is_empty() || self.of(key) == LabelMode::Worded
    }

    pub(super) fn is_declared_as(&self, key: Symbol, mode: LabelMode) -> bool {
        self.declared.get(&key) == Some(&mode)
    }

    pub(super) fn is_translated(&self, item: &Item) -> bool {
        self.translated.contains(&item.identity) && !self.is_closed(item.key.symbol)
    }

    pub(super) fn is_closed(&self, key: Symbol) -> bool {
        self.closed.contains(&key)
    }

    /// Whether one rule says this node with all its values. Otherwise each child has a rule of its own.
    pub(super) fn is_whole(&self, plan: &Plan, node: ItemId) -> bool {
        let item = &plan[node];
        let is_regular = item.children.len() <= LARGEST_WHOLE && !self.variable.contains(&item.label.symbol);
        node != 0 && item.shape == Shape::Node && (item.children.is_empty() || (is_regular && !plan.is_relation(node)))
    }

    pub(super) fn prepare(&self, example: &Example, entities: &Entities) -> Plan {
        Plan::new(&example.plan, &example.context, entities, &|key| self.of(key.symbol) == LabelMode::Silent)
    }

    pub(super) fn survey_plans<'a>(&mut self, plans: impl Iterator<Item = &'a Plan>) {
        let mut variety: FxHashMap<(Symbol, bool), Tally> = FxHashMap::default();
        for item in plans.flat_map(|plan| &plan.items) {
            match item.shape {
                Shape::Node => variety.entry((item.label.symbol, true)).or_default().add(item.signature),
                Shape::Value => variety.entry((item.key.symbol, false)).or_default().add(item.identity),
                Shape::List | Shape::Argument => {}
            }
        }
        (self.closed, self.variable) = Default::default();
        for ((label, is_node), kinds) in variety {
            let (total, most) =
                kinds.iter().fold((0.0, 0.0_f32), |(total, most), (_, count)| (total + count, most.max(count)));
            if is_node && most < 0.6 * total {
                self.variable.insert(label);
            } else if !is_node && kinds.len() < 30 && 4.0 * kinds.len() as f32 <= total {
                self.closed.insert(label);
            }
        }
    }

    pub(super) fn survey_hits(&mut self, dialect: Dialect, readings: &[Reading]) {
        let (mut all, mut copied, mut worded, mut marked) =
            (Tally::default(), Tally::default(), Tally::default(), false);
        let mut values: FxHashMap<Symbol, FxHashSet<Symbol>> = FxHashMap::default();
        let (mut bracketed, mut inexact) = (FxHashSet::default(), Tally::default());
        for Reading { example, plan, hits, .. } in readings {
            bracketed.extend(example.spans.iter().map(|span| Symbol::of(&span.label)));
            marked |= !example.spans.is_empty();
            for (id, _) in plan.values() {
                let key = plan[id].key.symbol;
                let own =
                    || hits.iter().filter(|hit| plan.subtree(hit.item).contains(&id) && plan[hit.item].value.is_some());
                all.add(key);
                let is_exact = own().any(|hit| matches!(hit.kind, HitKind::Copied { exact: true, .. }));
                inexact.add_weight(plan[id].identity, if is_exact { -2.0 } else { 1.0 });
                values.entry(key).or_default().insert(plan[id].identity);
                if own().any(|hit| matches!(hit.kind, HitKind::Copied { .. } | HitKind::Described(_))) {
                    copied.add(key);
                } else if own().any(|hit| hit.kind == HitKind::Worded) {
                    worded.add(key);
                }
            }
        }
        self.translated = inexact.iter().filter(|&(_, lead)| lead > 0.0).map(|(&value, _)| value).collect();
        let mode = |key: Symbol, count: f32| {
            let is_flag = dialect == Dialect::OpenCcg && values[&key].len() == 1;
            let unsaid =
                is_flag || (marked && !bracketed.contains(&key)) || copied.get(key) + worded.get(key) < 0.6 * count;
            match copied.get(key) / count {
                0.15.. => LabelMode::Copied,
                _ if unsaid && count >= LEAST_SILENT => LabelMode::Silent,
                _ if values[&key].len() >= 30 && copied.get(key) > 0.0 => LabelMode::Copied,
                _ => LabelMode::Worded,
            }
        };
        self.found = all.iter().map(|(&key, count)| (key, mode(key, count))).collect();
    }
}
