//! XML as a run of tags and texts, since a paragraph mixes the two.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::workbook::unreadable;
use crate::xml::{self, Element};

pub(super) enum Piece {
    Start(Element),
    End(String),
    Text(String),
}

/// An attribute by its name without a prefix.
pub(super) fn attribute<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    let found = element.attributes.iter().find(|(known, _)| known.rsplit(':').next() == Some(name));
    found.map(|(_, value)| value.trim())
}

pub(super) fn reader(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader
}

pub(super) fn next(reader: &mut Reader<&[u8]>) -> Result<Option<Piece>, String> {
    loop {
        let offset = reader.buffer_position() as usize;
        let piece = match reader.read_event().map_err(unreadable)? {
            Event::Start(tag) => xml::start(&tag, offset).map(Piece::Start),
            Event::End(tag) => Ok(Piece::End(tag.local_name().as_ref().to_owned())),
            Event::Text(text) => Ok(Piece::Text(text.xml10_content().into_owned())),
            Event::CData(text) => Ok(Piece::Text(text.xml10_content().into_owned())),
            Event::GeneralRef(reference) => xml::resolve(&reference, offset).map(Piece::Text),
            Event::Eof => return Ok(None),
            _ => continue,
        };
        return piece.map(Some).map_err(|flaw| unreadable(flaw.cause));
    }
}

/// Passes over the rest of the element that has just started.
pub(super) fn skip(reader: &mut Reader<&[u8]>) -> Result<(), String> {
    let mut depth = 1;
    while depth > 0 {
        match reader.read_event().map_err(unreadable)? {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof => return Err(unreadable("its XML is cut short")),
            _ => {}
        }
    }
    Ok(())
}
