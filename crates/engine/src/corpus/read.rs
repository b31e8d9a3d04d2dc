//! Reading examples into tables.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use sentplan_rules::{Column, Kind, Locale, RuleFile, Value, column_name, form};
use sentplan_tree::{Dialect, Entities, Example, Kind as Shape, Tree};

use super::{ColumnId, ColumnInfo, Corpus, Entry, Formula, Origin, Row, RowId, Table};
use crate::ExampleId;
use crate::settings::Settings;

/// A whole number with at least this many digits, as all in its column have, is a code if texts write it ungrouped.
const CODE_DIGITS: usize = 5;

/// A node that is a row, with its position in preorder, and its cells with theirs.
struct RowNode<'a> {
    node: usize,
    label: &'a str,
    cells: Vec<(usize, &'a Tree)>,
}

impl Corpus {
    /// `start` is the rule file whose columns and entities are taken as they are.
    pub fn new(
        examples: &[(ExampleId, &Example)],
        dialect: Dialect,
        settings: &Settings,
        entities: &Entities,
        start: &RuleFile,
    ) -> Self {
        let language = settings.language.clone().or_else(|| start.language.clone());
        // A model of format 1 may name a language that does not exist, which no rule file may.
        let language = language.filter(|tag| Locale::new(Some(tag)).is_ok());
        let locale = Locale::or_default(language.as_deref());
        let mut corpus = Self {
            columns: columns(examples, dialect, settings, start, &locale),
            entities: entities.iter().chain(&start.entities).map(|(id, it)| (id.clone(), it.clone())).collect(),
            locale,
            language,
            dialect,
            tables: Vec::new(),
            entries: Vec::new(),
            skipped: Vec::new(),
            extends_nested: crate::align::nested::is_source_of(start),
            extends_untidy: false,
        };
        let computed = corpus
            .columns
            .values()
            .enumerate()
            .filter_map(|(index, column)| Some((ColumnId(index), corpus.formula(column.declared.value.clone()?)?)));
        let computed: Vec<_> = computed.collect();
        let mut tables = FxHashMap::default();
        for &(id, example) in examples {
            let nodes = row_nodes(&example.plan);
            let rows = nodes.iter().map(|node| corpus.read_row(node, example, &computed));
            match rows.collect::<Result<Vec<_>, _>>() {
                Ok(rows) => {
                    let rows = nodes.iter().zip(rows).map(|(node, row)| corpus.insert(node.label, row, &mut tables));
                    let rows = rows.collect();
                    corpus.entries.push(Entry { id, example: as_learned(example, dialect), rows });
                }
                Err(cause) => corpus.skipped.push((id, cause)),
            }
        }
        for index in 0..corpus.tables.len() {
            let table = &corpus.tables[index];
            corpus.tables[index].columns =
                corpus.column_ids().filter(|&it| table.values(it).next().is_some()).collect();
        }
        for (column, _) in computed {
            let kind = corpus.tables.iter().flat_map(|table| table.values(column)).find_map(Value::kind);
            corpus.columns[column.0].kind = kind.unwrap_or(Kind::List);
        }
        corpus
    }

    fn insert<'a>(&mut self, label: &'a str, row: Row, tables: &mut FxHashMap<&'a str, usize>) -> RowId {
        let table = *tables.entry(label).or_insert_with(|| {
            self.tables.push(Table { label: label.to_owned(), columns: Vec::new(), rows: Vec::new() });
            self.tables.len() - 1
        });
        self.tables[table].rows.push(row);
        RowId { table, index: self.tables[table].rows.len() - 1 }
    }

    fn read_row(&self, node: &RowNode, example: &Example, computed: &[(ColumnId, Formula)]) -> Result<Row, String> {
        let values = vec![None; self.columns.len()];
        let mut row = Row { entry: self.entries.len(), node: node.node, cells: Vec::new(), values };
        let mut read: IndexMap<usize, Vec<Value>> = IndexMap::new();
        for &(position, cell) in &node.cells {
            let key = cell.key.as_deref().unwrap_or_default();
            let Some((index, _, column)) = self.columns.get_full(&column_name(key)) else { continue };
            let value = column.declared.read(cell, &self.entities, &self.locale);
            if let Some(value) = value.map_err(|misread| format!("{key}: {misread}"))? {
                row.cells.push((ColumnId(index), position));
                read.entry(index).or_default().push(value);
            }
        }
        for (index, mut values) in read {
            row.values[index] = if values.len() == 1 { values.pop() } else { Some(Value::List(values.into())) };
        }
        for (key, value) in &example.context {
            if let Some(index) = self.columns.get_index_of(&column_name(key)) {
                row.values[index].get_or_insert_with(|| Value::text(value));
            }
        }
        for (column, formula) in computed.iter().filter(|_| !node.cells.is_empty()) {
            row.values[column.0] =
                formula.evaluate(&row, &self.locale).map(|value| value.with_entities(&self.entities));
        }
        Ok(row)
    }
}

/// An example with the text that is learned from: none if a realizer is to write it, and else any parse's own words.
fn as_learned(example: &Example, dialect: Dialect) -> Example {
    let mut example = example.clone();
    match (dialect, &example.logical_form) {
        (Dialect::OpenCcg, _) => example.text = None,
        (Dialect::Dependency, Some(parse)) => _ = example.text.get_or_insert_with(|| form::words(parse).0),
        _ => {}
    }
    example
}

/// Whether a child is a value or a list of values, under a key.
fn is_cell(child: &Tree) -> bool {
    let is_value = |tree: &Tree| tree.kind == Shape::Value;
    child.key.is_some() && (is_value(child) || (child.kind == Shape::List && child.children.iter().all(is_value)))
}

fn row_nodes(plan: &Tree) -> Vec<RowNode<'_>> {
    let positions: FxHashMap<*const Tree, usize> = plan.descendants().map(std::ptr::from_ref).zip(0..).collect();
    let nodes = plan.descendants().enumerate();
    let nodes = nodes.filter(|&(node, tree)| node == 0 || matches!(tree.kind, Shape::Node | Shape::Group));
    let row = |(node, tree): (usize, _)| {
        let tree: &Tree = tree;
        let cells = tree.children.iter().filter(|child| is_cell(child));
        let label = if tree.kind == Shape::Group { tree.key.as_deref().unwrap_or("{}") } else { &tree.label };
        RowNode { node, label, cells: cells.map(|cell| (positions[&std::ptr::from_ref(cell)], cell)).collect() }
    };
    nodes.map(row).collect()
}

/// The plans' keys in the order of the settings' fields or else as they first occur, then the computed columns, then the
/// keys of the context.
fn columns(
    examples: &[(ExampleId, &Example)],
    dialect: Dialect,
    settings: &Settings,
    start: &RuleFile,
    locale: &Locale,
) -> IndexMap<String, ColumnInfo> {
    let mut cells: IndexMap<String, Vec<(&Tree, &str)>> =
        settings.fields.iter().map(|field| (column_name(field), Vec::new())).collect();
    for (_, example) in examples {
        for cell in example.plan.descendants().filter(|child| is_cell(child)) {
            let text = example.text.as_deref().unwrap_or_default();
            cells.entry(column_name(cell.key.as_deref().unwrap_or_default())).or_default().push((cell, text));
        }
    }
    let mut columns = IndexMap::new();
    let mut declare = |name: &str, key: &str, origin, infer: &dyn Fn() -> Column| {
        let given = start.columns.get(name);
        let declared = given.cloned().unwrap_or_else(infer);
        let mode = settings.label_modes.iter().find(|(label, _)| column_name(label) == name).map(|(_, &mode)| mode);
        let kind = declared.kind.unwrap_or(Kind::Text);
        let info = ColumnInfo { key: key.to_owned(), declared, kind, origin, mode };
        columns.entry(name.to_owned()).or_insert(info);
    };
    for (name, cells) in &cells {
        let key = cells.first().and_then(|(cell, _)| cell.key.as_deref()).unwrap_or(name);
        if !name.contains('.') || !cells.is_empty() {
            // A predicate is spelled as its value is, whatever the language.
            let kind = cells.iter().all(|(cell, _)| cell.kind == Shape::Value).then_some(Kind::Text);
            let verbatim = Column { kind, ..Column::default() };
            let inferred = || if dialect == Dialect::OpenCcg { verbatim.clone() } else { infer(cells, locale) };
            declare(name, key, Origin::Plan, &inferred);
        }
    }
    for (name, column) in &start.columns {
        declare(name, name, if column.value.is_some() { Origin::Computed } else { Origin::Plan }, &Column::default);
    }
    for key in examples.iter().flat_map(|(_, example)| example.context.keys()) {
        declare(&column_name(key), key, Origin::Context, &Column::default);
    }
    for (label, _) in settings.label_modes.iter().filter(|(_, mode)| **mode == crate::LabelMode::Silent) {
        declare(&column_name(label), label, Origin::Plan, &Column::default);
    }
    columns
}

/// A column of numbers is one of codes if its texts copy the cells, and no form of a number would: "90210", "1.10".
fn infer(cells: &[(&Tree, &str)], locale: &Locale) -> Column {
    let column = Column::infer(cells.iter().map(|&(cell, _)| cell), locale);
    let spellings = || cells.iter().map(|(cell, _)| cell.label.as_str());
    let decimals = |cell: &str| cell.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let first = spellings().next().unwrap_or_default();
    let is_serial = |cell: &str| cell.len() == first.len() && cell.bytes().all(|byte| byte.is_ascii_digit());
    let are_serials = cells.len() >= 3 && first.len() >= CODE_DIGITS && spellings().all(is_serial);
    let are_versions = spellings().any(|cell| decimals(cell) > 0 && cell.ends_with('0'))
        && spellings().any(|cell| decimals(cell) != decimals(first));
    let is_copied = |&(cell, text): &(&Tree, &str)| {
        let goes_on = |rest: &str| rest.trim_start_matches('.').starts_with(|next: char| next.is_ascii_digit());
        text.match_indices(&cell.label).any(|(at, found)| !goes_on(&text[at + found.len()..]))
    };
    // Such as "<= 1" among whole numbers.
    let misread = || cells.iter().filter(|(cell, _)| column.read(cell, &Entities::new(), locale).is_err());
    let has_words = misread().count() > usize::from(cells.len() >= 10) && misread().all(is_copied);
    if column.kind == Some(Kind::Number) && (are_serials || are_versions || has_words) && cells.iter().all(is_copied) {
        return Column { kind: Some(Kind::Text), ..Column::default() };
    }
    column
}
