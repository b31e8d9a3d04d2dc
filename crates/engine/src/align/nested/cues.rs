//! Words that are signs of a label, a key or a value, because they come in the same examples.
//!
//! "However" is a cue of `contrast`, "rating" of the key `customer_rating`, and "not" of `family_friendly=no`.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::outline::{CellId, Outline, PartId};
use super::reading::Reading;
use super::statistics::{Counter, Table};

/// The G statistic that a cue needs in a large corpus. A small one needs less, as it tests fewer words.
const EVIDENCE: f64 = 16.0;
/// A word is a cue of all that it goes with nearly as well as with its best.
const NEARLY_BEST: f64 = 0.75;
const LEAST_CERTAINTY: f64 = 0.35;
/// A word that is this sure a sign is out of place without what it is a sign of.
const TELLING_CERTAINTY: f64 = 0.8;
/// The strength of a word that begins like a word of the label or value: "located" for `location`.
const SPELLED: f64 = 0.6;
const STEM: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Feature {
    Label(String),
    Key(String),
    Value(String, String),
}

#[derive(Clone, Copy, Debug)]
struct Cue {
    feature: usize,
    strength: f64,
    is_telling: bool,
}

#[derive(Debug, Default)]
pub(super) struct Cues {
    features: IndexSet<Feature, FxBuildHasher>,
    by_word: FxHashMap<Arc<str>, Vec<Cue>>,
}

/// The cues as they bear on one plan.
#[derive(Debug)]
pub(super) struct PlanCues<'a> {
    cues: &'a Cues,
    /// By part, its label's feature and the beginnings of the label's words.
    labels: Vec<(Option<usize>, Vec<String>)>,
    /// By cell, the features of its key and its value, and the beginnings of their words.
    cells: Vec<([Option<usize>; 2], Vec<String>)>,
}

impl Cues {
    pub fn learn(readings: &[Reading]) -> Self {
        let mut cues = Self::default();
        let (mut words, mut features, mut pairs) = (Counter::default(), Counter::default(), Counter::default());
        for reading in readings {
            let labels = reading.outline.parts.iter().map(|part| Feature::Label(part.label().to_owned()));
            let cells = (0..reading.outline.cells.len()).flat_map(|cell| cell_features(&reading.outline, cell));
            let present: FxHashSet<_> = labels.chain(cells).map(|it| cues.features.insert_full(it).0).collect();
            let said: FxHashSet<_> = reading.words.iter().filter(|it| it.is_wording()).map(|it| &it.plain).collect();
            pairs.extend(said.iter().flat_map(|&word| present.iter().map(move |&feature| (word, feature))));
            features.extend(present);
            words.extend(said);
        }
        let total = readings.len() as f64;
        let needed = EVIDENCE.min(2.5 * total.ln());
        for (&(word, feature), &both) in pairs.0.iter().filter(|&(_, &both)| both >= 2.0) {
            let table = Table { both, first: words.get(&word), second: features.get(&feature), total };
            if table.certainty() >= LEAST_CERTAINTY && table.evidence() >= needed {
                let is_of_name = matches!(&cues.features[feature], Feature::Value(_, value) if value.starts_with(char::is_uppercase));
                let is_telling = table.certainty() >= TELLING_CERTAINTY && both >= 4.0 && !is_of_name;
                let cue = Cue { feature, strength: table.correlation(), is_telling };
                cues.by_word.entry(word.clone()).or_default().push(cue);
            }
        }
        for found in cues.by_word.values_mut() {
            let best = found.iter().map(|cue| cue.strength).fold(0.0, f64::max);
            found.retain(|cue| cue.strength >= NEARLY_BEST * best);
        }
        cues
    }

    pub fn of(&self, outline: &Outline) -> PlanCues<'_> {
        let id = |feature: Feature| self.features.get_index_of(&feature);
        let labels =
            outline.parts.iter().map(|part| (id(Feature::Label(part.label().to_owned())), stems(part.label())));
        let cell = |cell: CellId| {
            let value = Some(&outline.cells[cell].value).filter(|it| it.starts_with(char::is_lowercase));
            (cell_features(outline, cell).map(id), value.map(|value| stems(value)).unwrap_or_default())
        };
        PlanCues { cues: self, labels: labels.collect(), cells: (0..outline.cells.len()).map(cell).collect() }
    }
}

impl PlanCues<'_> {
    fn all(&self, word: &str) -> &[Cue] {
        self.cues.by_word.get(word).map_or(&[], Vec::as_slice)
    }

    fn strength(&self, word: &str, features: &[Option<usize>], stems: &[String]) -> f64 {
        let learned = self.all(word).iter().filter(|cue| features.contains(&Some(cue.feature))).map(|cue| cue.strength);
        learned.chain(stems.iter().any(|stem| word.starts_with(stem)).then_some(SPELLED)).fold(0.0, f64::max)
    }

    /// How strongly a word goes with a part's label, from 0 to 1.
    pub fn of_label(&self, word: &str, part: PartId) -> f64 {
        self.strength(word, &[self.labels[part].0], &self.labels[part].1)
    }

    /// How strongly a word goes with a cell's key or value, from 0 to 1.
    pub fn of_cell(&self, word: &str, cell: CellId) -> f64 {
        self.strength(word, &self.cells[cell].0, &self.cells[cell].1)
    }

    /// Whether a word goes with a fact's label or with any of its cells.
    pub fn is_of_fact(&self, word: &str, outline: &Outline, part: PartId) -> bool {
        self.of_label(word, part) > 0.0 || outline.cells_of(part).any(|(cell, _)| self.of_cell(word, cell) > 0.0)
    }

    /// Whether a word hardly ever comes without something that it is a cue of.
    pub fn is_telling(&self, word: &str) -> bool {
        self.all(word).iter().any(|cue| cue.is_telling)
    }
}

fn cell_features(outline: &Outline, cell: CellId) -> [Feature; 2] {
    let cell = &outline.cells[cell];
    [Feature::Key(cell.name.clone()), Feature::Value(cell.name.clone(), cell.value.clone())]
}

/// The words of a name such as `birthPlace`, `made_of` or `ISBN_code`, in small letters unless they are all capitals.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        let starts_word = letter.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(starts_word.then_some(' ').into_iter().chain([letter]));
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| if word.contains(char::is_lowercase) { word.to_lowercase() } else { word.to_owned() }).collect()
}

/// The beginnings of the longer ones.
pub(super) fn stems(name: &str) -> Vec<String> {
    let words = words_of(name).into_iter().filter(|word| word.chars().filter(|it| it.is_alphabetic()).count() >= STEM);
    words.map(|word| word.to_lowercase().chars().take(STEM + 1).collect()).collect()
}
