//! What belongs to a name or to the start of a sentence, and not to the wording around it: articles and capitals.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sentplan_rules::{Value, Wording};

use super::columns::Columns;
use super::reading::{Reading, Word};
use super::statistics::Counter;
use crate::align::{Slot, Term};
use crate::corpus::{Corpus, Filter};

/// The rule that writes a name with its article, if it takes one.
pub(super) const NAME: &str = "Name";
/// An article must open sentences before this many different names.
const NAMES_WITH_ARTICLE: usize = 3;

/// Writes the first word of each sentence as it would be written inside one. Returns whether sentences had capitals.
pub(super) fn remove_capitals(corpus: &Corpus, readings: &mut [Reading]) -> bool {
    let (mut inside, mut openings) = (Counter::default(), Counter::default());
    for reading in readings.iter() {
        for (at, word) in reading.words.iter().enumerate() {
            let text = &reading.entry.text()[word.token.bytes.clone()];
            if !reading.opens_sentence(at) {
                inside.add(text.to_owned());
            } else if word.is_wording() {
                openings.add(text.starts_with(char::is_lowercase));
            }
        }
    }
    let uncap = Filter::new("uncap");
    for reading in readings {
        for at in reading.sentences().into_iter().map(|sentence| sentence.start) {
            let Some(word) = reading.words[at].token.word() else { continue };
            let Some(small) = uncap.on_text(word, &corpus.locale) else { continue };
            // "I'm" is written as "I" is.
            let stem = word.split(['\'', '’']).next().unwrap_or_default();
            let is_letter = stem.chars().count() == 1 && inside.get(&stem.to_lowercase()) == 0.0;
            if 3.0 * inside.get(&small) >= inside.get(word) && !is_letter {
                reading.words[at].token.term = Term::Word(small.into());
            }
        }
    }
    openings.get(&false) >= openings.get(&true)
}

/// Moves the article of "the United States" from the wordings to the rule [`NAME`], and returns that rule's wordings.
///
/// An article is a word that is often all that stands before a name at the start of a sentence.
pub(super) fn separate_articles(columns: &Columns, readings: &mut [Reading]) -> Vec<Wording> {
    let mut opened: FxHashMap<Arc<str>, BTreeSet<&str>> = FxHashMap::default();
    for reading in readings.iter() {
        for stretch in reading.stretches.iter().filter(|it| it.opens_sentence && it.words.len() > 2) {
            let [word, name, ..] = &reading.words[stretch.words.clone()] else { continue };
            if word.is_wording() && is_name(columns, reading, name) {
                opened.entry(word.plain.clone()).or_default().extend(reading.copied(name));
            }
        }
    }
    let article = opened.into_iter().map(|(word, names)| (names.len(), word)).max();
    let Some((_, article)) = article.filter(|(names, _)| *names >= NAMES_WITH_ARTICLE) else { return Vec::new() };
    let (mut uses, mut with_article) = (Counter::default(), Counter::default());
    for reading in readings.iter() {
        for (at, word) in reading.words.iter().enumerate().filter(|(_, word)| is_name(columns, reading, word)) {
            let value = word.cell.map(|cell| reading.values[cell].clone());
            with_article.extend(value.clone().filter(|_| at > 0 && reading.words[at - 1].plain == article));
            uses.extend(value);
        }
    }
    let has_own = |value: &Value| value.to_string().to_lowercase().split([' ', '_']).next() == Some(&article);
    let takes_it =
        |(value, &count): (&Value, &f64)| (2.0 * count > uses.get(value) && !has_own(value)).then(|| value.literal());
    let names: BTreeSet<_> = with_article.0.iter().filter_map(takes_it).collect();
    // A word that comes before all names alike, or before none as a rule, is part of the wordings.
    if names.is_empty() || names.len() == uses.0.len() {
        return Vec::new();
    }
    for reading in readings {
        for at in (0..reading.words.len()).rev() {
            let word = reading.words.get(at).filter(|word| is_name(columns, reading, word));
            let Some(slot) = word.and_then(|word| word.token.slot()) else { continue };
            let slot = Slot { expression: format!("{NAME}({})", slot.expression), ..slot.clone() };
            reading.words[at].token.term = Term::Slot(slot.into());
            if at > 0 && reading.words[at - 1].plain == article {
                take_in_article(&mut reading.words, at);
            }
        }
    }
    let names = Vec::from_iter(names).join(", ");
    let wording = |say: String, when, weight| Wording {
        plan: Some("name".into()),
        say,
        when,
        weight,
        doubt: Some(0.0),
        ..Wording::default()
    };
    vec![
        wording(format!("{article} {{name}}"), Some(format!("name in [{names}]")), 1.0),
        wording("{name}".into(), None, 0.9),
    ]
}

/// Whether a word is a plain copy of a text that the examples refer back to.
fn is_name(columns: &Columns, reading: &Reading, word: &Word) -> bool {
    word.cell.zip(word.token.slot()).is_some_and(|(cell, slot)| {
        let is_text = reading.values[cell].as_text().is_some_and(|text| text.contains(char::is_alphabetic));
        is_text && columns.is_referent(reading, cell) && slot.expression == reading.outline.cells[cell].name
    })
}

/// Makes the "a" or "an" before an English slot part of it, so that it suits whatever value is written there.
pub(super) fn attach_indefinite_articles(reading: &mut Reading) {
    for at in (1..reading.words.len()).rev() {
        let is_article = matches!(&*reading.words[at - 1].plain, "a" | "an");
        if let Some(slot) = reading.words.get(at).and_then(|word| word.token.slot()).filter(|_| is_article) {
            let slot = Slot { expression: format!("{}|a", slot.expression), ..slot.clone() };
            reading.words[at].token.term = Term::Slot(slot.into());
            take_in_article(&mut reading.words, at);
        }
    }
    for word in
        reading.words.iter_mut().filter(|word| word.token.slot().is_some_and(|it| it.expression.ends_with("|a")))
    {
        word.plain = format!("a\u{a0}{}", word.plain).into();
    }
}

/// Removes the word before `at`, and gives its place in the text to the one at `at`.
fn take_in_article(words: &mut Vec<Word>, at: usize) {
    let article = words.remove(at - 1);
    words[at - 1].token.space = article.token.space;
}
