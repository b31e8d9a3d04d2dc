//! Words that are only true of some numbers, or only agree with some values: "rose", "lost to", a plural, a gender.
//!
//! A fact has traits: the sign of each number, which of two is greater, each count's plural category, each entity's
//! gender. A word that was only seen with one outcome of a trait requires that outcome, and so does any rule with it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sentplan_tree::field;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::align::Piece;
use crate::prepare::{ItemId, Plan, Plurals, Shape, fold, is_wordlike};
use crate::rule::{Rule, Text, Token};
use crate::symbol::{Symbol, Tally};

/// What breaking a requirement costs, if that may be a coincidence. It is only broken where no other rule will do.
const DOUBTFUL_COST: f32 = 12.0;
/// A coincidence must be less likely than this to be taken for a requirement.
const MOST_CHANCE: f32 = 0.3;
/// Only so many numbers of a fact are compared with each other.
const MOST_NUMBERS: usize = 8;

const SIGN: Symbol = Symbol(61);
const PLURAL: Symbol = Symbol(62);
const GENDER: Symbol = Symbol(63);

/// Something that holds of a fact's values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trait {
    name: Symbol,
    outcome: Symbol,
    /// The children of the fact that it is about.
    about: [ItemId; 2],
    /// Whether it compares the only two numbers of the fact.
    is_only_comparison: bool,
}

pub(crate) fn traits(plan: &Plan, fact: ItemId, plurals: &Plurals) -> Vec<Trait> {
    let ordering = |ordering: Option<Ordering>| Symbol(ordering.map_or(3, |it| (it as i64 + 1) as u64));
    let children = || plan[fact].children.iter().filter_map(|&id| Some((id, plan[id].value.as_ref()?)));
    let name = |id: ItemId| plan[fact].label.symbol.then(plan[id].label.symbol);
    let mut traits = Vec::new();
    for (id, value) in children() {
        let number = value.number();
        let count = if plan[id].shape == Shape::List {
            Some(plan[id].children.len().to_string())
        } else {
            number.map(|_| value.spelling.to_string())
        };
        let agreement = [field::GENDER, field::NUMBER].map(|name| value.field(name).map(|it| it.symbol));
        let outcomes = [
            (SIGN, number.map(|number| ordering(number.partial_cmp(&0.0)))),
            (PLURAL, count.map(|count| plurals.category(&count))),
            (
                GENDER,
                agreement
                    .iter()
                    .any(Option::is_some)
                    .then(|| Symbol::of_sequence(agreement.map(Option::unwrap_or_default))),
            ),
        ];
        traits.extend(outcomes.into_iter().filter_map(|(kind, outcome)| {
            Some(Trait { name: name(id).then(kind), outcome: outcome?, about: [id; 2], is_only_comparison: false })
        }));
    }
    let mut numbers: Vec<(ItemId, f64)> =
        children().filter_map(|(id, value)| Some((id, value.number()?))).take(MOST_NUMBERS).collect();
    numbers.sort_by_key(|&(id, _)| plan[id].label.symbol);
    for (index, &(a, first)) in numbers.iter().enumerate() {
        traits.extend(numbers[index + 1..].iter().filter(|&&(b, _)| plan[a].label != plan[b].label).map(
            |&(b, second)| Trait {
                name: name(a).then(name(b)),
                outcome: ordering(first.partial_cmp(&second)),
                about: [a, b],
                is_only_comparison: numbers.len() == 2,
            },
        ));
    }
    traits
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Requirement {
    name: Symbol,
    outcome: Symbol,
    is_certain: bool,
}

/// By the wording of a minimal rule.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Requirements(FxHashMap<Symbol, Vec<Requirement>>);

impl Requirements {
    /// What a wording costs for a fact with these traits. It is infinite if the wording would be false.
    pub fn cost(&self, wording: Symbol, traits: &[Trait]) -> f32 {
        let is_broken =
            |it: &&Requirement| traits.iter().any(|held| held.name == it.name && held.outcome != it.outcome);
        let broken = self.0.get(&wording).into_iter().flatten().filter(is_broken);
        broken.map(|it| if it.is_certain { f32::INFINITY } else { DOUBTFUL_COST }).fold(0.0, f32::max)
    }
}

/// The words of a rule. A slot that drops a sign counts as one, and says so.
fn words(rule: &Rule) -> impl Iterator<Item = (Symbol, bool)> {
    rule.form.iter().filter(|token| !matches!(token, Token::Feature { .. })).filter_map(|token| match token.text()? {
        Text::Literal(word) if is_wordlike(word) => Some((fold(word), false)),
        Text::Slot(step, copying) if copying.magnitude => {
            Some((rule.plan[usize::from(*step)].label()?.symbol.then(SIGN), true))
        }
        _ => None,
    })
}

#[derive(Clone, Copy)]
struct Sighting {
    /// `None` once there were two.
    outcome: Option<Symbol>,
    uses: i32,
    is_certain: bool,
}

#[derive(Default)]
pub(super) struct Sightings {
    /// By word and trait.
    seen: FxHashMap<(Symbol, Symbol), Sighting>,
    outcomes: Tally<(Symbol, Option<Symbol>)>,
}

impl Sightings {
    pub fn note(&mut self, plan: &Plan, piece: &Piece, plurals: &Plurals) {
        if piece.rule.plan[0].label().is_none() {
            return;
        }
        for Trait { name, outcome, about, is_only_comparison } in traits(plan, plan[piece.taken[0].0].fact, plurals) {
            self.outcomes.add((name, None));
            self.outcomes.add((name, Some(outcome)));
            let is_own = piece.taken.iter().any(|(item, _)| about.contains(item));
            let mut words: SmallVec<[_; 8]> = words(&piece.rule).collect();
            words.sort_unstable();
            words.dedup();
            for (word, drops_sign) in words {
                let is_sign =
                    name == plan[plan[about[0]].fact].label.symbol.then(plan[about[0]].label.symbol).then(SIGN);
                let seen = self.seen.entry((word, name)).or_insert(Sighting {
                    outcome: Some(outcome),
                    uses: 0,
                    is_certain: false,
                });
                seen.outcome = seen.outcome.filter(|&known| known == outcome);
                seen.uses += 1;
                seen.is_certain |= is_own && (is_only_comparison || (drops_sign && is_sign));
            }
        }
    }

    /// The requirements of some minimal rules, each given with its wording.
    pub fn finish<'a>(self, rules: impl Iterator<Item = (Symbol, &'a Rule)>) -> Requirements {
        let mut by_word: FxHashMap<Symbol, BTreeMap<Symbol, Requirement>> = FxHashMap::default();
        for (&(word, name), &Sighting { outcome, uses, is_certain }) in &self.seen {
            let Some(outcome) = outcome else { continue };
            let share = self.outcomes.get((name, Some(outcome))) / self.outcomes.get((name, None));
            // In a few examples, even one use is some evidence.
            let is_sparse = self.outcomes.get((name, None)) < 20.0 && share < 0.75;
            if is_certain || is_sparse || (share.powi(uses) < MOST_CHANCE && share < 0.95) {
                by_word.entry(word).or_default().insert(name, Requirement { name, outcome, is_certain });
            }
        }
        let of_rule =
            |rule| words(rule).filter_map(|(word, _)| by_word.get(&word)).flat_map(BTreeMap::values).copied().collect();
        let all = rules.filter(|_| !by_word.is_empty()).map(|(wording, rule)| (wording, of_rule(rule)));
        Requirements(all.filter(|(_, requirements): &(_, Vec<_>)| !requirements.is_empty()).collect())
    }
}
