//! Columns, and the reading of their cells.

use sentplan_tree::{Entities, Tree};

use crate::{Kind, Locale, Misread, Notation, Value};

/// A value that wordings can say or test. It is read from the plan, or computed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    /// What its cells hold. Without a kind, a typed cell keeps its type and any other is a text.
    pub kind: Option<Kind>,
    /// The expression that computes it, if it is not read.
    pub value: Option<String>,
    /// The filters that write it in a slot that has none of its own, such as `abs|fixed(1)`.
    pub form: Option<String>,
    /// When a text may leave it out.
    pub omit: Omit,
    /// All the values that it can have, or none if it is open.
    pub values: Vec<String>,
    /// Cells that count as blank, such as "-".
    pub blank: Vec<String>,
    /// How its cells are spelled, where the language does not settle that.
    pub notation: Notation,
}

/// When a text may leave out a column that has a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Omit {
    /// The column must be said.
    #[default]
    Never,
    /// The column may always go unsaid.
    Always,
    /// The column may go unsaid where this condition holds.
    When(String),
}

impl Column {
    /// The kind, notation and blank cells that the examples' value or list nodes show.
    pub fn infer<'a>(_cells: impl Iterator<Item = &'a Tree> + Clone, _locale: &Locale) -> Self {
        todo!()
    }

    /// The value of a cell, or `None` for a blank.
    pub fn read(&self, _cell: &Tree, _entities: &Entities, _locale: &Locale) -> Result<Option<Value>, Misread> {
        todo!()
    }
}
