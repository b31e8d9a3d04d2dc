//! Making a file appear whole or not at all.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use tempfile::NamedTempFile;

/// How the names of unfinished files end.
const DRAFT_SUFFIX: &str = ".partial";
/// How many random letters and digits stand between the dot and the suffix.
const DRAFT_LETTERS: usize = 6;
/// A draft is locked just after it is made, so an empty one may be unlocked and yet in use for this long at most.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file beside `path`, which is deleted unless it is renamed. It gets the permissions of any new file.
pub(crate) fn draft(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".")
        .suffix(DRAFT_SUFFIX)
        .rand_bytes(DRAFT_LETTERS)
        .make_in(folder_of(path), |draft| fs::File::create_new(draft))
}

/// Whether [`draft`] could have given a file this name.
pub(crate) fn is_draft(name: &str) -> bool {
    let letters = name.strip_prefix('.').and_then(|rest| rest.strip_suffix(DRAFT_SUFFIX));
    letters.is_some_and(|it| it.len() == DRAFT_LETTERS && it.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// Deletes the drafts that killed processes left beside `path`. A writer locks its draft before it writes to it, and
/// the system lets go of the lock when the writer ends. `is_ours` tells a draft from another program's file by content.
pub(crate) fn remove_stale_drafts(path: &Path, is_ours: impl Fn(&Path) -> bool) {
    let remove_if_stale = |entry: fs::DirEntry| -> io::Result<()> {
        let (draft, facts) = (entry.path(), entry.metadata()?);
        let is_old = facts.modified()?.elapsed().is_ok_and(|age| age > TIME_TO_LOCK);
        let may_be_stale = facts.is_file() && if facts.len() == 0 { is_old } else { is_ours(&draft) };
        if may_be_stale && fs::File::open(&draft)?.try_lock().is_ok() { fs::remove_file(draft) } else { Ok(()) }
    };
    for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft) {
            // A draft that cannot be removed is no reason to fail the write.
            let _ = remove_if_stale(entry);
        }
    }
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
