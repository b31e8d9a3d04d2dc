//! A writer's work on what all examples are read with: entities and settings.

use std::ops::Bound;

use sentplan_engine::Settings;
use sentplan_tree::Entities;
use tonic::Status;
use unicode_normalization::UnicodeNormalization;

use super::{Failure, Writer};
use crate::planner::paging::Page;
use crate::{learning, proto, rule_file, wire};

impl Writer {
    pub fn update_settings(&mut self, changes: proto::Settings) -> Result<proto::Model, Failure> {
        let learner = &self.model.learner;
        let settings = wire::updated_settings(learner.settings().clone(), changes)?;
        let last = rule_file::restart(&self.published(), learner.settings(), &settings).map_err(wire::invalid_rules)?;
        if self.reconfigure(settings, learner.entities().clone())? {
            let published = learning::publish(&self.model, Some(&last)).map_err(Failure::Unusable)?;
            self.revise(published, true, |transaction, model| transaction.put_settings(model.learner.settings()))?;
        }
        Ok(self.view.describe())
    }

    pub fn put_entities(
        &mut self,
        sent: Vec<proto::Entity>,
        merge: bool,
    ) -> Result<proto::PutEntitiesResponse, Failure> {
        let (mut new, held) = (wire::entities_from_wire(sent)?, self.model.learner.entities());
        let last = self.published().with_entities(&new).map_err(wire::invalid_rules)?;
        let entities =
            if merge { learning::merged(held, &new) } else { held.clone().into_iter().chain(new.clone()).collect() };
        new.iter_mut().for_each(|(value, fields)| fields.clone_from(&entities[value]));
        if self.reconfigure(self.model.learner.settings().clone(), entities)? || last.user() != self.published().user()
        {
            let published = learning::publish(&self.model, Some(&last)).map_err(Failure::Unusable)?;
            self.revise(published, true, |transaction, _| transaction.put_entities(&new))?;
        }
        Ok(proto::PutEntitiesResponse { revision: self.revision() })
    }

    pub fn delete_entities(&mut self, values: Vec<String>) -> Result<proto::DeleteEntitiesResponse, Failure> {
        let mut entities = self.model.learner.entities().clone();
        let values = values.iter().map(|value| value.nfc().collect::<String>());
        let deleted_values: Vec<_> = values.filter(|value| entities.remove(value).is_some()).collect();
        if self.reconfigure(self.model.learner.settings().clone(), entities)? {
            self.commit_with_checkpoint(|transaction, _| transaction.remove_entities(&deleted_values))?;
        }
        Ok(proto::DeleteEntitiesResponse { deleted_values, revision: self.revision() })
    }

    pub fn list_entities(&mut self, page: &Page) -> Result<proto::ListEntitiesResponse, Failure> {
        let start = page.after.as_deref().map_or(Bound::Unbounded, Bound::Excluded);
        let rest = self.model.learner.entities().range::<str, _>((start, Bound::Unbounded)).map(wire::entity_to_wire);
        let (entities, next_page_token) = page.fill(rest, |entity| entity.value.clone());
        Ok(proto::ListEntitiesResponse { entities, next_page_token })
    }

    /// Returns whether anything differed. A repeated request must not cost a model its training.
    fn reconfigure(&mut self, settings: Settings, entities: Entities) -> Result<bool, Status> {
        let learner = &mut self.model.learner;
        if settings == *learner.settings() && entities == *learner.entities() {
            return Ok(false);
        }
        learner.reconfigure(settings, entities).map_err(learning::invalid_settings)?;
        self.restart_sampling();
        Ok(true)
    }
}
