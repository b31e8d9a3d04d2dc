//! A plain wording for each label, made from the label's own words.
//!
//! Writers who say "the manager of Elm is Ann" for `manager`, and the like for many other labels, would also say "the head
//! coach of Elm is Bea" for `headCoach`. That is duller than what one writer came up with, but serves where that is in doubt.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use sentplan_rules::{BackOffStep, Wording};

use super::Habits;
use super::back_off::spell;
use super::cues::words_of;
use super::reading::{Reading, plain};
use super::rules::CLAUSE;
use crate::align::Passage;
use crate::corpus::Filter;

/// This many labels must have one wording but for their own words.
const MANY_LABELS: usize = 5;
/// This many writers show whether a label's own words are a way to say it.
const MANY_WRITERS: usize = 12;
/// How many uses such a wording counts as. It is to lose to any sound wording of the examples.
const USES: f64 = 0.1;
/// The same if the writers shun the label's words. It then loses to their back-offs too.
const SHUNNED_USES: f64 = 0.001;

/// Wordings of [`CLAUSE`], whose weights are numbers of uses.
pub(super) fn wordings(
    readings: &[Reading],
    passages: &[&Passage],
    Habits { locale, syntax, .. }: &Habits,
) -> Vec<Wording> {
    let mut labels: BTreeMap<String, (String, BTreeSet<&str>)> = BTreeMap::new();
    for Reading { outline, .. } in readings {
        for (fact, part) in outline.facts().map(|fact| (fact, &outline.parts[fact])) {
            let label = || (words_of(part.label()).join(" "), outline.cells_of(fact).map(|it| &*it.1.name).collect());
            labels.entry(part.pattern(&["...".into()])).or_insert_with(label);
        }
    }
    let mut frames: BTreeMap<_, BTreeSet<&String>> = BTreeMap::new();
    let clauses = passages.iter().filter(|it| &*it.rule == CLAUSE && it.head.says.is_empty() && it.head.flaw.is_none());
    for clause in clauses {
        let Some((words, cells)) = clause.head.plan.as_ref().and_then(|plan| labels.get(plan)) else { continue };
        if let Some((before, after)) = spell(&clause.tokens).split_once(&format!(" {words} ")) {
            frames.entry((before.to_owned(), after.to_owned(), cells)).or_default().insert(words);
        }
    }
    let commonest = frames.into_iter().max_by_key(|(_, labels)| labels.len());
    let Some(((before, after, cells), known)) = commonest.filter(|(_, labels)| labels.len() >= MANY_LABELS) else {
        return Vec::new();
    };
    // A label fits if it has no verb or plural, and some text has its last word next to one of the frame's: `foundedBy` does not.
    let pairs: FxHashSet<String> = readings.iter().flat_map(|reading| reading.words.windows(2).map(plain)).collect();
    let (previous, singular) = (before.rsplit(' ').next().unwrap_or_default(), Filter::new("singularize"));
    let fits = |words: &str| {
        let last = words.rsplit(' ').next().unwrap_or_default().to_lowercase();
        let is_plural = singular.on_text(&last, locale).is_some_and(|it| *it != *last);
        let is_before = |next: &str| pairs.contains(&format!("{last} {next}"));
        !is_plural
            && !words.split(' ').any(|word| syntax.knows_verb(word))
            && (pairs.contains(&format!("{previous} {last}")) || after.split(' ').take(1).any(is_before))
    };
    // Where many writers had the chance to use a label's words and none did, those words are not how it is said.
    let mut writers: BTreeMap<&str, (usize, bool)> = BTreeMap::new();
    for Reading { outline, words, .. } in readings {
        let text = plain(words).to_lowercase();
        for part in outline.facts().map(|fact| &outline.parts[fact]) {
            let own = &labels[&part.pattern(&["...".into()])].0;
            let (count, is_used) = writers.entry(own).or_default();
            (*count, *is_used) = (*count + 1, *is_used || text.contains(&own.to_lowercase()));
        }
    }
    let is_shunned = |words: &str| matches!(writers[words], (MANY_WRITERS.., false));
    let wording = |(plan, (words, _)): (&String, &(String, _))| Wording {
        plan: Some(plan.clone()),
        say: format!("{before} {words} {after}"),
        weight: if is_shunned(words) { SHUNNED_USES } else { USES },
        doubt: Some((100.0 / (known.len() as f64 + 1.0)).round() / 100.0),
        reason: Some("the examples have this wording for other labels, with their words in place of this one's".into()),
        back_off: Some(BackOffStep::MinimalRule),
        ..Wording::default()
    };
    labels.iter().filter(|(_, (words, own))| own == cells && fits(words)).map(wording).collect()
}
