//! Arithmetic, comparisons and look-ups.
//!
//! A text that spells a number or a date canonically serves as one. That is how `day >= '2027-01-01'` works, and a key
//! of a nested plan whose kind the file does not declare.

use std::cmp::Ordering;

use sentplan_values::cell::{Cell, canonical_number};
use sentplan_values::write::TimeUnit;
use unicode_segmentation::UnicodeSegmentation;

use super::syntax::{Comparison, Operator};
use crate::{DateTime, Duration, Number, Time, Value};

impl Value {
    /// The number that it is or spells. True is 1.
    pub(super) fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => canonical_number(text.as_str()),
            Self::Bool(holds) => Some(u8::from(*holds).into()),
            _ => None,
        }
    }

    pub(super) fn whole(&self) -> Option<i64> {
        match self.number()? {
            number if number.scale() == 0 => number.mantissa().try_into().ok(),
            number => number.is_integer().then(|| number.try_into().ok())?,
        }
    }

    /// The number, date, time or duration that a text spells. Any other value is itself.
    pub(super) fn typed(&self) -> Self {
        self.as_text().and_then(Cell::canonical).and_then(Self::from_cell).unwrap_or_else(|| self.clone())
    }
}

pub(super) fn seconds(duration: Duration) -> Option<Number> {
    Number::try_from_i128_with_scale(duration.as_nanos(), 9).ok()
}

pub(super) fn duration(seconds: Number) -> Option<Duration> {
    // Ten thousand years are enough, and no sum of such durations overflows.
    let whole = i64::try_from(seconds.trunc()).ok().filter(|whole| whole.unsigned_abs() < 1 << 39)?;
    Some(Duration::new(whole, (seconds.fract() * Number::from(1_000_000_000)).round().try_into().ok()?))
}

pub(super) fn arithmetic(left: &Value, operator: Operator, right: &Value) -> Option<Value> {
    use Operator::{Add, Divide, Multiply, Subtract};
    use Value::{Date, DateTime as Moment, Duration as Length, List, Text};
    if let (Some(left), Some(right)) = (left.number(), right.number()) {
        return calculate(left, operator, right).map(Value::Number);
    }
    let signed = |length: Duration| if operator == Add { Some(length) } else { length.checked_neg() };
    let midnight = |date| DateTime::new(date, Time::midnight());
    Some(match (left.typed(), operator, right.typed()) {
        (Date(left), Subtract, Date(right)) => (left.duration_since(right).as_hours() / 24).into(),
        (Date(date), Add | Subtract, days @ Value::Number(_)) => {
            let length = Duration::from_secs(days.whole()?.checked_mul(TimeUnit::Days.seconds())?);
            Date(date.checked_add(signed(length)?).ok()?)
        }
        (Date(date), Add | Subtract, Length(length)) => Moment(midnight(date).plus(signed(length)?)?),
        (Date(date), Add, Value::Time(time)) => Moment(DateTime::new(date, time)),
        (Moment(left), Subtract, Moment(right)) => Length(left.since(&right)),
        (Moment(moment), Add | Subtract, Length(length)) => Moment(moment.plus(signed(length)?)?),
        (Value::Time(left), Subtract, Value::Time(right)) => Length(left.duration_since(right)),
        (Value::Time(time), Add | Subtract, Length(length)) => Value::Time(time.wrapping_add(signed(length)?)),
        (Length(left), Add | Subtract, Length(right)) => {
            Length(duration(calculate(seconds(left)?, operator, seconds(right)?)?)?)
        }
        (Length(left), Divide, Length(right)) => seconds(left)?.checked_div(seconds(right)?)?.into(),
        (Length(length), Multiply | Divide, Value::Number(factor))
        | (Value::Number(factor), Multiply, Length(length)) => {
            Length(duration(calculate(seconds(length)?, operator, factor)?)?)
        }
        (List(left), Add, List(right)) => List(left.iter().chain(right.iter()).cloned().collect()),
        (Text(_), Add, _) | (_, Add, Text(_)) => Value::text(&[left.as_text()?, right.as_text()?].concat()),
        _ => return None,
    })
}

fn calculate(left: Number, operator: Operator, right: Number) -> Option<Number> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::FloorDivide => Some(left.checked_div(right)?.floor()),
        Operator::Remainder => left.checked_sub(left.checked_div(right)?.floor().checked_mul(right)?),
        Operator::Power => {
            let times = Value::Number(right).whole().filter(|times| times.unsigned_abs() <= 96)?;
            let power = (0..times.abs()).try_fold(Number::ONE, |power, _| power.checked_mul(left))?;
            if times < 0 { Number::ONE.checked_div(power) } else { Some(power) }
        }
    }
}

/// Most tests compare a number with zero, or with one that has as many decimals. Neither then needs scaling.
#[inline]
fn order_of_numbers(left: &Number, right: &Number) -> Ordering {
    let is_alike = left.scale() == right.scale() || left.is_zero() || right.is_zero();
    if is_alike { left.mantissa().cmp(&right.mantissa()) } else { left.cmp(right) }
}

/// `None` for values of unlike kinds.
pub(super) fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => Some(order_of_numbers(left, right)),
        (Value::Bool(holds), Value::Text(flag)) if matches!(flag.as_str(), "yes" | "no") => {
            Some(holds.cmp(&right.is_true()))
        }
        (Value::Text(_), Value::Bool(_)) => order(right, left).map(Ordering::reverse),
        _ => match (left.typed(), right.typed()) {
            (Value::DateTime(moment), Value::Date(date)) => Some(moment.date().cmp(&date)),
            (Value::Date(date), Value::DateTime(moment)) => Some(date.cmp(&moment.date())),
            (Value::Duration(length), Value::Time(time)) => Some(length.cmp(&time.duration_since(Time::midnight()))),
            (left, right) if std::mem::discriminant(&left) == std::mem::discriminant(&right) => Some(left.cmp(&right)),
            _ => left.as_text().zip(right.as_text()).map(|(left, right)| left.cmp(right)),
        },
    }
}

/// Two texts are equal only in the same spelling, so the versions "1.1" and "1.10" differ.
pub(super) fn are_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Text(left), Value::Text(right)) => {
            left == right || left.is_flag_called(right) || right.is_flag_called(left)
        }
        _ => order(left, right).is_some_and(Ordering::is_eq),
    }
}

#[inline]
pub(crate) fn compare(left: &Value, comparison: Comparison, right: &Value) -> Option<bool> {
    match (left, comparison, right) {
        (_, Comparison::In | Comparison::NotIn, _) => compare_any(left, comparison, right),
        (Value::Number(left), _, Value::Number(right)) => Some(comparison.accepts(order_of_numbers(left, right))),
        _ => compare_any(left, comparison, right),
    }
}

fn compare_any(left: &Value, comparison: Comparison, right: &Value) -> Option<bool> {
    let is_found = match (comparison, right) {
        (Comparison::Equal | Comparison::Unequal, _) => are_equal(left, right),
        (Comparison::In | Comparison::NotIn, Value::List(items)) => items.iter().any(|item| are_equal(left, item)),
        (Comparison::In | Comparison::NotIn, Value::Map(_)) => item(right, left).is_some(),
        (Comparison::In | Comparison::NotIn, _) => right.as_text()?.contains(left.as_text()?),
        _ => return Some(comparison.accepts(order(left, right)?)),
    };
    Some(is_found == comparison.accepts(Ordering::Equal))
}

/// The parts of a date, of a time, and the totals of a duration.
pub(super) const PARTS: [&[&str]; 3] = [
    &["year", "quarter", "month", "week", "day"],
    &["hour", "minute", "second"],
    &["days", "hours", "minutes", "seconds"],
];

/// `value[key]` or `value.key`: a field, a part of a date, or an item, which a negative key counts from the end.
pub(super) fn item(value: &Value, key: &Value) -> Option<Value> {
    if let Some((_, found)) = value.pairs().iter().find(|(known, _)| are_equal(known, key)) {
        return Some(found.clone());
    }
    if let Some(name) = key.as_text() {
        return PARTS.iter().any(|parts| parts.contains(&name)).then(|| part(&value.typed(), name))?;
    }
    let index = key.whole()?;
    let from_end = usize::try_from(!index).ok();
    match (value, from_end) {
        (Value::List(items), Some(back)) => items.iter().nth_back(back).cloned(),
        (Value::List(items), None) => items.get(usize::try_from(index).ok()?).cloned(),
        (_, Some(back)) => value.as_text()?.graphemes(true).nth_back(back).map(Value::text),
        (_, None) => value.as_text()?.graphemes(true).nth(usize::try_from(index).ok()?).map(Value::text),
    }
}

fn part(value: &Value, name: &str) -> Option<Value> {
    let (date, time) = match value {
        Value::Date(date) => (Some(*date), None),
        Value::Time(time) => (None, Some(*time)),
        Value::DateTime(moment) => (Some(moment.date()), Some(moment.time())),
        Value::Duration(length) => {
            return Some((seconds(*length)? / Number::from(TimeUnit::named(name)?.seconds())).into());
        }
        _ => return None,
    };
    let number: i64 = match name {
        "year" => date?.year().into(),
        "quarter" => ((date?.month() + 2) / 3).into(),
        "month" => date?.month().into(),
        "week" => date?.iso_week_date().week().into(),
        "day" => date?.day().into(),
        "hour" => time?.hour().into(),
        "minute" => time?.minute().into(),
        "second" => time?.second().into(),
        _ => return None,
    };
    Some(number.into())
}
