//! Scores the places where the words of two rules meet, or words meet a value.

use rustc_hash::FxHashMap;

use super::hypothesis::Hypothesis;
use crate::grammar::{Edge, Grammar};
use crate::prepare::{ItemId, Plan};
use crate::rule::{Text, Token};
use crate::symbol::Symbol;

/// How much a junction between a value and the words of its own rule counts. Cues have judged it already.
const INNER_WEIGHT: f32 = 0.5;

/// What stands on one side of a seam.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum End {
    /// The start or the end of the text.
    Text,
    Word(Symbol),
    Value(ItemId),
}

pub(super) struct Seams<'a> {
    grammar: &'a Grammar,
    plan: &'a Plan,
    /// `None` if nothing is scored, as the words of a right text meet as their author chose.
    scores: Option<FxHashMap<[End; 2], f32>>,
}

impl<'a> Seams<'a> {
    pub fn new(grammar: &'a Grammar, plan: &'a Plan, follows_text: bool) -> Self {
        Self { grammar, plan, scores: (!follows_text).then(FxHashMap::default) }
    }

    /// Adds the tokens up to the next site to a hypothesis. Returns how many there were, with that site.
    pub fn speak(&mut self, tokens: &[Token], binding: &[ItemId], hypothesis: &mut Hypothesis) -> usize {
        let mut is_seam = true;
        for (index, token) in tokens.iter().enumerate() {
            let next = match token {
                Token::Word { text: Text::Literal(word), .. } => End::Word(word.symbol),
                Token::Word { text: Text::Slot(step, _), .. } => End::Value(binding[usize::from(*step)]),
                Token::Site(_) => return index + 1,
                _ => continue,
            };
            if std::mem::take(&mut is_seam) {
                hypothesis.score += self.score(hypothesis.last, next);
            } else if matches!(next, End::Value(_)) || matches!(hypothesis.last, End::Value(_)) {
                hypothesis.score += INNER_WEIGHT * self.score(hypothesis.last, next);
            }
            hypothesis.last = next;
        }
        tokens.len()
    }

    pub fn finish(&mut self, hypothesis: &mut Hypothesis) {
        hypothesis.score += self.score(hypothesis.last, End::Text);
    }

    fn score(&mut self, left: End, right: End) -> f32 {
        let edge = |end, side: usize| match end {
            End::Text => Edge::word(self.grammar.conventions.full_stop.symbol),
            End::Word(word) => Edge::word(word),
            End::Value(item) => Edge::of_value(&self.plan[item])[side],
        };
        let Some(scores) = &mut self.scores else { return 0.0 };
        *scores.entry([left, right]).or_insert_with(|| self.grammar.junctions.score(edge(left, 1), edge(right, 0)))
    }
}
