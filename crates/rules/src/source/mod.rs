//! Expressions as text: taking conditions apart, putting them together, and renaming what they read.

mod implication;

use std::ops::Range;

use indexmap::IndexSet;

pub use self::implication::strongest;
use crate::Expression;

/// The fields and functions that tell how a value inflects or sounds, or whether the text has named it.
const GRAMMATICAL: [&str; 14] = [
    "gender",
    "number",
    "plural",
    "length",
    "ending",
    "endswith",
    "first_letter",
    "last_letter",
    "last_vowel",
    "last_sound",
    "vowel_first",
    "topic",
    "mentioned",
    "last",
];
const COMPARISONS: [&str; 6] = ["==", "!=", "<=", ">=", "<", ">"];

/// A word or an operator outside quotes.
struct Lexeme<'a> {
    text: &'a str,
    bytes: Range<usize>,
    /// How many brackets are open around it.
    depth: usize,
    previous: &'a str,
}

impl Lexeme<'_> {
    /// Whether it stands where a field, a filter or a test does.
    fn is_member(&self) -> bool {
        matches!(self.previous, "." | "|" | "is")
    }
}

fn lexemes(source: &str) -> Vec<Lexeme<'_>> {
    let is_word = |letter: char| !letter.is_whitespace() && (letter == '_' || !letter.is_ascii_punctuation());
    let (mut found, mut depth, mut previous) = (Vec::new(), 0_usize, "");
    let mut letters = source.char_indices().peekable();
    while let Some((start, first)) = letters.next() {
        match first {
            '"' | '\'' => {
                while let Some((_, letter)) = letters.next().filter(|&(_, letter)| letter != first) {
                    letters.next_if(|_| letter == '\\');
                }
            }
            '=' | '!' | '<' | '>' => _ = letters.next_if(|&(_, letter)| letter == '='),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if first.is_whitespace() => continue,
            _ if is_word(first) => while letters.next_if(|&(_, letter)| is_word(letter)).is_some() {},
            _ => {}
        }
        let bytes = start..letters.peek().map_or(source.len(), |&(end, _)| end);
        let text = &source[bytes.clone()];
        found.push(Lexeme { text, bytes, depth, previous });
        if (previous, text) != ("is", "not") {
            previous = text;
        }
    }
    found
}

/// The columns and variables that an expression reads. There are none if it cannot be parsed.
pub fn names(source: &str) -> Vec<String> {
    let names = Expression::parse(source).map(|expression| expression.names().to_vec());
    names.into_iter().flatten().filter(|name| !name.starts_with('$')).collect()
}

/// The expression with other names for some of its columns, and for some fields.
pub fn rename(source: &str, column: impl Fn(&str) -> Option<String>, field: impl Fn(&str) -> Option<String>) -> String {
    let (mut renamed, lexemes) = (source.to_owned(), lexemes(source));
    for (at, lexeme) in lexemes.iter().enumerate().rev() {
        let is_call_or_keyword = lexemes.get(at + 1).is_some_and(|next| matches!(next.text, "(" | "="));
        let name = match lexeme.previous {
            _ if is_call_or_keyword => None,
            "." => field(lexeme.text),
            _ if lexeme.is_member() => None,
            _ => column(lexeme.text),
        };
        name.into_iter().for_each(|name| renamed.replace_range(lexeme.bytes.clone(), &name));
    }
    renamed
}

fn has_outside_brackets(source: &str, wanted: &[&str]) -> bool {
    lexemes(source).iter().any(|lexeme| lexeme.depth == 0 && wanted.contains(&lexeme.text))
}

/// The parts between some operators outside brackets, and those operators.
fn split<'a>(source: &'a str, operators: &[&str]) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut parts, mut between, mut start) = (Vec::new(), Vec::new(), 0);
    for lexeme in lexemes(source).into_iter().filter(|it| it.depth == 0 && operators.contains(&it.text)) {
        parts.push(source[start..lexeme.bytes.start].trim());
        between.push(lexeme.text);
        start = lexeme.bytes.end;
    }
    parts.push(source[start..].trim());
    (parts, between)
}

/// The tests that must all hold for a condition to hold.
pub fn clauses(when: Option<&str>) -> Vec<&str> {
    match when.map(str::trim).filter(|when| !when.is_empty()) {
        None => Vec::new(),
        Some(when) if has_outside_brackets(when, &["or", "if"]) => vec![when],
        Some(when) => split(when, &["and"]).0,
    }
}

/// The condition that holds where all these do, with each once.
pub fn all_of<T: AsRef<str>>(tests: impl IntoIterator<Item = T>) -> Option<String> {
    let tests: IndexSet<String> = tests.into_iter().map(|test| test.as_ref().to_owned()).collect();
    let is_loose = |test: &str| tests.len() > 1 && has_outside_brackets(test, &["or", "if"]);
    let bracketed = tests.iter().map(|test| if is_loose(test) { format!("({test})") } else { test.clone() });
    (!tests.is_empty()).then(|| Vec::from_iter(bracketed).join(" and "))
}

/// A test such as `eps > eps_expected`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Comparison<'a> {
    /// What stands before the operator.
    pub left: &'a str,
    /// One of `==`, `!=`, `<=`, `>=`, `<` and `>`.
    pub operator: &'a str,
    /// What stands after it.
    pub right: &'a str,
}

/// The comparisons that a clause consists of: two for `0 < change <= 2`, and none if it is anything else.
pub fn comparisons(clause: &str) -> Vec<Comparison<'_>> {
    if has_outside_brackets(clause, &["or", "and", "if", "not"]) {
        return Vec::new();
    }
    let (sides, operators) = split(clause, &COMPARISONS);
    let comparison = |(pair, operator): (&[_], _)| Comparison { left: pair[0], operator, right: pair[1] };
    sides.windows(2).zip(operators).map(comparison).collect()
}

/// Whether a test is about grammar, as `typ.gender == "f"` and `x is topic` are, and not about what is the case.
pub fn is_grammatical(test: &str) -> bool {
    lexemes(test).iter().any(|lexeme| lexeme.is_member() && GRAMMATICAL.contains(&lexeme.text))
}

/// Whether a test asks for one text, or for one of a list of values: `kind == 'sofa'`, `kind in ['sofa', 'bed']`.
pub fn is_membership(test: &str) -> bool {
    let (sides, operators) = split(test, &["==", "in", "and", "or", "if"]);
    match (&sides[..], &operators[..]) {
        ([_, value], ["=="]) => value.starts_with(['\'', '"']),
        ([_, values], ["in"]) => values.starts_with('['),
        _ => false,
    }
}

/// Whether an expression calls a function or applies a filter of this name.
pub fn applies(source: &str, function: &str) -> bool {
    let lexemes = lexemes(source);
    let is_called = |at: usize| lexemes.get(at + 1).is_some_and(|next| next.text == "(");
    lexemes.iter().enumerate().any(|(at, it)| it.text == function && (it.previous == "|" || is_called(at)))
}

/// An expression with one more filter, which applies to all of it.
pub fn filtered(source: &str, filter: &str) -> String {
    let is_compound = has_outside_brackets(source, &["if", "or", "and", "~", "+", "-", "*", "/", "%"]);
    if is_compound { format!("({source})|{filter}") } else { format!("{source}|{filter}") }
}

/// The labels, keys and variables of a pattern such as `price(place, level="high")`.
pub fn pattern_labels(pattern: &str) -> Vec<String> {
    let lexemes = lexemes(pattern);
    let is_label = |at: usize| lexemes.get(at + 1).is_some_and(|next| matches!(next.text, "(" | "="));
    let named = lexemes.iter().enumerate().filter(|(at, it)| {
        it.text.starts_with(char::is_alphanumeric) || (it.text.starts_with(['"', '\'']) && is_label(*at))
    });
    named.map(|(_, it)| it.text.trim_matches(['"', '\'']).to_owned()).collect()
}

/// Each `key=variable` and `key="value"` of a pattern.
pub fn pattern_pairs(pattern: &str) -> Vec<(&str, &str)> {
    let mut texts = Vec::from_iter(lexemes(pattern).into_iter().map(|it| it.text));
    texts.push("");
    let is_leaf = |it: &&[&str]| it[1] == "=" && it[3] != "(" && !it[2].starts_with(['[', '{']);
    texts.windows(4).filter(is_leaf).map(|it| (it[0], it[2])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_come_apart_only_at_a_top_level_and() {
        assert_eq!(clauses(Some("a > 0 and (b or c) and d == 'x and y'")), ["a > 0", "(b or c)", "d == 'x and y'"]);
        assert_eq!(clauses(Some("a and b or c")), ["a and b or c"]);
        assert_eq!(all_of(["a or b", "c", "c"]).as_deref(), Some("(a or b) and c"));
    }

    #[test]
    fn membership_is_not_read_into_a_quoted_text() {
        assert!(is_membership("kind == \"sofa\"") && is_membership("kind not in ['sofa', 'bed']"));
        assert!(!is_membership("' in [' in note") && !is_membership("rooms == 2"));
    }

    #[test]
    fn only_columns_and_fields_are_renamed() {
        let other = |name: &str| ["abs", "größe"].contains(&name).then(|| format!("{name}_2"));
        assert_eq!(
            rename(r#"abs(größe)|abs ~ "größe\"" ~ abs"#, other, |_| None),
            r#"abs(größe_2)|abs ~ "größe\"" ~ abs_2"#
        );
        assert_eq!(rename("größe.größe", |_| None, other), "größe.größe_2");
    }
}
