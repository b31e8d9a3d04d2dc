//! The public corpora, where `SENTPLAN_CORPORA` names their folder.

use std::io::Write;
use std::path::{Path, PathBuf};

use sentplan_formats::{Corpus, read_corpus, read_entities, read_parses, read_plans};

use crate::conllu::read_out;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn check(file: &Path) {
    let name = file.file_name().unwrap().to_str().unwrap();
    let stem = name.split('.').next().unwrap();
    if stem == "entities" {
        assert!(!read_entities(file).unwrap().is_empty());
    } else if stem.ends_with("-plans") {
        assert!(!read_plans(file).unwrap().into_iter().collect::<Result<Vec<_>, _>>().unwrap().is_empty());
    } else if !name.contains(".conllu") {
        let Corpus { mut records, faults, .. } = read_corpus(file).unwrap();
        // A WebNLG split may have an entry whose texts are all blank.
        assert!(faults.len() <= 1 && faults.iter().all(|fault| fault.cause == "this plan has no text"), "{faults:?}");
        let beside = ["conllu", "conllu.gz"].map(|ending| file.with_file_name(format!("{stem}.{ending}")));
        for parses in beside.iter().filter(|parses| parses.exists()) {
            read_parses(parses).unwrap().attach(&mut records).unwrap();
            for example in records.iter().map(|record| &record.example) {
                let tree = &example.logical_form.as_ref().unwrap().tree;
                assert_eq!(Some(read_out(tree).trim()), example.text.as_deref());
            }
        }
    }
}

#[test]
fn every_file_is_read() {
    let Some(root) = std::env::var_os("SENTPLAN_CORPORA") else {
        // Unlike `eprintln!`, this is not captured.
        return writeln!(std::io::stderr(), "SKIPPED: set SENTPLAN_CORPORA to read the public corpora").unwrap();
    };
    let folders = entries(root.as_ref()).filter(|entry| entry.is_dir());
    let files: Vec<_> = folders.flat_map(|folder| entries(&folder).collect::<Vec<_>>()).collect();
    assert!(!files.is_empty());
    files.iter().filter(|file| file.is_file()).for_each(|file| check(file));
}
