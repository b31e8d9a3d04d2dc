//! Dates, times and durations as spreadsheets, databases and feeds save them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use jiff::fmt::rfc2822;
use jiff::tz::{Offset, TimeZone};

use super::{Cause, Cell, DateOrder, Kind};
use crate::moment::{Date, DateTime, Duration, Time};

/// A cell in the shape of a date, a time or a duration.
pub(super) enum MomentCell {
    /// The time is that of a day which is only a placeholder.
    Day(DateCell, Option<DateTime>),
    Time(Time),
    Duration(Duration),
}

pub(super) struct DateCell {
    year: i16,
    /// Day and month, in the cell's order.
    parts: [i8; 2],
    year_first: bool,
    dotted: bool,
}

impl MomentCell {
    pub(super) fn parse(cell: &str) -> Option<Self> {
        if cell.len() > 100 || !cell.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let Some(colon) = cell.find(':') else {
            return DateCell::parse(cell)
                .map(|date| Self::Day(date, None))
                .or_else(|| duration(cell).map(Self::Duration));
        };
        let day = || {
            let at = cell[..colon].rfind(['T', ' '])?;
            Some(Self::Day(
                DateCell::parse(cell[..at].trim_end_matches([',', ' ']))?,
                Some(zoned_time(&cell[at + 1..])?),
            ))
        };
        day().or_else(|| time(cell).map(Self::Time)).or_else(|| duration(cell).map(Self::Duration)).or_else(|| {
            let zoned = rfc2822::parse(cell).ok()?;
            let date = zoned.date().into();
            Some(Self::Day(date, Some(DateTime { local: zoned.datetime(), offset: Some(zoned.offset()), zone: None })))
        })
    }

    /// A date with an English month. A column of such cells is inferred as text, which is said as it is written.
    pub(super) fn with_month_name(cell: &str) -> Option<Self> {
        let formats = ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"];
        let date =
            formats.iter().find_map(|format| Date::strptime(format, cell).ok()).filter(|date| date.year() >= 1000)?;
        Some(Self::Day(date.into(), None))
    }

    pub(super) fn canonical(text: &str) -> Option<Cell> {
        let cell = text
            .starts_with(|first: char| first.is_ascii_digit() || matches!(first, 'P' | '-'))
            .then(|| Self::parse(text))??;
        let kind = match &cell {
            Self::Day(DateCell { year_first: false, .. }, _) => return None,
            Self::Day(_, Some(_)) => Kind::DateTime,
            _ => cell.kind(),
        };
        cell.read(kind, None).ok()?
    }

    /// Spreadsheets and databases save a date as its midnight.
    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Day(_, Some(moment)) if moment.time() != Time::midnight() => Kind::DateTime,
            Self::Day(..) => Kind::Date,
            Self::Time(_) => Kind::Time,
            Self::Duration(_) => Kind::Duration,
        }
    }

    /// The order, if the year comes last and only one of the others can be a month.
    pub(super) fn shown_order(&self) -> Option<DateOrder> {
        match self {
            Self::Day(DateCell { year_first: false, parts: [13..=31, 1..=12], .. }, _) => Some(DateOrder::DayFirst),
            Self::Day(DateCell { year_first: false, parts: [1..=12, 13..=31], .. }, _) => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    /// `None` if it is not of the kind.
    pub(super) fn read(&self, kind: Kind, usual: Option<DateOrder>) -> Result<Option<Cell>, Cause> {
        Ok(match (self, kind) {
            (Self::Day(date, _), Kind::Date) if self.kind() == kind => {
                Some(Cell::Date(date.read(self.shown_order(), usual)?))
            }
            (Self::Day(date, moment), Kind::DateTime) => {
                let date = date.read(self.shown_order(), usual)?;
                moment
                    .as_ref()
                    .map_or(Some(DateTime::new(date, Time::midnight())), |moment| on_day(moment, date))
                    .map(Cell::DateTime)
            }
            (Self::Time(time), Kind::Time) => Some(Cell::Time(*time)),
            (Self::Time(time), Kind::Duration) => Some(Cell::Duration(time.duration_since(Time::midnight()))),
            (Self::Duration(length), Kind::Duration) => Some(Cell::Duration(*length)),
            (Self::Duration(length), Kind::Time) => Time::midnight().checked_add(*length).ok().map(Cell::Time),
            _ => None,
        })
    }
}

impl From<Date> for DateCell {
    fn from(date: Date) -> Self {
        Self { year: date.year(), parts: [date.month(), date.day()], year_first: true, dotted: false }
    }
}

impl DateCell {
    fn parse(cell: &str) -> Option<Self> {
        let mark = cell.chars().find(|c| matches!(c, '-' | '/' | '.'))?;
        let mut fields = cell.split(mark).map(str::trim_start);
        let (Some(a), Some(b), Some(c), None) = (fields.next(), fields.next(), fields.next(), fields.next()) else {
            return None;
        };
        let year_first = a.len() == 4;
        let (year, first, second) = if year_first { (a, b, c) } else { (c, a, b) };
        let parts = [digits(first, 1..=2)?, digits(second, 1..=2)?];
        Some(Self { year: digits(year, 4..=4)?, parts, year_first, dotted: mark == '.' })
    }

    fn read(&self, shown: Option<DateOrder>, usual: Option<DateOrder>) -> Result<Date, Cause> {
        let [first, second] = self.parts;
        let order = match (shown, usual) {
            _ if self.year_first => DateOrder::MonthFirst,
            (Some(shown), Some(usual)) if shown != usual => return Err(Cause::OtherOrder),
            (Some(order), _) | (_, Some(order)) => order,
            // No locale writes dots with the month first.
            _ if self.dotted || first == second || first.max(second) > 12 => DateOrder::DayFirst,
            _ => return Err(Cause::UnknownOrder),
        };
        let (day, month) = if order == DateOrder::DayFirst { (first, second) } else { (second, first) };
        Date::new(self.year, month, day).map_err(|_| Cause::NoSuchDay)
    }
}

/// A named zone gives the offset where the cell has none.
fn on_day(moment: &DateTime, date: Date) -> Option<DateTime> {
    let local = date.to_datetime(moment.time());
    let offset = match (moment.offset, &moment.zone) {
        (None, Some(zone)) => Some(zone.to_zoned(local).ok()?.offset()),
        (offset, _) => offset,
    };
    Some(DateTime { local, offset, zone: moment.zone.clone() })
}

/// A time, and perhaps "Z", "UTC", "+01:00", "GMT+1", "Europe/Paris" or "+01:00[Europe/Paris]".
fn zoned_time(text: &str) -> Option<DateTime> {
    let named = text.trim_end_matches(']').rsplit_once(['[', ' ']).filter(|(_, name)| name.contains('/'));
    let (text, zone) = match named {
        Some((text, name)) => (text, Some(TimeZone::get(name).ok()?)),
        None => (text, None),
    };
    let (text, signed) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let clock = ["Z", "UTC", "GMT"].iter().find_map(|name| text.strip_suffix(name));
    let offset = match signed.split_at_checked(1) {
        Some((sign, size)) => {
            let (hours, minutes) =
                size.split_once(':').or(size.split_at_checked(2).filter(|_| size.len() == 4)).unwrap_or((size, "00"));
            let seconds = 3600 * digits::<i32>(hours, 1..=2)? + 60 * digits::<i32>(minutes, 2..=2)?;
            Some(Offset::from_seconds(if sign == "-" { -seconds } else { seconds }).ok()?)
        }
        None => clock.map(|_| Offset::UTC),
    };
    Some(DateTime { local: Date::ZERO.to_datetime(time(clock.unwrap_or(text).trim_end())?), offset, zone })
}

/// Hours, which may pass 23, and the time within the hour.
fn clock(text: &str) -> Option<(i64, Time)> {
    let (text, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let mut fields = text.split(':');
    let (hours, minute) = (digits(fields.next()?, 1..=6)?, digits(fields.next()?, 2..=2)?);
    let second = fields.next().map_or((fraction == "0").then_some(0), |second| digits(second, 2..=2))?;
    let nanoseconds = digits::<i32>(fraction, 1..=9)? * 10_i32.pow(9 - fraction.len() as u32);
    fields.next().is_none().then_some((hours, Time::new(0, minute, second, nanoseconds).ok()?))
}

fn time(cell: &str) -> Option<Time> {
    let (figures, period) = cell.split_at(cell.find(char::is_alphabetic).unwrap_or(cell.len()));
    let (hour, within) = clock(figures.trim_end())?;
    let hour = match (period.to_ascii_lowercase().replace('.', "").as_str(), hour) {
        ("", 0..=23) => hour,
        ("am", 1..=12) => hour % 12,
        ("pm", 1..=12) => hour % 12 + 12,
        _ => return None,
    };
    within.checked_add(Duration::from_hours(hour)).ok()
}

/// "PT26H30M", "P1DT2H", "26:30:00", or "1 days 02:30:00" as pandas and Python print it.
fn duration(cell: &str) -> Option<Duration> {
    if cell.trim_start_matches('-').starts_with('P') {
        let span: jiff::Span = cell.parse().ok()?;
        return span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok();
    }
    let (days, rest) = match cell.split_once(" day") {
        Some((days, rest)) => (days.parse::<i32>().ok()?, rest.trim_start_matches(['s', ',', ' ', '+'])),
        None => (0, cell),
    };
    let (hours, within) = clock(rest.strip_prefix('-').unwrap_or(rest))?;
    let length = Duration::from_hours(hours) + within.duration_since(Time::midnight());
    Some(Duration::from_hours(24 * i64::from(days)) + if rest.starts_with('-') { -length } else { length })
}

fn digits<T: FromStr>(field: &str, length: RangeInclusive<usize>) -> Option<T> {
    (length.contains(&field.len()) && field.bytes().all(|byte| byte.is_ascii_digit())).then(|| field.parse().ok())?
}
