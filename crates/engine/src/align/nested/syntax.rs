//! The little syntax that is needed to tell clauses from predicates, all of it read off the examples.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::Columns;
use super::outline::CellId;
use super::reading::{Reading, Word};
use super::statistics::Counter;
use super::stretches::Stretch;

/// The most words that stand for a subject, as "this club" does.
const LONGEST_REFERENCE: usize = 2;
/// A word starts clauses if this share of the stretches that begin with it open a sentence.
const OPENS_SENTENCES: f64 = 0.15;
/// A word that follows this share of all subjects is surely a verb.
const MAIN_VERB: f64 = 0.08;
/// A word leans on earlier sentences if it would by chance have been in this many first ones, and is in none.
const MISSED_IN_FIRST_SENTENCES: f64 = 5.0;

#[derive(Debug, Default)]
pub(super) struct Syntax {
    /// The words that begin predicates: they follow a subject that opens a sentence.
    verbs: FxHashSet<Arc<str>>,
    /// The words that begin clauses.
    starters: FxHashSet<Arc<str>>,
    /// The words that are not used in a text's first sentence, such as "also".
    leaning: FxHashSet<Arc<str>>,
}

/// How a stretch refers to a value that it does not copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    /// The stretch before is about it.
    Topic,
    /// The stretch before ends with it.
    Last,
    /// It was named before that.
    Earlier,
    /// It was not named before.
    Missing,
}

impl Syntax {
    pub fn learn(readings: &[Reading], columns: &Columns) -> Self {
        let firsts = || {
            readings.iter().flat_map(|reading| {
                reading.stretches.iter().map(|it| (&reading.words[it.words.start].plain, it.opens_sentence))
            })
        };
        let counts: Counter<_> = firsts().collect();
        let starts = |word| {
            counts.get(&(word, true)) >= OPENS_SENTENCES * (counts.get(&(word, true)) + counts.get(&(word, false)))
        };
        let starters = counts.0.keys().filter(|(word, _)| starts(*word)).map(|(word, _)| Arc::clone(word)).collect();
        Self { verbs: verbs(readings, columns), starters, leaning: leaning(readings) }
    }

    pub fn is_verb(&self, word: &Word) -> bool {
        word.is_wording() && self.verbs.contains(&word.plain)
    }

    pub fn knows_verb(&self, word: &str) -> bool {
        self.verbs.contains(word)
    }

    /// Where the predicate begins, if at most a few plain words come before it.
    pub fn verb_at(&self, words: &[Word]) -> Option<usize> {
        words
            .iter()
            .take(LONGEST_REFERENCE + 1)
            .take_while(|word| word.is_wording())
            .position(|word| self.is_verb(word))
    }

    /// Whether words that share their sentence with another fact's could be a sentence by themselves.
    pub fn is_clause(&self, words: &[Word], needs_verb: bool) -> bool {
        let has_verb = !needs_verb || self.verbs.is_empty() || words[1..].iter().any(|word| self.is_verb(word));
        has_verb && self.starters.contains(&words[0].plain)
    }

    pub fn leans_on_earlier(&self, word: &Word) -> bool {
        self.leaning.contains(&word.plain)
    }
}

/// For each stretch, the cells of its fact that texts refer back to and that neither it nor an earlier one of the fact says.
pub(super) fn links(reading: &Reading, columns: &Columns) -> Vec<Vec<(CellId, Link)>> {
    let mut topic: Option<&str> = None;
    let of_stretch = |stretch: &Stretch| {
        let value = |cell: CellId| Some(&*reading.outline.cells[cell].value);
        let last = reading.words[..stretch.connective].last().filter(|_| !stretch.opens_sentence);
        let link = |cell: CellId| match cell {
            _ if value(cell) == topic => Link::Topic,
            _ if value(cell) == last.and_then(|word| reading.copied(word)) => Link::Last,
            _ if reading.names(0..stretch.words.start, cell) => Link::Earlier,
            _ => Link::Missing,
        };
        let is_said = |cell: CellId| reading.words[..stretch.words.end].iter().any(|word| word.cell == Some(cell));
        let is_optional = |cell: CellId| columns.is_wide(reading, stretch.fact) && reading.is_found(cell);
        let cells = reading.outline.cells_of(stretch.fact).map(|(cell, _)| cell);
        let unsaid = cells.filter(|&cell| columns.is_referent(reading, cell) && !is_said(cell) && !is_optional(cell));
        let links: Vec<_> =
            unsaid.filter(|&cell| !columns.is_steering(reading, cell)).map(|cell| (cell, link(cell))).collect();
        let first_copy = || reading.words[stretch.words.clone()].iter().find_map(|word| reading.copied(word));
        if reading
            .stretches
            .iter()
            .find(|first| first.fact == stretch.fact)
            .is_some_and(|first| first.words == stretch.words)
        {
            topic = links.first().and_then(|&(cell, _)| value(cell)).or_else(first_copy);
        }
        links
    };
    reading.stretches.iter().map(of_stretch).collect()
}

/// A word that follows a subject is no verb if the sentence's verb tends to come later, as in "Elm Hall in Oslo is".
fn verbs(readings: &[Reading], columns: &Columns) -> FxHashSet<Arc<str>> {
    let mut followers = Vec::new();
    for reading in readings {
        for (stretch, next) in reading.stretches.iter().zip(reading.stretches.iter().skip(1).map(Some).chain([None])) {
            let [subject, word, rest @ ..] = &reading.words[stretch.words.clone()] else { continue };
            let is_subject = subject.is_name() && subject.cell.is_some_and(|cell| columns.is_referent(reading, cell));
            let is_joined =
                |next: &Stretch| reading.words[next.connective..next.words.start].iter().any(Word::is_wording);
            let is_set_off = !reading.extents.is_empty() && next.is_some_and(|it| it.connective < it.words.start);
            if stretch.opens_sentence
                && !stretch.is_tangled
                && is_subject
                && word.is_wording()
                && !word.token.space.is_empty()
            {
                followers.push((
                    &word.plain,
                    stretch.closes_sentence || is_set_off || next.is_some_and(is_joined),
                    &rest[..rest.len().min(3)],
                ));
            }
        }
    }
    let all: Counter<_> = followers.iter().map(|(word, ..)| *word).collect();
    let is_main = |word: &Word| all.get(&&word.plain) >= MAIN_VERB * followers.len() as f64;
    let is_alone =
        |word: &Arc<str>, rest: &[Word]| !rest.iter().any(|it| is_main(it) && all.get(&&it.plain) > all.get(&word));
    let counts: Counter<_> =
        followers.iter().map(|&(word, is_whole, rest)| (word, is_whole && is_alone(word, rest))).collect();
    let is_verb = |word| 2.0 * counts.get(&(word, true)) > counts.get(&(word, false));
    // The rarer of two forms, as "play" is beside "plays", only goes with some subjects, and so makes no predicate.
    let is_longer = |word: &str, other: &str| other.strip_prefix(word).is_some_and(|it| it.chars().count() == 1);
    let is_rare_form =
        |word: &Arc<str>| all.0.iter().any(|(other, &uses)| is_longer(word, other) && uses > all.get(&word));
    counts
        .0
        .keys()
        .filter(|(word, _)| is_verb(*word) && !is_rare_form(word))
        .map(|(word, _)| Arc::clone(word))
        .collect()
}

fn leaning(readings: &[Reading]) -> FxHashSet<Arc<str>> {
    let (mut by_fact, mut later, mut first) = (Counter::default(), Counter::default(), FxHashSet::default());
    for reading in readings {
        for (index, stretch) in reading.stretches.iter().enumerate() {
            let label = reading.outline.parts[stretch.fact].label();
            let words = reading.words[stretch.words.clone()].iter().filter(|word| word.is_wording());
            by_fact.add((label, index == 0));
            match index {
                0 => first.extend(words.map(|word| &word.plain)),
                _ => later.extend(words.map(|word| (&word.plain, label))),
            }
        }
    }
    let mut missed: FxHashMap<&Arc<str>, f64> = FxHashMap::default();
    for (&(word, label), count) in later.0.iter().filter(|((word, _), _)| !first.contains(word)) {
        *missed.entry(word).or_default() += count * by_fact.get(&(label, true)) / by_fact.get(&(label, false));
    }
    missed
        .into_iter()
        .filter(|&(_, missed)| missed >= MISSED_IN_FIRST_SENTENCES)
        .map(|(word, _)| word.clone())
        .collect()
}
