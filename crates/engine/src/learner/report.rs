//! What training made of the examples.

use std::collections::{BTreeMap, BTreeSet};

use sentplan_rules::{Expression, Omit, RuleFile, Segment, segments};

use super::{ExampleId, Learner};
use crate::align::Token;
use crate::analysis::Analysis;
use crate::corpus::{ColumnId, Origin, RowSet};
use crate::replay::{DENIED, Replay, UnexplainedChoice, likely_language, replay, unfitness};
use crate::settings::LabelMode;

/// At most this many examples are said again, spread over all.
const MOST_REPLAYED: usize = 2000;
/// A column's report lists at most this many conditions, and as many values that go unsaid.
const MOST_LISTED: usize = 12;

/// What training made of the examples.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// How many examples teach rules.
    pub used: usize,
    /// The examples that teach nothing, and why.
    pub skipped: Vec<(ExampleId, String)>,
    /// The examples that look wrong in part, and why. Their sound parts are used.
    pub doubtful: Vec<(ExampleId, String)>,
    /// The stretches of texts that have a figure or a name which their plan does not explain.
    pub left_out: Vec<LeftOut>,
    /// The keys of values, in alphabetical order.
    pub labels: Vec<LabelReport>,
    /// How the rules say the examples' own plans.
    pub replay: Replay,
}

/// Words that are too doubtful to be said by default, as they would give the same figure or name for every plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// Their example.
    pub example: ExampleId,
    /// Their sentence.
    pub sentence: String,
    /// The figures and names.
    pub unexplained: Vec<String>,
}

/// What training found out about a label.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelReport {
    /// The key of some values.
    pub label: String,
    /// How they are said.
    pub mode: LabelMode,
    /// How many examples have it.
    pub examples: usize,
    /// The values that texts leave unsaid although they say others, as "no" often is.
    pub unsaid_values: Vec<String>,
    /// The filters that write its values.
    pub forms: Vec<String>,
    /// Each condition on it, with a wording that has it.
    pub conditions: Vec<String>,
}

impl Learner {
    /// What was made of the examples, and how this file of the learner's says them.
    pub fn report(&self, file: &RuleFile) -> Report {
        let study = self.study();
        let (analysis, drafted) = (&study.analysis, study.draft());
        let corpus = &analysis.corpus;
        let mut report = Report { skipped: corpus.skipped.clone(), ..Report::default() };
        for (entry, passages) in corpus.entries.iter().zip(&analysis.alignment.passages) {
            match passages {
                Ok(_) => report.used += 1,
                Err(cause) => report.skipped.push((entry.id, cause.clone())),
            }
        }
        report.skipped.sort();
        report.doubtful = unsaid_columns(analysis, file, &drafted.said);
        for (entry, unexplained) in drafted.unexplained.iter().cloned() {
            let (entry, tokens) = (&corpus.entries[entry], &analysis.slots.tokens[entry]);
            let sentences = analysis.splitter.split(tokens);
            let found = sentences.iter().find(|it| it.iter().any(|token| token.word() == Some(&unexplained[0])));
            let bytes = found.and_then(|it| Some(it.first()?.bytes.start..it.last()?.bytes.end));
            report.left_out.extend(bytes.map(|it| LeftOut {
                example: entry.id,
                sentence: entry.text()[it].to_owned(),
                unexplained,
            }));
        }
        let columns = corpus.column_ids().filter(|&column| corpus.column(column).origin == Origin::Plan);
        report.labels =
            columns.map(|column| label(analysis, file, &drafted.said, column)).filter(|it| it.examples > 0).collect();
        report.labels.sort_by(|first, second| first.label.cmp(&second.label));

        let examples: Vec<_> = self.examples().step_by(self.examples.len().div_ceil(MOST_REPLAYED).max(1)).collect();
        report.replay = Replay {
            held_out: study.held_out,
            unexplained_choices: drafted
                .free_choices
                .iter()
                .cloned()
                .map(|(rule, wordings)| UnexplainedChoice { rule, wordings })
                .collect(),
            unfit: unfitness(analysis),
            likely_language: likely_language(analysis),
            ..replay(file, &examples, &self.interrupt).unwrap_or_default()
        };
        // A condition that only picks among wordings may be narrower than the examples. One that a word needs may not.
        let breaks_a_word = |id: ExampleId| {
            let mut rows = corpus.entries.iter().filter(|entry| entry.id == id).flat_map(|entry| &entry.rows);
            rows.any(|row| analysis.tables[row.table].lexicon.is_broken_by(row.index))
        };
        report.replay.contradicted.retain(|found| found.message != DENIED || breaks_a_word(found.example));
        report
    }
}

/// The examples whose texts do not say a column that the file owes.
fn unsaid_columns(analysis: &Analysis, file: &RuleFile, said: &[Vec<RowSet>]) -> Vec<(ExampleId, String)> {
    let corpus = &analysis.corpus;
    let mut unsaid: BTreeMap<ExampleId, BTreeSet<&str>> = BTreeMap::new();
    for (table, said) in corpus.tables.iter().zip(said) {
        for &column in &table.columns {
            let omit = match file.columns.get(corpus.name(column)).map(|it| &it.omit) {
                Some(Omit::Never) => None,
                Some(Omit::When(test)) => corpus.formula(test),
                Some(Omit::Always) | None => continue,
            };
            for row in table.given(column).without(&said[column.0]).iter().map(|row| &table.rows[row]) {
                let is_used =
                    !analysis.derivations.roots[row.entry].is_empty() && corpus.entries[row.entry].rows.len() <= 2;
                // A fact's subject is written by a wording that all labels share, and so is not among what its table says.
                let mut slots = analysis.slots.tokens[row.entry].iter().filter_map(Token::slot);
                let is_copied = analysis.alignment.is_nested && slots.any(|slot| slot.columns.contains(&column));
                if is_used && !is_copied && !omit.as_ref().is_some_and(|omit| omit.holds(row, &corpus.locale)) {
                    unsaid.entry(corpus.entries[row.entry].id).or_default().insert(&corpus.column(column).key);
                }
            }
        }
    }
    unsaid
        .into_iter()
        .map(|(id, keys)| (id, format!("its text does not seem to say {}", Vec::from_iter(keys).join(", "))))
        .collect()
}

fn label(analysis: &Analysis, file: &RuleFile, said: &[Vec<RowSet>], column: ColumnId) -> LabelReport {
    let (corpus, name) = (&analysis.corpus, analysis.corpus.name(column));
    let (mut entries, mut spoken, mut unspoken) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for (table, said) in corpus.tables.iter().zip(said) {
        for (index, row) in table.rows.iter().enumerate() {
            let Some(value) = row.value(column) else { continue };
            entries.insert(row.entry);
            if said[column.0].contains(index) {
                spoken.insert(value)
            } else {
                unspoken.insert(value)
            };
        }
    }
    let declared = file.columns.get(name);
    let mode = corpus.column(column).mode.unwrap_or(match declared.map(|it| &it.omit) {
        _ if analysis.slots.usage[column.0].is_copied => LabelMode::Copied,
        Some(Omit::Always | Omit::When(_)) if spoken.is_empty() => LabelMode::Silent,
        _ => LabelMode::Worded,
    });
    let is_omitted = mode != LabelMode::Silent && declared.is_some_and(|it| it.omit != Omit::Never);
    let unsaid = unspoken.difference(&spoken).filter(|_| is_omitted).take(MOST_LISTED);
    let mut conditions: BTreeMap<&str, String> = BTreeMap::new();
    for wording in file.rules.values().flatten().filter(|wording| wording.say.len() < 40) {
        let words = segments(&wording.say).unwrap_or_default().into_iter();
        let words: String =
            words.filter_map(|it| if let Segment::Words(words) = it { Some(words) } else { None }).collect();
        let is_on_column = |test: &&str| Expression::parse(test).is_ok_and(|it| it.names().iter().any(|it| it == name));
        for test in wording.when.iter().flat_map(|when| when.split(" and ")).filter(is_on_column) {
            if words.contains(char::is_alphabetic) && conditions.len() < MOST_LISTED {
                conditions.entry(test).or_insert_with(|| format!("{test}: {:?}", wording.say.trim()));
            }
        }
    }
    LabelReport {
        label: corpus.column(column).key.clone(),
        mode,
        examples: entries.len(),
        unsaid_values: unsaid.map(ToString::to_string).collect(),
        forms: declared.and_then(|it| it.form.clone()).into_iter().collect(),
        conditions: conditions.into_values().collect(),
    }
}
