//! Solves one goal.

use std::ops::Range;

use smallvec::smallvec;

use super::nodes::Nodes;
use super::sites::{OpenSite, Opening};
use super::state::{Agenda, FrameId, Idling, Next, StateId};
use super::{Choice, Cost, Edge, Fallback, History, PlaceId, Position, Search, State, VertexId, with_stack};
use crate::GenerateError;
use crate::grammar::Template;

/// What a fallback pays for a node that goes unsaid, and for the one that it is to give up last.
const LOSS: u32 = 4;
const PRECIOUS_LOSS: u32 = 100_000;

/// A derivation fills at most so many sites in a row before it waits in the agenda, which bounds the recursion.
const SITES_AT_ONCE: u32 = 16;

/// So many of a place's latest solutions are looked through. A text seldom comes back to an earlier history.
const RECALLED: usize = 256;

/// A solution's position in [`Search::solutions`].
pub(super) type SolutionId = u32;

/// The ways in which a goal can be met so that it says at least some nodes.
pub(super) struct Solution<S> {
    history: History<S>,
    must: S,
    /// In [`Search::endings`].
    endings: Range<u32>,
    /// Another solution of the same place.
    earlier: Option<SolutionId>,
}

/// One way in which a goal can be met, for all the derivations that end so.
pub(super) struct Ending<S> {
    said: S,
    pub history: History<S>,
    pub vertex: VertexId,
}

/// A derivation between two states.
struct Walk<S> {
    /// The latest choice, which has no vertex yet.
    edge: Edge,
    said: S,
    history: History<S>,
}

type Outcome = Result<(), GenerateError>;

impl<S: Nodes> Search<'_, S> {
    /// At least the endings that say `must`. A goal that is asked for other nodes later is solved so as to serve both.
    pub(super) fn solve(&mut self, place: PlaceId, history: History<S>, must: &S) -> Result<Range<u32>, GenerateError> {
        let solutions = std::iter::successors(self.place(place).solution, |&id| self.solutions[id as usize].earlier);
        let known = solutions
            .take(RECALLED)
            .map(|id| &self.solutions[id as usize])
            .find(|solution| solution.history == history);
        let must = match known {
            Some(known) if known.must.is_within(must) => return Ok(known.endings.clone()),
            Some(_) if self.plan.grammar[self.place(place).rule].is_recursive => S::default(),
            Some(known) => must.and(&known.must),
            None => must.clone(),
        };
        with_stack(|| self.solve_anew(place, history, must))
    }

    fn solve_anew(&mut self, place: PlaceId, history: History<S>, must: S) -> Result<Range<u32>, GenerateError> {
        self.goal_count += 1;
        let progress = history.offset.unwrap_or(0);
        let mut agenda = Agenda { goal: self.goal_count, must, progress, entered: Some(place), ..Agenda::default() };
        self.enter(&mut agenda, None, &S::default(), &history, place, None)?;
        if !agenda.waiting.is_empty() {
            self.work_off(&mut agenda)?;
        }
        self.narrow_endings(&mut agenda.finished);
        let endings = self.endings.len() as u32..(self.endings.len() + agenda.finished.len()) as u32;
        for state in agenda.finished {
            let (State { said, history, .. }, vertex) = self.state(state);
            self.endings.push(Ending { said: said.clone(), history: history.clone(), vertex });
        }
        let earlier = self.places[place as usize].solution.replace(self.solutions.len() as SolutionId);
        self.solutions.push(Solution { history, must: agenda.must, endings: endings.clone(), earlier });
        Ok(endings)
    }

    /// Expands the waiting states level by level, and in a beam only the most promising of each level.
    fn work_off(&mut self, agenda: &mut Agenda<S>) -> Outcome {
        loop {
            let mut states = match agenda.waiting.pop_first() {
                Some((_, states)) => states,
                None if !agenda.finished.is_empty() => return Ok(()),
                None => match agenda.dropped.pop().filter(|_| self.effort.may_revive()) {
                    Some(state) => smallvec![state],
                    None => return Ok(()),
                },
            };
            let width = self.effort.width_for(states.len());
            if states.len() > width {
                self.sort_by_promise(&mut states);
            }
            // A state that leads nowhere takes no place in the beam.
            let (mut rest, mut count) = (&states[..], 0);
            while count < width
                && let Some(&state) = rest.split_off_first()
            {
                let before = agenda.arrivals;
                self.expand(agenda, state)?;
                count += usize::from(agenda.arrivals > before);
            }
            self.effort.was_cut |= !rest.is_empty();
            agenda.dropped.extend(rest.iter().rev());
        }
    }

    fn expand(&mut self, agenda: &mut Agenda<S>, state: StateId) -> Outcome {
        if self.settings.interrupt.is_raised() {
            return Err(GenerateError::Interrupted);
        }
        let (state, from) = self.state(state);
        (agenda.progress, agenda.idling) = (state.progress(), state.idling);
        let State { next, said, history, .. } = state.clone();
        agenda.entered = if let Next::Rule(place, _) = next { Some(place) } else { None };
        match next {
            Next::Site(frame) => self.fill(agenda, from, &said, &history, self.position(frame)),
            Next::Rule(place, outer) => self.enter(agenda, Some(from), &said, &history, place, outer),
            Next::End => Ok(()),
        }
    }

    /// Starts each wording that applies at a place. When one ends, the text goes on after the outer frame.
    fn enter(
        &mut self,
        agenda: &mut Agenda<S>,
        from: Option<VertexId>,
        said: &S,
        history: &History<S>,
        place: PlaceId,
        outer: Option<FrameId>,
    ) -> Outcome {
        let (plan, offers, later) = (self.plan, self.offers_of(place)?, self.after(outer));
        let avoided = if self.allows_repeats { S::default() } else { said.or(&later.sure) };
        let needed = if self.settings.fallback == Fallback::None {
            agenda.must.without(said).without(&later.can)
        } else {
            S::default()
        };
        // A beam takes only some of a rule's offers, but all that end it, and all with which a goal starts.
        let (most, mut count) = (if from.is_some() { self.effort.most_offers() } else { usize::MAX }, 0);
        if offers.len() > most {
            self.sort_offers(place);
        }
        for at in offers {
            let id = self.offer_lists[at as usize];
            let offer = &self.offers[id as usize];
            if offer.prospect.sure.meets(&avoided)
                || !needed.is_within(&offer.prospect.can)
                || (offer.prospect.repeats && !self.allows_repeats)
            {
                continue;
            } else if count >= most && self.sites_of(id).iter().any(|site| site.opening != Opening::Goal) {
                self.effort.was_cut = true;
                continue;
            }
            let cost = offer.cost + self.cost_of_repeats(said, &offer.said);
            let (first, scope, before, mut wanted) = (offer.template, offer.scope, agenda.arrivals, self.variety);
            let matched = offer.matched;
            for number in 0..offer.templates.len() {
                let template = self.offers[id as usize].templates[number];
                if wanted > 0 && self.applies(&plan.grammar[template], scope, history) {
                    wanted -= 1;
                    let edge = Edge {
                        from,
                        choice: Choice::Wording((template, matched)),
                        cost: self.cost_of(&plan.grammar[template], cost),
                    };
                    let walk = Walk { edge, said: said.or(&self.offers[id as usize].said), history: history.clone() };
                    let template = if self.reads_words { template } else { first };
                    self.advance(agenda, walk, Position { offer: id, template, site: 0, outer }, self.variety > 1)?;
                }
            }
            count += usize::from(agenda.arrivals > before);
        }
        Ok(())
    }

    /// Fills a site in every way, by solving its goal.
    fn fill(
        &mut self,
        agenda: &mut Agenda<S>,
        from: VertexId,
        said: &S,
        history: &History<S>,
        at: Position,
    ) -> Outcome {
        let site = self.site(at);
        let (place, later) = (site.place, site.later.then(&self.after(at.outer)));
        let (can, mut forced) = (&self.place(place).prospect.can, S::default());
        if site.is_forced {
            forced = S::of(&self.plan.cover(&self.scope(self.place(place).scope).location)).and(&self.owed);
        }
        let must = can.and(&agenda.must).without(said).without(&later.can).or(&forced);
        let avoided =
            if self.allows_repeats { S::default() } else { can.and(said).and(&self.leaves).or(&can.and(&later.sure)) };
        let needed = if self.settings.fallback == Fallback::None { &must } else { &forced };
        let (mut inner, filters) = (self.history_within(history, place), self.filters_at(history, at));
        inner.offset = inner.offset.filter(|_| filters.is_none());
        let endings = self.solve(place, inner, &must)?;
        let may_merge = endings.len() > 1 || (at.site + 1).is_multiple_of(SITES_AT_ONCE);
        for ending in endings {
            let ending @ &Ending { vertex, .. } = &self.endings[ending as usize];
            if !needed.is_within(&ending.said) || avoided.meets(&ending.said) {
                continue;
            }
            let cost = self.priced(self.cost_of_repeats(said, &ending.said));
            let edge = Edge { from: Some(from), choice: Choice::Site(vertex), cost };
            let walk = Walk { edge, said: said.or(&ending.said), history: history.after(&ending.history) };
            let Some(filters) = filters else {
                self.advance(agenda, walk, at.next(), may_merge)?;
                continue;
            };
            for (vertex, offset) in self.readings(vertex, filters, at, history) {
                let (edge, mut history) = (Edge { choice: Choice::Site(vertex), ..edge }, walk.history.clone());
                history.offset = Some(offset);
                self.advance(agenda, Walk { edge, said: walk.said.clone(), history }, at.next(), true)?;
            }
        }
        Ok(())
    }

    /// Reads on to the next site, or to the end of the goal. A derivation waits in a state only where it may meet others:
    /// after a choice among several, and before a site that is filled in the same goal.
    fn advance(&mut self, agenda: &mut Agenda<S>, mut walk: Walk<S>, mut at: Position, mut may_merge: bool) -> Outcome {
        self.effort.spend(1 + agenda.idling.delay as usize / 16)?;
        loop {
            if self.read_on(&mut walk.history, at).is_none() {
                return Ok(());
            } else if (at.site as usize) < self.offers[at.offer as usize].sites.len() {
                break;
            }
            let Some(outer) = at.outer else {
                self.lose_unsaid(agenda, &mut walk, S::default);
                self.arrive(agenda, walk, Next::End, Opening::Goal);
                return Ok(());
            };
            (at, may_merge) = (self.position(outer).next(), true);
        }
        let site @ &OpenSite { place, opening, .. } = self.site(at);
        let can = || self.prospect_of(place, opening).can;
        self.lose_unsaid(agenda, &mut walk, || can().or(&site.later.can).or(&self.after(at.outer).can));
        if opening != Opening::Goal {
            let has_trailer = || !self.plan.grammar[at.template].pieces_before(at.site as usize + 1).is_empty();
            let outer = if site.is_tail && !(self.reads_words && has_trailer()) {
                if self.reads_history {
                    walk.history.forget_finished_facts(&can(), &self.facts);
                }
                at.outer
            } else {
                Some(self.frame_at(at))
            };
            self.arrive(agenda, walk, Next::Rule(place, outer), opening);
        } else if may_merge {
            let next = Next::Site(self.frame_at(at));
            self.arrive(agenda, walk, next, opening);
        } else {
            let from = self.out.forest.connect(walk.edge, None);
            self.fill(agenda, from, &walk.said, &walk.history, at)?;
        }
        Ok(())
    }

    /// In a fallback, gives up the nodes that the rest of the goal cannot say.
    #[inline]
    fn lose_unsaid(&self, agenda: &Agenda<S>, walk: &mut Walk<S>, can: impl FnOnce() -> S) {
        if self.settings.fallback != Fallback::None {
            let lost = agenda.must.without(&walk.said).without(&can());
            let is_precious = lost.has(self.settings.precious);
            walk.edge.cost.guessed += LOSS * lost.size() + PRECIOUS_LOSS * u32::from(is_precious);
            walk.said = walk.said.or(&lost);
        }
    }

    /// Adds a derivation's last edge to its state.
    fn arrive(&mut self, agenda: &mut Agenda<S>, walk: Walk<S>, next: Next, opening: Opening) {
        let Walk { edge, said, history } = walk;
        let mut state = State { goal: agenda.goal, next, said, history, idling: Idling::default() };
        let progress = if next == Next::End { 0 } else { state.progress() };
        if next != Next::End && progress == agenda.progress {
            let Some(idling) = self.idle_on(agenda, next, opening) else { return };
            state.idling = idling;
        }
        agenda.arrivals += 1;
        let new = match self.states.entry(state) {
            indexmap::map::Entry::Occupied(known) => {
                self.out.forest.connect(edge, Some(*known.get()));
                return;
            }
            indexmap::map::Entry::Vacant(new) => {
                new.insert_entry(self.out.forest.connect(edge, None)).index() as StateId
            }
        };
        if next == Next::End {
            agenda.finished.push(new);
        } else {
            let (state, _) = self.state(new);
            let still_sure = self.ahead(next).sure.without(&state.said).size();
            agenda.waiting.entry((progress + still_sure, progress, state.idling.delay)).or_default().push(new);
        }
    }

    #[inline]
    fn cost_of_repeats(&self, said: &S, more: &S) -> Cost {
        let repeats = if self.allows_repeats { said.and(more).and(&self.leaves).size() } else { 0 };
        Cost { repeats, ..Cost::default() }
    }

    /// The whole cost of a wording, given all but its weight. One that the text before has just used weighs a quarter.
    fn cost_of(&self, template: &Template, cost: Cost) -> Cost {
        let is_stale = self.settings.discourse.wordings.contains(&template.id.0) && template.has_words;
        let mut cost = self.priced(Cost { weight: template.cost + if is_stale { 4_f64.ln() } else { 0.0 }, ..cost });
        if let Some(doubt) = template.doubt.filter(|_| self.settings.by_doubt) {
            cost.weight -= 1e4 * (1.0 - doubt.min(0.999_999)).ln();
        }
        cost
    }

    /// In a search for the least doubt, all else but guesses only breaks ties.
    fn priced(&self, cost: Cost) -> Cost {
        if !self.settings.by_doubt {
            return cost;
        }
        let weight = f64::from(cost.repeats) + f64::from(cost.unwanted) * 1e-2 + cost.weight * 1e-4;
        Cost { guessed: cost.guessed, weight, ..Cost::default() }
    }
}
