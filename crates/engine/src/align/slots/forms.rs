//! Choosing among a value's written forms. It is a choice like any other, and may have conditions.

use rustc_hash::FxHashMap;

use super::places::Place;
use super::search::Found;
use crate::conditions::{Conditions, Question};
use crate::corpus::{ColumnId, Corpus, RowSet};

/// A form with a condition must be right in this share of the rows that meet it.
const RELIABLE: f64 = 0.85;
/// A form that nothing explains is a slip, unless this share of texts have it.
const COMMON: f64 = 0.15;

/// How the texts write one value.
#[derive(Debug, Default)]
pub(super) struct Style {
    /// The form that serves unless a condition holds.
    pub usual: usize,
    /// Other forms, each with its condition.
    pub conditional: Vec<(usize, String)>,
    /// For each place, the form that belongs to its surroundings or to its writer instead.
    pub own: Vec<Option<usize>>,
}

/// The form that most of these places allow, and of those the earliest.
fn commonest<'a>(places: impl Iterator<Item = &'a &'a Place> + Clone) -> Option<usize> {
    let count = |form: usize| {
        let fitting = places.clone().filter(|it| fits(it, form));
        (fitting.count(), std::cmp::Reverse(form))
    };
    let any = places.clone().fold(0, |any, place| any | place.sighting.forms);
    (0..128).filter(|form| any >> form & 1 == 1).max_by_key(|&form| count(form))
}

/// The commoner of the two forms that together fit most places. The commonest of all could be a blend of two that is
/// right in neither's range.
fn usual(places: &[&Place]) -> usize {
    let Some(first) = commonest(places.iter()) else { return 0 };
    let places = &places[..places.len().min(300)];
    let count = |forms: u128| places.iter().filter(|place| place.sighting.forms & forms != 0).count();
    let live: Vec<usize> = (0..128).filter(|form| count(1 << form) > 0).collect();
    let pairs =
        live.iter().flat_map(|&one| live.iter().map(move |&other| (one, other))).filter(|(one, other)| one < other);
    let best = pairs.max_by_key(|&(one, other)| (count(1 << one | 1 << other), std::cmp::Reverse(one + other)));
    match best {
        Some((one, other)) if count(1 << one | 1 << other) > count(1 << first) + places.len() / 20 => {
            if count(1 << one) >= count(1 << other) { one } else { other }
        }
        _ => first,
    }
}

/// Whether a form changes the marks in a text, though many of the writers who met those marks left them alone.
fn is_disputed(forms: &[String], form: usize, places: &[&Place]) -> bool {
    let only = |one, other| places.iter().filter(|place| fits(place, one) && !fits(place, other)).count();
    forms[form].starts_with("replace(") && !forms[form].contains('|') && 2 * only(0, form) >= only(form, 0)
}

fn fits(place: &Place, form: usize) -> bool {
    place.sighting.forms >> form & 1 == 1
}

impl Style {
    /// `conditions` gives those of a table.
    pub fn learn<'a>(
        corpus: &Corpus,
        found: &Found,
        places: &[&Place],
        conditions: &impl Fn(usize) -> &'a Conditions,
    ) -> Self {
        let usual = Some(usual(places)).filter(|&form| !is_disputed(&found.candidate.forms, form, places));
        let style = Self::around(usual.unwrap_or(0), corpus, places, &found.columns, conditions);
        // Digits suit any number, so between the examples of words and those of digits it is words that need a condition.
        match style.conditional[..] {
            [(digits, _)] if found.candidate.forms[style.usual].starts_with("words") => {
                let turned = Self::around(digits, corpus, places, &found.columns, conditions);
                if turned.conditional.len() == 1 { turned } else { style }
            }
            _ => style,
        }
    }

    fn around<'a>(
        usual: usize,
        corpus: &Corpus,
        places: &[&Place],
        columns: &[ColumnId],
        conditions: &impl Fn(usize) -> &'a Conditions,
    ) -> Self {
        let mut style = Self { usual, own: vec![None; places.len()], ..Self::default() };
        let is_odd = |place: &Place| place.sighting.forms != 0 && !fits(place, style.usual);
        let mut left: Vec<&Place> = places.iter().copied().filter(|place| is_odd(place)).collect();
        while let Some(form) = commonest(left.iter()) {
            let (covered, rest): (Vec<&Place>, _) = left.into_iter().partition(|place| fits(place, form));
            left = rest;
            let table = covered[0].sighting.row.table;
            let rows = |places: &mut dyn Iterator<Item = &&Place>| {
                let rows = places.map(|place| place.sighting.row).filter(|row| row.table == table);
                RowSet::of(corpus.tables[table].rows.len(), rows.map(|row| row.index))
            };
            let with = rows(&mut covered.iter());
            let without = rows(&mut places.iter().filter(|it| it.sighting.forms != 0 && !fits(it, form)));
            let condition = conditions(table).explain(&Question::new(&with, &without, columns, -2.0));
            let (right, wrong) = (with.shared(&condition.rows) as f64, without.shared(&condition.rows) as f64);
            let is_own = condition.tests.iter().flat_map(|test| &test.columns).all(|column| columns.contains(column));
            let is_one_table = places.iter().all(|place| place.sighting.row.table == table);
            match condition.text() {
                Some(text) if right > RELIABLE * (right + wrong) && (is_own || (is_one_table && right > 2.0)) => {
                    style.conditional.push((form, text));
                }
                _ => style.tie_to_places(places, &covered, form),
            }
        }
        style
    }

    fn tie_to_places(&mut self, places: &[&Place], covered: &[&Place], form: usize) {
        let mut beside: FxHashMap<u64, (usize, usize)> = FxHashMap::default();
        for place in places {
            for key in place.surroundings {
                let (needing, refusing) = beside.entry(key).or_default();
                *needing += usize::from(fits(place, form) && !fits(place, self.usual));
                *refusing += usize::from(place.sighting.forms != 0 && !fits(place, form));
            }
        }
        let is_common = covered.len() as f64 >= COMMON * places.len() as f64;
        for (own, place) in self.own.iter_mut().zip(places).filter(|(own, place)| own.is_none() && fits(place, form)) {
            let belongs = place.surroundings.iter().any(|key| matches!(beside[key], (2.., 0)));
            if belongs || (is_common && !fits(place, self.usual)) {
                *own = Some(form);
            }
        }
    }
}
