//! Cutting sentences into the stretches that each say one fact, and the connectives between them.
//!
//! In "Since Apex has a pool, it is the best choice", "Since" and the comma are connectives. Nothing here knows a language:
//! a connective is a word that stands between facts and hardly anywhere else.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assign::fact_spans;
use super::cues::PlanCues;
use super::outline::PartId;
use super::reading::{Reading, Word, plain};
use super::statistics::Counter;

/// How many times likelier a connective is between two facts than within one.
const BETWEEN_FACTS: f64 = 3.0;
/// A connective must stand between facts at least once in so many joins.
const RAREST_CONNECTIVE: f64 = 150.0;
/// A connective ends no sentence, follows no subject and is none, but for this share of slips.
const STRAY: f64 = 0.03;
/// The most words that a sentence's opening connective has.
const LONGEST_OPENING: usize = 4;

/// The words of one sentence that say one fact.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub fact: PartId,
    pub words: Range<usize>,
    /// Where its connective begins. That runs up to its words, and lies in the same sentence.
    pub connective: usize,
    pub opens_sentence: bool,
    pub closes_sentence: bool,
    /// Whether a fact of its sentence is said in two places, so that no stretch of it stands alone.
    pub is_tangled: bool,
}

impl Stretch {
    /// Where the words of its connective begin, after any marks.
    pub fn pronoun(&self, reading: &Reading) -> usize {
        (self.connective..self.words.start).find(|&at| !reading.words[at].is_mark()).unwrap_or(self.words.start)
    }
}

/// From the first to the last word of a sentence that are known to say a fact.
struct Core {
    fact: PartId,
    words: Range<usize>,
}

/// The words that were seen after a value at the end of a sentence or before a mark, by that value's label and key.
#[derive(Debug, Default)]
pub(super) struct Endings(FxHashSet<String>);

#[derive(Debug, Default)]
pub(super) struct Cutter {
    /// Each with how many times likelier it is between two facts than within one.
    connectives: FxHashMap<Arc<str>, f64>,
    /// The words that open sentences.
    first_words: FxHashSet<Arc<str>>,
    /// Those that do so in place of a name.
    pronouns: FxHashSet<Arc<str>>,
    pub endings: Endings,
}

impl Endings {
    fn key(reading: &Reading, last: usize, end: usize) -> String {
        let label = reading.words[last].owner.map_or("", |part| reading.outline.parts[part].label());
        let name = reading.words[last].cell.map_or("", |cell| reading.outline.cells[cell].column());
        format!("{label} {name} {}", plain(&reading.words[last + 1..end]))
    }

    /// Where the phrase ends whose last known word is `last`: after the longest ending that was seen, and no later than `limit`.
    pub fn end(&self, reading: &Reading, last: usize, limit: usize) -> usize {
        let mut end =
            (last + 2..=limit).rfind(|&end| self.0.contains(&Self::key(reading, last, end))).unwrap_or(last + 1);
        // What is written without a space, as in "today's" and "5%", stays with it. Scripts without spaces have no such rule.
        let is_spaced = reading.words.iter().any(|word| !word.token.space.is_empty());
        let clings = |word: &Word| is_spaced && word.token.space.is_empty() && !matches!(&*word.plain, "," | ";" | ":");
        while end < limit && clings(&reading.words[end]) {
            end += 1;
        }
        end
    }
}

impl Cutter {
    pub fn learn(readings: &[Reading]) -> Self {
        let (mut between, mut within, mut joins, mut facts) = (Counter::default(), Counter::default(), 0.0, 0.0_f64);
        let (mut endings, mut edge_words, mut first_words) =
            (Counter::default(), Counter::default(), FxHashSet::default());
        let mut openings = Vec::new();
        for reading in readings {
            let wording = |range: Range<usize>| {
                reading.words[range].iter().filter(|it| it.is_wording()).map(|it| &it.plain).collect::<FxHashSet<_>>()
            };
            for sentence in reading.sentences() {
                let (body, cores) = (without_stops(reading, sentence.clone()), cores(reading, sentence));
                let (Some(first), Some(last)) = (cores.first(), cores.last()) else { continue };
                between.extend(cores.windows(2).flat_map(|pair| wording(pair[0].words.end..pair[1].words.start)));
                within
                    .extend(wording(body.start..first.words.end).union(&wording(last.words.start..body.end)).copied());
                first_words.insert(reading.words[body.start].plain.clone());
                let is_alone = cores.len() == 1 && reading.words[body.start].is_slot();
                edge_words.extend(reading.words[body.clone()].get(1).filter(|_| is_alone).map(|word| &word.plain));
                let own = &reading.words[body.clone()];
                let comma =
                    own.iter().take_while(|word| !word.is_slot()).take(LONGEST_OPENING + 1).position(Word::is_pause);
                openings.extend(
                    own[comma.filter(|_| first.words.start > body.start).map_or(0, |at| at + 1)..].first_chunk::<2>(),
                );
                edge_words.extend(reading.words[body.clone()].last().map(|word| &word.plain));
                (joins, facts) = (joins + cores.len() as f64 - 1.0, facts + 1.0);
                let known = body.clone().rfind(|&at| reading.words[at].is_slot() || is_worded(&reading.words[at]));
                let last = known.filter(|known| last.words.contains(known)).unwrap_or(last.words.end - 1);
                endings.extend((last + 1 < body.end).then(|| Endings::key(reading, last, body.end)));
                for at in body.clone().filter(|&at| reading.words[at].is_slot()) {
                    let next = (at + 1..body.end).find(|&next| !reading.words[next].is_wording());
                    let comma = next.filter(|&next| next > at + 1 && &*reading.words[next].plain == ",");
                    endings.extend(comma.map(|comma| Endings::key(reading, at, comma)));
                }
            }
        }
        // What opens a sentence as a name would, if only after "Later,", is a pronoun.
        let verbs: FxHashSet<_> = openings
            .iter()
            .filter(|[first, next]| first.is_slot() && next.is_wording())
            .map(|[_, next]| &next.plain)
            .collect();
        let subjects = openings.iter().filter(|[first, next]| first.is_wording() && verbs.contains(&next.plain));
        let pronouns = Vec::from_iter(subjects.map(|[first, _]| &first.plain));
        edge_words.extend(pronouns.iter().copied());
        let is_connective = |(word, &count): (&&Arc<str>, &f64)| {
            let is_rare = count < (joins / RAREST_CONNECTIVE).min(20.0);
            let ratio = count / joins / ((within.get(word) + 0.1) / facts);
            (!is_rare && ratio >= BETWEEN_FACTS && edge_words.get(word) < STRAY * count)
                .then(|| (Arc::clone(word), ratio))
        };
        // In a large corpus, an ending that one writer used is too often the start of something else.
        let least = if readings.len() >= 200 { 2.0 } else { 1.0 };
        let endings = endings.0.into_iter().filter(|(_, count)| *count >= least).map(|(ending, _)| ending);
        Self {
            connectives: between.0.iter().filter_map(is_connective).collect(),
            first_words,
            pronouns: pronouns.into_iter().cloned().collect(),
            endings: Endings(endings.collect()),
        }
    }

    pub fn is_pronoun(&self, word: &Word) -> bool {
        self.pronouns.contains(&word.plain)
    }

    /// Whether a word may stand between two facts without being part of either.
    pub fn is_connective(&self, word: &Word) -> bool {
        let is_dash = matches!(&*word.plain, "-" | "–" | "—") && !word.token.space.is_empty();
        word.is_pause() || is_dash || (word.is_wording() && self.connectives.contains_key(&word.plain))
    }

    pub fn cut(&self, reading: &Reading, cues: &PlanCues) -> Vec<Stretch> {
        let (mut stretches, spans) = (Vec::<Stretch>::new(), fact_spans(reading));
        for sentence in reading.sentences() {
            let (body, cores) = (without_stops(reading, sentence.clone()), cores(reading, sentence));
            let is_tangled = cores.iter().map(|core| core.fact).collect::<FxHashSet<_>>().len() < cores.len();
            for (index, core) in cores.iter().enumerate() {
                let connective = match index.checked_sub(1).map(|before| &cores[before]) {
                    None => body.start..self.opening_end(reading, cues, body.start, core),
                    Some(before) => self.connective(reading, cues, &spans, before, core),
                };
                if let Some(before) = stretches.last_mut().filter(|_| index > 0) {
                    (before.words.end, before.closes_sentence) = (connective.start, false);
                }
                let (fact, words, connective) = (core.fact, connective.end..body.end, connective.start);
                stretches.push(Stretch {
                    fact,
                    words,
                    connective,
                    opens_sentence: index == 0,
                    closes_sentence: true,
                    is_tangled,
                });
            }
        }
        stretches.extend(leftovers(reading, &stretches));
        stretches.sort_by_key(|stretch| stretch.words.start);
        stretches
    }

    /// Where a connective ends that opens a sentence, such as a bullet, "Since" or "On the other hand,". What follows it must be able
    /// to open a sentence too.
    fn opening_end(&self, reading: &Reading, cues: &PlanCues, start: usize, core: &Core) -> usize {
        let start = start + usize::from(reading.is_bullet(start) && start < core.words.start);
        let is_sign = |word: &Word| is_relation_cue(reading, cues, word) && cues.is_telling(&word.plain);
        let is_own = |word: &Word| cues.is_of_fact(&word.plain, &reading.outline, core.fact);
        let before = &reading.words[start..core.words.start.min(start + LONGEST_OPENING + 1)];
        let length = before.iter().position(|word| &*word.plain == ",").map_or(before.len().min(1), |comma| comma + 1);
        let next = &reading.words[start + length];
        let goes_on = next.is_slot() || self.first_words.contains(&next.plain);
        if goes_on && before[..length].iter().any(is_sign) && !before[..length].iter().any(is_own) {
            start + length
        } else {
            start
        }
    }

    /// The connective between two facts of a sentence. It is empty where they meet without one.
    fn connective(
        &self,
        reading: &Reading,
        cues: &PlanCues,
        spans: &[Option<usize>],
        before: &Core,
        after: &Core,
    ) -> Range<usize> {
        let (words, gap) = (&reading.words, before.words.end..after.words.start);
        let is_own = |at: usize| {
            [before, after].iter().any(|core| cues.is_of_fact(&words[at].plain, &reading.outline, core.fact))
        };
        let is_connective = |at: usize| self.is_connective(&words[at]) && !is_own(at);
        let (mut start, mut end) = match (spans[gap.start - 1], spans[gap.end]) {
            (Some(first), Some(second)) if first != second => {
                let start = gap.clone().find(|&at| spans[at] != Some(first)).unwrap_or(gap.end);
                (start, gap.clone().find(|&at| spans[at] == Some(second)).unwrap_or(gap.end))
            }
            _ => {
                let may_be = |&at: &usize| {
                    is_connective(at) || (self.is_connective(&words[at]) && is_relation_cue(reading, cues, &words[at]))
                };
                // Of words that always come together, as in "the best choice because", the last is the connective.
                let rank = |at: usize| {
                    self.connectives.get(&words[at].plain).map_or(BETWEEN_FACTS, |&it| it + 1e-9 * at as f64)
                };
                let surest =
                    gap.clone().filter(may_be).rev().max_by(|&first, &second| rank(first).total_cmp(&rank(second)));
                let ending = self.endings.end(reading, gap.start - 1, gap.end);
                surest.map_or((ending, ending), |at| (at, at + 1))
            }
        };
        while start > gap.start && is_connective(start - 1) {
            start -= 1;
        }
        while end < gap.end && is_connective(end) {
            end += 1;
        }
        start..end
    }
}

/// Pairs the sentences in which nothing was found with the facts that were found nowhere, if there is one way to do so.
fn leftovers(reading: &Reading, found: &[Stretch]) -> Vec<Stretch> {
    let facts: Vec<_> = reading.outline.facts().filter(|&fact| found.iter().all(|it| it.fact != fact)).collect();
    let sentences = reading.sentences().into_iter().map(|sentence| without_stops(reading, sentence));
    let is_free = |words: &Range<usize>| !words.is_empty() && !found.iter().any(|it| words.contains(&it.words.start));
    let sentences: Vec<_> = sentences.filter(is_free).collect();
    let stretch = |(words, &fact): (Range<usize>, &PartId)| Stretch {
        fact,
        connective: words.start,
        words,
        opens_sentence: true,
        closes_sentence: true,
        is_tangled: false,
    };
    let is_certain = facts.len() == 1 || facts.len() == sentences.len();
    sentences.into_iter().zip(facts.iter().cycle()).filter(|_| is_certain).map(stretch).collect()
}

/// Whether a word says a cell without copying it.
pub(super) fn is_worded(word: &Word) -> bool {
    word.cell.is_some() && !word.is_slot()
}

fn is_relation_cue(reading: &Reading, cues: &PlanCues, word: &Word) -> bool {
    let mut relations = (0..reading.outline.parts.len()).filter(|&part| !reading.outline.parts[part].is_fact());
    word.is_wording() && relations.any(|part| cues.of_label(&word.plain, part) > 0.0)
}

pub(super) fn without_stops(reading: &Reading, sentence: Range<usize>) -> Range<usize> {
    sentence.start..sentence.clone().rfind(|&at| !reading.words[at].is_stop()).map_or(sentence.start, |last| last + 1)
}

/// A label's cues count only where its fact has nothing to show but a subject, and then only the surest: others may well be
/// the next fact's.
fn cores(reading: &Reading, sentence: Range<usize>) -> Vec<Core> {
    let words = &reading.words;
    let fact_at = |at: usize| words[at].owner.filter(|&part| reading.outline.parts[part].is_fact());
    let is_known = |&at: &usize| {
        let mut own = sentence.clone().filter(|&other| words[other].owner == words[at].owner);
        let outranks = |other: usize| {
            let is_surer = words[other].strength > words[at].strength
                || (words[other].strength == words[at].strength && other < at);
            match (words[at].cell, words[other].cell) {
                (None, Some(cell)) => {
                    reading.outline.cells_of(reading.outline.cells[cell].part).nth(1).is_some()
                        || !words[other].is_slot()
                }
                (own, other) => is_surer && own == other,
            }
        };
        words[at].is_slot() || !own.any(outranks)
    };
    let mut cores: Vec<Core> = Vec::new();
    for (at, fact) in sentence.clone().filter(is_known).filter_map(|at| Some((at, fact_at(at)?))) {
        match cores.last_mut().filter(|core| core.fact == fact) {
            Some(core) => core.words.end = at + 1,
            None => cores.push(Core { fact, words: at..at + 1 }),
        }
    }
    cores
}
