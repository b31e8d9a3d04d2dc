//! From OpenCCG's words to a written sentence.

use in_definite::Is;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const OPENING: [&str; 8] = ["(", "[", "“", "‘", "¿", "¡", "$", "£"];
const CLOSING: [&str; 12] = [".", ",", ";", ":", "?", "!", ")", "]", "”", "’", "%", "..."];
const ABSORBS_COMMA: [&str; 7] = [",", ".", ";", ":", "?", "!", ")"];
const STOPS: [char; 9] = ['.', '?', '!', '…', '。', '？', '！', '؟', '।'];
const CLITICS: [&str; 8] = ["'s", "'d", "'ll", "'m", "'re", "'ve", "n't", "'"];

/// `words` has spaces between its words, and underscores within those that are written as several.
///
/// Only whole words are touched, so the inside of a name or of a canned phrase stays as the lexicon has it.
pub fn finish(words: &str, is_english: bool) -> String {
    let words = written_words(words);
    let mut text = String::new();
    let (mut starts_sentence, mut follows_opening, mut in_quotes) = (true, true, false);
    for (index, word) in words.iter().enumerate() {
        let mut word = word.as_str();
        if is_english && matches!(word, "a" | "an") {
            let next = words[index + 1..].iter().find(|next| next.contains(char::is_alphanumeric));
            word = next.map_or(word, |next| article(next));
        }
        let is_quote = word == "\"";
        in_quotes ^= is_quote;
        let closes = CLOSING.contains(&word) || CLITICS.contains(&word) || is_quote && !in_quotes;
        if !closes && !follows_opening {
            text.push(' ');
        }
        follows_opening = OPENING.contains(&word) || is_quote && in_quotes;

        match word.char_indices().find(|(_, letter)| letter.is_alphanumeric()) {
            Some((start, first)) if starts_sentence => {
                text.push_str(&word[..start]);
                text.push_str(&capitalized(first, &word[start + first.len_utf8()..]));
                starts_sentence = false;
            }
            // The stop of an abbreviation serves for the sentence too.
            None if word == "." && text.ends_with(STOPS) => {}
            _ => text.push_str(word),
        }
        starts_sentence |= matches!(word, "." | "?" | "!");
    }
    // Many grammars have no punctuation, and their sentences would run together.
    if !text.trim_end_matches(['"', '”', '’', ')', ']']).ends_with(STOPS) {
        text.push('.');
    }
    text
}

/// Grammars close a clause with a comma whatever follows, and leave it to be absorbed by the next mark.
fn written_words(words: &str) -> Vec<String> {
    let mut written = Vec::new();
    let mut words = words.split_whitespace().peekable();
    while let Some(word) = words.next() {
        if word != "," || words.peek().is_some_and(|next| !ABSORBS_COMMA.contains(next)) {
            written.push(word.split('_').filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "));
        }
    }
    written
}

fn article(next: &str) -> &'static str {
    let next = next.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    let unaccented: String = next.nfd().filter(|&letter| !is_combining_mark(letter)).collect();
    if in_definite::is_an(&unaccented) == Is::An { "an" } else { "a" }
}

/// A name such as "eBay" keeps its own capitals.
fn capitalized(first: char, rest: &str) -> String {
    let has_own_capitals = rest.chars().take_while(|letter| letter.is_alphabetic()).any(char::is_uppercase);
    if has_own_capitals { format!("{first}{rest}") } else { format!("{}{rest}", first.to_uppercase()) }
}

#[cfg(test)]
mod tests {
    use super::finish;

    #[test]
    fn words_become_a_written_sentence() {
        for (words, sentence) in [
            ("it has very_good food .", "It has very good food."),
            ("Río_Claro , which is a Irish pub , is an hotel ?", "Río Claro, which is an Irish pub, is a hotel?"),
            ("a European waits a hour", "A European waits an hour."),
            ("a Éclair or a 80 dollar meal", "An Éclair or an 80 dollar meal."),
            ("it dates from circa_480_B.C. .", "It dates from circa 480 B.C."),
            ("in 480_B.C. ; it is n't Ann 's . it 's mine !", "In 480 B.C.; it isn't Ann's. It's mine!"),
            ("\" éclat \" ( a \" old \" word ) costs $ 5", "\"Éclat\" (an \"old\" word) costs $5."),
            ("unlike it , which fell , , we stand , which__helps , .", "Unlike it, which fell, we stand, which helps."),
            ("eBay sells Vitamin_a_oil", "eBay sells Vitamin a oil."),
        ] {
            assert_eq!(finish(words, true), sentence);
        }
    }

    #[test]
    fn other_languages_keep_their_a() {
        assert_eq!(finish("voy a Oviedo .", false), "Voy a Oviedo.");
    }
}
