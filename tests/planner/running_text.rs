//! Paragraphs, languages and spreadsheets, through the command line.

use crate::support::*;

const CZECH: &str = include_str!("../../examples/czech/train.csv");

#[test]
fn counts_and_places_take_their_czech_forms() {
    let unseen = include_str!("../../examples/czech/unseen.csv");
    let folder =
        Folder::with(&[("train.csv", CZECH), ("unseen.csv", unseen), ("formless.csv", "town,count\nZlín,7\n")]);
    folder.fail("train train.csv --fields town,count --language čeština --out m", &["language", "čeština"]);
    folder.succeed("train train.csv --fields town,count --language cs --out m");
    assert_eq!(
        folder.succeed("generate m unseen.csv --fields town,count"),
        "V Olomouci je 1 restaurace.\nV Olomouci jsou 3 restaurace.\nV Olomouci je 7 restaurací.\n"
    );
    assert!(folder.run("generate m formless.csv --fields town,count").err.contains("an inflected form is missing"));
    folder.fail("generate m formless.csv --fields town,count --strict", &["formless.csv:2"]);
}

#[test]
fn each_plan_of_a_running_text_goes_on_from_the_last_that_was_said() {
    let server = Server::start("");
    for flags in [String::new(), format!("--server {}", server.address)] {
        let train = include_str!("../../examples/reports/news.csv");
        let plans = "hire(company=Quill, staff=40)\nsink(company=Yarrow)\nopen(company=Quill, city=Oslo)\n";
        let folder = Folder::with(&[("news.csv", train), ("plans.txt", plans)]);
        folder.succeed(&format!("train news.csv --out m {flags}"));
        let last =
            |more| folder.run(&format!("generate m plans.txt {flags} {more}")).out.lines().nth(2).map(str::to_owned);
        assert!(last("--running-text").unwrap().starts_with("It "));
        assert!(last("--running-text --no-pronouns").unwrap().starts_with("Quill "));
        assert!(last("").unwrap().starts_with("Quill "));
    }
}
