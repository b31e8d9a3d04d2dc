//! Explaining and correcting, over the wire and with the commands.

use sentplan::proto::correction::Change;
use sentplan::proto::preview_request::After;
use sentplan::proto::*;
use serde_json::Value;
use tonic::{Code, Status};

use crate::commands::here_and_on_a_server;
use crate::support::{Model, *};

const CORRECTED: &str = "A meal at Azuri is 18 dollars.";

fn right_text() -> Correction {
    let change = Change::Say(example("price(place=Oak, dollars=7)", "A meal at Oak is 7 dollars."));
    Correction { change: Some(change), ..Default::default() }
}

async fn correct(
    model: &Model,
    correction: Correction,
    expected_revision: i64,
) -> Result<AddCorrectionResponse, Status> {
    let request = AddCorrectionRequest { model: model.name.clone(), correction: Some(correction), expected_revision };
    Ok(model.client().add_correction(request).await?.into_inner())
}

#[tokio::test]
async fn a_previewed_correction_outlives_training_a_crash_and_a_copy_until_it_is_undone() {
    let folder = Folder::with(&[]);
    let server = folder.serve("--data-dir data");
    let model = server.model("m").trained().await;
    model.add(vec![greeting()], "").await.unwrap();

    let inputs = ["greet(name=Bo)", UNSEEN_PLAN].map(|it| GenerateInput { plan: plan(it), ..Default::default() });
    let after = Some(After::Correction(right_text()));
    let request = PreviewRequest { model: "m".into(), after, inputs: inputs.into(), options: None };
    let preview = model.client().preview(request).await.unwrap().into_inner();
    let [change] = &preview.changes[..] else { panic!("{preview:?}") };
    assert_eq!((change.index, change.after.as_ref().unwrap().outputs[0].text()), (1, CORRECTED));
    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);

    assert_refused(correct(&model, right_text(), preview.revision - 1).await, Code::Aborted, "REVISION_CHANGED");
    let added = correct(&model, right_text(), preview.revision).await.unwrap();
    assert_eq!(correct(&model, right_text(), preview.revision).await.unwrap(), added);
    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), CORRECTED);
    drop(server);

    let server = folder.serve("--data-dir data");
    assert_eq!(server.model("m").say(UNSEEN_PLAN).await.unwrap(), CORRECTED);
    let request = CopyModelRequest { model: "m".into(), new_model: "copy".into(), ..Default::default() };
    server.client().copy_model(request).await.unwrap();
    let copy = server.model("copy");
    copy.train(Some(2)).await.unwrap();
    assert_eq!(copy.say(UNSEEN_PLAN).await.unwrap(), CORRECTED);

    let request = DeleteCorrectionsRequest { model: "copy".into(), ids: vec![1, 2, -1] };
    assert_eq!(copy.client().delete_corrections(request).await.unwrap().into_inner().deleted_ids, [1]);
    assert_eq!(copy.say(UNSEEN_PLAN).await.unwrap(), UNSEEN_TEXT);
    assert_eq!(correct(&copy, right_text(), 0).await.unwrap().correction.unwrap().id, 2);
}

#[tokio::test]
async fn bad_corrections_are_refused_with_a_reason() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let cases = [
        (Some(Change::Say(example(UNSEEN_PLAN, "Azuri is cheap."))), Code::FailedPrecondition, "CORRECTION_REFUSED"),
        (Some(Change::BanPhrase("costs".into())), Code::FailedPrecondition, "CORRECTION_REFUSED"),
        (Some(Change::Say(example("price(", "Cheap."))), Code::InvalidArgument, "INVALID_PLAN"),
        (Some(Change::BanRule("0123456789abcdef".into())), Code::NotFound, "RULE_NOT_FOUND"),
        (Some(Change::PreferRule("costs".into())), Code::InvalidArgument, "INVALID_ARGUMENT"),
        (None, Code::InvalidArgument, "INVALID_ARGUMENT"),
    ];
    for (change, code, reason) in cases {
        assert_refused(correct(&model, Correction { change, ..Default::default() }, 0).await, code, reason);
    }
}

#[tokio::test]
async fn pages_of_rules_hold_each_rule_once() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    model.add(vec![greeting(), example("part(name=Ada)", "Goodbye now, Ada.")], "").await.unwrap();
    let mut client = model.client();
    let mut request = ListRulesRequest { model: "m".into(), ..Default::default() };
    let all = client.list_rules(request.clone()).await.unwrap().into_inner().rules;
    request.page_size = 2;
    for expected in all.chunks(2) {
        let page = client.list_rules(request.clone()).await.unwrap().into_inner();
        assert_eq!((&page.rules[..], page.total_size), (expected, all.len() as i32));
        request.page_token = page.next_page_token;
    }
    assert!(all.len() > 2 && request.page_token.is_empty());
}

#[test]
fn a_word_is_traced_to_its_rule_which_is_then_banned() {
    here_and_on_a_server(|folder, flags| {
        let run = |command: &str| folder.succeed(&format!("{command} {flags}"));
        let more = PRICES_CSV.replace("costs", "charges");
        std::fs::write(folder.path("more.csv"), more).unwrap();
        run("train prices.csv prices.csv prices.csv more.csv --out m --epochs 3");
        let drawn = run("explain m one.txt");
        assert!([UNSEEN_TEXT, "“costs”", "prices.csv:2"].iter().all(|it| drawn.contains(it)), "{drawn}");

        let explained: Value = serde_json::from_str(&run("explain m one.txt --json")).unwrap();
        let (output, span) = (&explained["outputs"][0], &explained["outputs"][0]["spans"][1]);
        assert_eq!((&span["text"], &span["start"]), (&"costs".into(), &6.into()));
        let id = output["steps"][span["step"].as_u64().unwrap() as usize]["rule_id"].as_str().unwrap();
        assert!(run("rules m --words costs").contains(id) && !run("rules m --words charges").contains(id));
        assert!(run(&format!("rules m --id {id}")).contains("Komodo costs 29 dollars."));

        // The rival is rare, and nothing tells that it means the same, so it is doubted.
        let preview = run(&format!("preview m one.txt --ban-rule {id} --max-doubt 1"));
        assert!(preview.contains(&format!("- {UNSEEN_TEXT}\n+ Azuri charges 18 dollars.")), "{preview}");
        run(&format!("correct m --ban-rule {id}"));
        run("train --resume m --epochs 2");
        assert_eq!(run("generate m one.txt --max-doubt 1"), "Azuri charges 18 dollars.\n");
        assert!(run("correct m --list").contains(id));
        let exported: Value = serde_json::from_str(&run("export m --format json")).unwrap();
        assert_eq!(exported["corrections"][0]["ban_rule"], id);
        let irtg = run("export m --format alto");
        assert!(irtg.contains("'charges'") && !irtg.contains("'costs'"), "{irtg}");

        folder.fail(&format!("correct m --undo 1,2 {flags}"), &["no correction 2"]);
        run("correct m --undo 1");
        assert_eq!(run("generate m one.txt").trim_end(), UNSEEN_TEXT);
    });
}

#[test]
fn a_text_for_a_picked_plan_closes_its_gap() {
    here_and_on_a_server(|folder, flags| {
        let run = |command: &str| folder.succeed(&format!("{command} {flags}"));
        run("train prices.csv --out old --epochs 3");
        run("train prices.csv greetings.csv --out new --epochs 3");
        folder.fail(&format!("gaps old plans.txt {flags}"), &["plans.txt:2"]);
        std::fs::write(folder.path("plans.txt"), format!("{UNSEEN_PLAN}\ngreet(name=Bo)\n")).unwrap();
        let gaps = run("gaps old plans.txt");
        assert!(gaps.starts_with("plans.txt:2: unknown label") && gaps.ends_with("most:\ngreet(name=Bo)\n"), "{gaps}");
        assert!(run("gaps new plans.txt").contains("0 cannot be said"));
        assert!(
            run("preview old plans.txt --against new").contains("+ Hello there, Bo.\n\n1 of 2 plans would change.")
        );
    });
}
