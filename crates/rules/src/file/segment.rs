//! The parts of a wording: words, slots and substitution sites.

use std::fmt;

use crate::ExpressionError;
use crate::expression::is_name_part;

/// A part of a wording. It displays as it is written there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// Literal words, in which `{{` has become a plain brace.
    Words(String),
    /// An expression in braces: `{price|fixed(2)}`.
    Slot(String),
    /// A capitalised name in braces: `{Moved}` or `{Clause(a)|cap}`.
    Site {
        /// The rule that fills it.
        rule: String,
        /// What stands in its brackets: the place in the plan to which the rule moves.
        argument: Option<String>,
        /// What follows the first bar: the filters that are applied to the rule's text.
        filters: Option<String>,
    },
}

/// Splits a wording into its parts. It does not parse the expressions.
///
/// ```
/// use sentplan_rules::{Segment, segments};
///
/// assert_eq!(segments("rose {change}%")?[1], Segment::Slot("change".into()));
/// # Ok::<(), sentplan_rules::ExpressionError>(())
/// ```
pub fn segments(say: &str) -> Result<Vec<Segment>, ExpressionError> {
    let (mut segments, mut words, mut rest) = (Vec::new(), String::new(), say);
    while let Some(at) = rest.find(['{', '}']) {
        words.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        if let Some(after) = after.strip_prefix(brace) {
            words.push_str(brace);
            rest = after;
        } else if brace == "}" {
            return Err(ExpressionError::new("a \"}\" closes nothing; write \"}}\" for a plain brace"));
        } else {
            let unclosed = || ExpressionError::new("a \"{\" is never closed; write \"{{\" for a plain brace");
            let end = closing(after, '{', '}').ok_or_else(unclosed)?;
            if !words.is_empty() {
                segments.push(Segment::Words(std::mem::take(&mut words)));
            }
            segments.push(in_braces(after[..end].trim())?);
            rest = &after[end + 1..];
        }
    }
    words.push_str(rest);
    if !words.is_empty() {
        segments.push(Segment::Words(words));
    }
    Ok(segments)
}

/// Literal words as a wording must have them, with each brace doubled.
pub fn escape_braces(words: &str) -> String {
    words.replace('{', "{{").replace('}', "}}")
}

/// Where the bracket that was opened before `text` closes. Brackets inside quotes do not count.
fn closing(text: &str, open: char, close: char) -> Option<usize> {
    let (mut depth, mut quote, mut letters) = (0_usize, None, text.char_indices());
    while let Some((at, letter)) = letters.next() {
        match (quote, letter) {
            (Some(_), '\\') => _ = letters.next(),
            (Some(mark), _) => quote = (mark != letter).then_some(mark),
            (None, '"' | '\'') => quote = Some(letter),
            _ if letter == open => depth += 1,
            _ if letter == close && depth == 0 => return Some(at),
            _ if letter == close => depth -= 1,
            _ => {}
        }
    }
    None
}

fn in_braces(inside: &str) -> Result<Segment, ExpressionError> {
    if inside.is_empty() {
        return Err(ExpressionError::new("\"{}\" is empty; name a column or a rule, or write \"{{}}\""));
    }
    if !inside.starts_with(char::is_uppercase) {
        return Ok(Segment::Slot(inside.into()));
    }
    let malformed = || {
        ExpressionError::new(format!(
            "{{{inside}}} starts with a capital, so it must be a rule, as in {{Name}}, {{Name(x)}} or {{Name|cap}}; \
             columns are written in lower case"
        ))
    };
    let (rule, rest) = inside.split_at(inside.find(|letter| !is_name_part(letter)).unwrap_or(inside.len()));
    let (argument, rest) = match rest.trim_start().strip_prefix('(') {
        Some(rest) => {
            let end = closing(rest, '(', ')').ok_or_else(malformed)?;
            (Some(rest[..end].trim().into()), &rest[end + 1..])
        }
        None => (None, rest),
    };
    let filters = match rest.trim() {
        "" => None,
        rest => Some(rest.strip_prefix('|').ok_or_else(malformed)?.trim().into()),
    };
    Ok(Segment::Site { rule: rule.into(), argument, filters })
}

impl fmt::Display for Segment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => formatter.write_str(&escape_braces(words)),
            // The space keeps a slot that starts with a map from being read as a plain brace.
            Self::Slot(slot) if slot.starts_with('{') => write!(formatter, "{{ {slot}}}"),
            Self::Slot(slot) => write!(formatter, "{{{slot}}}"),
            Self::Site { rule, argument, filters } => {
                write!(formatter, "{{{rule}")?;
                argument.iter().try_for_each(|argument| write!(formatter, "({argument})"))?;
                filters.iter().try_for_each(|filters| write!(formatter, "|{filters}"))?;
                formatter.write_str("}")
            }
        }
    }
}
