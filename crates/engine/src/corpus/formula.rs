//! Expressions whose names are resolved to a corpus's columns.

use sentplan_rules::{Expression, Locale, Value};
use smallvec::SmallVec;

use super::{ColumnId, Row};

/// An expression of the rule file, ready to be evaluated on rows.
#[derive(Debug)]
pub(crate) struct Formula {
    /// The columns that it reads.
    pub columns: Vec<ColumnId>,
    expression: Expression,
}

impl Formula {
    /// `None` if the text is no expression, or has a name that `column` does not know.
    pub(super) fn new(text: String, column: impl Fn(&str) -> Option<ColumnId>) -> Option<Self> {
        let expression = Expression::parse(&text).ok()?;
        let columns = expression.names().iter().map(|name| column(name)).collect::<Option<_>>()?;
        Some(Self { columns, expression })
    }

    fn arguments<'a>(&self, row: &'a Row) -> SmallVec<[Option<&'a Value>; 4]> {
        self.columns.iter().map(|&column| row.value(column)).collect()
    }

    pub fn evaluate(&self, row: &Row, locale: &Locale) -> Option<Value> {
        self.expression.evaluate(&self.arguments(row), locale)
    }

    pub fn write(&self, row: &Row, locale: &Locale) -> Option<String> {
        self.expression.write(&self.arguments(row), locale)
    }

    pub fn holds(&self, row: &Row, locale: &Locale) -> bool {
        self.evaluate(row, locale).is_some_and(|value| value.is_true())
    }
}

/// Filters of the rule file's library, to apply to any value: `Filter::new("cap")`.
#[derive(Debug)]
pub(crate) struct Filter(Option<Expression>);

impl Filter {
    pub fn new(filters: &str) -> Self {
        Self(Expression::parse(&format!("it|{filters}")).ok())
    }

    pub fn apply(&self, value: &Value, locale: &Locale) -> Option<String> {
        self.0.as_ref()?.write(&[Some(value)], locale)
    }

    pub fn on_text(&self, text: &str, locale: &Locale) -> Option<String> {
        self.apply(&Value::text(text), locale)
    }
}
