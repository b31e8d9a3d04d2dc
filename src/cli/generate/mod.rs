//! `sentplan generate`.

mod line;
mod page;
mod saying;
mod warnings;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::ensure;
use futures_util::TryStreamExt;

pub use self::line::Format;
use self::page::Printer;
use self::saying::{ByCalls, Here};
use self::warnings::Unsaid;
use super::input::{LayoutOptions, note_sheet};
use super::plans::{self, ContextOptions};
use super::print::{self, counted, one_line};
use super::progress::Bar;
use super::remote::RemoteOptions;
use super::wording::WordingOptions;
use crate::generation::needs_realizer;
use crate::realizer::remote::RealizerOptions;
use crate::spreadsheet::outputs as table;
use crate::wire::MAX_N_BEST;
use crate::{proto, threads};

/// Turn plans into text, one line for each
#[derive(clap::Args)]
#[command(
    after_help = "A plan that fails gets an empty line and a reason on standard error, and the command fails at the end.

Examples:
  sentplan generate my.model plans.txt
  sentplan generate homes.toml listings.csv
  sentplan generate homes.model listings.xlsx --output csv > texts.csv
  sentplan generate homes.model listings.xlsx --trust attested --max-doubt 0.1
  echo 'price(place=Azuri, dollars=14)' | sentplan generate my.model - --n-best 3"
)]
pub struct Arguments {
    /// The model or the rule file to use
    model: PathBuf,

    /// A file with one plan on each line, a corpus in any format, or - for standard input, whose lines are answered as
    /// they arrive
    plans: PathBuf,

    /// What to print
    #[arg(long, value_name = "FORM", default_value = "text")]
    output: Format,

    /// Give up to K distinct outputs for each plan, best first and separated by tabs
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..=MAX_N_BEST as i64))]
    n_best: i32,

    #[command(flatten)]
    context: ContextOptions,

    /// Treat the plans as one running text: each goes on from the one before, with pronouns and varied wording
    #[arg(long)]
    running_text: bool,

    #[command(flatten)]
    layout: LayoutOptions,

    #[command(flatten)]
    wording: WordingOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { model, plans: path, output: format, n_best, context, running_text, .. } = &arguments;
    let is_table = *format == Format::Csv;
    ensure!(!is_table || *n_best == 1, "--output csv has one text in each row; for --n-best, use json");
    let mut planner = arguments.remote.open(model, Some(&arguments.realizer))?;
    let description = planner.describe().await?;
    let layout = arguments.layout.layout(&description.settings.clone().unwrap_or_default()).given(context.keys());
    let layout = if is_table { layout.keeping_cells() } else { layout };
    let skip_details = *format != Format::Json && !running_text;
    let options = proto::GenerateOptions { n_best: *n_best, skip_details, ..arguments.wording.to_wire(format.form()) };

    // Texts that go to the terminal show the progress themselves.
    let bar = if io::stdout().is_terminal() || path == "-" { Bar::hidden() } else { Bar::new("")? };
    let pieces = threads::stream_from(plans::read(path, &layout, &bar)?)?;
    let printer = Printer::new(*format, &description);
    let (context, checked) = (context.clone(), options.clone().try_into()?);
    let mut pages = match planner.published().filter(|it| !running_text && !needs_realizer(it, &checked)) {
        Some(published) => Here { published, options: checked, context, printer }.pages(pieces),
        None => ByCalls { planner, options, context, printer, running_text: *running_text }.pages(pieces),
    };

    let (mut count, mut failures, mut unsaid, mut is_first) = (0, 0, Unsaid::default(), true);
    while let Some(page) = pages.try_next().await? {
        let mut out = io::stdout().lock();
        if std::mem::take(&mut is_first) {
            bar.suspend(|| note_sheet(path, page.sheet.as_deref()));
            out.write_all(if is_table { table::header(&page.header) } else { String::new() }.as_bytes())?;
        }
        if !page.notes.is_empty() {
            bar.suspend(|| print::note(page.notes.join("\n")));
        }
        out.write_all(page.out.as_bytes())?;
        out.flush()?;
        (count, failures) = (count + page.plan_count, failures + page.failure_count);
        unsaid.merge(page.unsaid);
        bar.plans_done(count);
    }
    bar.suspend(|| unsaid.warnings().for_each(|line| print::note(one_line(&line))));
    ensure!(failures == 0, "{failures} of {} failed", counted(count, "plan"));
    Ok(())
}
