//! Small ids for the names, labels and values that a file mentions.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A name, label or value of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(pub u32);

impl Symbol {
    /// Stands for whatever the file does not mention.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// The key of a node that has none.
    pub const NONE: Self = Self(u32::MAX - 1);
}

/// A set of symbols in one word. Several symbols share each bit, so it may seem to have more than it has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signature(u128);

impl Signature {
    pub fn of(symbol: Symbol) -> Self {
        Self(1 << (symbol.0 % u128::BITS))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn may_have(self, needed: Self) -> bool {
        needed.0 & !self.0 == 0
    }
}

/// What a symbol stands for. One spelling has a symbol for each role that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A column, a key, a field or a variable.
    Name,
    /// The label of a node.
    Label,
    /// A value that a pattern spells out.
    Literal,
}

#[derive(Clone, Default)]
pub(crate) struct Symbols {
    by_role: [FxHashMap<Arc<str>, Symbol>; 3],
    spellings: Vec<Arc<str>>,
    /// A hash of each spelling.
    hashes: Vec<u8>,
}

impl Symbols {
    pub fn add(&mut self, role: Role, spelling: &str) -> Symbol {
        let known = self.find(role, spelling);
        if known != Symbol::UNKNOWN {
            return known;
        }
        let symbol = Symbol(self.spellings.len() as u32);
        self.spellings.push(spelling.into());
        self.hashes.push((FxBuildHasher.hash_one(spelling) >> 32) as u8);
        self.by_role[role as usize].insert(self.spellings[symbol.0 as usize].clone(), symbol);
        symbol
    }

    pub fn find(&self, role: Role, spelling: &str) -> Symbol {
        self.by_role[role as usize].get(spelling).copied().unwrap_or(Symbol::UNKNOWN)
    }

    /// One that goes by spellings. What it seems to have costs a search effort, which must not depend on how the symbols
    /// happen to be numbered.
    pub fn signature(&self, symbols: impl IntoIterator<Item = Symbol>) -> Signature {
        let hashes = symbols.into_iter().filter_map(|symbol| self.hashes.get(symbol.0 as usize));
        hashes.map(|&hash| Signature::of(Symbol(hash.into()))).fold(Signature::default(), Signature::with)
    }

    pub fn spelling(&self, symbol: Symbol) -> &str {
        self.spellings.get(symbol.0 as usize).map_or("", |spelling| spelling)
    }

    /// The spellings that have a role, in no particular order.
    pub fn all(&self, role: Role) -> impl ExactSizeIterator<Item = &str> {
        self.by_role[role as usize].keys().map(|spelling| &**spelling)
    }
}
