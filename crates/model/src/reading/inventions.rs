//! Finds the figures and names in a text that are no value of its plan.

use std::collections::HashSet;
use std::ops::Range;

use sentplan_rules::{Expression, Number, Segment, Value};
use unicode_segmentation::UnicodeSegmentation;

use super::{Reader, Text};
use crate::rewrite::{Roles, words};

/// If more of a file's distinct words than this have a capital inside a sentence, its language capitalises nouns.
const MOST_NAMES: f64 = 0.1;
const FEWEST_NOUNS: usize = 4;

/// Where a text has digits, with the points and commas between them.
pub fn figures(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut letters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, _) = letters.find(|(_, letter)| letter.is_numeric())?;
        let joins =
            |at: usize| text[at..].strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(char::is_numeric));
        while letters.next_if(|&(at, letter)| letter.is_numeric() || joins(at)).is_some() {}
        Some(start..letters.peek().map_or(text.len(), |&(end, _)| end))
    })
}

/// The words with a capital that does not start a sentence. `before` is the text up to these words.
fn names<'a>(before: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    text.unicode_word_indices().filter_map(move |(at, word)| {
        let last = text[..at]
            .chars()
            .rev()
            .chain(before.chars().rev())
            .find(|it| it.is_alphanumeric() || ".!?:\n".contains(*it));
        let word = word.split(['\'', '’']).next()?;
        (word.starts_with(char::is_uppercase) && word.len() > 1 && last.is_some_and(char::is_alphanumeric))
            .then_some(word)
    })
}

/// The literal words of a file as they are spelled, and whether a capital inside a sentence marks a name.
pub fn vocabulary(roles: &Roles) -> (HashSet<String>, bool) {
    let (mut all, mut capitalised) = (HashSet::new(), HashSet::new());
    for (at, segment) in roles.lines.values().flatten().flat_map(|line| line.segments.iter().enumerate()) {
        let Segment::Words(text) = segment else { continue };
        all.extend(text.unicode_words().flat_map(|word| word.split(['\'', '’'])).map(str::to_owned));
        all.extend(figures(text).map(|bytes| text[bytes].to_owned()));
        capitalised.extend(names(if at == 0 { "" } else { "x" }, text));
    }
    let capitalises_nouns =
        capitalised.len() >= FEWEST_NOUNS && capitalised.len() as f64 > MOST_NAMES * all.len() as f64;
    (all, !capitalises_nouns)
}

impl Reader {
    /// The figures and names in some words that are in no wording. `before` is the text up to them.
    pub fn new_values<'a>(&self, before: &'a str, text: &'a str) -> Vec<&'a str> {
        let names = names(before, text).filter(|_| self.capitals_mark_names && !self.writes_forms);
        figures(text).map(|bytes| &text[bytes]).chain(names).filter(|it| !self.vocabulary.contains(*it)).collect()
    }

    /// The words that this filter writes for some numbers.
    fn number_words(&self, filter: &str, numbers: impl Iterator<Item = i64>) -> HashSet<String> {
        let Ok(expression) = Expression::parse(&format!("it|{filter}")) else { return HashSet::new() };
        let written =
            numbers.filter_map(|it| expression.write(&[Some(&Value::Number(Number::from(it)))], &self.locale));
        let letters = written.map(|it| it.replace(char::is_numeric, " "));
        letters.filter_map(|it| words(&it).last()).collect()
    }
}

impl Text<'_> {
    pub fn inventions(&self) -> Vec<String> {
        let reader = self.reader;
        let powers = || [2_000, 2_000_000, 2_000_000_000, 2_000_000_000_000].into_iter();
        let mut scales = reader.number_words("compact(0)", powers());
        scales.extend(reader.number_words("compact(0, short=true)", powers()));
        let counts = reader.number_words("words", (2..=12).chain([100, 1_000, 1_000_000]));
        let is_true_word = |word: &str| self.uses.iter().any(|it| it.holds && it.known.words().any(|it| it == word));
        let mut found = Vec::new();
        for bytes in self.own_runs() {
            let (before, run) = (&self.text[..bytes.start], &self.text[bytes]);
            found.extend(reader.new_values(before, run).into_iter().map(str::to_owned));
            // A figure of the rules' own, such as the 24 of "24 hours", explains none where its wording does not apply.
            let fixed = figures(run).map(|bytes| &run[bytes]).filter(|it| reader.vocabulary.contains(*it));
            found.extend(
                fixed.filter(|it| !reader.writes_forms && !words(it).all(|it| is_true_word(&it))).map(str::to_owned),
            );
            let follows_figure =
                before.ends_with(char::is_numeric) && run.trim_start().starts_with(char::is_alphabetic);
            let scale = words(run).next().filter(|word| follows_figure && scales.contains(word));
            let spelled = words(run).filter(|word| counts.contains(word));
            found.extend(scale.into_iter().chain(spelled).filter(|word| !is_true_word(word)));
        }
        found
    }
}
