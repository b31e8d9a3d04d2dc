//! Workbooks: `.xlsx`, `.ods` and `.xls`. A sheet is written out as tab-separated text, so that it reads just as any
//! other table does, and the kinds of its cells are kept beside that text.

mod biff;
mod cost;
mod grid;
mod number_format;
mod ods;
mod sheet;
mod values;
mod xls;
mod xlsx;

use self::grid::Grid;
pub(crate) use self::sheet::Sheet;
pub(crate) use self::values::decimal;
use crate::budget::Budget;
use crate::text::{column_name, excerpt};

const ZIP: &[u8] = b"PK\x03\x04";
/// The container of Excel's older format, and of a workbook with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Far more than a person makes. Each sheet costs a look at its part, even if many share one.
const MAX_SHEETS: usize = 4096;
/// How many blank sheets are passed over in search of a table.
const MAX_BLANK_SHEETS: usize = 2;

/// A sheet as the workbook lists it.
struct Tab {
    name: String,
    /// Whether it is a grid of cells that is not hidden.
    is_shown: bool,
}

/// What each format provides.
trait Book {
    fn tabs(&self) -> &[Tab];

    /// The index of the sheet that was in front when the workbook was saved.
    fn active(&self) -> usize;

    fn read(&mut self, index: usize, grid: &mut Grid) -> Result<(), String>;
}

pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// A sheet and its text. Unless one is named, it is the active sheet, or the first that is shown if that is blank.
pub(crate) fn read(bytes: &[u8], name: Option<&str>, budget: Budget) -> Result<(Sheet, String), String> {
    let mut book: Box<dyn Book> = if bytes.starts_with(COMPOUND_FILE) {
        Box::new(xls::Xls::open(bytes, budget)?)
    } else if let Some(book) = ods::Ods::open(bytes, budget)? {
        Box::new(book)
    } else {
        Box::new(xlsx::Xlsx::open(bytes, budget)?)
    };
    let tabs = book.tabs();
    if tabs.len() > MAX_SHEETS {
        return Err(format!("this workbook has more than {MAX_SHEETS} sheets"));
    }
    let mut candidates = Vec::from_iter((0..tabs.len()).filter(|&index| tabs[index].is_shown));
    let shown = Vec::from_iter(candidates.iter().map(|&index| tabs[index].name.clone()));
    candidates.sort_by_key(|&index| index != book.active());
    if let Some(name) = name {
        let index = tabs.iter().position(|tab| column_name(&tab.name) == column_name(name));
        let missing = || format!("there is no sheet {}; the sheets are {}", excerpt(name), sheet::list(&shown));
        candidates = vec![index.ok_or_else(missing)?];
    }
    for index in candidates.into_iter().take(MAX_BLANK_SHEETS + 1) {
        let mut grid = Grid::new(budget);
        book.read(index, &mut grid)?;
        if !grid.is_blank() {
            return grid.write_out(Sheet::new(book.tabs()[index].name.clone(), shown));
        }
    }
    Err(match name {
        Some(name) => format!("the sheet {} is blank", excerpt(name)),
        None => "the active sheet of this workbook is blank, and so are the first that it shows".to_owned(),
    })
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("this is no workbook, or a damaged one ({error}); save the sheet as .xlsx or \"CSV UTF-8\"")
}

fn has_password() -> String {
    "this workbook has a password; save it without one".to_owned()
}
