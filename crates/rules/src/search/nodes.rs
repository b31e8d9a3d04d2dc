//! The two forms in which a search keeps its sets of nodes. It is compiled once for each.

use std::hash::Hash;

use crate::plan::{NodeId, NodeSet};

/// A set of a plan's nodes: one word for a plan of up to 64, which is much faster, and else a [`NodeSet`].
pub(super) trait Nodes: Clone + Default + Eq + Hash {
    fn of(set: &NodeSet) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn and(&self, other: &Self) -> Self;
    fn without(&self, other: &Self) -> Self;
    fn meets(&self, other: &Self) -> bool;
    fn is_within(&self, other: &Self) -> bool;
    fn size(&self) -> u32;
    fn has(&self, node: NodeId) -> bool;
    fn add(&mut self, node: NodeId);
    fn each(&self) -> impl Iterator<Item = NodeId>;
}

impl Nodes for u64 {
    fn of(set: &NodeSet) -> Self {
        set.first_word()
    }

    fn or(&self, other: &Self) -> Self {
        self | other
    }

    fn and(&self, other: &Self) -> Self {
        self & other
    }

    fn without(&self, other: &Self) -> Self {
        self & !other
    }

    fn meets(&self, other: &Self) -> bool {
        self & other != 0
    }

    fn is_within(&self, other: &Self) -> bool {
        self & !other == 0
    }

    fn size(&self) -> u32 {
        self.count_ones()
    }

    fn has(&self, node: NodeId) -> bool {
        self.unbounded_shr(node) & 1 == 1
    }

    fn add(&mut self, node: NodeId) {
        *self |= 1 << node;
    }

    fn each(&self) -> impl Iterator<Item = NodeId> {
        let left = std::iter::successors(Some(*self), |bits| Some(bits & bits.wrapping_sub(1)));
        left.take_while(|&bits| bits != 0).map(u64::trailing_zeros)
    }
}

impl Nodes for NodeSet {
    fn of(set: &NodeSet) -> Self {
        set.clone()
    }

    fn or(&self, other: &Self) -> Self {
        self | other
    }

    fn and(&self, other: &Self) -> Self {
        self & other
    }

    fn without(&self, other: &Self) -> Self {
        self - other
    }

    fn meets(&self, other: &Self) -> bool {
        self.intersects(other)
    }

    fn is_within(&self, other: &Self) -> bool {
        self.is_subset(other)
    }

    fn size(&self) -> u32 {
        self.len()
    }

    fn has(&self, node: NodeId) -> bool {
        self.contains(node)
    }

    fn add(&mut self, node: NodeId) {
        self.insert(node);
    }

    fn each(&self) -> impl Iterator<Item = NodeId> {
        self.iter()
    }
}
