//! Collections whose bulk is shared between the revisions of a grammar, so that a small change is a small copy.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::symbol::Symbol;

/// A shared list, followed by items of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LayeredList<T> {
    shared: Arc<[T]>,
    own: Vec<T>,
}

impl<T> LayeredList<T> {
    pub fn new(shared: Vec<T>) -> Self {
        Self { shared: shared.into(), own: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.shared.len() + self.own.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.shared.iter().chain(&self.own)
    }

    pub fn push(&mut self, item: T) {
        self.own.push(item);
    }

    /// Drops its own items from this position on.
    pub fn truncate(&mut self, length: usize) {
        self.own.truncate(length.saturating_sub(self.shared.len()));
    }
}

impl<T> Index<usize> for LayeredList<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        self.shared.get(index).unwrap_or_else(|| &self.own[index - self.shared.len()])
    }
}

/// A shared map, behind entries of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LayeredMap<V> {
    shared: Arc<FxHashMap<Symbol, V>>,
    own: FxHashMap<Symbol, V>,
}

impl<V> Default for LayeredMap<V> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<V> FromIterator<(Symbol, V)> for LayeredMap<V> {
    fn from_iter<I: IntoIterator<Item = (Symbol, V)>>(shared: I) -> Self {
        Self { shared: Arc::new(shared.into_iter().collect()), own: FxHashMap::default() }
    }
}

impl<V> LayeredMap<V> {
    pub fn get(&self, key: Symbol) -> Option<&V> {
        self.own.get(&key).or_else(|| self.shared.get(&key))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &V)> {
        let showing = self.shared.iter().filter(|(key, _)| !self.own.contains_key(key));
        showing.chain(&self.own).map(|(&key, value)| (key, value))
    }

    pub fn insert(&mut self, key: Symbol, value: V) {
        self.own.insert(key, value);
    }

    /// The shared map alone.
    pub fn base(&self) -> Self {
        Self { shared: self.shared.clone(), own: FxHashMap::default() }
    }
}
