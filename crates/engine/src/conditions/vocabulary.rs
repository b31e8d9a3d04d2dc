//! Everything that a wording might depend on. A new kind of condition is a new line here.
//!
//! Each entry has a cost in nats: how much more evidence it needs than the plainest kind.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sentplan_rules::{Kind, Value};
use sentplan_tree::field;
use unicode_segmentation::UnicodeSegmentation;

use super::quantity::{Aspect, Shape};
use crate::corpus::{ColumnId, Corpus, Table};

/// With more columns of one kind than this, only the most alike pairs are compared.
const MOST_PAIRS: usize = 700;
/// A column of phrases is tested for this many of its words.
const MOST_WORDS: usize = 16;
/// Columns whose usual sizes are this close, in powers of e, may well be two amounts of one thing.
const ALIKE: f64 = 0.6;
/// A column whose cells have at most so many decimals, all of which texts write, is tested without rounding.
const FINE_PLACES: u32 = 2;

/// What the texts have shown of a column, as far as conditions need it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// The decimals that its figures are rounded to. Words then follow the figure as it is written.
    pub places: Option<u32>,
    /// Whether any text copies it.
    pub is_copied: bool,
    /// Whether it has few values, which texts often do not copy.
    pub is_worded: bool,
    /// Whether it only numbers or names the rows, so that nothing may depend on it.
    pub is_identifier: bool,
    /// Whether texts write it without its sign.
    pub drops_sign: bool,
    /// The filter that rounds it, if its form starts with one. "Nearly" and "just over" go by which way that goes.
    pub rounding: Option<String>,
    /// Whether texts write it without its first word, as "du Havre" does with "Le Havre".
    pub loses_first_word: bool,
}

/// A quantity of the vocabulary.
pub(super) struct Entry {
    pub shape: Shape,
    pub aspect: Aspect,
    pub cost: f64,
    /// Whether the words of a sentence that copies its columns are taken to depend on it until examples show otherwise.
    pub is_presumed: bool,
}

struct Vocabulary<'a> {
    corpus: &'a Corpus,
    table: &'a Table,
    usage: &'a [Usage],
    elides: bool,
    entries: Vec<Entry>,
}

/// `usage` is by [`ColumnId`]. It is empty before the slots are known, and then columns are not compared.
pub(super) fn quantities(corpus: &Corpus, table: &Table, usage: &[Usage]) -> Vec<Entry> {
    let mut all = Vocabulary { corpus, table, usage, elides: corpus.elides(), entries: Vec::new() };
    for &column in table.columns.iter().filter(|it| usage.get(it.0).is_none_or(|usage| !usage.is_identifier)) {
        let name = corpus.name(column);
        match corpus.column(column).kind {
            Kind::Number => all.number(column, name),
            Kind::Flag => {
                all.category(name, 0.0);
                all.presume(true);
            }
            Kind::Text => all.text(column, name),
            Kind::List => all.list(name),
            Kind::Date => all.date(name),
            Kind::Time => all.time(name),
            Kind::DateTime => {
                all.date(name);
                all.time(name);
            }
            Kind::Duration => {}
        }
        all.add(Shape::Given(name.to_owned()), 0.0);
    }
    if !usage.is_empty() {
        all.pairs();
    }
    all.entries
}

impl Vocabulary<'_> {
    fn category(&mut self, expression: impl Into<String>, cost: f64) {
        self.add(Shape::Category(expression.into()), cost);
    }

    fn add(&mut self, shape: Shape, cost: f64) {
        self.entries.push(Entry { shape, aspect: Aspect::Value, cost, is_presumed: false });
    }

    fn aspect(&mut self, aspect: Aspect, expression: String, cost: f64) {
        let shape = if aspect == Aspect::Magnitude { Shape::Amount(expression) } else { Shape::Category(expression) };
        self.entries.push(Entry { shape, aspect, cost, is_presumed: false });
    }

    /// Marks the latest entry.
    fn presume(&mut self, is_presumed: bool) {
        self.entries.last_mut().into_iter().for_each(|entry| entry.is_presumed = is_presumed);
    }

    fn amount(&mut self, expression: impl Into<String>, cost: f64) {
        self.add(Shape::Amount(expression.into()), cost);
    }

    fn order(&mut self, left: impl Into<String>, right: impl Into<String>, cost: f64) {
        self.add(Shape::Order(left.into(), right.into()), cost);
    }

    fn as_written(&self, column: ColumnId) -> String {
        let name = self.corpus.name(column);
        let places = self.usage.get(column.0).and_then(|usage| usage.places);
        let is_exact = |value: &Value| matches!(value, Value::Number(it) if it.normalize().scale() <= FINE_PLACES);
        let is_needless = |places: &u32| *places >= FINE_PLACES && self.table.values(column).all(is_exact);
        places
            .filter(|places| !is_needless(places))
            .map_or_else(|| name.to_owned(), |places| format!("{name}|round({places})"))
    }

    fn is_copied(&self, column: ColumnId) -> bool {
        self.usage.get(column.0).is_none_or(|usage| usage.is_copied)
    }

    /// Whether a column of numbers only tells a few cases apart, as 0 and 1 do.
    fn is_code(&self, column: ColumnId) -> bool {
        let is_number = self.corpus.column(column).kind == Kind::Number;
        is_number && !self.is_copied(column) && self.table.values(column).collect::<FxHashSet<_>>().len() <= 3
    }

    fn is_positive(&self, column: ColumnId) -> bool {
        self.table.values(column).filter_map(Value::to_f64).all(|number| number >= 0.0)
    }

    fn number(&mut self, column: ColumnId, name: &str) {
        let numbers = || self.table.values(column).filter_map(Value::to_f64);

        if self.is_code(column) {
            self.category(name, 0.0);
            return self.presume(true);
        }
        self.order(self.as_written(column), "0", 0.0);
        self.presume(self.usage.get(column.0).is_some_and(|usage| usage.drops_sign));
        if let Some(rounding) = self.usage.get(column.0).and_then(|usage| usage.rounding.as_ref()) {
            self.order(name, format!("{name}|{rounding}"), 0.5);
        }
        self.amount(name, 0.5);
        if numbers().any(|number| number < 0.0) {
            self.aspect(Aspect::Magnitude, format!("{name}|abs"), 1.0);
        }
        if self.is_copied(column) && !self.corpus.is_english() {
            self.aspect(Aspect::Plural, format!("{}|plural", self.as_written(column)), 0.0);
            self.presume(
                numbers().all(|number| number.fract() == 0.0) && numbers().any(|number| (0.0..=4.0).contains(&number)),
            );
            self.aspect(Aspect::Sound, format!("{name}|vowel_first"), 3.0);
            self.aspect(Aspect::Sound, format!("{name}|last_sound"), 3.0);
        }
        if numbers().all(|number| number.fract() == 0.0) {
            self.aspect(Aspect::Unity, format!("{name} == 1"), 0.3);
            self.presume(
                self.corpus.is_english() && self.is_copied(column) && numbers().filter(|&it| it == 1.0).count() > 1,
            );
            self.category(name, 1.5);
        }
        self.category(format!("{name} % 1 == 0"), 2.0);
        if numbers().all(|number| number >= 0.0 && number.fract() == 0.0) {
            self.category(format!("{name} % 60 == 0"), 3.0);
        }
        if !self.is_copied(column)
            && numbers().all(|number| (0.0..=360.0).contains(&number))
            && numbers().any(|number| number > 270.0)
        {
            self.category(format!("({name} + 45) % 360 // 90"), 0.5);
            self.category(format!("({name} + 22.5) % 360 // 45"), 0.7);
        }
    }

    fn text(&mut self, column: ColumnId, name: &str) {
        let is_worded = self.usage.get(column.0).is_some_and(|usage| usage.is_worded);
        self.category(name, if is_worded { 0.0 } else { 0.3 });
        self.presume(is_worded);
        let fields = self.table.values(column).flat_map(Value::field_names).filter(|field| *field != "text");
        let mut fields: Vec<_> = fields.collect::<FxHashSet<_>>().into_iter().collect();
        fields.sort_unstable();
        for field in fields {
            self.aspect(Aspect::Field, format!("{name}.{field}"), 0.0);
            self.presume([field::GENDER, field::NUMBER].contains(&field));
        }
        let cells = || self.table.values(column).filter_map(Value::as_text);
        let first_words = recurring(cells().filter_map(|cell| Some(vec![cell.split_once(' ')?.0])), 1);
        let words = recurring(cells().filter(|cell| cell.contains(' ')).map(|cell| cell.unicode_words().collect()), 3);
        if self.usage.get(column.0).is_some_and(|usage| usage.loses_first_word) {
            for word in first_words.into_iter().take(6) {
                self.aspect(Aspect::Sound, format!("{name}|first_word == {}", Value::text(word).literal()), 0.0);
                self.presume(self.table.rows.len() < 100);
            }
        }
        // A word inside a name that texts copy seldom matters to the rest of the text, and often picks out a few rows by chance.
        let are_names =
            cells().all(|cell| cell.unicode_words().next_back().is_some_and(|it| it.starts_with(char::is_uppercase)));
        let cost = match (self.is_copied(column) && !is_worded, are_names) {
            (true, true) => 7.0,
            (true, false) => 3.5,
            (false, _) => 2.0,
        };
        for word in words {
            self.category(format!("{} in {name}", Value::text(word).literal()), cost);
        }
        self.aspect(Aspect::Sound, format!("{name}|first_word"), 2.5);
        self.category(format!("{name}|last_word"), 3.0);
        self.aspect(Aspect::Marks, format!("' ' in {name}"), 3.0);
        self.aspect(Aspect::Marks, format!("',' in {name}"), 3.0);
        if self
            .table
            .values(column)
            .filter_map(Value::as_text)
            .all(|text| text.contains(|it: char| it.is_ascii_digit()))
        {
            self.amount(format!("{name}|number"), 2.0);
        }
        if self.is_copied(column) && !self.corpus.is_english() {
            self.aspect(Aspect::Sound, format!("{name}|vowel_first"), if self.elides { 0.5 } else { 2.5 });
            self.presume(self.elides);
            if self.corpus.speaks("it") {
                let impure = format!("{name}|first_letter == 's' and not {name}[1:]|vowel_first");
                self.aspect(
                    Aspect::Sound,
                    format!("({impure} or {name}|first_letter == 'z' or {name}[:2]|lower in ['gn', 'ps'])"),
                    0.5,
                );
                self.presume(true);
            }
            self.aspect(Aspect::Ending, format!("{name}|last_sound"), 2.0);
            self.aspect(Aspect::Sound, format!("{name}|last_letter"), 2.0);
            self.aspect(Aspect::Sound, format!("{name}|first_letter"), 2.4);
            self.aspect(Aspect::Sound, format!("{name}|last_vowel"), 2.4);
        }
    }

    fn list(&mut self, name: &str) {
        self.order(format!("{name}|length"), "1", 0.0);
        self.amount(format!("{name}|length"), 1.0);
        if !self.corpus.is_english() {
            self.aspect(Aspect::Sound, format!("{name}|first|vowel_first"), 0.5);
            self.presume(self.elides);
        }
        self.aspect(Aspect::Marks, format!("',' in {name}|join"), 2.0);
    }

    fn date(&mut self, name: &str) {
        self.amount(format!("{name}.month"), 2.0);
        self.category(format!("{name}.month"), 2.0);
        self.aspect(Aspect::Unity, format!("{name}.day == 1"), 2.0);
        if self.elides {
            self.aspect(Aspect::Sound, format!("{name}.day|vowel_first"), 0.5);
            self.presume(self.corpus.speaks("it"));
        }
        self.category(format!("{name}.weekday()"), 2.5);
    }

    fn time(&mut self, name: &str) {
        self.order(format!("{name}.minute"), "0", 0.5);
        self.category(format!("{name}.hour < 12"), 0.5);
        self.amount(format!("{name}.hour"), 1.5);
        self.category(format!("{name}.hour"), 1.5);
        self.category(format!("{name}|time('HH:mm')"), 1.5);
    }

    /// How unlike two columns are: the distance of their usual sizes, in powers of e.
    fn unlikeness(&self, [first, second]: [ColumnId; 2]) -> f64 {
        let size = |column| {
            let sizes: Vec<_> = self.table.values(column).filter_map(Value::to_f64).map(f64::abs).collect();
            (sizes.iter().sum::<f64>() / sizes.len().max(1) as f64 + 1e-9).ln()
        };
        let is_whole = |column| self.table.values(column).filter_map(Value::to_f64).all(|number| number.fract() == 0.0);
        (size(first) - size(second)).abs().min(4.0) + if is_whole(first) == is_whole(second) { 0.0 } else { 0.6 }
    }

    fn pairs_of(&self, kinds: &[Kind]) -> Vec<([ColumnId; 2], f64)> {
        let mut columns = self.corpus.of_kind(self.table, kinds);
        columns.retain(|&(column, _)| !self.is_code(column) && !self.usage[column.0].is_identifier);
        let later = |index: usize| columns[index + 1..].iter().map(move |&(second, _)| (index, second));
        let pairs = (0..columns.len()).flat_map(later).map(|(index, second)| [columns[index].0, second]);
        let pairs = pairs.filter(|pair| self.corpus.column(pair[0]).kind == self.corpus.column(pair[1]).kind);
        // Columns that belong together tend to stand together.
        let cost = |pair: [ColumnId; 2]| self.unlikeness(pair) + 0.5 * ((pair[1].0 - pair[0].0) as f64).ln();
        let mut pairs: Vec<_> = pairs.map(|pair| (pair, cost(pair))).collect();
        pairs.sort_by(|first, second| first.1.total_cmp(&second.1));
        pairs.truncate(MOST_PAIRS);
        pairs
    }

    fn pairs(&mut self) {
        let names = |pair: [ColumnId; 2]| pair.map(|column| self.corpus.name(column));
        let mut found = Vocabulary { entries: Vec::new(), ..*self };
        for (rank, (pair, cost)) in self.pairs_of(&[Kind::Number]).into_iter().enumerate() {
            let [a, b] = names(pair);
            found.order(self.as_written(pair[0]), self.as_written(pair[1]), 0.5 + cost);
            found.presume(self.unlikeness(pair) < ALIKE && pair.iter().all(|&column| self.is_copied(column)));
            if rank < MOST_PAIRS / 10 && !pair.iter().any(|&column| self.is_positive(column)) {
                found.order(format!("{a} * {b}"), "0", 1.0);
            }
            // Figures that are written to unlike precisions, as a share and a price are, have no difference to speak of.
            let is_one_unit =
                !matches!(pair.map(|it| self.usage[it.0].places), [Some(first), Some(second)] if first != second);
            if rank < MOST_PAIRS / 10 && is_one_unit && self.unlikeness(pair) < 2.0 * ALIKE {
                found.aspect(Aspect::Magnitude, format!("abs({a} - {b})"), 1.5 + cost);
                found.amount(format!("{a} - {b}"), 2.5 + cost);
                if pair.iter().all(|&column| self.is_positive(column)) {
                    found.amount(format!("{a} / {b}"), 2.0 + cost);
                    found.amount(format!("factor_between({a}, {b})"), 3.0 + cost);
                }
            }
        }
        for (pair, cost) in self.pairs_of(&[Kind::Date, Kind::DateTime, Kind::Time]) {
            let [a, b] = names(pair);
            found.order(a, b, 0.5 + cost);
            if self.corpus.column(pair[0]).kind != Kind::Time {
                found.category(format!("{a}|date('y-M') == {b}|date('y-M')"), 1.0 + cost);
                found.category(format!("{a}.year == {b}.year"), 1.5 + cost);
                found.amount(format!("{b} - {a}"), 2.0 + cost);
            }
        }
        for (pair, cost) in self.pairs_of(&[Kind::Text]) {
            let [a, b] = names(pair);
            found.category(format!("{a} == {b}"), 1.0 + cost);
            if self.table.rows.iter().any(|row| differ_in_case(pair.map(|column| row.value(column)?.as_text()))) {
                found.category(format!("{a}|lower == {b}|lower"), 1.2 + cost);
            }
        }
        self.entries.extend(found.entries);
    }
}

fn differ_in_case(cells: [Option<&str>; 2]) -> bool {
    matches!(cells, [Some(first), Some(second)] if first != second && first.eq_ignore_ascii_case(second))
}

/// The commonest words that at least `least` of these cells have.
fn recurring<'a>(cells: impl Iterator<Item = Vec<&'a str>>, least: usize) -> Vec<&'a str> {
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    for mut words in cells {
        words.sort_unstable();
        words.dedup();
        words
            .into_iter()
            .filter(|word| word.starts_with(char::is_alphabetic))
            .for_each(|word| *counts.entry(word).or_default() += 1);
    }
    counts.sort_by(|_, first, _, second| second.cmp(first));
    counts.into_iter().filter(|(_, count)| *count >= least).map(|(word, _)| word).take(MOST_WORDS).collect()
}
