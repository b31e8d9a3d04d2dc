//! Text for people. Nothing here panics when a pipe is closed.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use comfy_table::{Table, presets};

use crate::proto;

/// Writes a line to standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Users' text without the characters that would break a line or a column, or command a terminal.
pub fn one_line(text: &str) -> String {
    // Most texts have none of the bytes with which those end, and this test is done on many bytes at once.
    if text.bytes().fold(true, |is_plain, byte| is_plain & !matches!(byte, 0..0x20 | 0x7f..0xa0 | 0xa8 | 0xa9)) {
        return text.to_owned();
    }
    text.replace(|character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}'), " ")
}

/// JSON that stays on its line and commands no terminal, whatever its strings hold.
pub fn json_line(value: &serde_json::Value) -> String {
    sentplan_tree::escape_controls(value.to_string())
}

/// `1 rule` or `2 rules`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `RUN_STATE_QUEUED` as `queued`, given the name of the value and the prefix `RUN_STATE_`.
pub fn variant(name: &str, prefix: &str) -> String {
    name.trim_start_matches(prefix).to_lowercase()
}

pub fn back_off_step(step: proto::BackOffStep) -> String {
    variant(step.as_str_name(), "BACK_OFF_STEP_")
}

pub fn missing_field_json(missing: &proto::MissingField) -> serde_json::Value {
    serde_json::json!({"value": missing.value, "field": missing.field})
}

pub fn back_off_json(back_off: &proto::BackOff) -> serde_json::Value {
    serde_json::json!({"label": back_off.label, "step": back_off_step(back_off.step())})
}

/// At most `shown` lines, and a count of the rest of the `total`.
pub fn first_of(lines: &[String], total: usize, shown: usize) -> impl Iterator<Item = String> {
    let more = total.saturating_sub(lines.len().min(shown));
    lines.iter().take(shown).cloned().chain((more > 0).then(|| format!("and {more} more")))
}

pub fn fault(fault: &proto::CorpusFault) -> String {
    one_line(&format!("{}: {}", fault.source, fault.message))
}

pub fn finding(finding: &proto::Finding) -> String {
    match finding.source.as_str() {
        "" => one_line(&format!("example {}: {}", finding.example_id, finding.message)),
        source => one_line(&format!("{source}: {}", finding.message)),
    }
}

/// A row that is not said as its text says it, on one line.
pub fn replayed(example: &proto::ReplayedExample) -> String {
    let proto::ReplayedExample { example_id, source, mut message, text } = example.clone();
    message.extend((!text.is_empty()).then(|| format!(": “{text}”")));
    finding(&proto::Finding { example_id, source, message })
}

/// A fault of a rule file, as `my.toml:12: ...`.
pub fn rule_fault(file: &Path, proto::RuleFault { line, message, warning, .. }: &proto::RuleFault) -> String {
    let line = if *line > 0 { format!(":{line}") } else { String::new() };
    one_line(&format!("{}{line}: {}{message}", file.display(), if *warning { "warning: " } else { "" }))
}

/// The wordings that a right text adds to the user's rules.
pub fn wordings(wordings: &[proto::Wording]) -> io::Result<()> {
    for proto::Wording { say, when, .. } in wordings {
        writeln!(io::stdout(), "  wording  {}", one_line(say))?;
        if !when.is_empty() {
            writeln!(io::stdout(), "  when     {}", one_line(when))?;
        }
    }
    Ok(())
}

/// Rows in aligned columns.
pub fn table<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> io::Result<()> {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows.into_iter().map(|row| row.map(|cell| one_line(&cell))));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 1)));
    writeln!(io::stdout(), "{}", table.trim_fmt())
}
