//! Which words and values have been seen side by side.
//!
//! Two rules may each be sound and still not meet well, as when one ends in a value that the other's first word never
//! follows. A pair that no example has costs what Good-Turing gives to a new neighbour of its better-known side.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::align::Piece;
use crate::prepare::{Item, Plan, fold};
use crate::rule::{Text, Token};
use crate::symbol::{Symbol, Tally};

/// The share of the cost that a pair keeps if it was seen just once.
const SEEN_ONCE: f32 = 0.3;
/// How many new neighbours every class is assumed to have had.
const PRIOR_NOVELTIES: f32 = 2.0;
/// Classes whose new neighbours cost less than this are not kept.
const LEAST_COST: f32 = 0.5;
const BEFORE: Symbol = Symbol(70);
const AFTER: Symbol = Symbol(71);

/// One end of a word or a value, from the widest class that it is in to the narrowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Edge([Symbol; 3]);

impl Edge {
    pub fn word(word: Symbol) -> Self {
        Self([word, Symbol::NONE, Symbol::NONE])
    }

    /// The start and the end of a copied value. Each is known by the key, by the word there, and by the whole value.
    pub fn of_value(item: &Item) -> [Self; 2] {
        let (key, text) = (item.key.symbol.then(Symbol::NONE), item.value.as_ref().map_or("", |it| it.display()));
        [text.split(' ').next(), text.rsplit(' ').next()].map(|word| match word {
            Some(word) if word.contains(char::is_numeric) => Self([key, key.then(Symbol(1)), Symbol::NONE]),
            word => Self([key, key.then(fold(word.unwrap_or(""))), key.then(item.identity)]),
        })
    }
}

/// Each class of either side, with the widest class of the other.
fn views(left: Edge, right: Edge) -> impl Iterator<Item = (Symbol, Symbol)> {
    let side = |own: Edge, direction, other: Edge| {
        own.0.into_iter().filter(|&class| class != Symbol::NONE).map(move |class| (class.then(direction), other.0[0]))
    };
    side(left, AFTER, right).chain(side(right, BEFORE, left))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Junctions {
    pairs: Tally,
    /// For each class and direction, the log of the probability of a new neighbour.
    novelties: FxHashMap<Symbol, f32>,
}

impl Junctions {
    /// The log factor for putting these side by side.
    pub fn score(&self, left: Edge, right: Edge) -> f32 {
        let score = |(class, neighbour): (Symbol, Symbol)| {
            let novelty = self.novelties.get(&class)?;
            let seen = self.pairs.get(class.then(neighbour));
            Some(if seen == 0.0 {
                *novelty
            } else if seen == 1.0 {
                SEEN_ONCE * novelty
            } else {
                0.0
            })
        };
        views(left, right).filter_map(score).fold(0.0, f32::min)
    }
}

#[derive(Default)]
pub(super) struct JunctionCounts(FxHashMap<(Symbol, Symbol), u32>);

impl JunctionCounts {
    /// Notes the text of one example, whose pieces are in preorder.
    pub fn note(&mut self, plan: &Plan, pieces: &[Piece], full_stop: Symbol) {
        let mut last = Edge::word(full_stop);
        let mut meet = |[start, end]: [Edge; 2]| {
            views(std::mem::replace(&mut last, end), start).for_each(|view| *self.0.entry(view).or_default() += 1);
        };
        let mut pending = vec![(&pieces[0], pieces[0].rule.form.iter(), pieces[0].children.iter())];
        while let Some((piece, form, children)) = pending.last_mut() {
            match form.next() {
                Some(Token::Word { text: Text::Literal(word), .. }) => meet([Edge::word(word.symbol); 2]),
                Some(Token::Word { text: Text::Slot(step, _), .. }) => {
                    meet(Edge::of_value(&plan[piece.taken[usize::from(*step)].0]));
                }
                Some(Token::Site(_)) => {
                    let child = children.next().map(|&child| &pieces[child]);
                    pending.extend(child.map(|child| (child, child.rule.form.iter(), child.children.iter())));
                }
                Some(_) => {}
                None => drop(pending.pop()),
            }
        }
        meet([Edge::word(full_stop); 2]);
    }

    pub fn finish(self) -> Junctions {
        let (mut junctions, mut totals) = (Junctions::default(), FxHashMap::<Symbol, [f32; 2]>::default());
        for (&(class, _), &count) in &self.0 {
            let [once, all] = totals.entry(class).or_default();
            (*once, *all) = (*once + f32::from(count == 1), *all + count as f32);
        }
        let novelty = |[once, all]: [f32; 2]| ((once + PRIOR_NOVELTIES) / (all + PRIOR_NOVELTIES)).ln();
        let novelties = totals.into_iter().map(|(class, counts)| (class, novelty(counts)));
        junctions.novelties = novelties.filter(|&(_, novelty)| novelty < -LEAST_COST).collect();
        for ((class, neighbour), count) in self.0.into_iter().filter(|(it, _)| junctions.novelties.contains_key(&it.0))
        {
            junctions.pairs.add_weight(class.then(neighbour), count as f32);
        }
        junctions
    }
}
