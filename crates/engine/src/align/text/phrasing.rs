//! Divides a text into phrases, one for each thing said, and finds out from the whole corpus how phrases join: which
//! words trail a value, which start a clause, which connect two clauses, and after which a sentence may end.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::strays::Usage;
use crate::align::anchor::Anchoring;
use crate::align::passage::Token;
use crate::align::{Hit, HitKind, Modes, Reading};
use crate::prepare::{ItemId, Shape};
use crate::symbol::{Symbol, Tally};

/// Words start a clause if this share of their uses start a sentence.
const LEAST_OPENING: f32 = 0.25;
/// A sentence may end after a wording if this share of its uses end one.
const LEAST_CLOSING: f32 = 0.1;
/// The same for all the wordings with one [`Phrase::turn`].
const LEAST_TURN_CLOSING: f32 = 0.15;
/// Joining clauses by punctuation alone is taken for a slip if fewer than this share are joined so.
const MOST_SPLICES: f32 = 0.25;
/// Words are surely a connector if they stood before this many different openings.
const LEAST_VARIETY: f32 = 3.0;

/// The words that say one whole fact, or one child of a fact that is cut up.
#[derive(Debug)]
pub(super) struct Phrase<'a> {
    pub item: ItemId,
    pub hits: Vec<&'a Hit>,
    pub tokens: Range<usize>,
    /// The words just before `tokens` that join this clause to the last, as "and" and "however," do.
    pub connector: Range<usize>,
    /// The node whose children the connector joins.
    pub joined_at: ItemId,
    pub starts_sentence: bool,
    /// Whether it starts a clause.
    pub opens: bool,
    /// The wordings since the sentence last could have ended.
    pub history: Symbol,
    pub is_complete: bool,
    /// Whether only punctuation joins it to the clause before, in a corpus where that is rare.
    pub is_spliced: bool,
}

#[derive(Debug, Default)]
pub(in crate::align) struct Phrasing {
    /// How often a label had these words between its last hit and the end of a sentence, and how often any.
    trails: Tally,
    /// For each word, the only token that it has followed, if there is just one, and how often.
    predecessors: FxHashMap<Symbol, (Option<Symbol>, u32)>,
    /// How often some words started a sentence, and how often they occurred.
    openings: FxHashMap<Symbol, (f32, f32)>,
    /// Before how many different openings a connector stood.
    connectors: Tally,
    /// How often a history ended a clause, and how often it occurred.
    closings: FxHashMap<Symbol, (f32, f32)>,
    /// Positive for words that mostly come after a point where the sentence could have ended.
    sequels: Tally,
    /// Whether few clauses are joined by punctuation alone, so that those which are may be slips.
    shuns_splices: bool,
    pub(super) usage: Usage,
}

fn words(tokens: &[Token]) -> Symbol {
    Symbol::of_sequence(tokens.iter().map(|token| token.folded))
}

impl Phrasing {
    pub fn learn(modes: &Modes, readings: &[Reading]) -> Self {
        let mut phrasing = Self::default();
        for pair in readings.iter().flat_map(|reading| reading.passage.tokens.windows(2)) {
            let before = Some(pair[0].folded).filter(|_| !pair[1].initial);
            let (only, uses) = phrasing.predecessors.entry(pair[1].folded).or_insert((before, 0));
            (*only, *uses) = (only.filter(|_| *only == before), *uses + 1);
        }
        let best = || readings.iter().filter_map(|reading| Some((reading, reading.anchorings.first()?)));
        for (reading, anchoring) in best() {
            let phrases = phrasing.divide(modes, reading, anchoring);
            for (index, phrase) in phrases.iter().enumerate() {
                if phrases.get(index + 1).is_none_or(|next| next.starts_sentence) {
                    let label = reading.plan[phrase.item].label.symbol;
                    let trail = &reading.passage.tokens[phrase.core().end.min(phrase.tokens.end)..phrase.tokens.end];
                    phrasing.trails.add(label.then(words(trail)));
                    phrasing.trails.add(label);
                }
            }
        }
        let mut divided: Vec<_> = best().map(|(reading, it)| (reading, phrasing.divide(modes, reading, it))).collect();
        let all = || divided.iter().flat_map(|(reading, phrases)| phrases.iter().map(move |phrase| (*reading, phrase)));
        for (reading, phrases) in &divided {
            for (index, phrase) in phrases.iter().enumerate() {
                // A node without children, such as a greeting, leaves nothing for the next clause to lean on.
                let is_fresh = index > 0
                    && reading.plan[phrases[index - 1].item].shape == Shape::Node
                    && reading.plan[phrases[index - 1].item].children.is_empty();
                let first = phrase.tokens.clone().find(|&token| !is_fresh || reading.passage.tokens[token].wordlike);
                for start in phrase.tokens.start..=phrase.core().start {
                    let (initial, total) = phrasing.openings.entry(phrase.opening(reading, start)).or_default();
                    *initial += f32::from((phrase.starts_sentence || is_fresh) && Some(start) == first);
                    *total += 1.0;
                }
                phrasing.usage.note(reading, phrase);
            }
        }
        let mut followed = FxHashSet::default();
        for (reading, phrase) in all() {
            for start in phrasing.clause_starts(reading, phrase) {
                let is_slot = phrase.slots().next().is_some_and(|hit| hit.tokens.start == start);
                let first = if is_slot { phrase.opening(reading, start) } else { reading.passage.tokens[start].folded };
                followed.insert((words(&reading.passage.tokens[phrase.tokens.start..start]), first));
            }
        }
        phrasing.connectors = followed.into_iter().map(|(connector, _)| connector).collect();
        divided.iter_mut().for_each(|(reading, phrases)| phrasing.connect(reading, phrases));

        // Histories depend on where sentences may end, and that on histories. It starts from single wordings.
        for round in 0..3 {
            let mut closings: FxHashMap<Symbol, (f32, f32)> = FxHashMap::default();
            let mut sequels = Tally::default();
            for (reading, phrases) in &mut divided {
                phrasing.close(reading, phrases, round == 0);
                for (index, phrase) in phrases.iter().enumerate() {
                    for key in phrase.turn(reading).into_iter().chain([phrase.history]) {
                        let (ended, total) = closings.entry(key).or_default();
                        *ended += f32::from(phrasing.ends_clause(reading, phrases, index));
                        *total += 1.0;
                    }
                    let known =
                        phrasing.closings.get(&phrase.history).filter(|&&(ended, total)| ended > 0.0 || total > 2.0);
                    if let (Some(_), Some(next)) = (known, phrases.get(index + 1).filter(|next| !next.starts_sentence))
                    {
                        sequels.add_weight(next.first_words(reading), if phrase.is_complete { 1.0 } else { -3.0 });
                    }
                }
            }
            (phrasing.closings, phrasing.sequels) = (closings, sequels);
        }
        let (mut boundaries, mut splices) = (0.0, 0.0);
        for (reading, phrases) in &divided {
            for pair in phrases.windows(2).filter(|pair| are_clauses(reading, &pair[0], &pair[1])) {
                boundaries += 1.0;
                splices += f32::from(phrasing.is_joined_by_marks(reading, &pair[1]));
            }
        }
        phrasing.shuns_splices = splices < MOST_SPLICES * boundaries;
        phrasing
    }

    pub(super) fn phrases<'a>(&self, modes: &Modes, reading: &'a Reading, anchoring: &Anchoring) -> Vec<Phrase<'a>> {
        let mut phrases = self.divide(modes, reading, anchoring);
        self.connect(reading, &mut phrases);
        self.close(reading, &mut phrases, false);
        for index in (1..phrases.len()).filter(|_| self.shuns_splices) {
            let (before, phrase) = (&phrases[index - 1], &phrases[index]);
            phrases[index].is_spliced =
                are_clauses(reading, before, phrase) && self.is_joined_by_marks(reading, phrase);
        }
        phrases
    }

    /// Groups the hits, and shares out the words between them. Sentences without a hit go to no phrase.
    fn divide<'a>(&self, modes: &Modes, reading: &'a Reading, anchoring: &Anchoring) -> Vec<Phrase<'a>> {
        let Reading { plan, passage, hits, .. } = reading;
        let tokens = &passage.tokens;
        let mut phrases: Vec<Phrase> = Vec::new();
        for hit in anchoring.hits.iter().map(|&hit| &hits[hit]) {
            let fact = plan[hit.item].fact;
            let item = if modes.is_whole(plan, fact) { fact } else { plan.branch(fact, hit.item) };
            if let Some(phrase) = phrases.last_mut().filter(|phrase| phrase.item == item) {
                phrase.hits.push(hit);
                continue;
            }
            let (tokens, connector, history, is_spliced) = Default::default();
            let (starts_sentence, opens, is_complete) = (true, true, true);
            phrases.push(Phrase {
                item,
                hits: vec![hit],
                tokens,
                connector,
                joined_at: 0,
                starts_sentence,
                opens,
                history,
                is_complete,
                is_spliced,
            });
        }
        // A cue shows how far a phrase reaches only if it is strong, and the phrase is more than a slot.
        for phrase in &mut phrases {
            let has_words = plan[phrase.item].shape == Shape::Node || phrase.slots().next().is_none();
            let is_kept = |hit: &&Hit| hit.kind != HitKind::Cue || (has_words && hit.score > 0.9);
            if phrase.hits.iter().any(is_kept) {
                phrase.hits.retain(is_kept);
            }
        }
        for index in 0..phrases.len() {
            let core = phrases[index].core();
            let sentence = tokens[core.start].sentence;
            let first = tokens.partition_point(|token| token.sentence < sentence);
            let before = index.checked_sub(1).map(|before| phrases[before].tokens.end).filter(|&end| end > first);
            let last = tokens.partition_point(|token| token.sentence <= sentence);
            let end = match phrases.get(index + 1).map(|next| next.core().start).filter(|&next| next < last) {
                Some(next) => {
                    let label = plan[phrases[index].item].label.symbol;
                    let is_trail = |&end: &usize| {
                        let seen = self.trails.get(label.then(words(&tokens[core.end..end])));
                        tokens[end - 1].wordlike && seen > 0.0 && (seen >= 3.0 || seen >= 0.04 * self.trails.get(label))
                    };
                    let end = (core.end + 1..=next).rfind(is_trail).unwrap_or(core.end);
                    // A word that only ever follows one other word belongs with it.
                    let is_tied = |&token: &usize| {
                        let only = self.predecessors.get(&tokens[token].folded);
                        tokens[token].wordlike && only.is_some_and(|&(only, uses)| only.is_some() && uses >= 2)
                    };
                    let ends_in_slot = phrases[index].slots().any(|hit| hit.tokens.end == end);
                    end + (end..next).take_while(|token| !ends_in_slot && is_tied(token)).count()
                }
                None => (last - usize::from(tokens[last - 1].stop)).max(core.end),
            };
            let phrase = &mut phrases[index];
            phrase.tokens = before.unwrap_or(first)..end;
            phrase.connector = phrase.tokens.start..phrase.tokens.start;
            (phrase.starts_sentence, phrase.opens) = (before.is_none(), before.is_none());
        }
        phrases
    }

    /// The places in a phrase, up to its first hit, where its words go on as a sentence often begins.
    fn clause_starts(&self, reading: &Reading, phrase: &Phrase) -> impl Iterator<Item = usize> {
        (phrase.tokens.start..=phrase.core().start).filter(move |&start| {
            let opening = self.openings.get(&phrase.opening(reading, start));
            opening.is_some_and(|&(initial, total)| initial >= LEAST_OPENING * total)
        })
    }

    /// Splits connectors off the phrases that start clauses.
    fn connect(&self, reading: &Reading, phrases: &mut [Phrase]) {
        let Reading { plan, passage, .. } = reading;
        for index in 0..phrases.len() {
            let phrase = &phrases[index];
            let mut node =
                index.checked_sub(1).map_or(0, |before| plan.common_ancestor(phrases[before].item, phrase.item));
            if phrase.starts_sentence && node == 0 {
                // Words at the start of a sentence may join what follows, as "since" does.
                let joins = |&node: &ItemId| plan.is_relation(node) && plan[node].children.len() > 1;
                node = plan.path(plan[phrase.item].parent).filter(joins).last().unwrap_or(0);
            }
            let starts_node = plan[plan.branch(node, phrase.item)].shape == Shape::Node;
            let first_slot = phrase.slots().next().map_or(phrase.tokens.end, |hit| hit.tokens.start);
            let variety = |start: usize| self.connectors.get(words(&passage.tokens[phrase.tokens.start..start]));
            let is_possible = |&start: &usize| match phrase.starts_sentence {
                true => start > phrase.tokens.start && starts_node && node != 0 && variety(start) >= 2.0,
                false => starts_node || start + 2 <= first_slot,
            };
            let starts: Vec<usize> = self.clause_starts(reading, phrase).filter(is_possible).collect();
            let rank = |start: usize| if start == phrase.tokens.start { 1.5 } else { variety(start) };
            if let Some(start) = starts.into_iter().rev().max_by(|&a, &b| rank(a).total_cmp(&rank(b))) {
                let phrase = &mut phrases[index];
                (phrase.connector.end, phrase.tokens.start, phrase.opens, phrase.joined_at) =
                    (start, start, true, node);
            }
            // People leave out the full stop before a capital.
            let phrase = &mut phrases[index];
            let first = phrase.connector.start..phrase.connector.start + 1;
            let is_capital = passage.written(first.clone()).starts_with(char::is_uppercase)
                && (first_slot > first.start
                    || !phrase.slots().any(|hit| {
                        plan[hit.item].value.as_ref().is_some_and(|it| it.display().starts_with(char::is_uppercase))
                    }));
            if starts_node && phrase.connector.is_empty() && is_capital && !phrase.starts_sentence {
                (phrase.starts_sentence, phrase.opens) = (true, true);
            }
        }
    }

    /// Works out each phrase's history, and whether a sentence may end after it.
    fn close(&self, reading: &Reading, phrases: &mut [Phrase], is_first_round: bool) {
        let mut history = Symbol::NONE;
        for index in 0..phrases.len() {
            // What follows a rare wording of a whole fact shows whether that was a whole clause.
            let is_fact = reading.plan[phrases[index].item].shape == Shape::Node;
            let goes_on = phrases
                .get(index + 1)
                .is_some_and(|next| is_fact && self.sequels.get(next.first_words(reading)) >= 2.0);
            let ends = self.ends_clause(reading, phrases, index) || goes_on;
            let phrase = &mut phrases[index];
            if phrase.opens {
                history = reading.plan[reading.plan[phrase.item].fact].label.symbol;
            }
            phrase.history = history.then(phrase.wording(reading));
            let usually = |&(ended, total): &(f32, f32)| ended >= LEAST_CLOSING * total || (goes_on && total <= 2.0);
            let seldom_ends = |&(ended, total): &(f32, f32)| ended + 1.0 < LEAST_TURN_CLOSING * total;
            let turn = phrase.turn(reading).and_then(|turn| self.closings.get(&turn));
            let own = self.closings.get(&phrase.history);
            let often = |&(ended, total): &(f32, f32)| ended >= 2.0 && 2.0 * ended >= total;
            let is_aside = turn.is_some_and(seldom_ends) && !(own.is_some_and(often) && phrase.has_words(reading));
            phrase.is_complete = is_first_round || !(is_aside || phrase.is_bare(reading)) && own.map_or(ends, usually);
            history = if phrase.is_complete { Symbol::NONE } else { phrase.history };
        }
    }

    fn starts_with_connector(&self, reading: &Reading, phrase: &Phrase) -> bool {
        self.connectors.get(phrase.first_words(reading)) >= LEAST_VARIETY
    }

    fn is_joined_by_marks(&self, reading: &Reading, phrase: &Phrase) -> bool {
        let has_word = reading.passage.tokens[phrase.connector.clone()].iter().any(|token| token.wordlike);
        let is_marks = phrase.first_words(reading) == words(&reading.passage.tokens[phrase.connector.clone()]);
        !phrase.starts_sentence && !has_word && (is_marks || !self.starts_with_connector(reading, phrase))
    }

    fn ends_clause(&self, reading: &Reading, phrases: &[Phrase], index: usize) -> bool {
        let (plan, phrase) = (&reading.plan, &phrases[index]);
        // After the last part of a fact, a connector is enough to show that a new clause starts.
        let is_joined = |next| plan[phrase.item].shape != Shape::Node && self.starts_with_connector(reading, next);
        phrases.get(index + 1).is_none_or(|next| {
            next.starts_sentence || (plan[next.item].fact != plan[phrase.item].fact && (next.opens || is_joined(next)))
        })
    }
}

/// Whether one fact with values could end where another starts a clause.
fn are_clauses(Reading { plan, .. }: &Reading, first: &Phrase, second: &Phrase) -> bool {
    let [fact, next] = [first, second].map(|phrase| plan[phrase.item].fact);
    first.is_complete && second.opens && fact != next && !plan[fact].children.is_empty()
}

impl Phrase<'_> {
    /// From its first hit to its last.
    fn core(&self) -> Range<usize> {
        self.hits[0].tokens.start..self.hits[self.hits.len() - 1].tokens.end
    }

    /// Whether it starts a clause with one value of a whole fact and no word.
    fn is_bare(&self, Reading { plan, .. }: &Reading) -> bool {
        self.opens && plan[self.item].shape == Shape::Node && self.slots().any(|hit| hit.tokens == self.tokens)
    }

    fn has_words(&self, Reading { passage, .. }: &Reading) -> bool {
        let is_in_slot = |token: usize| self.slots().any(|hit| hit.tokens.contains(&token));
        self.tokens.clone().any(|token| passage.tokens[token].wordlike && !is_in_slot(token))
    }

    fn slots(&self) -> impl Iterator<Item = &Hit> {
        self.hits.iter().copied().filter(|hit| matches!(hit.kind, HitKind::Copied { .. } | HitKind::Described(_)))
    }

    /// For a whole fact that starts a clause, the token after its first value. A comma there, unlike a verb, shows that
    /// more must follow, however rare the wording is.
    fn turn(&self, Reading { plan, passage, .. }: &Reading) -> Option<Symbol> {
        let first = self.slots().next().filter(|_| self.opens && plan[self.item].shape == Shape::Node)?;
        let next = passage.tokens[first.tokens.end..self.tokens.end].first()?;
        Some(Symbol((first.tokens.start <= self.tokens.start + 1).into()).then(next.folded))
    }

    /// Its first word, with any punctuation before it.
    fn first_words(&self, Reading { passage, .. }: &Reading) -> Symbol {
        let lead =
            &passage.tokens[self.connector.start..self.slots().next().map_or(self.tokens.end, |hit| hit.tokens.start)];
        words(&lead[..lead.iter().position(|token| token.wordlike).map_or(lead.len(), |word| word + 1)])
    }

    /// Names the way that the phrase goes on from `start`.
    fn opening(&self, Reading { plan, passage, .. }: &Reading, start: usize) -> Symbol {
        let mut slots = self.slots();
        let first = slots.next();
        let lead = &passage.tokens[start..first.map_or(self.tokens.end, |hit| hit.tokens.start)];
        let mut opening = words(lead);
        if lead.len() < 2 {
            opening = opening.then(plan[self.item].label.symbol);
        }
        if let Some(first) = first.filter(|_| plan[self.item].shape == Shape::Node) {
            let is_other = |hit: &Hit| plan.branch(self.item, hit.item) != plan.branch(self.item, first.item);
            let next = slots.any(is_other).then(|| passage.tokens[first.tokens.end].folded);
            opening = opening.then(plan[first.item].key.symbol).then(next.unwrap_or_default());
        }
        opening
    }

    /// Its label and words, with each copied child standing as its label.
    fn wording(&self, Reading { plan, passage, .. }: &Reading) -> Symbol {
        let (mut wording, mut position, mut last) = (plan[self.item].label.symbol, self.tokens.start, None);
        for hit in self.slots() {
            let child = if plan[self.item].shape == Shape::Node { plan.branch(self.item, hit.item) } else { self.item };
            if last.replace(child) != Some(child) {
                wording =
                    wording.then(words(&passage.tokens[position..hit.tokens.start])).then(plan[child].label.symbol);
            }
            position = hit.tokens.end;
        }
        wording.then(words(&passage.tokens[position..self.tokens.end]))
    }
}
