//! Numbers in words, from CLDR's spell-out rules, and ordinals in digits.

use smol_str::SmolStr;

use crate::Locale;

/// The gender with which a number word agrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gender {
    /// German "ein", Spanish "un".
    Masculine,
    /// German "eine", Spanish "una".
    Feminine,
    /// Swedish "ett", Polish "jedno".
    Neuter,
}

impl Locale {
    /// A number in words. Without a gender it is as in counting aloud. `None` if CLDR has no rules for the language.
    pub fn words(&self, number: i64, is_ordinal: bool, gender: Option<Gender>) -> Option<SmolStr> {
        self.caches().words.get((number, is_ordinal, gender), || {
            let series = if is_ordinal { "ordinal" } else { "cardinal" };
            let own = match gender {
                None if is_ordinal => "ordinal".into(),
                None => "numbering".into(),
                Some(Gender::Masculine) => format!("{series}-masculine"),
                Some(Gender::Feminine) => format!("{series}-feminine"),
                Some(Gender::Neuter) => format!("{series}-neuter"),
            };
            let others = ["", "-reale", "-common", "-masculine"].map(|variant| format!("{series}{variant}"));
            let spell =
                |rules: &String| intl::spellout::spell_rule_set(self.language(), &format!("spellout-{rules}"), number);
            // The rules mark the joints of compounds with soft hyphens, which nobody types.
            let words = std::iter::once(&own).chain(&others).find_map(spell)?.replace('\u{ad}', "");
            (!words.contains(|c: char| c.is_ascii_digit())).then_some(words)
        })
    }

    /// Appends an ordinal in digits: "21st", "3.", "1re".
    pub fn write_nth(&self, number: i64, gender: Option<Gender>, out: &mut String) -> Option<()> {
        let suffix = self.ordinal_suffix(number)?;
        out.push_str(itoa::Buffer::new().format(number));
        out.push_str(match (gender, suffix.as_str()) {
            (Some(Gender::Feminine), "º") => "ª",
            (Some(Gender::Feminine), ".º") => ".ª",
            (Some(Gender::Feminine), "er") => "re",
            (_, suffix) => suffix,
        });
        Some(())
    }

    /// Whether only the first of a month is an ordinal, as in French "1er mars" and "2 mars".
    pub(super) fn first_is_special(&self) -> bool {
        [2, 21].into_iter().all(|other| self.ordinal_suffix(other) != self.ordinal_suffix(1))
    }

    fn ordinal_suffix(&self, number: i64) -> Option<SmolStr> {
        let like = if number < 100 { number } else { 100 + number % 100 };
        self.caches().suffixes.get((like >= 0).then_some(like)?, || {
            let written = intl::number::format_ordinal(self.language(), like);
            // The library answers in English for languages that it lacks. Most of those write a full stop.
            let suffix = written.trim_start_matches(char::is_numeric);
            let is_english = ["st", "nd", "rd", "th"].contains(&suffix);
            (suffix.len() < written.len()).then(|| if is_english && !self.is_english() { "." } else { suffix }.into())
        })
    }
}
