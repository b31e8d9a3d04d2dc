//! Reads the words of a dependency tree in order.

use std::ops::Range;

use sentplan_tree::{Kind, LogicalForm, Tree, field};

/// A word of a dependency tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// Where it is in the text.
    pub bytes: Range<usize>,
    /// How it hangs in the tree, as [`Attachments`](super::Attachments) describes.
    pub attachment: String,
}

/// The text of dependency trees, and its words.
pub fn words(form: &LogicalForm) -> (String, Vec<Word>) {
    let mut found = Default::default();
    for sentence in &form.tree.children {
        read_out(sentence, "^", &mut found);
    }
    found
}

/// `head` is the side on which the word's head stands, with that head's relation.
fn read_out(tree: &Tree, head: &str, found: &mut (String, Vec<Word>)) {
    let relation = tree.key.as_deref().unwrap_or("dep");
    let place = tree.children.iter().position(|child| child.kind == Kind::Head).unwrap_or(0);
    let (before, after) = tree.children.split_at(place);
    before.iter().for_each(|child| read_out(child, &format!("> {relation}"), found));

    let (text, words) = found;
    text.extend((!text.is_empty() && tree.field(field::GLUED).is_none()).then_some(' '));
    let bytes = text.len()..text.len() + tree.label.len();
    text.push_str(&tree.label);
    words.push(Word { bytes, attachment: format!("{relation} {head}") });

    for child in after.iter().filter(|child| child.kind != Kind::Head) {
        read_out(child, &format!("< {relation}"), found);
    }
}
