//! What a learner has made of its present examples.

use sentplan_rules::RuleFile;
use sentplan_tree::{Dialect, Example};

use super::{ExampleId, Learner};
use crate::analysis::Analysis;
use crate::corpus::{Corpus, Entry};
use crate::draft::{Calibration, Drafted, draft};
use crate::replay::{HeldOut, hold_out};
use crate::sample::Sampler;

#[derive(Debug)]
pub(super) struct Study {
    pub analysis: Analysis,
    pub sampler: Sampler,
    pub held_out: HeldOut,
    calibration: Calibration,
}

impl Learner {
    pub(super) fn analyse(&self, examples: &[(ExampleId, &Example)], start: &RuleFile) -> Analysis {
        let dialect =
            self.examples.values().next().and_then(|first| self.dialect_with(first)).unwrap_or(Dialect::Phrase);
        Analysis::new(Corpus::new(examples, dialect, &self.settings, &self.entities, start), &self.interrupt)
    }
}

impl Study {
    pub fn new(learner: &Learner) -> Self {
        let analysis = learner.analyse(&learner.examples().collect::<Vec<_>>(), &learner.start);
        let analyse = |entries: &[&Entry]| {
            learner.analyse(&entries.iter().map(|it| (it.id, &it.example)).collect::<Vec<_>>(), &learner.start)
        };
        let (held_out, calibration) = hold_out(&analysis, analyse);
        let mut sampler = Sampler::new(&learner.settings, &learner.saved);
        for (index, entry) in analysis.corpus.entries.iter().enumerate() {
            if !analysis.derivations.roots[index].is_empty() {
                sampler.add(entry.id, &[analysis.derivations.candidate(&analysis.corpus, index)]);
            }
        }
        Self { analysis, sampler, held_out, calibration }
    }

    pub fn draft(&self) -> Drafted {
        let Analysis { corpus, derivations, .. } = &self.analysis;
        draft(&self.analysis, &derivations.as_sampled(corpus, &self.sampler), &self.calibration)
    }
}
