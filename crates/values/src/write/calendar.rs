//! Dates and times in the patterns of UTS 35, such as `d MMMM y` and `HH:mm z`.
//!
//! ICU supplies the names and the locale's own patterns, once. The fields are written here, which is several times
//! faster than ICU's formatter and needs no cache of patterns.

use std::fmt::Write;
use std::sync::OnceLock;

use icu_calendar::Gregorian;
use icu_datetime::fieldsets::enums::CompositeDateTimeFieldSet;
use icu_datetime::fieldsets::{T, YMD, YMDE};
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use icu_datetime::{FixedCalendarDateTimeFormatter, input};
use writeable::TryWriteable;

use crate::Locale;
use crate::moment::{Date, DateTime, Duration, Time};

/// The letters of the fields that have names.
const NAMED: &str = "MLEcaBG";
const LETTERS: &str = "GyYuQqMLwdDEcaBhHKkmsSzvVOZXx";
const STANDARD: [&str; 4] = ["full", "long", "medium", "short"];

/// What a pattern can write.
#[derive(Clone, Copy, Debug)]
pub enum Moment<'a> {
    /// A day, whose time is midnight.
    Date(Date),
    /// A time of day.
    Time(Time),
    /// A day and a time.
    DateTime(&'a DateTime),
    /// A length of time, whose hours may pass 23.
    Duration(Duration),
}

#[derive(Default)]
pub(super) struct Names {
    /// By letter, and by width: abbreviated, wide or narrow.
    names: [[OnceLock<Option<Vec<String>>>; 3]; NAMED.len()],
    /// The locale's own patterns for dates, then for times.
    patterns: [[OnceLock<Option<String>>; STANDARD.len()]; 2],
}

enum Piece<'a> {
    Literal(&'a str),
    Field(char, usize),
}

fn pieces(pattern: &str) -> impl Iterator<Item = Piece<'_>> {
    let (mut rest, mut is_quoted) = (pattern, false);
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let length = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let (piece, length) = match first {
            '\'' if rest.starts_with("''") => (Piece::Literal("'"), 2),
            '\'' => {
                is_quoted = !is_quoted;
                (Piece::Literal(""), 1)
            }
            _ if first.is_ascii_alphabetic() && !is_quoted => {
                let width = length(&|c| c != first);
                (Piece::Field(first, width), width)
            }
            _ => {
                let length = length(&|c| c == '\'' || (c.is_ascii_alphabetic() && !is_quoted));
                (Piece::Literal(&rest[..length]), length)
            }
        };
        rest = &rest[length..];
        Some(piece)
    })
}

/// The first letter of a pattern that is neither a field nor in quotes.
pub fn unknown_pattern_letter(pattern: &str) -> Option<char> {
    pieces(pattern).filter(|_| !STANDARD.contains(&pattern)).find_map(|piece| match piece {
        Piece::Field(letter, _) if !LETTERS.contains(letter) => Some(letter),
        _ => None,
    })
}

impl Locale {
    /// Appends a moment in a pattern, or in the locale's own that is called "full", "long", "medium" or "short".
    /// `None` if the moment lacks a field of the pattern.
    pub fn write_moment(&self, moment: Moment, pattern: &str, is_time: bool, out: &mut String) -> Option<()> {
        let pattern = match STANDARD.iter().position(|name| *name == pattern) {
            Some(length) => self.caches().calendar.patterns[usize::from(is_time)][length]
                .get_or_init(|| self.standard_pattern(is_time, pattern))
                .as_deref()?,
            None => pattern,
        };
        let has_hours = matches!(moment, Moment::Duration(_)) && pattern.contains(['H', 'h']);
        pieces(pattern).try_for_each(|piece| match (piece, moment) {
            (Piece::Literal(words), _) => out.write_str(words).ok(),
            (Piece::Field(letter @ ('z' | 'v' | 'V' | 'O' | 'Z' | 'X' | 'x'), width), Moment::DateTime(moment)) => {
                write_zone(moment, letter, width, out)
            }
            (Piece::Field(letter, width), Moment::Duration(length)) => {
                let seconds = (!length.is_negative()).then_some(length.as_secs())?;
                let minutes = if has_hours { seconds / 60 % 60 } else { seconds / 60 };
                let number = [('H', seconds / 3600), ('h', seconds / 3600), ('m', minutes), ('s', seconds % 60)];
                padded(number.into_iter().find(|(known, _)| *known == letter)?.1, width, out)
            }
            (Piece::Field(letter, width), Moment::Time(time)) => self.write_time_field(time, letter, width, out),
            (Piece::Field(letter, width), Moment::Date(date)) => {
                self.write_field(date, Time::midnight(), letter, width, out)
            }
            (Piece::Field(letter, width), Moment::DateTime(it)) => {
                self.write_field(it.date(), it.time(), letter, width, out)
            }
        })
    }

    fn write_field(&self, date: Date, time: Time, letter: char, width: usize, out: &mut String) -> Option<()> {
        let number: i64 = match (letter, width) {
            ('y' | 'Y', 2) => (date.year() % 100).into(),
            // Whoever writes "YYYY" means the year, not that of the week.
            ('y' | 'Y' | 'u', _) => date.year().into(),
            ('Q' | 'q', ..=2) => ((date.month() + 2) / 3).into(),
            ('M' | 'L', ..=2) => date.month().into(),
            ('M' | 'L', _) => return self.write_name(letter, width, date.month() - 1, out),
            ('E' | 'c', _) => return self.write_name(letter, width, date.weekday().to_monday_zero_offset(), out),
            ('G', _) => return self.write_name(letter, width, 0, out),
            ('d', 3) if date.day() == 1 || !self.first_is_special() => {
                return self.write_nth(date.day().into(), None, out);
            }
            ('d', 3) => return padded(date.day().into(), 1, out),
            ('d', _) => date.day().into(),
            ('D', _) => date.day_of_year().into(),
            ('w', _) => date.iso_week_date().week().into(),
            _ => return self.write_time_field(time, letter, width, out),
        };
        padded(number, width, out)
    }

    fn write_time_field(&self, time: Time, letter: char, width: usize, out: &mut String) -> Option<()> {
        let number = match letter {
            'H' => time.hour(),
            'h' => (time.hour() + 11) % 12 + 1,
            'K' => time.hour() % 12,
            'k' => (time.hour() + 23) % 24 + 1,
            'm' => time.minute(),
            's' => time.second(),
            'S' => return out.write_str(format!("{:09}", time.subsec_nanosecond()).get(..width)?).ok(),
            'a' | 'B' => return self.write_name(letter, width, time.hour(), out),
            _ => return None,
        };
        padded(number.into(), width, out)
    }

    /// `index` counts months from January, days from Monday, or hours from midnight.
    fn write_name(&self, letter: char, width: usize, index: i8, out: &mut String) -> Option<()> {
        let width = width.clamp(3, 5);
        let names = self.caches().calendar.names[NAMED.find(letter)?][width - 3].get_or_init(|| {
            let pattern: DateTimePattern = letter.to_string().repeat(width).parse().ok()?;
            let mut names =
                FixedCalendarDateTimeNames::<Gregorian, CompositeDateTimeFieldSet>::try_new(self.id().into()).ok()?;
            let formatter = names.include_for_pattern(&pattern).ok()?;
            let name = |index: u8| {
                // March 2027 starts on a Monday.
                let sample = if matches!(letter, 'M' | 'L') {
                    sample(index % 12 + 1, 1, 0)
                } else {
                    sample(3, index + 1, index)
                };
                Some(with_plain_spaces(&formatter.format(&sample?).try_write_to_string().ok()?))
            };
            (0..24).map(name).collect()
        });
        out.write_str(names.as_ref()?.get(usize::try_from(index).ok()?)?).ok()
    }

    fn standard_pattern(&self, is_time: bool, name: &str) -> Option<String> {
        let sample = sample(3, 4, 15)?;
        macro_rules! pattern {
            ($fields:expr) => {
                FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new(self.id().into(), $fields)
                    .ok()?
                    .format(&sample)
                    .pattern()
                    .to_string()
            };
        }
        Some(with_plain_spaces(&match (is_time, name) {
            (false, "full") => pattern!(YMDE::long()),
            (false, "long") => pattern!(YMD::long()),
            (false, "medium") => pattern!(YMD::medium()),
            (false, _) => pattern!(YMD::short()),
            (true, "short") => pattern!(T::hm()),
            (true, _) => pattern!(T::hms()),
        }))
    }
}

fn sample(month: u8, day: u8, hour: u8) -> Option<input::DateTime<Gregorian>> {
    let date = input::Date::try_new_gregorian(2027, month, day).ok()?;
    Some(input::DateTime { date, time: input::Time::try_new(hour, 30, 0, 0).ok()? })
}

fn with_plain_spaces(text: &str) -> String {
    text.replace(['\u{a0}', '\u{202f}'], " ")
}

fn padded(number: i64, width: usize, out: &mut String) -> Option<()> {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    out.extend(std::iter::repeat_n('0', width.saturating_sub(digits.len())));
    out.write_str(digits).ok()
}

fn write_zone(moment: &DateTime, letter: char, width: usize, out: &mut String) -> Option<()> {
    let offset = moment.offset?;
    let (sign, minutes) = (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
    let (hours, minutes) = (minutes / 60, minutes % 60);
    if let (Some(zone), 'z' | 'v' | 'V') = (&moment.zone, letter) {
        let info = zone.to_offset_info(offset.to_timestamp(moment.local).ok()?);
        let name = if letter == 'V' { zone.iana_name()? } else { info.abbreviation() };
        // Where no abbreviation is in use, the database has one like "+03".
        if name.starts_with(char::is_alphabetic) {
            return out.write_str(name).ok();
        }
    }
    let base = if matches!(letter, 'O' | 'Z') { "GMT" } else { "UTC" };
    match (letter, width) {
        ('X', _) | ('Z', 5) if offset.is_zero() => write!(out, "Z"),
        ('X' | 'x', 1) if minutes == 0 => write!(out, "{sign}{hours:02}"),
        ('X' | 'x', 3 | 5) | ('Z', 5) => write!(out, "{sign}{hours:02}:{minutes:02}"),
        ('X' | 'x', _) | ('Z', ..=3) => write!(out, "{sign}{hours:02}{minutes:02}"),
        _ if offset.is_zero() => write!(out, "{base}"),
        (_, 4) => write!(out, "{base}{sign}{hours:02}:{minutes:02}"),
        _ if minutes == 0 => write!(out, "{base}{sign}{hours}"),
        _ => write!(out, "{base}{sign}{hours}:{minutes:02}"),
    }
    .ok()
}
