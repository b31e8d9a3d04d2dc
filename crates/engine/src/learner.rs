//! The examples of a model, and all that is learned from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use sentplan_tree::{Dialect, Entities, Example};
use serde::{Deserialize, Serialize};

use crate::align::{Aligned, Aligner, Candidate};
use crate::prepare::check_size;
use crate::run::{Progress, Run, Step, StopReason};
use crate::sample::{Choice, Sampler};
use crate::symbol::Symbol;
use crate::{Corrections, Derivation, ExampleError, Grammar, LabelMode, Settings, SettingsError, Source};

/// Up to this many examples, every change aligns them all again. It is cheap, and each example still teaches much.
const FEW_EXAMPLES: usize = 64;
/// Up to this many examples, publishing them all takes a moment.
const QUICKLY_PUBLISHED: usize = 1000;
/// The most examples that may be added to a grammar before it is published whole again.
const LARGEST_SUPPLEMENT: usize = 256;

/// Names an example within a model. The caller chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ExampleId(pub u64);

/// Learns a [`Grammar`] from examples, which may come and go at any time.
#[derive(Debug)]
pub struct Learner {
    settings: Settings,
    entities: Arc<Entities>,
    examples: BTreeMap<ExampleId, Example>,
    /// For each example, its candidates or why it has none.
    alignments: BTreeMap<ExampleId, Result<Aligned, String>>,
    aligner: Aligner,
    /// How many examples the aligner has seen, and whether they have changed since.
    surveyed: (usize, bool),
    sampler: Sampler,
    epoch: u32,
    corrections: Corrections,
}

/// Where the sampler stands. It saves training again, and nothing else depends on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    epoch: u32,
    /// Each derivation, with the fingerprint of its candidate.
    choices: BTreeMap<ExampleId, (Symbol, Vec<bool>)>,
}

impl Checkpoint {
    /// Changes whenever a serialised checkpoint of an earlier build could not be read.
    pub const VERSION: u32 = 1;
}

/// What training made of the examples.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// How many examples teach rules.
    pub used: usize,
    /// The examples that teach nothing, and why.
    pub skipped: Vec<(ExampleId, String)>,
    /// The examples that look wrong in part, and why. Their sound parts are used.
    pub doubtful: Vec<(ExampleId, String)>,
    /// The keys of values, in alphabetical order.
    pub labels: Vec<LabelReport>,
}

/// What training found out about a label.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LabelReport {
    /// The key of some values.
    pub label: String,
    /// How they are said.
    pub mode: LabelMode,
    /// How many examples have it.
    pub examples: usize,
}

impl Learner {
    /// A learner without examples.
    pub fn new(settings: Settings, entities: Entities) -> Result<Self, SettingsError> {
        Self::restore(settings, entities, Vec::new(), None)
    }

    /// A learner with these examples. Derivations in the checkpoint are kept wherever they still fit.
    pub fn restore(
        settings: Settings,
        entities: Entities,
        examples: Vec<(ExampleId, Example)>,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Self, SettingsError> {
        settings.validate()?;
        let mut learner = Self {
            sampler: Sampler::new(&settings),
            settings,
            entities: Arc::new(entities),
            examples: examples.into_iter().collect(),
            alignments: BTreeMap::new(),
            aligner: Aligner::default(),
            surveyed: (0, false),
            epoch: 0,
            corrections: Corrections::default(),
        };
        learner.survey(checkpoint.unwrap_or(&Checkpoint::default()));
        Ok(learner)
    }

    /// Where the sampler stands.
    pub fn checkpoint(&self) -> Checkpoint {
        let choices = self
            .derivations()
            .map(|(id, aligned, choice)| (id, (aligned.candidates[choice.candidate].fingerprint(), choice.cuts)));
        Checkpoint { epoch: self.epoch, choices: choices.collect() }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The entity table.
    pub fn entities(&self) -> &Entities {
        &self.entities
    }

    /// Changes the settings and the entity table, and aligns every example again.
    pub fn reconfigure(&mut self, settings: Settings, entities: Entities) -> Result<(), SettingsError> {
        settings.validate()?;
        (self.settings, self.entities) = (settings, Arc::new(entities));
        self.survey(&self.checkpoint());
        Ok(())
    }

    /// Whether [`Self::add`] would take this example.
    pub fn check(&self, example: &Example) -> Result<(), ExampleError> {
        if example.plan.children.is_empty() && example.plan.label.is_empty() {
            return Err(ExampleError::EmptyPlan);
        }
        check_size(example).map_err(ExampleError::TooLarge)?;
        match (self.dialect_with(example), &example.logical_form) {
            (Some(Dialect::Phrase), _) if example.text.as_ref().is_some_and(|text| !text.trim().is_empty()) => Ok(()),
            (Some(dialect), Some(form)) if form.dialect == dialect => Ok(()),
            (Some(Dialect::Phrase), _) => Err(ExampleError::NoText),
            (_, None) => Err(ExampleError::NoLogicalForm),
            (_, Some(_)) => Err(ExampleError::OtherDialect),
        }
    }

    /// The dialect that the model has, or would have if this were its first example.
    fn dialect_with(&self, example: &Example) -> Option<Dialect> {
        let first = self.examples.values().next().unwrap_or(example);
        match (self.settings.learn_from, &first.logical_form) {
            (Some(Source::Text), _) | (None, None) => Some(Dialect::Phrase),
            (_, form) => form.as_ref().map(|form| form.dialect),
        }
    }

    /// Adds examples to the sampler's state, and says of each whether it was taken.
    pub fn add(&mut self, examples: Vec<(ExampleId, Example)>) -> Vec<Result<(), ExampleError>> {
        let mut added = Vec::new();
        let take = |(id, example)| {
            self.check(&example)?;
            if self.examples.contains_key(&id) {
                return Err(ExampleError::DuplicateId);
            }
            self.examples.insert(id, example);
            added.push(id);
            Ok(())
        };
        let results = examples.into_iter().map(take).collect();
        if added.is_empty() {
            return results;
        }
        if self.examples.len() <= FEW_EXAMPLES || self.examples.len() >= 2 * self.surveyed.0 {
            self.survey(&self.checkpoint());
        } else {
            self.surveyed.1 = true;
            for id in added {
                let aligned = self.aligner.align(&self.examples[&id], &self.entities);
                self.admit(id, aligned, None);
            }
        }
        results
    }

    /// Removes an example, and with it whatever only it taught. Returns whether there was one.
    pub fn remove(&mut self, id: ExampleId) -> bool {
        if self.examples.remove(&id).is_none() {
            return false;
        }
        self.alignments.remove(&id);
        self.sampler.remove(id);
        self.surveyed.1 = true;
        if self.examples.len() <= FEW_EXAMPLES {
            self.survey(&self.checkpoint());
        }
        true
    }

    /// Gathers the corpus-wide statistics anew, and aligns every example by them.
    fn survey(&mut self, checkpoint: &Checkpoint) {
        let dialect = self.examples.values().next().and_then(|first| self.dialect_with(first));
        let examples: Vec<&Example> = self.examples.values().collect();
        let dialect = dialect.unwrap_or(Dialect::Phrase);
        let (aligner, alignments) = Aligner::learn(dialect, &examples, &self.entities, &self.settings);
        self.aligner = aligner;
        self.surveyed = (examples.len(), false);
        self.sampler = Sampler::new(&self.settings);
        self.alignments.clear();
        self.epoch = checkpoint.epoch;
        let ids: Vec<ExampleId> = self.examples.keys().copied().collect();
        for (id, aligned) in ids.into_iter().zip(alignments) {
            self.admit(id, aligned, checkpoint.choices.get(&id));
        }
        self.corrections = self.refresh(self.corrections.clone());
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

    /// The examples, by rising id.
    pub fn examples(&self) -> impl Iterator<Item = (ExampleId, &Example)> {
        self.examples.iter().map(|(&id, example)| (id, example))
    }

    /// One example.
    pub fn example(&self, id: ExampleId) -> Option<&Example> {
        self.examples.get(&id)
    }

    /// The corrections that each grammar is published with.
    pub fn corrections(&self) -> &Corrections {
        &self.corrections
    }

    /// Replaces the corrections, as with those of a grammar from [`Self::correct`]. The sampler never sees them.
    pub fn set_corrections(&mut self, corrections: Corrections) {
        self.corrections = corrections;
    }

    pub(crate) fn align(&self, example: &Example) -> Result<Aligned, String> {
        self.aligner.align(example, &self.entities)
    }

    pub(crate) fn chosen_candidates(&self) -> impl Iterator<Item = (ExampleId, &Candidate)> {
        self.derivations().map(|(id, aligned, choice)| (id, &aligned.candidates[choice.candidate]))
    }

    fn derivations(&self) -> impl Iterator<Item = (ExampleId, &Aligned, Choice)> {
        self.alignments.iter().filter_map(|(&id, aligned)| Some((id, aligned.as_ref().ok()?, self.sampler.choice(id)?)))
    }

    fn sampled(&self, id: ExampleId) -> Option<(&Aligned, Choice)> {
        Some((self.alignments.get(&id)?.as_ref().ok()?, self.sampler.choice(id)?))
    }

    /// How the sampler now derives an example, unless that was skipped.
    pub fn derivation(&self, id: ExampleId) -> Option<Derivation> {
        let (aligned, choice) = self.sampled(id)?;
        aligned.candidates[choice.candidate].derivation(&choice.cuts)
    }

    /// How many epochs the sampler has run in all.
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    /// Begins a run of so many more epochs, or until the likelihood levels off. Drive it with [`Self::step`].
    pub fn start(&mut self, epochs: Option<u32>) -> Run {
        if self.surveyed.1 {
            self.survey(&self.checkpoint());
        }
        self.sampler.tune();
        Run::new(epochs)
    }

    /// Samples one batch. Examples may be added and removed between steps.
    pub fn step(&mut self, run: &mut Run) -> Step {
        if self.sampler.is_empty() {
            return Step::Finished(StopReason::NoExamples);
        }
        if let Some(reason) = run.stop_reason() {
            return Step::Finished(reason);
        }
        if self.sampler.advance(self.epoch, &mut run.sweep) {
            return Step::Working;
        }
        self.epoch = self.epoch.saturating_add(1);
        Step::Epoch(run.end_epoch(self.epoch, self.sampler.log_likelihood(), self.sampler.rule_count()))
    }

    /// Makes a whole run, and reports each epoch.
    pub fn train(&mut self, epochs: Option<u32>, mut report: impl FnMut(&Progress)) -> StopReason {
        let mut run = self.start(epochs);
        loop {
            match self.step(&mut run) {
                Step::Working => {}
                Step::Epoch(progress) => report(&progress),
                Step::Finished(reason) => return reason,
            }
        }
    }

    /// What was made of the examples.
    pub fn report(&self) -> Report {
        let mut report = Report::default();
        let mut labels: BTreeMap<&str, (usize, ExampleId)> = BTreeMap::new();
        for (&id, aligned) in &self.alignments {
            match aligned {
                Ok(aligned) => {
                    report.used += 1;
                    report.doubtful.extend(aligned.doubt.clone().map(|doubt| (id, doubt)));
                    for key in aligned.plan.keys() {
                        let (count, last) = labels.entry(key).or_insert((1, id));
                        *count += usize::from(std::mem::replace(last, id) != id);
                    }
                }
                Err(reason) => report.skipped.push((id, reason.clone())),
            }
        }
        let describe = |(label, (examples, _)): (&str, _)| LabelReport {
            label: label.to_owned(),
            mode: self.aligner.modes.of(Symbol::of(label)),
            examples,
        };
        report.labels = labels.into_iter().map(describe).collect();
        report
    }

    /// The grammar of the present derivations.
    pub fn publish(&self) -> Grammar {
        let derivations: Vec<_> = self.derivations().map(|(_, aligned, choice)| (aligned, choice)).collect();
        Grammar::publish(&self.aligner, &self.entities, &derivations).with_corrections(self.corrections.clone())
    }

    /// A grammar that also has the rules of the examples just added. `last` must be this learner's latest grammar, with
    /// nothing else changed since, except by sampling.
    ///
    /// For a model of over 1,000 examples this is far quicker than [`Self::publish`]. The rules that it had keep their
    /// probabilities until it is next published whole, which this does once 256 examples have gathered.
    pub fn publish_additions(&self, last: &Grammar, added: &[ExampleId]) -> Grammar {
        let recent = [&last.supplement.examples, added].concat();
        let is_aligned_alike = self.surveyed.1 && self.aligner.modes.agrees_with(&last.vocabulary.modes);
        if self.examples.len() <= QUICKLY_PUBLISHED || recent.len() > LARGEST_SUPPLEMENT || !is_aligned_alike {
            return self.publish();
        }
        let derivations: Vec<_> = recent.iter().filter_map(|&id| self.sampled(id)).collect();
        let additions = Grammar::publish(&self.aligner, &self.entities, &derivations);
        last.supplemented(&additions, recent).with_corrections(self.corrections.clone())
    }
}
