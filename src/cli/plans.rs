//! The files and flags that plans come from.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use sentplan_formats::{Fault, Layout, Piece, Record};
use sentplan_tree::Example;

use super::input::note_sheet;
use super::progress::Bar;
use crate::proto::GenerateInput;
use crate::wire;

/// The circumstances of the plans.
#[derive(Clone, clap::Args)]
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

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.context.iter().map(|(key, _)| key.as_str())
    }

    pub fn input(&self, Record { example, .. }: &Record) -> GenerateInput {
        GenerateInput { plan: Some(wire::exact_plan(&example.plan)), context: self.of(example) }
    }

    /// A plan's own context, and the flags' for the keys that it lacks.
    pub fn of(&self, example: &Example) -> sentplan_tree::Context {
        // To collect a map would sort a list of the pairs first, for every row.
        let mut context = sentplan_tree::Context::new();
        context.extend(self.pairs().chain(example.context.clone()));
        context
    }
}

fn key_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let parts = argument.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    parts.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).ok_or("write KEY=VALUE")
}

/// Plans of which every one must be readable.
pub fn read_whole(path: &Path, layout: &Layout) -> anyhow::Result<Vec<Record>> {
    let mut records = Vec::new();
    for rows in read(path, layout, &Bar::hidden())? {
        let rows = rows?.read()?;
        note_sheet(path, rows.sheet.as_deref());
        records.extend(rows.plans.into_iter().collect::<Result<Vec<_>, _>>()?);
    }
    ensure!(!records.is_empty(), "{} has no plan", path.display());
    Ok(records)
}

/// The plans of a file, or of standard input for `-`, a piece at a time. The bar shows how much of a file has been read.
pub fn read(
    path: &Path,
    layout: &Layout,
    bar: &Bar,
) -> anyhow::Result<impl Iterator<Item = Result<Piece, Fault>> + Send + use<>> {
    if path == "-" {
        return Ok(layout.stream_pieces("stdin", Box::new(io::stdin()) as Box<dyn Read + Send>));
    }
    let name = path.display().to_string();
    let file = File::open(path).and_then(|file| bar.reading(file)).context(name.clone())?;
    Ok(layout.stream_pieces(&name, Box::new(file)))
}
