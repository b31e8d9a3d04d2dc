//! A piece of a stream, which is read as a small file of its own.

use std::sync::Arc;

use super::collector::{Collector, Said, Wanted};
use super::detect::Format;
use super::{Layout, PlanRows, json};
use crate::fault::Fault;
use crate::table::{Header, Table};

/// Some whole records of a stream. The rows of a spreadsheet are still bytes, so any thread can make their plans.
pub struct Piece(pub(super) Content);

pub(super) enum Content {
    Read(PlanRows),
    Unread(Unread),
}

pub(super) struct Unread {
    pub origin: Arc<Origin>,
    pub shape: Shape,
    pub bytes: Vec<u8>,
    /// How many lines come before it, apart from a table's top.
    pub lines_before: usize,
}

/// The stream's name, and how it is to be read.
pub(super) struct Origin {
    pub name: String,
    pub layout: Layout,
}

/// What the stream has shown itself to be.
#[derive(Clone)]
pub(super) enum Shape {
    Unknown,
    JsonLines,
    TreeNlg,
    Lines,
    Table(Arc<TableTop>),
    /// It can be read only at its end.
    Whole,
}

pub(super) struct TableTop {
    /// It ends with the header, and is put above each piece.
    pub top: String,
    pub header: Header,
    pub separator: u8,
    /// Whether it has a column of plans.
    pub has_plans: bool,
}

impl Piece {
    /// Its plans. An error means that the stream as a whole cannot be read.
    pub fn read(self) -> Result<PlanRows, Fault> {
        match self.0 {
            Content::Read(rows) => Ok(rows),
            Content::Unread(unread) => unread.read(&mut Said::new(), None),
        }
    }

    /// [`Self::read`] for a caller that needs each plan only once. The rows of a spreadsheet are given to it a few at a
    /// time, which is faster. There is at least one part, and the last may be empty.
    pub fn read_in_parts(self, mut take: impl FnMut(&PlanRows)) -> Result<(), Fault> {
        let last = match self.0 {
            Content::Read(rows) => rows,
            Content::Unread(unread) => unread.read(&mut Said::new(), Some(&mut take))?,
        };
        take(&last);
        Ok(())
    }
}

impl Unread {
    pub fn read(&self, said: &mut Said, take_part: Option<&mut dyn FnMut(&PlanRows)>) -> Result<PlanRows, Fault> {
        let Origin { name, layout } = &*self.origin;
        let source = layout.decode(name, &self.bytes, self.lines_before)?;
        let mut collector = Collector::new(&source, layout, Wanted::Plans);
        collector.take_part = take_part.map(|take| take as _);
        std::mem::swap(&mut collector.said, said);
        match &self.shape {
            Shape::JsonLines => json::read_lines(&mut collector),
            Shape::TreeNlg => Format::TreeNlg.read(&mut collector),
            Shape::Lines => Format::Lines.read(&mut collector),
            Shape::Table(top) => {
                let table = Table { header: top.header.clone(), separator: top.separator, source: &source };
                if top.has_plans { Format::Columns(table) } else { Format::Fields(table) }.read(&mut collector)
            }
            Shape::Unknown | Shape::Whole => Format::of(&source, layout, Wanted::Plans)?.read(&mut collector),
        }?;
        std::mem::swap(&mut collector.said, said);
        collector.finish()
    }
}
