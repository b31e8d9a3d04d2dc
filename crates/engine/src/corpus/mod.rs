//! The examples as tables.
//!
//! Each node of a plan is a row, and its children with keys are that row's cells. Nodes with one label make a table. So
//! a spreadsheet is one table, and `price(place=Komodo, dollars=29)` is a row of the table `price`.

mod formula;
mod read;
mod row_set;

use indexmap::IndexMap;
use sentplan_rules::{Column, Kind, Locale, Value};
use sentplan_tree::{Dialect, Entities, Example};

pub(crate) use self::formula::{Filter, Formula};
pub(crate) use self::row_set::RowSet;
use crate::ExampleId;
use crate::settings::LabelMode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ColumnId(pub usize);

/// A row's table, and its position there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RowId {
    pub table: usize,
    pub index: usize,
}

#[derive(Debug)]
pub(crate) struct Corpus {
    pub locale: Locale,
    pub language: Option<String>,
    pub dialect: Dialect,
    pub entities: Entities,
    /// By the name that expressions use. A [`ColumnId`] is a position here.
    pub columns: IndexMap<String, ColumnInfo>,
    pub tables: Vec<Table>,
    pub entries: Vec<Entry>,
    /// The examples that could not be read, with the cause.
    pub skipped: Vec<(ExampleId, String)>,
    /// Whether its rules will be added to those of nested plans.
    pub extends_nested: bool,
    /// Whether those were learned from untidy examples.
    pub extends_untidy: bool,
}

#[derive(Debug)]
pub(crate) struct ColumnInfo {
    /// The key as plans spell it.
    pub key: String,
    /// How the rule file will declare it, but for what is learned later.
    pub declared: Column,
    /// The kind of its values, computed or read.
    pub kind: Kind,
    pub origin: Origin,

    /// What the settings say of it.
    pub mode: Option<LabelMode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A key of the plans.
    Plan,
    /// A key of the examples' context. It is never owed.
    Context,
    /// It has a `value` in the starting rule file.
    Computed,
}

#[derive(Debug)]
pub(crate) struct Table {
    /// The label of its nodes, or the key of its groups. It is empty for the top of a plan.
    pub label: String,
    /// The columns that any of its rows has.
    pub columns: Vec<ColumnId>,
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub(crate) struct Row {
    /// The position of its example in [`Corpus::entries`].
    pub entry: usize,
    /// Its position in `plan.descendants()`.
    pub node: usize,
    /// Each cell's column and its position in `plan.descendants()`. A repeated key has several.
    pub cells: Vec<(ColumnId, usize)>,
    /// By [`ColumnId`].
    values: Vec<Option<Value>>,
}

/// An example with its rows.
#[derive(Debug)]
pub(crate) struct Entry {
    pub id: ExampleId,
    pub example: Example,
    /// In preorder: one for the top of the plan, and one for each labelled node and each group.
    pub rows: Vec<RowId>,
}

impl Entry {
    pub fn text(&self) -> &str {
        self.example.text.as_deref().unwrap_or_default()
    }
}

impl Row {
    pub fn value(&self, column: ColumnId) -> Option<&Value> {
        self.values[column.0].as_ref()
    }
}

impl Table {
    pub fn rows_where(&self, holds: impl Fn(&Row) -> bool) -> RowSet {
        RowSet::of(self.rows.len(), (0..self.rows.len()).filter(|&index| holds(&self.rows[index])))
    }

    /// The rows in which a column has a value.
    pub fn given(&self, column: ColumnId) -> RowSet {
        self.rows_where(|row| row.value(column).is_some())
    }

    pub fn values(&self, column: ColumnId) -> impl Iterator<Item = &Value> + Clone {
        self.rows.iter().filter_map(move |row| row.value(column))
    }
}

impl Corpus {
    pub fn row(&self, id: RowId) -> &Row {
        &self.tables[id.table].rows[id.index]
    }

    pub fn column(&self, id: ColumnId) -> &ColumnInfo {
        &self.columns[id.0]
    }

    pub fn name(&self, id: ColumnId) -> &str {
        self.columns.get_index(id.0).map_or("", |(name, _)| name)
    }

    pub fn column_named(&self, name: &str) -> Option<ColumnId> {
        self.columns.get_index_of(name).map(ColumnId)
    }

    pub fn column_ids(&self) -> impl Iterator<Item = ColumnId> + use<> {
        (0..self.columns.len()).map(ColumnId)
    }

    /// `None` if the text is no expression over these columns.
    pub fn formula(&self, text: impl Into<String>) -> Option<Formula> {
        Formula::new(text.into(), |name| self.column_named(name))
    }

    /// The rows of the tables that have all of these columns.
    pub fn rows_with<'a>(&'a self, columns: &[ColumnId]) -> impl Iterator<Item = (RowId, &'a Row)> {
        let tables = self.tables.iter().enumerate();
        let tables = tables.filter(|(_, table)| columns.iter().all(|column| table.columns.contains(column)));
        tables.flat_map(|(table, it)| it.rows.iter().enumerate().map(move |(index, row)| (RowId { table, index }, row)))
    }

    /// The columns of a table that have one of these kinds, each with its name.
    pub fn of_kind(&self, table: &Table, kinds: &[Kind]) -> Vec<(ColumnId, &str)> {
        let columns = table.columns.iter().filter(|&&column| kinds.contains(&self.column(column).kind));
        columns.map(|&column| (column, self.name(column))).collect()
    }

    /// Whether words lose a vowel before another in the texts, as in "d'Avignon".
    pub fn elides(&self) -> bool {
        let is_elision =
            |word: &str| word.split_once(['\'', '’']).is_some_and(|(head, rest)| head.len() == 1 && rest.len() > 2);
        !self.is_english() && self.entries.iter().take(100).any(|entry| entry.text().split(' ').any(is_elision))
    }

    pub fn speaks(&self, language: &str) -> bool {
        self.language.as_deref().unwrap_or("en").split(['-', '_']).next() == Some(language)
    }

    pub fn is_english(&self) -> bool {
        self.speaks("en")
    }
}
