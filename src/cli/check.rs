//! `sentplan check`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use sentplan_rules::RuleFile;

use super::input::{CorpusOptions, note_sheet};
use super::print::{self, counted};
use super::remote::RemoteOptions;
use super::settings::SettingsOptions;
use super::{report, rule_file};
use crate::corpus::{self, Corpus};
use crate::proto;
use crate::realizer::remote::RealizerOptions;

/// Say what would be learned from a corpus, or check a rule file
#[derive(clap::Args)]
#[command(
    after_help = "It fails if a row cannot be read, if an example would be skipped or contradicted, and if sentences are left out while no
text says a label that was not declared --silent.

Examples:
  sentplan check train.csv
  sentplan check --rules my.toml
  sentplan check --rules my.toml rows.csv"
)]
#[command(mut_arg("rules", |rules| rules.help(
    "Check this rule file: its faults by line, the rows that it cannot say, and the examples that it contradicts"
)))]
pub struct Arguments {
    /// Files of examples, in any format that sentplan reads. With --rules, they need no texts
    #[arg(required_unless_present = "rules")]
    corpus: Vec<PathBuf>,

    /// List every finding, instead of the first 20 of each kind
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    files: CorpusOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    settings: SettingsOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let shown = if arguments.all { usize::MAX } else { 20 };
    if let Some(path) = &arguments.settings.rules {
        let text = rule_file::read_unchecked(path)?;
        // A file of nothing but columns and entities says no row. It is checked as what training starts from.
        if arguments.corpus.is_empty() || !RuleFile::parse(&text).is_ok_and(|file| file.rules.is_empty()) {
            return arguments.check_rule_file(path, text, shown).await;
        }
    }
    let realizer = arguments.realizer.connect()?.filter(|_| arguments.settings.can_use_logical_forms());
    let mut settings = arguments.settings.to_wire()?;
    let (corpus, entities) = arguments.files.read(&arguments.corpus, &settings, realizer).await?;
    let language = settings.language.clone();
    settings.fields = corpus.fields;
    let (read, faults) = (corpus.examples.len(), corpus.faults);
    let report = arguments.remote.host()?.check(settings, entities, corpus.examples).await?;
    report::check_language(&report, language.as_deref())?;
    arguments.settings.warn_of_unknown_labels(&report);

    writeln!(io::stdout(), "Read {}, of which {} can be used.", counted(read, "example"), report.used_count)?;
    report::in_full(&report, shown)?;
    list_unreadable(&faults, shown)?;
    report::warn_of_silence(&report);
    let lost = faults.len() + report.skipped_count as usize;
    ensure!(lost == 0, "nothing would be learned from {}", counted(lost, "row"));
    let never_found = report::never_found(&report);
    ensure!(
        never_found.is_empty() || report.left_out_count == 0,
        "no text is found to say {}, and unexplained figures or names leave out {}: these may be the same values, \
         written in a way that is not recognised",
        report::quoted(&never_found),
        counted(report.left_out_count, "sentence"),
    );
    let contradicted = report.replay.map_or(0, |replay| replay.contradicted_count);
    ensure!(contradicted == 0, "the model would contradict {}", counted(contradicted, "example"));
    Ok(())
}

fn list_unreadable(faults: &[proto::CorpusFault], shown: usize) -> io::Result<()> {
    let lines = Vec::from_iter(faults.iter().map(print::fault));
    report::list(&format!("Unreadable: {}", counted(lines.len(), "row")), &lines, lines.len(), shown)
}

impl Arguments {
    async fn check_rule_file(&self, path: &Path, text: String, shown: usize) -> anyhow::Result<()> {
        let settings = crate::rule_file::open(&text).map(|(model, _)| model.learner.settings().into());
        let rows = settings.ok().map(|settings| self.rows(&settings)).transpose()?.unwrap_or_default();
        let checked = self.remote.host()?.check_rules(text, rows.examples).await?;
        let lines = Vec::from_iter(checked.faults.iter().map(|fault| print::rule_fault(path, fault)));
        print::first_of(&lines, lines.len(), shown).for_each(print::note);
        let errors = checked.faults.iter().filter(|fault| !fault.warning).count();
        ensure!(errors == 0, "the rule file {} has {}", path.display(), counted(errors, "fault"));

        let replay = checked.replay.unwrap_or_default();
        let said =
            format!(", and says {} of {}", replay.plan_count - replay.unsaid_count, counted(replay.plan_count, "row"));
        writeln!(io::stdout(), "{} has no faults{}.", path.display(), if self.corpus.is_empty() { "" } else { &said })?;
        report::replay(&replay, shown)?;
        list_unreadable(&rows.faults, shown)?;
        let failures = replay.unsaid_count + replay.contradicted_count + rows.faults.len() as i32;
        ensure!(failures == 0, "{} would not be said rightly", counted(failures, "row"));
        Ok(())
    }

    /// Every row of the files, with its text if it has one.
    fn rows(&self, settings: &proto::Settings) -> anyhow::Result<Corpus> {
        let (layout, mut rows) = (self.files.layout.layout(settings), Corpus::default());
        for path in &self.corpus {
            let plans = layout.read_plan_rows(path)?;
            note_sheet(path, plans.sheet.as_deref());
            let examples = match layout.read_corpus(path) {
                Err(fault) if self.files.layout.names_texts() => return Err(fault.into()),
                file => file.unwrap_or_default().records,
            };
            let has_text: HashSet<_> = examples.iter().map(|record| record.line).collect();
            rows.examples.extend(examples.into_iter().map(corpus::annotate));
            for plan in plans.plans {
                match plan {
                    Ok(record) if has_text.contains(&record.line) => {}
                    Ok(record) => rows.examples.push(corpus::annotate(record)),
                    Err(fault) => rows.faults.push(corpus::locate(fault)),
                }
            }
        }
        Ok(rows)
    }
}
