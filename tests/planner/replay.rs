//! What training, adding and checking tell of how the model says its own examples, and what training keeps.

use std::time::Duration;

use sentplan::proto::*;
use serde_json::Value;

use crate::commands::here_and_on_a_server;
use crate::support::*;

const MOEBEL: &str = include_str!("../../examples/sheets/moebel/train.csv");

/// Rows of places and prices, each with the text that `text` makes of its number, place and price.
fn sheet(rows: std::ops::Range<usize>, text: impl Fn(usize, &str, usize) -> String) -> String {
    let row = |row: usize| {
        let (place, dollars) = (format!("Inn{}", char::from(b'a' + (row % 26) as u8)), 11 + row * 37 % 89);
        format!("{place},{dollars},{}\n", text(row, &place, dollars))
    };
    format!("place,dollars,text\n{}", String::from_iter(rows.map(row)))
}

#[test]
fn training_tells_how_held_out_rows_came_out_and_which_choices_nothing_explains() {
    here_and_on_a_server(|folder, flags| {
        let verb = |row: usize| if (row * row / 3).is_multiple_of(2) { "beats" } else { "misses" };
        let rows =
            sheet(0..24, |row, place, dollars| format!("At {dollars} dollars {place} {} its target.", verb(row)));
        folder.write(&[("sheet.csv", &rows)]);
        let summary = folder.succeed(&format!("train sheet.csv --out m {flags}"));
        assert_has(
            &summary,
            &["Of 24 held-out rows: ", " refused, 0 wrong.", "Nothing explains 1 choice", "beats", "misses"],
        );
        assert!(summary.lines().count() <= 10, "{summary}");
    });
}

#[test]
fn check_fails_if_the_model_would_contradict_an_example() {
    here_and_on_a_server(|folder, flags| {
        let slip =
            |row, place: &str, dollars| format!("{place} costs {} dollars.", if row == 7 { 500 } else { dollars });
        folder.write(&[("sound.csv", &sheet(0..7, slip)), ("slip.csv", &sheet(0..20, slip))]);
        folder.succeed(&format!("check sound.csv {flags}"));
        let ran = folder.run(&format!("check slip.csv {flags}"));
        assert_has(&ran.out, &["Said otherwise than in the examples: 1 row\n  slip.csv:9: ", "500"]);
        assert!(!ran.succeeded && ran.err.contains("would contradict 1 example"), "{}", ran.err);
    });
}

#[test]
fn adding_names_the_rows_that_it_made_worse() {
    here_and_on_a_server(|folder, flags| {
        let plain = |_, place: &str, dollars| format!("{place} costs {dollars} dollars.");
        let rounded = |_, place: &str, dollars| format!("{place} costs {} dollars.", (dollars + 5) / 10 * 10);
        folder.write(&[("first.csv", &sheet(0..3, plain)), ("more.csv", &sheet(3..6, plain))]);
        folder.write(&[("rounded.csv", &sheet(6..66, rounded))]);
        folder.succeed(&format!("train first.csv --out m {flags}"));
        assert!(!folder.succeed(&format!("add m more.csv {flags}")).contains("Made worse"));
        assert_has(&folder.succeed(&format!("add m rounded.csv {flags}")), &["Made worse: ", "\n  first.csv:3: "]);
    });
}

#[test]
fn figures_of_another_language_stop_training_and_leave_no_model() {
    here_and_on_a_server(|folder, flags| {
        folder.write(&[("moebel.csv", MOEBEL)]);
        for command in ["train moebel.csv --out m", "check moebel.csv"] {
            folder.fail(&format!("{command} {flags}"), &["--language de"]);
        }
        folder.fail(&format!("models show m {flags}"), &["model"]);
        folder.succeed(&format!("train moebel.csv --language de --out m {flags}"));
    });
}

#[test]
fn evaluation_counts_the_figures_and_words_that_a_reference_lacks() {
    here_and_on_a_server(|folder, flags| {
        let test =
            "place,dollars,text\nOak,7,Oak costs 7 dollars.\nElm,8,Elm costs 9 dollars.\nAsh,5,Ash is 5 dollars.\n";
        folder.write(&[("sheet.csv", PRICES_SHEET), ("test.csv", test)]);
        folder.succeed(&format!("train sheet.csv --out m {flags}"));
        let scores: Value =
            serde_json::from_str(&folder.succeed(&format!("evaluate m test.csv --json {flags}"))).unwrap();
        assert_eq!(["exact_count", "added_figure_count", "added_word_count"].map(|name| &scores[name]), [1, 1, 1]);
        assert_has(&folder.succeed(&format!("evaluate m test.csv {flags}")), &["added      8\n", "added      costs\n"]);
    });
}

#[test]
fn training_over_a_model_keeps_its_approvals_corrections_and_entities() {
    let names = "id,text\nAzuri,Azuri Bar\n";
    let folder = Folder::with(&[("sheet.csv", PRICES_SHEET), ("rows.csv", ROWS), ("names.csv", names)]);
    folder.write(&[("other.csv", &PRICES_SHEET.replace("costs", "charges")), ("genders.csv", "id,gender\nAzuri,f\n")]);
    folder.succeed("train sheet.csv --entities names.csv --out m");
    folder.succeed("rules m --out m.toml");
    folder.succeed("rules m --apply m.toml");
    folder.succeed("correct m --ban-phrase cheap");
    assert_has(&folder.succeed("train other.csv --entities genders.csv --out m"), &["Kept the user's rules"]);
    assert!(folder.succeed("generate m rows.csv --trust approved").starts_with("Azuri Bar costs 18 dollars."));
    assert_has(&folder.succeed("generate m rows.csv --n-best 2"), &["\tAzuri Bar charges 18 dollars."]);
    assert_has(&folder.succeed("correct m --list"), &["cheap"]);
}

#[tokio::test]
async fn entities_are_replaced_unless_their_fields_are_to_be_merged() {
    let server = Server::start("");
    let model = server.model("m").trained().await;
    let put = async |name: &str, merge_fields| {
        let entities =
            vec![Entity { value: "Oak".into(), fields: vec![Field { name: name.into(), value: "x".into() }] }];
        model.client().put_entities(PutEntitiesRequest { model: "m".into(), entities, merge_fields }).await.unwrap();
        let listed =
            model.client().list_entities(ListEntitiesRequest { model: "m".into(), ..Default::default() }).await;
        Vec::from_iter(listed.unwrap().into_inner().entities.remove(0).fields.into_iter().map(|field| field.name))
    };
    assert_eq!(put("class", false).await, ["class"]);
    assert_eq!(put("gender", true).await, ["class", "gender"]);
    assert_eq!(put("plural", false).await, ["plural"]);
}

#[tokio::test]
async fn a_deadline_stops_a_check() {
    let server = Server::start("--log sentplan=debug");
    let examples = Vec::from_iter((0..20_000).map(|row| price(&format!("Inn{row}"), row)));
    let is_abandoned = async || {
        let part = CheckExamplesRequest { examples: examples.clone(), ..Default::default() };
        let mut request = tonic::Request::new(tokio_stream::once(part));
        request.set_timeout(Duration::from_secs(1));
        let _ = server.client().check_examples(request).await;
        server.log().contains("check abandoned")
    };
    eventually("the check is abandoned", is_abandoned).await;
}
