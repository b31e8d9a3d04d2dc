//! Seeded random input, which must never panic and must keep the properties that each test names.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_rules::{
    Column, Expression, Kind, Locale, Number, RuleFile, Value, Wording, column_name, escape_braces, segments,
};
use sentplan_tree::{Entities, Tree};

use crate::toml::FILE;

const PAGE: &str = include_str!("../../../../docs/rules.md");

const PIECES: [&str; 44] = [
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "\"",
    "'",
    "\"\"\"",
    "\\",
    "\n",
    "\r",
    "\t",
    "\0",
    " ",
    ",",
    ".",
    ":",
    "=",
    "|",
    "#",
    "-",
    "+",
    "/",
    "%",
    "0",
    "1",
    "28",
    "99999999999999999999",
    "e",
    "T",
    "Z",
    "P",
    "é",
    "İ",
    "한",
    "😀",
    "\u{301}",
    "\u{a0}",
    "x",
    " if ",
    "Text",
    "swing",
    "2027-03-04",
];

const OPERANDS: [&str; 24] = [
    "0",
    "-1",
    "2.5",
    "28",
    "-28",
    "79228162514264337593543950335",
    "-9223372036854775808",
    "0.0000000000000000000000000001",
    "true",
    "''",
    "'é 한'",
    "'minutes'",
    "'USD'",
    "'9999-12-31'",
    "'0000-01-01T00:00+23:00'",
    "'9999-12-31T23:59Z'",
    "'23:59:59'",
    "'-PT175307616H'",
    "'yyyyy ddd EEEEEE SSSSSSSSSSS z'",
    "[]",
    "[1, 'a', [2]]",
    "{'a': 1}",
    "blank",
    "none",
];

fn pick<'a>(random: &mut ChaCha8Rng, choices: &[&'a str]) -> &'a str {
    choices.choose(random).expect("choices")
}

fn noise(random: &mut ChaCha8Rng) -> String {
    (0..random.random_range(0..8)).map(|_| pick(random, &PIECES)).collect()
}

/// The text with a few short stretches replaced.
fn mutated(random: &mut ChaCha8Rng, text: &str) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    for _ in 0..random.random_range(1..3) {
        let start = random.random_range(0..=letters.len());
        let end = letters.len().min(start + random.random_range(0..3));
        letters.splice(start..end, pick(random, &PIECES).chars());
    }
    letters.into_iter().collect()
}

fn expression(random: &mut ChaCha8Rng, functions: &[&str], depth: usize) -> String {
    if depth == 0 {
        return pick(random, &OPERANDS).into();
    }
    let (left, right) = (expression(random, functions, depth - 1), pick(random, &OPERANDS));
    let (function, operator) =
        (pick(random, functions), pick(random, &["+", "-", "*", "/", "//", "%", "**", "~", "<", "==", "in", "or"]));
    match random.random_range(0..6) {
        0 => format!("({left} {operator} {right})"),
        1 => format!("({left})[{right}]"),
        2 => format!("{left}|{function}"),
        3 => format!("{left}|{function}({right})"),
        4 => format!("{left}|{function}({right}, {})", pick(random, &OPERANDS)),
        _ => format!("{left}|map('{function}')"),
    }
}

#[test]
fn any_expression_is_refused_or_written_as_its_value_is() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let is_function = |word: &&str| {
        Expression::parse(&format!("x|{word}")).err().is_none_or(|error| error.to_string().contains("needs its"))
    };
    let mut functions: Vec<_> = PAGE.split(|c: char| !c.is_ascii_lowercase() && c != '_').filter(is_function).collect();
    functions.sort_unstable();
    functions.dedup();
    let (locales, plain) =
        (["en", "tr", "ar", "ja"].map(|tag| Locale::or_default(Some(tag))), Expression::parse("x").unwrap());
    let mut with_values = 0;
    for round in 0..30_000 {
        let mut source = expression(&mut random, &functions, 1 + round % 3);
        if round % 5 == 0 {
            source = mutated(&mut random, &source);
        }
        let (Ok(parsed), locale) = (Expression::parse(&source), &locales[round % 4]) else { continue };
        let value = parsed.evaluate(&[], locale);
        assert_eq!(parsed.write(&[], locale), plain.write(&[value.as_ref()], locale), "{source}");
        assert_eq!(parsed.holds(&[], locale), value.as_ref().is_some_and(Value::is_true), "{source}");
        with_values += usize::from(value.is_some());
        RuleFile {
            columns: [("x".into(), Column { value: Some(source), ..Column::default() })].into(),
            ..RuleFile::default()
        }
        .check();
    }
    assert!(with_values > 2500, "only {with_values} had values");
}

#[test]
fn a_damaged_file_has_faults_with_lines_or_is_written_back_as_it_reads() {
    let (mut random, whole, mut sound) = (ChaCha8Rng::seed_from_u64(2), RuleFile::parse(FILE).unwrap(), 0);
    for _ in 0..3000 {
        let source = mutated(&mut random, FILE);
        match RuleFile::parse(&source) {
            Ok(file) => {
                assert_eq!(RuleFile::parse(&file.to_toml()), Ok(file), "{source}");
                if let Ok(merged) = whole.add_to(&source) {
                    assert_eq!(whole.add_to(&merged), Ok(merged), "{source}");
                }
                sound += 1;
            }
            Err(faults) => assert!(faults.0.iter().all(|fault| fault.line.is_some()), "{faults} in {source}"),
        }
    }
    assert!(sound > 200, "only {sound} were sound");
}

#[test]
fn any_words_survive_in_a_file_a_wording_a_literal_and_a_name() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..3000 {
        let mut words = Tree::value(noise(&mut random));
        words.normalize();
        let (words, weight) = (words.label, f64::from_bits(random.random_range(1..f64::MAX.to_bits())));
        let say = escape_braces(&words);
        assert_eq!(segments(&say).unwrap().iter().map(ToString::to_string).collect::<String>(), say);

        let (name, literal) = (column_name(&words), Value::text(&words).literal());
        assert_eq!(Expression::parse(&literal).unwrap().evaluate(&[], &Locale::default()), Some(Value::text(&words)));
        assert_eq!(Expression::parse(&name).unwrap().names(), [name.as_str()]);

        let examples = (0..random.random_range(0..9))
            .map(|_| u64::MAX / random.random_range(1..3) - random.random_range(0..3))
            .collect();
        let learned = Wording { when: Some(format!("{name} == {literal}")), weight, examples, ..Wording::new(&say) };
        let file = RuleFile {
            columns: [(name, Column { blank: vec![words.clone()], ..Column::default() })].into(),
            entities: [(words.clone(), vec![(words.clone(), words)])].into(),
            rules: [("Text".into(), vec![learned, Wording::new(say)])].into(),
            ..RuleFile::default()
        };
        assert_eq!(RuleFile::parse(&file.to_toml()), Ok(file));
    }
}

#[test]
fn a_written_number_reads_back_as_itself() {
    let (mut random, fixed) = (ChaCha8Rng::seed_from_u64(4), Expression::parse("x|fixed").unwrap());
    for locale in ["en", "de", "fr", "en-IN", "de-CH"].map(|tag| Locale::or_default(Some(tag))) {
        let mut column = Column { kind: Some(Kind::Number), ..Column::default() };
        column.notation.decimal = Some(locale.decimal_mark().into());
        for _ in 0..1000 {
            let number = Value::Number(Number::new(
                random.random::<i64>() >> random.random_range(10..64),
                random.random_range(0..4),
            ));
            let written = fixed.write(&[Some(&number)], &locale).unwrap();
            assert_eq!(column.read(&Tree::value(&written), &Entities::new(), &locale), Ok(Some(number)), "{written}");
        }
    }
}

#[test]
fn a_damaged_cell_is_refused_or_keeps_its_value_in_its_canonical_spelling() {
    let (mut random, locale) = (ChaCha8Rng::seed_from_u64(5), Locale::default());
    let cells = [
        "$ (1,234.50)",
        "1.5e-05",
        "25/03/2027 9:30 PM",
        "2027-03-04T09:30:15.5+01:00",
        "Thu, 04 Mar 2027 09:30:00 GMT",
        "-1 days +02:30:00",
        "PT26H",
        "09:30",
    ];
    for _ in 0..20_000 {
        let cell = pick(&mut random, &cells);
        let cell = Tree::value(mutated(&mut random, cell));
        let column = Column::infer([&cell].into_iter(), &locale);
        if let Ok(Some(value)) = column.read(&cell, &Entities::new(), &locale) {
            let plain = Column { kind: column.kind, ..Column::default() };
            assert_eq!(
                plain.read(&Tree::value(value.to_string()), &Entities::new(), &locale),
                Ok(Some(value)),
                "{}",
                cell.label
            );
        }
    }
}
