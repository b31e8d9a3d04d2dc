//! Keeping plans sayable when a model is learned again after an addition.
//!
//! A new example can narrow a condition, so that no wording is left for some plan. The wordings that said such a plan before
//! stay in the file, with a doubt that has them refused by default. Training again drops them.

use indexmap::{IndexMap, IndexSet};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{
    BackOffStep, Derivation, Grammar, Omit, Options, Place, Probability, RuleFile, START, Wording, unused_name,
};
use sentplan_tree::{Context, Example, Kind, Tree};

use super::additions::renamed;

/// How many rows are made up for each example, and at most.
const TRIED_ROWS: (usize, usize) = (100, 2000);
const OUTDATED: f64 = 0.6;
const EARLIER: &str = "Earlier";

/// Adds to a file the wordings of the `last` one that some plan may need.
pub(super) fn keep_plans_sayable(file: &mut RuleFile, last: &RuleFile, examples: &[&Example]) {
    let is_sheet = |file: &RuleFile| !file.has_patterns() && file.rules.values().flatten().all(|it| !it.is_form);
    match (is_sheet(file), is_sheet(last)) {
        (true, true) => keep_rows_sayable(file, last, examples),
        (false, false) => keep_lost_wordings(file, last),
        _ => {}
    }
}

/// A wording as a last resort.
fn outdated(wording: Wording) -> Wording {
    let reason = "only wordings from before the latest examples were added fit this plan; add an example like it";
    Wording {
        weight: Wording::LAST_RESORT,
        doubt: Some(wording.doubt.map_or(OUTDATED, |doubt| doubt.max(OUTDATED))),
        reason: Some(reason.into()),
        back_off: wording.back_off.max(Some(BackOffStep::Category)),
        examples: Vec::new(),
        ..wording
    }
}

/// The rules of nested plans are named by their roles, so each can take back the wordings that it has lost.
fn keep_lost_wordings(file: &mut RuleFile, last: &RuleFile) {
    let mut wider = file.clone();
    for (name, wordings) in &last.rules {
        let own = wider.rules.entry(name.clone()).or_default();
        let known: FxHashSet<_> = own.iter().map(Wording::id).collect();
        own.extend(wordings.iter().filter(|it| !known.contains(&it.id())).cloned().map(outdated));
    }
    for (name, earlier) in &last.columns {
        wider.columns.entry(name.clone()).or_insert_with(|| earlier.clone());
    }
    adopt(file, wider);
}

/// Takes the wider file, but for any wordings that no longer fit it, as when a column has changed its kind.
fn adopt(file: &mut RuleFile, mut wider: RuleFile) {
    while let Some(fault) = wider.check().into_iter().find(|fault| !fault.is_warning) {
        let Place::Wording(rule, index, _) = fault.place else { return };
        wider.rules[&rule].remove(index);
    }
    *file = wider;
}

/// The choices of a sheet change their names and their meanings, so the wordings that rows need get rules of their own.
fn keep_rows_sayable(file: &mut RuleFile, last: &RuleFile, examples: &[&Example]) {
    let needed = needed_wordings(file, last, examples).unwrap_or_default();
    if needed.is_empty() {
        return;
    }
    let mut wider = file.clone();
    let mut names: FxHashMap<&String, String> = FxHashMap::default();
    for name in needed.keys() {
        let stem = name.trim_end_matches(char::is_numeric).trim_end_matches(EARLIER);
        names.insert(name, unused_name(&format!("{stem}{EARLIER}"), |it| wider.rules.contains_key(it)));
        wider.rules.insert(names[name].clone(), Vec::new());
    }
    for (name, positions) in &needed {
        let kept = positions.iter().map(|&at| &last.rules[name][at]);
        wider.rules[&names[name]] = kept.map(|it| Wording { say: renamed(&it.say, &names), ..it.clone() }).collect();
    }
    let mut says = Vec::new();
    for (name, earlier) in &last.columns {
        let column = wider.columns.entry(name.clone()).or_insert_with(|| earlier.clone());
        if earlier.values.is_empty() {
            column.values.clear();
        }
        says.extend(
            (earlier.omit != Omit::Never && column.omit != Omit::Always && column.omit != earlier.omit)
                .then(|| name.clone()),
        );
    }
    let start = Wording { says, ..Wording::new(format!("{{{}}}", names[&START.to_owned()])) };
    wider.rules.entry(START.to_owned()).or_default().push(outdated(start));
    adopt(file, wider);
}

/// By rule, the positions of the wordings with which `last` says the rows that `file` cannot.
fn needed_wordings(file: &RuleFile, last: &RuleFile, examples: &[&Example]) -> Option<IndexMap<String, Vec<usize>>> {
    let (now, before) = (Grammar::compile(file).ok()?, Grammar::compile(last).ok()?);
    let any_doubt = Options { max_doubt: Some(Probability::CERTAIN), diagnose: false, ..Options::default() };
    let detailed = Options { details: true, ..any_doubt.clone() };
    let lost = |(row, context): (Tree, &Context)| {
        now.generate(&row, context, &any_doubt).err()?;
        before.generate(&row, context, &detailed).ok()?.into_iter().next()?.derivation
    };
    let derivations: Vec<Derivation> = made_up_rows(examples).into_par_iter().filter_map(lost).collect();
    let mut pending = Vec::from_iter(&derivations);
    let mut needed: IndexMap<String, Vec<usize>> = IndexMap::new();
    while let Some(step) = pending.pop() {
        needed.entry(step.name.clone()).or_default().push(step.index);
        pending.extend(&step.children);
    }
    for positions in needed.values_mut() {
        positions.sort_unstable();
        positions.dedup();
    }
    Some(needed)
}

/// The examples' rows, and rows that take some cells from other examples, lack one, or have a value that no example has.
fn made_up_rows<'a>(examples: &[&'a Example]) -> Vec<(Tree, &'a Context)> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let keys: IndexSet<_> = examples.iter().flat_map(|it| &it.plan.children).map(|cell| &cell.key).collect();
    let mut rows: IndexSet<_> = examples.iter().map(|it| (it.plan.clone(), &it.context)).collect();
    for example in examples.iter().cycle().take((TRIED_ROWS.0 * examples.len()).min(TRIED_ROWS.1)) {
        let mixing: f64 = random.random();
        let cell = |&key: &&Option<String>| {
            let source = examples.choose(&mut random).filter(|_| random.random_bool(mixing)).unwrap_or(example);
            let mut cell = source.plan.children.iter().find(|cell| cell.key == *key)?.clone();
            match (random.random_range(0..8 * keys.len()), cell.label.parse::<f64>()) {
                _ if cell.kind != Kind::Value => {}
                (0, _) => return None,
                (1, Ok(_)) => cell.label = "0".into(),
                (2, Ok(number)) => cell.label = (-number).to_string(),
                (3, Ok(number)) => cell.label = (10.0 * number).round().to_string(),
                (4, Ok(number)) => cell.label = (number / 10.0).round().to_string(),
                (1..=4, Err(_)) => cell.label.insert(0, 'A'),
                _ => {}
            }
            Some(cell)
        };
        let mut row = example.plan.clone();
        row.children = keys.iter().filter_map(cell).collect();
        rows.insert((row, &example.context));
    }
    rows.into_iter().collect()
}
