//! Saying plans.

use sentplan::proto::plan::Form;
use sentplan::proto::*;
use tonic::Code;

use crate::support::{Server, UNSEEN_PLAN, UNSEEN_TEXT, assert_refused, example, plan};

#[tokio::test]
async fn the_three_forms_of_a_plan_get_one_answer() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let answer = model.generate(plan(UNSEEN_PLAN), Default::default()).await.unwrap();
    assert_eq!((answer.outputs[0].text(), answer.revision), (UNSEEN_TEXT, model.get().await.unwrap().revision));
    let values = answer.outputs[0].values.iter().map(|report| (report.node, report.value.as_str(), report.outcome()));
    assert_eq!(values.collect::<Vec<_>>(), [(2, "Azuri", Outcome::Copied), (3, "18", Outcome::Copied)]);

    let json = Form::Json(r#"{"price": {"place": "Azuri", "dollars": 18}}"#.into());
    let tree = Form::Tree((&sentplan_tree::Tree::parse_plan(UNSEEN_PLAN).unwrap()).into());
    for form in [json, tree] {
        assert_eq!(model.generate(Some(Plan { form: Some(form) }), Default::default()).await.unwrap(), answer);
    }
}

#[tokio::test]
async fn one_bad_plan_does_not_fail_a_batch() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let plans = ["price(place=Azuri", "prise(place=Azuri, dollars=18)", UNSEEN_PLAN];
    let results = model.batch(&plans, Default::default()).await.unwrap().results;
    let [misspelt, unknown] = [0, 1].map(|index| results[index].error.clone().unwrap());
    assert_eq!((misspelt.reason.as_str(), misspelt.metadata["column"].as_str()), ("INVALID_PLAN", "6"));
    assert!(unknown.reason == "UNKNOWN_LABEL" && unknown.metadata["nearest"].contains("\"price\""), "{unknown:?}");
    assert_eq!(results[2].outputs[0].text(), UNSEEN_TEXT);
}

#[tokio::test]
async fn the_best_outputs_are_distinct_and_hold_what_was_asked_for() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let charge = |(place, dollars)| {
        example(&format!("price(place={place}, dollars={dollars})"), &format!("{place} charges {dollars} dollars."))
    };
    model.add([("Oak", 75), ("Elm", 62), ("Ash", 43)].map(charge).into(), "").await.unwrap();
    let options =
        GenerateOptions { n_best: 2, form: OutputForm::Text.into(), include_derivation: true, ..Default::default() };
    let [first, second] = model.generate(plan(UNSEEN_PLAN), options).await.unwrap().outputs.try_into().unwrap();
    assert!(first.text != second.text && first.score >= second.score);
    assert!(first.logical_form.is_none() && first.derivation.is_some());
}

#[tokio::test]
async fn a_strict_request_leaves_out_only_what_was_declared_silent() {
    let server = Server::start("");
    let model = server.model("m");
    model.create().await.unwrap();
    let names = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu"].into_iter().enumerate();
    let examples =
        names.map(|(n, name)| example(&format!("greet(name={name}, desk=d{})", n % 2), &format!("Hello, {name}.")));
    model.add(examples.collect(), "").await.unwrap();
    model.train(None).await.unwrap();

    let strict = GenerateOptions { strict: true, guess: true, ..Default::default() };
    let greeting = || plan("greet(name=Max, desk=d1)");
    let lenient = model.generate(greeting(), Default::default()).await.unwrap();
    assert_eq!(lenient.outputs[0].values[1].outcome(), Outcome::Silent);
    assert_refused(model.generate(greeting(), strict.clone()).await, Code::InvalidArgument, "NOT_STRICT");
    assert_refused(
        model.generate(plan("wave(name=Max)"), strict.clone()).await,
        Code::InvalidArgument,
        "UNKNOWN_LABEL",
    );

    let settings =
        Some(Settings { label_modes: [("desk".into(), LabelMode::Silent.into())].into(), ..Default::default() });
    server.client().update_model(UpdateModelRequest { model: "m".into(), settings }).await.unwrap();
    assert_eq!(model.generate(greeting(), strict).await.unwrap().outputs[0].text(), "Hello, Max.");
}
