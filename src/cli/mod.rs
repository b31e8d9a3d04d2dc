//! The command line: one file for each command.

mod completions;
mod realizer;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Learns from a few hundred examples how to turn text plans into text.
#[derive(Parser)]
#[command(name = "sentplan", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Realizer(realizer::Arguments),
    Completions(completions::Arguments),
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Realizer(arguments) => realizer::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
