//! Places in a plan, and what names mean there.

use std::borrow::Cow;
use std::sync::Arc;

use sentplan_tree::Kind;
use smallvec::SmallVec;

use super::{CONTEXT, NO_NODE, NodeId, NodeSet, Plan};
use crate::Value;
use crate::grammar::{Mention, Signature, Symbol};

/// A place in a plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Node(NodeId),
    /// Some of a node's children, such as those that `...rest` binds.
    Members(Arc<Members>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Members {
    pub parent: NodeId,
    /// The members, with all below them.
    pub cover: NodeSet,
    /// Whether they count as the items of a list, whatever keys they have.
    pub is_list: bool,
}

/// A place, and the variables that are bound there. One that stands twice in its pattern is listed twice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scope {
    pub location: Location,
    pub variables: SmallVec<[(Symbol, Location); 3]>,
}

impl Scope {
    pub fn at(location: Location) -> Self {
        Self { location, variables: SmallVec::new() }
    }
}

impl Location {
    /// The node itself, or the parent of the members.
    pub fn node(&self) -> NodeId {
        match self {
            Self::Node(node) => *node,
            Self::Members(members) => members.parent,
        }
    }
}

impl Plan<'_> {
    /// All the nodes at and below a place.
    #[inline]
    pub fn cover(&self, location: &Location) -> NodeSet {
        match location {
            Location::Node(node) => NodeSet::of_range(self.subtree(*node)),
            Location::Members(members) => members.cover.clone(),
        }
    }

    /// The nodes of a set that have no other above them.
    pub fn tops(&self, cover: &NodeSet) -> impl Iterator<Item = NodeId> + Clone {
        std::iter::successors(cover.first_from(0), |&member| cover.first_from(self[member].end))
    }

    /// A node's children, or the members themselves.
    pub(super) fn members(&self, location: &Location) -> Members {
        match location {
            &Location::Node(parent) => {
                Members { parent, cover: NodeSet::of_range(parent + 1..self[parent].end), is_list: false }
            }
            Location::Members(members) => (**members).clone(),
        }
    }

    /// The only child of a node, or the only member, unless it has a key.
    pub(super) fn sole_item(&self, location: &Location) -> Option<NodeId> {
        let (first, is_list, has_more) = match location {
            &Location::Node(node) => {
                let first = self.children(node).next()?;
                (first, false, self[first].end < self[node].end)
            }
            Location::Members(members) => {
                let first = members.cover.first_from(0)?;
                (first, members.is_list, members.cover.first_from(self[first].end).is_some())
            }
        };
        (!has_more && (is_list || self[first].key == Symbol::NONE)).then_some(first)
    }

    /// The child with a key, or the list of those that have it.
    pub(super) fn child(&self, location: &Location, key: Symbol) -> Option<Location> {
        let parent = location.node();
        if !self[parent].child_keys.may_have(Signature::of(key)) {
            return None;
        }
        match (location, self.cells.get(key.0 as usize)) {
            (Location::Node(_), Some(&cell)) if parent == self.root && cell != parent => {
                (cell != NO_NODE).then_some(Location::Node(cell))
            }
            (Location::Node(_), _) if !self[parent].repeats_key => {
                self.children(parent).find(|&child| self[child].key == key).map(Location::Node)
            }
            (Location::Node(_), _) => self.with_key(parent, self.children(parent), key),
            (Location::Members(members), _) if members.is_list => None,
            (Location::Members(members), _) => self.with_key(parent, self.tops(&members.cover), key),
        }
    }

    pub(super) fn with_key(
        &self,
        parent: NodeId,
        among: impl Iterator<Item = NodeId>,
        key: Symbol,
    ) -> Option<Location> {
        let mut found = among.filter(|&child| self[child].key == key);
        let first = found.next()?;
        let Some(second) = found.next() else { return Some(Location::Node(first)) };
        let cover = found.chain([first, second]).flat_map(|child| self.subtree(child)).collect();
        Some(Location::Members(Arc::new(Members { parent, cover, is_list: true })))
    }

    /// Like [`Plan::child`], but it looks through a sole group, and into the only item of a list.
    fn column(&self, location: &Location, key: Symbol) -> Option<Location> {
        self.child(location, key).or_else(|| {
            let item = self.sole_item(location)?;
            let is_in_list = matches!(location, Location::Members(_)) || self[location.node()].kind != Kind::Node;
            (is_in_list || self[item].kind == Kind::Group).then(|| self.column(&Location::Node(item), key))?
        })
    }

    /// What a name stands for: a variable, a column or a part of the context.
    #[inline(always)]
    pub fn find(&self, name: Symbol, scope: &Scope) -> Option<Location> {
        if let Some((_, location)) = scope.variables.iter().find(|(variable, _)| *variable == name) {
            return Some(location.clone());
        }
        match (&scope.location, self.cells.get(name.0 as usize)) {
            (&Location::Node(row), Some(&cell)) if row == self.root && cell != row && cell != NO_NODE => {
                Some(Location::Node(cell))
            }
            _ => self.column_or_context(&scope.location, name),
        }
    }

    #[inline(never)]
    fn column_or_context(&self, location: &Location, name: Symbol) -> Option<Location> {
        self.column(location, name).or_else(|| self.child(&Location::Node(CONTEXT), name))
    }

    /// Follows keys from a place until it comes to a value, and returns that with the fields that remain.
    #[inline]
    pub fn follow<'p>(&self, mut location: Location, mut keys: &'p [Symbol]) -> Option<(Location, &'p [Symbol])> {
        while let [key, rest @ ..] = keys {
            let is_value = matches!(location, Location::Node(node) if self[node].kind == Kind::Value);
            match self.column(&location, *key) {
                Some(child) => (location, keys) = (child, rest),
                None if is_value || !self[location.node()].has_keyed_children() => break,
                None => return None,
            }
        }
        Some((location, keys))
    }

    /// Where a path leads, with the fields that it then reads.
    #[inline]
    pub fn locate<'p>(&self, path: &'p [Symbol], scope: &Scope) -> Option<(Location, &'p [Symbol])> {
        self.follow(self.find(path[0], scope)?, &path[1..])
    }

    /// The places that a mention says. There are several only if its variable stands several times in the pattern.
    pub fn mentioned(&self, mention: &Mention, scope: &Scope) -> SmallVec<[Location; 1]> {
        let mut places = SmallVec::new();
        self.each_mentioned(mention, scope, |place| places.push(place));
        places
    }

    /// [`Plan::mentioned`], one place at a time.
    #[inline]
    pub fn each_mentioned(&self, mention: &Mention, scope: &Scope, mut take: impl FnMut(Location)) {
        let (name, keys, mut occurrence, mut is_found) = (mention.path[0], &mention.path[1..], 0, false);
        for (_, location) in scope.variables.iter().filter(|(variable, _)| *variable == name) {
            if (occurrence == mention.occurrence || (mention.is_final && occurrence > mention.occurrence))
                && let Some((place, _)) = self.follow(location.clone(), keys)
            {
                is_found = true;
                take(place);
            }
            occurrence += 1;
        }
        if !is_found && let Some((place, _)) = self.locate(&mention.path, scope) {
            take(place);
        }
    }

    #[inline]
    pub fn value_at(&self, location: &Location) -> Option<Cow<'_, Value>> {
        match location {
            Location::Node(node) => self.value(*node).map(Cow::Borrowed),
            Location::Members(members) => self.value_of_all(self.tops(&members.cover), members.is_list).map(Cow::Owned),
        }
    }
}
