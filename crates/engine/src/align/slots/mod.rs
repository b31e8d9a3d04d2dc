//! Finding where the texts write values, and in which forms.
//!
//! Each candidate of the [vocabulary] is [searched](search) for, rivals for one [place](places) are settled by the whole
//! corpus, and the [forms] of each value are learned. A text is then a row of words and slots.

mod amounts;
mod calendar;
mod endings;
mod forms;
mod places;
mod plurals;
mod repeats;
mod search;
mod spelling;
mod text;
mod usage;
mod vocabulary;
mod writer;

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sentplan_rules::{Column, Interrupt, Kind, Wording};

use self::forms::Style;
use self::places::Place;
use self::search::{Found, Search, TRIAL_ROWS};
use self::vocabulary::Candidate;
use super::{Term, Token};
use crate::conditions::{Conditions, Usage};
use crate::corpus::Corpus;
use crate::settings::LabelMode;

/// The texts as words and slots, with what the rule file needs for those slots.
#[derive(Debug, Default)]
pub(crate) struct Slots {
    /// By entry of the corpus.
    pub tokens: Vec<Vec<Token>>,
    /// By column.
    pub usage: Vec<Usage>,
    /// By column: its usual form.
    pub forms: Vec<Option<String>>,
    /// The values that are worked out from several columns.
    pub computed: IndexMap<String, Column>,
    /// The rules that pick a form by a condition.
    pub rules: IndexMap<String, Vec<Wording>>,
    /// The candidates that got places.
    used: Vec<Candidate>,
}

impl Slots {
    /// If `corpus` is a part of a larger one, `whole` has the slots of that, and only its candidates are tried.
    pub fn find(corpus: &Corpus, whole: Option<&Self>, interrupt: &Interrupt) -> Self {
        let search = Search::new(corpus);
        let candidates = whole.map_or_else(|| likely_candidates(&search, interrupt), |whole| whole.used.clone());
        let (mut found, places) = locate(&search, candidates, 1, interrupt);

        let forms = corpus.columns.values().map(|column| column.declared.form.clone()).collect();
        let mut slots = Self { usage: vec![Usage::default(); corpus.columns.len()], forms, ..Self::default() };
        let mut own = vec![Vec::new(); found.len()];
        for (entry, places) in places.iter().enumerate() {
            places.iter().enumerate().for_each(|(index, place)| own[place.found].push((entry, index)));
        }
        let conditions: Vec<OnceLock<Conditions>> = corpus.tables.iter().map(|_| OnceLock::new()).collect();
        let conditions =
            |table: usize| conditions[table].get_or_init(|| Conditions::new(corpus, &corpus.tables[table], &[]));
        let mut written: Vec<Vec<Token>> = vec![Vec::new(); places.len()];
        slots.used =
            found.iter().zip(&own).filter(|(_, own)| !own.is_empty()).map(|(it, _)| it.candidate.clone()).collect();
        // The commonest way to write a column becomes its form.
        let mut order: Vec<_> = (0..found.len()).filter(|&index| !own[index].is_empty()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(own[index].len()));
        for index in order {
            let its_places: Vec<_> = own[index].iter().map(|&(entry, index)| &places[entry][index]).collect();
            amounts::use_forms_of_money(&search, &mut found[index], &its_places);
            let style = Style::learn(corpus, &found[index], &its_places, &conditions);
            let spelled = slots.spell(&search, &found[index], &style, &its_places, &places);
            for (at, slot, bytes) in spelled {
                let (entry, place) = (&own[index][at].0, its_places[at]);
                written[*entry].push(Token {
                    space: "".into(),
                    term: Term::Slot(Arc::new(slot)),
                    bytes,
                    rows: place.rows.clone(),
                });
            }
        }
        slots.tokens = written.into_iter().zip(&search.texts).map(|(slots, text)| tokens(text.text, slots)).collect();
        corpus.column_ids().for_each(|column| slots.find_usage(corpus, column));
        slots.name_repeats(corpus);
        super::sentences::restore_full_stops(corpus, &mut slots.tokens);
        slots
    }
}

/// The candidates that every `step`th text has, and the places that they get in each text.
fn locate(
    search: &Search,
    candidates: Vec<Candidate>,
    step: usize,
    interrupt: &Interrupt,
) -> (Vec<Found>, Vec<Vec<Place>>) {
    let found = candidates.into_par_iter().filter(|_| !interrupt.is_raised()).filter_map(|it| search.find(it, step));
    let found: Vec<Found> = found.filter(|found| is_copied(search.corpus, found)).collect();
    let places = places::choose(search.corpus, &search.texts, &found, step);
    (found, places)
}

/// The vocabulary. In a large corpus, a figure that is worked out must first get a place in a sample of the texts, as
/// many only echo a column: a price plus a small count rounds to the price.
fn likely_candidates(search: &Search, interrupt: &Interrupt) -> Vec<Candidate> {
    let (corpus, mut candidates) = (search.corpus, vocabulary::candidates(search.corpus));
    let step = corpus.entries.len() / TRIAL_ROWS;
    if step > 2 && corpus.tables.len() == 1 {
        let (found, places) = locate(search, candidates.clone(), step, interrupt);
        let mut losers: FxHashSet<&str> = found.iter().map(|it| it.candidate.value.as_str()).collect();
        places.iter().flatten().for_each(|place| _ = losers.remove(found[place.found].candidate.value.as_str()));
        candidates.retain(|it| !(it.is_screened && losers.contains(it.value.as_str())));
    }
    candidates
}

/// A word that happens to be a value of a closed column is no copy of it: "pass" where a play is a pass or a run.
fn is_copied(corpus: &Corpus, found: &Found) -> bool {
    let &[column] = found.columns.as_slice() else { return true };
    match corpus.column(column).mode {
        Some(mode) => return mode == LabelMode::Copied,
        None if corpus.column(column).kind != Kind::Text || found.candidate.cost > 0.0 => return true,
        None => {}
    }
    let copied: FxHashSet<_> = found.sightings.iter().filter_map(|it| corpus.row(it.row).value(column)).collect();
    let others = corpus.tables.iter().flat_map(|table| table.values(column)).filter(|value| !copied.contains(value));
    copied.len() > 1 || others.count() < 5
}

fn tokens(text: &str, mut slots: Vec<Token>) -> Vec<Token> {
    slots.sort_by_key(|slot| slot.bytes.start);
    let (mut tokens, mut at) = (Vec::new(), 0);
    for slot in slots.into_iter() {
        // An article may have been taken into this slot, although it is the last letter of the one before.
        if slot.bytes.start < at {
            continue;
        }
        let (words, space) = Token::words(text, at..slot.bytes.start);
        at = slot.bytes.end;
        tokens.extend(words);
        tokens.push(Token { space: space.into(), ..slot });
    }
    tokens.extend(Token::words(text, at..text.len()).0);
    if let Some(first) = tokens.first_mut() {
        first.space = "".into();
    }
    tokens
}
