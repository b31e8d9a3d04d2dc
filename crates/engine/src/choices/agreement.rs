//! Words that take turns by a gender, a number or a sound, wherever they stand: "prêt" and "prêtes", "de" and "d'".
//!
//! Each such set becomes one choice before sentences are compared, so a sentence that was seen with one gender can be said
//! with another. The words of a set must be spelled alike, since "er" and "ihn" also take turns with "es".

use std::collections::BTreeSet;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::derivations::{Alternative, Derivations, Symbol};
use crate::align::Term;
use crate::conditions::Lexicon;
use crate::corpus::{Corpus, RowSet};

/// Two forms of a word differ in at most so many last letters.
const LONGEST_ENDING: usize = 3;

/// A word, or an elidable word with the slot after it.
struct Form {
    word: String,
    slot: Option<Term>,
    rows: RowSet,
    /// The first letters of the words before it, and of those after it.
    neighbours: BTreeSet<(bool, String)>,
}

fn is_apostrophe(word: Option<&str>) -> bool {
    matches!(word, Some("'" | "’"))
}

/// Whether two words are spelled alike but for their endings.
pub(crate) fn have_one_stem(one: &str, other: &str) -> bool {
    let shared = one.chars().zip(other.chars()).take_while(|(first, second)| first == second).count();
    let lengths = [one, other].map(|word| word.chars().count());
    shared >= 2
        && 2 * shared >= lengths[0].min(lengths[1]) + 2
        && lengths.iter().all(|it| it - shared <= LONGEST_ENDING)
}

impl Form {
    fn is_like(&self, other: &Self) -> bool {
        let is_elided = |short: &str, long: &str| long.strip_prefix(short).is_some_and(|it| it.chars().count() == 1);
        match (&self.slot, &other.slot) {
            (None, None) => have_one_stem(&self.word, &other.word) && !self.neighbours.is_disjoint(&other.neighbours),
            (first, second) => {
                first == second && (is_elided(&self.word, &other.word) || is_elided(&other.word, &self.word))
            }
        }
    }
}

impl Derivations {
    pub(super) fn cut_agreement(&mut self, corpus: &Corpus, lexicons: &[&Lexicon]) {
        for table in (0..lexicons.len()).filter(|&table| lexicons[table].has_agreement()) {
            for is_elision in [true, false] {
                self.cut_forms(corpus.tables[table].rows.len(), table, lexicons[table], is_elision);
            }
        }
    }

    /// The stretches of a wording that could be forms.
    fn stretches(&self, wording: &Alternative, is_elision: bool) -> Vec<Range<usize>> {
        let symbols = &wording.symbols;
        let word = |at: usize| symbols.get(at).and_then(|&symbol| self.word(symbol));
        let is_slot = |at: usize| symbols.get(at).is_some_and(|&symbol| matches!(self.term(symbol), Term::Slot(_)));
        let words = (0..symbols.len()).filter(|&at| word(at).is_some_and(|it| it.chars().all(char::is_alphabetic)));
        let stretch = |at: usize| match is_elision {
            true if is_apostrophe(word(at + 1)) => is_slot(at + 2).then_some(at..at + 3),
            true => is_slot(at + 1).then_some(at..at + 2),
            false => (at == 0 || !self.space(symbols[at]).is_empty()).then_some(at..at + 1),
        };
        words.filter_map(stretch).collect()
    }

    fn cut_forms(&mut self, size: usize, table: usize, lexicon: &Lexicon, is_elision: bool) {
        let mut wordings = self.alternatives();
        wordings.retain(|it| {
            it.location.table == table && !self.is_choice(it.location.rule) && !self.head(it.location).is_form
        });
        let mut forms: IndexMap<&[Symbol], Form> = IndexMap::new();
        for wording in &wordings {
            for stretch in self.stretches(wording, is_elision) {
                let symbols = &wording.symbols[stretch.clone()];
                let form = forms.entry(symbols).or_insert_with(|| Form {
                    word: self.word(symbols[0]).unwrap_or_default().to_owned(),
                    slot: is_elision.then(|| self.term(symbols[symbols.len() - 1]).clone()),
                    rows: RowSet::empty(size),
                    neighbours: BTreeSet::new(),
                });
                wording.pieces.iter().for_each(|&piece| form.rows.insert(self.pieces[piece].row));
                for (is_after, at) in [(false, stretch.start.checked_sub(1)), (true, Some(stretch.end))] {
                    let spelled =
                        at.and_then(|at| wording.symbols.get(at)).map(|&it| self.term(it).spell()).unwrap_or_default();
                    form.neighbours.insert((is_after, spelled.chars().take(5).collect()));
                }
            }
        }
        forms.sort_by(|_, first, _, second| second.rows.len().cmp(&first.rows.len()));
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for (index, (symbols, form)) in forms.iter().enumerate() {
            let is_elided = |symbols: &[Symbol]| symbols.len() == 3;
            let is_like = |&other: &usize| {
                forms[other].is_like(form)
                    && (!is_elision
                        || forms.get_index(other).is_some_and(|(it, _)| is_elided(it) != is_elided(symbols)))
            };
            let is_apart = |&other: &usize| {
                lexicon.agreement_separates(&forms[other].rows, &form.rows)
                    || lexicon.agreement_separates(&form.rows, &forms[other].rows)
            };
            match sets.iter_mut().find(|set| set.iter().any(is_like) && set.iter().all(is_apart)) {
                Some(set) => set.push(index),
                None => sets.push(vec![index]),
            }
        }
        let mut choices = FxHashMap::default();
        for set in sets.into_iter().filter(|set| set.len() > 1) {
            let choice = self.new_choice();
            choices.extend(set.into_iter().filter_map(|index| Some((*forms.get_index(index)?.0, choice))));
        }
        for wording in &wordings {
            for stretch in self.stretches(wording, is_elision).into_iter().rev() {
                if let Some(&choice) = choices.get(&wording.symbols[stretch.clone()]) {
                    wording.pieces.iter().for_each(|&piece| self.cut(piece, stretch.clone(), choice));
                }
            }
        }
    }
}
