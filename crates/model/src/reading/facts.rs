//! The values of a plan, under the names by which one wording for all of it can say them.

use std::collections::HashMap;

use sentplan_rules::unused_name;
use sentplan_rules::{Column, Expression, GenerateError, Locale, Omit, RuleFile, Value, column_name, pattern_label};
use sentplan_tree::{Example, Kind, Tree};

use super::Reader;

/// The fact that each name stands for.
pub type Binding = HashMap<String, usize>;

pub struct Fact {
    /// The name of its column.
    pub key: String,
    /// Its name in a wording for the whole plan. It differs from the key where a nested plan has that key twice.
    pub variable: String,
    /// Its key and its spelling in the plan.
    pub given: (String, String),
    pub value: Value,
    /// Whether a text must say it.
    pub is_owed: bool,
    pub is_computed: bool,
    pub is_context: bool,
}

/// A node with its keyed children.
pub struct Scope {
    pub label: String,
    pub binding: Binding,
}

#[derive(Default)]
pub struct Facts {
    pub all: Vec<Fact>,
    pub scopes: Vec<Scope>,
    /// The pattern that matches the plan, unless it is a row.
    pub pattern: Option<String>,
    /// Whether the values are all children of one node, and so are said as columns.
    is_one_node: bool,
    pub new_columns: Vec<(String, bool)>,
}

impl Fact {
    pub fn describe(&self) -> String {
        format!("{}={:?}", self.given.0, self.given.1)
    }

    /// The test that it has this very value.
    pub fn equality(&self) -> String {
        format!("{} == {}", self.variable, self.value.literal())
    }
}

fn is_cell(node: &Tree) -> bool {
    let is_item = |item: &Tree| item.kind == Kind::Value && item.key.is_none();
    node.kind == Kind::Value || (node.kind == Kind::List && node.key.is_some() && node.children.iter().all(is_item))
}

fn is_row(node: &Tree) -> bool {
    let is_first = |(at, cell): (usize, &Tree)| node.children[..at].iter().all(|other| other.key != cell.key);
    node.children.iter().all(|it| is_cell(it) && it.key.is_some()) && node.children.iter().enumerate().all(is_first)
}

impl Facts {
    pub fn new(reader: &Reader, example: &Example) -> Result<Self, GenerateError> {
        let sole = if let [node] = &example.plan.children[..] { Some(node) } else { None };
        let one_node = Some(&example.plan)
            .into_iter()
            .chain(sole.filter(|it| it.key.is_none() && matches!(it.kind, Kind::Node | Kind::Group)))
            .find(|it| is_row(it));
        let mut facts = Self { is_one_node: one_node.is_some(), ..Self::default() };
        let pattern = facts.add_node(reader, one_node.unwrap_or(&example.plan))?;
        facts.pattern = match one_node {
            Some(node) if node.kind == Kind::Node => Some(format!("{}(...)", pattern_label(&node.label))),
            Some(_) => None,
            None => Some(pattern),
        };
        for (key, spelling) in &example.context {
            let Some(fact) = facts.add_cell(reader, &Tree::value(spelling).with_key(key), true)? else { continue };
            facts.scopes.iter_mut().for_each(|it| _ = it.binding.entry(column_name(key)).or_insert(fact));
        }
        if facts.is_one_node {
            facts.add_computed(reader);
        }
        for at in 0..facts.scopes.len() {
            for (key, fact) in facts.scopes[at].binding.clone() {
                let is_omitted = match reader.file.columns.get(&key).map(|column| &column.omit) {
                    Some(Omit::When(when)) => Expression::parse(when)
                        .is_ok_and(|it| it.holds(&facts.values(&it, &facts.scopes[at].binding), &reader.locale)),
                    omit => omit == Some(&Omit::Always),
                };
                facts.all[fact].is_owed &= !is_omitted;
            }
        }
        Ok(facts)
    }

    /// Adds the values below a node, and returns its pattern.
    fn add_node(&mut self, reader: &Reader, node: &Tree) -> Result<String, GenerateError> {
        let (mut binding, mut children) = (Binding::new(), Vec::new());
        for child in &node.children {
            let pattern = if is_cell(child) {
                let Some(fact) = self.add_cell(reader, child, false)? else { continue };
                binding.entry(self.all[fact].key.clone()).or_insert(fact);
                self.all[fact].variable.clone()
            } else {
                self.add_node(reader, child)?
            };
            children
                .push(child.key.as_ref().map_or(pattern.clone(), |key| format!("{}={pattern}", pattern_label(key))));
        }
        self.scopes.push(Scope { label: node.label.clone(), binding });
        let children = children.join(", ");
        Ok(match node.kind {
            Kind::List => format!("[{children}]"),
            Kind::Group => format!("{{{children}}}"),
            _ => format!("{}({children})", pattern_label(&node.label)),
        })
    }

    /// A text that a key has twice is one fact, so that a pronoun may stand for it.
    fn add_cell(&mut self, reader: &Reader, cell: &Tree, is_context: bool) -> Result<Option<usize>, GenerateError> {
        let given = (cell.key.clone().unwrap_or_else(|| "value".to_owned()), cell.label.clone());
        let (key, undeclared) = (column_name(&given.0), Column::default());
        let column = reader.file.columns.get(&key);
        let value =
            column.unwrap_or(&undeclared).read(cell, &reader.file.entities, &reader.locale).map_err(|cause| {
                GenerateError::InvalidValue { label: given.0.clone(), value: given.1.clone(), cause: cause.to_string() }
            })?;
        let Some(value) = value else { return Ok(None) };
        let is_same =
            |fact: &Fact| fact.key == key && (is_context || (fact.value == value && value.as_text().is_some()));
        if let Some(same) = self.all.iter().position(is_same) {
            return Ok(Some(same));
        }
        self.new_columns.extend(column.is_none().then(|| (key.clone(), is_context)));
        let variable = unused_name(&key, |name| self.all.iter().any(|fact| fact.variable == name));
        let given = if cell.kind == Kind::List { (given.0, value.to_string()) } else { given };
        self.all.push(Fact { key, variable, given, value, is_owed: !is_context, is_computed: false, is_context });
        Ok(Some(self.all.len() - 1))
    }

    fn add_computed(&mut self, Reader { file, locale, .. }: &Reader) {
        for (key, column) in &file.columns {
            let Some(Ok(expression)) = column.value.as_deref().map(Expression::parse) else { continue };
            let Some(value) = expression.evaluate(&self.values(&expression, &self.scopes[0].binding), locale) else {
                continue;
            };
            self.scopes[0].binding.insert(key.clone(), self.all.len());
            let (given, value) = ((key.clone(), value.to_string()), value.with_entities(&file.entities));
            let (key, variable) = (key.clone(), key.clone());
            self.all.push(Fact { key, variable, given, value, is_owed: true, is_computed: true, is_context: false });
        }
    }

    /// The values of an expression's names.
    pub fn values(&self, expression: &Expression, binding: &Binding) -> Vec<Option<&Value>> {
        expression.names().iter().map(|name| binding.get(name).map(|&fact| &self.all[fact].value)).collect()
    }

    /// Each fact under its variable.
    pub fn variables(&self) -> Binding {
        self.all.iter().enumerate().map(|(at, fact)| (fact.variable.clone(), at)).collect()
    }

    /// The value of an expression over the variables.
    pub fn evaluate(&self, source: &str, locale: &Locale) -> Option<Value> {
        let expression = Expression::parse(source).ok()?;
        expression.evaluate(&self.values(&expression, &self.variables()), locale)
    }

    /// The tests that only this plan passes.
    pub fn identity(&self, file: &RuleFile) -> Vec<String> {
        let is_blank = |(name, column): &(&String, &Column)| {
            self.is_one_node
                && column.value.is_none()
                && column.omit != Omit::Never
                && self.all.iter().all(|it| it.key != **name)
        };
        let blanks = file.columns.iter().filter(is_blank).map(|(name, _)| format!("{name} is not given"));
        self.all.iter().filter(|fact| !fact.is_computed).map(Fact::equality).chain(blanks).collect()
    }
}
