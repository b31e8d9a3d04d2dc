//! The model file.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 8 | `SENTPLAN` |
//! | 4 | The format's version, little-endian |
//! | 4 | The CRC-32 of the rest, little-endian |
//! | The rest | A list of sections, each with a name, a version of its own, and bytes that are decoded on demand |
//!
//! The section `checkpoint` is a cache. `learned_rules` and `user_rules` are TOML. The others are records, in the file's
//! format.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::OnceLock;

use flate2::Compression;
use flate2::bufread::{GzEncoder, MultiGzDecoder};
use sentplan_engine::{Checkpoint, Settings};
use sentplan_model::Model as Published;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::codec::{decode, encode};
use crate::content::Content;
use crate::destination::resolve;
use crate::format::{Format, to_json};
use crate::format1::Upgraded;
use crate::rule_files::{self, CORRECTIONS, LABELS, LEARNED_RULES, USER_RULES};
use crate::{Error, Model, atomic, schema};

const MAGIC: &[u8; 8] = b"SENTPLAN";
const HEADER_BYTES: usize = 16;
/// A file with any other section is newer, and saving it would lose that section. Only formats 1 and 2 have a
/// `grammar`.
const SECTIONS: [&str; 10] = [
    "summary",
    "counters",
    "entities",
    "examples",
    CORRECTIONS,
    USER_RULES,
    LEARNED_RULES,
    LABELS,
    "checkpoint",
    "grammar",
];

#[derive(Serialize, Deserialize)]
struct Section<'a> {
    name: &'a str,
    version: u32,
    #[serde(with = "serde_bytes")]
    bytes: &'a [u8],
}

/// What can be told about a model without decoding its examples or its rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The model's revision.
    pub revision: u64,
    /// Its settings.
    pub settings: Settings,
    /// How many examples it holds.
    pub example_count: usize,
    /// How many entities it holds.
    pub entity_count: usize,
    /// How many epochs it has been trained for.
    pub epoch: u32,
}

impl From<&Model> for Summary {
    fn from(model: &Model) -> Self {
        Self {
            revision: model.revision,
            settings: model.learner.settings().clone(),
            example_count: model.example_count(),
            entity_count: model.learner.entities().len(),
            epoch: model.learner.epoch(),
        }
    }
}

/// The bytes of a model file, whose header and checksum are known to be right.
///
/// If it is of format 1 or 2, the first call of [`Self::published`] or [`Self::model`] trains the model again, which
/// takes as long as training. The model is then at its next revision. The bytes stay as they were read.
pub struct ModelFile {
    bytes: Vec<u8>,
    format: Format,
    /// The same model in the present format, once one of an earlier format has been trained again.
    upgraded: OnceLock<Box<Self>>,
}

impl ModelFile {
    /// The most that a model file may hold, once unpacked.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Encodes a model with the rules that it has published.
    pub fn new(model: &Model, published: &Published) -> Result<Self, Error> {
        let examples = model.examples().map(|(id, example, notes)| Ok((id.0, schema::Annotated::new(example, notes)?)));
        let records = [
            ("summary", to_json(&schema::Summary::new(&Summary::from(model))?)?),
            ("counters", to_json(&model.counters())?),
            ("entities", to_json(model.learner.entities())?),
            ("examples", to_json(&examples.collect::<Result<BTreeMap<_, _>, Error>>()?)?),
        ];
        let rules = [rule_files::learned(published)?, rule_files::user(published)?];
        let checkpoint = encode(&model.learner.checkpoint())?;
        let records =
            records.iter().chain(rules.as_flattened()).map(|(name, bytes)| Section { name, version: 1, bytes });
        let cache = Section { name: "checkpoint", version: Checkpoint::VERSION, bytes: &checkpoint };
        let sections = Vec::from_iter(records.chain([cache]));
        Self::from_sections(&sections)
    }

    fn from_sections(sections: &[Section]) -> Result<Self, Error> {
        let body = encode(sections)?;
        if HEADER_BYTES + body.len() > Self::MAX_BYTES {
            return Err(io::Error::other(format!("a model file can hold only {} MiB", Self::MAX_BYTES >> 20)).into());
        }
        let (version, checksum) = ((Format::PRESENT as u32).to_le_bytes(), crc32fast::hash(&body).to_le_bytes());
        let bytes = [&MAGIC[..], &version, &checksum, &body].concat();
        Ok(Self { bytes, format: Format::PRESENT, upgraded: OnceLock::new() })
    }

    /// Checks the header and the checksum.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Error::NotAModel)?;
        let cut_short = || Error::damaged("it ends within its header");
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let format = Format::new(u32::from_le_bytes(*version))?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
            return Err(Error::damaged("its checksum is wrong, so it was cut short or altered"));
        }
        let file = Self { bytes, format, upgraded: OnceLock::new() };
        // The checksum leaves out the version, and an earlier format's reader would pass over the user's rules.
        if matches!(format, Format::One | Format::Two)
            && file.sections()?.iter().any(|it| it.name == rule_files::USER_RULES)
        {
            return Err(Error::damaged("its format's number was altered"));
        }
        Ok(file)
    }

    /// Reads and checks a file, which may be gzipped.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut bytes = MAGIC.to_vec();
        open_after_magic(path)?.take(Self::MAX_BYTES as u64).read_to_end(&mut bytes)?;
        if bytes.len() > Self::MAX_BYTES {
            return Err(Error::damaged(format!("it holds more than {} MiB", Self::MAX_BYTES >> 20)));
        }
        Self::from_bytes(bytes)
    }

    /// Fails if [`Self::write`] would, as far as that can be known before there is a model to write.
    pub fn check_destination(path: &Path) -> Result<(), Error> {
        atomic::draft(&resolve(path)?)?;
        Ok(())
    }

    /// [`Self::write`], if `path` still holds the `old` file. So of two changes made at once, neither is lost unnoticed.
    pub fn replace(&self, path: &Path, old: &Self) -> Result<(), Error> {
        let _lock = atomic::lock_folder(&resolve(path)?)?;
        if Self::read(path)?.bytes == old.bytes { self.write(path) } else { Err(Error::Changed) }
    }

    /// Writes the file, gzipped if its name says so. Whatever happens, `path` holds its old content or all of the new.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let path = &resolve(path)?;
        atomic::remove_stale_drafts(path, |draft| open_after_magic(draft).is_ok());
        let mut draft = atomic::draft(path)?;
        // Where files cannot be locked, no other process can take the draft for stale either.
        let _ = draft.as_file().lock();
        if let Ok(old) = fs::metadata(path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        if path.extension().is_some_and(|extension| extension == "gz") {
            io::copy(&mut GzEncoder::new(&self.bytes[..], Compression::default()), draft.as_file_mut())?;
        } else {
            draft.as_file_mut().write_all(&self.bytes)?;
        }
        draft.as_file().sync_all()?;
        draft.persist(path).map_err(|failure| failure.error)?;
        Ok(atomic::sync_entry(path)?)
    }

    /// The whole file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Decodes the summary alone, and never trains. Its epoch is the one that was stored.
    pub fn summary(&self) -> Result<Summary, Error> {
        let mut summary = self.record::<schema::Summary>("summary")?.restore();
        summary.revision = summary.revision.saturating_add((self.format != Format::PRESENT).into());
        Ok(summary)
    }

    /// Decodes the rules alone, which is all that generation needs.
    pub fn published(&self) -> Result<Published, Error> {
        let file = self.in_present_format()?;
        let user = rule_files::read_user(file.bytes_of(USER_RULES)?, file.bytes_of(CORRECTIONS)?)?;
        rule_files::read(file.bytes_of(LEARNED_RULES)?, file.bytes_of(LABELS)?, user)
    }

    /// Rebuilds the learner. If the checkpoint is of another version, its sampler starts afresh.
    pub fn model(&self) -> Result<Model, Error> {
        let file = self.in_present_format()?;
        let checkpoint = file.section("checkpoint")?.filter(|section| section.version == Checkpoint::VERSION);
        file.content()?.restore(checkpoint.map(|section| decode(section.bytes)).transpose()?.as_ref())
    }

    fn in_present_format(&self) -> Result<&Self, Error> {
        if self.format == Format::PRESENT {
            return Ok(self);
        } else if let Some(upgraded) = self.upgraded.get() {
            return Ok(upgraded);
        }
        let (model, published) = self.content()?.upgrade(self.summary()?.epoch, self.record(CORRECTIONS)?)?;
        let upgraded = Self::new(&model, &published)?;
        // Training is deterministic, so a thread that got here first has made the same.
        Ok(self.upgraded.get_or_init(|| Box::new(upgraded)))
    }

    fn content(&self) -> Result<Content, Error> {
        if self.sections()?.iter().any(|section| !SECTIONS.contains(&section.name)) {
            return Err(Error::Newer);
        }
        Ok(Content {
            counters: self.record("counters")?,
            settings: self.record::<schema::Summary>("summary")?.settings,
            entities: self.record("entities")?,
            examples: self.record("examples")?,
        })
    }

    fn record<T: DeserializeOwned + Upgraded>(&self, name: &str) -> Result<T, Error> {
        self.format.read(self.bytes_of(name)?)
    }

    fn bytes_of(&self, name: &str) -> Result<&[u8], Error> {
        match self.section(name)? {
            Some(Section { version: 1, bytes, .. }) => Ok(bytes),
            Some(_) => Err(Error::Newer),
            None => Err(Error::damaged(format!("it has no {name}"))),
        }
    }

    fn sections(&self) -> Result<Vec<Section<'_>>, Error> {
        decode(&self.bytes[HEADER_BYTES..])
    }

    fn section(&self, name: &str) -> Result<Option<Section<'_>>, Error> {
        Ok(self.sections()?.into_iter().find(|section| section.name == name))
    }
}

pub(crate) fn open_after_magic(path: &Path) -> Result<Box<dyn Read>, Error> {
    let mut file = BufReader::new(fs::File::open(path)?);
    let is_gzipped = file.fill_buf()?.starts_with(b"\x1f\x8b");
    let mut content: Box<dyn Read> = if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut magic = Vec::new();
    content.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
    if magic == MAGIC { Ok(content) } else { Err(Error::NotAModel) }
}

#[cfg(test)]
mod tests;
