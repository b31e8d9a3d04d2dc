//! The states of a search, and the agenda of those that one goal has still to expand.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::sites::{Opening, Prospect};
use super::{Cost, History, OfferId, Search};
use crate::grammar::TemplateId;
use crate::plan::NodeSet;

/// A frame's position in [`Search::frames`], and a state's in [`Search::states`].
pub(super) type FrameId = u32;
pub(super) type StateId = usize;

/// A site of a wording, and the site that this wording fills if that is in the same goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub offer: OfferId,
    /// It stands for its whole family, unless the search reads words.
    pub template: TemplateId,
    pub site: usize,
    pub outer: Option<FrameId>,
}

/// A position, with what lies ahead of it in its goal.
pub(super) struct Frame {
    pub position: Position,
    /// With and without its own site.
    pub ahead: Prospect,
    pub later: Prospect,
    /// Whether the text goes on at the outer frame once the site is filled.
    pub is_tail: bool,
}

/// A derivation under way, as far as its future depends on it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub goal: u32,
    /// The site to fill next, or `None` at the end.
    pub frame: Option<FrameId>,
    /// The owed nodes that it has said.
    pub said: NodeSet,
    pub history: History,
    /// The steps since it last said anything. With that, every edge leads to a later state.
    pub delay: u32,
    /// The rules and scopes that it has entered meanwhile without moving down the plan. To enter one again would never end.
    pub idle: SmallVec<[(u32, u32); 2]>,
}

impl State {
    pub fn progress(&self) -> u32 {
        self.said.len() + self.history.offset.unwrap_or(0)
    }
}

#[derive(Default)]
pub(super) struct Agenda {
    pub must: NodeSet,
    /// By the progress that they are sure to make, the progress that they have made, and their delay.
    pub waiting: BTreeMap<(u32, u32, u32), Vec<StateId>>,
    /// Those that fell out of the beam, the most promising last.
    pub dropped: Vec<StateId>,
    pub finished: SmallVec<[StateId; 4]>,
    /// How many edges have been added.
    pub arrivals: usize,
}

impl Search<'_> {
    /// The frame of a position at a site. Wordings that end with the same site share one, so their states can merge.
    pub(super) fn frame_at(&mut self, position: Position) -> FrameId {
        if let Some(&known) = self.frame_ids.get(&position) {
            return known;
        }
        let (sites, new) = (&self.offers[position.offer as usize].sites[position.site..], self.frames.len() as FrameId);
        let is_tail = sites[0].opening != Opening::Goal && self.is_tail(&position);
        let tail = (sites[0].rule, sites[0].scope, sites[0].opening, position.outer);
        let id = if is_tail { *self.tails.entry(tail).or_insert(new) } else { new };
        if id == new {
            let beyond = position.outer.map(|outer| self.frames[outer as usize].later.clone()).unwrap_or_default();
            let later = sites[1..].iter().fold(beyond, |later, site| later.then(&site.prospect));
            self.frames.push(Frame { position, ahead: later.clone().then(&sites[0].prospect), later, is_tail });
        }
        self.frame_ids.insert(position, id);
        id
    }

    /// Puts the states first whose best derivations promise most.
    pub(super) fn sort_by_promise(&self, states: &mut [StateId]) {
        states.sort_by_cached_key(|&state| {
            let (state, &vertex) = self.states.get_index(state)?;
            let weight = state.frame.map_or(0.0, |frame| self.frames[frame as usize].ahead.least);
            Some((
                state.progress(),
                (self.forest.cost(self.forest.best(vertex)) + Cost { weight, ..Cost::default() }).key(),
            ))
        });
    }
}
