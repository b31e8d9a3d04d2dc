//! What is printed for some plans. Any thread can make a page, and pages are printed in order.

use sentplan_formats::{Fault, Record};

use super::Format;
use super::warnings::{self, Unsaid};
use crate::cli::print::one_line;
use crate::proto::{self, GenerateResult, LabelMode};
use crate::spreadsheet::outputs as table;

#[derive(Default)]
pub struct Page {
    /// The titles of the input's columns.
    pub header: Vec<String>,
    /// The sheet that the input came from, if it is a workbook.
    pub sheet: Option<String>,
    /// For standard output.
    pub out: String,
    /// Lines for standard error.
    pub notes: Vec<String>,
    pub unsaid: Unsaid,
    pub plan_count: usize,
    pub failure_count: usize,
}

impl Page {
    pub fn append(&mut self, next: Self) {
        self.out += &next.out;
        self.notes.extend(next.notes);
        self.unsaid.merge(next.unsaid);
        self.plan_count += next.plan_count;
        self.failure_count += next.failure_count;
    }
}

pub struct Printer {
    format: Format,
    /// The labels that may go unsaid without a warning. `None` for all: a bare rule file leaves out what it says it does.
    declared_silent: Option<Vec<String>>,
}

impl Printer {
    pub fn new(format: Format, model: &proto::Model) -> Self {
        let modes = model.settings.iter().flat_map(|settings| &settings.label_modes);
        let silent = modes.filter(|(_, mode)| **mode == LabelMode::Silent as i32).map(|(label, _)| label.clone());
        Self { format, declared_silent: (model.example_count > 0).then(|| silent.collect()) }
    }

    /// Adds plans to a page. `cells` are those of their rows, if they are kept. `say` is called for each plan that could
    /// be read, in order.
    pub fn add(
        &self,
        page: &mut Page,
        plans: &[Result<Record, Fault>],
        cells: &[Vec<String>],
        mut say: impl FnMut(&Record) -> GenerateResult,
    ) {
        page.plan_count += plans.len();
        for (index, plan) in plans.iter().enumerate() {
            let cells = cells.get(index).map_or(&[][..], Vec::as_slice);
            let printed = plan.as_ref().map_err(Fault::to_string).and_then(|record| {
                self.print(page, record, cells, say(record)).map_err(|cause| located(record, &cause))
            });
            if let Err(reason) = printed {
                match self.format {
                    Format::Csv => table::write_row(&mut page.out, cells, Err(&reason)),
                    _ => page.out.push('\n'),
                }
                page.notes.push(one_line(&reason));
                page.failure_count += 1;
            }
        }
    }

    fn print(&self, page: &mut Page, record: &Record, cells: &[String], result: GenerateResult) -> Result<(), String> {
        let GenerateResult { outputs, error } = result;
        let best = outputs.first().ok_or_else(|| error.unwrap_or_default().message)?;
        self.declared_silent.iter().for_each(|declared| page.unsaid.note(record, best, declared));
        page.notes
            .extend(warnings::of_outputs(&outputs).map(|it| one_line(&located(record, &format!("warning: {it}")))));
        if self.format == Format::Csv {
            table::write_row(&mut page.out, cells, Ok(best));
        } else {
            page.out += &self.format.line(&record.example.plan, outputs).map_err(|error| error.to_string())?;
            page.out.push('\n');
        }
        Ok(())
    }
}

fn located(record: &Record, message: &str) -> String {
    format!("{}:{}: {message}", record.file, record.line)
}
