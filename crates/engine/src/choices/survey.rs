//! What is known of the choices at one moment: their wordings, their surroundings and their columns.

use std::collections::{BTreeMap, BTreeSet};

use sentplan_rules::START;

use super::derivations::{Alternative, Derivations, Location, RuleIndex, Symbol};
use super::order::OPENING;
use crate::align::Term;
use crate::align::script::is_final_mark;
use crate::corpus::{ColumnId, Corpus};

/// A column must be said in this share of a choice's uses in which it has a value, for it to decide that choice.
const DECIDED: f64 = 0.9;
const LEAST_USES: usize = 6;
/// A wording of at most this many words may be put in where the examples have none.
const LONGEST_INSERTION: usize = 4;

/// What stands on one side of a stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Neighbour {
    Symbol(Symbol),
    /// The start or the end of a sentence that is not its text's first.
    Sentence,
    /// The start or the end of a wording of this rule.
    Rule(RuleIndex),
}

pub(super) type Surroundings = [Neighbour; 2];

#[derive(Debug)]
pub(super) struct Choice {
    pub site: Symbol,
    pub table: usize,
    pub fillers: BTreeSet<Vec<Symbol>>,
    /// How many wordings have a site for it.
    pub frames: usize,
    /// The columns that its wordings copy, for each that is not empty.
    pub signatures: BTreeSet<BTreeSet<ColumnId>>,
    /// Whether those columns are copied here wherever they have a value, as in a template.
    pub is_decided: bool,
    pub is_short: bool,
    /// The choices that its wordings use, at any depth.
    pub within: BTreeSet<RuleIndex>,
}

pub(super) struct Survey {
    pub alternatives: Vec<Alternative>,
    pub choices: BTreeMap<RuleIndex, Choice>,
}

impl Derivations {
    /// Whether the wordings there are whole sentences that are not their text's first.
    pub fn is_later_sentence(&self, location: Location) -> bool {
        let name = self.name(location.rule);
        !self.is_choice(location.rule)
            && name != START
            && !name.ends_with(OPENING)
            && *self.head(location) == Default::default()
    }

    pub(super) fn surroundings(&self, wording: &Alternative, start: usize, end: usize) -> Surroundings {
        let rule = wording.location.rule;

        let edge = if self.is_later_sentence(wording.location) { Neighbour::Sentence } else { Neighbour::Rule(rule) };
        [start.checked_sub(1), Some(end)]
            .map(|at| at.and_then(|at| wording.symbols.get(at)).map_or(edge, |&it| Neighbour::Symbol(it)))
    }

    pub(super) fn is_slot(&self, neighbour: Neighbour) -> bool {
        matches!(neighbour, Neighbour::Symbol(symbol) if matches!(self.term(symbol), Term::Slot(_)))
    }

    /// Whether a sentence ends there. What may follow a complete clause depends on words far before it.
    pub(super) fn is_end(&self, neighbour: Neighbour) -> bool {
        match neighbour {
            Neighbour::Symbol(symbol) => self.word(symbol).is_some_and(is_final_mark),
            _ => true,
        }
    }

    /// The columns that the slots of a piece, and of those below it, copy.
    pub fn copied(&self, piece: usize) -> impl Iterator<Item = ColumnId> {
        let symbols = self.below(piece).flat_map(|index| &self.pieces[index].symbols);
        let slots = symbols.filter_map(|&it| if let Term::Slot(slot) = self.term(it) { Some(slot) } else { None });
        slots.flat_map(|slot| slot.columns.iter().chain(&slot.sources).copied())
    }
}

impl Survey {
    pub fn new(corpus: &Corpus, all: &Derivations) -> Self {
        let alternatives = all.alternatives();
        let mut choices: BTreeMap<RuleIndex, Choice> = BTreeMap::new();
        for wording in &alternatives {
            for (rule, site) in
                wording.symbols.iter().filter_map(|&it| Some((all.site(it).filter(|&it| all.is_choice(it))?, it)))
            {
                let (fillers, signatures, within) = Default::default();
                let table = wording.location.table;
                let new =
                    Choice { site, table, fillers, frames: 0, signatures, is_decided: false, is_short: true, within };
                choices.entry(rule).or_insert(new).frames += 1;
            }
        }
        let mut uses: BTreeMap<RuleIndex, BTreeMap<BTreeSet<ColumnId>, Vec<usize>>> = BTreeMap::new();
        for wording in &alternatives {
            let Some(choice) = choices.get_mut(&wording.location.rule) else { continue };
            choice.fillers.insert(wording.symbols.clone());
            choice.within.extend(wording.symbols.iter().filter_map(|&symbol| all.site(symbol)));
            choice.is_short &= wording.symbols.len() <= LONGEST_INSERTION;
            // The rows of the uses, by the columns that they copy. Without sites those are the same in every use.
            let has_sites = !all.pieces[wording.pieces[0]].children.is_empty();
            for alike in wording.pieces.chunks(if has_sites { 1 } else { wording.pieces.len() }) {
                let columns: BTreeSet<_> = all.copied(alike[0]).collect();
                if !wording.symbols.is_empty() && !choice.signatures.contains(&columns) {
                    choice.signatures.insert(columns.clone());
                }
                let rows = uses.entry(wording.location.rule).or_default().entry(columns).or_default();
                rows.extend(alike.iter().map(|&piece| all.pieces[piece].row));
            }
        }
        for (rule, uses) in uses {
            let mut within = choices[&rule].within.clone();
            let mut pending: Vec<_> = within.iter().copied().collect();
            while let Some(inner) = pending.pop() {
                pending.extend(choices.get(&inner).iter().flat_map(|it| &it.within).filter(|&&it| within.insert(it)));
            }
            let Some(choice) = choices.get_mut(&rule) else { continue };
            let rows = &corpus.tables[choice.table].rows;
            let is_decided = |column: &ColumnId| {
                let given = |own: &[usize]| own.iter().filter(|&&row| rows[row].value(*column).is_some()).count();
                let counts = uses.iter().map(|(copied, own)| (copied.contains(column), given(own)));
                let (copied, given) = counts.fold((0, 0), |(copied, given), (is_copied, count)| {
                    (copied + usize::from(is_copied) * count, given + count)
                });
                copied as f64 >= DECIDED * given as f64
            };
            let columns: BTreeSet<_> = choice.signatures.iter().flatten().collect();
            choice.is_decided = uses.values().map(Vec::len).sum::<usize>() >= LEAST_USES
                && !columns.is_empty()
                && columns.into_iter().all(is_decided);
            choice.within = within;
        }
        Self { alternatives, choices }
    }
}
