//! The files and flags that plans come from.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use sentplan_formats::limits::MAX_FILE_BYTES;
use sentplan_formats::{Fault, Layout, Record};

use crate::proto::GenerateInput;

/// The circumstances of the plans.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ContextOptions {
    /// A circumstance for every plan that does not give its own, such as user=child. It may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    context: Vec<(String, String)>,
}

impl ContextOptions {
    pub fn pairs(&self) -> impl Iterator<Item = (String, String)> {
        self.context.iter().cloned()
    }

    pub fn input(&self, Record { example, .. }: &Record) -> GenerateInput {
        let context = self.pairs().chain(example.context.clone()).collect();
        GenerateInput { plan: Some((&example.plan).into()), context }
    }
}

fn key_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let parts = argument.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    parts.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).ok_or("write KEY=VALUE")
}

/// Plans of which every one must be readable.
pub fn read_whole(path: &Path, layout: &Layout) -> anyhow::Result<Vec<Record>> {
    let records = read(path, layout)?.into_iter().collect::<Result<Vec<_>, _>>()?;
    ensure!(!records.is_empty(), "{} has no plan", path.display());
    Ok(records)
}

/// Each plan of a file or of standard input, or why it cannot be read.
pub fn read(path: &Path, layout: &Layout) -> anyhow::Result<Vec<Result<Record, Fault>>> {
    if path != "-" {
        return Ok(layout.read_plans(path)?);
    }
    let mut bytes = Vec::new();
    io::stdin().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(layout.parse_plans("stdin", &bytes)?)
}
