//! Splits the notation into atoms and punctuation.

use super::{CURLY_QUOTES, DELIMITERS};
use crate::ParseError;

/// A position in a written plan. Between calls it never rests on white space.
pub(super) struct Scanner<'a> {
    source: &'a str,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self { source, rest: source.trim_start() }
    }

    pub(super) fn offset(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// Moves past `punctuation` if it comes next.
    pub(super) fn eat(&mut self, punctuation: char) -> bool {
        let found = self.rest.starts_with(punctuation);
        if found {
            self.advance(punctuation.len_utf8());
        }
        found
    }

    /// Whether the next character is a comma with a digit directly on each side.
    pub(super) fn at_comma_in_number(&self) -> bool {
        let digit = |character: char| character.is_ascii_digit();
        self.source[..self.offset()].ends_with(digit)
            && self.rest.strip_prefix(',').is_some_and(|after| after.starts_with(digit))
    }

    pub(super) fn error(&self, offset: usize, cause: impl ToString) -> ParseError {
        ParseError::at(self.source, offset, cause)
    }

    pub(super) fn expected(&self, what: &str) -> ParseError {
        let found = self.peek().map_or("the end of the plan".to_owned(), |next| format!("`{}`", next.escape_debug()));
        self.error(self.offset(), format!("expected {what}, found {}", found.replace("\\\"", "\"")))
    }

    /// Reads a label, key or value. `what` names it if there is none.
    pub(super) fn atom(&mut self, what: &str) -> Result<String, ParseError> {
        if self.rest.starts_with('"') {
            return self.json_string();
        }
        if let Some(inside) = self.rest.strip_prefix(CURLY_QUOTES) {
            let Some((text, after)) = inside.split_once(CURLY_QUOTES) else {
                return Err(self.error(self.offset(), "this quote is never closed"));
            };
            // Otherwise the quotes are part of a longer value, as in “Big” Joe.
            if after.trim_start().chars().next().is_none_or(|next| DELIMITERS.contains(&next)) {
                self.rest = after.trim_start();
                return Ok(text.to_owned());
            }
        }
        let run = &self.rest[..self.rest.find(DELIMITERS).unwrap_or(self.rest.len())];
        if run.is_empty() {
            return Err(self.expected(what));
        }
        self.advance(run.len());
        Ok(run.trim_end().to_owned())
    }

    fn json_string(&mut self) -> Result<String, ParseError> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let cause = match strings.next() {
            Some(Ok(text)) => {
                self.advance(strings.byte_offset());
                return Ok(text);
            }
            Some(Err(error)) if !error.is_eof() => {
                r"this is no JSON string: write \\ for a backslash, \t for a tab and \n for a line break"
            }
            _ => "this quote is never closed",
        };
        Err(self.error(self.offset(), cause))
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }
}
