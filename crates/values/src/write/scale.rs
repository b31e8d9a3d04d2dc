//! Large numbers with a word for their scale: millions, myriads, lakhs and mebibytes.

use icu_decimal::CompactDecimalFormatter;

use super::digits::{Digits, for_icu, ten_to};
use crate::{Decimal, Locale};

/// Numbers, as digits and decimals, that between them fall in every plural category.
const PLURAL_SAMPLES: [(i64, u32); 8] = [(100, 0), (5, 0), (2, 0), (3, 0), (11, 0), (1, 0), (25, 1), (15, 1)];

/// A series of scales.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The locale's words: "8.2 billion".
    Long,
    /// The locale's abbreviations: "8.2B".
    Short,
    /// "7.2 lakh" and "4.6 crore".
    Indian,
    /// "6.5 KiB", in steps of 1,024.
    BinaryBytes,
    /// "6.7 kB", in steps of 1,000.
    DecimalBytes,
}

/// A locale's scales, smallest first.
pub(super) struct Words(Vec<(Decimal, Vec<Affixes>)>);

/// What stands around the digits in one plural category.
struct Affixes {
    category: &'static str,
    before: String,
    after: String,
}

impl Locale {
    /// Appends a number in the largest scale that it reaches once it is rounded, so 999,960 is "1.0 million".
    pub fn write_scaled(&self, number: Decimal, scale: Scale, style: &Digits, out: &mut String) -> Option<()> {
        let series =
            |step: i64, names: &'static [&str]| (1..).map(move |power| Decimal::from(step.pow(power))).zip(names);
        let (scaled, name) = match scale {
            Scale::Long | Scale::Short => return self.write_compact(number, scale == Scale::Short, style, out),
            Scale::Indian => reduce(number, [(100_000.into(), &" lakh"), (10_000_000.into(), &" crore")], style)?,
            Scale::BinaryBytes => reduce(number, series(1024, &[" KiB", " MiB", " GiB", " TiB", " PiB"]), style)?,
            Scale::DecimalBytes => reduce(number, series(1000, &[" kB", " MB", " GB", " TB", " PB"]), style)?,
        };
        self.write_digits(scaled, &Digits { trim: style.trim || name.is_none(), ..*style }, out);
        out.push_str(name.unwrap_or(if scale == Scale::Indian { &"" } else { &" B" }));
        Some(())
    }

    fn write_compact(&self, number: Decimal, is_short: bool, style: &Digits, out: &mut String) -> Option<()> {
        let Words(scales) = self.caches().scales[usize::from(is_short)].get_or_init(|| self.scale_words(is_short));
        let (scaled, affixes) = reduce(number, scales.iter().map(|(size, affixes)| (*size, affixes)), style)?;
        let Some(affixes) = affixes else {
            self.write_digits(scaled, &Digits { trim: true, ..*style }, out);
            return Some(());
        };
        let affixes = if let [only] = affixes.as_slice() {
            only
        } else {
            let (shown, places) = style.shown(scaled);
            let category = self.category(shown, places);
            affixes.iter().find(|affixes| affixes.category == category).or(affixes.first())?
        };
        out.push_str(&affixes.before);
        self.write_digits(scaled, style, out);
        out.push_str(&affixes.after);
        Some(())
    }

    fn scale_words(&self, is_short: bool) -> Words {
        let new = if is_short { CompactDecimalFormatter::try_new_short } else { CompactDecimalFormatter::try_new_long };
        let Ok(formatter) = new(self.id().into(), Default::default()) else { return Words(Vec::new()) };
        let scale = |power: u8| {
            let mut all: Vec<Affixes> = Vec::new();
            for (digits, places) in PLURAL_SAMPLES {
                let sample = Decimal::new(digits, places);
                let Ok(written) =
                    formatter.format_with_exponent(&for_icu(sample, places), power).map(|it| it.to_string())
                else {
                    continue;
                };
                let written = written.replace('\u{a0}', " ");
                let around = written.split_once(char::is_numeric).zip(written.rsplit_once(char::is_numeric));
                if let Some(((before, _), (_, after))) = around.filter(|_| written.contains(char::is_alphabetic)) {
                    all.push(Affixes {
                        category: self.category(sample, places),
                        before: before.into(),
                        after: after.into(),
                    });
                }
            }
            if all.windows(2).all(|pair| (&pair[0].before, &pair[0].after) == (&pair[1].before, &pair[1].after)) {
                all.truncate(1);
            }
            ten_to(power.into()).zip((!all.is_empty()).then_some(all))
        };
        Words((3..=16).filter_map(scale).collect())
    }

    /// Appends a whole number in groups of ten thousand, as Chinese, Japanese and Korean do: "7億800万".
    pub fn write_myriads(&self, number: Decimal, out: &mut String) -> Option<()> {
        let is_traditional = self.id().script.is_some_and(|script| script.as_str() == "Hant")
            || self.id().region.is_some_and(|region| ["TW", "HK", "MO"].contains(&region.as_str()));
        let names = match self.language() {
            "ko" => ["조 ", "억 ", "만 ", ""],
            "zh" if is_traditional => ["兆", "億", "萬", ""],
            "zh" => ["兆", "亿", "万", ""],
            _ => ["兆", "億", "万", ""],
        };
        let whole = i64::try_from(number).ok().filter(|_| number.is_integer())?;
        if whole <= 0 {
            out.push(if whole == 0 { '0' } else { '-' });
        }
        let mut rest = whole.unsigned_abs();
        for (name, size) in names.into_iter().zip([1_000_000_000_000, 100_000_000, 10_000, 1]) {
            if rest >= size {
                out.push_str(itoa::Buffer::new().format(rest / size));
                rest %= size;
                out.push_str(if rest == 0 { name.trim_end() } else { name });
            }
        }
        Some(())
    }
}

/// The number in units of the largest scale that it reaches once it is rounded, and that scale's name.
fn reduce<T>(
    number: Decimal,
    scales: impl IntoIterator<Item = (Decimal, T)>,
    style: &Digits,
) -> Option<(Decimal, Option<T>)> {
    let (mut unit, mut name, size) = (Decimal::ONE, None, number.abs());
    for (next, next_name) in scales {
        let is_reached = size >= next || (size + size >= next && style.shown(size / unit).0.checked_mul(unit)? >= next);
        if !is_reached {
            break;
        }
        (unit, name) = (next, Some(next_name));
    }
    Some((number.checked_div(unit)?, name))
}
