//! Short words that take turns for no known reason, in a language with genders.
//!
//! "Er kostet" and "Es kostet" are no synonyms. If too few examples show which nouns take which, or the nouns are all new
//! and have no gender field, any text with such a word is as likely wrong as right.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::wording::Draft;
use crate::align::Term;
use crate::align::script::is_unspaced;
use crate::analysis::Analysis;
use crate::choices::{Derivations, Location};
use crate::conditions::Test;

const LONGEST_WORD: usize = 4;
/// It takes so many examples, in all the choices that share a word, to show that words take turns.
const LEAST_EXAMPLES: usize = 4;
/// Fewer rows than this do not show all the words that take turns, so all short words are then doubted.
const ENOUGH_ROWS: usize = 50;
const CHANCE: f64 = 0.55;

#[derive(Debug, Default)]
pub(super) struct Unexplained {
    /// The words of such choices, in lower case.
    words: FxHashSet<(Location, String)>,
}

impl Unexplained {
    pub fn new(analysis: &Analysis, all: &Derivations, drafts: &[Draft]) -> Self {
        // Rivals that differ only in their first words stand together.
        let mut choices: IndexMap<(Location, _), Vec<&Draft>> = IndexMap::new();
        for draft in drafts.iter().filter(|it| !analysis.corpus.is_english() && all.is_choice(it.wording.location.rule))
        {
            choices.entry((draft.wording.location, draft.wording.symbols.get(1..))).or_default().push(draft);
        }
        let short_word = |draft: &&Draft| {
            all.word(*draft.wording.symbols.first()?).filter(|word| {
                word.chars().count() <= LONGEST_WORD && word.chars().all(|it| it.is_alphabetic() && !is_unspaced(it))
            })
        };
        // Each set of short words among which nothing decides, with its place and its number of examples.
        let mut open_choices: Vec<(Location, FxHashSet<String>, usize)> = Vec::new();
        for ((location, _), rivals) in choices {
            let is_shared = |test: &Test| rivals.iter().all(|it| it.rows.is_within(&test.rows));
            let tells = |test: &Test| test.is_agreement || (test.odds > 2.0 && !is_shared(test));
            let is_open = |draft: &&Draft| !draft.condition.tests.iter().any(tells) && short_word(draft).is_some();
            let open = Vec::from_iter(rivals.iter().copied().filter(is_open));
            let words = FxHashSet::from_iter(open.iter().filter_map(short_word).map(str::to_lowercase));
            if words.len() > 1 {
                open_choices.push((location, words, open.iter().map(|draft| draft.rows.len()).sum()));
            }
        }
        let mut words = FxHashSet::default();
        for (location, own, _) in &open_choices {
            let kindred = open_choices.iter().filter(|(_, others, _)| !others.is_disjoint(own));
            if kindred.map(|(.., examples)| examples).sum::<usize>() >= LEAST_EXAMPLES {
                words.extend(own.iter().map(|word| (*location, word.clone())));
            }
        }
        Self { words }
    }

    /// The chance that a wording is wrong for having such a word, and why.
    pub fn doubt(&self, all: &Derivations, draft: &Draft, rows: usize) -> Option<(f64, String)> {
        let words = draft
            .wording
            .symbols
            .iter()
            .filter_map(|&it| if let Term::Word(word) = all.term(it) { Some(word) } else { None });
        let mut words = words.filter(|_| !draft.condition.tests.iter().any(|test| test.is_agreement));
        let table = draft.wording.location.table;

        let is_any = rows < ENOUGH_ROWS && self.words.iter().any(|(known, _)| known.table == table);
        let is_short = |word: &str| word.chars().count() < LONGEST_WORD && word.chars().all(char::is_alphabetic);
        let word = words.find(|word| {
            (is_any && is_short(word)) || self.words.contains(&(draft.wording.location, word.to_lowercase()))
        })?;
        Some((
            CHANCE,
            format!(
                "{word:?} takes turns with other short words, perhaps by a gender; give the nouns a gender field, or add examples"
            ),
        ))
    }
}
