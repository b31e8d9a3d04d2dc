//! Finishes OpenCCG trees: each node gets an id of its own, and each reference the id of the node that it names.

use sentplan_tree::{Kind, field};

use super::FormError;
use super::read::Node;

/// The name that a wording gave a node, and that node's id.
type Marks = Vec<(String, String)>;

pub(super) fn resolve(root: &mut Node) -> Result<(), FormError> {
    let mut count = 0;
    for sentence in &mut root.children {
        let mut marks = Marks::new();
        number(sentence, &mut count, &mut marks);
        point(sentence, &marks, &mut Marks::new())?;
    }
    Ok(())
}

fn number(node: &mut Node, count: &mut usize, marks: &mut Marks) {
    if node.tree.kind == Kind::Node {
        *count += 1;
        let id = format!("n{count}");
        marks.extend(node.tree.field(field::ID).map(|name| (name.to_owned(), id.clone())));
        node.set(field::ID, id);
        // A predicate is one token.
        node.tree.label = node.tree.label.replace(' ', "_");
    }
    node.children.iter_mut().for_each(|child| number(child, count, marks));
}

/// A reference takes the nearest node above it with its name, or else the first in the sentence.
fn point(node: &mut Node, marks: &Marks, above: &mut Marks) -> Result<(), FormError> {
    if node.tree.kind == Kind::Reference {
        let label = &node.tree.label;
        let Some((_, id)) = above.iter().rev().chain(marks).find(|(name, _)| name == label) else {
            let cause = format!("`@{label}` points at nothing: its sentence has no node with `#{label}`");
            return Err(FormError { offset: node.offset, cause });
        };
        node.tree.label = id.clone();
    }
    let depth = above.len();
    above.extend(marks.iter().find(|(_, id)| node.tree.field(field::ID) == Some(id)).cloned());
    node.children.iter_mut().try_for_each(|child| point(child, marks, above))?;
    above.truncate(depth);
    Ok(())
}
