//! What, beyond its tree location, makes a wording fit: the value, the context, silent values, and the discourse.
//!
//! Each cue multiplies a rule's probability by `P(cue | frame) / P(cue | label)`, as in naive Bayes. Leave-one-out
//! likelihood chooses how hard each kind of cue is smoothed for each label, so a cue that tells nothing has no effect.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::align::Piece;
use crate::prepare::{Item, Marks, Plan, Shape, fold};
use crate::rule::{Manner, Say, Step};
use crate::symbol::{Symbol, Tally};

const MARKS: Symbol = Symbol(31);
/// A value is known by its spelling, or else by its class or last word, or else by its shape.
const VALUE_KINDS: [Symbol; 3] = [Symbol(32), Symbol(33), Symbol(34)];
const SMOOTHINGS: [f32; 8] = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, f32::INFINITY];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cues {
    /// Counts of `(owner, kind)` and of `(owner, kind, cue)`, where an owner is a label or a frame. Also of each
    /// frame that starts a minimal rule.
    counts: Tally,
    /// By `(label, kind)`. Kinds that tell nothing are absent.
    smoothing: FxHashMap<Symbol, f32>,
    /// The names of the conditions that tell something about each label.
    conditions: FxHashMap<Symbol, Vec<Symbol>>,
}

fn value_cues(item: &Item) -> Option<[Symbol; 3]> {
    let Some(value) = &item.value else {
        return (item.shape == Shape::Argument).then_some([item.identity, item.signature, item.signature]);
    };
    let text = value.display();
    let last_word = || fold(text.rsplit(' ').next().unwrap_or(""));
    let class =
        |it: char| 1 + u64::from(it.is_numeric()) + 2 * u64::from(it.is_lowercase()) + 3 * u64::from(it.is_uppercase());
    let shape = [text.chars().next(), text.chars().next_back()].map(|end| Symbol(end.map_or(0, class)));
    let members = Symbol(2 * item.children.len().min(3) as u64 + u64::from(value.other_names().next().is_some()));
    let sort = value.classes().next().map_or_else(last_word, |class| class.symbol);
    Some([item.identity, sort, Symbol::of_sequence(shape).then(members)])
}

fn is_worded(step: &Step) -> bool {
    matches!(step, Step::Say(Say { manner: Manner::Worded(_), .. }))
}

fn condition(item: &Item, name: Symbol) -> Symbol {
    item.conditions.iter().rfind(|(known, _)| *known == name).map_or(Symbol::NONE, |&(_, value)| value)
}

fn mark_cue(marks: Marks) -> Symbol {
    let closest = marks.first_of(&[Marks::SAME, Marks::SAME_IN_CLAUSE, Marks::JUST_NAMED, Marks::EARLIER]);
    Symbol(closest.map_or(0, |mark| mark.0.into()))
}

impl Cues {
    /// The log factor that an item gives to the step with this frame.
    pub fn score(&self, frame: Symbol, step: &Step, item: &Item) -> f32 {
        let label = item.key.symbol;
        let names = self.conditions.get(&label).into_iter().flatten();
        let conditions = names.filter(|_| self.counts.get(frame) > 0.0);
        let conditions: f32 = conditions.map(|&name| self.ratio(label, frame, name, condition(item, name))).sum();
        let Some(cues) = step.label().and_then(|_| value_cues(item)) else { return conditions };
        if is_worded(step) {
            let owner = label.then(VALUE_KINDS[0]);
            return conditions + (self.counts.get(owner).max(1.0) / self.counts.get(owner.then(cues[0])).max(1.0)).ln();
        }
        let mut known = VALUE_KINDS.into_iter().zip(cues);
        let cue = known.find(|&(kind, cue)| self.counts.get(label.then(kind).then(cue)) >= 2.0);
        conditions + cue.map_or(0.0, |(kind, cue)| self.ratio(label, frame, kind, cue))
    }

    /// The log factor that an item's place in the discourse gives to the step with this frame.
    pub fn score_marks(&self, frame: Symbol, item: &Item, marks: Marks) -> f32 {
        self.ratio(item.key.symbol, frame, MARKS, mark_cue(marks))
    }

    fn ratio(&self, label: Symbol, frame: Symbol, kind: Symbol, cue: Symbol) -> f32 {
        let (label, frame) = (label.then(kind), frame.then(kind).then(label));
        let Some(&smoothing) = self.smoothing.get(&label) else { return 0.0 };
        let seen = self.counts.get(label.then(cue));
        if seen == 0.0 {
            return 0.0;
        }
        let prior = seen / self.counts.get(label);
        ((self.counts.get(frame.then(cue)) / prior + smoothing) / (self.counts.get(frame) + smoothing)).ln()
    }
}

#[derive(Default)]
pub(super) struct CueCounts<'a> {
    /// Each step that was taken, as (frame, item).
    steps: Vec<(Symbol, &'a Item)>,
    /// By (label, kind, frame, cue). Frames that word their value are under [`Symbol::NONE`].
    seen: FxHashMap<[Symbol; 4], u32>,
}

impl<'a> CueCounts<'a> {
    pub fn note(&mut self, plan: &'a Plan, piece: &Piece, frames: &[Symbol]) {
        // Conditions bear on a piece once.
        self.steps.push((frames[0], &plan[piece.taken[0].0]));
        for ((step, &(item, marks)), &frame) in piece.rule.plan.iter().zip(&piece.taken).zip(frames) {
            let (Some(_), item) = (step.label(), &plan[item]) else { continue };
            if matches!(step, Step::Say(_)) {
                *self.seen.entry([item.key.symbol, MARKS, frame, mark_cue(marks)]).or_default() += 1;
            }
            let frame = if is_worded(step) { Symbol::NONE } else { frame };
            for (kind, cue) in VALUE_KINDS.into_iter().zip(value_cues(item).into_iter().flatten()) {
                *self.seen.entry([item.key.symbol, kind, frame, cue]).or_default() += 1;
            }
        }
    }

    pub fn finish(mut self) -> Cues {
        let mut cues = Cues::default();
        for (_, item) in &self.steps {
            for &(name, _) in &item.conditions {
                let names = cues.conditions.entry(item.key.symbol).or_default();
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        for &(frame, item) in &self.steps {
            cues.counts.add(frame);
            for &name in cues.conditions.get(&item.key.symbol).into_iter().flatten() {
                *self.seen.entry([item.key.symbol, name, frame, condition(item, name)]).or_default() += 1;
            }
        }
        let mut groups: BTreeMap<[Symbol; 2], Vec<(Symbol, Symbol, f32)>> = BTreeMap::new();
        for ([label, kind, frame, cue], count) in self.seen {
            groups.entry([label, kind]).or_default().push((frame, cue, count as f32));
        }
        for ([label, kind], mut seen) in groups {
            seen.sort_unstable_by_key(|&(frame, cue, _)| (frame, cue));
            let smoothing = best_smoothing(&seen, VALUE_KINDS[..2].contains(&kind));
            if smoothing.is_finite() {
                cues.smoothing.insert(label.then(kind), smoothing);
            }
            for (frame, cue, count) in seen {
                let owners = [label.then(kind), frame.then(kind).then(label)];
                for owner in owners.into_iter().take(1 + usize::from(smoothing.is_finite())) {
                    cues.counts.add_weight(owner, count);
                    cues.counts.add_weight(owner.then(cue), count);
                }
            }
        }
        for (label, names) in &mut cues.conditions {
            names.retain(|&name| cues.smoothing.contains_key(&label.then(name)));
        }
        cues
    }
}

/// The smoothing under which each (frame, cue, count) is best predicted from the others.
fn best_smoothing(seen: &[(Symbol, Symbol, f32)], only_repeated: bool) -> f32 {
    let (mut frames, mut cues) = (Tally::default(), Tally::default());
    for &(frame, cue, count) in seen {
        frames.add_weight(frame, count);
        cues.add_weight(cue, count);
    }
    let total: f32 = seen.iter().map(|&(_, _, count)| count).sum();
    let mut gains = [0.0; SMOOTHINGS.len()];
    for &(frame, cue, count) in seen {
        let others = cues.get(cue) - 1.0;
        if frame == Symbol::NONE || others < 1.0 + f32::from(only_repeated) || frames.get(frame) < 2.0 {
            continue;
        }
        for (gain, smoothing) in gains.iter_mut().zip(&SMOOTHINGS[..SMOOTHINGS.len() - 1]) {
            let ratio = ((count - 1.0) * (total - 1.0) / others + smoothing) / (frames.get(frame) - 1.0 + smoothing);
            *gain += count * ratio.ln();
        }
    }
    // A cue must earn more than chance would give it.
    gains[SMOOTHINGS.len() - 1] = 1.0;
    gains.into_iter().zip(SMOOTHINGS).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(f32::INFINITY, |(_, best)| best)
}
