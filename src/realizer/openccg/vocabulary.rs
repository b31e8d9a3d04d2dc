//! From written text to the words of a lexicon, sentence by sentence.

use std::collections::HashMap;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// The word of a lexicon that stands for any name.
const ANY_NAME: &str = "[*NE*]";
const SENTENCE_ENDS: [&str; 3] = [".", "?", "!"];

/// The words of a lexicon. One word can be written as several: `very_good`, `circa_480_B.C.`.
pub struct Vocabulary {
    /// By first piece: the remaining pieces, and the word.
    words: HashMap<String, Vec<(Vec<String>, String)>>,
    takes_names: bool,
}

impl Vocabulary {
    pub fn new(words: impl IntoIterator<Item = String>) -> Self {
        let mut vocabulary = Self { words: HashMap::new(), takes_names: false };
        for word in words {
            vocabulary.takes_names |= word == ANY_NAME;
            let written = word.replace('_', " ");
            let mut pieces = pieces(&written).into_iter().map(|piece| written[piece].to_owned());
            if let Some(first) = pieces.next() {
                vocabulary.words.entry(first).or_default().push((pieces.collect(), word));
            }
        }
        // A grammar may leave the choice of "an" to whoever finishes its text.
        if vocabulary.is_english() && !vocabulary.has("an") {
            vocabulary.words.entry("an".into()).or_default().push((Vec::new(), "a".into()));
        }
        vocabulary
    }

    /// A grammar does not say what language it is for, but only English has both of these.
    pub fn is_english(&self) -> bool {
        self.has("a") && self.has("the")
    }

    /// The words of each sentence. What the lexicon lacks is kept as written, for OpenCCG to take as a name or a
    /// number, or to refuse.
    pub fn sentences(&self, text: &str, names: &[String]) -> Vec<Vec<String>> {
        let names = names.iter().filter(|name| self.takes_names && name.contains(marks_name));
        let names = Self::new(names.map(|name| name.split_whitespace().collect::<Vec<_>>().join("_")));
        let spans = pieces(text);
        let pieces: Vec<&str> = spans.iter().map(|span| &text[span.clone()]).collect();

        let (mut sentences, mut sentence, mut position) = (Vec::new(), Vec::<String>::new(), 0);
        while let Some((&first, rest)) = pieces[position..].split_first() {
            let mut matches = vec![names.longest(first, rest)];
            if sentence.is_empty() {
                matches.push(self.longest(&first.to_lowercase(), rest));
            }
            matches.push(self.longest(first, rest));
            // Of equally long matches the last wins: the lexicon's own spelling, then its lower case, then a name.
            let (length, word) = matches.into_iter().flatten().max_by_key(|(length, _)| *length).unwrap_or_else(|| {
                let length = self.unknown_length(&pieces[position..], &spans[position..], &names);
                let written = &text[spans[position].start..spans[position + length - 1].end];
                (length, written.split_whitespace().collect::<Vec<_>>().join("_"))
            });
            position += length;

            let is_end = SENTENCE_ENDS.contains(&word.as_str());
            let comes_before_capital = pieces.get(position).is_none_or(|next| next.starts_with(char::is_uppercase));
            let shares_its_stop = !is_end && word.ends_with('.') && comes_before_capital && self.has(".");
            if !is_end || self.has(&word) {
                sentence.push(word);
            }
            if shares_its_stop && !is_title(&sentence[sentence.len() - 1], position < pieces.len()) {
                sentence.push(".".into());
            } else if !is_end {
                continue;
            }
            sentences.push(std::mem::take(&mut sentence));
        }
        sentences.push(sentence);
        sentences.retain(|sentence| !sentence.is_empty());
        sentences
    }

    fn has(&self, word: &str) -> bool {
        self.longest(word, &[]).is_some()
    }

    /// The longest word that these pieces begin with, and how many of them it takes.
    fn longest(&self, first: &str, rest: &[&str]) -> Option<(usize, String)> {
        let fits = |known: &[String]| rest.get(..known.len()).is_some_and(|start| known == start);
        let (known, word) = self.words.get(first)?.iter().filter(|(known, _)| fits(known)).max_by_key(|w| w.0.len())?;
        Some((1 + known.len(), word.clone()))
    }

    /// An unknown word runs on over hyphens and apostrophes, and an unknown name over further capitalized words.
    fn unknown_length(&self, pieces: &[&str], spans: &[Range<usize>], names: &Self) -> usize {
        let is_name = self.takes_names && pieces[0].starts_with(marks_name);
        let continues = |&index: &usize| {
            let (piece, rest) = (pieces[index], &pieces[index + 1..]);
            if spans[index - 1].end == spans[index].start {
                pieces[index - 1] == "-" || !self.has(piece) && (piece == "-" || piece.contains(char::is_alphanumeric))
            } else {
                is_name && piece.starts_with(marks_name) && !self.has(piece) && names.longest(piece, rest).is_none()
            }
        };
        1 + (1..pieces.len()).take_while(continues).count()
    }
}

/// A capital, or a letter of a script that has none. `Worker.java` tells a name in the same way.
fn marks_name(letter: char) -> bool {
    letter.is_alphabetic() && !letter.is_lowercase()
}

/// "Mr." and "St." come before a capital without ending a sentence, where "B.C." and "Acme Inc." end it.
fn is_title(word: &str, text_goes_on: bool) -> bool {
    text_goes_on && !word.trim_end_matches('.').contains(['.', '_'])
}

/// Unicode's words and marks, with a clitic apart from its host, since lexicons list "'s" as a word.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    for (start, piece) in text.split_word_bound_indices().filter(|(_, piece)| !piece.trim().is_empty()) {
        let clitic = if piece.ends_with("n't") { Some(piece.len() - 3) } else { piece.rfind('\'') };
        let cut = start + clitic.unwrap_or(0);
        pieces.extend([start..cut, cut..start + piece.len()].into_iter().filter(|range| !range.is_empty()));
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::Vocabulary;

    #[track_caller]
    fn check(lexicon: &str, names: &[&str], text: &str, expected: &str) {
        let vocabulary = Vocabulary::new(lexicon.split(' ').map(str::to_owned));
        let names: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
        let sentences: Vec<String> = vocabulary.sentences(text, &names).iter().map(|words| words.join(" ")).collect();
        assert_eq!(sentences.join(" | "), expected);
    }

    #[test]
    fn text_becomes_the_words_of_the_lexicon() {
        check(
            "it is very very_good good , .",
            &[],
            "It is very good.\n It is, good.",
            "it is very_good . | it is , good .",
        );
        check("it is", &[], "It is. It is!", "it is | it is");
        check("Ann is 's n't .", &[], "Ann's isn't.", "Ann 's is n't .");
        check("in 480_B.C. it .", &[], "In 480 B.C. It in 480 B.C. it.", "in 480_B.C. . | it in 480_B.C. it .");
        check("Mr. Ash is .", &[], "Mr. Ash is.", "Mr. Ash is .");
        check("is .", &[], "Bob's well-fed 2.5 is.", "Bob's well-fed 2.5 is .");
        check("is .", &[], " . ", ".");
        check("a the inn is", &[], "An inn is an inn.", "a inn is a inn");
    }

    #[test]
    fn a_name_is_one_word() {
        let lexicon = "[*NE*] the is since and .";
        check(lexicon, &[], "Since Blue Heron is Tilly's.", "since Blue_Heron is Tilly's .");
        check(lexicon, &["The Ivy", "Fig and Co.", "is"], "The Ivy is Fig and Co.", "The_Ivy is Fig_and_Co. .");
        check(lexicon, &["St. Ives", "Thai"], "St. Ives is Spicy Thai.", "St._Ives is Spicy Thai .");
        check("is .", &["Blue Heron"], "Blue Heron is.", "Blue Heron is .");
    }
}
