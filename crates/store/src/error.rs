//! What can go wrong with storage.

use std::io::{self, ErrorKind};

/// Why something could not be read or stored. The caller knows which file it asked for, and adds its name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The disk, a quota or the limit on a file's size has no room.
    #[error("no room is left to write: {0}")]
    Full(io::Error),
    /// Any other failure of the file system.
    #[error(transparent)]
    Io(io::Error),
    /// The bytes do not start as a model file does.
    #[error("this is not a sentplan model file")]
    NotAModel,
    /// A later sentplan wrote it.
    #[error("it was written by a newer version of sentplan; upgrade to read it")]
    Newer,
    /// It was cut short or altered.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// One of its rule files does not pass this version's checks.
    #[error("its rules cannot be used: {0}")]
    Rules(sentplan_rules::Faults),
    /// A correction of format 1 or 2 has no equivalent among the user's rules.
    #[error("its correction {0} cannot be carried over; undo that with the version that stored it: {1}")]
    Correction(u64, String),
    /// A model file is not written over anything but a model file.
    #[error("something other than a model file is there; remove it or choose another name")]
    Occupied,
    /// The file is no longer the one that was to be replaced.
    #[error("another process changed it meanwhile; try again")]
    Changed,
    /// Another process has it open.
    #[error("another sentplan process is using it")]
    InUse,
}

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => Self::Full(error),
            ErrorKind::InvalidData | ErrorKind::UnexpectedEof => Self::damaged(error),
            _ => Self::Io(error),
        }
    }
}

/// Not a `From`, which would make redb a part of this crate's public API.
pub(crate) fn from_redb(error: impl Into<redb::Error>) -> Error {
    match error.into() {
        redb::Error::Io(error) => error.into(),
        redb::Error::DatabaseAlreadyOpen => Error::InUse,
        redb::Error::Corrupted(cause) if names_a_later_format(&cause) => Error::Newer,
        redb::Error::Corrupted(cause) => Error::damaged(cause),
        error @ redb::Error::TableDoesNotExist(_) => Error::damaged(error),
        error => Error::Io(io::Error::other(error.to_string())),
    }
}

/// redb takes a file format that it does not know for damage, and only its message tells the two apart.
fn names_a_later_format(cause: &str) -> bool {
    cause.starts_with("Expected file format version") && !cause.ends_with("found 0")
}
