//! The grammar of expressions, which is MiniJinja's. Each method reads one level of precedence, loosest first.

use unicode_normalization::UnicodeNormalization;

use super::bind::{self, Argument};
use super::name::KEYWORDS;
use super::syntax::{Comparison, Node, Operator};
use super::token::{Token, tokens};
use super::{Expression, ExpressionError};
use crate::Value;

const MOST_BYTES: usize = 1 << 16;
const MOST_NAMES: usize = 256;
/// Bounds the recursion of everything that walks the tree. A bracket counts as several operators.
const DEEPEST: usize = 200;
const BRACKET_DEPTH: usize = 5;

type Parsed = Result<Node, ExpressionError>;

pub(super) struct Parser<'a> {
    /// In reverse, so that the next is the last.
    tokens: Vec<Token<'a>>,
    pub names: Vec<String>,
    /// Each use of a name, as a part of the source.
    pub uses: Vec<&'a str>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: &'a str, names: Vec<String>) -> Result<Self, ExpressionError> {
        if source.len() > MOST_BYTES {
            return Err(ExpressionError::new(format!("an expression may have at most {MOST_BYTES} bytes")));
        }
        Ok(Self { tokens: tokens(source)?.into_iter().rev().collect(), names, uses: Vec::new(), depth: 0 })
    }

    /// Reads all tokens as an expression, or as a form that applies to `input`.
    pub(super) fn whole(&mut self, input: Option<Node>) -> Parsed {
        let node = match input {
            Some(input) => {
                self.tokens.push(Token::Symbol("|"));
                self.postfix(input, true)?
            }
            None => self.conditional()?,
        };
        match self.next() {
            Token::End => {}
            token if token.is("=") => return Err(ExpressionError::new("write \"==\" to compare, not \"=\"")),
            token => return Err(ExpressionError::new(format!("expected an operator or the end, but found {token}"))),
        }
        let mut level = vec![&node];
        for _ in 0..DEEPEST {
            level = level.into_iter().flat_map(Node::children).collect();
        }
        if level.is_empty() { Ok(node) } else { Err(too_deep()) }
    }

    fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.iter().rev().nth(ahead).unwrap_or(&Token::End)
    }

    fn next(&mut self) -> Token<'a> {
        self.tokens.pop().unwrap_or(Token::End)
    }

    fn take(&mut self, spelling: &str) -> bool {
        self.tokens.pop_if(|token| token.is(spelling)).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<(), ExpressionError> {
        if self.take(symbol) {
            Ok(())
        } else {
            Err(ExpressionError::new(format!("expected \"{symbol}\", but found {}", self.peek(0))))
        }
    }

    fn word(&mut self, what: &str) -> Result<&'a str, ExpressionError> {
        match self.next() {
            Token::Word(word) => Ok(word),
            token => Err(ExpressionError::new(format!("expected {what}, but found {token}"))),
        }
    }

    fn descend(&mut self, levels: usize) -> Result<(), ExpressionError> {
        self.depth += levels;
        if self.depth > DEEPEST { Err(too_deep()) } else { Ok(()) }
    }

    /// Reads an operand, whose depth does not count against those beside it.
    fn operand(&mut self, levels: usize, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let depth = self.depth;
        self.descend(levels)?;
        let node = read(self);
        self.depth = depth;
        node
    }

    fn inner(&mut self) -> Parsed {
        self.operand(BRACKET_DEPTH, Self::conditional)
    }

    fn conditional(&mut self) -> Parsed {
        let then = self.junction("or")?;
        if !self.take("if") {
            return Ok(then);
        }
        let condition = self.junction("or")?;
        let otherwise = if self.take("else") { self.operand(1, Self::conditional)? } else { Node::Blank };
        Ok(Node::If(Box::new([condition, then, otherwise])))
    }

    fn junction(&mut self, word: &str) -> Parsed {
        let mut operands = Vec::new();
        while operands.is_empty() || self.take(word) {
            operands.push(if word == "or" { self.junction("and")? } else { self.operand(0, Self::negation)? });
        }
        Ok(match <[Node; 1]>::try_from(operands) {
            Ok([only]) => only,
            Err(operands) if word == "or" => Node::Any(operands),
            Err(operands) => Node::All(operands),
        })
    }

    fn negation(&mut self) -> Parsed {
        if self.take("not") {
            return Ok(Node::Not(Box::new(self.operand(1, Self::negation)?)));
        }
        let (first, mut rest) = (self.arithmetic(0)?, Vec::new());
        loop {
            let comparison = match Comparison::SYMBOLS.into_iter().find(|(symbol, _)| self.take(symbol)) {
                Some((_, comparison)) => comparison,
                None if self.take("in") => Comparison::In,
                None if self.take("not") => self.expect("in").map(|()| Comparison::NotIn)?,
                None if rest.is_empty() => return Ok(first),
                None => return Ok(Node::Compare(Box::new(first), rest)),
            };
            rest.push((comparison, self.arithmetic(0)?));
        }
    }

    fn arithmetic(&mut self, level: usize) -> Parsed {
        use Operator::{Add, Divide, FloorDivide, Multiply, Power, Remainder, Subtract};
        // The empty level is that of "~".
        const LEVELS: [&[Operator]; 4] = [&[Add, Subtract], &[], &[Multiply, Divide, FloorDivide, Remainder], &[Power]];
        let Some(operators) = LEVELS.get(level) else { return self.operand(0, |parser| parser.signed(true)) };
        let mut node = self.arithmetic(level + 1)?;
        if operators.is_empty() && self.peek(0).is("~") {
            let mut parts = vec![node];
            while self.take("~") {
                parts.push(self.arithmetic(level + 1)?);
            }
            return bind::call("join", Node::List(parts), Vec::new());
        }
        while let Some(&operator) = operators.iter().find(|operator| self.take(operator.symbol())) {
            self.descend(1)?;
            node = Node::Arithmetic(Box::new(node), operator, Box::new(self.arithmetic(level + 1)?));
        }
        Ok(node)
    }

    fn signed(&mut self, with_filters: bool) -> Parsed {
        let node = if self.take("-") {
            match self.operand(1, |parser| parser.signed(false))? {
                Node::Constant(Value::Number(number)) => Node::Constant((-number).into()),
                node => Node::Arithmetic(Box::new(node), Operator::Multiply, Box::new(Node::Constant((-1).into()))),
            }
        } else {
            self.primary()?
        };
        self.postfix(node, with_filters)
    }

    fn postfix(&mut self, mut node: Node, with_filters: bool) -> Parsed {
        loop {
            node = if self.take(".") {
                let name = self.word("the name of a field")?;
                if self.peek(0).is("(") {
                    bind::call(name, node, self.arguments()?)?
                } else {
                    Node::Item(Box::new(node), Box::new(Node::Constant(Value::text(&name.nfc().collect::<String>()))))
                }
            } else if self.take("[") {
                self.subscript(node)?
            } else if with_filters && self.take("|") {
                bind::call(self.word("the name of a filter")?, node, self.arguments()?)?
            } else if with_filters && self.take("is") {
                let is_negated = self.take("not");
                let test = self.test(node)?;
                if is_negated { Node::Not(Box::new(test)) } else { test }
            } else {
                return Ok(node);
            };
            self.descend(1)?;
        }
    }

    fn test(&mut self, input: Node) -> Parsed {
        let (comparison, name) = match self.word("the name of a test")? {
            "topic" => (Comparison::Equal, Expression::TOPIC),
            "last" => (Comparison::Equal, Expression::LAST),
            "mentioned" => (Comparison::In, Expression::MENTIONED),
            "repeated" => (Comparison::In, Expression::REPEATED),
            "echoed" => (Comparison::In, Expression::ECHOED),
            "sole" => (Comparison::In, Expression::SOLE),
            name if matches!(self.peek(0), Token::Number(_) | Token::Text(_)) => {
                return bind::test(name, input, vec![(None, self.primary()?)]);
            }
            name => return bind::test(name, input, self.arguments()?),
        };
        let holds = Node::Compare(Box::new(input), vec![(comparison, self.name(name)?)]);
        Ok(Node::Default(Box::new(holds), Box::new(Node::Constant(false.into()))))
    }

    fn subscript(&mut self, input: Node) -> Parsed {
        let start = if self.peek(0).is(":") { Node::Blank } else { self.inner()? };
        let node = if self.take(":") {
            let end = if self.peek(0).is("]") { Node::Blank } else { self.inner()? };
            bind::call("slice", input, vec![(None, start), (None, end)])?
        } else {
            Node::Item(Box::new(input), Box::new(start))
        };
        self.expect("]").map(|()| node)
    }

    /// Reads items with commas between them, up to a closing bracket.
    fn until<T>(
        &mut self,
        close: &str,
        item: impl Fn(&mut Self) -> Result<T, ExpressionError>,
    ) -> Result<Vec<T>, ExpressionError> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    fn arguments(&mut self) -> Result<Vec<Argument<'a>>, ExpressionError> {
        if !self.take("(") {
            return Ok(Vec::new());
        }
        self.until(")", |parser| {
            let name = if parser.peek(1).is("=") { Some(parser.word("the name of an argument")?) } else { None };
            parser.take("=");
            Ok((name, parser.inner()?))
        })
    }

    fn primary(&mut self) -> Parsed {
        Ok(match self.next() {
            Token::Number(number) => Node::Constant(number.into()),
            Token::Text(text) => Node::Constant(Value::text(&text)),
            Token::Word("true" | "True") => Node::Constant(true.into()),
            Token::Word("false" | "False") => Node::Constant(false.into()),
            Token::Word("none" | "None") => Node::Blank,
            Token::Word(name) if !KEYWORDS.contains(&name) && self.peek(0).is("(") => {
                bind::function(name, self.arguments()?)?
            }
            Token::Word(name) if !KEYWORDS.contains(&name) => {
                self.uses.push(name);
                self.name(name)?
            }
            Token::Symbol("(") => match <[Node; 1]>::try_from(self.until(")", Self::inner)?) {
                Ok([only]) => only,
                Err(items) => list(items),
            },
            Token::Symbol("[") => list(self.until("]", Self::inner)?),
            Token::Symbol("{") => {
                let pairs =
                    self.until("}", |parser| Ok((parser.inner()?, parser.expect(":").and_then(|()| parser.inner())?)))?;
                let constants = pairs.iter().map(|(key, value)| key.constant().cloned().zip(value.constant().cloned()));
                constants.collect::<Option<_>>().map_or(Node::Map(pairs), |pairs| Node::Constant(Value::Map(pairs)))
            }
            token => return Err(ExpressionError::new(format!("expected a value, but found {token}"))),
        })
    }

    fn name(&mut self, name: &str) -> Parsed {
        let name: String = name.nfc().collect();
        let index = self.names.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        });
        if index < MOST_NAMES {
            Ok(Node::Name(index))
        } else {
            Err(ExpressionError::new(format!("an expression may have at most {MOST_NAMES} names")))
        }
    }
}

fn list(items: Vec<Node>) -> Node {
    let constants = items.iter().map(|item| item.constant().cloned()).collect::<Option<_>>();
    constants.map_or(Node::List(items), |items| Node::Constant(Value::List(items)))
}

fn too_deep() -> ExpressionError {
    ExpressionError::new("the expression is nested too deeply; move a part of it to a computed column")
}
