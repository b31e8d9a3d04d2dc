//! Learns a rule file's `[attachments]` from dependency parses, whose texts are learned like any others.

use indexmap::IndexMap;
use sentplan_rules::form::{Attachments, words};
use sentplan_tree::LogicalForm;

/// A decision list. From the vaguest kind of key to the most exact, a key with a neighbour is kept if it corrects
/// more words than it spoils. Every word is listed alone, since its neighbours may be values that a new text lacks.
pub(crate) fn attachments<'a>(parses: impl Iterator<Item = &'a LogicalForm>) -> IndexMap<String, String> {
    let mut uses = Vec::new();
    for (text, words) in parses.map(words) {
        for (bytes, keys) in Attachments::keys(&text) {
            let word = words.partition_point(|word| word.bytes.end <= bytes.start);
            uses.extend(words.get(word).map(|word| (keys, word.attachment.clone())));
        }
    }
    let mut table: IndexMap<String, String> = IndexMap::new();
    for kind in (0..uses.first().map_or(0, |(keys, _)| keys.len())).rev() {
        let mut counts: IndexMap<&String, (usize, IndexMap<&String, usize>)> = IndexMap::new();
        for (keys, attachment) in &uses {
            let (right, seen) = counts.entry(&keys[kind]).or_default();
            *right += usize::from(keys.iter().find_map(|key| table.get(key)) == Some(attachment));
            *seen.entry(attachment).or_default() += 1;
        }
        for (key, (right, seen)) in counts {
            let best = seen
                .into_iter()
                .rev()
                .max_by_key(|(_, count)| *count)
                .filter(|(_, count)| *count > right || !key.contains(' '));
            table.extend(best.map(|(attachment, _)| (key.clone(), attachment.clone())));
        }
    }
    table
}
