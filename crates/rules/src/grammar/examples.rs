//! The examples that a wording is seen in.

use std::sync::Arc;

/// A set of examples' numbers, in blocks of 64. Each block has its position and a bit for each number, and is not empty.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Examples(Arc<[(u64, u64)]>);

impl Examples {
    pub fn new(numbers: &[u64]) -> Self {
        let mut numbers = numbers.to_vec();
        numbers.sort_unstable();
        let block = |alike: &[u64]| (alike[0] / 64, alike.iter().fold(0, |bits, number| bits | 1 << (number % 64)));
        Self(numbers.chunk_by(|one, other| one / 64 == other / 64).map(block).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        let (fewer, more) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        let shared = |&(position, bits): &(u64, u64)| {
            let found = more.0.binary_search_by_key(&position, |block| block.0).ok()?;
            Some((position, bits & more.0[found].1)).filter(|block| block.1 != 0)
        };
        if fewer.0.iter().all(|block| shared(block) == Some(*block)) {
            return fewer.clone();
        }
        Self(fewer.0.iter().filter_map(shared).collect())
    }
}
