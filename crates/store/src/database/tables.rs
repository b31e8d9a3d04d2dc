//! A database's tables, and reading a model from them.

use std::collections::BTreeMap;

use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, TableDefinition};
use sentplan_engine::Checkpoint;
use sentplan_model::Model as Published;
use serde::de::DeserializeOwned;

use super::Stored;
use crate::codec::decode;
use crate::content::Content;
use crate::error::from_redb;
use crate::format::{Format, from_json};
use crate::format1::Upgraded;
use crate::rule_files::{self, CORRECTIONS, LABELS, LEARNED_RULES, USER_RULES};
use crate::{Error, Model, Receipt, format2, schema};

/// The values of which a model has one, by name. Every format has its `version` here, in postcard's encoding.
pub(super) const HEAD: TableDefinition<&str, &[u8]> = TableDefinition::new("head");
pub(super) const ENTITIES: TableDefinition<&str, &[u8]> = TableDefinition::new("entities");
pub(super) const EXAMPLES: TableDefinition<u64, &[u8]> = TableDefinition::new("examples");
pub(super) const RECEIPTS: TableDefinition<&str, &[u8]> = TableDefinition::new("receipts");
pub(super) const RECEIPT_ORDER: TableDefinition<u64, &str> = TableDefinition::new("receipt_order");

/// In the head: whether examples, entities or settings have changed since the learned rules were stored.
pub(super) const IS_BEHIND: &str = "learned_rules_are_behind";

/// The last commit of a database, whose records are read as those of the present schema.
pub(super) struct Reader {
    transaction: ReadTransaction,
    head: ReadOnlyTable<&'static str, &'static [u8]>,
    pub format: Format,
}

impl Reader {
    pub fn new(tables: &impl redb::ReadableDatabase) -> Result<Self, Error> {
        let transaction = tables.begin_read().map_err(from_redb)?;
        let head = transaction.open_table(HEAD).map_err(from_redb)?;
        let reader = Self { transaction, head, format: Format::PRESENT };
        let format = Format::new(decode(reader.bytes("version")?.value())?)?;
        Ok(Self { format, ..reader })
    }

    fn bytes(&self, name: &str) -> Result<redb::AccessGuard<'_, &'static [u8]>, Error> {
        self.head.get(name).map_err(from_redb)?.ok_or_else(|| Error::damaged(format!("it has no {name}")))
    }

    pub fn head<T: DeserializeOwned + Upgraded>(&self, name: &str) -> Result<T, Error> {
        self.format.read(self.bytes(name)?.value())
    }

    /// Every row of a table, under an owned key.
    pub fn rows<K: redb::Key, Id: Ord, T: DeserializeOwned + Upgraded>(
        &self,
        table: TableDefinition<K, &'static [u8]>,
        id: impl Fn(K::SelfType<'_>) -> Id,
    ) -> Result<BTreeMap<Id, T>, Error> {
        let mut rows = BTreeMap::new();
        for row in self.transaction.open_table(table).map_err(from_redb)?.iter().map_err(from_redb)? {
            let (key, bytes) = row.map_err(from_redb)?;
            rows.insert(id(key.value()), self.format.read(bytes.value())?);
        }
        Ok(rows)
    }

    pub fn content(&self) -> Result<Content, Error> {
        Ok(Content {
            counters: self.head("counters")?,
            settings: self.head("settings")?,
            entities: self.rows(ENTITIES, str::to_owned)?,
            examples: self.rows(EXAMPLES, |id| id)?,
        })
    }

    pub fn receipt(&self, request_id: &str) -> Result<Option<Receipt>, Error> {
        let receipts = self.transaction.open_table(RECEIPTS).map_err(from_redb)?;
        let bytes = receipts.get(request_id).map_err(from_redb)?;
        bytes.map(|bytes| self.format.read(bytes.value()).map(schema::Receipt::restore)).transpose()
    }

    pub fn stored(&self) -> Result<Stored, Error> {
        let (model, published) = match self.format {
            // A checkpoint of format 1 starts with its epoch.
            Format::One => self.upgrade(decode(self.bytes("checkpoint")?.value())?)?,
            Format::Two => self.upgrade(from_json::<format2::Stamp>(self.bytes("checkpoint_stamp")?.value())?.epoch)?,
            Format::Three => self.restore()?,
        };
        let is_relearned = self.format != Format::PRESENT;
        Ok(Stored { model, published, request_id: self.head("request_id")?, run: self.head("run")?, is_relearned })
    }

    fn upgrade(&self, epoch: u32) -> Result<(Model, Published), Error> {
        self.content()?.upgrade(epoch, self.head(CORRECTIONS)?)
    }

    fn restore(&self) -> Result<(Model, Published), Error> {
        let has_checkpoint = from_json::<u32>(self.bytes("checkpoint_version")?.value())? == Checkpoint::VERSION;
        let checkpoint = has_checkpoint.then(|| decode(self.bytes("checkpoint")?.value())).transpose()?;
        let mut model = self.content()?.restore(checkpoint.as_ref())?;
        let user = rule_files::read_user(self.bytes(USER_RULES)?.value(), self.bytes(CORRECTIONS)?.value())?;
        let published = if from_json(self.bytes(IS_BEHIND)?.value())? {
            // The rules that were learned from the latest changes are lost. These may differ, so the revision must.
            model.revision += 1;
            Published::learned_by(&model.learner, user).map_err(Error::Rules)?
        } else {
            rule_files::read(self.bytes(LEARNED_RULES)?.value(), self.bytes(LABELS)?.value(), user)?
        };
        Ok((model, published))
    }
}
