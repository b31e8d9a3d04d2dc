//! Cutting a sentence about a fact with many columns into one phrase for each column.
//!
//! "It will be sunny | with a high of 70 | today" has three. Phrases of one column that are seen in the same surroundings
//! become the wordings of one rule, so a sentence can be said with any of them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use libm::lgamma;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::chain::{Chain, Main, first_word};
use super::circumstances::{Circumstances, MainPhrase};
use super::columns::Columns;
use super::cues::PlanCues;
use super::facets::Facets;
use super::reading::{Reading, Word, plain};
use super::statistics::Counter;
use super::stretches::{Cutter, Stretch};
use crate::align::{rule_name, unused};

/// The cues of a value that is said in other words lie this close together.
const CUE_REACH: usize = 3;
/// Phrases with fewer uses than this show too little of their surroundings to be put with others.
const LEAST_USES: f64 = 3.0;
/// The log of the odds that two kinds of phrase must have of standing in the same surroundings.
const SAME_SURROUNDINGS: f64 = 2.0;

/// What phrases must have in common to be alike without further evidence: their columns, first words and last word.
type Kind = (String, String, String);

#[derive(Debug, Default)]
pub(super) struct Phrases {
    rules: FxHashMap<Kind, String>,
    /// The rules of the phrases that come before a verb, by [`Self::opening`]. They share no rule, since the verb may have
    /// to agree with one, and another may be no subject at all.
    openings: FxHashMap<String, String>,
    pub facets: Facets,
    pub circumstances: Circumstances,
    chain: Chain,
}

/// Kinds of phrase that are taken for one, with what was seen before and after them.
#[derive(Default)]
struct Class {
    kinds: Vec<usize>,
    sides: [Counter<String>; 2],
}

impl Phrases {
    /// `is_taken` tells the names of other rules.
    pub fn learn(
        readings: &[Reading],
        cues: &[PlanCues],
        cutter: &Cutter,
        columns: &Columns,
        is_untidy: bool,
        is_taken: impl Fn(&str) -> bool,
    ) -> Self {
        let mut kinds: IndexSet<Kind, FxBuildHasher> = IndexSet::default();
        let mut by_columns: BTreeMap<String, BTreeMap<usize, Class>> = BTreeMap::new();
        let (mut sentences, mut cut) = (Vec::new(), Vec::new());
        for (reading, cues) in readings.iter().zip(cues) {
            for stretch in reading.stretches.iter().filter(|it| columns.is_wide(reading, it.fact) && !it.is_tangled) {
                let phrases = split(reading, cues, cutter, stretch);
                let own: Vec<_> = phrases.iter().map(|words| kind(reading, words.clone())).collect();
                sentences.push(Vec::from_iter(
                    own.iter().cloned().zip(phrases.iter().map(|it| first_word(&reading.words[it.clone()]))),
                ));
                for index in 0..phrases.len() {
                    let id = kinds.insert_full(own[index].clone()).0;
                    let class = by_columns.entry(own[index].0.clone()).or_default().entry(id);
                    let class = class.or_insert_with(|| Class { kinds: vec![id], ..Class::default() });
                    let sides = [index.checked_sub(1), Some(index + 1)].map(|it| it.and_then(|it| own.get(it)));
                    class.sides.iter_mut().zip(sides).for_each(|(seen, side)| {
                        seen.add(side.map(|it| format!("{} {}", it.0, it.1)).unwrap_or_default())
                    });
                }
                cut.push((reading, stretch, phrases));
            }
        }
        let facets = Facets::learn(
            cut.iter().flat_map(|(reading, _, all)| all.iter().map(|it| (*reading, it.clone()))),
            is_untidy,
        );
        let (mut phrases, mut names) = (Self { facets, ..Self::default() }, Vec::<String>::new());
        for (columns, classes) in by_columns {
            for class in merged(classes.into_values().collect()) {
                let first_word = kinds[class.kinds[0]].1.split([' ', '\u{a0}']).find(|word| !word.starts_with('{'));
                let name = rule_name([&*columns].into_iter().chain(first_word));
                let name = unused(&name, |name| is_taken(name) || names.iter().any(|known| known == name));
                phrases.rules.extend(class.kinds.iter().map(|&kind| (kinds[kind].clone(), name.clone())));
                names.push(name);
            }
        }
        let number =
            |kind: &Kind| names.iter().position(|name| Some(name) == phrases.rules.get(kind)).unwrap_or_default();
        let numbered = |sentence: &Vec<(Kind, Arc<str>)>| {
            sentence.iter().map(|(kind, word)| (number(kind), word.clone())).collect()
        };
        phrases.chain = Chain::learn(&sentences.iter().map(numbered).collect::<Vec<_>>());
        let mut mains = Vec::new();
        for (reading, stretch, cut) in cut {
            let Some(Main { at, .. }) = phrases.main_phrase(reading, stretch, &cut) else { continue };
            mains.extend(cut.get(at).filter(|_| is_untidy).map(|words| {
                let columns = kind(reading, words.clone()).0;
                MainPhrase { reading, fact: stretch.fact, columns, words: &reading.words[words.clone()] }
            }));
            for words in &cut[..at] {
                let stem = format!("{}First", phrases.rules[&kind(reading, words.clone())]);
                phrases.openings.entry(phrases.opening(reading, words.clone())).or_insert_with(|| {
                    let name = unused(&stem, |name| is_taken(name) || names.iter().any(|known| known == name));
                    names.push(name.clone());
                    name
                });
            }
        }
        Self { circumstances: Circumstances::learn(&mains, columns), ..phrases }
    }

    /// A phrase's words, with the test of its value if that may be the subject.
    fn opening(&self, reading: &Reading, words: Range<usize>) -> String {
        let own = &reading.words[words.clone()];
        let test = own[0]
            .cell
            .filter(|_| may_be_subject(reading, words.clone()))
            .and_then(|cell| self.facets.subject_test(reading, cell));
        format!("{} {} {}", kind(reading, words).0, plain(own), test.unwrap_or_default())
    }

    /// Which of a stretch's phrases has its verb.
    pub fn main_phrase(&self, reading: &Reading, stretch: &Stretch, phrases: &[Range<usize>]) -> Option<Main> {
        let phrases: Vec<_> = phrases.iter().map(|words| &reading.words[words.clone()]).collect();
        self.chain.main_phrase(&phrases, stretch.opens_sentence && stretch.closes_sentence)
    }

    /// Whether a phrase that begins with this word has a verb, and usually begins its sentence.
    pub fn opens_clause(&self, word: &Word) -> bool {
        self.chain.opens_clause(&word.plain)
    }

    pub fn rule(&self, reading: &Reading, words: Range<usize>, is_before_verb: bool) -> Option<&str> {
        match is_before_verb {
            true => self.openings.get(&self.opening(reading, words)),
            false => self.rules.get(&kind(reading, words)),
        }
        .map(String::as_str)
    }
}

/// Whether a phrase before a verb is a value by itself, with no comma after it. The verb may then have to agree with it.
pub(super) fn may_be_subject(reading: &Reading, words: Range<usize>) -> bool {
    words.len() == 1 && reading.words.get(words.end).is_some_and(|next| !next.is_mark())
}

fn kind(reading: &Reading, words: Range<usize>) -> Kind {
    let words = &reading.words[words];
    let mut columns: Vec<_> =
        words.iter().filter_map(|word| Some(reading.outline.cells[word.cell?].column())).collect();
    columns.sort_unstable();
    columns.dedup();
    (columns.join(" "), plain(&words[..words.len().min(2)]), plain(&words[words.len() - 1..]))
}

/// Joins the two most alike of one column's classes, again and again.
fn merged(mut classes: Vec<Class>) -> Vec<Class> {
    let bases: [Counter<String>; 2] = [0, 1].map(|side| {
        let mut base = Counter::default();
        classes.iter().for_each(|class| base.absorb(&class.sides[side]));
        base
    });
    let total = bases[0].total();
    // Under a Dirichlet prior whose mean is the column's, how much likelier the two are drawn from one distribution.
    let odds = |first: &Class, second: &Class| {
        let [one, other] = [first, second].map(|class| class.sides[0].total());
        let sizes = lgamma(one + 1.0) + lgamma(other + 1.0) - lgamma(one + other + 1.0);
        let side = |side: usize| {
            let shared = first.sides[side].0.iter().map(|(neighbour, &count)| {
                let (prior, more) = (bases[side].get(neighbour) / total, second.sides[side].get(neighbour));
                lgamma(prior + count + more) + lgamma(prior) - lgamma(prior + count) - lgamma(prior + more)
            });
            sizes + shared.sum::<f64>()
        };
        side(0) + side(1)
    };
    classes.sort_by(|first, second| second.sides[0].total().total_cmp(&first.sides[0].total()));
    let mut rare = classes.split_off(classes.partition_point(|class| class.sides[0].total() >= LEAST_USES));
    loop {
        let pairs = (0..classes.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let scored =
            pairs.map(|(first, second)| ((odds(&classes[first], &classes[second]) * 1e6).round() / 1e6, first, second));
        let best = scored.max_by(|one, other| one.0.total_cmp(&other.0));
        let Some((_, first, second)) = best.filter(|best| best.0 > SAME_SURROUNDINGS) else { break };
        let Class { kinds, sides } = classes.remove(second);
        classes[first].kinds.extend(kinds);
        classes[first].sides.iter_mut().zip(&sides).for_each(|(own, more)| own.absorb(more));
    }
    classes.append(&mut rare);
    classes
}

/// The phrases of a stretch, in order. A comma between two belongs to neither.
pub(super) fn split(reading: &Reading, cues: &PlanCues, cutter: &Cutter, stretch: &Stretch) -> Vec<Range<usize>> {
    let words = &reading.words;
    let column = |at: usize| words[at].cell.map(|cell| reading.outline.cells[cell].column());
    let mut cores: Vec<Range<usize>> = Vec::new();
    for at in stretch.words.clone().filter(|&at| words[at].cell.is_some()) {
        let is_own = |core: &Range<usize>| core.clone().any(|earlier| column(earlier) == column(at));
        match cores.iter().position(is_own) {
            Some(own) => {
                cores.truncate(own + 1);
                cores[own].end = at + 1;
            }
            None => cores.push(at..at + 1),
        }
    }
    let mut phrases: Vec<Range<usize>> = Vec::new();
    for (index, core) in cores.iter().enumerate() {
        let after = phrases.last().map_or(stretch.words.start, |last| last.end);
        let start =
            (after..core.start).find(|&at| index == 0 || !cutter.is_connective(&words[at]) || !words[at].is_mark());
        let end = cores
            .get(index + 1)
            .map_or(stretch.words.end, |next| cutter.endings.end(reading, core.end - 1, next.start));
        phrases.push(start.unwrap_or(core.start)..end);
    }
    // A sure sign of another phrase's column ties the two together: "snow | today is not expected".
    let is_sign = |at: usize, phrase: &Range<usize>| {
        words[phrase.clone()].iter().filter_map(|word| word.cell).any(|cell| cues.of_cell(&words[at].plain, cell) > 0.0)
    };
    for at in stretch.words.clone().filter(|&at| words[at].is_wording() && cues.is_telling(&words[at].plain)) {
        let Some(own) = phrases.iter().position(|phrase| phrase.contains(&at) && !is_sign(at, phrase)) else {
            continue;
        };
        let lacks_it = |phrase: &Range<usize>| words[phrase.clone()].iter().all(|word| word.plain != words[at].plain);
        let others = (0..phrases.len()).filter(|&other| is_sign(at, &phrases[other]) && lacks_it(&phrases[other]));
        if let Some(other) = others.min_by_key(|other| other.abs_diff(own)) {
            let (first, last) = (own.min(other), own.max(other));
            phrases[first].end = phrases[last].end;
            phrases.drain(first + 1..=last);
        }
    }
    phrases
}

/// Forgets the weak cues of a value that stand far from its strongest, as they more likely mean something else.
pub(super) fn drop_stray_cues(reading: &mut Reading, cues: &PlanCues) {
    for at in 0..reading.words.len() {
        let words = &reading.words;
        let own = (0..words.len()).filter(|&other| words[other].cell == words[at].cell);
        let strongest = own.rev().max_by(|&first, &second| words[first].strength.total_cmp(&words[second].strength));
        let is_far =
            strongest.is_some_and(|it| it.abs_diff(at) > CUE_REACH || words[it].sentence != words[at].sentence);
        if words[at].cell.is_some() && !words[at].is_slot() && is_far && !cues.is_telling(&words[at].plain) {
            reading.words[at].cell = None;
        }
    }
}
