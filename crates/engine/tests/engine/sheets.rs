//! `examples/sheets`, checked against the texts that come with the test rows.

use std::collections::BTreeSet;

use sentplan_formats::Layout;
use sentplan_rules::{GenerateError, Grammar, Options, Outcome, Probability, Trust};
use sentplan_tree::Example;

use crate::support::*;

/// A sheet's language, and the words of which a text has at most one group. Bars part the words of a group.
const SHEETS: [(&str, &str, &[&[&str]]); 7] = [
    (
        "earnings",
        "en-US",
        &[
            &["revenue rose|revenue surged|edged up", "revenue fell|revenue plunged|edged down", "flat"],
            &["beat |beating|narrower", "missed|missing|short of|wider", "matched|matching"],
            &["raised its", "cut its", "kept its|maintained its"],
        ],
    ),
    ("bank", "en-GB", &[&["balance rose", "balance fell"], &["one payment", "no payments", " payments"]]),
    ("cars", "en-GB", &[&["one owner", " owners"]]),
    ("basketball", "en-US", &[&[" edge", " rout"], &["at home|visiting", "on the road|the host"]]),
    (
        "moebel",
        "de-DE",
        &[&[" er |Er | ihn ", " es |Es ", " sie "], &["montiert|aufgebaut|nicht nötig", "selbst|Selbst|zerlegt"]],
    ),
    ("recettes", "fr-FR", &[&["Il | il ", "Elle | elle ", "Ils | ils ", "Elles | elles "]]),
    ("parcels", "en-GB", &[&["sooner|earl|ahead of", "late|delay", "on time|as scheduled"]]),
];

pub fn rows(sheet: &str, file: &str) -> Vec<Example> {
    let path = format!("{}/../../examples/sheets/{sheet}/{file}", env!("CARGO_MANIFEST_DIR"));
    let content = std::fs::read_to_string(&path).unwrap();
    let fields = content.lines().next().unwrap().split(',').filter(|title| *title != "text" && !title.contains('.'));
    let records = Layout::with_fields(Vec::from_iter(fields)).read_corpus(path).unwrap().into_records().unwrap();
    records.into_iter().map(|record| record.example).collect()
}

pub fn trained(sheet: &str, language: &str, count: usize) -> Grammar {
    learner(rows(sheet, "train.csv").into_iter().take(count).collect(), in_language(language)).grammar()
}

fn figures(text: &str) -> BTreeSet<&str> {
    let runs = text.split(|it: char| !it.is_ascii_digit() && !".,".contains(it)).map(|it| it.trim_matches(['.', ',']));
    runs.filter(|figure| !figure.is_empty()).collect()
}

/// The figures of a text that are neither in the row's own text, nor in a cell, nor the difference of two cells.
fn false_figures<'a>(row: &Example, text: &'a str) -> Vec<&'a str> {
    let cells = || row.plan.descendants().flat_map(|cell| figures(&cell.label)).filter_map(|it| it.parse::<f64>().ok());
    let is_known = |number: f64| cells().any(|a| a == number || cells().any(|b| (a - b - number).abs() < 1e-6));
    let own = figures(row.text.as_ref().unwrap());
    figures(text)
        .into_iter()
        .filter(|it| !own.contains(it) && !it.replace(',', "").parse().is_ok_and(is_known))
        .collect()
}

#[test]
fn unseen_rows_get_true_texts_and_most_of_them_little_doubt() {
    let (mut wrong, mut doubted, mut refused) = (Vec::new(), 0, 0);
    let careful = options(|it| it.max_doubt = Probability::new(0.1));
    for (sheet, language, opposites) in SHEETS {
        let grammar = trained(sheet, language, 60);
        for row in rows(sheet, "test.csv") {
            let Ok(mut outputs) = grammar.generate(&row.plan, &row.context, &Options::default()) else {
                refused += 1;
                continue;
            };
            let (text, reference) = (outputs.remove(0).text.unwrap(), row.text.as_ref().unwrap());
            let contradicts = |groups: &&[&str]| {
                let group = |text: &str| groups.iter().position(|group| group.split('|').any(|it| text.contains(it)));
                group(&text).zip(group(reference)).is_some_and(|(a, b)| a != b)
            };
            if opposites.iter().any(contradicts) || !false_figures(&row, &text).is_empty() {
                wrong.push(format!("{text} for {reference}"));
            }
            doubted +=
                usize::from(language.starts_with("en") && grammar.generate(&row.plan, &row.context, &careful).is_err());
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(refused <= 2, "{refused} of 210 rows are refused");
    assert!(doubted <= 15, "{doubted} of 150 English rows are doubted");
}

#[test]
fn twenty_rows_refuse_more_but_give_no_false_figure() {
    let mut answered = 0;
    for (sheet, language, _) in SHEETS {
        let grammar = trained(sheet, language, 20);
        for row in rows(sheet, "test.csv") {
            let Ok(mut outputs) = grammar.generate(&row.plan, &row.context, &Options::default()) else { continue };
            let text = outputs.remove(0).text.unwrap();
            // Twenty rows do not show whether a round billion keeps its decimal.
            let is_false = |figure: &&str| !row.text.as_ref().unwrap().contains(&format!("{figure}.0"));
            assert_eq!(false_figures(&row, &text).into_iter().find(is_false), None, "{text}");
            answered += 1;
        }
    }
    assert!(answered >= 105, "{answered} of 210");
}

#[test]
fn a_cell_of_the_wrong_kind_fails_its_row() {
    let grammar = trained("cars", "en-GB", 60);
    for (price, extra) in [("n/a", ""), ("#N/A", ""), ("900", ", mot_until=soon")] {
        let row = format!(
            r#"make_model=Ash, year=2020, colour=red, body=estate, mileage=9000, price="{price}", owners=2{extra}"#
        );
        let error = best(&grammar, &row, &Options::default()).unwrap_err();
        assert!(
            matches!(&error, GenerateError::InvalidValue { label, .. } if label == if extra.is_empty() { "price" } else { "mot_until" })
        );
    }
}

#[test]
fn a_noun_of_unknown_gender_is_refused_by_name() {
    let grammar = trained("moebel", "de-DE", 60);
    let known = "name=Ora, typ=Tisch, material=Eiche, breite_cm=90, preis=120, lieferzeit_wochen=4, montiert=ja";
    let output = best(&grammar, known, &options(|it| it.trust = Trust::Attested)).unwrap();
    assert!(output.trust == Trust::Attested && output.values.iter().all(|it| it.outcome != Outcome::Silent));

    let refusal = best(&grammar, &known.replace("Tisch", "Truhe"), &Options::default()).unwrap_err().to_string();
    assert!(refusal.contains(r#"typ="Truhe""#), "{refusal}");
}

#[test]
fn twenty_rows_are_too_few_to_guess_genders_from() {
    let (grammar, row) = (trained("moebel", "de-DE", 20), rows("moebel", "test.csv").remove(0));
    let refusal = grammar.generate(&row.plan, &row.context, &Options::default()).unwrap_err();
    assert!(matches!(&refusal, GenerateError::Withheld(reason) if reason.contains("gender")), "{refusal}");
}

/// The texts of a sheet's other rows, from each of several sets of forty.
fn said_from_forty(sheet: &str, language: &str) -> Vec<(Example, String)> {
    let all = [rows(sheet, "train.csv"), rows(sheet, "test.csv")].concat();
    let mut said = Vec::new();
    for start in [0, 10, 25, 40, 50] {
        let grammar = learner(all[start..start + 40].to_vec(), in_language(language)).grammar();
        for row in all[..start].iter().chain(&all[start + 40..]) {
            let outputs = grammar.generate(&row.plan, &row.context, &Options::default()).unwrap_or_default();
            said.extend(outputs.into_iter().filter_map(|output| Some((row.clone(), output.text?))));
        }
    }
    assert!(said.len() >= 200, "only {} of 250 rows were said", said.len());
    said
}

#[test]
fn rival_articles_show_the_genders_that_forty_rows_leave_in_one_class() {
    let genders: [(&[&str], &[&str]); 3] = [
        (&["Tisch", "Schrank", "Sessel"], &["Die", "Das", "Unsere"]),
        (&["Kommode", "Vitrine", "Bank"], &["Der", "Das", "Unser"]),
        (&["Sofa", "Regal", "Bett", "Sideboard"], &["Der", "Die", "Unsere"]),
    ];
    for (_, text) in said_from_forty("moebel", "de-DE") {
        let (_, wrong) = genders.iter().find(|(nouns, _)| nouns.iter().any(|noun| text.contains(noun))).unwrap();
        assert!(!wrong.contains(&text.split(' ').next().unwrap()), "{text}");
    }
}

#[test]
fn a_rare_form_of_a_word_keeps_to_its_gender_and_number() {
    for (row, text) in said_from_forty("recettes", "fr-FR") {
        let has = |value: &str| row.plan.children[0].fields.iter().any(|(_, own)| own == value);
        let form = format!("réservé{}{} ", if has("f") { "e" } else { "" }, if has("pl") { "s" } else { "" });
        assert!(!text.contains("réservé") || text.contains(&form), "{text}");
    }
}

#[test]
fn the_earnings_sheet_takes_at_most_eighty_wordings() {
    let file = learner(rows("earnings", "train.csv"), in_language("en-US")).publish();
    assert!(file.rules.values().flatten().count() <= 80, "{}", file.to_toml());
}

#[test]
fn a_rare_word_for_a_rise_is_never_said_of_a_fall() {
    let (grammar, any) = (trained("earnings", "en-US", 20), options(|it| it.max_doubt = Probability::new(1.0)));
    let text = best(&grammar, "company=Orrin, quarter=2, revenue=96400000, revenue_change=-6.2", &any).unwrap().text;
    assert!(["fell", "plunged", "down"].iter().any(|word| text.as_ref().unwrap().contains(word)), "{text:?}");
}
