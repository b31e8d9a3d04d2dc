//! What a file may cost to read. That is in proportion to its size as it is stored, so that a small file cannot take
//! the memory which only a large corpus needs.

use sentplan_tree::Tree;

use crate::limits::MAX_FILE_BYTES;

/// Real corpora pack by a factor of 5 to 30.
const UNPACKED: Share = Share { least: 16 << 20, for_each_byte: 100, most: MAX_FILE_BYTES };

/// The XML of a workbook, which is several times the size of its cells.
const MARKUP: Share = Share { least: 32 << 20, ..UNPACKED };

/// Rows of short cells take some 40 times their size, and several texts can share one written plan.
const MEMORY: Share = Share { least: 128 << 20, for_each_byte: 200, most: 2 << 30 };

/// What the allocator adds to a block, on average.
const OVERHEAD: usize = 16;

struct Share {
    least: usize,
    for_each_byte: usize,
    most: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    stored_bytes: usize,
    spent: usize,
}

impl Budget {
    pub fn new(stored_bytes: usize) -> Self {
        Self { stored_bytes, spent: 0 }
    }

    pub fn unpacked_bytes(&self) -> usize {
        self.limit(&UNPACKED)
    }

    pub fn check_unpacked(&self, bytes: usize) -> Result<(), String> {
        self.check(&UNPACKED, bytes, "the file holds")
    }

    pub fn markup_bytes(&self) -> usize {
        self.limit(&MARKUP)
    }

    pub fn check_markup(&self, bytes: usize) -> Result<(), String> {
        self.check(&MARKUP, bytes, "the file holds")
    }

    /// Counts memory that is kept until the whole file has been read.
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(bytes);
        self.check(&MEMORY, self.spent, "once read, the file would take")
    }

    fn limit(&self, share: &Share) -> usize {
        self.stored_bytes.saturating_mul(share.for_each_byte).clamp(share.least, share.most)
    }

    fn check(&self, share: &Share, amount: usize, what: &str) -> Result<(), String> {
        let (limit, times) = (self.limit(share), share.for_each_byte);
        if amount <= limit {
            Ok(())
        } else if limit == share.most {
            Err(format!("{what} more than {} MiB; split it", limit >> 20))
        } else {
            Err(format!("{what} more than {} MiB, over {times} times its size; split it or unpack it", limit >> 20))
        }
    }
}

/// Roughly the memory of a string in a collection.
pub(crate) fn of_string(text: &str) -> usize {
    size_of::<String>() + OVERHEAD + text.len()
}

/// Roughly the memory of some names with their values.
pub(crate) fn of_pairs<'a>(pairs: impl IntoIterator<Item = (&'a String, &'a String)>) -> usize {
    pairs.into_iter().map(|(name, value)| of_string(name) + of_string(value)).sum()
}

/// Roughly the memory of a tree that is within the limits.
pub(crate) fn of_tree(tree: &Tree) -> usize {
    let texts = 2 * OVERHEAD + tree.label.len() + tree.key.as_ref().map_or(0, String::len);
    let fields = of_pairs(tree.fields.iter().map(|(name, value)| (name, value)));
    tree.children.capacity() * size_of::<Tree>() + texts + fields + tree.children.iter().map(of_tree).sum::<usize>()
}
