//! Rules and phrases, as they are recognised however the sampler has joined them up.

use serde::{Deserialize, Serialize};

use crate::grammar::{Entry, Grammar};
use crate::prepare::{fold, split_words};
use crate::rule::{Rule, Text, Token};
use crate::symbol::{Name, Symbol};

/// A rule, kept as the minimal rules that it is made of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Wording {
    pub template: String,
    parts: Vec<Rule>,
}

impl Wording {
    pub fn new(grammar: &Grammar, entry: &Entry) -> Self {
        let parts = parts_of(entry).map(|part| grammar.minimal_rule(part).cloned()).collect::<Option<Vec<_>>>();
        let parts = parts.filter(|parts| parts.iter().any(|part| !part.form.is_empty()));
        Self { template: entry.rule.to_string(), parts: parts.unwrap_or_else(|| vec![entry.rule.clone()]) }
    }

    /// What [`parts_of`] gives for the rule.
    pub fn parts(&self) -> Vec<Symbol> {
        self.parts.iter().map(Rule::part).collect()
    }

    pub fn is_sound(&self) -> bool {
        !self.parts.is_empty() && self.parts.iter().all(Rule::is_sound)
    }
}

impl Rule {
    /// The wording of a minimal rule, as the frame of its first step has it.
    pub fn part(&self) -> Symbol {
        self.wording().then(Symbol(0))
    }
}

impl Grammar {
    pub(crate) fn minimal_rule(&self, part: Symbol) -> Option<&Rule> {
        let starting = self.rules.iter().filter(|entry| entry.frames[0].wording == part);
        starting.map(|entry| &entry.rule).find(|rule| rule.part() == part)
    }
}

/// The wordings of the minimal rules that a rule is made of, in preorder.
pub(crate) fn parts_of(entry: &Entry) -> impl Iterator<Item = Symbol> {
    entry.frames.iter().filter(|frame| frame.is_first).map(|frame| frame.wording)
}

pub(crate) fn folded_words(text: &str) -> Vec<Symbol> {
    split_words(text).iter().map(|word| fold(word.text)).collect()
}

/// A rule's own words, folded, in the runs between its slots and sites.
pub(crate) fn literal_runs(rule: &Rule) -> impl Iterator<Item = Vec<Symbol>> {
    let runs = rule.form.split(|token| literal(token).is_none());
    runs.map(|run| run.iter().filter_map(literal).flat_map(|word| folded_words(word)).collect())
}

/// A rule's own words, as they are spelled.
pub(crate) fn literals(rule: &Rule) -> impl Iterator<Item = &Name> {
    rule.form.iter().filter_map(literal)
}

fn literal(token: &Token) -> Option<&Name> {
    if let Text::Literal(word) = token.text()? { Some(word) } else { None }
}

/// Whether `whole` has all of `run` in a row. An empty run is nowhere.
pub(crate) fn contains(whole: &[Symbol], run: &[Symbol]) -> bool {
    !run.is_empty() && whole.windows(run.len()).any(|window| window == run)
}
