//! The rows and cells of CSV and TSV, each with its place in the file.

use std::borrow::Cow;

use csv_core::ReadRecordResult;

use super::Cell;
use crate::fault::Flaw;
use crate::limits::{MAX_CELLS, MAX_ROW_BYTES};

pub(crate) struct Row<'a> {
    pub offset: usize,
    /// Without the blank ones at the end.
    pub cells: Vec<Cell<'a>>,
    /// Why the cells are only a guess, which can be shown but not used.
    pub flaw: Option<Flaw>,
}

impl<'a> Row<'a> {
    /// The content of each of so many columns.
    pub fn texts(&self, width: usize) -> Vec<String> {
        (0..width).map(|column| self.text(column).to_owned()).collect()
    }

    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn filled(&self, column: usize) -> Option<&Cell<'a>> {
        self.cells.get(column).filter(|cell| !cell.text.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.flaw.is_none() && self.cells.iter().all(|cell| cell.text.is_empty())
    }
}

/// Splits bytes into fields, in bounded memory however long a row is.
struct Fields<'a> {
    reader: csv_core::Reader,
    bytes: &'a [u8],
    offset: usize,
    /// The last row's fields, one after another, if it was within the limits.
    contents: Vec<u8>,
    /// Where each of them ends.
    ends: Vec<usize>,
}

impl<'a> Fields<'a> {
    fn new(bytes: &'a [u8], offset: usize, separator: u8) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { reader, bytes, offset, contents: vec![0; 1024], ends: vec![0; 64] }
    }

    /// Passes over a row. `None` at the end of the bytes, and otherwise how many fields there were.
    fn next_row(&mut self) -> Option<usize> {
        let (mut length, mut count, mut dropped) = (0, 0, 0);
        loop {
            let (input, contents) = (&self.bytes[self.offset..], &mut self.contents[length..]);
            let (result, read, written, ended) = self.reader.read_record(input, contents, &mut self.ends[count..]);
            (self.offset, length, count) = (self.offset + read, length + written, count + ended);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull if length > MAX_ROW_BYTES => length = 0,
                ReadRecordResult::OutputFull => self.contents.resize(2 * length, 0),
                ReadRecordResult::OutputEndsFull if count > MAX_CELLS => dropped += std::mem::take(&mut count),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * count, 0),
                ReadRecordResult::Record => return Some(dropped + count),
                ReadRecordResult::End => return None,
            }
        }
    }

    /// The fields of the last row, which had so many.
    fn last(&self, count: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        let ends = &self.ends[..count];
        // The bytes are text, and were cut only at ASCII characters.
        let contents = str::from_utf8(&self.contents[..ends.last().copied().unwrap_or(0)]).unwrap_or_default();
        let start = move |index: usize| index.checked_sub(1).map_or(0, |before| ends[before]);
        (0..count).map(move |index| contents.get(start(index)..ends[index]).unwrap_or_default())
    }
}

/// The rows from `start` on that are not blank.
pub(super) fn read(text: &str, start: usize, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut reader = Fields::new(text.as_bytes(), start, separator);
    let all = std::iter::from_fn(move || {
        let before = reader.offset;
        let count = reader.next_row()?;
        let written = text[before..reader.offset].trim_start_matches(['\n', '\u{feff}']);
        let offset = reader.offset - written.len();
        let refused = |cause| Row { offset, cells: Vec::new(), flaw: Some(Flaw::new(offset, cause)) };
        Some(if reader.offset - before > MAX_ROW_BYTES {
            refused(format!("this row is longer than {} MiB; is a quote left open?", MAX_ROW_BYTES >> 20))
        } else if count > MAX_CELLS {
            refused(format!("this row has more than {MAX_CELLS} cells"))
        } else {
            row(reader.last(count), written, offset, char::from(separator))
        })
    });
    all.filter(|row| !row.is_blank())
}

/// Where the row at `start` ends, unless it could go on beyond these bytes.
pub(super) fn end_of_row(bytes: &[u8], start: usize, separator: u8) -> Option<usize> {
    ends_of_rows(bytes, start, separator).next()
}

/// How many of these bytes are rows that have ended in `\n`.
pub(crate) fn whole_rows(bytes: &[u8], separator: u8) -> usize {
    if !bytes.contains(&b'"') {
        return bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    }
    ends_of_rows(bytes, 0, separator).filter(|&end| bytes[end - 1] == b'\n').last().unwrap_or(0)
}

fn ends_of_rows(bytes: &[u8], mut offset: usize, separator: u8) -> impl Iterator<Item = usize> {
    let mut reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let (mut contents, mut ends) = ([0; 1024], [0; 64]);
    std::iter::from_fn(move || {
        // The reader would take empty input for the end of the file.
        while offset < bytes.len() {
            let (result, read, ..) = reader.read_record(&bytes[offset..], &mut contents, &mut ends);
            offset += read;
            if result == ReadRecordResult::Record {
                // The reader ends a row at the first half of CRLF.
                return Some(offset + usize::from(bytes[offset - 1..].starts_with(b"\r\n")));
            }
        }
        None
    })
}

/// Finds each field in the row as `written`. The CSV library accepts any quoting, so this is also where a stray quote
/// is caught before it swallows the rows below.
fn row<'a, 'b>(
    fields: impl ExactSizeIterator<Item = &'b str> + Clone,
    written: &'a str,
    offset: usize,
    separator: char,
) -> Row<'a> {
    let mut cells = Vec::with_capacity(fields.len());
    let mut rest = written;
    for field in fields.clone() {
        let start = offset + written.len() - rest.len();
        let (quoted, content) = (rest.starts_with('"'), field.trim());
        let indent = usize::from(quoted) + field.len() - field.trim_start().len();
        // Only a cell with doubled quotes differs from its place in the file.
        let in_place = rest.get(indent..indent + content.len()).filter(|&it| it == content);
        let mut text = in_place.map_or_else(|| content.to_owned().into(), Cow::Borrowed);
        let mut length = field.len();
        if quoted {
            let doubled: Cow<'_, str> =
                if field.contains('"') { field.replace('"', "\"\"").into() } else { field.into() };
            let after = rest[1..].strip_prefix(doubled.trim_end());
            let Some(after) = after.and_then(|after| after.trim_start().strip_prefix('"')) else {
                let cells = fields.map(|field| Cell { offset, ..Cell::from(field.to_owned()) }).collect();
                return Row { offset, cells, flaw: Some(Flaw::new(start, stray_quote(written))) };
            };
            length = rest.len() - after.len() + after.find(separator).unwrap_or(after.len());
        } else if let Some(inside) = content.strip_prefix('"').and_then(|text| text.strip_suffix('"'))
            && !inside.replace("\"\"", "").contains('"')
        {
            // Typed as `a, "b"`, where the space hides the quotes from the library.
            text = inside.trim().replace("\"\"", "\"").into();
        }
        cells.push(Cell { text, offset: start + indent, quoted, ..Cell::default() });
        rest = rest.get(length + 1..).unwrap_or_default();
    }
    while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
    Row { offset, cells, flaw: None }
}

fn stray_quote(written: &str) -> String {
    let cause = "a cell that starts with a double quote must end with one, and any inside it must be doubled";
    match written.trim_end().lines().count() {
        0 | 1 => cause.to_owned(),
        lines => format!("{cause}; this row runs on for {lines} lines"),
    }
}
