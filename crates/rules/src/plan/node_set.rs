//! Sets of plan nodes.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};
use std::sync::Arc;

use super::NodeId;

const BITS: u32 = u64::BITS;

/// A bit for each node. A set has the first form that can hold it, so that equal sets are equal here too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NodeSet {
    /// The first two words, which hold all of most plans.
    Low([u64; 2]),
    /// Two words from a later one on, which hold any small part of a long plan.
    High(u32, [u64; 2]),
    /// The words from the first to the last that is not zero.
    Long(u32, Arc<[u64]>),
}

use NodeSet::{High, Long, Low};

impl NodeSet {
    #[inline]
    pub fn of_range(nodes: Range<NodeId>) -> Self {
        if nodes.start <= nodes.end && nodes.end < 2 * BITS {
            let bits = (1_u128 << nodes.end) - (1 << nodes.start);
            return Low([bits as u64, (bits >> BITS) as u64]);
        }
        let below = |end: NodeId, word: u32| match end.saturating_sub(word * BITS) {
            bits @ 0..BITS => (1 << bits) - 1,
            _ => u64::MAX,
        };
        Self::of_words(nodes.start / BITS..nodes.end.div_ceil(BITS), |at| {
            below(nodes.end, at) & !below(nodes.start, at)
        })
    }

    #[inline(never)]
    fn of_words(mut span: Range<u32>, word: impl Fn(u32) -> u64) -> Self {
        let Some(first) = span.find(|&at| word(at) != 0) else { return Self::default() };
        let last = span.rfind(|&at| word(at) != 0).unwrap_or(first);
        let word_or_zero = |at: u32| if (first..=last).contains(&at) { word(at) } else { 0 };
        match last {
            0 | 1 => Low([0, 1].map(word_or_zero)),
            _ if last - first < 2 => High(first, [first, first + 1].map(word_or_zero)),
            _ => Long(first, (first..last + 1).map(word).collect()),
        }
    }

    #[inline]
    fn words(&self) -> Words<'_> {
        match self {
            Low(words) => Words(0, words),
            High(first, words) => Words(*first, words),
            Long(first, words) => Words(*first, words),
        }
    }

    /// Applies an operation word by word. `span` says where the result can have bits, given where the two sets have.
    #[inline(always)]
    fn combine(
        &self,
        other: &Self,
        span: impl FnOnce(Range<u32>, Range<u32>) -> Range<u32>,
        operation: impl Fn(u64, u64) -> u64,
    ) -> Self {
        match (self, other) {
            (Low(one), Low(other)) => Low([operation(one[0], other[0]), operation(one[1], other[1])]),
            _ => self.combine_long(other, span, operation),
        }
    }

    /// The result is often one of the two, whose words it can then share.
    #[inline(never)]
    fn combine_long(
        &self,
        other: &Self,
        span: impl FnOnce(Range<u32>, Range<u32>) -> Range<u32>,
        operation: impl Fn(u64, u64) -> u64,
    ) -> Self {
        let (one, two) = (self.words(), other.words());
        if operation(1, 0) == 1 && !one.any(two, |_, other| other, |one, other| operation(one, other) ^ one) {
            return self.clone();
        } else if self.is_empty() && operation(0, 1) == 1 {
            return other.clone();
        }
        Self::of_words(span(one.span(), two.span()), |at| operation(one.get(at), two.get(at)))
    }

    #[inline]
    pub fn insert(&mut self, node: NodeId) {
        match self {
            Low([low, _]) if node < BITS => *low |= 1 << node,
            _ => self.insert_high(node),
        }
    }

    #[inline(never)]
    fn insert_high(&mut self, node: NodeId) {
        let (first, words) = match self {
            Low(words) => (0, &mut words[..]),
            High(first, words) => (*first, &mut words[..]),
            Long(first, words) => (*first, Arc::make_mut(words)),
        };
        match words.get_mut((node / BITS).wrapping_sub(first) as usize) {
            Some(word) => *word |= 1 << (node % BITS),
            None => *self |= &Self::of_range(node..node + 1),
        }
    }

    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        let word = match self {
            Low([low, _]) if node < BITS => *low,
            _ => self.words().get(node / BITS),
        };
        word >> (node % BITS) & 1 == 1
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Low([0, 0]))
    }

    #[inline]
    pub fn len(&self) -> u32 {
        match self {
            Low([low, 0]) => low.count_ones(),
            _ => self.words().1.iter().copied().map(count).sum(),
        }
    }

    #[inline]
    pub fn count_shared(&self, other: &Self) -> u32 {
        if self.intersects(other) { (self & other).len() } else { 0 }
    }

    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        match (self, other) {
            (Low(one), Low(other)) => (one[0] & other[0]) | (one[1] & other[1]) != 0,
            _ => self.words().any(other.words(), overlap, |one, other| one & other),
        }
    }

    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        match (self, other) {
            (Low(one), Low(other)) => (one[0] & !other[0]) | (one[1] & !other[1]) == 0,
            _ => !self.words().any(other.words(), |own, _| own, |one, other| one & !other),
        }
    }

    /// The bits of the first 64 nodes.
    #[inline]
    pub fn first_word(&self) -> u64 {
        self.words().get(0)
    }

    /// Its first node from `start` on.
    #[inline]
    pub fn first_from(&self, start: NodeId) -> Option<NodeId> {
        if let Low([low, 0]) = self {
            let rest = low.checked_shr(start).filter(|&rest| rest != 0)?;
            return Some(start + rest.trailing_zeros());
        }
        let words = self.words();
        (words.0.max(start / BITS)..words.span().end).find_map(|at| {
            let word = words.get(at) & u64::MAX << start.saturating_sub(at * BITS);
            (word != 0).then(|| at * BITS + word.trailing_zeros())
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = NodeId> + Clone {
        std::iter::successors(self.first_from(0), |&node| self.first_from(node + 1))
    }
}

/// The words of a set, and the position of the first.
#[derive(Clone, Copy)]
struct Words<'a>(u32, &'a [u64]);

impl Words<'_> {
    #[inline]
    fn span(self) -> Range<u32> {
        self.0..self.0 + self.1.len() as u32
    }

    #[inline]
    fn get(self, at: u32) -> u64 {
        self.1.get(at.wrapping_sub(self.0) as usize).copied().unwrap_or(0)
    }

    /// Whether [`NodeSet::combine`] would give any node.
    #[inline(never)]
    fn any(
        self,
        other: Self,
        span: impl FnOnce(Range<u32>, Range<u32>) -> Range<u32>,
        operation: impl Fn(u64, u64) -> u64,
    ) -> bool {
        span(self.span(), other.span()).any(|at| operation(self.get(at), other.get(at)) != 0)
    }
}

fn overlap(one: Range<u32>, other: Range<u32>) -> Range<u32> {
    one.start.max(other.start)..one.end.min(other.end)
}

/// The common processors count bits slowly, and in a long plan nearly every word is empty or full.
#[inline]
fn count(word: u64) -> u32 {
    match word {
        0 => 0,
        u64::MAX => BITS,
        _ => word.count_ones(),
    }
}

impl Default for NodeSet {
    #[inline]
    fn default() -> Self {
        Low([0; 2])
    }
}

impl Hash for NodeSet {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Words(first, words) = self.words();
        state.write_u64(words.iter().fold(first.into(), |mixed: u64, word| mixed.rotate_left(29).wrapping_add(*word)));
    }
}

impl BitOr for &NodeSet {
    type Output = NodeSet;

    #[inline]
    fn bitor(self, other: Self) -> NodeSet {
        let span = |one: Range<u32>, other: Range<u32>| one.start.min(other.start)..one.end.max(other.end);
        self.combine(other, span, |one, other| one | other)
    }
}

impl BitOrAssign<&Self> for NodeSet {
    #[inline]
    fn bitor_assign(&mut self, other: &Self) {
        if let (Low(own), Low(other)) = (&mut *self, other) {
            *own = [own[0] | other[0], own[1] | other[1]];
        } else {
            *self = &*self | other;
        }
    }
}

impl BitAnd for &NodeSet {
    type Output = NodeSet;

    #[inline]
    fn bitand(self, other: Self) -> NodeSet {
        self.combine(other, overlap, |one, other| one & other)
    }
}

impl Sub for &NodeSet {
    type Output = NodeSet;

    #[inline]
    fn sub(self, other: Self) -> NodeSet {
        self.combine(other, |own, _| own, |one, other| one & !other)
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
            assert_eq!(set.intersects(&second), !plain.is_disjoint(&other));
        }
    }
}
