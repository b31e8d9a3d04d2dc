//! What makes one derivation better than another.

use std::cmp::Ordering;
use std::ops::Add;

/// Lower is better. Each field counts only where those before it are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// How much is left to guesses.
    pub guessed: u32,
    /// How many values are said a second time.
    pub repeats: u32,
    /// How often the request's wishes are not met, as where a value is worded though it should be copied.
    pub unwanted: u32,
    /// The negative logarithm of the weight.
    pub weight: f64,
}

impl Cost {
    /// What outranks the weight.
    pub fn tier(&self) -> (u32, u32, u32) {
        (self.guessed, self.repeats, self.unwanted)
    }

    /// Weights that differ only by rounding, as 0.5 × 0.6 and 0.3 do, have one key.
    pub fn key(&self) -> ((u32, u32, u32), i64) {
        (self.tier(), (self.weight * 1e9 + 0.5_f64.copysign(self.weight)) as i64)
    }

    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        let is_close = (self.weight - other.weight).abs() < 2e-9;
        let by_weight =
            || if is_close { self.key().1.cmp(&other.key().1) } else { self.weight.total_cmp(&other.weight) };
        self.tier().cmp(&other.tier()).then_with(by_weight)
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            guessed: self.guessed + other.guessed,
            repeats: self.repeats + other.repeats,
            unwanted: self.unwanted + other.unwanted,
            weight: self.weight + other.weight,
        }
    }
}
