//! `sentplan gaps`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::input::LayoutOptions;
use super::plans::{self, ContextOptions};
use super::print::{self, counted, one_line};
use super::remote::RemoteOptions;
use crate::wire::MAX_BATCH;
use crate::{proto, spreadsheet};

/// Find the plans that cannot be said or need back-off, and pick those most worth a text
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentplan gaps my.model plans.txt --pick 20
  sentplan gaps my.model plans.txt --entity-table > missing.csv")]
pub struct Arguments {
    /// The model to try
    model: PathBuf,

    /// A file with one plan on each line, a corpus in any format, or - for standard input
    plans: PathBuf,

    /// How many plans to pick
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(i32).range(1..=MAX_BATCH as i64))]
    pick: i32,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print only the values whose gender, number or forms are needed and unknown, as a table to fill in for --entities
    #[arg(long, conflicts_with_all = ["json", "pick"])]
    entity_table: bool,

    #[command(flatten)]
    layout: LayoutOptions,

    #[command(flatten)]
    context: ContextOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut model = arguments.remote.open(&arguments.model, None)?;
    let records = plans::read_whole(
        &arguments.plans,
        &arguments.layout.layout(&model.settings().await?).given(arguments.context.keys()),
    )?;
    let inputs = records.iter().map(|record| arguments.context.input(record)).collect();
    let found = model.gaps(inputs, arguments.pick).await?;
    let record = |index: i32| records.get(index as usize).context("the server named a plan that was not sent");
    let gaps = found.gaps.iter().map(|gap| Ok((record(gap.index)?, gap))).collect::<anyhow::Result<Vec<_>>>()?;
    let picks = found.picks.iter().map(|&pick| record(pick)).collect::<anyhow::Result<Vec<_>>>()?;

    let mut out = io::stdout().lock();
    if arguments.entity_table {
        return Ok(write!(out, "{}", entity_table(&found.missing_fields))?);
    }
    if arguments.json {
        let gaps = gaps.iter().map(|(record, gap)| {
            let back_offs = Vec::from_iter(gap.back_offs.iter().map(print::back_off_json));
            json!({"line": record.line, "error": gap.error.as_ref().map(|error| &error.message), "back_offs": back_offs})
        });
        let picks = picks.iter().map(|record| json!({"line": record.line, "plan": record.example.plan.to_string()}));
        let whole = json!({
            "plan_count": records.len(),
            "gaps": Vec::from_iter(gaps),
            "picks": Vec::from_iter(picks),
            "missing_fields": Vec::from_iter(found.missing_fields.iter().map(print::missing_field_json)),
        });
        return Ok(writeln!(out, "{}", print::json_line(&whole))?);
    }
    for (record, gap) in &gaps {
        let steps: IndexSet<_> =
            gap.back_offs.iter().map(|it| format!("{} at {:?}", print::back_off_step(it.step()), it.label)).collect();
        let backs_off = || format!("back-off: {}", Vec::from_iter(steps).join(", "));
        let cause = gap.error.as_ref().map_or_else(backs_off, |error| error.message.clone());
        writeln!(out, "{}", one_line(&format!("{}:{}: {cause}", record.file, record.line)))?;
    }
    let failures = gaps.iter().filter(|(_, gap)| gap.error.is_some()).count();
    let (plans, back_offs) = (counted(records.len(), "plan"), gaps.len() - failures);
    writeln!(out, "Of {plans}, {failures} cannot be said and {back_offs} can only with back-off.")?;
    if !found.missing_fields.is_empty() {
        writeln!(out, "\nThese fields are needed and unknown; --entity-table prints a table to fill in:")?;
    }
    for (value, fields) in by_value(&found.missing_fields) {
        writeln!(out, "{}", one_line(&format!("{value}: {}", fields.join(", "))))?;
    }
    if !picks.is_empty() {
        writeln!(out, "\nTexts for these would help most:")?;
    }
    Ok(picks.iter().try_for_each(|record| writeln!(out, "{}", one_line(&record.example.plan.to_string())))?)
}

fn by_value(missing: &[proto::MissingField]) -> IndexMap<&str, Vec<&str>> {
    let mut fields = IndexMap::<_, Vec<_>>::new();
    missing.iter().for_each(|it| fields.entry(it.value.as_str()).or_default().push(it.field.as_str()));
    fields
}

/// A row for each value and a column for each field. A blank cell is absent, so the table is valid at every stage.
fn entity_table(missing: &[proto::MissingField]) -> String {
    let fields: IndexSet<_> = missing.iter().map(|it| it.field.as_str()).collect();
    let header = spreadsheet::row(["id"].into_iter().chain(fields.iter().copied()));
    let row = |value| spreadsheet::row([value].into_iter().chain(fields.iter().map(|_| "")));
    String::from_iter(
        [spreadsheet::BYTE_ORDER_MARK.to_owned(), header].into_iter().chain(by_value(missing).into_keys().map(row)),
    )
}
