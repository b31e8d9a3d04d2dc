//! What a rule implies beyond the place where it was seen.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sentplan_tree::Dialect;

use super::Level;
use super::publish::Press;
use super::subjects::Subjects;
use super::wrappers::Wrappers;
use crate::BackOffStep;
use crate::align::Piece;
use crate::prepare::{Marks, Plan, Shape, fold, spell_out};
use crate::rule::{Category, Location, Manner, Order, Rule, Say, Site, Step, Text, Token};
use crate::symbol::Symbol;

/// How many learned patterns for guessing are kept.
const MOST_GUESSES: usize = 24;

/// Whether a rule means the same under any node.
pub(super) fn is_shared(dialect: Dialect, plan: &Plan, piece: &Piece) -> bool {
    let takes_node = matches!(piece.rule.plan[0], Step::Enter { .. }) && plan[piece.taken[0].0].shape == Shape::Node;
    match piece.location.category {
        Category::Inside => dialect != Dialect::OpenCcg,
        Category::Open(_) => takes_node,
        Category::Complete => piece.rule.plan.len() == 1 && piece.rule.form.is_empty(),
        // How an entity is referred to does not depend on its key.
        // Nor does a fact that is left for a twin to say depend on its label.
        Category::Under(_) => plan[piece.scope].shape != Shape::Node || is_echoed(&piece.rule.plan),
        Category::Start | Category::Resume | Category::Clause => false,
    }
}

fn is_echoed(steps: &[Step]) -> bool {
    steps.iter().any(|step| matches!(step, Step::Say(say) if say.needs == Marks::ECHOED_LATER))
}

#[derive(Default)]
pub(super) struct Variants<'a> {
    subjects: Subjects<'a>,
    wrappers: Wrappers<'a>,
    /// Rules whose words spell their label, with the label taken out, and the labels that they were seen with.
    guesses: IndexMap<(Category, Rule), FxHashSet<Symbol>>,
}

impl<'a> Variants<'a> {
    pub fn note(&mut self, dialect: Dialect, plan: &Plan, piece: &'a Piece, press: &mut Press) {
        let (rule, scope) = (&*piece.rule, &plan[piece.scope]);
        let first = &plan[piece.taken[0].0];
        // A rule that only hands a child on to a site does not care which child it is.
        // But a verb that says no value of its own belongs to the facts that are its arguments. A rule that takes a
        // clause is a connective, and no verb.
        let is_verb = matches!(piece.location.category, Category::Start | Category::Clause)
            && rule.says().next().is_none()
            && rule.sites().all(|(_, site)| site.location.category != Category::Clause);
        let is_governed = |&Site { location, .. }: &Site| {
            is_verb && matches!(location.category, Category::Under(_)) && location.parent != Symbol::NONE
        };
        let hands_on = |&step: &usize| {
            let body = || rule.plan[step + 1..].split(|step| !matches!(step, Step::Say(_))).next().unwrap_or(&[]);
            matches!(rule.plan[step], Step::Enter { .. })
                && (matches!(&rule.plan[step + 1], Step::Site(site) if !is_governed(site)) || is_echoed(body()))
                && plan[piece.taken[step].0].shape == Shape::Node
        };
        let mut handed_on = (0..rule.plan.len()).filter(hands_on).peekable();
        if handed_on.peek().is_some() {
            let mut any = rule.clone();
            for step in handed_on {
                if let Step::Enter { label, .. } = &mut any.plan[step] {
                    *label = None;
                }
            }
            press.imply(Level::Scope.key(scope.label.symbol, piece.location), &any, 1.0);
        }
        if dialect == Dialect::OpenCcg {
            return self.wrappers.note(plan, piece);
        }
        // A fact that is a clause by itself can be one anywhere.
        let opens = matches!(piece.location.category, Category::Start | Category::Resume);
        let clause = match &rule.plan[..] {
            [Step::Enter { .. }, .., Step::Leave, Step::Site(site)] if opens && first.shape == Shape::Node => {
                (site.location.category == Category::Complete).then(|| imply_clause(rule, press))
            }
            _ => None,
        };
        self.subjects.note(plan, piece, opens);
        let said_alone = matches!(rule.plan[..], [Step::Say(_), Step::Site(Site { location, .. })]
            if location.category == Category::Complete && matches!(piece.location.category, Category::Complete));
        if let Some(guess) = clause.as_ref().or(said_alone.then_some(rule)).and_then(without_label) {
            let category = if said_alone { Category::Complete } else { Category::Start };
            self.guesses.entry((category, guess)).or_default().insert(first.label.symbol);
        }
    }

    pub fn finish(mut self, press: &mut Press) {
        self.subjects.finish(press);
        self.wrappers.finish(press);
        self.guesses.retain(|_, labels| labels.len() > 1);
        self.guesses.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
        let total: usize = self.guesses.values().map(FxHashSet::len).sum();
        for ((category, rule), labels) in self.guesses.iter().take(MOST_GUESSES) {
            let context = Level::Category.key(Symbol::NONE, Location::of(*category));
            press.list(context, rule, (labels.len() as f32 / total as f32).ln(), BackOffStep::Guess);
        }
    }
}

/// Lists a rule that says a whole fact as a sentence, both inside that fact's scope and under any node.
pub(super) fn imply_clause(rule: &Rule, press: &mut Press) -> Rule {
    let words = rule.form[..rule.form.len() - 1].iter().map(|token| token.renumbered(|step| step - 1));
    let clause = Rule { plan: rule.plan[1..rule.plan.len() - 1].to_vec(), form: words.collect() };
    let mut anywhere = rule.clone();
    if let Step::Enter { label: Some(label), order } = &mut anywhere.plan[0] {
        press.imply(Level::Scope.key(label.symbol, Location::ROOT), &clause, 1.0);
        *order = Order::InPlace;
    }
    press.imply(Level::Category.key(Symbol::NONE, Location::ROOT), &anywhere, 1.0);
    anywhere
}

/// The rule for any label, if its words spell the label of its first step.
fn without_label(rule: &Rule) -> Option<Rule> {
    let spelled: Vec<Symbol> = spell_out(rule.plan[0].label()?).split(' ').map(fold).collect();
    let spells = |tokens: &[Token]| {
        let is =
            |(token, word): (&Token, &Symbol)| matches!(token.text(), Some(Text::Literal(it)) if fold(it) == *word);
        tokens.iter().zip(&spelled).all(is)
    };
    let start = rule.form.windows(spelled.len()).position(spells)?;
    let is_general = |say: &Say| say.manner == Manner::Copied || say.needs == Marks::TOPIC;
    let mut guess = rule.says().all(is_general).then(|| rule.clone())?;
    guess.form.splice(start..start + spelled.len(), [Token::word(Text::Label(0))]);
    match &mut guess.plan[0] {
        Step::Say(say) => say.label = None,
        first => *first = Step::Enter { label: None, order: Order::InPlace },
    }
    *guess.plan.last_mut()? = Step::site(Location::of(Category::Complete));
    Some(guess)
}
