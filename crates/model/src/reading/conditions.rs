//! The conditions under which a text's words may be said of other plans.
//!
//! Nothing is known of a new word, so the wording keeps every sign, comparison and agreement that matters to any word.

use std::collections::HashSet;

use indexmap::IndexSet;
use sentplan_rules::Value;
use sentplan_rules::source::{Comparison, applies, comparisons, is_grammatical, names};
use sentplan_tree::field;

use super::Text;

impl Text<'_> {
    pub fn add_conditions(&self, said: &HashSet<usize>, conditions: &mut IndexSet<String>) {
        let facts = self.facts;
        conditions.extend(self.mentions.iter().flat_map(|it| it.tests.clone()));
        let is_about_columns = |it: &&&super::Use| !it.known.is_for_any_value();
        let echoes = self.echoes();
        // Words that some wording has without any condition need none.
        let free: HashSet<_> =
            echoes.iter().filter(|it| it.known.tests.is_empty()).flat_map(|it| it.known.words()).collect();
        let bound =
            echoes.iter().filter(is_about_columns).filter(|it| it.known.words().any(|word| !free.contains(word)));
        conditions.extend(bound.flat_map(|it| it.tests(facts)));

        let uses = self.uses.iter().filter(|it| !it.known.is_for_any_value());
        let tests: IndexSet<String> = uses.flat_map(|it| it.tests(facts)).collect();
        let (grammatical, others): (Vec<_>, Vec<_>) = tests.iter().partition(|test| is_grammatical(test));
        conditions.extend(others.into_iter().flat_map(|test| comparisons(test)).filter_map(|it| self.order(it)));
        conditions.extend(self.agreements(&grammatical));

        for fact in said.iter().copied().collect::<std::collections::BTreeSet<_>>().into_iter().map(|at| &facts.all[at])
        {
            let form = self.reader.file.columns.get(&fact.key).and_then(|column| column.form.as_ref());
            let mut slots =
                self.mentions.iter().flat_map(|it| &it.slot).filter(|slot| names(slot) == [&*fact.variable]);
            if form.is_some_and(|form| applies(&format!("|{form}"), "abs")) || slots.any(|slot| applies(slot, "abs")) {
                conditions.extend(self.order(Comparison { left: &fact.variable, operator: "<", right: "0" }));
            }
            let agreed = [field::GENDER, field::NUMBER].map(|name| Some((name, fact.value.field(name)?.literal())));
            conditions.extend(
                agreed.into_iter().flatten().map(|(name, value)| format!("{}.{name} == {value}", fact.variable)),
            );
        }
        conditions.extend(facts.all.iter().filter(|fact| fact.is_context).map(super::Fact::equality));
    }

    /// How two columns compare, or the sign of a number that is compared with one that is not positive.
    fn order(&self, Comparison { left, operator, right }: Comparison) -> Option<String> {
        let (left, right) = match [left, right].map(|side| names(side).is_empty()) {
            [false, false] => (left.min(right), left.max(right)),
            [false, true] if right.parse::<f64>().ok()? <= 0.0 => (left, "0"),
            [true, false] if left.parse::<f64>().ok()? <= 0.0 => (right, "0"),
            _ => return None,
        };
        let is_text = self.facts.evaluate(left, &self.reader.locale)?.as_text().is_some();
        let operators: &[&str] =
            if is_text && matches!(operator, "==" | "!=") { &["==", "!="] } else { &["<", "==", ">"] };
        operators
            .iter()
            .map(|operator| format!("{left} {operator} {right}"))
            .find(|test| self.holds(test) == Some(true))
    }

    /// Each test of grammar as it comes out for this plan.
    fn agreements(&self, tests: &[&String]) -> Vec<String> {
        let subject = |test: &str| comparisons(test).first().map(|it| it.left.to_owned());
        let holding =
            Vec::from_iter(tests.iter().filter(|test| self.holds(test) == Some(true)).map(|&test| test.clone()));
        let is_settled =
            |test: &str| holding.iter().any(|held| subject(held).is_some() && subject(held) == subject(test));
        let failing = tests.iter().filter(|test| self.holds(test) == Some(false) && !is_settled(test));
        failing.map(|test| format!("not ({test})")).chain(holding.iter().cloned()).collect()
    }

    fn holds(&self, test: &str) -> Option<bool> {
        self.facts.evaluate(test, &self.reader.locale).as_ref().map(Value::is_true)
    }
}
