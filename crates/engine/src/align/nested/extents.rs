//! Where each fact and each relation begins and ends.
//!
//! A fact's words are those that it has under other relations too, and a relation's are those that it has around other facts.
//! So "If Elm is full, then Oak is open" gives "if" and ", then" to the relation. Each text is [divided](super::segmentation)
//! in that way. Where the examples show nothing, the stretches stay as they were cut.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::articles::NEARLY_ALL;
use super::columns::Columns;
use super::elision;
use super::outline::{PartId, ROOT};
use super::pieces::{Neighbours, Pieces};
use super::reading::{Reading, Word};
use super::segmentation::{Lattice, Piece};
use super::statistics::Counter;
use super::stretches::{Cutter, Stretch, without_stops};

/// An example with more words than this between the values of two facts keeps its stretches.
pub(super) const LONGEST_GAP: usize = 48;
/// At most so many examples are compared with one another, which bounds the memory.
const MOST_TOGETHER: usize = 1000;

/// What writes a piece of a text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    TextStart,
    /// A relation before its first child.
    Lead,
    Fact,
    /// A relation between two children.
    Join,
    /// A relation after its last child.
    Trail,
    TextEnd,
}

/// A fact's place in its text.
pub(super) struct Found {
    pub fact: PartId,
    /// From its first value to its last.
    pub core: Range<usize>,
    /// As it was cut.
    pub words: Range<usize>,
    /// Whether it leaves a value to the words before it, and was clearly cut from those. Its beginning may then be a
    /// pronoun, and only moves to one or past a comma.
    pub leans: bool,
    pub pronoun: Option<usize>,
}

/// A part in one role. Its words lie between the cores of the facts on its sides.
pub(super) struct Source<'a> {
    pub role: Role,
    pub part: PartId,
    pub found: Option<&'a Found>,
    pub sides: [Option<&'a Found>; 2],
}

/// Gives the readings their extents, and stretches that agree with them. Untidy examples show little more than their
/// relations' words, and marked spans need no second opinion.
pub(super) fn find(readings: &mut [Reading], cutter: &Cutter, columns: &Columns, is_untidy: bool) {
    let has_relation = |it: &Reading| it.outline.parts.iter().any(|part| !part.is_fact() && !part.label().is_empty());
    let is_wanted = |it: &&mut Reading| it.entry.example.spans.is_empty() && (!is_untidy || has_relation(it));
    let mut wanted = Vec::from_iter(readings.iter_mut().filter(is_wanted));
    let size = wanted.len().div_ceil(wanted.len().div_ceil(MOST_TOGETHER).max(1));
    wanted.par_chunks_mut(size.max(1)).for_each(|readings| {
        for (index, extents) in extents(readings, cutter, columns) {
            readings[index].extents = extents;
            readings[index].stretches = stretches(readings[index]);
        }
    });
}

/// By position, the extents of the readings that could be divided.
fn extents(readings: &[&mut Reading], cutter: &Cutter, columns: &Columns) -> Vec<(usize, Vec<Range<usize>>)> {
    let determiners = determiners(readings);
    let facts = Vec::from_iter(readings.iter().map(|reading| facts_in_order(reading, cutter, &determiners)));
    let layout = |index: usize| Some((index, sources(readings[index], facts[index].as_ref()?)?));
    let (layouts, mut pieces) = (Vec::from_iter((0..readings.len()).filter_map(layout)), Pieces::default());
    for (index, found) in
        layouts.iter().flat_map(|(index, all)| all.iter().filter_map(move |it| Some((index, it.found?))))
    {
        let is_clear = !readings[*index]
            .stretches
            .iter()
            .any(|it| it.fact == found.fact && it.opens_sentence && !it.closes_sentence);
        pieces.first_words.extend(is_clear.then(|| &*readings[*index].words[found.words.start].plain));
    }
    let neighbours = |(index, sources): &(usize, Vec<Source>)| {
        Vec::from_iter(sources.iter().map(|source| pieces.neighbours(readings[*index], columns, source)))
    };
    let neighbours = Vec::from_iter(layouts.iter().map(neighbours));
    let lattice = |((index, sources), neighbours): (&(usize, Vec<Source>), &Vec<Neighbours>)| {
        let reading = &*readings[*index];
        let sources = sources.iter().zip(neighbours).map(|(source, its)| pieces.of(reading, columns, source, its));
        Lattice { length: reading.words.len(), sources: sources.collect() }
    };
    let lattices = Vec::from_iter(layouts.iter().zip(&neighbours).map(lattice));
    let of_parts = |((index, sources), all): (&(usize, Vec<Source>), Option<Vec<&Piece>>)| {
        let mut extents = vec![0..0; readings[*index].outline.parts.len()];
        for (source, Piece { words, .. }) in sources.iter().zip(all?) {
            match source.role {
                Role::Fact => extents[source.part] = words.clone(),
                Role::Lead => extents[source.part].start = words.start,
                Role::Trail => extents[source.part].end = words.end,
                Role::TextStart | Role::Join | Role::TextEnd => {}
            }
        }
        Some((*index, extents))
    };
    layouts.iter().zip(pieces.companies.segment(&lattices)).filter_map(of_parts).collect()
}

/// The word at `at`, after the one before it.
fn pair_at<'a>(reading: &'a Reading, at: usize) -> [&'a str; 2] {
    [reading.words[..at].last().map_or("", |word| &word.plain), &reading.words[at].plain]
}

/// Each word that nearly always stands before a column's values, as "this" may, with that column's slot.
fn determiners<'a>(readings: &'a [&mut Reading]) -> FxHashSet<[&'a str; 2]> {
    let slots = |reading: &'a &mut Reading| {
        (0..reading.words.len()).filter(|&at| reading.words[at].is_slot()).map(|at| pair_at(reading, at))
    };
    let (pairs, all): (Counter<_>, Counter<_>) = readings.iter().flat_map(slots).map(|pair| (pair, pair[1])).unzip();
    pairs
        .0
        .into_iter()
        .filter(|(pair, uses)| *uses >= NEARLY_ALL * (all.get(pair[1]) + 1.0))
        .map(|(pair, _)| pair)
        .collect()
}

/// `None` unless each was found, in one place.
fn facts_in_order(reading: &Reading, cutter: &Cutter, determiners: &FxHashSet<[&str; 2]>) -> Option<Vec<Found>> {
    let found = |own: &[Stretch]| {
        let (fact, words) = (own[0].fact, own[0].words.start..own[own.len() - 1].words.end);
        let owned = || words.clone().filter(|&at| reading.words[at].owner == Some(fact));
        let slots = || owned().filter(|&at| reading.words[at].is_slot());
        let cue = owned().max_by(|&one, &other| reading.words[one].strength.total_cmp(&reading.words[other].strength));
        let edges = slots().next().zip(slots().next_back()).or(cue.zip(cue));
        let core = edges.map_or(words.clone(), |(first, last)| first..last + 1);
        let has_determiner = core.start > words.start && determiners.contains(&pair_at(reading, core.start));
        let core = core.start - usize::from(has_determiner)..core.end;
        let words = trimmed(reading, words, &core);
        let is_cut_off = own[0].opens_sentence || own[0].connective < words.start;
        let leans = is_cut_off && reading.leans(fact, words.clone());
        let pronoun = (words.start..core.start).find(|&at| cutter.is_pronoun(&reading.words[at]));
        Found { fact, core, words, leans, pronoun }
    };
    let facts = Vec::from_iter(reading.stretches.chunk_by(|one, other| one.fact == other.fact).map(found));
    let is_once = |fact| facts.iter().filter(|it| it.fact == fact).count() == 1;
    (reading.outline.facts().all(is_once) && reading.outline.facts().all(|fact| fact != ROOT)).then_some(facts)
}

/// A stretch without what cannot be a fact's: "que", and the values of a relation. A question mark is its own.
fn trimmed(reading: &Reading, words: Range<usize>, core: &Range<usize>) -> Range<usize> {
    let all = &reading.words;

    let is_conjunction = |at: usize| elision::is_que(&all[at]) && !reading.opens_sentence(at);
    let after_value = (words.start..core.start).rfind(|&at| all[at].is_slot()).map_or(words.start, |at| at + 1);
    let start = (after_value..core.start).find(|&at| !is_conjunction(at) && !all[at].is_pause());
    let with_mark = words.end + usize::from(all.get(words.end).is_some_and(Word::is_question_mark));
    start.unwrap_or(core.start)..(core.end..words.end).find(|&at| all[at].is_slot()).unwrap_or(with_mark)
}

/// All that write a text, in turn. `None` if a part is said in the middle of another.
fn sources<'a>(reading: &Reading, facts: &'a [Found]) -> Option<Vec<Source<'a>>> {
    let (mut all, mut opened) = (Vec::new(), FxHashSet::default());
    let above =
        |side: Option<&Found>| Vec::from_iter(side.iter().flat_map(|it| reading.outline.ancestors(it.fact).skip(1)));
    for at in 0..=facts.len() {
        let [before, after, next] = [at.wrapping_sub(1), at, at + 1].map(|at| facts.get(at));
        let source = |role, part| Source { role, part, found: None, sides: [before, after] };
        let (closing, opening) = (above(before), above(after));
        all.extend(closing.iter().filter(|part| !opening.contains(part)).map(|&part| source(Role::Trail, part)));
        let joining = closing.iter().find(|part| opening.contains(part)).map(|&part| source(Role::Join, part));
        all.push(joining.unwrap_or(source(if at == 0 { Role::TextStart } else { Role::TextEnd }, ROOT)));
        (all.last()?.room(reading).len() <= LONGEST_GAP).then_some(())?;
        for &part in opening.iter().rev().filter(|part| !closing.contains(part)) {
            all.push(opened.insert(part).then(|| source(Role::Lead, part))?);
        }
        all.extend(after.map(|it| Source { role: Role::Fact, part: it.fact, found: after, sides: [before, next] }));
    }
    Some(all)
}

/// The facts' extents, sentence by sentence.
fn stretches(reading: &Reading) -> Vec<Stretch> {
    let mut facts = Vec::from_iter(reading.outline.facts());
    facts.sort_by_key(|&fact| reading.extents[fact].start);
    let of_sentence = |sentence: Range<usize>| {
        let body = without_stops(reading, sentence);
        let within = |&fact: &PartId| {
            let extent = &reading.extents[fact];
            Some((fact, extent.start.max(body.start)..extent.end.min(body.end))).filter(|(_, words)| !words.is_empty())
        };
        let own = Vec::from_iter(facts.iter().filter_map(within));
        Vec::from_iter(own.iter().enumerate().map(|(index, (fact, words))| Stretch {
            fact: *fact,
            words: words.clone(),
            connective: index.checked_sub(1).map_or(body.start, |before| own[before].1.end),
            opens_sentence: index == 0,
            closes_sentence: index + 1 == own.len(),
            is_tangled: false,
        }))
    };
    reading.sentences().into_iter().flat_map(of_sentence).collect()
}
