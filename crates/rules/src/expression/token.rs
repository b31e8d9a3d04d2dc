//! Splitting an expression into tokens.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::{ExpressionError, is_name_part};
use crate::Number;

/// Longer symbols come first.
const SYMBOLS: [&str; 25] = [
    "==", "!=", "<=", ">=", "//", "**", "<", ">", "+", "-", "*", "/", "%", "~", "|", ".", ",", ":", "=", "(", ")", "[",
    "]", "{", "}",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Symbol(&'static str),
    Number(Number),
    Text(String),
    End,
}

impl Token<'_> {
    /// Whether it is this keyword or symbol.
    pub(super) fn is(&self, spelling: &str) -> bool {
        matches!(self, Self::Word(own) | Self::Symbol(own) if *own == spelling)
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(spelling) | Self::Symbol(spelling) => write!(formatter, "\"{spelling}\""),
            Self::Number(number) => write!(formatter, "the number {number}"),
            Self::Text(text) => write!(formatter, "the text {text:?}"),
            Self::End => formatter.write_str("the end"),
        }
    }
}

pub(super) fn tokens(source: &str) -> Result<Vec<Token<'_>>, ExpressionError> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let (token, length) = if first.is_ascii_digit() {
            number(rest)?
        } else if matches!(first, '"' | '\'') {
            quoted(rest, first)?
        } else if is_name_part(first) {
            let length = rest.find(|letter| !is_name_part(letter)).unwrap_or(rest.len());
            (Token::Word(&rest[..length]), length)
        } else if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
            (Token::Symbol(symbol), symbol.len())
        } else {
            let hint = match first {
                '&' => "; write \"and\"",
                '!' => "; write \"not\"",
                '“' | '”' | '‘' | '’' | '„' | '«' => "; put a text in straight quotes",
                _ => "",
            };
            return Err(ExpressionError::new(format!("{first:?} has no meaning in an expression{hint}")));
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn number(source: &str) -> Result<(Token<'_>, usize), ExpressionError> {
    let after = |from: usize| from + source[from..].bytes().take_while(|b| b.is_ascii_digit() || *b == b'_').count();
    let continued = |end: usize, marks: &[&str]| {
        let mark = marks.iter().find(|mark| source[end..].starts_with(**mark))?;
        source[end + mark.len()..].starts_with(|c: char| c.is_ascii_digit()).then(|| after(end + mark.len()))
    };
    let end = continued(after(0), &["."]).unwrap_or(after(0));
    let (number, end) = match continued(end, &["e-", "e+", "e"]) {
        Some(end) => (Number::from_scientific(&source[..end]), end),
        None => (Number::from_str_exact(&source[..end]), end),
    };
    let number = number.map_err(|_| ExpressionError::new("a number may have at most 28 digits"))?;
    Ok((Token::Number(number), end))
}

fn quoted(source: &str, quote: char) -> Result<(Token<'_>, usize), ExpressionError> {
    let (mut text, mut letters) = (String::new(), source.char_indices().skip(1));
    while let Some((at, letter)) = letters.next() {
        text.push(match letter {
            _ if letter == quote => return Ok((Token::Text(text.nfc().collect()), at + 1)),
            '\\' => match letters.next().map(|(_, escaped)| escaped) {
                Some('n') => '\n',
                Some('t') => '\t',
                Some('u') => {
                    let digits: String = letters.by_ref().take(4).map(|(_, digit)| digit).collect();
                    let letter = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
                    letter.ok_or_else(|| ExpressionError::new("\\u needs four hexadecimal digits, as in \\u00a0"))?
                }
                Some(escaped @ ('\\' | '"' | '\'')) => escaped,
                _ => return Err(ExpressionError::new("write \\\\ for a backslash in a text")),
            },
            _ => letter,
        });
    }
    Err(ExpressionError::new(format!("a text lacks its closing {quote}")))
}
