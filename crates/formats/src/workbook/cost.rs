//! Weighs an `.xlsx` workbook before the library opens it, since that loads strings, styles and names without any limit.
//! The same pass notes the few things that the library does not tell.

use std::io::{BufReader, Cursor, Read};

use calamine::Style;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::unreadable;
use crate::budget::{self, Budget};

/// The elements for which the library keeps a record. None is larger than a [`Style`].
const RECORDS: [&str; 8] = ["xf", "font", "fill", "border", "numFmt", "sheet", "definedName", "Relationship"];

/// The elements whose text the library copies into each style or sheet that refers to them.
const SHARED: [&str; 5] = ["name", "rFont", "family", "numFmt", "Relationship"];

/// What is known of the whole workbook.
#[derive(Default)]
pub(super) struct Survey {
    pub active_sheet: usize,
    /// Whether it asks to have its formulas worked out when it is opened, as one does that a program wrote.
    pub asks_to_calculate: bool,
    pub has_formulas: bool,
    pub has_merged_cells: bool,
}

#[derive(Default)]
struct Counts {
    survey: Survey,
    strings: usize,
    records: usize,
    /// Styles and sheets.
    copies: usize,
    longest_shared: usize,
}

/// The sizes that an archive states may be false, so every part is unpacked and counted.
pub(super) fn survey(bytes: &[u8], mut budget: Budget) -> Result<Survey, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut counts, mut unpacked) = (Counts::default(), 0);
    for index in 0..archive.len() {
        let room = (budget.markup_bytes() - unpacked + 1) as u64;
        let mut part = archive.by_index(index).map_err(unreadable)?.take(room);
        counts.add(&mut part);
        std::io::copy(&mut part, &mut std::io::sink()).map_err(unreadable)?;
        unpacked += (room - part.limit()) as usize;
        budget.check_markup(unpacked)?;
    }
    let Counts { survey, strings, records, copies, longest_shared } = counts;
    budget.spend(strings * budget::of_string("") + records * size_of::<Style>())?;
    // A style has a font's name and a number format.
    budget.spend(copies.saturating_mul(2 * longest_shared))?;
    Ok(survey)
}

impl Counts {
    /// Stops where the part is no XML, as the library would.
    fn add(&mut self, part: impl Read) {
        let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(part)), Vec::new());
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer) {
                Ok(Event::Start(tag) | Event::Empty(tag)) => {
                    let name = tag.local_name().into_inner();
                    self.survey.note(&tag);
                    self.strings += usize::from(name == "si");
                    self.records += usize::from(RECORDS.contains(&name));
                    self.copies += usize::from(matches!(name, "xf" | "sheet"));
                    if SHARED.contains(&name) {
                        self.longest_shared = self.longest_shared.max(tag.len());
                    }
                }
                Ok(Event::Eof) | Err(_) => return,
                Ok(_) => {}
            }
        }
    }
}

impl Survey {
    fn note(&mut self, tag: &BytesStart<'_>) {
        let attribute = |name| tag.try_get_attribute(name).ok().flatten().map(|attribute| attribute.value);
        match tag.local_name().into_inner() {
            "f" => self.has_formulas = true,
            "mergeCell" => self.has_merged_cells = true,
            "calcPr" => self.asks_to_calculate = matches!(attribute("fullCalcOnLoad").as_deref(), Some("1" | "true")),
            "workbookView" => self.active_sheet = attribute("activeTab").and_then(|it| it.parse().ok()).unwrap_or(0),
            _ => {}
        }
    }
}
