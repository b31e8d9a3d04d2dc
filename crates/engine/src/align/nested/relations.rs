//! Telling the relations that have words of their own, such as `contrast`, from labels that only list their children.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cues::PlanCues;
use super::outline::PartId;
use super::reading::Reading;

/// The share of a label's uses that must have no connective, for it to be taken as able to do without.
const OFTEN_BARE: f64 = 0.2;

#[derive(Debug, Default)]
pub(super) struct Relations(FxHashMap<String, Uses>);

#[derive(Clone, Copy, Debug, Default)]
struct Uses {
    all: f64,
    /// Those in which some two children meet without a word.
    bare: f64,
    /// Those with a connective that is a cue of the label.
    cued: f64,
    /// Those with a cue and more than two children.
    cued_and_long: f64,
}

impl Relations {
    pub fn learn(readings: &[Reading], cues: &[PlanCues]) -> Self {
        let mut relations = Self::default();
        for (reading, cues) in readings.iter().zip(cues) {
            for (id, part) in reading.outline.parts.iter().enumerate().filter(|(_, it)| !it.is_fact()) {
                let joins = connectives(reading, id);
                let words = |join: &Range<usize>| reading.words[join.clone()].iter().filter(|word| word.is_wording());
                let is_cued = joins.iter().flat_map(words).any(|word| cues.of_label(&word.plain, id) > 0.0);
                let has_bare_join = joins.len() < 2 || joins[1..].iter().any(|join| words(join).next().is_none());
                let is_bare = has_bare_join && (!is_cued || part.children.len() > 2);
                let uses = relations.0.entry(part.label().to_owned()).or_default();
                uses.all += 1.0;
                uses.bare += f64::from(is_bare && part.children.len() > 1);
                uses.cued += f64::from(is_cued);
                uses.cued_and_long += f64::from(is_cued && part.children.len() > 2);
            }
        }
        relations
    }

    /// Whether the children of a node with this label are just said one after the other, however many they are.
    pub fn is_sequence(&self, label: &str) -> bool {
        let uses = self.0.get(label).copied().unwrap_or_default();
        label.is_empty()
            || (uses.bare > 0.0
                && uses.cued_and_long >= 0.2 * uses.cued
                && (uses.cued > 0.0 || self.is_often_bare(label)))
    }

    pub fn is_often_bare(&self, label: &str) -> bool {
        self.0.get(label).is_some_and(|uses| uses.bare >= OFTEN_BARE * uses.all)
    }
}

/// The connective before the first stretch of each of a part's children.
fn connectives(reading: &Reading, part: PartId) -> Vec<Range<usize>> {
    let child =
        |fact: PartId| reading.outline.ancestors(fact).find(|&it| reading.outline.parts[it].parent == Some(part));
    let mut firsts: Vec<_> =
        reading.stretches.iter().filter_map(|it| Some((child(it.fact)?, it.connective..it.words.start))).collect();
    firsts.dedup_by_key(|(child, _)| *child);
    firsts.into_iter().map(|(_, connective)| connective).collect()
}
