//! `sentplan completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sentplan completions bash > ~/.local/share/bash-completion/completions/sentplan")]
pub struct Arguments {
    /// The shell to complete in
    shell: Shell,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    // Buffered, because clap_complete panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Cli::command(), "sentplan", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
