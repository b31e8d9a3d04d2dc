//! `sentplan add`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::input::{CorpusOptions, Tolerance};
use super::model_file;
use super::print::{self, counted};
use super::remote::RemoteOptions;
use crate::realizer::remote::RealizerOptions;
use crate::{corpus, learning, wire};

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
    let (corpus, new_entities) = files.read(&corpus, realizer.connect()?).await?;
    let examples = tolerance.examples(corpus)?;
    let sources: HashSet<_> = examples.iter().map(|(_, notes)| corpus::source(notes)).collect();

    let (added, total, rules, mut report) = if let Some(mut remote) = remote.model(&path)? {
        match remote.add(&new_entities, &examples, tolerance).await {
            (added, Ok(())) => {
                let model = remote.describe().await?;
                (added, model.example_count as usize, model.rule_count as usize, remote.report().await?)
            }
            (0, Err(error)) => return Err(error),
            (added, Err(error)) => {
                Err(error).context(format!("only the first {added} examples are known to be stored"))?
            }
        }
    } else {
        let mut added = examples.len();
        let (model, rules) = model_file::update(&path, |model| {
            let mut entities = model.learner.entities().clone();
            entities.extend(new_entities);
            if entities != *model.learner.entities() {
                model.learner.reconfigure(model.learner.settings().clone(), entities)?;
            }
            let refused = learning::add(model, examples);
            added -= refused.len();
            tolerance.refused(&refused)
        })?;
        (added, model.example_count(), rules, wire::report(&model, usize::MAX))
    };

    let (added, total, rules) = (counted(added, "example"), counted(total, "example"), counted(rules, "rule"));
    writeln!(io::stdout(), "Added {added}. {} has {total} and {rules}.", path.display())?;
    // What is wrong with older examples was told when they came.
    report.skipped.retain(|finding| sources.contains(&finding.source));
    report.doubtful.retain(|finding| sources.contains(&finding.source));
    (report.skipped_count, report.doubtful_count) = (report.skipped.len() as i32, report.doubtful.len() as i32);
    Ok(print::findings(&report, 5)?)
}
