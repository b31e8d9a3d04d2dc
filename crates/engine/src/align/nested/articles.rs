//! Which names take an article: "the Elm Institute", but "Elm Park".
//!
//! A name goes by its own uses, and if those are few or none, by the other names of its shape: those that end in the same word,
//! or have the same small word second, as "Bank of Elm" and "Isle of Oak" do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::columns::Columns;
use super::names::{copied_text, is_attribute};
use super::outline::quoted;
use super::reading::Reading;
use super::statistics::Counter;
use super::stretches::Stretch;

/// An article must open sentences before this many different names.
const NAMES_WITH_ARTICLE: f64 = 3.0;
/// How many uses of a name the other names of its shape count as.
const SHAPE_USES: f64 = 2.0;
/// A word before this share of all uses of names has nothing to do with which name it is.
pub(super) const NEARLY_ALL: f64 = 0.85;

pub(super) struct Article {
    pub word: Arc<str>,
    /// Holds if `name` takes it.
    pub test: String,
}

/// A word at a place in a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Shape<'a> {
    Last(&'a str),
    Second(&'a str),
}

impl Article {
    /// The word that is most often all that stands before a name at the start of a sentence.
    pub fn learn(columns: &Columns, readings: &[Reading]) -> Option<Self> {
        let (mut opened, mut uses, mut before) = (FxHashSet::default(), Counter::default(), Counter::default());
        for reading in readings {
            for (at, word) in reading.words.iter().enumerate() {
                let cell = copied_text(reading, word).filter(|_| !is_attribute(reading, at) && !word.is_respelled);
                let Some(cell) = cell.filter(|&cell| columns.is_referent(reading, cell)) else { continue };
                let name = (&reading.values[cell], reading.outline.cells[cell].shown().unwrap_or_default());
                let last = reading.words[..at].last().filter(|word| word.is_wording());
                uses.add(name);
                before.extend(last.map(|last| (&last.plain, name)));
                let opens = |stretch: &Stretch| stretch.opens_sentence && stretch.words.start + 1 == at;
                opened.extend(last.filter(|_| reading.stretches.iter().any(opens)).map(|last| (&last.plain, name)));
            }
        }
        let opened: Counter<_> = opened.into_iter().map(|(word, _)| word).collect();
        let &word = opened.commonest().filter(|word| opened.get(*word) >= NAMES_WITH_ARTICLE)?;
        uses.0.retain(|(_, shown), _| shown.to_lowercase().split([' ', '_']).next() != Some(word));
        // By shape, how many names have it, and how many of them owe the article to it.
        let mut alike: BTreeMap<Shape, (f64, f64)> = BTreeMap::new();
        for (&name, count) in &uses.0 {
            let share = (4.0 * before.get(&(word, name)) / count).round() / 4.0;
            let may_be_cause = |shape: &Shape| matches!(shape, Shape::Second(_)) || ends_in_head(name.1);
            for shape in shapes(name.1).filter(|shape| share == 0.0 || may_be_cause(shape)) {
                let (all, with) = alike.entry(shape).or_default();
                (*all, *with) = (*all + 1.0, *with + share);
            }
        }
        // One more name is taken to lack it. A single name is then just enough for its last word, but not for a small one.
        let usual = |shape: &Shape| alike.get(shape).map_or(0.0, |(all, with)| with / (all + 1.0));
        let is_telling = |shape: &Shape| usual(shape) > 0.5 || (usual(shape) == 0.5 && matches!(shape, Shape::Last(_)));
        let telling: BTreeSet<Shape> = alike.keys().copied().filter(is_telling).collect();
        let (mut more, mut fewer, mut takers) = (BTreeSet::new(), BTreeSet::new(), 0);
        for (&name, count) in &uses.0 {
            let least = if ends_in_head(name.1) { 0.0 } else { 0.5 };
            let usual = shapes(name.1).map(|shape| usual(&shape)).fold(least, f64::max);
            let takes_it = before.get(&(word, name)) + SHAPE_USES * usual > 0.5 * (count + SHAPE_USES);
            takers += usize::from(takes_it);
            match (takes_it, shapes(name.1).any(|shape| telling.contains(&shape))) {
                (true, false) => more.insert(name.0.literal()),
                (false, true) => fewer.insert(name.0.literal()),
                _ => false,
            };
        }
        // A word that comes before all names alike, or before none as a rule, is part of the wordings.
        let is_always = uses.0.keys().map(|&name| before.get(&(word, name))).sum::<f64>() >= NEARLY_ALL * uses.total();
        (0 < takers && takers < uses.0.len() && !is_always)
            .then(|| Self { word: word.clone(), test: test(&telling, more, fewer) })
    }
}

fn shapes(name: &str) -> impl Iterator<Item = Shape<'_>> {
    let words: Vec<_> = name.split_whitespace().collect();
    let last = words.last().filter(|_| words.len() > 1).map(|word| Shape::Last(word));
    let second = words.get(1).filter(|word| word.starts_with(char::is_lowercase) && words.len() > 2);
    last.into_iter().chain(second.map(|word| Shape::Second(word)))
}

/// Whether a name's last word is its head, which it is not in "Bank of Elm" or "Elm Hall, Leith".
fn ends_in_head(name: &str) -> bool {
    !name.contains(',') && !name.split_whitespace().rev().skip(1).any(|word| word.starts_with(char::is_lowercase))
}

/// Holds for the names of these shapes and `more`, but not for `fewer`.
fn test(shapes: &BTreeSet<Shape>, more: BTreeSet<String>, fewer: BTreeSet<String>) -> String {
    let (mut lasts, mut seconds) = (BTreeSet::new(), BTreeSet::new());
    for shape in shapes {
        match shape {
            Shape::Last(word) => lasts.insert(quoted(word)),
            Shape::Second(word) => seconds.insert(quoted(word)),
        };
    }
    let among = |(left, items): (&str, BTreeSet<String>)| {
        (!items.is_empty()).then(|| format!("{left} in [{}]", Vec::from_iter(items).join(", ")))
    };
    let any = [("name", more), ("(name|string).split()[1:]|last", lasts), ("(name|string).split()[1]", seconds)];
    let any: Vec<_> = any.into_iter().filter_map(among).collect();
    let any = if any.len() > 1 { format!("({})", any.join(" or ")) } else { any.concat() };
    among(("name not", fewer)).into_iter().chain([any]).collect::<Vec<_>>().join(" and ")
}
