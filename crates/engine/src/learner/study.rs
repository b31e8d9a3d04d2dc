//! What a learner has made of its present examples.

use std::sync::OnceLock;

use sentplan_rules::RuleFile;
use sentplan_tree::{Dialect, Example};

use super::{ExampleId, Learner};
use crate::align::Slots;
use crate::analysis::Analysis;
use crate::corpus::{Corpus, Entry};
use crate::draft::{Calibration, Drafted, draft};
use crate::replay::{HeldOut, hold_out};
use crate::sample::Sampler;

/// The sampler sees at most this many rows of a sheet, spread over all. It only decides about frames with many uses.
const MOST_SAMPLED: usize = 1500;

#[derive(Debug)]
pub(super) struct Study {
    pub analysis: Analysis,
    sampler: Sampler,
    pub held_out: HeldOut,
    calibration: Calibration,
    /// The draft of the sampler's present derivations, once it has been asked for.
    drafted: OnceLock<Drafted>,
}

impl Learner {
    pub(super) fn corpus(&self, examples: &[(ExampleId, &Example)], start: &RuleFile) -> Corpus {
        let dialect =
            self.examples.values().next().and_then(|first| self.dialect_with(first)).unwrap_or(Dialect::Phrase);
        Corpus::new(examples, dialect, &self.settings, &self.entities, start)
    }

    fn analyse(&self, examples: &[(ExampleId, &Example)], whole: Option<&Slots>) -> Analysis {
        Analysis::new(self.corpus(examples, &self.start), whole, &self.interrupt)
    }
}

impl Study {
    pub fn new(learner: &Learner) -> Self {
        let analysis = learner.analyse(&learner.examples().collect::<Vec<_>>(), None);
        let analyse = |entries: &[&Entry]| {
            learner.analyse(&entries.iter().map(|it| (it.id, &it.example)).collect::<Vec<_>>(), Some(&analysis.slots))
        };
        let (held_out, calibration) = hold_out(&analysis, analyse);
        let mut sampler = Sampler::new(&learner.settings, &learner.checkpoint());
        let is_sheet = !analysis.alignment.is_nested && analysis.corpus.dialect != Dialect::OpenCcg;
        let step = if is_sheet { analysis.corpus.entries.len().div_ceil(MOST_SAMPLED).max(1) } else { 1 };
        for (index, entry) in analysis.corpus.entries.iter().enumerate().step_by(step) {
            if !analysis.derivations.roots[index].is_empty() {
                sampler.add(entry.id, &[analysis.derivations.candidate(&analysis.corpus, index)]);
            }
        }
        Self { analysis, sampler, held_out, calibration, drafted: OnceLock::new() }
    }

    pub fn sampler(&self) -> &Sampler {
        &self.sampler
    }

    pub fn sampler_mut(&mut self) -> &mut Sampler {
        self.drafted.take();
        &mut self.sampler
    }

    pub fn draft(&self) -> &Drafted {
        self.drafted.get().unwrap_or_else(|| {
            // Outside the lock, as the study itself is made.
            let Analysis { corpus, derivations, .. } = &self.analysis;
            let mut drafted = draft(&self.analysis, &derivations.as_sampled(corpus, &self.sampler), &self.calibration);
            drafted.shorten(&self.analysis);
            drafted.add_back_off(&self.analysis);
            self.drafted.get_or_init(|| drafted)
        })
    }
}
