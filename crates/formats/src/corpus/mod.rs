//! Corpora and files of plans, in every format.

mod acts;
mod collector;
mod columns;
mod detect;
mod fields;
mod json;
mod json_row;
mod json_writer;
mod layout;
mod lines;
mod methodius;
mod piece;
mod row_reader;
mod stream;
mod tree_nlg;
mod web_nlg;

use std::collections::BTreeMap;
use std::path::Path;

use sentplan_tree::Example;

pub use self::json_writer::write_json_line;
pub use self::layout::{Layout, Outline};
pub use self::piece::Piece;
pub use self::row_reader::RowReader;
use crate::fault::{Fault, Faults};

/// An example, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// What a planner learns from, or the plan and context to generate from.
    pub example: Example,
    /// The path or name of the file.
    pub file: String,
    /// The line on which the record starts, or its row in a workbook, from 1.
    pub line: usize,
    /// What else the file says about it, such as an id or further columns. Nothing is learned from this.
    pub metadata: BTreeMap<String, String>,
}

/// What could be read from a corpus file, and what could not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Corpus {
    /// The sound records, in order. Each has a text, a logical form or both.
    pub records: Vec<Record>,
    /// One fault for each record that was left out.
    pub faults: Vec<Fault>,
    /// The columns that the plans were made of. Empty if the file has plans of its own.
    pub fields: Vec<String>,
    /// The name of the sheet that was read, if the file is a workbook.
    pub sheet: Option<String>,
}

impl Corpus {
    /// The records, unless any was left out.
    pub fn into_records(self) -> Result<Vec<Record>, Faults> {
        Faults::check(self.faults).map(|()| self.records)
    }

    fn new(rows: PlanRows) -> Self {
        let mut corpus = Self { fields: rows.fields, sheet: rows.sheet, ..Self::default() };
        for result in rows.plans {
            match result {
                Ok(record) => corpus.records.push(record),
                Err(fault) => corpus.faults.push(fault),
            }
        }
        corpus
    }
}

/// Plans, and the rows that they were read from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanRows {
    /// Each plan, or why it cannot be read, in order.
    pub plans: Vec<Result<Record, Fault>>,
    /// The titles of a table's columns as they are written. Any other format has the one column `plan`.
    pub header: Vec<String>,
    /// For each plan, a cell for each column. Empty unless the layout is [`Layout::keeping_cells`].
    pub cells: Vec<Vec<String>>,
    /// The columns that the plans were made of. Empty if the file has plans of its own.
    pub fields: Vec<String>,
    /// The name of the sheet that was read, if the file is a workbook.
    pub sheet: Option<String>,
}

/// Reads a corpus in any format. An error means that the file as a whole cannot be read, or holds no example.
///
/// The texts for TGen's `NAME-das.txt` are read from `NAME-text.txt` beside it.
pub fn read_corpus(path: impl AsRef<Path>) -> Result<Corpus, Fault> {
    Layout::default().read_corpus(path)
}

/// [`read_corpus`] for bytes. `name` stands for the file in records and messages.
pub fn parse_corpus(name: &str, bytes: &[u8]) -> Result<Corpus, Fault> {
    Layout::default().parse_corpus(name, bytes)
}

/// Reads the plans of a file with one plan on each line, or of a corpus in any format, with or without texts.
///
/// There is one result for each plan, in order, and no record has a text or a logical form. Where a format repeats a
/// plan for each of its reference texts (E2E, dialogue acts, TreeNLG), the plan is given once.
pub fn read_plans(path: impl AsRef<Path>) -> Result<Vec<Result<Record, Fault>>, Fault> {
    Layout::default().read_plans(path)
}

/// [`read_plans`] for bytes, such as standard input. `name` stands for the file in records and messages.
pub fn parse_plans(name: &str, bytes: &[u8]) -> Result<Vec<Result<Record, Fault>>, Fault> {
    Layout::default().parse_plans(name, bytes)
}
