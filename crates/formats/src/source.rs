//! Turns a file's bytes into text, and offsets in that text into lines and columns.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use crate::budget::Budget;
use crate::fault::{Fault, Flaw};
use crate::limits::MAX_FILE_BYTES;
use crate::text::{excerpt, unix_lines};
use crate::workbook::{self, Sheet};
use crate::xml;

const GZIP: &[u8] = b"\x1f\x8b";

/// How many bytes lie between the positions that a [`Source`] remembers.
const STRIDE: usize = 128;

/// The text of a file. Its lines end in `\n`.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    pub budget: Budget,
    places: Places,
}

enum Places {
    /// The line and column at every multiple of [`STRIDE`].
    Text(Vec<(usize, usize)>),
    Sheet(Sheet),
}

/// Whether bytes that start in this way can be cut at any `\n`.
pub(crate) fn is_plain_text(start: &[u8]) -> bool {
    let is_wide = Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8);
    !is_wide && !start.starts_with(GZIP) && !workbook::is_workbook(start)
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        Self::read_sheet(path, None)
    }

    /// [`Self::read`], where the file must be a workbook if a sheet is named.
    pub fn read_sheet(path: &Path, sheet: Option<&str>) -> Result<Self, Fault> {
        let name = path.display().to_string();
        let bytes = File::open(path).and_then(|file| read_to_limit(file, MAX_FILE_BYTES));
        Self::decode_piece(&name, &bytes.map_err(|error| Fault::new(&name, None, error))?, sheet, 0)
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Fault> {
        Self::decode_piece(name, bytes, None, 0)
    }

    /// [`Self::decode`] for a sheet of a workbook, or for a piece of a file that comes after this many lines.
    pub fn decode_piece(name: &str, bytes: &[u8], sheet: Option<&str>, lines_before: usize) -> Result<Self, Fault> {
        let fault = |cause: String| Fault::new(name, None, cause);
        let (budget, mut bytes) = (Budget::new(bytes.len()), Cow::Borrowed(bytes));
        if bytes.starts_with(GZIP) && bytes.len() <= MAX_FILE_BYTES {
            let unpacked = read_to_limit(MultiGzDecoder::new(&*bytes), budget.unpacked_bytes());
            bytes = unpacked.map_err(|error| fault(format!("the gzip data is damaged or cut short: {error}")))?.into();
        }
        budget.check_unpacked(bytes.len()).map_err(fault)?;
        if workbook::is_workbook(&bytes) {
            let (sheet, text) = workbook::read(&bytes, sheet, budget).map_err(fault)?;
            return Self { name: name.to_owned(), text, budget, places: Places::Sheet(sheet) }.unless_garbled(None);
        } else if let Some(sheet) = sheet {
            return Err(fault(format!("this is no workbook, so it has no sheet {}", excerpt(sheet))));
        }
        let declared = xml::declared_encoding(&bytes).map(|label| {
            let encoding = Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding);
            encoding.ok_or_else(|| fault(format!("the declared encoding {label:?} is unknown; save the file as UTF-8")))
        });
        let declared = declared.unwrap_or(Ok(UTF_8))?;
        let encoding = Encoding::for_bom(&bytes).map_or(declared, |(marked, _)| marked);
        // Only the first bad byte is reported, and each of the others would decode to three.
        let end = if encoding == UTF_8 { Encoding::utf8_valid_up_to(&bytes) + 1 } else { bytes.len() };
        let (text, malformed) = encoding.decode_with_bom_removal(&bytes[..end.min(bytes.len())]);
        Self::of_text(name, &text, budget, lines_before).unless_garbled(malformed.then_some(encoding))
    }

    pub fn new(name: &str, text: &str) -> Self {
        Self::of_text(name, text, Budget::new(text.len()), 0)
    }

    fn of_text(name: &str, text: &str, budget: Budget, lines_before: usize) -> Self {
        let text = unix_lines(text).into_owned();
        let mut positions = vec![(lines_before + 1, 1)];
        for chunk in text.as_bytes().chunks(STRIDE) {
            positions.push(advance(positions[positions.len() - 1], chunk));
        }
        Self { name: name.to_owned(), text, budget, places: Places::Text(positions) }
    }

    /// `malformed` is the encoding that the bytes should have had, if some did not.
    fn unless_garbled(self, malformed: Option<&'static Encoding>) -> Result<Self, Fault> {
        let garbled = match malformed {
            Some(_) => self.text.find(['\0', char::REPLACEMENT_CHARACTER]),
            None => self.text.find('\0'),
        };
        let Some(offset) = garbled else { return Ok(self) };
        let remedy = "save the file as UTF-8 (\"CSV UTF-8\" in a spreadsheet)";
        let cause = match malformed.filter(|_| !self.text[offset..].starts_with('\0')) {
            Some(encoding) => format!("this is not {} text; {remedy}", encoding.name()),
            None => format!("there is a NUL character here; remove it, or {remedy}"),
        };
        Err(self.fault(Flaw::new(offset, cause)))
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        match &self.places {
            Places::Text(_) => None,
            Places::Sheet(sheet) => Some(sheet),
        }
    }

    /// The name in lower case, without any `.gz`.
    pub fn plain_name(&self) -> String {
        self.name.to_lowercase().trim_end_matches(".gz").to_owned()
    }

    /// The lines that are not blank, each with its offset.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let filled = self.text.lines().filter(|line| !line.trim().is_empty());
        filled.map(|line| (crate::text::offset_in(&self.text, line), line))
    }

    pub fn line(&self, offset: usize) -> usize {
        self.position(offset).0
    }

    /// Places a flaw whose offset counts from the start of the file.
    pub fn fault(&self, flaw: Flaw) -> Fault {
        let (line, column) = self.position(flaw.offset);
        let cause = match &self.places {
            Places::Text(_) => flaw.cause,
            Places::Sheet(sheet) => format!("{}: {}", sheet.cell_title(line, column), flaw.cause),
        };
        Fault { column: Some(column), ..Fault::new(&self.name, Some(line), cause) }
    }

    pub fn file_fault(&self, cause: impl std::fmt::Display) -> Fault {
        match &self.places {
            Places::Text(_) => Fault::new(&self.name, None, cause),
            Places::Sheet(sheet) => Fault::new(&self.name, None, format!("{}: {cause}", sheet.title())),
        }
    }

    /// [`Self::file_fault`] for a table that is not the one needed, which may be in another sheet.
    pub fn wrong_table(&self, cause: impl std::fmt::Display) -> Fault {
        self.file_fault(format_args!("{cause}{}", self.sheet().map(Sheet::alternatives).unwrap_or_default()))
    }

    /// [`Self::fault`] likewise.
    pub fn header_fault(&self, flaw: Flaw) -> Fault {
        self.fault(Flaw { cause: flaw.cause + &self.sheet().map(Sheet::alternatives).unwrap_or_default(), ..flaw })
    }

    fn position(&self, offset: usize) -> (usize, usize) {
        let offset = offset.min(self.text.len());
        match &self.places {
            Places::Text(positions) => {
                advance(positions[offset / STRIDE], &self.text.as_bytes()[offset / STRIDE * STRIDE..offset])
            }
            Places::Sheet(sheet) => sheet.position(&self.text, offset),
        }
    }
}

/// The line and column after at most [`STRIDE`] bytes. Counts this narrow are taken many bytes at a time.
fn advance((line, column): (usize, usize), bytes: &[u8]) -> (usize, usize) {
    let characters = |bytes: &[u8]| usize::from(bytes.iter().map(|byte| u8::from(byte & 0xc0 != 0x80)).sum::<u8>());
    let Some(last) = bytes.iter().rposition(|&byte| byte == b'\n') else { return (line, column + characters(bytes)) };
    let lines = bytes.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    (line + usize::from(lines), 1 + characters(&bytes[last + 1..]))
}

/// Reads one byte past the limit at most, so that the caller can tell that it was passed.
fn read_to_limit(reader: impl Read, limit: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
