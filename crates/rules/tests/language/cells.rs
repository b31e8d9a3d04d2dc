//! Inferring a column from the examples' cells, and reading new cells by it.

use sentplan_rules::{Column, Locale, RuleFile};
use sentplan_tree::{CellKind, Entities, Tree};

use crate::{assert_all, plan};

/// A cell that starts with "#" is a typed number.
fn tree(cell: &str) -> Tree {
    cell.strip_prefix('#').map_or_else(|| Tree::value(cell), |number| Tree::typed(CellKind::Number, number))
}

/// From `language: cell; cell; ...`.
fn infer(examples: &str) -> (Column, Locale) {
    let (language, cells) = examples.split_once(": ").expect("a language");
    let (locale, cells) = (Locale::or_default(Some(language)), cells.split("; ").map(tree).collect::<Vec<_>>());
    (Column::infer(cells.iter(), &locale), locale)
}

fn lines(cases: &str) -> impl Iterator<Item = (&str, &str)> {
    cases.trim().lines().map(|line| line.trim().split_once(" => ").expect("an arrow"))
}

#[test]
fn a_column_declares_no_more_than_it_needs() {
    let cases = r#"
        en: 1; 2.5; 1,200 => kind = "number"
        de: 1299.5; 349 => kind = "number"
        de: 1.299,50; 349 => kind = "number", decimal = ","
        de: 1.299; 2.5 => kind = "number", decimal = "."
        de: #1.299; #2.5 => kind = "number"
        en: 2,5; 3 => kind = "number", decimal = ","
        en: 24.6%; #3% => kind = "number", sign = "%"
        en: 0.25; 1 => kind = "number", sign = ""
        en: $5; €6 => kind = "text"
        en: 30; -; n/a => kind = "number", blank = ["-", "n/a"], decimal = ""
        en: 30; -; (4.5) => kind = "number", accounting = true
        en: red; -; n/a => kind = "text"
        en: 1; 2; many => kind = "text"
        en: 97205; 02134 => kind = "text"
        en: +49; +33 => kind = "text"
        en: +4; -3; 0 => kind = "number", decimal = ""
        en: 4.0; 3.0 => kind = "number"
        en: 1; 0 => kind = "number", decimal = ""
        de: ja; Nein; WAHR => kind = "flag"
        en: 25/03/2027; 01/02/2027 => kind = "date", order = "day_first"
        en: 2027-03-04 00:00:00; 2027-03-05 => kind = "date"
        en: 2027-03-04; 2027-03-04T09:30 => kind = "datetime"
        en: 09:30; 9:30 pm => kind = "time"
        en: 09:30; 26:30:00 => kind = "duration"
        en: 2.0.0; 4.1.7; P1 => kind = "text""#;
    assert_all(lines(cases), |examples| {
        let file = RuleFile { columns: [("x".into(), infer(examples).0)].into(), ..RuleFile::default() };
        file.to_toml().replace("[columns]\nx = { ", "").replace(" }\n", "")
    });
}

#[test]
fn a_new_cell_is_read_as_the_examples_were_or_refused() {
    let cases = "
        en: 1 / 2.10 => 2.1
        en: 1 / 3.0 => 3
        en: 1 / 2.0999999 => 2.1
        en: 1 / #24.600000381469727 => 24.6
        en: 1 / 0.30000000000000004 => 0.3
        en: 1 / 52.520008 => 52.520008
        en: 1 / 1234567890123456.78 => 1234567890123456.78
        en: 1 / 1.5e-30 => 0
        en: 1 / 1.5E+3 => 1500
        en: 1 / 6.125E+03 => 6125
        de: 2,5 / 6.125E+03 => 6125
        en: 1 / 6,125E+03 => 6125
        en: 1 / $ (1,234.50) => -1234.5
        en: 1 / −3 => -3
        en: 1 / +24.6 => 24.6
        en: 1 / (24.6 => is not a number
        en: 1 / 1,23,4 => is not a number
        en: 1 / 1e+99 => is not a number
        en: 1 / - => is not a number
        en: 1; - / - => blank
        en: (1) / - => 0
        en: 10000 / 02134 => 02134
        en: 10000 / +4930123456 => +4930123456
        en: 1 / 1,200 => 1200
        en: 1 / 1.200 => could have thousands or decimals
        en: 1 / #1.125 => 1.125
        en: 1.5 / 1.200 => 1.2
        de: 1 / 1,200 => could have thousands or decimals
        de: 2,5 / 1,200 => 1.2
        de: 2.5 / 1.200 => could have thousands or decimals
        de: 2,5 / 1.200 => 1200
        de: 2,5 / #349.125 => 349.125
        de: 2,5 / 2.5 => 2.5
        en: 3% / #24.6% => 24.6
        en: 3% / 24.6 => 24.6
        en: 3% / #0.246 => could be a percentage or a share
        en: 0.25 / 24.6% => has % where the column's other cells have no sign
        en: $3 / €4 => has € where the column's other cells have $
        en: yes / FAUX => no
        en: yes / НЕТ => no
        en: yes / #1 => yes
        en: yes / maybe => is not yes or no
        en: red / #2.10 => 2.10
        en: 2027-03-04 / 03/04/2027 => could have the day or the month first
        en: 03/25/2027 / 03/04/2027 => 2027-03-04
        en: 03/25/2027 / 25/03/2027 => has day and month in another order
        en: 2027-03-04 / 15 Mar 2027 => 2027-03-15
        en: 2027-03-04 / March 5, 2027 => 2027-03-05
        en: 2027-03-04 / 15-Mar-27 => is not a date
        ja: 1 / １，２３４．５ => 1234.5
        en: 2027-03-04 / 2027-02-30 => is no day of the calendar
        en: 2027-03-04 / 2027-03-04T09:30 => is not a date
        en: 2027-03-04T09:30 / 25.03.2027, 9:30:15.250 PM => 2027-03-25T21:30:15.25
        en: 2027-03-04T09:30 / 2027-03-04 09:30:00 -0500 => 2027-03-04T09:30-05:00
        en: 2027-03-04T09:30 / 2027-07-04 09:30 Europe/Paris => 2027-07-04T09:30+02:00
        en: 2027-03-04T09:30 / Wed, 09 Nov 2022 00:00:00 GMT => 2022-11-09T00:00Z
        en: 09:30 / 12:15 a.m. => 00:15
        en: 09:30 / PT9H30M => 09:30
        en: 09:30 / 26:30:00 => is not a time
        en: PT1H / 1 days 02:30:00 => PT26H30M
        en: PT1H / -1 days +23:30:00 => -PT30M
        en: PT1H / P1DT2H => PT26H";
    assert_all(lines(cases).map(|case| (case, case.1)), |(case, expected)| {
        let (examples, cell) = case.split_once(" / ").unwrap();
        let (column, locale) = infer(examples);
        match column.read(&tree(cell), &Entities::new(), &locale) {
            Ok(value) => value.map_or("blank".into(), |value| value.to_string()),
            Err(misread) if misread.to_string().contains(&format!("\" {expected}")) => expected.to_string(),
            Err(misread) => misread.to_string(),
        }
    });
}

#[test]
fn a_plan_s_own_fields_come_before_the_file_s() {
    let entities = RuleFile::parse("[entities]\nUhr = { gender = 'n', plural = 'Uhren' }").unwrap().entities;
    let value = Column::default().read(&plan("x=Uhr{gender=f}")[0], &entities, &Locale::default()).unwrap().unwrap();
    let fields: Vec<_> = value.field_names().map(|name| format!("{name}={}", value.field(name).unwrap())).collect();
    assert_eq!(fields, ["gender=f", "plural=Uhren"]);
}

#[test]
fn an_undeclared_key_is_kept_as_it_is_written() {
    assert_all(
        [
            ("x=29.50", "'29.50'"),
            ("x=[a, b]", "['a', 'b']"),
            ("x={City=Ulm, zip=007}", "{'city': 'Ulm', 'zip': '007'}"),
            ("x=[]", ""),
        ],
        |cell| {
            let value = Column::default().read(&plan(cell)[0], &Entities::new(), &Locale::default()).unwrap();
            value.map(|value| value.literal()).unwrap_or_default()
        },
    );
}
