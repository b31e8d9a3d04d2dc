//! Rivals that are forms of one word, and so no synonyms: "réservé" and "réservées", or "der" and "die".
//!
//! A few examples cannot prove that such words go by a gender or a number. But where they never share one, each is bounded
//! to those that it was seen with.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::wording::Draft;
use crate::analysis::Analysis;
use crate::choices::{Derivations, Location, have_one_stem};
use crate::conditions::{Conditions, Test};
use crate::corpus::RowSet;

/// Articles and pronouns have at most so many letters, and need no stem in common.
const SHORT_WORD: usize = 5;

/// A wording with more examples than this has shown which genders it takes.
const FEW: usize = 8;

/// Two rivals, by their positions, with the test of the same quantity that each one's rows meet and the other's do not.
type Split = [(usize, Test); 2];

pub(super) fn bound(analysis: &Analysis, all: &Derivations, drafts: &mut [Draft]) {
    for (table, findings) in analysis.tables.iter().enumerate().filter(|(_, it)| it.lexicon.has_agreement()) {
        let mut bounds = Vec::new();
        let mut by_column: IndexMap<usize, Vec<Split>> = IndexMap::new();
        for (split, is_nouns) in splits(&findings.conditions, all, drafts, table) {
            match is_nouns {
                true => by_column.entry(split[0].1.quantity()).or_default().push(split),
                false => bounds.extend(split),
            }
        }
        for (quantity, splits) in by_column {
            let genders = Genders::new(drafts, &splits);
            let (nouns, forms) = (&splits[0][0].1.columns, genders.forms(all, drafts));
            let may_agree = |draft: &Draft| {
                let mut words = draft.wording.symbols.iter().filter_map(|&symbol| all.word(symbol));
                // Scarce rows do not show all the words that take turns.
                let is_any = findings.is_scarce || draft.slots(all).any(|slot| slot.columns == *nouns);
                draft.rows.len() <= FEW && words.any(|word| is_any || forms.contains(&word.to_lowercase()))
            };
            for (index, draft) in drafts.iter().enumerate().filter(|(_, it)| it.wording.location.table == table) {
                let Some(own) = findings.conditions.as_in(quantity, &draft.rows) else { continue };
                let seen = genders.joined(&own.rows);
                let is_split = splits.iter().flatten().any(|(rival, _)| *rival == index);
                if (is_split || may_agree(draft) || has_class(draft, quantity))
                    && genders.lacks_one(&seen, &draft.condition.rows)
                {
                    bounds.extend(findings.conditions.as_in(quantity, &seen).map(|test| (index, test)));
                }
            }
        }
        for (index, test) in bounds {
            let draft = &mut drafts[index];
            draft.bounds = draft.condition.narrowing(draft.bounds.drain(..).chain([test]));
        }
    }
}

/// The rivals that differ only in the form of their first word, and that never share a value of some quantity.
fn splits(conditions: &Conditions, all: &Derivations, drafts: &[Draft], table: usize) -> Vec<(Split, bool)> {
    let mut alike: IndexMap<(Location, _), Vec<_>> = IndexMap::new();
    for (index, Draft { wording, rows, .. }) in drafts.iter().enumerate() {
        if let Some((&first, rest)) = wording.symbols.split_first().filter(|_| wording.location.table == table)
            && let Some(word) = all.word(first).filter(|word| word.chars().all(char::is_alphabetic))
        {
            alike.entry((wording.location, rest)).or_default().push((index, word, conditions.agreeing_with(rows)));
        }
    }
    let mut splits = Vec::new();
    for rivals in alike.values() {
        let pairs = (0..rivals.len()).flat_map(|at| rivals[..at].iter().map(move |other| (&rivals[at], other)));
        for ((one, word, tests), (other, other_word, other_tests)) in pairs {
            let are_short = [word, other_word].iter().all(|it| it.chars().count() <= SHORT_WORD);
            if word == other_word || !(are_short || have_one_stem(word, other_word)) {
                continue;
            }
            for (test, is_nouns) in tests {
                let rival = other_tests.iter().find(|(it, _)| it.is_like(test) && it.rows.shared(&test.rows) == 0);
                splits.extend(rival.map(|(rival, _)| ([(*one, test.clone()), (*other, rival.clone())], *is_nouns)));
            }
        }
    }
    splits
}

fn has_class(draft: &Draft, quantity: usize) -> bool {
    draft.condition.tests.iter().any(|test| test.quantity() == quantity)
}

/// What rivals show of the genders of a column's nouns, which may be more than the classes that single words show.
#[derive(Default)]
struct Genders {
    /// The rows of nouns that have taken the same form.
    groups: Vec<RowSet>,
    /// The rows of nouns that have taken rival forms.
    apart: Vec<[RowSet; 2]>,
    /// The positions of those rivals.
    rivals: Vec<usize>,
}

impl Genders {
    /// The commonest rivals go first. Rarer ones that contradict them are synonyms after all.
    fn new(drafts: &[Draft], splits: &[Split]) -> Self {
        let is_classed = |split: &&Split| split.iter().all(|(index, test)| has_class(&drafts[*index], test.quantity()));
        let mut splits = Vec::from_iter(splits.iter().filter(is_classed));
        splits.sort_by_key(|split| std::cmp::Reverse(split.iter().map(|(index, _)| drafts[*index].rows.len()).min()));
        let mut genders = Self::default();
        for split in splits {
            let sides = split.each_ref().map(|(_, test)| genders.joined(&test.rows));
            if sides[0].shared(&sides[1]) == 0 && !sides.iter().any(|side| genders.is_mixed(side)) {
                genders.groups.retain(|group| sides.iter().all(|side| side.shared(group) == 0));
                genders.groups.extend(sides.clone());
                genders.apart.push(sides);
                genders.rivals.extend(split.iter().map(|(index, _)| index));
            }
        }
        genders
    }

    /// The words that tell them apart, in lower case.
    fn forms(&self, all: &Derivations, drafts: &[Draft]) -> FxHashSet<String> {
        self.rivals.iter().filter_map(|&it| all.word(drafts[it].wording.symbols[0])).map(str::to_lowercase).collect()
    }

    /// These rows, with all the groups that they touch.
    fn joined(&self, rows: &RowSet) -> RowSet {
        let mut joined = rows.clone();
        self.groups.iter().filter(|group| group.shared(rows) > 0).for_each(|group| joined.add(group));
        joined
    }

    fn is_mixed(&self, rows: &RowSet) -> bool {
        self.apart.iter().any(|sides| sides.iter().all(|side| side.shared(rows) > 0))
    }

    /// Whether a wording is `allowed` for nouns that are known to differ from some that it was `seen` with, though it
    /// was seen with none of them.
    fn lacks_one(&self, seen: &RowSet, allowed: &RowSet) -> bool {
        let is_lacking =
            |own: &RowSet, rival: &RowSet| own.shared(seen) > 0 && rival.shared(seen) == 0 && rival.shared(allowed) > 0;
        self.apart.iter().any(|[one, other]| is_lacking(one, other) || is_lacking(other, one))
    }
}
