//! Reading the cells of a column.

mod flags;
mod infer;
mod moments;
mod numbers;

use std::fmt;

use unicode_normalization::UnicodeNormalization;

pub use flags::flag_word;
pub use infer::Inferred;
pub use numbers::{canonical_number, first_figure, is_currency_sign};

use crate::moment::{Date, DateTime, Duration, Time};
use crate::{Decimal, Locale};
use moments::MomentCell;
use numbers::NumberCell;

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
    /// The decimal mark, which settles cells such as "1.200" and "1,200", or "" where numbers are whole as a rule.
    pub decimal: Option<String>,
    /// The order of day and month, which settles cells such as "03/04/2027".
    pub order: Option<DateOrder>,
    /// The only currency or percent sign that cells may have, or "" for none. The wordings can serve only one.
    pub sign: Option<String>,
    /// Whether a dash is zero.
    pub accounting: bool,
}

/// What a cell holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Its own spelling.
    Text,
    /// A number, without its currency or percent sign.
    Number(Decimal),
    /// Yes or no.
    Flag(bool),
    /// A day.
    Date(Date),
    /// A time of day.
    Time(Time),
    /// A day and a time.
    DateTime(DateTime),
    /// A length of time.
    Duration(Duration),
}

/// A cell that cannot be read as its column's kind. It displays the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cell:?} {cause}")]
pub struct Misread {
    cell: String,
    cause: Cause,
}

impl Misread {
    /// The cell, or the item of a list, as it is spelled.
    pub fn cell(&self) -> &str {
        &self.cell
    }

    /// What is wrong with it, as a clause without its subject: "is no day of the calendar; ...".
    pub fn cause(&self) -> String {
        self.cause.to_string()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("is not {0}, as the column's other cells are; give {0} or leave the cell empty")]
    OtherKind(&'static str),
    #[error("has {found} where the column's other cells have {usual}; convert it or leave the cell empty")]
    OtherSign { found: char, usual: String },
    #[error("could be a percentage or a share of 1, as the column's other cells have %; write it with its sign")]
    UnknownPercent,
    #[error("could have thousands or decimals after its mark; write it without grouping, or with another decimal")]
    UnknownMark,
    #[error("could have the day or the month first; write it as year-month-day, such as 2027-03-04")]
    UnknownOrder,
    #[error("has day and month in another order than the column's other cells; write it as year-month-day")]
    OtherOrder,
    #[error("is no day of the calendar; correct it or leave the cell empty")]
    NoSuchDay,
}

impl Cell {
    /// The number, date, time or duration that a text spells in the one way that no language changes.
    pub fn canonical(text: &str) -> Option<Self> {
        canonical_number(text).map(Self::Number).or_else(|| MomentCell::canonical(text))
    }
}

impl Notation {
    /// Reads a cell that is not empty as a kind. A typed cell is spelled canonically, so no language applies to it.
    ///
    /// ```
    /// use sentplan_values::cell::{Cell, Kind, Notation};
    /// use sentplan_values::{Decimal, Locale};
    ///
    /// let read = |cell| Notation::default().read(Kind::Number, cell, false, &Locale::or_default(Some("de")));
    /// assert_eq!(read("(1.234,50 €)"), Ok(Cell::Number(Decimal::new(-12345, 1))));
    /// assert!(read("1.200").is_err());
    /// ```
    pub fn read(&self, kind: Kind, cell: &str, is_typed: bool, locale: &Locale) -> Result<Cell, Misread> {
        // Japanese and Chinese keyboards type digits and marks in full width.
        if kind != Kind::Text && !cell.is_ascii() && cell.contains(|c| matches!(c, '０'..='９')) {
            return self.read(kind, &cell.nfkc().collect::<String>(), is_typed, locale);
        }
        let moment = || {
            MomentCell::parse(cell).or_else(|| MomentCell::with_month_name(cell))?.read(kind, self.order).transpose()
        };
        let (read, wanted) = match kind {
            Kind::Text | Kind::List => return Ok(Cell::Text),
            Kind::Number => (self.number(cell, is_typed, locale), "a number"),
            Kind::Flag => {
                (flag_word(cell).or_else(|| flags::symbol(cell)).map(|flag| Ok(Cell::Flag(flag))), "yes or no")
            }
            Kind::Date => (moment(), "a date"),
            Kind::Time => (moment(), "a time"),
            Kind::DateTime => (moment(), "a date with a time"),
            Kind::Duration => (moment(), "a duration"),
        };
        read.unwrap_or(Err(Cause::OtherKind(wanted))).map_err(|cause| Misread { cell: shortened(cell), cause })
    }

    fn number(&self, cell: &str, is_typed: bool, locale: &Locale) -> Option<Result<Cell, Cause>> {
        if self.accounting && numbers::is_dash(cell) {
            return Some(Ok(Cell::Number(Decimal::ZERO)));
        }
        let number = NumberCell::parse(cell, is_typed)?;
        let mark = match self.decimal.as_deref() {
            _ if !number.is_ambiguous() => number.shown_mark().unwrap_or('.'),
            Some(".") => '.',
            Some(",") => ',',
            // Among whole numbers, three decimals are less likely than thousands that were saved in another language.
            Some(_) if cell.contains(locale.decimal_mark()) => return Some(Err(Cause::UnknownMark)),
            // Programs save a decimal point whatever the language, and people a point between thousands.
            _ if locale.decimal_mark() == ',' && cell.contains('.') => return Some(Err(Cause::UnknownMark)),
            _ => locale.decimal_mark(),
        };
        let value = number.read(mark)?;
        Some(match (number.sign, self.sign.as_deref()) {
            (Some(found), Some(usual)) if !usual.contains(found) => {
                Err(Cause::OtherSign { found, usual: if usual.is_empty() { "no sign" } else { usual }.into() })
            }
            (None, Some("%")) if !value.is_zero() && value.abs() < Decimal::ONE => Err(Cause::UnknownPercent),
            _ if number.is_code => Ok(Cell::Text),
            _ => Ok(Cell::Number(value)),
        })
    }
}

/// As much of a cell as a message can show.
fn shortened(cell: &str) -> String {
    cell.char_indices().nth(80).map_or_else(|| cell.into(), |(end, _)| format!("{}…", &cell[..end]))
}
