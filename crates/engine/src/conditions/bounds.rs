//! The rows that are like those in which a word was seen.
//!
//! Twenty rows cannot show that "sharply" needs a fall of 20%, or that an ending is for plurals alone. But they do show
//! that the word was only seen with large falls. Beyond such bounds it is as well to doubt it.

use std::collections::BTreeSet;

use super::quantity::{Aspect, BLANK, Quantity, Selection, Shape};
use super::{Conditions, Feature, Lexicon, Test};
use crate::corpus::ColumnId;

/// A bound is kept if the odds that the word needs it are above this.
const LEAST_ODDS: f64 = 0.05;
/// The chance that a word depends on a gender, a number or a sound, or on a closed value beside it.
const AGREEING: f64 = 0.3;
/// The same for the size of a change in its sentence.
const DEGREE: f64 = 0.15;
/// The same for a sign or a comparison: in its sentence, and in another, as "even so" does.
const ORDER: (f64, f64) = (0.1, 0.02);
/// The same for the size of the figure beside it, as "only" does.
const SIZE: f64 = 0.05;

impl Lexicon {
    /// The tests that all examples of a feature meet, and that it may well depend on. `near` has the columns of its
    /// sentence.
    pub fn bounds(&self, conditions: &Conditions, feature: &Feature, near: &[ColumnId]) -> Vec<Test> {
        let Some(entry) = self.get(feature) else { return Vec::new() };
        let beside: Vec<ColumnId> = feature.columns().collect();
        let mut bounds = Vec::new();
        for (index, quantity) in conditions.quantities.iter().enumerate() {
            let Some(prior) = self.prior(conditions, index, feature, [near, &beside]) else { continue };
            let levels =
                Vec::from_iter(entry.rows.iter().map(|row| quantity.level_of[row]).filter(|&level| level != BLANK));
            // A word that was seen without the value does not need it.
            if levels.len() < entry.rows.len() {
                continue;
            }
            let (count, seen) = (levels.len(), BTreeSet::from_iter(levels));
            let valued = quantity.level_of.iter().filter(|&&level| level != BLANK).count();
            for selection in narrowest(quantity, &seen) {
                let share = quantity.rows(&selection).len() as f64 / valued as f64;
                if prior * likelihood(&selection, share, count) > LEAST_ODDS {
                    let mut test = conditions.test(index, selection, &seen, 0.0);
                    test.text = quantity.spell_tightly(&test.selection).into();
                    bounds.push(test);
                }
            }
        }
        bounds
    }

    /// For a value and the ending that is written onto it, the test that the value ends in a sound which that ending was
    /// seen after. There is none if hardly any value ends otherwise.
    pub fn stem_bound(&self, conditions: &Conditions, pair: &Feature) -> Option<Test> {
        let (entry, columns) = (self.get(pair)?, Vec::from_iter(pair.columns()));
        let index = conditions.quantities.iter().position(|it| it.aspect == Aspect::Ending && it.columns == columns)?;
        let quantity = &conditions.quantities[index];
        let seen: BTreeSet<_> = entry.rows.iter().map(|row| quantity.level_of[row]).filter(|&it| it != BLANK).collect();
        let test = conditions.test(index, narrowest(quantity, &seen).pop()?, &seen, 0.0);
        (4 * test.rows.len() < 3 * quantity.level_of.iter().filter(|&&it| it != BLANK).count()).then_some(test)
    }

    /// The chance that a feature depends on a quantity, if that is worth a thought.
    fn prior(
        &self,
        conditions: &Conditions,
        index: usize,
        feature: &Feature,
        [near, beside]: [&[ColumnId]; 2],
    ) -> Option<f64> {
        let quantity = &conditions.quantities[index];
        let (is_near, is_beside) = (conditions.is_near(index, near), conditions.is_near(index, beside));
        let is_word = feature.has_word() && !feature.is_pair();
        let is_by_word = is_beside && feature.has_word();
        let matters = |index: usize| self.proven.contains(&index) || conditions.quantities[index].is_presumed;
        let of_same_columns =
            || conditions.quantities.iter().enumerate().filter(|(_, it)| it.columns == quantity.columns);
        match (&quantity.shape, quantity.aspect) {
            (Shape::Category(_), Aspect::Field) => (conditions.agrees(index) && feature.has_word()).then_some(AGREEING),
            (Shape::Category(_), Aspect::Sound | Aspect::Ending | Aspect::Plural) => {
                (quantity.is_presumed && is_beside && (feature.has_word() || feature.is_elision())).then_some(AGREEING)
            }
            (Shape::Category(_), _) => (quantity.is_worded && is_beside).then_some(AGREEING),
            (Shape::Order(..), _) if is_by_word => Some(ORDER.0),
            (Shape::Order(..), _) if is_word && matters(index) => {
                Some(if is_near { ORDER.0 } else { ORDER.1 * balance(quantity) })
            }
            // A change, which goes both ways, has words for its degrees. A level that is seldom negative has none.
            (Shape::Amount(_), Aspect::Magnitude) if is_word && is_near => {
                let mut signs =
                    of_same_columns().filter(|(index, it)| matches!(it.shape, Shape::Order(..)) && matters(*index));
                signs.next().map(|(_, sign)| DEGREE * balance(sign).powi(2))
            }
            (Shape::Amount(_), _) if is_by_word && quantity.columns.len() == 1 => {
                let is_size = quantity.aspect == Aspect::Magnitude
                    || of_same_columns().all(|(_, it)| it.aspect != Aspect::Magnitude);
                is_size.then_some(SIZE)
            }
            _ => None,
        }
    }
}

/// How evenly a comparison goes both ways, from 0 to 1.
fn balance(order: &Quantity) -> f64 {
    let [less, greater] = [0, 2].map(|level| order.level_of.iter().filter(|&&it| it == level).count() as f64);
    2.0 * less.min(greater) / (less + greater).max(1.0)
}

/// The narrowest selections of a quantity that admit these levels, and do not admit all.
fn narrowest(quantity: &Quantity, seen: &BTreeSet<u32>) -> Vec<Selection> {
    let (Some(&least), Some(&most)) = (seen.first(), seen.last()) else { return Vec::new() };
    let top = quantity.levels.len() as u32 - 1;
    match quantity.shape {
        Shape::Amount(_) => (least > 0)
            .then_some(Selection::From(least))
            .into_iter()
            .chain((most < top).then_some(Selection::UpTo(most)))
            .collect(),
        Shape::Order(..) if least == 0 && most == top => Vec::new(),
        _ if seen.len() == quantity.levels.len() => Vec::new(),
        _ => vec![Selection::Among(seen.iter().copied().collect())],
    }
}

/// How much likelier it is that all of `count` examples are within a bound if the word depends on it, where this share
/// of the rows are. A threshold may lie anywhere beyond the bound, so its places are summed over.
fn likelihood(selection: &Selection, share: f64, count: usize) -> f64 {
    let power = count as f64 - 1.0;
    match selection {
        Selection::Among(_) => share.powi(-(count as i32)),
        _ if count == 1 => -share.ln(),
        _ => (share.powf(-power) - 1.0) / power,
    }
}
