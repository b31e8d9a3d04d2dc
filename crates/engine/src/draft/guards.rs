//! Rows that are unlike all the examples. No evidence can show what such a row needs, so these rules are cautious.

use std::collections::BTreeSet;

use sentplan_rules::{Kind, Omit, Value, Wording, is_currency_sign};
use sentplan_tree::field;

use super::wording::Draft;
use crate::align::Term;
use crate::analysis::Analysis;
use crate::choices::Derivations;
use crate::corpus::{ColumnId, Corpus};

/// An optional number that is not zero in this many examples is taken to be left out where it would be.
const NEVER_ZERO: usize = 8;
/// The doubt of a text that passes over a sentence which every example has.
const PASSED_OVER: f64 = 0.1;

pub(super) struct Guards<'a> {
    analysis: &'a Analysis,
    /// The fields that the entity table has, and no example's value does.
    unseen_fields: BTreeSet<&'a str>,
}

impl<'a> Guards<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let corpus = &analysis.corpus;
        let mut unseen_fields: BTreeSet<&str> =
            corpus.entities.values().flatten().map(|(name, _)| name.as_str()).collect();
        let values =
            corpus.tables.iter().flat_map(|table| table.columns.iter().flat_map(|&column| table.values(column)));
        for name in values.flat_map(Value::field_names).chain([field::TEXT, field::CLASS, "plural"]) {
            unseen_fields.remove(name);
        }
        // English words agree in number alone.
        let may_matter = |name: &str| name == "number" || !corpus.is_english();
        unseen_fields
            .retain(|name| name.chars().all(char::is_alphabetic) && may_matter(name) && !analysis.alignment.is_nested);
        Self { analysis, unseen_fields }
    }

    /// A wording's tests, with those that keep it from values that it has no business with.
    pub fn tests(&self, all: &Derivations, draft: &Draft) -> Vec<String> {
        let corpus = &self.analysis.corpus;
        let table = &corpus.tables[draft.wording.location.table];
        let mut tests: Vec<String> = draft.condition.tests.iter().map(|test| self.widened(&test.text)).collect();
        let symbols = &draft.wording.symbols;
        for (at, &symbol) in symbols.iter().enumerate().filter(|_| !all.head(draft.wording.location).is_form) {
            let Term::Slot(slot) = all.term(symbol) else { continue };
            let &[column] = slot.columns.as_slice() else { continue };
            let (name, numbers) = (corpus.name(column), || table.values(column).filter_map(Value::to_f64));
            let is_tested = draft.condition.tests.iter().any(|test| test.columns == [column] && test.tells_value);
            let follows_currency = at > 0
                && all.space(symbol).is_empty()
                && all.word(symbols[at - 1]).is_some_and(|it| it.ends_with(is_currency_sign));
            match (&corpus.column(column).declared.omit, corpus.column(column).kind) {
                (Omit::When(omit), _)
                    if corpus
                        .formula(omit)
                        .is_some_and(|it| draft.rows.iter().all(|row| !it.holds(&table.rows[row], &corpus.locale))) =>
                {
                    tests.push(format!("not ({omit})"));
                }
                (_, Kind::Number) if is_tested || self.analysis.alignment.is_nested => {}
                (_, Kind::Number) if follows_currency && numbers().all(|it| it >= 0.0) => {
                    tests.push(format!("{name} >= 0"))
                }
                (_, Kind::Number)
                    if (NEVER_ZERO..table.rows.len()).contains(&numbers().count()) && numbers().all(|it| it > 0.0) =>
                {
                    tests.push(format!("{name} != 0"));
                }
                (_, Kind::Text) => {
                    tests.extend(self.unseen_fields.iter().map(|field| format!("{name}.{field} is not given")))
                }
                _ => {}
            }
        }
        // Words for one number, such as "a single room", are not for the next although no example gainsays that.
        for &column in draft
            .says
            .iter()
            .filter(|&&it| corpus.column(it).kind == Kind::Number && self.analysis.slots.usage[it.0].is_copied)
        {
            let values: BTreeSet<_> = draft.rows.iter().filter_map(|row| table.rows[row].value(column)).collect();
            let on_column = || draft.condition.tests.iter().filter(|test| test.columns.contains(&column));
            if let (Some(value), 1) = (values.first(), values.len())
                && on_column().all(|test| test.columns.len() == 1 && !test.text.contains("=="))
                && on_column().count() > 0
            {
                tests.retain(|text| !on_column().any(|test| *test.text == *text));
                tests.push(format!("{} == {}", corpus.name(column), value.literal()));
            }
        }
        let mut seen = BTreeSet::new();
        tests.retain(|test| seen.insert(test.clone()));
        tests
    }

    /// A column that the starting rules leave out is as good as blank.
    fn widened(&self, test: &str) -> String {
        let column = test.strip_suffix(" is not given").and_then(|name| self.analysis.corpus.columns.get(name));
        match column.map(|column| &column.declared.omit) {
            Some(Omit::When(omit)) => format!("({test} or {omit})"),
            _ => test.to_owned(),
        }
    }
}

/// An empty wording for a later sentence of a text, for rows that lack what all its examples say, or that fit none of its remarks.
pub(super) fn passing_over(corpus: &Corpus, all: &Derivations, rivals: &[&Draft]) -> Option<Wording> {
    let location = rivals.first()?.wording.location;
    let is_free = |draft: &&Draft| draft.wording.symbols.is_empty() && draft.condition.tests.is_empty();
    if !all.is_later_sentence(location) || rivals.iter().any(is_free) {
        return None;
    }
    let table = &corpus.tables[location.table];
    let says = |draft: &Draft, column: ColumnId| {
        draft.says.contains(&column)
            || draft.wording.pieces.iter().all(|&piece| all.copied(piece).any(|it| it == column))
    };
    let is_always_said = |&&column: &&ColumnId| {
        let mut sentences = rivals.iter().filter(|draft| !draft.wording.symbols.is_empty());
        table.values(column).count() == table.rows.len() && sentences.all(|draft| says(draft, column))
    };
    if rivals.iter().any(|it| it.wording.symbols.is_empty())
        && rivals.iter().all(|it| all.copied(it.wording.pieces[0]).next().is_none())
    {
        let reason = "no example shows whether a row like this gets a remark, so it gets none".to_owned();
        return Some(Wording { doubt: Some(PASSED_OVER), reason: Some(reason), weight: 0.001, ..Wording::default() });
    }
    let name = corpus.name(*table.columns.iter().find(is_always_said)?);
    Some(Wording {
        when: Some(format!("{name} is not given")),
        doubt: Some(PASSED_OVER),
        reason: Some(format!("every example has {name}, so its sentence is simply passed over")),
        weight: 0.01,
        ..Wording::default()
    })
}
