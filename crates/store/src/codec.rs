//! Postcard's encoding, which the checkpoint, a file's list of sections and all of format 1 are in.

use postcard::de_flavors::{Flavor, Slice};
use serde::{Deserialize, Serialize};

use crate::Error;

/// How much stack decoding may take: several times what the deepest legal tree needs, and half of a small thread's.
const STACK_BUDGET: usize = 1 << 20;

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>, Error> {
    postcard::to_stdvec(value).map_err(|error| Error::Io(std::io::Error::other(error)))
}

pub(crate) fn decode<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T, Error> {
    let source = Shallow { bytes: Slice::new(bytes), stack_base: stack_position() };
    T::deserialize(&mut postcard::Deserializer::from_flavor(source)).map_err(Error::damaged)
}

fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// A source of bytes that fails once its reader has recursed too far. Postcard has no limit on nesting, so a file with
/// a valid checksum and an endless tree would otherwise overflow the stack, which no handler can catch.
struct Shallow<'de> {
    bytes: Slice<'de>,
    stack_base: usize,
}

impl<'de> Flavor<'de> for Shallow<'de> {
    type Remainder = &'de [u8];
    type Source = &'de [u8];

    fn pop(&mut self) -> postcard::Result<u8> {
        if stack_position().abs_diff(self.stack_base) > STACK_BUDGET {
            return Err(postcard::Error::DeserializeBadEncoding);
        }
        self.bytes.pop()
    }

    fn size_hint(&self) -> Option<usize> {
        self.bytes.size_hint()
    }

    fn try_take_n(&mut self, count: usize) -> postcard::Result<&'de [u8]> {
        self.bytes.try_take_n(count)
    }

    fn finalize(self) -> postcard::Result<&'de [u8]> {
        self.bytes.finalize()
    }
}
