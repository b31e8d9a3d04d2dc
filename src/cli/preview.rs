//! `sentplan preview`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::correct::ChangeOptions;
use super::generate::Format;
use super::input::LayoutOptions;
use super::plans::{self, ContextOptions};
use super::print::{self, counted, one_line};
use super::remote::RemoteOptions;
use super::rule_file;
use super::rules::notation;
use super::wording::WordingOptions;
use crate::proto::{GenerateResult, OutputForm, preview_request::After};
use crate::realizer::remote::RealizerOptions;

/// Show which texts a correction or a rule file would change, or which differ between two models
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentplan preview my.model plans.txt --ban-phrase 'food food'
  sentplan preview my.model plans.txt --rules edited.toml
  sentplan preview old.model plans.txt --against new.model")]
#[command(group = clap::ArgGroup::new("change").required(true))]
pub struct Arguments {
    /// The model as it is
    model: PathBuf,

    /// The plans to compare, as for generate [default: those of the model's first 1,000 examples]
    plans: Option<PathBuf>,

    #[command(flatten)]
    change: ChangeOptions,

    /// Compare with this model
    #[arg(long, group = "change", value_name = "MODEL")]
    against: Option<String>,

    /// Compare with the model after `sentplan rules --apply` of this file
    #[arg(long, group = "change", value_name = "FILE")]
    rules: Option<PathBuf>,

    #[command(flatten)]
    layout: LayoutOptions,

    #[command(flatten)]
    context: ContextOptions,

    #[command(flatten)]
    wording: WordingOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { model, plans, change, against, rules, layout, context, wording, realizer, remote } = arguments;
    let draft = rules.as_deref().map(rule_file::read).transpose()?.map(After::DraftRuleFile);
    let after = change.into_wire(&context).map(After::Correction).or(against.map(After::OtherModel)).or(draft);
    let mut model = remote.open(&model, Some(&realizer))?;
    let layout = layout.layout(&model.settings().await?).given(context.keys());
    let records = plans.map(|path| plans::read_whole(&path, &layout)).transpose()?.unwrap_or_default();
    let inputs = records.iter().map(|record| context.input(record)).collect();
    let preview = model
        .preview(
            after.context("give a correction, --rules or --against")?,
            inputs,
            wording.to_wire(OutputForm::Unspecified),
        )
        .await?;

    if !preview.wordings.is_empty() {
        writeln!(io::stdout(), "It would add:")?;
        print::wordings(&preview.wordings)?;
        writeln!(io::stdout())?;
    }
    let (mut out, count) = (io::stdout().lock(), preview.changes.len());
    for change in preview.changes {
        let place = records.get(change.index as usize).map(|record| format!("{}:{}: ", record.file, record.line));
        let plan = notation(change.input.as_ref().and_then(|input| input.plan.as_ref()));
        writeln!(out, "{}", one_line(&(place.unwrap_or_default() + plan)))?;
        writeln!(out, "- {}\n+ {}\n", said(change.before)?, said(change.after)?)?;
    }
    Ok(writeln!(out, "{count} of {} would change.", counted(preview.plan_count, "plan"))?)
}

fn said(result: Option<GenerateResult>) -> anyhow::Result<String> {
    let GenerateResult { outputs, error } = result.unwrap_or_default();
    let format = if outputs.iter().all(|output| output.text.is_some()) { Format::Text } else { Format::Lf };
    match error {
        Some(error) => Ok(one_line(&format!("(fails: {})", error.message))),
        None => format.line(&sentplan_tree::Tree::list(Vec::new()), outputs),
    }
}
