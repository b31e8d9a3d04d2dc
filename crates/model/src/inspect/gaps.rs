//! Finds the plans that the examples do not cover, and picks those whose texts would cover most.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rayon::prelude::*;
use sentplan_rules::source::names;
use sentplan_rules::{BackOff, GenerateError, Interrupt, MissingField, Options, column_name};
use sentplan_tree::{Context, Kind, Tree};

use crate::Model;
use crate::rewrite::Line;

/// What is left of a construction's weight once a picked plan has it. A common one takes several texts to cover.
const LEFT_OVER: f64 = 0.75;

/// What a model lacks for some plans. A plan is named by its position among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gaps {
    /// The plans that cannot be said or need back-off, in order.
    pub gaps: Vec<Gap>,
    /// The plans whose texts would close the most gaps, most useful first.
    pub picks: Vec<usize>,
    /// The fields that words depend on and that values lack, in alphabetical order.
    pub missing_fields: Vec<MissingField>,
}

/// A plan that the examples do not cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The plan.
    pub index: usize,
    /// Where its best output backs off, or why it has none.
    pub cause: Result<Vec<BackOff>, GenerateError>,
}

/// A gap, with the hashes of its plan's constructions.
struct Study<'a> {
    index: usize,
    constructions: BTreeSet<u64>,
    unknown_label: Option<&'a str>,
}

impl Model {
    /// Tries plans that have no text yet, and picks up to `pick_count` of them to write texts for. It fails only when it is
    /// interrupted.
    pub fn gaps(
        &self,
        plans: &[(Tree, Context)],
        pick_count: usize,
        interrupt: &Interrupt,
    ) -> Result<Gaps, GenerateError> {
        let options = Options { details: true, interrupt: interrupt.clone(), ..Options::default() };
        let go_on = || if interrupt.is_raised() { Err(GenerateError::Interrupted) } else { Ok(()) };
        let attempt = |(plan, context): &(Tree, Context)| {
            go_on()?;
            Ok(match self.generate(plan, context, &options).map(|mut outputs| outputs.swap_remove(0)) {
                Ok(output) => (Ok(output.back_offs), output.missing_fields),
                Err(error) => (Err(error), self.grammar().missing_fields(plan, context, &options)),
            })
        };
        let (causes, missing): (Vec<_>, Vec<_>) =
            plans.par_iter().map(attempt).collect::<Result<_, GenerateError>>()?;
        let gaps = causes.into_iter().enumerate().filter(|(_, cause)| !cause.as_ref().is_ok_and(Vec::is_empty));
        let gaps = Vec::from_iter(gaps.map(|(index, cause)| Gap { index, cause }));

        let copied: HashSet<String> = self.lines().flat_map(Line::slots).flat_map(names).collect();
        let mut distinct = HashSet::new();
        let is_new = |gap: &&Gap| plans[gap.index].0.check_limits().is_ok() && distinct.insert(&plans[gap.index].0);
        let studies = gaps.iter().filter(is_new).map(|gap| Study {
            index: gap.index,
            constructions: constructions(&plans[gap.index].0, &copied),
            unknown_label: if let Err(GenerateError::UnknownLabel { label, .. }) = &gap.cause {
                Some(label)
            } else {
                None
            },
        });
        let picks = pick(studies.collect(), pick_count, interrupt);
        let missing_fields = BTreeSet::from_iter(missing.into_iter().flatten()).into_iter().collect();
        go_on().map(|()| Gaps { gaps, picks, missing_fields })
    }
}

fn hash(construction: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(construction)
}

/// What the wording of each node depends on: its parent, its siblings, and its children or a value that is never copied.
fn constructions(plan: &Tree, copied: &HashSet<String>) -> BTreeSet<u64> {
    let label = |node: &Tree| hash((&node.key, (node.kind != Kind::Value).then_some(&node.label)));
    let children = |node: &Tree| hash(BTreeSet::from_iter(node.children.iter().map(label)));
    let is_worded = |node: &Tree| node.key.as_ref().is_some_and(|key| !copied.contains(&column_name(key)));
    let mut found = BTreeSet::new();
    for parent in plan.descendants() {
        let siblings = children(parent);
        for node in &parent.children {
            let place = hash((label(parent), label(node)));
            let own = if node.kind == Kind::Value && is_worded(node) { hash(&node.label) } else { children(node) };
            found.extend([place, hash((place, siblings)), hash((label(node), own, 0))]);
        }
    }
    found
}

/// Greedy weighted cover. Each gap spreads a weight of 1 over its constructions, and a plan gains the weight of all that it
/// has. The first plan with an unknown label also gains 1 for each gap that lacks that label. Gains are discounted for
/// size, as long texts align less well and take longer to write.
fn pick(mut open: Vec<Study>, count: usize, interrupt: &Interrupt) -> Vec<usize> {
    open.retain(|study| !study.constructions.is_empty());
    let (mut weights, mut unknown) = (HashMap::<u64, f64>::new(), HashMap::<&str, f64>::new());
    for Study { constructions, unknown_label, .. } in &open {
        constructions.iter().for_each(|&it| *weights.entry(it).or_default() += 1.0 / constructions.len() as f64);
        unknown_label.iter().for_each(|label| *unknown.entry(label).or_default() += 1.0);
    }
    let mut picks = Vec::new();
    while picks.len() < count && !interrupt.is_raised() {
        let gain = |Study { constructions, unknown_label, .. }: &Study| {
            let opened = unknown_label.and_then(|label| unknown.get(label));
            constructions.iter().filter_map(|it| weights.get(it)).chain(opened).sum::<f64>()
                / (constructions.len() as f64).sqrt()
        };
        let Some((best, _)) = open.iter().map(gain).enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let Study { index, constructions, unknown_label } = open.remove(best);
        let own = 1.0 / constructions.len() as f64;
        constructions.iter().for_each(|&it| _ = weights.entry(it).and_modify(|all| *all = (*all - own) * LEFT_OVER));
        unknown.retain(|&label, _| Some(label) != unknown_label);
        picks.push(index);
    }
    picks
}
