//! Office Open XML workbooks, through calamine.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible};

use super::cost::{self, Survey};
use super::grid::Grid;
use super::number_format::NumberFormat;
use super::{Book, Tab, unreadable, values};
use crate::budget::Budget;
use crate::table::Cell;

pub(super) struct Xlsx<'a> {
    workbook: calamine::Xlsx<Cursor<&'a [u8]>>,
    tabs: Vec<Tab>,
    survey: Survey,
}

impl<'a> Xlsx<'a> {
    pub fn open(bytes: &'a [u8], budget: Budget) -> Result<Self, String> {
        let survey = cost::survey(bytes, budget)?;
        let workbook = calamine::Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
        let tabs = workbook.sheets_metadata().iter().map(|sheet| Tab {
            name: sheet.name.clone(),
            is_shown: sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
        });
        Ok(Self { tabs: tabs.collect(), workbook, survey })
    }

    /// Finds the formulas that a program wrote and no spreadsheet has worked out. Some programs save no result with
    /// one. Others save a zero, and ask to have the workbook worked out when it is opened.
    fn mark_formulas_without_results(&mut self, name: &str, grid: &mut Grid) -> Result<(), String> {
        let mut reader = self.workbook.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
            let is_zero = match &cell.value {
                DataRef::Float(number) => *number == 0.0,
                DataRef::DateTime(moment) => moment.as_f64() == 0.0,
                _ => false,
            };
            if cell.formula.is_some() && (cell.value == DataRef::Empty || is_zero && self.survey.asks_to_calculate) {
                grid.put(cell.pos, &Cell::without_result())?;
            }
        }
        Ok(())
    }
}

impl Book for Xlsx<'_> {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn active(&self) -> usize {
        self.survey.active_sheet
    }

    /// The library gives styles, formulas and merged ranges in three passes. Those that would find nothing are skipped.
    fn read(&mut self, index: usize, grid: &mut Grid) -> Result<(), String> {
        let (name, is_1904) = (self.tabs[index].name.clone(), self.workbook.has_1904_epoch());
        let mut reader = self.workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        // Many styles share a format, and most are of no cell.
        let mut formats = HashMap::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let mut number = |number| {
                let known = formats.entry(format.map(|format| format.format_id));
                known.or_insert_with(|| number_format(format)).cell(number, is_1904)
            };
            let content = match cell.get_value() {
                DataRef::Empty => continue,
                DataRef::SharedString(text) => Cell::from(*text),
                DataRef::String(text) | DataRef::DurationIso(text) => Cell::from(text.as_str()),
                DataRef::Int(whole) => number(*whole as f64),
                DataRef::Float(fraction) => number(*fraction),
                DataRef::DateTime(moment) => number(moment.as_f64()),
                DataRef::DateTimeIso(moment) => values::iso_moment(moment),
                DataRef::Bool(truth) => values::flag(*truth),
                DataRef::Error(error) => Cell::error(error.to_string()),
            };
            grid.put(cell.get_position(), &content)?;
        }
        drop(reader);
        if self.survey.has_formulas && !grid.is_blank() {
            self.mark_formulas_without_results(&name, grid)?;
        }
        if self.survey.has_merged_cells && !grid.is_blank() {
            for range in self.workbook.merge_cells_by_sheet_name(&name).map_err(unreadable)? {
                grid.merge(range.start, range.end)?;
            }
        }
        Ok(())
    }
}

/// The library has no code for the built-in formats of East Asian locales, and calls them General.
fn number_format(format: Option<&calamine::NumberFormat>) -> NumberFormat {
    match format {
        Some(format) if format.format_code == "General" => NumberFormat::built_in(format.format_id.unwrap_or(0)),
        Some(format) => NumberFormat::new(&format.format_code),
        None => NumberFormat::default(),
    }
}
