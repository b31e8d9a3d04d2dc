//! Entity tables: one row for each value, and one column for each field.

use std::path::Path;

use sentplan_tree::{Entities, Fields, field};

use crate::budget;
use crate::fault::{Fault, Faults, Flaw};
use crate::limits::MAX_RECORDS;
use crate::source::Source;
use crate::table::{Header, Row, Table};
use crate::text::{composed, excerpt, tidy};

/// The names of the column that holds the value.
const VALUE_COLUMNS: [&str; 3] = ["id", "value", "entity"];

/// The columns that become [`field::CLASS`], nearest class first.
const CLASS_COLUMNS: [&str; 3] = ["type", field::CLASS, "parents"];

/// Reads an entity table in CSV, TSV or a workbook.
///
/// The column `id` (or `value`, or `entity`) holds the value as plans spell it. `type`, `class` and `parents` hold
/// comma-separated classes and become repeated `class` fields, in that order. Every other column becomes a field of its
/// own name, in lower case. Blank cells are absent.
pub fn read_entities(path: impl AsRef<Path>) -> Result<Entities, Faults> {
    entities(&Source::read(path.as_ref())?)
}

/// [`read_entities`] for bytes. `name` stands for the file in messages.
pub fn parse_entities(name: &str, bytes: &[u8]) -> Result<Entities, Faults> {
    entities(&Source::decode(name, bytes)?)
}

fn entities(source: &Source) -> Result<Entities, Faults> {
    let no_header = || source.wrong_table("an entity table needs a header with the column `id`, for the value");
    let score = |header: &Header| usize::from(VALUE_COLUMNS.iter().any(|name| header.has(name)));
    let table = Table::find(source, score).ok_or_else(no_header)?;
    let header = &table.header;
    let value_column = header.column(&VALUE_COLUMNS).map_err(|flaw| source.fault(flaw))?.ok_or_else(no_header)?;

    let (mut entities, mut faults, mut budget) = (Entities::new(), Vec::new(), source.budget);
    for (count, mut row) in table.rows().enumerate() {
        if count == MAX_RECORDS {
            return Err(source.file_fault(format!("the table has more than {MAX_RECORDS} rows")).into());
        }
        let value = composed(row.text(value_column));
        let fields = fields(&header.names, &row, value_column);
        let memory = budget::of_string(&value) + budget::of_pairs(fields.iter().map(|(name, value)| (name, value)));
        let mut cells = row.cells.iter().zip(&header.names).filter(|(_, name)| !name.is_empty());
        let error = cells.find_map(|(cell, name)| cell.checked(name).err());
        let flaw = row.flaw.take().or(error).or_else(|| {
            if value.is_empty() {
                Some(Flaw::new(row.offset, format!("this row has no `{}`", header.names[value_column])))
            } else if *entities.entry(value.clone()).or_insert_with(|| fields.clone()) != fields {
                Some(Flaw::new(row.offset, format!("an earlier row gives {} other fields", excerpt(&value))))
            } else {
                None
            }
        });
        let fault = flaw.map(|flaw| source.fault(flaw));
        budget.spend(fault.as_ref().map_or(memory, Fault::memory)).map_err(|cause| source.file_fault(cause))?;
        faults.extend(fault);
    }
    Faults::check(faults).map(|()| entities)
}

fn fields(header: &[String], row: &Row<'_>, value_column: usize) -> Fields {
    let named = header
        .iter()
        .zip(&row.cells)
        .enumerate()
        .filter(|(column, (name, _))| *column != value_column && !name.is_empty());
    let cells: Vec<(&str, &str)> = named.map(|(_, (name, cell))| (name.as_str(), &*cell.text)).collect();
    let classes = CLASS_COLUMNS.iter().flat_map(|column| cells.iter().filter(move |(name, _)| name == column));
    let classes = classes.flat_map(|(_, classes)| classes.split(',')).map(|class| (field::CLASS, class));
    let others = cells.iter().copied().filter(|(name, _)| !CLASS_COLUMNS.contains(name));
    classes
        .chain(others)
        .map(|(name, value)| (name.to_owned(), tidy(value)))
        .filter(|(_, value)| !value.is_empty())
        .collect()
}
