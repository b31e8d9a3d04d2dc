//! The command line: one file for each command, and a few for what they share.

mod add;
mod check;
mod completions;
mod correct;
mod demo;
mod evaluate;
mod explain;
mod export;
mod gaps;
mod generate;
mod models;
mod preview;
mod realizer;
mod review;
mod rules;
mod serve;
mod test;
mod train;

mod host;
mod input;
mod model_file;
mod plans;
mod print;
mod progress;
mod remote;
mod report;
mod rule_file;
mod settings;
mod wording;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::threads;

/// Learns from examples how to turn rows and text plans into text, and writes what it learns as rules that you can edit.
#[derive(Parser)]
#[command(name = "sentplan", version, max_term_width = 110)]
#[command(after_help = "Example:
  sentplan train train.csv --out my.model
  echo 'price(place=Azuri, dollars=14)' | sentplan generate my.model -")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Arguments),
    Check(check::Arguments),
    Train(train::Arguments),
    Add(add::Arguments),
    Generate(generate::Arguments),
    Evaluate(evaluate::Arguments),
    Explain(explain::Arguments),
    Rules(rules::Arguments),
    Preview(preview::Arguments),
    Correct(correct::Arguments),
    Review(review::Arguments),
    Test(test::Arguments),
    Gaps(gaps::Arguments),
    Export(export::Arguments),
    Models(models::Arguments),
    Serve(serve::Arguments),
    Realizer(realizer::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Demo(arguments) => demo::run(arguments),
            Self::Check(arguments) => check::run(arguments).await,
            Self::Train(arguments) => train::run(arguments).await,
            Self::Add(arguments) => add::run(arguments).await,
            Self::Generate(arguments) => generate::run(arguments).await,
            Self::Evaluate(arguments) => evaluate::run(arguments).await,
            Self::Explain(arguments) => explain::run(arguments).await,
            Self::Rules(arguments) => rules::run(arguments).await,
            Self::Preview(arguments) => preview::run(arguments).await,
            Self::Correct(arguments) => correct::run(arguments).await,
            Self::Review(arguments) => review::run(arguments).await,
            Self::Test(arguments) => test::run(arguments).await,
            Self::Gaps(arguments) => gaps::run(arguments).await,
            Self::Export(arguments) => export::run(arguments).await,
            Self::Models(arguments) => models::run(arguments).await,
            Self::Serve(arguments) => serve::run(arguments).await,
            Self::Realizer(arguments) => realizer::run(arguments).await,
            Self::Completions(arguments) => completions::run(arguments),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let command = Cli::parse().command;
    match threads::run_main(|| command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            print::note(format_args!("error: {}", explain(&error)));
            ExitCode::FAILURE
        }
    }
}

/// The chain of causes, with a status put as a person would want it.
fn explain(error: &anyhow::Error) -> String {
    let mut causes = Vec::new();
    for cause in error.chain() {
        let Some(status) = cause.downcast_ref::<Status>() else {
            causes.push(cause.to_string());
            continue;
        };
        causes.push(match status.code() {
            _ if status.get_details_error_info().is_some() => status.message().to_owned(),
            _ if cause.source().is_some() => format!("cannot talk to the server: {}", error.root_cause()),
            Code::Unimplemented => "that server is no sentplan planner, or one too old for this command".to_owned(),
            code => format!("the call failed ({code:?}): {}", status.message()),
        });
        break;
    }
    causes.join(": ")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_well_formed_and_its_help_has_an_example() {
        Cli::command().debug_assert();
        let mut pending = vec![Cli::command()];
        while let Some(command) = pending.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains("Example") && help.contains(command.get_name()), "{}", command.get_name());
            pending.extend(command.get_subcommands().cloned());
        }
    }
}
