//! The tree type.

use serde::{Deserialize, Serialize};

/// Named strings on a node, in order. A name may repeat.
pub type Fields = Vec<(String, String)>;

/// The field names that have a meaning to sentplan. Any other name is the user's own.
pub mod field {
    /// How a value is written out, where that differs from the value.
    pub const TEXT: &str = "text";
    /// A class of an entity. It may repeat, nearest class first.
    pub const CLASS: &str = "class";
    /// The gender of an entity, which its pronouns must share.
    pub const GENDER: &str = "gender";
    /// The grammatical number of an entity, such as `plural`, which the words around it must agree with.
    pub const NUMBER: &str = "number";
    /// The [kind](crate::CellKind) of a value that was saved with its type, such as a number in a workbook.
    pub const KIND: &str = "$kind";
    /// The name by which a [reference](super::Kind::Reference) finds a node of a logical form.
    pub const ID: &str = "$id";
    /// The semantic type of a node of a logical form: `museum` in OpenCCG's `id="m1:museum"`.
    pub const TYPE: &str = "$type";
    /// Present, with an empty value, on a word of a dependency tree that has no space before it.
    pub const GLUED: &str = "$glued";
}

/// What a node of a [`Tree`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// `label(...)`: a fact or a relation in a plan, a predicate or a word in a logical form.
    Node,
    /// A leaf of a plan that holds data.
    Value,
    /// `[a, b]`: children in order. The root of every plan and logical form is a list.
    List,
    /// `{a(), b()}`: children in any order. In a logical form, structure that is no predicate.
    Group,
    /// In a logical form, a second mention of the node whose [`field::ID`] is this node's label.
    Reference,
    /// In a dependency tree, where the parent's own word stands among its dependents.
    Head,
}

/// A text plan, a logical form, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tree {
    /// What this node is.
    pub kind: Kind,
    /// The label of the arc from the parent: `place` in `place=Komodo`.
    pub key: Option<String>,
    /// A node's label or a value's spelling. Empty for the lists and groups of a plan.
    pub label: String,
    /// A value's fields, or the features of a node of a logical form.
    pub fields: Fields,
    /// The children, as written.
    pub children: Vec<Tree>,
}

impl Tree {
    /// A tree without key or fields.
    pub fn new(kind: Kind, label: impl Into<String>, children: Vec<Tree>) -> Self {
        Self { kind, key: None, label: label.into(), fields: Fields::new(), children }
    }

    /// `label(children)`.
    pub fn node(label: impl Into<String>, children: Vec<Tree>) -> Self {
        Self::new(Kind::Node, label, children)
    }

    /// A value.
    pub fn value(spelling: impl Into<String>) -> Self {
        Self::new(Kind::Value, spelling, Vec::new())
    }

    /// `[children]`.
    pub fn list(children: Vec<Tree>) -> Self {
        Self::new(Kind::List, "", children)
    }

    /// `{children}`.
    pub fn group(children: Vec<Tree>) -> Self {
        Self::new(Kind::Group, "", children)
    }

    /// This tree under the given key.
    #[must_use]
    pub fn with_key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(key.into());
        self
    }

    /// This tree with one more field.
    #[must_use]
    pub fn with_field(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.fields.push((name.into(), value.into()));
        self
    }

    /// The first field of this name.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// This node and all below it, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = &Tree> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children.iter().rev());
            Some(next)
        })
    }
}
