//! How much a search may do. It is exact at first, then keeps a beam, and at last refuses the plan.

use super::Settings;
use crate::GenerateError;
use crate::plan::{MatchLimits, Plan};

/// Until it has made this many states, a search drops none by default.
pub(super) const EXACT_STATES: u32 = 4_000;
/// The width of the beam from then on, and from [`NARROW_STATES`] on.
const WIDTHS: [usize; 2] = [4, 2];
const NARROW_STATES: usize = 6_000;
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
    most_states: usize,
    revivals: usize,
    /// Whether this is the second try, with four times the beam and no window.
    is_wide: bool,
    /// Whether anything was left untried.
    pub was_cut: bool,
}

impl Effort {
    pub fn new(plan: &Plan, settings: &Settings, is_wide: bool) -> Self {
        // A state has a few sets with a bit for each node.
        let most_states = MEMORY / (400 + plan.nodes.len() / 3);
        Self {
            states: 0,
            exact_states: settings.exact_states as usize,
            most_states,
            revivals: 0,
            is_wide,
            was_cut: false,
        }
    }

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

    /// How many of the states that have said equally much may go on.
    pub fn width(&self) -> usize {
        let width = WIDTHS[usize::from(self.states >= NARROW_STATES)] * if self.is_wide { 4 } else { 1 };
        if self.is_exact() { usize::MAX } else { width }
    }

    /// Whether there is room for one more besides this many.
    pub fn admits(&mut self, count: usize) -> bool {
        self.was_cut |= count >= self.width();
        count < self.width()
    }

    pub fn may_revive(&mut self) -> bool {
        self.revivals += 1;
        self.revivals <= REVIVALS
    }

    pub fn match_limits(&self, is_lenient: bool) -> MatchLimits {
        let window = if self.is_wide { usize::MAX } else { WINDOWS[usize::from(!self.is_exact())] };
        let steps = if self.is_exact() || self.is_wide { STEPS[0] } else { STEPS[1] };
        MatchLimits { is_lenient, window, most_matches: self.width().min(self.exact_states), steps, was_cut: false }
    }

    /// Counts the work of matching, given the steps that were allowed and the limits as it left them.
    pub fn spend_on_matches(&mut self, allowed: usize, limits: &MatchLimits) -> Result<(), GenerateError> {
        self.was_cut |= limits.was_cut;
        self.spend((allowed - limits.steps) / STEPS_PER_STATE)
    }
}
