//! Adds the rules of a few more examples to a large grammar, without counting the others again.
//!
//! The few are published as a grammar of their own, whose rules are then listed in the large one's tables as if they
//! had been counted there. What is learned from the whole corpus, such as cues and the language model, stays as it is.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Grammar, Listing, Table};
use crate::ExampleId;

/// What has been added to a grammar since it was published whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Supplement {
    pub examples: Vec<ExampleId>,
    /// How many rules their derivations added.
    pub(super) learned: usize,
}

impl Grammar {
    /// This grammar without corrections, and with the rules of `recent` in place of any earlier supplement.
    pub(crate) fn supplemented(&self, recent: &Self, examples: Vec<ExampleId>) -> Self {
        let mut merged = Self { layer: Default::default(), tables: self.tables.base(), ..self.clone() };
        merged.rules.truncate(0);
        merged.requirements.forget_adopted();
        merged.vocabulary.adopt(&recent.vocabulary);
        let (published, positions) = (merged.rules.len() as u32, merged.adopt_rules(recent));

        let mut learned = FxHashSet::default();
        for (context, addition) in recent.tables.iter() {
            let empty = || Table { remainder: addition.remainder, ..Table::default() };
            let mut table = merged.tables.get(context).cloned().unwrap_or_else(empty);
            let share = if table.mass > 0.0 { addition.mass / (addition.mass + table.mass) } else { 1.0 };
            for (&heading, added) in &addition.listings {
                let listings = table.listings.entry(heading).or_default();
                for listing in added {
                    let (rule, log_probability) =
                        (positions[listing.rule as usize], listing.log_probability + share.ln());
                    if listings.iter().all(|known| known.rule != rule) {
                        listings.push(Listing { rule, log_probability, ..*listing });
                        learned.extend((rule >= published && listing.back_off.is_none()).then_some(rule));
                    }
                }
            }
            merged.tables.insert(context, table);
        }
        Self { supplement: Supplement { examples, learned: learned.len() }, ..merged }
    }

    /// Appends the rules that it lacks, and gives the position of each of the other's rules.
    fn adopt_rules(&mut self, other: &Self) -> Vec<u32> {
        let mut alike: FxHashMap<_, Vec<u32>> =
            other.rules.iter().map(|it| (it.frames[0].wording, Vec::new())).collect();
        for (position, entry) in (0..).zip(self.rules.iter()) {
            alike.entry(entry.frames[0].wording).and_modify(|positions| positions.push(position));
        }
        let mut positions = Vec::new();
        for entry in other.rules.iter() {
            let (wording, end) = (entry.frames[0].wording, self.rules.len() as u32);
            let known = alike[&wording].iter().copied().find(|&known| self.rules[known as usize].rule == entry.rule);
            if alike[&wording].is_empty() {
                self.requirements.adopt(&other.requirements, wording);
            }
            if known.is_none() {
                self.rules.push(entry.clone());
            }
            positions.push(known.unwrap_or(end));
        }
        positions
    }
}
