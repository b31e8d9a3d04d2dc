//! `examples/reports`, read back by code that shares nothing with the engine.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_engine::Settings;
use sentplan_formats::Layout;
use sentplan_rules::{Discourse, Grammar, Options};
use sentplan_tree::Tree;

use crate::support::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/reports");
const FIELDS: [&str; 6] = ["company", "previous", "revenue", "shares", "stores", "markets"];

/// What a row holds, or what a text claims.
#[derive(Debug, Default, PartialEq)]
struct Report {
    company: String,
    previous: f64,
    revenue: f64,
    shares: Option<f64>,
    stores: Option<f64>,
    markets: Vec<String>,
}

impl Report {
    fn of_row(row: &Tree) -> Self {
        let cell = |key| row.children.iter().find(|cell| cell.key.as_deref() == Some(key));
        let number = |key| cell(key).map(|cell| cell.label.parse().unwrap());
        Self {
            company: cell("company").unwrap().label.clone(),
            previous: number("previous").unwrap(),
            revenue: number("revenue").unwrap(),
            shares: number("shares"),
            stores: number("stores"),
            markets: cell("markets").into_iter().flat_map(|list| &list.children).map(|it| it.label.clone()).collect(),
        }
    }

    /// `None` if a sentence is ill-formed, contradicts itself or repeats a fact.
    fn of_text(text: &str) -> Option<Self> {
        let amount = |word: &str| word.strip_prefix('$')?.parse::<f64>().ok();
        let percent = |word: &str| word.strip_suffix('%')?.parse().ok().filter(|&size: &f64| size > 0.0);
        let (owner, rest) = text.strip_suffix('.')?.split_once(" revenue ")?;
        let company = owner.strip_suffix("'s").or(owner.strip_suffix('\'').filter(|name| name.ends_with('s')))?;
        let mut sentences = rest.split(". ").map(|sentence| Vec::from_iter(sentence.split(' ')));
        let (previous, revenue) = match sentences.next()?[..] {
            ["was", "flat", "at", both, "million"] => (amount(both)?, amount(both)?),
            [verb, "from", from, "million", "to", to, "million"] => match (verb, amount(from)?, amount(to)?) {
                ("rose" | "grew", from, to) if from < to => (from, to),
                ("fell" | "dropped", from, to) if from > to => (from, to),
                _ => return None,
            },
            _ => return None,
        };
        let mut report = Self { company: company.to_owned(), previous, revenue, ..Self::default() };
        for words in sentences {
            let (field, value) = match words[..] {
                ["Its", "shares", "were", "unchanged"] => (&mut report.shares, 0.0),
                ["Its", "shares", "rose" | "gained", size] => (&mut report.shares, percent(size)?),
                ["Its", "shares", "fell" | "lost", size] => (&mut report.shares, -percent(size)?),
                ["The", "company", "opened", "no", "stores"] => (&mut report.stores, 0.0),
                ["The", "company", "opened", "1", "store"] => (&mut report.stores, 1.0),
                ["The", "company", "opened", count, "stores"] => {
                    (&mut report.stores, count.parse().ok().filter(|&count| count > 1.0)?)
                }
                ["It", "now", "sells", "in", ref list @ ..] if report.markets.is_empty() => {
                    let list = list.join(" ");
                    report.markets = match list.rsplit_once(" and ") {
                        Some((others, last)) => others.split(", ").chain([last]).map(str::to_owned).collect(),
                        None => vec![list],
                    };
                    continue;
                }
                _ => return None,
            };
            field.replace(value).is_none().then_some(())?;
        }
        Some(report)
    }
}

fn trained(file: &str, fields: &[&str]) -> Grammar {
    let records = Layout::with_fields(fields).read_corpus(format!("{FOLDER}/{file}")).unwrap().into_records().unwrap();
    learner(records.into_iter().map(|record| record.example).collect(), Settings::default()).grammar()
}

fn unseen_rows() -> Vec<Tree> {
    let records = Layout::with_fields(FIELDS).read_plans(format!("{FOLDER}/unseen.csv")).unwrap();
    records.into_iter().map(|record| record.unwrap().example.plan).collect()
}

#[test]
fn every_unseen_row_gets_a_true_report() {
    let grammar = trained("train.csv", &FIELDS);
    let mut wrong = Vec::new();
    for row in unseen_rows() {
        let text = best(&grammar, &row.to_string(), &Options::default()).map(|output| output.text.unwrap());
        if text.as_deref().ok().and_then(Report::of_text) != Some(Report::of_row(&row)) {
            wrong.push(format!("{row} => {text:?}"));
        }
    }
    assert!(wrong.is_empty(), "{} are wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn the_unseen_rows_cover_every_kind() {
    let reports = Vec::from_iter(unseen_rows().iter().map(Report::of_row));
    let kinds = |kind: fn(&Report) -> String| reports.iter().map(kind).collect::<BTreeSet<_>>().len();
    assert_eq!(reports.len(), 200);
    assert_eq!(
        kinds(|it| format!("{:?}", (it.revenue.total_cmp(&it.previous), it.shares.map(|x| x.total_cmp(&0.0))))),
        12
    );
    assert_eq!(kinds(|it| format!("{:?}", (it.shares.is_some(), it.stores.is_some(), it.markets.is_empty()))), 8);
    assert_eq!(kinds(|it| it.markets.len().to_string()), 9);
    let train = std::fs::read_to_string(format!("{FOLDER}/train.csv")).unwrap();
    assert!(reports.iter().all(|report| !train.contains(&report.company)));
}

/// "It" must be the subject of the sentence before.
#[test]
fn no_pronoun_of_a_paragraph_points_at_the_other_company() {
    let (grammar, mut random, mut pronouns) = (trained("news.csv", &[]), ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..100 {
        let (mut discourse, mut last) = (Discourse::default(), None);
        for _ in 0..5 {
            let [company, other] = if random.random() { ["Quill", "Yarrow"] } else { ["Yarrow", "Quill"] };
            let facts = [("hire", "staff", "40"), ("open", "city", "Oslo"), ("buy", "target", other)];
            let (fact, key, value) = facts[random.random_range(0..facts.len())];
            let plan = format!("{fact}(company={company}, {key}={value})");
            let output = best(&grammar, &plan, &options(|it| it.discourse = discourse.clone())).unwrap();
            let text = output.text.unwrap();
            let is_pronoun = text.starts_with("It ");
            assert!(if is_pronoun { last == Some(company) } else { text.starts_with(company) }, "{plan} => {text}");
            assert!(text.contains(value), "{plan} => {text}");
            pronouns += usize::from(is_pronoun);
            (discourse, last) = (output.discourse, Some(company));
        }
    }
    assert!(pronouns > 100, "only {pronouns} pronouns were used");
}
