//! Telling the relations that have words of their own, such as `contrast`, from labels that only list their children.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cues::PlanCues;
use super::outline::PartId;
use super::positions::Positions;
use super::reading::{Reading, Word, plain};

/// The share of a label's uses that must have no connective, for it to be taken as able to do without.
const OFTEN_BARE: f64 = 0.2;
/// The share that must say two children in the other order, for that order to be what says the relation.
const MOSTLY_REVERSED: f64 = 0.8;

#[derive(Debug, Default)]
pub(super) struct Relations(FxHashMap<String, Uses>);

#[derive(Debug, Default)]
struct Uses {
    all: f64,
    /// Those in which some two children meet without a word.
    bare: f64,
    /// Those whose two children are said in the other order than the plan has them.
    reversed: f64,
    /// Those with words before their first child or after their last.
    edged: f64,
    /// Those with a connective that is a cue of the label.
    cued: f64,
    /// Those with a cue and more than two children.
    cued_and_long: f64,
    /// What stands before a child from the third on: one that is not the last, and the last.
    later_joins: [FxHashSet<String>; 2],
}

impl Relations {
    /// `space` is the usual white space between two sentences.
    pub fn learn(readings: &[Reading], cues: &[PlanCues], positions: &Positions, space: &str) -> Self {
        let mut relations = Self::default();
        for (reading, cues) in readings.iter().zip(cues) {
            for (id, part) in reading.outline.parts.iter().enumerate().filter(|(_, it)| !it.is_fact()) {
                let joins = connectives(reading, id);
                let words = |join: &Range<usize>| reading.words[join.clone()].iter().filter(|word| word.is_wording());
                let is_cued = joins.iter().flat_map(words).any(|word| cues.of_label(&word.plain, id) > 0.0);
                let is_marked = |join: &Range<usize>| {
                    let own = &*reading.words[join.end].token.space;
                    let is_laid_out = own != space && [own, space].iter().any(|it| it.contains('\n'));
                    reading.words[join.clone()].iter().any(says_something)
                        || reading.runs_on(join)
                        || (is_laid_out && reading.opens_sentence(join.end))
                };
                let is_positioned = part.children.iter().any(|&child| positions.rule(reading, child).is_some());
                let has_bare_join = joins.len() < 2 || !joins[1..].iter().all(is_marked);
                let has_edges = has_edges(reading, id);
                let is_bare = has_bare_join
                    && (!is_cued || part.children.len() > 2)
                    && !has_edges
                    && !is_positioned
                    && !is_one_sentence(reading, id);
                let uses = relations.0.entry(part.label().to_owned()).or_default();
                for (at, join) in joins.iter().enumerate().skip(2) {
                    uses.later_joins[usize::from(at + 1 == joins.len())].insert(plain(&reading.words[join.clone()]));
                }
                uses.all += 1.0;
                let start = |child: PartId| reading.extents.get(child).map(|extent| extent.start);
                uses.reversed +=
                    f64::from(part.is_ordered && matches!(part.children[..], [a, b] if start(a) > start(b)));
                uses.edged += f64::from(has_edges);
                uses.bare += f64::from(is_bare && part.children.len() > 1);
                uses.cued += f64::from(is_cued);
                uses.cued_and_long += f64::from(is_cued && part.children.len() > 2);
            }
        }
        relations
    }

    /// Whether the children of a node with this label are just said one after the other, however many they are.
    pub fn is_sequence(&self, label: &str) -> bool {
        let is_list = |uses: &Uses| {
            uses.bare > 0.0
                && 2.0 * uses.edged < uses.all
                && uses.cued_and_long >= 0.2 * uses.cued
                && (uses.cued > 0.0 || self.is_often_bare(label))
        };
        label.is_empty() || (self.0.get(label).is_some_and(is_list) && !self.is_reversed(label))
    }

    /// Whether the order of its two children is what says it, as for a reason before its claim.
    pub fn is_reversed(&self, label: &str) -> bool {
        self.0.get(label).is_some_and(|uses| uses.reversed >= MOSTLY_REVERSED * uses.all)
    }

    /// Whether a relation goes on in one way for any number of children: "first", "then", "then", "finally".
    pub fn is_series(&self, label: &str) -> bool {
        self.0.get(label).is_some_and(|uses| uses.later_joins.iter().all(|joins| joins.len() == 1))
    }

    /// Whether just one of several uses has words before its first child or after its last.
    pub fn has_edges_once(&self, label: &str) -> bool {
        self.0.get(label).is_some_and(|uses| uses.edged == 1.0 && uses.all > 1.0)
    }

    pub fn is_often_bare(&self, label: &str) -> bool {
        self.0.get(label).is_some_and(|uses| uses.bare >= OFTEN_BARE * uses.all)
    }
}

/// Whether a word or a mark does more than keep two clauses apart.
pub(super) fn says_something(word: &Word) -> bool {
    !word.is_slot() && !word.is_separator()
}

/// Whether a part is said in one sentence of whole clauses, which is no way to say a list of any length.
fn is_one_sentence(reading: &Reading, part: PartId) -> bool {
    let mut facts = reading.outline.facts().filter(|&fact| reading.outline.ancestors(fact).any(|it| it == part));
    let own = reading.extents.get(part).and_then(|own| reading.words.get(own.clone())).unwrap_or_default();
    own.last().is_some_and(|last| last.sentence == own[0].sentence)
        && !facts.any(|fact| reading.leans(fact, reading.extents[fact].clone()))
}

/// Whether a part has words before its first child or after its last.
fn has_edges(reading: &Reading, part: PartId) -> bool {
    let children = || reading.outline.parts[part].children.iter().map(|&child| &reading.extents[child]);
    let is_wider =
        |own: &Range<usize>| children().all(|it| it.start > own.start) || children().all(|it| it.end < own.end);
    reading.extents.get(part).is_some_and(is_wider)
}

/// The connective before each of a part's children.
fn connectives(reading: &Reading, part: PartId) -> Vec<Range<usize>> {
    if let Some(own) = reading.extents.get(part).filter(|it| !it.is_empty()) {
        let mut children = Vec::from_iter(reading.outline.parts[part].children.iter().map(|&it| &reading.extents[it]));
        children.sort_by_key(|child| child.start);
        let starts = std::iter::once(own.start).chain(children.iter().map(|child| child.end));
        return starts.zip(&children).map(|(start, child)| start..child.start).collect();
    }
    let child =
        |fact: PartId| reading.outline.ancestors(fact).find(|&it| reading.outline.parts[it].parent == Some(part));
    let mut firsts: Vec<_> =
        reading.stretches.iter().filter_map(|it| Some((child(it.fact)?, it.connective..it.words.start))).collect();
    firsts.dedup_by_key(|(child, _)| *child);
    firsts.into_iter().map(|(_, connective)| connective).collect()
}
