//! Weighing the wordings of nested plans.
//!
//! A wording weighs its share of the uses of all wordings for the same label, so texts that are cut differently compete
//! fairly. In untidy examples most wordings have one use, and a count cannot tell a slip from good style. Their words can:
//! a wording loses weight for each pair of neighbouring words that no other example has.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{RuleFile, START, Segment, Wording, segments};
use unicode_segmentation::UnicodeSegmentation;

use super::names::NAME;
use super::rules::{Flaw, is_after};
use super::statistics::Counter;

/// Words outside all facts belong to the corpus's style if this many examples have them.
const COMMON: usize = 4;

pub(super) fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(default)
}

/// Gives a drafted wording the factor for [`weigh`], and the doubt of its flaw.
pub(crate) fn mark(wording: &mut Wording, flaw: Option<Flaw>) {
    let flaw = flaw.filter(|&flaw| flaw != Flaw::Extra || wording.examples.len() < COMMON);
    wording.weight = flaw.map_or(1.0, Flaw::factor);
    if let Some((doubt, reason)) = flaw.map(Flaw::doubt).filter(|&(doubt, _)| Some(doubt) > wording.doubt) {
        (wording.doubt, wording.reason) = (Some(doubt), Some(reason.to_owned()));
    }
}

/// Takes each wording's weight as a factor, or as a number of uses if it has no examples.
pub(crate) fn weigh(file: &mut RuleFile, is_exempt: impl Fn(&str) -> bool) {
    prune(file);
    file.rules.values_mut().for_each(merge_twins);
    let (mut pairs, mut words, mut totals) = (Counter::default(), Counter::default(), Counter::default());
    for (rule, wording) in file.rules.iter().flat_map(|(rule, wordings)| wordings.iter().map(move |it| (rule, it))) {
        let (terms, scope, uses) = (terms(wording), scope(rule, wording), wording.examples.len() as f64);
        terms.windows(2).for_each(|pair| pairs.add_many(pair.join(" "), uses));
        terms.into_iter().for_each(|term| words.add_many((scope.clone(), term), uses));
        totals.add_many(scope, if is_inlined(wording) { 0.0 } else { uses });
    }
    let (lone_pair, lone_word, discount, per_fact, power) =
        (knob("PAIR", 0.3), knob("WORD", 0.5), knob("DISC", 0.5), knob("FACT", 0.03), knob("TOPIC", 8.0));
    for (rule, wordings) in file.rules.iter_mut().filter(|(rule, _)| *rule != NAME && !is_exempt(rule)) {
        for wording in wordings.iter_mut() {
            let (terms, scope, count) = (terms(wording), scope(rule, wording), wording.examples.len() as f64);
            let uses = if count == 0.0 { wording.weight } else { wording.weight * (count - discount) };
            let is_word = |term: &String| !term.starts_with(char::is_uppercase);
            let lone_pairs =
                terms.windows(2).filter(|pair| pair.iter().all(is_word) && pairs.get(&pair.join(" ")) <= 1.0).count();
            let lone_words =
                terms.iter().filter(|&it| is_word(it) && words.get(&(scope.clone(), it.clone())) <= 1.0).count();
            let shared = if count == 0.0 && terms.iter().any(|it| !is_word(it)) {
                1.0
            } else {
                lone_pair.powi(lone_pairs as i32) * lone_word.powi(lone_words as i32)
            };
            let share = match is_inlined(wording) {
                true => per_fact.powi(facts(wording) as i32) * if rule == START { 1e-6 } else { 1.0 },
                false => 1.0 / (totals.get(&scope) + if is_after(rule) { knob("UNSEEN", 4.0) } else { 0.5 }),
            };
            let share = share * knob("CREDIT", 1.0).powi(terms.iter().filter(|it| is_word(it)).count() as i32 - 2);
            let is_pronoun = wording.plan.is_none() && wording.when.as_ref().is_some_and(|it| it.contains(" is topic"));
            let weight = uses * shared * share * if is_pronoun { power } else { 1.0 };
            wording.weight = format!("{:.1e}", weight.max(1e-30)).parse().unwrap_or(weight);
        }
        wordings.sort_by(|first, second| second.weight.total_cmp(&first.weight));
    }
}

/// What a wording shares its weight with: all wordings for its pattern's label, or else those of its rule.
fn scope(rule: &str, wording: &Wording) -> String {
    let plan =
        wording.plan.as_deref().filter(|plan| plan.ends_with(')') && !plan.starts_with("_(") && facts(wording) == 1);
    let label = plan.and_then(|plan| plan.rsplit_once('(')).map(|(label, _)| format!("{label}()"));
    label.unwrap_or_else(|| rule.to_owned())
}

/// Makes one wording of those that differ only in the tables or flaws of their examples. The least flawed decides.
fn merge_twins(wordings: &mut Vec<Wording>) {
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

/// Whether a wording has the words of facts that its pattern names below its top.
fn is_inlined(wording: &Wording) -> bool {
    facts(wording) > usize::from(wording.plan.as_ref().is_some_and(|plan| plan.ends_with(')')))
}

/// How many labels a wording's pattern names.
fn facts(wording: &Wording) -> usize {
    wording
        .plan
        .iter()
        .flat_map(|plan| plan.split(['"', '\'']).step_by(2))
        .map(|outside| outside.matches('(').count())
        .sum()
}

/// A wording's words in lower case, between marks for its two ends. A slot is its first name, and a site its rule.
fn terms(wording: &Wording) -> Vec<String> {
    let of_segment = |segment: Segment| match segment {
        Segment::Words(words) => {
            words.split_word_bounds().filter(|it| !it.trim().is_empty()).map(str::to_lowercase).collect()
        }
        Segment::Site { rule, argument: Some(name), .. } if rule == NAME => vec![slot(&name)],
        Segment::Slot(expression) => vec![slot(&expression)],
        Segment::Site { rule, .. } => vec![rule],
    };
    let inner = segments(&wording.say).unwrap_or_default().into_iter().flat_map(of_segment);
    ["^".to_owned()].into_iter().chain(inner).chain(["$".to_owned()]).collect()
}

fn slot(expression: &str) -> String {
    let name = expression.split('|').next().unwrap_or_default();
    format!("{{{}}}", name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_'))
}

fn sites(wording: &Wording) -> impl Iterator<Item = String> {
    let rule = |segment| if let Segment::Site { rule, .. } = segment { Some(rule) } else { None };
    segments(&wording.say).unwrap_or_default().into_iter().filter_map(rule)
}

/// Drops the wordings that can never be finished, and the rules that no text can reach. Parts of unsound examples leave both.
fn prune(file: &mut RuleFile) {
    let uses: FxHashMap<&String, Vec<Vec<String>>> = file
        .rules
        .iter()
        .map(|(rule, wordings)| (rule, wordings.iter().map(|it| sites(it).collect()).collect()))
        .collect();
    let mut finished: FxHashSet<String> = FxHashSet::default();
    loop {
        let can_finish =
            |wordings: &[Vec<String>]| wordings.iter().any(|sites| sites.iter().all(|it| finished.contains(it)));
        let more: Vec<_> = uses
            .iter()
            .filter(|(rule, it)| !finished.contains(**rule) && can_finish(it))
            .map(|it| (*it.0).clone())
            .collect();
        if more.is_empty() {
            break;
        }
        finished.extend(more);
    }
    file.rules.values_mut().for_each(|wordings| wordings.retain(|it| sites(it).all(|rule| finished.contains(&rule))));
    let (mut reached, mut pending) = (FxHashSet::from_iter([START.to_owned()]), vec![START.to_owned()]);
    while let Some(rule) = pending.pop() {
        pending.extend(
            file.rules.get(&rule).into_iter().flatten().flat_map(sites).filter(|it| reached.insert(it.clone())),
        );
    }
    file.rules.retain(|rule, _| reached.contains(rule));
}
