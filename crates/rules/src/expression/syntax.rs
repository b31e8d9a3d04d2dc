//! The tree of an expression.

use std::cmp::Ordering;
use std::iter::once;

use super::library::Function;
use crate::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Constant(Value),
    /// `none`, or the missing `else` of an `if`.
    Blank,
    /// An index into the expression's names.
    Name(usize),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
    /// `x.field`, or `x[key]`.
    Item(Box<Node>, Box<Node>),
    /// The first operand's value, or else the second's: `x|default(y)`.
    Default(Box<Node>, Box<Node>),
    Given(Box<Node>),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
    /// The condition, then the two branches.
    If(Box<[Node; 3]>),
    Arithmetic(Box<Node>, Operator, Box<Node>),
    /// `a < b <= c`.
    Compare(Box<Node>, Vec<(Comparison, Node)>),
    /// A filter, method, function or test. They differ only in how they are written.
    Call(Box<Call>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub function: &'static Function,
    pub input: Node,
    /// By the position of the function's parameters.
    pub arguments: Vec<Option<Node>>,
    /// Whether it applies to each item of the input, as `map` asks.
    pub is_mapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

impl Operator {
    pub(super) fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Comparison {
    pub(super) const SYMBOLS: [(&str, Self); 6] = [
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
    ];

    pub(super) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal | Self::In => order.is_eq(),
            Self::Unequal | Self::NotIn => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

impl Node {
    pub(super) fn children(&self) -> Vec<&Self> {
        match self {
            Self::Constant(_) | Self::Blank | Self::Name(_) => Vec::new(),
            Self::List(items) | Self::All(items) | Self::Any(items) => items.iter().collect(),
            Self::Map(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            Self::Item(left, right) | Self::Default(left, right) | Self::Arithmetic(left, _, right) => {
                vec![left, right]
            }
            Self::Given(inner) | Self::Not(inner) => vec![inner],
            Self::If(parts) => parts.iter().collect(),
            Self::Compare(first, rest) => once(&**first).chain(rest.iter().map(|(_, next)| next)).collect(),
            Self::Call(call) => once(&call.input).chain(call.arguments.iter().flatten()).collect(),
        }
    }

    pub(super) fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Constant(_) | Self::Blank | Self::Name(_) => Vec::new(),
            Self::List(items) | Self::All(items) | Self::Any(items) => items.iter_mut().collect(),
            Self::Map(pairs) => pairs.iter_mut().flat_map(|(key, value)| [key, value]).collect(),
            Self::Item(left, right) | Self::Default(left, right) | Self::Arithmetic(left, _, right) => {
                vec![left, right]
            }
            Self::Given(inner) | Self::Not(inner) => vec![inner],
            Self::If(parts) => parts.iter_mut().collect(),
            Self::Compare(first, rest) => once(&mut **first).chain(rest.iter_mut().map(|(_, next)| next)).collect(),
            Self::Call(call) => once(&mut call.input).chain(call.arguments.iter_mut().flatten()).collect(),
        }
    }

    pub(super) fn constant(&self) -> Option<&Value> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }
}
