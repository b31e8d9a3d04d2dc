//! What the words so far teach about the next: which quantities it may depend on, and which values go together.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::explain::EXOTIC;
use super::lexicon::Entry;
use super::quantity::{Aspect, Selection, Shape};
use super::{Conditions, Lexicon};

/// A word in fewer rows than this says little about how often words depend on a quantity.
const TELLING: usize = 4;
/// How many words the prior over quantities is worth.
const PRIOR_WORDS: f64 = 10.0;
/// The log odds that the words which go with some values of a copied column need together, for those to be a class.
const CLASS: f64 = 4.0;
/// With this many rows, a word is as likely to depend on the size of a change as not. The chance falls with more.
const DEGREE_ROWS: f64 = 30.0;
const MOST_CLASSES: usize = 6;

impl Lexicon {
    /// Words that always stand together are one piece of evidence.
    fn distinct(&self) -> impl Iterator<Item = &Entry> {
        let mut seen = FxHashSet::default();
        let (explained, rest): (Vec<_>, Vec<_>) = self.entries.values().partition(|it| !it.condition.tests.is_empty());
        explained.into_iter().chain(rest).filter(move |entry| seen.insert(&entry.rows))
    }

    /// Makes a quantity as likely for the next word as it was for those so far.
    pub(super) fn learn_priors(&self, conditions: &mut Conditions) {
        let count = conditions.quantities.len();
        let (mut uses, mut chances) = (vec![[0.0; 2]; count], vec![[0.0; 2]; count]);
        let mut selections: Vec<Vec<(&Selection, f64)>> = vec![Vec::new(); count];
        for entry in self.distinct().filter(|it| it.rows.len() >= TELLING || !it.condition.tests.is_empty()) {
            for (quantity, chances) in chances.iter_mut().enumerate() {
                chances[usize::from(conditions.is_near(quantity, &entry.near))] += 1.0;
            }
            for test in &entry.condition.tests {
                uses[test.quantity][usize::from(conditions.is_near(test.quantity, &entry.near))] += 1.0;
                selections[test.quantity].push((&test.selection, test.odds));
            }
        }
        for (index, selections) in selections.into_iter().enumerate() {
            let [far, near] = [0, 1].map(|side| {
                let first = conditions.first_priors[index][side];
                first.max((uses[index][side] + PRIOR_WORDS * first) / (chances[index][side] + PRIOR_WORDS))
            });
            conditions.priors[index] = [far, near.max(far)];
            let quantity = &conditions.quantities[index];
            let levels = quantity.levels.len() as u32;
            conditions.classes[index] = match quantity.shape {
                Shape::Category(_) if quantity.is_column && !quantity.is_worded => {
                    let has_fields =
                        conditions.quantities.iter().any(|it| it.is_field() && it.columns == quantity.columns);
                    let is_closed_text = conditions.has_genders
                        && !has_fields
                        && !conditions.is_open(index)
                        && quantity.levels[0].as_text().is_some();
                    if is_closed_text { with_opposites(partition(selections, levels), levels) } else { Vec::new() }
                }
                Shape::Category(_) if !conditions.is_open(index) && quantity.cost < EXOTIC => {
                    with_opposites(selections.iter().map(|(it, _)| members(it, levels)).collect(), levels)
                }
                _ => Vec::new(),
            };
        }
    }
}

impl Conditions {
    /// The sizes of the signs and comparisons that words depend on, each with its favour. Where some words tell a rise from
    /// a fall, others tell a great one from a small one, and few rows cannot show which.
    pub(super) fn degrees(&self) -> Vec<(usize, f64)> {
        let is_used = |index: usize| self.priors[index][1] > self.first_priors[index][1];
        let orders: Vec<_> = (0..self.quantities.len())
            .filter(|&it| matches!(self.quantities[it].shape, Shape::Order(..)) && is_used(it))
            .collect();
        let is_degree = |index: &usize| {
            let quantity = &self.quantities[*index];
            quantity.aspect == Aspect::Magnitude
                && orders.iter().any(|&it| self.quantities[it].columns == quantity.columns)
        };
        (0..self.quantities.len())
            .filter(is_degree)
            .map(|index| (index, (DEGREE_ROWS / self.size as f64).powi(3).min(8.0)))
            .collect()
    }
}

fn members(selection: &Selection, levels: u32) -> Vec<u32> {
    (0..levels).filter(|&level| selection.admits(level)).collect()
}

/// The classes of a column's values, such as its nouns of each gender: those that no well attested set tells apart. A rare
/// word has been seen with only a part of its class, and must not split it.
fn partition(selections: Vec<(&Selection, f64)>, levels: u32) -> Vec<Vec<u32>> {
    let mut sets: IndexMap<Vec<u32>, (f64, usize)> = IndexMap::new();
    for (selection, odds) in selections {
        let (sum, words) = sets.entry(members(selection, levels)).or_default();
        (*sum, *words) = (*sum + odds, *words + 1);
    }
    sets.retain(|_, &mut (odds, words)| odds > if words > 1 { CLASS } else { 2.0 * CLASS });
    let mut classes: IndexMap<Vec<bool>, Vec<u32>> = IndexMap::new();
    for level in 0..levels {
        classes.entry(sets.keys().map(|set| set.contains(&level)).collect()).or_default().push(level);
    }
    if (2..=MOST_CLASSES).contains(&classes.len()) { classes.into_values().collect() } else { Vec::new() }
}

fn with_opposites(classes: Vec<Vec<u32>>, levels: u32) -> Vec<Selection> {
    let opposites: Vec<Vec<u32>> =
        classes.iter().map(|it| (0..levels).filter(|level| !it.contains(level)).collect()).collect();
    let mut seen = FxHashSet::default();
    let is_new = |class: &Vec<u32>| !class.is_empty() && class.len() < levels as usize && seen.insert(class.clone());
    classes.into_iter().chain(opposites).filter(is_new).map(Selection::Among).collect()
}
