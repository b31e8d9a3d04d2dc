//! The one language of slots, conditions, forms and computed columns.

mod bind;
mod evaluate;
mod infer;
mod kinds;
mod library;
mod name;
mod operators;
mod parse;
mod parts;
mod syntax;
mod token;
mod value;

pub use evaluate::{Allowance, Evaluation};
pub(crate) use infer::Known;
pub(crate) use kinds::Kinds;
pub use name::column_name;
pub(crate) use name::is_name_part;
pub(crate) use operators::compare;
pub(crate) use parts::Joined;
pub(crate) use syntax::Comparison;
pub use value::{Text, Value};

use crate::Locale;
use parse::Parser;
use syntax::Node;

/// The filters that take a value as its column's form writes it. Any other filter replaces that form.
const AROUND_A_FORM: [&str; 5] = ["a", "cap", "possessive", "particle", "harmonize"];

/// A parsed expression, in MiniJinja's syntax. Its numbers are exact, and its cost is bounded.
///
/// ```
/// use sentplan_rules::{Expression, Locale, Value};
///
/// let expression = Expression::parse("(scored - conceded)|abs|words")?;
/// assert_eq!(expression.names(), ["scored", "conceded"]);
/// let (scored, conceded) = (Value::from(1), Value::from(4));
/// assert_eq!(expression.write(&[Some(&scored), Some(&conceded)], &Locale::default()).as_deref(), Some("three"));
/// assert_eq!(expression.write(&[Some(&scored), None], &Locale::default()), None);
/// # Ok::<(), sentplan_rules::ExpressionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    root: Node,
    names: Vec<String>,
}

/// Why an expression or a wording cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ExpressionError(String);

impl ExpressionError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl Expression {
    /// Among [`Expression::names`], stands for the value with which `x is topic` compares.
    pub const TOPIC: &str = "$topic";
    /// Among [`Expression::names`], stands for the value with which `x is last` compares.
    pub const LAST: &str = "$last";
    /// Among [`Expression::names`], stands for the list in which `x is mentioned` looks.
    pub const MENTIONED: &str = "$mentioned";
    /// Among [`Expression::names`], stands for the list in which `x is repeated` looks.
    pub const REPEATED: &str = "$repeated";
    /// Among [`Expression::names`], stands for the list in which `x is echoed` looks.
    pub const ECHOED: &str = "$echoed";
    /// Among [`Expression::names`], stands for the list in which `x is sole` looks.
    pub const SOLE: &str = "$sole";

    /// Reads an expression.
    pub fn parse(source: &str) -> Result<Self, ExpressionError> {
        let mut parser = Parser::new(source, Vec::new())?;
        Ok(Self { root: parser.whole(None)?, names: parser.names })
    }

    /// An expression's source with other names, or other expressions, in place of some of its free names.
    ///
    /// ```
    /// let renamed = sentplan_rules::Expression::rename("day.day > 3", |name| (name == "day").then(|| "start".into()));
    /// assert_eq!(renamed.as_deref(), Ok("start.day > 3"));
    /// ```
    pub fn rename(source: &str, mut new_name: impl FnMut(&str) -> Option<String>) -> Result<String, ExpressionError> {
        let mut parser = Parser::new(source, Vec::new())?;
        parser.whole(None)?;
        let (mut renamed, mut done) = (String::new(), 0);
        for name in parser.uses {
            let start = name.as_ptr().addr() - source.as_ptr().addr();
            renamed.extend([&source[done..start], new_name(name).as_deref().unwrap_or(name)]);
            done = start + name.len();
        }
        Ok(renamed + &source[done..])
    }

    /// Its free names, each once.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each use of a name, with the fields that follow it: `["location", "city"]`.
    pub fn paths(&self) -> Vec<Vec<&str>> {
        let (mut paths, mut pending) = (Vec::new(), vec![&self.root]);
        while let Some(node) = pending.pop() {
            match self.path(node) {
                Some(path) => paths.push(path),
                None => pending.extend(node.children().into_iter().rev()),
            }
        }
        paths
    }

    fn path<'a>(&'a self, node: &'a Node) -> Option<Vec<&'a str>> {
        match node {
            Node::Name(index) => Some(vec![self.names.get(*index)?]),
            Node::Item(value, key) => Some([self.path(value)?, vec![key.constant()?.as_text()?]].concat()),
            _ => None,
        }
    }

    /// The name whose column's form applies, if this is a slot like `{price}` or `{price|a|cap}`.
    pub fn formed_name(&self) -> Option<&str> {
        let mut node = &self.root;
        while let Node::Call(call) = node {
            node = (AROUND_A_FORM.contains(&call.function.name) && !call.is_mapped).then_some(&call.input)?;
        }
        matches!(node, Node::Name(_)).then(|| self.names[0].as_str())
    }

    /// The slot with a column's form put in after [`Expression::formed_name`]. Its names start with the slot's own.
    pub fn with_form(&self, form: &str) -> Result<Self, ExpressionError> {
        let (mut root, mut parser) = (self.root.clone(), Parser::new(form, self.names.clone())?);
        let mut node = &mut root;
        while let Node::Call(call) = node {
            node = &mut call.input;
        }
        *node = parser.whole(Some(node.clone()))?;
        Ok(Self { root, names: parser.names })
    }

    /// Its value, given those of its [names](Expression::names). `None` where it needs a blank.
    pub fn evaluate(&self, values: &[Option<&Value>], locale: &Locale) -> Option<Value> {
        self.within(&Allowance::default(), values, locale).evaluate()
    }

    /// Whether it has a value, and that value is true.
    pub fn holds(&self, values: &[Option<&Value>], locale: &Locale) -> bool {
        self.within(&Allowance::default(), values, locale).holds()
    }

    /// Its value as a slot writes it.
    pub fn write(&self, values: &[Option<&Value>], locale: &Locale) -> Option<String> {
        let mut written = String::new();
        self.write_into(values, locale, &mut written).map(|()| written)
    }

    /// Appends what [`Expression::write`] gives. Where that is `None`, the buffer is left as it was.
    pub fn write_into(&self, values: &[Option<&Value>], locale: &Locale, out: &mut String) -> Option<()> {
        self.within(&Allowance::default(), values, locale).write_into(out)
    }

    /// An evaluation whose work counts against an allowance that it shares with others.
    pub fn within<'a>(
        &'a self,
        allowance: &'a Allowance,
        values: &'a [Option<&'a Value>],
        locale: &'a Locale,
    ) -> Evaluation<'a> {
        Evaluation::new(&self.root, values, locale, allowance)
    }
}
