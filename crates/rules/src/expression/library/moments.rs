//! Functions of dates, times and durations.

use sentplan_values::write::{DurationStyle, Moment, TimeUnit};

use super::{Arguments, Function, Takes};
use crate::Value;
use crate::expression::kinds::Kinds;
use crate::expression::operators::{self, PARTS};

const PATTERN: &[(&str, Takes)] = &[("pattern", Takes::Pattern)];
const UNITS: Takes = Takes::OneOf(PARTS[2]);

pub(super) const FUNCTIONS: &[Function] = &[
    Function::writes("date", Kinds::DAY, |it, out| write(it, it.text(0).unwrap_or("long"), false, out))
        .with(0, PATTERN),
    Function::writes("time", Kinds::TIME.or(Kinds::DATE_TIME).or(Kinds::DURATION), |it, out| {
        write(it, it.text(0).unwrap_or("short"), true, out)
    })
    .with(0, PATTERN),
    Function::gives("weekday", Kinds::DAY, Kinds::NUMBER, |it| {
        let date = match it.input.typed() {
            Value::Date(date) => date,
            Value::DateTime(moment) => moment.date(),
            _ => return None,
        };
        Some(i64::from(date.weekday().to_monday_zero_offset()).into())
    }),
    Function::gives("utc", Kinds::DATE_TIME, Kinds::DATE_TIME, |it| in_zone(it, "UTC")),
    Function::gives("zone", Kinds::DATE_TIME, Kinds::DATE_TIME, |it| in_zone(it, it.text(0)?))
        .with(1, &[("name", Takes::Zone)]),
    Function::writes("duration", Kinds::NUMBER.or(Kinds::DURATION), duration)
        .with(0, &[("unit", UNITS), ("short", Takes::Flag), ("largest", UNITS), ("separator", Takes::Text)]),
];

fn write(it: &Arguments, pattern: &str, is_time: bool, out: &mut String) -> Option<()> {
    let typed = it.input.typed();
    let moment = match &typed {
        Value::Date(date) => Moment::Date(*date),
        Value::Time(time) => Moment::Time(*time),
        Value::DateTime(moment) => Moment::DateTime(moment),
        Value::Duration(length) => Moment::Duration(*length),
        _ => return None,
    };
    it.locale.write_moment(moment, pattern, is_time, out)
}

/// A time without a zone cannot be moved to another, as nothing says which instant it is.
fn in_zone(it: &Arguments, name: &str) -> Option<Value> {
    match it.input.typed() {
        Value::DateTime(moment) if moment.has_zone() => moment.in_zone(name).map(Value::DateTime),
        _ => None,
    }
}

pub(super) fn duration(it: &Arguments, out: &mut String) -> Option<()> {
    let unit = it.text(0).and_then(TimeUnit::named);
    let length = match it.input.typed() {
        Value::Duration(length) => length,
        count => operators::duration(count.number()?.checked_mul(unit?.seconds().into())?)?,
    };
    let zero = unit.unwrap_or(TimeUnit::Minutes);
    let largest = it.text(2).and_then(TimeUnit::named).unwrap_or(zero.min(TimeUnit::Hours));
    let style = DurationStyle { largest, zero, is_short: it.flag(1), separator: it.text(3).unwrap_or(" ") };
    it.locale.write_duration(length, &style, out)
}
