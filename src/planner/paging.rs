//! Pages of a list (AIP-158). A token holds the key of the last item, so changes between pages shift nothing.

use tonic::Status;

use crate::wire::{self, CHUNK_BYTES, Invalid, MAX_BATCH};

const DEFAULT_SIZE: usize = 100;

pub struct Page {
    size: usize,
    /// The page starts after this key.
    pub after: Option<String>,
}

impl Page {
    pub fn new(size: i32, token: &str) -> Result<Self, Status> {
        let size = match wire::count("page_size", size, usize::MAX)? {
            0 => DEFAULT_SIZE,
            size => size.min(MAX_BATCH),
        };
        let key = hex::decode(token).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let key = key.ok_or_else(|| Invalid("the page_token is not one that this server gave".into()))?;
        Ok(Self { size, after: Some(key).filter(|key| !key.is_empty()) })
    }

    /// Takes a page from the items that follow [`Self::after`], and gives the next page's token.
    pub fn fill<T: prost::Message>(&self, rest: impl Iterator<Item = T>, key: fn(&T) -> String) -> (Vec<T>, String) {
        let (mut items, mut bytes) = (Vec::new(), 0);
        for item in rest {
            if let Some(last) = items.last().filter(|_| items.len() == self.size || bytes >= CHUNK_BYTES) {
                let token = hex::encode(key(last));
                return (items, token);
            }
            bytes += item.encoded_len();
            items.push(item);
        }
        (items, String::new())
    }
}
