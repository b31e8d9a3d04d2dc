//! Which counts take the same words.

use fixed_decimal::Decimal;
use icu_plurals::{PluralCategory, PluralRules};

/// The CLDR plural rules of a model's language. Without one, only 1 is told apart.
pub(crate) struct Plurals(Option<PluralRules>);

impl Plurals {
    /// Fails if the language is not a BCP 47 tag.
    pub fn new(language: Option<&str>) -> Option<Self> {
        let Some(language) = language else { return Some(Self(None)) };
        let locale: icu_locale_core::Locale = language.parse().ok()?;
        Some(Self(Some(PluralRules::try_new_cardinal(locale.into()).ok()?)))
    }

    /// For a language that has passed [`Self::new`].
    pub fn of(language: Option<&str>) -> Self {
        Self::new(language).unwrap_or(Self(None))
    }

    pub fn category(&self, number: &str) -> PluralCategory {
        match (&self.0, number.parse::<Decimal>()) {
            (Some(rules), Ok(number)) => rules.category_for(&number),
            _ if number.trim_start_matches('-') == "1" => PluralCategory::One,
            _ => PluralCategory::Other,
        }
    }
}
