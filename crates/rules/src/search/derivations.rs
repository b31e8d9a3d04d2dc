//! What a search leaves behind.

use std::sync::Arc;

use super::forest::Pick;
use super::{Forest, PathId, Rejection, Script, Settings, Step, VertexId};
use crate::plan::{Ask, Known, NodeSet, Plan, Scope};

/// How many derivations of one search are looked at for one text.
pub(crate) const TRIES: usize = 220;

/// A scope's position in [`Derivations::scopes`], and a match's in [`Derivations::matches`].
pub(super) type ScopeId = u32;
pub(super) type MatchId = u32;

/// A question about the plan's values, at a place.
pub(super) type Question = (Ask, ScopeId, Known);

/// The derivations of a plan.
pub(crate) struct Derivations {
    pub forest: Forest,
    /// Where those of the whole plan end, if there are any.
    pub end: Option<VertexId>,
    pub(super) scopes: Vec<Arc<Scope>>,
    /// Where wordings are used, each with what its pattern says. Those of one pattern are in the order of their finding.
    pub(super) matches: Vec<(ScopeId, NodeSet)>,
    /// In the order in which they were first asked.
    pub(super) answers: indexmap::IndexMap<Question, bool, rustc_hash::FxBuildHasher>,
    pub(super) rejections: Vec<Rejection>,
    pub(super) sayable: NodeSet,
}

/// The part of a search's outcome that the cache keeps.
#[derive(Clone)]
pub(crate) struct Found {
    /// The best derivation. With a variety above 1, the best of the first [`TRIES`] that is within the limit of doubt.
    pub script: Option<Arc<Script>>,
    /// Whether a better one had too much doubt.
    pub passed_over: bool,
    /// In a diagnosis: the wordings that did not apply, and what those that did could say.
    rejections: Option<Arc<[Rejection]>>,
    pub sayable: NodeSet,
}

impl Found {
    pub fn rejections(&self) -> &[Rejection] {
        self.rejections.as_deref().unwrap_or_default()
    }
}

impl Derivations {
    pub(super) fn scope(&self, scope: ScopeId) -> &Arc<Scope> {
        &self.scopes[scope as usize]
    }

    pub(super) fn steps(&self, path: PathId) -> Vec<Step> {
        let step = |(template, at): Pick| {
            let (scope, matched) = self.matches[at as usize].clone();
            Step { template, scope: self.scope(scope).clone(), matched }
        };
        self.forest.picks(path).into_iter().map(step).collect()
    }

    /// A derivation of the whole plan, in a form that outlives the search.
    pub fn script(&self, plan: &Plan, path: PathId) -> Script {
        Script::new(plan, self.steps(path), self.forest.cost(path))
    }

    pub(super) fn found(&mut self, plan: &Plan, settings: &Settings) -> Found {
        let (mut path, mut passed_over) = (self.end.map(|end| self.forest.best(end)), false);
        if let Some(end) = self.end.filter(|_| settings.variety > 1) {
            let mut ranked =
                (0..TRIES).map_while(|rank| self.forest.ranked(end, rank).map(|it| (it, self.forest.picks(it))));
            let is_sure = |(_, picks): &(_, Vec<Pick>)| {
                let is_sure = plan.grammar.doubt_of(picks.iter().map(|pick| pick.0)) <= settings.max_doubt;
                passed_over |= !is_sure;
                is_sure
            };
            path = ranked.find(is_sure).map(|(path, _)| path);
        }
        let rejections = (!self.rejections.is_empty()).then(|| std::mem::take(&mut self.rejections).into());
        let sayable = self.sayable.clone();
        Found { script: path.map(|path| Arc::new(self.script(plan, path))), passed_over, rejections, sayable }
    }
}
