//! Remembers derivations, so that most rows need no search.
//!
//! A search looks at values only by asking whether a condition holds or a slot has a value. So plans of one shape that
//! give the same answers have the same derivation. For each shape the questions form a decision tree, in the order in
//! which the search asked them, and its leaves are what the search found.

use std::sync::{Arc, PoisonError};

use crossbeam_utils::sync::ShardedLock;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Derivations, Found, Script, Settings};
use crate::GenerateError;
use crate::plan::{Ask, Known, Plan, Scope};

/// About how many bytes a grammar's cache may hold. When it is full it starts afresh.
const CAPACITY: usize = 4 << 20;
/// A larger plan is not likely to come again.
const MOST_NODES: usize = 256;

/// Stands for an answer that no plan has given yet. No branch leads to the first entry.
const UNSEEN: u32 = 0;

/// With one lock for all readers, cores would spend a fifth of a row's time in passing it to one another.
#[derive(Default)]
pub(crate) struct Cache(ShardedLock<Trees>);

#[derive(Default)]
struct Trees {
    /// By the settings and the shape of the plan.
    roots: FxHashMap<Box<[u32]>, u32>,
    entries: Vec<Entry>,
    questions: IndexSet<(Ask, Arc<Scope>, Known), FxBuildHasher>,
    bytes: usize,
}

enum Entry {
    /// A question, and where no and yes lead.
    Ask(u32, [u32; 2]),
    Found(Box<Found>),
}

impl Derivations {
    /// What a search finds, from the cache if it is there.
    pub fn find(plan: &Plan, settings: &Settings) -> Result<Found, GenerateError> {
        let (cache, key) = (&plan.grammar.cache.0, key(plan, settings));
        if let Some(key) = &key
            && let Some(found) = cache.read().unwrap_or_else(PoisonError::into_inner).find(key, plan)
        {
            return Ok(found.clone());
        }
        let mut search = Self::search(plan, settings)?;
        let found = search.found(plan, settings);
        if let Some(key) = key.filter(|_| !plan.allowance.is_spent()) {
            cache.write().unwrap_or_else(PoisonError::into_inner).insert(&key, &search, found.clone());
        }
        Ok(found)
    }
}

/// All that a search depends on but its questions. `None` if it is not worth remembering.
fn key(plan: &Plan, settings: &Settings) -> Option<SmallVec<[u32; 64]>> {
    let Settings {
        trust,
        max_doubt,
        strict,
        verbatim,
        pronouns,
        obeys_bans,
        tries_slots,
        by_doubt,
        tries_repeats,
        fallback,
        exact_states,
        variety,
        ref excluded,
        target: None,
        precious,
        discourse,
        interrupt: _,
    } = *settings
    else {
        return None;
    };
    let is_plain = excluded.is_empty() && discourse.mentions.is_empty() && discourse.wordings.is_empty();
    if !is_plain || plan.nodes.len() > MOST_NODES {
        return None;
    }
    let flags = [strict, verbatim, pronouns, obeys_bans, tries_slots, by_doubt, tries_repeats];
    let flags = flags.into_iter().fold((trust as u32) << 2 | fallback as u32, |bits, flag| bits << 1 | u32::from(flag));
    let (doubt, variety) = (max_doubt.to_bits(), u32::try_from(variety).ok()?);
    let mut key = SmallVec::from_slice(&[flags, doubt as u32, (doubt >> 32) as u32, variety, precious, exact_states]);
    plan.shape(&mut key);
    Some(key)
}

impl Trees {
    fn find(&self, key: &[u32], plan: &Plan) -> Option<&Found> {
        let mut at = *self.roots.get(key)?;
        loop {
            match &self.entries[at as usize] {
                Entry::Found(found) => return Some(found),
                Entry::Ask(question, next) => {
                    let (ask, scope, known) = &self.questions[*question as usize];
                    at = Some(next[usize::from(plan.answer(*ask, scope, known))]).filter(|&next| next != UNSEEN)?;
                }
            }
        }
    }

    fn insert(&mut self, key: &[u32], search: &Derivations, found: Found) {
        if self.bytes > CAPACITY {
            *self = Self::default();
        }
        let (mut answers, first_new) = (search.answers.iter(), self.entries.len() as u32);
        match self.roots.get(key) {
            Some(&(mut at)) => loop {
                // Another thread may have been here meanwhile.
                let (Entry::Ask(_, next), Some((_, &answer))) = (&mut self.entries[at as usize], answers.next()) else {
                    return;
                };
                at = next[usize::from(answer)];
                if at == UNSEEN {
                    next[usize::from(answer)] = first_new;
                    break;
                }
            },
            None => {
                self.roots.insert(key.into(), first_new);
                self.bytes += size_of_val(key) + 32;
            }
        }
        for ((ask, scope, known), &answer) in answers {
            let (question, is_new) = self.questions.insert_full((*ask, search.scope(*scope).clone(), known.clone()));
            let mut next = [UNSEEN; 2];
            next[usize::from(answer)] = self.entries.len() as u32 + 1;
            self.entries.push(Entry::Ask(question as u32, next));
            self.bytes += size_of::<Entry>() + if is_new { 64 + size_of::<Scope>() } else { 0 };
        }
        let steps = found.script.as_ref().map_or(0, |script| 2 * size_of_val(&script.steps[..]));
        self.bytes += size_of::<Found>() + size_of::<Script>() + steps + size_of_val(found.rejections());
        self.entries.push(Entry::Found(found.into()));
    }
}
