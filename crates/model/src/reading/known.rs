//! What each wording of the file tells about its words, and whether it is true of a plan.

use sentplan_rules::source::{Comparison, comparisons, names, pattern_labels, pattern_pairs, rename};
use sentplan_rules::{Expression, Locale, Segment, column_name};

use super::facts::{Binding, Facts};
use crate::rewrite::{Line, Roles, Term, terms, words};

/// The name under which a pattern such as `"good"` tests its value.
const MATCHED: &str = "it";

pub struct Known {
    pub rule: String,
    place: Place,
    /// Its conditions, with the values that its pattern asks for. Those about the text so far are left out.
    pub tests: Vec<(String, Expression)>,
    pub says: Vec<String>,
    pub slots: Vec<String>,
    /// Its literal words, run by run.
    pub runs: Vec<Vec<String>>,
    /// Its words and values. A site whose rule says one column counts as that column.
    pub terms: Vec<Term>,
    /// The columns after whose slots it writes an ending.
    pub inflects: Vec<String>,
}

/// Where a wording applies.
enum Place {
    /// At any node.
    Anywhere,
    /// At a value, which it calls by this name.
    Value(String),
    /// At a node with one of these labels. It has other names for some keys.
    Node(Vec<String>, Vec<(String, String)>),
}

/// A wording at one place in a plan.
pub struct Use<'a> {
    pub known: &'a Known,
    pub binding: Binding,
    /// Whether its conditions hold and it has its values.
    pub holds: bool,
    /// A condition that is plainly false: a sign, a comparison or an equality. A threshold that is missed is none.
    pub denied: Option<String>,
}

impl Known {
    pub fn new(roles: &Roles, line: &Line) -> Self {
        let (mut tests, mut says) =
            (Vec::from_iter(line.clauses().into_iter().map(str::to_owned)), line.head.says.clone());
        let mut require = |name: &str, value: &str| {
            tests.push(format!("{name} == {value}"));
            says.push(name.to_owned());
        };
        let place = match line.head.plan.as_deref().map(str::trim) {
            None => Place::Anywhere,
            Some(value) if value.starts_with(['"', '\'']) && !value.ends_with(')') => {
                require(MATCHED, value);
                Place::Value(MATCHED.to_owned())
            }
            Some(name) if !name.contains(['(', '[', '{']) => Place::Value(name.to_owned()),
            Some(pattern) => {
                let (values, aliases): (Vec<_>, Vec<_>) =
                    pattern_pairs(pattern).into_iter().partition(|it| it.1.starts_with(['"', '\'']));
                values.into_iter().for_each(|(key, value)| require(&column_name(key.trim_matches('"')), value));
                let aliases =
                    aliases.into_iter().map(|(key, name)| (name.to_owned(), column_name(key.trim_matches('"'))));
                Place::Node(pattern_labels(pattern), aliases.collect())
            }
        };
        let tests = tests.into_iter().filter_map(|test| Some((test.clone(), Expression::parse(&test).ok()?)));
        let tests = tests.filter(|(_, test)| test.names().iter().all(|name| !name.starts_with('$'))).collect();
        let runs = line
            .segments
            .iter()
            .filter_map(|it| if let Segment::Words(text) = it { Some(words(text).collect()) } else { None });
        let term = |term| match term {
            Term::Site(at) => {
                let said = line.sites().find(|it| it.0 == at).map(|(_, rule)| roles.said_by_rule(rule));
                said.filter(|said| said.len() == 1)
                    .map_or(Term::Site(at), |said| Term::Value(said.into_iter().collect()))
            }
            term => term,
        };
        let inflects = line.segments.windows(2).filter_map(|pair| match pair {
            [Segment::Slot(slot), Segment::Site { .. }] => Some(slot),
            [Segment::Slot(slot), Segment::Words(words)] if words.starts_with(char::is_alphabetic) => Some(slot),
            _ => None,
        });
        Self {
            rule: line.rule.clone(),
            place,
            tests,
            says,
            slots: line.slots().map(str::to_owned).collect(),
            runs: runs.filter(|run: &Vec<_>| !run.is_empty()).collect(),
            terms: terms(&line.segments).into_iter().map(term).collect(),
            inflects: inflects.flat_map(|slot| names(slot)).collect(),
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.runs.iter().flatten()
    }

    /// Whether it applies to any value, whatever its key.
    pub fn is_for_any_value(&self) -> bool {
        matches!(self.place, Place::Value(_))
    }

    pub fn uses(&self, facts: &Facts, locale: &Locale) -> Vec<Use<'_>> {
        let scopes = facts.scopes.iter().filter(|scope| !scope.binding.is_empty());
        let bindings: Vec<Binding> = match &self.place {
            Place::Anywhere => scopes.map(|scope| scope.binding.clone()).collect(),
            Place::Value(name) => (0..facts.all.len()).map(|fact| Binding::from([(name.clone(), fact)])).collect(),
            Place::Node(labels, aliases) => (scopes
                .filter(|scope| scope.label.is_empty() || labels.contains(&scope.label)))
            .map(|scope| {
                let aliased = aliases.iter().filter_map(|(name, key)| Some((name.clone(), *scope.binding.get(key)?)));
                scope.binding.clone().into_iter().chain(aliased).collect()
            })
            .collect(),
        };
        let at = |binding: Binding| {
            let failed = self.tests.iter().filter(|(_, test)| !test.holds(&facts.values(test, &binding), locale));
            let failed = Vec::from_iter(failed);
            // Where two columns compare as "beat" needs, the sign of one only decides how it is written.
            let compares = |test: &Expression| test.names().len() > 1;
            let is_compared =
                self.tests.iter().any(|(source, test)| compares(test) && failed.iter().all(|it| it.0 != *source));
            let is_decisive = |test: &Expression| {
                compares(test) || !is_compared || test.names().iter().any(|it| self.says.contains(it))
            };
            let denied = failed
                .iter()
                .find(|(source, test)| is_decisive(test) && is_denied(source, test, facts, &binding, locale));
            let is_bound =
                |term: &Term| !matches!(term, Term::Value(names) if names.iter().any(|it| !binding.contains_key(it)));
            let has_values =
                self.slots.is_empty() || self.terms.iter().any(|it| matches!(it, Term::Value(_)) && is_bound(it));
            Use { known: self, holds: failed.is_empty() && has_values, denied: denied.map(|it| it.0.clone()), binding }
        };
        bindings.into_iter().map(at).collect()
    }
}

/// Whether a failed test fails by more than degree. "Surged" overstates a small rise, but is false of a fall.
fn is_denied(source: &str, test: &Expression, facts: &Facts, binding: &Binding, locale: &Locale) -> bool {
    let value = |source: &str| {
        let expression = Expression::parse(source).ok()?;
        expression.evaluate(&facts.values(&expression, binding), locale)
    };
    if source.ends_with("given") || test.evaluate(&facts.values(test, binding), locale).is_none() {
        return false;
    }
    let comparisons = comparisons(source);
    let is_plainly_false = |it: &Comparison| {
        let threshold = [(it.left, it.right), (it.right, it.left)].into_iter().find_map(|(side, other)| {
            Some((other.parse::<f64>().ok().filter(|_| it.operator != "==")?, value(side)?.to_f64()?))
        });
        let fails = value(&format!("{} {} {}", it.left, it.operator, it.right)).is_some_and(|it| !it.is_true());
        fails && threshold.is_none_or(|(threshold, number)| threshold * number <= 0.0)
    };
    if comparisons.is_empty() { source.contains(" in ") } else { comparisons.iter().any(is_plainly_false) }
}

impl Use<'_> {
    /// One of the wording's expressions, over the plan's variables.
    pub fn over_variables(&self, source: &str, facts: &Facts) -> String {
        rename(source, |name| self.binding.get(name).map(|&fact| facts.all[fact].variable.clone()), |_| None)
    }

    pub fn tests(&self, facts: &Facts) -> Vec<String> {
        self.known.tests.iter().map(|(source, _)| self.over_variables(source, facts)).collect()
    }

    /// The facts that its own words say.
    pub fn says(&self) -> impl Iterator<Item = usize> {
        self.known.says.iter().filter_map(|name| self.binding.get(name).copied())
    }
}
