//! Writes the notation.

use std::fmt::{Display, Formatter, Result};

use super::{CURLY_QUOTES, DELIMITERS};
use crate::unicode::{escape_controls, is_control};
use crate::{CellKind, Kind, Tree, field};

/// The plan notation, on one line. [`Tree::parse_plan`] reads a plan back as it was, except that a
/// value's [kind](CellKind) is left out where its spelling tells it.
///
/// A list without a key is taken to be a whole plan, and has no brackets. What only logical forms have is shown for
/// people to read, and does not parse: `node{feature=x}(...)`, `<label>{...}` for a labelled group, `<@id>` for a
/// reference and `<head>` for a head marker.
impl Display for Tree {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match (self.kind, &self.key) {
            (Kind::List, None) => write_items(out, "", &self.children, ""),
            _ => write_item(out, self),
        }
    }
}

fn write_items(out: &mut Formatter<'_>, open: &str, items: &[Tree], close: &str) -> Result {
    out.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        write_item(out, item)?;
    }
    out.write_str(close)
}

fn write_item(out: &mut Formatter<'_>, tree: &Tree) -> Result {
    if let Some(key) = &tree.key {
        write!(out, "{}=", Atom(key))?;
    }
    match tree.kind {
        Kind::Node | Kind::Value => write!(out, "{}", Atom(&tree.label))?,
        Kind::List | Kind::Group if tree.label.is_empty() => {}
        Kind::List | Kind::Group => write!(out, "<{}>", Atom(&tree.label))?,
        Kind::Reference => write!(out, "<@{}>", Atom(&tree.label))?,
        Kind::Head => out.write_str("<head>")?,
    }
    let fields = Vec::from_iter(tree.fields.iter().filter(|(name, _)| name != field::KIND || !shows_its_kind(tree)));
    for (index, (name, value)) in fields.iter().enumerate() {
        write!(out, "{}{}={}", if index == 0 { "{" } else { ", " }, Atom(name), Atom(value))?;
    }
    out.write_str(if fields.is_empty() { "" } else { "}" })?;
    match tree.kind {
        Kind::List => write_items(out, "[", &tree.children, "]"),
        Kind::Group => write_items(out, "{", &tree.children, "}"),
        _ if tree.kind == Kind::Node || !tree.children.is_empty() => write_items(out, "(", &tree.children, ")"),
        _ => Ok(()),
    }
}

/// Whether a typed value would be read the same as text. `349.125` would not, where points group thousands.
fn shows_its_kind(value: &Tree) -> bool {
    let decimals = value.label.trim_end_matches('%').split_once('.').map_or(0, |(_, fraction)| fraction.len());
    value.cell_kind().is_some_and(|kind| kind != CellKind::Text && (kind != CellKind::Number || decimals != 3))
}

/// A label, key or value, in quotes only where it needs them.
struct Atom<'a>(&'a str);

impl Display for Atom<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Atom(text) = *self;
        let needs_quotes = text.is_empty()
            || text.trim() != text
            || text.starts_with(CURLY_QUOTES)
            || text.contains(|character: char| is_control(character) || DELIMITERS.contains(&character));
        if needs_quotes {
            out.write_str(&escape_controls(serde_json::Value::from(text).to_string()))
        } else {
            out.write_str(text)
        }
    }
}
