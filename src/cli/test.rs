//! `sentplan test`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use sentplan_formats::Record;

use super::input::ExampleOptions;
use super::plans::ContextOptions;
use super::print::{counted, one_line};
use super::remote::RemoteOptions;
use super::wording::WordingOptions;
use crate::proto::{GenerateOptions, GenerateResult, OutputForm};
use crate::realizer::remote::RealizerOptions;
use crate::spreadsheet::unmarked;

/// Show the rows whose text is no longer the approved one, and fail if there are any
#[derive(clap::Args)]
#[command(after_help = "Example:
  sentplan generate my.model rows.csv --output csv > approved.csv
  sentplan test my.model approved.csv")]
pub struct Arguments {
    /// The model to test
    model: PathBuf,

    /// Plans with the texts that they should have, in any format
    approved: PathBuf,

    #[command(flatten)]
    layout: ExampleOptions,

    #[command(flatten)]
    context: ContextOptions,

    #[command(flatten)]
    wording: WordingOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(
    Arguments { model, approved, layout, context, wording, realizer, remote }: Arguments,
) -> anyhow::Result<()> {
    let mut model = remote.open(&model, Some(&realizer))?;
    let records =
        layout.layout(&model.settings().await?).given(context.keys()).read_corpus(&approved)?.into_records()?;
    let texts: Vec<&str> = records.iter().map(text_of).collect::<anyhow::Result<_>>()?;
    let inputs = records.iter().map(|record| context.input(record)).collect();
    let options = GenerateOptions { skip_details: true, ..wording.to_wire(OutputForm::Text) };
    let results = model.generate(inputs, options).await?;

    let (mut out, mut count) = (io::stdout().lock(), 0);
    for ((Record { file, line, example, .. }, wanted), GenerateResult { outputs, error }) in
        records.iter().zip(texts).zip(results)
    {
        let said = outputs.first().map(|output| output.text());
        if said.is_none_or(|said| !said.split_whitespace().eq(wanted.split_whitespace())) {
            let said = said.map_or_else(|| format!("(fails: {})", error.unwrap_or_default().message), str::to_owned);
            let [place, wanted, said] = [&format!("{file}:{line}: {}", example.plan), wanted, &said].map(one_line);
            count += 1;
            // A reader that has left, as `head` does, must not turn a failure into a success.
            let _ = writeln!(out, "{place}\n- {wanted}\n+ {said}\n");
        }
    }
    ensure!(count == 0, "{count} of {} changed", counted(records.len(), "text"));
    Ok(writeln!(out, "None of {} changed.", counted(records.len(), "text"))?)
}

fn text_of(Record { example, file, line, .. }: &Record) -> anyhow::Result<&str> {
    example.text.as_deref().map(unmarked).with_context(|| format!("{file}:{line}: there is no text to compare with"))
}
