//! A list of sentences, as it comes back from a reviewer's spreadsheet.

use std::path::Path;

use crate::fault::{Fault, Faults};
use crate::limits::MAX_RECORDS;
use crate::source::Source;
use crate::table::{Header, Table};

const COLUMNS: [&str; 5] = ["id", "pattern", "when", "example", "verdict"];

/// The cells of one sentence, without the spaces around them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewRow {
    /// The line on which it starts, or its row in a workbook, from 1.
    pub line: usize,
    /// The sentence's id.
    pub id: String,
    /// Its pattern, unless the table lacks that column.
    pub pattern: Option<String>,
    /// Its condition, unless the table lacks that column.
    pub when: Option<String>,
    /// Its example.
    pub example: String,
    /// The verdict as it is written.
    pub verdict: String,
}

/// Reads a review in CSV, TSV or a workbook. It needs the columns `id` and `verdict`, and may have any others.
pub fn read_review(path: impl AsRef<Path>) -> Result<Vec<ReviewRow>, Faults> {
    let source = Source::read(path.as_ref())?;
    let score = |header: &Header| usize::from(header.has("id") && header.has("verdict"));
    let no_header = || source.wrong_table("a review needs a header with the columns `id` and `verdict`");
    let table = Table::find(&source, score).ok_or_else(no_header)?;
    let [id, pattern, when, example, verdict] =
        COLUMNS.map(|it| table.header.column(&[it]).map_err(|flaw| source.fault(flaw)));
    let columns = [id?, pattern?, when?, example?, verdict?];

    let (mut rows, mut faults) = (Vec::new(), Vec::<Fault>::new());
    for (count, mut row) in table.rows().enumerate() {
        if count == MAX_RECORDS {
            return Err(source.file_fault(format!("the table has more than {MAX_RECORDS} rows")).into());
        }
        faults.extend(row.flaw.take().map(|flaw| source.fault(flaw)));
        let [id, pattern, when, example, verdict] = columns.map(|it| Some(row.text(it?).to_owned()));
        let [id, example, verdict] = [id, example, verdict].map(Option::unwrap_or_default);
        rows.push(ReviewRow { line: source.line(row.offset), id, pattern, when, example, verdict });
    }
    Faults::check(faults).map(|()| rows)
}
