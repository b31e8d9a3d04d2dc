//! The words that stand for a value instead of its name: "it", "this club", "which".
//!
//! Where it matters which value they stand for, as it does to "he" and "it", each is kept to the values that it suits: those
//! with the same gender and number if values have such fields, and else those that the examples show it for.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::Value;
use sentplan_tree::field;

use super::columns::Columns;
use super::outline::CellId;
use super::reading::{Reading, plain};
use super::statistics::{Counter, predictive_gain};
use super::stretches::Stretch;
use super::syntax::{Link, Syntax, links};

/// The gain in log likelihood at which references are taken to depend on what they stand for.
const DEPENDENCE: f64 = 3.0;
/// A reference with fewer uses than this shows too little of what it suits to rule anything out for others.
const TELLING_USES: usize = 3;
/// In untidy examples, words with less than this share of the references are as often something else: "the leader is".
const USUAL: f64 = 0.1;

#[derive(Debug, Default)]
pub(super) struct References {
    /// Each one's words, with the literals of the values that it suits. `None` if it suits all.
    suited: FxHashMap<String, Option<BTreeSet<String>>>,
}

struct Use<'a> {
    value: &'a Value,
    /// The label of the fact, and the name of the cell.
    role: (&'a str, &'a str),
    is_relative: bool,
    /// Whether the verb after it also follows names in facts with this label.
    could_be_name: bool,
}

impl References {
    pub fn learn(readings: &[Reading], columns: &Columns, syntax: &Syntax, is_untidy: bool) -> Self {
        let mut uses = uses(readings, columns, syntax);
        // "Its price" and "there" stand before verbs too, but no name could take their place.
        uses.retain(|words, uses| {
            let has_roles = uses.iter().any(|it| it.role != uses[0].role);
            let could_be_name = 2 * uses.iter().filter(|it| it.could_be_name).count() > uses.len();
            let is_word = !words.contains(' ');
            uses[0].is_relative
                || if is_untidy || !is_word { has_roles && could_be_name } else { has_roles || could_be_name }
        });
        let totals: Counter<_> = uses.values().flatten().map(|it| it.is_relative).collect();
        let is_rare = |uses: &[Use]| is_untidy && (uses.len() as f64) < USUAL * totals.get(&uses[0].is_relative);
        let rare: FxHashSet<_> =
            uses.iter().filter(|(_, uses)| is_rare(uses)).map(|(words, _)| words.clone()).collect();
        let pronouns = || uses.iter().filter(|(_, uses)| !uses[0].is_relative);
        let pairs: Vec<_> =
            pronouns().flat_map(|(words, uses)| uses.iter().map(move |it| (it.value.literal(), words))).collect();
        if predictive_gain(&pairs) <= DEPENDENCE {
            return Self {
                suited: uses.into_keys().filter(|it| !rare.contains(it)).map(|words| (words, None)).collect(),
            };
        }
        let values = |uses: &[Use]| uses.iter().map(|it| it.value.literal()).collect::<BTreeSet<_>>();
        let commonest =
            |is_relative| uses.iter().filter(|(_, it)| it[0].is_relative == is_relative).max_by_key(|(_, it)| it.len());
        let usual = commonest(false).map(|(_, uses)| values(uses)).unwrap_or_default();
        // The commonest pronoun also suits the values that are in no role that an incompatible one has had.
        let is_rival = |(words, uses): &(&String, &Vec<Use>)| {
            !words.contains(' ') && uses.len() >= TELLING_USES && values(uses).is_disjoint(&usual)
        };
        let rival_roles: FxHashSet<_> =
            uses.iter().filter(is_rival).flat_map(|(_, uses)| uses).map(|it| it.role).collect();
        let usual_roles: Counter<_> =
            commonest(false).into_iter().flat_map(|(_, uses)| uses).map(|it| it.role).collect();
        let mut roles: BTreeMap<String, FxHashSet<(&str, &str)>> = BTreeMap::new();
        for Reading { outline, values, .. } in readings {
            for (id, cell) in outline.cells.iter().enumerate() {
                roles.entry(values[id].literal()).or_default().insert((outline.label_of(id), &cell.name));
            }
        }
        let is_usual = |roles: &FxHashSet<_>| {
            roles.iter().any(|role| usual_roles.get(role) > 0.0)
                && roles.iter().all(|role| !rival_roles.contains(role) || usual_roles.get(role) > 1.0)
        };
        let mut suited: FxHashMap<_, _> =
            uses.iter().map(|(words, uses)| (words.clone(), Some(values(uses)))).collect();
        let subjects: FxHashSet<_> = uses.values().flatten().map(|it| it.role.1).collect();
        roles.retain(|_, roles| roles.iter().any(|role| subjects.contains(role.1)));
        for (words, _) in [commonest(false), commonest(true)].into_iter().flatten() {
            let more = roles.iter().filter(|(_, roles)| is_usual(roles)).map(|(value, _)| value.clone());
            suited.entry(words.clone()).or_default().get_or_insert_default().extend(more);
        }
        suited.retain(|words, _| !rare.contains(words));
        Self { suited }
    }

    pub fn is_known(&self, words: &str) -> bool {
        self.suited.contains_key(words)
    }

    /// The tests that a reference to a cell needs besides that of the discourse. `None` if the words are no reference.
    pub fn tests(&self, words: &str, reading: &Reading, cell: CellId) -> Option<Vec<String>> {
        let (name, suited) = (&reading.outline.cells[cell].name, self.suited.get(words)?);
        let agreement = agreement(reading, cell);
        let listed = suited.as_ref().filter(|_| agreement.is_empty());
        let listed = listed.map(|values| format!("{name} in [{}]", Vec::from_iter(values.iter().cloned()).join(", ")));
        Some(agreement.into_iter().chain(listed).collect())
    }
}

/// The tests for the gender and number of a cell's value, if it has such fields.
pub(super) fn agreement(reading: &Reading, cell: CellId) -> Vec<String> {
    let test = |field| {
        Some(format!(
            "{}.{field} == {}",
            reading.outline.cells[cell].name,
            reading.values[cell].field(field)?.literal()
        ))
    };
    [field::GENDER, field::NUMBER].into_iter().filter_map(test).collect()
}

fn uses<'a>(readings: &'a [Reading], columns: &Columns, syntax: &Syntax) -> BTreeMap<String, Vec<Use<'a>>> {
    let stretches = readings.iter().flat_map(|reading| reading.stretches.iter().map(move |stretch| (reading, stretch)));
    let after_name = |(reading, stretch): (&'a Reading, &Stretch)| match &reading.words[stretch.words.clone()] {
        [name, verb, ..] if name.is_name() => Some((reading.outline.parts[stretch.fact].label(), &verb.plain)),
        _ => None,
    };
    let after_names: FxHashSet<_> = stretches.filter_map(after_name).collect();
    let mut uses: BTreeMap<String, Vec<Use>> = BTreeMap::new();
    for reading in readings {
        for (stretch, links) in reading.stretches.iter().zip(links(reading, columns)) {
            let own = &reading.words[stretch.words.clone()];
            let (&[(cell, link)], Some(verb)) = (&links[..], syntax.verb_at(own)) else { continue };
            let words = match (link, verb) {
                (Link::Last, 0) => &reading.words[stretch.pronoun(reading)..stretch.words.start],
                (Link::Topic, 1..) => &own[..verb],
                _ => continue,
            };
            let role = (reading.outline.label_of(cell), &*reading.outline.cells[cell].name);
            let could_be_name = after_names.contains(&(role.0, &own[verb].plain));
            uses.entry(plain(words)).or_default().push(Use {
                value: &reading.values[cell],
                role,
                is_relative: verb == 0,
                could_be_name,
            });
        }
    }
    uses.remove("");
    uses
}
