//! Serving a folder of model files and rule files, and following its changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use dashmap::DashMap;
use sentplan_store::{Error, ModelFile, Summary};
use tokio_util::sync::CancellationToken;

use super::registry::{self, Entry, Registry};
use super::view::View;
use crate::{rule_file, wire};

/// What shows that a file has changed: its size and time of modification.
type Stamp = (u64, SystemTime);

/// The folder is polled, because change notifications do not cross network file systems or reach mounted volumes.
pub struct Replica {
    registry: Arc<Registry>,
    folder: PathBuf,
    /// The files that were last read, by model.
    seen: Arc<DashMap<String, Stamp>>,
    /// The models whose files are being read. Nothing else is done to them until that is over.
    opening: HashMap<String, CancellationToken>,
}

impl Replica {
    pub fn new(registry: Arc<Registry>, folder: PathBuf) -> Self {
        Self { registry, folder, seen: Arc::default(), opening: HashMap::new() }
    }

    /// Serves each `NAME.model`, or else `NAME.toml`, as `NAME`. If the folder cannot be listed, the models stay as they are. This
    /// blocks, but not until they are open.
    pub fn refresh(&mut self) -> io::Result<()> {
        let paths = fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        let named =
            |suffix| paths.iter().filter_map(move |it| Some((it.file_name()?.to_str()?.strip_suffix(suffix)?, it)));
        let files: HashMap<_, _> = named(".toml").chain(named(".model")).collect();
        self.opening.retain(|_, over| !over.is_cancelled());
        let has_changed = |name: &str, path: &Path| {
            let Ok(stamp) = fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))) else {
                return false;
            };
            !self.opening.contains_key(name) && self.seen.insert(name.to_owned(), stamp) != Some(stamp)
        };
        let changed: Vec<_> = files.iter().filter(|(name, path)| has_changed(name, path)).collect();
        for (name, path) in &changed {
            self.open(name, path, changed.len());
        }
        self.seen.retain(|name, _| files.contains_key(name.as_str()));
        let is_gone = |name: &&String| !files.contains_key(name.as_str()) && !self.opening.contains_key(*name);
        for name in self.registry.names().iter().filter(is_gone) {
            tracing::info!(model = name, "model removed");
            self.registry.remove(name);
        }
        Ok(())
    }

    /// A file that cannot be read, as while it is being copied, never displaces a version that could.
    fn open(&mut self, name: &str, path: &Path, count: usize) {
        if let Err(status) = registry::check_name(name) {
            return tracing::warn!(file = %path.display(), cause = status.message(), "file passed over");
        }
        let (model, file, seen) = (name.to_owned(), path.to_owned(), self.seen.clone());
        let over = self.registry.open((name, path.to_owned()), count, move || {
            load(&model, &file).map_err(|error| {
                metrics::counter!("sentplan_reload_failures_total").increment(1);
                if matches!(error, Error::Io(_)) {
                    // Permissions or the network may mend without the file changing.
                    seen.remove(&model);
                }
                wire::storage_failure(&model, &error)
            })
        });
        self.opening.insert(name.to_owned(), over);
    }
}

fn load(name: &str, path: &Path) -> Result<Entry, Error> {
    let view = if path.extension().is_some_and(|extension| extension == "toml") {
        let (model, published) = rule_file::open(&rule_file::read(path)?).map_err(Error::Rules)?;
        View::new(name, Summary::from(&model), published)
    } else {
        let file = ModelFile::read(path)?;
        View::new(name, file.summary()?, file.published()?)
    };
    tracing::info!(model = name, revision = view.revision.load().number(), "model opened");
    Ok(Entry::ReadOnly(view))
}
