//! How much a search may do. It is exact at first, then keeps a beam, and at last refuses the plan.

use super::Settings;
use crate::GenerateError;
use crate::plan::{MatchLimits, Plan};

/// Until it has made this many states, a search drops none by default.
pub(super) const EXACT_STATES: u32 = 4_000;
/// A search will not end within its exact states if one level has this share of them, so the beam starts there.
const CROWD: usize = 32;
/// The width of the beam is this number over that of the plan's nodes, within these bounds.
const BEAM_STATES: usize = 256;
const WIDTHS: [usize; 2] = [2, 16];
/// A child in any order is taken from the first of those that remain: from this many, or in a beam from that many.
const WINDOWS: [usize; 2] = [16, 6];
/// How many states a search may take back from those that it dropped, where the beam comes to a dead end.
const REVIVALS: usize = 500;
/// How many steps one pattern may take at one place, and how many in a beam.
const STEPS: [usize; 2] = [100_000, 2_000];
/// The memory for the states of one search, in bytes.
const MEMORY: usize = 300 << 20;
/// A step of matching a pattern takes about this share of the time of a state.
const STEPS_PER_STATE: usize = 8;

pub(super) struct Effort {
    states: usize,
    exact_states: usize,
    /// The most states of a level, or matches of a pattern, that an exact search may have.
    crowd: usize,
    /// How many of each a beam keeps.
    beam: usize,
    most_matches: usize,
    most_states: usize,
    revivals: usize,
    /// Whether this is the second try, with four times the beam and no window.
    is_wide: bool,
    /// Whether anything was left untried.
    pub was_cut: bool,
}

impl Effort {
    pub fn new(plan: &Plan, settings: &Settings, is_wide: bool) -> Self {
        let (exact_states, widening) = (settings.exact_states as usize, if is_wide { 4 } else { 1 });
        let share = BEAM_STATES / plan.nodes.len();
        Self {
            states: 0,
            exact_states,
            crowd: widening * exact_states / CROWD,
            beam: widening * share.clamp(WIDTHS[0], WIDTHS[1]),
            most_matches: widening * share.clamp(1, WIDTHS[1]),
            // A state has a few sets with a bit for each node.
            most_states: MEMORY / (400 + plan.nodes.len() / 3),
            revivals: 0,
            is_wide,
            was_cut: false,
        }
    }

    #[inline]
    pub fn spend(&mut self, states: usize) -> Result<(), GenerateError> {
        self.states += states;
        if self.states > self.most_states {
            return Err(GenerateError::TooLarge("the plan can be begun in too many ways; split it up".into()));
        }
        Ok(())
    }

    fn is_exact(&self) -> bool {
        self.states < self.exact_states
    }

    /// Without limit while the search is exact, and else so many for each state in the beam.
    fn most(&self, factor: usize) -> usize {
        if self.is_exact() { usize::MAX } else { factor * self.beam }
    }

    /// How many of a level's states may go on.
    pub fn width_for(&mut self, count: usize) -> usize {
        if count > self.crowd {
            self.exact_states = 0;
        }
        self.most(1)
    }

    /// How many of a rule's offers one state may take.
    pub fn most_offers(&self) -> usize {
        self.most(2)
    }

    /// How many endings that say equally much a goal may have.
    pub fn most_endings(&self) -> usize {
        self.most(4)
    }

    /// Whether there is room for one more match of a pattern besides this many.
    pub fn admits_match(&mut self, count: usize) -> bool {
        let is_admitted = count < self.width_for(count + 1);
        self.was_cut |= !is_admitted;
        is_admitted
    }

    pub fn may_revive(&mut self) -> bool {
        self.revivals += 1;
        self.revivals <= REVIVALS
    }

    pub fn match_limits(&self, is_lenient: bool) -> MatchLimits {
        let window = if self.is_wide { usize::MAX } else { WINDOWS[usize::from(!self.is_exact())] };
        let steps = if self.is_exact() || self.is_wide { STEPS[0] } else { STEPS[1] };
        let most_matches = if self.is_exact() { self.crowd + 1 } else { self.most_matches };
        MatchLimits { is_lenient, window, most_matches, steps, was_cut: false }
    }

    /// Counts the work of matching, given the steps that were allowed and the limits as it left them.
    pub fn spend_on_matches(&mut self, allowed: usize, limits: &MatchLimits) -> Result<(), GenerateError> {
        self.was_cut |= limits.was_cut;
        self.spend((allowed - limits.steps) / STEPS_PER_STATE)
    }
}
