//! Whatever goes wrong, a model file is the old one or the new one.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::Signal;

use crate::support::*;

/// A folder with a model `m`, and that model's bytes.
fn trained() -> (Folder, Vec<u8>) {
    let faulty = format!("{PRICES_CSV}price(,Oops.\n");
    let folder = Folder::with(&[("prices.csv", PRICES_CSV), ("faulty.csv", &faulty), ("one.txt", UNSEEN_PLAN)]);
    folder.succeed("train prices.csv --out m");
    let bytes = folder.read("m");
    (folder, bytes)
}

#[track_caller]
fn assert_untouched(folder: &Folder, bytes: &[u8]) {
    assert!(folder.read("m") == bytes);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4, "a draft was left behind");
}

#[test]
fn the_number_of_threads_does_not_change_the_file() {
    let corpus =
        include_str!("../../examples/restaurants/train.jsonl").lines().take(100).collect::<Vec<_>>().join("\n");
    let folder = Folder::with(&[("train.jsonl", &corpus)]);
    for (name, flags) in [("one", "--threads 1"), ("three", "--threads 3"), ("other", "--seed 1")] {
        folder.succeed(&format!("train train.jsonl --learn-from text --epochs 3 --out {name} {flags}"));
    }
    assert!(folder.read("one") == folder.read("three") && folder.read("one") != folder.read("other"));
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let (folder, bytes) = trained();
    for arguments in ["train prices.csv --out m --seed 1", "add m prices.csv"] {
        let output = folder.command_with_room(1, arguments).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("no room is left"));
        assert_untouched(&folder, &bytes);
    }
}

/// By SIGTERM, which ends a command just as Ctrl-C does. A shell's background jobs ignore SIGINT, and so do their children.
#[test]
fn an_interrupt_leaves_the_old_file() {
    let (folder, bytes) = trained();
    let mut command = folder.command("train faulty.csv --skip-invalid --out m --epochs 100000");
    let mut training = Process(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut notes = BufReader::new(training.0.stderr.take().unwrap()).lines();
    assert!(notes.any(|line| line.unwrap().contains("passed over")));
    assert_eq!(training.signal(Signal::TERM).signal(), Some(Signal::TERM.as_raw()));
    assert_untouched(&folder, &bytes);
}

#[test]
fn a_correction_made_during_training_is_not_written_over() {
    let (folder, _) = trained();
    let mut command = folder.command("train /dev/stdin --out m");
    let mut training = Process(command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    // More than a pipe holds, so training has begun to read when this returns. It cannot end before its input does.
    let mut corpus = training.0.stdin.take().unwrap();
    write!(corpus, "{PRICES_CSV}{}", "\n".repeat(2 << 20)).unwrap();
    folder.succeed("correct m --ban-phrase cheap");
    drop(corpus);

    let notes = std::io::read_to_string(training.0.stderr.take().unwrap()).unwrap();
    assert!(!training.0.wait().unwrap().success() && notes.contains("another process changed it"), "{notes}");
    assert!(folder.succeed("correct m --list").contains("cheap"));
}

#[test]
fn a_closed_pipe_loses_nothing() {
    let (folder, _) = trained();
    for arguments in ["train faulty.csv --skip-invalid --out new", "generate new one.txt", "check prices.csv"] {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        let status = folder.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert!(status.success(), "{arguments}");
    }
}

#[test]
fn what_is_no_sound_model_is_named_and_never_written_over() {
    let (folder, bytes) = trained();
    fs::write(folder.path("cut"), &bytes[..bytes.len() / 2]).unwrap();
    folder.fail("generate cut one.txt", &["model cut", "damaged"]);
    folder.succeed("train prices.csv --out cut");
    folder.fail("generate prices.csv one.txt", &["prices.csv", "not a sentplan model"]);
    folder.fail("train prices.csv --out prices.csv", &["other than a model"]);
    folder.fail("train prices.csv --out nowhere/m", &["nowhere/m"]);
    assert_eq!(folder.read("prices.csv"), PRICES_CSV.as_bytes());
}

#[test]
fn a_model_may_be_gzipped_or_linked() {
    let (folder, bytes) = trained();
    folder.succeed("train prices.csv --out m.gz");
    folder.succeed("add m.gz prices.csv");
    assert!(folder.read("m.gz").starts_with(b"\x1f\x8b"));
    assert_eq!(folder.succeed("generate m.gz one.txt").trim_end(), UNSEEN_TEXT);

    std::os::unix::fs::symlink("m", folder.path("latest")).unwrap();
    folder.succeed("add latest prices.csv");
    assert!(folder.path("latest").is_symlink() && folder.read("m") != bytes);
}
