//! Seeded mutations of the samples. Set `SENTPLAN_FUZZ_ROUNDS` for a longer search.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_formats::{parse_corpus, parse_entities, parse_parses, parse_plans, write_json_line};

use crate::{CORPORA, records, sample};

const PIECES: [&str; 40] = [
    "\"",
    "\"\"",
    "'",
    "“",
    "’",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    " ",
    "\u{a0}",
    "\u{feff}",
    "\u{301}",
    "語",
    "😀",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "=",
    "&",
    "<",
    "/>",
    "\\",
    "\\ud83d",
    "\\u00e9",
    "&#0;",
    "[__",
    "#",
    "-",
    "0",
    "1-2",
    "null",
    "18446744073709551615",
    "<nom name='x1'/>",
    "<satop nom='a'/>",
    "<rel name='R'/>",
];

fn mutated(text: &str, random: &mut ChaCha8Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..random.random_range(1..5) {
        let mut stretch = |most: usize| {
            let start = random.random_range(0..=characters.len());
            start..characters.len().min(start + random.random_range(0..most))
        };
        let (replaced, copied) = (stretch(4), stretch(60));
        let new: Vec<char> = match random.random_range(0..4) {
            0 => Vec::new(),
            1 => characters[copied].to_vec(),
            _ => PIECES.choose(random).unwrap().chars().collect(),
        };
        characters.splice(replaced, new);
    }
    characters.into_iter().collect()
}

/// No reader may panic, and a plan that is accepted must come back from JSON Lines as it was.
fn read_in_every_way(name: &str, bytes: &[u8]) {
    let _ = (parse_plans(name, bytes), parse_entities(name, bytes));
    if let Ok(parses) = parse_parses(name, bytes) {
        let _ = parses.attach(&mut records("own.csv", sample("own.csv")));
    }
    for record in parse_corpus(name, bytes).unwrap_or_default().records {
        if let Ok(line) = write_json_line(&record.example, &record.metadata) {
            assert_eq!(records("line.jsonl", line)[0].example.plan, record.example.plan);
        }
    }
}

#[test]
fn damaged_files() {
    let rounds = std::env::var("SENTPLAN_FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    for name in CORPORA.into_iter().chain(["plans.txt", "tgen-das.txt", "entities.tsv", "own.conllu"]) {
        let (text, mut random) = (sample(name), ChaCha8Rng::seed_from_u64(1));
        for _ in 0..rounds {
            let damaged = mutated(&text, &mut random);
            let outcome = std::panic::catch_unwind(|| read_in_every_way(name, damaged.as_bytes()));
            assert!(outcome.is_ok(), "{name}: {damaged:?}");
        }
    }
}
