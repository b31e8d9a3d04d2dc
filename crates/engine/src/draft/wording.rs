//! Giving each wording its condition and its weight.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sentplan_tree::Dialect;

use super::weights::even_out;
use crate::align::{Slot, Term};
use crate::analysis::{Analysis, Findings};
use crate::choices::{Alternative, Derivations, Location};
use crate::conditions::{Condition, Feature, Question, Test};
use crate::corpus::{ColumnId, RowSet};

/// The log odds that a test needs to be kept for safety's sake. A needless test costs little, as rivals serve instead.
const CAUTION: f64 = -1.2;
/// The same for a test that tells a wording from its rivals.
const RIVALRY: f64 = 1.0;
/// The same in a nested plan, where a wording's rivals may not fit the same places in a sentence, and for a bare site.
const NESTED_RIVALRY: f64 = 3.0;
/// A wording with at most this many examples is kept to the sizes that it was seen with, if its rivals go by size.
const FEW: usize = 3;

/// A wording on its way to the file.
#[derive(Debug)]
pub(super) struct Draft {
    pub wording: Alternative,
    /// The rows that have it.
    pub rows: RowSet,
    /// The rows in which it or a rival stands, and which have the values that it needs.
    pub able: RowSet,
    pub condition: Condition,
    /// The chance that its condition is not the right one, and why.
    pub risk: (f64, Option<String>),
    /// The further tests that keep it to rows like those of its words, where the examples cannot show if it needs them.
    pub bounds: Vec<Test>,
    pub weight: f64,
    pub says: Vec<ColumnId>,
}

impl Draft {
    /// The rows in which it could have been used.
    pub fn applicable(&self) -> RowSet {
        self.able.and(&self.condition.rows)
    }

    pub fn slots<'a>(&'a self, all: &'a Derivations) -> impl Iterator<Item = &'a Slot> {
        self.wording
            .symbols
            .iter()
            .filter_map(|&it| if let Term::Slot(slot) = all.term(it) { Some(&**slot) } else { None })
    }
}

pub(super) fn drafts(analysis: &Analysis, all: &Derivations) -> Vec<Draft> {
    let mut rivals: IndexMap<Location, Vec<Alternative>> = IndexMap::new();
    for wording in all.alternatives() {
        rivals.entry(wording.location).or_default().push(wording);
    }
    let drafter = Drafter { analysis, all, parents: all.parents() };
    let rivals: Vec<_> = rivals.into_values().collect();
    let mut drafts: Vec<_> = rivals.into_par_iter().flat_map(|rivals| drafter.rivals(rivals)).collect();
    match analysis.corpus.dialect {
        _ if analysis.alignment.is_nested => {}
        Dialect::OpenCcg => super::forms::weigh(analysis, all, &mut drafts),
        _ => {
            super::inflections::bound(analysis, all, &mut drafts);
            even_out(all, &mut drafts);
        }
    }
    drafts
}

pub(super) struct Drafter<'a> {
    pub analysis: &'a Analysis,
    pub all: &'a Derivations,
    /// For each piece, the one whose site it fills.
    pub parents: Vec<Option<usize>>,
}

/// What is known of a wording before its rivals are looked at.
struct Start {
    draft: Draft,
    /// The rows that have the values that it needs.
    valued: RowSet,
    features: Vec<Feature>,
    near: Vec<ColumnId>,
    /// The columns whose slots its words stand beside.
    adjacent: Vec<ColumnId>,
}

impl Drafter<'_> {
    /// A quantity that some wordings of a rule depend on is likely for the others: if "rose" and "fell" go by the sign,
    /// so does "grew", although it has one example.
    fn rivals(&self, wordings: Vec<Alternative>) -> Vec<Draft> {
        let size = self.analysis.corpus.tables[wordings[0].location.table].rows.len();
        let reached = RowSet::of(size, wordings.iter().flat_map(|it| &it.pieces).map(|&it| self.all.pieces[it].row));
        let starts: Vec<Start> = wordings.into_par_iter().map(|wording| self.start(wording, &reached)).collect();
        let first: Vec<Condition> = starts.par_iter().map(|start| self.rivalry(start, &[])).collect();
        let mut uses: IndexMap<usize, (f64, bool)> = IndexMap::new();
        for (start, own) in starts.iter().zip(&first) {
            let tests = start.draft.condition.tests.iter().chain(&own.tests).filter(|test| test.is_meaning());
            let quantities: FxHashMap<_, _> = tests.map(|test| (test.quantity(), test.is_threshold())).collect();
            for (quantity, is_threshold) in quantities {
                uses.entry(quantity).or_insert((0.0, is_threshold)).0 +=
                    start.draft.rows.len() as f64 / reached.len() as f64;
            }
        }
        let finish = |(start, own): (Start, Condition)| {
            let is_rare = start.draft.rows.len() <= FEW;
            let chance = |&(share, is_threshold): &(f64, bool)| {
                share.min(1.0) * (RIVALRY - CAUTION).exp() * if is_threshold && is_rare { 3.0 } else { 1.0 }
            };
            let mut favoured: Vec<_> = uses.iter().map(|(&quantity, uses)| (quantity, chance(uses))).collect();
            // A fact's rival wordings are a choice too, and need no more evidence for a comparison than a row's do.
            let is_nested = self.analysis.alignment.is_nested;
            let relief = if is_nested { (NESTED_RIVALRY - RIVALRY).exp() } else { 1.0 };
            if is_nested || self.all.is_choice(start.draft.wording.location.rule) {
                let Findings { conditions, copied, .. } = &self.analysis.tables[start.draft.wording.location.table];
                let beside: Vec<_> =
                    start.near.iter().copied().filter(|it| start.draft.rows.shared(&copied[it.0]) > 0).collect();
                favoured.extend(
                    conditions
                        .agreement(&beside, &start.adjacent)
                        .into_iter()
                        .map(|(it, share)| (it, relief * chance(&(share, false)))),
                );
            }
            let wary = if favoured.is_empty() || start.features.is_empty() {
                own.clone()
            } else {
                self.rivalry(&start, &favoured)
            };
            self.finish(start, &own, wary)
        };
        let mut drafts: Vec<Draft> = starts.into_par_iter().zip(first).map(finish).collect();
        // To say nothing only makes an exception of a name if some words that could stand there go by that column.
        let worded = drafts.iter().filter(|draft| !draft.wording.symbols.is_empty());
        let tested: Vec<usize> = worded.flat_map(|draft| &draft.condition.tests).map(Test::quantity).collect();
        for draft in drafts.iter_mut().filter(|it| it.wording.symbols.is_empty() && !self.analysis.alignment.is_nested)
        {
            let conditions = &self.analysis.tables[draft.wording.location.table].conditions;
            draft.condition.retain(|test| !conditions.is_exception(test) || tested.contains(&test.quantity()));
        }
        // Several examples that break a wording's condition are no slips, and nor is one that only lacks a cell which
        // the others have. They have it for another cause.
        let mut others = Vec::new();
        for draft in &mut drafts {
            let breaks = |piece: &usize| !draft.condition.rows.contains(self.all.pieces[*piece].row);
            let (breaking, keeping): (Vec<usize>, Vec<usize>) = draft.wording.pieces.iter().copied().partition(breaks);
            let rows = &self.analysis.corpus.tables[draft.wording.location.table].rows;
            let lacks_cell = |piece: &usize| {
                let row = self.all.pieces[*piece].row;
                let mut broken = draft.condition.tests.iter().filter(|test| !test.rows.contains(row));
                broken.all(|test| !test.tells_value && test.columns.iter().any(|&it| rows[row].value(it).is_none()))
            };
            if breaking.len() > 1 || (breaking.iter().any(lacks_cell) && !self.analysis.alignment.is_nested) {
                let start = self.start(
                    Alternative { pieces: breaking, ..draft.wording.clone() },
                    &reached.without(&draft.condition.rows),
                );
                let own = self.rivalry(&start, &[]);
                others.push(self.finish(start, &own.clone(), own));
                (draft.wording.pieces, draft.rows) = (keeping, draft.rows.and(&draft.condition.rows));
            }
        }
        drafts.extend(others);
        drafts
    }

    /// A wording with the conditions that its words have wherever they occur.
    fn start(&self, wording: Alternative, reached: &RowSet) -> Start {
        let (all, table) = (self.all, wording.location.table);
        let (findings, size) = (&self.analysis.tables[table], self.analysis.corpus.tables[table].rows.len());
        let rows = RowSet::of(size, wording.pieces.iter().map(|&piece| all.pieces[piece].row));
        let mut needed: Vec<ColumnId> = all.copied(wording.pieces[0]).collect();
        for &piece in &wording.pieces[1..] {
            let copied: Vec<_> = all.copied(piece).collect();
            needed.retain(|column| copied.contains(column));
        }
        let given = needed.iter().filter_map(|&column| findings.lexicon.given(column));
        let valued =
            given.filter(|given| rows.is_within(given)).fold(RowSet::all(size), |valued, given| valued.and(given));
        // A part of a value, or the value with another ending, may be lacking although the value is not.
        let slots = wording
            .symbols
            .iter()
            .filter_map(|&it| if let Term::Slot(slot) = all.term(it) { Some(slot) } else { None });
        let corpus = &self.analysis.corpus;
        let partial = slots
            .filter(|slot| slot.expression.contains("|ending("))
            .filter_map(|slot| corpus.formula(&slot.expression));
        let valued = partial.fold(valued, |valued, it| {
            valued.and(&corpus.tables[table].rows_where(|row| it.evaluate(row, &corpus.locale).is_some()))
        });
        let (able, mut near) = (reached.and(&valued), self.near(&wording));

        let is_form = all.head(wording.location).is_form;
        let features = Feature::all(wording.symbols.iter().filter(|_| !is_form).map(|&symbol| all.term(symbol)));
        let entries = features.iter().filter_map(|feature| findings.lexicon.get(feature));
        let is_about = |column: &ColumnId| entries.clone().any(|entry| entry.near.contains(column));
        near.retain(|column| features.is_empty() || rows.shared(&findings.copied[column.0]) > 0 || is_about(column));
        let mut tests: Vec<_> = entries.flat_map(|entry| &entry.condition.tests).collect();
        tests.sort_by(|first, second| second.odds.total_cmp(&first.odds));
        let mut condition = Condition::always(size);
        for test in tests.into_iter().filter(|test| !valued.is_within(&test.rows)) {
            // An example that breaks a word's condition may be a slip, but many are not.
            let breaking = rows.without(&test.rows).len();
            let is_kept = breaking == 0 || (test.odds > 3.0 && 10 * breaking < rows.len());
            let is_needed = !test.is_presence || rows.shared(&findings.copied[test.columns[0].0]) == 0;
            if is_kept && is_needed && (test.is_meaning() || !able.and(&condition.rows).is_within(&test.rows)) {
                condition.add(test.clone());
            }
        }
        // Such words are all that tells the figure's sign, however few examples they have.
        let unsigned = self.unsigned_after(&wording).filter(|_| !features.is_empty());
        if let Some(test) = unsigned.and_then(|column| findings.lexicon.sign(&findings.conditions, column, &rows)) {
            condition.add(test);
        }
        // A short word agrees with what stands beside it, which may be outside the wording.
        let edges = if all.is_choice(wording.location.rule) && !corpus.is_english() {
            self.edges(&wording)
        } else {
            Vec::new()
        };
        let known =
            edges.iter().filter_map(|it| findings.lexicon.get(it)).flat_map(|entry| entry.condition.tests.clone());
        let likely = findings
            .lexicon
            .suspects(&findings.conditions, &findings.copied, &edges, &rows)
            .into_iter()
            .filter(|it| it.odds > CAUTION);
        known
            .chain(likely)
            .filter(|test| test.is_agreement && rows.is_within(&test.rows))
            .for_each(|test| condition.add(test));
        let draft = Draft {
            wording,
            rows,
            able,
            condition,
            risk: (0.0, None),
            bounds: Vec::new(),
            weight: 1.0,
            says: Vec::new(),
        };
        let adjacent = features.iter().chain(&edges).flat_map(Feature::columns).collect();
        Start { draft, valued, features, near, adjacent }
    }

    /// What else tells a wording from its rivals.
    fn rivalry(&self, Start { draft, near, features, .. }: &Start, favoured: &[(usize, f64)]) -> Condition {
        let (with, without) = (draft.rows.and(&draft.condition.rows), draft.applicable().without(&draft.rows));
        let alignment = &self.analysis.alignment;
        let is_frame =
            || draft.wording.symbols.iter().all(|&it| self.all.site(it).is_some() || self.all.word(it) == Some(","));
        if alignment.is_nested && (alignment.is_untidy || is_frame()) {
            return Condition::always(self.analysis.corpus.tables[draft.wording.location.table].rows.len());
        }
        // The wordings that fill a frame's sites have conditions of their own, so it seldom needs another.
        let is_bare = matches!(draft.wording.symbols[..], [only] if self.all.site(only).is_some());
        let margin = if alignment.is_nested || is_bare { NESTED_RIVALRY } else { RIVALRY };
        let question = Question { favoured, ..Question::new(&with, &without, near, margin) };
        let Findings { conditions, lexicon, .. } = &self.analysis.tables[draft.wording.location.table];
        let words: Vec<_> =
            features.iter().filter(|it| it.has_word() && !it.is_pair()).filter_map(|it| lexicon.get(it)).collect();
        let is_accident = |test: &Test| {
            // A size tells which words fit. It has nothing to do with a wording whose words the other rows have anyway.
            let others = without.without(&test.rows);
            test.is_threshold()
                && !alignment.is_nested
                && !words.is_empty()
                && words.iter().all(|word| others.is_within(&word.rows))
        };
        let mut condition = conditions.explain(&question);
        condition.retain(|test| !is_accident(test));
        condition
    }

    fn bounds(&self, draft: &Draft, features: &[Feature], near: &[ColumnId]) -> Vec<Test> {
        let (all, wording) = (self.all, &draft.wording);
        let Findings { conditions, lexicon, is_scarce, .. } = &self.analysis.tables[wording.location.table];
        let is_ending = |symbol| {
            all.space(symbol).is_empty() && all.word(symbol).is_some_and(|it| it.starts_with(char::is_lowercase))
        };
        let endings = wording.symbols.windows(2).filter(|pair| is_ending(pair[1]));
        let endings = endings.filter_map(|pair| Feature::pair(all.term(pair[0]), all.term(pair[1])));
        let mut bounds: Vec<_> = endings.filter_map(|pair| lexicon.stem_bound(conditions, &pair)).collect();
        bounds.retain(|test| {
            !draft.condition.tests.iter().any(|own| own.columns == test.columns && own.rows.is_within(&test.rows))
        });
        if *is_scarce {
            let edges = if all.is_choice(wording.location.rule) { self.edges(wording) } else { Vec::new() };
            bounds.extend(features.iter().chain(&edges).flat_map(|it| lexicon.bounds(conditions, it, near)));
        }
        draft.condition.narrowing(bounds.into_iter().filter(|test| draft.rows.is_within(&test.rows)))
    }

    /// `own` is what the evidence shows of it against its rivals, and `wary` what is kept for safety's sake.
    fn finish(
        &self,
        Start { mut draft, valued, features, near, .. }: Start,
        own: &Condition,
        wary: Condition,
    ) -> Draft {
        let (all, findings) = (self.all, &self.analysis.tables[draft.wording.location.table]);
        let (with, without) = (draft.rows.and(&draft.condition.rows), draft.applicable().without(&draft.rows));
        let rate = |without: usize| with.len() as f64 / (with.len() + without + 1) as f64;
        let credence = |condition: &Condition| {
            1.0 / (1.0 + (3.0 - condition.tests.iter().map(|test| test.odds).sum::<f64>()).exp())
        };
        let weight =
            |it: &Condition| credence(it) * rate(without.shared(&it.rows)) + (1.0 - credence(it)) * rate(without.len());
        draft.weight = if own.tests.is_empty() { (weight(&wary) * rate(without.len())).sqrt() } else { weight(&wary) };
        draft.weight *= all.head(draft.wording.location).preference.map_or(1.0, |it| f64::from(it) / 100.0);
        wary.tests.into_iter().for_each(|test| draft.condition.add(test));
        if draft.wording.symbols.iter().all(|&it| {
            all.word(it).is_some_and(|mark| !mark.contains(|it: char| it.is_alphanumeric() || "+-−".contains(it)))
        }) {
            // To say nothing claims nothing, so it also serves a tie.
            draft.condition.tests =
                draft.condition.tests.into_iter().map(|test| findings.conditions.or_equal(test)).collect();
        }

        let unsigned = draft.slots(all).filter(|slot| slot.drops_sign).flat_map(|slot| &slot.columns);
        let signs: Vec<_> = unsigned.filter_map(|&it| findings.lexicon.sign(&findings.conditions, it, &with)).collect();
        signs.into_iter().for_each(|test| draft.condition.add(test));
        for test in findings.lexicon.suspects(&findings.conditions, &findings.copied, &features, &with) {
            let known = valued.and(&draft.condition.rows);
            let outside = known.without(&test.rows).len() as f64 / known.len() as f64;
            if test.odds > CAUTION {
                draft.condition.add(test);
            } else if outside > 0.0 && draft.risk.1.is_none() {
                draft.risk = (
                    outside / (1.0 + (-test.odds).exp()),
                    Some(format!("all its examples have {}, and it may depend on that", test.text)),
                );
            }
        }
        // Among loose facts, a wording is seen without the columns that it does not say, but it does not need them blank.
        draft.condition.retain(|test| !(self.analysis.has_loose_facts && findings.conditions.is_absence(test)));
        draft.condition = findings.conditions.simplify(draft.condition, &valued);
        if !self.analysis.alignment.is_nested {
            draft.bounds = self.bounds(&draft, &features, &near);
        }
        draft
    }
}
