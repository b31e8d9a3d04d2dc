//! Writing values as a language does. Each file adds its methods to [`Locale`](crate::Locale), and each method appends
//! to the caller's buffer.

mod calendar;
mod case;
mod digits;
mod english;
mod list;
mod memo;
mod scale;
mod sound;
mod units;
mod words;

use std::sync::OnceLock;

pub use calendar::{Moment, unknown_pattern_letter};
pub use digits::{Digits, rounded};
pub use scale::Scale;
pub use sound::Sound;
pub use units::{DurationStyle, TimeUnit};
pub use words::Gender;

use memo::Memo;

/// What a locale has looked up in CLDR so far.
#[derive(Default)]
pub(crate) struct Caches {
    marks: OnceLock<digits::Marks>,
    /// The long words for scales, then the short ones.
    scales: [OnceLock<scale::Words>; 2],
    calendar: calendar::Names,
    list: OnceLock<Option<icu_list::ListFormatter>>,
    words: Memo<(i64, bool, Option<Gender>)>,
    suffixes: Memo<i64>,
    /// By the noun, and by whether its plural is wanted.
    nouns: Memo<(smol_str::SmolStr, bool)>,
    /// By the code, and by whether the amount is negative.
    currencies: Memo<(smol_str::SmolStr, bool)>,
    units: Memo<(i64, TimeUnit, bool)>,
}
