//! A quantity's value in each row, and the tests that can be made of it.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use sentplan_rules::Value;

use super::vocabulary::Entry;
use crate::corpus::{ColumnId, Corpus, RowSet, Table};

/// The level of a row in which a quantity has no value. No test holds there.
pub(super) const BLANK: u32 = u32::MAX;

/// A quantity, as expressions of the rule file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// Whether a column has a value: level 1 if so, and else 0.
    Given(String),
    /// How one value compares with another: level 0 for less, 1 for equal and 2 for greater.
    Order(String, String),
    /// A number, which is tested against thresholds.
    Amount(String),
    /// Anything that is tested for being one of some values.
    Category(String),
}

/// What a quantity tells of its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aspect {
    /// Their values, or something that is worked out from those.
    Value,
    /// The size of a number or of a difference, without its sign.
    Magnitude,
    /// A field of a value, such as its gender.
    Field,
    /// How a value starts or ends, in sound or in spelling.
    Sound,
    /// Whether a text ends in a vowel.
    Ending,
    /// Whether a text has a space or a comma.
    Marks,
    /// A number's plural category.
    Plural,
    /// Whether a number is 1.
    Unity,
}

#[derive(Debug)]
pub(super) struct Quantity {
    pub shape: Shape,
    pub aspect: Aspect,
    pub columns: Vec<ColumnId>,
    pub cost: f64,
    pub is_presumed: bool,
    /// Whether it is a column that words say by depending on it.
    pub is_worded: bool,
    /// Whether its levels are a column's own values.
    pub is_column: bool,
    /// Its values, rising.
    pub levels: Vec<Value>,
    /// For each row, the position of its value among those.
    pub level_of: Vec<u32>,
}

/// The levels of a quantity at which a test holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Selection {
    /// These, and no new value.
    Among(Vec<u32>),
    /// All but these, and any new value.
    Except(Vec<u32>),
    From(u32),
    UpTo(u32),
    /// Up to the first, and from the second.
    Outside(u32, u32),
}

impl Selection {
    pub fn admits(&self, level: u32) -> bool {
        level != BLANK
            && match self {
                Self::Among(levels) => levels.contains(&level),
                Self::Except(levels) => !levels.contains(&level),
                &Self::From(least) => level >= least,
                &Self::UpTo(most) => level <= most,
                &Self::Outside(most, least) => level <= most || level >= least,
            }
    }
}

impl Quantity {
    /// `None` if the quantity tells no rows apart.
    pub fn new(corpus: &Corpus, table: &Table, Entry { shape, aspect, cost, is_presumed }: Entry) -> Option<Self> {
        let mut columns = Vec::new();
        let mut values = |text: &String| {
            let formula = corpus.formula(text)?;
            columns.extend(formula.columns.iter().copied().filter(|it| !columns.contains(it)).collect::<Vec<_>>());
            Some(table.rows.iter().map(|row| formula.evaluate(row, &corpus.locale)).collect::<Vec<_>>())
        };
        let (levels, level_of): (Vec<Value>, Vec<u32>) = match &shape {
            Shape::Given(name) => {
                let levels = vec![Value::Bool(false), Value::Bool(true)];
                (levels, values(name)?.iter().map(|value| value.is_some().into()).collect())
            }
            Shape::Order(left, right) => {
                let level =
                    |(left, right): (Option<Value>, Option<Value>)| match left.zip(right).map(|(a, b)| compare(&a, &b))
                    {
                        Some(Ordering::Less) => 0,
                        Some(Ordering::Equal) => 1,
                        Some(Ordering::Greater) => 2,
                        None => BLANK,
                    };
                (
                    ["<", "==", ">"].map(Value::text).into(),
                    values(left)?.into_iter().zip(values(right)?).map(level).collect(),
                )
            }
            Shape::Amount(text) | Shape::Category(text) => {
                let values = values(text)?;
                let is_plain = |value: &&Value| !matches!(value, Value::List(_) | Value::Map(_));
                let levels: Vec<_> =
                    values.iter().flatten().filter(is_plain).cloned().collect::<BTreeSet<_>>().into_iter().collect();
                let level = |value: &Option<Value>| levels.binary_search(value.as_ref()?).ok().map(|it| it as u32);
                let level_of = values.iter().map(|value| level(value).unwrap_or(BLANK)).collect();
                (levels, level_of)
            }
        };
        let varies = level_of.iter().any(|level| *level != level_of[0]);
        let is_column = matches!(&shape, Shape::Category(text) if corpus.columns.contains_key(text));
        let is_worded = is_column && cost == 0.0;
        let seen = level_of.iter().filter(|&&level| level != BLANK).collect::<BTreeSet<_>>().len();
        ((varies && (seen > 1 || is_worded)) || (is_presumed && seen > 0 && !is_worded)).then_some(Self {
            shape,
            aspect,
            columns,
            cost,
            is_presumed,
            is_worded,
            is_column,
            levels,
            level_of,
        })
    }

    /// Whether it is of how a value sounds or is spelled, or of its plural category, which only the words right beside that value go by.
    pub fn is_sound(&self) -> bool {
        matches!(self.aspect, Aspect::Sound | Aspect::Ending | Aspect::Plural)
    }

    /// Whether it is a field of a value, such as its gender.
    pub fn is_field(&self) -> bool {
        self.aspect == Aspect::Field
    }

    pub fn rows(&self, selection: &Selection) -> RowSet {
        RowSet::of(self.level_of.len(), (0..self.level_of.len()).filter(|&row| selection.admits(self.level_of[row])))
    }

    /// The test as an expression. `around` has the levels of the rows that it was learned from, between which a
    /// threshold may lie anywhere.
    pub fn spell(&self, selection: &Selection, around: &BTreeSet<u32>) -> String {
        let number = |level: u32| self.levels[level as usize].to_f64().unwrap_or_default();
        let from = |level: u32| {
            let below = around.range(..level).next_back().copied().unwrap_or(level.saturating_sub(1));
            let (threshold, is_upper) = roundest(number(below), number(level), true);
            (if is_upper { ">=" } else { ">" }, threshold)
        };
        let up_to = |level: u32| {
            let above =
                around.range(level + 1..).next().copied().unwrap_or((level + 1).min(self.levels.len() as u32 - 1));
            let (threshold, is_upper) = roundest(number(level), number(above), false);
            (if is_upper { "<" } else { "<=" }, threshold)
        };
        match (&self.shape, selection) {
            (Shape::Given(name), _) if selection.admits(1) => format!("{name} is given"),
            (Shape::Given(name), _) => format!("{name} is not given"),
            (Shape::Order(left, right), _) => {
                let operator = match [0, 1, 2].map(|level| selection.admits(level)) {
                    [true, false, false] => "<",
                    [true, true, false] => "<=",
                    [false, true, false] => "==",
                    [true, false, true] => "!=",
                    [false, true, true] => ">=",
                    _ => ">",
                };
                format!("{left} {operator} {right}")
            }
            (Shape::Amount(text) | Shape::Category(text), selection) => match *selection {
                Selection::From(level) => format!("{text} {} {}", from(level).0, from(level).1),
                Selection::UpTo(level) => format!("{text} {} {}", up_to(level).0, up_to(level).1),
                Selection::Outside(most, least) => {
                    let ((below, low), (above, high)) = (up_to(most), from(least));
                    format!("({text} {below} {low} or {text} {above} {high})")
                }
                // A value that no example has is an error in such a column, so the shorter list means the same.
                Selection::Among(ref levels)
                    if self.is_worded
                        && 2 * levels.len() > self.levels.len() + 2
                        && levels.len() < self.levels.len() =>
                {
                    let others: Vec<_> =
                        (0..self.levels.len() as u32).filter(|level| !levels.contains(level)).collect();
                    self.membership(text, &others, false)
                }
                Selection::Among(ref levels) => self.membership(text, levels, true),
                Selection::Except(ref levels) => self.membership(text, levels, false),
            },
        }
    }

    /// The test as an expression, with a threshold at the very value that it admits last.
    pub fn spell_tightly(&self, selection: &Selection) -> String {
        match (&self.shape, selection) {
            (Shape::Amount(text), &Selection::From(level)) => {
                format!("{text} >= {}", self.levels[level as usize].literal())
            }
            (Shape::Amount(text), &Selection::UpTo(level)) => {
                format!("{text} <= {}", self.levels[level as usize].literal())
            }
            _ => self.spell(selection, &BTreeSet::new()),
        }
    }

    fn membership(&self, text: &str, levels: &[u32], is_among: bool) -> String {
        let literals: Vec<_> = levels.iter().map(|&level| self.levels[level as usize].literal()).collect();
        match (&self.levels[levels[0] as usize], literals.as_slice()) {
            (&Value::Bool(holds), _) if holds == is_among => text.to_owned(),
            (Value::Bool(_), _) => negation(text),
            (_, [only]) => format!("{text} {} {only}", if is_among { "==" } else { "!=" }),
            _ => format!("{text} {} [{}]", if is_among { "in" } else { "not in" }, literals.join(", ")),
        }
    }
}

/// A number with fields, such as the text to show for it, is held as a text.
fn compare(first: &Value, second: &Value) -> Ordering {
    let number = |value: &Value| value.to_f64().or_else(|| value.as_text()?.parse().ok());
    let is_text = first.as_text().is_some() || second.as_text().is_some();
    number(first).zip(number(second)).filter(|_| is_text).map_or_else(|| first.cmp(second), |(a, b)| a.total_cmp(&b))
}

/// The opposite of one test of the vocabulary.
fn negation(test: &str) -> String {
    let opposites = [(" == ", " != "), (" < ", " >= "), (" in ", " not in ")];
    let opposite = opposites.iter().find(|(operator, _)| test.contains(operator) && !test.starts_with('('));
    opposite.map_or_else(|| format!("not {test}"), |(operator, opposite)| test.replacen(operator, opposite, 1))
}

/// The roundest number from `low` to `high`, and whether it may be counted with `high` rather than with `low`.
fn roundest(low: f64, high: f64, is_near_high: bool) -> (String, bool) {
    if low <= 0.0 && 0.0 <= high {
        return ("0".into(), low < 0.0);
    }
    // Where a thousand, a million or a billion lies between, that is where units change.
    if let Some(unit) = [1e12, 1e9, 1e6, 1e3].into_iter().find(|&unit| low < unit && unit <= high) {
        return (f64::to_string(&unit), true);
    }
    for power in (-9..=18).rev() {
        for step in [1.0, 2.5, 0.5].map(|part| part * 10_f64.powi(power)) {
            // Of equally round numbers, the nearest to the examples claims least.
            let candidate = if is_near_high { (high / step + 1e-9).floor() } else { (low / step - 1e-9).ceil() } * step;
            let text = format!("{candidate:.*}", (2 - power).max(0) as usize);
            let candidate: f64 = text.parse().unwrap_or(candidate);
            if low <= candidate && candidate <= high {
                // A threshold is usually reached on the side that is further from zero.
                let is_upper = candidate > low && (candidate == high || candidate > 0.0);
                return (candidate.to_string(), is_upper);
            }
        }
    }
    (high.to_string(), true)
}

#[cfg(test)]
mod tests {
    use super::roundest;

    #[test]
    fn a_threshold_is_the_roundest_number_between_two_values() {
        assert_eq!(roundest(198.0, 204.0, false), ("200".into(), true));
        assert_eq!(roundest(2.0, 2.5, false), ("2".into(), false));
        assert_eq!(roundest(0.93, 1.21, false), ("1".into(), true));
        assert_eq!(roundest(-27.6, -22.1, false), ("-25".into(), false));
        assert_eq!(roundest(9.3e8, 3.1e9, true), ("1000000000".into(), true));
        assert_eq!(roundest(9.0, 10.0, false), ("10".into(), true));
    }
}
