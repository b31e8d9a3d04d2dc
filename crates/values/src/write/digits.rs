//! Numbers in digits.

use icu_decimal::options::GroupingStrategy;
use icu_decimal::{DecimalFormatter, DecimalFormatterPreferences};
use icu_locale::extensions::unicode::value;
use icu_plurals::PluralCategory;
use rust_decimal::RoundingStrategy::MidpointAwayFromZero;

use crate::{Decimal, Locale};

/// How to write a number in digits. The default has the decimals that the number needs, and no grouping.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digits<'a> {
    /// The number of decimals, to which the number is rounded or padded.
    pub places: Option<u32>,
    /// Whether zeros at the end of the decimals are dropped.
    pub trim: bool,
    /// The fewest digits before the decimal mark that are put in groups.
    pub group_from: Option<usize>,
    /// The mark between groups, if not the locale's.
    pub group: Option<&'a str>,
    /// The decimal mark, if not the locale's.
    pub point: Option<&'a str>,
}

impl Digits<'_> {
    /// With so many decimals, and in groups from 1,000 up.
    pub fn grouped(places: Option<u32>) -> Self {
        Self { places, group_from: Some(4), ..Self::default() }
    }

    /// The number as it is shown, and how many decimals are shown.
    pub(super) fn shown(&self, number: Decimal) -> (Decimal, u32) {
        let number = self.places.map_or(number, |places| number.round_dp_with_strategy(places, MidpointAwayFromZero));
        match self.places {
            Some(places) if !self.trim => (number, places),
            _ => {
                let trimmed = number.normalize();
                (trimmed, trimmed.scale())
            }
        }
    }
}

/// Rounds to so many decimals, or with -3 to thousands. Halves round away from zero.
pub fn rounded(number: Decimal, places: i32) -> Option<Decimal> {
    match u32::try_from(places) {
        Ok(places) => Some(number.round_dp_with_strategy(places, MidpointAwayFromZero)),
        Err(_) => {
            let step = ten_to(places.unsigned_abs())?;
            rounded(number.checked_div(step)?, 0)?.checked_mul(step)
        }
    }
}

pub(super) fn ten_to(power: u32) -> Option<Decimal> {
    Decimal::try_from_i128_with_scale(10_i128.checked_pow(power)?, 0).ok()
}

pub(super) struct Marks {
    point: String,
    group: String,
    /// The size of the groups before the last three digits: two in India.
    group_size: usize,
}

impl Locale {
    fn marks(&self) -> &Marks {
        self.caches().marks.get_or_init(|| {
            let formatter = DecimalFormatter::try_new(self.latin_digits(), GroupingStrategy::Always.into()).ok();
            let sample =
                formatter.map(|formatter| formatter.format_to_string(&for_icu(Decimal::new(12_345_675, 1), 1)));
            let parts: Vec<_> = sample.iter().flat_map(|sample| sample.split(|c: char| !c.is_ascii_digit())).collect();
            let mut marks = sample.iter().flat_map(|sample| sample.chars()).filter(|c| !c.is_ascii_digit());
            Marks {
                group: marks.next().unwrap_or(',').into(),
                point: marks.next_back().unwrap_or('.').into(),
                group_size: parts.get(1).map_or(3, |group| group.len().max(2)),
            }
        })
    }

    pub(super) fn latin_digits(&self) -> DecimalFormatterPreferences {
        let mut preferences = DecimalFormatterPreferences::from(self.id());
        preferences.numbering_system = value!("latn").try_into().ok();
        preferences
    }

    /// The mark before the decimals.
    pub fn decimal_mark(&self) -> char {
        self.marks().point.chars().next().unwrap_or('.')
    }

    /// Appends a number in digits. One that rounds to zero has no sign.
    pub fn write_digits(&self, number: Decimal, style: &Digits, out: &mut String) {
        let (number, places) = style.shown(number);
        if number.is_sign_negative() && !number.is_zero() {
            out.push('-');
        }
        let (marks, mut buffer, scale) = (self.marks(), itoa::Buffer::new(), number.scale() as usize);
        let units = number.mantissa().unsigned_abs();
        let digits = match u64::try_from(units) {
            Ok(small) => buffer.format(small),
            Err(_) => buffer.format(units),
        };
        let (mut whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
        if style.group_from.is_some_and(|least| whole.len() >= least) {
            while whole.len() > 3 {
                let (group, rest) = whole.split_at((whole.len() - 4) % marks.group_size + 1);
                out.push_str(group);
                // "1.234.5" would have one mark in two senses.
                out.push_str(style.group.unwrap_or(if style.point == Some(&marks.group) {
                    &marks.point
                } else {
                    &marks.group
                }));
                whole = rest;
            }
        }
        out.push_str(if whole.is_empty() { "0" } else { whole });
        if places > 0 {
            out.push_str(style.point.unwrap_or(&marks.point));
            out.extend(std::iter::repeat_n('0', scale - fraction.len()));
            out.push_str(fraction);
            out.extend(std::iter::repeat_n('0', places as usize - scale));
        }
    }

    /// The CLDR plural category of a number that is written with so many decimals: in English 1 is "one" and 1.0 "other".
    pub fn category(&self, number: Decimal, places: u32) -> &'static str {
        let whole = (places == 0).then(|| u64::try_from(number.abs()).ok()).flatten();
        let category = self.plurals().map(|rules| match whole {
            Some(whole) => rules.category_for(whole),
            None => rules.category_for(&for_icu(number, places)),
        });
        match category {
            Some(PluralCategory::Zero) => "zero",
            Some(PluralCategory::One) => "one",
            Some(PluralCategory::Two) => "two",
            Some(PluralCategory::Few) => "few",
            Some(PluralCategory::Many) => "many",
            Some(PluralCategory::Other) | None => "other",
        }
    }
}

/// A number's size in ICU's terms, padded to so many decimals.
pub(super) fn for_icu(number: Decimal, places: u32) -> fixed_decimal::Decimal {
    let mut size = fixed_decimal::Decimal::from(number.mantissa().unsigned_abs());
    size.multiply_pow10(-(number.scale() as i16));
    size.pad_end(-(places as i16));
    size.trim_start();
    size
}
