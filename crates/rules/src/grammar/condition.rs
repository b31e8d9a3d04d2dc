//! Conditions, compiled into the distinct tests of a file.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Formula, FormulaId, Formulas, Input, Role, Symbol, Symbols};
use crate::expression::{Comparison, Joined};
use crate::{Expression, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TestId(u32);

/// A part of a condition that has no `and` or `or` at its top.
pub(crate) enum Test {
    Compare(Term, Comparison, Term),
    Holds(Formula),
}

/// One side of a comparison.
pub(crate) enum Term {
    Constant(Value),
    Name(Symbol),
    /// Equal formulas have one number, under which a plan can remember their value.
    Computed(u32, Box<Formula>),
}

#[derive(Clone, Default)]
pub(crate) struct Conditions {
    /// Each `when` and `omit`, by its formula's id.
    joined: Vec<Option<Arc<Joined<TestId>>>>,
    tests: IndexMap<Arc<Expression>, Arc<Test>, FxBuildHasher>,
    terms: FxHashMap<Arc<Expression>, u32>,
}

impl Conditions {
    pub fn add(&mut self, condition: FormulaId, formulas: &Formulas, symbols: &Symbols) {
        let at = condition.0 as usize;
        self.joined.resize(self.joined.len().max(at + 1), None);
        if self.joined[at].is_none() {
            let joined = formulas[condition].expression.joined(&mut |test| self.add_test(test, symbols));
            self.joined[at] = Some(joined.into());
        }
    }

    /// Whether a condition holds, given the outcomes of its tests.
    pub fn holds(&self, condition: FormulaId, mut test: impl FnMut(TestId) -> bool) -> bool {
        self.joined[condition.0 as usize].as_ref().is_some_and(|joined| joined.holds(&mut |&id| test(id)))
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    fn add_test(&mut self, expression: Expression, symbols: &Symbols) -> TestId {
        if let Some(known) = self.tests.get_index_of(&expression) {
            return TestId(known as u32);
        }
        let formula = Formula::new(expression.clone(), |name| symbols.find(Role::Name, name));
        // A discourse test needs to know which values its other side reads.
        let reads_only_names = formula.inputs.iter().all(|input| matches!(input, Input::Name(_)));
        let test = match expression.sides().filter(|_| reads_only_names) {
            Some((left, comparison, right)) => {
                Test::Compare(self.term(left, symbols), comparison, self.term(right, symbols))
            }
            None => Test::Holds(formula),
        };
        TestId(self.tests.insert_full(expression.into(), test.into()).0 as u32)
    }

    fn term(&mut self, expression: Expression, symbols: &Symbols) -> Term {
        let symbol = |name: &str| symbols.find(Role::Name, name);
        if let Some(value) = expression.constant() {
            Term::Constant(value.clone())
        } else if expression.is_name() {
            Term::Name(symbol(&expression.names()[0]))
        } else {
            let next = self.terms.len() as u32;
            let number = *self.terms.entry(expression.clone().into()).or_insert(next);
            Term::Computed(number, Box::new(Formula::new(expression, symbol)))
        }
    }
}

impl std::ops::Index<TestId> for Conditions {
    type Output = Test;

    fn index(&self, id: TestId) -> &Test {
        &self.tests[id.0 as usize]
    }
}
