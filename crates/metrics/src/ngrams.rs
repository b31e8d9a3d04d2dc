//! Counts of n-grams, of words or of characters.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(crate) type Counts<'a, T> = FxHashMap<&'a [T], usize>;

pub(crate) fn count<T: Hash + Eq>(items: &[T], order: usize) -> Counts<'_, T> {
    let mut counts = Counts::default();
    for ngram in items.windows(order) {
        *counts.entry(ngram).or_default() += 1;
    }
    counts
}

/// How many n-grams of the output match, each at most as often as any one reference has it.
pub(crate) fn matches<T: Hash + Eq>(output: &Counts<'_, T>, references: &[Counts<'_, T>]) -> usize {
    let allowed = |ngram: &[T]| references.iter().filter_map(|counts| counts.get(ngram).copied()).max().unwrap_or(0);
    output.iter().map(|(ngram, &count)| count.min(allowed(ngram))).sum()
}
