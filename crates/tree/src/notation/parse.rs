//! Reads the notation by recursive descent.

use super::scanner::Scanner;
use crate::limits::MAX_SOURCE_BYTES;
use crate::{Fields, Kind, LimitError, ParseError, Tree};

impl Tree {
    /// Reads a plan in the plan notation. The result is a list of its top-level items, normalised and within limits.
    pub fn parse_plan(notation: &str) -> Result<Tree, ParseError> {
        Self::read_plan(notation, || {
            let mut parser = Parser { scanner: Scanner::new(notation), nodes: 1 };
            parser.items(None, 2)
        })
    }

    /// What both written forms do before and after reading the top-level items of `source`.
    pub(crate) fn read_plan(
        source: &str,
        read_items: impl FnOnce() -> Result<Vec<Tree>, ParseError>,
    ) -> Result<Tree, ParseError> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(ParseError::at(source, 0, LimitError::Bytes));
        }
        let mut plan = Tree::list(read_items()?);
        if plan.children.is_empty() {
            return Err(ParseError::at(source, 0, "the plan is empty"));
        }
        plan.normalize();
        plan.check_limits().map_err(|limit| ParseError::at(source, 0, limit))?;
        Ok(plan)
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    nodes: usize,
}

/// A bracket that waits for its partner.
#[derive(Clone, Copy)]
struct Bracket {
    offset: usize,
    open: char,
    close: char,
}

impl Parser<'_> {
    fn open(&mut self, open: char, close: char) -> Option<Bracket> {
        let offset = self.scanner.offset();
        self.scanner.eat(open).then_some(Bracket { offset, open, close })
    }

    /// Moves past the partner of `bracket` if it comes next. The end of the plan closes the top level.
    fn close(&mut self, bracket: Option<Bracket>) -> Result<bool, ParseError> {
        let here = self.scanner.offset();
        match (bracket, self.scanner.peek()) {
            (None, None) => Ok(true),
            (Some(Bracket { close, .. }), Some(next)) if next == close => Ok(self.scanner.eat(close)),
            (Some(Bracket { offset, open, .. }), None) => {
                Err(self.scanner.error(offset, format!("this `{open}` is never closed")))
            }
            (Some(Bracket { open, close, .. }), Some(next @ (')' | ']' | '}'))) => {
                Err(self.scanner.error(here, format!("expected `{close}` to close `{open}`, found `{next}`")))
            }
            (None, Some(next @ (')' | ']' | '}'))) => {
                Err(self.scanner.error(here, format!("this `{next}` closes nothing")))
            }
            _ => Ok(false),
        }
    }

    fn comma(&mut self) -> Result<(), ParseError> {
        if self.scanner.eat(',') {
            return Ok(());
        }
        let mut error = self.scanner.expected("a comma");
        error.cause.push_str(r#"; a value that holds any of ()[]{},=" needs double quotes"#);
        Err(error)
    }

    fn items(&mut self, bracket: Option<Bracket>, depth: usize) -> Result<Vec<Tree>, ParseError> {
        let mut items: Vec<Tree> = Vec::new();
        while !self.close(bracket)? {
            let (comma_offset, comma_in_number) = (self.scanner.offset(), self.scanner.at_comma_in_number());
            if !items.is_empty() {
                self.comma()?;
            }
            let item = self.item(depth)?;
            if let Some(Tree { key: Some(key), label, .. }) = items.last()
                && comma_in_number
                && (item.kind, &item.key) == (Kind::Value, &None)
            {
                let cause = format!("this comma splits a number; put it in quotes: {key}=\"{label},{}\"", item.label);
                return Err(self.scanner.error(comma_offset, cause));
            }
            items.push(item);
        }
        Ok(items)
    }

    fn item(&mut self, depth: usize) -> Result<Tree, ParseError> {
        self.nodes += 1;
        if depth > Tree::MAX_DEPTH {
            return Err(self.scanner.error(self.scanner.offset(), LimitError::Depth));
        } else if self.nodes > Tree::MAX_NODES {
            return Err(self.scanner.error(self.scanner.offset(), LimitError::Nodes));
        }
        if let Some(collection) = self.collection(depth)? {
            return Ok(collection);
        }
        let first = self.scanner.atom("a value, a node, a list or a group")?;
        if !self.scanner.eat('=') {
            return self.node_or_value(first, depth);
        }
        if let Some(collection) = self.collection(depth)? {
            return Ok(collection.with_key(first));
        }
        let label = self.scanner.atom("a value after `=`")?;
        Ok(self.node_or_value(label, depth)?.with_key(first))
    }

    fn collection(&mut self, depth: usize) -> Result<Option<Tree>, ParseError> {
        Ok(if let Some(bracket) = self.open('[', ']') {
            Some(Tree::list(self.items(Some(bracket), depth + 1)?))
        } else if let Some(bracket) = self.open('{', '}') {
            Some(Tree::group(self.items(Some(bracket), depth + 1)?))
        } else {
            None
        })
    }

    fn node_or_value(&mut self, label: String, depth: usize) -> Result<Tree, ParseError> {
        if let Some(bracket) = self.open('(', ')') {
            return Ok(Tree::node(label, self.items(Some(bracket), depth + 1)?));
        }
        let mut value = Tree::value(label);
        if let Some(bracket) = self.open('{', '}') {
            value.fields = self.fields(bracket)?;
        }
        Ok(value)
    }

    fn fields(&mut self, bracket: Bracket) -> Result<Fields, ParseError> {
        let mut fields = Fields::new();
        while !self.close(Some(bracket))? {
            if !fields.is_empty() {
                self.comma()?;
            }
            let name = self.scanner.atom("the name of a field")?;
            if !self.scanner.eat('=') {
                return Err(self.scanner.expected("`=` after the name of a field (a value with a comma needs quotes)"));
            }
            fields.push((name, self.scanner.atom("the value of a field")?));
        }
        Ok(fields)
    }
}
