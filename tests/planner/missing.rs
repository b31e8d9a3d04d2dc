//! What the commands tell a user to supply: an example, a word or a field.

use serde_json::{Value, json};

use crate::commands::here_and_on_a_server;
use crate::support::*;

const FLATS: &str = "rooms,price,garden,text
3,290,,A flat with 3 rooms for 290 euros.
4,140,,A flat with 4 rooms for 140 euros.
2,510,yes,A flat with 2 rooms and a garden for 510 euros.
5,370,yes,A flat with 5 rooms and a garden for 370 euros.
";

const CONTRASTS: &str = r#"plan,text
"contrast(price(place=Fig, dollars=37), price(place=Oak, dollars=12))","Fig costs 37 dollars, but Oak costs 12 dollars."
"contrast(price(place=Elm, dollars=31), price(place=Ash, dollars=15))","Elm costs 31 dollars, but Ash costs 15 dollars."
"contrast(price(place=Yew, dollars=33), price(place=Fir, dollars=16))","Yew costs 33 dollars, but Fir costs 16 dollars."
"#;

#[test]
fn a_failure_names_the_column_in_the_way_and_an_example_supplies_what_was_missing() {
    here_and_on_a_server(|folder, flags| {
        folder.write(&[
            ("flats.csv", FLATS),
            ("new.txt", "rooms=3, garden=yes"),
            ("more.csv", "rooms,price,garden,text\n3,,yes,A flat with 3 rooms and a garden.\n"),
        ]);
        folder.succeed(&format!("train flats.csv --fields rooms,price,garden --out m {flags}"));
        let message = "new.txt:1: no wording of Text applies: price is blank";
        folder.fail(&format!("generate m new.txt {flags}"), &[message]);
        assert!(folder.succeed(&format!("gaps m new.txt {flags}")).starts_with(message));
        folder.succeed(&format!("add m more.csv {flags}"));
        assert_eq!(folder.succeed(&format!("generate m new.txt {flags}")), "A flat with 3 rooms and a garden.\n");
    });
}

#[test]
fn of_a_long_plan_only_the_fact_at_fault_is_blamed() {
    let folder = Folder::with(&[("prices.csv", PRICES_CSV), ("new.txt", &format!("{UNSEEN_PLAN}, price(dollars=4)"))]);
    folder.succeed("train prices.csv --out m");
    folder.fail("generate m new.txt", &["new.txt:1: ", "place is blank"]);
    folder.write(&[("new.txt", &format!("{UNSEEN_PLAN}, price(place=Oak, dollars=4)"))]);
    assert_eq!(folder.succeed("generate m new.txt"), format!("{UNSEEN_TEXT} Oak costs 4 dollars.\n"));
}

#[test]
fn a_relation_without_a_word_is_refused() {
    let plan = format!("contrast({UNSEEN_PLAN})");
    let folder = Folder::with(&[("prices.csv", PRICES_CSV), ("contrasts.csv", CONTRASTS), ("new.txt", &plan)]);
    folder.succeed("train prices.csv contrasts.csv --out m");
    folder.fail("generate m new.txt", &["new.txt:1: no wording says contrast"]);
}

#[test]
fn the_entity_table_of_the_gaps_closes_them_once_it_is_filled_in() {
    here_and_on_a_server(|folder, flags| {
        let czech = include_str!("../../examples/czech/train.csv");
        folder.write(&[("czech.csv", czech), ("new.csv", "town,count\nZlín,1\nOstrava,3\nZlín,7\n")]);
        let run = |command: &str| folder.succeed(&format!("{command} {flags}"));
        let train = "train czech.csv --fields town,count --language cs";
        run(&format!("{train} --out m"));
        assert!(run("gaps m new.csv").contains("\nOstrava: locative\nZlín: locative\n"));
        let listed: Value = serde_json::from_str(&run("gaps m new.csv --json")).unwrap();
        assert_eq!(listed["missing_fields"][0], json!({"value": "Ostrava", "field": "locative"}));
        folder.fail(&format!("generate m new.csv {flags}"), &["new.csv:2: ", "\"Zlín\" has no field \"locative\""]);

        let table = run("gaps m new.csv --entity-table");
        assert_eq!(table, "\u{feff}id,locative\r\nOstrava,\r\nZlín,\r\n");
        folder.write(&[("towns.csv", &table.replace("Ostrava,", "Ostrava,Ostravě").replace("Zlín,", "Zlín,Zlíně"))]);
        run(&format!("{train} --entities towns.csv --out filled"));
        assert!(run("generate filled new.csv --max-doubt 0.1").starts_with("V Zlíně je 1 restaurace.\nV Ostravě jsou"));
        assert_eq!(run("gaps filled new.csv --entity-table"), "\u{feff}id\r\n");
    });
}
