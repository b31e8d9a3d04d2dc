//! XML, read one record at a time into a small tree. Entities other than the five built-in ones are never expanded.

use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::fault::Flaw;
use crate::limits::{MAX_XML_DEPTH, MAX_XML_ELEMENTS};
use crate::text::{excerpt, tidy};

#[derive(Debug, Default)]
pub(crate) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// The text directly inside.
    pub text: String,
    /// Where the start tag is.
    pub offset: usize,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.trim())
    }

    pub fn required(&self, name: &str) -> Result<&str, Flaw> {
        let value = self.attribute(name).filter(|value| !value.is_empty());
        value.ok_or_else(|| self.flaw(format!("<{}> needs the attribute `{name}`", self.name)))
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The child of this name, of which there may not be two.
    pub fn child<'a>(&'a self, name: &'a str) -> Result<Option<&'a Element>, Flaw> {
        match self.named(name).nth(1) {
            Some(second) => Err(second.flaw(format!("<{}> may hold only one <{name}>", self.name))),
            None => Ok(self.named(name).next()),
        }
    }

    /// The tidied text of an element that holds nothing else.
    pub fn only_text(&self) -> Result<String, Flaw> {
        match self.children.first() {
            Some(child) => Err(child.flaw(format!("<{}> may hold only text, but has <{}>", self.name, child.name))),
            None => Ok(tidy(&self.text)),
        }
    }

    /// The children of an element that holds no text.
    pub fn only_children(&self) -> Result<&[Element], Flaw> {
        match self.text.trim() {
            "" => Ok(&self.children),
            text => {
                Err(self.flaw(format!("<{}> may hold only elements, but has the text {}", self.name, excerpt(text))))
            }
        }
    }

    pub fn flaw(&self, cause: impl ToString) -> Flaw {
        Flaw::new(self.offset, cause)
    }
}

/// The encoding that an XML declaration at the start of `bytes` names.
pub(crate) fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    match Reader::from_str(start.trim_start()).read_event() {
        Ok(Event::Decl(declaration)) => Some(declaration.encoding()?.ok()?.into_owned()),
        _ => None,
    }
}

/// Yields each outermost element that has one of the wanted names. It must not be used after a flaw.
pub(crate) struct Records<'a> {
    reader: Reader<&'a [u8]>,
    wanted: &'a [&'a str],
    /// The elements that are open around the records.
    around: Vec<Element>,
}

impl<'a> Records<'a> {
    pub fn new(xml: &'a str, wanted: &'a [&'a str]) -> Self {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, wanted, around: Vec::new() }
    }

    fn read(&mut self) -> Result<Option<Element>, Flaw> {
        let mut open: Vec<Element> = Vec::new();
        let mut elements = 0;
        loop {
            let offset = self.reader.buffer_position() as usize;
            let event = self.reader.read_event();
            let text = match event.map_err(|error| malformed(self.reader.error_position() as usize, error))? {
                Event::Start(tag) => {
                    let element = start(&tag, offset)?;
                    if self.around.len() + open.len() >= MAX_XML_DEPTH {
                        return Err(element.flaw(format!("elements are nested more than {MAX_XML_DEPTH} deep")));
                    } else if elements >= MAX_XML_ELEMENTS {
                        return Err(element.flaw(format!("one record has more than {MAX_XML_ELEMENTS} elements")));
                    } else if open.is_empty() && !self.wanted.contains(&element.name.as_str()) {
                        self.around.push(element);
                    } else {
                        elements += 1;
                        open.push(element);
                    }
                    continue;
                }
                Event::End(_) => {
                    match (open.pop(), open.last_mut()) {
                        (Some(child), Some(parent)) => parent.children.push(child),
                        (Some(record), None) => return Ok(Some(record)),
                        (None, _) => drop(self.around.pop()),
                    }
                    continue;
                }
                Event::Eof => {
                    let unclosed = open.last().or(self.around.last());
                    return unclosed
                        .map_or(Ok(None), |element| Err(element.flaw(format!("<{}> is never closed", element.name))));
                }
                Event::Text(text) => text.xml10_content(),
                Event::CData(text) => text.xml10_content(),
                Event::GeneralRef(reference) => resolve(&reference, offset)?.into(),
                _ => continue,
            };
            if let Some(element) = open.last_mut() {
                element.text.push_str(&text);
            }
        }
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Element, Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

pub(crate) fn start(tag: &BytesStart<'_>, offset: usize) -> Result<Element, Flaw> {
    let mut element = Element { name: tag.local_name().as_ref().to_owned(), offset, ..Element::default() };
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| malformed(offset, error))?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| malformed(offset, error))?;
        if attribute.key.as_namespace_binding().is_none() {
            element.attributes.push((attribute.key.0.to_owned(), value.into_owned()));
        }
    }
    Ok(element)
}

pub(crate) fn resolve(reference: &BytesRef<'_>, offset: usize) -> Result<String, Flaw> {
    if let Some(character) = reference.resolve_char_ref().map_err(|error| malformed(offset, error))? {
        return Ok(character.to_string());
    }
    let name: &str = reference;
    quick_xml::escape::resolve_xml_entity(name).map(str::to_owned).ok_or_else(|| {
        Flaw::new(
            offset,
            format!("the entity {} is not built into XML and is not expanded; write its text", excerpt(name)),
        )
    })
}

fn malformed(offset: usize, error: impl std::fmt::Display) -> Flaw {
    Flaw::new(offset, format!("invalid XML: {error}"))
}
