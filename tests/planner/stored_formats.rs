//! What each version of the stored format wrote still opens, says the same, and can go on learning.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

/// The fixtures of each version up to the one that this build writes.
fn versions() -> Vec<PathBuf> {
    let folder = Folder::with(&[("prices.csv", PRICES_CSV)]);
    folder.succeed("train prices.csv --out m --epochs 1");
    let present = u32::from_le_bytes(*folder.read("m")[b"SENTPLAN".len()..].first_chunk().unwrap());
    assert!(present > 0);
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    (1..=present).map(|version| fixtures.join(format!("format-{version}"))).collect()
}

fn copy_of(fixture: &Path) -> Folder {
    let folder =
        Folder::with(&[("more.csv", "plan,text\ngreet(name=Ada),Hello Ada.\n"), ("one.txt", "greet(name=Bo)")]);
    for entry in fs::read_dir(fixture).expect("run scripts/make-fixtures for a new format version") {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path("").join(entry.file_name())).unwrap();
    }
    folder
}

#[track_caller]
fn assert_says(folder: &Folder, arguments: &str, expected: &str) {
    let expected = String::from_utf8(folder.read(expected)).unwrap();
    assert_eq!(folder.succeed(&format!("generate {arguments} plans.txt")), expected);
}

/// `text` and `lf` are the arguments that name the two models.
fn check(folder: &Folder, text: &str, lf: &str) {
    assert_says(folder, text, "text.expected");
    assert_says(folder, &format!("{lf} --output lf"), "lf.expected");

    assert!(folder.succeed(&format!("add {text} more.csv")).contains("has 41 examples"));
    folder.succeed(&format!("train --resume {text} --epochs 1"));
    assert_eq!(folder.succeed(&format!("generate {text} one.txt")), "Hello Bo.\n");
    let with_entity_and_correction = "Dinner at The Foxglove comes to 30 dollars.\n";
    assert!(folder.succeed(&format!("generate {text} plans.txt")).starts_with(with_entity_and_correction));
}

#[test]
fn model_files() {
    for fixture in versions() {
        check(&copy_of(&fixture), "text.model.gz", "lf.model.gz");
    }
}

#[test]
fn data_directories() {
    for fixture in versions() {
        let folder = copy_of(&fixture);
        assert!(
            Command::new("tar").args(["-xzf", "data.tar.gz"]).current_dir(folder.path("")).status().unwrap().success()
        );
        let server = folder.serve("--data-dir data");
        let there = |name| format!("{name} --server {}", server.address);
        assert_says(&folder, &there("served"), "served.expected");
        assert!(folder.succeed(&format!("models show {}", there("served"))).contains("succeeded"));
        check(&folder, &there("text"), &there("lf"));
    }
}
