//! Taking out of a drafted rule file what no text would use, or should.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{RuleFile, Segment, Wording, segments};

use super::names::NAME;
use super::rules::{ASIDE, CLAUSE, CONJUNCT, MODIFIER, MORE, REFUSED, SENTENCES, STATEMENT, is_after, is_predicate};
use super::statistics::Counter;
use super::weights::{facts, is_inlined, is_made_from_label};

/// A column is well served if steps that several writers took lead to its phrases this many times. It takes
/// four times as many to do without a step that two writers took.
const WELL_SERVED: f64 = 40.0;
/// A phrase with fewer uses than this keeps all that was seen after it.
const RARE: usize = 6;
/// The share of a list's sentences that must join two facts in one way, for that to be more than a few writers' habit.
/// Each further fact takes five times as many.
const RARE_FRAME: f64 = 0.01;

/// Makes one wording of those that differ only in the tables or flaws of their examples. The least flawed decides.
pub(super) fn merge_twins(wordings: &mut Vec<Wording>) {
    wordings.sort_by(|first, second| {
        first.examples.is_empty().cmp(&second.examples.is_empty()).then(second.weight.total_cmp(&first.weight))
    });
    let mut merged: IndexMap<_, Wording> = IndexMap::new();
    for wording in wordings.drain(..) {
        let examples = &mut merged.entry(wording.id()).or_insert_with(|| wording.clone()).examples;
        examples.extend(wording.examples);
        examples.sort_unstable();
        examples.dedup();
    }
    wordings.extend(merged.into_values());
}

/// Drops each step from one phrase to the next that few writers took, if many agree on other ways to say that phrase's
/// columns. Such steps are most of the file, most of its slips, and most of the work of a search.
pub(super) fn drop_lone_steps(file: &mut RuleFile) {
    let said = |wording: &Wording| {
        let name = |segment| match segment {
            Segment::Slot(expression) => expression.split('|').next().map(str::to_owned),
            Segment::Site { rule, argument, .. } if rule == NAME => argument,
            _ => None,
        };
        segments(&wording.say)
            .unwrap_or_default()
            .into_iter()
            .filter_map(name)
            .chain(wording.says.clone())
            .collect::<Vec<_>>()
    };
    let of_rule = |(rule, wordings): (&String, &Vec<Wording>)| (rule.clone(), wordings.iter().flat_map(said).collect());
    let columns: FxHashMap<String, FxHashSet<String>> = file.rules.iter().map(of_rule).collect();
    let step = |wording: &Wording| match &wording.sites().collect::<Vec<_>>()[..] {
        [phrase, next] if is_after(next) => columns.get(phrase),
        _ => None,
    };
    let mut served = Counter::default();
    for wording in file.rules.values().flatten().filter(|wording| wording.examples.len() > 1) {
        step(wording).into_iter().flatten().for_each(|column| served.add_many(column, wording.examples.len() as f64));
    }
    for wordings in file.rules.values_mut() {
        // A rare phrase may be the only one for its column, and must then be able to finish its sentence.
        if wordings.iter().map(|wording| wording.examples.len()).sum::<usize>() >= RARE {
            let is_spare = |it: &Wording| {
                let needed = WELL_SERVED * (it.examples.len() as f64).powi(2);
                step(it).is_some_and(|columns| columns.iter().all(|it| served.get(&it) >= needed))
            };
            wordings.retain(|wording| wording.examples.is_empty() || !is_spare(wording));
        }
    }
}

/// Drops the ways to put several facts in one sentence that few writers took, if those facts can be said apart.
pub(super) fn drop_rare_sentences(file: &mut RuleFile) {
    let is_free = |(rule, _): &(&String, &Vec<Wording>)| *rule == CLAUSE || is_predicate(rule);
    let wordings = file.rules.iter().filter(is_free).flat_map(|(_, wordings)| wordings);
    let free = wordings
        .filter(|it| (it.when.is_none() || is_made_from_label(it)) && it.doubt < Some(REFUSED) && facts(it) == 1);
    let labels: FxHashSet<String> =
        free.filter_map(|it| Some(it.plan.as_ref()?.rsplit_once('(')?.0.to_owned() + "(")).collect();
    let is_spare = |wording: &Wording| {
        let items = wording.plan.as_deref().unwrap_or_default().trim_start_matches(['[', '{']).split("), ");
        items.filter(|item| labels.iter().any(|label| item.starts_with(label))).count() == facts(wording)
    };
    for (rule, wordings) in &mut file.rules {
        let least = RARE_FRAME * wordings.iter().map(|it| it.examples.len() as f64).sum::<f64>();
        wordings.retain(|it| match it.examples.len() {
            0 => true,
            _ if is_inlined(it) => !is_spare(it),
            uses if rule == SENTENCES => {
                let joins = it.sites().count() as i32 - 2;
                let is_series = it.sites().eq([STATEMENT, CONJUNCT, CONJUNCT, MORE]) && it.say.contains("(a)}, {");
                joins < 1 || is_series || uses as f64 >= least * 5_f64.powi(joins - 1)
            }
            uses => uses > 1 || ![MODIFIER, ASIDE].contains(&&**rule) || !is_spare(it),
        });
    }
}

/// Drops the wordings that can never be finished, and the rules that no text can reach. Parts of unsound examples leave both.
pub(super) fn drop_dead_ends(file: &mut RuleFile) {
    let of_rule = |wordings: &Vec<Wording>| wordings.iter().map(|it| it.sites().collect()).collect();
    let uses: Vec<(String, Vec<Vec<String>>)> =
        file.rules.iter().map(|(rule, it)| (rule.clone(), of_rule(it))).collect();
    let mut finished: FxHashSet<&String> = FxHashSet::default();
    loop {
        let can_finish =
            |wordings: &[Vec<String>]| wordings.iter().any(|sites| sites.iter().all(|it| finished.contains(it)));
        let more: Vec<_> =
            uses.iter().filter(|(rule, it)| !finished.contains(rule) && can_finish(it)).map(|it| &it.0).collect();
        if more.is_empty() {
            break;
        }
        finished.extend(more);
    }
    file.rules.values_mut().for_each(|wordings| wordings.retain(|it| it.sites().all(|rule| finished.contains(&rule))));
    file.drop_unreachable();
}
