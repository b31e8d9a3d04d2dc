//! Changing a database.

use std::borrow::Borrow;

use redb::{ReadableTable, ReadableTableMetadata, TableDefinition};
use sentplan_engine::{Checkpoint, ExampleId, Settings};
use sentplan_model::Model as Published;
use sentplan_tree::{Example, Fields};
use serde::Serialize;

use super::Stored;
use super::tables::{ENTITIES, EXAMPLES, HEAD, IS_BEHIND, RECEIPT_ORDER, RECEIPTS, Reader};
use crate::codec::encode;
use crate::error::from_redb;
use crate::format::{Format, to_json};
use crate::{Error, Metadata, Model, Receipt, RunRecord, rule_files, schema};

const RECEIPTS_KEPT: u64 = 10_000;

/// What a model of an earlier format gained as it was opened, ready to be stored with its first change.
pub(super) struct Upgrade(Vec<(&'static str, Vec<u8>)>);

impl Upgrade {
    pub fn new(Stored { model, published, .. }: &Stored) -> Result<Self, Error> {
        Ok(Self(checkpoint(model, published)?.into_iter().chain(rule_files::user(published)?).collect()))
    }
}

fn checkpoint(model: &Model, published: &Published) -> Result<[(&'static str, Vec<u8>); 5], Error> {
    let [rules, labels] = rule_files::learned(published)?;
    Ok([
        rules,
        labels,
        (IS_BEHIND, to_json(&false)?),
        ("checkpoint_version", to_json(&Checkpoint::VERSION)?),
        ("checkpoint", encode(&model.learner.checkpoint())?),
    ])
}

/// A change that is stored whole by [`Self::commit`], or else not at all.
pub struct Transaction(redb::WriteTransaction);

impl Transaction {
    pub(super) fn new(tables: &redb::Database) -> Result<Self, Error> {
        let mut transaction = tables.begin_write().map_err(from_redb)?;
        // With one phase, redb takes damage to the last commit for an unfinished write, and silently rolls it back.
        transaction.set_two_phase_commit(true);
        Ok(Self(transaction))
    }

    /// Stores a whole model in an empty database.
    pub(super) fn fill(self, Stored { model, published, request_id, run, .. }: &Stored) -> Result<(), Error> {
        self.put_bytes("version", &encode(&(Format::PRESENT as u32))?)?;
        self.put_head("request_id", request_id)?;
        self.put_head("run", run)?;
        self.put_settings(model.learner.settings())?;
        self.put_corrections(published)?;
        self.put_entities(model.learner.entities())?;
        self.put_examples(model.examples())?;
        self.0.open_table(RECEIPTS).map_err(from_redb)?;
        self.put_checkpoint(model, published)?;
        self.commit(model)
    }

    /// Writes every record of an earlier format in the present one. The counters are left to [`Self::commit`].
    pub(super) fn migrate(&self, old: &Reader, upgrade: &Upgrade) -> Result<(), Error> {
        let content = old.content()?;
        self.put_bytes("version", &encode(&(Format::PRESENT as u32))?)?;
        self.put_head("request_id", &old.head::<String>("request_id")?)?;
        self.put_head("run", &old.head::<Option<RunRecord>>("run")?)?;
        self.put_head("settings", &content.settings)?;
        self.put_entities(&content.entities)?;
        content.examples.iter().try_for_each(|(id, example)| self.put(EXAMPLES, id, &to_json(example)?))?;
        let receipts = old.rows::<_, _, schema::Receipt>(RECEIPTS, str::to_owned)?;
        receipts.iter().try_for_each(|(id, receipt)| self.put(RECEIPTS, id.as_str(), &to_json(receipt)?))?;
        self.put_all(&upgrade.0)?;
        let mut head = self.0.open_table(HEAD).map_err(from_redb)?;
        ["grammar", "checkpoint_stamp"].iter().try_for_each(|name| head.remove(name).map(drop)).map_err(from_redb)
    }

    fn put<'k, K: redb::Key>(
        &self,
        table: TableDefinition<K, &'static [u8]>,
        key: impl Borrow<K::SelfType<'k>>,
        bytes: &[u8],
    ) -> Result<(), Error> {
        self.0.open_table(table).map_err(from_redb)?.insert(key, bytes).map_err(from_redb)?;
        Ok(())
    }

    pub(super) fn put_bytes(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.put(HEAD, name, bytes)
    }

    pub(super) fn put_head(&self, name: &str, record: &impl Serialize) -> Result<(), Error> {
        self.put_bytes(name, &to_json(record)?)
    }

    fn put_all(&self, values: &[(&str, Vec<u8>)]) -> Result<(), Error> {
        values.iter().try_for_each(|(name, bytes)| self.put_bytes(name, bytes))
    }

    fn outdate_learned_rules(&self) -> Result<(), Error> {
        self.put_head(IS_BEHIND, &true)
    }

    /// Replaces the settings.
    pub fn put_settings(&self, settings: &Settings) -> Result<(), Error> {
        self.outdate_learned_rules()?;
        self.put_head("settings", &schema::Settings::new(settings)?)
    }

    /// Replaces the user's rule file and the list of corrections.
    pub fn put_corrections(&self, published: &Published) -> Result<(), Error> {
        self.put_all(&rule_files::user(published)?)
    }

    /// Replaces the latest run.
    pub fn put_run(&self, run: &RunRecord) -> Result<(), Error> {
        self.put_head("run", &Some(run))
    }

    /// Replaces the learned rules and the sampler's state. Put it after any changes that they were learned from.
    pub fn put_checkpoint(&self, model: &Model, published: &Published) -> Result<(), Error> {
        self.put_all(&checkpoint(model, published)?)
    }

    /// Adds or replaces entities.
    pub fn put_entities<'a>(&self, entities: impl IntoIterator<Item = (&'a String, &'a Fields)>) -> Result<(), Error> {
        self.outdate_learned_rules()?;
        let mut table = self.0.open_table(ENTITIES).map_err(from_redb)?;
        for (value, fields) in entities {
            table.insert(value.as_str(), &*to_json(fields)?).map_err(from_redb)?;
        }
        Ok(())
    }

    /// Removes entities.
    pub fn remove_entities(&self, values: &[String]) -> Result<(), Error> {
        self.outdate_learned_rules()?;
        let mut table = self.0.open_table(ENTITIES).map_err(from_redb)?;
        values.iter().try_for_each(|value| table.remove(value.as_str()).map(drop)).map_err(from_redb)
    }

    /// Adds examples.
    pub fn put_examples<'a>(
        &self,
        examples: impl IntoIterator<Item = (ExampleId, &'a Example, &'a Metadata)>,
    ) -> Result<(), Error> {
        self.outdate_learned_rules()?;
        let mut table = self.0.open_table(EXAMPLES).map_err(from_redb)?;
        for (id, example, metadata) in examples {
            table.insert(id.0, &*to_json(&schema::Annotated::new(example, metadata)?)?).map_err(from_redb)?;
        }
        Ok(())
    }

    /// Removes examples.
    pub fn remove_examples(&self, ids: &[ExampleId]) -> Result<(), Error> {
        self.outdate_learned_rules()?;
        let mut table = self.0.open_table(EXAMPLES).map_err(from_redb)?;
        ids.iter().try_for_each(|id| table.remove(id.0).map(drop)).map_err(from_redb)
    }

    /// Keeps the receipt of a request that has none yet, and forgets the oldest if there are too many.
    pub fn put_receipt(&self, request_id: &str, receipt: &Receipt) -> Result<(), Error> {
        let mut receipts = self.0.open_table(RECEIPTS).map_err(from_redb)?;
        let mut order = self.0.open_table(RECEIPT_ORDER).map_err(from_redb)?;
        let position = order.last().map_err(from_redb)?.map_or(0, |(last, _)| last.value() + 1);
        order.insert(position, request_id).map_err(from_redb)?;
        receipts.insert(request_id, &*to_json(&schema::Receipt::new(receipt))?).map_err(from_redb)?;
        if order.len().map_err(from_redb)? > RECEIPTS_KEPT
            && let Some((_, oldest)) = order.pop_first().map_err(from_redb)?
        {
            receipts.remove(oldest.value()).map_err(from_redb)?;
        }
        Ok(())
    }

    /// Stores the change with the model's revision. When this returns, the change survives a crash or a loss of power.
    pub fn commit(self, model: &Model) -> Result<(), Error> {
        self.put_head("counters", &model.counters())?;
        self.0.commit().map_err(from_redb)
    }
}
