//! The patterns that wordings match against nested plans: `contrast(a, b)` or `[first, ...rest]`.

use crate::expression::is_name_part;
use crate::grammar::{Role, Symbol, Symbols};
use crate::{ExpressionError, column_name};

/// The characters that end a bare name or label.
const SIGNS: &str = "()[]{},=@\"'";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// `_`
    Any,
    /// `x`
    Variable(Symbol),
    /// `x@pattern`, which binds what it matches and leaves all of it to be said.
    Tested(Symbol, Box<Pattern>),
    /// `"good"` or `3`
    Literal(Symbol),
    /// `label(children)`, or `_(children)` without a label.
    Node(Option<Symbol>, Children),
    /// `[children]` or `{children}`
    List(Children),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Children {
    pub items: Vec<Child>,
    pub rest: Rest,
    pub order: Order,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Child {
    pub key: Key,
    pub pattern: Pattern,
}

/// Which children a part of a pattern may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// One without a key, or the one that a bare variable is named after.
    None,
    /// `_=x`: one with any key.
    Any,
    /// All that have this key, as a list if there are several.
    All(Symbol),
    /// One of those that have this key.
    One(Symbol),
}

/// What becomes of the children that a pattern does not list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    /// There must be none that is owed.
    None,
    /// `...`
    Columns,
    /// `...rest`
    Variable(Symbol),
}

/// In which order children without a key are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// As the plan has them, even in a group.
    Written,
    /// In any order if they are a group's.
    Plan,
    Any,
}

impl Pattern {
    /// Reads a pattern. Several items without brackets are a list, as in the plan notation.
    pub fn parse(source: &str, symbols: &mut Symbols) -> Result<Self, ExpressionError> {
        let mut parser = Parser { rest: source, symbols, depth: 0 };
        let mut children = parser.children(None, Order::Plan)?;
        match (&children.items[..], children.rest) {
            ([], Rest::None) => Err(ExpressionError::new("the pattern is empty; write [] for an empty list")),
            ([Child { key: Key::None, .. }], Rest::None) => Ok(children.items.remove(0).pattern),
            _ => Ok(Self::List(children)),
        }
    }

    /// This pattern and all inside it, with the keys that they stand under.
    pub fn parts(&self) -> Vec<(Key, &Self)> {
        let (mut parts, mut pending) = (Vec::new(), vec![(Key::None, self)]);
        while let Some((key, part)) = pending.pop() {
            parts.push((key, part));
            match part {
                Self::Tested(_, inner) => pending.push((key, inner)),
                Self::Node(_, children) | Self::List(children) => {
                    pending.extend(children.items.iter().rev().map(|child| (child.key, &child.pattern)));
                }
                Self::Any | Self::Variable(_) | Self::Literal(_) => {}
            }
        }
        parts
    }

    /// Its variables, once for each time that they stand in it.
    pub fn variables(&self) -> impl Iterator<Item = Symbol> {
        self.parts().into_iter().filter_map(|(_, part)| match part {
            Self::Variable(name) | Self::Tested(name, _) => Some(*name),
            Self::Node(_, Children { rest: Rest::Variable(name), .. })
            | Self::List(Children { rest: Rest::Variable(name), .. }) => Some(*name),
            _ => None,
        })
    }

    /// The labels, keys and values that a plan must have for it to match.
    pub fn needs(&self) -> impl Iterator<Item = Symbol> {
        self.parts().into_iter().flat_map(|(key, part)| {
            let key = if let Key::All(key) | Key::One(key) = key { Some(key) } else { None };
            let own = if let Self::Literal(own) | Self::Node(Some(own), _) = part { Some(*own) } else { None };
            [key, own].into_iter().flatten()
        })
    }
}

/// The names that a pattern binds.
///
/// ```
/// assert_eq!(sentplan_rules::pattern_variables(r#"food(club, level="good", ...rest)"#)?, ["club", "rest"]);
/// # Ok::<(), sentplan_rules::ExpressionError>(())
/// ```
pub fn pattern_variables(source: &str) -> Result<Vec<String>, ExpressionError> {
    let mut symbols = Symbols::default();
    let mut variables: Vec<Symbol> = Pattern::parse(source, &mut symbols)?.variables().collect();
    variables.sort();
    variables.dedup();
    Ok(variables.into_iter().map(|name| symbols.spelling(name).to_owned()).collect())
}

/// A value, or a label that needs it, in quotes as a pattern must have it.
pub fn pattern_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

/// A node's label as a pattern must spell it: in quotes only where it needs them.
pub fn pattern_label(label: &str) -> String {
    let is_bare = !matches!(label, "" | "_") && label == label.trim() && !label.starts_with('.');
    if is_bare && !label.contains(|letter| SIGNS.contains(letter)) { label.to_owned() } else { pattern_literal(label) }
}

struct Parser<'a> {
    rest: &'a str,
    symbols: &'a mut Symbols,
    depth: usize,
}

/// A name, label or value as it was written.
struct Atom {
    text: String,
    is_quoted: bool,
}

impl Atom {
    fn is_wildcard(&self) -> bool {
        !self.is_quoted && self.text == "_"
    }
}

impl Parser<'_> {
    fn take(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> ExpressionError {
        match self.rest.trim_start().chars().take(20).collect::<String>() {
            found if found.is_empty() => ExpressionError::new(format!("the pattern ends where it needs {what}")),
            found => ExpressionError::new(format!("the pattern needs {what} before {found:?}")),
        }
    }

    /// Reads up to and including `close`, or to the end.
    fn children(&mut self, close: Option<&str>, order: Order) -> Result<Children, ExpressionError> {
        let mut children = Children { items: Vec::new(), rest: Rest::None, order };
        let ends = |parser: &mut Self| close.map_or(parser.rest.trim().is_empty(), |close| parser.take(close));
        while !ends(self) {
            if children.rest != Rest::None {
                return Err(self.expected(&format!("{}, since \"...\" comes last,", close.unwrap_or("its end"))));
            } else if !children.items.is_empty() && !self.take(",") {
                return Err(self.expected(&close.map_or("a comma".into(), |close| format!("a comma or {close:?}"))));
            } else if self.take("...") {
                let name = self.atom()?.map(|name| self.variable(&name)).transpose()?;
                children.rest = name.map_or(Rest::Columns, Rest::Variable);
            } else {
                children.items.push(self.child()?);
            }
        }
        // A key that stands twice, or with a value or a label, takes its children one by one.
        let keys: Vec<Key> = children.items.iter().map(|child| child.key).collect();
        for child in &mut children.items {
            let is_single = matches!(child.pattern, Pattern::Literal(_) | Pattern::Node(..));
            if let Key::All(key) = child.key
                && (is_single || keys.iter().filter(|&&other| other == child.key).count() > 1)
            {
                child.key = Key::One(key);
            }
        }
        Ok(children)
    }

    fn child(&mut self) -> Result<Child, ExpressionError> {
        match self.atom()? {
            Some(key) if self.take("=") => {
                let name = (!key.is_wildcard()).then(|| self.symbols.add(Role::Name, &column_name(&key.text)));
                let atom = self.atom()?;
                Ok(Child { key: name.map_or(Key::Any, Key::All), pattern: self.pattern(atom)? })
            }
            atom => Ok(Child { key: Key::None, pattern: self.pattern(atom)? }),
        }
    }

    /// Reads the pattern that starts with `atom`.
    fn pattern(&mut self, atom: Option<Atom>) -> Result<Pattern, ExpressionError> {
        self.depth += 1;
        if self.depth > sentplan_tree::Tree::MAX_DEPTH {
            return Err(ExpressionError::new("the pattern is deeper than any plan can be"));
        }
        let pattern = match atom {
            None if self.take("[") => Pattern::List(self.children(Some("]"), Order::Plan)?),
            None if self.take("{") => Pattern::List(self.children(Some("}"), Order::Any)?),
            None => return Err(self.expected("a name, a value in quotes or a bracket")),
            Some(label) if self.take("(") => {
                let label = (!label.is_wildcard()).then(|| self.symbols.add(Role::Label, &label.text));
                Pattern::Node(label, self.children(Some(")"), Order::Plan)?)
            }
            Some(name) if self.take("@") => {
                let (name, atom) = (self.variable(&name)?, self.atom()?);
                Pattern::Tested(name, Box::new(self.pattern(atom)?))
            }
            Some(atom) if atom.is_wildcard() => Pattern::Any,
            Some(value) if value.is_quoted => Pattern::Literal(self.symbols.add(Role::Literal, &value.text)),
            Some(atom) => match atom.text.parse::<crate::Number>() {
                Ok(number) if !atom.text.contains('_') => {
                    Pattern::Literal(self.symbols.add(Role::Literal, &number.normalize().to_string()))
                }
                _ => Pattern::Variable(self.variable(&atom)?),
            },
        };
        self.depth -= 1;
        Ok(pattern)
    }

    fn variable(&mut self, Atom { text, is_quoted }: &Atom) -> Result<Symbol, ExpressionError> {
        if *is_quoted || !text.chars().all(is_name_part) || text.starts_with(char::is_uppercase) {
            let name = column_name(text);
            return Err(ExpressionError::new(format!(
                "{text} cannot be a variable; write {name} for a variable, or {text:?} for this very value"
            )));
        }
        Ok(self.symbols.add(Role::Name, text))
    }

    fn atom(&mut self) -> Result<Option<Atom>, ExpressionError> {
        let rest = self.rest.trim_start();
        let Some(quote) = rest.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
            let (bare, after) = rest.split_at(rest.find(|letter| SIGNS.contains(letter)).unwrap_or(rest.len()));
            self.rest = after;
            return Ok((!bare.is_empty()).then(|| Atom { text: bare.trim_end().into(), is_quoted: false }));
        };
        let (mut text, mut letters) = (String::new(), rest[1..].chars());
        while let Some(letter) = letters.next() {
            if letter == quote {
                self.rest = letters.as_str();
                return Ok(Some(Atom { text, is_quoted: true }));
            }
            text.extend(match letter {
                '\\' => letters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
                _ => Some(letter),
            });
        }
        Err(ExpressionError::new("a quote in the pattern is never closed"))
    }
}
