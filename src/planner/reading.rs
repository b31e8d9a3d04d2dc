//! Reading the files of a ReadCorpus call.

use sentplan_formats::{Faults, Layout, parse_entities, parse_parses};
use tonic::{Code, Status};

use crate::corpus::Corpus;
use crate::proto::{ReadCorpusRequest, ReadCorpusResponse, TableDescription};
use crate::wire;

/// What the files hold, in batches.
pub fn read_corpus(files: &ReadCorpusRequest) -> Result<Vec<ReadCorpusResponse>, Status> {
    let layout = wire::layout(&files.fields, &files.settings.clone().unwrap_or_default());
    let layout = layout.in_sheet(Some(&files.sheet)).with_text_column(Some(&files.text_column));
    let name = if files.file_name.is_empty() { "corpus" } else { &files.file_name };
    let read = if files.describe_only { describe } else { read };
    read(&layout, name, files)
        .map_err(|faults| wire::status(Code::InvalidArgument, "INVALID_CORPUS", faults.to_string(), []))
}

/// The shape of the corpus, if it is a spreadsheet.
fn outline(layout: &Layout, name: &str, files: &ReadCorpusRequest) -> Result<Option<TableDescription>, Faults> {
    let outline = layout.parse_outline(name, &files.chunk)?;
    let is_table = !outline.columns.is_empty() || !outline.sheets.is_empty();
    let (sheets, sheet, columns) = (outline.sheets, outline.sheet.unwrap_or_default(), outline.columns);
    Ok(is_table.then(|| TableDescription { sheets, sheet, columns, ..Default::default() }))
}

fn describe(layout: &Layout, name: &str, files: &ReadCorpusRequest) -> Result<Vec<ReadCorpusResponse>, Faults> {
    let mut table = outline(layout, name, files)?;
    let rows = layout.clone().keeping_cells().stream_plan_rows(name, &files.chunk[..]);
    if let (Some(table), Some(rows)) = (&mut table, rows.flatten().find(|rows| !rows.cells.is_empty())) {
        let titled = rows.header.iter().zip(&rows.cells[0]).filter(|(title, _)| !title.is_empty());
        (table.first_row, table.fields) = (titled.map(|(_, cell)| cell.clone()).collect(), rows.fields);
    }
    Ok(vec![ReadCorpusResponse { table, ..Default::default() }])
}

fn read(layout: &Layout, name: &str, files: &ReadCorpusRequest) -> Result<Vec<ReadCorpusResponse>, Faults> {
    let (has_entities, has_parses) = (!files.entities_chunk.is_empty(), !files.parses_chunk.is_empty());
    let entities = has_entities.then(|| parse_entities("entities", &files.entities_chunk)).transpose()?;
    let parses = has_parses.then(|| parse_parses("parses", &files.parses_chunk)).transpose()?;
    let has_corpus = !has_entities || !files.chunk.is_empty();
    let corpus = Corpus::new(has_corpus.then(|| layout.parse_corpus(name, &files.chunk)).transpose()?, parses.as_ref());

    let empty = ReadCorpusResponse::default;
    let faults = wire::batches(corpus.faults).map(|faults| ReadCorpusResponse { faults, ..empty() });
    let entities = wire::batches(entities.iter().flatten().map(wire::entity_to_wire));
    let examples = wire::batches(corpus.examples.iter().map(|(example, notes)| wire::example_to_wire(example, notes)));
    let mut parts = Vec::from_iter(faults);
    parts.extend(entities.map(|entities| ReadCorpusResponse { entities, ..empty() }));
    parts.extend(examples.map(|examples| ReadCorpusResponse { examples, ..empty() }));
    if let Some(first) = parts.first_mut().filter(|_| has_corpus) {
        first.table = outline(layout, name, files)?.map(|table| TableDescription { fields: corpus.fields, ..table });
    }
    Ok(parts)
}
