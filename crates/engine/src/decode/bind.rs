//! Matches the plan side of a rule against a plan.

use sentplan_tree::Dialect;
use smallvec::{SmallVec, smallvec};

use crate::grammar::Grammar;
use crate::prepare::{Item, ItemId, ItemSet, Marks, PLACES, Plan, Shape, order_of};
use crate::rule::{Manner, Rule, Say, Step, Text, Token};
use crate::{LabelMode, Options};

/// For each step of a rule, the item that it takes or, if it goes up, the item that it leaves.
pub(crate) type Binding = SmallVec<[ItemId; 8]>;

#[derive(Clone, Copy)]
pub(super) struct Matcher<'a> {
    pub grammar: &'a Grammar,
    pub plan: &'a Plan,
    pub options: &'a Options,
}

impl Matcher<'_> {
    /// The children of `scope` that are still to be said. A value is its own only child.
    fn remaining<'s>(&'s self, scope: ItemId, taken: &'s ItemSet) -> impl Iterator<Item = ItemId> + 's {
        let itself = self.is_own_child(scope).then_some(scope);
        itself.into_iter().chain(self.plan[scope].children.iter().copied()).filter(|&child| !taken.contains(child))
    }

    fn is_own_child(&self, scope: ItemId) -> bool {
        self.plan[scope].shape == Shape::Value
    }

    /// Binds a rule whose first step takes `first`, and adds what it takes to `taken`. If `loosely`, the rule is matched
    /// as if it could come at any point: its order among the children of `scope`, and those it leaves, do not matter.
    pub fn bind(
        &self,
        rule: &Rule,
        scope: ItemId,
        first: Option<ItemId>,
        taken: &mut ItemSet,
        loosely: bool,
    ) -> Option<Binding> {
        let mut binding = Binding::new();
        let mut open: SmallVec<[ItemId; 4]> = smallvec![scope];
        // Values that were entered, and that a site will say.
        let mut handed_on: SmallVec<[ItemId; 2]> = SmallVec::new();
        for (index, step) in rule.plan.iter().enumerate() {
            let (node, lenient) = (*open.last()?, loosely && open.len() == 1);
            let mut remaining = self.remaining(node, taken).filter(|child| !handed_on.contains(child));
            let (Step::Enter { order, .. } | Step::Say(Say { order, .. })) = step else {
                if *step == Step::Leave && !lenient && remaining.next().is_some() {
                    return None;
                }
                drop(remaining);
                if self.is_own_child(node) {
                    handed_on.push(node);
                }
                binding.push(open.pop()?);
                continue;
            };
            let fits = |&child: &ItemId| {
                (index > 0 || Some(child) == first)
                    && self.fits(rule, index, child, child == node)
                    && (lenient || child == node || order_of(self.plan, child, taken, |_| true) == *order)
            };
            // A list that is yet untouched can be said whole.
            let is_whole = first == Some(node)
                && index == 0
                && matches!(step, Step::Say(_))
                && self.plan[node].shape == Shape::List
                && self.plan[node].children.iter().all(|&it| !taken.contains(it));
            let child = is_whole.then_some(node).filter(fits).or_else(|| remaining.find(fits))?;
            drop(remaining);
            match step {
                Step::Say(_) => taken.extend(self.plan.subtree(child)),
                _ => {
                    open.push(child);
                    if !self.is_own_child(child) {
                        taken.insert(child);
                    }
                }
            }
            binding.push(child);
        }
        Some(binding)
    }

    /// Whether a rule would copy a form that its value lacks.
    pub fn lacks_form(&self, rule: &Rule, binding: &[ItemId]) -> bool {
        rule.form.iter().any(|token| match token {
            Token::Word { text: Text::Slot(step, copying), .. } if copying.field.is_some() => self.plan
                [binding[usize::from(*step)]]
            .value
            .as_ref()
            .is_some_and(|value| copying.source(value).is_none()),
            _ => false,
        })
    }

    fn fits(&self, rule: &Rule, index: usize, id: ItemId, entered: bool) -> bool {
        let (item, step) = (&self.plan[id], &rule.plan[index]);
        // A single value can stand where the examples had lists.
        let label_fits = step.label().is_none_or(|label| {
            *label == item.label || (entered && item.shape == Shape::Value && &**label == PLACES[0])
        });
        match step {
            Step::Say(say) => label_fits && self.can_say(rule, index, say, item),
            _ => label_fits && !entered && (step.label().is_some() || item.value.is_none()),
        }
    }

    fn can_say(&self, rule: &Rule, index: usize, say: &Say, item: &Item) -> bool {
        let Some(value) = &item.value else { return say.manner == Manner::Unnamed && item.shape == Shape::Argument };
        let manner_fits = match &say.manner {
            Manner::Worded(name) => {
                *name == value.name
                    && !(self.options.verbatim
                        && self.grammar.vocabulary.modes.of(item.key.symbol) == LabelMode::Copied)
            }
            Manner::Described(Some(class)) => value.classes().any(|it| it == class),
            Manner::Unnamed => {
                self.options.pronouns || self.grammar.dialect == Dialect::OpenCcg && say.needs == Marks::ECHOED_LATER
            }
            // A predicate cannot stand for several values, except as a guess.
            Manner::Copied => {
                self.grammar.dialect != Dialect::OpenCcg || item.children.len() < 2 || say.label.is_none()
            }
            Manner::Described(None) => true,
        };
        let has_field = |token: &Token| match (token, token.text()) {
            // A node can do without its type.
            (Token::Feature { .. }, _) => true,
            // A value can stand in for one of its forms, at a cost.
            (Token::Word { .. }, _) if say.manner == Manner::Copied && !self.options.strict => true,
            (_, Some(Text::Slot(step, copying))) if usize::from(*step) == index => copying.source(value).is_some(),
            _ => true,
        };
        manner_fits && say.agreement.is_none_or(|it| it == value.agreement()) && rule.form.iter().all(has_field)
    }
}
