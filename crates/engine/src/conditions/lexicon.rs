//! What each word depends on, wherever it occurs.
//!
//! "Rose" may stand in a dozen sentences, each too rare to show that it needs `change > 0`. Its uses in all of them do.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Condition, Conditions, Question, Test};
use crate::align::Term;
use crate::corpus::{ColumnId, RowSet, Table};

/// The log odds that a word's condition needs in each round. Later rounds know which quantities matter.
pub(super) const MARGINS: [f64; 3] = [2.5, 1.5, 1.0];
/// Words that start with the same so many letters are also counted together, as "edge" and "edged" are.
const STEM: usize = 4;

/// A word or a slot, or two that follow each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Feature(Term, Option<Term>);

impl Feature {
    /// Those of a wording. A word counts as it is written and in lower case, and a mark only beside something else.
    pub fn all<'a>(terms: impl Iterator<Item = &'a Term>) -> Vec<Self> {
        let (mut features, mut last) = (Vec::new(), None);
        for term in terms {
            let folded = match term {
                Term::Site(_) => None,
                Term::Word(word) if word.chars().any(char::is_uppercase) => {
                    Some(Term::Word(word.to_lowercase().into()))
                }
                _ => Some(term.clone()),
            };
            let is_mark = matches!(term, Term::Word(word) if !word.chars().any(char::is_alphanumeric));
            if let Some(folded) = &folded {
                features.extend((!is_mark).then(|| Self(folded.clone(), None)));
                features.extend((folded != term).then(|| Self(term.clone(), None)));
                if let Term::Word(word) = folded
                    && word.chars().filter(|it| it.is_alphabetic()).count() >= STEM
                {
                    features
                        .push(Self(Term::Word(word.chars().take(STEM).chain(['…']).collect::<String>().into()), None));
                }
                features.extend(last.map(|last| Self(last, Some(folded.clone()))));
            }
            last = folded;
        }
        features
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        std::iter::once(&self.0).chain(&self.1)
    }

    pub fn pair(first: &Term, second: &Term) -> Option<Self> {
        Self::all([first, second].into_iter()).into_iter().find(|feature| feature.1.is_some())
    }

    pub fn of(term: Term) -> Self {
        Self(term, None)
    }

    /// Whether it is an apostrophe and the value after that.
    pub(super) fn is_elision(&self) -> bool {
        matches!(self, Self(Term::Word(mark), Some(Term::Slot(_))) if ["'", "’"].contains(&&**mark))
    }

    pub fn is_pair(&self) -> bool {
        self.1.is_some()
    }

    pub fn has_word(&self) -> bool {
        self.terms().any(|term| matches!(term, Term::Word(word) if word.contains(char::is_alphabetic)))
    }

    pub fn columns(&self) -> impl Iterator<Item = ColumnId> {
        let slots = self.terms().filter_map(|term| if let Term::Slot(slot) = term { Some(slot) } else { None });
        slots.flat_map(|slot| slot.columns.iter().chain(&slot.sources).copied())
    }
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// The rows whose texts have it.
    pub rows: RowSet,
    /// The rows that have the values for its slots.
    able: RowSet,
    /// The columns that it is always about.
    pub near: Vec<ColumnId>,
    pub condition: Condition,
}

/// The features of one table's texts.
#[derive(Debug, Default)]
pub(crate) struct Lexicon {
    pub(super) entries: IndexMap<Feature, Entry, FxBuildHasher>,
    /// The tests that words are known to depend on, with their opposites.
    pub(super) established: Vec<Test>,
    /// The quantities that words are known to depend on.
    pub(super) proven: BTreeSet<usize>,
    /// The rows in which each column has a value.
    given: FxHashMap<ColumnId, RowSet>,
}

impl Lexicon {
    /// Each sentence comes with its row, and with the columns that it is about. `copied` has the rows that copy each
    /// column. `conditions` learns its priors here.
    pub fn new(
        table: &Table,
        conditions: &mut Conditions,
        copied: &[RowSet],
        sentences: &[(usize, Vec<&Term>, Vec<ColumnId>)],
    ) -> Self {
        let size = table.rows.len();
        let given: FxHashMap<_, _> = table.columns.iter().map(|&column| (column, table.given(column))).collect();
        let mut lexicon = Self::default();
        // Each sentence's row, and the positions of its features among the entries.
        let mut indexed: Vec<(usize, Vec<usize>)> = Vec::new();
        for (row, terms, near) in sentences {
            let mut is_near = vec![false; copied.len()];
            near.iter().for_each(|column| is_near[column.0] = true);
            let mut enter = |feature: Feature| {
                let entry = lexicon.entries.entry(feature);
                let index = entry.index();
                let entry = entry.or_insert_with_key(|feature| {
                    let sets = feature.columns().filter_map(|column| given.get(&column));
                    let able = sets.fold(RowSet::all(size), |able, given| able.and(given));
                    Entry { rows: RowSet::empty(size), able, near: near.clone(), condition: Condition::always(size) }
                });
                entry.rows.insert(*row);
                entry.near.retain(|column| is_near[column.0]);
                index
            };
            indexed.push((*row, Feature::all(terms.iter().copied()).into_iter().map(&mut enter).collect()));
        }
        for margin in MARGINS {
            lexicon.explain(conditions, copied, margin, false);
            lexicon.explain(conditions, copied, margin, true);
            lexicon.learn_priors(conditions);
            lexicon.narrow(copied, &indexed);
        }
        lexicon.establish(conditions);
        Self { given, ..lexicon }
    }

    pub fn given(&self, column: ColumnId) -> Option<&RowSet> {
        self.given.get(&column)
    }

    pub fn get(&self, feature: &Feature) -> Option<&Entry> {
        self.entries.get(feature)
    }

    /// For the sentences of one row, the column that each one's words tell best of, among those that the row does not copy.
    pub fn worded(
        &self,
        sentences: &[Vec<Feature>],
        is_copied: impl Fn(ColumnId) -> bool,
    ) -> FxHashMap<ColumnId, usize> {
        owners(sentences.iter().map(|features| features.iter().filter_map(|feature| self.get(feature))), is_copied)
    }

    /// A column that one sentence has words for is not what the other sentences of that text are about.
    fn narrow(&mut self, copied: &[RowSet], sentences: &[(usize, Vec<usize>)]) {
        let mut elsewhere: FxHashMap<(usize, ColumnId), usize> = FxHashMap::default();
        for text in sentences.chunk_by(|first, second| first.0 == second.0).filter(|text| text.len() > 1) {
            let entries = text.iter().map(|(_, features)| features.iter().map(|&it| &self.entries[it]));
            for (column, owner) in owners(entries, |column| copied[column.0].contains(text[0].0)) {
                let others = text.iter().flat_map(|(_, features)| features).filter(|it| !text[owner].1.contains(it));
                for &index in others.filter(|&&it| self.entries[it].near.contains(&column)) {
                    *elsewhere.entry((index, column)).or_default() += 1;
                }
            }
        }
        for ((index, column), count) in elsewhere {
            let entry = &mut self.entries[index];
            if 2 * count > entry.rows.len() {
                entry.near.retain(|it| *it != column);
            }
        }
    }

    /// A pair of words needs a condition only for what the conditions of its two words leave open.
    fn explain(&mut self, conditions: &Conditions, copied: &[RowSet], margin: f64, of_pairs: bool) {
        let degrees = conditions.degrees();
        // Words with the same rows and surroundings have the same answer.
        let mut questions: IndexMap<_, Vec<usize>, FxBuildHasher> = IndexMap::default();
        let entries = self.entries.iter().enumerate();
        for (index, (feature, entry)) in
            entries.filter(|(_, (it, entry))| it.is_pair() == of_pairs && entry.rows.len() > 1)
        {
            let parts = feature.terms().filter(|_| of_pairs).filter_map(|term| self.get(&Feature(term.clone(), None)));
            let left_open =
                |without: RowSet, part: &Entry| match part.rows == entry.rows && !part.condition.tests.is_empty() {
                    true => RowSet::empty(conditions.size),
                    false => without.and(&part.condition.rows),
                };
            let without = parts.fold(entry.able.without(&entry.rows), left_open);
            questions.entry((&entry.rows, without, &entry.near)).or_default().push(index);
        }
        let explain = |entry: &Entry, without: &RowSet| {
            // A word that only occurs where a column is not copied probably stands in for it.
            let stand_ins = conditions
                .quantities
                .iter()
                .enumerate()
                .filter(|(_, it)| it.is_worded && entry.near.contains(&it.columns[0]));
            let is_stand_in =
                |column: ColumnId| !copied[column.0].is_empty() && entry.rows.shared(&copied[column.0]) == 0;
            let mut favoured: Vec<_> =
                stand_ins.filter(|(_, it)| is_stand_in(it.columns[0])).map(|(index, _)| (index, 1.0)).collect();
            favoured.extend(degrees.iter().filter(|(index, _)| !of_pairs && conditions.is_near(*index, &entry.near)));
            conditions
                .explain(&Question { favoured: &favoured, ..Question::new(&entry.rows, without, &entry.near, margin) })
        };
        let questions: Vec<_> = questions.into_iter().map(|((_, without, _), twins)| (without, twins)).collect();
        let found: Vec<_> = questions
            .into_par_iter()
            .map(|(without, twins)| (explain(&self.entries[twins[0]], &without), twins))
            .collect();
        for (condition, twins) in found {
            twins.into_iter().for_each(|index| self.entries[index].condition = condition.clone());
        }
    }
}

/// [`Lexicon::worded`], from the entries of each sentence.
fn owners<'a>(
    sentences: impl Iterator<Item = impl Iterator<Item = &'a Entry>>,
    is_copied: impl Fn(ColumnId) -> bool,
) -> FxHashMap<ColumnId, usize> {
    let mut best: FxHashMap<ColumnId, (f64, usize)> = FxHashMap::default();
    for (index, entries) in sentences.enumerate() {
        let tests = entries.flat_map(|entry| &entry.condition.tests);
        for test in tests.filter(|test| test.tells_value || test.is_presence) {
            let odds = if test.tells_value { test.odds } else { test.odds / 100.0 };
            for &column in test.columns.iter().filter(|&&column| !is_copied(column)) {
                let known = best.entry(column).or_insert((odds, index));
                *known = if odds > known.0 { (odds, index) } else { *known };
            }
        }
    }
    best.into_iter().map(|(column, (_, index))| (column, index)).collect()
}
