//! Back-offs that let a wording serve other values than those that it was seen with.

use std::collections::BTreeMap;

use sentplan_rules::source::clauses;
use sentplan_rules::{BackOffStep, RuleFile, START, Wording};

use super::Habits;
use super::back_off::{BackOffs, spell};
use super::rules::{Flaw, REFUSED, SENTENCES, predicate};
use super::sorts::SORT;
use crate::align::{Head, Passage};

/// What a phrase's uses count for, with a value that was seen next to its words.
const LIKE_VALUE: f64 = 0.02;
/// The same, with any other value.
pub(super) const ANY_VALUE: f64 = 0.01;
/// How many sorts a wording is taken not to suit before any evidence, if none of its words is a sign of one.
const UNSUITED: f64 = 0.2;
/// The same if one is, and for the values of a phrase.
const UNSUITED_BY_SIGN: f64 = 1.2;
/// What a fact's uses count for, with things of another sort.
const ANY_SORT: f64 = 3.0;
/// The doubt of a predicate with a subject that its condition does not list.
const ANY_SUBJECT: f64 = 0.3;

impl BackOffs {
    /// A phrase also serves the values that were seen next to its words in other phrases.
    pub fn add_for_like_values(&mut self, wider: &[Passage]) {
        let mut uses: BTreeMap<_, f64> = BTreeMap::new();
        for Passage { rule, head, tokens, .. } in wider.iter().filter(|it| it.head.flaw < Some(Flaw::Fragment)) {
            *uses.entry((rule, spell(tokens), &head.when, &head.says)).or_default() +=
                head.flaw.map_or(1.0, Flaw::factor);
        }
        for ((rule, say, tests, says), uses) in uses {
            let wording = other_values(say, tests, says, LIKE_VALUE * uses, 0.05 + 0.25 / uses.max(1.0));
            self.wordings.entry(rule.to_string()).or_default().push(wording);
        }
    }

    /// A wording that was kept to the values or sorts that it was seen with may serve others too. Its doubt is the share of
    /// the examples' values that it does not suit, where a value counts against it as surely as it would have been seen there.
    pub fn add_for_any_value(&mut self, habits: &Habits, all: &[&Passage]) {
        let is_preference = |test: &&String| {
            ["|lower", "|length"].iter().any(|it| test.contains(it)) || test.contains(&format!(".{SORT} == "))
        };
        let split =
            |passage: &Passage| passage.head.when.iter().cloned().partition::<Vec<_>, _>(|test| is_preference(&test));
        let tested = |tests: &[String]| -> Vec<String> {
            tests.iter().filter_map(|test| Some(test.split_once(" == ")?.0.to_owned())).collect()
        };
        let narrow = all.iter().map(|it| (it, split(it))).filter(|(_, (preferences, _))| !preferences.is_empty());
        let mut totals: BTreeMap<_, BTreeMap<_, f64>> = BTreeMap::new();
        let mut wide: BTreeMap<_, BTreeMap<_, f64>> = BTreeMap::new();
        for (passage, (preferences, tests)) in narrow {
            let Head { plan, says, flaw, .. } = &*passage.head;
            *totals.entry((plan, tested(&preferences))).or_default().entry(preferences.clone()).or_default() += 1.0;
            if *flaw < Some(Flaw::Extra) && *passage.rule != *SENTENCES && *passage.rule != *START {
                let key = (&*passage.rule, plan, spell(&passage.tokens), tests, says, tested(&preferences));
                *wide.entry(key).or_default().entry(preferences).or_default() += flaw.map_or(1.0, Flaw::factor);
            }
        }
        for ((rule, plan, say, tests, says, tested), seen) in wide {
            let totals = &totals[&(plan, tested)];
            let rate = seen.values().sum::<f64>() / (1.0 + seen.keys().map(|value| totals[value]).sum::<f64>());
            let others = totals.iter().filter(|(value, _)| !seen.contains_key(*value));
            let unsuited: f64 = others.map(|(_, &uses)| 1.0 - (1.0 - rate).powf(uses)).sum();
            let has_sign = say.split(' ').any(|word| habits.sorts.is_sign(word));
            let prior = if plan.is_some() && !has_sign { UNSUITED } else { UNSUITED_BY_SIGN };
            let doubt = (unsuited + prior) / (unsuited + prior + seen.len() as f64);
            let share: f64 = seen.iter().map(|(value, uses)| uses / (totals[value] + 1.0)).sum();
            // A phrase has rivals for its very value, which must win. A fact's wordings for other sorts are nearly as good.
            let weight = share * (1.0 - doubt).powi(3) * if plan.is_some() { ANY_SORT } else { ANY_VALUE };
            let is_weak = plan.is_none() || seen.values().sum::<f64>() < 2.0;
            let weight = if is_weak { 0.1 * weight } else { weight };
            let doubt = if is_weak && habits.is_untidy { doubt.max(REFUSED) } else { doubt };
            let wording = Wording { plan: plan.clone(), ..other_values(say, &tests, says, weight, doubt) };
            self.wordings.entry(rule.to_owned()).or_default().push(wording);
        }
    }
}

/// A predicate that was kept to some subjects, by their names, also serves others where nothing else does. The names may
/// stand for a gender, but in few examples are as often an accident.
pub(super) fn free_predicates(file: &mut RuleFile) {
    for (rule, wordings) in &mut file.rules {
        let is_of_subject = |test: &&str| {
            let name = [" in [", " not in [", " == "].iter().filter_map(|it| Some(test.split_once(it)?.0)).min();
            name.is_some_and(|name| !name.contains(['.', '|']) && predicate(name) == *rule)
        };
        let freed = |wording: &Wording| {
            let (own, others): (Vec<_>, Vec<_>) = clauses(wording.when.as_deref()).into_iter().partition(is_of_subject);
            let others: Vec<_> = others.into_iter().map(str::to_owned).collect();
            let (weight, doubt) = (ANY_VALUE * wording.weight, wording.doubt?.max(ANY_SUBJECT));
            let free = other_values(wording.say.clone(), &others, &wording.says, weight, doubt);
            (!own.is_empty()).then(|| Wording { plan: wording.plan.clone(), ..free })
        };
        let freed: Vec<_> = wordings.iter().filter_map(freed).collect();
        wordings.extend(freed);
    }
}

pub(super) fn other_values(say: String, tests: &[String], says: &[String], weight: f64, doubt: f64) -> Wording {
    Wording {
        say,
        when: (!tests.is_empty()).then(|| tests.join(" and ")),
        says: says.to_vec(),
        weight,
        doubt: Some((100.0 * doubt).round() / 100.0),
        reason: Some("the examples only have this wording with other values".into()),
        back_off: Some(BackOffStep::Category),
        ..Wording::default()
    }
}
