//! The one test of evidence: how much likelier some rows' use of a wording is if it has a condition.

use std::ops::{Add, Sub};
use std::sync::LazyLock;

/// The log of the chance that an example breaks a true condition, or lacks a wording that its condition demands.
const SLIP: f64 = -6.0;

static LOG_FACTORIALS: LazyLock<Vec<f64>> =
    LazyLock::new(|| (0..4096).map(|it| libm::lgamma(f64::from(it) + 1.0)).collect());

fn log_factorial(number: usize) -> f64 {
    LOG_FACTORIALS.get(number).copied().unwrap_or_else(|| libm::lgamma(number as f64 + 1.0))
}

/// Of the rows that could have had a wording, how many have it and how many lack it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub with: usize,
    pub without: usize,
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { with: self.with + other.with, without: self.without + other.without }
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { with: self.with - other.with, without: self.without - other.without }
    }
}

impl Tally {
    /// The log of the chance of these uses, where the wording is either obligatory or has some unknown rate.
    fn likelihood(self) -> f64 {
        let (with, without) = (self.with.max(1), self.without);
        // The prior over the rate is scale-free, so one example of a condition that half the rows meet gains ln 2.
        let optional = log_factorial(with - 1) + log_factorial(without) - log_factorial(with + without) - 0.7;
        optional.max(without as f64 * SLIP)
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
