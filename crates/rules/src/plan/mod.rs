//! A plan as the decoder sees it: typed values in a flat tree, and which nodes a text owes.

mod equality;
mod evaluate;
mod matching;
mod node_set;
mod read;
mod saying;
mod scope;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::{Index, Range};

use sentplan_tree::{Kind, Tree};
use smallvec::SmallVec;

pub(crate) use evaluate::{Ask, Known};
pub(crate) use matching::{Match, MatchLimits};
pub(crate) use node_set::NodeSet;
pub(crate) use scope::{Location, Scope};

use crate::grammar::{Signature, Symbol};
use crate::{Allowance, Grammar, Value, column_name};

/// A node's position in preorder, so that a subtree is a range.
pub(crate) type NodeId = u32;

/// Stands for no node.
pub(crate) const NO_NODE: NodeId = NodeId::MAX;

/// The node whose children are the context. The plan itself follows them.
pub(crate) const CONTEXT: NodeId = 0;

pub(crate) struct Plan<'a> {
    pub grammar: &'a Grammar,
    pub nodes: Vec<Node<'a>>,
    pub root: NodeId,
    /// For each column, the root's child with that key, or the root itself if there are several.
    cells: SmallVec<[NodeId; 16]>,
    /// The nodes that a text must say.
    pub owed: NodeSet,
    /// The nodes without children. Only these can be said twice.
    pub leaves: NodeSet,
    /// The nodes that a slot can say: values and empty lists.
    pub values: NodeSet,
    /// The nodes of computed columns.
    pub computed: NodeSet,
    /// The nodes for which `is repeated`, `is echoed` and `is sole` hold.
    repeated: NodeSet,
    echoed: NodeSet,
    sole: NodeSet,
    /// The values of the file's first computed terms at the root, once they are needed.
    terms: Vec<OnceCell<Option<Value>>>,
    /// The text that expressions may still handle for this plan.
    pub allowance: Allowance,
}

pub(crate) struct Node<'a> {
    pub kind: Kind,
    /// `None` for what is computed, and for the context.
    pub tree: Option<&'a Tree>,
    /// The position of its tree, or of the nearest one above, in [`Tree::descendants`].
    pub position: u32,
    pub key: Symbol,
    /// A node's label, or a value as it is spelled and in its canonical spelling.
    pub labels: [Symbol; 2],
    pub parent: NodeId,
    /// The node after its subtree.
    pub end: NodeId,
    /// The nearest labelled node above it, or else the root.
    pub fact: NodeId,
    /// The last node that is equal to it, if the grammar ever asks.
    pub identity: NodeId,
    /// The keys of its children, and whether one of them may stand twice.
    child_keys: Signature,
    repeats_key: bool,
    /// That of a node with children is made when it is first needed. A cell that cannot be read has `None`.
    value: OnceCell<Option<Value>>,
}

impl Node<'_> {
    pub fn has_keyed_children(&self) -> bool {
        !self.child_keys.is_empty()
    }
}

impl<'a> Index<NodeId> for Plan<'a> {
    type Output = Node<'a>;

    fn index(&self, node: NodeId) -> &Node<'a> {
        &self.nodes[node as usize]
    }
}

impl Plan<'_> {
    pub fn subtree(&self, node: NodeId) -> Range<NodeId> {
        node..self[node].end
    }

    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let within = move |child: NodeId| (child < self[parent].end).then_some(child);
        std::iter::successors(within(parent + 1), move |&child| within(self[child].end))
    }

    /// A list is its items. A group or a labelled node is a map, if it has children with keys.
    pub fn value(&self, node: NodeId) -> Option<&Value> {
        self[node].value.get_or_init(|| self.value_of_all(self.children(node), false)).as_ref()
    }

    fn value_of_all(&self, members: impl Iterator<Item = NodeId> + Clone, is_list: bool) -> Option<Value> {
        let mut keyed = members.clone().filter(|&member| !is_list && self[member].key != Symbol::NONE).peekable();
        if keyed.peek().is_none() {
            return Some(Value::List(members.filter_map(|member| self.value(member).cloned()).collect()));
        }
        let mut pairs: indexmap::IndexMap<String, Vec<Value>> = Default::default();
        for member in keyed {
            pairs.entry(column_name(self.key(member))).or_default().extend(self.value(member).cloned());
        }
        let pair = |(key, mut values): (String, Vec<Value>)| {
            let value = if values.len() > 1 { Value::List(values.into()) } else { values.pop()? };
            Some((Value::text(&key), value))
        };
        Some(Value::Map(pairs.into_iter().filter_map(pair).collect()))
    }

    /// The node whose key a node stands under: itself, or the list that it is an item of.
    pub fn keyed(&self, mut node: NodeId) -> NodeId {
        while self[node].key == Symbol::NONE && node > self.root && self[self[node].parent].kind == Kind::List {
            node = self[node].parent;
        }
        node
    }

    /// A node's own key as the plan spells it, or an empty string.
    pub fn key(&self, node: NodeId) -> &str {
        let written = self[node].tree.and_then(|tree| tree.key.as_deref());
        written.unwrap_or_else(|| self.grammar.symbols.spelling(self[node].key))
    }

    /// What a user calls a node: its label, the key that it stands under, or the label of its fact.
    pub fn name(&self, node: NodeId) -> &str {
        let label = |node: NodeId| self[node].tree.filter(|tree| tree.kind == Kind::Node).map(|tree| &*tree.label);
        let key = Some(self.key(self.keyed(node))).filter(|key| !key.is_empty());
        label(node).or(key).or_else(|| label(self[node].fact)).unwrap_or_default()
    }

    /// A value as the plan spells it.
    pub fn spelling(&self, node: NodeId) -> Cow<'_, str> {
        match self[node].tree {
            Some(tree) if tree.kind == Kind::Value => tree.label.as_str().into(),
            _ => self.value(node).map(Value::to_string).unwrap_or_default().into(),
        }
    }

    /// All that the search can learn of the plan without evaluating an expression.
    pub fn shape(&self, out: &mut SmallVec<[u32; 64]>) {
        let (start, width) = (out.len(), if self.grammar.compares_values() { 5 } else { 2 });
        out.resize(start + width * self.nodes.len(), 0);
        for ((id, node), words) in (0..).zip(&self.nodes).zip(out[start..].chunks_exact_mut(width)) {
            let flags = [self.owed.contains(id), self.values.contains(id), node.tree.is_some()];
            let flags = flags.into_iter().fold(node.kind as u32, |bits, flag| bits << 1 | u32::from(flag));
            (words[0], words[1]) = (node.key.0, node.end << 8 | flags);
            if let [_, _, spelled, canonical, identity] = words {
                (*spelled, *canonical, *identity) = (node.labels[0].0, node.labels[1].0, node.identity);
            }
        }
    }
}
