//! Working out an expression's value, within a budget.
//!
//! A blank makes everything that needs it blank. Only `or`, `and`, `default` and `is given` can do without an operand.

use std::borrow::Cow;
use std::cell::Cell;

use smallvec::SmallVec;

use super::library::{Arguments, Run, write_plain};
use super::operators::{arithmetic, compare, item};
use super::syntax::{Call, Node};
use crate::{Locale, Value};

/// The bytes that one evaluation may read and write, besides so many for each byte of the values that it is given.
const BUDGET: usize = 1 << 18;
const BUDGET_PER_BYTE: usize = 8;

/// What a call of a function costs, besides its bytes.
const CALL_COST: usize = 128;

/// The largest result that is larger than every value it was made from. So a chain of computed columns cannot grow.
const LARGEST_RESULT: usize = 1 << 14;

/// What an item of a list costs, besides its own bytes.
pub(super) const ITEM_SIZE: usize = 16;

/// The bytes that all evaluations for one plan may handle together, besides so many that each has for free.
const ALLOWANCE: usize = 1 << 25;
const FREE: usize = 1 << 11;

type ArgumentValues<'a> = SmallVec<[Option<Cow<'a, Value>>; 3]>;

/// A budget that many evaluations share, so that a file cannot take long by having thousands of costly expressions.
#[derive(Debug, Default)]
pub struct Allowance {
    spent: Cell<usize>,
}

impl Allowance {
    /// Whether it has run out. Expressions then have no value, so what was made of them must not be used.
    pub fn is_spent(&self) -> bool {
        self.spent.get() > ALLOWANCE
    }

    /// The value, once the work of reading it has been counted. `None` if the allowance has run out.
    #[inline]
    pub(crate) fn paid<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        self.spent.update(|spent| spent + size(value).saturating_sub(FREE));
        (!self.is_spent()).then_some(value)
    }
}

/// An [`Expression`](super::Expression) with the values of its names, ready to be worked out.
pub struct Evaluation<'a> {
    root: &'a Node,
    allowance: &'a Allowance,
    values: &'a [Option<&'a Value>],
    locale: &'a Locale,
    /// The bytes that may still be handled. Once it is spent, the expression has no value.
    budget: Cell<Option<usize>>,
    /// What is left of the bytes that do not count against the allowance.
    free: Cell<usize>,
    /// Whether the budget has been raised for the values, which is put off as few evaluations need it.
    is_raised: Cell<bool>,
}

/// Roughly the bytes that a value takes when it is written out.
#[inline]
fn size(value: &Value) -> usize {
    if matches!(value, Value::Number(_)) { 0 } else { size_of_parts(value) }
}

fn size_of_parts(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.as_str().len().max(value.shown_text().map_or(0, str::len)),
        Value::List(items) => items.iter().map(|item| ITEM_SIZE + size(item)).sum(),
        Value::Map(pairs) => pairs.iter().map(|(key, value)| ITEM_SIZE + size(key) + size(value)).sum(),
        _ => 0,
    }
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(
        root: &'a Node,
        values: &'a [Option<&'a Value>],
        locale: &'a Locale,
        allowance: &'a Allowance,
    ) -> Self {
        let budget = Cell::new((!allowance.is_spent()).then_some(BUDGET));
        Self { root, allowance, values, locale, budget, free: Cell::new(FREE), is_raised: Cell::new(false) }
    }

    /// As [`Expression::evaluate`](super::Expression::evaluate).
    pub fn evaluate(self) -> Option<Value> {
        let value = self.value(self.root)?;
        let bytes = size(&value);
        // A change of case may add a few bytes, and a site's filters a few words.
        let fits =
            bytes <= LARGEST_RESULT || self.values.iter().flatten().any(|given| size(given) + ITEM_SIZE >= bytes);
        self.budget.get().filter(|_| fits).map(|_| value.into_owned())
    }

    /// As [`Expression::holds`](super::Expression::holds).
    pub fn holds(self) -> bool {
        self.value(self.root).is_some_and(|value| value.is_true()) && self.budget.get().is_some()
    }

    /// As [`Expression::write_into`](super::Expression::write_into).
    pub fn write_into(self, out: &mut String) -> Option<()> {
        let start = out.len();
        self.write(self.root, out).or_else(|| {
            out.truncate(start);
            None
        })
    }

    /// The last filter writes straight into the buffer.
    fn write(&self, root: &'a Node, out: &mut String) -> Option<()> {
        match root {
            Node::Call(call) if !call.is_mapped && matches!(call.function.run, Run::Writes(_)) => {
                let (input, mut arguments) = (self.value(&call.input)?, ArgumentValues::new());
                self.arguments(call, &mut arguments)?;
                self.apply(call, &input, &arguments, out)?;
            }
            _ => write_plain(&*self.value(root)?, self.locale, out)?,
        }
        self.budget.get().map(drop)
    }

    #[inline]
    fn spend(&self, bytes: usize) -> Option<()> {
        let mut budget = self.budget.get()?;
        let free = self.free.replace(self.free.get().saturating_sub(bytes));
        self.allowance.spent.update(|spent| spent + bytes.saturating_sub(free));
        if bytes > budget && !self.is_raised.replace(true) {
            budget += BUDGET_PER_BYTE * self.values.iter().flatten().map(|value| size(value)).sum::<usize>();
        }
        self.budget.set(budget.checked_sub(bytes));
        self.budget.get().map(drop)
    }

    /// The value of a node that is about to be read or copied.
    fn paid(&self, node: &'a Node) -> Option<Cow<'a, Value>> {
        let value = self.value(node)?;
        match (node, &*value) {
            (Node::Constant(_), _) | (_, Value::Number(_)) => {}
            _ => self.spend(size(&value))?,
        }
        Some(value)
    }

    #[inline]
    fn value(&self, node: &'a Node) -> Option<Cow<'a, Value>> {
        match node {
            Node::Constant(value) => Some(Cow::Borrowed(value)),
            Node::Name(index) => self.values.get(*index).copied().flatten().map(Cow::Borrowed),
            _ => self.budget.get().and_then(|_| self.compound(node)),
        }
    }

    fn compound(&self, node: &'a Node) -> Option<Cow<'a, Value>> {
        let owned = |node| self.paid(node).map(Cow::into_owned);
        Some(Cow::Owned(match node {
            Node::Constant(_) | Node::Name(_) => return self.value(node),
            Node::Blank => return None,
            Node::List(items) => Value::List(items.iter().map(owned).collect::<Option<_>>()?),
            Node::Map(pairs) => {
                Value::Map(pairs.iter().map(|(key, value)| owned(key).zip(owned(value))).collect::<Option<_>>()?)
            }
            Node::Item(value, key) => item(&*self.paid(value)?, &*self.paid(key)?)?,
            Node::Default(value, otherwise) => return self.value(value).or_else(|| self.value(otherwise)),
            Node::Given(value) => self.value(value).is_some().into(),
            Node::Not(value) => (!self.value(value)?.is_true()).into(),
            Node::All(operands) => return self.first_that_is(false, operands),
            Node::Any(operands) => return self.first_that_is(true, operands),
            Node::If(parts) => return self.value(&parts[if self.value(&parts[0])?.is_true() { 1 } else { 2 }]),
            Node::Arithmetic(left, operator, right) => arithmetic(&*self.paid(left)?, *operator, &*self.paid(right)?)?,
            Node::Compare(first, rest) => {
                let mut left = self.paid(first)?;
                for (comparison, right) in rest {
                    let right = self.paid(right)?;
                    if !compare(&left, *comparison, &right)? {
                        return Some(Cow::Owned(false.into()));
                    }
                    left = right;
                }
                true.into()
            }
            Node::Call(call) => {
                let (input, mut arguments) = (self.value(&call.input)?, ArgumentValues::new());
                self.arguments(call, &mut arguments)?;
                let result = |input: &Value| {
                    let mut written = String::new();
                    Some(self.apply(call, input, &arguments, &mut written)?.unwrap_or_else(|| Value::text(&written)))
                };
                match &*input {
                    Value::List(items) if call.is_mapped => {
                        Value::List(items.iter().map(result).collect::<Option<_>>()?)
                    }
                    single if call.is_mapped => Value::List([result(single)?].into()),
                    input => result(input)?,
                }
            }
        }))
    }

    /// The first operand that decides an `or` or an `and`. Failing that the last, unless one of them is blank.
    fn first_that_is(&self, decisive: bool, operands: &'a [Node]) -> Option<Cow<'a, Value>> {
        let (mut last, mut has_blank) = (None, false);
        for operand in operands {
            last = self.value(operand);
            match &last {
                Some(value) if value.is_true() == decisive => return last,
                Some(_) => {}
                None => has_blank = true,
            }
        }
        last.filter(|_| !has_blank)
    }

    /// Fills in the values of a call's arguments. They are too large to be worth moving.
    #[inline]
    fn arguments(&self, call: &'a Call, values: &mut ArgumentValues<'a>) -> Option<()> {
        for (argument, (_, takes)) in call.arguments.iter().zip(call.function.parameters) {
            values.push(match argument {
                Some(Node::Constant(checked)) => Some(Cow::Borrowed(checked)),
                Some(node) => Some(self.value(node).filter(|value| takes.check(value).is_ok())?),
                None => None,
            });
        }
        Some(())
    }

    /// Runs a function. One that writes its result to the buffer gives no value.
    #[inline]
    fn apply(
        &self,
        call: &Call,
        input: &Value,
        values: &[Option<Cow<Value>>],
        out: &mut String,
    ) -> Option<Option<Value>> {
        let (read, given) = (size(input), values.iter().flatten().map(|value| size(value)).sum::<usize>());
        self.spend(CALL_COST + read + given)?;
        let arguments = Arguments { input, values, locale: self.locale, room: BUDGET + read };
        let start = out.len();
        let result = match call.function.run {
            Run::Gives(run) => Some(run(&arguments)?),
            Run::Writes(run) => run(&arguments, out).map(|()| None)?,
        };
        self.spend(result.as_ref().map_or(out.len() - start, size)).map(|()| result)
    }
}
