//! What cells hold and expressions give.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use sentplan_tree::{Entities, field};
use sentplan_values::cell::{Cell, flag_word};
use sentplan_values::{ToPrimitive, moment};
use smol_str::SmolStr;

use crate::{Date, DateTime, Duration, Kind, Number, Time};

/// A typed value. It is cheap to clone, and displays in its canonical spelling, which no locale changes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// A text, or a flag: "yes" or "no".
    Text(Text),
    /// An exact decimal of up to 28 digits. 2.1 and 2.10 are one value.
    Number(Number),
    /// The outcome of a test.
    Bool(bool),
    /// A day.
    Date(Date),
    /// A time of day.
    Time(Time),
    /// A day and a time, perhaps in a zone.
    DateTime(DateTime),
    /// A length of time.
    Duration(Duration),
    /// Values in order.
    List(Arc<[Value]>),
    /// Keys with their values, in the order in which they were written.
    Map(Arc<[(Value, Value)]>),
}

/// A spelling, perhaps with fields such as `gender`. Texts are compared by their spellings alone.
#[derive(Clone, Debug)]
pub struct Text {
    spelling: SmolStr,
    fields: Option<Arc<[(Value, Value)]>>,
    is_flag: bool,
}

impl Text {
    /// The spelling.
    pub fn as_str(&self) -> &str {
        &self.spelling
    }

    /// Whether it is a flag, and the other text a word for it in some language, as "non" is for "no".
    pub(super) fn is_flag_called(&self, other: &Self) -> bool {
        self.is_flag && flag_word(&other.spelling) == Some(self.spelling == "yes")
    }
}

impl Value {
    /// A text without fields.
    pub fn text(spelling: &str) -> Self {
        Self::Text(Text { spelling: spelling.into(), fields: None, is_flag: false })
    }

    /// A text with fields. Where a name repeats, as `class` may, [`Value::field`] gives the first.
    pub fn entity<'a>(spelling: &str, fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let pairs: Vec<_> = fields.into_iter().map(|(name, value)| (Self::text(name), Self::text(value))).collect();
        Self::Text(Text {
            spelling: spelling.into(),
            fields: (!pairs.is_empty()).then(|| pairs.into()),
            is_flag: false,
        })
    }

    /// `None` for a text, whose spelling the cell does not hold.
    pub(crate) fn from_cell(cell: Cell) -> Option<Self> {
        Some(match cell {
            Cell::Text => return None,
            Cell::Flag(flag) => {
                Self::Text(Text { spelling: if flag { "yes" } else { "no" }.into(), fields: None, is_flag: true })
            }
            Cell::Number(number) => Self::Number(number),
            Cell::Date(date) => Self::Date(date),
            Cell::Time(time) => Self::Time(time),
            Cell::DateTime(moment) => Self::DateTime(moment),
            Cell::Duration(duration) => Self::Duration(duration),
        })
    }

    /// Gives a computed text, or each text of a computed list, the fields that `entities` has for it.
    #[must_use]
    pub fn with_entities(self, entities: &Entities) -> Self {
        match &self {
            Self::Text(Text { spelling, fields: None, .. }) => match entities.get(spelling.as_str()) {
                Some(fields) => Self::entity(spelling, fields.iter().map(|(name, value)| (&**name, &**value))),
                None => self,
            },
            Self::List(items) if !entities.is_empty() => {
                Self::List(items.iter().map(|item| item.clone().with_entities(entities)).collect())
            }
            _ => self,
        }
    }

    /// The spelling, if it is a text.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text.as_str()),
            _ => None,
        }
    }

    /// The words for a text in a slot: its field `text`, or else its spelling.
    pub fn shown_text(&self) -> Option<&str> {
        self.as_text().map(|spelling| self.field(field::TEXT).and_then(Self::as_text).unwrap_or(spelling))
    }

    /// The nearest float, if it is a number.
    pub fn to_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => number.to_f64(),
            _ => None,
        }
    }

    /// Whether it holds as a condition. False, zero, "no" and what is empty do not.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Bool(holds) => *holds,
            Self::Text(text) => !matches!(text.as_str(), "" | "no"),
            Self::Number(number) => !number.is_zero(),
            Self::Duration(duration) => !duration.is_zero(),
            Self::List(items) => !items.is_empty(),
            Self::Map(pairs) => !pairs.is_empty(),
            Self::Date(_) | Self::Time(_) | Self::DateTime(_) => true,
        }
    }

    /// The kind of column that holds such values. Tests and maps have none.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Text(_) => Some(Kind::Text),
            Self::Number(_) => Some(Kind::Number),
            Self::Date(_) => Some(Kind::Date),
            Self::Time(_) => Some(Kind::Time),
            Self::DateTime(_) => Some(Kind::DateTime),
            Self::Duration(_) => Some(Kind::Duration),
            Self::List(_) => Some(Kind::List),
            Self::Bool(_) | Self::Map(_) => None,
        }
    }

    /// A text's field, or a map's value.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.pairs().iter().find(|(key, _)| key.as_text() == Some(name)).map(|(_, value)| value)
    }

    /// The names for which [`Value::field`] has a value.
    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::new();
        self.pairs().iter().filter_map(|(key, _)| key.as_text()).filter(move |name| seen.insert(*name))
    }

    pub(super) fn pairs(&self) -> &[(Self, Self)] {
        match self {
            Self::Text(Text { fields: Some(pairs), .. }) | Self::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// An expression that compares as equal to it: `'raised'`, `2.5` or `'2027-03-04'`.
    pub fn literal(&self) -> String {
        let joined = |items: Vec<String>| items.join(", ");
        match self {
            Self::Number(_) | Self::Bool(_) => self.to_string(),
            Self::List(items) => format!("[{}]", joined(items.iter().map(Self::literal).collect())),
            Self::Map(pairs) => {
                let pair = |(key, value): &(Self, Self)| format!("{}: {}", key.literal(), value.literal());
                format!("{{{}}}", joined(pairs.iter().map(pair).collect()))
            }
            _ => {
                let text = self.to_string().replace('\\', r"\\").replace('\n', r"\n");
                if text.contains('\'') { format!("\"{}\"", text.replace('"', "\\\"")) } else { format!("'{text}'") }
            }
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Self::Number(whole.into())
    }
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self::Bool(holds)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text.as_str()),
            Self::Number(number) => number.normalize().fmt(formatter),
            Self::Bool(holds) => holds.fmt(formatter),
            Self::Date(date) => date.fmt(formatter),
            Self::Time(time) => moment::short_time(*time).fmt(formatter),
            Self::DateTime(moment) => moment.fmt(formatter),
            Self::Duration(duration) => duration.fmt(formatter),
            Self::List(items) => formatter.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Map(_) => formatter.write_str(&self.literal()),
        }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling
    }
}

impl Eq for Text {}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.spelling.cmp(&other.spelling)
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.spelling.hash(hasher);
    }
}
