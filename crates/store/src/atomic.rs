//! Making a file appear whole or not at all.

use std::path::Path;
use std::{fs, io};

use tempfile::NamedTempFile;

/// How the names of unfinished files end.
pub(crate) const DRAFT_SUFFIX: &str = ".partial";

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file beside `path`, which is deleted unless it is renamed. It gets the permissions of any new file.
pub(crate) fn draft(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".")
        .suffix(DRAFT_SUFFIX)
        .make_in(folder_of(path), |draft| fs::File::create_new(draft))
}

/// Makes others who lock the folder of `path` wait until the result is dropped. Only Unix can lock a folder.
pub(crate) fn lock_folder(path: &Path) -> io::Result<Option<fs::File>> {
    let folder = cfg!(unix).then(|| fs::File::open(folder_of(path))).transpose()?;
    folder.iter().try_for_each(fs::File::lock)?;
    Ok(folder)
}

/// Makes the creation, renaming or removal of `path` survive a loss of power. Only Unix can, or needs to, be asked.
pub(crate) fn sync_entry(path: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder_of(path))?.sync_all() } else { Ok(()) }
}
