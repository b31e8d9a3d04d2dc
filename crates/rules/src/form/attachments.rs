//! Builds dependency trees over a finished text, from a rule file's `[attachments]`.

use std::ops::Range;

use indexmap::IndexMap;
use sentplan_tree::{Dialect, Kind, Tree, field};
use unicode_segmentation::UnicodeSegmentation;

use super::Form;
use super::read::Node;

/// How words hang in a dependency tree.
///
/// A key is a word in brackets, in lower case, with or without its neighbours. `*` is any word, `0` any figure, and `|` the
/// edge of the text. A value is the word's relation, then where its head is (`>` later, `<` earlier, `^` nowhere), then
/// the head's relation.
///
/// ```toml
/// [attachments]
/// "[is]" = "ROOT ^"
/// "which [is]" = "relcl < attr"
/// "[*] is" = "nsubj > ROOT"
/// ```
#[derive(Clone, Debug, Default)]
pub struct Attachments(IndexMap<String, String>);

/// A word with its attachment, taken apart.
struct Attached<'a> {
    bytes: Range<usize>,
    relation: &'a str,
    side: &'a str,
    head: &'a str,
}

impl Attachments {
    /// From the table of a rule file.
    pub fn new(table: &IndexMap<String, String>) -> Self {
        Self(table.clone())
    }

    /// Each word of a text, with the keys that could attach it. The first that the table has counts.
    pub fn keys(text: &str) -> Vec<(Range<usize>, [String; 8])> {
        let words: Vec<_> = text.split_word_bound_indices().filter(|(_, word)| !word.trim().is_empty()).collect();
        let spelling = |at: usize| match words.get(at) {
            None => "|".to_owned(),
            Some((_, word)) if word.starts_with(char::is_numeric) => "0".to_owned(),
            Some((_, word)) => word.to_lowercase(),
        };
        let keys = |(at, &(start, written)): (usize, &(usize, &str))| {
            let [before, word, after] = [at.wrapping_sub(1), at, at + 1].map(spelling);
            let keys = [
                format!("{before} [{word}] {after}"),
                format!("{before} [{word}]"),
                format!("[{word}] {after}"),
                format!("[{word}]"),
                format!("{before} [*] {after}"),
                format!("[*] {after}"),
                format!("{before} [*]"),
                "[*]".to_owned(),
            ];
            (start..start + written.len(), keys)
        };
        words.iter().enumerate().map(keys).collect()
    }

    /// One projective tree for each sentence, whose words in order are the text.
    pub fn parse(&self, text: &str) -> Form {
        let attach = |(bytes, keys): (Range<usize>, [String; 8])| {
            let mut parts = keys.iter().find_map(|key| self.0.get(key)).into_iter().flat_map(|it| it.split(' '));
            let [relation, side, head] = ["dep", "<", ""].map(|otherwise| parts.next().unwrap_or(otherwise));
            Attached { bytes, relation, side, head }
        };
        let words: Vec<Attached> = Self::keys(text).into_iter().map(attach).collect();
        let mut root = Node::new(Kind::List, String::new(), 0);
        let mut rest = &words[..];
        for (start, sentence) in text.split_sentence_bound_indices() {
            let (own, later) = rest.split_at(rest.partition_point(|word| word.bytes.start < start + sentence.len()));
            rest = later;
            if !own.is_empty() {
                let head = own.iter().position(|word| word.side == "^").unwrap_or(0);
                root.children.push(tree(text, own, head, 1));
            }
        }
        let offsets = root.offsets();
        let logical_form = sentplan_tree::LogicalForm::new(Dialect::Dependency, root.into_tree().children);
        Form { logical_form, text: Some(text.to_owned()), offsets }
    }
}

/// The tree of a stretch of words. Dependents are only looked for inside it, so the tree reads in order.
fn tree(text: &str, words: &[Attached], head: usize, depth: usize) -> Node {
    let Attached { bytes, relation, .. } = &words[head];
    let mut node = Node::new(Kind::Node, text[bytes.clone()].to_owned(), bytes.start);
    node.tree.key = Some((*relation).to_owned());
    if text[..bytes.start].ends_with(|before: char| !before.is_whitespace()) {
        node.set(field::GLUED, String::new());
    }
    for (side, stretch) in [(">", &words[..head]), ("<", &words[head + 1..])] {
        if side == "<" && words.len() > 1 {
            node.children.push(Node::new(Kind::Head, String::new(), bytes.start));
        }
        let depends = |word: &Attached| depth + 3 >= Tree::MAX_DEPTH || (word.side == side && word.head == *relation);
        let looks_back = |word: &Attached| word.side != ">";
        let mut dependents: Vec<usize> = (0..stretch.len()).filter(|&word| depends(&stretch[word])).collect();
        if dependents.is_empty() && !stretch.is_empty() {
            dependents.push(stretch.iter().position(looks_back).unwrap_or(stretch.len() - 1));
        }
        let mut start = 0;
        for (index, &dependent) in dependents.iter().enumerate() {
            // Words whose head is later belong with the next dependent.
            let end = dependents.get(index + 1).map_or(stretch.len(), |&next| {
                dependent + 1 + stretch[dependent + 1..next].iter().rposition(looks_back).map_or(0, |last| last + 1)
            });
            node.children.push(tree(text, &stretch[start..end], dependent - start, depth + 1));
            start = end;
        }
    }
    node
}
