//! Capitals and small letters, by the rules of the language: Turkish "İrmik", Dutch "IJssel".

use icu_casemap::options::{TitlecaseOptions, TrailingCase};
use icu_casemap::{CaseMapper, TitlecaseMapper};

use crate::Locale;

impl Locale {
    /// Whether the text changes case as in English, which is much faster.
    fn is_plain_ascii(&self, text: &str) -> bool {
        text.is_ascii() && !matches!(self.language(), "tr" | "az" | "nl")
    }

    /// Appends the text in small letters.
    pub fn write_lower(&self, text: &str, out: &mut String) {
        if self.is_plain_ascii(text) {
            out.extend(text.chars().map(|letter| letter.to_ascii_lowercase()));
        } else {
            out.push_str(&CaseMapper::new().lowercase_to_string(text, self.id()));
        }
    }

    /// Appends the text in capitals.
    pub fn write_upper(&self, text: &str, out: &mut String) {
        out.push_str(&CaseMapper::new().uppercase_to_string(text, self.id()));
    }

    /// Appends the text with a capital first letter, even after an opening mark. A name like "iPhone" stays as it is.
    pub fn write_cap(&self, text: &str, out: &mut String) {
        let mut letters = text.chars();
        let (Some(first), second) = (letters.next(), letters.next()) else { return };
        if first.is_uppercase() || (first.is_lowercase() && second.is_some_and(char::is_uppercase)) {
            out.push_str(text);
        } else if first.is_ascii_lowercase() && (first != 'i' || self.is_plain_ascii("i")) {
            out.push(first.to_ascii_uppercase());
            out.push_str(&text[1..]);
        } else {
            let (word, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
            let mut options = TitlecaseOptions::default();
            options.trailing_case = Some(TrailingCase::Unchanged);
            out.push_str(&TitlecaseMapper::new().titlecase_segment_to_string(word, self.id(), options));
            out.push_str(rest);
        }
    }

    /// Appends the text with a small first letter, unless its first word is like "NASA", "McCoy", "B12" or "X-ray".
    pub fn write_uncap(&self, text: &str, out: &mut String) {
        let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
        let skipped = if self.language() == "nl" && word.starts_with("IJ") { 2 } else { 1 };
        let is_letter =
            word.chars().count() == 1 && (rest.starts_with(['-', '.']) || (self.is_english() && word != "A"));
        if is_letter || word.chars().skip(skipped).any(|letter| letter.is_uppercase() || letter.is_numeric()) {
            out.push_str(word);
        } else {
            self.write_lower(word, out);
        }
        out.push_str(rest);
    }
}
