//! The paper's whole pipeline with the real OpenCCG: parse, train, plan and realize.

use std::fs;

use sentplan_formats::read_corpus;
use sentplan_tree::{Example, Kind, Tree};

use crate::grammars::serve;
use crate::realizer::{RESTAURANTS, folder_or_skip, restaurants};
use crate::support::Folder;

/// A place, an attribute and a value.
type Fact = [String; 3];

fn values(tree: &Tree) -> impl Iterator<Item = &str> {
    tree.descendants().filter(|node| node.kind == Kind::Value).map(|value| value.label.as_str())
}

fn is_place(argument: &Tree) -> bool {
    matches!(argument.key.as_deref(), Some("place" | "places"))
}

fn facts_of_plan(plan: &Tree) -> Vec<Fact> {
    let mut facts = Vec::new();
    for fact in plan.descendants() {
        let (places, others): (Vec<_>, Vec<_>) = fact.children.iter().partition(|child| is_place(child));
        let said: Vec<_> = others.first().map_or(vec![""], |argument| values(argument).collect());
        for place in places.into_iter().flat_map(values) {
            facts.extend(said.iter().map(|&value| [place, &fact.label, value].map(str::to_owned)));
        }
    }
    facts.sort();
    facts
}

/// Reads a text from left to right, with no use of the grammar. Each fact is about the place that was named last.
fn facts_of_text(text: &str, plan: &Tree) -> Vec<Fact> {
    const LEVELS: [&str; 7] = ["poor", "average", "decent", "good", "very_good", "excellent", "outstanding"];
    const OPENINGS: [&str; 6] = ["It", "Its", "The", "This", "Since", "However"];
    let text = values(plan)
        .chain(["very good"])
        .fold(text.replace("interior", "decor"), |text, value| text.replace(value, &value.replace(' ', "_")));
    let places: Vec<_> = plan.descendants().filter(|node| is_place(node)).flat_map(values).collect();
    let (mut facts, mut place) = (Vec::new(), String::new());
    for sentence in text.split('.') {
        let words: Vec<_> = sentence.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let mut named = Vec::new();
        for (index, &word) in words.iter().enumerate() {
            let value = word.replace('_', " ");
            let mut say =
                |place: &str, attribute: &str, value: &str| facts.push([place, attribute, value].map(Into::into));
            match word {
                _ if places.contains(&value.as_str()) => {
                    named.push(value.clone());
                    place = value;
                }
                _ if LEVELS.contains(&word) => {
                    let mut nearby = words.get(index + 1).into_iter().chain(words[..index].iter().rev());
                    let noun = nearby.find(|noun| ["food", "service", "decor"].contains(noun));
                    say(&place, noun.unwrap_or(&"?"), &value);
                }
                "best" => say(&place, word, ""),
                "exceptional" => named.iter().for_each(|place| say(place, word, "")),
                _ if words.get(index + 1) == Some(&"dollars") => say(&place, "price", word),
                _ if word.starts_with(char::is_uppercase) && !OPENINGS.contains(&word) => {
                    say(&place, "cuisine", &value)
                }
                _ => {}
            }
        }
    }
    facts.sort();
    facts
}

/// Whether amounts, and only they, have a verb of price, and every list before a noun has its "and".
fn is_well_worded(text: &str) -> bool {
    let words: Vec<_> = text.split(' ').collect();
    words.windows(3).all(|words| {
        let is_amount = words[1].parse::<u32>().is_ok();
        let lacks_and = words[0].ends_with(',') && words[1] != "this" && words[2].starts_with("restaurant");
        !lacks_and && if is_amount { ["costs", "is"].contains(&words[0]) } else { words[0] != "costs" }
    })
}

fn is_correct(text: &str, plan: &Tree) -> bool {
    facts_of_text(text, plan) == facts_of_plan(plan) && is_well_worded(text)
}

fn training_examples() -> Vec<Example> {
    let records = read_corpus(format!("{RESTAURANTS}/train.jsonl")).unwrap().into_records().unwrap();
    records.into_iter().map(|record| record.example).collect()
}

#[test]
fn the_judge_accepts_the_corpus_and_refuses_wrong_texts() {
    for Example { plan, text, .. } in training_examples() {
        assert!(is_correct(text.as_ref().unwrap(), &plan), "{text:?}");
    }
    let plan = Tree::parse_plan("food(place=Fig, level=good), decor(place=Elm, level=poor)").unwrap();
    assert!(is_correct("Fig has good food. The decor at Elm is poor.", &plan));
    for wrong in [
        "Fig has good food.",
        "Fig has good food. It has poor decor.",
        "Fig costs good food. Elm has poor decor.",
        "Fig has poor food. Elm has good decor.",
        "Fig has good food and good food. Elm has poor decor.",
        "Fig has good food. Elm is a Thai restaurant with poor decor.",
    ] {
        assert!(!is_correct(wrong, &plan), "{wrong}");
    }
    assert!(!is_well_worded("Fig has 73 dollars.") && !is_well_worded("Fig is a Peruvian, Thai restaurant."));
}

#[tokio::test]
async fn restaurant_texts_are_parsed_and_unseen_plans_are_said() {
    let Some(realizer) = restaurants("--workers 2") else { return };
    let row = |example: Example| {
        serde_json::json!({"plan": example.plan.to_string(), "text": example.text}).to_string() + "\n"
    };
    let plans = fs::read_to_string(format!("{RESTAURANTS}/unseen.txt")).unwrap();
    let folder = Folder::with(&[
        ("texts.jsonl", &training_examples().into_iter().map(row).collect::<String>()),
        ("plans", &plans),
    ]);
    let flag = format!("--realizer {}", realizer.server.address);
    folder.succeed(&format!("train texts.jsonl --out model {flag}"));
    folder.fail("generate model plans", &["--realizer"]);

    let texts = folder.run(&format!("generate model plans {flag}")).out;
    assert_eq!(texts.lines().count(), 200);
    let is_wrong = |(plan, text): &(&str, &str)| !is_correct(text, &Tree::parse_plan(plan).unwrap());
    let wrong: Vec<_> = plans.lines().zip(texts.lines()).filter(is_wrong).collect();
    println!("{} wrong: {wrong:#?}", wrong.len());
    assert!(wrong.len() <= 2);
}

#[tokio::test]
async fn methodius_plans_become_complete_text() {
    let Some(corpora) = folder_or_skip("SENTPLAN_CORPORA") else { return };
    let Some(realizer) = serve(&corpora.join("methodius/grammar/grammar.xml")) else { return };
    let folder = Folder::with(&[]);
    std::os::unix::fs::symlink(corpora.join("methodius"), folder.path("m")).unwrap();
    folder.succeed("train m/train-700.xml --entities m/entities.tsv --out model");
    let texts = folder.run(&format!("generate model m/dev-plans.xml --realizer {}", realizer.server.address)).out;
    let (said, all) = (texts.lines().filter(|text| !text.is_empty()).count(), texts.lines().count());
    assert!(all > 0 && 100 * said >= 98 * all, "{said} of {all}");
}
