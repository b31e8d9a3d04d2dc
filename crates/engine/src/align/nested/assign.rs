//! Deciding which fact each copy and each cue says.
//!
//! Facts often share a value, such as their subject, and a cue may fit several of them. A beam search reads the text from
//! left to right. It prefers readings that say every cell, and that finish one fact before they begin the next.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cues::PlanCues;
use super::outline::{CellId, Outline, PartId};
use super::reading::{Reading, Word};
use super::statistics::Counter;
use crate::align::{Term, Token};

const BEAM: usize = 24;

// What a reading gains or loses, in units like those of a log probability.
const COPY: f64 = 3.0;
const COPY_AGAIN: f64 = -0.5;
const NAME_IGNORED: f64 = -2.0;
const FIRST_CUE_OF_CELL: f64 = 2.0;
const FACT_FOUND: f64 = 1.0;
const OUT_OF_ORDER: f64 = -0.2;
const INTERRUPTION: f64 = -4.0;
const SENTENCE_CROSSED: f64 = -1.5;
const SPAN_IGNORED: f64 = -8.0;
/// A fact is left while the text has yet to name one of its values.
const LEFT_EARLY: f64 = -1.2;

/// The words on either side of the copies that can be of one cell only, by the cell's key.
#[derive(Debug, Default)]
pub(super) struct Neighbours {
    pairs: Counter<(usize, Arc<str>, String)>,
    words: Counter<(usize, Arc<str>)>,
    keys: Counter<String>,
    total: f64,
}

/// What a word could say, and what that gains whatever came before.
#[derive(Clone, Copy, Debug)]
struct Choice {
    part: PartId,
    cell: Option<CellId>,
    gain: f64,
}

#[derive(Clone, Debug)]
struct Hypothesis {
    score: f64,
    /// The fact being said, and its latest word.
    current: Option<(PartId, usize)>,
    /// By part.
    is_begun: Vec<bool>,
    /// By cell, the sentence that last said it.
    said_in: Vec<Option<usize>>,
    chosen: Vec<(usize, Choice)>,
}

struct Search<'a> {
    outline: &'a Outline<'a>,
    words: &'a [Word],
    /// By word, the marked stretch of a fact that it lies in.
    spans: Vec<Option<usize>>,
    /// By cell, the first word that could be a copy of it.
    first_copies: Vec<Option<usize>>,
}

impl Neighbours {
    pub fn learn(readings: &[Reading]) -> Self {
        let mut neighbours = Self::default();
        for Reading { outline, words, .. } in readings {
            for (at, word) in words.iter().enumerate() {
                let [(cell, _)] = word.sources[..] else { continue };
                let key = Self::key(outline, cell);
                neighbours.pairs.extend(Self::around(words, at).map(|(side, word)| (side, word, key.clone())));
                neighbours.words.extend(Self::around(words, at));
                neighbours.keys.add(key);
            }
        }
        neighbours.total = neighbours.keys.total();
        neighbours
    }

    fn key(outline: &Outline, cell: CellId) -> String {
        format!("{} {}", outline.label_of(cell), outline.cells[cell].name)
    }

    fn around(words: &[Word], at: usize) -> impl Iterator<Item = (usize, Arc<str>)> {
        let sides = [at.wrapping_sub(3), at.wrapping_sub(2), at.wrapping_sub(1), at + 1].into_iter().enumerate();
        sides.filter_map(|(side, at)| words.get(at).filter(|it| it.is_wording()).map(|it| (side, it.plain.clone())))
    }

    /// How much likelier a copy is to be of this cell for the words around it.
    fn fit(&self, reading: &Reading, at: usize, cell: CellId) -> f64 {
        let key = Self::key(&reading.outline, cell);
        let (seen, base) = (self.keys.get(&key), (self.keys.get(&key) + 1.0) / (self.total + 1.0));
        let fit = |(side, word): (usize, Arc<str>)| {
            let share =
                (self.pairs.get(&(side, word.clone(), key.clone())) + base) / (self.words.get(&(side, word)) + 1.0);
            // The words of a rare key may just not have been seen.
            (share / base).ln().clamp(-2.0 * seen / (seen + 20.0), 1.0) * if side < 2 { 0.3 } else { 0.6 }
        };
        Self::around(&reading.words, at).map(fit).sum()
    }
}

/// Gives the words their owners, and turns the copies into slots. A copy that is better read as a word becomes one.
pub(super) fn assign(reading: &mut Reading, cues: &PlanCues, neighbours: &Neighbours) {
    let Reading { outline, words, entry, .. } = &*reading;
    let first_copy = |cell| words.iter().position(|word| word.sources.iter().any(|(own, _)| *own == cell));
    let first_copies = (0..outline.cells.len()).map(first_copy).collect();
    let search = Search { outline, words, spans: fact_spans(reading), first_copies };
    let (is_begun, said_in) = (vec![false; outline.parts.len()], vec![None; outline.cells.len()]);
    let mut beam = vec![Hypothesis { score: 0.0, current: None, is_begun, said_in, chosen: Vec::new() }];
    for (at, word) in words.iter().enumerate() {
        let mut choices = search.choices(reading, at, cues, neighbours);
        if let Some(span) = search.spans[at] {
            choices.retain(|choice| outline.parts[choice.part].label() == entry.example.spans[span].label);
        }
        if choices.is_empty() {
            continue;
        }
        let is_name =
            !word.sources.is_empty() && word.token.word().is_some_and(|it| !it.starts_with(char::is_lowercase));
        let mut next = Vec::new();
        for mut hypothesis in beam {
            next.extend(choices.iter().map(|&choice| search.extended(&hypothesis, at, choice)));
            hypothesis.score += if is_name { NAME_IGNORED } else { 0.0 };
            next.push(hypothesis);
        }
        // The others may yet find the facts that one has been quick to begin.
        let promise = |it: &Hypothesis| it.score - FACT_FOUND * it.is_begun.iter().filter(|&&it| it).count() as f64;
        next.sort_by(|first, second| promise(second).total_cmp(&promise(first)));
        let mut seen = FxHashSet::default();
        let is_new =
            |it: &Hypothesis| seen.insert((it.current.map(|it| it.0), it.is_begun.clone(), it.said_in.clone()));
        beam = next.into_iter().filter(is_new).take(BEAM).collect();
    }
    beam.sort_by(|first, second| second.score.total_cmp(&first.score));
    for (at, choice) in beam.swap_remove(0).chosen {
        let word = &mut reading.words[at];
        (word.owner, word.cell, word.strength) = (Some(choice.part), choice.cell, choice.gain.clamp(0.0, 1.0));
        if let Some((cell, slot)) = word.sources.iter().find(|(cell, _)| Some(*cell) == choice.cell) {
            word.plain = format!("{{{}}}", reading.outline.cells[*cell].name).into();
            (word.token.term, word.strength) = (Term::Slot(slot.clone()), 1.0);
        }
    }
    let text = reading.entry.text();
    let settled = |word: Word| match word {
        word if word.is_slot() || word.sources.is_empty() => vec![Word { sources: Vec::new(), ..word }],
        word => {
            let mut tokens = Token::words(text, word.token.bytes.clone()).0;
            tokens.iter_mut().take(1).for_each(|first| first.space = word.token.space.clone());
            tokens.into_iter().map(|token| Word { sentence: word.sentence, ..Word::new(token) }).collect()
        }
    };
    reading.words = std::mem::take(&mut reading.words).into_iter().flat_map(settled).collect();
}

/// For each word, the position among the example's spans of the one that marks it as saying a fact.
pub(super) fn fact_spans(reading: &Reading) -> Vec<Option<usize>> {
    let labels: FxHashSet<_> = reading.outline.facts().map(|fact| reading.outline.parts[fact].label()).collect();
    let spans = &reading.entry.example.spans;
    let span_of = |word: &Word| {
        spans.iter().rposition(|it| it.bytes.contains(&word.token.bytes.start) && labels.contains(&*it.label))
    };
    reading.words.iter().map(span_of).collect()
}

impl Search<'_> {
    fn choices(&self, reading: &Reading, at: usize, cues: &PlanCues, neighbours: &Neighbours) -> Vec<Choice> {
        let (outline, word) = (self.outline, &self.words[at]);
        let of_cell = |cell: CellId, gain| Choice { part: outline.cells[cell].part, cell: Some(cell), gain };
        if !word.is_wording() {
            return word.sources.iter().map(|&(cell, _)| of_cell(cell, neighbours.fit(reading, at, cell))).collect();
        }
        let marked = reading.entry.example.spans.iter().rfind(|span| span.bytes.contains(&word.token.bytes.start));
        let worded = (0..outline.cells.len()).filter(|&cell| self.first_copies[cell].is_none()).map(|cell| {
            let is_marked = marked.is_some_and(|span| outline.cells[cell].tree.key.as_ref() == Some(&span.label));
            of_cell(cell, if is_marked { 1.0 } else { cues.of_cell(&word.plain, cell) })
        });
        let opens_span = self.spans[at].is_some() && (at == 0 || self.spans[at - 1] != self.spans[at]);
        let of_fact =
            |part| Choice { part, cell: None, gain: if opens_span { 1.0 } else { cues.of_label(&word.plain, part) } };
        worded.chain(outline.facts().map(of_fact)).filter(|choice| choice.gain > 0.0).collect()
    }

    fn extended(&self, hypothesis: &Hypothesis, at: usize, choice: Choice) -> Hypothesis {
        let (word, is_fact) = (&self.words[at], self.outline.parts[choice.part].is_fact());
        let mut next = hypothesis.clone();
        next.score += choice.gain + if is_fact { self.step(hypothesis, at, choice.part) } else { 0.0 };
        if let Some(cell) = choice.cell {
            next.score += match next.said_in[cell].replace(word.sentence) {
                None if word.is_wording() => FIRST_CUE_OF_CELL * choice.gain,
                None => COPY,
                Some(sentence) if sentence != word.sentence && word.is_wording() => -choice.gain - 0.1,
                Some(_) if word.is_wording() => 0.0,
                Some(_) => COPY_AGAIN,
            };
        }
        if is_fact {
            (next.current, next.is_begun[choice.part]) = (Some((choice.part, at)), true);
        }
        next.chosen.push((at, choice));
        next
    }

    /// What it gains to be saying this fact at this word.
    fn step(&self, hypothesis: &Hypothesis, at: usize, part: PartId) -> f64 {
        let is_in_order = self.outline.facts().find(|&fact| !hypothesis.is_begun[fact]) == Some(part);
        let begun = match hypothesis.is_begun[part] {
            true => INTERRUPTION,
            false => FACT_FOUND + if is_in_order { 0.0 } else { OUT_OF_ORDER },
        };
        let Some((current, latest)) = hypothesis.current else { return begun };
        let marked_apart = self.spans[at].zip(self.spans[latest]).map(|(first, second)| first != second);
        let marked = if marked_apart == Some(current == part) { SPAN_IGNORED } else { 0.0 };
        if current == part {
            let crosses =
                self.words[at].sentence != self.words[latest].sentence && self.outline.facts().nth(1).is_some();
            return marked + if crosses { SENTENCE_CROSSED } else { 0.0 };
        }
        let is_named_later = |&cell: &CellId| self.first_copies[cell].is_some_and(|first| first >= at);
        marked
            + begun
            + LEFT_EARLY * self.outline.parts[current].cells.iter().filter(|it| is_named_later(it)).count() as f64
    }
}
