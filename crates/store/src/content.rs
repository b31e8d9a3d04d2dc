//! From stored records to a model that can go on learning.

use std::collections::BTreeMap;

use sentplan_engine::{Checkpoint, ExampleId, Learner};
use sentplan_model::Model as Published;
use sentplan_tree::Entities;

use crate::{Error, Model, format2, schema};

/// All that a model learns from.
pub(crate) struct Content {
    pub counters: schema::Counters,
    pub settings: schema::Settings,
    pub entities: Entities,
    pub examples: BTreeMap<u64, schema::Annotated>,
}

impl Content {
    /// Checks what the learner takes for granted, since a file may come from anywhere.
    pub fn restore(self, checkpoint: Option<&Checkpoint>) -> Result<Model, Error> {
        schema::check_ids(self.examples.keys().copied(), self.counters.last_example_id)?;
        schema::check_ids([], self.counters.revision)?;
        let (mut examples, mut metadata) = (Vec::new(), BTreeMap::new());
        for (id, annotated) in self.examples {
            examples.push((ExampleId(id), annotated.example.restore()?));
            metadata.insert(ExampleId(id), annotated.metadata);
        }
        let learner = Learner::restore(self.settings.restore(), self.entities, examples, checkpoint);
        Ok(Model::restore(learner.map_err(Error::damaged)?, self.counters, metadata))
    }

    /// Learns the rules of a model of format 1 or 2, which had been trained for so many epochs, and makes its corrections
    /// again. Its texts may differ from what they were, so the revision is the next.
    pub fn upgrade(self, epoch: u32, corrections: format2::Corrections) -> Result<(Model, Published), Error> {
        let mut model = self.restore(None)?;
        if epoch > 0 {
            model.learner.train(None, |_| {});
        }
        model.revision += 1;
        let published = corrections.reinstate(&model.learner)?;
        Ok((model, published))
    }
}
