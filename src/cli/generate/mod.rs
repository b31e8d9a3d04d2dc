//! `sentplan generate`.

mod line;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use sentplan_engine::Grammar;
use sentplan_formats::Record;
use tonic::Code;

pub use self::line::Format;
use super::input::LayoutOptions;
use super::model_file;
use super::plans::{self, ContextOptions};
use super::print::{self, counted, one_line};
use super::remote::{RemoteModel, RemoteOptions, warn_of_unused_realizer};
use super::wording::WordingOptions;
use crate::generation::Generator;
use crate::proto::{self, BackOffStep, GenerateInput, GenerateResult, OutputForm};
use crate::realizer::remote::RealizerOptions;
use crate::wire::{self, MAX_N_BEST};

/// The most plans in a call. With the most outputs for each, it is just within the server's limit.
const BATCH: usize = 100;

/// The steps of back-off that may give a wrong text.
const WARNINGS: [(BackOffStep, &str); 2] =
    [(BackOffStep::MissingForm, "an inflected form is missing in"), (BackOffStep::Guess, "guessed a wording for")];

/// Turn plans into text, one line for each
#[derive(clap::Args)]
#[command(
    after_help = "A plan that fails gets an empty line and a reason on standard error, and the command fails at the end.

Examples:
  sentplan generate my.model plans.txt
  echo 'price(place=Azuri, dollars=14)' | sentplan generate my.model - --n-best 3"
)]
pub struct Arguments {
    /// The model to use
    model: PathBuf,

    /// A file with one plan on each line, a corpus in any format, or - for standard input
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

enum Planner {
    Local(Box<Generator>, Arc<Grammar>),
    Remote(Box<RemoteModel>),
}

impl Planner {
    async fn generate(
        &mut self,
        inputs: &[GenerateInput],
        options: &proto::GenerateOptions,
    ) -> anyhow::Result<Vec<GenerateResult>> {
        match self {
            Self::Local(generator, grammar) => {
                Ok(generator.generate_batch(grammar, inputs.to_vec(), &options.clone().try_into()?).await)
            }
            Self::Remote(remote) => {
                let mut results = Vec::new();
                for inputs in wire::batches(inputs.iter().cloned()) {
                    let request = proto::BatchGenerateRequest {
                        model: remote.name.clone(),
                        inputs,
                        options: Some(options.clone()),
                    };
                    results.extend(remote.client.batch_generate(request).await?.into_inner().results);
                }
                Ok(results)
            }
        }
    }
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut planner = match arguments.remote.model(&arguments.model)? {
        Some(remote) => {
            warn_of_unused_realizer(&arguments.realizer);
            Planner::Remote(Box::new(remote))
        }
        None => {
            let grammar = model_file::read(&arguments.model, |file| file.grammar())?;
            Planner::Local(Box::new(Generator::new(arguments.realizer.connect()?)), grammar.into())
        }
    };
    let plans = plans::read(&arguments.plans, &arguments.layout.layout())?;
    let mut options = arguments.wording.to_wire(arguments.output.form());
    options.n_best = arguments.n_best;

    let (mut out, mut failures) = (BufWriter::new(io::stdout()), 0);
    for batch in plans.chunks(if arguments.running_text { 1 } else { BATCH }) {
        let inputs: Vec<_> = batch.iter().flatten().map(|record| arguments.context.input(record)).collect();
        let mut results = planner.generate(&inputs, &options).await?;
        if options.form() == OutputForm::Unspecified && errors(&results).any(|error| error.reason == "NO_REALIZER") {
            print::note("warning: without a realizer, this model gives logical forms and no texts");
            options.set_form(OutputForm::LogicalForm);
            results = planner.generate(&inputs, &options).await?;
        }
        // What is wrong with the model or the realizer is said once, and not for each plan.
        let is_general = |code| matches!(code, Code::FailedPrecondition | Code::Unavailable);
        if let Some(error) = errors(&results).find(|error| is_general(error.code.into())) {
            bail!("{}", error.message);
        }
        if let Some(best) = results.iter().flat_map(|result| &result.outputs).next().filter(|_| arguments.running_text)
        {
            options.discourse = best.discourse.clone();
        }
        let mut results = results.into_iter();
        for plan in batch {
            let line = match plan {
                Ok(record) => arguments.line(record, results.next().context("the server gave too few results")?),
                Err(fault) => Err(fault.to_string()),
            };
            let line = line.unwrap_or_else(|reason| {
                print::note(one_line(&reason));
                failures += 1;
                String::new()
            });
            writeln!(out, "{line}")?;
        }
        out.flush()?;
    }
    ensure!(failures == 0, "{failures} of {} failed", counted(plans.len(), "plan"));
    Ok(())
}

fn errors(results: &[GenerateResult]) -> impl Iterator<Item = &proto::Error> {
    results.iter().filter_map(|result| result.error.as_ref())
}

impl Arguments {
    /// The line for one plan, or why it has none. Guesses and missing forms are flagged on standard error.
    fn line(&self, record: &Record, result: GenerateResult) -> Result<String, String> {
        let located = |message: String| format!("{}:{}: {message}", record.file, record.line);
        if let Some(error) = result.error {
            return Err(located(error.message));
        }
        for (step, warning) in WARNINGS {
            let back_offs = result.outputs.iter().flat_map(|output| &output.back_offs);
            let taken = back_offs.filter(|back_off| back_off.step() == step);
            let labels: indexmap::IndexSet<_> = taken.map(|back_off| format!("{:?}", back_off.label)).collect();
            if !labels.is_empty() {
                print::note(one_line(&located(format!("warning: {warning} {}", Vec::from_iter(labels).join(", ")))));
            }
        }
        self.output.line(&record.example.plan, result.outputs).map_err(|error| located(error.to_string()))
    }
}
