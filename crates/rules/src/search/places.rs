//! The scopes that a search meets, and the rules that it uses at them. Each gets a small id.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::nodes::Nodes;
use super::sites::Prospect;
use super::solve::SolutionId;
use super::{Derivations, MatchId, ScopeId, Search};
use crate::grammar::{RuleIndex, Signature};
use crate::plan::{CONTEXT, Location, NodeSet, Plan, Scope};

/// A place's position in [`Search::places`].
pub(super) type PlaceId = u32;

/// The signature of so many members is worked out. More count as having all that their parent has.
const FEW_MEMBERS: usize = 8;

/// A rule at a scope.
pub(super) struct Place<S> {
    pub rule: RuleIndex,
    pub scope: ScopeId,
    /// Where its offers are in [`Search::offer_lists`], once they are known.
    pub offers: Option<Range<u32>>,
    pub is_sorted: bool,
    /// That of all its offers together.
    pub prospect: Prospect<S>,
    /// At least the nodes that it can say, judging by the rule's names alone.
    pub reach: OnceCell<S>,
    /// The latest of its solutions, each of which leads to the one before.
    pub solution: Option<SolutionId>,
}

pub(super) struct Scopes<S> {
    /// For each, the nodes of a history that can be seen from it, and the match of a wording that has no pattern.
    all: Vec<(OnceCell<S>, Option<MatchId>)>,
    /// Those that are just a node are found by node.
    of_nodes: Vec<Option<ScopeId>>,
    others: FxHashMap<Arc<Scope>, ScopeId>,
    /// The labels, keys and values at and below each node.
    signatures: Vec<Signature>,
}

impl<S> Scopes<S> {
    pub fn new(plan: &Plan, room: usize) -> Self {
        let own = plan.nodes.iter().map(|node| [node.key, node.labels[0], node.labels[1]]);
        let mut signatures = Vec::from_iter(own.map(|symbols| plan.grammar.symbols.signature(symbols)));
        for node in (1..plan.nodes.len()).rev().filter(|&node| node != plan.root as usize) {
            let parent = plan.nodes[node].parent as usize;
            signatures[parent] = signatures[parent].with(signatures[node]);
        }
        let others = FxHashMap::with_capacity_and_hasher(room / 4, FxBuildHasher);
        Self { all: Vec::with_capacity(room), of_nodes: vec![None; plan.nodes.len()], others, signatures }
    }

    /// Equal scopes get one id, so that their goals are solved once.
    #[inline]
    pub fn id(&mut self, scope: Scope, out: &mut Derivations) -> ScopeId {
        let (new, is_node) = (self.all.len() as ScopeId, matches!(scope.location, Location::Node(_)));
        if is_node && scope.variables.is_empty() {
            let id = *self.of_nodes[scope.location.node() as usize].get_or_insert(new);
            return if id == new { self.add(scope, out) } else { id };
        }
        self.others.get(&scope).copied().unwrap_or_else(|| {
            self.add(scope, out);
            self.others.insert(out.scope(new).clone(), new);
            new
        })
    }

    /// An id for a scope that no site leads to.
    pub fn add(&mut self, scope: Scope, out: &mut Derivations) -> ScopeId {
        out.scopes.push(Arc::new(scope));
        self.all.push((OnceCell::new(), None));
        self.all.len() as ScopeId - 1
    }

    pub fn seen(&self, scope: ScopeId) -> &OnceCell<S> {
        &self.all[scope as usize].0
    }

    /// The match of a wording that has no pattern.
    pub fn plain_match(&mut self, scope: ScopeId, out: &mut Derivations) -> MatchId {
        *self.all[scope as usize].1.get_or_insert_with(|| {
            out.matches.push((scope, NodeSet::default()));
            out.matches.len() as MatchId - 1
        })
    }

    /// The symbols that a wording can find at a place.
    pub fn signature(&self, plan: &Plan, location: &Location) -> Signature {
        let of = |node: u32| self.signatures[node as usize];
        match location {
            Location::Members(members) if plan.tops(&members.cover).nth(FEW_MEMBERS).is_none() => {
                plan.tops(&members.cover).map(of).fold(of(CONTEXT), Signature::with)
            }
            _ => of(location.node()).with(of(CONTEXT)),
        }
    }
}

impl<S: Nodes> Search<'_, S> {
    pub(super) fn place_id(&mut self, rule: RuleIndex, scope: ScopeId) -> PlaceId {
        *self.place_ids.entry((rule.0 as u32, scope)).or_insert_with(|| {
            let (prospect, reach) = Default::default();
            self.places.push(Place { rule, scope, offers: None, is_sorted: false, prospect, reach, solution: None });
            self.places.len() as PlaceId - 1
        })
    }

    pub(super) fn scope(&self, scope: ScopeId) -> &Arc<Scope> {
        self.out.scope(scope)
    }

    pub(super) fn place(&self, place: PlaceId) -> &Place<S> {
        &self.places[place as usize]
    }
}
