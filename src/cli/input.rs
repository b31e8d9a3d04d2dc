//! The flags and files that examples come from.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use sentplan_formats::{Fault, Layout, read_entities, read_parses};
use sentplan_tree::Entities;

use super::print::{self, counted};
use super::progress::Bar;
use crate::corpus::Corpus;
use crate::proto;
use crate::realizer::remote::RemoteRealizer;
use crate::wire::{self, Annotated};

/// Where a file has its plans.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct LayoutOptions {
    /// For a spreadsheet without a plan column: make each row's plan from these columns. A blank cell is absent. A model
    /// keeps those that it was trained with, so later commands need none [default: every column but the texts']
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    fields: Vec<String>,

    /// The sheet of a workbook to read [default: the one that was active]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

/// A user must not find out by chance that another sheet was read than the one that was meant.
pub fn note_sheet(path: &Path, sheet: Option<&str>) {
    if let Some(sheet) = sheet {
        print::note(print::one_line(&format!("{}: read the sheet {sheet:?}", path.display())));
    }
}

impl LayoutOptions {
    /// How files are read for a model with these settings.
    pub fn layout(&self, settings: &proto::Settings) -> Layout {
        wire::layout(&self.fields, settings).in_sheet(self.sheet.as_deref())
    }
}

/// Where a file has its plans and their texts.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ExampleOptions {
    #[command(flatten)]
    plans: LayoutOptions,

    /// The column of a spreadsheet that holds the texts [default: text]
    #[arg(long, value_name = "COLUMN")]
    text: Option<String>,
}

impl ExampleOptions {
    /// How files are read for a model with these settings.
    pub fn layout(&self, settings: &proto::Settings) -> Layout {
        self.plans.layout(settings).with_text_column(self.text.as_deref())
    }

    pub fn names_texts(&self) -> bool {
        self.text.is_some()
    }

    pub fn read(&self, paths: &[PathBuf], settings: &proto::Settings) -> Result<Vec<sentplan_formats::Corpus>, Fault> {
        let read = |path: &PathBuf| {
            self.layout(settings).read_corpus(path).inspect(|file| note_sheet(path, file.sheet.as_deref()))
        };
        paths.iter().map(read).collect()
    }
}

/// The files that go with a corpus.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct CorpusOptions {
    #[command(flatten)]
    pub layout: ExampleOptions,

    /// A table of what is known about values: display text, class, gender
    #[arg(long, value_name = "FILE")]
    entities: Option<PathBuf>,

    /// Dependency parses of the texts in CoNLL-U, to learn from as logical forms
    #[arg(long, value_name = "FILE")]
    parses: Option<PathBuf>,
}

impl CorpusOptions {
    /// With a realizer, the texts that have no logical form are parsed.
    pub async fn read(
        &self,
        paths: &[PathBuf],
        settings: &proto::Settings,
        realizer: Option<RemoteRealizer>,
    ) -> anyhow::Result<(Corpus, Entities)> {
        let entities = self.entities.as_ref().map(read_entities).transpose()?.unwrap_or_default();
        let files = self.layout.read(paths, settings)?;
        let parses = self.parses.as_ref().map(read_parses).transpose()?;
        let mut corpus = Corpus::new(files, parses.as_ref());
        if let Some(realizer) = realizer {
            let _bar = Bar::new("parsing")?;
            corpus.parse(&realizer, &entities).await?;
        }
        Ok((corpus, entities))
    }
}

/// What to do about bad rows.
#[derive(Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Tolerance {
    /// Report and pass over rows that cannot be read or used, instead of stopping
    #[arg(long)]
    pub skip_invalid: bool,
}

impl Tolerance {
    /// The examples of a corpus, if its faults may be passed over.
    pub fn examples(self, corpus: Corpus) -> anyhow::Result<Vec<Annotated>> {
        self.pass_over(corpus.faults.iter().map(print::fault).collect())?;
        ensure!(!corpus.examples.is_empty(), "no example is left");
        Ok(corpus.examples)
    }

    /// Reports examples that a model would not take, and fails unless they may be passed over.
    pub fn refused(self, findings: &[proto::Finding]) -> anyhow::Result<()> {
        self.pass_over(findings.iter().map(print::finding).collect())
    }

    fn pass_over(self, faults: Vec<String>) -> anyhow::Result<()> {
        if faults.is_empty() {
            return Ok(());
        }
        print::first_of(&faults, faults.len(), 20).for_each(print::note);
        ensure!(self.skip_invalid, stopped(faults.len()));
        print::note(format_args!("passed over {}", counted(faults.len(), "invalid row")));
        Ok(())
    }
}

pub fn stopped(invalid_rows: impl Display) -> anyhow::Error {
    anyhow!("stopped because of {}; --skip-invalid passes over such rows", counted(invalid_rows, "invalid row"))
}
