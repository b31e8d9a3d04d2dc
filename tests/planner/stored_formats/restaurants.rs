//! The fixtures that were made with format 1's release, from `examples/restaurants`.

use std::fs;

use super::{copy_of, fixtures};
use crate::support::*;

/// `text` and `lf` are the arguments that name the two models.
fn check(folder: &Folder, text: &str, lf: &str) {
    fs::write(folder.path("more.csv"), "plan,text\ngreet(name=Ada),Hello Ada.\n").unwrap();
    fs::write(folder.path("one.txt"), "greet(name=Bo)").unwrap();
    let obeys = || {
        let with_entity_and_correction = "Dinner at The Foxglove comes to 30 dollars.\n";
        folder.succeed(&format!("generate {text} plans.txt")).starts_with(with_entity_and_correction)
    };
    assert!(obeys());
    assert!(folder.succeed(&format!("generate {lf} plans.txt --output lf")).contains("Osprey"));

    assert!(folder.succeed(&format!("add {text} more.csv")).contains("has 41 examples"));
    folder.succeed(&format!("train --resume {text} --epochs 1"));
    assert_eq!(folder.succeed(&format!("generate {text} one.txt")), "Hello Bo.\n");
    assert!(obeys());
}

#[test]
fn model_files() {
    check(&copy_of(&fixtures(1), "data.tar.gz"), "text.model.gz", "lf.model.gz");
}

#[test]
fn data_directory() {
    let folder = copy_of(&fixtures(1), "data.tar.gz");
    let server = folder.serve("--data-dir data");
    let there = |name| format!("{name} --server {}", server.address);
    assert!(folder.succeed(&format!("generate {} plans.txt", there("served"))).contains("Osprey"));
    assert!(folder.succeed(&format!("models show {}", there("served"))).contains("succeeded"));
    check(&folder, &there("text"), &there("lf"));
}
