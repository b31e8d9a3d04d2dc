//! Keeping the wordings of added examples to the values that they suit.
//!
//! An example that is learned from by itself cannot show that "it's {sky}" suits "cloudy" and not "fog". The file that it is
//! added to does show which columns are like that, as its phrases test their [facets](super::facets).

use std::collections::{BTreeMap, BTreeSet};

use sentplan_rules::source::{all_of, clauses};
use sentplan_rules::{RuleFile, Segment, Wording, segments};

use super::facets::{FACETS, facet};
use super::other_values::{ANY_VALUE, other_values};
use super::outline::quoted;
use super::rules::REFUSED;
use crate::corpus::Corpus;

/// `added` was learned from `corpus`, and is to be added to `last`.
pub(crate) fn keep_to_own_values(added: &mut RuleFile, corpus: &Corpus, last: &RuleFile) {
    let facets = tested_facets(last);
    let test = |segment: Segment| {
        let Segment::Slot(slot) = segment else { return None };
        let name = slot.split('|').next()?;
        // A pattern for several facts numbers the variables of one column.
        let path =
            Vec::from_iter(name.split('.').map(|it| it.trim_end_matches(|it: char| it.is_numeric() || it == '_')));
        let (&index, column) = facets.get(&*path.join(".")).zip(corpus.column_named(path.last()?))?;
        let values = corpus.tables.iter().flat_map(|table| table.values(column)).filter_map(|it| it.as_text());
        let values = Vec::from_iter(BTreeSet::from_iter(values.map(|value| quoted(&facet(index, value)))));
        Some(format!("{name}|{} in [{}]", FACETS[index], values.join(", ")))
    };
    for wordings in added.rules.values_mut() {
        let mut free = Vec::new();
        for wording in wordings.iter_mut() {
            let tests = BTreeSet::from_iter(segments(&wording.say).into_iter().flatten().filter_map(test));
            if tests.is_empty() {
                continue;
            }
            let own = Vec::from_iter(clauses(wording.when.as_deref()).into_iter().map(str::to_owned));
            let doubt = wording.doubt.map_or(REFUSED, |doubt| doubt.max(REFUSED));
            let other = other_values(wording.say.clone(), &own, &wording.says, ANY_VALUE * wording.weight, doubt);
            free.push(Wording { plan: wording.plan.clone(), ..other });
            wording.when = all_of(own.into_iter().chain(tests));
        }
        wordings.extend(free);
    }
}

/// By a cell's name, the position in [`FACETS`] of the widest facet that a file tests.
fn tested_facets(file: &RuleFile) -> BTreeMap<&str, usize> {
    let mut facets = BTreeMap::new();
    for test in file.rules.values().flatten().flat_map(|it| &it.when).flat_map(|when| when.split(" and ")) {
        let Some((name, filters)) = test.split_once(" == ").and_then(|(tested, _)| tested.split_once('|')) else {
            continue;
        };
        if let Some(index) = FACETS.iter().position(|facet| *facet == filters) {
            let known = facets.entry(name).or_insert(index);
            *known = index.max(*known);
        }
    }
    facets
}
