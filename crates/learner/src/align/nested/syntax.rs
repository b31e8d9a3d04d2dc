//! The little syntax that is needed to tell clauses from predicates, all of it read off the examples.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::Columns;
use super::cues::PlanCues;
use super::outline::CellId;
use super::reading::{Reading, Word, plain};
use super::statistics::{Counter, predictive_gain};
use super::stretches::Stretch;

/// The most words that stand for a subject, as "this club" does.
const LONGEST_REFERENCE: usize = 2;
/// A word starts clauses if this share of the stretches that begin with it open a sentence.
const OPENS_SENTENCES: f64 = 0.15;
/// The gain in log likelihood at which a reference is taken to depend on what it stands for.
const DEPENDENCE: f64 = 3.0;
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
    /// The phrases that stand for a subject, each with the values that it was seen for, as literals.
    references: FxHashMap<String, Vec<String>>,
    /// Whether it matters to a pronoun which value it stands for, as it does to "he" and "it".
    pub pronouns_depend: bool,
    /// Whether it matters to a relative pronoun which fact follows, as it does to "who" and "which".
    pub relatives_depend: bool,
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
    pub fn learn(readings: &[Reading], cues: &[PlanCues], columns: &Columns) -> Self {
        let mut syntax = Self { verbs: verbs(readings, columns), leaning: leaning(readings), ..Self::default() };
        let (mut begun, mut opened) = (Counter::default(), Counter::default());
        let (mut pronouns, mut relatives) = (Vec::new(), Vec::new());
        for (reading, cues) in readings.iter().zip(cues) {
            for (stretch, links) in reading.stretches.iter().zip(links(reading, columns)) {
                let (words, label) =
                    (&reading.words[stretch.words.clone()], reading.outline.parts[stretch.fact].label());
                begun.add(&words[0].plain);
                opened.extend(stretch.opens_sentence.then_some(&words[0].plain));
                let is_own = |word: &Word| cues.of_label(&word.plain, stretch.fact) >= 0.5;
                match (&links[..], syntax.verb_at(words)) {
                    (&[(_, Link::Last)], Some(0)) => {
                        let connective = reading.words[stretch.connective..stretch.words.start].last();
                        relatives.extend(connective.filter(|it| it.is_wording()).map(|it| (label, it.plain.clone())));
                    }
                    (&[(cell, Link::Topic)], Some(verb @ 1..)) if !words[..verb].iter().any(is_own) => {
                        pronouns.push((reading.values[cell].literal(), plain(&words[..verb]), label));
                    }
                    _ => {}
                }
            }
        }
        let starts =
            |(word, &count): (&&Arc<str>, &f64)| (count >= OPENS_SENTENCES * begun.get(word)).then(|| Arc::clone(word));
        syntax.starters = opened.0.iter().filter_map(starts).collect();
        // "Its price" stands before a verb too, but only before that of one fact.
        let labels: FxHashSet<_> = pronouns.iter().map(|(_, words, label)| (words.clone(), *label)).collect();
        let labels: Counter<_> = labels.into_iter().map(|(words, _)| words).collect();
        let pronouns = pronouns.into_iter().filter(|(_, words, _)| labels.get(words) >= 2.0);
        let pronouns: Vec<_> = pronouns.map(|(value, words, _)| (value, words)).collect();
        syntax.pronouns_depend = predictive_gain(&pronouns) > DEPENDENCE;
        syntax.relatives_depend = predictive_gain(&relatives) > DEPENDENCE;
        for (value, words) in pronouns {
            let values = syntax.references.entry(words).or_default();
            if let Err(at) = values.binary_search(&value) {
                values.insert(at, value);
            }
        }
        syntax
    }

    pub fn is_verb(&self, word: &Word) -> bool {
        word.is_wording() && self.verbs.contains(&word.plain)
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

    /// The values for which these words were seen to stand, if they are a reference.
    pub fn referents_of(&self, words: &[Word]) -> Option<&[String]> {
        self.references.get(&plain(words)).map(Vec::as_slice)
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
            let [subject, word, ..] = &reading.words[stretch.words.clone()] else { continue };
            let is_subject = subject.is_slot() && subject.cell.is_some_and(|cell| columns.is_referent(reading, cell));
            let is_joined =
                |next: &Stretch| reading.words[next.connective..next.words.start].iter().any(Word::is_wording);
            if stretch.opens_sentence
                && !stretch.is_tangled
                && is_subject
                && word.is_wording()
                && !word.token.space.is_empty()
            {
                followers.push((&word.plain, stretch.closes_sentence || next.is_some_and(is_joined)));
            }
        }
    }
    let counts: Counter<_> = followers.into_iter().collect();
    let is_verb = |word| 3.0 * counts.get(&(word, true)) > counts.get(&(word, false));
    counts.0.keys().filter(|(word, _)| is_verb(*word)).map(|(word, _)| Arc::clone(word)).collect()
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
