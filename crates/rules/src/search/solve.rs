//! Solves one goal.

use std::collections::BTreeMap;
use std::rc::Rc;

use smallvec::SmallVec;

use super::offers::{OfferId, Opening};
use super::{Choice, Cost, Edge, Fallback, History, ScopeId, Search, VertexId, with_stack};
use crate::GenerateError;
use crate::grammar::{RuleIndex, TemplateId};
use crate::plan::NodeSet;

/// What a fallback pays for a node that goes unsaid, and for the one that it is to give up last.
const LOSS: u32 = 4;
const PRECIOUS_LOSS: u32 = 100_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    pub rule: RuleIndex,
    pub scope: ScopeId,
    /// The owed nodes that nothing else in the text can say.
    pub must: NodeSet,
    pub history: History,
}

/// One way in which a goal can be met, for all the derivations that end so.
pub(super) struct Ending {
    pub said: NodeSet,
    pub history: History,
    pub vertex: VertexId,
}

/// A site of a wording, and the site that this wording fills if that is in the same goal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub offer: OfferId,
    /// It stands for its whole family, unless the search reads words.
    pub template: TemplateId,
    pub site: usize,
    pub outer: Option<usize>,
}

/// A derivation under way, as far as its future depends on it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct State {
    goal: usize,
    /// The site to fill next, or `None` at the end.
    position: Option<usize>,
    /// The owed nodes that it has said.
    said: NodeSet,
    history: History,
    /// The steps since it last said anything. With that, every edge leads to a later state.
    delay: u32,
    /// The rules that it has entered meanwhile without moving down the plan. Entering one again would never end.
    idle: SmallVec<[(u32, u32); 2]>,
}

impl State {
    fn progress(&self) -> u32 {
        self.said.len() + self.history.offset.unwrap_or(0)
    }
}

/// The states of one goal, by their positions in [`Search::states`].
struct Agenda {
    must: NodeSet,
    /// By progress and delay.
    waiting: BTreeMap<(u32, u32), Vec<usize>>,
    /// Those that fell out of the beam, the most promising last.
    dropped: Vec<usize>,
    finished: Vec<usize>,
    /// How many edges have been added.
    arrivals: usize,
}

type Outcome = Result<(), GenerateError>;

impl Search<'_> {
    pub(super) fn solve(&mut self, goal: Goal) -> Result<Rc<[Ending]>, GenerateError> {
        if let Some(endings) = self.goals.get(&goal) {
            return Ok(endings.clone());
        }
        let Goal { rule, scope, must, history } = goal.clone();
        let id = self.goals.insert_full(goal, Rc::default()).0;
        let idle = self.plan.grammar[rule].is_recursive.then_some((rule.0 as u32, scope as u32)).into_iter().collect();
        let start = State { goal: id, position: None, said: NodeSet::default(), history, delay: 0, idle };
        let mut agenda =
            Agenda { must, waiting: BTreeMap::new(), dropped: Vec::new(), finished: Vec::new(), arrivals: 0 };
        self.enter(&mut agenda, None, &start, rule, scope)?;
        with_stack(|| self.work_off(&mut agenda))?;
        self.narrow_endings(&mut agenda.finished);
        let ending =
            |(state, &vertex): (&State, _)| Ending { said: state.said.clone(), history: state.history.clone(), vertex };
        self.goals[id] = agenda.finished.iter().filter_map(|&state| self.states.get_index(state)).map(ending).collect();
        Ok(self.goals[id].clone())
    }

    fn work_off(&mut self, agenda: &mut Agenda) -> Outcome {
        loop {
            let mut states = match agenda.waiting.pop_first() {
                Some((_, states)) => states,
                None if agenda.finished.is_empty() && !agenda.dropped.is_empty() && self.effort.may_revive() => {
                    agenda.dropped.pop().into_iter().collect()
                }
                None => return Ok(()),
            };
            if states.len() > 2 {
                states.sort_by(|&one, &other| self.cost_of(one).compare(&self.cost_of(other)));
            }
            // A state whose site cannot be filled takes no place in the beam.
            let (mut states, mut fruitful) = (states.into_iter(), 0);
            while fruitful < self.effort.width()
                && let Some(state) = states.next()
            {
                let before = agenda.arrivals;
                self.expand(agenda, state)?;
                fruitful += usize::from(agenda.arrivals > before);
            }
            self.effort.was_cut |= states.len() > 0;
            agenda.dropped.extend(states.rev());
        }
    }

    fn cost_of(&self, state: usize) -> Cost {
        self.forest.cost(self.forest.best(self.states[state]))
    }

    /// Keeps the best endings for each number of nodes said.
    fn narrow_endings(&mut self, finished: &mut Vec<usize>) {
        let width = self.effort.width();
        if finished.len() > width {
            let progress = |state: usize| self.states.get_index(state).map(|(state, _)| state.progress());
            finished.sort_by(|&one, &other| {
                progress(one).cmp(&progress(other)).then_with(|| self.cost_of(one).compare(&self.cost_of(other)))
            });
            let groups = finished.chunk_by(|&one, &other| progress(one) == progress(other));
            let kept: Vec<usize> = groups.flat_map(|group| group.iter().take(width)).copied().collect();
            self.effort.was_cut |= kept.len() < finished.len();
            *finished = kept;
        }
    }

    /// Fills the site at which a state waits, in every way.
    fn expand(&mut self, agenda: &mut Agenda, state: usize) -> Outcome {
        if self.settings.interrupt.is_raised() {
            return Err(GenerateError::Interrupted);
        }
        let Some((state, &from)) = self.states.get_index(state) else { return Ok(()) };
        let Some((&position, later)) = state.position.and_then(|it| self.positions.get_index(it)) else {
            return Ok(());
        };
        let (mut state, offer) = (state.clone(), self.offers[position.offer as usize].clone());
        let site = &offer.sites[position.site];
        if site.opening != Opening::Goal {
            let entry = (site.rule.0 as u32, site.scope as u32);
            if site.opening == Opening::Beside {
                if state.idle.contains(&entry) {
                    return Ok(());
                }
                state.idle.push(entry);
            }
            if self.is_tail(&position) {
                state.position = position.outer;
                state.history.forget_finished_facts(&site.can, self.plan);
            }
            return self.enter(agenda, Some(from), &state, site.rule, site.scope);
        }
        let must = &(&(&agenda.must - &state.said) - later) | &site.forced;
        let (history, filters) = self.history_within(&state.history, &position);
        let endings = self.solve(Goal { rule: site.rule, scope: site.scope, must, history })?;
        for ending in endings.iter() {
            let repeats = (&state.said & &ending.said).count_shared(&self.plan.leaves);
            let cost = self.priced(Cost { repeats, ..Cost::default() });
            let said = &state.said | &ending.said;
            let next = Position { site: position.site + 1, ..position };
            for (vertex, offset) in self.readings(ending, filters, &position, state.history.offset) {
                let edge = Edge { from: Some(from), choice: Choice::Site(vertex), cost };
                self.advance(agenda, edge, &state, said.clone(), state.history.after(&ending.history, offset), next)?;
            }
        }
        Ok(())
    }

    /// Starts each wording of a rule that applies. When one ends, the text goes on after `state.position`.
    fn enter(
        &mut self,
        agenda: &mut Agenda,
        from: Option<VertexId>,
        state: &State,
        rule: RuleIndex,
        scope: ScopeId,
    ) -> Outcome {
        for id in self.offers_of(rule, scope)? {
            let offer = self.offers[id as usize].clone();
            let repeats = (&state.said & &offer.said).count_shared(&self.plan.leaves);
            let (said, cost) = (&state.said | &offer.said, offer.cost + Cost { repeats, ..Cost::default() });
            for template in self.applicable(&offer, &state.history) {
                let cost = self.priced(Cost { weight: self.weight_of(template), ..cost }) + self.doubt_of(template);
                let edge = Edge { from, choice: Choice::Wording((template, id)), cost };
                let template = if self.reads_words() { template } else { offer.family.templates[0] };
                let position = Position { offer: id, template, site: 0, outer: state.position };
                self.advance(agenda, edge, state, said.clone(), state.history.clone(), position)?;
            }
        }
        Ok(())
    }

    /// Reads on to the next site, or to the end of the goal, and adds the edge to the state there.
    fn advance(
        &mut self,
        agenda: &mut Agenda,
        mut edge: Edge,
        before: &State,
        mut said: NodeSet,
        mut history: History,
        mut next: Position,
    ) -> Outcome {
        self.effort.spend(1)?;
        let (position, can) = loop {
            if self.read_on(&mut history, &next).is_none() {
                return Ok(());
            }
            let outer = next.outer.and_then(|outer| self.positions.get_index(outer));
            if let Some(site) = self.offers[next.offer as usize].sites.get(next.site) {
                let later = outer.map_or_else(|| site.later.clone(), |(_, later)| later | &site.later);
                break (Some((next, later.clone())), &later | &site.can);
            }
            let Some((&outer, _)) = outer else { break (None, NodeSet::default()) };
            next = Position { site: outer.site + 1, ..outer };
        };
        let lost = &(&agenda.must - &said) - &can;
        if !lost.is_empty() {
            if self.settings.fallback == Fallback::None {
                return Ok(());
            }
            edge.cost.guessed += LOSS * lost.len() + PRECIOUS_LOSS * u32::from(lost.contains(self.settings.precious));
            said |= &lost;
        }
        let position = position.map(|(position, later)| self.positions.insert_full(position, later).0);
        let mut state = State { goal: before.goal, position, said, history, delay: 0, idle: SmallVec::new() };
        let progress = state.progress();
        if position.is_some() && progress == before.progress() {
            (state.delay, state.idle) = (before.delay + 1, before.idle.clone());
            self.effort.spend(state.idle.len() / 16)?;
        }
        agenda.arrivals += 1;
        let delay = state.delay;
        match self.states.entry(state) {
            indexmap::map::Entry::Occupied(known) => _ = self.forest.connect(edge, Some(*known.get())),
            indexmap::map::Entry::Vacant(new) => {
                match position {
                    Some(_) => agenda.waiting.entry((progress, delay)).or_default().push(new.index()),
                    None => agenda.finished.push(new.index()),
                }
                new.insert(self.forest.connect(edge, None));
            }
        }
        Ok(())
    }

    /// The negative logarithm of a wording's weight. One that the text before has just used counts for a quarter.
    fn weight_of(&self, template: TemplateId) -> f64 {
        let template = &self.plan.grammar[template];
        let is_stale = template.has_words && self.settings.discourse.wordings.contains(&template.id.0);
        template.cost + if is_stale { 4_f64.ln() } else { 0.0 }
    }

    /// In a search for the least doubt, all else but guesses only breaks ties.
    fn priced(&self, cost: Cost) -> Cost {
        let weight = f64::from(cost.repeats) + f64::from(cost.unwanted) * 1e-2 + cost.weight * 1e-4;
        if self.settings.by_doubt { Cost { guessed: cost.guessed, weight, ..Cost::default() } } else { cost }
    }

    fn doubt_of(&self, template: TemplateId) -> Cost {
        let doubt = self.plan.grammar[template].doubt.filter(|_| self.settings.by_doubt);
        Cost { weight: doubt.map_or(0.0, |doubt| -1e4 * (1.0 - doubt.min(0.999_999)).ln()), ..Cost::default() }
    }
}
