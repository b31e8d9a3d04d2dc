//! How a word starts and ends, and the endings that depend on it.

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use super::english::takes_an;
use crate::Locale;

/// The last word of a number in languages whose endings need it, and whose number words the library lacks: for each
/// last digit, for each of the tens, and for two or more zeros.
const LAST_WORDS: [(&str, &str, &str, &str); 2] = [
    ("ko", "영 일 이 삼 사 오 육 칠 팔 구", "십 십 십 십 십 십 십 십 십", "백 천 만 만 만 만 억 억 억 억 조 조 조 조"),
    (
        "tr",
        "sıfır bir iki üç dört beş altı yedi sekiz dokuz",
        "on yirmi otuz kırk elli altmış yetmiş seksen doksan",
        "yüz bin bin bin milyon milyon milyon milyar milyar milyar trilyon trilyon trilyon",
    ),
];

/// How a word ends. Korean particles go by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    /// In a vowel.
    Vowel,
    /// In "l" or ㄹ.
    L,
    /// In another consonant.
    Consonant,
}

/// What follows the h of French words that are said as if they began with a consonant: "le haricot", but "l'huile".
const ASPIRATED: &[&str] = &[
    "ac", "ai", "all", "alt", "am", "an", "arc", "ard", "are", "arg", "ari", "arn", "arp", "as", "au", "av", "ay",
    "ât", "enn", "ern", "ers", "eurt", "ériss", "éron", "éros", "êtr", "ib", "id", "ié", "ip-", "iss", "it", "ob",
    "oc", "old", "oll", "omard", "ong", "ont", "oq", "ord", "ors", "ot", "ou", "ub", "uée", "uit", "url", "ut",
];

/// Whether a letter is a vowel, whatever its case and accent.
pub(super) fn is_vowel(letter: char) -> bool {
    let base = letter.to_lowercase().nfd().next();
    letter != 'й' && base.is_some_and(|base| "aeiouœæøıəαεηιουωаеиоуыэюяіє".contains(base))
}

impl Locale {
    /// Whether the words start with a vowel: by sound in English, and elsewhere by the first letter, with a figure
    /// spelled out.
    pub fn vowel_first(&self, written: &str) -> bool {
        let written = written.trim_start_matches(|c: char| !c.is_alphanumeric());
        if self.is_english() {
            return takes_an(written);
        }
        let spoken = self.read_start(written);
        let spoken = spoken.as_deref().unwrap_or(written);
        match (self.language(), spoken.strip_prefix(['h', 'H'])) {
            ("fr", Some(rest)) => !ASPIRATED.iter().any(|start| rest.to_lowercase().starts_with(start)),
            ("it" | "ca", Some(rest)) => rest.starts_with(is_vowel),
            _ => spoken.starts_with(is_vowel),
        }
    }

    /// Words that start as the digits at the start of a text do when they are read aloud.
    fn read_start(&self, text: &str) -> Option<SmolStr> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let is_grouped = rest.chars().skip(1).take_while(char::is_ascii_digit).count() == 3;
        let first_group: i64 = digits.get(..(digits.len() + 2) % 3 + 1)?.parse().ok()?;
        let number = match first_group {
            // A thousand is taken to start as a hundred does, with a word for one or without.
            1 if is_grouped || digits.len() > 3 => 100,
            100..200 => 100,
            200.. => first_group / 100,
            _ => first_group,
        };
        self.words(number, rest.starts_with(['º', 'ª', '°']), None)
    }

    /// The end of the text in small letters and as it is read aloud: without closing marks, and a figure in words.
    fn read_end(&self, text: &str) -> String {
        let text = text.trim_end_matches(|c: char| !c.is_alphanumeric());
        let start =
            text.trim_end_matches(|c: char| c.is_ascii_digit() || (matches!(c, '.' | ',') && c != self.decimal_mark()));
        let figure = text[start.len()..].replace(['.', ','], "").parse().ok();
        if let Some(words) = figure.and_then(|figure| self.last_word_of(figure)) {
            return words.into();
        }
        let mut lower = String::new();
        self.write_lower(text, &mut lower);
        lower
    }

    /// Words that end as the number does when it is read aloud.
    fn last_word_of(&self, number: i64) -> Option<SmolStr> {
        let Some((_, digits, tens, powers)) = LAST_WORDS.iter().find(|(language, ..)| *language == self.language())
        else {
            return self.words(number, false, None);
        };
        let zeros = (0..18).find(|&zeros| number / 10_i64.pow(zeros) % 10 != 0).unwrap_or(0);
        let digit = (number / 10_i64.pow(zeros) % 10) as usize;
        let word = match zeros as usize {
            0 => digits.split(' ').nth(digit),
            1 => tens.split(' ').nth(digit - 1),
            zeros => powers.split(' ').nth(zeros - 2),
        };
        word.map(SmolStr::from)
    }

    /// The last vowel of the text as it is read aloud, in small letters.
    pub fn last_vowel(&self, text: &str) -> Option<char> {
        self.read_end(text).chars().rfind(|&letter| is_vowel(letter))
    }

    /// How the text ends when it is read aloud. `None` if it has no letter there.
    pub fn last_sound(&self, text: &str) -> Option<Sound> {
        let last = self.read_end(text).chars().next_back().filter(|last| last.is_alphabetic())?;
        // Decomposing a Hangul syllable gives its letters, of which the last is a vowel or a final consonant.
        Some(match std::iter::once(last).nfd().last()? {
            'l' | '\u{11af}' => Sound::L,
            '\u{1161}'..='\u{1175}' => Sound::Vowel,
            _ if is_vowel(last) => Sound::Vowel,
            _ => Sound::Consonant,
        })
    }

    /// Appends a word with a Turkish suffix, given as grammars give it: "'DA" makes "Bursa'da" and "Bitlis'te".
    ///
    /// A and I follow the vowel before them, D and C harden after a voiceless consonant, and a letter in brackets is
    /// there only to keep two vowels or two consonants apart.
    pub fn write_harmonized(&self, word: &str, suffix: &str, out: &mut String) -> Option<()> {
        let spoken = self.read_end(word);
        let (mut vowel, mut last) = (spoken.chars().rfind(|&letter| is_vowel(letter))?, spoken.chars().next_back()?);
        out.push_str(word);
        let mut is_optional = false;
        for letter in suffix.chars() {
            let (is_back, is_round) = ("aıouâû".contains(vowel), "ouöüû".contains(vowel));
            let is_hard = "çfhkpsşt".contains(last);
            let written = match letter {
                '(' | ')' => {
                    is_optional = letter == '(';
                    continue;
                }
                'A' => ['e', 'a'][usize::from(is_back)],
                'I' => [['i', 'ü'], ['ı', 'u']][usize::from(is_back)][usize::from(is_round)],
                'D' => ['d', 't'][usize::from(is_hard)],
                'C' => ['c', 'ç'][usize::from(is_hard)],
                letter => letter,
            };
            if !is_optional || is_vowel(written) != is_vowel(last) {
                out.push(written);
                last = if written.is_alphabetic() { written } else { last };
                vowel = if is_vowel(written) { written } else { vowel };
            }
        }
        Some(())
    }
}
