//! An example's text, prepared for searching.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::endings::rest_of_word;
use crate::align::script::is_unspaced;

pub(super) struct Haystack<'a> {
    pub text: &'a str,
    folded: String,
    /// The digits of each figure, without its marks: 8200 for "8,200" and for "82.00".
    figures: FxHashSet<u64>,
}

/// In lower case, as far as that keeps each letter's place.
pub(super) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower = |letter: char| {
        let mut lower = letter.to_lowercase();
        lower.next().filter(|it| lower.len() == 0 && it.len_utf8() == letter.len_utf8()).unwrap_or(letter)
    };
    text.chars().map(lower).collect()
}

fn is_spaced_letter(letter: char) -> bool {
    letter.is_alphabetic() && !is_unspaced(letter)
}

impl<'a> Haystack<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_in_figure = |it: char| it.is_ascii_digit() || ".,'\u{a0}\u{202f}".contains(it);
        let digits = |run: &str| run.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok();
        let figures = text.split(|letter| !is_in_figure(letter)).filter_map(digits).collect();
        Self { text, folded: fold(text), figures }
    }

    /// Whether it has a figure with the digits of this number, rounded to at most two decimals.
    pub fn has_digits_of(&self, number: f64) -> bool {
        [1.0, 10.0, 100.0].iter().any(|scale| self.figures.contains(&((number.abs() * scale + 1e-9).round() as u64)))
    }

    /// Each place where a folded string stands by itself, or has only an ending after it, which is returned too.
    pub fn find(&self, needle: &str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        let text = self.text;
        memmem::find_iter(self.folded.as_bytes(), needle).filter_map(move |start| {
            let (end, first, last) = (start + needle.len(), needle.chars().next()?, needle.chars().next_back()?);
            let (mut before, mut after) = (text[..start].chars().rev(), text[end..].chars());
            let (before, after) = ([before.next(), before.next()], [after.next(), after.next()]);
            let is_digit = |it: Option<char>| it.is_some_and(|it| it.is_ascii_digit());
            let goes_on = |[next, second]: [Option<char>; 2]| {
                is_digit(next) || (next.is_some_and(|mark| ".,:".contains(mark)) && is_digit(second))
            };
            let is_inside = (first.is_ascii_digit() && goes_on(before))
                || (last.is_ascii_digit() && goes_on(after))
                || (matches!(first, ':' | '-' | '−') && before[0].is_some_and(char::is_alphanumeric))
                || (is_spaced_letter(first) && before[0].is_some_and(is_spaced_letter));
            let has_ending = is_spaced_letter(last) && after[0].is_some_and(is_spaced_letter);
            (!is_inside).then(|| (start..end, if has_ending { rest_of_word(text, end) } else { "" }))
        })
    }

    /// Whether a word there would have a capital for its place alone.
    pub fn starts_sentence(&self, at: usize) -> bool {
        let before =
            self.text[..at].trim_end_matches(|it: char| it != '\n' && !it.is_alphanumeric() && !".!?。".contains(it));
        before.is_empty() || before.ends_with(['.', '!', '?', '。', '\n'])
    }
}
