//! The one test of evidence: how much likelier some rows' use of a wording is if it has a condition.

use libm::lgamma;

/// The log of the chance that an example breaks a true condition, or lacks a wording that its condition demands.
const SLIP: f64 = -6.0;

/// Of the rows that could have had a wording, how many have it and how many lack it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub with: usize,
    pub without: usize,
}

impl Tally {
    /// The log of the chance of these uses, where the wording is either obligatory or has some unknown rate.
    fn likelihood(self) -> f64 {
        let (with, without) = (self.with as f64, self.without as f64);
        // The prior over the rate is scale-free, so one example of a condition that half the rows meet gains ln 2.
        let optional = lgamma(with.max(1.0)) + lgamma(without + 1.0) - lgamma(with.max(1.0) + without + 1.0) - 1.5;
        optional.max(without * SLIP)
    }

    /// The log of the Bayes factor for a condition that only `inside`, of these rows, meet.
    pub fn gain(self, inside: Self) -> f64 {
        if inside.with == 0 || inside.without == self.without {
            return f64::NEG_INFINITY;
        }
        (self.with - inside.with) as f64 * SLIP + inside.likelihood() - self.likelihood()
    }

    /// The most that any condition could gain.
    pub fn most_gain(self) -> f64 {
        self.gain(Self { without: 0, ..self })
    }
}
