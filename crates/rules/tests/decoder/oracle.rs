//! Compares the decoder with a list of all derivations, on random files and rows.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_rules::{Column, Grammar, Kind, Omit, RuleFile, Wording};
use sentplan_tree::Context;

use crate::{Rules, n_best, parse};

const COLUMNS: usize = 4;
const RULES: [&str; 4] = ["Text", "A", "B", "C"];
const BAN: &str = "p q";

#[derive(Clone, Copy)]
enum Part {
    Word(&'static str),
    Slot(usize),
    Site(usize),
}

/// A wording that weighs 2 to the power of `-halvings`, and applies if a column has a value of at least 1.
struct Choice {
    parts: Vec<Part>,
    halvings: u32,
    needs: Option<usize>,
}

#[derive(Clone, Default)]
struct Found {
    words: Vec<String>,
    said: Vec<usize>,
    halvings: u32,
    choices: Vec<usize>,
}

fn random_rules(random: &mut ChaCha8Rng) -> Vec<Vec<Choice>> {
    let choice = |rule: usize, random: &mut ChaCha8Rng| {
        let count = random.random_range(if rule == 0 { 2..4 } else { 0..3 });
        let mut part = |_| match random.random_range(0..3 + 2 * usize::from(rule == 0)) {
            0 => Part::Word(["p", "q", "r"].choose(random).copied().unwrap_or_default()),
            2.. if rule + 1 < RULES.len() => Part::Site(random.random_range(rule + 1..RULES.len())),
            _ => Part::Slot(random.random_range(0..COLUMNS)),
        };
        let parts = (0..count).map(&mut part).collect();
        let needs = random.random_bool(0.3).then(|| random.random_range(0..COLUMNS));
        Choice { parts, halvings: random.random_range(0..2), needs }
    };
    (0..RULES.len()).map(|rule| (0..3).map(|_| choice(rule, random)).collect()).collect()
}

/// The last column may be left out.
fn file(rules: &[Vec<Choice>], has_ban: bool) -> RuleFile {
    let part = |part: &Part| match part {
        Part::Word(word) => (*word).to_owned(),
        Part::Slot(column) => format!("{{c{column}}}"),
        Part::Site(rule) => format!("{{{}}}", RULES[*rule]),
    };
    let wording = |choice: &Choice| Wording {
        weight: 0.5_f64.powi(choice.halvings as i32),
        when: choice.needs.map(|column| format!("c{column} % 10 >= 1")),
        ..Wording::new(choice.parts.iter().map(part).collect::<Vec<_>>().join(" "))
    };
    let omit = |column| if column + 1 == COLUMNS { Omit::Always } else { Omit::Never };
    let column = |at| (format!("c{at}"), Column { kind: Some(Kind::Number), omit: omit(at), ..Column::default() });
    let padding = Column { omit: Omit::Always, ..Column::default() };
    RuleFile {
        columns: (0..COLUMNS).map(column).chain([("padding".into(), padding)]).collect(),
        rules: RULES.iter().zip(rules).map(|(name, it)| (name.to_string(), it.iter().map(wording).collect())).collect(),
        bans: has_ban.then(|| BAN.to_owned()).into_iter().collect(),
        ..RuleFile::default()
    }
}

fn derivations(rules: &[Vec<Choice>], rule: usize, row: &[Option<usize>]) -> Vec<Found> {
    let mut all = Vec::new();
    for (index, choice) in rules[rule].iter().enumerate() {
        let applies = choice.needs.is_none_or(|column| row[column].is_some_and(|value| value % 10 >= 1));
        let start = Found { halvings: choice.halvings, choices: vec![index], ..Found::default() };
        let mut found = Vec::from_iter(applies.then_some(start));
        for &part in &choice.parts {
            let one = |word: String, said| Found { words: vec![word], said, ..Found::default() };
            let options = match part {
                Part::Word(word) => vec![one(word.into(), vec![])],
                Part::Slot(column) => row[column].iter().map(|value| one(value.to_string(), vec![column])).collect(),
                Part::Site(rule) => derivations(rules, rule, row),
            };
            let join = |left: &Found, right: &Found| Found {
                words: [&left.words[..], &right.words].concat(),
                said: [&left.said[..], &right.said].concat(),
                halvings: left.halvings + right.halvings,
                choices: [&left.choices[..], &right.choices].concat(),
            };
            found = found.iter().flat_map(|left| options.iter().map(move |right| join(left, right))).collect();
        }
        all.extend(found);
    }
    all
}

#[test]
fn the_decoder_finds_the_best_of_all_derivations_in_order() {
    let (mut random, mut said) = (ChaCha8Rng::seed_from_u64(7), 0);
    for round in 0..150 {
        let (choices, has_ban) = (random_rules(&mut random), round % 2 == 0);
        let file = file(&choices, has_ban);
        let rules = Rules(Grammar::compile(&file).unwrap());
        // Many rows have the same outcomes as an earlier one, and so come from the cache.
        for _ in 0..20 {
            let mut cell =
                |column| (column == 0 || random.random_bool(0.6)).then(|| 10 * column + random.random_range(0..3));
            let row: Vec<Option<usize>> = (0..COLUMNS).map(&mut cell).collect();
            let cells = row.iter().enumerate().filter_map(|(at, value)| Some(format!("c{at}={}", (*value)?)));
            // A search keeps its sets in another form if the plan has many nodes.
            let padding = (round % 3 > 0).then(|| format!("padding=[{}]", vec!["0"; 62 * (round % 3)].join(", ")));
            let plan = padding.into_iter().chain(cells).collect::<Vec<_>>().join(", ");
            let owed = || (0..COLUMNS - 1).filter(|&column| row[column].is_some());
            let mut all = derivations(&choices, 0, &row);
            all.retain(|found| owed().all(|column| found.said.contains(&column)));
            if let Some(any) = all.choose(&mut random) {
                assert!(rules.0.derives(&parse(&plan), &Context::new(), &any.words.join(" ")));
            }
            all.retain(|found| !(has_ban && found.words.join(" ").contains(BAN)));
            let mentions = |found: &Found| found.said.iter().filter(|&&column| column + 1 < COLUMNS).count();
            let fewest = all.iter().map(mentions).min();
            all.retain(|found| Some(mentions(found)) == fewest);
            all.sort_by_key(|found| (found.halvings, found.choices.clone()));
            let expected: indexmap::IndexSet<String> = all.iter().map(|found| found.words.join(" ")).collect();
            for count in [1, 6] {
                let outputs = rules.generate(&plan, &n_best(count)).unwrap_or_default();
                let texts: Vec<_> = outputs.iter().filter_map(|output| output.text.as_ref()).collect();
                assert_eq!(texts, expected.iter().take(count).collect::<Vec<_>>(), "{plan}\n{}", file.to_toml());
            }
            said += usize::from(!expected.is_empty());
        }
    }
    assert!(said > 500, "{said}");
}
