//! Giving each wording its condition and its weight.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sentplan_tree::Dialect;

use crate::align::{Slot, Term};
use crate::analysis::Analysis;
use crate::choices::{Alternative, Derivations, Location, RuleIndex};
use crate::conditions::{Condition, Feature, Question};
use crate::corpus::{ColumnId, RowSet};

/// The log odds that a test needs to be kept for safety's sake. A needless test costs little, as rivals serve instead.
const CAUTION: f64 = -1.2;
/// The same for a test that tells a wording from its rivals.
const RIVALRY: f64 = 0.0;

/// A wording on its way to the file.
#[derive(Debug)]
pub(super) struct Draft {
    pub wording: Alternative,
    /// The rows that have it.
    pub rows: RowSet,
    /// The rows in which it or a rival stands, and which have the values that it needs.
    pub able: RowSet,
    pub condition: Condition,
    /// The chance that it depends on a test that its condition lacks, and the likeliest such test.
    pub risk: (f64, Option<String>),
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
    let alternatives = all.alternatives();
    let rows = |wording: &Alternative| {
        let size = analysis.corpus.tables[wording.location.table].rows.len();
        RowSet::of(size, wording.pieces.iter().map(|&piece| all.pieces[piece].row))
    };
    let mut reached: FxHashMap<Location, RowSet> = FxHashMap::default();
    for wording in &alternatives {
        reached.entry(wording.location).and_modify(|known| known.add(&rows(wording))).or_insert_with(|| rows(wording));
    }
    let mut parents = vec![None; all.pieces.len()];
    for piece in alternatives.iter().flat_map(|wording| &wording.pieces) {
        all.pieces[*piece].children.iter().for_each(|&child| parents[child] = Some(*piece));
    }
    let drafter = Drafter { analysis, all, parents };
    let mut drafts: Vec<_> =
        alternatives.into_par_iter().map(|it| drafter.draft(rows(&it), &reached[&it.location], it)).collect();
    match analysis.corpus.dialect {
        Dialect::OpenCcg => share_out(all, &mut drafts),
        _ => even_out(all, &mut drafts),
    }
    drafts
}

struct Drafter<'a> {
    analysis: &'a Analysis,
    all: &'a Derivations,
    parents: Vec<Option<usize>>,
}

impl Drafter<'_> {
    /// The columns that all of a wording's sentences copy, or that their texts do not.
    fn near(&self, wording: &Alternative) -> Vec<ColumnId> {
        let table = wording.location.table;
        let mut near = self.analysis.corpus.tables[table].columns.clone();
        for &piece in wording.pieces.iter().take(8) {
            let is_choice = |piece: &usize| self.all.is_choice(self.all.pieces[*piece].location.rule);
            let outward = std::iter::successors(Some(piece), |piece| self.parents[*piece].filter(|_| is_choice(piece)));
            let copied: Vec<_> = self.all.copied(outward.last().unwrap_or(piece)).collect();
            near.retain(|it| {
                copied.contains(it) || !self.analysis.tables[table].copied[it.0].contains(self.all.pieces[piece].row)
            });
        }
        near
    }

    fn draft(&self, rows: RowSet, reached: &RowSet, wording: Alternative) -> Draft {
        let (all, table) = (self.all, wording.location.table);
        let (findings, size) = (&self.analysis.tables[table], self.analysis.corpus.tables[table].rows.len());
        let mut needed: Vec<ColumnId> = all.copied(wording.pieces[0]).collect();
        for &piece in &wording.pieces[1..] {
            let copied: Vec<_> = all.copied(piece).collect();
            needed.retain(|column| copied.contains(column));
        }
        let given =
            needed.iter().filter_map(|&column| findings.lexicon.given(column)).filter(|given| rows.is_within(given));
        let valued = given.fold(RowSet::all(size), |valued, given| valued.and(given));
        let able = reached.and(&valued);
        let mut draft = Draft {
            wording,
            rows,
            able,
            condition: Condition::always(size),
            risk: (0.0, None),
            weight: 1.0,
            says: Vec::new(),
        };

        // What its words depend on wherever they occur. An example that breaks that may be a slip, but two are not.
        let is_form = all.head(draft.wording.location).is_form;
        let features = Feature::all(draft.wording.symbols.iter().filter(|_| !is_form).map(|&symbol| all.term(symbol)));
        let tests = features.iter().filter_map(|it| findings.lexicon.get(it)).flat_map(|entry| &entry.condition.tests);
        for test in tests.filter(|test| !valued.is_within(&test.rows)) {
            let breaking = draft.rows.without(&test.rows).len();
            if breaking == 0 || (test.odds > 3.0 && 10 * breaking < draft.rows.len()) {
                draft.condition.add(test.clone());
            }
        }
        // What tells it from its rivals.
        let (with, without) = (draft.rows.and(&draft.condition.rows), draft.applicable().without(&draft.rows));
        let near = self.near(&draft.wording);
        let own =
            findings.conditions.explain(&Question { with: &with, without: &without, near: &near, margin: RIVALRY });
        let odds: f64 = own.tests.iter().map(|test| test.odds).sum();
        let rate = |without: usize| with.len() as f64 / (with.len() + without + 1) as f64;
        let credence = 1.0 / (1.0 + (2.0 - odds).exp());
        draft.weight = credence * rate(without.shared(&own.rows)) + (1.0 - credence) * rate(without.len());
        draft.weight *= all.head(draft.wording.location).preference.map_or(1.0, |it| f64::from(it) / 100.0);
        own.tests.into_iter().for_each(|test| draft.condition.add(test));

        // What it may depend on, for all that its few examples show.
        let unsigned = draft.slots(all).filter(|slot| slot.drops_sign).flat_map(|slot| &slot.columns);
        let signs: Vec<_> = unsigned.filter_map(|&it| findings.lexicon.sign(&findings.conditions, it, &with)).collect();
        signs.into_iter().for_each(|test| draft.condition.add(test));
        for test in
            findings.lexicon.suspects(&findings.conditions, &features, &with, &valued.and(&draft.condition.rows))
        {
            let known = valued.and(&draft.condition.rows);
            let outside = known.without(&test.rows).len() as f64 / known.len() as f64;
            let is_new = outside > 0.0 || !draft.condition.tests.iter().any(|known| known.is_like(&test));
            if is_new && test.odds > CAUTION {
                draft.condition.add(test);
            } else if outside > 0.0 && draft.risk.1.is_none() {
                draft.risk = (outside / (1.0 + (-test.odds).exp()), Some(test.text.to_string()));
            }
        }
        draft
    }
}

/// Gives each wording of a logical form its share of its rule's uses, so that the heaviest derivation is the likeliest.
/// Where its condition holds, the rivals that this rules out leave it their share.
fn share_out(all: &Derivations, drafts: &mut [Draft]) {
    let mut uses = vec![0; all.rule_count()];
    drafts.iter().for_each(|draft| uses[draft.wording.location.rule.0] += draft.wording.pieces.len());
    for draft in drafts {
        let share = draft.wording.pieces.len() as f64 / uses[draft.wording.location.rule.0] as f64;
        draft.weight = share * draft.able.len() as f64 / draft.applicable().len().max(1) as f64;
    }
}

/// The heaviest text wins, so a wording with a free choice inside would lose to a rarer one without. This gives each
/// wording back what its choices usually cost, and then makes the heaviest wording of each rule weigh 1.
fn even_out(all: &Derivations, drafts: &mut [Draft]) {
    let mut by_rule: Vec<Vec<usize>> = vec![Vec::new(); all.rule_count()];
    drafts.iter().enumerate().for_each(|(index, draft)| by_rule[draft.wording.location.rule.0].push(index));
    let mut usual = vec![None; all.rule_count()];
    for rule in 0..all.rule_count() {
        settle(all, RuleIndex(rule), &by_rule, drafts, &mut usual);
    }
}

/// Evens out one rule, and returns the weight that its best wording for a row usually has.
fn settle(
    all: &Derivations,
    rule: RuleIndex,
    by_rule: &[Vec<usize>],
    drafts: &mut [Draft],
    usual: &mut [Option<f64>],
) -> f64 {
    if let Some(known) = usual[rule.0] {
        return known;
    }
    usual[rule.0] = Some(1.0);
    let own = &by_rule[rule.0];
    for &index in own {
        let choices: Vec<_> = drafts[index]
            .wording
            .symbols
            .iter()
            .filter_map(|&it| all.site(it))
            .filter(|&it| all.is_choice(it))
            .collect();
        let cost: f64 = choices.into_iter().map(|choice| settle(all, choice, by_rule, drafts, usual)).product();
        drafts[index].weight /= cost;
    }
    let top = own.iter().map(|&index| drafts[index].weight).fold(f64::MIN_POSITIVE, f64::max);
    own.iter().for_each(|&index| drafts[index].weight /= top);
    if !all.is_choice(rule) {
        return 1.0;
    }
    let applicable: Vec<_> = own.iter().map(|&index| (drafts[index].applicable(), drafts[index].weight)).collect();
    let best = |row: usize| {
        applicable.iter().filter(|(rows, _)| rows.contains(row)).map(|(_, weight)| *weight).fold(0.01, f64::max)
    };
    let logs: Vec<f64> =
        own.iter().flat_map(|&index| drafts[index].rows.iter().take(50)).map(|row| best(row).ln()).collect();
    *usual[rule.0].insert((logs.iter().sum::<f64>() / logs.len().max(1) as f64).exp())
}
