//! English articles and plurals: two libraries, and what they get wrong.

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use super::sound::is_vowel;
use crate::Locale;

/// Short acronyms that are read as words, although their first letter's name starts with a vowel.
const READ_AS_WORDS: [&str; 14] =
    ["FOB", "HUD", "LAN", "MAC", "MIG", "MOD", "NAS", "NIC", "RAM", "ROM", "SAM", "SIM", "SIP", "SIN"];

/// The starts of words whose "u" is a vowel, although it looks like that of "use".
const VOWEL_U: [&str; 7] = ["uber", "udon", "umami", "ulema", "uzi", "ugali", "uighur"];

/// The starts of words whose "u" is that of "use", although it looks like a vowel.
const CONSONANT_U: [&str; 6] = ["ukr", "unanim", "unary", "unidir", "unimod", "unesco"];

/// Nouns that just add an "s", which the library takes for compounds of "man", for Latin or for mass nouns.
const REGULAR: [&str; 24] = [
    "agenda",
    "aid",
    "alcohol",
    "audio",
    "blouse",
    "butter",
    "caiman",
    "cayman",
    "doberman",
    "german",
    "labor",
    "labour",
    "manga",
    "mongoose",
    "norman",
    "ottoman",
    "pullman",
    "rain",
    "roman",
    "safe",
    "shaman",
    "talisman",
    "transport",
    "walkman",
];

/// Nouns that the library takes for plurals.
const SINGULAR_IN_S: [&str; 6] = ["cosmos", "iris", "lens", "rhinoceros", "thermos", "trellis"];

/// What follows the noun that takes the plural: "bottles of wine", "mothers-in-law".
const AFTER_THE_HEAD: [&str; 12] =
    [" of ", " in ", " for ", " with ", " on ", " to ", " from ", " per ", " au ", "-in-", "-of-", " ("];

/// How the words begin whose h is not sounded.
const SILENT_H: [&str; 7] = ["heir", "herb", "homage", "honest", "honor", "honour", "hour"];

/// Whether English puts "an" before the text.
pub(super) fn takes_an(text: &str) -> bool {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return number_takes_an(text);
    }
    // Most words are settled by their first letter, unless that is said by its name.
    if let [first, b'a'..=b'z', ..] = text.as_bytes()
        && first.is_ascii_alphabetic()
        && !b"aehiouxy".contains(&first.to_ascii_lowercase())
    {
        return false;
    }
    let word: String =
        text.nfd().take_while(|c| !c.is_ascii() || c.is_ascii_alphabetic()).filter(char::is_ascii).collect();
    let capitals = &word[..word.bytes().take_while(u8::is_ascii_uppercase).count()];
    let spelled_out = word.len() == 1 || (capitals.len() > 1 && !is_pronounced(capitals));
    if spelled_out {
        return word.starts_with(|first: char| "AEFHILMNORSX".contains(first.to_ascii_uppercase()));
    }
    // The library lists whole words, so it misses "heirloom", "used" and "ukulele".
    let word = word.to_lowercase();
    let starts = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    match *word.as_bytes() {
        [b'h', ..] => starts(&SILENT_H),
        [b'e', b'u' | b'w', ..] => false,
        [b'u', ..] if starts(&VOWEL_U) => true,
        [b'u', ..] if starts(&CONSONANT_U) => false,
        [b'u', b'n', b'i', next, ..] if !b"dmnr".contains(&next) => false,
        [b'u', second, third, ..] if !b"np".contains(&second) && is_vowel(third.into()) => false,
        [b'x', second, ..] => !b"aeiouyh".contains(&second),
        [b'a' | b'e' | b'i' | b'o' | b'u' | b'y', ..] => in_definite::is_an(&word) == in_definite::Is::An,
        _ => false,
    }
}

/// Eight, eleven and eighteen, as the first group of three digits or as the century of a year.
fn number_takes_an(text: &str) -> bool {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    text.starts_with('8') || ((text.starts_with("11") || text.starts_with("18")) && (digits % 3 == 2 || digits == 4))
}

/// Whether capitals are read as a word, as NATO and SWAT are, and FBI, RAF and HDMI are not.
fn is_pronounced(capitals: &str) -> bool {
    match *capitals.as_bytes() {
        [first, ..] if is_vowel(first.into()) => capitals.len() > 6,
        [b'S', _, next, _, ..] | [_, b'L' | b'R', next, _, ..] if is_vowel(next.into()) => true,
        [_, second, _, _, ..] => is_vowel(second.into()),
        _ => READ_AS_WORDS.contains(&capitals),
    }
}

impl Locale {
    /// An English noun phrase in the plural or the singular. `None` in other languages.
    pub fn in_number(&self, phrase: &str, is_plural: bool) -> Option<SmolStr> {
        // Nothing this long is a noun phrase, and the cache should not hold it.
        if !self.is_english() || phrase.len() > 200 {
            return None;
        }
        self.caches().nouns.get((phrase.into(), is_plural), || {
            let end = AFTER_THE_HEAD.iter().filter_map(|word| phrase.find(word)).min().unwrap_or(phrase.len());
            let (start, after) = phrase.split_at(end);
            let (before, head) = start.split_at(start.rfind([' ', '-']).map_or(0, |at| at + 1));
            let head = if is_plural { plural(head) } else { singular(head) };
            (!head.is_empty()).then(|| format!("{before}{head}{after}"))
        })
    }
}

fn plural(noun: &str) -> String {
    // The library would give "TVS".
    let is_initials = !noun.is_empty() && !noun.contains(char::is_lowercase) && noun.len() <= 4;
    if is_initials || REGULAR.contains(&noun.to_lowercase().as_str()) {
        format!("{noun}s")
    } else if SINGULAR_IN_S.contains(&noun.to_lowercase().as_str()) {
        format!("{noun}es")
    } else {
        pluralizer::pluralize(noun, 2, false)
    }
}

/// Only a singular whose plural is the word is believed, so "gas" and "lens" stay as they are.
fn singular(noun: &str) -> String {
    let without =
        |ending, nouns: &[&str]| noun.strip_suffix(ending).filter(|bare| nouns.contains(&bare.to_lowercase().as_str()));
    let initials = noun.strip_suffix('s').filter(|bare| bare.len() > 1 && !bare.contains(char::is_lowercase));
    if let Some(bare) =
        without("s", &REGULAR).or(without("es", &SINGULAR_IN_S)).or(without("", &SINGULAR_IN_S)).or(initials)
    {
        return bare.into();
    }
    let singular = pluralizer::pluralize(noun, 1, false);
    if (noun.len() > 3 || noun == "men") && plural(&singular) == noun { singular } else { noun.into() }
}
