//! The commands, on files and with `--server`.

use std::fs::File;
use std::net::TcpListener;

use serde_json::Value;

use crate::support::*;

const GREETINGS: &str = "plan,text\ngreet(name=Ada),\"Hello there, Ada.\"\n";

fn folder() -> Folder {
    let faulty = format!("{PRICES_CSV}price(place=Dojo,Dojo is cheap.\n");
    let test =
        "plan,text\n\"price(place=Azuri, dollars=18)\",Azuri costs 18 dollars.\nprise(place=Dojo),Dojo is cheap.\n";
    Folder::with(&[
        ("prices.csv", PRICES_CSV),
        ("faulty.csv", &faulty),
        ("greetings.csv", GREETINGS),
        ("test.csv", test),
        ("plans.txt", &format!("{UNSEEN_PLAN}\nprice(place=\ngreet(name=Ada)\n{UNSEEN_PLAN}\n")),
        ("one.txt", UNSEEN_PLAN),
    ])
}

/// Has a check run on model files, and again on a server. It gets the flags to add to each command.
pub fn here_and_on_a_server(check: impl Fn(&Folder, &str)) {
    check(&folder(), "");
    let server = Server::start("");
    check(&folder(), &format!("--server {}", server.address));
}

#[test]
fn a_plan_that_fails_keeps_its_line_until_an_example_is_added() {
    here_and_on_a_server(|folder, flags| {
        let summary = folder.succeed(&format!("train prices.csv --out m --epochs 3 {flags}"));
        assert!(summary.contains("from 4 examples") && summary.contains("epoch 3"), "{summary}");
        let ran = folder.run(&format!("generate m plans.txt {flags}"));
        assert_eq!((ran.succeeded, ran.out), (false, format!("{UNSEEN_TEXT}\n\n\n{UNSEEN_TEXT}\n")));
        for part in ["plans.txt:2:", "plans.txt:3:", "greet", "2 of 4 plans failed"] {
            assert!(ran.err.contains(part), "{}", ran.err);
        }

        assert!(folder.succeed(&format!("add m greetings.csv {flags}")).contains("Added 1 example. m has 5 examples"));
        assert_eq!(folder.run(&format!("generate m plans.txt {flags}")).out.lines().nth(2), Some("Hello there, Ada."));
        assert!(folder.succeed(&format!("train --resume m --epochs 2 {flags}")).contains("epoch 5"));
    });
}

#[test]
fn a_bad_row_stops_training_unless_it_may_be_passed_over() {
    here_and_on_a_server(|folder, flags| {
        folder.fail(&format!("train faulty.csv --out m {flags}"), &["faulty.csv:6:6", "--skip-invalid"]);
        folder.fail(&format!("train prices.csv --out m --learn-from lf {flags}"), &["prices.csv:2", "4 invalid rows"]);
        folder.fail(&format!("generate m one.txt {flags}"), &["model"]);
        let ran = folder.run(&format!("train faulty.csv --out m --skip-invalid {flags}"));
        assert!(ran.succeeded && ran.err.contains("passed over 1 invalid row"), "{}", ran.err);
    });
}

#[test]
fn evaluation_counts_a_failed_plan_against_the_model() {
    here_and_on_a_server(|folder, flags| {
        folder.succeed(&format!("train prices.csv --out m {flags}"));
        let scores = |arguments| {
            serde_json::from_str::<Value>(&folder.succeed(&format!("evaluate m {arguments} --json {flags}"))).unwrap()
        };
        let test = scores("test.csv");
        assert_eq!([&test["plan_count"], &test["answered_count"], &test["value_count"]], [2, 1, 3]);
        // Five tokens, all right, against references of nine.
        assert!((test["bleu"].as_f64().unwrap() - 100.0 * f64::exp(1.0 - 9.0 / 5.0)).abs() < 1e-9, "{test}");
        assert_eq!(test["worst"][0]["source"], "test.csv:3");

        let held_out = scores("--hold-out 0.25");
        assert!(held_out["plan_count"] == 1 && held_out["bleu"] == 100.0, "{held_out}");
        assert!(folder.succeed(&format!("evaluate m test.csv {flags}")).contains("1 of 2 (50.0%)"));
    });
}

#[test]
fn a_held_out_plan_is_not_learned() {
    let folder = Folder::with(&[("odd.csv", "plan,text\nopen(),We are open.\nopen(),We open.\nshut(),We are shut.\n")]);
    folder.succeed("train odd.csv --out m");
    assert!(folder.succeed("evaluate m --hold-out 0.5").contains("0 of 1"));
}

#[test]
fn plans_come_from_standard_input_and_json_tells_what_was_said() {
    let folder = folder();
    folder.succeed("train prices.csv --out m");
    let plans = File::open(folder.path("one.txt")).unwrap();
    let printed = folder.command("generate m - --output json").stdin(plans).output().unwrap().stdout;
    let output = &serde_json::from_slice::<Value>(&printed).unwrap()["outputs"][0];
    assert_eq!(output["text"], UNSEEN_TEXT);
    assert_eq!(output["values"][0], serde_json::json!({"label": "place", "value": "Azuri", "outcome": "copied"}));
    assert_eq!(output["lf"], folder.succeed("generate m one.txt --output lf").trim_end());
}

#[test]
fn a_guess_is_flagged() {
    let folder = Folder::with(&[("prices.csv", PRICES_CSV), ("plans.txt", "height(place=Azuri, metres=12)")]);
    folder.succeed("train prices.csv --out m");
    let ran = folder.run("generate m plans.txt --guess");
    assert!(ran.succeeded && ran.out.contains("12"), "{}", ran.err);
    assert!(ran.err.contains("plans.txt:1: warning: guessed"), "{}", ran.err);
}

#[test]
fn check_tells_what_was_understood() {
    let folder = folder();
    let report = folder.succeed("check prices.csv greetings.csv");
    let rows: Vec<_> = report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert!(rows.contains(&"place copied 4".into()), "{report}");
    assert!(rows.contains(&"name copied 1 too few examples".into()), "{report}");
    let ran = folder.run("check faulty.csv --silent plase");
    assert!(!ran.succeeded && ran.out.contains("faulty.csv:6:6") && ran.err.contains("\"plase\""), "{}", ran.err);
}

#[test]
fn models_are_managed_from_the_command_line() {
    let (folder, server) = (folder(), Server::start(""));
    let remotely = |arguments: &str| folder.succeed(&format!("{arguments} --server {}", server.address));
    folder.succeed("train prices.csv --out local.model");
    remotely("models import first local.model");
    remotely("models copy first second");
    remotely("models export second back.model");
    remotely("models update second --silent dollars");
    assert!(remotely("models show second").contains("silent"));
    assert!(!folder.succeed("models show back.model").contains("silent"));
    assert_eq!(folder.succeed("generate back.model one.txt").trim_end(), UNSEEN_TEXT);
    folder.fail(&format!("train prices.csv --out first --server {}", server.address), &["already", "--resume"]);
    remotely("models delete first");
    let listed = remotely("models");
    assert_eq!(listed.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(), ["MODEL", "second"]);
}

#[test]
fn a_server_that_hangs_up_is_reported_plainly() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    folder().fail(&format!("models --server {address}"), &["cannot talk to the server"]);
}

#[test]
fn the_demo_says_unseen_names() {
    let shown = folder().succeed("demo");
    let lines = |kind| shown.lines().filter_map(move |line: &str| line.trim().strip_prefix(kind));
    assert_eq!((lines("plan ").count(), lines("text ").count()), (6, 6));
    for (plan, text) in lines("plan ").zip(lines("text ")) {
        let place = plan.split("place=").nth(1).unwrap().split([',', ')']).next().unwrap();
        assert!(text.contains(place), "{plan}: {text}");
    }
}

#[test]
fn completions_know_the_flags() {
    assert!(folder().succeed("completions bash").contains("--hold-out"));
}
