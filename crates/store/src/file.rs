//! The model file.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 8 | `SENTPLAN` |
//! | 4 | The format's version, little-endian |
//! | 4 | The CRC-32 of the rest, little-endian |
//! | The rest | A list of sections, each with a name, a version of its own, and bytes that are decoded on demand |

use std::fs;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::{GzEncoder, MultiGzDecoder};
use sentplan_engine::{Checkpoint, Grammar, Settings};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::codec::{decode, encode, sound};
use crate::{Error, Model, atomic};

const MAGIC: &[u8; 8] = b"SENTPLAN";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 16;
const MAX_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Section<'a> {
    name: &'a str,
    version: u32,
    #[serde(with = "serde_bytes")]
    bytes: &'a [u8],
}

/// What can be told about a model without decoding its examples or its grammar.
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
pub struct ModelFile {
    bytes: Vec<u8>,
}

impl ModelFile {
    /// Encodes a model with the grammar that it has published.
    pub fn new(model: &Model, grammar: &Grammar) -> Result<Self, Error> {
        let parts = [
            ("summary", 1, encode(&Summary::from(model))?),
            ("counters", 1, encode(&model.counters())?),
            ("entities", 1, encode(model.learner.entities())?),
            ("examples", 1, encode(&model.examples().collect::<Vec<_>>())?),
            ("corrections", 1, encode(model.learner.corrections())?),
            ("grammar", 1, encode(grammar)?),
            ("checkpoint", Checkpoint::VERSION, encode(&model.learner.checkpoint())?),
        ];
        let sections = parts.each_ref().map(|(name, version, bytes)| Section { name, version: *version, bytes });
        Self::from_sections(&sections)
    }

    fn from_sections(sections: &[Section]) -> Result<Self, Error> {
        let body = encode(sections)?;
        if (HEADER_BYTES + body.len()) as u64 > MAX_BYTES {
            return Err(io::Error::other(format!("a model file can hold only {} MiB", MAX_BYTES >> 20)).into());
        }
        Ok(Self { bytes: [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat() })
    }

    /// Checks the header and the checksum.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Error::NotAModel)?;
        let cut_short = || Error::damaged("it ends within its header");
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
        match u32::from_le_bytes(*version) {
            version if version > VERSION => Err(Error::Newer),
            VERSION if u32::from_le_bytes(*checksum) == crc32fast::hash(body) => Ok(Self { bytes }),
            _ => Err(Error::damaged("its checksum is wrong, so it was cut short or altered")),
        }
    }

    /// Reads and checks a file, which may be gzipped.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut bytes = MAGIC.to_vec();
        open_after_magic(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::damaged(format!("it holds more than {} MiB", MAX_BYTES >> 20)));
        }
        Self::from_bytes(bytes)
    }

    /// Fails if [`Self::write`] would, as far as that can be known before there is a model to write.
    pub fn check_destination(path: &Path) -> Result<(), Error> {
        atomic::draft(&destination(path)?)?;
        Ok(())
    }

    /// [`Self::write`], if `path` still holds the `old` file. So of two changes made at once, neither is lost unnoticed.
    pub fn replace(&self, path: &Path, old: &Self) -> Result<(), Error> {
        let _lock = atomic::lock_folder(&destination(path)?)?;
        if Self::read(path)?.bytes == old.bytes { self.write(path) } else { Err(Error::Changed) }
    }

    /// Writes the file, gzipped if its name says so. Whatever happens, `path` holds its old content or all of the new.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let path = &destination(path)?;
        let mut draft = atomic::draft(path)?;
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

    /// Decodes the summary alone.
    pub fn summary(&self) -> Result<Summary, Error> {
        self.required("summary")
    }

    /// Decodes the grammar alone, which is all that generation needs.
    pub fn grammar(&self) -> Result<Grammar, Error> {
        self.required("grammar").and_then(sound)
    }

    /// Rebuilds the learner. A checkpoint of another version is dropped, and the sampler starts afresh.
    pub fn model(&self) -> Result<Model, Error> {
        let checkpoint = self.section("checkpoint")?.filter(|section| section.version == Checkpoint::VERSION);
        let checkpoint: Option<Checkpoint> = checkpoint.map(|section| decode(section.bytes)).transpose()?;
        Model::restore(
            self.required("counters")?,
            self.summary()?.settings,
            self.required("entities")?,
            self.required("examples")?,
            self.required("corrections")?,
            checkpoint.as_ref(),
        )
    }

    fn sections(&self) -> Result<Vec<Section<'_>>, Error> {
        decode(&self.bytes[HEADER_BYTES..])
    }

    fn section(&self, name: &str) -> Result<Option<Section<'_>>, Error> {
        Ok(self.sections()?.into_iter().find(|section| section.name == name))
    }

    fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        match self.section(name)? {
            Some(Section { version: 1, bytes, .. }) => decode(bytes),
            Some(_) => Err(Error::Newer),
            None => Err(Error::damaged(format!("it has no {name}"))),
        }
    }
}

fn open_after_magic(path: &Path) -> Result<Box<dyn Read>, Error> {
    let mut file = BufReader::new(fs::File::open(path)?);
    let is_gzipped = file.fill_buf()?.starts_with(b"\x1f\x8b");
    let mut content: Box<dyn Read> = if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut magic = Vec::new();
    content.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
    if magic == MAGIC { Ok(content) } else { Err(Error::NotAModel) }
}

/// The file that `path` leads to through any links. Renaming over a corpus or a device would destroy it.
fn destination(path: &Path) -> Result<PathBuf, Error> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(path.to_owned()),
        Err(error) => Err(error.into()),
        Ok(old) if old.is_file() && (old.len() == 0 || open_after_magic(path).is_ok()) => Ok(fs::canonicalize(path)?),
        Ok(_) => Err(Error::Occupied),
    }
}

#[cfg(test)]
mod tests {
    use sentplan_engine::Learner;
    use sentplan_tree::{Example, Tree};

    use super::*;

    /// A trained model's file in which the named sections are of an unknown version and cannot be decoded.
    fn with_foreign(names: &[&str]) -> ModelFile {
        let mut model = Model::new(Learner::new(Settings::default(), Default::default()).unwrap());
        let example = Example::new(Tree::parse_plan("greet(name=Ada)").unwrap()).with_text("Hello, Ada.");
        model.add(vec![(example, Default::default())]);
        model.learner.train(Some(2), |_| {});
        let file = ModelFile::new(&model, &model.learner.publish()).unwrap();
        let mut sections = file.sections().unwrap();
        for section in sections.iter_mut().filter(|section| names.contains(&section.name)) {
            (section.version, section.bytes) = (u32::MAX, &[0xff; 3]);
        }
        ModelFile::from_sections(&sections).unwrap()
    }

    #[test]
    fn a_checkpoint_of_another_version_is_dropped() {
        assert_eq!(with_foreign(&[]).model().unwrap().learner.epoch(), 2);
        let model = with_foreign(&["checkpoint"]).model().unwrap();
        assert_eq!((model.learner.epoch(), model.example_count()), (0, 1));
    }

    #[test]
    fn the_grammar_needs_no_other_section() {
        let file = with_foreign(&["summary", "counters", "entities", "examples", "checkpoint"]);
        assert!(file.grammar().unwrap().rule_count() > 0);
        assert!(matches!(file.model(), Err(Error::Newer)));
    }
}
