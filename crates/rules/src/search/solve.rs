//! Solves one goal.

use std::rc::Rc;

use smallvec::SmallVec;

use super::sites::{Opening, Prospect};
use super::state::{Agenda, StateId};
use super::{Choice, Cost, Edge, Fallback, History, Position, ScopeId, Search, State, VertexId, with_stack};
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
    pub history: History,
}

/// The ways in which a goal can be met so that it says at least some nodes.
pub(super) struct Solution {
    must: NodeSet,
    pub endings: SmallVec<[Ending; 1]>,
}

/// One way in which a goal can be met, for all the derivations that end so.
pub(super) struct Ending {
    pub said: NodeSet,
    pub history: History,
    pub vertex: VertexId,
}

type Outcome = Result<(), GenerateError>;

impl Search<'_> {
    /// At least the endings that say `must`. A goal that is asked for other nodes later is solved so as to serve both.
    pub(super) fn solve(&mut self, goal: Goal, mut must: NodeSet) -> Result<Rc<Solution>, GenerateError> {
        let is_recursive = self.plan.grammar[goal.rule].is_recursive;
        match self.solutions.get(&goal) {
            Some(known) if known.must.is_subset(&must) => return Ok(known.clone()),
            Some(_) if is_recursive => must = NodeSet::default(),
            Some(known) => must = &must & &known.must,
            None => {}
        }
        self.goal_count += 1;
        let idle = is_recursive.then_some((goal.rule.0 as u32, goal.scope as u32)).into_iter().collect();
        let (said, history) = (NodeSet::default(), goal.history.clone());
        let start = State { goal: self.goal_count, frame: None, said, history, delay: 0, idle };
        let mut agenda = Agenda { must, ..Agenda::default() };
        self.enter(&mut agenda, None, &start, goal.rule, goal.scope)?;
        if !agenda.waiting.is_empty() {
            with_stack(|| self.work_off(&mut agenda))?;
        }
        self.narrow_endings(&mut agenda.finished);
        let ending =
            |(state, &vertex): (&State, _)| Ending { said: state.said.clone(), history: state.history.clone(), vertex };
        let endings = agenda.finished.iter().filter_map(|&state| self.states.get_index(state)).map(ending).collect();
        let solution = Rc::new(Solution { must: agenda.must, endings });
        self.solutions.insert(goal, solution.clone());
        Ok(solution)
    }

    fn work_off(&mut self, agenda: &mut Agenda) -> Outcome {
        // States that have made the same progress share a beam that is twice as wide as that of each delay.
        let (mut level, mut level_count) = ((0, 0), 0);
        loop {
            let mut states = match agenda.waiting.pop_first() {
                Some(((sure, made, _), states)) => {
                    level_count =
                        if std::mem::replace(&mut level, (sure, made)) == (sure, made) { level_count } else { 0 };
                    states
                }
                None if agenda.finished.is_empty() && !agenda.dropped.is_empty() && self.effort.may_revive() => {
                    level_count = 0;
                    agenda.dropped.pop().into_iter().collect()
                }
                None => return Ok(()),
            };
            if states.len() > 1 {
                self.sort_by_promise(&mut states);
            }
            // A state whose site cannot be filled takes no place in the beam.
            let (mut states, mut count) = (states.into_iter(), 0);
            while states.len() > 0
                && self.effort.admits(if count == 0 { level_count / 8 } else { count.max(level_count / 2) })
                && let Some(state) = states.next()
            {
                let before = agenda.arrivals;
                self.expand(agenda, state)?;
                let is_fruitful = usize::from(agenda.arrivals > before);
                (count, level_count) = (count + is_fruitful, level_count + is_fruitful);
            }
            agenda.dropped.extend(states.rev());
        }
    }

    /// Keeps the best endings for each number of nodes said.
    fn narrow_endings(&mut self, finished: &mut SmallVec<[StateId; 4]>) {
        if finished.len() > self.effort.width() {
            self.sort_by_promise(finished);
            let (mut before, mut count) = (None, 0);
            finished.retain(|state| {
                let progress = self.states.get_index(*state).map(|(state, _)| state.progress());
                count = if std::mem::replace(&mut before, progress) == progress { count + 1 } else { 0 };
                self.effort.admits(count / 4)
            });
        }
    }

    /// Fills the site at which a state waits, in every way.
    fn expand(&mut self, agenda: &mut Agenda, state: StateId) -> Outcome {
        if self.settings.interrupt.is_raised() {
            return Err(GenerateError::Interrupted);
        }
        let Some((state, &from)) = self.states.get_index(state) else { return Ok(()) };
        let Some(frame) = state.frame.map(|frame| &self.frames[frame as usize]) else { return Ok(()) };
        let (mut state, position) = (state.clone(), frame.position);
        let offer = self.offers[position.offer as usize].clone();
        let site = &offer.sites[position.site];
        if site.opening != Opening::Goal {
            let entry = (site.rule.0 as u32, site.scope as u32);
            if site.opening == Opening::Beside {
                if state.idle.contains(&entry) {
                    return Ok(());
                }
                state.idle.push(entry);
            }
            if frame.is_tail {
                state.frame = position.outer;
                state.history.forget_finished_facts(&site.prospect.can, self.plan);
            }
            return self.enter(agenda, Some(from), &state, site.rule, site.scope);
        }
        let must = &(&(&agenda.must - &state.said) - &frame.later.can) | &site.forced;
        let avoided = if self.allows_repeats {
            NodeSet::default()
        } else {
            &(&state.said & &self.plan.leaves) | &frame.later.sure
        };
        let needed = if self.settings.fallback == Fallback::None { must.clone() } else { site.forced.clone() };
        let (history, filters) = self.history_within(&state.history, &position);
        let solution = self.solve(Goal { rule: site.rule, scope: site.scope, history }, must)?;
        for ending in solution.endings.iter().filter(|it| needed.is_subset(&it.said) && !avoided.intersects(&it.said)) {
            let repeats = (&state.said & &ending.said).count_shared(&self.plan.leaves);
            let cost = self.priced(Cost { repeats, ..Cost::default() });
            let next = Position { site: position.site + 1, ..position };
            for (vertex, offset) in self.readings(ending, filters, &position, state.history.offset) {
                let edge = Edge { from: Some(from), choice: Choice::Site(vertex), cost };
                let history = state.history.after(&ending.history, offset);
                self.advance(agenda, edge, &state, &state.said | &ending.said, history, next)?;
            }
        }
        Ok(())
    }

    /// Starts each wording of a rule that applies. When one ends, the text goes on after the state's frame.
    fn enter(
        &mut self,
        agenda: &mut Agenda,
        from: Option<VertexId>,
        state: &State,
        rule: RuleIndex,
        scope: ScopeId,
    ) -> Outcome {
        let nothing = Prospect::default();
        let later = state.frame.map_or(&nothing, |frame| &self.frames[frame as usize].later);
        let (avoided, needed) = (&state.said | &later.sure, &(&agenda.must - &state.said) - &later.can);
        let mut count = 0;
        for &id in &self.offers_of(rule, scope)?.ids {
            let offer = &self.offers[id as usize];
            if (!self.allows_repeats && (offer.prospect.repeats || offer.prospect.sure.intersects(&avoided)))
                || (self.settings.fallback == Fallback::None && !needed.is_subset(&offer.prospect.can))
            {
                continue;
            }
            // A beam takes only some of a rule's offers, but all that end it, and all with which a goal starts.
            if from.is_some()
                && offer.sites.iter().any(|site| site.opening != Opening::Goal)
                && !self.effort.admits(count / 2)
            {
                continue;
            }
            let (offer, before) = (offer.clone(), agenda.arrivals);
            let repeats = (&state.said & &offer.said).count_shared(&self.plan.leaves);
            let (said, cost) = (&state.said | &offer.said, offer.cost + Cost { repeats, ..Cost::default() });
            for template in self.applicable(&offer, &state.history) {
                let cost = self.priced(Cost { weight: self.weight_of(template), ..cost }) + self.doubt_of(template);
                let edge = Edge { from, choice: Choice::Wording((template, id)), cost };
                let template = if self.reads_words() { template } else { offer.family.templates[0] };
                let position = Position { offer: id, template, site: 0, outer: state.frame };
                self.advance(agenda, edge, state, said.clone(), state.history.clone(), position)?;
            }
            count += usize::from(agenda.arrivals > before);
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
        let frame = loop {
            if self.read_on(&mut history, &next).is_none() {
                return Ok(());
            } else if next.site < self.offers[next.offer as usize].sites.len() {
                break Some(self.frame_at(next));
            }
            let Some(outer) = next.outer.map(|outer| self.frames[outer as usize].position) else { break None };
            next = Position { site: outer.site + 1, ..outer };
        };
        let ahead = frame.map(|frame| &self.frames[frame as usize].ahead);
        let can = ahead.map_or(NodeSet::EMPTY, |ahead| &ahead.can);
        if !agenda.must.is_within(&said, can) {
            if self.settings.fallback == Fallback::None {
                return Ok(());
            }
            let lost = &(&agenda.must - &said) - can;
            edge.cost.guessed += LOSS * lost.len() + PRECIOUS_LOSS * u32::from(lost.contains(self.settings.precious));
            said |= &lost;
        }
        let still_sure = ahead.map_or(0, |ahead| ahead.sure.len() - ahead.sure.count_shared(&said));
        let mut state = State { goal: before.goal, frame, said, history, delay: 0, idle: SmallVec::new() };
        let progress = state.progress();
        if frame.is_some() && progress == before.progress() {
            (state.delay, state.idle) = (before.delay + 1, before.idle.clone());
        }
        self.effort.spend(1 + state.idle.len() / 16)?;
        agenda.arrivals += 1;
        let delay = state.delay;
        match self.states.entry(state) {
            indexmap::map::Entry::Occupied(known) => _ = self.forest.connect(edge, Some(*known.get())),
            indexmap::map::Entry::Vacant(new) => {
                match frame {
                    Some(_) => {
                        agenda.waiting.entry((progress + still_sure, progress, delay)).or_default().push(new.index())
                    }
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
