//! A language, and the CLDR data for it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use icu_locale::subtags::Language;
use icu_locale::{LanguageIdentifier, LocaleCanonicalizer, LocaleExpander, TransformResult, langid};
use icu_plurals::{PluralCategory, PluralRules};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::figures::Names;
use crate::form::{Calendar, Numerals, Spellings};
use crate::list::Separators;
use crate::write::Caches;
use crate::{Form, Number, Value, sound};

/// The conventions of a language and region. It is cheap to clone, and is stored as its tag.
#[derive(Clone)]
pub struct Locale(Arc<Tables>);

/// Each table is built when it is first needed.
struct Tables {
    tag: Option<String>,
    id: LanguageIdentifier,
    plurals: Option<PluralRules>,
    numerals: OnceLock<Numerals>,
    spellings: OnceLock<Spellings>,
    calendars: OnceLock<Vec<Calendar>>,
    separators: OnceLock<Separators>,
    names: OnceLock<Names>,
    caches: Caches,
}

/// A tag that names no language in CLDR.
#[derive(Clone, Debug, thiserror::Error)]
#[error("unknown language {tag:?}: {}", match .suggestion {
    Some(suggestion) => format!("did you mean \"{suggestion}\"?"),
    None => "give a BCP 47 tag such as \"en-GB\", \"de\" or \"pt-BR\"".into(),
})]
pub struct UnknownLanguage {
    tag: String,
    suggestion: Option<String>,
}

impl Locale {
    /// The locale of a BCP 47 tag such as `en-GB` or `pt_BR`. Without a tag, it has English data.
    pub fn new(tag: Option<&str>) -> Result<Self, UnknownLanguage> {
        let Some(tag) = tag else { return Ok(Self::default()) };
        let hyphenated = tag.replace('_', "-");
        let language = hyphenated.split('-').next().unwrap_or_default();
        match canonical(&hyphenated) {
            Some(id) if id.language.as_str().eq_ignore_ascii_case(language) => Ok(Self::of(Some(tag), id)),
            alias => {
                let suggestion = alias.or_else(|| guess(language)).map(|id| id.to_string());
                Err(UnknownLanguage { tag: tag.into(), suggestion })
            }
        }
    }

    /// Like [`Locale::new`], but a tag that is refused gives the default.
    pub fn or_default(tag: Option<&str>) -> Self {
        Self::new(tag).unwrap_or_default()
    }

    fn of(tag: Option<&str>, id: LanguageIdentifier) -> Self {
        Self(Arc::new(Tables {
            tag: tag.map(String::from),
            plurals: PluralRules::try_new_cardinal((&id).into()).ok(),
            id,
            numerals: OnceLock::new(),
            spellings: OnceLock::new(),
            calendars: OnceLock::new(),
            separators: OnceLock::new(),
            names: OnceLock::new(),
            caches: Caches::default(),
        }))
    }

    /// The CLDR plural category of a number's size, by its digits as given: in English 1 is "one" and 1.0 "other".
    pub fn plural_category(&self, n: &Number) -> &'static str {
        match self.0.plurals.as_ref().map(|rules| rules.category_for(&n.size())) {
            Some(PluralCategory::Zero) => "zero",
            Some(PluralCategory::One) => "one",
            Some(PluralCategory::Two) => "two",
            Some(PluralCategory::Few) => "few",
            Some(PluralCategory::Many) => "many",
            Some(PluralCategory::Other) | None => "other",
        }
    }

    /// Whether the words start with a vowel: by sound in English, and elsewhere by the first letter, with a figure
    /// spelled out.
    pub fn starts_with_vowel(&self, written: &str) -> bool {
        let written = written.trim_start_matches(|c: char| !c.is_alphanumeric());
        if self.is_english() {
            return sound::takes_an(written);
        }
        self.spellings().read_start(written).unwrap_or(written).starts_with(sound::is_vowel)
    }

    /// The name of a date's day of the week.
    pub fn weekday(&self, value: &Value) -> Option<String> {
        self.write(value, &Form::WEEKDAY)
    }

    /// If a word is an article that changes with the sound after it, its form before `next`. Only English has one.
    pub fn fit_article(&self, word: &str, next: &str) -> Option<&'static str> {
        (self.is_english() && matches!(word, "a" | "an")).then(|| if self.starts_with_vowel(next) { "an" } else { "a" })
    }

    /// A word as it stands after a count of one, if the locale data tells. Only English does.
    pub fn singular(&self, word: &str) -> Option<String> {
        let singular = self.is_english().then(|| pluralizer::pluralize(word, 1, false))?;
        Some(if word.len() > 3 && pluralizer::pluralize(&singular, 2, false) == word {
            singular
        } else {
            word.to_owned()
        })
    }

    /// The plural of a noun, or of the last word of several. Only English has them.
    pub fn plural(&self, noun: &str) -> Option<String> {
        let (before, last) = noun.split_at(noun.rfind(' ').map_or(0, |space| space + 1));
        if !self.is_english() || !last.ends_with(char::is_alphabetic) {
            return None;
        }
        // The library would give "TVS".
        let initials = !last.contains(char::is_lowercase) && last.len() <= 4;
        Some(if initials { format!("{noun}s") } else { before.to_owned() + &pluralizer::pluralize(last, 2, false) })
    }

    /// Every way of writing a number, date or time. Several forms may give the same string.
    ///
    /// A choice that this value cannot show, such as the grouping of 7, is listed only in its usual setting.
    pub fn forms(&self, value: &Value) -> Vec<(Form, String)> {
        Form::candidates(value, self).into_iter().filter_map(|form| Some((form, self.write(value, &form)?))).collect()
    }

    /// The value in one form, or `None` if the form cannot write it.
    pub fn write(&self, value: &Value, form: &Form) -> Option<String> {
        form.write(value, self)
    }

    /// The byte ranges in running text of numbers, number words from two up, and the names of months and weekdays.
    pub fn figures(&self, text: &str) -> Vec<Range<usize>> {
        self.0.names.get_or_init(|| Names::new(self)).figures(text, self.numerals().groups_by_spaces())
    }

    /// The code of its language, without the region: "en" for `en-GB`.
    pub fn language(&self) -> &str {
        self.0.id.language.as_str()
    }

    pub(crate) fn id(&self) -> &LanguageIdentifier {
        &self.0.id
    }

    pub(crate) fn plurals(&self) -> Option<&PluralRules> {
        self.0.plurals.as_ref()
    }

    pub(crate) fn caches(&self) -> &Caches {
        &self.0.caches
    }

    pub(crate) fn is_english(&self) -> bool {
        self.0.id.language.as_str() == "en"
    }

    pub(crate) fn numerals(&self) -> &Numerals {
        self.0.numerals.get_or_init(|| Numerals::new(&self.0.id, self))
    }

    pub(crate) fn spellings(&self) -> &Spellings {
        self.0.spellings.get_or_init(|| Spellings::new(self.0.id.language))
    }

    /// The locale's own calendar first. English texts of any region use both orders of day and month.
    pub(crate) fn calendars(&self) -> &[Calendar] {
        self.0.calendars.get_or_init(|| {
            let others =
                [langid!("en-GB"), langid!("en")].into_iter().filter(|id| self.is_english() && *id != self.0.id);
            [self.0.id.clone()].into_iter().chain(others).filter_map(|id| Calendar::new(&id)).collect()
        })
    }

    pub(crate) fn separators(&self) -> &Separators {
        self.0.separators.get_or_init(|| Separators::of_locale(&self.0.id))
    }
}

/// The preferred form of a tag whose language CLDR knows.
fn canonical(tag: &str) -> Option<LanguageIdentifier> {
    let mut locale = tag.parse().ok()?;
    LocaleCanonicalizer::new_common().canonicalize(&mut locale);
    let language = locale.id.language;
    // The table of common languages leaves out some that have plural rules, such as "nb".
    let known = LocaleExpander::new_common().maximize(&mut language.into()) == TransformResult::Modified
        || PluralRules::try_new_cardinal((&locale.id).into()).is_ok_and(|rules| rules.categories().count() > 1);
    (known && language != Language::UNKNOWN).then_some(locale.id)
}

/// The language of a country code, or of a name: most names start with a three-letter code of their language.
fn guess(word: &str) -> Option<LanguageIdentifier> {
    if word.len() > 2 {
        return canonical(word.get(..3)?);
    }
    let mut id = LanguageIdentifier::from((Language::UNKNOWN, None, Some(word.parse().ok()?)));
    (LocaleExpander::new_common().maximize(&mut id) == TransformResult::Modified).then(|| id.language.into())
}

impl Default for Locale {
    fn default() -> Self {
        static NO_LANGUAGE: OnceLock<Locale> = OnceLock::new();
        NO_LANGUAGE.get_or_init(|| Self::of(None, langid!("en"))).clone()
    }
}

impl fmt::Debug for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Locale").field(&self.0.tag).finish()
    }
}

impl Serialize for Locale {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.tag.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Locale {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::or_default(Option::<String>::deserialize(deserializer)?.as_deref()))
    }
}
