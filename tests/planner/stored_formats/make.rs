//! Makes the fixtures of a format, for `scripts/make-fixtures`.

use std::process::Command;
use std::{env, fs};

use futures_util::TryStreamExt;
use prost::Message;
use rustix::process::Signal;
use sentplan::proto::correction::Change;
use sentplan::proto::*;
use sentplan_store::ModelFile;

use super::sample::{self, *};
use super::{correct, corrections, fixtures, format_of, reviewed, undo};
use crate::support::{Folder, Model, Server};

async fn export(model: &Model) -> Vec<u8> {
    let parts = model.client().export_model(ExportModelRequest { model: model.name.clone() }).await.unwrap();
    parts.into_inner().map_ok(|part| part.chunk).try_concat().await.unwrap()
}

async fn fill(model: &Model, format: u32) {
    let (name, settings) = (model.name.clone(), Some(settings(&model.name, format)));
    let request = CreateModelRequest { model: name.clone(), settings, request_id: name.clone() };
    model.client().create_model(request).await.unwrap();
    model
        .client()
        .put_entities(PutEntitiesRequest { model: name, entities: entities(), ..Default::default() })
        .await
        .unwrap();
    model.add(examples(model.client(), &model.name).await, ADDING).await.unwrap();
}

/// The id of the largest rule that writes this word.
async fn rule_with(model: &Model, word: &str) -> String {
    let request = ListRulesRequest { model: model.name.clone(), words: word.into(), ..Default::default() };
    let rules = model.client().list_rules(request).await.unwrap().into_inner().rules;
    let learned = rules.into_iter().filter(|rule| rule.origin() == RuleOrigin::Learned);
    learned.max_by_key(|rule| (rule.example_count, rule.template.len())).unwrap().id
}

async fn train_and_correct(model: &Model) {
    model.remove(DELETED.into()).await.unwrap();
    model.train(None).await.unwrap();
    let retyped = sample::read(model.client(), RETYPED.line(&model.name, "Oak", RETYPED_VERB, 45)).await.remove(0);
    correct(model, Change::Say(retyped)).await;
    correct(model, Change::BanRule(rule_with(model, BANNED_RULE.common).await)).await;
    correct(model, Change::BanPhrase(BANNED_PHRASE.common.into())).await;
    correct(model, Change::PreferRule(rule_with(model, PREFERRED_RULE.rare).await)).await;
    let last = correct(model, Change::BanPhrase(UNDONE.common.into())).await;
    undo(model, vec![last]).await;
}

/// A model of a spreadsheet, whose one sentence a reviewer has reworded and approved under a condition.
fn approved_model() -> Vec<u8> {
    let folder =
        Folder::with(&[("rows.csv", "place,dollars,text\nAsh,9,Ash costs 9 dollars.\nElm,40,Elm costs 40 dollars.\n")]);
    folder.succeed(&format!("train rows.csv --fields place,dollars --out {APPROVED}"));
    folder.succeed(&format!("review {APPROVED} --out patterns.csv"));
    let listed = String::from_utf8(folder.read("patterns.csv")).unwrap();
    let judged =
        listed.trim_end().replace("costs {dollars} {DollarOrDollars}.,", "asks {dollars} dollars.,dollars < 30")
            + "approve\n";
    fs::write(folder.path("patterns.csv"), judged).unwrap();
    folder.succeed(&format!("review {APPROVED} --apply patterns.csv"));
    folder.read(APPROVED)
}

#[tokio::test]
#[ignore = "it writes to tests/fixtures: run scripts/make-fixtures"]
async fn make_fixtures() {
    let scratch = Folder::with(&[]);
    let mut command = Command::new(env::var("SENTPLAN_BINARY").unwrap_or(env!("CARGO_BIN_EXE_sentplan").into()));
    command.env_clear().args(["serve", "--data-dir"]).arg(scratch.path("data"));
    let mut server = Server::spawn(command);

    let probe = server.model("probe");
    probe.create().await.unwrap();
    let format = format_of(&export(&probe).await);
    probe.delete().await.unwrap();
    let folder = fixtures(format);
    let may_write = !folder.join("corrected.tar.gz").exists() || env::var_os("REPLACE_FIXTURES").is_some();
    assert!(may_write, "{} is made: raise the version, or pass --replace if it is not released", folder.display());
    fs::create_dir_all(&folder).unwrap();

    for name in CORRECTED.into_iter().chain([DRAFT]) {
        let model = server.model(name);
        fill(&model, format).await;
        if name != DRAFT {
            train_and_correct(&model).await;
            fs::write(folder.join(format!("{name}.corrections.binpb")), corrections(&model).await.encode_to_vec())
                .unwrap();
        }
        ModelFile::from_bytes(export(&model).await).unwrap().write(&folder.join(format!("{name}.model.gz"))).unwrap();
    }
    fs::write(folder.join(APPROVED), approved_model()).unwrap();
    reviewed::keep_with_texts(&folder);
    // The corrections are then newer than the last checkpoint, and the files need repair.
    server.process.signal(Signal::KILL);
    let mut tar = Command::new("tar");
    tar.arg("-czf").arg(folder.join("corrected.tar.gz")).arg("data").current_dir(scratch.path(""));
    assert!(tar.status().unwrap().success());
}
