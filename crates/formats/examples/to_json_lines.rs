//! Converts a corpus in any format, and perhaps its parses, to JSON Lines.
//!
//! ```text
//! cargo run -p sentplan-formats --example to_json_lines -- CORPUS [PARSES.conllu]
//! ```

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use sentplan_formats::{read_corpus, read_parses, write_json_line};

fn convert() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args_os().skip(1);
    let mut records =
        read_corpus(paths.next().ok_or("usage: to_json_lines CORPUS [PARSES.conllu]")?)?.into_records()?;
    if let Some(parses) = paths.next() {
        read_parses(parses)?.attach(&mut records)?;
    }
    let mut output = std::io::stdout().lock();
    for record in records {
        writeln!(output, "{}", write_json_line(&record.example, &record.metadata)?)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    convert().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
