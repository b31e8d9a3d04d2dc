//! Amounts of money and of time.

use intl::unit::{Unit, UnitWidth};

use super::Digits;
use crate::moment::Duration;
use crate::{Decimal, Locale};

/// A unit of a duration, largest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TimeUnit {
    /// 24 hours.
    Days,
    /// 60 minutes.
    Hours,
    /// 60 seconds.
    Minutes,
    /// The smallest unit that is written.
    Seconds,
}

impl TimeUnit {
    const ALL: [(&str, Self, i64, Unit); 4] = [
        ("days", Self::Days, 86_400, Unit::Day),
        ("hours", Self::Hours, 3600, Unit::Hour),
        ("minutes", Self::Minutes, 60, Unit::Minute),
        ("seconds", Self::Seconds, 1, Unit::Second),
    ];

    /// The unit with a name such as "minutes".
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| unit.0 == name).map(|unit| unit.1)
    }

    /// Its length in seconds.
    pub fn seconds(self) -> i64 {
        Self::ALL[self as usize].2
    }
}

/// How to write a duration.
#[derive(Clone, Copy, Debug)]
pub struct DurationStyle<'a> {
    /// The largest unit that is used.
    pub largest: TimeUnit,
    /// The unit in which no time at all is written: "0 minutes".
    pub zero: TimeUnit,
    /// Whether units are abbreviated.
    pub is_short: bool,
    /// What stands between the parts.
    pub separator: &'a str,
}

impl Locale {
    /// Appends a duration, rounded to the second, without the parts that are zero: "3 hours 20 minutes".
    pub fn write_duration(&self, duration: Duration, style: &DurationStyle, out: &mut String) -> Option<()> {
        let seconds = duration.round(jiff::Unit::Second).ok()?.as_secs();
        if seconds < 0 {
            out.push('-');
        }
        let mut rest = seconds.checked_abs()?;
        let width = if style.is_short { UnitWidth::Short } else { UnitWidth::Long };
        for (_, unit, size, cldr_unit) in TimeUnit::ALL {
            if (unit >= style.largest && rest >= size) || (seconds == 0 && unit == style.zero) {
                let count = rest / size;
                let look_up = || Some(intl::unit::format_unit(&self.id().to_string(), count as f64, cldr_unit, width));
                out.push_str(&self.caches().units.get((count, unit, style.is_short), look_up)?);
                rest %= size;
                out.push_str(if rest > 0 { style.separator } else { "" });
            }
        }
        Some(())
    }

    /// Appends an amount with the symbol of an ISO 4217 currency, by default with that currency's decimals.
    pub fn write_money(&self, amount: Decimal, code: &str, places: Option<u32>, out: &mut String) -> Option<()> {
        if code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        // The library takes floats, so it only writes one unit, whose digits are then replaced.
        let sample = |is_negative: bool| {
            self.caches().currencies.get((code.into(), is_negative), || {
                let one = if is_negative { -1.0 } else { 1.0 };
                Some(intl::number::format_currency(&self.id().to_string(), one, &code.to_ascii_uppercase()))
            })
        };
        let mut one = sample(false)?;
        let usual = one.chars().filter(|c| c.is_numeric()).count().checked_sub(1)?;
        let style = Digits::grouped(places.or(u32::try_from(usual).ok()));
        if style.shown(amount).0 < Decimal::ZERO {
            one = sample(true)?;
        }
        out.push_str(one.split_once(char::is_numeric)?.0);
        self.write_digits(amount.abs(), &style, out);
        out.push_str(one.rsplit_once(char::is_numeric)?.1);
        Some(())
    }
}
