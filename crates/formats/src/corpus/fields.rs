//! Spreadsheets without a plan column, where each row's cells make a flat plan.

use sentplan_tree::Tree;

use super::collector::{Collector, Draft, Wanted};
use super::columns::{self, TEXT_COLUMNS};
use crate::fault::{Fault, Flaw};
use crate::table::{Cell, Row, Table};

/// A column that holds values of the plan.
struct Field {
    column: usize,
    /// The columns such as `town.locative` that describe its value, each with the name after the dot.
    descriptions: Vec<(String, usize)>,
}

struct Columns {
    fields: Vec<Field>,
    text: Option<usize>,
    context: Option<usize>,
}

pub(super) fn read(names: &[String], collector: &mut Collector<'_>) -> Result<(), Fault> {
    let (source, wanted) = (collector.source, collector.wanted);
    let score = |header: &[String]| {
        let is_known = |name: &&String| names.contains(name) || TEXT_COLUMNS.contains(&name.as_str());
        header.iter().filter(is_known).count()
    };
    let table = Table::find(&source.text, score)
        .ok_or_else(|| source.file_fault(format!("found no CSV or TSV header with the columns {}", quoted(names))))?;
    let columns = Columns::new(&table, names, wanted).map_err(|flaw| source.fault(flaw))?;
    table.rows().try_for_each(|row| collector.push(row.and_then(|row| columns.draft(&table.header, &row))))
}

impl Columns {
    fn new(table: &Table<'_>, names: &[String], wanted: Wanted) -> Result<Self, Flaw> {
        let missing = |name: &str| {
            let cause = format!("the header has no column `{name}`; its columns are {}", quoted(&table.header));
            Flaw::new(table.header_offset, cause)
        };
        let find = |name: &str| table.column(&[name])?.ok_or_else(|| missing(name));
        let field = |name: &String| {
            let others = table.header.iter().filter(|other| !names.contains(other));
            let described = others.filter_map(|other| Some((other.strip_prefix(name)?.strip_prefix('.')?, other)));
            let descriptions = described.map(|(part, other)| Ok((part.to_owned(), find(other)?)));
            Ok(Field { column: find(name)?, descriptions: descriptions.collect::<Result<_, Flaw>>()? })
        };
        let unless_a_field = |candidates: &[&str]| {
            let free = candidates.iter().copied().filter(|candidate| names.iter().all(|name| name != candidate));
            table.column(&Vec::from_iter(free))
        };
        let columns = Self {
            fields: names.iter().map(field).collect::<Result<_, Flaw>>()?,
            text: unless_a_field(&TEXT_COLUMNS)?,
            context: unless_a_field(&["context"])?,
        };
        match (wanted, columns.text) {
            (Wanted::Examples, None) if table.header.iter().any(|name| name == "text") => {
                Err(Flaw::new(table.header_offset, "the column `text` holds the texts, so it cannot be a field"))
            }
            (Wanted::Examples, None) => Err(missing("text")),
            _ => Ok(columns),
        }
    }

    fn draft(&self, header: &[String], row: &Row) -> Result<Draft, Flaw> {
        let values = self.fields.iter().filter_map(|field| field.value(header, row).transpose());
        let mut draft = Draft::new(row.offset, Tree::list(values.collect::<Result<_, _>>()?));
        if let Some(cell) = self.text.and_then(|column| filled(row, column)) {
            draft.set_text(&cell.text);
        }
        if let Some(cell) = self.context.and_then(|column| filled(row, column)) {
            draft.example.context = columns::context(&cell.text).map_err(|flaw| cell.place(flaw))?;
        }
        draft.keep_other_cells(header, row, |column| {
            [self.text, self.context].contains(&Some(column)) || self.fields.iter().any(|field| field.reads(column))
        });
        Ok(draft)
    }
}

impl Field {
    fn reads(&self, column: usize) -> bool {
        self.column == column || self.descriptions.iter().any(|&(_, described)| described == column)
    }

    /// A cell is one value as it stands, unless it is a list in square brackets.
    fn value(&self, header: &[String], row: &Row) -> Result<Option<Tree>, Flaw> {
        let key = &header[self.column];
        let mut descriptions =
            self.descriptions.iter().filter_map(|(name, column)| Some((name, filled(row, *column)?)));
        let value = match filled(row, self.column) {
            Some(cell) if cell.text.starts_with('[') && cell.text.ends_with(']') => list(cell)?,
            Some(cell) => Some(
                descriptions
                    .by_ref()
                    .fold(Tree::value(&cell.text), |value, (name, it)| value.with_field(name, &it.text)),
            ),
            None => None,
        };
        match descriptions.next() {
            Some((name, cell)) => {
                Err(cell
                    .place(Flaw::new(0, format!("`{key}.{name}` describes one value, but `{key}` is blank or a list"))))
            }
            None => Ok(value.map(|value| value.with_key(key))),
        }
    }
}

/// An empty list is absent, as a blank cell is.
fn list(cell: &Cell) -> Result<Option<Tree>, Flaw> {
    let items = columns::notation(&cell.text).map_err(|flaw| cell.place(flaw))?.children;
    let [list] = <[Tree; 1]>::try_from(items)
        .map_err(|_| cell.place(Flaw::new(0, "a cell holds one list, which is written `[a, b, c]`")))?;
    Ok(Some(list).filter(|list| !list.children.is_empty()))
}

fn filled(row: &Row, column: usize) -> Option<&Cell> {
    Some(&row.cells[column]).filter(|cell| !cell.text.is_empty())
}

fn quoted(names: &[String]) -> String {
    Vec::from_iter(names.iter().filter(|name| !name.is_empty()).map(|name| format!("`{name}`"))).join(", ")
}
