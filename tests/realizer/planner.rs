//! The planner with a realizer that is up, down or not the right one.

use rustix::process::Signal;
use sentplan::proto::{self, CreateModelRequest, GenerateOptions, OutputForm, Settings, Source};
use tonic::Code;

use crate::realizer::{Realizer, restaurants, with_stand_in};
use crate::support::{Folder, PRICES_CSV, Server, UNSEEN_PLAN, UNSEEN_TEXT, assert_refused, example, plan, prices};

/// Prices as logical forms. Most of them have the verb "costs", and the rest have "charges".
fn corpus() -> String {
    let places = ["Komodo", "Lark", "Fig", "Elm", "Oak", "Ash", "Yew", "Ivy", "Bay"];
    let row = |(index, place): (usize, &str)| {
        let (verb, dollars) = (if index % 3 == 0 { "charges" } else { "costs" }, 20 + index);
        let lf = format!(
            r#"<lf><node id="v" pred="{verb}"><rel name="A"><node id="a" pred="{place}"/></rel>
            <rel name="B"><node id="b" pred="{dollars}"/></rel></node></lf>"#
        );
        let text = format!("{verb} {place} {dollars}.");
        serde_json::json!({"plan": format!("price(place={place}, dollars={dollars})"), "text": text, "lf": lf})
    };
    places.into_iter().enumerate().map(|example| format!("{}\n", row(example))).collect()
}

/// A folder with `models/m.model`, and a realizer that cannot say `lacking`.
fn set_up(lacking: &str, flags: &str) -> (Folder, Realizer) {
    let folder = Folder::with(&[("corpus.jsonl", &corpus()), ("plans", UNSEEN_PLAN), ("grammar", lacking)]);
    std::fs::create_dir(folder.path("models")).unwrap();
    folder.succeed("train corpus.jsonl --out models/m.model");
    let realizer = Realizer::spawn(with_stand_in(&folder, &format!("--grammar g=grammar {flags}")));
    (folder, realizer)
}

fn generate(realizer: &Realizer, flags: &str) -> String {
    format!("generate models/m.model plans --realizer {} {flags}", realizer.server.address)
}

#[tokio::test]
async fn logical_forms_that_cannot_be_realized_are_dropped() {
    let (folder, realizer) = set_up("nothing", "");
    assert_eq!(folder.succeed(&generate(&realizer, "--n-best 2")), "Costs Azuri 18.\tCharges Azuri 18.\n");
    let (folder, realizer) = set_up("costs", "");
    assert_eq!(folder.succeed(&generate(&realizer, "")), "Charges Azuri 18.\n");
    let (folder, realizer) = set_up("Azuri", "");
    folder.fail(&generate(&realizer, ""), &["plans:1", "uncovered: Azuri"]);
}

#[tokio::test]
async fn a_refusal_names_the_flag_to_check() {
    let (folder, realizer) = set_up("nothing", "--read-only-token secret");
    folder.fail(&generate(&realizer, ""), &["--realizer-token"]);
    folder
        .fail(&generate(&realizer, "--realizer-token secret --realizer-grammar h"), &["--realizer-grammar", "only: g"]);
    assert_eq!(folder.succeed(&generate(&realizer, "--realizer-token secret")), "Costs Azuri 18.\n");
    let planner = Server::start("");
    folder.fail(&format!("generate models/m.model plans --realizer {}", planner.address), &["no realizer service"]);
}

#[tokio::test]
async fn without_its_realizer_a_server_still_gives_logical_forms() {
    let (folder, mut realizer) = set_up("nothing", "");
    let server = folder.serve(&format!("--models-dir models --realizer {}", realizer.server.address));
    let model = server.model("m");
    assert_eq!(model.say(UNSEEN_PLAN).await.unwrap(), "Costs Azuri 18.");

    realizer.server.process.signal(Signal::KILL);
    assert_refused(model.say(UNSEEN_PLAN).await, Code::Unavailable, "REALIZER_UNAVAILABLE");
    let options = GenerateOptions { form: OutputForm::LogicalForm.into(), ..Default::default() };
    assert!(model.generate(plan(UNSEEN_PLAN), options).await.unwrap().outputs[0].logical_form.is_some());
    folder.fail(&generate(&realizer, ""), &["cannot use the realizer at", &realizer.server.address]);
    assert!(folder.succeed(&generate(&realizer, "--output lf")).contains(r#"pred="Azuri""#));
}

#[tokio::test]
async fn a_server_parses_texts_only_for_models_that_learn_logical_forms() {
    let Some(realizer) = restaurants("") else { return };
    let server = Server::start(&format!("--realizer {}", realizer.server.address));
    let plain = server.model("plain").trained().await;
    assert!(plain.examples().await.iter().all(|example| example.logical_form.is_none()));

    let model = server.model("parsed");
    let settings = Some(Settings { learn_from: Some(Source::LogicalForm.into()), ..Default::default() });
    let request = CreateModelRequest { model: model.name.clone(), settings, ..Default::default() };
    model.client().create_model(request).await.unwrap();
    let ids = model.add(prices(), "once").await.unwrap();
    assert_eq!(model.add(prices(), "once").await.unwrap(), ids);
    model.train(Some(3)).await.unwrap();
    let output = model.generate(plan(UNSEEN_PLAN), GenerateOptions::default()).await.unwrap().outputs.remove(0);
    assert_eq!(output.text(), UNSEEN_TEXT);
    assert_eq!(output.logical_form.unwrap().dialect(), proto::Dialect::Openccg);

    let status = model.add(vec![example("price(place=Elm, dollars=3)", "Elm wants 3 dollars.")], "").await.unwrap_err();
    assert!(status.message().contains("lacks the words: wants"), "{status}");
}

#[tokio::test]
async fn a_text_that_cannot_be_parsed_is_an_invalid_row() {
    let Some(realizer) = restaurants("") else { return };
    let csv = format!("{PRICES_CSV}\"price(place=Elm, dollars=3)\",Elm wants 3 dollars.\n");
    let folder = Folder::with(&[("c.csv", &csv), ("plans", UNSEEN_PLAN)]);
    let flag = format!("--realizer {}", realizer.server.address);
    folder.fail(&format!("train c.csv --out m {flag}"), &["c.csv:6", "lacks the words: wants", "--skip-invalid"]);
    folder.succeed(&format!("train c.csv --out m {flag} --skip-invalid"));
    assert_eq!(folder.succeed(&format!("generate m plans {flag}")).trim(), UNSEEN_TEXT);
}
