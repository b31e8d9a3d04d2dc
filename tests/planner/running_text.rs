//! Paragraphs, languages and spreadsheets, through the command line.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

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
    folder.fail("generate m formless.csv --fields town,count", &["formless.csv:2", "locative"]);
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

/// A pronoun is read as a person would: it is about the place that was named last.
#[test]
fn a_pronoun_is_used_across_plans_only_for_the_place_that_was_named_last() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let facts = Vec::from_iter(
        (0..200).map(|number| (["Ash", "Elm"][random.random_range(0..2)], ["food", "decor", "service"][number % 3])),
    );
    let plans = String::from_iter(facts.iter().map(|(place, what)| format!("{what}(place={place}, level=good)\n")));
    let train = include_str!("../../examples/restaurants/train.jsonl");
    let folder = Folder::with(&[("train.jsonl", train), ("plans.txt", &plans)]);
    folder.succeed("train train.jsonl --learn-from text --out m");

    let (mut named, mut pronouns) = ("", 0);
    let texts = folder.succeed("generate m plans.txt --running-text");
    for (text, (place, _)) in texts.lines().zip(&facts) {
        match ["Ash", "Elm"].into_iter().find(|name| text.contains(name)) {
            Some(name) => named = name,
            None => pronouns += 1,
        }
        assert_eq!(named, *place, "{text}");
    }
    let chances = facts.windows(2).filter(|pair| pair[0].0 == pair[1].0).count();
    assert!(2 * pronouns > chances, "only {pronouns} pronouns for {chances} repeated places");
    let plain = folder.succeed("generate m plans.txt --running-text --no-pronouns");
    assert!(plain.lines().zip(&facts).all(|(text, (place, _))| text.contains(place)), "{plain}");
}
