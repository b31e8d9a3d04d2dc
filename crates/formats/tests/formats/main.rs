//! The readers and writers, through the crate's public functions. The samples are model-written.

#![allow(clippy::unwrap_used)]

mod acts;
mod as_saved;
mod conllu;
mod corpora;
mod documentation;
mod faults;
mod fields;
mod fuzz;
mod limits;
mod openccg;
mod readers;
mod streams;
mod typed_cells;
mod workbooks;

use std::path::{Path, PathBuf};

use sentplan_formats::{Record, parse_corpus};
use sentplan_tree::Example;

/// The samples that are a corpus on their own.
const CORPORA: [&str; 9] = [
    "own.csv",
    "own.tsv",
    "own.jsonl",
    "e2e.csv",
    "viggo.csv",
    "rnnlg.json",
    "tree-nlg.tsv",
    "web-nlg.xml",
    "methodius.xml",
];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

#[track_caller]
fn records(name: &str, content: impl AsRef<[u8]>) -> Vec<Record> {
    parse_corpus(name, content.as_ref()).unwrap().into_records().unwrap()
}

#[track_caller]
fn examples(name: &str, content: impl AsRef<[u8]>) -> Vec<Example> {
    records(name, content).into_iter().map(|record| record.example).collect()
}

/// What a user is told about a corpus that is not sound.
#[track_caller]
fn complaint(name: &str, content: impl AsRef<[u8]>) -> String {
    match parse_corpus(name, content.as_ref()) {
        Ok(corpus) => corpus.into_records().map(|records| records.len()).unwrap_err().to_string(),
        Err(fault) => fault.to_string(),
    }
}

#[track_caller]
fn assert_mentions(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{message:?} lacks {part:?}");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}
