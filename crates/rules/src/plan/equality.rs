//! Which parts of a plan are equal, for variables that stand twice and for the discourse tests.

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_tree::Kind;

use super::{NO_NODE, NodeId, Plan};
use crate::grammar::Symbol;
use crate::{Grammar, Value};

/// What equal nodes have in common.
#[derive(PartialEq, Eq, Hash)]
enum Content<'a> {
    Value(&'a Value),
    /// A label, and the key and the identity of each child.
    Branch(&'a str, Vec<(Symbol, NodeId)>),
}

impl Grammar {
    /// Whether a derivation can depend on the labels of a plan, or on which of its values are equal.
    pub(super) fn compares_values(&self) -> bool {
        self.has_patterns || self.tests.read_history() || self.tests.repeated || self.tests.echoed || self.tests.sole
    }
}

impl Plan<'_> {
    pub(super) fn find_equals(&mut self) {
        let nodes = self.root..self.nodes.len() as NodeId;
        let mut identities: Vec<NodeId> = (0..nodes.end).collect();
        let mut known = FxHashMap::with_capacity_and_hasher(self.nodes.len(), Default::default());
        for node in nodes.rev() {
            let content = match (self[node].kind, self[node].value.get()) {
                (Kind::Value, Some(Some(value))) => Content::Value(value),
                (Kind::Value, _) => continue,
                _ => Content::Branch(
                    self[node].tree.filter(|tree| tree.kind == Kind::Node).map_or("", |tree| &tree.label),
                    self.children(node).map(|child| (self[child].key, identities[child as usize])).collect(),
                ),
            };
            identities[node as usize] = *known.entry(content).or_insert(node);
        }
        self.nodes.iter_mut().zip(identities).for_each(|(node, identity)| node.identity = identity);
        if self.grammar.tests.repeated {
            self.find_repeated();
        }
        if self.grammar.tests.echoed {
            self.find_echoed();
        }
        if self.grammar.tests.sole {
            self.find_sole();
        }
    }

    /// Finds the nodes that the fact before theirs has too, under the same keys.
    fn find_repeated(&mut self) {
        let (mut before, mut current, mut fact) = (FxHashSet::default(), FxHashSet::default(), NO_NODE);
        for node in self.root + 1..self.nodes.len() as NodeId {
            if self[node].kind == Kind::Node {
                continue;
            } else if fact != self[node].fact {
                (before, fact) = (std::mem::take(&mut current), self[node].fact);
            }
            let above = std::iter::successors(Some(node), |&it| Some(self[it].parent)).take_while(|&it| it != fact);
            let entry = (above.map(|it| self[it].key).collect::<Vec<_>>(), self[node].identity);
            if before.contains(&entry) {
                self.repeated.insert(node);
            }
            current.insert(entry);
        }
    }

    /// Finds the nodes that a later fact with the same label has under the same key, within one top-level item.
    fn find_echoed(&mut self) {
        for item in self.children(self.root).collect::<Vec<_>>() {
            let mut latest = FxHashMap::default();
            for node in self.subtree(item).rev() {
                let fact = self[node].fact;
                let entry = (self[fact].labels[0], self[self.keyed(node)].key, self[node].identity);
                if *latest.entry(entry).or_insert(fact) != fact {
                    self.echoed.insert(node);
                }
            }
        }
    }

    /// Finds the nodes in each child of a fact, unless another fact with the same label differs in that child alone.
    fn find_sole(&mut self) {
        // Equal runs of children get one number, so that a child's surroundings are two numbers however many it has.
        let mut runs = FxHashMap::default();
        let mut extend = |run: &mut usize, child: NodeId| {
            let next = runs.len() + 1;
            std::mem::replace(run, *runs.entry((*run, self[child].key, self[child].identity)).or_insert(next))
        };
        let mut places = Vec::new();
        for fact in self.subtree(self.root).filter(|&node| node == self.root || self[node].kind == Kind::Node) {
            let mut children: Vec<_> = self.children(fact).collect();
            if let [group] = children[..]
                && self[group].kind == Kind::Group
            {
                children = self.children(group).collect();
            }
            children.sort_by_key(|&child| self[child].key.0);
            let (mut before, mut after) = (0, 0);
            let afters: Vec<_> = children.iter().rev().map(|&child| extend(&mut after, child)).collect();
            for (&child, after) in children.iter().zip(afters.into_iter().rev()) {
                let label = self[fact].tree.map(|tree| &*tree.label);
                places.push(((label, extend(&mut before, child), self[child].key, after), fact, child));
            }
        }
        let mut fillers = FxHashMap::default();
        for &(place, _, child) in &places {
            let (first, is_sole) = fillers.entry(place).or_insert((self[child].identity, true));
            *is_sole &= *first == self[child].identity;
        }
        for (_, fact, child) in places.into_iter().filter(|(place, ..)| fillers[place].1) {
            for node in self.subtree(child).filter(|&node| self.nodes[node as usize].fact == fact) {
                self.sole.insert(node);
            }
        }
    }
}
