//! CSV for a spreadsheet to open.

pub mod outputs;

use std::borrow::Cow;

/// Without this at the start, Excel takes the file to be in a legacy encoding.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What makes a spreadsheet take a cell for a formula. Some accept the wide forms too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// One row, with its line break.
pub fn row<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    let mut row = String::new();
    write_row(&mut row, cells);
    row
}

/// [`row`], at the end of a buffer.
pub fn write_row<'a>(out: &mut String, cells: impl IntoIterator<Item = &'a str>) {
    for (index, cell) in cells.into_iter().enumerate() {
        out.extend((index > 0).then_some(','));
        write_quoted(out, &inert(cell));
    }
    out.push_str("\r\n");
}

/// A cell that would be taken for a formula gets the apostrophe that marks a text.
fn inert(cell: &str) -> Cow<'_, str> {
    let content = cell.trim_start();
    if content.starts_with(FORMULA_SIGNS) && !is_signed_number(content) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// A cell without the apostrophe that [`row`] may have given it.
pub fn unmarked(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|content| inert(content) == cell).unwrap_or(cell)
}

/// Such as `-34.5`, `-1.200,50`, `+3%` and `-1e-5`.
fn is_signed_number(cell: &str) -> bool {
    let is_figure = |character: char| character.is_ascii_digit() || ".,\u{a0}\u{202f}".contains(character);
    let size = cell.strip_prefix(['+', '-']).map(|size| size.strip_suffix('%').unwrap_or(size));
    size.is_some_and(|size| size.chars().all(is_figure)) || cell.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Spreadsheets offer to split at semicolons and tabs as well, which could start a formula in the middle of a cell.
fn write_quoted(out: &mut String, cell: &str) {
    if !cell.bytes().any(|byte| matches!(byte, b',' | b';' | b'\t' | b'"' | b'\r' | b'\n')) {
        return out.push_str(cell);
    }
    out.push('"');
    for part in cell.split_inclusive('"') {
        out.push_str(part);
        out.extend(part.ends_with('"').then_some('"'));
    }
    out.push('"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_stay_numbers_and_nothing_else_can_be_a_formula() {
        for kept in ["-34.5", "+3", "-3.2%", "-1e-5", "-", "a=b", "Zoë"] {
            assert_eq!(row([kept]), format!("{kept}\r\n"));
        }
        for marked in ["=1+1", "-1+1", "+A1", "@SUM(A1)", " =1", "－A1", "-inf", "- a dash", "+44 20 7946"] {
            assert_eq!(row([marked]), format!("'{marked}\r\n"));
            assert_eq!(unmarked(&format!("'{marked}")), marked);
        }
        assert_eq!(row(["-1,5", "", "a;=1", "\t=\"x\""]), "\"-1,5\",,\"a;=1\",\"'\t=\"\"x\"\"\"\r\n");
    }
}
