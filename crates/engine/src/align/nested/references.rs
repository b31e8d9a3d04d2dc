//! The words that stand for a value instead of its name: "it", "this club", "which".
//!
//! Where it matters which value they stand for, as it does to "he" and "it", each is kept to the values that it suits: those
//! with the same gender and number if values have such fields, and else those that the examples show it for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::Value;
use sentplan_tree::field;

use super::clauses::{Block, Builder};
use super::columns::Columns;
use super::outline::{CellId, PartId};
use super::reading::{Reading, Word, plain};
use super::rules::CONJUNCT;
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
    /// The words between two facts that were seen with only one of several genders or numbers. A pronoun that never opens a
    /// sentence, as in "if Ann is tired, she rests", passes for a connective.
    agreeing: FxHashSet<Arc<str>>,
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
        let (mut uses, agreeing) = (uses(readings, columns, syntax), agreeing_connectives(readings, columns));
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
                agreeing,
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
        Self { suited, agreeing }
    }

    pub fn is_known(&self, words: &str) -> bool {
        self.suited.contains_key(words)
    }

    /// Whether words between two facts may agree with the subject that those share.
    pub fn may_agree(&self, words: &[Word]) -> bool {
        words.iter().any(|word| self.agreeing.contains(&word.plain))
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

impl Builder<'_> {
    /// Keeps a frame to the gender and number of a shared subject, if its own words may agree with that.
    pub fn agreement_tests(&self, blocks: &[Block], order: &[PartId], names: &[String]) -> Vec<String> {
        let tests = |pair: &[Block]| {
            let [(cell, Link::Topic)] = self.links[pair[1].stretches.start][..] else { return None };
            let between = self.reading.words.get(pair[0].words.end..pair[1].words.start)?;
            let is_conjunct = pair[1].passage.as_ref().is_some_and(|it| &*it.rule == CONJUNCT);
            let name = &names[order.iter().position(|&it| it == pair[1].part)?];
            let tests = agreement(self.reading, cell).into_iter().map(move |test| format!("{name}.{test}"));
            (is_conjunct && self.habits.references.may_agree(between)).then_some(tests)
        };
        blocks.windows(2).filter_map(tests).flatten().collect()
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

fn agreeing_connectives(readings: &[Reading], columns: &Columns) -> FxHashSet<Arc<str>> {
    let (mut kinds, mut all) = (FxHashMap::<_, BTreeSet<_>>::default(), BTreeSet::new());
    for reading in readings {
        for (stretch, links) in reading.stretches.iter().zip(links(reading, columns)) {
            let [(cell, Link::Topic)] = links[..] else { continue };
            let words = reading.words[stretch.connective..stretch.words.start].iter().filter(|word| word.is_wording());
            words.for_each(|word| _ = kinds.entry(&word.plain).or_default().insert(agreement(reading, cell)));
            all.insert(agreement(reading, cell));
        }
    }
    kinds.into_iter().filter(|(_, own)| own.len() == 1 && all.len() > 1).map(|(word, _)| word.clone()).collect()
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
