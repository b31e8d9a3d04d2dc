//! Writes the JSON form: plainly where that reads back as the same tree, and with reserved members elsewhere.

use std::collections::HashSet;

use super::RESERVED;
use crate::{CellKind, Kind, Tree};

impl Tree {
    /// The JSON form, on one line. [`Tree::from_json`] reads a plan back as it was.
    ///
    /// Only typed numbers and flags are not strings, so that no other JSON library respells the rest. What only logical
    /// forms have (`$reference`, `$head`, `$label`, fields on nodes) is written too, but is not read back as a plan.
    pub fn to_json(&self) -> String {
        if self.kind != Kind::List || self.key.is_some() {
            return item(self);
        }
        // At the top, a member that holds objects would read back as a node.
        let is_value = |tree: &Tree| tree.kind == Kind::Value;
        let is_flat = |tree: &Tree| is_value(tree) || tree.kind == Kind::List && tree.children.iter().all(is_value);
        match self.children.as_slice() {
            [only] if only.kind == Kind::Node && only.key.is_none() => item(only),
            children if children.iter().all(is_flat) => arguments(children).unwrap_or_else(|| items(children)),
            children => items(children),
        }
    }
}

fn items(trees: &[Tree]) -> String {
    array(trees.iter().map(item))
}

/// A tree in an array.
fn item(tree: &Tree) -> String {
    if tree.key.is_some() {
        return explicit(tree, tree.key.as_deref());
    }
    match tree.kind {
        Kind::Node if is_plain_node(tree) => object([node_member(tree)]),
        Kind::Group
            if is_bare(tree)
                && tree.children.len() > 1
                && tree.children.iter().all(is_plain_node)
                && are_plain_names(tree.children.iter().map(|child| Some(child.label.as_str()))) =>
        {
            object(tree.children.iter().map(node_member))
        }
        Kind::Group => explicit(tree, None),
        _ => argument(tree),
    }
}

/// Whether a node can be written as the member `"label": children`.
fn is_plain_node(tree: &Tree) -> bool {
    let is_bare_object = |child: &Tree| child.key.is_none() && matches!(child.kind, Kind::Node | Kind::Group);
    (tree.kind, &tree.key) == (Kind::Node, &None)
        && tree.fields.is_empty()
        && !tree.label.starts_with(RESERVED)
        && (have_plain_keys(&tree.children) || tree.children.iter().all(is_bare_object))
}

fn node_member(node: &Tree) -> (&str, String) {
    (&node.label, arguments(&node.children).unwrap_or_else(|| items(&node.children)))
}

/// Keyed trees as an object, if their keys allow it.
fn arguments(trees: &[Tree]) -> Option<String> {
    have_plain_keys(trees).then(|| object(trees.iter().filter_map(|tree| Some((tree.key.as_deref()?, argument(tree))))))
}

/// A tree without its key.
fn argument(tree: &Tree) -> String {
    let is_only_typed = |kind| tree.fields.len() == 1 && tree.children.is_empty() && tree.cell_kind() == Some(kind);
    match tree.kind {
        Kind::Value if is_only_typed(CellKind::Number) && is_plain_number(&tree.label) => tree.label.clone(),
        Kind::Value if is_only_typed(CellKind::Flag) && matches!(&*tree.label, "yes" | "no") => {
            (tree.label == "yes").to_string()
        }
        Kind::Value if tree.fields.is_empty() && tree.children.is_empty() => string(&tree.label),
        Kind::List if is_bare(tree) => items(&tree.children),
        Kind::Group if is_bare(tree) => arguments(&tree.children).unwrap_or_else(|| explicit(tree, None)),
        _ => explicit(tree, None),
    }
}

fn explicit(tree: &Tree, key: Option<&str>) -> String {
    let mut members = Vec::from_iter(key.map(|key| ("$key", string(key))));
    let name = match tree.kind {
        Kind::Node => "$node",
        Kind::Value => "$value",
        Kind::List => "$list",
        Kind::Group => "$group",
        Kind::Reference => "$reference",
        Kind::Head => "$head",
    };
    if matches!(tree.kind, Kind::List | Kind::Group) {
        members.push((name, items(&tree.children)));
        members.extend((!tree.label.is_empty()).then(|| ("$label", string(&tree.label))));
    } else {
        members.push((name, string(&tree.label)));
        members.extend((!tree.children.is_empty()).then(|| ("$children", items(&tree.children))));
    }
    if are_plain_names(tree.fields.iter().map(|(name, _)| Some(name.as_str()))) {
        members.extend(tree.fields.iter().map(|(name, value)| (name.as_str(), string(value))));
    } else {
        members.push(("$fields", array(tree.fields.iter().map(|(name, value)| array([string(name), string(value)])))));
    }
    object(members)
}

/// Whether JSON reads this as a number with the same spelling.
fn is_plain_number(spelling: &str) -> bool {
    spelling.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte))
        && spelling.parse::<serde_json::Number>().is_ok()
}

fn is_bare(collection: &Tree) -> bool {
    collection.label.is_empty() && collection.fields.is_empty()
}

fn have_plain_keys(trees: &[Tree]) -> bool {
    are_plain_names(trees.iter().map(|tree| tree.key.as_deref()))
}

/// Whether these can name the members of one object. Most JSON libraries keep only one of a repeated name.
fn are_plain_names<'a>(mut names: impl Iterator<Item = Option<&'a str>>) -> bool {
    let mut seen = HashSet::new();
    names.all(|name| name.is_some_and(|name| !name.starts_with(RESERVED) && seen.insert(name)))
}

fn object<'a>(members: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let members: Vec<_> = members.into_iter().map(|(name, value)| format!("{}:{value}", string(name))).collect();
    format!("{{{}}}", members.join(","))
}

fn array(elements: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(elements).join(","))
}

fn string(text: &str) -> String {
    crate::escape_controls(serde_json::Value::from(text).to_string())
}
