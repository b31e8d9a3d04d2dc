//! What has been made of a corpus: its statistics, the candidates of each example, and the sampler over those.

use std::collections::BTreeMap;

use sentplan_tree::{Dialect, Entities, Example};

use crate::align::{Aligned, Aligner};
use crate::sample::{Choice, Sampler};
use crate::symbol::Symbol;
use crate::{ExampleId, Settings};

/// The derivations of examples, each as the fingerprint of its candidate and the cuts in that.
pub(crate) type Choices = BTreeMap<ExampleId, (Symbol, Vec<bool>)>;

#[derive(Debug)]
pub(crate) struct Survey {
    pub aligner: Aligner,
    /// For each example, its candidates or why it has none.
    pub alignments: BTreeMap<ExampleId, Result<Aligned, String>>,
    pub sampler: Sampler,
    /// How many examples the aligner has seen.
    pub size: usize,
    /// Whether they have changed since.
    pub is_stale: bool,
}

impl Survey {
    /// Gathers the corpus-wide statistics, and aligns every example by them. Choices are kept wherever they still fit.
    pub fn new(
        dialect: Dialect,
        examples: &BTreeMap<ExampleId, Example>,
        entities: &Entities,
        settings: &Settings,
        choices: &Choices,
    ) -> Self {
        let (aligner, alignments) = Aligner::learn(dialect, &Vec::from_iter(examples.values()), entities, settings);
        let (sampler, size) = (Sampler::new(settings), examples.len());
        let mut survey = Self { aligner, alignments: BTreeMap::new(), sampler, size, is_stale: false };
        for (&id, aligned) in examples.keys().zip(alignments) {
            survey.admit(id, aligned, choices.get(&id));
        }
        survey
    }

    pub fn add(&mut self, id: ExampleId, aligned: Result<Aligned, String>) {
        self.admit(id, aligned, None);
        self.is_stale = true;
    }

    pub fn remove(&mut self, id: ExampleId) {
        self.alignments.remove(&id);
        self.sampler.remove(id);
        self.is_stale = true;
    }

    fn admit(&mut self, id: ExampleId, aligned: Result<Aligned, String>, saved: Option<&(Symbol, Vec<bool>)>) {
        if let Ok(Aligned { plan, candidates, .. }) = &aligned {
            let choice = saved.and_then(|(fingerprint, cuts)| {
                let candidate = candidates.iter().position(|candidate| candidate.fingerprint() == *fingerprint)?;
                Some(Choice { candidate, cuts: cuts.clone() })
            });
            self.sampler.add(id, plan, candidates, choice.as_ref());
        }
        self.alignments.insert(id, aligned);
    }

    pub fn choices(&self) -> Choices {
        let saved = |(id, aligned, Choice { candidate, cuts }): (_, &Aligned, _)| {
            (id, (aligned.candidates[candidate].fingerprint(), cuts))
        };
        self.derivations().map(saved).collect()
    }

    pub fn derivations(&self) -> impl Iterator<Item = (ExampleId, &Aligned, Choice)> {
        self.alignments.iter().filter_map(|(&id, aligned)| Some((id, aligned.as_ref().ok()?, self.sampler.choice(id)?)))
    }

    pub fn sampled(&self, id: ExampleId) -> Option<(&Aligned, Choice)> {
        Some((self.alignments.get(&id)?.as_ref().ok()?, self.sampler.choice(id)?))
    }
}
