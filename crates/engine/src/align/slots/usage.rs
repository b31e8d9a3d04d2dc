//! Whether a column that texts do not always copy may be said in other words.

use rustc_hash::FxHashSet;
use sentplan_rules::Omit;

use super::Slots;
use crate::align::Token;
use crate::corpus::{ColumnId, Corpus};

/// From this many rows, a column whose values are all different has too many for each to have words of its own.
const MANY_VALUES: usize = 12;

impl Slots {
    pub(super) fn find_usage(&mut self, corpus: &Corpus, column: ColumnId) {
        let is_copy =
            |text: &&Vec<Token>| text.iter().filter_map(Token::slot).any(|slot| slot.columns.contains(&column));
        let copies = self.tokens.iter().filter(is_copy).count();
        let cells: Vec<_> =
            corpus.rows_with(&[column]).filter_map(|(_, row)| Some((row.entry, row.value(column)?))).collect();
        let distinct = cells.iter().map(|(_, value)| value).collect::<FxHashSet<_>>().len();
        let wordings =
            cells.iter().map(|&(entry, _)| self.tokens[entry].iter().map(|token| &token.term).collect::<Vec<_>>());
        let has_alike_texts = || wordings.collect::<FxHashSet<_>>().len() < cells.len();
        let is_serial = cells
            .iter()
            .all(|(_, value)| value.as_text().is_some_and(|it| it.contains(|it: char| it.is_ascii_digit())))
            || (cells.len() > 4
                && cells
                    .windows(2)
                    .all(|pair| pair[0].1.to_f64().zip(pair[1].1.to_f64()).is_some_and(|(a, b)| a + 1.0 == b)));
        let is_text = cells.iter().all(|(_, value)| value.as_text().is_some());
        let is_unique = distinct == cells.len() && distinct > 2;

        let usage = &mut self.usage[column.0];
        usage.is_identifier =
            copies == 0 && is_unique && (is_serial || (is_text && (distinct >= MANY_VALUES || has_alike_texts())));
        usage.is_worded = match copies {
            _ if usage.is_identifier || matches!(corpus.column(column).declared.omit, Omit::When(_)) => false,
            0 => distinct < MANY_VALUES || 3 * distinct <= 2 * cells.len(),
            _ => 2 * distinct <= cells.len() && 10 * copies <= 9 * cells.len(),
        };
    }
}
