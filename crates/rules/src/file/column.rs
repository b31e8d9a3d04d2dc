//! Columns, and the reading of their cells.

use sentplan_tree::{CellKind, Entities, Kind as Shape, Tree};
use sentplan_values::cell::Inferred;

use crate::{Kind, Locale, Misread, Notation, Value, column_name};

/// A value that wordings can say or test. It is read from the plan, or computed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    /// What its cells hold. Without a kind, a typed cell keeps its type and any other is a text.
    pub kind: Option<Kind>,
    /// The expression that computes it, if it is not read.
    pub value: Option<String>,
    /// The filters that write it in a slot that has none of its own, such as `abs|fixed(1)`.
    pub form: Option<String>,
    /// When a text may leave it out.
    pub omit: Omit,
    /// All the values that it can have, or none if it is open.
    pub values: Vec<String>,
    /// Cells that count as blank, such as "-".
    pub blank: Vec<String>,
    /// How its cells are spelled, where the language does not settle that.
    pub notation: Notation,
}

/// When a text may leave out a column that has a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Omit {
    /// The column must be said.
    #[default]
    Never,
    /// The column may always go unsaid.
    Always,
    /// The column may go unsaid where this condition holds.
    When(String),
}

impl Column {
    /// The kind, notation and blank cells that the examples' value or list nodes show.
    ///
    /// Codes with leading zeros or a plus sign are text. A column that has only groups or nodes gets no kind.
    pub fn infer<'a>(cells: impl Iterator<Item = &'a Tree> + Clone, locale: &Locale) -> Self {
        if cells.clone().any(|cell| cell.kind == Shape::List) {
            return Self { kind: Some(Kind::List), ..Self::default() };
        }
        let values = cells.clone().filter(|cell| cell.kind == Shape::Value);
        if values.clone().next().is_none() && cells.count() > 0 {
            return Self::default();
        }
        let spelled = values.map(|cell| (cell.label.trim(), saved_kind(cell))).filter(|(cell, _)| !cell.is_empty());
        let Inferred { kind, notation, blank } = Inferred::from_cells(&spelled.collect::<Vec<_>>(), locale);
        Self { kind: Some(kind), notation, blank, ..Self::default() }
    }

    /// The value of a cell, or `None` for a blank. The items of a list are read by the column's kind, and a node with
    /// keyed children is a map.
    pub fn read(&self, cell: &Tree, entities: &Entities, locale: &Locale) -> Result<Option<Value>, Misread> {
        let value = self.read_tree(cell, entities, locale)?;
        Ok(match value {
            Some(single) if self.kind == Some(Kind::List) && cell.kind == Shape::Value => {
                Some(Value::List([single].into()))
            }
            _ => value,
        })
    }

    fn read_tree(&self, tree: &Tree, entities: &Entities, locale: &Locale) -> Result<Option<Value>, Misread> {
        if tree.children.is_empty() {
            return self.read_value(tree, entities, locale);
        }
        if tree.kind == Shape::List || tree.children.iter().all(|child| child.key.is_none()) {
            let items = tree.children.iter().filter_map(|item| self.read_tree(item, entities, locale).transpose());
            return Ok(Some(items.collect::<Result<Vec<_>, _>>()?)
                .filter(|items| !items.is_empty())
                .map(|items| Value::List(items.into())));
        }
        let mut pairs = Vec::new();
        for (key, child) in tree.children.iter().filter_map(|child| Some((child.key.as_ref()?, child))) {
            pairs.extend(
                Self::default().read(child, entities, locale)?.map(|value| (Value::text(&column_name(key)), value)),
            );
        }
        Ok(Some(Value::Map(pairs.into())))
    }

    fn read_value(&self, cell: &Tree, entities: &Entities, locale: &Locale) -> Result<Option<Value>, Misread> {
        let (spelling, saved) = (cell.label.trim(), saved_kind(cell));
        if spelling.is_empty() || self.blank.iter().any(|blank| blank == spelling) {
            return Ok(None);
        }
        let kind = self.kind.filter(|&kind| kind != Kind::List).or(saved).unwrap_or(Kind::Text);
        let value = match self.notation.read(kind, spelling, saved == Some(Kind::Number), locale) {
            Ok(read) => Value::from_cell(read),
            // Where no column asks for a kind, a typed cell that is out of its range is still a text.
            Err(_) if Some(kind) != self.kind => None,
            Err(misread) => return Err(misread),
        };
        let own = cell.fields.iter().filter(|(name, _)| !name.starts_with('$'));
        let mut fields =
            own.chain(entities.get(spelling).into_iter().flatten()).map(|(name, value)| (&**name, &**value)).peekable();
        if fields.peek().is_none() {
            return Ok(value.or_else(|| Some(Value::text(spelling))));
        }
        // Only a text has fields, and one that spells a number or a date still serves as that.
        Ok(Some(Value::entity(value.map(|value| value.to_string()).as_deref().unwrap_or(spelling), fields)))
    }
}

/// The kind with which a cell was saved. A string is parsed like a cell of a CSV file, whatever format it came in.
fn saved_kind(cell: &Tree) -> Option<Kind> {
    cell.cell_kind().filter(|&kind| kind != CellKind::Text).and_then(|kind| Kind::named(kind.name()))
}
