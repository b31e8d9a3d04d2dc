//! Spreadsheets without a plan column, where each row's cells make a flat plan.

use std::collections::{BTreeMap, HashSet};

use sentplan_tree::Tree;

use super::Layout;
use super::collector::{Collector, Draft, Wanted};
use super::columns;
use crate::fault::{Fault, Flaw};
use crate::limits::MAX_FIELDS;
use crate::source::Source;
use crate::table::{Cell, Header, Table};

const CONTEXT_COLUMN: &str = "context";

/// What `generate` writes after each row's text. A file with all three is one of its own, being learned from.
const OUTPUT_COLUMNS: [&str; 3] = ["trust", "doubt", "error"];

/// A column that holds values of the plan.
struct Field {
    name: String,
    column: usize,
    /// The columns such as `town.locative` that describe its value, each with the name after the dot.
    descriptions: Vec<(String, usize)>,
}

/// What each column of a table is for.
pub(super) struct Columns {
    names: Vec<String>,
    fields: Vec<Field>,
    pub text: Option<usize>,
    context: Option<usize>,
    /// For each column, whether it is any of these.
    pub is_read: Vec<bool>,
}

/// The table whose header has the most of the layout's fields and of the columns for texts.
///
/// Without fields, it is the first row with the column for texts, or else the widest row that holds no figure.
pub(super) fn find_table<'a>(source: &'a Source, layout: &Layout) -> Option<Table<'a>> {
    let texts = layout.text_columns();
    Table::find(source, |header| {
        let text_count = texts.iter().filter(|name| header.has(name)).count();
        let is_figure = |name: &String| name.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit());
        match header.names.len() {
            _ if !layout.fields().is_empty() => text_count + layout.fields().iter().filter(|it| header.has(it)).count(),
            2.. if header.has(texts[0]) => usize::MAX,
            width @ 2.. if !header.names.iter().any(is_figure) => usize::MAX / 2 + width,
            width => width,
        }
    })
}

pub(super) fn no_header(source: &Source, names: &[String]) -> Fault {
    let format = if source.sheet().is_some() { "" } else { "CSV or TSV " };
    source.wrong_table(format!("found no {format}header with the columns {}", quoted(names)))
}

pub(super) fn read(table: &Table<'_>, collector: &mut Collector<'_>) -> Result<(), Fault> {
    let (source, wanted) = (collector.source, collector.wanted);
    let columns = Columns::new(&table.header, collector.layout, wanted).map_err(|flaw| source.header_fault(flaw))?;
    collector.fields.extend(columns.field_names());
    collector.push_table(table, |row| columns.draft(&row.cells, row.offset, wanted))
}

/// Every column that has a name and no other meaning.
fn plain_columns(header: &Header, text: &str) -> Vec<String> {
    let is_output = OUTPUT_COLUMNS.iter().all(|name| header.has(name));
    let has_meaning = |name: &str| {
        ["", CONTEXT_COLUMN, text].contains(&name)
            || is_output && OUTPUT_COLUMNS.contains(&name)
            || descriptions(name).any(|(field, _)| header.names_a_column(field))
    };
    header.names.iter().filter(|name| !has_meaning(name)).cloned().collect()
}

/// The ways to read a column's name as a field and a description of it: `town` and `locative` of `town.locative`.
fn descriptions(name: &str) -> impl Iterator<Item = (&str, &str)> {
    /// No real name has more, and each costs a look-up.
    const MOST_DOTS: usize = 8;
    let parts = name.match_indices('.').take(MOST_DOTS).map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
    parts.filter(|(field, part)| !field.is_empty() && !part.is_empty())
}

impl Columns {
    /// Without fields in the layout, each column is one unless it has another meaning.
    pub fn new(header: &Header, layout: &Layout, wanted: Wanted) -> Result<Self, Flaw> {
        let (texts, is_every_column) = (layout.text_columns(), layout.fields().is_empty());
        let texts = if is_every_column { &texts[..1] } else { &texts };
        let names = if is_every_column { &plain_columns(header, texts[0]) } else { layout.fields() };
        let missing = |name: &str, remedy: &str| {
            let cause = format!("the header has no column `{name}`{remedy}; its columns are {}", quoted(&header.names));
            Flaw::new(header.offset, cause)
        };
        let find = |name: &str| header.column(&[name])?.ok_or_else(|| missing(name, ""));
        let field = |name: &String| Ok(Field { name: name.clone(), column: find(name)?, descriptions: Vec::new() });
        let needed = names.iter().filter(|name| header.has(name) || !layout.is_served(header, name));
        let mut fields = needed.map(field).collect::<Result<Vec<_>, Flaw>>()?;

        let mut read = HashSet::<usize>::from_iter(fields.iter().map(|field| field.column));
        let by_name =
            BTreeMap::from_iter(fields.iter().enumerate().map(|(index, it)| (&*header.names[it.column], index)));
        for (column, name) in header.names.iter().enumerate() {
            let described = descriptions(name).find_map(|(field, part)| Some((*by_name.get(field)?, part)));
            if let Some((index, part)) = described.filter(|_| read.insert(column)) {
                fields[index].descriptions.push((part.to_owned(), find(name)?));
            }
        }
        let unless_a_field = |candidates: &[&str]| {
            let free = candidates.iter().copied().filter(|candidate| names.iter().all(|name| name != candidate));
            header.column(&Vec::from_iter(free))
        };
        let (text, context) = (unless_a_field(texts)?, unless_a_field(&[CONTEXT_COLUMN])?);
        if wanted == Wanted::Examples && text.is_none() {
            let is_field = format!("the column `{}` holds the texts, so it cannot be a field", texts[0]);
            let is_missing = missing(texts[0], " for the texts (--text names another)");
            return Err(if header.has(texts[0]) { Flaw::new(header.offset, is_field) } else { is_missing });
        }
        if read.len() > MAX_FIELDS {
            return Err(Flaw::new(
                header.offset,
                format!("more than {MAX_FIELDS} columns make up each plan; name fewer fields"),
            ));
        }
        read.extend(text.into_iter().chain(context));
        let is_read = (0..header.names.len()).map(|column| read.contains(&column)).collect();
        Ok(Self { names: header.names.clone(), fields, text, context, is_read })
    }

    pub fn field_names(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.name.clone()).collect()
    }

    /// Cells that are lacking at the end of the row are blank.
    pub fn draft(&self, cells: &[Cell<'_>], offset: usize, wanted: Wanted) -> Result<Draft, Flaw> {
        let mut values = Vec::with_capacity(self.fields.len().min(cells.len()));
        for field in &self.fields {
            field.add_value(cells, &mut values)?;
        }
        if values.is_empty() {
            let cause = format!(
                "the plan is empty, since the row has none of its fields {}",
                quoted(self.fields.iter().map(|field| &field.name))
            );
            return Err(Flaw::new(offset, cause.trim_end()));
        }
        let mut draft = Draft::new(offset, Tree::list(values));
        if let Some(cell) = self.context.and_then(|column| filled(cells, column)) {
            draft.example.context = columns::context(&cell.text).map_err(|flaw| within(CONTEXT_COLUMN, cell, flaw))?;
        }
        if wanted == Wanted::Examples {
            if let Some((column, cell)) = self.text.and_then(|column| Some((column, filled(cells, column)?))) {
                draft.set_text(cell.checked(&self.names[column])?);
            }
            draft.keep_other_cells(&self.names, cells, |column| self.is_read[column]);
        }
        Ok(draft)
    }
}

impl Field {
    /// A cell is one value as it stands, unless it is a list in square brackets.
    fn add_value(&self, cells: &[Cell<'_>], values: &mut Vec<Tree>) -> Result<(), Flaw> {
        let (key, count) = (&self.name, values.len());
        if let Some(cell) = filled(cells, self.column) {
            let text = cell.checked(key)?;
            if text.starts_with('[') && text.ends_with(']') && cell.saved.kind.is_none() {
                values.extend(list(text).map_err(|flaw| within(key, cell, flaw))?);
            } else {
                values.push(cell.to_value());
            }
        }
        let mut value = values.get_mut(count);
        if let Some(value) = &mut value {
            value.key = Some(key.clone());
        }
        for (name, cell) in self.descriptions.iter().filter_map(|(name, column)| Some((name, filled(cells, *column)?)))
        {
            let Some(value) = value.as_mut().filter(|value| value.children.is_empty()) else {
                let cause = format!("`{key}.{name}` describes one value, but `{key}` is blank or a list");
                return Err(cell.place(Flaw::new(0, cause)));
            };
            value.fields.push((name.clone(), cell.checked(&format!("{key}.{name}"))?.to_owned()));
        }
        Ok(())
    }
}

fn filled<'a, 'b>(cells: &'a [Cell<'b>], column: usize) -> Option<&'a Cell<'b>> {
    cells.get(column).filter(|cell| !cell.text.is_empty())
}

/// An empty list is absent, as a blank cell is.
fn list(written: &str) -> Result<Option<Tree>, Flaw> {
    let [list] = <[Tree; 1]>::try_from(columns::notation(written)?.children)
        .map_err(|_| Flaw::new(0, "a cell holds one list, which is written `[a, b, c]`"))?;
    Ok(Some(list).filter(|list| !list.children.is_empty()))
}

fn within(column: &str, cell: &Cell<'_>, flaw: Flaw) -> Flaw {
    cell.place(Flaw::new(flaw.offset, format!("in `{column}`, {}", flaw.cause)))
}

/// The first names, for a message.
fn quoted<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const MOST_BYTES: usize = 1000;
    let mut list = String::new();
    for name in names.into_iter().filter(|name| !name.is_empty()) {
        let comma = if list.is_empty() { "" } else { ", " };
        if list.len() + name.len() > MOST_BYTES {
            return list + comma + "…";
        }
        list.extend([comma, "`", name, "`"]);
    }
    list
}
