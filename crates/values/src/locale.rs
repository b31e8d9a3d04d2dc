//! A language, and the CLDR data for it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use icu_locale::subtags::Language;
use icu_locale::{LanguageIdentifier, LocaleCanonicalizer, LocaleExpander, TransformResult, langid};
use icu_plurals::PluralRules;

use crate::write::Caches;

/// The conventions of a language and region. Its clones share what it has looked up, also between threads.
#[derive(Clone)]
pub struct Locale(Arc<Tables>);

struct Tables {
    id: LanguageIdentifier,
    plurals: Option<PluralRules>,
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
            Some(id) if id.language.as_str().eq_ignore_ascii_case(language) => Ok(Self::of(id)),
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

    fn of(id: LanguageIdentifier) -> Self {
        let plurals = PluralRules::try_new_cardinal((&id).into()).ok();
        Self(Arc::new(Tables { id, plurals, caches: Caches::default() }))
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
        self.language() == "en"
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
        NO_LANGUAGE.get_or_init(|| Self::of(langid!("en"))).clone()
    }
}

impl fmt::Debug for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Locale({})", self.0.id)
    }
}

#[cfg(test)]
mod tests {
    use super::Locale;

    #[test]
    fn an_unknown_tag_suggests_the_right_one() {
        for tag in ["en-GB", "pt_BR", "EN", "no", "nb", "zh-Hant", "cy", "mt", "eo"] {
            assert!(Locale::new(Some(tag)).is_ok(), "{tag}");
        }
        let suggestion = |tag| Locale::new(Some(tag)).unwrap_err().suggestion.unwrap_or_default();
        assert_eq!(
            ["cz", "ces", "german", "Portuguese", "dk", "jp"].map(suggestion),
            ["cs", "cs", "de", "pt", "da", "ja"]
        );
        assert_eq!(["xx", "und", "é", ""].map(suggestion), [""; 4]);
    }
}
