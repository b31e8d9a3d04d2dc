//! OpenDocument spreadsheets (ODF 1.3, part 3, 9.1).
//!
//! They are read here because calamine drops percentages, merged cells and the active sheet, and expands repeated
//! cells without a limit.

mod cells;
mod pieces;

use std::collections::HashSet;
use std::io::{Cursor, Read};

use quick_xml::Reader;
use zip::ZipArchive;

use self::cells::cell;
use self::pieces::{Piece, attribute, next, reader, skip};
use super::grid::Grid;
use super::{Book, Tab, has_password, unreadable};
use crate::budget::Budget;

const MEDIA_TYPE: &str = "application/vnd.oasis.opendocument.spreadsheet";

pub(super) struct Ods {
    content: String,
    tabs: Vec<Tab>,
    /// Where each sheet's rows start in the content.
    starts: Vec<usize>,
    active: usize,
}

impl Ods {
    /// `None` if the archive is no OpenDocument spreadsheet.
    pub fn open(bytes: &[u8], budget: Budget) -> Result<Option<Self>, String> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        let mut part = |name: &str| {
            let mut text = String::new();
            if let Ok(part) = archive.by_name(name) {
                part.take(budget.markup_bytes() as u64 + 1).read_to_string(&mut text).map_err(unreadable)?;
            }
            budget.check_markup(text.len()).map(|()| text)
        };
        if !part("mimetype")?.starts_with(MEDIA_TYPE) {
            return Ok(None);
        } else if part("META-INF/manifest.xml")?.contains("encryption-data") {
            return Err(has_password());
        }
        let active = active_name(&part("settings.xml")?)?;
        let mut book = Self { content: part("content.xml")?, tabs: Vec::new(), starts: Vec::new(), active: 0 };
        book.list_sheets()?;
        book.active = book.tabs.iter().position(|tab| tab.name == active).unwrap_or(0);
        Ok(Some(book))
    }

    fn list_sheets(&mut self) -> Result<(), String> {
        let (mut reader, mut hidden, mut style) = (reader(&self.content), HashSet::new(), String::new());
        while let Some(piece) = next(&mut reader)? {
            let Piece::Start(element) = piece else { continue };
            let attribute = |name| attribute(&element, name).unwrap_or_default().to_owned();
            match element.name.as_str() {
                "style" => style = attribute("name"),
                "table-properties" if attribute("display") == "false" => {
                    hidden.insert(std::mem::take(&mut style));
                }
                "table" => {
                    self.tabs
                        .push(Tab { name: attribute("name"), is_shown: !hidden.contains(&attribute("style-name")) });
                    self.starts.push(element.offset);
                    skip(&mut reader)?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Book for Ods {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn active(&self) -> usize {
        self.active
    }

    fn read(&mut self, index: usize, grid: &mut Grid) -> Result<(), String> {
        let mut reader = reader(&self.content[self.starts[index]..]);
        let (mut rows, mut column) = (0..0_u32, 0_u32);
        while let Some(piece) = next(&mut reader)? {
            let element = match piece {
                Piece::Start(element) => element,
                Piece::End(name) if name == "table" => break,
                _ => continue,
            };
            let count =
                |name| attribute(&element, name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1).max(1);
            match element.name.as_str() {
                "table-row" => (rows, column) = (rows.end..rows.end.saturating_add(count("number-rows-repeated")), 0),
                "table-cell" | "covered-table-cell" => {
                    let columns = column..column.saturating_add(count("number-columns-repeated"));
                    column = columns.end;
                    let cell = cell(&element, shown_text(&mut reader)?);
                    let (down, across) = (count("number-rows-spanned") - 1, count("number-columns-spanned") - 1);
                    if cell.text.is_empty() || columns.is_empty() {
                        continue;
                    }
                    for place in rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column))) {
                        grid.put(place, &cell)?;
                        if (down, across) != (0, 0) {
                            grid.merge(place, (place.0.saturating_add(down), place.1.saturating_add(across)))?;
                        }
                    }
                }
                "shapes" => skip(&mut reader)?,
                _ => {}
            }
        }
        Ok(())
    }
}

/// The paragraphs of the cell that has just started, a line each, without its comment and drawings.
fn shown_text(reader: &mut Reader<&[u8]>) -> Result<Option<String>, String> {
    let (mut text, mut depth) = (None::<String>, 0_usize);
    while let Some(piece) = next(reader)? {
        match (piece, &mut text) {
            (Piece::Start(element), _) if depth == 0 && element.name != "p" => skip(reader)?,
            (Piece::Start(_), None) => (text, depth) = (Some(String::new()), 1),
            (Piece::Start(element), Some(text)) => {
                depth += 1;
                match element.name.as_str() {
                    "p" | "line-break" => text.push('\n'),
                    "tab" => text.push('\t'),
                    "s" => {
                        let count = attribute(&element, "c").and_then(|count| count.parse().ok()).unwrap_or(1);
                        text.push_str(&SPACES[..SPACES.len().min(count)]);
                    }
                    _ => {}
                }
            }
            (Piece::End(_), _) if depth == 0 => break,
            (Piece::End(_), _) => depth -= 1,
            (Piece::Text(part), Some(text)) if depth > 0 => text.push_str(&part),
            (Piece::Text(_), _) => {}
        }
    }
    Ok(text)
}

/// As many spaces as one element may stand for. It takes more bytes than this to write, so it expands nothing.
const SPACES: &str = "                ";

/// The name of the sheet that was in front, from the settings.
fn active_name(settings: &str) -> Result<String, String> {
    let mut reader = reader(settings);
    while let Some(piece) = next(&mut reader)? {
        if matches!(&piece, Piece::Start(element) if attribute(element, "name") == Some("ActiveTable")) {
            let mut name = String::new();
            while let Some(Piece::Text(part)) = next(&mut reader)? {
                name.push_str(&part);
            }
            return Ok(name.trim().to_owned());
        }
    }
    Ok(String::new())
}
