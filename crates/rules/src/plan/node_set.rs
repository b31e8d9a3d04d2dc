//! Sets of plan nodes.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};

use super::NodeId;

const BITS: u32 = u128::BITS;

/// A bit for each node. Most plans fit in the first word, and then no operation allocates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NodeSet {
    low: u128,
    /// Its last word is never zero, so that equal sets are equal here too.
    high: Option<Box<[u128]>>,
}

impl NodeSet {
    pub const EMPTY: &Self = &Self { low: 0, high: None };

    #[inline]
    pub fn of_range(nodes: Range<NodeId>) -> Self {
        if nodes.start <= nodes.end && nodes.end < BITS {
            return Self { low: (1 << nodes.end) - (1 << nodes.start), high: None };
        }
        Self::of_long_range(nodes)
    }

    #[inline(never)]
    fn of_long_range(nodes: Range<NodeId>) -> Self {
        let below = |end: NodeId, word: u32| match end.saturating_sub(word * BITS) {
            bits @ 0..BITS => (1 << bits) - 1,
            _ => u128::MAX,
        };
        Self::from_words(nodes.end.div_ceil(BITS), |word| below(nodes.end, word) & !below(nodes.start, word))
    }

    #[inline]
    fn from_words(count: u32, word: impl Fn(u32) -> u128) -> Self {
        let high = (1..count).rfind(|&at| word(at) != 0).map(|last| (1..last + 1).map(&word).collect());
        Self { low: word(0), high }
    }

    #[inline]
    fn is_small(&self) -> bool {
        self.high.is_none()
    }

    #[inline]
    fn high(&self) -> &[u128] {
        self.high.as_deref().unwrap_or_default()
    }

    #[inline]
    fn word(&self, at: u32) -> u128 {
        if at == 0 { self.low } else { self.high().get(at as usize - 1).copied().unwrap_or(0) }
    }

    #[inline]
    fn word_count(&self) -> u32 {
        self.high().len() as u32 + 1
    }

    #[inline]
    fn combine(&self, other: &Self, operation: impl Fn(u128, u128) -> u128) -> Self {
        if self.is_small() && other.is_small() {
            return Self { low: operation(self.low, other.low), high: None };
        }
        self.combine_long(other, operation)
    }

    #[inline(never)]
    fn combine_long(&self, other: &Self, operation: impl Fn(u128, u128) -> u128) -> Self {
        let (one, two) = (self.high(), other.high());
        let word = |at: usize| operation(one.get(at).copied().unwrap_or(0), two.get(at).copied().unwrap_or(0));
        let high =
            (0..one.len().max(two.len())).rfind(|&at| word(at) != 0).map(|last| (0..last + 1).map(word).collect());
        Self { low: operation(self.low, other.low), high }
    }

    #[inline]
    pub fn insert(&mut self, node: NodeId) {
        match self.high.as_mut().and_then(|high| high.get_mut(((node / BITS) as usize).wrapping_sub(1))) {
            Some(word) => *word |= 1 << (node % BITS),
            None if node < BITS => self.low |= 1 << node,
            None => *self |= &Self::of_range(node..node + 1),
        }
    }

    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.word(node / BITS) >> (node % BITS) & 1 == 1
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.low == 0 && self.is_small()
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.count_shared(self)
    }

    #[inline]
    pub fn count_shared(&self, other: &Self) -> u32 {
        let high = || self.high().iter().zip(other.high()).map(|(one, other)| count(one & other)).sum();
        count(self.low & other.low) + if self.is_small() { 0 } else { high() }
    }

    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.low & other.low != 0 || self.high().iter().zip(other.high()).any(|(one, other)| one & other != 0)
    }

    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.is_within(other, Self::EMPTY)
    }

    /// Whether it is a subset of the union of two sets.
    #[inline]
    pub fn is_within(&self, one: &Self, other: &Self) -> bool {
        self.low & !(one.low | other.low) == 0
            && (1..).zip(self.high()).all(|(at, word)| word & !(one.word(at) | other.word(at)) == 0)
    }

    /// Its first node from `start` on.
    #[inline]
    pub fn first_from(&self, start: NodeId) -> Option<NodeId> {
        if self.is_small() {
            let rest = self.low.checked_shr(start).filter(|&rest| rest != 0)?;
            return Some(start + rest.trailing_zeros());
        }
        (start / BITS..self.word_count()).find_map(|at| {
            let word = self.word(at) & u128::MAX << start.saturating_sub(at * BITS);
            (word != 0).then(|| at * BITS + word.trailing_zeros())
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = NodeId> + Clone {
        std::iter::successors(self.first_from(0), |&node| self.first_from(node + 1))
    }
}

/// The common processors count bits slowly, and in a long plan nearly every word is empty or full.
#[inline]
fn count(word: u128) -> u32 {
    match (word as u64, (word >> 64) as u64) {
        (0, 0) => 0,
        (u64::MAX, u64::MAX) => BITS,
        (low, 0) => low.count_ones(),
        _ => word.count_ones(),
    }
}

impl BitOr for &NodeSet {
    type Output = NodeSet;

    #[inline]
    fn bitor(self, other: Self) -> NodeSet {
        self.combine(other, |one, other| one | other)
    }
}

impl BitOrAssign<&Self> for NodeSet {
    #[inline]
    fn bitor_assign(&mut self, other: &Self) {
        if other.high().len() > self.high().len() {
            *self = &*self | other;
        } else {
            self.low |= other.low;
            if let (Some(own), Some(added)) = (&mut self.high, &other.high) {
                own.iter_mut().zip(added).for_each(|(one, other)| *one |= other);
            }
        }
    }
}

impl BitAnd for &NodeSet {
    type Output = NodeSet;

    #[inline]
    fn bitand(self, other: Self) -> NodeSet {
        self.combine(other, |one, other| one & other)
    }
}

impl Sub for &NodeSet {
    type Output = NodeSet;

    #[inline]
    fn sub(self, other: Self) -> NodeSet {
        self.combine(other, |one, other| one & !other)
    }
}

impl FromIterator<NodeId> for NodeSet {
    fn from_iter<I: IntoIterator<Item = NodeId>>(nodes: I) -> Self {
        let mut set = Self::default();
        nodes.into_iter().for_each(|node| set.insert(node));
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn agrees_with_an_ordered_set() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200 {
            let [plain, other]: [BTreeSet<NodeId>; 2] = [(); 2].map(|()| {
                let start = random.random_range(0..300);
                (start..start + random.random_range(0..200)).collect()
            });
            let set = NodeSet::of_range(plain.first().map_or(0, |&it| it)..plain.last().map_or(0, |it| it + 1));
            let second: NodeSet = other.iter().copied().collect();
            assert!(set.iter().eq(plain.iter().copied()));
            assert_eq!(&set | &second, plain.union(&other).copied().collect());
            assert_eq!(&set & &second, plain.intersection(&other).copied().collect());
            assert_eq!(&set - &second, plain.difference(&other).copied().collect());
            assert_eq!(set.count_shared(&second) as usize, plain.intersection(&other).count());
            assert_eq!(set.is_subset(&second), plain.is_subset(&other));
            assert!(set.is_within(&second, &(&set - &second)));
            assert_eq!(set.intersects(&second), !plain.is_disjoint(&other));
        }
    }
}
