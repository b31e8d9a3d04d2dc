//! The words that each source of a text may have written, with what speaks for them.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::columns::Columns;
use super::elision;
use super::extents::{Found, LONGEST_GAP, Role, Source};
use super::outline::{PartId, ROOT};
use super::reading::{Reading, Word};
use super::segmentation::{Companies, Piece};

/// What a piece without other company weighs: a fact's, and a relation's.
const NEW_FACT: f32 = 0.3;
const NEW_WORDS: f32 = 0.1;
/// The factor for each of such a piece's words.
const NEW_WORD: f32 = 0.4;
/// A relation's words are its usual ones if it has them with over this share of the facts that it was seen with.
const MOST: f32 = 0.7;
/// The factor for each end of a new fact that is not where it was cut.
const MOVED: f32 = 0.7;
/// The factors for words before a relation's children, after them, and outside the whole plan.
const LEAD: f32 = 0.85;
const TRAIL: f32 = 0.6;
const OUTSIDE: f32 = 0.3;
/// Where two relations open together and nothing else decides, the words are the outer one's.
const DEEPER: f32 = 0.98;
/// The factor for a relation's words that end with one that begins facts, as "if the" does.
const OVERLONG: f32 = 0.25;
/// The factor for two children that meet within a sentence with nothing between them.
const NO_JOIN: f32 = 0.2;

/// Numbers for pieces, and for their companies.
#[derive(Default)]
pub(super) struct Pieces<'a> {
    keys: IndexSet<Key<'a>, FxBuildHasher>,
    pub companies: Companies,
    /// The words with which facts begin in the middle of a sentence, or in one of their own.
    pub first_words: FxHashSet<&'a str>,
    /// By source and respect, its neighbours.
    met: FxHashMap<(usize, usize), FxHashSet<usize>>,
}

/// What a source's pieces stand beside.
pub(super) struct Neighbours {
    /// The source itself.
    id: usize,
    /// For a fact, its place, and the relation that comes before it. For a relation, the fact on either side, and its own child that holds that.
    needed: Vec<usize>,
    /// For words at a relation's edge, its place, and the text's edge if they stand there.
    confirming: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    /// A source's piece without words.
    Source(Role, String),
    /// A piece and one more word.
    Longer(usize, &'a str),
    /// The place of a part: the label above it, and whether it has a neighbour there.
    Place(&'a str, bool),
}

impl<'a> Pieces<'a> {
    fn id(&mut self, key: Key<'a>) -> usize {
        self.keys.insert_full(key).0
    }

    /// A fact goes by its label and the values that it says in other words.
    fn source(&mut self, reading: &Reading, columns: &Columns, role: Role, part: PartId) -> usize {
        let is_worded = |cell| !reading.names(0..reading.words.len(), cell) && !columns.is_silent(reading, cell);
        let worded = reading.outline.cells_of(part).filter(|(cell, _)| is_worded(*cell));
        let label = reading.outline.parts[part].label().to_owned();
        self.id(Key::Source(role, worded.fold(label, |name, (_, cell)| name + " " + &cell.value)))
    }

    pub fn neighbours(&mut self, reading: &'a Reading, columns: &Columns, source: &Source) -> Neighbours {
        let (parts, above) = (&reading.outline.parts, |found: &Found| reading.outline.ancestors(found.fact));
        let is_within = |found: &&Found, part| above(found).any(|it| it == part);
        let parent = parts[source.part].parent.unwrap_or(ROOT);
        let side = if source.role == Role::Trail { source.sides[1] } else { source.sides[0] };
        let place = self.id(Key::Place(parts[parent].label(), side.iter().any(|it| is_within(it, parent))));
        let child = |found: &Found| {
            let below = above(found).take_while(|&part| part != source.part);
            below.filter(|&part| !parts[part].label().is_empty()).last().unwrap_or(found.fact)
        };
        let inside = source.sides.iter().flatten().filter(|found| is_within(found, source.part));
        let inside =
            inside.flat_map(|it| [it.fact, child(it)]).map(|part| self.source(reading, columns, Role::Fact, part));
        let (mut needed, mut confirming) = (Vec::from_iter(inside), Vec::new());
        if source.role == Role::Fact {
            // The words before it are those of the relation that joins it to the fact before, or else that opens the text.
            let joining = source
                .found
                .into_iter()
                .flat_map(above)
                .filter(|&part| !parts[part].label().is_empty() || side.is_some());
            let joining = match side {
                Some(before) => joining.into_iter().find(|&part| is_within(&before, part)),
                None => joining.last(),
            };
            needed.extend([place, self.id(Key::Place(parts[joining.unwrap_or(ROOT)].label(), side.is_some()))]);
        } else if matches!(source.role, Role::Lead | Role::Trail) {
            let outside = self.source(reading, columns, Role::Fact, side.map_or(ROOT, |it| it.fact));
            if side.is_some() { &mut needed } else { &mut confirming }.push(outside);
            confirming.push(place);
        }
        let id = self.source(reading, columns, source.role, source.part);
        needed.iter().enumerate().for_each(|(respect, &it)| _ = self.met.entry((id, respect)).or_default().insert(it));
        Neighbours { id, needed, confirming }
    }

    pub fn of(
        &mut self,
        reading: &'a Reading,
        columns: &Columns,
        source: &Source,
        neighbours: &Neighbours,
    ) -> Vec<Piece> {
        let variety = (0..neighbours.needed.len()).map(|respect| self.met[&(neighbours.id, respect)].len()).min();
        let (room, mut pieces) = (source.room(reading), Vec::new());
        for start in room.start..=source.found.map_or(room.end, |found| found.core.start) {
            let (mut id, mut count) = (neighbours.id, 0);
            for end in start..=room.end {
                if let Some(word) = reading.words[start..end].last() {
                    (id, count) = (self.id(Key::Longer(id, &word.plain)), count + i32::from(!word.is_separator()));
                }
                let Some(factor) = source.factor(reading, columns, start..end) else { continue };
                let is_overlong =
                    source.role != Role::Fact && count > 1 && self.first_words.contains(&*reading.words[end - 1].plain);
                let factor = if is_overlong { OVERLONG * factor } else { factor };
                // The more facts a relation was seen with, the less likely it has words for only one.
                let new = if source.role == Role::Fact {
                    NEW_FACT
                } else {
                    NEW_WORDS / (variety.unwrap_or(1) as f32).powi(2)
                };
                let all = neighbours.needed.iter().chain(&neighbours.confirming).enumerate();
                let mut all = all.map(|(respect, &it)| self.companies.id(id, respect, it));
                pieces.push(Piece {
                    words: start..end,
                    companies: all.by_ref().take(neighbours.needed.len()).collect(),
                    confirming: all.collect(),
                    alone: factor * new * NEW_WORD.powi(count.min(LONGEST_GAP as i32)),
                    known: if source.role == Role::Fact { 1.0 } else { factor },
                    usual_from: variety
                        .filter(|_| source.role != Role::Fact && count > 0)
                        .map_or(u32::MAX, |it| (MOST * it as f32) as u32),
                    is_suspected: source.found.is_none_or(|found| {
                        found.words.start == start
                            && (found.words.end == end || (found.words.end < end && ends_sentence(reading, end)))
                    }),
                });
            }
        }
        pieces
    }
}

impl Source<'_> {
    pub fn room(&self, reading: &Reading) -> Range<usize> {
        self.sides[0].map_or(0, |it| it.core.end)..self.sides[1].map_or(reading.words.len(), |it| it.core.start)
    }

    /// `None` if it cannot have written these words. What has no label only joins.
    fn factor(&self, reading: &Reading, columns: &Columns, words: Range<usize>) -> Option<f32> {
        if let Some(found) = self.found {
            return found.factor(reading, words, columns.is_wide(reading, found.fact));
        }
        let (own, has_label) = (&reading.words[words.clone()], !reading.outline.parts[self.part].label().is_empty());
        let takes_end_of_sentence = self.sides[0].is_some_and(|before| {
            let cut = before.words.end;
            ends_sentence(reading, cut) && words.start < cut && cut <= words.end && !own.is_empty()
        });
        let parent = reading.outline.parts[self.part].parent.map(|parent| &reading.outline.parts[parent]);
        let is_item = has_label && parent.is_some_and(|it| !it.label().is_empty());
        match self.role {
            // What ends a sentence is a fact's or a relation's own, however many share it.
            Role::Join | Role::TextEnd if takes_end_of_sentence => None,
            Role::Lead | Role::Trail if own.is_empty() => Some(1.0),
            // An item's bullet is that of the list.
            Role::Lead if reading.is_bullet(words.start) && is_item => Some(OVERLONG * OVERLONG),
            Role::Lead => (has_label && !own[0].is_separator())
                .then(|| LEAD * DEEPER.powi(reading.outline.ancestors(self.part).count() as i32)),
            Role::Trail => {
                let last = &own[own.len() - 1];
                let is_near = last.sentence == reading.words[words.start - 1].sentence;

                (has_label && may_end(last) && (is_near || ends_sentence(reading, words.end))).then_some(if is_near {
                    TRAIL
                } else {
                    TRAIL * TRAIL
                })
            }
            Role::TextStart => (words.start == 0).then_some(if own.is_empty() { 1.0 } else { OUTSIDE }),
            Role::TextEnd => {
                (words.end == reading.words.len()).then_some(if own.iter().all(Word::is_stop) { 1.0 } else { OUTSIDE })
            }
            Role::Join if own.is_empty() && !reading.opens_sentence(words.start) => Some(NO_JOIN),
            Role::Join | Role::Fact => Some(1.0),
        }
    }
}

impl Found {
    fn factor(&self, reading: &Reading, words: Range<usize>, is_wide: bool) -> Option<f32> {
        let all = &reading.words;
        let (before, after) = (all.get(words.start..self.core.start)?, all.get(self.core.end..words.end)?);
        // It takes a further sentence only whole.
        let is_whole = |edge: usize, inner: usize, beyond: Option<&Word>| {
            let ends_sentence = beyond.is_none_or(|it| it.sentence != all[edge].sentence || it.is_stop());
            all[edge].sentence == all[inner].sentence || (!is_wide && ends_sentence)
        };
        let may_start = || {
            (!self.leans
                || self.pronoun == Some(words.start)
                || (words.start > self.words.start && all[words.start - 1].is_pause()))
                && !before.iter().any(Word::is_slot)
                && !all[words.start].is_separator()
                && !elision::is_que(&all[words.start])
                && is_whole(words.start, self.core.start, all[..words.start].last())
        };
        let may_stop = || {
            !after.iter().any(Word::is_slot)
                && may_end(&all[words.end - 1])
                && is_whole(words.end - 1, self.core.end - 1, all.get(words.end))
        };
        let start = if words.start == self.words.start { 1.0 } else { may_start().then_some(MOVED)? };
        Some(start * if words.end == self.words.end { 1.0 } else { may_stop().then_some(MOVED)? })
    }
}

/// Whether at most a stop is left of the sentence that goes up to here.
fn ends_sentence(reading: &Reading, end: usize) -> bool {
    reading.words.get(end).is_none_or(|next| next.is_stop() || reading.opens_sentence(end))
}

fn may_end(word: &Word) -> bool {
    !word.is_separator() || word.is_question_mark()
}
