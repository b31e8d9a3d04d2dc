//! Columns that the texts say twice on purpose.
//!
//! A text says a column twice only if it must, so a wording that spares the repeat would win however rare it is. Where
//! repeating is the rule, later mentions go through a computed column that is not owed.

use std::sync::Arc;

use sentplan_rules::{Column, Kind, Omit};

use super::Slots;
use crate::align::{Slot, Term, Token, unused};
use crate::corpus::Corpus;

/// The share of a column's texts that must repeat it.
const USUAL: f64 = 0.3;

impl Slots {
    pub(super) fn name_repeats(&mut self, corpus: &Corpus) {
        if corpus.entries.iter().any(|entry| entry.rows.len() > 2) {
            return;
        }
        for column in corpus.column_ids().filter(|&column| corpus.column(column).kind == Kind::Text) {
            let name = corpus.name(column);
            let filters = |token: &Token| {
                let rest = token.slot().filter(|slot| slot.columns == [column])?.expression.strip_prefix(name)?;
                Some(rest.to_owned())
            };
            let counts = self.tokens.iter().map(|text| text.iter().filter_map(filters).count());
            let (repeating, all) = (counts.clone().filter(|&it| it > 1).count(), counts.filter(|&it| it > 0).count());
            if repeating < 3 || (repeating as f64) < USUAL * all as f64 {
                continue;
            }
            let again = unused(&format!("{name}_again"), |it| corpus.columns.contains_key(it));
            for text in &mut self.tokens {
                for (rest, token) in text.iter_mut().filter_map(|token| Some((filters(token)?, token))).skip(1) {
                    let slot = Slot { expression: format!("{again}{rest}"), columns: vec![column], ..Slot::default() };
                    token.term = Term::Slot(Arc::new(slot));
                }
            }
            let form = self.forms[column.0].clone().filter(|form| !form.is_empty());
            self.computed
                .insert(again, Column { value: Some(name.to_owned()), form, omit: Omit::Always, ..Column::default() });
        }
    }
}
