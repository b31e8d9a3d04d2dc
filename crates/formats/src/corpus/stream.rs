//! Plans from input that may stay open. Whatever has arrived whole is read as a small file of its own.

use std::io::{ErrorKind, Read};
use std::sync::Arc;

use memchr::memchr_iter;

use super::collector::{Said, Wanted};
use super::detect::Format;
use super::piece::{Content, Origin, Piece, Shape, TableTop, Unread};
use super::{Layout, json};
use crate::fault::Fault;
use crate::limits::{MAX_FILE_BYTES, MAX_ROW_BYTES};
use crate::source;
use crate::table::{self, HEADER_BYTES};

/// As much as a pipe holds.
const READ_BYTES: usize = 64 << 10;

pub(super) struct Stream<R> {
    origin: Arc<Origin>,
    /// `None` after its end or an error.
    input: Option<R>,
    shape: Shape,
    pending: Vec<u8>,
    /// How many lines have been read, apart from a table's top.
    lines: usize,
    said: Said,
}

impl<R: Read> Stream<R> {
    pub fn new(layout: Layout, name: &str, input: R) -> Self {
        let origin = Arc::new(Origin { layout, name: name.to_owned() });
        Self { origin, input: Some(input), shape: Shape::Unknown, pending: Vec::new(), lines: 0, said: Said::new() }
    }

    /// Waits for a piece that can be read, and gives its length.
    fn fill(&mut self) -> Result<usize, Fault> {
        let mut buffer = vec![0; READ_BYTES];
        while let Some(input) = self.input.as_mut() {
            match input.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(Fault::new(&self.origin.name, None, error)),
                Ok(0) => break,
                Ok(count) => self.pending.extend(&buffer[..count]),
            }
            if self.pending.len() > MAX_FILE_BYTES {
                break;
            } else if self.pending.len() > MAX_ROW_BYTES {
                // No record is this long, and to look for its end after every read would take quadratic time.
                continue;
            } else if matches!(self.shape, Shape::Unknown) {
                self.find_shape();
            }
            let length = match &self.shape {
                Shape::JsonLines | Shape::TreeNlg | Shape::Lines => whole_lines(&self.pending),
                Shape::Table(table) => table::whole_rows(&self.pending, table.separator),
                Shape::Unknown | Shape::Whole => 0,
            };
            if length > 0 {
                return Ok(length);
            }
        }
        self.input = None;
        Ok(self.pending.len())
    }

    fn find_shape(&mut self) {
        let start = &self.pending[..whole_lines(&self.pending)];
        let source = source::is_plain_text(start).then(|| self.origin.layout.decode(&self.origin.name, start, 0));
        let Some(Ok(source)) = source else {
            self.shape = Shape::Whole;
            return;
        };
        let format = Format::of(&source, &self.origin.layout, Wanted::Plans);
        let has_plans = matches!(format, Ok(Format::Columns(_)));
        self.shape = match format {
            Ok(Format::Fields(table) | Format::Columns(table)) => {
                let top = table.top().to_owned();
                let lines = start.split_inclusive(|&byte| byte == b'\n').take(top.matches('\n').count());
                if count_line_breaks(start) != count(start, b'\n') {
                    // Lines that end in a lone CR cannot be counted off.
                    Shape::Whole
                } else {
                    self.pending.drain(..lines.map(<[u8]>::len).sum::<usize>());
                    Shape::Table(Arc::new(TableTop {
                        top,
                        header: table.header,
                        has_plans,
                        separator: table.separator,
                    }))
                }
            }
            Ok(Format::Json) if json::starts_with_whole_record(&source.text) => Shape::JsonLines,
            Ok(Format::TreeNlg) => Shape::TreeNlg,
            Ok(Format::Lines) if !json::could_start(&source.text) => Shape::Lines,
            Ok(Format::Blank | Format::Lines) | Err(_) if start.len() < HEADER_BYTES => Shape::Unknown,
            _ => Shape::Whole,
        };
    }

    fn cut(&mut self, length: usize) -> Result<Piece, Fault> {
        let top = if let Shape::Table(table) = &self.shape { table.top.as_str() } else { "" };
        let bytes = [top.as_bytes(), &self.pending[..length]].concat();
        let lines_before = self.lines;
        self.lines += count_line_breaks(&self.pending[..length]);
        self.pending.drain(..length);
        let (origin, shape) = (self.origin.clone(), self.shape.clone());
        let unread = Unread { origin, shape, bytes, lines_before };
        Ok(Piece(match &self.shape {
            Shape::Table(table) if !table.has_plans => Content::Unread(unread),
            // Here a plan may repeat one of an earlier piece, so pieces must be read in turn.
            _ => Content::Read(unread.read(&mut self.said, None)?),
        }))
    }
}

impl<R: Read> Iterator for Stream<R> {
    type Item = Result<Piece, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        self.input.as_ref()?;
        let piece = self.fill().and_then(|length| self.cut(length));
        if piece.is_err() {
            self.input = None;
        }
        Some(piece)
    }
}

/// How many of these bytes are lines that have ended.
fn whole_lines(bytes: &[u8]) -> usize {
    bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1)
}

/// How many lines end in LF, CRLF or a lone CR.
fn count_line_breaks(bytes: &[u8]) -> usize {
    let is_lone = |at: &usize| bytes.get(at + 1) != Some(&b'\n');
    count(bytes, b'\n') + memchr_iter(b'\r', bytes).filter(is_lone).count()
}

fn count(bytes: &[u8], byte: u8) -> usize {
    memchr_iter(byte, bytes).count()
}
