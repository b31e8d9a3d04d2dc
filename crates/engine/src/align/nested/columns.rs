//! How the texts treat each column: whether they refer back to it, leave it out, or only choose their words by it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::Omit;

use super::outline::{CellId, PartId};
use super::reading::{Reading, Word, plain};
use super::statistics::Counter;
use crate::corpus::Corpus;
use crate::settings::LabelMode;

/// A value that the fact before has too may go unsaid if the examples leave out this share of such values.
const OFTEN_LEFT_OUT: f64 = 0.6;
/// The share of a column's shared values that texts must refer back to, for it to be something that they are about.
const REFERRED_TO: f64 = 0.05;
const RARE_LABEL: f64 = 5.0;
/// A column that is never found in fewer examples than this may yet matter.
const ENOUGH_TO_BE_SILENT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Columns {
    /// The names of those that pronouns and shared subjects can stand for.
    referents: FxHashSet<String>,
    /// The names of those that no word copies or stands for, but on which whole wordings depend.
    steering: FxHashSet<String>,
    /// By name, the values of which that is true where the column's other values are copied, such as `dontcare`.
    pub steering_values: BTreeMap<String, BTreeMap<String, String>>,
    /// By key.
    pub omissions: BTreeMap<String, Omit>,
    /// The labels of the facts that have many columns in changing company, and so are cut into phrases.
    wide: FxHashSet<String>,
    /// The names of the figures that English examples mostly have between "a" and "of", where a noun must have been lost.
    nounless: FxHashSet<String>,
    /// How many parts have each label.
    labels: Counter<String>,
    /// A label and a cell's name, with the last word of a value of several words that was seen there.
    last_words: FxHashSet<[String; 3]>,
    /// A label and a cell's name, with whether the text there is a list of three or more, as "salt, oil, rice" is.
    lists: Counter<(String, String, bool)>,
    /// By a label and a cell's name, the values that texts copy from there.
    copied: FxHashMap<[String; 2], Counter<String>>,
}

type Uses<'a> = Vec<(&'a Reading<'a>, CellId)>;

impl Columns {
    pub fn learn(corpus: &Corpus, readings: &[Reading]) -> Self {
        let mut by_column: BTreeMap<&str, Uses> = BTreeMap::new();
        for reading in readings {
            for (id, cell) in
                reading.outline.cells.iter().enumerate().filter(|(_, it)| !reading.outline.parts[it.part].is_folded)
            {
                by_column.entry(cell.column()).or_default().push((reading, id));
            }
        }
        let labels = readings.iter().flat_map(|it| &it.outline.parts).map(|part| part.label().to_owned()).collect();
        let mut columns = Self { wide: wide_labels(readings), labels, ..Self::default() };
        for Reading { outline, words, .. } in readings {
            for (id, cell) in outline.cells.iter().enumerate() {
                let is_list = cell.shown().map(|shown| shown.matches(", ").count() > 1);
                columns.lists.extend(is_list.map(|it| (outline.label_of(id).to_owned(), cell.name.clone(), it)));
                let place = columns.copied.entry([outline.label_of(id), &cell.name].map(str::to_owned)).or_default();
                place.extend(
                    words.iter().any(|word| word.cell == Some(id) && word.is_slot()).then(|| cell.value.clone()),
                );
                let last = cell.shown().and_then(|shown| Some(shown.rsplit_once(' ')?.1.to_lowercase()));
                columns.last_words.extend(last.map(|last| [outline.label_of(id).to_owned(), cell.name.clone(), last]));
            }
        }
        for (name, uses) in by_column {
            let is_named = |&&(reading, cell): &&(&Reading, CellId)| reading.names(0..reading.words.len(), cell);
            let is_found = |&&(reading, cell): &&(&Reading, CellId)| reading.is_found(cell);
            let mode = corpus.columns.get(name).and_then(|column| column.mode);
            let found = uses.iter().filter(|it| is_found(it) || is_named(it)).count();
            if mode == Some(LabelMode::Silent) || (2 * found < uses.len() && mode.is_none() && is_idle(&uses)) {
                columns.omit(&uses, |_| Omit::Always);
                continue;
            } else if 2 * found < uses.len() {
                columns.steering.extend(uses.iter().map(|&(reading, cell)| reading.outline.cells[cell].name.clone()));
                continue;
            }
            columns.find_steering_values(&uses);
            if corpus.is_english() && 2 * uses.iter().filter(|it| lacks_noun(it.0, it.1)).count() > uses.len() {
                columns.nounless.insert(name.to_owned());
            }
            let labels: Counter<_> = uses.iter().map(|&(reading, cell)| reading.outline.label_of(cell)).collect();
            let is_always_there =
                labels.total() >= 0.9 * labels.0.keys().map(|label| columns.labels.get(*label)).sum::<f64>();
            let is_value = uses.iter().all(|&(reading, cell)| reading.outline.cells[cell].name == name);
            let share_unsaid = |among: &dyn Fn(&Reading, CellId) -> bool| {
                let among: Vec<_> = uses.iter().filter(|it| among(it.0, it.1) && is_named(it)).collect();
                among.iter().filter(|it| !is_found(it)).count() as f64 / (among.len() as f64 + 1.0)
            };
            if is_always_there && is_value && share_unsaid(&is_shared) >= REFERRED_TO {
                columns.referents.insert(name.to_owned());
            } else if share_unsaid(&is_repeated) >= OFTEN_LEFT_OUT {
                columns.omit(&uses, |key| Omit::When(format!("{key} is repeated")));
            }
        }
        columns
    }

    fn omit(&mut self, uses: &Uses, when: impl Fn(&str) -> Omit) {
        let keys = uses.iter().map(|&(reading, cell)| reading.outline.cells[cell].key());
        self.omissions.extend(keys.map(|key| (key.to_owned(), when(key))));
    }

    fn find_steering_values(&mut self, uses: &Uses) {
        let mut values: FxHashMap<(&str, &str), Uses> = FxHashMap::default();
        for &(reading, id) in uses {
            let cell = &reading.outline.cells[id];
            values.entry((&cell.name, &cell.value)).or_default().push((reading, id));
        }
        for ((name, value), uses) in values {
            let examples: FxHashSet<_> = uses.iter().map(|(reading, _)| reading.index).collect();
            let is_copied = uses.iter().any(|&(reading, cell)| reading.names(0..reading.words.len(), cell));
            if examples.len() >= 2 && !is_copied && value.starts_with(char::is_lowercase) {
                let literal = uses[0].0.values[uses[0].1].literal();
                self.steering_values.entry(name.to_owned()).or_default().insert(value.to_owned(), literal);
            }
        }
    }

    /// Unties words from the cells that are said by whole wordings or not at all: the few cues of those are accidents.
    pub fn forget_cues(&self, reading: &mut Reading) {
        for at in 0..reading.words.len() {
            let is_unfound = |cell: CellId| {
                self.is_silent(reading, cell) || self.steering.contains(&reading.outline.cells[cell].name)
            };
            if !reading.words[at].is_slot() && reading.words[at].cell.is_some_and(is_unfound) {
                reading.words[at].cell = None;
            }
        }
    }

    /// Whether some value in a cell's place ends with this word.
    pub fn may_end_with(&self, Reading { outline, .. }: &Reading, cell: CellId, word: &str) -> bool {
        self.last_words.contains(&[outline.label_of(cell), &outline.cells[cell].name, word].map(str::to_owned))
    }

    /// Whether a cell's place often holds a list that is written as one text, and often not. Its verb may then be plural.
    pub fn may_be_list(&self, Reading { outline, .. }: &Reading, cell: CellId) -> bool {
        let count = |it| self.lists.get(&(outline.label_of(cell).to_owned(), outline.cells[cell].name.clone(), it));
        count(true).min(count(false)) >= RARE_LABEL
    }

    /// Whether texts have often copied a value from a cell's place, and always the same one.
    pub fn never_varies(&self, Reading { outline, .. }: &Reading, cell: CellId) -> bool {
        let values = self.copied.get(&[outline.label_of(cell), &outline.cells[cell].name].map(str::to_owned));
        values.is_some_and(|values| values.0.len() == 1 && values.total() >= RARE_LABEL)
    }

    pub fn has_lost_noun(&self, reading: &Reading, cell: CellId) -> bool {
        self.nounless.contains(&reading.outline.cells[cell].name)
    }

    pub fn is_referent(&self, reading: &Reading, cell: CellId) -> bool {
        self.referents.contains(&reading.outline.cells[cell].name)
    }

    /// Whether the words of a cell's fact say it, although none of them can be pointed to.
    pub fn is_steering(&self, reading: &Reading, id: CellId) -> bool {
        let cell = &reading.outline.cells[id];
        let is_its_value = self.steering_values.get(&cell.name).is_some_and(|values| values.contains_key(&cell.value));
        self.steering.contains(&cell.name) || (is_its_value && !self.is_wide(reading, cell.part))
    }

    pub fn is_silent(&self, reading: &Reading, cell: CellId) -> bool {
        self.omissions.get(reading.outline.cells[cell].key()) == Some(&Omit::Always)
    }

    /// Whether texts leave a cell out where the fact before has it too, as they do a day or a town.
    pub fn is_circumstance(&self, reading: &Reading, cell: CellId) -> bool {
        let cell = &reading.outline.cells[cell];
        [cell.key(), cell.column()].iter().any(|key| matches!(self.omissions.get(*key), Some(Omit::When(_))))
    }

    pub fn may_be_left_out(&self, reading: &Reading, cell: CellId) -> bool {
        let is_omitted = self.omissions.contains_key(reading.outline.cells[cell].key());
        self.is_silent(reading, cell) || (is_omitted && is_repeated(reading, cell))
    }

    /// Whether a fact's label is too rare for its words to have become its cues.
    pub fn is_rare(&self, reading: &Reading, fact: PartId) -> bool {
        self.labels.get(reading.outline.parts[fact].label()) < RARE_LABEL
    }

    pub fn is_wide(&self, reading: &Reading, fact: PartId) -> bool {
        self.wide.contains(reading.outline.parts[fact].label())
    }
}

/// Whether a column that is not found makes no difference to the words: its values are all new, as serial numbers are,
/// or facts with different values have the same words about as often as facts with the same value.
fn is_idle(uses: &Uses) -> bool {
    let value = |&(reading, cell): &(&'_ Reading, CellId)| reading.outline.cells[cell].value.clone();
    let words = |&(reading, cell): &(&Reading, CellId)| {
        let own = reading.stretches.iter().filter(|it| it.fact == reading.outline.cells[cell].part);
        own.map(|stretch| plain(&reading.words[stretch.words.clone()])).collect::<String>()
    };
    let pairs = |counter: &Counter<String>| counter.0.values().map(|count| count * (count - 1.0)).sum::<f64>();
    let (values, texts) = (uses.iter().map(value).collect(), uses.iter().map(words).collect());
    let both = uses.iter().map(|it| value(it) + &words(it)).collect();
    let all = (uses.len() * (uses.len() - 1)) as f64;
    let across = (pairs(&texts) - pairs(&both)) / (all - pairs(&values)).max(1.0);
    let within = pairs(&both) / pairs(&values).max(1.0);
    let are_new = values.0.len() as f64 > 0.8 * uses.len() as f64;
    uses.len() >= ENOUGH_TO_BE_SILENT && across > 0.0 && (are_new || across >= within / 3.0)
}

fn lacks_noun(reading: &Reading, cell: CellId) -> bool {
    let is_there = |words: &[Word]| {
        let slot = words[1].token.slot().filter(|_| words[1].cell == Some(cell) && &*words[2].plain == "of");
        slot.is_some_and(|slot| slot.expression.ends_with("|a") || matches!(&*words[0].plain, "a" | "an"))
    };
    let is_fraction = |words: &[Word]| words.get(3).is_some_and(|it| it.plain.starts_with(char::is_numeric));
    reading.values[cell].as_text().is_none() && reading.words.windows(4).any(|it| is_there(it) && !is_fraction(it))
}

fn is_shared(reading: &Reading, cell: CellId) -> bool {
    let own = &reading.outline.cells[cell];
    reading.outline.cells.iter().any(|other| other.part != own.part && other.value == own.value)
}

/// As the rule file's test `is repeated`: the fact before it in the plan has the same value under the same name.
fn is_repeated(reading: &Reading, cell: CellId) -> bool {
    let (outline, own) = (&reading.outline, &reading.outline.cells[cell]);
    let before = outline.facts().take_while(|&fact| fact < own.part).last();
    before
        .is_some_and(|fact| outline.cells_of(fact).any(|(_, other)| other.name == own.name && other.value == own.value))
}

fn wide_labels(readings: &[Reading]) -> FxHashSet<String> {
    let mut companies: FxHashMap<&str, FxHashSet<Vec<&str>>> = FxHashMap::default();
    for Reading { outline, .. } in readings {
        for fact in outline.facts() {
            let mut columns: Vec<_> = outline.cells_of(fact).map(|(_, cell)| cell.column()).collect();
            columns.sort_unstable();
            companies.entry(outline.parts[fact].label()).or_default().insert(columns);
        }
    }
    let is_wide = |sets: &FxHashSet<Vec<&str>>| sets.len() >= 3 && sets.iter().any(|columns| columns.len() >= 3);
    companies.into_iter().filter(|(_, sets)| is_wide(sets)).map(|(label, _)| label.to_owned()).collect()
}
