//! Which columns a wording says without a slot, and when a column may go unsaid.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{Column, Kind, Omit, Value};
use sentplan_tree::Dialect;

use super::wording::Draft;
use crate::align::Term;
use crate::analysis::{Analysis, Findings};
use crate::choices::Derivations;
use crate::conditions::{Feature, Question};
use crate::corpus::{ColumnId, Origin, RowSet};
use crate::settings::LabelMode;

/// A condition for leaving a column out must be right in this share of the rows that meet it.
const RELIABLE: f64 = 0.8;
/// A column may always be left out if this share of texts do so for no known reason.
const OPTIONAL: f64 = 0.35;
/// A value only steers the wording if this share of its texts have several wordings that would each say it.
const STEERING: f64 = 0.15;
/// The doubt of a wording that is taken to say a column on one example's evidence.
const UNSURE: f64 = 0.2;
const MOST_CASES: usize = 4;
/// A column with more values than this is not listed as closed.
const MOST_VALUES: usize = 40;

/// For each table and column, the rows whose texts say it.
pub(super) type Said = Vec<Vec<RowSet>>;

/// A wording says a column that its condition tests, or that its figures are worked out from, if its texts do not copy
/// that column. Where several wordings of a text could, the one with the best evidence does.
pub(super) fn find_says(analysis: &Analysis, all: &Derivations, drafts: &mut [Draft]) -> Said {
    let mut said: Said = analysis.tables.iter().map(|table| table.copied.clone()).collect();
    let mut claims: Vec<(f64, usize, ColumnId)> = Vec::new();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, it)| !it.wording.symbols.is_empty()) {
        let head = all.head(draft.wording.location);
        for column in head.says.iter().filter_map(|name| analysis.corpus.columns.get_index_of(name)) {
            said[draft.wording.location.table][column].add(&draft.rows);
        }
        let has_words = draft.wording.symbols.iter().any(|&symbol| all.site(symbol).is_none());
        let tests =
            draft.condition.tests.iter().filter(|test| {
                test.tells_value && (test.odds > 0.0 || (test.is_tie && test.rows.len() <= 2)) && has_words
            });
        // Few rows may share a wording by chance, so one that serves several values is not taken to say any.
        let tests = tests.filter(|test| !(test.is_list() && analysis.tables[draft.wording.location.table].is_scarce));
        claims.extend(tests.flat_map(|test| test.columns.iter().map(move |&column| (test.odds, index, column))));
        claims.extend(draft.slots(all).flat_map(|slot| &slot.sources).map(|&column| (f64::MAX, index, column)));
    }
    claims.sort_by(|first, second| second.0.total_cmp(&first.0));
    // Few rows give weak evidence, and words that have a value to write anyway are the less likely to say another.
    claims.sort_by_key(|&(odds, index, _)| {
        let wording = &drafts[index].wording;
        analysis.tables[wording.location.table].is_scarce
            && odds < f64::MAX
            && all.copied(wording.pieces[0]).next().is_some()
    });
    for (_, index, column) in claims {
        let draft = &mut drafts[index];
        let findings = &analysis.tables[draft.wording.location.table];
        let Some(given) = findings.lexicon.given(column).map(|given| given.and(&draft.rows)) else { continue };
        let said = &mut said[draft.wording.location.table][column.0];
        let is_rarely_copied = 2 * given.shared(&findings.copied[column.0]) < given.len();
        if is_rarely_copied && !given.is_within(said) && analysis.corpus.column(column).origin != Origin::Context {
            said.add(&given);
            draft.says.push(column);
        }
    }
    if !analysis.alignment.is_nested {
        find_rare_words(analysis, all, drafts, &mut said);
    }
    said
}

/// Where many texts say a column and one seems not to, words that only occur with its value are taken to say it.
fn find_rare_words(analysis: &Analysis, all: &Derivations, drafts: &mut [Draft], said: &mut Said) {
    let mut claims = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        let (table, Some(row)) = (draft.wording.location.table, draft.rows.iter().next()) else { continue };
        let Findings { conditions, lexicon, .. } = &analysis.tables[table];
        let words =
            draft.wording.symbols.iter().map(|&symbol| all.term(symbol)).filter(|term| matches!(term, Term::Word(_)));
        let words: Vec<_> =
            words.flat_map(|word| Feature::all([word].into_iter())).filter_map(|it| lexicon.get(&it)).collect();
        for &column in
            analysis.corpus.tables[table].columns.iter().filter(|it| draft.rows.shared(&said[table][it.0]) == 0)
        {
            let Some(test) = conditions.equality(column, row) else { continue };
            let is_usually_said = 4 * said[table][column.0].len() > lexicon.given(column).map_or(0, RowSet::len);
            let own = words.iter().filter(|word| word.rows.is_within(&test.rows)).map(|word| word.rows.len()).max();
            let is_telling = 2 * test.rows.len() <= analysis.corpus.tables[table].rows.len()
                || !said[table][column.0].and(&test.rows).is_empty();
            claims.extend(own.filter(|_| is_usually_said && is_telling).map(|examples| (examples, index, test)));
        }
    }
    claims.sort_by_key(|(examples, ..)| std::cmp::Reverse(*examples));
    for (examples, index, test) in claims {
        let (draft, column) = (&mut drafts[index], test.columns[0]);
        let said = &mut said[draft.wording.location.table][column.0];
        if !draft.rows.is_within(said) {
            said.add(&draft.rows);
            draft.says.push(column);
            let reason = format!(
                "it is taken to say {}, as no other words of its example seem to",
                analysis.corpus.name(column)
            );
            draft.risk = (UNSURE / examples as f64, Some(reason));
        }
        draft.condition.add(test);
    }
}

/// A column as the file declares it.
pub(super) fn declare(analysis: &Analysis, said: &Said, drafts: &[Draft], column: ColumnId) -> Column {
    let (corpus, info) = (&analysis.corpus, analysis.corpus.column(column));
    let mut declared = info.declared.clone();
    declared.form = analysis.slots.forms[column.0].clone().filter(|form| !form.is_empty());
    let known = analysis.alignment.omissions.iter().find(|(it, _)| *it == column).map(|(_, omit)| omit.clone());
    match info.mode {
        _ if info.origin == Origin::Context => return Column { omit: Omit::Always, ..declared },
        Some(LabelMode::Silent) => return Column { omit: Omit::Always, ..declared },
        _ if declared.omit != Omit::Never => return declared,
        Some(_) => {}

        None => declared.omit = known.unwrap_or_else(|| omission(analysis, said, drafts, column)),
    }
    if corpus.dialect == Dialect::OpenCcg {
        return declared;
    }
    // A new value of a column that is said in words alone would be passed over in silence.
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    let values = corpus.tables.iter().flat_map(|table| table.values(column)).filter_map(Value::as_text);
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    let usage = &analysis.slots.usage[column.0];
    let is_said = said.iter().any(|table| !table[column.0].is_empty());
    // Where facts share a value, only the cut texts show whose copy it is.
    let is_copied = usage.is_copied
        || (analysis.alignment.is_nested && analysis.tables.iter().any(|it| !it.copied[column.0].is_empty()));
    let is_worded = info.kind == Kind::Text && is_said && !is_copied && usage.is_worded;
    if is_worded && info.origin == Origin::Plan && declared.values.is_empty() && counts.len() <= MOST_VALUES {
        declared.values = counts.into_keys().map(str::to_owned).collect();
        declared.values.sort_unstable();
    }
    declared
}

fn omission(analysis: &Analysis, said: &Said, drafts: &[Draft], column: ColumnId) -> Omit {
    let corpus = &analysis.corpus;
    let used = |table: usize| {
        let is_used = |entry: usize| !analysis.derivations.roots[entry].is_empty();
        corpus.tables[table].rows_where(|row| row.value(column).is_some() && is_used(row.entry))
    };
    let tables: Vec<usize> =
        (0..corpus.tables.len()).filter(|&it| corpus.tables[it].columns.contains(&column)).collect();
    let total: usize = tables.iter().map(|&table| used(table).len()).sum();
    let mut left: usize = tables.iter().map(|&table| used(table).without(&said[table][column.0]).len()).sum();
    let Some(&table) = tables.iter().max_by_key(|&&table| used(table).len()).filter(|_| left > 0) else {
        return Omit::Never;
    };
    if left == total {
        // One value shows nothing of how others would be said.
        let values: FxHashSet<_> = tables.iter().flat_map(|&it| corpus.tables[it].values(column)).collect();
        let is_plain = matches!(corpus.column(column).kind, Kind::Text | Kind::Flag | Kind::Number);
        return match values.iter().next().filter(|_| values.len() == 1 && is_plain) {
            Some(only) => Omit::When(format!("{} == {}", corpus.name(column), only.literal())),
            None => Omit::Always,
        };
    }
    let (mut spoken, mut unsaid) =
        (used(table).and(&said[table][column.0]), used(table).without(&said[table][column.0]));
    let (mut cases, mut rest) = (Vec::new(), total);
    let near = if tables.len() == 1 { corpus.tables[table].columns.clone() } else { vec![column] };
    let rows = &corpus.tables[table].rows;
    let mut by_value: BTreeMap<&Value, Vec<usize>> = BTreeMap::new();
    used(table)
        .iter()
        .for_each(|row| by_value.entry(rows[row].value(column).unwrap_or(&Value::Bool(false))).or_default().push(row));
    if !analysis.slots.usage[column.0].is_copied && by_value.len() <= MOST_VALUES && 2 * by_value.len() <= total + 2 {
        // Each value of a closed column is said or not by itself.
        let mut sayers = vec![0; rows.len()];
        for draft in drafts.iter().filter(|draft| draft.wording.location.table == table && draft.says.contains(&column))
        {
            draft.rows.iter().for_each(|row| sayers[row] += 1);
        }
        by_value.retain(|_, rows| {
            let share = |holds: &dyn Fn(usize) -> bool| {
                rows.iter().filter(|&&row| holds(row)).count() as f64 / rows.len() as f64
            };
            match analysis.tables[table].is_scarce {
                // Among few rows, a text that seems not to say a value often has words for it that were not recognised.
                true => share(&|row| unsaid.contains(row)) > 0.5,
                false => {
                    share(&|row| unsaid.contains(row)) > 1.0 - RELIABLE || share(&|row| sayers[row] > 1) > STEERING
                }
            }
        });
        let silent = RowSet::of(rows.len(), by_value.values().flatten().copied());
        (left, rest, unsaid) = (left - unsaid.shared(&silent), rest - silent.len(), unsaid.without(&silent));
        spoken = spoken.without(&silent);
        let (name, literals) = (corpus.name(column), by_value.keys().map(|value| value.literal()).collect::<Vec<_>>());
        match literals.as_slice() {
            [] => {}
            _ if rest == 0 => return Omit::Always,
            [only] => cases.push(format!("{name} == {only}")),
            _ => cases.push(format!("{name} in [{}]", literals.join(", "))),
        }
    }
    while cases.len() < MOST_CASES && !unsaid.is_empty() {
        let conditions = &analysis.tables[table].conditions;
        let Some(case) = conditions.explain_some(&Question::new(&unsaid, &spoken, &near, 1.5), column) else {
            break;
        };
        let (right, wrong) = (unsaid.shared(&case.rows), spoken.shared(&case.rows));
        let is_own = case.tests.iter().all(|test| test.columns == [column]);
        if (right as f64) < RELIABLE * (right + wrong) as f64 || !(is_own || tables.len() == 1) {
            break;
        }
        cases.extend(case.text());
        (unsaid, left, rest) = (unsaid.without(&case.rows), left - right, rest.saturating_sub(right + wrong));
    }
    if left > 2 && left as f64 >= OPTIONAL * rest as f64 {
        Omit::Always
    } else if cases.is_empty() {
        Omit::Never
    } else {
        Omit::When(cases.join(" or "))
    }
}
