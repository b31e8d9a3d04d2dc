//! A workbook's numbers, dates and durations in the spellings of [`CellKind`].

use calamine::{ExcelDateTime, ExcelDateTimeType};
use sentplan_tree::CellKind;

use crate::table::Cell;

pub(super) const MILLISECONDS_IN_DAY: f64 = 86_400_000.0;

/// The days up to the end of the year 9999, past which a spreadsheet has no dates.
const DAYS: std::ops::Range<f64> = 0.0..2_958_466.0;

/// What a spreadsheet shows for a number that it cannot hold.
pub(super) fn out_of_range() -> Cell<'static> {
    Cell::error("#NUM!")
}

/// The smallest part of a time that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    Minute,
    Second,
    Millisecond,
}

/// A finite number times 10 to the power `shift`, without an exponent or trailing zeros.
///
/// A spreadsheet has 15 significant digits. Any more in a fraction are the noise of a formula, as in 0.1 + 0.2, and are
/// dropped first. So 1.005 rounds to 1.01, as it is shown, although the nearest binary number is a little less.
pub(crate) fn decimal(number: f64, shift: i32, decimals: Option<usize>) -> String {
    // Most cells are whole, and an integer is much faster to spell.
    let whole = number as i64;
    let shortest = if whole as f64 == number && number.abs() < 1e15 { whole.to_string() } else { number.to_string() };
    let fraction = shortest.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    if shift == 0 && number != 0.0 && shortest.len() <= 16 && decimals.is_none_or(|most| fraction <= most) {
        return shortest;
    }
    let scientific = if fraction == 0 { format!("{:e}", number.abs()) } else { format!("{:.14e}", number.abs()) };
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let mantissa = mantissa.replace('.', "");
    let mut digits: u128 = mantissa.parse().unwrap_or_default();
    let mut exponent = exponent.parse::<i32>().unwrap_or_default() + shift + 1 - mantissa.len() as i32;
    if let Some(last) = decimals.map(|decimals| -(decimals as i32)).filter(|&last| last > exponent) {
        digits = 10_u128.checked_pow(last.abs_diff(exponent)).map_or(0, |unit| (digits + unit / 2) / unit);
        exponent = last;
    }
    let (sign, places) = (if number < 0.0 { "-" } else { "" }, exponent.unsigned_abs() as usize);
    if digits == 0 {
        "0".to_owned()
    } else if exponent >= 0 {
        format!("{sign}{digits}{}", "0".repeat(places))
    } else {
        let padded = format!("{digits:0width$}", width = places + 1);
        let (whole, fraction) = padded.split_at(padded.len() - places);
        format!("{sign}{whole}.{fraction}").trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

pub(super) fn flag(truth: bool) -> Cell<'static> {
    Cell::typed(CellKind::Flag, if truth { "yes" } else { "no" })
}

/// The parts of a day number that are shown: its date, its time, or both.
pub(super) fn moment(days: f64, is_1904: bool, has_date: bool, time: Option<Precision>) -> Cell<'static> {
    if !DAYS.contains(&days) {
        return out_of_range();
    }
    let milliseconds = shown_milliseconds(days, time.unwrap_or(Precision::Second));
    let (days, within_day) = (milliseconds / MILLISECONDS_IN_DAY as u64, milliseconds % MILLISECONDS_IN_DAY as u64);
    let (hours, minutes, seconds) = (within_day / 3_600_000, within_day / 60_000 % 60, within_day / 1000 % 60);
    let clock = format!("{hours:02}:{minutes:02}:{seconds:02}.{:03}", within_day % 1000);
    if !has_date || days == 0 && !is_1904 && time.is_some() {
        return iso_moment(&clock);
    }
    let (year, month, day, ..) =
        ExcelDateTime::new(days as f64, ExcelDateTimeType::DateTime, is_1904).to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    iso_moment(&if time.is_some() { format!("{date}T{clock}") } else { date })
}

/// A date, a time or both in ISO 8601, without a fraction, seconds or a time of day that are zero.
pub(super) fn iso_moment(written: &str) -> Cell<'static> {
    let moment = written.trim_end_matches('Z');
    let moment = moment.strip_suffix(".000").unwrap_or(moment);
    let moment = moment.strip_suffix(":00").filter(|rest| rest.matches(':').count() == 1).unwrap_or(moment);
    let moment = moment.strip_suffix("T00:00").unwrap_or(moment);
    let kind = match (moment.contains('-'), moment.contains(':')) {
        (true, true) => CellKind::DateTime,
        (true, false) => CellKind::Date,
        (false, _) => CellKind::Time,
    };
    Cell::typed(kind, moment.to_owned())
}

pub(super) fn duration(days: f64, precision: Precision) -> Cell<'static> {
    if !DAYS.contains(&days.abs()) {
        return out_of_range();
    }
    let milliseconds = shown_milliseconds(days.abs(), precision);
    let seconds = decimal((milliseconds % 60_000) as f64, -3, None);
    let parts = [
        ((milliseconds / 3_600_000).to_string(), "H"),
        ((milliseconds / 60_000 % 60).to_string(), "M"),
        (seconds, "S"),
    ];
    let parts = parts.iter().filter(|(count, _)| count != "0").flat_map(|(count, unit)| [count.as_str(), unit]);
    let spelling = match String::from_iter(parts) {
        parts if parts.is_empty() => "PT0S".to_owned(),
        parts => format!("{}PT{parts}", if days < 0.0 { "-" } else { "" }),
    };
    Cell::typed(CellKind::Duration, spelling)
}

/// A spreadsheet rounds to the second, and then cuts off what it does not show.
fn shown_milliseconds(days: f64, precision: Precision) -> u64 {
    let seconds = (days * MILLISECONDS_IN_DAY / 1000.0).round() as u64;
    match precision {
        Precision::Minute => seconds / 60 * 60_000,
        Precision::Second => seconds * 1000,
        Precision::Millisecond => (days * MILLISECONDS_IN_DAY).round() as u64,
    }
}
