//! One model's transactional storage.

use std::path::{Path, PathBuf};

use redb::{ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition};
use sentplan_engine::{Checkpoint, Corrections, ExampleId, Grammar, Settings};
use sentplan_tree::{Entities, Example, Fields};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::{decode, encode, sound};
use crate::error::from_redb;
use crate::model::Counters;
use crate::{Error, Metadata, Model, Receipt, RunRecord, atomic};

const VERSION: u32 = 1;
const RECEIPTS_KEPT: u64 = 10_000;

/// The values of which a model has one, by name.
const HEAD: TableDefinition<&str, &[u8]> = TableDefinition::new("head");
const ENTITIES: TableDefinition<&str, &[u8]> = TableDefinition::new("entities");
const EXAMPLES: TableDefinition<u64, &[u8]> = TableDefinition::new("examples");
const RECEIPTS: TableDefinition<&str, &[u8]> = TableDefinition::new("receipts");
const RECEIPT_ORDER: TableDefinition<u64, &str> = TableDefinition::new("receipt_order");

/// One model's storage, in a file or in memory.
///
/// The grammar is stored only with a checkpoint, so that the cost of other changes does not grow with the model.
pub struct Database {
    /// `None` only after a failure to open the file again.
    tables: Option<redb::Database>,
    path: Option<PathBuf>,
}

/// Everything in a database.
#[non_exhaustive]
pub struct Stored {
    /// The model.
    pub model: Model,
    /// The grammar of its revision.
    pub grammar: Grammar,
    /// The id of the request that created it. May be empty.
    pub request_id: String,
    /// Its latest run.
    pub run: Option<RunRecord>,
}

impl Stored {
    /// A model that has had no run.
    pub fn new(model: Model, grammar: Grammar, request_id: String) -> Self {
        Self { model, grammar, request_id, run: None }
    }
}

fn builder() -> redb::Builder {
    let mut builder = redb::Builder::new();
    // The learner holds all that is read often.
    builder.set_cache_size(2 << 20).set_check_integrity_on_open(true);
    builder
}

impl Database {
    /// A database that is lost with the process.
    pub fn in_memory(content: &Stored) -> Result<Self, Error> {
        let tables = builder().create_with_backend(redb::backends::InMemoryBackend::new()).map_err(from_redb)?;
        Self { tables: Some(tables), path: None }.filled(content)
    }

    /// The file appears at `path` only once it is complete, and never replaces another.
    pub(crate) fn create(path: &Path, content: &Stored) -> Result<Self, Error> {
        let draft = atomic::draft(path)?.into_temp_path();
        let tables = builder().create(&draft).map_err(from_redb)?;
        let database = Self { tables: Some(tables), path: Some(path.to_owned()) }.filled(content)?;
        draft.persist_noclobber(path).map_err(|failure| failure.error)?;
        atomic::sync_entry(path)?;
        Ok(database)
    }

    /// Touches nothing until [`Self::load`].
    pub(crate) fn at(path: PathBuf) -> Self {
        Self { tables: None, path: Some(path) }
    }

    fn filled(self, Stored { model, grammar, request_id, run }: &Stored) -> Result<Self, Error> {
        let transaction = self.begin()?;
        transaction.put_head("version", &VERSION)?;
        transaction.put_head("request_id", request_id)?;
        transaction.put_head("run", run)?;
        transaction.put_settings(model.learner.settings())?;
        transaction.put_corrections(model.learner.corrections())?;
        transaction.put_entities(model.learner.entities())?;
        transaction.put_examples(model.examples())?;
        transaction.0.open_table(RECEIPTS).map_err(from_redb)?;
        transaction.put_checkpoint(model, grammar)?;
        transaction.commit(model)?;
        Ok(self)
    }

    fn tables(&self) -> Result<&redb::Database, Error> {
        self.tables.as_ref().ok_or_else(|| Error::Io(std::io::Error::other("the database is not open")))
    }

    /// Opens the file afresh, checks all of it, and rebuilds the model as of the last commit.
    ///
    /// This is also the way back from a failed write, after which the database takes no other.
    pub fn load(&mut self) -> Result<Stored, Error> {
        if let Some(path) = &self.path {
            self.tables = None;
            self.tables = Some(builder().open(path).map_err(from_redb)?);
        }
        let transaction = self.tables()?.begin_read().map_err(from_redb)?;
        let head = transaction.open_table(HEAD).map_err(from_redb)?;
        if read_head::<u32>(&head, "version")? != VERSION {
            return Err(Error::Newer);
        }
        let mut entities = Entities::new();
        for entry in transaction.open_table(ENTITIES).map_err(from_redb)?.iter().map_err(from_redb)? {
            let (value, fields) = entry.map_err(from_redb)?;
            entities.insert(value.value().to_owned(), decode(fields.value())?);
        }
        let mut examples = Vec::new();
        for entry in transaction.open_table(EXAMPLES).map_err(from_redb)?.iter().map_err(from_redb)? {
            let (id, bytes) = entry.map_err(from_redb)?;
            let (example, metadata) = decode(bytes.value())?;
            examples.push((ExampleId(id.value()), example, metadata));
        }

        let mut counters: Counters = read_head(&head, "counters")?;
        let (version, revision): (u32, u64) = read_head(&head, "checkpoint_stamp")?;
        let checkpoint = (version == Checkpoint::VERSION).then(|| read_head(&head, "checkpoint")).transpose()?;
        // After later changes the grammar is made again. It may differ from the one that was lost, so the revision must.
        let is_current = revision == counters.revision;
        counters.revision += u64::from(!is_current);
        let (settings, corrections) = (read_head(&head, "settings")?, read_head(&head, "corrections")?);
        let model = Model::restore(counters, settings, entities, examples, corrections, checkpoint.as_ref())?;
        let grammar = if is_current { sound(read_head(&head, "grammar")?)? } else { model.learner.publish() };
        Ok(Stored { model, grammar, request_id: read_head(&head, "request_id")?, run: read_head(&head, "run")? })
    }

    /// The receipt of a request, if it is among the last 10,000.
    pub fn receipt(&self, request_id: &str) -> Result<Option<Receipt>, Error> {
        let receipts = self.tables()?.begin_read().map_err(from_redb)?.open_table(RECEIPTS).map_err(from_redb)?;
        receipts.get(request_id).map_err(from_redb)?.map(|bytes| decode(bytes.value())).transpose()
    }

    /// Starts a change.
    pub fn begin(&self) -> Result<Transaction, Error> {
        let mut transaction = self.tables()?.begin_write().map_err(from_redb)?;
        // With one phase, redb takes damage to the last commit for an unfinished write, and silently rolls it back.
        transaction.set_two_phase_commit(true);
        Ok(Transaction(transaction))
    }
}

fn read_head<T: DeserializeOwned>(head: &redb::ReadOnlyTable<&str, &[u8]>, name: &str) -> Result<T, Error> {
    let bytes = head.get(name).map_err(from_redb)?.ok_or_else(|| Error::damaged(format!("it has no {name}")))?;
    decode(bytes.value())
}

/// A change that is stored whole by [`Self::commit`], or else not at all.
pub struct Transaction(redb::WriteTransaction);

impl Transaction {
    fn put_head(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        self.0.open_table(HEAD).map_err(from_redb)?.insert(name, &*encode(value)?).map_err(from_redb)?;
        Ok(())
    }

    /// Replaces the settings.
    pub fn put_settings(&self, settings: &Settings) -> Result<(), Error> {
        self.put_head("settings", settings)
    }

    /// Replaces the corrections.
    pub fn put_corrections(&self, corrections: &Corrections) -> Result<(), Error> {
        self.put_head("corrections", corrections)
    }

    /// Replaces the latest run.
    pub fn put_run(&self, run: &RunRecord) -> Result<(), Error> {
        self.put_head("run", &Some(run))
    }

    /// Replaces the sampler's state, and the grammar that the model's revision has.
    pub fn put_checkpoint(&self, model: &Model, grammar: &Grammar) -> Result<(), Error> {
        self.put_head("grammar", grammar)?;
        self.put_head("checkpoint_stamp", &(Checkpoint::VERSION, model.revision))?;
        self.put_head("checkpoint", &model.learner.checkpoint())
    }

    /// Adds or replaces entities.
    pub fn put_entities<'a>(&self, entities: impl IntoIterator<Item = (&'a String, &'a Fields)>) -> Result<(), Error> {
        let mut table = self.0.open_table(ENTITIES).map_err(from_redb)?;
        for (value, fields) in entities {
            table.insert(value.as_str(), &*encode(fields)?).map_err(from_redb)?;
        }
        Ok(())
    }

    /// Removes entities.
    pub fn remove_entities(&self, values: &[String]) -> Result<(), Error> {
        let mut table = self.0.open_table(ENTITIES).map_err(from_redb)?;
        values.iter().try_for_each(|value| table.remove(value.as_str()).map(drop)).map_err(from_redb)
    }

    /// Adds examples.
    pub fn put_examples<'a>(
        &self,
        examples: impl IntoIterator<Item = (ExampleId, &'a Example, &'a Metadata)>,
    ) -> Result<(), Error> {
        let mut table = self.0.open_table(EXAMPLES).map_err(from_redb)?;
        for (id, example, metadata) in examples {
            table.insert(id.0, &*encode(&(example, metadata))?).map_err(from_redb)?;
        }
        Ok(())
    }

    /// Removes examples.
    pub fn remove_examples(&self, ids: &[ExampleId]) -> Result<(), Error> {
        let mut table = self.0.open_table(EXAMPLES).map_err(from_redb)?;
        ids.iter().try_for_each(|id| table.remove(id.0).map(drop)).map_err(from_redb)
    }

    /// Keeps the receipt of a request that has none yet, and forgets the oldest if there are too many.
    pub fn put_receipt(&self, request_id: &str, receipt: &Receipt) -> Result<(), Error> {
        let mut receipts = self.0.open_table(RECEIPTS).map_err(from_redb)?;
        let mut order = self.0.open_table(RECEIPT_ORDER).map_err(from_redb)?;
        let position = order.last().map_err(from_redb)?.map_or(0, |(last, _)| last.value() + 1);
        order.insert(position, request_id).map_err(from_redb)?;
        receipts.insert(request_id, &*encode(receipt)?).map_err(from_redb)?;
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
