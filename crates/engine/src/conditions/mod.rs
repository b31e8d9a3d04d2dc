//! What wordings depend on.
//!
//! Every decision is a choice: which wording, which form, whether to say a column at all. [`Conditions::explain`] finds
//! the condition of any of them, from one [vocabulary] of quantities and by one test of [evidence]. The [`Lexicon`] pools
//! each word's evidence over all its sentences, and teaches the search which quantities words tend to depend on.

mod bounds;
mod evidence;
mod explain;
mod lexicon;
mod priors;
mod quantity;
mod sufficient;
mod suspects;
mod vocabulary;

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use self::explain::Question;
pub(crate) use self::lexicon::{Feature, Lexicon};
use self::quantity::{Aspect, BLANK, Quantity, Selection, Shape};
pub(crate) use self::vocabulary::Usage;
use crate::corpus::{ColumnId, Corpus, RowSet, Table};

/// The chance that a word depends on anything, before any word has been looked at.
const DEPENDENT: f64 = 0.3;
/// How much more evidence a condition needs if it is on columns that the words are not about.
const FAR: f64 = 2.0;
/// The chance that a choice of words goes by a gender or the like.
const AGREEING: f64 = 0.4;

/// The quantities of one table.
#[derive(Debug)]
pub(crate) struct Conditions {
    size: usize,
    quantities: Vec<Quantity>,
    /// For each quantity, the chance that a word depends on it: if the word is about other columns, and if about its own.
    priors: Vec<[f64; 2]>,
    /// The same before any word had been looked at.
    first_priors: Vec<[f64; 2]>,
    /// For each quantity, the sets of its values that words are known to go with, such as the nouns of one gender.
    classes: Vec<Vec<Selection>>,
    /// For each quantity, whether new rows often bring new values.
    open: Vec<bool>,
    /// Whether the language may sort its nouns into classes that words agree with.
    has_genders: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub text: Arc<str>,
    /// The rows in which it holds.
    pub rows: RowSet,
    pub columns: Vec<ColumnId>,
    /// The log of the odds that it is no accident.
    pub odds: f64,
    /// Whether words that go with it tell something of a value, beyond that there is one or how it sounds.
    pub tells_value: bool,
    /// Whether it only asks that a column have a value.
    pub is_presence: bool,
    /// Whether it is on a gender, a number or a sound.
    pub is_agreement: bool,
    /// Whether it asks that a value be zero, or equal to another.
    pub is_tie: bool,
    quantity: usize,
    selection: Selection,
}

impl Test {
    /// Whether it is likely to be what words mean, and not only where they happen to be used.
    pub fn is_meaning(&self) -> bool {
        self.tells_value || self.is_agreement
    }

    pub fn is_threshold(&self) -> bool {
        matches!(self.selection, Selection::From(_) | Selection::UpTo(_) | Selection::Outside(..))
    }

    /// Whether it lets in several values of a list.
    pub fn is_list(&self) -> bool {
        matches!(&self.selection, Selection::Among(levels) if levels.len() > 1)
    }

    pub fn quantity(&self) -> usize {
        self.quantity
    }

    /// Whether both are tests of one quantity.
    pub fn is_like(&self, other: &Self) -> bool {
        self.quantity == other.quantity
    }
}

/// Tests that must all hold.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub tests: Vec<Test>,
    /// The rows in which they do.
    pub rows: RowSet,
}

impl Condition {
    pub fn always(size: usize) -> Self {
        Self { tests: Vec::new(), rows: RowSet::all(size) }
    }

    /// Adds a test unless one on the same quantity implies it, and drops those that it implies.
    pub fn add(&mut self, test: Test) {
        let implies = |strong: &Test, weak: &Test| {
            let is_own = weak.is_agreement || weak.columns.len() > 1;
            strong.rows.is_within(&weak.rows)
                && if is_own {
                    strong.is_like(weak)
                } else {
                    weak.columns == strong.columns || weak.is_presence && strong.columns.contains(&weak.columns[0])
                }
        };
        if let Some(known) = self.tests.iter_mut().find(|known| implies(known, &test)) {
            known.odds = if known.rows == test.rows { known.odds.max(test.odds) } else { known.odds };
            return;
        }
        self.tests.retain(|known| !implies(&test, known));
        self.rows = self.rows.and(&test.rows);
        self.tests.push(test);
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&Test) -> bool) {
        let count = self.tests.len();
        self.tests.retain(is_kept);
        if self.tests.len() < count {
            self.rows = self.tests.iter().fold(self.rows.filled(), |rows, test| rows.and(&test.rows));
        }
    }

    /// Those of some tests that neither this condition nor another of them implies.
    pub fn narrowing(&self, tests: impl Iterator<Item = Test>) -> Vec<Test> {
        let implies = |strong: &Test, weak: &Test| strong.is_like(weak) && strong.rows.is_within(&weak.rows);
        // A threshold that was learned lies beyond the examples, and so says less than a bound that has the same rows.
        let is_looser = |own: &Test, test: &Test| test.is_threshold() && own.rows == test.rows;
        let is_known = |test: &Test| self.tests.iter().any(|own| implies(own, test) && !is_looser(own, test));
        let mut kept: Vec<Test> = Vec::new();
        for test in tests.filter(|test| !is_known(test)) {
            if !kept.iter().any(|other| implies(other, &test)) {
                kept.retain(|other| !implies(&test, other));
                kept.push(test);
            }
        }
        kept
    }

    /// `None` if it always holds.
    pub fn text(&self) -> Option<String> {
        let tests: Vec<&str> = self.tests.iter().map(|test| &*test.text).collect();
        (!tests.is_empty()).then(|| tests.join(" and "))
    }
}

impl Conditions {
    pub fn new(corpus: &Corpus, table: &Table, usage: &[Usage]) -> Self {
        let shapes = vocabulary::quantities(corpus, table, usage);
        let mut quantities: Vec<_> =
            shapes.into_par_iter().filter_map(|entry| Quantity::new(corpus, table, entry)).collect();
        quantities.sort_by(|first, second| first.cost.total_cmp(&second.cost));
        // Of two quantities that sort the rows alike, the cheaper serves.
        let mut seen = FxHashSet::default();
        quantities
            .retain(|it| seen.insert((std::mem::discriminant(&it.shape), it.level_of.clone(), it.columns.clone())));
        let total: f64 = quantities.iter().map(|quantity| (-quantity.cost).exp()).sum();
        let worded = quantities.iter().filter(|quantity| quantity.is_worded).count() as f64;
        // A word is about few columns, so its own share out most of the chance however wide the table is.
        let prior = |quantity: &Quantity| {
            let weight = DEPENDENT * (-quantity.cost).exp();
            let near = if quantity.is_worded { DEPENDENT / worded.sqrt() } else { weight / total.min(8.0) };
            [weight * (-FAR).exp() / total.clamp(4.0, 40.0), near]
        };
        Self {
            size: table.rows.len(),
            has_genders: !corpus.is_english(),
            priors: quantities.iter().map(prior).collect(),
            first_priors: quantities.iter().map(prior).collect(),
            classes: vec![Vec::new(); quantities.len()],
            open: quantities.iter().map(|quantity| !quantity.is_worded && is_open(quantity)).collect(),
            quantities,
        }
    }

    /// Makes one test of several lists of a quantity's values, and drops each test that the others imply in all of `rows`,
    /// weakest first. A comparison or an agreement is kept, as the others may imply it only by chance.
    pub fn simplify(&self, condition: Condition, rows: &RowSet) -> Condition {
        let mut tests: Vec<Test> = Vec::new();
        for test in condition.tests {
            let known =
                tests.iter_mut().find(|known| known.is_like(&test) && matches!(known.selection, Selection::Among(_)));
            match (known, &test.selection) {
                (Some(known), Selection::Among(levels))
                    if levels.iter().any(|&level| known.selection.admits(level)) =>
                {
                    let both = levels.iter().copied().filter(|&level| known.selection.admits(level)).collect();
                    *known =
                        self.test(test.quantity, Selection::Among(both), &BTreeSet::new(), known.odds.max(test.odds));
                }
                _ => tests.push(test),
            }
        }
        let mut weakest: Vec<_> = tests.iter().map(|test| (test.tells_value, test.odds, test.text.clone())).collect();
        weakest.sort_by(|first, second| first.0.cmp(&second.0).then(first.1.total_cmp(&second.1)));
        for (.., text) in weakest {
            let others =
                tests.iter().filter(|test| test.text != text).fold(rows.clone(), |rows, test| rows.and(&test.rows));
            let is_kept = |test: &Test| {
                matches!(self.quantities[test.quantity].shape, Shape::Order(..))
                    || self.quantities[test.quantity].is_presumed
                    || test.is_agreement
            };
            tests.retain(|test| test.text != text || is_kept(test) || !others.is_within(&test.rows));
        }
        Condition { rows: tests.iter().fold(RowSet::all(self.size), |rows, test| rows.and(&test.rows)), tests }
    }

    /// The quantities that a choice of words beside these columns is presumed to go by, each with the chance of that.
    pub fn agreement(&self, near: &[ColumnId], adjacent: &[ColumnId]) -> Vec<(usize, f64)> {
        let agrees = |index: &usize| {
            self.agrees(*index)
                && (self.is_near(*index, if self.quantities[*index].is_sound() { adjacent } else { near })
                    || (self.quantities[*index].is_column && !self.classes[*index].is_empty()))
        };
        let compares = |index: &usize| {
            self.quantities[*index].is_presumed
                && matches!(self.quantities[*index].shape, Shape::Order(..))
                && self.is_near(*index, near)
        };
        let comparisons =
            (0..self.quantities.len()).filter(compares).map(|index| (index, AGREEING / (1.0 + self.size as f64 / 4.0)));
        (0..self.quantities.len()).filter(agrees).map(|index| (index, AGREEING)).chain(comparisons).collect()
    }

    /// Whether a quantity is a gender, a number, a sound or a class of nouns.
    fn agrees(&self, index: usize) -> bool {
        let quantity = &self.quantities[index];
        let has_classes = quantity.is_column && !self.classes[index].is_empty();
        matches!(quantity.shape, Shape::Category(_))
            && !quantity.is_worded
            && self.has_genders
            && (quantity.is_presumed || has_classes)
            || quantity.is_presumed && quantity.is_field()
    }

    /// For each gender, number or class of nouns that words may agree with, the test that it is as in one of these rows,
    /// and whether that is a list of nouns.
    pub fn agreeing_with(&self, rows: &RowSet) -> Vec<(Test, bool)> {
        let of_value = |&index: &usize| self.agrees(index) && !self.quantities[index].is_sound();
        let test = |index| Some((self.as_in(index, rows)?, self.quantities[index].is_column));
        (0..self.quantities.len()).filter(of_value).filter_map(test).collect()
    }

    /// The test that a quantity is as in one of these rows, if it has a value in all.
    pub fn as_in(&self, index: usize, rows: &RowSet) -> Option<Test> {
        let seen = BTreeSet::from_iter(rows.iter().map(|row| self.quantities[index].level_of[row]));
        (!seen.contains(&BLANK)).then(|| self.test(index, Selection::Among(seen.iter().copied().collect()), &seen, 0.0))
    }

    /// Whether a test asks that a column which texts copy have none of some values.
    pub fn is_exception(&self, test: &Test) -> bool {
        self.quantities[test.quantity].is_column && matches!(test.selection, Selection::Except(_))
    }

    /// Whether a test asks that a column be blank.
    pub fn is_absence(&self, test: &Test) -> bool {
        matches!(self.quantities[test.quantity].shape, Shape::Given(_)) && !test.is_presence
    }

    /// A strict comparison made to admit equality, if no row has that.
    pub fn or_equal(&self, test: Test) -> Test {
        let quantity = &self.quantities[test.quantity];
        match (&quantity.shape, &test.selection) {
            (Shape::Order(..), Selection::Among(level)) if *level != [1] && !quantity.level_of.contains(&1) => {
                self.test(test.quantity, Selection::Except(vec![2 - level[0]]), &BTreeSet::new(), test.odds)
            }
            _ => test,
        }
    }

    /// The test that a worded column has the value that it has in this row.
    pub fn equality(&self, column: ColumnId, row: usize) -> Option<Test> {
        let index = self
            .quantities
            .iter()
            .position(|it| it.is_worded && it.columns == [column] && it.level_of[row] != BLANK)?;
        Some(self.test(index, Selection::Among(vec![self.quantities[index].level_of[row]]), &BTreeSet::new(), 0.0))
    }

    fn is_near(&self, quantity: usize, near: &[ColumnId]) -> bool {
        self.quantities[quantity].columns.iter().all(|column| near.contains(column))
    }

    fn cost(&self, quantity: usize, near: &[ColumnId]) -> f64 {
        -self.priors[quantity][usize::from(self.is_near(quantity, near))].ln()
    }

    fn is_open(&self, quantity: usize) -> bool {
        self.open[quantity]
    }

    fn test(&self, index: usize, selection: Selection, around: &BTreeSet<u32>, odds: f64) -> Test {
        let quantity = &self.quantities[index];
        let tells_value = match &quantity.shape {
            Shape::Given(_) => false,
            Shape::Category(_) => {
                !matches!(quantity.aspect, Aspect::Sound | Aspect::Ending | Aspect::Marks)
                    && (!self.agrees(index) || quantity.aspect == Aspect::Plural)
                    && matches!(&selection, Selection::Among(levels) if 2 * levels.len() <= quantity.levels.len() + 1)
            }
            Shape::Order(..) | Shape::Amount(_) => true,
        };
        Test {
            text: quantity.spell(&selection, around).into(),
            rows: quantity.rows(&selection),
            columns: quantity.columns.clone(),
            odds,
            tells_value,
            is_presence: matches!(quantity.shape, Shape::Given(_)) && selection.admits(1),
            is_agreement: self.agrees(index),
            is_tie: matches!(quantity.shape, Shape::Order(..)) && selection == Selection::Among(vec![1]),
            quantity: index,
            selection,
        }
    }
}

/// By Good and Turing, the share of values that were seen once is the chance that the next is new.
fn is_open(quantity: &Quantity) -> bool {
    let mut counts = vec![0_usize; quantity.levels.len()];
    quantity.level_of.iter().filter(|&&level| level != BLANK).for_each(|&level| counts[level as usize] += 1);
    let once = counts.iter().filter(|&&count| count == 1).count();
    4 * once > counts.iter().sum()
}
