//! What happens to a record of any format: normalising, checking and counting.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;
use sentplan_tree::{Context, Example, Tree};

use super::{Layout, PlanRows, Record};
use crate::budget::{self, Budget};
use crate::fault::{Fault, Flaw};
use crate::limits::{MAX_RECORDS, MAX_TEXT_BYTES};
use crate::source::Source;
use crate::table::{Cell, Row, Table};
use crate::text::{tidy, tidy_prose};

/// So many plans fit in a core's own cache, and their memory is still there to serve the next ones.
const PLANS_IN_A_PART: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Examples,
    /// Texts and logical forms are not read, so a fault in them costs no plan.
    Plans,
}

/// A record as a reader found it.
#[derive(Clone)]
pub(super) struct Draft {
    pub offset: usize,
    pub example: Example,
    pub metadata: BTreeMap<String, String>,
    /// Whether the file repeats the plan to give it further reference texts.
    pub is_reference: bool,
}

impl Draft {
    pub fn new(offset: usize, plan: Tree) -> Self {
        Self { offset, example: Example::new(plan), metadata: BTreeMap::new(), is_reference: false }
    }

    pub fn set_text(&mut self, text: &str) {
        self.example.text = Some(tidy_prose(text)).filter(|text| !text.is_empty());
    }

    /// Keeps the cells of a row that were not read as metadata.
    pub fn keep_other_cells(&mut self, header: &[String], cells: &[Cell<'_>], was_read: impl Fn(usize) -> bool) {
        for (column, (name, cell)) in header.iter().zip(cells).enumerate() {
            if !was_read(column) && !name.is_empty() && !cell.text.is_empty() {
                self.metadata.insert(name.clone(), cell.text.to_string());
            }
        }
    }

    pub fn normalized(mut self) -> Result<Self, Flaw> {
        let example = &mut self.example;
        if example.plan.children.is_empty() {
            return Err(Flaw::new(self.offset, "the plan is empty"));
        }
        example.plan.check_limits().map_err(|limit| Flaw::new(self.offset, format!("in the plan, {limit}")))?;
        example.plan.normalize();
        if !example.context.is_empty() {
            example.context = example.context.iter().map(|(name, value)| (tidy(name), tidy(value))).collect();
        }
        Ok(self)
    }

    /// With just what is wanted of it.
    fn cut_to(mut self, wanted: Wanted) -> Result<Self, Flaw> {
        let example = &mut self.example;
        if wanted == Wanted::Plans {
            (example.text, example.spans) = (None, Vec::new());
        } else if example.text.is_none() && example.logical_form.is_none() {
            return Err(Flaw::new(self.offset, "this plan has no text"));
        } else if example.text.as_ref().is_some_and(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(Flaw::new(self.offset, format!("the text is longer than {MAX_TEXT_BYTES} bytes")));
        }
        Ok(self)
    }
}

/// The plans that have been given already, of those that a file repeats for each reference text.
pub(super) type Said = HashSet<(Tree, Context)>;

pub(super) struct Collector<'a> {
    pub source: &'a Source,
    pub layout: &'a Layout,
    pub wanted: Wanted,
    pub said: Said,
    /// The columns that the plans were made of, if they were.
    pub fields: IndexSet<String>,
    /// Is given the plans in parts as they are read. Only the last part is then left at the end.
    pub take_part: Option<&'a mut dyn FnMut(&PlanRows)>,
    rows: PlanRows,
    budget: Budget,
}

impl<'a> Collector<'a> {
    pub fn new(source: &'a Source, layout: &'a Layout, wanted: Wanted) -> Self {
        let rows = PlanRows {
            header: vec!["plan".to_owned()],
            sheet: source.sheet().map(|sheet| sheet.name.clone()),
            ..PlanRows::default()
        };
        let (said, fields) = Default::default();
        Self { source, layout, wanted, said, fields, take_part: None, rows, budget: source.budget }
    }

    /// Takes a record, or the flaw in one. An error is a limit on the whole file.
    pub fn push(&mut self, draft: Result<Draft, Flaw>) -> Result<(), Fault> {
        self.push_with(draft, |plan| vec![plan.map(Tree::to_string).unwrap_or_default()])
    }

    /// [`Self::push`] for each row of a table.
    pub fn push_table(
        &mut self,
        table: &Table<'_>,
        read: impl Fn(&Row<'_>) -> Result<Draft, Flaw>,
    ) -> Result<(), Fault> {
        self.rows.header = table.header.titles.clone();
        let keeps_every_row = self.layout.keeps_cells;
        table.rows().try_for_each(|mut row| {
            let draft = row.flaw.take().map_or_else(|| read(&row), Err);
            let draft = draft.map(|draft| Draft { is_reference: draft.is_reference && !keeps_every_row, ..draft });
            self.push_with(draft, |_| row.texts(table.header.names.len()))
        })
    }

    /// [`Self::push`], where `cells` makes the record's row, given its plan if it has one.
    pub fn push_with(
        &mut self,
        draft: Result<Draft, Flaw>,
        cells: impl FnOnce(Option<&Tree>) -> Vec<String>,
    ) -> Result<(), Fault> {
        let mut memory = 0;
        let result = match draft.and_then(|draft| draft.normalized()?.cut_to(self.wanted)) {
            Ok(Draft { offset, example, metadata, is_reference }) => {
                if self.wanted == Wanted::Plans && is_reference {
                    if !self.said.insert((example.plan.clone(), example.context.clone())) {
                        return Ok(());
                    }
                    memory += budget::of_tree(&example.plan);
                }
                Ok(Record { example, file: self.source.name.clone(), line: self.source.line(offset), metadata })
            }
            Err(flaw) => Err(self.source.fault(flaw)),
        };
        if self.layout.keeps_cells {
            let cells = cells(result.as_ref().ok().map(|record| &record.example.plan));
            memory += cells.iter().map(|cell| budget::of_string(cell)).sum::<usize>();
            self.rows.cells.push(cells);
        }
        memory += size_of_val(&result) + result.as_ref().map_or_else(Fault::memory, memory_of);
        self.rows.plans.push(result);
        if self.rows.plans.len() > MAX_RECORDS {
            return Err(too_many_records(self.source));
        }
        if let Some(take) = self.take_part.as_mut().filter(|_| self.rows.plans.len() == PLANS_IN_A_PART) {
            take(&self.rows);
            self.rows.plans.clear();
            self.rows.cells.clear();
        }
        self.spend(memory)
    }

    pub fn spend(&mut self, memory: usize) -> Result<(), Fault> {
        self.budget.spend(memory).map_err(|cause| self.source.file_fault(cause))
    }

    pub fn finish(self) -> Result<PlanRows, Fault> {
        if self.rows.plans.is_empty() && self.wanted == Wanted::Examples {
            return Err(self.source.file_fault("the file holds no examples"));
        }
        Ok(PlanRows { fields: self.fields.into_iter().collect(), ..self.rows })
    }
}

pub(super) fn too_many_records(source: &Source) -> Fault {
    source.file_fault(format!("the file has more than {MAX_RECORDS} records; split it"))
}

fn memory_of(Record { example, file, metadata, .. }: &Record) -> usize {
    /// A `BTreeMap` that holds anything has room for 11 entries.
    const SMALLEST_MAP: usize = 11 * 2 * size_of::<String>();
    let trees = example.logical_form.iter().map(|form| &form.tree).chain([&example.plan]).map(budget::of_tree);
    let maps = [metadata, &example.context].into_iter().filter(|map| !map.is_empty());
    let texts = example.text.iter().chain([file]).chain(example.spans.iter().map(|span| &span.label));
    trees.chain(maps.map(|map| SMALLEST_MAP + budget::of_pairs(map))).chain(texts.map(|it| budget::of_string(it))).sum()
}
