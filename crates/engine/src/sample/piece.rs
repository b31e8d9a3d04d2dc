//! What the sampler is given: each example as one or a few trees of minimal pieces, made of anonymous symbols.

use std::hash::{BuildHasher, Hash};

use serde::{Deserialize, Serialize};

/// A label, a word or a whole tree, reduced to 64 bits. It holds for one build only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Symbol(pub(super) u64);

impl Symbol {
    pub const NONE: Self = Self(0);
    /// The label of a substitution site.
    pub const SITE: Self = Self(1);

    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(value))
    }

    /// The symbol of the sequence `self, next`.
    pub(super) fn then(self, next: Self) -> Self {
        Self::of(&(self, next))
    }
}

/// An elementary tree, of the text plan or of the logical form, in preorder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Side(pub(super) Vec<Node>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// It hangs under the word before it.
    Word(Symbol),
    /// Its children follow, up to the matching `Close`.
    Open {
        arc: Symbol,
        label: Symbol,
    },
    Leaf {
        arc: Symbol,
        label: Symbol,
    },
    Close,
}

impl Side {
    /// A chain of words. A slot counts as a word, and so does [`Symbol::SITE`].
    pub fn of_words(words: impl IntoIterator<Item = Symbol>) -> Self {
        Self(words.into_iter().map(Node::Word).collect())
    }

    pub fn open(&mut self, arc: Symbol, label: Symbol) {
        self.0.push(Node::Open { arc, label });
    }

    pub fn leaf(&mut self, arc: Symbol, label: Symbol) {
        self.0.push(Node::Leaf { arc, label });
    }

    pub fn close(&mut self) {
        self.0.push(Node::Close);
    }
}

/// The smallest pair of elementary trees that an alignment allows, where it is used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    /// Its tree location in the logical form: the name of the rule that it is a wording of.
    pub location: Symbol,
    /// Its tree location in the text plan.
    pub scope: Symbol,
    pub plan: Side,
    pub form: Side,
    /// For each of its substitution sites, the position of the piece that fills it.
    pub children: Vec<usize>,
    /// Whether one rule may span both this piece and its parent.
    pub may_join: bool,
}

/// One way to align an example.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    /// A tree in preorder, so the root is first and children come after their parent.
    pub pieces: Vec<Piece>,
    /// The log of the prior weight that the aligner gives it.
    pub weight: f64,
}
