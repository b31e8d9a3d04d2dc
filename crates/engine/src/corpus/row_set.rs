//! Sets of the rows of one table.

use fixedbitset::FixedBitSet;

/// Some rows of a table, by their position in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RowSet(FixedBitSet);

impl RowSet {
    /// None of a table's `size` rows.
    pub fn empty(size: usize) -> Self {
        Self(FixedBitSet::with_capacity(size))
    }

    pub fn all(size: usize) -> Self {
        Self::of(size, 0..size)
    }

    /// All the rows of its table.
    pub fn filled(&self) -> Self {
        Self::all(self.0.len())
    }

    pub fn of(size: usize, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::empty(size);
        set.0.extend(rows);
        set
    }

    pub fn insert(&mut self, row: usize) {
        self.0.insert(row);
    }

    pub fn contains(&self, row: usize) -> bool {
        self.0.contains(row)
    }

    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.ones()
    }

    /// How many rows are in both.
    pub fn shared(&self, other: &Self) -> usize {
        self.0.intersection_count(&other.0)
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    pub fn add(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    pub fn and(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.0.intersect_with(&other.0);
        both
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.0.difference_with(&other.0);
        rest
    }
}
