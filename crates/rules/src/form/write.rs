//! Writes a whole logical form in the notation.

use sentplan_tree::{Kind, LogicalForm, Tree, field};

use super::name;

/// A logical form as [`read`](super::read) reads it. A wording must still have its braces doubled.
pub fn write(form: &LogicalForm) -> String {
    let sentence = |root: &Tree| {
        let references = root.descendants().filter(|node| node.kind == Kind::Reference);
        node(root, &references.map(|reference| &*reference.label).collect::<Vec<_>>())
    };
    form.tree.children.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// `targets` are the ids that the sentence refers to.
fn node(tree: &Tree, targets: &[&str]) -> String {
    let mut written = tree.key.as_deref().map_or(String::new(), |key| format!("{}=", name(key)));
    let label = name(&tree.label);
    written += &match tree.kind {
        Kind::Head => "^".to_owned(),
        Kind::Reference => format!("@{label}"),
        Kind::Group => format!("<{label}>"),
        _ if tree.field(field::GLUED).is_some() => format!("~{label}"),
        _ => label.into_owned(),
    };
    written.extend(tree.field(field::TYPE).map(|it| format!(":{}", name(it))));
    written.extend(tree.field(field::ID).filter(|id| targets.contains(id)).map(|id| format!("#{}", name(id))));
    let features = tree.fields.iter().filter(|(key, _)| ![field::ID, field::TYPE, field::GLUED].contains(&&**key));
    let features: Vec<_> = features.map(|(key, value)| format!("{}={}", name(key), name(value))).collect();
    let children: Vec<_> = tree.children.iter().map(|child| node(child, targets)).collect();
    for (open, items, close) in [('[', features, ']'), ('(', children, ')')] {
        written.extend((!items.is_empty()).then(|| format!("{open}{}{close}", items.join(", "))));
    }
    written
}
