//! What each version of the stored format wrote opens whole: everything is there, under its id, and in force.

mod make;
mod restaurants;
mod reviewed;
mod sample;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use prost::Message;
use rustix::process::Signal;
use sentplan::proto::correction::Change;
use sentplan::proto::*;

use self::sample::*;
use crate::support::{Model, *};

fn fixtures(format: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/format-{format}"))
}

fn format_of(model_file: &[u8]) -> u32 {
    u32::from_le_bytes(*model_file[b"SENTPLAN".len()..].first_chunk().unwrap())
}

/// Each format up to the one that this build writes.
fn formats() -> impl Iterator<Item = u32> {
    let folder = Folder::with(&[("prices.csv", PRICES_CSV)]);
    folder.succeed("train prices.csv --out m --epochs 1");
    let present = format_of(&folder.read("m"));
    assert!(present >= 3);
    1..=present
}

/// A copy of the files in a folder of fixtures, with the data directory of this archive unpacked.
fn copy_of(fixtures: &Path, archive: &str) -> Folder {
    let folder = Folder::with(&[]);
    for entry in fs::read_dir(fixtures).expect("run scripts/make-fixtures for a new format") {
        let entry = entry.unwrap();
        if entry.path().is_file() {
            fs::copy(entry.path(), folder.path("").join(entry.file_name())).unwrap();
        }
    }
    assert!(Command::new("tar").args(["-xzf", archive]).current_dir(folder.path("")).status().unwrap().success());
    folder
}

async fn correct(model: &Model, change: Change) -> i64 {
    let correction = Some(Correction { change: Some(change), ..Default::default() });
    let request = AddCorrectionRequest { model: model.name.clone(), correction, ..Default::default() };
    model.client().add_correction(request).await.unwrap().into_inner().correction.unwrap().id
}

async fn undo(model: &Model, ids: Vec<i64>) {
    model.client().delete_corrections(DeleteCorrectionsRequest { model: model.name.clone(), ids }).await.unwrap();
}

async fn corrections(model: &Model) -> ListCorrectionsResponse {
    let request = ListCorrectionsRequest { model: model.name.clone(), ..Default::default() };
    model.client().list_corrections(request).await.unwrap().into_inner()
}

/// Asserts the verb that says each of the [`FACTS`] about the entity.
async fn assert_verbs(model: &Model, verbs: [&str; 5]) {
    let mut options = GenerateOptions::default();
    options.set_form(if model.name == "openccg" { OutputForm::LogicalForm } else { OutputForm::Text });
    for (fact, verb) in FACTS.iter().zip(verbs) {
        let output = model.generate(plan(&fact.plan("r17", 50)), options.clone()).await.unwrap().outputs.remove(0);
        let nodes = output.logical_form.iter().flat_map(|form| &form.tree).flat_map(|tree| &tree.nodes);
        let words: Vec<_> = output.text().split(' ').chain(nodes.map(|node| &*node.label)).collect();
        assert!([verb, "Foxglove", "50"].iter().all(|word| words.contains(word)), "{}: {words:?}", model.name);
    }
}

/// Asserts that a model has what its fixture was given, and so many later examples.
async fn assert_whole(model: &Model, format: u32, later: usize) {
    let name = model.name.clone();
    let given = (1..).zip(examples(model.client(), &name).await).filter(|(id, _)| !DELETED.contains(id));
    let (given, held) = (Vec::from_iter(given.map(|(id, it)| Example { id, ..it })), model.examples().await);
    assert_eq!(held[..held.len() - later], given);

    let request = ListEntitiesRequest { model: name.clone(), ..Default::default() };
    assert_eq!(model.client().list_entities(request).await.unwrap().into_inner().entities, entities());

    // Settings that came later are at their defaults, and do not count.
    let held = model.get().await.unwrap().settings.unwrap();
    let mut given = held.clone();
    given.merge(&*settings(&name, format).encode_to_vec()).unwrap();
    assert_eq!(held, given);

    if name != DRAFT {
        let listed = fs::read(fixtures(format).join(format!("{name}.corrections.binpb"))).unwrap();
        assert_eq!(corrections(model).await, ListCorrectionsResponse::decode(&*listed).unwrap());
        let verbs = [BANNED_RULE.rare, BANNED_PHRASE.rare, PREFERRED_RULE.rare, RETYPED_VERB, UNDONE.common];
        assert_verbs(model, verbs).await;
    }
}

/// One more example for a corrected model.
fn later_line(model: &str) -> String {
    BANNED_RULE.line(model, "Elm", BANNED_RULE.common, 19)
}

/// Asserts that no id was given twice, and that it was the corrections that chose the verbs.
async fn assert_counters_and_undo(model: &Model) {
    assert_eq!(model.examples().await.last().unwrap().id, DELETED[1] + 1);
    assert_eq!(correct(model, Change::BanPhrase("never said".into())).await, 6);
    undo(model, (1..=6).collect()).await;
    assert_verbs(model, FACTS.map(|fact| fact.common)).await;
}

#[tokio::test]
async fn model_files_open_whole_and_stay_so_after_more_learning() {
    for format in formats() {
        let (folder, server) = (copy_of(&fixtures(format), "corrected.tar.gz"), Server::start(""));
        let import = |name: &str| {
            folder.succeed(&format!("models import {name} {name}.model.gz --server {}", server.address));
            server.model(name)
        };
        assert_whole(&import(DRAFT), format, 0).await;
        assert_eq!(server.model(DRAFT).get().await.unwrap().epoch, 0);
        for name in CORRECTED {
            let file = format!("{name}.model.gz");
            assert_whole(&import(name), format, 0).await;
            assert!(server.model(name).get().await.unwrap().epoch > 0);
            server.model(name).delete().await.unwrap();
            folder.succeed(&format!("rules {file}"));
            assert!(folder.read(&file) == fs::read(fixtures(format).join(&file)).unwrap(), "reading must not write");

            fs::write(folder.path("later.jsonl"), later_line(name)).unwrap();
            folder.succeed(&format!("add {file} later.jsonl"));
            folder.succeed(&format!("train --resume {file} --epochs 2"));
            assert_whole(&import(name), format, 1).await;
            assert_counters_and_undo(&server.model(name)).await;
        }
    }
}

#[tokio::test]
async fn data_directories_open_whole_and_stay_so_after_more_learning() {
    for format in formats() {
        let folder = copy_of(&fixtures(format), "corrected.tar.gz");
        let files = || CORRECTED.map(|name| folder.read(&format!("data/{}.redb", hex::encode(name))));
        let (before, mut server) = (files(), folder.serve("--data-dir data"));
        assert_whole(&server.model(DRAFT), format, 0).await;
        assert_eq!(server.model(DRAFT).get().await.unwrap().epoch, 0);
        for name in CORRECTED {
            assert_whole(&server.model(name), format, 0).await;
            assert_repeats_are_known(&server.model(name), 1).await;
        }
        server.shut_down().await;
        assert!(files() == before, "reading must not write");

        let mut server = folder.serve("--data-dir data");
        for model in CORRECTED.map(|name| server.model(name)) {
            model.add(read(model.client(), later_line(&model.name)).await, "").await.unwrap();
            assert_repeats_are_known(&model, 1).await;
        }
        server.process.signal(Signal::KILL);

        let server = folder.serve("--data-dir data");
        for model in CORRECTED.map(|name| server.model(name)) {
            assert_whole(&model, format, 1).await;
            model.train(Some(2)).await.unwrap();
            assert_repeats_are_known(&model, 2).await;
            assert_whole(&model, format, 1).await;
            assert_counters_and_undo(&model).await;
        }
    }
}

#[test]
fn fields_and_approvals_stay_in_force() {
    for format in formats().skip(1) {
        let folder = copy_of(&fixtures(format), "corrected.tar.gz");
        fs::write(folder.path("rows.csv"), "place,dollars\nOak,18\nYew,45\n").unwrap();
        let ran = folder.run(&format!("generate {APPROVED} rows.csv --trust approved"));
        assert_eq!(ran.out, "Oak asks 18 dollars.\n\n");
    }
}

/// Asserts that a server remembers the requests that made a model, and its latest run.
async fn assert_repeats_are_known(model: &Model, run_id: i64) {
    let name = model.name.clone();
    let request = CreateModelRequest { model: name.clone(), request_id: name, ..Default::default() };
    let run = model.client().create_model(request).await.unwrap().into_inner().model.unwrap().run.unwrap();
    assert_eq!((run.id, run.state()), (run_id, RunState::Succeeded));
    let ids = model.add(examples(model.client(), &model.name).await, ADDING).await.unwrap();
    assert_eq!(ids, Vec::from_iter(1..=DELETED[1]));
}
