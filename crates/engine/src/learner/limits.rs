//! How large an example may be.

use sentplan_tree::{Example, Tree};

/// The most nodes in a logical form.
const MAX_FORM_NODES: usize = 4096;
/// The most nodes in the plan of an example. Aligning compares each with every word.
pub const MAX_EXAMPLE_NODES: usize = 512;
/// The most bytes in the text of an example.
pub const MAX_EXAMPLE_TEXT_BYTES: usize = 16 * 1024;

/// Says why an example is too large to learn from, if it is.
pub(crate) fn check_example(example: &Example) -> Result<(), String> {
    check_tree("example's plan", &example.plan, MAX_EXAMPLE_NODES)?;
    if example.text.as_ref().is_some_and(|text| text.len() > MAX_EXAMPLE_TEXT_BYTES) {
        return Err(format!("the example's text has more than {MAX_EXAMPLE_TEXT_BYTES} bytes: split it"));
    }
    example.logical_form.as_ref().map_or(Ok(()), |form| check_tree("logical form", &form.tree, MAX_FORM_NODES))
}

fn check_tree(what: &str, tree: &Tree, most_nodes: usize) -> Result<(), String> {
    let (mut pending, mut nodes) = (vec![(tree, 0)], 0);
    while let Some((node, depth)) = pending.pop() {
        nodes += 1;
        if nodes > most_nodes {
            return Err(format!("the {what} has more than {most_nodes} nodes: split it"));
        }
        if depth > Tree::MAX_DEPTH {
            return Err(format!("the {what} is more than {} levels deep", Tree::MAX_DEPTH));
        }
        pending.extend(node.children.iter().map(|child| (child, depth + 1)));
    }
    Ok(())
}
