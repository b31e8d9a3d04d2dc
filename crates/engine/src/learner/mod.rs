//! The examples of a model, and all that is learned from them.

mod additions;
mod earlier;
mod limits;
mod report;
mod study;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use sentplan_rules::{Interrupt, RuleFile};
use sentplan_tree::{Dialect, Entities, Example};
use serde::{Deserialize, Serialize};

pub use self::additions::{Additions, Need};
pub use self::limits::{MAX_EXAMPLE_NODES, MAX_EXAMPLE_TEXT_BYTES};
pub use self::report::{LabelReport, LeftOut, Report};
use self::study::Study;
use crate::error::{ExampleError, SettingsError};
use crate::sample::{Checkpoint, Progress, Run, Sampler, Step, StopReason};
use crate::settings::{Settings, Source};

/// Names an example within a model. The caller chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ExampleId(pub u64);

/// Learns a [`RuleFile`] from examples, which may come and go at any time.
#[derive(Debug)]
pub struct Learner {
    settings: Settings,
    /// The rule file that the settings say to start from.
    start: RuleFile,
    entities: Entities,
    examples: BTreeMap<ExampleId, Example>,
    /// Made when it is first needed, since a model that only generates never needs it.
    study: OnceLock<Study>,
    /// The study from before the latest additions. A run goes on with it until a new one is needed.
    outdated: Option<Study>,
    /// Where the sampler stood when the study was last dropped.
    saved: Checkpoint,
    interrupt: Interrupt,
}

impl Learner {
    /// A learner without examples.
    pub fn new(settings: Settings, entities: Entities) -> Result<Self, SettingsError> {
        settings.validate_language()?;
        Self::restore(settings, entities, Vec::new(), None)
    }

    /// A learner with these examples. The sampler goes on from the checkpoint wherever that still fits.
    pub fn restore(
        settings: Settings,
        entities: Entities,
        examples: Vec<(ExampleId, Example)>,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Self, SettingsError> {
        settings.validate()?;
        Ok(Self {
            start: settings.starting_rules()?,
            settings,
            entities,
            examples: examples.into_iter().collect(),
            study: OnceLock::new(),
            outdated: None,
            saved: checkpoint.cloned().unwrap_or_default(),
            interrupt: Interrupt::default(),
        })
    }

    /// Once this is raised, all work ends early with incomplete results, and the learner is good for nothing more.
    pub fn set_interrupt(&mut self, interrupt: Interrupt) {
        self.interrupt = interrupt;
    }

    /// Where the sampler stands.
    pub fn checkpoint(&self) -> Checkpoint {
        self.sampler().map_or_else(|| self.saved.clone(), Sampler::checkpoint)
    }

    fn sampler(&self) -> Option<&Sampler> {
        self.study.get().or(self.outdated.as_ref()).map(Study::sampler)
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The entity table.
    pub fn entities(&self) -> &Entities {
        &self.entities
    }

    /// Changes the settings and the entity table.
    pub fn reconfigure(&mut self, settings: Settings, entities: Entities) -> Result<(), SettingsError> {
        settings.validate()?;
        if settings.language != self.settings.language {
            settings.validate_language()?;
        }
        (self.start, self.settings, self.entities) = (settings.starting_rules()?, settings, entities);
        self.rest();
        Ok(())
    }

    /// Whether [`Self::add`] would take this example.
    pub fn check(&self, example: &Example) -> Result<(), ExampleError> {
        if example.plan.children.is_empty() && example.plan.label.is_empty() {
            return Err(ExampleError::EmptyPlan);
        }
        limits::check_example(example).map_err(ExampleError::TooLarge)?;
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

    /// Adds examples, and says of each whether it was taken.
    pub fn add(&mut self, examples: Vec<(ExampleId, Example)>) -> Vec<Result<(), ExampleError>> {
        let take = |(id, example)| {
            self.check(&example)?;
            if self.examples.contains_key(&id) {
                return Err(ExampleError::DuplicateId);
            }
            self.examples.insert(id, example);
            Ok(())
        };
        let results: Vec<_> = examples.into_iter().map(take).collect();
        if results.iter().any(Result::is_ok) {
            self.outdated = self.study.take().or(self.outdated.take());
        }
        results
    }

    /// Removes an example, and with it whatever only it taught. Returns whether there was one.
    pub fn remove(&mut self, id: ExampleId) -> bool {
        self.examples.remove(&id).inspect(|_| self.rest()).is_some()
    }

    fn study(&self) -> &Study {
        self.study.get().unwrap_or_else(|| {
            // Outside the lock: a thread of a pool may be handed other work on this learner while it waits.
            let study = Study::new(self);
            self.study.get_or_init(|| study)
        })
    }

    fn change_study<T>(&mut self, change: impl FnOnce(&mut Study) -> T) -> T {
        let mut study = self.study.take().unwrap_or_else(|| Study::new(self));
        let outcome = change(&mut study);
        (self.study, self.outdated) = (study.into(), None);
        outcome
    }

    /// Whether it holds the alignments of its present examples, which take most of its memory.
    pub fn is_aligned(&self) -> bool {
        self.study.get().is_some()
    }

    /// Frees those. It is then as if restored from its checkpoint.
    pub fn rest(&mut self) {
        self.saved = self.checkpoint();
        (self.study, self.outdated) = (OnceLock::new(), None);
    }

    /// The examples, by rising id.
    pub fn examples(&self) -> impl Iterator<Item = (ExampleId, &Example)> {
        self.examples.iter().map(|(&id, example)| (id, example))
    }

    /// One example.
    pub fn example(&self, id: ExampleId) -> Option<&Example> {
        self.examples.get(&id)
    }

    /// How many epochs the sampler has run in all.
    pub fn epoch(&self) -> u32 {
        self.sampler().map_or_else(|| self.saved.epoch(), Sampler::epoch)
    }

    /// Begins a run of so many more epochs, or until the likelihood levels off. Drive it with [`Self::step`].
    pub fn start(&mut self, epochs: Option<u32>) -> Run {
        self.change_study(|study| study.sampler_mut().start(epochs))
    }

    /// Samples one batch. Examples may be added and removed between steps. Added ones join once the model has been
    /// published whole.
    pub fn step(&mut self, run: &mut Run) -> Step {
        if self.interrupt.is_raised() {
            return Step::Finished(StopReason::EpochLimit);
        }
        match &mut self.outdated {
            Some(study) if self.study.get().is_none() => study.sampler_mut().step(run),
            _ => self.change_study(|study| study.sampler_mut().step(run)),
        }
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

    /// The rule file of the present derivations.
    pub fn publish(&self) -> RuleFile {
        self.study().draft().file.clone()
    }
}
