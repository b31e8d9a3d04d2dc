//! Short words that take turns for no known reason, in a language with genders.
//!
//! "Er kostet" and "Es kostet" are no synonyms. If too few examples show which nouns take which, or the nouns are all new
//! and have no gender field, any text with such a word is as likely wrong as right.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::wording::Draft;
use crate::align::Term;
use crate::align::script::is_unspaced;
use crate::analysis::{Analysis, FEW_ROWS};
use crate::choices::{Derivations, Location};
use crate::conditions::Test;

const LONGEST_WORD: usize = 4;
/// A class of nouns is mixed if this many choices split it. In one, that may be chance.
const SPLITS: usize = 3;
const CHANCE: f64 = 0.55;

#[derive(Debug, Default)]
pub(super) struct Unexplained {
    /// The words of such choices, in lower case.
    words: FxHashSet<(Location, String)>,
    /// Whether the classes that were found for the nouns still have two genders in one.
    has_mixed_class: bool,
}

/// Whether two rivals differ in a short word and are kept to the same class of nouns, but share none of its nouns. Words
/// that start alike, as "der" and "die" do, show that from one noun each.
fn split_a_class(analysis: &Analysis, all: &Derivations, [first, second]: [&Draft; 2]) -> bool {
    let word =
        |draft: &Draft| all.word(*draft.wording.symbols.first()?).filter(|it| it.chars().count() <= LONGEST_WORD);
    let Some((one, other)) = word(first).zip(word(second)).filter(|(one, other)| one != other) else { return false };
    let least = if one.chars().next() == other.chars().next() { 1 } else { 2 };
    let rows = &analysis.corpus.tables[first.wording.location.table].rows;
    let is_split = |test: &Test| {
        let nouns = |draft: &Draft| FxHashSet::from_iter(draft.rows.iter().map(|row| rows[row].value(test.columns[0])));
        let (own, others) = (nouns(first), nouns(second));
        second.condition.tests.iter().any(|it| it.text == test.text)
            && own.len().min(others.len()) >= least
            && own.is_disjoint(&others)
    };
    let are_rivals = first.rows.is_within(&second.condition.rows) && second.rows.is_within(&first.condition.rows);
    are_rivals
        && first.slots(all).eq(second.slots(all))
        && first.condition.tests.iter().filter(|test| test.is_agreement && test.is_list()).any(is_split)
}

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
        let is_split = |rivals: &&Vec<&Draft>| {
            (0..rivals.len())
                .any(|at| rivals[..at].iter().any(|other| split_a_class(analysis, all, [rivals[at], other])))
        };
        let has_mixed_class = choices.values().filter(is_split).count() >= SPLITS;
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
        Self { words, has_mixed_class }
    }

    /// The chance that a wording is wrong for having such a word, and why.
    pub fn doubt(&self, all: &Derivations, draft: &Draft, rows: usize) -> Option<(f64, String)> {
        let words = draft
            .wording
            .symbols
            .iter()
            .filter_map(|&it| if let Term::Word(word) = all.term(it) { Some(word) } else { None });
        let mut words =
            words.filter(|_| self.has_mixed_class || !draft.condition.tests.iter().any(|test| test.is_agreement));
        let table = draft.wording.location.table;
        // Few rows do not show all the words that take turns.
        let is_any =
            self.has_mixed_class || (rows < FEW_ROWS && self.words.iter().any(|(known, _)| known.table == table));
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
