//! Finding the condition that best tells the rows with a wording from the rows without it.

use std::collections::BTreeSet;

use super::evidence::Tally;
use super::quantity::{BLANK, Quantity, Selection, Shape};
use super::{Condition, Conditions, Test};
use crate::corpus::{ColumnId, RowSet};

/// More rows than this on either side are thinned out. They could not change which condition is best.
const MOST_ROWS: usize = 300;
const MOST_TESTS: usize = 5;
/// A quantity that costs this much may only be tested for one or two common values.
pub(super) const EXOTIC: f64 = 2.5;
/// How much more evidence a list of a column's values needs if it is none of the column's classes.
const UNLIKE_CLASSES: f64 = 5.0;

/// Which rows a condition should tell apart.
pub(crate) struct Question<'a> {
    pub with: &'a RowSet,
    pub without: &'a RowSet,
    /// The columns that the words are about. A condition on others needs more evidence.
    pub near: &'a [ColumnId],
    /// The log of the least odds that a test needs.
    pub margin: f64,
    /// Quantities with the chance that the answer depends on them, where more is known of that than usual.
    pub favoured: &'a [(usize, f64)],
}

/// A selection of a quantity's levels, what it lets in, and what it costs to name.
struct Proposal {
    selection: Selection,
    inside: Tally,
    cost: f64,
}

impl<'a> Question<'a> {
    pub fn new(with: &'a RowSet, without: &'a RowSet, near: &'a [ColumnId], margin: f64) -> Self {
        Self { with, without, near, margin, favoured: &[] }
    }
}

impl Conditions {
    /// Adds tests one by one, for as long as each is worth its cost.
    pub fn explain(&self, question: &Question) -> Condition {
        let mut condition = Condition::always(self.size);
        while condition.tests.len() < MOST_TESTS {
            let [with, without] = [question.with, question.without].map(|rows| rows.and(&condition.rows));
            let Some(test) = self.best_test(&Question { with: &with, without: &without, ..*question }) else { break };
            condition.add(test);
        }
        condition
    }

    fn best_test(&self, question: &Question) -> Option<Test> {
        let step = (question.with.len().min(question.without.len()) / MOST_ROWS).max(1);
        let with: Vec<_> = question.with.iter().step_by(step.max(question.with.len() / MOST_ROWS)).collect();
        let without: Vec<_> =
            question.without.iter().step_by(step.max(question.without.len() / (2 * MOST_ROWS))).collect();
        let all = Tally { with: with.len(), without: without.len() };
        let (most, mut best, mut odds) = (all.most_gain(), None, question.margin);
        let mut tallies = Vec::new();
        for (index, quantity) in self.quantities.iter().enumerate() {
            let favour = question.favoured.iter().filter(|(it, _)| *it == index).map(|(_, chance)| -chance.ln());
            let cost = self.cost(index, question.near);
            let cost = favour.fold(cost, f64::min);
            if most - cost <= odds || is_hopeless(quantity, &with) {
                continue;
            }
            tallies.clear();
            tallies.resize(quantity.levels.len(), Tally::default());
            // A blank is no level, so it is not counted.
            for &row in &with {
                tallies.get_mut(quantity.level_of[row] as usize).into_iter().for_each(|tally| tally.with += 1);
            }
            for &row in &without {
                tallies.get_mut(quantity.level_of[row] as usize).into_iter().for_each(|tally| tally.without += 1);
            }
            for proposal in self.proposals(index, &tallies) {
                let found = all.gain(proposal.inside) - cost - proposal.cost;
                if found > odds {
                    (best, odds) = (Some((index, proposal.selection)), found);
                }
            }
        }
        let (index, selection) = best?;
        let quantity = &self.quantities[index];
        let around: BTreeSet<_> =
            with.iter().chain(&without).map(|&row| quantity.level_of[row]).filter(|&it| it != BLANK).collect();
        Some(self.test(index, selection, &around, odds))
    }

    /// A list of a quantity's values, or of the other values that are seen, with the cost of naming them.
    fn list(&self, index: usize, tallies: &[Tally], seen: &[u32], inside: Vec<u32>) -> Option<(Selection, f64)> {
        let quantity = &self.quantities[index];
        if quantity.is_worded && !inside.is_empty() && seen.len() == 1 {
            return Some((Selection::Among(inside), 0.7));
        }
        let outside: Vec<_> = seen.iter().copied().filter(|level| inside.binary_search(level).is_err()).collect();
        let is_exception = !quantity.is_worded
            && outside.len() < inside.len()
            && (quantity.is_column || quantity.cost >= EXOTIC || self.is_open(index));
        let (named, count) = (if is_exception { &outside } else { &inside }, inside.len().min(outside.len()) as f64);
        let mut cost = if seen.len() <= 2 { 0.7 } else { count * (1.0 + (seen.len() as f64 / count).ln()) };
        if quantity.is_column && !quantity.is_worded {
            // A name that was seen once explains nothing, and a list of numbers is a threshold in disguise.
            let recurs = |&level: &u32| tallies[level as usize].with + tallies[level as usize].without > 1;
            if !named.iter().all(recurs) || (named.len() > 1 && quantity.levels[0].as_text().is_none()) {
                return None;
            }
            cost += if self.classes[index].is_empty() { 1.0 } else { UNLIKE_CLASSES };
        }
        let is_rare = |&level: &u32| tallies[level as usize].with + tallies[level as usize].without < 3;
        if quantity.cost >= EXOTIC && (named.len() > 2 || named.iter().any(is_rare)) && seen.len() > 7 {
            return None;
        }
        let selection = if is_exception { Selection::Except(outside) } else { Selection::Among(inside) };
        (count > 0.0).then_some((selection, cost))
    }

    fn proposals(&self, index: usize, tallies: &[Tally]) -> Vec<Proposal> {
        let quantity = &self.quantities[index];
        let seen: Vec<u32> = (0..tallies.len() as u32)
            .filter(|&it| tallies[it as usize].with + tallies[it as usize].without > 0)
            .collect();
        let hits: Vec<u32> = seen.iter().copied().filter(|&level| tallies[level as usize].with > 0).collect();
        let mut selections = Vec::new();
        match quantity.shape {
            _ if hits.is_empty() => {}
            Shape::Given(_) => selections.extend([0, 1].map(|level| (Selection::Among(vec![level]), 0.7))),
            Shape::Order(..) => {
                selections.extend([2, 0, 1].map(|level| (Selection::Among(vec![level]), 0.7)));
                selections.extend([0, 2, 1].map(|level| (Selection::Except(vec![level]), 1.5)));
            }
            Shape::Amount(_) => {
                // A threshold anywhere in a wide gap would do, so few places count.
                let cost = (2.0 * seen.len().min(12) as f64).ln();
                let slips = 1 + hits.len() / 10;
                selections.extend(hits.iter().take(slips + 1).map(|&level| (Selection::From(level), cost)));
                selections.extend(hits.iter().rev().take(slips + 1).map(|&level| (Selection::UpTo(level), cost)));
                let widest = hits.windows(2).max_by_key(|pair| pair[1] - pair[0]);
                selections.extend(widest.map(|pair| (Selection::Outside(pair[0], pair[1]), 2.0 * cost)));
            }
            Shape::Category(_) => {
                let is_usual = |level: &u32| 8 * tallies[*level as usize].with > tallies[*level as usize].without;
                let usual: Vec<_> = hits.iter().copied().filter(is_usual).collect();
                let lists = [(usual.len() < hits.len()).then_some(usual), Some(hits)];
                selections
                    .extend(lists.into_iter().flatten().filter_map(|inside| self.list(index, tallies, &seen, inside)));
                let classes = &self.classes[index];
                selections.extend(classes.iter().map(|class| (class.clone(), (classes.len() as f64).ln())));
            }
        }
        let mut below = Vec::with_capacity(tallies.len() + 1);
        let all = tallies.iter().fold(Tally::default(), |sum, &tally| {
            below.push(sum);
            sum + tally
        });
        below.push(all);
        let among = |levels: &[u32]| levels.iter().fold(Tally::default(), |sum, &level| sum + tallies[level as usize]);
        let proposal = |(selection, cost): (Selection, f64)| {
            let inside = match selection {
                Selection::Among(ref levels) => among(levels),
                Selection::Except(ref levels) => all - among(levels),
                Selection::From(least) => all - below[least as usize],
                Selection::UpTo(most) => below[most as usize + 1],
                Selection::Outside(most, least) => below[most as usize + 1] + (all - below[least as usize]),
            };
            Proposal { selection, inside, cost }
        };
        selections.into_iter().map(proposal).collect()
    }
}

/// Whether the quantity has no value in many of the first rows with the wording.
fn is_hopeless(quantity: &Quantity, with: &[usize]) -> bool {
    let levels = with.iter().take(40).map(|&row| quantity.level_of[row]);
    let blanks = levels.clone().filter(|&level| level == BLANK).count();
    blanks > 1 && 5 * blanks > levels.count()
}
