//! Turns "and was born in X" into "NAME was born in X" and back, for facts that were only seen one way.
//!
//! Which words can stand in for a name is learned from the facts that were seen both ways.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Level;
use super::publish::Press;
use super::variants::imply_clause;
use crate::align::Piece;
use crate::prepare::{Marks, Plan, Shape};
use crate::rule::{Category, Copying, Location, Manner, Rule, Say, Step, Text, Token};
use crate::symbol::{Symbol, Tally};

/// The most words that may stand in for a name.
const LONGEST_STAND_IN: usize = 3;

/// Rules for whole facts after which a sentence may end, with their scopes.
#[derive(Default)]
pub(super) struct Subjects<'a> {
    named: IndexMap<(Symbol, &'a Rule), usize>,
    /// What follows a name in any rule that starts a clause with one.
    predicates: FxHashSet<Symbol>,
    /// Also whether each goes on with a sentence that could have ended.
    unnamed: IndexSet<(Symbol, &'a Rule, bool)>,
}

fn literal(token: &Token) -> Option<Symbol> {
    if let Some(Text::Literal(word)) = token.text() { Some(word.symbol) } else { None }
}

fn literals(tokens: &[Token]) -> Symbol {
    Symbol::of_sequence(tokens.iter().map_while(literal))
}

/// Names what a rule says of its subject from `start` on.
fn predicate(rule: &Rule, start: usize) -> Symbol {
    let labels = rule.plan[..2].iter().filter_map(Step::label).map(|label| label.symbol);
    Symbol::of_sequence(labels).then(literals(&rule.form[start..]))
}

/// Where a named rule's words go on after its subject.
fn after_subject(rule: &Rule) -> Option<usize> {
    let subject = rule.form.iter().position(|token| matches!(token.text(), Some(Text::Slot(1, _))))?;
    matches!(rule.form[subject + 1], Token::Word { text: Text::Literal(_), glued: false, .. }).then_some(subject + 1)
}

impl<'a> Subjects<'a> {
    pub fn note(&mut self, plan: &Plan, piece: &'a Piece, opens: bool) {
        let (rule, scope) = (&*piece.rule, plan[piece.scope].label.symbol);
        let [Step::Enter { .. }, Step::Say(subject), .., Step::Leave, Step::Site(next)] = &rule.plan[..] else {
            return;
        };
        if opens && subject.leads && subject.manner == Manner::Copied {
            self.predicates.extend(after_subject(rule).map(|start| predicate(rule, start)));
        }
        if plan[piece.taken[0].0].shape != Shape::Node || next.location.category != Category::Complete {
            return;
        }
        if rule.says().skip(1).any(|say| say.manner == Manner::Unnamed) {
            return;
        }
        if subject.manner == Manner::Unnamed {
            let shares_verb = piece.location.category == Category::Complete && subject.needs == Marks::TOPIC;
            self.unnamed.insert((scope, rule, shares_verb));
        } else if opens && subject.leads && subject.manner == Manner::Copied {
            *self.named.entry((scope, rule)).or_default() += 1;
        }
    }

    pub fn finish(self, press: &mut Press) {
        let named =
            || self.named.iter().filter_map(|(&(scope, rule), &uses)| Some((scope, rule, uses, after_subject(rule)?)));
        let predicates = &self.predicates;
        let verbs: Tally = named().filter_map(|(_, rule, _, start)| literal(&rule.form[start])).collect();
        let splits = |rule: &'a Rule| {
            (1..=LONGEST_STAND_IN)
                .take_while(move |&start| literal(&rule.form[start - 1]).and(literal(&rule.form[start])).is_some())
        };

        let (mut stand_ins, mut connectors) = (Tally::default(), FxHashMap::<Symbol, (usize, &[Token])>::default());
        for &(_, rule, shares_verb) in &self.unnamed {
            if let Some(start) = splits(rule).find(|&start| predicates.contains(&predicate(rule, start))) {
                stand_ins.add(literals(&rule.form[..start]));
                connectors.entry(literals(&rule.form[..start])).or_insert((0, &rule.form[..start])).0 +=
                    usize::from(shares_verb);
            }
        }
        for &(_, rule, _) in &self.unnamed {
            let is_split = |&start: &usize| {
                stand_ins.get(literals(&rule.form[..start])) > f32::from(self.named.len() > 50)
                    && literal(&rule.form[start]).is_some_and(|verb| {
                        verbs.get(verb) > (self.named.len() / 200) as f32
                            || predicates.contains(&predicate(rule, start))
                    })
            };
            if let Some(start) = splits(rule).filter(is_split).last() {
                let slot = Token::word(Text::Slot(1, Copying::default()));
                imply_clause(&with_subject(rule, Manner::Copied, &[slot], start), press);
            }
        }
        let best = connectors.into_iter().max_by_key(|&(symbol, (uses, _))| (uses, symbol));
        let Some((_, (3.., connector))) = best else { return };
        for (scope, rule, uses, start) in named() {
            let shared = with_subject(rule, Manner::Unnamed, connector, start);
            press.imply(Level::Scope.key(scope, Location::of(Category::Complete)), &shared, uses as f32);
        }
    }
}

/// The rule with other words for its subject, in place of those before `start`.
fn with_subject(rule: &Rule, manner: Manner, words: &[Token], start: usize) -> Rule {
    let mut rule = Rule { plan: rule.plan.clone(), form: [words, &rule.form[start..]].concat() };
    if let Step::Say(say) = &mut rule.plan[1] {
        let is_unnamed = manner == Manner::Unnamed;
        let needs = if is_unnamed { Marks::TOPIC } else { Marks::NEW };
        *say = Say { manner, needs, agreement: None, leads: true, ..say.clone() };
    }
    rule
}
