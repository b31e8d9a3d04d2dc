//! A model that is put by in memory while nobody changes it.

use std::io::Read;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use sentplan_model::Model as Published;

use crate::{Error, Model, ModelFile};

/// A model's file, compressed. It takes a small part of the memory of the examples as trees.
pub struct Packed(Box<[u8]>);

impl Packed {
    /// Packs a model with the rules that it has published.
    pub fn new(model: &Model, published: &Published) -> Result<Self, Error> {
        let (file, mut bytes) = (ModelFile::new(model, published)?, Vec::new());
        DeflateEncoder::new(file.as_bytes(), Compression::fast()).read_to_end(&mut bytes)?;
        Ok(Self(bytes.into()))
    }

    /// The model, with its sampler where it was.
    pub fn unpack(&self) -> Result<Model, Error> {
        let mut bytes = Vec::new();
        DeflateDecoder::new(&self.0[..]).read_to_end(&mut bytes)?;
        ModelFile::from_bytes(bytes)?.model()
    }
}
