//! Sets of kinds, which are what the checker knows of a value before there is a row.

use std::fmt;

use crate::{Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kinds(u16);

impl Kinds {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const TEXT: Self = Self(1);
    pub(crate) const NUMBER: Self = Self(1 << 1);
    pub(crate) const BOOL: Self = Self(1 << 2);
    pub(crate) const DATE: Self = Self(1 << 3);
    pub(crate) const TIME: Self = Self(1 << 4);
    pub(crate) const DATE_TIME: Self = Self(1 << 5);
    pub(crate) const DURATION: Self = Self(1 << 6);
    pub(crate) const LIST: Self = Self(1 << 7);
    pub(crate) const MAP: Self = Self(1 << 8);
    pub(crate) const ANY: Self = Self((1 << 9) - 1);
    pub(crate) const DAY: Self = Self::DATE.or(Self::DATE_TIME);

    const NAMES: [&str; 9] =
        ["a text", "a number", "a test", "a date", "a time", "a date with a time", "a duration", "a list", "a map"];

    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn of(value: &Value) -> Self {
        value.kind().map_or(if matches!(value, Value::Bool(_)) { Self::BOOL } else { Self::MAP }, Self::from)
    }
}

impl From<Kind> for Kinds {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Text | Kind::Flag => Self::TEXT,
            Kind::Number => Self::NUMBER,
            Kind::Date => Self::DATE,
            Kind::Time => Self::TIME,
            Kind::DateTime => Self::DATE_TIME,
            Kind::Duration => Self::DURATION,
            Kind::List => Self::LIST,
        }
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = (0..).zip(Self::NAMES).filter(|(bit, _)| self.meets(Self(1 << bit))).map(|(_, name)| name);
        formatter.write_str(&names.collect::<Vec<_>>().join(" or "))
    }
}
