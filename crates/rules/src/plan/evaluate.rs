//! Evaluates a file's expressions at a place in a plan.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Location, NO_NODE, NodeId, NodeSet, Plan, Scope};
use crate::Value;
use crate::expression::compare;
use crate::grammar::{Formula, FormulaId, Input, Term, Test, TestId};

/// What the text so far makes of the values that a condition reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Known {
    pub topic: NodeId,
    pub last: NodeId,
    pub mentioned: Option<Box<NodeSet>>,
}

impl Known {
    /// Makes `is topic`, `is last` and `is mentioned` false.
    pub const NOTHING: Self = Self { topic: NO_NODE, last: NO_NODE, mentioned: None };
}

/// What the search can ask about the values of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ask {
    Holds(TestId),
    /// Whether a slot has a value.
    Writes(FormulaId),
}

impl Plan<'_> {
    pub fn answer(&self, ask: Ask, scope: &Scope, known: &Known) -> bool {
        match ask {
            Ask::Holds(test) => self.passes(test, scope, known),
            Ask::Writes(slot) => self.write_slot(slot, scope, &mut String::new()).is_some(),
        }
    }

    pub(super) fn holds(&self, condition: FormulaId, scope: &Scope) -> bool {
        self.grammar.conditions.holds(condition, |test| self.passes(test, scope, &Known::NOTHING))
    }

    fn passes(&self, test: TestId, scope: &Scope, known: &Known) -> bool {
        match &self.grammar.conditions[test] {
            Test::Compare(left, comparison, right) => {
                let (mut one, mut other) = (None, None);
                let Some(left) = self.term(left, scope, &mut one) else { return false };
                self.term(right, scope, &mut other).is_some_and(|right| compare(left, *comparison, right) == Some(true))
            }
            Test::Holds(formula) => self.with_inputs(formula, scope, known, None, |inputs| {
                formula.expression.within(&self.allowance, inputs, &self.grammar.locale).holds()
            }),
        }
    }

    /// The value of one side of a comparison. `made` holds it if nothing else does.
    #[inline(always)]
    fn term<'v>(&'v self, term: &'v Term, scope: &Scope, made: &'v mut Option<Value>) -> Option<&'v Value> {
        match *term {
            Term::Constant(ref value) => return Some(value),
            Term::Name(name) => match self.find(name, scope)? {
                Location::Node(node) => return self.allowance.paid(self.value(node)?),
                members => *made = self.value_at(&members).map(Cow::into_owned),
            },
            Term::Computed(number, ref formula) => {
                let value = || self.value_of(formula, scope, &Known::NOTHING);
                let is_row = scope.variables.is_empty() && scope.location == Location::Node(self.root);
                match self.terms.get(number as usize).filter(|_| is_row) {
                    Some(kept) => return self.allowance.paid(kept.get_or_init(value).as_ref()?),
                    None => *made = value(),
                }
            }
        }
        self.allowance.paid(made.as_ref()?)
    }

    pub fn evaluate(&self, formula: FormulaId, scope: &Scope, known: &Known) -> Option<Value> {
        self.value_of(&self.grammar.formulas[formula], scope, known)
    }

    fn value_of(&self, formula: &Formula, scope: &Scope, known: &Known) -> Option<Value> {
        self.with_inputs(formula, scope, known, None, |inputs| {
            formula.expression.within(&self.allowance, inputs, &self.grammar.locale).evaluate()
        })
    }

    /// Appends a slot's value, in its column's form unless the slot has one of its own.
    pub fn write_slot(&self, slot: FormulaId, scope: &Scope, out: &mut String) -> Option<()> {
        let formulas = &self.grammar.formulas;
        if let Some(formed) = formulas.formed(slot)
            && let Some((location, [])) = self.locate(&formed.path, scope)
            && let Some((node, form)) = self.form_at(&location)
        {
            let formula = formulas.in_form(formed, form, &self.grammar.symbols)?;
            let beside = Scope::at(Location::Node(self[node].parent));
            return self.write(formula, &beside, Some(&*self.value_at(&location)?), out);
        }
        self.write(&formulas[slot], scope, None, out)
    }

    /// The node whose column's form writes a place, with that form. The form of a list does not write its items.
    fn form_at(&self, location: &Location) -> Option<(NodeId, usize)> {
        let node = match location {
            Location::Members(members) if members.is_list => members.cover.first_from(0)?,
            _ => location.node(),
        };
        Some((node, self.grammar.column(self[node].key)?.form?))
    }

    /// Appends what a site's filters make of its text.
    pub fn write_filtered(&self, filters: FormulaId, text: &str, scope: &Scope, out: &mut String) -> Option<()> {
        self.write(&self.grammar.formulas[filters], scope, Some(&Value::text(text)), out)
    }

    fn write(&self, formula: &Formula, scope: &Scope, it: Option<&Value>, out: &mut String) -> Option<()> {
        let write = |inputs: &[Option<&Value>]| {
            formula.expression.within(&self.allowance, inputs, &self.grammar.locale).write_into(out)
        };
        self.with_inputs(formula, scope, &Known::NOTHING, it, write)
    }

    fn with_inputs<T>(
        &self,
        formula: &Formula,
        scope: &Scope,
        known: &Known,
        it: Option<&Value>,
        then: impl FnOnce(&[Option<&Value>]) -> T,
    ) -> T {
        let node = |node: NodeId| (node != NO_NODE).then(|| self.value(node))?.map(Cow::Borrowed);
        // Nearly all values are in the plan. Those that are made here are lent once they have stopped moving.
        let (mut inputs, mut made) = (SmallVec::<[Option<&Value>; 4]>::new(), Vec::new());
        for input in &formula.inputs {
            let value = match input {
                Input::Name(name) => self.find(*name, scope).and_then(|location| self.value_at(&location)),
                Input::It => it.map(Cow::Borrowed),
                Input::Topic => node(known.topic),
                Input::Last => node(known.last),
                Input::Mentioned => known.mentioned.as_ref().map(|nodes| self.read_among(formula, scope, nodes)),
                Input::Repeated => Some(self.read_among(formula, scope, &self.repeated)),
                Input::Echoed => Some(self.read_among(formula, scope, &self.echoed)),
                Input::Sole => Some(self.read_among(formula, scope, &self.sole)),
            };
            inputs.push(match value {
                Some(Cow::Borrowed(value)) => Some(value),
                Some(Cow::Owned(value)) => {
                    made.push((inputs.len(), value));
                    None
                }
                None => None,
            });
        }
        if made.is_empty() {
            return then(&inputs);
        }
        let mut inputs = inputs.to_vec();
        made.iter().for_each(|(at, value)| inputs[*at] = Some(value));
        then(&inputs)
    }

    /// The list of the values that a formula reads and that lie in a set: themselves, or all the values below them.
    fn read_among(&self, formula: &Formula, scope: &Scope, nodes: &NodeSet) -> Cow<'_, Value> {
        let read = formula.paths.iter().filter_map(|path| Some(self.locate(path, scope)?.0));
        let among = read.filter(|location| {
            let values = &self.cover(location) & &self.values;
            !values.is_empty() && values.is_subset(nodes)
        });
        Cow::Owned(Value::List(among.filter_map(|location| Some(self.value_at(&location)?.into_owned())).collect()))
    }
}
