//! What a rare wording may depend on, for all that its few examples show.
//!
//! "Narrower than the loss" occurs twice, so nothing proves that it needs `eps > eps_expected`. But other words need
//! that, and no example of these words breaks it. A needless test costs little, as other wordings serve instead.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::lexicon::{Entry, MARGINS};
use super::quantity::{Aspect, BLANK, Selection, Shape};
use super::{Conditions, Feature, Lexicon, Test};
use crate::corpus::RowSet;

/// The chance that a word depends on a presumed quantity, before any rows show whether words do.
const PRESUMED: f64 = 0.7;
/// The least chance that it depends on a quantity of its own sentence that other words are known to depend on.
const PROVEN: f64 = 0.2;
/// The first chance is halved by this many rows.
const FADING_ROWS: f64 = 12.0;

impl Lexicon {
    /// Lists the tests of each quantity that is presumed, or that words are known to depend on.
    pub(super) fn establish(&mut self, conditions: &Conditions) {
        let tests = self.entries.values().flat_map(|entry| &entry.condition.tests);
        let mut used: BTreeSet<usize> = tests.filter(|test| test.odds > MARGINS[0]).map(|test| test.quantity).collect();
        self.proven = used.clone();
        used.extend(
            (0..conditions.quantities.len())
                .filter(|&it| conditions.quantities[it].is_presumed || conditions.agrees(it)),
        );
        for index in used {
            let quantity = &conditions.quantities[index];
            let each = (0..quantity.levels.len() as u32).map(|level| Selection::Among(vec![level]));
            let mut selections = match quantity.shape {
                Shape::Order(..) => each.chain([0, 2].map(|level| Selection::Except(vec![level]))).collect(),
                Shape::Category(_) if quantity.is_presumed => each.collect(),
                _ => Vec::new(),
            };
            selections.extend(
                conditions.classes[index].iter().filter(|it| !selections.contains(it)).cloned().collect::<Vec<_>>(),
            );
            self.established.extend(selections.into_iter().map(|it| conditions.test(index, it, &BTreeSet::new(), 0.0)));
        }
    }

    /// The listed tests that no example of some feature breaks, each with the odds that a feature depends on it, likeliest
    /// first. `rows` are the wording's own.
    pub fn suspects(
        &self,
        conditions: &Conditions,
        copied: &[RowSet],
        features: &[Feature],
        rows: &RowSet,
    ) -> Vec<Test> {
        let mut seen = FxHashSet::default();
        let known = || features.iter().filter(|feature| feature.has_word()).filter_map(|it| Some((it, self.get(it)?)));
        let words: Vec<_> = known().map(|(_, entry)| entry).filter(|entry| seen.insert(&entry.rows)).collect();
        let mut suspects = Vec::new();
        for test in self.established.iter().filter(|test| rows.is_within(&test.rows)) {
            let quantity = &conditions.quantities[test.quantity];
            let valued =
                RowSet::of(conditions.size, (0..conditions.size).filter(|&row| quantity.level_of[row] != BLANK));
            let is_constant = valued.is_within(&test.rows);
            let share = test.rows.len() as f64 / valued.len() as f64;
            let odds = |entry: &&Entry| {
                let learned = if is_constant { 0.0 } else { (-conditions.cost(test.quantity, &entry.near)).exp() };
                let stands_in = quantity.is_worded && entry.rows.shared(&copied[quantity.columns[0].0]) == 0;
                let is_presumed = quantity.is_presumed
                    && conditions.is_near(test.quantity, &entry.near)
                    && stands_in == quantity.is_worded;
                let fading = if is_constant || (stands_in && !copied[quantity.columns[0].0].is_empty()) {
                    1.0
                } else {
                    1.0 + valued.len() as f64 / FADING_ROWS
                };
                let is_copied = quantity.columns.iter().any(|column| entry.rows.shared(&copied[column.0]) > 0);
                let is_proven =
                    self.proven.contains(&test.quantity) || (quantity.is_column && conditions.agrees(test.quantity));
                let prior = match (is_proven && !quantity.is_worded, is_presumed) {
                    (true, _) if conditions.is_near(test.quantity, &entry.near) && is_copied && !is_constant => {
                        learned.max(PROVEN).max(PRESUMED / fading)
                    }
                    // The rarer case is the likelier to have words of its own.
                    (_, true) if is_constant => PRESUMED,
                    (false, true) if !is_proven || fading == 1.0 => {
                        learned.max(PRESUMED / fading * (2.0 - 2.0 * share).min(1.0))
                    }
                    _ if quantity.is_presumed && conditions.agrees(test.quantity) && quantity.is_field() => {
                        learned.max(PRESUMED / fading / 2.0)
                    }
                    _ => learned,
                };
                prior / 2.0 / share.powi(entry.rows.len().min(8) as i32)
            };
            // Most numbers are not 1, so that is only suspected of the noun that a number counts.
            let is_local = quantity.is_sound() || (quantity.aspect == Aspect::Unity && test.selection.admits(0));
            let beside =
                known().filter(|(feature, _)| is_local && feature.columns().any(|it| it == quantity.columns[0]));
            let beside: Vec<_> = beside.map(|(_, entry)| entry).collect();
            let entries = if is_local { &beside } else { &words };
            let odds: f64 = entries.iter().filter(|entry| entry.rows.is_within(&test.rows)).map(odds).sum();
            if odds > 0.0 && (share < 1.0 || is_constant) {
                suspects.push(Test { odds: odds.ln(), ..test.clone() });
            }
        }
        suspects.sort_by(|first, second| second.odds.total_cmp(&first.odds));
        suspects
    }

    /// Whether a row's text has a word whose condition the row does not meet.
    pub fn is_broken_by(&self, row: usize) -> bool {
        self.entries.values().any(|entry| entry.rows.contains(row) && !entry.condition.rows.contains(row))
    }

    /// Whether some gender, number or sound tells two sets of rows wholly apart.
    pub fn agreement_separates(&self, first: &RowSet, second: &RowSet) -> bool {
        let mut tests =
            self.established.iter().filter(|test| test.is_agreement && self.proven.contains(&test.quantity));
        tests.any(|test| first.is_within(&test.rows) && second.shared(&test.rows) == 0)
    }

    /// Whether any words are known to go by a gender, a number or a sound.
    pub fn has_agreement(&self) -> bool {
        self.established.iter().any(|test| test.is_agreement && self.proven.contains(&test.quantity))
    }

    /// The narrowest test of a number's sign that all these rows meet.
    pub fn sign(&self, conditions: &Conditions, column: crate::corpus::ColumnId, rows: &RowSet) -> Option<Test> {
        let is_sign =
            |test: &&Test| matches!(&conditions.quantities[test.quantity].shape, Shape::Order(_, zero) if zero == "0");
        self.established
            .iter()
            .filter(is_sign)
            .find(|test| test.columns == [column] && rows.is_within(&test.rows))
            .cloned()
    }
}
