//! A model that can go on learning.

use std::collections::BTreeMap;

use sentplan_engine::{Checkpoint, Corrections, ExampleError, ExampleId, Learner, Settings};
use sentplan_tree::{Entities, Example};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The user's own notes on an example.
pub type Metadata = BTreeMap<String, String>;

/// A learner with the bookkeeping that is stored beside it.
pub struct Model {
    /// Add and remove examples through the model instead, which keeps their ids and metadata.
    pub learner: Learner,
    /// Whoever publishes a new grammar raises this.
    pub revision: u64,
    last_example_id: u64,
    metadata: BTreeMap<ExampleId, Metadata>,
}

/// What must be stored with every change.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub revision: u64,
    pub last_example_id: u64,
}

impl Model {
    /// The first revision of a model, around a learner that has no examples yet.
    pub fn new(learner: Learner) -> Self {
        Self { learner, revision: 1, last_example_id: 0, metadata: BTreeMap::new() }
    }

    /// Gives each example that the learner takes an id that no other has had.
    pub fn add(&mut self, examples: Vec<(Example, Metadata)>) -> Vec<Result<ExampleId, ExampleError>> {
        let ids = (self.last_example_id + 1..).map(ExampleId);
        let (examples, metadata): (Vec<_>, Vec<_>) =
            ids.zip(examples).map(|(id, (example, metadata))| ((id, example), (id, metadata))).unzip();
        let outcomes = self.learner.add(examples).into_iter().zip(metadata);
        outcomes
            .map(|(outcome, (id, metadata))| {
                outcome?;
                self.last_example_id = id.0;
                self.metadata.insert(id, metadata);
                Ok(id)
            })
            .collect()
    }

    /// Returns whether the model had that example.
    pub fn remove(&mut self, id: ExampleId) -> bool {
        self.metadata.remove(&id);
        self.learner.remove(id)
    }

    /// How many examples there are.
    pub fn example_count(&self) -> usize {
        self.metadata.len()
    }

    /// The examples, oldest first.
    pub fn examples(&self) -> impl Iterator<Item = (ExampleId, &Example, &Metadata)> {
        self.learner.examples().filter_map(|(id, example)| Some((id, example, self.metadata(id)?)))
    }

    /// The metadata of one example.
    pub fn metadata(&self, id: ExampleId) -> Option<&Metadata> {
        self.metadata.get(&id)
    }

    pub(crate) fn counters(&self) -> Counters {
        Counters { revision: self.revision, last_example_id: self.last_example_id }
    }

    /// Checks what the engine takes for granted, since a file may come from anywhere.
    pub(crate) fn restore(
        counters: Counters,
        settings: Settings,
        entities: Entities,
        examples: Vec<(ExampleId, Example, Metadata)>,
        corrections: Corrections,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Self, Error> {
        let Counters { revision, last_example_id } = counters;
        let ids_are_sound = examples.is_sorted_by(|earlier, later| earlier.0 < later.0)
            && examples.last().is_none_or(|(id, ..)| id.0 <= last_example_id)
            && revision.max(last_example_id) < 1 << 62;
        if !ids_are_sound {
            return Err(Error::damaged("its ids are out of order"));
        }
        if !corrections.is_sound() {
            return Err(Error::damaged("the parts of its corrections do not fit together"));
        }
        for (_, example, _) in &examples {
            let mut trees = example.logical_form.iter().map(|form| &form.tree).chain([&example.plan]);
            trees.try_for_each(|tree| tree.check_limits()).map_err(Error::damaged)?;
        }
        let (examples, metadata) =
            examples.into_iter().map(|(id, example, metadata)| ((id, example), (id, metadata))).unzip();
        let mut learner = Learner::restore(settings, entities, examples, checkpoint).map_err(Error::damaged)?;
        learner.set_corrections(corrections);
        Ok(Self { learner, revision, last_example_id, metadata })
    }
}
