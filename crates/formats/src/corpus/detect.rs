//! Tells the format of a corpus from its content. The file's name only settles which error it gets.

use super::collector::{Collector, Wanted};
use super::{Layout, PlanRows, columns, fields, json, lines, methodius, tree_nlg, web_nlg};
use crate::fault::Fault;
use crate::source::Source;
use crate::table::{Header, Table};
use crate::text::excerpt;
use crate::xml::Records;

pub(super) enum Format<'a> {
    /// Nothing but white space.
    Blank,
    /// A table whose rows are made into plans.
    Fields(Table<'a>),
    /// A table with a column of plans.
    Columns(Table<'a>),
    Xml,
    Json,
    TreeNlg,
    /// A plan on each line, and perhaps its text.
    Lines,
}

pub(super) fn read(source: &Source, layout: &Layout, wanted: Wanted) -> Result<PlanRows, Fault> {
    let mut collector = Collector::new(source, layout, wanted);
    Format::of(source, layout, wanted)?.read(&mut collector)?;
    collector.finish()
}

impl<'a> Format<'a> {
    pub fn of(source: &'a Source, layout: &Layout, wanted: Wanted) -> Result<Self, Fault> {
        let Some((_, first_line)) = source.lines().next() else { return Ok(Self::Blank) };
        let (name, names) = (source.plain_name(), layout.fields());
        let is_table = source.sheet().is_some() || name.ends_with(".csv") || name.ends_with(".tsv");
        let has = |table: &Table<'_>, name: &String| table.header.has(name);
        let sheet = if names.is_empty() { None } else { fields::find_table(source, layout) };

        // With every field in its header a table is a spreadsheet, even if one of them is named `plan`.
        let is_whole =
            sheet.as_ref().is_some_and(|table| names.iter().all(|name| layout.is_served(&table.header, name)));
        // One field can be a bare value in a line of plans, as in `f(a, town, b)`.
        let is_header = |table: &Table<'_>| match names.iter().filter(|name| has(table, name)).count() {
            0 => false,
            1 => is_table || columns::are_plain(table.header.names.iter().filter(|name| !names.contains(name))),
            _ => true,
        };
        // A line of plans has commas too, but also brackets or equals signs, which few titles have.
        let every_column = || {
            let table =
                (layout.takes_every_column && names.is_empty()).then(|| fields::find_table(source, layout))??;
            let Header { names, .. } = &table.header;
            let is_plain =
                wanted == Wanted::Examples && table.header.has(layout.text_columns()[0]) || columns::are_plain(names);
            (is_table || names.len() > 1 && is_plain).then_some(table)
        };
        let is_json = json::looks_like_json(&source.text) || name.ends_with(".json") || name.ends_with(".jsonl");
        if layout.needs_fields() && !is_json {
            sheet.map(Self::Fields).ok_or_else(|| fields::no_header(source, names))
        } else if first_line.trim_start().starts_with('<') {
            Ok(Self::Xml)
        } else if is_json {
            Ok(Self::Json)
        } else if let Some(table) = columns::find_table(source, layout, is_table).filter(|_| !is_whole) {
            Ok(Self::Columns(table))
        } else if let Some(table) = sheet.filter(is_header) {
            Ok(Self::Fields(table))
        } else if tree_nlg::looks_like_rows(source) {
            Ok(Self::TreeNlg)
        } else if let Some(table) = every_column() {
            Ok(Self::Fields(table))
        } else if !is_table && (wanted == Wanted::Plans || lines::split_off_text(first_line).1.is_some()) {
            Ok(Self::Lines)
        } else if !names.is_empty() {
            Err(fields::no_header(source, names))
        } else {
            let cause = "found no header with the columns `plan` and `text` (or `mr` and `ref`)";
            let others =
                if source.sheet().is_some() { "" } else { ", and the file is neither JSON Lines, XML nor TreeNLG" };
            let remedy = "for a spreadsheet without a plan column, name its fields (--fields)";
            Err(source.wrong_table(format!("{cause}{others}; it starts with {}; {remedy}", excerpt(first_line))))
        }
    }

    pub fn read(&self, collector: &mut Collector<'_>) -> Result<(), Fault> {
        match self {
            Self::Blank => Ok(()),
            Self::Fields(table) => fields::read(table, collector),
            Self::Columns(table) => columns::read(table, collector),
            Self::Xml => read_xml(collector),
            Self::Json => json::read(collector),
            Self::TreeNlg => tree_nlg::read_rows(collector),
            Self::Lines => lines::read(collector),
        }
    }
}

fn read_xml(collector: &mut Collector<'_>) -> Result<(), Fault> {
    let source = collector.source;
    let mut records = Records::new(&source.text, &[methodius::RECORD, web_nlg::RECORD]).peekable();
    if records.peek().is_none() {
        return Err(source.file_fault(
            "this XML has neither Methodius <exhibit> nor WebNLG <entry> elements; convert other XML to JSON Lines",
        ));
    }
    let mut entries = web_nlg::Entries::default();
    for element in records {
        let element = element.map_err(|flaw| source.fault(flaw))?;
        if element.name == methodius::RECORD {
            collector.push(methodius::draft(&element, collector.wanted))?;
        } else {
            entries.read(&element, collector)?;
        }
    }
    Ok(())
}
