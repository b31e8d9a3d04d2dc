//! Which nodes of a logical form could stand for which values of its plan. Ids are only read to follow references.

use sentplan_tree::{Entities, Example, Kind, Tree, field};

use super::preorder::Preorder;

/// How a node stands for a part of the plan.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Manner<'a> {
    /// Its predicate is the value, or one of the value's fields, with perhaps a suffix such as `-np`.
    Named { field: Option<&'a str>, suffix: &'a str },
    /// Its predicate is a class of the value, or of all the values of a list.
    Described { class: &'a str, spelled: &'a str, suffix: &'a str },
    /// It is a pronoun, or a reference to another node.
    Unnamed,
    /// Its predicate goes with the label of a fact or a relation.
    Cue,
}

#[derive(Clone, Debug)]
pub(super) struct Mention<'a> {
    /// A node of the plan.
    pub item: usize,
    /// A node of the logical form.
    pub node: usize,
    pub manner: Manner<'a>,
}

/// An example's plan and logical form, side by side.
#[derive(Debug)]
pub(super) struct Pair<'a> {
    pub plan: Preorder<'a>,
    pub form: Preorder<'a>,
    entities: &'a Entities,
    /// All that the spellings allow.
    pub mentions: Vec<Mention<'a>>,
}

impl Manner<'_> {
    /// Whether a slot writes the node's predicate.
    pub fn is_slot(&self) -> bool {
        matches!(self, Self::Named { .. } | Self::Described { .. })
    }
}

impl<'a> Pair<'a> {
    pub fn new(example: &'a Example, form: &'a Tree, entities: &'a Entities) -> Self {
        let (plan, form) = (Preorder::new(&example.plan), Preorder::new(form));
        let mut pair = Self { plan, form, entities, mentions: Vec::new() };
        let mention = |item: usize, node: usize| {
            let manner = match pair.form.target(node) {
                Some(target) => pair.manner(item, pair.form[target]).map(|_| Manner::Unnamed),
                None => pair.manner(item, pair.form[node]),
            };
            Some(Mention { item, node, manner: manner? })
        };
        let mentions = pair.values().flat_map(|item| pair.form.all().filter_map(move |node| mention(item, node)));
        pair.mentions = mentions.collect();
        pair
    }

    /// The values of the plan, and its lists of values.
    pub fn values(&self) -> impl Iterator<Item = usize> + Clone {
        self.plan.all().filter(|&item| self.is_value(item))
    }

    pub fn is_value(&self, item: usize) -> bool {
        self.plan[item].kind == Kind::Value || self.is_list(item)
    }

    pub fn is_list(&self, item: usize) -> bool {
        let Tree { kind, children, .. } = self.plan[item];
        item > 0 && *kind == Kind::List && !children.is_empty() && children.iter().all(|it| it.kind == Kind::Value)
    }

    pub fn is_member(&self, item: usize) -> bool {
        self.plan.parent(item).is_some_and(|list| self.is_list(list))
    }

    pub fn are_equal(&self, a: usize, b: usize) -> bool {
        let spellings = |item| self.plan.subtree(item).map(|node| &self.plan[node].label);
        self.is_value(a) && self.is_value(b) && spellings(a).eq(spellings(b))
    }

    /// A value's own fields, and then those of its entity.
    pub fn fields(&self, item: usize) -> impl Iterator<Item = (&'a str, &'a str)> + Clone + use<'a> {
        let value: &'a Tree = self.plan[item];
        let fields = value.fields.iter().chain(self.entities.get(&value.label).into_iter().flatten());
        fields.filter(|(name, _)| !name.starts_with('$')).map(|(name, text)| (&**name, &**text))
    }

    pub fn field(&self, item: usize, name: &str) -> Option<&'a str> {
        self.fields(item).find(|field| field.0 == name).map(|field| field.1)
    }

    /// The classes of a value, or those that all of a list's values have, nearest first.
    pub fn classes(&self, item: usize) -> Vec<&'a str> {
        let of = |value| self.fields(value).filter(|field| field.0 == field::CLASS).map(|field| field.1);
        let mut values = self.plan.subtree(item).filter(|&value| self.plan[value].kind == Kind::Value);
        let first = values.next().into_iter().flat_map(of);
        first.filter(|class| values.clone().all(|value| of(value).any(|other| other == *class))).collect()
    }

    fn manner(&self, item: usize, node: &'a Tree) -> Option<Manner<'a>> {
        if node.kind != Kind::Node {
            return None;
        }
        // A predicate may add a suffix, which starts with a sign.
        let suffix_after = |text: &str| {
            let suffix = node.label.strip_prefix(&text.replace(' ', "_")).filter(|_| !text.is_empty())?;
            let is_suffix = suffix.strip_prefix(['-', '.']).is_some_and(|rest| rest.chars().all(char::is_alphanumeric));
            (suffix.is_empty() || (is_suffix && !text.ends_with(char::is_numeric))).then_some(suffix)
        };
        let shown = self.field(item, field::TEXT).unwrap_or(&self.plan[item].label);
        let is_name =
            |(name, _): &(&str, &str)| ![field::TEXT, field::CLASS, field::GENDER, field::NUMBER].contains(name);
        let names = self.fields(item).filter(is_name).map(|(name, text)| (Some(name), text));
        let copies =
            std::iter::once((None, shown)).chain(names).filter_map(|(field, text)| Some((field, suffix_after(text)?)));
        if let Some((field, suffix)) = copies.min_by_key(|(_, suffix)| suffix.len()) {
            return Some(Manner::Named { field, suffix });
        }

        // A class is said of a whole list. A node of another type only shares a class's spelling, as a verb may.
        let classes = if self.is_member(item) { Vec::new() } else { self.classes(item) };
        let semantic_type = node.field(field::TYPE);
        if semantic_type.is_some_and(|it| !classes.contains(&it)) {
            return None;
        }
        let described =
            |&class: &&'a str| Some(Manner::Described { class, spelled: class, suffix: suffix_after(class)? });
        classes.iter().find_map(described).or_else(|| {
            let class = *classes.first().filter(|&&class| semantic_type == Some(class))?;
            // The predicate may be another form of the class's name, such as its singular.
            let (spelled, suffix) = node.label.split_at(node.label.rfind(['-', '.']).unwrap_or(node.label.len()));
            let is_form = 4 * strsim::levenshtein(spelled, class) < class.chars().count();
            Some(if is_form { Manner::Described { class, spelled, suffix } } else { Manner::Unnamed })
        })
    }
}
