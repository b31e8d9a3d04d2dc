//! Tables as spreadsheets save them: any of three separators, and perhaps a title above the header.

mod cell;
mod header;
mod rows;

pub use self::cell::Cell;
pub(crate) use self::cell::Saved;
pub(crate) use self::header::Header;
pub(crate) use self::rows::{Row, whole_rows};
use crate::fault::Flaw;
use crate::source::Source;

/// Tab comes first, so that a table of one column may hold commas without quotes.
const SEPARATORS: [u8; 3] = *b"\t,;";

/// How far down the header may be, in rows and in bytes.
const HEADER_ROWS: usize = 20;
pub(crate) const HEADER_BYTES: usize = 64 << 10;

pub(crate) struct Table<'a> {
    pub header: Header,
    pub separator: u8,
    pub source: &'a Source,
}

impl<'a> Table<'a> {
    /// Finds the separator and the row that `score` likes best as a header. A score of zero rules a row out.
    pub fn find(source: &'a Source, score: impl Fn(&Header) -> usize) -> Option<Self> {
        let text = source.text.as_str();
        let top = text.char_indices().nth(HEADER_BYTES).map_or(text, |(end, _)| &text[..end]);
        let separators = if source.sheet().is_some() { &SEPARATORS[..1] } else { &SEPARATORS };
        let candidates = separators.iter().flat_map(|&separator| {
            let sound = rows::read(top, 0, separator).take(HEADER_ROWS).filter(|row| row.flaw.is_none());
            sound.map(move |row| Table { header: Header::of_row(&as_saved(source, row)), separator, source })
        });
        let scored = candidates.map(|table| (score(&table.header), table)).filter(|(score, _)| *score > 0);
        scored.min_by_key(|(score, _)| std::cmp::Reverse(*score)).map(|(_, table)| table)
    }

    /// The rows below the header. Blank rows and repeats of the header are left out.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        let width = self.header.names.len();
        let below = rows::read(&self.source.text, self.header.offset, self.separator).skip(1);
        below.filter(|row| !self.header.is_repeated_by(row)).filter_map(move |mut row| {
            // In a sheet, cells cannot have slipped, so any beyond the header are notes in the margin.
            if let Some(surplus) = row.cells.get(width).filter(|_| self.source.sheet().is_none()) {
                let cause = format!(
                    "this row has {} cells but the header has {width}; put a cell that holds {:?} in double quotes, with no space before them",
                    row.cells.len(),
                    char::from(self.separator),
                );
                row.flaw.get_or_insert(surplus.place(Flaw::new(0, cause)));
            }
            row.cells.truncate(width);
            (!row.is_blank()).then(|| as_saved(self.source, row))
        })
    }

    /// The text up to the end of the header, given that it ends a line.
    pub fn top(&self) -> &'a str {
        let text = &self.source.text;
        &text[..rows::end_of_row(text.as_bytes(), self.header.offset, self.separator).unwrap_or(text.len())]
    }
}

/// Gives the cells of a workbook's row their kinds.
fn as_saved<'a>(source: &Source, mut row: Row<'a>) -> Row<'a> {
    if let Some(sheet) = source.sheet() {
        let mut known = sheet.cells_from(row.offset).iter().peekable();
        for cell in row.cells.iter_mut().filter(|cell| cell.quoted) {
            cell.saved =
                known.next_if(|(offset, _)| *offset < cell.offset).map_or(Saved::default(), |(_, saved)| *saved);
        }
    }
    row
}
