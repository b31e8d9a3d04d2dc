//! The versions of the stored format, and how a record of each is read.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::format1::Upgraded;
use crate::{Error, codec};

/// Model files and databases have the same versions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    One = 1,
    Two = 2,
    Three = 3,
}

impl Format {
    /// The only one that is written.
    pub const PRESENT: Self = Self::Three;

    pub fn new(version: u32) -> Result<Self, Error> {
        match version {
            0 => Err(Error::damaged("it has no version")),
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            3 => Ok(Self::Three),
            _ => Err(Error::Newer),
        }
    }

    /// Reads a record of this format as one of the present schema.
    pub fn read<T: DeserializeOwned + Upgraded>(self, bytes: &[u8]) -> Result<T, Error> {
        match self {
            Self::One => T::upgrade(codec::decode(bytes)?),
            Self::Two | Self::Three => from_json(bytes),
        }
    }
}

pub(crate) fn to_json(record: &impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(record).map_err(|error| Error::Io(error.into()))
}

/// A checksum has vouched for the bytes, so sound JSON that does not fit the schema is from a later schema.
pub(crate) fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(bytes).map_err(|error| if error.is_data() { Error::Newer } else { Error::damaged(error) })
}
