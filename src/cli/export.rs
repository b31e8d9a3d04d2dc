//! `sentplan export`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use sentplan_rules::AltoGrammar;

use super::input::LayoutOptions;
use super::plans;
use super::remote::RemoteOptions;
use crate::proto::GrammarFormat;

/// Print a model's grammar as JSON or for Alto
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentplan export my.model --format json > my.json
  sentplan export my.model --format alto > my.irtg
  sentplan export my.model --format alto --plans plans.txt")]
pub struct Arguments {
    /// The model to export
    model: PathBuf,

    /// The format to write
    #[arg(long)]
    format: Format,

    /// Print these plans as trees for Alto instead, each with a tab and its best log probability. A plan that needs
    /// back-off or a constraint gets an empty line
    #[arg(long, value_name = "PLANS")]
    plans: Option<PathBuf>,

    #[command(flatten)]
    layout: LayoutOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// An .irtg file with the tree interpretations `plan` and `lf`
    Alto,
    /// The rules and the corrections
    Json,
}

pub async fn run(Arguments { model, format, plans, layout, remote }: Arguments) -> anyhow::Result<()> {
    ensure!(plans.is_none() || format == Format::Alto, "--plans goes with --format alto");
    let mut model = remote.open(&model, None)?;
    let Some(plans) = plans else {
        let format = if format == Format::Alto { GrammarFormat::Alto } else { GrammarFormat::Json };
        return Ok(io::stdout().write_all(&model.export_grammar(format).await?)?);
    };
    let records = plans::read_whole(&plans, &layout.layout(&model.settings().await?))?;
    let alto = AltoGrammar::new(model.snapshot().await?.published()?.whole())?;
    for record in records {
        let line =
            alto.input(&record.example.plan).map(|input| format!("{}\t{:.5}", input.tree, input.log_probability));
        writeln!(io::stdout(), "{}", line.unwrap_or_default())?;
    }
    Ok(())
}
