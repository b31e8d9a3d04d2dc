//! `sentplan review`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use sentplan_formats::{Record, ReviewRow, read_review};
use tonic::Status;

use super::host::Planner;
use super::input::LayoutOptions;
use super::plans::{self, ContextOptions};
use super::print::{self, counted, one_line};
use super::remote::RemoteOptions;
use crate::proto::{self, Verdict};
use crate::spreadsheet::{self, BYTE_ORDER_MARK, unmarked};

const COLUMNS: [&str; 6] = ["id", "pattern", "when", "example", "seen", "verdict"];
const VERDICTS: [(Verdict, &str); 3] =
    [(Verdict::Approve, "approve"), (Verdict::Reject, "reject"), (Verdict::Unspecified, "")];
/// How many rows are named that the listed sentences do not cover.
const SHOWN_ROWS: usize = 10;

/// List a model's sentences for a person to approve, or apply the verdicts
#[derive(clap::Args)]
#[command(
    after_help = "In the file, write approve or reject under `verdict`. You may also edit `pattern` and `when`, or add a
line without an `id` for a sentence of your own.

Examples:
  sentplan review my.model --out patterns.csv --for rows.csv
  sentplan review my.model --apply patterns.csv
  sentplan generate my.model rows.csv --trust approved"
)]
#[command(group = clap::ArgGroup::new("direction").required(true))]
pub struct Arguments {
    /// The model to review
    model: PathBuf,

    /// Write the sentences to this CSV file, or - for standard output
    #[arg(long, group = "direction", value_name = "FILE")]
    out: Option<PathBuf>,

    /// List only the few sentences that these plans need, and not all that the examples have
    #[arg(long = "for", conflicts_with = "apply", value_name = "ROWS")]
    rows: Option<PathBuf>,

    /// Store the verdicts in this file: all of them or, if a line is wrong, none
    #[arg(long, group = "direction", value_name = "FILE")]
    apply: Option<PathBuf>,

    #[command(flatten)]
    layout: LayoutOptions,

    #[command(flatten)]
    context: ContextOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(Arguments { model, out, rows, apply, layout, context, remote }: Arguments) -> anyhow::Result<()> {
    let mut model = remote.open(&model, None)?;
    let Some(out) = out else { return judge(&mut *model, &apply.context("give --out or --apply")?).await };
    let layout = layout.layout(&model.settings().await?).given(context.keys());
    let records = rows.map(|path| plans::read_whole(&path, &layout)).transpose()?.unwrap_or_default();
    let listed = model.sentences(records.iter().map(|record| context.input(record)).collect()).await?;
    write(&out, &listed.sentences)?;
    let open = listed.sentences.iter().filter(|it| it.verdict() == Verdict::Unspecified).count();
    print::note(format_args!("Listed {}, {open} without a verdict.", counted(listed.sentences.len(), "sentence")));
    let warning = |Record { file, line, .. }: &Record| {
        one_line(&format!("warning: {file}:{line}: the sentences do not say this plan as they stand"))
    };
    let uncovered = Vec::from_iter(listed.uncovered.iter().filter_map(|&at| records.get(at as usize)).map(warning));
    print::first_of(&uncovered, uncovered.len(), SHOWN_ROWS).for_each(print::note);
    let lines = listed.unapproved.iter().filter_map(|&at| Some(records.get(at as usize)?.line.to_string()));
    let lines = Vec::from_iter(lines);
    if !lines.is_empty() {
        let (rows, first) =
            (counted(records.len(), "row"), Vec::from_iter(print::first_of(&lines, lines.len(), SHOWN_ROWS)));
        print::note(format_args!("No approved text yet for {} of {rows}, by line: {}.", lines.len(), first.join(", ")));
    }
    Ok(())
}

fn write(path: &Path, sentences: &[proto::Sentence]) -> anyhow::Result<()> {
    let row = |it: &proto::Sentence| {
        let verdict = VERDICTS.iter().find(|(verdict, _)| *verdict == it.verdict()).map_or("", |(_, name)| name);
        spreadsheet::row([&it.id, it.pattern(), it.when(), &it.example, &it.seen.to_string(), verdict])
    };
    let csv = BYTE_ORDER_MARK.to_owned() + &spreadsheet::row(COLUMNS) + &String::from_iter(sentences.iter().map(row));
    if path == "-" {
        return Ok(io::stdout().write_all(csv.as_bytes())?);
    }
    // A reviewer's work is not overwritten before the model has it.
    if fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0) {
        let rows = read_review(path)
            .map_err(|_| anyhow!("{} exists, and is no review: choose another name", path.display()))?;
        let is_listed = |row: &ReviewRow| {
            let same =
                |it: &proto::Sentence| it.id == row.id && sentence(row).is_ok_and(|own| own.verdict == it.verdict);
            row.verdict.is_empty() || sentences.iter().any(same)
        };
        ensure!(rows.iter().all(is_listed), "{} has verdicts that would be lost: choose another name", path.display());
    }
    fs::write(path, csv).with_context(|| format!("cannot write {}", path.display()))
}

fn sentence(ReviewRow { id, pattern, when, example, verdict, .. }: &ReviewRow) -> Result<proto::Sentence, String> {
    let known = VERDICTS.iter().find(|(_, name)| verdict.eq_ignore_ascii_case(name));
    let (verdict, _) = known.ok_or(format!("a verdict is approve, reject or empty, unlike {verdict:?}"))?;
    let cell = |cell: &String| unmarked(cell).to_owned();
    let (pattern, when) = (pattern.as_ref().map(cell), when.as_ref().map(cell));
    Ok(proto::Sentence { id: id.clone(), pattern, when, example: cell(example), seen: 0, verdict: *verdict as i32 })
}

async fn judge(model: &mut dyn Planner, path: &Path) -> anyhow::Result<()> {
    let rows = Vec::from_iter(read_review(path)?.into_iter().filter(|row| !row.verdict.is_empty()));
    ensure!(!rows.is_empty(), "no line of {} has a verdict: write approve or reject in that column", path.display());
    let refusal = |causes: BTreeMap<usize, String>, count: &str| {
        for (row, cause) in causes.into_iter().filter_map(|(at, cause)| Some((rows.get(at)?, cause))) {
            print::note(one_line(&format!("{}:{}: {cause}", path.display(), row.line)));
        }
        anyhow!("nothing is applied, because of {}", counted(count, "bad line"))
    };
    let unreadable =
        BTreeMap::from_iter(rows.iter().enumerate().filter_map(|(at, row)| Some((at, sentence(row).err()?))));
    if !unreadable.is_empty() {
        let count = unreadable.len().to_string();
        return Err(refusal(unreadable, &count));
    }
    let held = model.judge(rows.iter().flat_map(sentence).collect()).await.map_err(|error| {
        match error.downcast_ref::<Status>().map(proto::Error::from).filter(|it| it.reason == "INVALID_SENTENCES") {
            Some(proto::Error { metadata, .. }) => {
                let cause = |(key, cause): (&String, &String)| {
                    Some((key.strip_prefix("sentence_")?.parse().ok()?, cause.clone()))
                };
                refusal(metadata.iter().filter_map(cause).collect(), metadata.get("count").map_or("1", |count| count))
            }
            None => error,
        }
    })?;
    let (approved, rejected) = (counted(held.approved_count, "approved sentence"), held.rejected_count);
    Ok(writeln!(io::stdout(), "The model has {approved} and {rejected} rejected.")?)
}
