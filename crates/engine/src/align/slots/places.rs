//! Deciding which value a text writes where several would fit.
//!
//! The whole corpus decides. In "The roof is good", `cellar` may be "good" too, but only `roof` always follows "roof is".

use std::hash::BuildHasher;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use unicode_segmentation::UnicodeSegmentation;

use super::search::{Found, Sighting};
use super::text::{Haystack, fold};
use crate::corpus::{Corpus, RowId};

/// A short value needs words beside it that have this slot beside them in at least this share of their uses.
const USUAL: f64 = 0.25;
/// A value that this share of texts have is looked for even in new surroundings.
const MOSTLY_SAID: f64 = 0.7;
const ROUNDS: usize = 3;

/// The one word and the two words before a place, the same after it, and one on each side.
type Surroundings = [u64; 5];

/// A stretch of a text that a candidate fits.
#[derive(Clone, Debug)]
pub(super) struct Place {
    /// The candidate's position among those that were found.
    pub found: usize,
    pub sighting: Sighting,
    /// Every row of the example that has this value.
    pub rows: Vec<RowId>,
    pub surroundings: Surroundings,
}

/// A text's words, with all figures alike.
struct Words(Vec<(Range<usize>, u64)>);

impl Words {
    fn new(text: &str) -> Self {
        let words = text.split_word_bound_indices().filter(|(_, word)| !word.trim().is_empty());
        Self(words.map(|(at, word)| (at..at + word.len(), Self::key(word))).collect())
    }

    fn key(word: &str) -> u64 {
        if word.starts_with(|it: char| it.is_ascii_digit()) { 1 } else { FxBuildHasher.hash_one(fold(word)) }
    }

    fn around(&self, bytes: &Range<usize>) -> Surroundings {
        let first = self.0.partition_point(|(word, _)| word.end <= bytes.start);
        let next = self.0.partition_point(|(word, _)| word.start < bytes.end);
        let at = |index: Option<usize>| index.and_then(|index| self.0.get(index)).map_or(0, |(_, key)| *key);
        let [far, before, after, beyond] =
            [first.checked_sub(2), first.checked_sub(1), Some(next), Some(next + 1)].map(at);
        [(0, before, 0), (1, far, before), (2, after, 0), (3, after, beyond), (4, before, after)]
            .map(|it| FxBuildHasher.hash_one(it))
    }
}

/// For each example, the places that are slots, in order. Every `step`th example was searched.
pub(super) fn choose(corpus: &Corpus, texts: &[Haystack], found: &[Found], step: usize) -> Vec<Vec<Place>> {
    let words: Vec<_> = texts
        .par_iter()
        .enumerate()
        .map(|(at, text)| Words::new(if at % step == 0 { text.text } else { "" }))
        .collect();
    let mut places: Vec<Vec<Place>> = vec![Vec::new(); texts.len()];
    for (index, sighting) in
        found.iter().enumerate().flat_map(|(index, it)| it.sightings.iter().map(move |it| (index, it)))
    {
        let entry = corpus.row(sighting.row).entry;
        let mut known = places[entry].iter_mut().rev().take_while(|place| place.found == index);
        if let Some(known) = known.find(|place| place.sighting.bytes == sighting.bytes) {
            known.rows.push(sighting.row);
        } else {
            let surroundings = words[entry].around(&sighting.bytes);
            places[entry].push(Place {
                found: index,
                sighting: sighting.clone(),
                rows: vec![sighting.row],
                surroundings,
            });
        }
    }
    // A number that is only ever found where another column fits too, and is often not found, is not written at all.
    let mut is_alone = vec![false; found.len()];
    for places in &places {
        for place in places {
            let is_rival = |other: &Place| {
                other.sighting.bytes == place.sighting.bytes
                    && found[other.found].columns != found[place.found].columns
                    && found[other.found].rate > found[place.found].rate
            };
            is_alone[place.found] |= !places.iter().any(is_rival);
        }
    }
    places.iter_mut().for_each(|places| places.retain(|place| is_alone[place.found] || found[place.found].rate > 0.9));
    // "100-97" has a score of 100, and not 97 rounded, if the text has 97 in that column's usual form as well.
    let usual: Vec<u128> = found.iter().map(usual_form).collect();
    let is_usual = |place: &Place| place.sighting.forms & usual[place.found] != 0;
    for places in &mut places {
        let is_echo = |place: &Place| {
            let others = || places.iter().filter(|other| is_usual(other));
            !is_usual(place)
                && others().any(|other| other.found == place.found)
                && others().any(|other| {
                    other.sighting.bytes == place.sighting.bytes && found[other.found].candidate.cost == 0.0
                })
        };
        let mut echoes = Vec::from_iter(places.iter().map(is_echo)).into_iter();
        places.retain(|_| echoes.next() == Some(false));
    }
    let mut everywhere: FxHashMap<u64, f64> = FxHashMap::default();
    for key in words.iter().flat_map(|words| words.0.iter().flat_map(|(bytes, _)| words.around(bytes))) {
        *everywhere.entry(key).or_default() += 1.0;
    }
    let mut judge = Judge { found, everywhere, beside: FxHashMap::default(), uses: Vec::new() };
    let mut chosen = places.clone();
    for round in 0..ROUNDS {
        judge.count(&chosen);
        // A candidate that other slots have crowded out was a coincidence.
        let is_rare = |place: &Place| {
            round > 0 && (judge.uses[place.found] as f64) < 1.0 + found[place.found].candidate.cost.floor()
        };
        places
            .iter_mut()
            .for_each(|places| places.retain(|place| !(is_rare(place) && found[place.found].candidate.cost >= 1.0)));
        chosen = places.par_iter().zip(texts).map(|(places, text)| judge.pick(places, text.text)).collect();
    }
    chosen
}

/// The bit of the form that most of a candidate's first sightings have.
fn usual_form(found: &Found) -> u128 {
    let count = |bit: &u128| found.sightings.iter().take(100).filter(|it| it.forms & bit != 0).count();
    (0..128).map(|form| 1 << form).max_by_key(count).unwrap_or(1)
}

struct Judge<'a> {
    found: &'a [Found],
    /// How often each kind of surroundings occurs, and how often around each candidate.
    everywhere: FxHashMap<u64, f64>,
    beside: FxHashMap<(usize, u64), f64>,
    uses: Vec<usize>,
}

impl Judge<'_> {
    fn count(&mut self, places: &[Vec<Place>]) {
        self.beside.clear();
        self.uses = vec![0; self.found.len()];
        for place in places.iter().flatten() {
            self.uses[place.found] += 1;
            place.surroundings.iter().for_each(|&key| *self.beside.entry((place.found, key)).or_default() += 1.0);
        }
    }

    /// For each kind of surroundings, the share of its other occurrences that are around this candidate.
    fn shares(&self, place: &Place) -> impl Iterator<Item = f64> {
        place.surroundings.iter().map(|key| {
            let beside = self.beside.get(&(place.found, *key)).map_or(0.0, |count| count - 1.0);
            beside / self.everywhere.get(key).map_or(0.0, |count| count - 0.5).max(beside + 0.5)
        })
    }

    /// The places that cover most of a text without overlapping, and among equals those that fit best.
    fn pick(&self, places: &[Place], text: &str) -> Vec<Place> {
        let is_weak = |place: &Place| {
            let (letters, found) = (&text[place.sighting.bytes.clone()], &self.found[place.found]);
            let is_short =
                letters.chars().filter(|it| it.is_alphanumeric()).map(|it| it.len_utf8().min(2)).sum::<usize>() <= 2;
            let is_number_word =
                found.candidate.forms.iter().any(|it| it == "words") && letters.chars().all(char::is_alphabetic);
            (is_short || is_number_word || found.candidate.cost >= 2.0) && self.shares(place).all(|share| share < USUAL)
        };
        let worth = |place: &Place| {
            let letters = text[place.sighting.bytes.clone()].chars().filter(|it| !it.is_whitespace()).count() as f64;
            let fit = self.shares(place).sum::<f64>() / 5.0 + 0.01 * (self.uses[place.found] as f64).ln_1p();
            let cost = 0.02 * self.found[place.found].candidate.cost + 1e-5 * place.found as f64;
            letters + 0.6 * fit - cost - 0.7
        };
        let (weak, strong): (Vec<&Place>, Vec<&Place>) = places.iter().partition(|place| is_weak(place));
        let mut chosen = heaviest(strong, &worth);
        let mut weak: Vec<_> = weak.into_iter().filter(|it| self.found[it.found].rate >= MOSTLY_SAID).collect();
        weak.sort_by(|first, second| worth(second).total_cmp(&worth(first)));
        for place in weak {
            let is_rival = |other: &&Place| {
                let (one, two) = (&place.sighting.bytes, &other.sighting.bytes);
                let shares_column =
                    self.found[other.found].columns.iter().any(|it| self.found[place.found].columns.contains(it));
                (one.start < two.end && two.start < one.end)
                    || (shares_column && other.rows.contains(&place.sighting.row))
            };
            if !chosen.iter().any(is_rival) {
                chosen.push(place);
            }
        }
        chosen.sort_by_key(|place| place.sighting.bytes.start);
        chosen.into_iter().cloned().collect()
    }
}

/// Weighted interval scheduling.
fn heaviest<'a>(mut places: Vec<&'a Place>, worth: &impl Fn(&Place) -> f64) -> Vec<&'a Place> {
    places.sort_by_key(|place| place.sighting.bytes.end);
    let before = |place: &Place| places.partition_point(|it| it.sighting.bytes.end <= place.sighting.bytes.start);
    let mut best = vec![0.0];
    for (index, place) in places.iter().enumerate() {
        best.push(f64::max(best[index], best[before(place)] + worth(place)));
    }
    let (mut chosen, mut count) = (Vec::new(), places.len());
    while count > 0 {
        if best[count] == best[count - 1] {
            count -= 1;
        } else {
            chosen.push(places[count - 1]);
            count = before(places[count - 1]);
        }
    }
    chosen
}
