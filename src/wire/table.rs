//! Rows that come by column, and their texts.

use sentplan_formats::{Cell, Layout, RowReader};
use sentplan_tree::{CellKind, Context, Tree};
use tonic::{Code, Status};

use super::tree::from_number;
use super::{Invalid, MAX_BATCH, check_limit, status};
use crate::proto::{self, TableColumn};

const MAX_ROWS: usize = 100_000;

const KINDS: [(CellKind, proto::CellKind); 7] = [
    (CellKind::Text, proto::CellKind::Text),
    (CellKind::Number, proto::CellKind::Number),
    (CellKind::Flag, proto::CellKind::Flag),
    (CellKind::Date, proto::CellKind::Date),
    (CellKind::Time, proto::CellKind::Time),
    (CellKind::DateTime, proto::CellKind::DateTime),
    (CellKind::Duration, proto::CellKind::Duration),
];

/// `None` for text that is still to be read.
pub(super) fn cell_kind(number: i32) -> Result<Option<CellKind>, Invalid> {
    match from_number(&KINDS, number) {
        None if number != 0 => Err(Invalid(format!("{number} is no kind of cell that this server knows"))),
        kind => Ok(kind),
    }
}

/// Columns of one length, among which are all that a model reads.
pub struct Table {
    columns: Vec<TableColumn>,
    reader: RowReader,
    context: Context,
    pub row_count: usize,
}

impl Table {
    pub fn new(columns: Vec<TableColumn>, context: Context, fields: &[String]) -> Result<Self, Status> {
        check_limit("the number of columns", columns.len(), MAX_BATCH)?;
        let row_count = columns.first().map_or(0, |first| first.cells.len() + first.numbers.len());
        check_limit("the number of rows", row_count, MAX_ROWS)?;
        columns.iter().try_for_each(|column| check_column(column, row_count))?;
        let reader =
            Layout::with_fields(fields).given(context.keys()).row_reader(columns.iter().map(|column| &column.name));
        let reader = reader.map_err(|fault| {
            let titles = || columns.iter().map(|column| &column.name);
            match fields
                .iter()
                .find(|field| Layout::with_fields([field]).given(context.keys()).row_reader(titles()).is_err())
            {
                Some(field) => {
                    status(Code::InvalidArgument, "MISSING_COLUMN", fault.cause, [("column".into(), field.clone())])
                }
                None => Invalid(fault.cause).into(),
            }
        })?;
        Ok(Self { columns, reader, context, row_count })
    }

    /// The plan and context of the row at this position.
    pub fn input(&self, row: usize) -> Result<(Tree, Context), Status> {
        let cells = Vec::from_iter(self.columns.iter().map(|column| cell(column, row)));
        let mut example =
            self.reader.plan(&cells).map_err(|fault| status(Code::InvalidArgument, "INVALID_PLAN", fault.cause, []))?;
        let mut context = self.context.clone();
        context.append(&mut example.context);
        Ok((example.plan, context))
    }
}

fn check_column(TableColumn { name, cells, kinds, numbers }: &TableColumn, row_count: usize) -> Result<(), Invalid> {
    if ![[row_count, 0], [0, row_count]].contains(&[cells.len(), numbers.len()]) {
        return Err(Invalid(format!("the column {name:?} must have either {row_count} cells or as many numbers")));
    } else if kinds.len() > 1 && kinds.len() != cells.len() {
        return Err(Invalid(format!("the column {name:?} must have no kind, one, or one for each cell")));
    }
    kinds.iter().try_for_each(|&kind| cell_kind(kind).map(drop))
}

fn cell(TableColumn { cells, kinds, numbers, .. }: &TableColumn, row: usize) -> Cell<'_> {
    match cells.get(row) {
        Some(cell) => Cell::new(cell, kinds.get(row).or(kinds.first()).and_then(|&kind| from_number(&KINDS, kind))),
        None => numbers.get(row).map_or_else(Cell::default, |&number| Cell::number(number)),
    }
}

impl FromIterator<proto::GenerateResult> for proto::GenerateTableResponse {
    fn from_iter<I: IntoIterator<Item = proto::GenerateResult>>(results: I) -> Self {
        let mut table = Self::default();
        for (row, proto::GenerateResult { outputs, error }) in (0..).zip(results) {
            let best = outputs.into_iter().next().unwrap_or(proto::Output { doubt: 1.0, ..Default::default() });
            table.texts.push(best.text.unwrap_or_default());
            table.trusts.push(best.trust);
            table.doubts.push(best.doubt);
            table.errors.extend(error.map(|error| (row, error)));
        }
        table
    }
}
