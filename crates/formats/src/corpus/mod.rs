//! Corpora and files of plans, in every format.

mod acts;
mod collector;
mod columns;
mod detect;
mod fields;
mod json;
mod json_writer;
mod lines;
mod methodius;
mod tree_nlg;
mod web_nlg;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use sentplan_tree::Example;

use self::collector::Wanted;
pub use self::json_writer::write_json_line;
use crate::fault::{Fault, Faults};
use crate::source::Source;
use crate::text::tidy;

/// An example, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// What a planner learns from, or the plan and context to generate from.
    pub example: Example,
    /// The path or name of the file.
    pub file: String,
    /// The line on which the record starts, from 1.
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
}

impl Corpus {
    /// The records, unless any was left out.
    pub fn into_records(self) -> Result<Vec<Record>, Faults> {
        Faults::check(self.faults).map(|()| self.records)
    }

    fn new(results: Vec<Result<Record, Fault>>) -> Self {
        let mut corpus = Self::default();
        for result in results {
            match result {
                Ok(record) => corpus.records.push(record),
                Err(fault) => corpus.faults.push(fault),
            }
        }
        corpus
    }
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

/// Where a file has its plans. By default its format tells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// As a table's header is read: in lower case.
    fields: Vec<String>,
}

impl Layout {
    /// A spreadsheet whose cells in these columns make a flat plan of each row. With no columns, this is the default.
    pub fn with_fields(columns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = columns.into_iter().map(|name| tidy(name.as_ref()).to_lowercase());
        let mut seen = HashSet::new();
        Self { fields: names.filter(|name| !name.is_empty() && seen.insert(name.clone())).collect() }
    }

    /// [`read_corpus`] with this layout.
    pub fn read_corpus(&self, path: impl AsRef<Path>) -> Result<Corpus, Fault> {
        let source = Source::read(path.as_ref())?;
        match lines::path_of_texts(path.as_ref()).filter(|_| self.fields.is_empty()) {
            Some(texts) => lines::read_with_texts(&source, &Source::read(&texts)?),
            None => detect::read(&source, self, Wanted::Examples),
        }
        .map(Corpus::new)
    }

    /// [`parse_corpus`] with this layout.
    pub fn parse_corpus(&self, name: &str, bytes: &[u8]) -> Result<Corpus, Fault> {
        detect::read(&Source::decode(name, bytes)?, self, Wanted::Examples).map(Corpus::new)
    }

    /// [`read_plans`] with this layout.
    pub fn read_plans(&self, path: impl AsRef<Path>) -> Result<Vec<Result<Record, Fault>>, Fault> {
        detect::read(&Source::read(path.as_ref())?, self, Wanted::Plans)
    }

    /// [`parse_plans`] with this layout.
    pub fn parse_plans(&self, name: &str, bytes: &[u8]) -> Result<Vec<Result<Record, Fault>>, Fault> {
        detect::read(&Source::decode(name, bytes)?, self, Wanted::Plans)
    }
}
