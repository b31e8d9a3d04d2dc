//! Cutting the texts of nested plans into passages, each of which says one part of its plan.
//!
//! For `justify(best(club=Apex), rate(club=Apex, euros=40))` and "Apex is the best choice because it costs 40 euros.":
//!
//! 1. [`copies`] and [`cues`] find the words that may say each value and label, and [`assign`] gives them to facts.
//! 2. [`stretches`] cuts each sentence into "Apex is the best choice", the connective "because", and "it costs 40 euros".
//!    [`extents`] moves those cuts to where the other examples show them to be.
//! 3. [`clauses`] splits a stretch into subject and predicate, or into [`phrases`] if its fact has many columns.
//! 4. [`frames`] makes the relation's wording, "{Clause(a)} because {Sentences(b)}", and [`lists`] theirs. What cannot be
//!    taken apart is kept [whole](inline).
//! 5. [`back_off`] adds the wordings that these imply. [`weights`] and [`consensus`] favour those that many writers share, and
//!    doubt the others.

mod articles;
mod assign;
mod back_off;
mod capitals;
mod chain;
mod circumstances;
mod clauses;
mod columns;
mod consensus;
mod copies;
mod cues;
mod elision;
mod extents;
mod facets;
mod frames;
mod inline;
mod items;
mod labels;
mod lists;
mod names;
mod newcomers;
mod nouns;
mod other_steps;
mod other_values;
mod outline;
mod phrases;
mod pieces;
mod positions;
mod pronouns;
mod prune;
mod reading;
mod references;
mod relations;
mod rules;
mod scopes;
mod segmentation;
mod shapes;
mod siblings;
mod sorts;
mod statistics;
mod steps;
mod stretches;
mod syntax;
mod verb_forms;
mod weights;

use rayon::prelude::*;
use sentplan_rules::{Kind, Locale, RuleFile};

use self::assign::Neighbours;
use self::clauses::Builder;
use self::columns::Columns;
use self::cues::Cues;
pub(crate) use self::newcomers::keep_to_own_values;
use self::nouns::Nouns;
use self::phrases::Phrases;
use self::positions::Positions;
use self::reading::{Reading, Word};
use self::references::References;
use self::relations::Relations;
pub(crate) use self::rules::Flaw;
use self::sorts::Sorts;
use self::statistics::Counter;
use self::stretches::Cutter;
use self::syntax::Syntax;
pub(crate) use self::weights::{has_untidy_source, mark, weigh};
use super::sentences::Splitter;
use super::{Alignment, Slot, Slots, Term, Token};
use crate::corpus::{ColumnId, Corpus, Filter, Origin};

/// Lists are said in any order if this share of the examples change theirs.
const OFTEN_REORDERED: f64 = 0.3;
/// A corpus is untidy if it has this many examples, and still this share of them have words of their own.
const MANY_EXAMPLES: usize = 20;
const UNUSUAL: f64 = 0.15;
/// A rare word has, besides its first, at most this many uses for each example.
const RARE_WORD: f64 = 0.03;
/// Rows are cut into phrases from this many examples, if they have this many different sets of columns.
const MANY_ROWS: usize = 20;
const MANY_SHAPES: usize = 12;

/// What the corpus as a whole shows of how its texts are put together.
struct Habits {
    locale: Locale,
    columns: Columns,
    cutter: Cutter,
    syntax: Syntax,
    references: References,
    sorts: Sorts,
    nouns: Nouns,
    phrases: Phrases,
    relations: Relations,
    positions: Positions,
    /// The usual mark between two sentences.
    stop: Option<Token>,
    /// The usual white space after it.
    space: String,
    has_capitals: bool,
    is_english: bool,
    is_untidy: bool,
    /// Whether the examples are added to untidy ones, and are too few to show that or anything else of their writers' ways.
    is_unchecked: bool,
    /// Whether the items of a list are said in the plan's order.
    keeps_order: bool,
}

/// Whether rows are better learned from as facts with many columns: they hold only words, their columns vary, and
/// many people wrote their texts. Such texts share phrases, where a spreadsheet's share sentences. Phrases are chained
/// without regard to agreement, so this is kept to English.
pub(super) fn suits_rows(corpus: &Corpus, slots: &Slots) -> bool {
    let planned = || corpus.columns.values().filter(|column| column.origin != Origin::Context);
    let rows = corpus.tables.iter().flat_map(|table| &table.rows);
    let shapes: Counter<Vec<_>> = rows.map(|row| row.cells.iter().map(|&(column, _)| column).collect()).collect();
    let are_words = planned().all(|column| matches!(column.kind, Kind::Text | Kind::Flag | Kind::List));
    are_words
        && corpus.is_english()
        && corpus.entries.len() >= MANY_ROWS
        && shapes.0.len() >= MANY_SHAPES
        && is_untidy(&slots.tokens)
}

/// Whether a rule file was learned here, so that examples which are added to it must be cut in the same way.
pub(crate) fn is_source_of(file: &RuleFile) -> bool {
    [rules::SENTENCES, rules::MORE].iter().all(|rule| file.rules.contains_key(*rule))
}

pub(super) fn align(corpus: &Corpus, slots: &Slots) -> Alignment {
    let is_untidy = is_untidy(&slots.tokens);
    let splitter = Splitter::new(&slots.tokens);
    let read = |(index, slots): (usize, &Vec<&Token>)| Reading::new(corpus, &splitter, index, slots);
    let mut readings: Vec<Reading> =
        copies::usual_slots(corpus, &slots.tokens, is_untidy).par_iter().enumerate().map(read).collect();
    let (all_cues, neighbours) = (Cues::learn(&readings), Neighbours::learn(&readings));
    let cues: Vec<_> = readings.iter().map(|reading| all_cues.of(&reading.outline)).collect();
    readings.par_iter_mut().zip(&cues).for_each(|(reading, cues)| {
        assign::assign(reading, cues, &neighbours);
        phrases::drop_stray_cues(reading, cues);
    });
    let has_capitals = capitals::remove(corpus, &mut readings);
    let lists = items::fold(&mut readings, has_capitals);
    let cues: Vec<_> = readings.iter().map(|reading| all_cues.of(&reading.outline)).collect();
    let cutter = Cutter::learn(&readings);
    let cut = |readings: &mut [Reading], cutter: &Cutter| {
        readings.par_iter_mut().zip(&cues).for_each(|(reading, cues)| reading.stretches = cutter.cut(reading, cues));
    };
    cut(&mut readings, &cutter);
    let columns = Columns::learn(corpus, &readings);
    readings.iter_mut().for_each(|reading| columns.forget_cues(reading));
    let name_wordings = names::separate_names(&columns, &mut readings);
    readings.iter_mut().filter(|_| corpus.is_english()).for_each(names::attach_indefinite_articles);
    let cutter = Cutter::learn(&readings);
    cut(&mut readings, &cutter);
    extents::find(&mut readings, &cutter, &columns, is_untidy);

    let space = usual_space(&readings);
    let positions = Positions::learn(&readings, &columns);
    let syntax = Syntax::learn(&readings, &columns);
    let habits = Habits {
        locale: corpus.locale.clone(),
        references: References::learn(&readings, &columns, &syntax, is_untidy),
        nouns: if is_untidy { Nouns::learn(&readings, &syntax, &corpus.locale) } else { Nouns::default() },
        syntax,
        phrases: Phrases::learn(&readings, &cues, &cutter, &columns, is_untidy, |name| {
            rules::is_reserved(name) || slots.rules.contains_key(name)
        }),
        relations: Relations::learn(&readings, &cues, &positions, &space),
        positions,
        stop: usual_stop(&readings),
        space,
        sorts: if is_untidy { Sorts::learn(&readings, &columns) } else { Sorts::default() },
        keeps_order: keeps_order(&readings),
        has_capitals,
        is_english: corpus.is_english(),
        is_untidy,
        is_unchecked: corpus.extends_untidy && !is_untidy,
        columns,
        cutter,
    };
    let build = |((reading, cues), orphans)| {
        Builder { habits: &habits, reading, cues, links: syntax::links(reading, &habits.columns), orphans }.build()
    };
    let mut passages: Vec<_> = readings.par_iter().zip(&cues).zip(lists).map(build).collect();
    let mut wordings = back_off::wordings(
        &habits,
        &readings,
        &mut passages,
        name_wordings.iter().any(|it| it.when.as_ref().is_some_and(|it| it.contains("mentioned"))),
    );
    wordings.extend([(names::NAME.to_owned(), name_wordings)]);
    let omission = |(index, key): (usize, &String)| {
        (ColumnId(index), habits.columns.omissions.get(key).cloned().unwrap_or_default())
    };
    let taught = |passages: Vec<_>| match passages.is_empty() {
        true => Err("its text could not be matched with its plan: a value or a fact was not found in it".to_owned()),
        false => Ok(passages),
    };
    let omissions = corpus.columns.keys().enumerate().map(omission).collect();
    Alignment {
        passages: passages.into_iter().map(taught).collect(),
        wordings,
        omissions,
        is_nested: true,
        is_untidy,
        entities: habits.sorts.entities(),
    }
}

impl Habits {
    /// The pattern of a list with these items.
    fn list(&self, items: &[String]) -> String {
        if self.keeps_order { format!("[{}]", items.join(", ")) } else { format!("{{{}}}", items.join(", ")) }
    }

    /// A token as it is written, which is with a capital if it opens a sentence.
    fn capitalised(&self, token: &Token, opens_sentence: bool) -> Token {
        let term = match &token.term {
            term if !opens_sentence || !self.has_capitals => term.clone(),
            Term::Word(word) => {
                Filter::new("cap").on_text(word, &self.locale).map_or(token.term.clone(), |it| Term::Word(it.into()))
            }
            Term::Slot(slot) => {
                Term::Slot(Slot { expression: format!("{}|cap", slot.expression), ..Slot::clone(slot) }.into())
            }
            site => site.clone(),
        };
        Token { term, ..token.clone() }
    }
}

/// Whether many texts have two neighbouring words that no other has, as when many people write in their own ways. One of
/// the two must be rare, since few examples lack many pairs of common words by chance.
fn is_untidy(texts: &[Vec<Token>]) -> bool {
    fn pairs(text: &[Token]) -> impl Iterator<Item = (&str, &str)> {
        text.windows(2).filter_map(|pair| pair[0].word().zip(pair[1].word()))
    }
    let counts: Counter<_> = texts.iter().flat_map(|text| pairs(text)).collect();
    let words: Counter<_> = texts.iter().flatten().filter_map(Token::word).map(str::to_lowercase).collect();
    let is_rare = |word: &str| words.get(&word.to_lowercase()) <= 1.0 + RARE_WORD * texts.len() as f64;
    let is_unusual = |pair: (&str, &str)| counts.get(&pair) == 1.0 && (is_rare(pair.0) || is_rare(pair.1));
    let unusual = texts.iter().filter(|text| pairs(text).any(is_unusual)).count();
    texts.len() >= MANY_EXAMPLES && unusual as f64 > UNUSUAL * texts.len() as f64
}

/// `None` if most sentences run into the next without one, as the lines of a list may.
fn usual_stop(readings: &[Reading]) -> Option<Token> {
    let is_stopped = |reading: &Reading| {
        let sentences = reading.sentences().into_iter().rev().skip(1);
        // A heading has its colon, whatever other sentences have.
        let sentences = sentences.filter(|words| !reading.words[words.end - 1].is_pause());
        Vec::from_iter(sentences.map(|words| reading.words[words].iter().any(Word::is_stop)))
    };
    let stopped: Counter<_> = readings.iter().flat_map(is_stopped).collect();
    if stopped.get(&false) > stopped.get(&true) {
        return None;
    }
    let stops = || {
        readings
            .iter()
            .flat_map(|reading| &reading.words)
            .filter(|word| word.is_stop() && !word.plain.contains(['?', '？', '؟']))
    };
    let counts: Counter<_> = stops().map(|word| (&word.plain, &word.token.space)).collect();
    let (stop, space) = counts.commonest().map_or((".", ""), |(stop, space)| (stop, space));
    Some(Token::new(space, Term::Word(stop.into())))
}

fn usual_space(readings: &[Reading]) -> String {
    let spaces = |reading: &Reading| -> Vec<_> {
        reading.sentences().iter().skip(1).map(|it| reading.words[it.start].token.space.to_string()).collect()
    };
    let is_spaced = readings.iter().flat_map(|reading| &reading.words).any(|word| !word.token.space.is_empty());
    readings
        .iter()
        .flat_map(spaces)
        .collect::<Counter<_>>()
        .commonest()
        .cloned()
        .unwrap_or_else(|| " ".repeat(is_spaced.into()))
}

fn keeps_order(readings: &[Reading]) -> bool {
    let mut orders = Counter::default();
    for reading in readings {
        let parent = |fact: usize| reading.outline.parts[fact].parent;
        let is_listed = |fact: usize| {
            parent(fact)
                .is_some_and(|it| reading.outline.parts[it].is_ordered && reading.outline.parts[it].label().is_empty())
        };
        let mut facts: Vec<_> =
            reading.stretches.iter().map(|stretch| stretch.fact).filter(|&fact| is_listed(fact)).collect();
        facts.dedup();
        orders.extend((facts.len() > 1).then(|| facts.is_sorted()));
    }
    orders.get(&false) <= OFTEN_REORDERED * orders.total()
}
