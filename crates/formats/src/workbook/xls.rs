//! The binary workbooks of Excel 97 to 2003 ([MS-XLS]).
//!
//! They are read here because calamine drops number formats and the active sheet, and copies a shared string into each
//! cell of every sheet without a limit.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use cfb::CompoundFile;

use super::biff::{Record, packed_number, records};
use super::grid::{Grid, Place};
use super::number_format::NumberFormat;
use super::{Book, Tab, has_password, unreadable, values};
use crate::budget::{self, Budget};
use crate::table::Cell;

// The kinds of record, by their names in the specification.
const BOF: u16 = 0x0809;
const BOOL_ERR: u16 = 0x0205;
const BOUND_SHEET: u16 = 0x0085;
const DATE_1904: u16 = 0x0022;
const EOF: u16 = 0x000a;
const FILE_PASS: u16 = 0x002f;
const FORMAT: u16 = 0x041e;
const FORMULA: u16 = 0x0006;
const LABEL: u16 = 0x0204;
const LABEL_SST: u16 = 0x00fd;
const MERGE_CELLS: u16 = 0x00e5;
const MUL_RK: u16 = 0x00bd;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027e;
const R_STRING: u16 = 0x00d6;
const SST: u16 = 0x00fc;
const STRING: u16 = 0x0207;
const WINDOW_1: u16 = 0x003d;
const XF: u16 = 0x00e0;

/// The version of Excel 97 in a `BOF` record.
const BIFF_8: u16 = 0x0600;

#[derive(Default)]
pub(super) struct Xls {
    stream: Vec<u8>,
    tabs: Vec<Tab>,
    /// Where each sheet's records start in the stream.
    starts: Vec<usize>,
    active: usize,
    strings: Vec<String>,
    /// The id of each style's number format.
    styles: Vec<u16>,
    formats: HashMap<u16, NumberFormat>,
    is_1904: bool,
}

impl Xls {
    pub fn open(bytes: &[u8], mut budget: Budget) -> Result<Self, String> {
        let too_old = || "this workbook is older than Excel 97; save it as .xlsx".to_owned();
        let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(unreadable)?;
        if file.is_stream("EncryptedPackage") {
            return Err(has_password());
        } else if file.is_stream("Book") && !file.is_stream("Workbook") {
            return Err(too_old());
        }
        let (mut book, mut stream) = (Self::default(), Vec::new());
        let part = file.open_stream("Workbook").map_err(unreadable)?;
        part.take(bytes.len() as u64).read_to_end(&mut stream).map_err(unreadable)?;
        for mut record in records(&stream).take_while(|record| record.kind != EOF) {
            match record.kind {
                BOF => record.short()?.eq(&BIFF_8).then_some(()).ok_or_else(too_old)?,
                FILE_PASS => return Err(has_password()),
                DATE_1904 => book.is_1904 = record.short()? == 1,
                WINDOW_1 => book.active = record.bytes::<10>().and_then(|_| record.short())?.into(),
                FORMAT => drop(book.formats.insert(record.short()?, NumberFormat::new(&record.string()?))),
                XF => {
                    let id = record.short().and_then(|_font| record.short())?;
                    book.formats.entry(id).or_insert_with(|| NumberFormat::built_in(id.into()));
                    book.styles.push(id);
                }
                BOUND_SHEET => {
                    book.starts.push(record.long()? as usize);
                    let [hiding, kind, length] = record.bytes()?;
                    book.tabs
                        .push(Tab { name: record.characters(length.into())?, is_shown: hiding & 3 == 0 && kind == 0 });
                }
                SST => {
                    for _ in 0..record.long().and_then(|_uses| record.long())? {
                        let string = record.string()?;
                        budget.spend(budget::of_string(&string))?;
                        book.strings.push(string);
                    }
                }
                _ => {}
            }
        }
        Ok(Self { stream, ..book })
    }

    fn number(&self, style: u16, number: f64) -> Cell<'static> {
        let format = self.styles.get(usize::from(style)).and_then(|id| self.formats.get(id));
        format.unwrap_or(&NumberFormat::default()).cell(number, self.is_1904)
    }

    /// Puts the cells of one record in the grid, and gives the place of the first.
    fn read_cells(&self, mut record: Record<'_>, grid: &mut Grid) -> Result<Place, String> {
        let (place, style) = ((record.short()?.into(), record.short()?.into()), record.short()?);
        let cell = match record.kind {
            NUMBER => self.number(style, f64::from_le_bytes(record.bytes()?)),
            RK | MUL_RK => self.number(style, packed_number(record.long()?)),
            LABEL_SST => {
                let string = self.strings.get(record.long()? as usize);
                Cell::from(string.ok_or_else(|| unreadable("a cell's string is missing"))?.as_str())
            }
            BOOL_ERR => match record.bytes()? {
                [truth, 0] => values::flag(truth != 0),
                [code, _] => error(code),
            },
            FORMULA => match record.bytes()? {
                [1, _, truth, _, _, _, 0xff, 0xff] => values::flag(truth != 0),
                [2, _, code, _, _, _, 0xff, 0xff] => error(code),
                // A text, which is empty or follows in a record of its own.
                [.., 0xff, 0xff] => Cell::from(""),
                bytes => self.number(style, f64::from_le_bytes(bytes)),
            },
            _ => Cell::from(record.string()?),
        };
        grid.put(place, &cell)?;
        if record.kind == MUL_RK {
            for column in (place.1 + 1..).take(record.remaining() / 6) {
                grid.put((place.0, column), &self.number(record.short()?, packed_number(record.long()?)))?;
            }
        }
        Ok(place)
    }
}

impl Book for Xls {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn active(&self) -> usize {
        self.active
    }

    fn read(&mut self, index: usize, grid: &mut Grid) -> Result<(), String> {
        // A chart in a sheet has records of the same kinds, between a `BOF` and an `EOF` of its own.
        let (mut depth, mut last) = (0, (0, 0));
        for mut record in records(self.stream.get(self.starts[index]..).unwrap_or_default()) {
            match record.kind {
                BOF => depth += 1,
                EOF if depth == 1 => return Ok(()),
                EOF => depth -= 1,
                _ if depth != 1 => {}
                NUMBER | RK | MUL_RK | LABEL | LABEL_SST | R_STRING | BOOL_ERR | FORMULA => {
                    last = self.read_cells(record, grid)?;
                }
                STRING => grid.put(last, &Cell::from(record.string()?))?,
                MERGE_CELLS => {
                    for _ in 0..record.short()? {
                        let [top, bottom, left, right] = [(); 4].map(|()| record.short().map(u32::from));
                        grid.merge((top?, left?), (bottom?, right?))?;
                    }
                }
                _ => {}
            }
        }
        Err(unreadable("a sheet is cut short"))
    }
}

fn error(code: u8) -> Cell<'static> {
    Cell::error(match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0f => "#VALUE!",
        0x17 => "#REF!",
        0x1d => "#NAME?",
        0x24 => "#NUM!",
        _ => "#N/A",
    })
}
