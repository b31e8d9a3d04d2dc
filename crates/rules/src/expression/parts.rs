//! Takes a condition apart, so that a test which many conditions share is worked out once.

use super::Expression;
use super::syntax::{Comparison, Node};

/// A condition as tests that are joined by `and` and `or`. It holds just where the whole expression does.
pub(crate) enum Joined<T> {
    All(Vec<Self>),
    Any(Vec<Self>),
    Test(T),
}

impl<T> Joined<T> {
    /// Asks from left to right, and no further than it must.
    pub fn holds(&self, test: &mut impl FnMut(&T) -> bool) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.holds(test)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(test)),
            Self::Test(only) => test(only),
        }
    }
}

impl Expression {
    /// The condition, with what `name` makes of each of its tests.
    pub(crate) fn joined<T>(&self, name: &mut impl FnMut(Self) -> T) -> Joined<T> {
        self.joined_at(&self.root, name)
    }

    fn joined_at<T>(&self, node: &Node, name: &mut impl FnMut(Self) -> T) -> Joined<T> {
        match node {
            Node::All(parts) => Joined::All(parts.iter().map(|part| self.joined_at(part, name)).collect()),
            Node::Any(parts) => Joined::Any(parts.iter().map(|part| self.joined_at(part, name)).collect()),
            test => Joined::Test(name(self.part(test))),
        }
    }

    /// The two sides, if it is one comparison.
    pub(crate) fn sides(&self) -> Option<(Self, Comparison, Self)> {
        let Node::Compare(left, rest) = &self.root else { return None };
        let [(comparison, right)] = &rest[..] else { return None };
        Some((self.part(left), *comparison, self.part(right)))
    }

    pub(crate) fn constant(&self) -> Option<&crate::Value> {
        self.root.constant()
    }

    pub(crate) fn is_name(&self) -> bool {
        matches!(self.root, Node::Name(_))
    }

    /// One of its nodes as an expression, which has only that node's names.
    fn part(&self, node: &Node) -> Self {
        let (mut root, mut names) = (node.clone(), indexmap::IndexSet::new());
        let mut pending = vec![&mut root];
        while let Some(node) = pending.pop() {
            match node {
                Node::Name(index) => *index = names.insert_full(self.names[*index].clone()).0,
                other => pending.extend(other.children_mut().into_iter().rev()),
            }
        }
        Self { root, names: names.into_iter().collect() }
    }
}
