//! The capitals that belong to the start of a sentence, and not to the wording that stands there.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reading::Reading;
use super::statistics::Counter;
use crate::align::Term;
use crate::corpus::{Corpus, Filter};

/// Writes the first word of each sentence as it would be written inside one. Returns whether sentences had capitals.
pub(super) fn remove(corpus: &Corpus, readings: &mut [Reading]) -> bool {
    let (mut inside, mut openings, marks) = (Counter::default(), Counter::default(), marks_before_capitals(readings));
    for reading in readings.iter() {
        for (at, word) in reading.words.iter().enumerate() {
            let text = &reading.entry.text()[word.token.bytes.clone()];
            if !reading.opens_sentence(at) && !marks.contains_key(&reading.words[at - 1].plain) {
                inside.add(text.to_owned());
            } else if word.is_wording() && reading.opens_sentence(at) {
                openings.add(text.starts_with(char::is_lowercase));
            }
        }
    }
    let uncap = Filter::new("uncap");
    for reading in readings {
        for at in 0..reading.words.len() {
            let is_sure = at.checked_sub(1).and_then(|before| marks.get(&reading.words[before].plain));
            if !reading.opens_sentence(at) && is_sure.is_none() {
                continue;
            }
            reading.words[at].takes_capital = is_sure == Some(&true);
            let Some(word) = reading.words[at].token.word() else { continue };
            let Some(small) = uncap.on_text(word, &corpus.locale) else { continue };
            let keeps_capital = fixed_capital(reading, at).is_some_and(|stem| inside.get(&stem.to_lowercase()) == 0.0);
            if 3.0 * inside.get(&small) >= inside.get(word) && !keeps_capital {
                reading.words[at].token.term = Term::Word(small.into());
            }
        }
    }
    openings.get(&false) >= openings.get(&true)
}

/// The part of a word that may have its capital anywhere: the "I" of "I'm", or a title such as "Dr."
fn fixed_capital<'a>(reading: &'a Reading, at: usize) -> Option<&'a str> {
    let stem = reading.words[at].token.word()?.split(['\'', '’']).next()?;
    let is_title = matches!(reading.words.get(at + 1..at + 3), Some([stop, name]) if stop.is_stop() && name.is_slot())
        && !reading.opens_sentence(at + 2);
    (stem.chars().count() == 1 || is_title).then_some(stem)
}

/// The marks, such as a colon or a bullet, after which a text goes on as a sentence begins. Each comes with whether that is
/// so for values too.
fn marks_before_capitals(readings: &[Reading]) -> FxHashMap<Arc<str>, bool> {
    let words = || {
        readings.iter().flat_map(|reading| reading.words.iter().enumerate().map(move |(at, word)| (reading, at, word)))
    };
    let common: FxHashSet<_> =
        words().filter_map(|(.., word)| word.token.word()).filter(|it| it.starts_with(char::is_lowercase)).collect();
    let is_opening =
        |&(reading, at, _): &_| Reading::opens_sentence(reading, at) && fixed_capital(reading, at).is_none();
    let openings: FxHashSet<_> = words().filter(is_opening).map(|(.., word)| &word.plain).collect();
    let (mut capitals, mut small_words, mut small_values) =
        (Counter::default(), Counter::default(), Counter::default());
    for (reading, at, word) in words().filter(|&(reading, at, _)| !reading.opens_sentence(at)) {
        let (mark, is_small) =
            (&reading.words[at - 1], reading.entry.text()[word.token.bytes.clone()].starts_with(char::is_lowercase));
        match (is_small, word.is_slot()) {
            _ if !mark.is_mark() || mark.is_stop() => {}
            (true, true) => small_values.add(&mark.plain),
            (true, false) => small_words.add(&mark.plain),
            (false, _) if !word.is_wording() => {}
            // After a comma a capital is unusual, and takes two words that are known to be small elsewhere.
            _ if mark.is_pause() && &*mark.plain != ":" => {
                capitals.add_many(&mark.plain, 0.5 * f64::from(common.contains(&*word.plain)));
            }
            _ => capitals
                .extend((common.contains(&*word.plain) || openings.contains(&word.plain)).then_some(&mark.plain)),
        }
    }
    let marks = capitals.0.iter().filter(|&(mark, &uses)| uses >= 1.0 && small_words.get(mark) == 0.0);
    marks.map(|(mark, _)| (Arc::clone(mark), small_values.get(mark) == 0.0)).collect()
}
