//! CSV and TSV as spreadsheets save them: any of three separators, and perhaps a title above the header.

use crate::fault::Flaw;
use crate::limits::MAX_ROW_BYTES;
use crate::text::tidy;

/// Tab comes first, so that a table of one column may hold commas without quotes.
const SEPARATORS: [u8; 3] = *b"\t,;";

/// How far down the header may be, in rows and in bytes.
const HEADER_ROWS: usize = 20;
const HEADER_BYTES: usize = 64 << 10;

/// The trimmed content of a cell, and its place in the file.
#[derive(Default)]
pub(crate) struct Cell {
    pub text: String,
    offset: usize,
    quoted: bool,
}

impl Cell {
    /// Turns a flaw in this cell's text into one in the file, where quotes may be doubled.
    pub fn place(&self, flaw: Flaw) -> Flaw {
        let quotes = self.text.bytes().take(flaw.offset).filter(|&byte| self.quoted && byte == b'"').count();
        flaw.shifted(self.offset + quotes)
    }
}

pub(crate) struct Row {
    pub offset: usize,
    pub cells: Vec<Cell>,
}

pub(crate) struct Table<'a> {
    /// The names of the columns, in lower case.
    pub header: Vec<String>,
    pub header_offset: usize,
    text: &'a str,
    separator: u8,
}

impl<'a> Table<'a> {
    /// Finds the separator and the row that `score` likes best as a header. A score of zero rules a row out.
    pub fn find(text: &'a str, score: impl Fn(&[String]) -> usize) -> Option<Self> {
        let top = text.char_indices().nth(HEADER_BYTES).map_or(text, |(end, _)| &text[..end]);
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            rows(top, 0, separator).take(HEADER_ROWS).flatten().map(move |row| Table {
                header: names(&row),
                header_offset: row.offset,
                text,
                separator,
            })
        });
        let scored = candidates.map(|table| (score(&table.header), table)).filter(|(score, _)| *score > 0);
        scored.min_by_key(|(score, _)| std::cmp::Reverse(*score)).map(|(_, table)| table)
    }

    /// The column that has the first of these names to occur.
    pub fn column(&self, names: &[&str]) -> Result<Option<usize>, Flaw> {
        let Some(name) = names.iter().find(|name| self.header.iter().any(|known| known == *name)) else {
            return Ok(None);
        };
        if self.header.iter().filter(|known| known == name).count() > 1 {
            return Err(Flaw::new(self.header_offset, format!("two columns are named `{name}`; rename or remove one")));
        }
        Ok(self.header.iter().position(|known| known == name))
    }

    /// The rows below the header, each with one cell for every column. Blank rows and repeats of the header are left out.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row, Flaw>> {
        let is_header = |row: &Row| {
            row.cells
                .iter()
                .zip(&self.header)
                .all(|(cell, name)| cell.text.len() < 2 * name.len() + 1 && tidy(&cell.text).to_lowercase() == *name)
        };
        let below = rows(self.text, self.header_offset, self.separator).skip(1);
        below.filter(move |row| !row.as_ref().is_ok_and(is_header)).map(|row| {
            let mut row = row?;
            if let Some(surplus) = row.cells.get(self.header.len()) {
                let cause = format!(
                    "this row has {} cells but the header has {}; put a cell that holds {:?} in double quotes, with no space before them",
                    row.cells.len(),
                    self.header.len(),
                    char::from(self.separator),
                );
                return Err(Flaw::new(surplus.offset, cause));
            }
            row.cells.resize_with(self.header.len(), || Cell { offset: row.offset, ..Cell::default() });
            Ok(row)
        })
    }
}

fn names(row: &Row) -> Vec<String> {
    row.cells.iter().map(|cell| tidy(&cell.text).to_lowercase()).collect()
}

/// The rows from `start` on that are not blank, without their trailing blank cells.
fn rows(text: &str, start: usize, separator: u8) -> impl Iterator<Item = Result<Row, Flaw>> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(separator).from_reader(&text.as_bytes()[start..]);
    let mut record = csv::StringRecord::new();
    let all = std::iter::from_fn(move || {
        let before = start + reader.position().byte() as usize;
        match reader.read_record(&mut record) {
            Ok(false) => None,
            Ok(true) => {
                let end = start + reader.position().byte() as usize;
                let written = text[before..end].trim_start_matches(['\n', '\u{feff}']);
                Some(row(&record, written, end - written.len(), char::from(separator)))
            }
            Err(error) => Some(Err(Flaw::new(before, error))),
        }
    });
    all.filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// Finds each field of `record` in the row as `written`. The CSV library accepts any quoting, so this is also where a
/// stray quote is caught before it swallows the rows below.
fn row(record: &csv::StringRecord, written: &str, offset: usize, separator: char) -> Result<Row, Flaw> {
    if written.len() > MAX_ROW_BYTES {
        return Err(Flaw::new(
            offset,
            format!("this row is longer than {} MiB; is a quote left open?", MAX_ROW_BYTES >> 20),
        ));
    }
    let mut cells = Vec::new();
    let mut rest = written;
    for field in record {
        let start = offset + written.len() - rest.len();
        let quoted = rest.starts_with('"');
        let mut text = field.trim().to_owned();
        let mut length = field.len();
        if quoted {
            let stray = || Flaw::new(start, stray_quote(written));
            let after = rest[1..].strip_prefix(&field.trim_end().replace('"', "\"\"")).ok_or_else(stray)?;
            let after = after.trim_start().strip_prefix('"').ok_or_else(stray)?;
            length = rest.len() - after.len() + after.find(separator).unwrap_or(after.len());
        } else if let Some(inside) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'))
            && !inside.replace("\"\"", "").contains('"')
        {
            // Typed as `a, "b"`, where the space hides the quotes from the library.
            text = inside.trim().replace("\"\"", "\"");
        }
        cells.push(Cell { text, offset: start + usize::from(quoted) + field.len() - field.trim_start().len(), quoted });
        rest = rest.get(length + 1..).unwrap_or_default();
    }
    while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
    Ok(Row { offset, cells })
}

fn stray_quote(written: &str) -> String {
    let cause = "a cell that starts with a double quote must end with one, and any inside it must be doubled";
    match written.trim_end().lines().count() {
        0 | 1 => cause.to_owned(),
        lines => format!("{cause}; this row runs on for {lines} lines"),
    }
}
