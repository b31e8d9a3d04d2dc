//! Dates, times and durations.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

pub use jiff::SignedDuration as Duration;
pub use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};

/// A day and a time as a clock showed them, perhaps with the clock's zone. It displays as in ISO 8601.
///
/// Two are equal if they are the same instant. One without a zone is taken to be in UTC.
#[derive(Clone, Debug)]
pub struct DateTime {
    pub(crate) local: jiff::civil::DateTime,
    pub(crate) offset: Option<Offset>,
    /// The zone of the IANA database, if one was named.
    pub(crate) zone: Option<TimeZone>,
}

impl DateTime {
    /// A day and a time without a zone.
    pub fn new(date: Date, time: Time) -> Self {
        Self { local: date.to_datetime(time), offset: None, zone: None }
    }

    /// The day on its own clock.
    pub fn date(&self) -> Date {
        self.local.date()
    }

    /// The time on its own clock.
    pub fn time(&self) -> Time {
        self.local.time()
    }

    /// Whether it has a zone or an offset from UTC.
    pub fn has_zone(&self) -> bool {
        self.offset.is_some()
    }

    /// The time that has passed since an earlier moment.
    pub fn since(&self, earlier: &Self) -> Duration {
        self.since_epoch() - earlier.since_epoch()
    }

    fn since_epoch(&self) -> Duration {
        let ahead = self.offset.unwrap_or(Offset::UTC).duration_since(Offset::UTC);
        self.local.duration_since(jiff::civil::DateTime::ZERO) - ahead
    }

    /// So much later, in the same zone. `None` beyond the year 9999.
    pub fn plus(&self, duration: Duration) -> Option<Self> {
        let later = Self { local: self.local.checked_add(duration).ok()?, offset: self.offset, zone: None };
        self.zone.clone().map_or(Some(later.clone()), |zone| later.shown_in(zone))
    }

    /// The same instant in a zone of the IANA database, such as `Europe/Paris` or `UTC`. `None` if it has no such zone.
    pub fn in_zone(&self, name: &str) -> Option<Self> {
        self.shown_in(if name == "UTC" { TimeZone::UTC } else { TimeZone::get(name).ok()? })
    }

    fn shown_in(&self, zone: TimeZone) -> Option<Self> {
        let instant = self.offset.unwrap_or(Offset::UTC).to_timestamp(self.local).ok()?;
        let offset = zone.to_offset(instant);
        Some(Self { local: offset.to_datetime(instant), offset: Some(offset), zone: Some(zone) })
    }
}

/// A time on the 24-hour clock, with its seconds only if it has any: `09:30`.
pub fn short_time(time: Time) -> String {
    let whole = time.to_string();
    whole.strip_suffix(":00").unwrap_or(&whole).into()
}

impl fmt::Display for DateTime {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}T{}", self.date(), short_time(self.time()))?;
        match self.offset.map(|offset| offset.seconds() / 60) {
            None => Ok(()),
            Some(0) => formatter.write_str("Z"),
            Some(minutes) => {
                let sign = if minutes < 0 { '-' } else { '+' };
                write!(formatter, "{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
            }
        }
    }
}

impl PartialEq for DateTime {
    fn eq(&self, other: &Self) -> bool {
        self.since_epoch() == other.since_epoch()
    }
}

impl Eq for DateTime {}

impl Ord for DateTime {
    fn cmp(&self, other: &Self) -> Ordering {
        self.since_epoch().cmp(&other.since_epoch())
    }
}

impl PartialOrd for DateTime {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for DateTime {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.since_epoch().hash(hasher);
    }
}
