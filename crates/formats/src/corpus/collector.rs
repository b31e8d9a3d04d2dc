//! What happens to a record of any format: normalising, checking and counting.

use std::collections::{BTreeMap, HashSet};

use sentplan_tree::{Context, Example, Tree};

use super::Record;
use crate::fault::{Fault, Flaw};
use crate::limits::{MAX_RECORD_MEMORY, MAX_RECORDS, MAX_TEXT_BYTES};
use crate::source::Source;
use crate::table::Row;
use crate::text::tidy;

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
        self.example.text = Some(tidy(text)).filter(|text| !text.is_empty());
    }

    /// Keeps the cells of a row that were not read as metadata.
    pub fn keep_other_cells(&mut self, header: &[String], row: &Row, was_read: impl Fn(usize) -> bool) {
        for (column, (name, cell)) in header.iter().zip(&row.cells).enumerate() {
            if !was_read(column) && !name.is_empty() && !cell.text.is_empty() {
                self.metadata.insert(name.clone(), cell.text.clone());
            }
        }
    }
}

pub(super) struct Collector<'a> {
    pub source: &'a Source,
    pub wanted: Wanted,
    results: Vec<Result<Record, Fault>>,
    plans_with_references: HashSet<(Tree, Context)>,
    memory: usize,
}

impl<'a> Collector<'a> {
    pub fn new(source: &'a Source, wanted: Wanted) -> Self {
        Self { source, wanted, results: Vec::new(), plans_with_references: HashSet::new(), memory: 0 }
    }

    /// Takes a record, or the flaw in one. An error is a limit on the whole file.
    pub fn push(&mut self, draft: Result<Draft, Flaw>) -> Result<(), Fault> {
        let result = match draft.and_then(|draft| self.finish_draft(draft)) {
            Ok(Draft { offset, example, metadata, is_reference }) => {
                if self.wanted == Wanted::Plans
                    && is_reference
                    && !self.plans_with_references.insert((example.plan.clone(), example.context.clone()))
                {
                    return Ok(());
                }
                let record =
                    Record { example, file: self.source.name.clone(), line: self.source.line(offset), metadata };
                self.memory += memory(&record);
                Ok(record)
            }
            Err(flaw) => Err(self.source.fault(flaw)),
        };
        self.results.push(result);
        if self.results.len() > MAX_RECORDS {
            Err(self.source.file_fault(format!("the file has more than {MAX_RECORDS} records; split it")))
        } else if self.memory > MAX_RECORD_MEMORY {
            Err(self.source.file_fault(format!(
                "the records would take more than {} GiB; split the file",
                MAX_RECORD_MEMORY >> 30
            )))
        } else {
            Ok(())
        }
    }

    pub fn finish(self) -> Result<Vec<Result<Record, Fault>>, Fault> {
        if self.results.is_empty() && self.wanted == Wanted::Examples {
            return Err(self.source.file_fault("the file holds no examples"));
        }
        Ok(self.results)
    }

    fn finish_draft(&self, mut draft: Draft) -> Result<Draft, Flaw> {
        let flaw = |cause: String| Flaw::new(draft.offset, cause);
        let example = &mut draft.example;
        if example.plan.children.is_empty() {
            return Err(flaw("the plan is empty".to_owned()));
        }
        example.plan.check_limits().map_err(|limit| flaw(format!("in the plan, {limit}")))?;
        example.plan.normalize();
        example.context = example.context.iter().map(|(name, value)| (tidy(name), tidy(value))).collect();
        if self.wanted == Wanted::Plans {
            (example.text, example.spans) = (None, Vec::new());
        } else if example.text.is_none() && example.logical_form.is_none() {
            return Err(flaw("this plan has no text".to_owned()));
        } else if example.text.as_ref().is_some_and(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(flaw(format!("the text is longer than {MAX_TEXT_BYTES} bytes")));
        }
        Ok(draft)
    }
}

fn memory(Record { example, metadata, .. }: &Record) -> usize {
    let pair = |(name, value): (&String, &String)| 2 * size_of::<String>() + name.len() + value.len();
    let node = |tree: &Tree| {
        size_of::<Tree>()
            + tree.label.len()
            + tree.fields.iter().map(|(name, value)| pair((name, value))).sum::<usize>()
    };
    let trees = example.logical_form.iter().map(|form| &form.tree).chain([&example.plan]);
    trees.flat_map(Tree::descendants).map(node).chain(metadata.iter().chain(&example.context).map(pair)).sum()
}
