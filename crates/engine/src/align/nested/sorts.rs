//! Sorting the things that facts are about by which facts they have.
//!
//! `country` is "is a dish from" for a dish and "is located in" for a building, and no plan says which a thing is. But things
//! with an `ingredient` tend to have a `course` too, and those with an `architect` a `floorCount`. Each such group becomes
//! a value of the field `sort` in the rule file's entities, and a wording is preferred for the sort that it was seen with.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sentplan_tree::Entities;

use super::columns::Columns;
use super::outline::{CellId, PartId, quoted};
use super::reading::Reading;
use super::statistics::Counter;
use crate::align::unused;

pub(super) const SORT: &str = "sort";
/// A thing joins a sort if the cosine between their labels is at least this.
const ALIKE: f64 = 0.3;
/// With fewer labels than this, all facts are taken to be about things of one sort.
const MANY_LABELS: usize = 20;
/// A word is a sign of a sort if it has this many uses, and this share of them are about that sort.
const LEAST_USES: f64 = 3.0;
const MOSTLY: f64 = 0.8;

/// How much each label counts for a thing or a sort.
type Profile<'a> = BTreeMap<&'a str, f64>;

#[derive(Debug, Default)]
pub(super) struct Sorts {
    /// By a value's spelling. A sort is named after its most telling label.
    of_value: BTreeMap<String, String>,
    /// The labels whose facts are about things of several sorts.
    mixed: BTreeSet<String>,
    /// The words that are said in several kinds of fact, but only about one sort of thing: "the *dish* comes from".
    signs: BTreeSet<Arc<str>>,
}

impl Sorts {
    pub fn learn(readings: &[Reading], columns: &Columns) -> Self {
        let mut things: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for reading in readings {
            for cell in reading.outline.facts().filter_map(|fact| subject(reading, columns, fact)) {
                things.entry(&reading.outline.cells[cell].value).or_default().insert(reading.outline.label_of(cell));
            }
        }
        let spread: Counter<_> = things.values().flatten().copied().collect();
        if spread.0.len() < MANY_LABELS {
            return Self::default();
        }
        let mut order: Vec<_> = things.iter().collect();
        order.sort_by_key(|(_, labels)| std::cmp::Reverse(labels.len()));
        let mut sorts: Vec<(Profile, Vec<&str>)> = Vec::new();
        for (&thing, labels) in order {
            let own: Profile =
                labels.iter().map(|&label| (label, (things.len() as f64 / spread.get(label)).ln())).collect();
            let likeness = sorts.iter().map(|(profile, _)| cosine(&own, profile)).enumerate();
            let best =
                likeness.max_by(|first, second| first.1.total_cmp(&second.1)).filter(|&(_, cosine)| cosine >= ALIKE);
            match best {
                Some((at, _)) => {
                    own.into_iter().for_each(|(label, weight)| *sorts[at].0.entry(label).or_default() += weight);
                    sorts[at].1.push(thing);
                }
                None => sorts.push((own, vec![thing])),
            }
        }
        let (mut learned, mut names) = (Self::default(), Vec::<String>::new());
        for (profile, members) in &sorts {
            let telling =
                profile.iter().max_by(|first, second| first.1.total_cmp(second.1)).map_or("", |(label, _)| label);
            let name = unused(telling, |name| names.iter().any(|known| known == name));
            learned.of_value.extend(members.iter().map(|&thing| (thing.to_owned(), name.clone())));
            names.push(name);
        }
        let homes: Counter<_> = sorts.iter().flat_map(|(profile, _)| profile.keys().copied()).collect();
        learned.mixed =
            homes.0.into_iter().filter(|&(_, sorts)| sorts > 1.0).map(|(label, _)| label.to_owned()).collect();
        learned.find_signs(readings, columns);
        learned
    }

    fn find_signs(&mut self, readings: &[Reading], columns: &Columns) {
        let mut uses: BTreeMap<&Arc<str>, (BTreeSet<&str>, Counter<&String>)> = BTreeMap::new();
        for (reading, stretch) in readings.iter().flat_map(|it| it.stretches.iter().map(move |stretch| (it, stretch))) {
            let Some(cell) = subject(reading, columns, stretch.fact) else { continue };
            for word in reading.words[stretch.words.clone()].iter().filter(|word| word.is_wording()) {
                let (labels, sorts) = uses.entry(&word.plain).or_default();
                labels.insert(reading.outline.label_of(cell));
                sorts.extend(self.of_value.get(&reading.outline.cells[cell].value));
            }
        }
        let is_sign = |(labels, sorts): &(BTreeSet<&str>, Counter<&String>)| {
            labels.len() > 1 && sorts.total() >= LEAST_USES && sorts.0.values().any(|it| *it >= MOSTLY * sorts.total())
        };
        self.signs = uses.into_iter().filter(|(_, uses)| is_sign(uses)).map(|(word, _)| word.clone()).collect();
    }

    pub fn is_sign(&self, word: &str) -> bool {
        self.signs.contains(word)
    }

    /// The test that keeps a wording to the sort of thing that this fact is about, if its label serves several, or
    /// the wording has a sign of one.
    pub fn test(&self, reading: &Reading, columns: &Columns, fact: PartId, has_sign: bool) -> Option<String> {
        let is_mixed = self.mixed.contains(reading.outline.parts[fact].label());
        let cell = subject(reading, columns, fact).filter(|_| is_mixed || has_sign)?;
        let cell = &reading.outline.cells[cell];
        Some(format!("{}.{SORT} == {}", cell.name, quoted(self.of_value.get(&cell.value)?)))
    }

    pub fn entities(&self) -> Entities {
        self.of_value.iter().map(|(value, sort)| (value.clone(), vec![(SORT.to_owned(), sort.clone())])).collect()
    }
}

/// The first cell of a fact, if it is one that texts refer back to.
fn subject(reading: &Reading, columns: &Columns, fact: PartId) -> Option<CellId> {
    reading.outline.parts[fact].cells.first().copied().filter(|&cell| columns.is_referent(reading, cell))
}

fn cosine(first: &Profile, second: &Profile) -> f64 {
    let length = |profile: &Profile| profile.values().map(|weight| weight * weight).sum::<f64>().sqrt();
    let product: f64 = first.iter().filter_map(|(label, weight)| Some(weight * second.get(label)?)).sum();
    product / (length(first) * length(second)).max(f64::MIN_POSITIVE)
}
