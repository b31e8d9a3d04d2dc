//! Tells the format of a corpus from its content. The file's name only settles which error it gets.

use super::collector::{Collector, Wanted};
use super::{Layout, Record, columns, fields, json, lines, methodius, tree_nlg, web_nlg};
use crate::fault::Fault;
use crate::source::Source;
use crate::text::excerpt;
use crate::xml::Records;

pub(super) fn read(source: &Source, layout: &Layout, wanted: Wanted) -> Result<Vec<Result<Record, Fault>>, Fault> {
    let mut collector = Collector::new(source, wanted);
    let Some((_, first_line)) = source.lines().next() else { return collector.finish() };
    let name = source.plain_name();
    let named_as_table = name.ends_with(".csv") || name.ends_with(".tsv");

    if !layout.fields.is_empty() {
        fields::read(&layout.fields, &mut collector)?;
    } else if first_line.trim_start().starts_with('<') {
        read_xml(&mut collector)?;
    } else if json::looks_like_json(&source.text) || name.ends_with(".json") || name.ends_with(".jsonl") {
        json::read(&mut collector)?;
    } else if let Some(table) = columns::find_table(&source.text, named_as_table) {
        columns::read(&table, &mut collector)?;
    } else if tree_nlg::looks_like_rows(source) {
        tree_nlg::read_rows(&mut collector)?;
    } else if wanted == Wanted::Plans && !named_as_table {
        lines::read(&mut collector)?;
    } else {
        let cause = "found no header with the columns `plan` and `text` (or `mr` and `ref`), and the file is neither JSON \
                     Lines, XML nor TreeNLG";
        let remedy = "for a spreadsheet without a plan column, name its fields (--fields)";
        return Err(source.file_fault(format!("{cause}; it starts with {}; {remedy}", excerpt(first_line))));
    }
    collector.finish()
}

fn read_xml(collector: &mut Collector<'_>) -> Result<(), Fault> {
    let source = collector.source;
    let mut records = Records::new(&source.text, &[methodius::RECORD, web_nlg::RECORD]).peekable();
    if records.peek().is_none() {
        return Err(source.file_fault(
            "this XML has neither Methodius <exhibit> nor WebNLG <entry> elements; convert other XML to JSON Lines",
        ));
    }
    for element in records {
        let element = element.map_err(|flaw| source.fault(flaw))?;
        if element.name == methodius::RECORD {
            collector.push(methodius::draft(&element, collector.wanted))?;
        } else {
            web_nlg::read(&element, collector)?;
        }
    }
    Ok(())
}
