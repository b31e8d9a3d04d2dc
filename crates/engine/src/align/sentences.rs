//! Splitting texts into sentences and lines. It is done after the slots are found, so no value is split at an initial.

use rustc_hash::FxHashSet;

use super::script::{is_final_mark, nesting};
use super::{Term, Token};
use crate::corpus::Corpus;

/// A capitalised word of at most this many letters that always has a full stop after it is an abbreviation.
const LONGEST_ABBREVIATION: usize = 4;

/// Knows the words that the corpus has without a full stop after them, and which are therefore no abbreviations.
#[derive(Debug, Default)]
pub(crate) struct Splitter {
    whole_words: FxHashSet<Term>,
    /// The words that it has before a full stop and a comma.
    stopped_words: FxHashSet<Term>,
}

impl Splitter {
    pub fn new(texts: &[Vec<Token>]) -> Self {
        let pairs = texts.iter().flat_map(|tokens| (0..tokens.len()).map(move |at| (&tokens[at], &tokens[at + 1..])));
        let stopped = pairs.clone().filter(|(_, rest)| rest.iter().take(2).map(Token::word).eq([Some("."), Some(",")]));
        let stopped_words = stopped.map(|(token, _)| token.term.clone()).collect();
        let whole = pairs.filter(|(_, rest)| rest.len() < 2 || rest[0].word() != Some("."));
        Self { whole_words: whole.map(|(token, _)| token.term.clone()).collect(), stopped_words }
    }

    /// Whether a full stop after a word is a part of it, even where it also ends the sentence.
    pub fn keeps_stop(&self, token: &Token) -> bool {
        let is_dotted = |word: &str| {
            word.contains('.') && word.split('.').all(|it| it.chars().count() == 1 && it.contains(char::is_alphabetic))
        };
        token.word().is_some_and(is_dotted)
            || (self.stopped_words.contains(&token.term) && !self.whole_words.contains(&token.term))
    }

    fn is_abbreviation(&self, token: &Token) -> bool {
        let Some(word) = token.word().filter(|word| word.starts_with(char::is_uppercase)) else { return false };
        let is_short = word.chars().count() <= LONGEST_ABBREVIATION && word.chars().skip(1).all(char::is_lowercase);
        is_short && !self.whole_words.contains(&token.term)
    }

    pub fn split<'a>(&self, tokens: &'a [Token]) -> Vec<&'a [Token]> {
        let (mut sentences, mut start, mut depth, mut is_closed) = (Vec::new(), 0, 0, false);
        for (at, token) in tokens.iter().enumerate() {
            let word = token.word().unwrap_or_default();
            let is_mark = token.word().is_some_and(|word| !word.contains(char::is_alphanumeric));
            let goes_on = word.starts_with(char::is_lowercase) || (token.space.is_empty() && is_mark);
            if at > start && (token.space.contains('\n') || (is_closed && depth <= 0 && !goes_on)) {
                sentences.push(&tokens[start..at]);
                (start, depth) = (at, 0);
            }
            depth += nesting(word);
            if is_final_mark(word) {
                is_closed = at > start && !(word == "." && self.is_abbreviation(&tokens[at - 1]));
            } else {
                is_closed &= is_mark && token.space.is_empty() && word != ",";
            }
        }
        sentences.extend((start < tokens.len()).then(|| &tokens[start..]));
        sentences
    }
}

/// Gives back the full stop that a text drops after a value such as "Acme Inc.", so that it is like the other texts.
pub(super) fn restore_full_stops(corpus: &Corpus, texts: &mut [Vec<Token>]) {
    let term = |tokens: &[Token], at: usize| tokens.get(at).map(|token| token.term.clone());
    let mut stopped = FxHashSet::default();
    for tokens in texts.iter() {
        let stops = (1..tokens.len()).filter(|&at| tokens[at].word() == Some(".") && tokens[at - 1].slot().is_some());
        stopped.extend(stops.map(|at| (term(tokens, at - 1), term(tokens, at + 1))));
    }
    for (tokens, entry) in texts.iter_mut().zip(&corpus.entries) {
        for at in (0..tokens.len()).rev() {
            let has_own_mark =
                tokens[at].slot().is_some() && entry.text()[tokens[at].bytes.clone()].ends_with(['.', '?', '!', '…']);
            let next = term(tokens, at + 1);
            if has_own_mark && (next.is_none() || stopped.contains(&(term(tokens, at), next))) {
                let end = tokens[at].bytes.end;
                tokens.insert(at + 1, Token { bytes: end..end, ..Token::new("", Term::Word(".".into())) });
            }
        }
    }
}
