//! Endings and prepositions that texts give to values. One counts only if several values take it, so "Ash" is not found
//! in "Ashen".

use std::collections::{BTreeMap, BTreeSet};

use sentplan_rules::Value;

use crate::corpus::{ColumnId, Corpus};

const LONGEST_CHANGE: usize = 3;
const SHORTEST_STEM: usize = 3;

/// The letters that follow a place in a text.
pub(super) fn rest_of_word(text: &str, at: usize) -> &str {
    let rest = &text[at..];
    &rest[..rest.find(|letter: char| !letter.is_alphabetic()).unwrap_or(rest.len())]
}

/// Filters such as `ending('a', 'e')`, for the values of a column whose last letters the texts replace.
pub(super) fn changes(corpus: &Corpus, column: ColumnId) -> Vec<String> {
    let mut changes: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    for table in &corpus.tables {
        for row in &table.rows {
            let text = corpus.entries[row.entry].text();
            let Some(value) = row.value(column).and_then(|it| it.as_text()).filter(|it| !text.contains(it)) else {
                continue;
            };
            let cuts = value.char_indices().rev().take(LONGEST_CHANGE).take_while(|(_, letter)| letter.is_lowercase());
            let mut stems =
                cuts.map(|(at, _)| value.split_at(at)).filter(|(stem, _)| stem.chars().count() >= SHORTEST_STEM);
            if let Some((old, at)) = stems.find_map(|(stem, old)| Some((old, text.find(stem)? + stem.len()))) {
                let new = rest_of_word(text, at);
                if new.chars().count() <= LONGEST_CHANGE + 1 {
                    changes.entry((old, new)).or_default().insert(value);
                }
            }
        }
    }
    let shared = changes.into_iter().filter(|(_, values)| values.len() > 1);
    shared.map(|((old, new), _)| format!("ending('{old}', '{new}')")).collect()
}

/// The arguments of `preceded`, if texts repeat a word before the members of a list: "de bronze et d'étain".
pub(super) fn repeated_preposition(corpus: &Corpus, column: ColumnId) -> Option<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, row) in corpus.rows_with(&[column]) {
        let (Some(Value::List(members)), text) = (row.value(column), corpus.entries[row.entry].text()) else {
            continue;
        };
        let before = |member: &Value| text[..text.find(member.as_text()?)?].strip_suffix(' ')?.rsplit(' ').next();
        let words: Vec<_> = members.iter().filter_map(before).collect();
        if words.len() > 1 && words.iter().all(|word| *word == words[0] && word.chars().all(char::is_alphabetic)) {
            *counts.entry(words[0]).or_default() += 1;
        }
    }
    let (word, _) = counts.into_iter().filter(|(_, count)| *count > 1).max_by_key(|(_, count)| *count)?;
    let elided = word.strip_suffix(['e', 'a']).filter(|_| corpus.elides());
    Some(elided.map_or_else(|| format!("'{word} '"), |stem| format!("'{word} ', \"{stem}'\"")))
}
