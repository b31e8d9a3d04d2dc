//! The cells of one sheet. Only those that hold something are kept, so a cell in the far corner costs no more than any.

use std::ops::Range;

use super::{Sheet, unreadable};
use crate::budget::Budget;
use crate::table::{Cell, Saved};
use crate::text::unix_lines;

/// A row and a column, from 0.
pub(super) type Place = (u32, u32);

/// The most that any spreadsheet has. Columns up to the last are written out, so they must be bounded.
const COLUMNS: u32 = 1 << 14;

/// What a cell is reckoned to add to the file beside its content: about what it takes in a workbook's XML.
const BYTES_OF_CELL: usize = 12;

#[derive(Clone)]
struct Entry {
    place: Place,
    /// Its content, in [`Grid::contents`].
    bytes: Range<usize>,
    saved: Saved,
}

pub(super) struct Grid {
    contents: String,
    entries: Vec<Entry>,
    /// The first and last cell of each merged range.
    merged: Vec<(Place, Place)>,
    /// The size of the cells so far. A workbook can have thousands of cells share one string.
    size: usize,
    budget: Budget,
}

impl Grid {
    pub fn new(budget: Budget) -> Self {
        Self { contents: String::new(), entries: Vec::new(), merged: Vec::new(), size: 0, budget }
    }

    pub fn is_blank(&self) -> bool {
        self.entries.is_empty()
    }

    /// Cells may come in any order. Of two in one place, the later is kept.
    pub fn put(&mut self, place: Place, cell: &Cell<'_>) -> Result<(), String> {
        if cell.text.is_empty() {
            return Ok(());
        }
        let start = self.contents.len();
        self.contents.push_str(&unix_lines(&cell.text));
        self.push(Entry { place, bytes: start..self.contents.len(), saved: cell.saved })
    }

    pub fn merge(&mut self, first: Place, last: Place) -> Result<(), String> {
        self.merged.push((first, last));
        self.count(0)
    }

    fn push(&mut self, entry: Entry) -> Result<(), String> {
        if entry.place.1 >= COLUMNS {
            return Err(unreadable(format_args!("it has more than {COLUMNS} columns")));
        }
        self.count(entry.bytes.len())?;
        self.entries.push(entry);
        Ok(())
    }

    fn count(&mut self, bytes: usize) -> Result<(), String> {
        self.size += bytes + BYTES_OF_CELL;
        self.budget.check_unpacked(self.size)
    }

    /// Gives every cell of a merged range the content of its first, down to the last row that holds anything else.
    fn fill_merged(&mut self) -> Result<(), String> {
        self.sort();
        let (own, last_row) = (self.entries.len(), self.entries.last().map_or(0, |entry| entry.place.0));
        for (first, last) in std::mem::take(&mut self.merged) {
            let found = self.entries[..own].binary_search_by_key(&first, |entry| entry.place);
            let Some(entry) = found.ok().filter(|_| first.1 <= last.1).map(|index| self.entries[index].clone()) else {
                continue;
            };
            for row in first.0..=last.0.min(last_row) {
                for column in first.1..=last.1 {
                    let saved = Saved { is_spread: column != first.1, ..entry.saved };
                    self.push(Entry { place: (row, column), saved, ..entry.clone() })?;
                }
            }
        }
        self.sort();
        Ok(())
    }

    /// Puts the cells in order, and keeps the last of those in each place.
    fn sort(&mut self) {
        self.entries.sort_by_key(|entry| entry.place);
        self.entries.dedup_by(|later, kept| {
            let is_same = later.place == kept.place;
            if is_same {
                std::mem::swap(later, kept);
            }
            is_same
        });
    }

    /// The sheet as tab-separated text, in which every cell that is not blank is quoted.
    pub fn write_out(mut self, mut sheet: Sheet) -> Result<(Sheet, String), String> {
        self.fill_merged()?;
        let (mut text, mut last) = (String::new(), None::<Place>);
        for Entry { place: (row, column), bytes, saved } in self.entries {
            let column_before = last.filter(|last| last.0 == row).map(|last| last.1);
            if column_before.is_none() {
                text.extend(last.map(|_| '\n'));
                sheet.rows.push((text.len(), row as usize + 1));
            }
            text.extend(std::iter::repeat_n('\t', (column - column_before.unwrap_or(0)) as usize));
            if saved != Saved::default() {
                sheet.cells.push((text.len(), saved));
            }
            text.extend(["\"", &self.contents[bytes].replace('"', "\"\""), "\""]);
            last = Some((row, column));
            self.budget.check_unpacked(text.len())?;
        }
        Ok((sheet, text))
    }
}
