//! What belongs to a name, and not to the wording around it: its article and its case.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use sentplan_rules::{Locale, Wording};

use super::articles::Article;
use super::columns::Columns;
use super::outline::CellId;
use super::reading::{Reading, Word};
use super::statistics::Counter;
use super::stretches::Stretch;
use crate::align::{Slot, Term};

/// The rule that writes a name with its article, if it takes one.
pub(super) const NAME: &str = "Name";
/// How many times as often a common noun has a small letter as a capital.
const MOSTLY_SMALL: f64 = 15.0;
/// The weight of a name that the text has had already. It favours the ways of joining facts that need no second mention.
const NAMED_AGAIN: f64 = 0.1;

/// Moves what depends on a name from the wordings to the rule [`NAME`], and returns that rule's wordings: the article of
/// "the United States", and the small letter of "fast food" where the plans have `Fast food`.
pub(super) fn separate_names(columns: &Columns, readings: &mut [Reading]) -> Vec<Wording> {
    let (article, small) = (Article::learn(columns, readings), small_names(readings));
    let mut wordings = Vec::new();
    let mut add = |say: String, listed: Option<String>, weight: f64| {
        let wording = |tests: Vec<String>, weight| {
            let when = (!tests.is_empty()).then(|| tests.join(" and "));
            Wording {
                plan: Some("name".into()),
                say: say.clone(),
                when,
                weight,
                doubt: Some(0.0),
                ..Wording::default()
            }
        };
        if article.is_some() {
            wordings.push(wording(listed.iter().cloned().chain(["name is not mentioned".into()]).collect(), weight));
        }
        let weight = if article.is_some() { (1000.0 * NAMED_AGAIN * weight).round() / 1000.0 } else { weight };
        wordings.push(wording(Vec::from_iter(listed), weight));
    };
    article.iter().for_each(|it| add(format!("{} {{name}}", it.word), Some(it.test.clone()), 1.0));
    let literals = Vec::from_iter(small.iter().map(|(_, literal)| &**literal).collect::<BTreeSet<_>>());
    if !literals.is_empty() {
        add("{name|uncap}".into(), Some(format!("name in [{}]", literals.join(", "))), 0.99);
    }
    add("{name}".into(), None, 0.98);
    let common_nouns = common_nouns(columns, readings);
    for reading in readings {
        for at in (0..reading.words.len()).rev() {
            let Some((word, cell)) = reading.words.get(at).and_then(|word| Some((word, copied_text(reading, word)?)))
            else {
                continue;
            };
            // The article of a value that facts are not about stays in its wording, so the value must not bring another.
            let has_article = at > 0 && article.as_ref().is_some_and(|it| it.word == reading.words[at - 1].plain);
            let article = article.as_ref().filter(|_| columns.is_referent(reading, cell)).map(|it| &it.word);
            let has_indefinite = at > 0 && matches!(&*reading.words[at - 1].plain, "a" | "an");
            // What a fact is about is a name, though a writer may have "a" before one that names a kind of thing.
            let is_subject = reading.outline.parts[reading.outline.cells[cell].part].cells[0] == cell;
            let is_indefinite = has_indefinite && !is_subject;
            if article.is_some() && is_attribute(reading, at) {
                continue;
            }
            let is_affected = (article.is_some() && !is_indefinite)
                || article.is_none()
                    && !has_article
                    && small.iter().any(|(name, _)| *name == reading.outline.cells[cell].name);
            let is_common = common_nouns.contains(&place(columns, reading, cell));
            let Some(slot) = word.token.slot().filter(|_| is_affected || is_common) else { continue };
            let expression =
                if is_common { format!("{}|uncap", slot.expression) } else { format!("{NAME}({})", slot.expression) };
            let slot = Slot { expression, ..slot.clone() };
            reading.words[at].token.term = Term::Slot(slot.into());
            if at > 0 && !is_common && article.is_some() && (has_article || has_indefinite) {
                take_in_article(&mut reading.words, at);
            }
        }
    }
    wordings
}

/// Whether a name stands before the last word of its stretch, and after another. An article there is that word's, as in "from
/// the Elm region".
pub(super) fn is_attribute(reading: &Reading, at: usize) -> bool {
    let is_there = |stretch: &Stretch| stretch.words.start + 1 < at && stretch.words.end == at + 2;
    reading.stretches.iter().any(is_there) && reading.words.get(at + 1).is_some_and(Word::is_wording)
}

/// A cell's name, with its label if the column holds all kinds of things that facts are about.
fn place(columns: &Columns, reading: &Reading, cell: CellId) -> (Option<String>, String) {
    let label = columns.is_referent(reading, cell).then(|| reading.outline.label_of(cell).to_owned());
    (label, reading.outline.cells[cell].name.clone())
}

/// The [places](place) whose values lose their capital inside a sentence. Writers of many kinds of things often copy a capital
/// where it does not belong, and hardly ever drop one that does, so there less is needed.
fn common_nouns(columns: &Columns, readings: &[Reading]) -> FxHashSet<(Option<String>, String)> {
    let (mut written, mut capitalised) = (Counter::default(), FxHashSet::default());
    // Where the plans have "French" among "art" and "music", the texts only copy.
    let mut kept = Counter::default();
    for reading in readings {
        for (at, word) in reading.words.iter().enumerate() {
            let Some(cell) = copied_text(reading, word) else { continue };
            let has_capital = reading.entry.text()[word.token.bytes.clone()].starts_with(char::is_uppercase);
            let is_word = reading.outline.cells[cell].shown().is_some_and(|it| it.starts_with(char::is_alphabetic));
            written
                .extend((is_word && !reading.opens_sentence(at)).then(|| (place(columns, reading, cell), has_capital)));
            let is_capitalised =
                reading.outline.cells[cell].shown().is_some_and(|it| it.starts_with(char::is_uppercase));
            capitalised.extend(is_capitalised.then(|| place(columns, reading, cell)));
            let is_telling = is_capitalised && !reading.opens_sentence(at);
            kept.extend(is_telling.then(|| (place(columns, reading, cell), has_capital)));
        }
    }
    capitalised.retain(|place| {
        let [small, large] = [false, true].map(|has_capital| written.get(&(place.clone(), has_capital)));
        small > if place.0.is_some() { 2.0 } else { MOSTLY_SMALL } * (large + 1.0)
            && kept.get(&(place.clone(), false)) >= kept.get(&(place.clone(), true))
    });
    capitalised
}

/// The capitalised values that are mostly written without a capital inside sentences, each with its cell's name.
fn small_names(readings: &[Reading]) -> BTreeSet<(String, String)> {
    let (mut written, mut capitalised) = (Counter::default(), BTreeSet::new());
    for reading in readings {
        for (at, word) in reading.words.iter().enumerate() {
            let Some(cell) = copied_text(reading, word) else { continue };
            let (own, is_small) = (
                &reading.outline.cells[cell],
                reading.entry.text()[word.token.bytes.clone()].starts_with(char::is_lowercase),
            );
            written.extend((!reading.opens_sentence(at)).then(|| (own.value.to_lowercase(), is_small)));
            if own
                .shown()
                .is_some_and(|it| it.starts_with(char::is_uppercase) && !it.chars().skip(1).any(char::is_uppercase))
            {
                capitalised.insert((&own.name, own.value.to_lowercase(), reading.values[cell].literal()));
            }
        }
    }
    let is_small = |value: &String| written.get(&(value.clone(), true)) > written.get(&(value.clone(), false));
    capitalised
        .into_iter()
        .filter(|(_, value, _)| is_small(value))
        .map(|(name, _, literal)| (name.clone(), literal))
        .collect()
}

/// The cell of which a word is a plain copy, if that is a text with letters.
pub(super) fn copied_text(reading: &Reading, word: &Word) -> Option<CellId> {
    let (cell, slot) = word.cell.zip(word.token.slot())?;
    let is_text = reading.values[cell].as_text().is_some_and(|text| text.contains(char::is_alphabetic));
    (is_text && slot.expression == reading.outline.cells[cell].name).then_some(cell)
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

/// Gives each English "a" or "an" before a plain word the form that the word needs. Among many writers, some have "a average".
pub(super) fn correct_indefinite_articles(wording: &mut Wording, locale: &Locale) {
    let mut words: Vec<_> = wording.say.split(' ').collect();
    for at in 1..words.len() {
        let is_plain = words[at].len() > 1 && words[at].chars().all(char::is_lowercase);
        if is_plain && matches!(words[at - 1], "a" | "an") {
            words[at - 1] = if locale.vowel_first(words[at]) { "an" } else { "a" };
        }
    }
    wording.say = words.join(" ");
}

/// Removes the word before `at`, and gives its place in the text to the one at `at`.
fn take_in_article(words: &mut Vec<Word>, at: usize) {
    let article = words.remove(at - 1);
    words[at - 1].token.space = article.token.space;
}
