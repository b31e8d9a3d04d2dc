//! Turns a file's bytes into text, and offsets in that text into lines and columns.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use crate::fault::{Fault, Flaw};
use crate::limits::MAX_FILE_BYTES;
use crate::xml;

/// How many bytes lie between the positions that a [`Source`] remembers.
const STRIDE: usize = 256;

/// The text of a file. Its lines end in `\n`.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// The line and column at every multiple of [`STRIDE`].
    positions: Vec<(usize, usize)>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let name = path.display().to_string();
        let bytes = File::open(path).and_then(read_to_limit).map_err(|error| Fault::new(&name, None, error))?;
        Self::decode(&name, &bytes)
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Fault> {
        let fault = |cause: String| Fault::new(name, None, cause);
        let mut bytes = Cow::Borrowed(bytes);
        if bytes.starts_with(b"\x1f\x8b") && bytes.len() <= MAX_FILE_BYTES {
            let unpacked = read_to_limit(MultiGzDecoder::new(&*bytes));
            bytes = unpacked.map_err(|error| fault(format!("the gzip data is damaged or cut short: {error}")))?.into();
        }
        if bytes.len() > MAX_FILE_BYTES {
            return Err(fault(format!("the file holds more than {} MiB; split it", MAX_FILE_BYTES >> 20)));
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(fault("this is a workbook or a zip archive; save the sheet as \"CSV UTF-8\"".to_owned()));
        }
        // `decode` lets a byte-order mark overrule the encoding that it is given.
        let declared = xml::declared_encoding(&bytes).map(|label| {
            let encoding = Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding);
            encoding.ok_or_else(|| fault(format!("the declared encoding {label:?} is unknown; save the file as UTF-8")))
        });
        let (text, encoding, malformed) = declared.unwrap_or(Ok(UTF_8))?.decode(&bytes);
        let source = Self::new(name, &text);
        match source.text.find(|character| character == '\0' || malformed && character == char::REPLACEMENT_CHARACTER) {
            None => Ok(source),
            Some(offset) => {
                let remedy = "save the file as UTF-8 (\"CSV UTF-8\" in a spreadsheet)";
                let cause = if source.text[offset..].starts_with('\0') {
                    format!("there is a NUL character here; remove it, or {remedy}")
                } else {
                    format!("this is not {} text; {remedy}", encoding.name())
                };
                Err(source.fault(Flaw::new(offset, cause)))
            }
        }
    }

    pub fn new(name: &str, text: &str) -> Self {
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() };
        let mut positions = vec![(1, 1)];
        for chunk in text.as_bytes().chunks(STRIDE) {
            positions.push(advance(positions[positions.len() - 1], chunk));
        }
        Self { name: name.to_owned(), text, positions }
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
        Fault { column: Some(column), ..Fault::new(&self.name, Some(line), flaw.cause) }
    }

    pub fn file_fault(&self, cause: impl ToString) -> Fault {
        Fault::new(&self.name, None, cause)
    }

    fn position(&self, offset: usize) -> (usize, usize) {
        let offset = offset.min(self.text.len());
        advance(self.positions[offset / STRIDE], &self.text.as_bytes()[offset / STRIDE * STRIDE..offset])
    }
}

fn advance((mut line, mut column): (usize, usize), bytes: &[u8]) -> (usize, usize) {
    for byte in bytes {
        match byte {
            b'\n' => (line, column) = (line + 1, 1),
            0x80..=0xbf => {} // The rest of a character.
            _ => column += 1,
        }
    }
    (line, column)
}

/// Reads one byte past the limit at most, so that the caller can tell that it was passed.
fn read_to_limit(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
