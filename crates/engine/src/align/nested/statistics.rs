//! Counting, and the two tests that the aligner makes of counts.

use std::borrow::Borrow;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// How often each thing was seen.
#[derive(Clone, Debug)]
pub(super) struct Counter<K>(pub FxHashMap<K, f64>);

impl<K> Default for Counter<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Eq + Hash> Counter<K> {
    pub fn add(&mut self, key: K) {
        self.add_many(key, 1.0);
    }

    pub fn add_many(&mut self, key: K, count: f64) {
        *self.0.entry(key).or_default() += count;
    }

    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> f64
    where
        K: Borrow<Q>,
    {
        self.0.get(key).copied().unwrap_or(0.0)
    }

    pub fn absorb(&mut self, other: &Self)
    where
        K: Clone,
    {
        other.0.iter().for_each(|(key, count)| self.add_many(key.clone(), *count));
    }

    pub fn total(&self) -> f64 {
        self.0.values().sum()
    }

    /// The commonest thing. Of equals, the least.
    pub fn commonest(&self) -> Option<&K>
    where
        K: Ord,
    {
        self.0.iter().max_by(|first, second| first.1.total_cmp(second.1).then(second.0.cmp(first.0))).map(|it| it.0)
    }
}

impl<K: Eq + Hash> Extend<K> for Counter<K> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        keys.into_iter().for_each(|key| self.add(key));
    }
}

impl<K: Eq + Hash> FromIterator<K> for Counter<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut counter = Self::default();
        counter.extend(keys);
        counter
    }
}

/// How often two things come together, apart, and at all.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table {
    pub both: f64,
    pub first: f64,
    pub second: f64,
    pub total: f64,
}

impl Table {
    /// The G statistic: twice the log of how much likelier the counts are if the two things are related.
    pub fn evidence(self) -> f64 {
        let Self { both, first, second, total } = self;
        let cell = |seen: f64, row: f64, column: f64| {
            if seen > 0.0 { seen * (seen * total / (row * column)).ln() } else { 0.0 }
        };
        2.0 * (cell(both, first, second)
            + cell(first - both, first, total - second)
            + cell(second - both, total - first, second)
            + cell(total - first - second + both, total - first, total - second))
    }

    /// From -1 to 1. It is 0 if either thing is always there.
    pub fn correlation(self) -> f64 {
        let Self { both, first, second, total } = self;
        let spread = (first * second * (total - first) * (total - second)).sqrt();
        if spread > 0.0 { (both * total - first * second) / spread } else { 0.0 }
    }

    /// How much of the doubt about the second thing the first removes.
    pub fn certainty(self) -> f64 {
        let base = self.second / self.total;
        if base < 1.0 { (self.both / self.first - base) / (1.0 - base) } else { 0.0 }
    }
}

/// The log of how much better each pair's outcome is predicted from the other pairs if its cause is known.
///
/// It is below zero for a cause that is of no help, since that spreads the evidence more thinly.
pub(super) fn predictive_gain<C: Eq + Hash, O: Eq + Hash>(pairs: &[(C, O)]) -> f64 {
    let outcomes: Counter<_> = pairs.iter().map(|(_, outcome)| outcome).collect();
    let causes: Counter<_> = pairs.iter().map(|(cause, _)| cause).collect();
    let joint: Counter<_> = pairs.iter().collect();
    let variety: Counter<_> = joint.0.keys().map(|(cause, _)| cause).collect();
    let gain = |pair: &(C, O)| {
        let base = (outcomes.get(&&pair.1) - 1.0) / (pairs.len() as f64 - 1.0).max(1.0);
        let smoothing = variety.get(&&pair.0);
        let known = (joint.get(&pair) - 1.0 + smoothing * base) / (causes.get(&&pair.0) - 1.0 + smoothing);
        if base > 0.0 { (known / base).ln() } else { 0.0 }
    };
    pairs.iter().map(gain).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_gains_only_if_it_predicts_the_outcome() {
        let pairs = |outcome: fn(usize) -> usize| (0..40).map(|it| (it % 4, outcome(it))).collect::<Vec<_>>();
        assert!(predictive_gain(&pairs(|it| it % 2)) > 20.0);
        assert!(predictive_gain(&pairs(|it| it / 4 % 2)) < 0.0);
    }
}
