//! Tree locations: the nonterminals of the grammar.

use serde::{Deserialize, Serialize};

use crate::symbol::Symbol;

/// What may be substituted at a site. Back-off stays within a category, which is what keeps a text grammatical.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Category {
    /// A clause begins. In a semantic tree, a run of sentences does.
    Start,
    /// A clause begins that may lean on what is already known, as one with a pronoun does.
    Resume,
    /// The sentence could end here.
    Complete,
    /// The sentence must go on, in a way that was seen after these very wordings.
    Open(Symbol),
    /// Among the members of a list or the parts of an argument.
    Inside,
    /// One predicate that could be a sentence.
    Clause,
    /// One predicate that only fits under this arc.
    Under(Symbol),
}

/// The logical-form half of a tree location. The plan half is the label of the node whose children are being said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Location {
    pub category: Category,
    /// The label that was said before the site, or the arc that leads to it.
    pub arc: Symbol,
    /// The wording before the site, or the predicate above it.
    pub parent: Symbol,
}

impl Location {
    pub const ROOT: Self = Self::of(Category::Start);

    pub const fn of(category: Category) -> Self {
        Self { category, arc: Symbol::NONE, parent: Symbol::NONE }
    }
}

impl Category {
    pub fn symbol(self) -> Symbol {
        match self {
            Self::Start => Symbol(1),
            Self::Resume => Symbol(2),
            Self::Complete => Symbol(3),
            Self::Inside => Symbol(4),
            Self::Clause => Symbol(5),
            Self::Open(history) => history.then(Symbol(6)),
            Self::Under(arc) => arc.then(Symbol(7)),
        }
    }
}
