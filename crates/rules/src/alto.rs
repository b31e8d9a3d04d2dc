//! The part of a grammar that Alto can express, as an interpreted regular tree grammar.
//!
//! A rule is a nonterminal and a wording a production, with one term for its part of the plan and one for its words.
//! Alto's trees are ranked and its names have no escapes. So children are lists made of `%cons` and `%nil`, and every
//! other name is quoted, with `%` and `'` percent-encoded.

use std::fmt::Write;

use indexmap::IndexMap;
use sentplan_tree::{Context, Tree};

use crate::grammar::{Mention, Piece, Symbol, Template, TemplateId};
use crate::pattern::{Children, Key, Pattern, Rest};
use crate::plan::Plan;
use crate::search::{Derivations, Settings};
use crate::{Faults, Grammar, Options, RuleFile};

const ALGEBRA: &str = "de.up.ling.irtg.algebra.TreeAlgebra";
/// Each leaf of a plan has a child, as Alto matches a rule that is a bare leaf at only one place in a tree.
const NIL: &str = "'%nil'('%end')";
const VALUE: &str = "'%value'('%end')";

/// Alto's search is exact, so a score to compare with its own is worth far more states than a text is.
const EXACT_STATES: u32 = 500_000;

/// A grammar cut down to the wordings that have no condition, and that use each variable of their pattern once.
pub struct AltoGrammar(Grammar);

/// A plan as an input to Alto.
#[derive(Clone, Debug, PartialEq)]
pub struct AltoInput {
    /// The tree for the `plan` interpretation, with its children in their best order.
    pub tree: String,
    /// The logarithm of the weight of its best derivation, by this crate's decoder.
    pub log_probability: f64,
}

impl AltoGrammar {
    /// Takes the wordings of a file that Alto can express.
    pub fn new(file: &RuleFile) -> Result<Self, Faults> {
        let (whole, mut core) = (Grammar::compile(file)?, file.clone());
        let mut templates = (0..).map(TemplateId).zip(&whole.templates);
        for wordings in core.rules.values_mut() {
            wordings.retain(|_| {
                templates.next().is_some_and(|(id, template)| {
                    let is_plain = template.when.is_none() && !whole.bans.has_banned(id);
                    is_plain && plan_term(&whole, template, &variables(template)).is_some()
                })
            });
        }
        Grammar::compile(&core).map(Self)
    }

    /// The text of the `.irtg` file.
    pub fn irtg(&self) -> String {
        let (grammar, mut heaviest) = (&self.0, IndexMap::<_, &Template>::new());
        for template in grammar.templates.iter().filter(|template| !grammar.guesses.has(template.rule)) {
            let known = heaviest.entry((template.rule, template.id)).or_insert(template);
            *known = if template.cost < known.cost { template } else { known };
        }
        let mut text = format!("interpretation plan: {ALGEBRA}\ninterpretation lf: {ALGEBRA}\n");
        for template in heaviest.into_values() {
            let sites: Vec<String> = template.sites().map(|site| quoted(&grammar[site.rule].name)).collect();
            let _ = write!(
                text,
                "\n{}{} -> '{}'{} [{:e}]\n[plan] {}\n[lf] {}\n",
                quoted(&grammar[template.rule].name),
                if template.rule == grammar.start() { "!" } else { "" },
                template.id,
                if sites.is_empty() { String::new() } else { format!("({})", sites.join(", ")) },
                (-template.cost).exp(),
                plan_term(grammar, template, &variables(template)).unwrap_or_default(),
                words_term(grammar, template),
            );
        }
        text
    }

    /// A plan as Alto takes it, if those wordings can say it.
    pub fn input(&self, plan: &Tree) -> Option<AltoInput> {
        let options = Options::default();
        let plan = Plan::read(&self.0, plan, &Context::new(), &options).ok()?;
        let settings = Settings { exact_states: EXACT_STATES, ..Settings::new(&options).unrestricted() };
        let script = Derivations::find(&plan, &settings).ok()?.script?;
        let mut terms = Vec::new();
        for template in script.steps.iter().rev().map(|step| &self.0[step.template]) {
            let fillers: Vec<String> = template.sites().filter_map(|_| terms.pop()).collect();
            terms.push(plan_term(&self.0, template, &fillers)?);
        }
        Some(AltoInput { tree: terms.pop()?, log_probability: script.score })
    }
}

fn variables(template: &Template) -> Vec<String> {
    (1..=template.sites().count()).map(|site| format!("?{site}")).collect()
}

fn quoted(name: &str) -> String {
    let mut quoted = String::from("'");
    for (position, letter) in name.char_indices() {
        if "%'\\".contains(letter) || letter.is_ascii_control() || (position == 0 && "=?".contains(letter)) {
            let _ = write!(quoted, "%{:02X}", u32::from(letter));
        } else {
            quoted.push(letter);
        }
    }
    quoted + if name.is_empty() { "%empty'" } else { "'" }
}

fn list(items: Vec<String>, tail: String) -> String {
    items.into_iter().rfold(tail, |tail, item| format!("'%cons'({item}, {tail})"))
}

fn words_term(grammar: &Grammar, template: &Template) -> String {
    let (mut items, mut sites) = (Vec::new(), variables(template).into_iter());
    for piece in &*template.pieces {
        match piece {
            Piece::Words(words) => items.extend(words.text.split(' ').filter(|it| !it.is_empty()).map(quoted)),
            Piece::Slot(slot) => items.push(format!("'%slot'({})", quoted(grammar.formulas.source(slot.formula)))),
            Piece::Site(_) => items.extend(sites.next()),
            Piece::Leftover => {}
        }
    }
    list(items, NIL.into())
}

/// A wording's part of the plan, given the terms that fill its sites. `None` if Alto cannot express it.
fn plan_term(grammar: &Grammar, template: &Template, fillers: &[String]) -> Option<String> {
    let mut side = PlanSide { grammar, said: IndexMap::new(), in_place: Vec::new() };
    for mention in template.slots().flat_map(|slot| &slot.mentions).chain(&*template.says) {
        side.said.insert(&mention.path[..], VALUE.into());
    }
    for (site, filler) in template.sites().zip(fillers) {
        match &site.argument {
            Some(Mention { path, .. }) => side.said.insert(path, filler.clone()).is_none().then_some(())?,
            None => side.in_place.push(filler.clone()),
        }
    }
    let term = match template.pattern {
        Some(pattern) => side.pattern(&grammar[pattern])?,
        None => side.columns(),
    };
    (side.said.is_empty() && side.in_place.is_empty()).then_some(term)
}

/// What a wording says and has not yet been given a place in its term.
struct PlanSide<'a> {
    grammar: &'a Grammar,
    /// By the path that names it.
    said: IndexMap<&'a [Symbol], String>,
    /// The fillers of its sites without arguments.
    in_place: Vec<String>,
}

impl PlanSide<'_> {
    fn under(&self, key: Symbol, term: &str) -> String {
        format!("{}({term})", quoted(self.grammar.symbols.spelling(key)))
    }

    fn path(&self, keys: &[Symbol], term: String) -> String {
        keys.iter().rfold(term, |term, &key| self.under(key, &term))
    }

    fn variable(&mut self, name: Symbol) -> Option<String> {
        let own: Vec<_> = self.said.keys().copied().filter(|path| path[0] == name).collect();
        let mut terms =
            own.into_iter().filter_map(|path| Some((path, self.said.shift_remove(path)?))).collect::<Vec<_>>();
        match terms.len() {
            0 => None,
            1 => terms.pop().map(|(path, term)| self.path(&path[1..], term)),
            _ => Some(list(terms.into_iter().map(|(path, term)| self.path(&path[1..], term)).collect(), NIL.into())),
        }
    }

    fn pattern(&mut self, pattern: &Pattern) -> Option<String> {
        match pattern {
            Pattern::Any | Pattern::Tested(..) => None,
            Pattern::Variable(name) => self.variable(*name),
            Pattern::Literal(value) => {
                Some(format!("'={}('%end')", &quoted(self.grammar.symbols.spelling(*value))[1..]))
            }
            Pattern::Node(Some(label), children) => self.children(children).map(|term| self.under(*label, &term)),
            Pattern::Node(None, children) => Some(format!("'%node'({})", self.children(children)?)),
            Pattern::List(children) => self.children(children),
        }
    }

    fn children(&mut self, children: &Children) -> Option<String> {
        let mut items = Vec::new();
        for child in &children.items {
            let term = self.pattern(&child.pattern)?;
            items.push(match (child.key, &child.pattern) {
                (Key::All(key) | Key::One(key), _) => self.under(key, &term),
                (Key::None, &Pattern::Variable(name)) if self.grammar.column(name).is_some() => self.under(name, &term),
                _ => term,
            });
        }
        let tail = match children.rest {
            Rest::None => NIL.into(),
            Rest::Columns => self.columns(),
            Rest::Variable(name) => self.variable(name)?,
        };
        Some(list(items, tail))
    }

    /// All that is left: the columns that the wording says, and then what its sites say at the same place.
    fn columns(&mut self) -> String {
        let items = std::mem::take(&mut self.said).into_iter().map(|(path, term)| self.path(path, term)).collect();
        let tail = self.in_place.drain(..).rev().reduce(|tail, filler| format!("'%both'({filler}, {tail})"));
        list(items, tail.unwrap_or_else(|| NIL.into()))
    }
}
