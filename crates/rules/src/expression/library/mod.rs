//! The functions that expressions can call. `x|f(y)`, `x.f(y)` and `f(x, y)` all mean the same.
//!
//! A function takes time and memory in proportion to its input and arguments. One whose result could be much larger
//! than those checks it against [`Arguments::room`] first.

mod grammar;
mod lists;
mod moments;
mod numbers;
mod texts;

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use sentplan_values::write::{Digits, unknown_pattern_letter};

use super::kinds::Kinds;
use crate::check::did_you_mean;
use crate::{Date, DateTime, Locale, Number, Time, Value};

pub(super) struct Function {
    pub name: &'static str,
    pub input: Kinds,
    pub parameters: &'static [(&'static str, Takes)],
    /// How many of the first parameters must be given.
    pub required: usize,
    pub output: Kinds,
    /// All the texts that it can give, if they are few.
    pub values: &'static [&'static str],
    pub run: Run,
}

#[derive(Clone, Copy)]
pub(super) enum Run {
    Gives(fn(&Arguments) -> Option<Value>),
    /// Appends a text.
    Writes(fn(&Arguments, &mut String) -> Option<()>),
}

/// What an argument may be.
pub(super) enum Takes {
    Any,
    Text,
    Flag,
    Whole(RangeInclusive<i64>),
    OneOf(&'static [&'static str]),
    Pattern,
    Zone,
}

const PLACES: (&str, Takes) = ("places", Takes::Whole(0..=28));

pub(super) fn functions() -> impl Iterator<Item = &'static Function> {
    [numbers::FUNCTIONS, moments::FUNCTIONS, texts::FUNCTIONS, grammar::FUNCTIONS, lists::FUNCTIONS]
        .into_iter()
        .flatten()
}

impl Function {
    const fn gives(name: &'static str, input: Kinds, output: Kinds, run: fn(&Arguments) -> Option<Value>) -> Self {
        Self { name, input, parameters: &[], required: 0, output, values: &[], run: Run::Gives(run) }
    }

    const fn writes(name: &'static str, input: Kinds, run: fn(&Arguments, &mut String) -> Option<()>) -> Self {
        Self { name, input, parameters: &[], required: 0, output: Kinds::TEXT, values: &[], run: Run::Writes(run) }
    }

    const fn with(self, required: usize, parameters: &'static [(&'static str, Takes)]) -> Self {
        Self { required, parameters, ..self }
    }

    const fn among(self, values: &'static [&'static str]) -> Self {
        Self { values, ..self }
    }
}

/// No two functions have one name.
impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

impl Hash for Function {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Takes {
    /// Says what is wanted, if the value is not that.
    pub(super) fn check(&self, value: &Value) -> Result<(), String> {
        let wanted = match (self, value.as_text()) {
            (Self::Flag, text) if !matches!(value, Value::Bool(_)) && !matches!(text, Some("yes" | "no")) => {
                "true or false".into()
            }
            (Self::Whole(range), _) if !value.whole().is_some_and(|whole| range.contains(&whole)) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            (Self::Text | Self::OneOf(_) | Self::Pattern | Self::Zone, None) => "a text in quotes".into(),
            (Self::OneOf(names), Some(text)) if !names.contains(&text) => {
                format!("one of {}{}", names.join(", "), did_you_mean(text, names.iter().copied()))
            }
            (Self::Pattern, Some(text)) if text.contains('%') || unknown_pattern_letter(text).is_some() => {
                "a CLDR pattern such as \"d MMMM y\" or \"HH:mm\", with any other letters in single quotes".into()
            }
            (Self::Zone, Some(text)) if DateTime::new(Date::ZERO, Time::midnight()).in_zone(text).is_none() => {
                "a zone of the IANA database, such as \"Europe/Paris\"".into()
            }
            _ => return Ok(()),
        };
        Err(format!("give {wanted}"))
    }
}

/// What a function is called with. The values have passed [`Takes::check`], so an accessor's `None` means "not given".
pub(super) struct Arguments<'a> {
    pub input: &'a Value,
    pub values: &'a [Option<Cow<'a, Value>>],
    pub locale: &'a Locale,
    /// The most bytes that the result may have.
    pub room: usize,
}

impl Arguments<'_> {
    fn value(&self, index: usize) -> Option<&Value> {
        self.values.get(index)?.as_deref()
    }

    fn text(&self, index: usize) -> Option<&str> {
        self.value(index)?.as_text()
    }

    fn whole<T: TryFrom<i64>>(&self, index: usize) -> Option<T> {
        self.value(index)?.whole()?.try_into().ok()
    }

    fn flag(&self, index: usize) -> bool {
        self.value(index).is_some_and(Value::is_true)
    }

    fn number(&self) -> Option<Number> {
        self.input.number()
    }

    /// The input as a slot would write it.
    fn written(&self) -> Option<Cow<'_, str>> {
        written(self.input, self.locale)
    }

    /// A text's own spelling, or any other input as a slot would write it.
    fn spelling(&self) -> Option<Cow<'_, str>> {
        self.input.as_text().map(Cow::Borrowed).or_else(|| self.written())
    }

    /// The items of the input. A single value is a list of one.
    fn items(&self) -> &[Value] {
        match self.input {
            Value::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }
}

fn written<'a>(value: &'a Value, locale: &Locale) -> Option<Cow<'a, str>> {
    value.shown_text().map(Cow::Borrowed).or_else(|| {
        let mut written = String::new();
        write_plain(value, locale, &mut written).map(|()| Cow::Owned(written))
    })
}

/// Appends a value as a slot without a form writes it. A map cannot be written.
pub(super) fn write_plain(value: &Value, locale: &Locale, out: &mut String) -> Option<()> {
    match value {
        Value::Text(_) => out.push_str(value.shown_text()?),
        Value::Number(number) => locale.write_digits(*number, &Digits::default(), out),
        Value::List(_) => lists::list(&Arguments { input: value, values: &[], locale, room: usize::MAX }, out)?,
        Value::Duration(_) => {
            moments::duration(&Arguments { input: value, values: &[], locale, room: usize::MAX }, out)?
        }
        Value::Map(_) => return None,
        _ => write!(out, "{value}").ok()?,
    }
    Some(())
}

fn append(text: &str, out: &mut String) -> Option<()> {
    out.write_str(text).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_an_example_of_every_function() {
        let page = include_str!("../../../../../docs/rules.md");
        let examples = page
            .split("## Expressions")
            .skip(1)
            .flat_map(str::lines)
            .filter_map(|row| row.strip_prefix("| `")?.split('`').next());
        let words: Vec<_> =
            examples.flat_map(|example| example.split(|letter| !crate::expression::is_name_part(letter))).collect();
        let missing: Vec<_> = super::functions().filter(|function| !words.contains(&function.name)).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
