//! A server's folder of databases.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::{Database, Error, Stored, atomic};

const SUFFIX: &str = ".redb";

/// A folder with one database for each model, which one process at a time can use.
///
/// A file is named by the hexadecimal digits of its model's name. So no name can reach outside the folder or clash on
/// a file system that ignores case, and a model whose file is damaged is still known by name.
pub struct DataDirectory {
    folder: PathBuf,
    /// The system lets go of this when the process ends, however it ends.
    _lock: File,
}

impl DataDirectory {
    /// Creates the folder if need be, locks it, and clears away what a crash left unfinished. A folder that was used
    /// before opens even if nothing can be written to it.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        fs::create_dir_all(folder)?;
        let lock = folder.join("sentplan.lock");
        let lock = File::create(&lock).or_else(|error| File::open(&lock).map_err(|_| error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse,
            TryLockError::Error(error) => error.into(),
        })?;
        let directory = Self { folder: folder.to_owned(), _lock: lock };
        for file in directory.file_names()? {
            if atomic::is_draft(&file) {
                let _ = fs::remove_file(folder.join(file));
            }
        }
        Ok(directory)
    }

    fn file_names(&self) -> Result<Vec<String>, Error> {
        fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    /// The names of the models, in order.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        let name = |file: &String| String::from_utf8(hex::decode(file.strip_suffix(SUFFIX)?).ok()?).ok();
        let mut names: Vec<_> = self.file_names()?.iter().filter_map(name).collect();
        names.sort();
        Ok(names)
    }

    /// The file that holds a model.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(hex::encode(name) + SUFFIX)
    }

    /// Stores a new model, whole or not at all.
    pub fn create(&self, name: &str, content: &Stored) -> Result<Database, Error> {
        Database::create(&self.path(name), content)
    }

    /// A stored model's database, which [`Database::load`] opens.
    pub fn database(&self, name: &str) -> Database {
        Database::at(self.path(name))
    }

    /// Deletes a model's file.
    pub fn delete(&self, name: &str) -> Result<(), Error> {
        let path = self.path(name);
        fs::remove_file(&path)?;
        Ok(atomic::sync_entry(&path)?)
    }
}
