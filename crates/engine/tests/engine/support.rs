//! Small models, made from examples written inline.

use std::path::Path;
use std::sync::LazyLock;

use sentplan_engine::{ExampleId, Learner, Settings, Source};
use sentplan_rules::{GenerateError, Grammar, Options, Output, RuleFile};
use sentplan_tree::{Context, Entities, Example, Tree};

pub static RESTAURANTS: LazyLock<Vec<Example>> = LazyLock::new(|| read("../../examples/restaurants/train.jsonl"));

pub static RESTAURANT_GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| learner(RESTAURANTS.clone(), from_text()).grammar());

pub trait Publish {
    fn grammar(&self) -> Grammar;
}

impl Publish for Learner {
    /// By way of the file's text, which must be all that generation needs.
    fn grammar(&self) -> Grammar {
        Grammar::compile(&RuleFile::parse(&self.publish().to_toml()).unwrap()).unwrap()
    }
}

pub fn read(path: impl AsRef<Path>) -> Vec<Example> {
    let corpus = sentplan_formats::read_corpus(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    corpus.records.into_iter().map(|record| record.example).collect()
}

pub fn from_text() -> Settings {
    Settings { learn_from: Some(Source::Text), ..Settings::default() }
}

pub fn in_language(tag: &str) -> Settings {
    Settings { language: Some(tag.to_owned()), ..Settings::default() }
}

pub fn plan(notation: &str) -> Tree {
    Tree::parse_plan(notation).unwrap()
}

/// An example written `plan => text`.
pub fn example(line: &str) -> Example {
    let (notation, text) = line.split_once(" => ").unwrap();
    Example::new(plan(notation)).with_text(text)
}

pub fn learner(examples: Vec<Example>, settings: Settings) -> Learner {
    let mut learner = Learner::new(settings, Entities::new()).unwrap();
    let results = learner.add((0..).map(ExampleId).zip(examples).collect());
    assert_eq!(results.into_iter().find_map(Result::err), None);
    learner.train(None, |_| {});
    learner
}

pub fn grammar(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Grammar {
    learner(lines.into_iter().map(|line| example(line.as_ref())).collect(), Settings::default()).grammar()
}

pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options { details: true, ..Options::default() };
    change(&mut options);
    options
}

pub fn best(grammar: &Grammar, notation: &str, options: &Options) -> Result<Output, GenerateError> {
    Ok(grammar.generate(&plan(notation), &Context::new(), options)?.swap_remove(0))
}

pub fn say(grammar: &Grammar, notation: &str) -> String {
    best(grammar, notation, &Options::default()).unwrap_or_else(|error| panic!("{notation}: {error}")).text.unwrap()
}

/// Checks that a plan gives a text, written `plan => text`.
#[track_caller]
pub fn check(grammar: &Grammar, line: &str) {
    let (notation, text) = line.split_once(" => ").unwrap();
    assert_eq!(say(grammar, notation), text);
}
