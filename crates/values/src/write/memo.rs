//! A bounded cache for words that are slow to look up.

use std::hash::Hash;
use std::sync::PoisonError;

use crossbeam_utils::sync::ShardedLock;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// A full cache starts again, so that rows which all differ cannot fill the memory.
const MOST_ENTRIES: usize = 4096;

pub(super) struct Memo<K>(ShardedLock<FxHashMap<K, Option<SmolStr>>>);

impl<K> Default for Memo<K> {
    fn default() -> Self {
        Self(ShardedLock::default())
    }
}

impl<K: Eq + Hash> Memo<K> {
    pub(super) fn get(&self, key: K, look_up: impl FnOnce() -> Option<String>) -> Option<SmolStr> {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known.clone();
        }
        let found = look_up().map(SmolStr::from);
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if entries.len() >= MOST_ENTRIES {
            entries.clear();
        }
        entries.insert(key, found.clone());
        found
    }
}
