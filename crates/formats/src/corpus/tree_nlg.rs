//! TreeNLG: rows of id, query, bracketed plan and response, with no header.
//!
//! `[__DG_INFORM__ [__ARG_LOCATION__ [__ARG_CITY__ Oslo ] ] ]` is `DG_INFORM(ARG_LOCATION={ARG_CITY=Oslo})`. The same
//! brackets in a response become spans of its text.

use sentplan_tree::{Kind, LimitError, Span, Tree};

use super::collector::{Collector, Draft, Wanted};
use crate::fault::{Fault, Flaw};
use crate::source::Source;
use crate::text::{composed, offset_in};

const OPEN: &str = "[__";

pub(super) fn is_bracketed(cell: &str) -> bool {
    cell.starts_with(OPEN)
}

pub(super) fn looks_like_rows(source: &Source) -> bool {
    source.lines().take(20).any(|(_, line)| cells(line).any(is_bracketed))
}

pub(super) fn read_rows(collector: &mut Collector<'_>) -> Result<(), Fault> {
    let (source, wanted) = (collector.source, collector.wanted);
    source.lines().try_for_each(|(offset, line)| {
        let draft = row(line, wanted).map(|draft| Draft { offset, ..draft });
        collector.push(draft.map_err(|flaw| flaw.shifted(offset)))
    })
}

/// The format has no quoting, but a spreadsheet adds it on saving.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let trimmed = line.split('\t').map(str::trim);
    trimmed.map(|cell| cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell))
}

fn row(line: &str, wanted: Wanted) -> Result<Draft, Flaw> {
    let mut from_plan = cells(line).skip_while(|cell| !is_bracketed(cell));
    let written = from_plan.next().ok_or_else(|| Flaw::new(0, format!("no cell of this row starts with `{OPEN}`")))?;
    let mut draft = Draft::new(0, plan(written).map_err(|flaw| flaw.shifted(offset_in(line, written)))?);
    if let Some(response) = from_plan.next().filter(|cell| !cell.is_empty()) {
        draft.is_reference = true;
        if wanted == Wanted::Examples {
            set_response(&mut draft, response).map_err(|flaw| flaw.shifted(offset_in(line, response)))?;
        }
    }
    let before_plan = ["id", "query"].into_iter().zip(cells(line).take_while(|cell| !is_bracketed(cell)));
    draft.metadata.extend(before_plan.map(|(name, cell)| (name.to_owned(), cell.to_owned())));
    Ok(draft)
}

enum Token<'a> {
    Open(&'a str),
    Close,
    Word(&'a str),
}

/// The tokens of `written`, whose brackets are balanced and within the limits on trees.
fn tokens(written: &str) -> Result<Vec<Token<'_>>, Flaw> {
    let (mut tokens, mut open) = (Vec::new(), Vec::new());
    for token in written.split_whitespace() {
        let offset = offset_in(written, token);
        if open.len() > Tree::MAX_DEPTH {
            return Err(Flaw::new(offset, LimitError::Depth));
        } else if tokens.len() > 10 * Tree::MAX_NODES {
            return Err(Flaw::new(offset, LimitError::Nodes));
        }
        tokens.push(if let Some(label) = token.strip_prefix(OPEN) {
            open.push(offset);
            Token::Open(label.trim_end_matches('_'))
        } else if token == "]" {
            open.pop().ok_or_else(|| Flaw::new(offset, "this `]` closes nothing"))?;
            Token::Close
        } else {
            Token::Word(token)
        });
    }
    match open.pop() {
        Some(offset) => Err(Flaw::new(offset, "this `[` is never closed; a `]` needs a space on each side")),
        None => Ok(tokens),
    }
}

pub(super) fn plan(written: &str) -> Result<Tree, Flaw> {
    Ok(Tree::list(children(&mut tokens(written)?.into_iter())))
}

/// Reads up to the closing bracket. Each run of words is one value.
fn children<'a>(tokens: &mut impl Iterator<Item = Token<'a>>) -> Vec<Tree> {
    let is_words = |tree: &Tree| tree.kind == Kind::Value && tree.key.is_none();
    let mut trees: Vec<Tree> = Vec::new();
    while let Some(token) = tokens.next() {
        match token {
            Token::Close => break,
            Token::Word(word) => match trees.last_mut().filter(|last| is_words(last)) {
                Some(words) => words.label.extend([" ", word]),
                None => trees.push(Tree::value(word)),
            },
            Token::Open(label) if label.starts_with("ARG_") => {
                let mut inside = children(tokens);
                let argument = match inside.as_slice() {
                    [only] if is_words(only) => inside.remove(0),
                    _ => Tree::group(inside),
                };
                trees.push(argument.with_key(label));
            }
            Token::Open(label) => trees.push(Tree::node(label, children(tokens))),
        }
    }
    trees
}

/// Sets the text and its spans, which are in the order of their opening brackets.
pub(super) fn set_response(draft: &mut Draft, written: &str) -> Result<(), Flaw> {
    let mut text = String::new();
    let mut spans: Vec<Span> = Vec::new();
    // The spans that are open, and how many spans have had their first word.
    let (mut open, mut started) = (Vec::new(), 0);
    for token in tokens(written)? {
        match token {
            Token::Open(label) => {
                open.push(spans.len());
                spans.push(Span::new(composed(label), 0..0));
            }
            Token::Word(word) => {
                text.push_str(if text.is_empty() || clings_to_the_left(word) { "" } else { " " });
                spans[started..].iter_mut().for_each(|span| span.bytes.start = text.len());
                started = spans.len();
                text.push_str(&composed(word));
            }
            Token::Close => open.pop().into_iter().for_each(|index| spans[index].bytes.end = text.len()),
        }
    }
    spans.truncate(started);
    spans.retain(|span| !span.bytes.is_empty());
    (draft.example.text, draft.example.spans) = (Some(text).filter(|text| !text.is_empty()), spans);
    Ok(())
}

/// Whether a word is closing punctuation or a clitic, which only the bracketing set apart.
fn clings_to_the_left(word: &str) -> bool {
    let unpunctuated = word.trim_end_matches(['.', ',', ';', ':', '!', '?', '%', ')', '°']);
    unpunctuated.is_empty()
        || unpunctuated
            .strip_prefix(['\'', '’'])
            .is_some_and(|clitic| matches!(clitic, "s" | "ll" | "re" | "ve" | "d" | "m"))
}
