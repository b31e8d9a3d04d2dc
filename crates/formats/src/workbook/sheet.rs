//! What is known of a sheet beside its text: where each row was, and what each cell was saved as.

use crate::table::Saved;
use crate::text::excerpt;

pub(crate) struct Sheet {
    pub name: String,
    /// The names of all the sheets that the workbook shows.
    pub all: Vec<String>,
    /// Each row's offset in the text and its number in the sheet, from 1. Blank rows are left out.
    pub(super) rows: Vec<(usize, usize)>,
    /// The cells that are more than text, each with its offset in the text.
    pub(super) cells: Vec<(usize, Saved)>,
}

impl Sheet {
    pub(super) fn new(name: String, all: Vec<String>) -> Self {
        Self { name, all, rows: Vec::new(), cells: Vec::new() }
    }

    /// The cells that are more than text, from this offset on.
    pub fn cells_from(&self, offset: usize) -> &[(usize, Saved)] {
        &self.cells[self.cells.partition_point(|&(start, _)| start < offset)..]
    }

    /// The row and column, from 1, of an offset in the sheet's text.
    pub fn position(&self, text: &str, offset: usize) -> (usize, usize) {
        let (start, row) = self.rows[self.rows.partition_point(|&(start, _)| start <= offset) - 1];
        let outside_quotes = text.as_bytes()[start..offset].split(|&byte| byte == b'"').step_by(2);
        (row, 1 + outside_quotes.flatten().filter(|&&byte| byte == b'\t').count())
    }

    pub fn title(&self) -> String {
        format!("sheet {}", excerpt(&self.name))
    }

    /// `sheet "Sales", cell AB12`.
    pub fn cell_title(&self, row: usize, column: usize) -> String {
        let digits = std::iter::successors(Some(column - 1), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        format!("{}, cell {}{row}", self.title(), String::from_iter(letters.iter().rev()))
    }

    /// The end of a message about a sheet that may be the wrong one. Empty if there is no other.
    pub fn alternatives(&self) -> String {
        let others = Vec::from_iter(self.all.iter().filter(|name| **name != self.name).cloned());
        if others.is_empty() { String::new() } else { format!("; the other sheets (--sheet) are {}", list(&others)) }
    }
}

/// The first few names, for a message.
pub(super) fn list(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let more = (names.len() > SHOWN).then(|| "…".to_owned());
    Vec::from_iter(names.iter().take(SHOWN).map(|name| excerpt(name)).chain(more)).join(", ")
}
