//! A value with its fields.

use sentplan_tree::{Entities, Tree, field};
use serde::{Deserialize, Serialize};

use crate::symbol::{Name, Symbol};

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub spelling: Name,
    /// Inline fields, then those of the entity table that they do not hide.
    pub fields: Vec<(Name, Name)>,
    pub plural: bool,
}

/// What a pronoun or a description must share with the value that it stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Agreement {
    pub gender: Symbol,
    pub number: Symbol,
    /// Whether it is a list of several.
    pub plural: bool,
}

impl Value {
    pub fn new(tree: &Tree, entities: &Entities) -> Self {
        let listed = entities.get(&tree.label).into_iter().flatten().filter(|(name, _)| tree.field(name).is_none());
        let fields = tree.fields.iter().chain(listed).map(|(name, value)| (Name::new(name), Name::new(value)));
        Self { spelling: Name::new(&tree.label), fields: fields.collect(), plural: false }
    }

    /// A list as one value, with the fields that all its members have.
    pub fn shared(members: &[&Value]) -> Self {
        let spellings: Vec<&str> = members.iter().map(|member| &*member.spelling).collect();
        let first = members.first().map_or(&[][..], |member| &member.fields);
        let fields = first.iter().filter(|field| members.iter().all(|member| member.fields.contains(field)));
        Self {
            spelling: Name::new(&spellings.join(", ")),
            fields: fields.cloned().collect(),
            plural: members.len() > 1,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Name> {
        self.fields.iter().find(|(known, _)| &**known == name).map(|(_, value)| value)
    }

    /// How the value is written out.
    pub fn display(&self) -> &Name {
        self.field(field::TEXT).unwrap_or(&self.spelling)
    }

    /// The number that it is, however it is displayed.
    pub fn number(&self) -> Option<f64> {
        self.spelling.replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Its classes, nearest first.
    pub fn classes(&self) -> impl Iterator<Item = &Name> {
        self.fields.iter().filter(|(name, _)| &**name == field::CLASS).map(|(_, class)| class)
    }

    /// The fields that may name the value, such as a short name or an inflected form.
    pub fn other_names(&self) -> impl Iterator<Item = &(Name, Name)> {
        self.fields
            .iter()
            .filter(|(name, _)| ![field::TEXT, field::CLASS, field::GENDER, field::NUMBER].contains(&&**name))
    }

    pub fn agreement(&self) -> Agreement {
        Agreement {
            gender: self.field(field::GENDER).map_or(Symbol::NONE, |gender| gender.symbol),
            number: self.field(field::NUMBER).map_or(Symbol::NONE, |number| number.symbol),
            plural: self.plural,
        }
    }
}
