//! Rows that are in memory, as those of a data frame or a request are. They mean what they would in a file.

use sentplan_tree::Example;

use super::collector::{Draft, Wanted};
use super::fields::Columns;
use super::{Layout, Record};
use crate::fault::{Fault, Flaw};
use crate::table::{Cell, Header};

/// What stands for the file in records and faults.
const NAME: &str = "row";

/// Makes plans of rows that all have the same columns.
///
/// ```
/// use sentplan_formats::{Cell, Layout};
///
/// let reader = Layout::with_fields(["town", "rooms"]).row_reader(["Town", "Rooms", "Note"])?;
/// let example = reader.plan(&[Cell::from("Brno"), Cell::number(3.0), Cell::from("sold")])?;
/// assert_eq!(example.plan.to_string(), "town=Brno, rooms=3");
/// # Ok::<(), sentplan_formats::Fault>(())
/// ```
pub struct RowReader(Columns);

impl RowReader {
    /// The columns that make the plans, as plans spell them.
    pub fn fields(&self) -> Vec<String> {
        self.0.field_names()
    }

    /// Whether one of the columns holds texts.
    pub fn has_texts(&self) -> bool {
        self.0.text.is_some()
    }

    /// Whether [`Self::plan`] looks at this column. Any other may be left blank.
    pub fn reads(&self, column: usize) -> bool {
        self.0.is_read.get(column) == Some(&true) && self.0.text != Some(column)
    }

    /// The plan and context of a row, which has a cell for each column. Any that it lacks at its end are blank.
    pub fn plan(&self, cells: &[Cell<'_>]) -> Result<Example, Fault> {
        self.draft(cells, Wanted::Plans).map(|draft| draft.example)
    }

    /// [`Self::plan`] with the row's text, if it has one, and its other cells as metadata.
    pub fn example(&self, cells: &[Cell<'_>]) -> Result<Record, Fault> {
        let Draft { example, metadata, .. } = self.draft(cells, Wanted::Examples)?;
        Ok(Record { example, file: NAME.to_owned(), line: 1, metadata })
    }

    fn draft(&self, cells: &[Cell<'_>], wanted: Wanted) -> Result<Draft, Fault> {
        self.0.draft(cells, 0, wanted).and_then(Draft::normalized).map_err(fault)
    }
}

impl Layout {
    /// A reader of rows whose columns have these titles. It is an error if a field is not among them. If there are no
    /// fields, every column is one but the text's, `context` and those that describe another.
    pub fn row_reader(&self, titles: impl IntoIterator<Item = impl Into<String>>) -> Result<RowReader, Fault> {
        let header = Header::new(titles.into_iter().map(Into::into).collect(), 0);
        Columns::new(&header, self, Wanted::Plans).map(RowReader).map_err(fault)
    }

    /// Reads one row from the titles and contents of its cells. A field that it lacks is blank.
    pub fn parse_row<'a>(
        &self,
        cells: impl IntoIterator<Item = (&'a str, impl Into<Cell<'a>>)>,
    ) -> Result<Record, Fault> {
        let (titles, cells): (_, Vec<_>) =
            cells.into_iter().map(|(title, cell)| (title.to_owned(), cell.into())).unzip();
        RowReader(self.columns_of_row(titles).map_err(fault)?).example(&cells)
    }

    /// The columns of a row that comes alone, followed by the fields that it lacks.
    pub(super) fn columns_of_row(&self, titles: Vec<String>) -> Result<Columns, Flaw> {
        let mut header = Header::new(titles, 0);
        for name in self.fields() {
            if !header.has(name) {
                header.push(name.clone());
            }
        }
        Columns::new(&header, self, Wanted::Plans)
    }
}

fn fault(flaw: Flaw) -> Fault {
    Fault::new(NAME, None, flaw.cause)
}
