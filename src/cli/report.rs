//! What a model has understood, for people.

use std::io::{self, Write};

use anyhow::bail;

use super::print::{self, counted, first_of, one_line, variant};
use crate::proto::{Finding, LabelMode, LabelReport, LeftOutSentence, Replay, ReplayedExample, Report};

/// With fewer, a wording cannot be told from an accident.
const ENOUGH_EXAMPLES: i32 = 3;
pub const UNSAID: &str = "Cannot be said";
pub const CONTRADICTED: &str = "Said otherwise than in the examples";
/// How many wordings of one choice are named.
const SHOWN_WORDINGS: usize = 4;

/// Every label with all that is known of it, and then the findings. Each list stops after `shown` lines.
pub fn in_full(report: &Report, shown: usize) -> io::Result<()> {
    let row = |label: &LabelReport| {
        let remark = if label.example_count < ENOUGH_EXAMPLES { "too few examples" } else { "" };
        [label.label.clone(), mode(label), label.example_count.to_string(), remark.to_owned()]
    };
    if !report.labels.is_empty() {
        let header = ["LABEL", "VALUES ARE", "EXAMPLES", ""].map(String::from);
        print::table([header].into_iter().chain(report.labels.iter().map(row)))?;
    }
    for label in &report.labels {
        let kinds =
            [("unsaid   ", &label.unsaid_values), ("written  ", &label.forms), ("condition", &label.conditions)];
        let lines = kinds.iter().flat_map(|(kind, items)| items.iter().map(move |item| format!("{kind}  {item}")));
        let lines = Vec::from_iter(lines);
        list(&format!("{}:", label.label), &lines, lines.len(), shown)?;
    }
    findings(report, shown)?;
    report.replay.iter().try_for_each(|it| replay(it, shown))
}

/// A line for each of the first labels, the silent ones, and the first findings.
pub fn in_brief(report: &Report) -> io::Result<()> {
    let line = |label: &LabelReport| {
        let mut parts = vec![format!("{}: {}", label.label, mode(label))];
        parts.extend((!label.unsaid_values.is_empty()).then(|| format!("{} unsaid", quoted(&label.unsaid_values))));
        let counts = [(label.forms.len(), "written form"), (label.conditions.len(), "condition")];
        parts.extend(counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)));
        parts.join(", ")
    };
    let lines = Vec::from_iter(report.labels.iter().map(line));
    list("Labels (`sentplan models show` tells more):", &lines, lines.len(), 12)?;
    let silent = report.labels.iter().filter(|label| label.mode() == LabelMode::Silent);
    let silent: Vec<_> = silent.map(|label| one_line(&label.label)).collect();
    if !silent.is_empty() {
        writeln!(io::stdout(), "Silent labels, never said: {}", silent.join(", "))?;
    }
    findings(report, 5)?;
    report.replay.iter().try_for_each(|it| replay(it, 5))
}

/// How the rules say the examples' own rows, with at most `shown` lines in each list.
pub fn replay(replay: &Replay, shown: usize) -> io::Result<()> {
    if replay.held_out_count > 0 {
        let (right, refused) = (replay.held_out_right_count, replay.held_out_refused_count);
        let (rows, wrong) = (counted(replay.held_out_count, "held-out row"), replay.held_out_count - right - refused);
        writeln!(io::stdout(), "Of {rows}: {right} right, {refused} refused, {wrong} wrong.")?;
    }
    replayed(UNSAID, &replay.unsaid_examples, replay.unsaid_count, shown)?;
    replayed(CONTRADICTED, &replay.contradicted_examples, replay.contradicted_count, shown)?;
    let choices = Vec::from_iter(replay.unexplained_choices.iter().map(|choice| {
        let wordings = choice.wordings.iter().take(SHOWN_WORDINGS).map(|wording| format!("\"{wording}\""));
        let more = (choice.wordings.len() > SHOWN_WORDINGS).then(|| "others".to_owned());
        Vec::from_iter(wordings.chain(more)).join(" or ")
    }));
    let title = format!("Nothing explains {} (synonyms, or a missing column?):", counted(choices.len(), "choice"));
    list(&title, &choices, choices.len(), shown)?;
    let unfit = |evidence| writeln!(io::stdout(), "The sheet is unfit to learn from: {}", one_line(evidence));
    replay.unfit.as_deref().map_or(Ok(()), unfit)
}

/// A list of rows that are not said as their texts say them, or nothing if there are none.
pub fn replayed(title: &str, rows: &[ReplayedExample], count: i32, shown: usize) -> io::Result<()> {
    let lines = Vec::from_iter(rows.iter().map(print::replayed));
    list(&format!("{title}: {}", counted(count, "row")), &lines, count as usize, shown)
}

/// Fails if the texts do not write their figures as the model's language does, since they would all be misread.
pub fn check_language(report: &Report, language: Option<&str>) -> anyhow::Result<()> {
    let Some(tag) = report.replay.as_ref().and_then(|replay| replay.likely_language.as_ref()) else { return Ok(()) };
    let in_force = language.map_or("English, the default,".to_owned(), |language| format!("the language {language:?}"));
    bail!("the texts do not write figures as {in_force} does; name their language, such as --language {tag}")
}

/// The skipped and the doubtful examples and the sentences that are left out, at most `shown` of each.
pub fn findings(report: &Report, shown: usize) -> io::Result<()> {
    let left_out = |sentence: &LeftOutSentence| Finding {
        example_id: sentence.example_id,
        source: sentence.source.clone(),
        message: format!("nothing in the plan explains {} in: {}", quoted(&sentence.unexplained), sentence.sentence),
    };
    let left_out = Vec::from_iter(report.left_out.iter().map(left_out));
    for (title, count, noun, findings) in [
        ("Skipped", report.skipped_count, "example", &report.skipped),
        ("Doubtful, and used in part", report.doubtful_count, "example", &report.doubtful),
        ("Left out", report.left_out_count, "sentence", &left_out),
    ] {
        let lines = Vec::from_iter(findings.iter().map(print::finding));
        list(&format!("{title}: {}", counted(count, noun)), &lines, count as usize, shown)?;
    }
    Ok(())
}

/// The labels that are silent only because no text was found to say them.
pub fn never_found(report: &Report) -> Vec<String> {
    let labels = report.labels.iter().filter(|label| label.mode() == LabelMode::Silent && !label.declared);
    labels.map(|label| label.label.clone()).collect()
}

/// A user must not find out by chance that a column is never said.
pub fn warn_of_silence(report: &Report) {
    for label in never_found(report) {
        print::note(format_args!(
            "warning: no text says {label:?}, so no output will; if that is meant, declare it --silent"
        ));
    }
}

pub fn quoted(items: &[String]) -> String {
    Vec::from_iter(items.iter().map(|item| format!("\"{}\"", one_line(item)))).join(", ")
}

fn mode(label: &LabelReport) -> String {
    variant(label.mode().as_str_name(), "LABEL_MODE_")
}

/// A title over the first lines of so many, or nothing if there are none.
pub fn list(title: &str, lines: &[String], total: usize, shown: usize) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if total > 0 {
        writeln!(out, "{}", one_line(title))?;
    }
    first_of(lines, total, shown).try_for_each(|line| writeln!(out, "  {}", one_line(&line)))
}
