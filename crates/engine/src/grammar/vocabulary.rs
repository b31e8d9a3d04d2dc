//! The labels and values that a grammar knows.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::align::{Modes, Piece};
use crate::prepare::{Item, Plan, Shape, Value, fold};
use crate::rule::{Manner, Step};
use crate::symbol::{Name, Symbol, Tally};
use crate::{GenerateError, LabelMode};

/// How many near labels or values an error suggests.
const SUGGESTIONS: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    pub modes: Modes,
    labels: FxHashMap<Symbol, Label>,
    items: u32,
    /// For values that texts mostly spell in one other way, that spelling.
    spellings: FxHashMap<Symbol, Name>,
    /// How much oftener than not texts drop the capital of a value, by [`case_keys`].
    lowered: Tally,
    #[serde(skip)]
    spellings_seen: FxHashMap<Symbol, (String, BTreeMap<String, u32>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Label {
    name: Name,
    items: u32,
    /// The values that have a wording of their own.
    worded: BTreeSet<String>,
}

impl Vocabulary {
    pub(super) fn new(modes: &Modes) -> Self {
        let (labels, spellings, lowered, spellings_seen) = Default::default();
        Self { modes: modes.clone(), labels, items: 0, spellings, lowered, spellings_seen }
    }

    pub(super) fn note_plan(&mut self, plan: &Plan) {
        for item in &plan.items {
            let new = || Label { name: item.key.clone(), items: 0, worded: BTreeSet::new() };
            self.labels.entry(item.key.symbol).or_insert_with(new).items += 1;
            self.items += 1;
        }
    }

    pub(super) fn note_piece(&mut self, plan: &Plan, piece: &Piece) {
        for (step, &(item, _)) in piece.rule.plan.iter().zip(&piece.taken) {
            if let (Step::Say(say), Some(label)) = (step, self.labels.get_mut(&plan[item].key.symbol))
                && let Manner::Worded(value) = &say.manner
                && !label.worded.contains(&**value)
            {
                label.worded.insert(value.to_string());
            }
        }
        for (item, spelling) in &piece.spellings {
            let given = || plan[*item].value.as_ref().map(|value| value.display().to_string()).unwrap_or_default();
            let (_, seen) =
                self.spellings_seen.entry(spelling_key(&plan[*item])).or_insert_with(|| (given(), BTreeMap::new()));
            *seen.entry(spelling.as_deref().unwrap_or("").to_owned()).or_default() += 1;
            if let (Some(keys), Some(spelling)) = (case_keys(&plan[*item]), spelling) {
                let lowered = if spelling.starts_with(char::is_lowercase) { 1.0 } else { -1.0 };
                keys.into_iter().for_each(|key| self.lowered.add_weight(key, lowered));
            }
        }
    }

    pub(super) fn finish(mut self) -> Self {
        for (value, (given, seen)) in std::mem::take(&mut self.spellings_seen) {
            let total: u32 = seen.values().sum();
            // One example may have misspelled a name, and a small part of a name is not that name.
            if let Some((spelling, &count)) = seen.iter().max_by_key(|&(_, count)| count)
                && 2 * count > total
                && !spelling.is_empty()
                && (count >= 2 || !given.contains(char::is_alphabetic))
                && !(given.contains(spelling.as_str()) && 2 * spelling.len() < given.len())
                && !is_slip(spelling, &given, seen.contains_key(&given) || seen.contains_key(""))
            {
                self.spellings.insert(value, Name::new(spelling));
            }
        }
        self
    }

    /// Takes on the labels and worded values that it lacks.
    pub(super) fn adopt(&mut self, other: &Self) {
        for (&key, label) in &other.labels {
            self.labels.entry(key).or_insert_with(|| label.clone()).worded.extend(label.worded.iter().cloned());
        }
    }

    /// How texts would spell a value, if they give any sign.
    pub fn spelling(&self, item: &Item) -> Option<String> {
        let learned =
            self.spellings.get(&spelling_key(item)).filter(|&it| Some(it) != item.value.as_ref().map(Value::display));
        learned.map(Name::to_string).or_else(|| {
            let lead = case_keys(item)?.into_iter().map(|key| self.lowered.get(key)).find(|&lead| lead != 0.0)?;
            let mut letters = item.value.as_ref()?.display().chars();
            let first = letters.next().filter(|_| lead > 0.0)?;
            Some(first.to_lowercase().chain(letters).collect())
        })
    }

    /// The negative log of how common an item's label is, which is roughly what saying it costs.
    pub fn rarity(&self, item: &Item) -> f32 {
        let seen = self.labels.get(&item.key.symbol).map_or(1, |label| label.items);
        (self.items.max(1) as f32 / seen as f32).ln()
    }

    /// Fails on the first label or worded value that no example has.
    pub fn check(&self, plan: &Plan) -> Result<(), GenerateError> {
        for item in plan.items.iter().skip(1).filter(|item| !["[]", "{}"].contains(&&*item.key)) {
            let label = || item.key.to_string();
            let Some(known) = self.labels.get(&item.key.symbol) else {
                let nearest = nearest(&item.key, self.labels.values().map(|label| &*label.name));
                return Err(GenerateError::UnknownLabel { label: label(), nearest });
            };
            if let (Some(value), Shape::Value) = (&item.value, item.shape)
                && self.modes.of(item.key.symbol) == LabelMode::Worded
                && !known.worded.contains(&*value.name)
            {
                let nearest = nearest(&value.spelling, known.worded.iter().map(String::as_str));
                return Err(GenerateError::UnknownValue { label: label(), value: value.spelling.to_string(), nearest });
            }
        }
        Ok(())
    }
}

/// Whether a spelling only drops accents, or changes a letter or two of one that some texts have as it is given.
fn is_slip(spelling: &str, given: &str, is_given_seen: bool) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphabetic(), "");
    let (spelling, given) = (letters(spelling), letters(given));
    let drops_accents = fold(&spelling) == fold(&given) && spelling.len() < given.len();
    drops_accents || (is_given_seen && (1..=2).contains(&strsim::osa_distance(&spelling, &given)))
}

fn spelling_key(item: &Item) -> Symbol {
    item.value.as_ref().map_or(Symbol::NONE, |value| item.identity.then(value.display().symbol))
}

/// A value's key with its first word, and its key alone. There are none if it has capitals after that word.
fn case_keys(item: &Item) -> Option<[Symbol; 2]> {
    let text = item.value.as_ref()?.display();
    let first = text.split(' ').next().filter(|first| first.starts_with(char::is_alphabetic))?;
    (!text.chars().skip(1).any(char::is_uppercase)).then(|| [item.key.symbol.then(fold(first)), item.key.symbol])
}

fn nearest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> Vec<String> {
    let unknown = unknown.to_lowercase();
    let likeness = |name: &'a str| (strsim::jaro_winkler(&unknown, &name.to_lowercase()), name);
    let mut ranked: Vec<_> = known.filter(|name| name.contains(char::is_alphanumeric)).map(likeness).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    ranked.into_iter().take(SUGGESTIONS).map(|(_, name)| name.to_owned()).collect()
}
