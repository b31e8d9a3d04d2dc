//! Finding the condition that best tells the rows with a wording from the rows without it.

use std::collections::BTreeSet;

use super::evidence::Tally;
use super::quantity::{BLANK, Quantity, Selection, Shape};
use super::{Condition, Conditions, Test};
use crate::corpus::{ColumnId, RowSet};

/// More rows than this on either side are thinned out. They could not change which condition is best.
const MOST_ROWS: usize = 600;
const MOST_TESTS: usize = 5;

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

    /// A condition under which most rows have the wording, although it may have other causes too. One on the column `own`
    /// alone is taken on less evidence.
    pub fn explain_some(&self, question: &Question, own: ColumnId) -> Option<Condition> {
        let rate = |condition: &Condition| {
            let (with, without) = (question.with.shared(&condition.rows), question.without.shared(&condition.rows));
            with as f64 / (with + without).max(1) as f64
        };
        let whole = self.explain(question);
        if !whole.tests.is_empty() && rate(&whole) > 0.9 {
            return Some(whole);
        }
        // What holds wherever the wording is absent has an opposite that is enough for the wording.
        let mut best: Option<Test> = None;
        let usual = question.with.len() as f64 / (question.with.len() + question.without.len()) as f64;
        for (index, quantity) in self.quantities.iter().enumerate() {
            let mut counts = vec![Tally::default(); quantity.levels.len()];
            let levels = |rows: &RowSet| {
                rows.iter().map(|row| quantity.level_of[row]).filter(|&it| it != BLANK).collect::<Vec<_>>()
            };
            levels(question.with).into_iter().for_each(|level| counts[level as usize].with += 1);
            levels(question.without).into_iter().for_each(|level| counts[level as usize].without += 1);
            let is_pure = |level: &u32| counts[*level as usize].with > 9 * counts[*level as usize].without;
            let is_clear = |level: &u32| counts[*level as usize].without == 0;
            let all = 0..counts.len() as u32;
            let selections: Vec<Selection> = match quantity.shape {
                Shape::Amount(_) => {
                    let (low, high) = (
                        all.clone().take_while(is_clear).filter(is_pure).last(),
                        all.rev().take_while(is_clear).filter(is_pure).last(),
                    );
                    low.map(Selection::UpTo).into_iter().chain(high.map(Selection::From)).collect()
                }
                _ if self.is_open(index) => all.filter(is_pure).map(|level| Selection::Among(vec![level])).collect(),
                _ => vec![Selection::Among(all.filter(is_pure).collect())],
            };
            for selection in selections {
                let inside = counts.iter().zip(0..).filter(|(_, level)| selection.admits(*level));
                let (with, without) =
                    inside.fold((0, 0), |(with, without), (it, _)| (with + it.with, without + it.without));
                let members = if let Selection::Among(levels) = &selection { levels.len() } else { 2 };
                let cost =
                    if quantity.columns == [own] { quantity.cost } else { self.cost(index, question.near) + 2.0 };
                let odds = -(with as f64) * usual.ln()
                    - 3.0 * without as f64
                    - cost
                    - members as f64 * (quantity.levels.len().min(20) as f64).ln();
                if with > 0 && odds > best.as_ref().map_or(question.margin, |it| it.odds) {
                    let around = (0..counts.len() as u32)
                        .filter(|&it| counts[it as usize].with + counts[it as usize].without > 0);
                    best = Some(self.test(index, selection, &around.collect(), odds));
                }
            }
        }
        let mut condition = Condition::always(self.size);
        match best {
            Some(test) => condition.add(test),
            None => condition = whole,
        }
        (!condition.tests.is_empty()).then_some(condition)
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
            let favour = question.favoured.iter().find(|(it, _)| *it == index).map(|(_, chance)| -chance.ln());
            let cost = self.cost(index, question.near).min(favour.unwrap_or(f64::MAX));
            if most - cost <= odds || is_hopeless(quantity, &with) {
                continue;
            }
            tallies.clear();
            tallies.resize(quantity.levels.len(), Tally::default());
            let levels = |rows: &[usize]| {
                rows.iter().map(|&row| quantity.level_of[row]).filter(|&it| it != BLANK).collect::<Vec<_>>()
            };
            levels(&with).into_iter().for_each(|level| tallies[level as usize].with += 1);
            levels(&without).into_iter().for_each(|level| tallies[level as usize].without += 1);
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
                let member = |count: usize| count as f64 * (1.0 + (seen.len() as f64 / count as f64).ln());
                let is_usual = |level: &u32| 8 * tallies[*level as usize].with > tallies[*level as usize].without;
                for inside in [hits.clone(), hits.iter().copied().filter(is_usual).collect()] {
                    let outside: Vec<_> =
                        seen.iter().copied().filter(|level| inside.binary_search(level).is_err()).collect();
                    let cost = if seen.len() <= 2 { 0.7 } else { member(inside.len().min(outside.len()).max(1)) };
                    // A name that was seen once explains nothing.
                    let recur = |levels: &[u32]| {
                        !quantity.is_column
                            || levels.iter().all(|&it| tallies[it as usize].with + tallies[it as usize].without > 1)
                    };
                    if seen.len() == 1 && !quantity.is_worded {
                        // That the column has a value says as much.
                    } else if !self.is_open(index) {
                        selections.extend((!inside.is_empty()).then_some((Selection::Among(inside), cost)));
                    } else if !outside.is_empty() && outside.len() < inside.len() && recur(&outside) {
                        selections.push((Selection::Except(outside), cost));
                    } else if !inside.is_empty() && inside.len() <= outside.len().max(1) && recur(&inside) {
                        selections.push((Selection::Among(inside), cost));
                    }
                }
                let classes = &self.classes[index];
                selections.extend(classes.iter().map(|class| (class.clone(), (classes.len() as f64).ln())));
            }
        }
        let proposal = |(selection, cost): (Selection, f64)| {
            let mut inside = Tally::default();
            for &level in seen.iter().filter(|&&level| selection.admits(level)) {
                inside.with += tallies[level as usize].with;
                inside.without += tallies[level as usize].without;
            }
            Proposal { selection, inside, cost }
        };
        selections.into_iter().map(proposal).collect()
    }
}

/// Whether the first rows with the wording already show that no threshold and no short list of values would fit.
fn is_hopeless(quantity: &Quantity, with: &[usize]) -> bool {
    let levels = with.iter().take(40).map(|&row| quantity.level_of[row]);
    let blanks = levels.clone().filter(|&level| level == BLANK).count();
    blanks > 1 && 5 * blanks > levels.count()
}
