//! The one language of slots, conditions, forms and computed columns.

mod name;
mod value;

pub use name::column_name;
pub(crate) use name::is_name_part;
pub use value::{Text, Value};

use crate::Locale;

/// A parsed expression.
#[derive(Clone, Debug)]
pub struct Expression {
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

    /// Reads an expression.
    pub fn parse(_source: &str) -> Result<Self, ExpressionError> {
        todo!()
    }

    /// Its free names, each once.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each use of a name, with the fields that follow it: `["location", "city"]`.
    pub fn paths(&self) -> Vec<Vec<&str>> {
        todo!()
    }

    /// The name whose column's form applies, if this is a slot like `{price}` or `{price|a|cap}`.
    pub fn formed_name(&self) -> Option<&str> {
        todo!()
    }

    /// The slot with a column's form put in after [`Expression::formed_name`]. Its names start with the slot's own.
    pub fn with_form(&self, _form: &str) -> Result<Self, ExpressionError> {
        todo!()
    }

    /// Its value, given those of its [names](Expression::names). `None` where it needs a blank.
    pub fn evaluate(&self, _values: &[Option<&Value>], _locale: &Locale) -> Option<Value> {
        todo!()
    }

    /// Whether it has a value, and that value is true.
    pub fn holds(&self, _values: &[Option<&Value>], _locale: &Locale) -> bool {
        todo!()
    }

    /// Its value as a slot writes it.
    pub fn write(&self, values: &[Option<&Value>], locale: &Locale) -> Option<String> {
        let mut written = String::new();
        self.write_into(values, locale, &mut written).map(|()| written)
    }

    /// Appends what [`Expression::write`] gives. Where that is `None`, the buffer is left as it was.
    pub fn write_into(&self, _values: &[Option<&Value>], _locale: &Locale, _out: &mut String) -> Option<()> {
        todo!()
    }
}
