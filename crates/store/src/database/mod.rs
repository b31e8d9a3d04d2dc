//! One model's transactional storage.

mod tables;
mod transaction;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use redb::StorageBackend;
use redb::backends::InMemoryBackend;
use sentplan_model::Model as Published;

use self::tables::Reader;
pub use self::transaction::Transaction;
use self::transaction::Upgrade;
use crate::error::from_redb;
use crate::format::Format;
use crate::{Error, Model, Receipt, RunRecord, atomic};

/// One model's storage, in a file or in memory.
///
/// The learned rules are stored only with a checkpoint, so that the cost of other changes does not grow with the model. A
/// file is not written to before the first change, so it can be read while writes fail, and keeps its format until then.
pub struct Database {
    state: State,
    /// Set by loading a file of an earlier format.
    upgrade: Option<Upgrade>,
}

enum State {
    InMemory(redb::Database),
    Open(PathBuf, redb::Database),
    Closed(PathBuf),
}

/// Everything in a database.
#[non_exhaustive]
pub struct Stored {
    /// The model.
    pub model: Model,
    /// The rules of its revision.
    pub published: Published,
    /// The id of the request that created it. May be empty.
    pub request_id: String,
    /// Its latest run.
    pub run: Option<RunRecord>,
    /// Whether it is stored in format 1 or 2. Until it is changed, each load trains it again.
    pub is_relearned: bool,
}

impl Stored {
    /// A model that has had no run.
    pub fn new(model: Model, published: Published, request_id: String) -> Self {
        Self { model, published, request_id, run: None, is_relearned: false }
    }
}

fn builder() -> redb::Builder {
    let mut builder = redb::Builder::new();
    // The learner holds all that is read often.
    builder.set_cache_size(256 << 10).set_check_integrity_on_open(true);
    builder
}

/// Opens a copy of a file. To open the file itself after a crash or a failed write, redb would have to write to it.
fn copy_in_memory(path: &Path) -> Result<redb::Database, Error> {
    let (mut file, copy) = (BufReader::with_capacity(1 << 20, File::open(path)?), InMemoryBackend::new());
    let mut length = 0;
    while let chunk @ [_, ..] = file.fill_buf()? {
        let size = chunk.len();
        let copied = copy.set_len(length + size as u64).and_then(|()| copy.write(length, chunk));
        copied.map_err(|error| Error::Io(std::io::Error::other(error.to_string())))?;
        length += size as u64;
        file.consume(size);
    }
    builder().create_with_backend(copy).map_err(|error| match from_redb(error) {
        // In memory, nothing fails but reading past the end.
        Error::Io(_) => Error::damaged("it was cut short"),
        error => error,
    })
}

impl Database {
    /// A database that is lost with the process.
    pub fn in_memory(content: &Stored) -> Result<Self, Error> {
        let tables = builder().create_with_backend(InMemoryBackend::new()).map_err(from_redb)?;
        Transaction::new(&tables)?.fill(content)?;
        Ok(Self { state: State::InMemory(tables), upgrade: None })
    }

    /// The file appears at `path` only once it is complete, and never replaces another.
    pub(crate) fn create(path: &Path, content: &Stored) -> Result<Self, Error> {
        let draft = atomic::draft(path)?.into_temp_path();
        let tables = builder().create(&draft).map_err(from_redb)?;
        Transaction::new(&tables)?.fill(content)?;
        draft.persist_noclobber(path).map_err(|failure| failure.error)?;
        atomic::sync_entry(path)?;
        Ok(Self { state: State::Open(path.to_owned(), tables), upgrade: None })
    }

    /// Touches nothing until [`Self::load`].
    pub(crate) fn at(path: PathBuf) -> Self {
        Self { state: State::Closed(path), upgrade: None }
    }

    fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T, Error>) -> Result<T, Error> {
        match &self.state {
            State::InMemory(tables) | State::Open(_, tables) => read(&Reader::new(tables)?),
            State::Closed(path) => read(&Reader::new(&copy_in_memory(path)?)?),
        }
    }

    /// Reads the file afresh, checks all of it, and rebuilds the model as of the last commit. If it is of format 1 or 2,
    /// this takes as long as training.
    ///
    /// This is also the way back from a failed write, after which the database takes no other.
    pub fn load(&mut self) -> Result<Stored, Error> {
        self.close();
        let stored = self.read(Reader::stored)?;
        self.upgrade = stored.is_relearned.then(|| Upgrade::new(&stored)).transpose()?;
        Ok(stored)
    }

    /// Closes its file, which frees its cache. The next use opens it again.
    pub fn close(&mut self) {
        if let State::Open(path, _) = &self.state {
            self.state = State::Closed(path.clone());
        }
    }

    /// The receipt of a request, if it is among the last 10,000.
    pub fn receipt(&self, request_id: &str) -> Result<Option<Receipt>, Error> {
        self.read(|reader| reader.receipt(request_id))
    }

    /// Starts a change. A database of an earlier format is migrated as a part of it.
    pub fn begin(&mut self) -> Result<Transaction, Error> {
        let tables = match &self.state {
            State::InMemory(tables) | State::Open(_, tables) => tables,
            State::Closed(path) => {
                self.state = State::Open(path.clone(), builder().open(path).map_err(from_redb)?);
                return self.begin();
            }
        };
        let (transaction, last_commit) = (Transaction::new(tables)?, Reader::new(tables)?);
        if last_commit.format != Format::PRESENT {
            let upgrade = self.upgrade.take().map_or_else(|| Upgrade::new(&last_commit.stored()?), Ok)?;
            transaction.migrate(&last_commit, self.upgrade.insert(upgrade))?;
        }
        Ok(transaction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_of_another_version_changes_no_rule() {
        let model = Model::greeting(2);
        let published = Published::new(crate::rule_files::rules_of_another_version(), Vec::new(), Default::default());
        let content = Stored::new(model, published.unwrap(), String::new());
        let mut database = Database::in_memory(&content).unwrap();
        let transaction = database.begin().unwrap();
        transaction.put_head("checkpoint_version", &u32::MAX).unwrap();
        transaction.put_bytes("checkpoint", &[0xff; 3]).unwrap();
        transaction.commit(&content.model).unwrap();
        let Stored { model, published, .. } = database.load().unwrap();
        assert_eq!((model.revision, published.learned()), (1, content.published.learned()));
    }
}
