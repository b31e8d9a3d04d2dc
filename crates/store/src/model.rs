//! A model that can go on learning.

use std::collections::BTreeMap;

use sentplan_engine::{ExampleError, ExampleId, Learner};
use sentplan_tree::Example;

use crate::schema::Counters;

/// The user's own notes on an example.
pub type Metadata = BTreeMap<String, String>;

/// A learner with the bookkeeping that is stored beside it.
pub struct Model {
    /// Add and remove examples through the model instead, which keeps their ids and metadata.
    pub learner: Learner,
    /// Whoever publishes new rules raises this.
    pub revision: u64,
    last_example_id: u64,
    metadata: BTreeMap<ExampleId, Metadata>,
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

    pub(crate) fn restore(learner: Learner, counters: Counters, metadata: BTreeMap<ExampleId, Metadata>) -> Self {
        Self { learner, revision: counters.revision, last_example_id: counters.last_example_id, metadata }
    }

    /// A model of one example, trained for so many epochs.
    #[cfg(test)]
    pub(crate) fn greeting(epochs: u32) -> Self {
        let mut model = Self::new(Learner::new(Default::default(), Default::default()).unwrap());
        let example = Example::new(sentplan_tree::Tree::parse_plan("greet(name=Ada)").unwrap());
        model.add(vec![(example.with_text("Hello, Ada."), Metadata::new())]);
        model.learner.train(Some(epochs), |_| {});
        model
    }
}
