//! What each word depends on, wherever it occurs.
//!
//! "Rose" may stand in a dozen sentences, each too rare to show that it needs `change > 0`. Its uses in all of them do.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::quantity::{Selection, Shape};
use super::{Condition, Conditions, Question, Test};
use crate::align::Term;
use crate::corpus::{ColumnId, RowSet, Table};

/// The log odds that a word's condition needs in each round. Later rounds know which quantities matter.
pub(super) const MARGINS: [f64; 3] = [2.5, 1.5, 1.0];
/// A word in fewer rows than this says little about how often words depend on a quantity.
const TELLING: usize = 4;
/// How many words the prior over quantities is worth.
const PRIOR_WORDS: f64 = 10.0;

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
                features.extend(last.map(|last| Self(last, Some(folded.clone()))));
            }
            last = folded;
        }
        features
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        std::iter::once(&self.0).chain(&self.1)
    }

    pub fn of(term: Term) -> Self {
        Self(term, None)
    }

    pub(super) fn has_word(&self) -> bool {
        self.terms().any(|term| matches!(term, Term::Word(word) if word.contains(char::is_alphabetic)))
    }

    fn columns(&self) -> impl Iterator<Item = ColumnId> {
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
    pub(super) near: Vec<ColumnId>,
    pub condition: Condition,
}

/// The features of one table's texts.
#[derive(Debug, Default)]
pub(crate) struct Lexicon {
    pub(super) entries: IndexMap<Feature, Entry, FxBuildHasher>,
    /// The tests that words are known to depend on, with their opposites.
    pub(super) established: Vec<Test>,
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
        for (row, terms, near) in sentences {
            for feature in Feature::all(terms.iter().copied()) {
                let entry = lexicon.entries.entry(feature).or_insert_with_key(|feature| {
                    let sets = feature.columns().filter_map(|column| given.get(&column));
                    let able = sets.fold(RowSet::all(size), |able, given| able.and(given));
                    Entry { rows: RowSet::empty(size), able, near: near.clone(), condition: Condition::always(size) }
                });
                entry.rows.insert(*row);
                entry.near.retain(|column| near.contains(column));
            }
        }
        for margin in MARGINS {
            lexicon.explain(conditions, copied, margin, false);
            lexicon.explain(conditions, copied, margin, true);
            lexicon.learn_priors(conditions);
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

    /// A pair of words needs a condition only for what the conditions of its two words leave open.
    fn explain(&mut self, conditions: &Conditions, copied: &[RowSet], margin: f64, of_pairs: bool) {
        let explain = |index: usize| {
            let (feature, entry) = self.entries.get_index(index)?;
            if feature.1.is_some() != of_pairs || entry.rows.len() < 2 {
                return None;
            }
            let parts = feature.terms().filter(|_| of_pairs).filter_map(|term| self.get(&Feature(term.clone(), None)));
            let mut without = entry.able.without(&entry.rows);
            for part in parts {
                if part.rows == entry.rows && !part.condition.tests.is_empty() {
                    return Some((index, Condition::always(conditions.size)));
                }
                without = without.and(&part.condition.rows);
            }
            // A word that only occurs where a column is not copied probably stands in for it.
            let stand_ins = conditions
                .quantities
                .iter()
                .enumerate()
                .filter(|(_, it)| it.is_worded && entry.near.contains(&it.columns[0]));
            let is_stand_in =
                |column: ColumnId| !copied[column.0].is_empty() && entry.rows.shared(&copied[column.0]) == 0;
            let favoured: Vec<_> =
                stand_ins.filter(|(_, it)| is_stand_in(it.columns[0])).map(|(index, _)| (index, 1.0)).collect();
            let question =
                Question { favoured: &favoured, ..Question::new(&entry.rows, &without, &entry.near, margin) };
            Some((index, conditions.explain(&question)))
        };
        let found: Vec<_> = (0..self.entries.len()).into_par_iter().filter_map(explain).collect();
        for (index, condition) in found {
            self.entries[index].condition = condition;
        }
    }

    /// Words that always stand together are one piece of evidence.
    fn distinct(&self) -> impl Iterator<Item = &Entry> {
        let mut seen = FxHashSet::default();
        let (explained, rest): (Vec<_>, Vec<_>) = self.entries.values().partition(|it| !it.condition.tests.is_empty());
        explained.into_iter().chain(rest).filter(move |entry| seen.insert(&entry.rows))
    }

    /// Makes a quantity as likely for the next word as it was for those so far.
    fn learn_priors(&self, conditions: &mut Conditions) {
        let count = conditions.quantities.len();
        let (mut uses, mut chances) = (vec![[0.0; 2]; count], vec![[0.0; 2]; count]);
        let mut classes: Vec<Vec<Selection>> = vec![Vec::new(); count];
        for entry in self.distinct().filter(|it| it.rows.len() >= TELLING || !it.condition.tests.is_empty()) {
            for (quantity, chances) in chances.iter_mut().enumerate() {
                chances[usize::from(conditions.is_near(quantity, &entry.near))] += 1.0;
            }
            for test in &entry.condition.tests {
                uses[test.quantity][usize::from(conditions.is_near(test.quantity, &entry.near))] += 1.0;
                let quantity = &conditions.quantities[test.quantity];
                let is_class = matches!(quantity.shape, Shape::Category(_))
                    && !(quantity.is_column && conditions.is_open(test.quantity));
                if is_class && !classes[test.quantity].contains(&test.selection) {
                    classes[test.quantity].push(test.selection.clone());
                }
            }
        }
        for (quantity, classes) in classes.iter_mut().enumerate() {
            let levels = conditions.quantities[quantity].levels.len() as u32;
            for class in classes.clone() {
                let others: Vec<_> = (0..levels).filter(|&level| !class.admits(level)).collect();
                let is_listed = matches!(class, Selection::Among(_)) && conditions.is_open(quantity);
                let opposite = match &class {
                    Selection::Among(levels) if is_listed => Selection::Except(levels.clone()),
                    _ if others.is_empty() => continue,
                    _ => Selection::Among(others),
                };
                if !classes.contains(&opposite) {
                    classes.push(opposite);
                }
            }
            let [far, near] = [0, 1].map(|side| {
                let first = conditions.first_priors[quantity][side];
                first.max((uses[quantity][side] + PRIOR_WORDS * first) / (chances[quantity][side] + PRIOR_WORDS))
            });
            conditions.priors[quantity] = [far, near.max(far)];
        }
        conditions.classes = classes;
    }
}
