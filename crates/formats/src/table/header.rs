//! The names of a table's columns.

use std::collections::BTreeMap;

use super::{Cell, Row};
use crate::fault::Flaw;
use crate::text::column_name;

#[derive(Clone, Default)]
pub(crate) struct Header {
    /// The names of the columns, in lower case.
    pub names: Vec<String>,
    /// The same as they are written.
    pub titles: Vec<String>,
    pub offset: usize,
    /// The column of each name, or `None` if several have it.
    columns: BTreeMap<String, Option<usize>>,
    /// The same by [`identifier`], for the names that differ from theirs.
    identifiers: BTreeMap<String, Option<usize>>,
}

impl Header {
    pub fn new(titles: Vec<String>, offset: usize) -> Self {
        let mut header = Self { offset, ..Self::default() };
        titles.into_iter().for_each(|title| header.push(title));
        header
    }

    /// A title that is merged over several columns names the first.
    pub fn of_row(row: &Row<'_>) -> Self {
        let title = |cell: &Cell<'_>| if cell.saved.is_spread { String::new() } else { cell.text.to_string() };
        let mut titles = Vec::from_iter(row.cells.iter().map(title));
        while titles.pop_if(|title| title.is_empty()).is_some() {}
        Self::new(titles, row.offset)
    }

    pub fn push(&mut self, title: String) {
        let (name, column) = (column_name(&title), Some(self.names.len()));
        if let Some(identifier) = Some(identifier(&name)).filter(|identifier| *identifier != name) {
            self.identifiers.entry(identifier).and_modify(|column| *column = None).or_insert(column);
        }
        self.columns.entry(name.clone()).and_modify(|column| *column = None).or_insert(column);
        self.names.push(name);
        self.titles.push(title);
    }

    /// Whether a column has just this name.
    pub fn names_a_column(&self, name: &str) -> bool {
        self.columns.contains_key(name)
    }

    /// Whether [`Self::column`] finds any for this name.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The column that has the first of these names to occur. A rule file's `list_price` finds "List price".
    pub fn column(&self, names: &[&str]) -> Result<Option<usize>, Flaw> {
        let Some((name, column)) = names.iter().find_map(|name| Some((name, self.find(name)?))) else {
            return Ok(None);
        };
        let repeated = || Flaw::new(self.offset, format!("two columns are named `{name}`; rename or remove one"));
        column.map(Some).ok_or_else(repeated)
    }

    fn find(&self, name: &str) -> Option<Option<usize>> {
        let trimmed = name.trim_matches('_');
        let loosely = || self.columns.get(trimmed).or_else(|| self.identifiers.get(trimmed));
        self.columns.get(name).or_else(|| name.contains('_').then(loosely).flatten()).copied()
    }

    pub(super) fn is_repeated_by(&self, row: &Row<'_>) -> bool {
        let repeats = |(cell, title): (&Cell<'_>, &String)| match cell.text.is_ascii() {
            true => cell.text.eq_ignore_ascii_case(title),
            false => column_name(&cell.text) == column_name(title),
        };
        row.flaw.is_none() && row.cells.iter().zip(&self.titles).all(repeats)
    }
}

/// A name as an expression spells it, but for any underscores at its ends.
fn identifier(name: &str) -> String {
    name.replace(|it: char| !it.is_alphanumeric(), "_").trim_matches('_').to_owned()
}
