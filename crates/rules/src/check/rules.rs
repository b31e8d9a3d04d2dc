//! How the rules use each other: those that never end, and those that nothing uses.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sentplan_tree::Tree;

use crate::{Fault, Place, RuleFile, START};

/// What the graph of rules needs to know of a wording.
#[derive(Default)]
pub(super) struct Outline {
    /// The index of its rule.
    pub rule: usize,
    /// The rules of its sites, as often as they stand in it.
    pub sites: Vec<usize>,
    /// Its bytes, which include the names of its sites.
    pub length: usize,
}

pub(super) fn faults(file: &RuleFile, wordings: &[Outline]) -> Vec<Fault> {
    let mut uses = vec![Vec::new(); file.rules.len()];
    for wording in wordings {
        uses[wording.rule].extend(&wording.sites);
    }
    let (shortest, is_used) = (shortest(file, wordings), reached(&uses, file.rules.get_index_of(START)));
    let is_too_long = |rule: usize| shortest[rule].is_some_and(|length| length > Tree::MAX_BYTES);
    let mut faults = Vec::new();
    let on_loops = on_loops(&uses, &shortest);
    for (rule, name) in file.rules.keys().enumerate() {
        let place = || Place::Rule(name.clone());
        if let Some((next, _)) = on_loops[rule].and_then(|next| file.rules.get_index(next)) {
            let way = if next == name { String::new() } else { format!(" by way of {next}") };
            faults.push(Fault::new(
                place(),
                format!("it never ends, as it always comes back to itself{way}; add a wording that does not"),
            ));
        } else if is_too_long(rule) && !uses[rule].iter().any(|&used| is_too_long(used)) {
            faults.push(Fault::new(
                place(),
                format!("even its shortest text takes more than {} bytes of wordings", Tree::MAX_BYTES),
            ));
        } else if !is_used[rule] && file.rules.contains_key(START) {
            faults.push(Fault::warning(
                place(),
                format!("it is never used, as no wording that {START} leads to has {{{name}}}"),
            ));
        }
    }
    faults
}

/// The fewest bytes of wordings in which each rule ends, by Knuth's generalisation of Dijkstra's algorithm.
fn shortest(file: &RuleFile, wordings: &[Outline]) -> Vec<Option<usize>> {
    let mut users = vec![Vec::new(); file.rules.len()];
    for (index, wording) in wordings.iter().enumerate() {
        wording.sites.iter().for_each(|&site| users[site].push(index));
    }
    let mut progress: Vec<_> = wordings.iter().map(|wording| (wording.sites.len(), wording.length)).collect();
    // A rule without wordings never applies, which is an end too.
    let empty = file.rules.values().enumerate().filter(|(_, wordings)| wordings.is_empty()).map(|(rule, _)| (0, rule));
    let plain =
        wordings.iter().filter(|wording| wording.sites.is_empty()).map(|wording| (wording.length, wording.rule));
    let mut ended: BinaryHeap<_> = empty.chain(plain).map(Reverse).collect();
    let mut shortest = vec![None; file.rules.len()];
    while let Some(Reverse((length, rule))) = ended.pop() {
        shortest[rule].get_or_insert(length);
        for user in std::mem::take(&mut users[rule]) {
            let (open, sum) = &mut progress[user];
            (*open, *sum) = (*open - 1, sum.saturating_add(length));
            ended.extend((*open == 0).then_some(Reverse((*sum, wordings[user].rule))));
        }
    }
    shortest
}

/// For a rule on a loop of endless rules, the next on that loop. Rules that only lead to one are not at fault.
fn on_loops(uses: &[Vec<usize>], shortest: &[Option<usize>]) -> Vec<Option<usize>> {
    let is_endless = |rule: &usize| shortest[*rule].is_none();
    let next = |rule: usize| uses[rule].iter().copied().find(is_endless);
    let (mut first_reached_from, mut on_loops) = (vec![None; uses.len()], vec![None; uses.len()]);
    for start in (0..uses.len()).filter(is_endless) {
        let mut rule = Some(start);
        while let Some(at) = rule.filter(|&at| first_reached_from[at].is_none()) {
            first_reached_from[at] = Some(start);
            rule = next(at);
        }
        if let Some(at) = rule.filter(|&at| first_reached_from[at] == Some(start)) {
            on_loops[at] = next(at);
        }
    }
    on_loops
}

fn reached(uses: &[Vec<usize>], start: Option<usize>) -> Vec<bool> {
    let (mut is_reached, mut pending) = (vec![false; uses.len()], Vec::from_iter(start));
    while let Some(rule) = pending.pop() {
        if !std::mem::replace(&mut is_reached[rule], true) {
            pending.extend(&uses[rule]);
        }
    }
    is_reached
}
