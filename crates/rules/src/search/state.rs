//! The states of a search, and the agenda of those that one goal has still to expand.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::nodes::Nodes;
use super::sites::{OpenSite, Opening, Prospect};
use super::{History, OfferId, PlaceId, Search, VertexId};
use crate::grammar::TemplateId;

/// A frame's position in [`Search::frames`], and a state's in [`Search::states`].
pub(super) type FrameId = u32;
pub(super) type StateId = u32;

/// A site of a wording, and the site that this wording fills if that is in the same goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub offer: OfferId,
    /// It stands for its whole family, unless the search reads words.
    pub template: TemplateId,
    pub site: u32,
    pub outer: Option<FrameId>,
}

impl Position {
    pub fn next(self) -> Self {
        Self { site: self.site + 1, ..self }
    }
}

/// What a state does next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    /// It fills a site by solving a goal.
    Site(FrameId),
    /// It starts a wording at a place, and goes on after the frame when that ends.
    Rule(PlaceId, Option<FrameId>),
    End,
}

/// A derivation under way, as far as its future depends on it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct State<S> {
    pub goal: u32,
    pub next: Next,
    /// The owed nodes that it has said.
    pub said: S,
    pub history: History<S>,
    pub idling: Idling,
}

/// What a derivation has done since it last said anything.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Idling {
    /// How many states it has been in. With that, every edge leads to a later state.
    pub delay: u32,
    /// The last link in [`Search::entries`] of the places that it has entered. To enter one again would never end.
    pub entries: Option<u32>,
}

impl<S: Hash> Hash for State<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let next = match self.next {
            Next::Site(frame) => !frame,
            Next::Rule(place, outer) => place ^ outer.map_or(0, |outer| outer + 1).rotate_left(18),
            Next::End => 0,
        };
        let idling = self.idling.delay ^ self.idling.entries.unwrap_or(0) << 4;
        state.write_u64(u64::from(self.goal ^ idling.rotate_left(14)) << 32 | u64::from(next));
        self.said.hash(state);
        self.history.hash(state);
    }
}

impl<S: Nodes> State<S> {
    pub fn progress(&self) -> u32 {
        self.said.size() + self.history.offset.unwrap_or(0)
    }
}

/// States are expanded in this order: by the progress that they are sure to make, the progress that they have made, and
/// their delay.
pub(super) type Level = (u32, u32, u32);

#[derive(Default)]
pub(super) struct Agenda<S> {
    pub goal: u32,
    pub must: S,
    pub waiting: BTreeMap<Level, SmallVec<[StateId; 8]>>,
    /// Those that fell out of the beam, the most promising last.
    pub dropped: Vec<StateId>,
    pub finished: SmallVec<[StateId; 4]>,
    /// How many edges have come to a state.
    pub arrivals: usize,
    /// The progress of the state that is being expanded, and what it has done since it made that.
    pub progress: u32,
    pub idling: Idling,
    /// The place that it enters, which is not yet among its entries.
    pub entered: Option<PlaceId>,
}

impl<S: Nodes> Search<'_, S> {
    pub(super) fn sites_of(&self, offer: OfferId) -> &[OpenSite<S>] {
        let sites = &self.offers[offer as usize].sites;
        &self.sites[sites.start as usize..sites.end as usize]
    }

    pub(super) fn site(&self, position: Position) -> &OpenSite<S> {
        &self.sites[(self.offers[position.offer as usize].sites.start + position.site) as usize]
    }

    /// What lies ahead in the goal once a frame's site is filled.
    #[inline]
    pub(super) fn after(&self, frame: Option<FrameId>) -> Prospect<S> {
        frame.map(|frame| self.frames[frame as usize].clone()).unwrap_or_default()
    }

    pub(super) fn position(&self, frame: FrameId) -> Position {
        *self.frames.get_index(frame as usize).expect("frames are never removed").0
    }

    pub(super) fn frame_at(&mut self, position: Position) -> FrameId {
        self.frames.get_index_of(&position).unwrap_or_else(|| {
            let after = self.site(position).later.then(&self.after(position.outer));
            self.frames.insert_full(position, after).0
        }) as FrameId
    }

    /// What lies ahead of a state, as far as the beam counts it.
    pub(super) fn ahead(&self, next: Next) -> Prospect<S> {
        match next {
            Next::Site(frame) => {
                self.place(self.site(self.position(frame)).place).prospect.then(&self.after(Some(frame)))
            }
            Next::Rule(_, outer) => self.after(outer),
            Next::End => Prospect::default(),
        }
    }

    pub(super) fn state(&self, state: StateId) -> (&State<S>, VertexId) {
        let (state, &vertex) = self.states.get_index(state as usize).expect("states are never removed during a try");
        (state, vertex)
    }

    /// The idling of a state that has made no progress. `None` if it comes back to a place, which would never end.
    pub(super) fn idle_on(&mut self, agenda: &Agenda<S>, next: Next, opening: Opening) -> Option<Idling> {
        let (grammar, mut entries) = (self.plan.grammar, agenda.idling.entries);
        if let Some(place) = agenda.entered.filter(|&place| grammar[self.place(place).rule].is_recursive) {
            entries = Some(self.entries.insert_full((place, entries)).0 as u32);
        }
        let mut links = std::iter::successors(entries, |&link| self.entries[link as usize].1);
        let entered = |link: u32| self.entries[link as usize].0;
        let component = |place: PlaceId| grammar[self.place(place).rule].component;
        match (next, opening) {
            (Next::Rule(place, _), Opening::Beside) if links.any(|link| entered(link) == place) => return None,
            // The rules that a chain can reach are not under way where it starts, so it may enter them again.
            (Next::Rule(place, _), Opening::Chain) => {
                entries = links.find(|&link| component(entered(link)) > component(place));
            }
            _ => {}
        }
        Some(Idling { delay: agenda.idling.delay + 1, entries })
    }
}
