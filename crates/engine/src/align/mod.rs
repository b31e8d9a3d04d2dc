//! Heuristic alignment: gives each example a few candidate derivations for the sampler to choose among and join up.
//!
//! Every dialect goes the same way. The logical form is read as a [`Passage`] of tokens. String matching and word
//! association find [`Hit`]s, the places where an item might be said. A search picks the best consistent sets of hits.
//! Then the dialect's own module cuts the pair of trees into minimal rules around them.

mod anchor;
mod association;
mod candidate;
mod hits;
mod modes;
mod passage;
mod semantic;
mod text;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sentplan_tree::{Dialect, Entities, Example};

use self::anchor::Anchoring;
use self::association::Association;
#[cfg(test)]
pub(crate) use self::candidate::Draft;
pub(crate) use self::candidate::{Candidate, Piece};
use self::hits::{Hit, HitKind};
pub(crate) use self::modes::Modes;
use self::passage::{Casing, Passage};
use crate::Settings;
use crate::prepare::Plan;
use crate::realize::Conventions;
use crate::rerank::ValueWords;
use crate::rule::{Manner, Step};
use crate::symbol::Symbol;

/// What a survey of all the examples found out. With it, one more example can be aligned by itself.
#[derive(Debug)]
pub(crate) struct Aligner {
    pub dialect: Dialect,
    pub language: Option<String>,
    pub modes: Modes,
    pub conventions: Conventions,
    casing: Casing,
    association: Association,
    phrasing: text::Phrasing,
    roots: semantic::Roots,
}

/// An example with its candidates, best first.
#[derive(Debug)]
pub(crate) struct Aligned {
    pub plan: Plan,
    pub candidates: Vec<Candidate>,
    /// Its text for the language model, with keys in place of values.
    pub words: Vec<Symbol>,
    /// What looks wrong with it.
    pub doubt: Option<String>,
}

/// An example on its way to being aligned.
struct Reading<'a> {
    example: &'a Example,
    plan: Plan,
    passage: Passage<'a>,
    hits: Vec<Hit>,
    anchorings: Vec<Anchoring>,
}

impl Default for Aligner {
    fn default() -> Self {
        let (modes, conventions, casing, association, phrasing, roots) = Default::default();
        Self { dialect: Dialect::Phrase, language: None, modes, conventions, casing, association, phrasing, roots }
    }
}

impl Aligner {
    /// Surveys the examples, and aligns each one or says why it cannot be.
    pub fn learn(
        dialect: Dialect,
        examples: &[&Example],
        entities: &Entities,
        settings: &Settings,
    ) -> (Self, Vec<Result<Aligned, String>>) {
        let mut aligner =
            Self { dialect, language: settings.language.clone(), modes: Modes::declared(settings), ..Self::default() };
        let mut passages: Vec<Passage> = examples.par_iter().map(|example| Passage::new(dialect, example)).collect();
        aligner.casing = Casing::learn(&passages);
        passages.par_iter_mut().for_each(|passage| passage.settle(&aligner.casing));
        let read = |(&example, passage)| aligner.read(example, passage, entities);
        let mut readings: Vec<Reading> = examples.par_iter().zip(passages).map(read).collect();

        // Modes depend on hits, and hits on modes. One round settles them.
        aligner.modes.survey_plans(readings.iter().map(|reading| &reading.plan));
        aligner.association = Association::learn(&readings);
        readings.par_iter_mut().for_each(|reading| reading.hits = hits::find(&aligner, reading));
        aligner.modes.survey_hits(dialect, &readings);
        aligner.casing.survey_hits(&readings);
        readings.par_iter_mut().for_each(|reading| reading.plan = aligner.modes.prepare(reading.example, entities));
        aligner.modes.survey_plans(readings.iter().map(|reading| &reading.plan));
        aligner.association = Association::learn(&readings);
        readings.par_iter_mut().for_each(|reading| aligner.anchor(reading));

        if dialect == Dialect::OpenCcg {
            aligner.roots = semantic::Roots::learn(&readings, &mut aligner.conventions);
        } else {
            aligner.conventions = text::conventions(&readings, &aligner.casing);
            if settings.language.is_some() {
                aligner.conventions.agreements.forget_counts();
            }
            aligner.phrasing = text::Phrasing::learn(&aligner.modes, &readings);
        }
        let alignments = readings.into_par_iter().map(|reading| aligner.cut(reading)).collect();
        (aligner, alignments)
    }

    pub fn align(&self, example: &Example, entities: &Entities) -> Result<Aligned, String> {
        let mut passage = Passage::new(self.dialect, example);
        passage.settle(&self.casing);
        let mut reading = self.read(example, passage, entities);
        self.anchor(&mut reading);
        self.cut(reading)
    }

    fn read<'a>(&self, example: &'a Example, passage: Passage<'a>, entities: &Entities) -> Reading<'a> {
        Reading {
            example,
            plan: self.modes.prepare(example, entities),
            passage,
            hits: Vec::new(),
            anchorings: Vec::new(),
        }
    }

    fn anchor(&self, reading: &mut Reading) {
        reading.hits = hits::find(self, reading);
        reading.passage.join_sentences(&reading.hits);
        reading.anchorings = anchor::search(&self.modes, reading);
    }

    fn cut(&self, reading: Reading) -> Result<Aligned, String> {
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut seen = FxHashSet::default();
        let mut strays = Vec::new();
        for anchoring in reading.anchorings.iter().filter(|anchoring| !anchoring.hits.is_empty()) {
            let (pieces, stray) = match self.dialect {
                Dialect::OpenCcg => semantic::cut(self, &reading, anchoring),
                _ => text::cut(self, &reading, anchoring),
            };
            if pieces.is_empty() {
                continue;
            }
            let candidate = Candidate::new(&reading.plan, pieces, anchoring.score.into());
            if candidates.is_empty() {
                strays = stray;
            }
            if seen.insert(candidate.fingerprint()) {
                candidates.push(candidate);
            }
        }
        let best = candidates.first().ok_or("nothing in the plan was found in what says it")?;
        let doubt = self.doubt(&reading, best, &strays);
        let words =
            ValueWords::new(&reading.plan).abstracted(reading.example.text.as_deref().unwrap_or(&reading.passage.text));
        Ok(Aligned { plan: reading.plan, candidates, words, doubt })
    }

    /// Names the values that seem to be missing, and the tokens that seem to say more than their place allows.
    fn doubt(
        &self,
        Reading { plan, passage, .. }: &Reading,
        candidate: &Candidate,
        strays: &[usize],
    ) -> Option<String> {
        let steps = candidate.pieces.iter().flat_map(|piece| piece.rule.plan.iter().zip(&piece.taken));
        let named = steps.filter(|(step, _)| matches!(step, Step::Say(say) if say.manner != Manner::Unnamed));
        let said: FxHashSet<Symbol> =
            named.flat_map(|(_, &(item, _))| plan.subtree(item)).map(|id| plan[id].identity).collect();
        let missing = plan.values().map(|(id, _)| &plan[id]).filter(|item| !said.contains(&item.identity));
        let missing: Vec<String> =
            missing.filter_map(|item| Some(format!("{}={:?}", item.key, item.value.as_ref()?.spelling))).collect();
        let strays: Vec<String> = strays.iter().map(|&token| format!("{:?}", passage.tokens[token].text)).collect();
        let parts = [("not found", missing), ("out of place", strays)];
        let parts = parts
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(what, list)| format!("{what}: {}", list.join(", ")));
        Some(parts.collect::<Vec<_>>().join("; ")).filter(|doubt| !doubt.is_empty())
    }
}
