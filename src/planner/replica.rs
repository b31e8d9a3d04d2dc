//! Serving a folder of model files, and following its changes. All of it blocks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use sentplan_store::ModelFile;

use super::registry::{self, Entry, Registry};
use super::view::View;
use crate::wire;

/// What shows that a file has changed: its size and time of modification.
type Stamp = (u64, SystemTime);

/// The folder is polled, because change notifications do not cross network file systems or reach mounted volumes.
pub struct Replica {
    registry: Arc<Registry>,
    folder: PathBuf,
    /// The files that were last read, by model.
    seen: HashMap<String, Stamp>,
}

impl Replica {
    pub fn new(registry: Arc<Registry>, folder: PathBuf) -> Self {
        Self { registry, folder, seen: HashMap::new() }
    }

    /// Serves each `NAME.model` as `NAME`. If the folder cannot be listed, the models stay as they are.
    pub fn refresh(&mut self) -> io::Result<()> {
        let paths = fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        let files: HashMap<_, _> =
            paths.iter().filter_map(|path| Some((path.file_name()?.to_str()?.strip_suffix(".model")?, path))).collect();
        for (name, path) in &files {
            let Ok(stamp) = fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))) else { continue };
            if self.seen.insert((*name).to_owned(), stamp) != Some(stamp) {
                self.load(name, path);
            }
        }
        self.seen.retain(|name, _| files.contains_key(name.as_str()));
        for name in self.registry.names().iter().filter(|name| !files.contains_key(name.as_str())) {
            tracing::info!(model = name, "model removed");
            self.registry.remove(name);
        }
        Ok(())
    }

    /// A file that cannot be read, as while it is being copied, never displaces a version that could.
    fn load(&mut self, name: &str, path: &Path) {
        if let Err(status) = registry::check_name(name) {
            return tracing::warn!(file = %path.display(), cause = status.message(), "file passed over");
        }
        match ModelFile::read(path).and_then(|file| Ok(View::new(name, file.summary()?, file.grammar()?))) {
            Ok(view) => {
                tracing::info!(model = name, revision = view.revision.load().number(), "model opened");
                self.registry.insert(name, Entry::ReadOnly(view));
            }
            Err(error) => {
                tracing::error!(model = name, file = %path.display(), cause = %error, "cannot open a model");
                metrics::counter!("sentplan_reload_failures_total").increment(1);
                if matches!(error, sentplan_store::Error::Io(_)) {
                    // Permissions or the network may mend without the file changing.
                    self.seen.remove(name);
                }
                if self.registry.view(name).is_err() {
                    self.registry.insert(name, Entry::Unusable(wire::storage_failure(name, &error)));
                }
            }
        }
    }
}
