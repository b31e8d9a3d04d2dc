//! Which values a phrase suits.
//!
//! "It won't rain", but "it won't be hot": the words next to a slot may depend on its value, or on the value's first or last
//! word. That is the column's facet, and a phrase is then preferred for the values that it was seen with.

use std::collections::BTreeMap;
use std::ops::Range;

use super::outline::{CellId, quoted};
use super::reading::{Reading, Word, plain};
use super::statistics::{Counter, predictive_gain};

/// The gain in log likelihood at which a column's phrases are taken to depend on its value.
const DEPENDENCE: f64 = 4.0;
/// With fewer uses than this, untidy examples would not show such a dependence, so it is assumed.
const FEW_USES: f64 = 50.0;
/// A column with more capitalised values than this holds names, which all take the same words.
const MOST_NAMES: usize = 15;
/// What of a value its phrase may depend on, as filters.
pub(super) const FACETS: [&str; 3] = ["lower", "lower|first_word", "lower|last_word"];
/// A value beside some words is a slip if that is less than this share of the uses of each.
const STRAY: f64 = 0.1;
/// A value with this many uses has shown which phrases it takes.
const WELL_KNOWN: f64 = 20.0;
/// Words that suit this share of the known values are taken to suit new ones.
const MOST_VALUES: f64 = 0.7;

/// By a cell's name, for the columns that hold words and not names.
#[derive(Debug, Default)]
pub(super) struct Facets(BTreeMap<String, Column>);

#[derive(Debug, Default)]
struct Column {
    /// A position in [`FACETS`].
    facet: Option<usize>,
    /// Whether words are taken to depend on its values even without evidence: it holds common words, in untidy examples.
    is_suspect: bool,
    /// By the facet of a value, its slots with the words next to them.
    uses: BTreeMap<String, Counter<String>>,
}

impl Facets {
    pub fn learn<'a>(phrases: impl Iterator<Item = (&'a Reading<'a>, Range<usize>)>, is_untidy: bool) -> Self {
        let mut slots: BTreeMap<&str, Vec<(&str, String)>> = BTreeMap::new();
        for (reading, words) in phrases {
            for (cell, around) in slots_of(reading, words) {
                let cell = &reading.outline.cells[cell];
                slots.entry(&cell.name).or_default().push((&cell.value, around));
            }
        }
        slots.retain(|_, uses| {
            let names = uses.iter().map(|(value, _)| value).filter(|it| it.starts_with(char::is_uppercase));
            names.collect::<Counter<_>>().0.len() <= MOST_NAMES
        });
        Self(slots.into_iter().map(|(name, uses)| (name.to_owned(), Column::learn(&uses, is_untidy))).collect())
    }

    /// The test that keeps a phrase to values like this cell's, if its column's phrases depend on the value.
    pub fn test(&self, reading: &Reading, cell: CellId) -> Option<String> {
        let cell = &reading.outline.cells[cell];
        let index = self.0.get(&cell.name)?.facet?;
        Some(format!("{}|{} == {}", cell.name, FACETS[index], quoted(&facet(index, &cell.value))))
    }

    /// The test for a value that a verb may have to agree with, which is for that very value if its column is suspect.
    pub fn subject_test(&self, reading: &Reading, id: CellId) -> Option<String> {
        let cell = &reading.outline.cells[id];
        let exact = || format!("{}|lower == {}", cell.name, quoted(&facet(0, &cell.value)));
        self.0.get(&cell.name)?.is_suspect.then(exact).or_else(|| self.test(reading, id))
    }

    /// The tests that let a phrase have any values that were seen next to the same words, in this phrase or another.
    pub fn wider_tests(&self, reading: &Reading, words: Range<usize>) -> Vec<String> {
        let test = |(cell, around): (CellId, String)| {
            let name = &reading.outline.cells[cell].name;
            let column = self.0.get(name)?;
            let is_suited = |value: &&String| {
                let own = &column.uses[*value];
                own.get(&around) > 0.0 && own.total() < WELL_KNOWN && !column.is_stray(value, &around)
            };
            let (suited, others): (Vec<_>, Vec<_>) = column.uses.keys().partition(is_suited);
            let seen = column.uses.values().filter(|uses| uses.get(&around) > 0.0).count();
            let is_open = seen > 2 && seen as f64 >= MOST_VALUES * column.uses.len() as f64;
            let (operator, values) = if is_open { ("not in", others) } else { ("in", suited) };
            let values = Vec::from_iter(values.into_iter().map(|value| quoted(value))).join(", ");
            let facet = FACETS[column.facet?];
            (!is_open || !values.is_empty()).then(|| format!("{name}|{facet} {operator} [{values}]"))
        };
        slots_of(reading, words).filter_map(test).collect()
    }

    /// Whether a phrase has a value next to words that other writers keep for other values.
    pub fn has_stray_value(&self, reading: &Reading, words: Range<usize>) -> bool {
        slots_of(reading, words).any(|(cell, around)| {
            let cell = &reading.outline.cells[cell];
            let column = self.0.get(&cell.name);
            column.is_some_and(|it| it.facet.is_some_and(|index| it.is_stray(&facet(index, &cell.value), &around)))
        })
    }
}

impl Column {
    fn learn(all: &[(&str, String)], is_untidy: bool) -> Self {
        let pairs = |index| all.iter().map(move |(value, around)| (facet(index, value), around));
        let gains = (0..FACETS.len()).rev().map(|index| (index, predictive_gain(&Vec::from_iter(pairs(index)))));
        let best = gains.max_by(|first, second| first.1.total_cmp(&second.1));
        let is_suspect = is_untidy && all.iter().any(|(value, _)| value.starts_with(char::is_lowercase));
        let assumed = (is_suspect && (all.len() as f64) < FEW_USES).then_some(FACETS.len() - 1);
        let found = best.filter(|it| it.1 > DEPENDENCE).map(|it| it.0);
        let mut column = Self { facet: found.or(assumed), is_suspect, ..Self::default() };
        for (value, around) in column.facet.into_iter().flat_map(pairs) {
            column.uses.entry(value).or_default().add(around.clone());
        }
        column
    }

    fn is_stray(&self, value: &str, around: &str) -> bool {
        let all: f64 = self.uses.values().map(|uses| uses.get(around)).sum();
        self.uses.get(value).is_some_and(|own| own.get(around) < STRAY * own.total().min(all))
    }
}

/// The slots of a phrase that write a text, each with the words next to it.
fn slots_of(reading: &Reading, words: Range<usize>) -> impl Iterator<Item = (CellId, String)> {
    words.clone().filter(|&at| reading.words[at].is_slot()).filter_map(move |at| {
        let cell = reading.words[at].cell.filter(|&it| reading.values[it].as_text().is_some())?;
        let around = plain(&reading.words[at.saturating_sub(1).max(words.start)..words.end.min(at + 2)]);
        Some((cell, if words.len() == 1 && leads_on(reading, at) { format!("^ {around}") } else { around }))
    })
}

/// Whether a value opens its clause with no comma after it. That shows nothing of other places: "Today's" cannot end one.
fn leads_on(reading: &Reading, at: usize) -> bool {
    reading.stretches.iter().any(|stretch| stretch.words.start == at)
        && !reading.words.get(at + 1).is_none_or(Word::is_mark)
}

pub(super) fn facet(index: usize, value: &str) -> String {
    let words = || value.split_whitespace();
    [Some(value), words().next(), words().next_back()][index].unwrap_or_default().to_lowercase()
}
