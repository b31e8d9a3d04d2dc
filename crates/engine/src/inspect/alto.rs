//! The part of a grammar that Alto can express, as an interpreted regular tree grammar.
//!
//! Alto's trees are ranked and its names have no escapes. So children are lists made of `%cons` and `%nil`, and every
//! other name is quoted, with `%` and `'` percent-encoded.

use std::collections::BTreeSet;
use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use sentplan_tree::{Context, Tree};

use crate::correct::Steering;
use crate::decode::{Guessing, Request, decode};
use crate::grammar::{Level, Listing, Table, heading};
use crate::prepare::{ItemId, Marks, Plan, Shape, check_tree};
use crate::rule::{Location, Manner, Order, Rule, Say, Site, Step, Text, Token};
use crate::symbol::{Name, Symbol};
use crate::{Grammar, Options};

const ALGEBRA: &str = "de.up.ling.irtg.algebra.TreeAlgebra";
const NIL: &str = "'%nil'('%end')";
/// The child of what would be a leaf of a plan. Alto matches a rule that is a bare leaf at only one place in a tree.
const END: &str = "('%end')";
/// The leaf for a value that no rule words, and the nonterminal of a value that is copied.
const VALUE: &str = "'%value'";
/// Wide enough for the search to be exhaustive in practice.
const BEAM: usize = 1000;

/// A grammar cut down to what Alto can express.
pub struct AltoGrammar {
    /// Without cues and back-off. Its only tables are those of exact tree locations.
    core: Grammar,
    /// The nonterminals: the label whose children are being said, and a site.
    states: IndexSet<(Name, Site)>,
    worded: BTreeSet<String>,
}

/// A plan as an input to Alto.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AltoInput {
    /// The tree for the `plan` interpretation, with unordered children in their best order.
    pub tree: String,
    /// The log probability of its best derivation, by this crate's decoder.
    pub log_probability: f64,
}

impl Grammar {
    /// The rules that need neither back-off nor a constraint, at the tree locations that can be reached through them.
    pub fn for_alto(&self) -> AltoGrammar {
        let mut states = IndexSet::from([(Name::new(""), Site { location: Location::ROOT, enclosed: false })]);
        let (mut tables, mut worded) = (FxHashMap::<Symbol, Table>::default(), BTreeSet::new());
        let mut next = 0;
        while let Some(state) = states.get_index(next).cloned() {
            next += 1;
            let mut table = Table::default();
            for listing in self.listings_at(&state).into_iter().filter(|listing| self.is_expressible(listing)) {
                let rule = &self.rules[listing.rule as usize].rule;
                table.listings.entry(heading(rule)).or_default().push(listing);
                states.extend(sites(rule, &state).into_iter().map(|(_, state)| state));
                worded.extend(rule.says().filter_map(worded_value).map(Name::to_string));
            }
            tables.insert(context(&state), table);
        }
        let mut core = self.clone().with_corrections(Default::default());
        core.tables = tables.into_iter().collect();
        (core.cues, core.junctions, core.requirements) = Default::default();
        AltoGrammar { core, states, worded }
    }

    fn listings_at(&self, state: &(Name, Site)) -> Vec<Listing> {
        let table = self.tables.get(context(state));
        let mut listings: Vec<Listing> = table.iter().flat_map(|it| it.listings.values().flatten()).copied().collect();
        listings.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability).then(a.rule.cmp(&b.rule)));
        listings
    }

    fn is_expressible(&self, listing: &Listing) -> bool {
        let rule = &self.rules[listing.rule as usize].rule;
        let is_free = |step: &Step| match step {
            Step::Enter { label, order } => label.is_some() && *order == Order::InPlace,
            Step::Say(say) => {
                (say.label.is_some() && say.order == Order::InPlace && say.agreement.is_none())
                    && (say.needs, say.avoids) == (Marks::NEW, Marks::NEW)
                    && matches!(say.manner, Manner::Copied | Manner::Worded(_))
            }
            Step::Site(_) | Step::Leave => true,
        };
        let needs_field = |token: &Token| matches!(token.text(), Some(Text::Slot(_, copying)) if copying.field.is_some() || copying.magnitude);
        let is_banned = self.layer.verdict(listing.rule).is_some_and(|verdict| !verdict.bans.is_empty());
        listing.back_off.is_none() && !is_banned && rule.plan.iter().all(is_free) && !rule.form.iter().any(needs_field)
    }
}

fn context((scope, site): &(Name, Site)) -> Symbol {
    Level::Exact.key(scope.symbol, site.location)
}

fn worded_value(say: &Say) -> Option<&Name> {
    if let Manner::Worded(value) = &say.manner { Some(value) } else { None }
}

/// The step and the nonterminal of each site of a rule that is used at a nonterminal.
fn sites(rule: &Rule, (scope, outer): &(Name, Site)) -> Vec<(usize, (Name, Site))> {
    let (mut open, mut found) = (vec![Some(scope)], Vec::new());
    for (index, step) in rule.plan.iter().enumerate() {
        match step {
            Step::Enter { label, .. } => open.push(label.as_ref()),
            Step::Say(_) => {}
            Step::Leave => drop(open.pop()),
            Step::Site(site) => {
                let site = Site { enclosed: site.enclosed || outer.enclosed, ..*site };
                found.extend(open.pop().flatten().map(|label| (index, (label.clone(), site))));
            }
        }
    }
    found
}

fn quoted(name: &str) -> String {
    let mut quoted = String::from("'");
    for (position, character) in name.char_indices() {
        if "%'\\".contains(character) || character.is_ascii_control() || (position == 0 && "=?".contains(character)) {
            let _ = write!(quoted, "%{:02X}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted + if name.is_empty() { "%empty'" } else { "'" }
}

/// The leaf for a value. A label's name never starts so, which keeps each name to one rank.
fn leaf(value: &str) -> String {
    format!("'={}", &quoted(value)[1..])
}

fn cons(head: &str, tail: &str) -> String {
    format!("'%cons'({head}, {tail})")
}

impl AltoGrammar {
    /// The text of the `.irtg` file.
    pub fn irtg(&self) -> String {
        let mut text = format!("interpretation plan: {ALGEBRA}\ninterpretation lf: {ALGEBRA}\n");
        for (number, state) in self.states.iter().enumerate() {
            for listing in self.core.listings_at(state) {
                let rule = &self.core.rules[listing.rule as usize].rule;
                if !(state.1.enclosed && rule.form.contains(&Token::Break)) {
                    text += &self.production(number, rule, listing.log_probability);
                }
            }
        }
        for leaf in [VALUE.to_owned()].into_iter().chain(self.worded.iter().map(|value| leaf(value))) {
            let _ = write!(text, "\n{VALUE} -> {leaf} [1]\n[plan] {leaf}{END}\n[lf] {leaf}\n");
        }
        text
    }

    fn state_name(&self, number: usize) -> String {
        quoted(&format!("{}#{number}", self.states[number].0))
    }

    fn production(&self, state: usize, rule: &Rule, log_probability: f32) -> String {
        let fillers = sites(rule, &self.states[state]).into_iter();
        let fillers =
            fillers.filter_map(|(step, state)| Some((step, self.state_name(self.states.get_index_of(&state)?))));
        let is_copied = |&step: &usize| matches!(&rule.plan[step], Step::Say(say) if say.manner == Manner::Copied);
        let mut children: Vec<_> =
            (0..rule.plan.len()).filter(is_copied).map(|it| (it, VALUE.to_owned())).chain(fillers).collect();
        children.sort();
        let (steps, children): (Vec<usize>, Vec<String>) = children.into_iter().unzip();
        let terms = Terms { rule, variables: steps };
        format!(
            "\n{}{} -> '{}'{} [{:e}]\n[plan] {}\n[lf] {}\n",
            self.state_name(state),
            if state == 0 { "!" } else { "" },
            rule.id(),
            if children.is_empty() { String::new() } else { format!("({})", children.join(", ")) },
            f64::from(log_probability).exp(),
            terms.plan(&mut rule.plan.iter().enumerate()),
            terms.form(&mut rule.form.iter()),
        )
    }

    /// A plan as Alto takes it, unless it needs back-off or a constraint.
    pub fn input(&self, plan: &Tree) -> Option<AltoInput> {
        check_tree("plan", plan, None).ok()?;
        let plan = self.core.prepare(plan, &Context::new());
        let request = Request { derivations: 50, beam: BEAM, margin: f32::INFINITY, guessing: Guessing::Never };
        let best =
            decode(&self.core, &plan, &Options::default(), request, &Steering::default()).ok()?.into_iter().next()?;
        let mut order = Vec::new();
        for application in &best.applications {
            for (step, &item) in self.core.rules[application.rule as usize].rule.plan.iter().zip(&application.binding) {
                // Our decoder can take a value for a list, and a list for a value.
                if step.label().is_some() && matches!(step, Step::Say(_)) != (plan[item].shape == Shape::Value) {
                    return None;
                }
                order.extend(step.label().map(|_| item));
            }
        }
        Some(AltoInput { tree: self.children(&plan, 0, &order), log_probability: best.score.into() })
    }

    fn children(&self, plan: &Plan, parent: ItemId, order: &[ItemId]) -> String {
        let children = order.iter().rev().filter(|&&item| plan[item].parent == parent);
        children.fold(NIL.to_owned(), |tail, &item| {
            let content = match plan[item].value.as_ref().filter(|_| plan[item].shape == Shape::Value) {
                Some(value) if self.worded.contains(&*value.spelling) => leaf(&value.spelling) + END,
                Some(_) => VALUE.to_owned() + END,
                None => self.children(plan, item, order),
            };
            cons(&format!("{}({content})", quoted(&plan[item].label)), &tail)
        })
    }
}

/// Writes the two sides of a rule.
struct Terms<'a> {
    rule: &'a Rule,
    /// The steps that are variables, in order.
    variables: Vec<usize>,
}

impl Terms<'_> {
    fn variable(&self, step: usize) -> String {
        self.variables.iter().position(|&it| it == step).map_or(VALUE.to_owned(), |at| format!("?{}", at + 1))
    }

    /// The children of one node, up to the step that leaves it.
    fn plan<'s>(&self, steps: &mut impl Iterator<Item = (usize, &'s Step)>) -> String {
        let Some((index, step)) = steps.next() else { return NIL.to_owned() };
        let content = match step {
            Step::Leave => return NIL.to_owned(),
            Step::Site(_) => return self.variable(index),
            Step::Enter { .. } => self.plan(steps),
            Step::Say(say) => worded_value(say).map_or_else(|| self.variable(index), |value| leaf(value) + END),
        };
        cons(&format!("{}({content})", quoted(step.label().map_or("", |label| label))), &self.plan(steps))
    }

    fn text(&self, text: &Text) -> String {
        match text {
            Text::Literal(word) => quoted(word),
            Text::Label(step) => quoted(self.rule.plan[usize::from(*step)].label().map_or("", |label| label)),
            Text::Slot(step, copying) => {
                let value = self.variable(usize::from(*step));
                copying
                    .suffix
                    .as_ref()
                    .map_or(value.clone(), |suffix| format!("'%suffix'({value}, {})", quoted(suffix)))
            }
        }
    }

    /// The tokens up to the end of the open node.
    fn form<'s>(&self, tokens: &mut impl Iterator<Item = &'s Token>) -> String {
        let term = match tokens.next() {
            None | Some(Token::Close) => return NIL.to_owned(),
            Some(Token::Word { text, glued, attachment }) => {
                let word = if *glued { format!("'%glued'({})", self.text(text)) } else { self.text(text) };
                attachment
                    .as_ref()
                    .map_or(word.clone(), |relation| format!("'%attached'({word}, {})", quoted(relation)))
            }
            Some(Token::Break) => "'%break'".to_owned(),
            Some(Token::Arc(label)) => format!("'%arc'({})", quoted(label)),
            Some(Token::Open { label, .. }) => format!("'%node'({}, {})", self.text(label), self.form(tokens)),
            Some(Token::Feature { name, value }) => format!("'%feature'({}, {})", quoted(name), self.text(value)),
            Some(Token::ValueReference(step)) => format!("'%reference'({})", self.variable(usize::from(*step))),
            Some(Token::NodeReference(offset)) => format!("'%reference'('{offset:+}')"),
            Some(Token::Site(step)) => self.variable(usize::from(*step)),
        };
        cons(&term, &self.form(tokens))
    }
}
