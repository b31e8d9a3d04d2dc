//! Finds the plans that the examples do not cover, and picks those whose texts would cover most.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_tree::{Context, Tree};

use crate::correct::Steering;
use crate::prepare::{ItemId, Plan, Shape, check_tree};
use crate::symbol::Symbol;
use crate::{BackOff, BackOffStep, GenerateError, Grammar, LabelMode, Options};

/// What is left of a construction's weight once a picked plan has it. A common one takes several texts to cover.
const LEFT_OVER: f64 = 0.75;

/// What a grammar lacks for some plans. A plan is named by its position among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gaps {
    /// The plans that cannot be said or need back-off, in order.
    pub gaps: Vec<Gap>,
    /// The plans whose texts would close the most gaps, most useful first.
    pub picks: Vec<usize>,
}

/// A plan that the examples do not cover.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// The plan.
    pub index: usize,
    /// Where its best output backs off, or why it has none.
    pub cause: Result<Vec<BackOff>, GenerateError>,
}

/// A gap, with the constructions of its plan.
struct Study {
    gap: Gap,
    has: FxHashSet<Symbol>,
    content: Symbol,
}

impl Study {
    fn unknown_label(&self) -> Option<&str> {
        match &self.gap.cause {
            Err(GenerateError::UnknownLabel { label, .. }) => Some(label),
            _ => None,
        }
    }
}

impl Grammar {
    /// Tries plans that have no text yet, and picks up to `pick_count` of them to write texts for.
    pub fn gaps(&self, plans: &[(Tree, Context)], pick_count: usize) -> Gaps {
        let studies =
            plans.par_iter().enumerate().filter_map(|(index, (plan, context))| self.study(index, plan, context));
        let studies: Vec<Study> = studies.collect();
        Gaps { picks: pick(&studies, pick_count), gaps: studies.into_iter().map(|study| study.gap).collect() }
    }

    fn study(&self, index: usize, tree: &Tree, context: &Context) -> Option<Study> {
        let cause = match self.generate(tree, context, &Options::default()) {
            Ok(outputs) => Ok(Some(outputs.into_iter().next()?.back_offs).filter(|it| self.needs(it, tree, context))?),
            Err(error) => Err(error),
        };
        let gap = Gap { index, cause };
        if check_tree("plan", tree, None).is_err() {
            return Some(Study { gap, has: FxHashSet::default(), content: Symbol::NONE });
        }
        let plan = self.prepare(tree, context);
        let has = (0..plan.items.len()).flat_map(|id| self.constructions(&plan, id)).collect();
        Some(Study { gap, has, content: plan[0].identity })
    }

    /// Whether the back-off of a plan's best output is needed, and not just likelier than a derivation without any.
    fn needs(&self, back_offs: &[BackOff], plan: &Tree, context: &Context) -> bool {
        let exactly =
            || self.search(&self.prepare(plan, context), &Options::default(), 1, &Steering::without_back_off());
        back_offs.iter().any(|it| it.step == BackOffStep::MissingForm) || (!back_offs.is_empty() && exactly().is_err())
    }

    /// What a rule for an item depends on: its parent, its siblings, its children, and a value that must be worded.
    fn constructions(&self, plan: &Plan, id: ItemId) -> Vec<Symbol> {
        let (item, parent) = (&plan[id], &plan[plan[id].parent]);
        let place = parent.label.symbol.then(item.label.symbol);
        let is_worded = item.shape == Shape::Value && self.vocabulary.modes.of(item.key.symbol) == LabelMode::Worded;
        let own = if is_worded { item.identity } else { item.signature };
        vec![place, place.then(parent.signature), item.label.symbol.then(own).then(Symbol::NONE)]
    }
}

/// Greedy weighted cover. Each gap spreads a weight of 1 over its constructions, and a plan gains the weight of all
/// that it has. The first plan with an unknown label also gains 1 for each gap that lacks that label. Gains are
/// discounted for size, as long texts align less well and take longer to write.
fn pick(studies: &[Study], count: usize) -> Vec<usize> {
    let mut weights: FxHashMap<Symbol, f64> = FxHashMap::default();
    let mut unknown: FxHashMap<&str, f64> = FxHashMap::default();
    for study @ Study { has, .. } in studies {
        has.iter().for_each(|&it| *weights.entry(it).or_default() += 1.0 / has.len() as f64);
        study.unknown_label().into_iter().for_each(|label| *unknown.entry(label).or_default() += 1.0);
    }
    let mut contents = FxHashSet::default();
    let mut open: Vec<&Study> = studies.iter().filter(|it| it.has.len() > 3 && contents.insert(it.content)).collect();
    let mut picks = Vec::new();
    while picks.len() < count {
        let gain = |study: &Study| {
            let opened = study.unknown_label().and_then(|label| unknown.get(label));
            study.has.iter().filter_map(|it| weights.get(it)).chain(opened).sum::<f64>()
                / (study.has.len() as f64).sqrt()
        };
        let gains = open.iter().map(|study| gain(study)).enumerate().rev();
        let Some((best, _)) = gains.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let study = open.remove(best);
        let own = 1.0 / study.has.len() as f64;
        study.has.iter().for_each(|&it| _ = weights.entry(it).and_modify(|all| *all = (*all - own) * LEFT_OVER));
        unknown.retain(|&label, _| Some(label) != study.unknown_label());
        picks.push(study.gap.index);
    }
    picks
}
