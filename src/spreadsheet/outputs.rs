//! Outputs as further columns of the rows that their plans came from.

use crate::{proto, spreadsheet};

const COLUMNS: [&str; 4] = ["text", "trust", "doubt", "error"];

/// An input column that has the name of one of ours is renamed, as `text` to `input_text`.
pub fn header(input: &[String]) -> String {
    let mut titles = input.to_vec();
    for index in 0..titles.len() {
        let is_taken = |title: &str, taken: &[String]| taken.iter().any(|other| other.eq_ignore_ascii_case(title));
        if COLUMNS.iter().any(|ours| ours.eq_ignore_ascii_case(&titles[index])) {
            let mut names = std::iter::successors(Some(titles[index].clone()), |name| Some(format!("input_{name}")));
            titles[index] = names.find(|name| !is_taken(name, &titles)).unwrap_or_default();
        }
    }
    spreadsheet::BYTE_ORDER_MARK.to_owned() + &spreadsheet::row(titles.iter().map(String::as_str).chain(COLUMNS))
}

pub fn row(input: &[String], outcome: Result<&proto::Output, &str>) -> String {
    let mut row = String::new();
    write_row(&mut row, input, outcome);
    row
}

/// [`row`], at the end of a buffer.
pub fn write_row(out: &mut String, input: &[String], outcome: Result<&proto::Output, &str>) {
    let ours = match outcome {
        Ok(output) => [output.text(), output.trust().name(), &format!("{:.3}", output.doubt), ""],
        Err(reason) => ["", "", "", reason],
    };
    spreadsheet::write_row(out, input.iter().map(String::as_str).chain(ours));
}
