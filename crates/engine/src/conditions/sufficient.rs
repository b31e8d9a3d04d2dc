//! Finding a condition that is enough for something, where that may have other causes too.

use super::evidence::Tally;
use super::quantity::{BLANK, Selection, Shape};
use super::{Condition, Conditions, Question, Test};
use crate::corpus::{ColumnId, RowSet};

impl Conditions {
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
}
