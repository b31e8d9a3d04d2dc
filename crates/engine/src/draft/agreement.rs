//! Short words that take turns for no known reason, in a language with genders.
//!
//! "Er kostet" and "Es kostet" are no synonyms. If too few examples show which nouns take which, or the nouns are all new
//! and have no gender field, any text with such a word is as likely wrong as right.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::doubt::FEW_ROWS;
use super::wording::Draft;
use crate::align::Term;
use crate::align::script::is_unspaced;
use crate::analysis::Analysis;
use crate::choices::{Derivations, Location};

const LONGEST_WORD: usize = 4;
const CHANCE: f64 = 0.55;

/// The words of such choices, in lower case.
#[derive(Debug, Default)]
pub(super) struct Unexplained(FxHashSet<(Location, String)>);

impl Unexplained {
    pub fn new(analysis: &Analysis, all: &Derivations, drafts: &[Draft]) -> Self {
        let mut choices: IndexMap<Location, Vec<&Draft>> = IndexMap::new();
        for draft in drafts.iter().filter(|it| !analysis.corpus.is_english() && all.is_choice(it.wording.location.rule))
        {
            choices.entry(draft.wording.location).or_default().push(draft);
        }
        let short_word = |draft: &&Draft| match *draft.wording.symbols.as_slice() {
            [only] => all.word(only).filter(|word| {
                word.chars().count() <= LONGEST_WORD && word.chars().all(|it| it.is_alphabetic() && !is_unspaced(it))
            }),
            _ => None,
        };
        let mut words = FxHashSet::default();
        for (location, rivals) in choices {
            let is_explained =
                |draft: &&Draft| draft.condition.tests.iter().any(|test| test.is_agreement || test.odds > 2.0);
            let open: Vec<&Draft> =
                rivals.into_iter().filter(|draft| !is_explained(draft) && short_word(draft).is_some()).collect();
            if open.len() > 1 && open.iter().map(|draft| draft.rows.len()).sum::<usize>() >= 4 {
                words.extend(open.iter().filter_map(short_word).map(|word| (location, word.to_lowercase())));
            }
        }
        Self(words)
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
        // Few rows do not show all the words that take turns.
        let is_any = rows < FEW_ROWS && self.0.iter().any(|(known, _)| known.table == table);
        let is_short = |word: &str| word.chars().count() < LONGEST_WORD && word.chars().all(char::is_alphabetic);
        let word = words.find(|word| {
            (is_any && is_short(word)) || self.0.contains(&(draft.wording.location, word.to_lowercase()))
        })?;
        Some((
            CHANCE,
            format!(
                "{word:?} takes turns with other short words, perhaps by a gender; give the nouns a gender field, or add examples"
            ),
        ))
    }
}
