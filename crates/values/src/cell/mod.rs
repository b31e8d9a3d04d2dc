//! Reading the cells of a column.

use std::fmt;

/// What the cells of a column hold. It displays as its name in a rule file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Words or a code, kept as they are spelled.
    Text,
    /// An exact decimal.
    Number,
    /// Yes or no.
    Flag,
    /// A day.
    Date,
    /// A time of day.
    Time,
    /// A day and a time, perhaps in a zone.
    DateTime,
    /// A length of time.
    Duration,
    /// Several values.
    List,
}

impl Kind {
    /// Every kind, with its name.
    pub const NAMES: [(&str, Self); 8] = [
        ("text", Self::Text),
        ("number", Self::Number),
        ("flag", Self::Flag),
        ("date", Self::Date),
        ("time", Self::Time),
        ("datetime", Self::DateTime),
        ("duration", Self::Duration),
        ("list", Self::List),
    ];

    /// The kind with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|(known, _)| *known == name).map(|(_, kind)| kind)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(Self::NAMES[*self as usize].0)
    }
}

/// Whether dates such as 03/04/2027 start with the day or the month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DateOrder {
    /// 3 April.
    DayFirst,
    /// March 4.
    MonthFirst,
}

/// How the cells of one column are spelled. The default reads each cell by itself and by the language.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notation {
    /// The decimal mark, if it is not the language's.
    pub decimal: Option<char>,
    /// The order of day and month.
    pub order: Option<DateOrder>,
    /// The currency or percent sign that cells may have. The wordings hold the sign, so they can serve only one.
    pub sign: Option<char>,
}

/// A cell that cannot be read as its column's kind. It displays the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cell:?} {cause}")]
pub struct Misread {
    cell: String,
    cause: String,
}
