//! Flat meaning representations: E2E slots, and dialogue acts.
//!
//! | Written by | As | Plan |
//! | --- | --- | --- |
//! | E2E | `name[Aroma], near[the park]` | `name=Aroma, near=the park` |
//! | ViGGO | `inform(name[Go], genres[board, strategy])` | `inform(name=Go, genres=[board, strategy])` |
//! | RNNLG | `inform(name='the inn';stars=3)` | `inform(name=the inn, stars=3)` |
//! | TGen | `inform(name="Aroma")&inform(food=Thai)&request(area)` | `inform(name=Aroma, food=Thai), request(area)` |
//!
//! A slot without a value is a bare value, as it is in the notation.

use sentplan_tree::{LimitError, Tree};

use crate::fault::Flaw;

/// The slots in which ViGGO lists values. In any other, a comma is part of the value.
const LIST_SLOTS: [&str; 3] = ["genres", "platforms", "player_perspective"];

pub(super) fn plan(written: &str) -> Result<Tree, Flaw> {
    let mut parser = Parser { written, rest: written.trim_start(), names: 0 };
    let has_acts = written.chars().find(|character| matches!(character, '(' | '[' | '=')) == Some('(');
    let items = if has_acts { parser.acts()? } else { parser.slots()? };
    match parser.rest.chars().next() {
        None => Ok(Tree::list(items)),
        Some(next) => Err(parser.flaw(format!("expected a separator or the end of the plan, found `{next}`"))),
    }
}

struct Parser<'a> {
    written: &'a str,
    rest: &'a str,
    names: usize,
}

impl<'a> Parser<'a> {
    fn acts(&mut self) -> Result<Vec<Tree>, Flaw> {
        let mut acts: Vec<Tree> = Vec::new();
        loop {
            let name = self.name("a dialogue act")?;
            if !self.eat(&['(']) {
                return Err(self.flaw("expected `(` after a dialogue act"));
            }
            let slots = self.slots()?;
            if !self.eat(&[')']) {
                return Err(self.flaw("expected `)` to close the dialogue act"));
            }
            // TGen repeats the act for each of its slots.
            match acts.iter_mut().find(|act| act.label == name) {
                Some(act) => act.children.extend(slots),
                None => acts.push(Tree::node(name, slots)),
            }
            if !self.eat(&['&']) {
                return Ok(acts);
            }
        }
    }

    fn slots(&mut self) -> Result<Vec<Tree>, Flaw> {
        let in_act = self.names > 0;
        let mut slots = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(')') && (slots.is_empty() || self.eat(&[',', ';'])) {
            let name = self.name("a slot")?;
            slots.push(if self.rest.starts_with('[') {
                match self.bracketed()? {
                    "" => Tree::value(name),
                    values if in_act && LIST_SLOTS.contains(&name) => Tree::list(
                        values.split(',').take(Tree::MAX_NODES).map(|value| Tree::value(value.trim())).collect(),
                    )
                    .with_key(name),
                    value => Tree::value(value).with_key(name),
                }
            } else if self.eat(&['=']) {
                match self.value()? {
                    "" => Tree::value(name),
                    value => Tree::value(value).with_key(name),
                }
            } else if in_act {
                Tree::value(name)
            } else {
                return Err(self.flaw("expected `[` after the name of a slot"));
            });
        }
        Ok(slots)
    }

    fn name(&mut self, what: &str) -> Result<&'a str, Flaw> {
        self.names += 1;
        if self.names > Tree::MAX_NODES {
            return Err(self.flaw(LimitError::Nodes));
        }
        match self.rest.find(['(', ')', '[', ']', '=', ',', ';', '&']).unwrap_or(self.rest.len()) {
            0 => Err(self.flaw(format!("expected {what}"))),
            end => Ok(self.take(end)),
        }
    }

    fn bracketed(&mut self) -> Result<&'a str, Flaw> {
        match self.rest[1..].find(['[', ']']).filter(|end| self.rest[1 + end..].starts_with(']')) {
            Some(end) => Ok(self.take(end + 2)[1..=end].trim()),
            None => Err(self.flaw("this `[` is never closed")),
        }
    }

    /// Neither RNNLG nor TGen escapes anything, so only what follows a quote or a separator shows that it ends a value.
    fn value(&mut self) -> Result<&'a str, Flaw> {
        let rest = self.rest;
        let quotes: &[char] =
            if rest.starts_with(['\'', '‘', '’']) { &['\'', '‘', '’'] } else { &['"', '“', '”'] };
        if let Some(inside) = rest.strip_prefix(quotes) {
            let ends_value = |after: &str| after.is_empty() || after.starts_with([',', ';', ')']);
            let mut closers =
                inside.match_indices(quotes).map(|(end, quote)| (end, inside[end + quote.len()..].trim_start()));
            let (end, after) =
                closers.find(|(_, after)| ends_value(after)).ok_or_else(|| self.flaw("this quote is never closed"))?;
            self.rest = after;
            return Ok(inside[..end].trim());
        }
        let end = rest.match_indices([';', ',', ')']).find(|&(end, separator)| {
            let after = rest[end + 1..].trim_start();
            let after_name =
                after.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
            match separator {
                "," => after_name.starts_with('='),
                ")" => after.is_empty() || after.starts_with('&'),
                _ => true,
            }
        });
        Ok(self.take(end.map_or(rest.len(), |(end, _)| end)))
    }

    fn eat(&mut self, punctuation: &[char]) -> bool {
        self.rest.starts_with(punctuation) && !self.take(1).is_empty()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken.trim_end()
    }

    fn flaw(&self, cause: impl ToString) -> Flaw {
        Flaw::new(self.written.len() - self.rest.len(), cause)
    }
}
