//! `sentplan add`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use super::host::Added;
use super::input::{CorpusOptions, Tolerance};
use super::print::counted;
use super::remote::RemoteOptions;
use super::report;
use crate::corpus;
use crate::realizer::remote::RealizerOptions;

/// Teach a model more examples, without training it again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sentplan add my.model more.csv")]
pub struct Arguments {
    /// The model to add to
    model: PathBuf,

    /// Files of examples, in any format that sentplan reads
    #[arg(required = true)]
    corpus: Vec<PathBuf>,

    #[command(flatten)]
    tolerance: Tolerance,

    #[command(flatten)]
    files: CorpusOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { model: path, corpus, tolerance, files, realizer, remote } = arguments;
    let mut planner = remote.open(&path, None)?;
    let (corpus, entities) = files.read(&corpus, &planner.settings().await?, realizer.connect()?).await?;
    let examples = tolerance.examples(corpus)?;
    let sources: HashSet<_> = examples.iter().map(|(_, notes)| corpus::source(notes)).collect();

    let Added { count, made_worse } = planner.add(entities, examples, tolerance).await?;
    let added = counted(count, "example");
    let (model, mut report) = (planner.describe().await?, planner.report().await?.unwrap_or_default());
    let (total, rules) = (counted(model.example_count, "example"), counted(model.rule_count, "rule"));
    writeln!(io::stdout(), "Added {added}. {} has {total} and {rules}.", path.display())?;
    // What is wrong with older examples was told when they came.
    report.skipped.retain(|finding| sources.contains(&finding.source));
    report.doubtful.retain(|finding| sources.contains(&finding.source));
    (report.skipped_count, report.doubtful_count) = (report.skipped.len() as i32, report.doubtful.len() as i32);
    report.left_out.retain(|sentence| sources.contains(&sentence.source));
    report.left_out_count = report.left_out.len() as i32;
    report::findings(&report, 5)?;
    let mut replay = report.replay.unwrap_or_default();
    for (title, rows) in
        [(report::UNSAID, &mut replay.unsaid_examples), (report::CONTRADICTED, &mut replay.contradicted_examples)]
    {
        rows.retain(|row| sources.contains(&row.source));
        report::replayed(title, rows, rows.len() as i32, 5)?;
    }
    Ok(report::replayed("Made worse", &made_worse, made_worse.len() as i32, 20)?)
}
