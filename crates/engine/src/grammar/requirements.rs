//! Words that are only true of some numbers, or only agree with some values: "rose", "lost to", a plural, a gender.
//!
//! A word that was only seen with one outcome of a [`Trait`] requires that outcome, and so does any rule with it. Words
//! are told apart by the label that they say, since revenue and a share price may both rise.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::layered::LayeredMap;
use super::traits::{Finding, Trait, traits};
use crate::align::Piece;
use crate::prepare::{ItemId, Plan, Plurals, Value, fold, is_wordlike};
use crate::rule::{Manner, Rule, Step, Text, Token};
use crate::symbol::{Name, Symbol, Tally};

/// What it costs to break a word's best-supported requirement, if that may be a coincidence, and the most that the
/// evidence for it adds. It is only broken where no other rule will do.
const DOUBTFUL_COST: f32 = 10.0;
const MOST_EVIDENCE: f32 = 20.0;
/// A coincidence must be less likely than this to be taken for a requirement.
const MOST_CHANCE: f32 = 0.3;
/// How much evidence counts if the word is in another sentence than the values.
const REMOTE_WEIGHT: f32 = 0.4;
/// Stands among a rule's words for a slot that drops a sign.
const MAGNITUDE: Symbol = Symbol(64);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Requirement {
    name: Symbol,
    outcome: Symbol,
    /// What breaking it costs. It is infinite if the words would be false.
    cost: f32,
    description: Name,
}

/// By the wording of a minimal rule.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Requirements(LayeredMap<Vec<Requirement>>);

impl Requirements {
    /// What a wording costs for a fact with these traits.
    pub fn cost(&self, wording: Symbol, traits: &[Trait]) -> f32 {
        let is_broken =
            |it: &&Requirement| traits.iter().any(|held| held.name == it.name && held.finding.outcome() != it.outcome);
        self.of(wording).filter(is_broken).map(|it| it.cost).fold(0.0, f32::max)
    }

    /// What a wording requires, in words.
    pub fn conditions(&self, wording: Symbol) -> impl Iterator<Item = String> {
        let condition = |it: &Requirement| {
            format!("{} where {}", if it.cost.is_finite() { "preferred" } else { "only" }, it.description)
        };
        self.of(wording).map(condition)
    }

    pub(super) fn adopt(&mut self, other: &Self, wording: Symbol) {
        self.0.insert(wording, other.of(wording).cloned().collect());
    }

    pub(super) fn forget_adopted(&mut self) {
        self.0 = self.0.base();
    }

    fn of(&self, wording: Symbol) -> impl Iterator<Item = &Requirement> {
        self.0.get(wording).into_iter().flatten()
    }
}

fn drops_sign(token: &Token) -> Option<usize> {
    match token.text()? {
        Text::Slot(step, copying) if copying.magnitude => Some(usize::from(*step)),
        _ => None,
    }
}

/// The distinct words of a rule, each under the label that the rule starts with.
fn words(rule: &Rule) -> SmallVec<[Symbol; 8]> {
    let Some(label) = rule.plan[0].label() else { return SmallVec::new() };
    let word = |token: &Token| match (token, token.text()?) {
        (Token::Feature { .. }, _) => None,
        (_, Text::Literal(word)) if is_wordlike(word) => Some(fold(word)),
        _ => Some(rule.plan[drops_sign(token)?].label()?.symbol.then(MAGNITUDE)),
    };
    let mut words: SmallVec<[Symbol; 8]> = rule.form.iter().filter_map(word).map(|it| label.symbol.then(it)).collect();
    words.sort_unstable();
    words.dedup();
    words
}

/// The values that the pieces of a sentence say. A number that goes without saying is said with its equal.
fn values_in(plan: &Plan, sentence: &[Piece]) -> Vec<ItemId> {
    let steps = sentence.iter().flat_map(|piece| piece.rule.plan.iter().zip(&piece.taken));
    let mut values = Vec::new();
    for (step, &(item, _)) in steps {
        match step {
            Step::Say(say) if say.manner == Manner::Copied => values.extend(plan.ties(item).chain([item])),
            Step::Site(_) | Step::Leave => {}
            _ => values.push(item),
        }
    }
    values.sort_unstable();
    values.dedup();
    values
}

#[derive(Clone, Copy)]
struct Sighting {
    /// `None` once there were two.
    outcome: Option<Symbol>,
    uses: i32,
    /// Whether the word was in one sentence with the values.
    is_near: bool,
    is_certain: bool,
}

#[derive(Default)]
pub(super) struct Sightings {
    /// By word and trait.
    seen: FxHashMap<(Symbol, Symbol), Sighting>,
    outcomes: Tally<(Symbol, Option<Symbol>)>,
    descriptions: FxHashMap<(Symbol, Symbol), Name>,
}

impl Sightings {
    /// Notes the pieces of one example, which are in preorder.
    pub fn note(&mut self, plan: &Plan, pieces: &[Piece], plurals: &Plurals) {
        let mut traits_by_fact: FxHashMap<ItemId, Vec<Trait>> = FxHashMap::default();
        for sentence in pieces.split_inclusive(|piece| piece.rule.form.contains(&Token::Break)) {
            let values = values_in(plan, sentence);
            for piece in sentence.iter().filter(|piece| piece.sound && piece.rule.plan[0].label().is_some()) {
                let fact = plan[piece.taken[0].0].fact;
                let traits = traits_by_fact.entry(fact).or_insert_with(|| traits(plan, fact, plurals));
                let is_number = |&&id: &&ItemId| {
                    plan[id].parent == fact && plan[id].value.as_ref().and_then(Value::number).is_some()
                };
                let numbers = values.iter().filter(is_number).count();
                let words = words(&piece.rule);
                for held in traits.iter().filter(|held| held.finding.is_known()) {
                    let is_near = held.about.iter().all(|id| values.contains(id));
                    let is_certain = match held.finding {
                        Finding::Comparison(_) => is_near && numbers == 2,
                        Finding::Sign(_) => {
                            let mut unsigned = piece.rule.form.iter().filter_map(drops_sign);
                            unsigned.any(|step| piece.taken[step].0 == held.about[0])
                        }
                        Finding::Plural(_) | Finding::Agreement(_) => false,
                    };
                    let outcome = Some(held.finding.outcome());
                    self.add(plan, held, &words, Sighting { outcome, uses: 1, is_near, is_certain });
                }
            }
        }
    }

    fn add(&mut self, plan: &Plan, held: &Trait, words: &[Symbol], new: Sighting) {
        self.outcomes.add((held.name, None));
        self.outcomes.add((held.name, new.outcome));
        self.descriptions.entry((held.name, held.finding.outcome())).or_insert_with(|| Name::new(&held.describe(plan)));
        for &word in words {
            let seen = self.seen.entry((word, held.name)).or_insert(Sighting { uses: 0, ..new });
            seen.outcome = seen.outcome.filter(|_| seen.outcome == new.outcome);
            seen.uses += 1;
            seen.is_near |= new.is_near;
            seen.is_certain |= new.is_certain;
        }
    }

    /// The requirements of some minimal rules, each given with its wording.
    pub fn finish<'a>(self, rules: impl Iterator<Item = (Symbol, &'a Rule)>) -> Requirements {
        // For each word and trait, the outcome and how surprising it is that the word never had another.
        let mut by_word: FxHashMap<Symbol, BTreeMap<Symbol, (Symbol, f32, bool)>> = FxHashMap::default();
        for (&(word, name), &Sighting { outcome, uses, is_near, is_certain }) in &self.seen {
            let Some(outcome) = outcome else { continue };
            let share = self.outcomes.get((name, Some(outcome))) / self.outcomes.get((name, None));
            // In a few examples, even one use is some evidence.
            let is_sparse = self.outcomes.get((name, None)) < 20.0 && share < 0.75;
            if is_certain || is_sparse || (share.powi(uses) < MOST_CHANCE && share < 0.95) {
                let evidence = -share.ln() * uses as f32 * if is_near { 1.0 } else { REMOTE_WEIGHT };
                by_word.entry(word).or_default().insert(name, (outcome, evidence, is_certain));
            }
        }
        let of_rule = |rule| {
            let mut requirements: BTreeMap<Symbol, Requirement> = BTreeMap::new();
            for candidates in words(rule).iter().filter_map(|word| by_word.get(word)) {
                let best = candidates.values().map(|&(_, evidence, _)| evidence).fold(0.0, f32::max);
                for (&name, &(outcome, evidence, is_certain)) in candidates {
                    // What explains a word far less well than the best does is a coincidence.
                    let cost = match is_certain {
                        true => f32::INFINITY,
                        false if 2.0 * evidence > best => evidence / best * (DOUBTFUL_COST + best.min(MOST_EVIDENCE)),
                        false => continue,
                    };
                    if requirements.get(&name).is_none_or(|known| known.cost < cost) {
                        let description = self.descriptions[&(name, outcome)].clone();
                        requirements.insert(name, Requirement { name, outcome, cost, description });
                    }
                }
            }
            requirements.into_values().collect()
        };
        let all = rules.filter(|_| !by_word.is_empty()).map(|(wording, rule)| (wording, of_rule(rule)));
        Requirements(all.filter(|(_, requirements): &(_, Vec<_>)| !requirements.is_empty()).collect())
    }
}
