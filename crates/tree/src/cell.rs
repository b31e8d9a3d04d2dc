//! Values whose kind is known from where they were saved: a workbook, a data frame, JSON or a client.

use crate::{Tree, field};

/// What a typed value is. Each kind has one spelling, which no locale reads again.
///
/// A value without a kind is text, such as a cell of a CSV file, and is parsed as its column declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellKind {
    /// `-1234.5`. A percentage is the figure that is shown, with its sign: `24.6%`.
    Number,
    /// `2027-03-04`.
    Date,
    /// `09:30`, `09:30:15` or `09:30:15.250`.
    Time,
    /// `2027-03-04T09:30`, with the seconds of a time, and perhaps `Z` or an offset such as `+01:00`.
    DateTime,
    /// `PT26H30M`, `PT0.25S` or `-PT5M`.
    Duration,
    /// `yes` or `no`.
    Flag,
    /// Text, even if it looks like one of the others.
    Text,
}

impl CellKind {
    const ALL: [Self; 7] =
        [Self::Number, Self::Date, Self::Time, Self::DateTime, Self::Duration, Self::Flag, Self::Text];

    /// How [`field::KIND`] spells this kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Date => "date",
            Self::Time => "time",
            Self::DateTime => "datetime",
            Self::Duration => "duration",
            Self::Flag => "flag",
            Self::Text => "text",
        }
    }

    /// The kind that has this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

impl Tree {
    /// A value of a known kind, in that kind's spelling.
    ///
    /// ```
    /// use sentplan_tree::{CellKind, Tree};
    ///
    /// assert_eq!(Tree::typed(CellKind::Number, "349.125").cell_kind(), Some(CellKind::Number));
    /// assert_eq!(Tree::value("349.125").cell_kind(), None);
    /// ```
    pub fn typed(kind: CellKind, spelling: impl Into<String>) -> Self {
        Self { fields: vec![(field::KIND.to_owned(), kind.name().to_owned())], ..Self::value(spelling) }
    }

    /// The kind of a typed value.
    pub fn cell_kind(&self) -> Option<CellKind> {
        self.field(field::KIND).and_then(CellKind::from_name)
    }
}
