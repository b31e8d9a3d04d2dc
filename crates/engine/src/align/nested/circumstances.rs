//! Words that a fact's circumstances rule out: "it's cloudy" is never said of a span of time.
//!
//! A circumstance is a column that texts leave out where the fact before has it too. The phrase with the verb may then be all
//! that shows it, so each word of such phrases is compared with its usual rate in phrases for the same columns.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::columns::Columns;
use super::outline::PartId;
use super::reading::{Reading, Word};
use super::statistics::Counter;

/// A word is ruled out if it would by chance have had this many uses in a circumstance, and has under this share of them.
const EXPECTED_USES: f64 = 6.0;
const STRAY: f64 = 0.15;

/// The phrase that has the verb of a sentence about a fact.
pub(super) struct MainPhrase<'a> {
    pub reading: &'a Reading<'a>,
    pub fact: PartId,
    /// The names of the columns that it says.
    pub columns: String,
    pub words: &'a [Word],
}

/// By word, the tests that no circumstance holds which rules it out.
#[derive(Debug, Default)]
pub(super) struct Circumstances(BTreeMap<Arc<str>, BTreeSet<String>>);

impl Circumstances {
    pub fn learn(phrases: &[MainPhrase], columns: &Columns) -> Self {
        let kinds: Counter<_> = phrases.iter().map(|phrase| &phrase.columns).collect();
        let (mut usual, mut met, mut seen) = (Counter::default(), BTreeMap::<_, Counter<_>>::new(), Counter::default());
        for phrase in phrases {
            usual.extend(own_words(phrase.words).into_iter().map(|word| (&phrase.columns, word)));
            for test in tests_that_fail(phrase.reading, phrase.fact, columns) {
                seen.extend(own_words(phrase.words).into_iter().map(|word| (test.clone(), word)));
                met.entry(test).or_default().add(&phrase.columns);
            }
        }
        let mut all = Self::default();
        for (test, met) in met.iter().filter(|(_, met)| met.total() >= EXPECTED_USES) {
            let mut expected = Counter::default();
            for (&(kind, word), uses) in &usual.0 {
                expected.add_many(word, met.get(&kind) * uses / kinds.get(&kind));
            }
            for (&word, &uses) in &expected.0 {
                if uses >= EXPECTED_USES && seen.get(&(test.clone(), word)) < STRAY * uses {
                    all.0.entry(word.clone()).or_default().insert(test.clone());
                }
            }
        }
        all
    }

    /// The tests for a main phrase with these words. A writer who had one in such a circumstance keeps it there.
    pub fn tests(&self, reading: &Reading, fact: PartId, words: &[Word], columns: &Columns) -> Vec<String> {
        let tests: BTreeSet<_> = own_words(words).into_iter().filter_map(|word| self.0.get(word)).flatten().collect();
        let failing = tests_that_fail(reading, fact, columns);
        tests.into_iter().filter(|test| !failing.contains(*test)).cloned().collect()
    }
}

fn own_words(words: &[Word]) -> BTreeSet<&Arc<str>> {
    words.iter().filter(|word| word.is_wording()).map(|word| &word.plain).collect()
}

/// For each of a fact's circumstances, the test that another fact lacks it.
fn tests_that_fail(reading: &Reading, fact: PartId, columns: &Columns) -> BTreeSet<String> {
    let cells = reading.outline.cells_of(fact).filter(|(id, _)| columns.is_circumstance(reading, *id));
    cells.map(|(_, cell)| format!("{} is not given", cell.column())).collect()
}
