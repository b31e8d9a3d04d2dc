//! Everything that a text might write of a row. A new way to write a value is a new line here.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use sentplan_rules::{Kind, Value};

use super::{calendar, endings};
use crate::corpus::{ColumnId, Corpus, Origin, Table};

/// Figures are worked out from pairs of columns only if they stand at most this far apart, among the numbers.
const FARTHEST_PAIR: usize = 12;
/// A column whose cells have figures in more places than this is prose.
const MOST_FIGURES: usize = 4;

/// A value that texts may write, with the forms that it may have there.
#[derive(Clone, Debug, Default)]
pub(super) struct Candidate {
    /// An expression.
    pub value: String,
    /// Chains of filters, the preferred first. An empty one writes the value as it is.
    pub forms: Vec<String>,
    /// How much more evidence it needs than a column does, from 0.
    pub cost: f64,
    /// What to call it, if it is worked out from several columns.
    pub name: Option<String>,
    /// Whether it is a number that is worth writing out only if some text has its digits.
    pub is_screened: bool,
    /// Once it has been searched for, a bit for each form that the texts have.
    pub seen_forms: Option<u128>,
}

impl Candidate {
    pub fn new(value: impl Into<String>, forms: impl IntoIterator<Item = impl Into<String>>, cost: f64) -> Self {
        Self { value: value.into(), forms: forms.into_iter().map(Into::into).collect(), cost, ..Self::default() }
    }

    fn worked_out(value: String, name: Option<String>, cost: f64) -> Self {
        let forms = ["fixed(2)", "fixed(1)", "fixed(0)", "round(1)|fixed", "round(2)|fixed", "plain(0)", "plain(1)"];
        let forms = forms.into_iter().chain(["plain(2)", "fixed", "plain", "words", "compact(1)", "compact(0)"]);
        Self { name, is_screened: true, ..Self::new(value, with_magnitudes(forms), cost) }
    }

    pub fn expression(&self, value: &str, form: usize) -> String {
        let form = &self.forms[form];
        if form.is_empty() { value.to_owned() } else { format!("{value}|{form}") }
    }
}

const NUMBER_FORMS: &[&str] = &[
    "fixed(2)",
    "fixed",
    "plain",
    "fixed(1)",
    "fixed(0)",
    "fixed(3)",
    "plain(2)",
    "plain(1)",
    "plain(0)",
    "plain(3)",
    "round(1)|fixed",
    "round(2)|fixed",
    "round(1)|plain",
    "string",
    "pad(2)",
    "words",
    "words('f')",
    "compact(1)",
    "compact(0)",
    "compact(2)",
    "compact(1, trim=true)",
    "compact(2, trim=true)",
    "significant(3)|compact",
    "significant(2)|compact",
    "compact(1, short=true)",
    "compact(0, short=true)",
    "compact(1, trim=true, short=true)",
    "compact(2, short=true)",
    "myriad",
    "lakh(1)",
    "lakh(2)",
    "lakh(1, trim=true)",
    "lakh(2, trim=true)",
    "bytes(1)",
    "bytes(0)",
    "bytes(2)",
    "bytes(1, 1000)",
    "bytes(0, 1000)",
    "bytes(2, 1000)",
    "round(-1)|fixed",
    "round(-2)|fixed",
    "round(-3)|fixed",
    "significant(2)|fixed",
];
const TEXT_FORMS: &[&str] = &["", "uncap", "lower", "cap", "capitalize", "title", "upper"];
const LIST_FORMS: &[&str] = &[
    "list",
    "list(true)",
    "join(', ')",
    "list(separator='; ', last='; and ')",
    "join('; ')",
    "join(' / ')",
    "join('/')",
    "list(separator=', ', last=' or ')",
    "list(separator=', ', last=' & ')",
    "join('、')",
    "join('\\n- ')",
    "join('\\n* ')",
    "join('\\n• ')",
    "join('\\n')",
    "join(' ')",
];

/// The endings that the library fits to a word, by language.
const SUFFIXES: [(&str, &str, &[&str]); 2] = [
    ("ko", "particle", &["'이', '가'", "'을', '를'", "'은', '는'", "'과', '와'", "'으로', '로'"]),
    (
        "tr",
        "harmonize",
        &[
            "\"'DA\"",
            "\"'DAn\"",
            "\"'DAki\"",
            "\"'(y)A\"",
            "\"'(y)I\"",
            "\"'(n)In\"",
            "\"'(y)lA\"",
            "'DA'",
            "'DAn'",
            "'lAr'",
        ],
    ),
];

/// The forms, and then each again without the sign.
fn with_magnitudes<'a>(forms: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    forms.clone().map(str::to_owned).chain(forms.map(|form| format!("abs|{form}"))).collect()
}

pub(super) fn candidates(corpus: &Corpus) -> Vec<Candidate> {
    let mut all = Vec::new();
    for column in corpus.column_ids() {
        let (name, info) = (corpus.name(column), corpus.column(column));
        let values: Vec<_> = corpus.tables.iter().flat_map(|table| table.values(column)).collect();
        if values.is_empty() || info.origin == Origin::Context {
            continue;
        }
        let first = all.len();
        match info.kind {
            Kind::Number => number(name, &values, &mut all),
            Kind::Text => text(corpus, column, &values, &mut all),
            Kind::Flag => all.push(Candidate::new(name, ["", "cap"], 1.0)),
            Kind::List => list(corpus, column, &mut all),
            Kind::Duration => all.push(Candidate::new(name, ["", "duration", "duration(short=true)"], 0.0)),
            kind => calendar::candidates(name, kind, &mut all),
        }
        all[first].forms.splice(..0, info.declared.form.clone());
    }
    for table in &corpus.tables {
        worked_out(corpus, table, &mut all);
    }
    let mut seen = FxHashSet::default();
    all.retain(|candidate| seen.insert((candidate.value.clone(), candidate.forms.clone())));
    all
}

fn number(name: &str, values: &[&Value], all: &mut Vec<Candidate>) {
    let mut numbers = values.iter().filter_map(|value| value.to_f64());
    let mut forms: Vec<String> = NUMBER_FORMS.iter().map(|&form| form.into()).collect();
    if numbers.clone().any(|number| number < 0.0) {
        forms = with_magnitudes(NUMBER_FORMS.iter().copied());
    }
    all.push(Candidate::new(name, forms, 0.0));
    for scale in ["* 100", "/ 100", "/ 1000", "* 1000", "/ 1000000", "/ 60", "// 60", "% 60", "/ 3600"] {
        all.push(Candidate::worked_out(format!("({name} {scale})"), None, 1.0));
    }
    if numbers.all(|number| number.fract() == 0.0) {
        all.push(Candidate::new(name, ["nth", "ordinal", "ordinal('f')"], 0.5));
        let units = ["'minutes'", "'seconds'", "'minutes', short=true", "'seconds', short=true"];
        all.push(Candidate::new(name, units.map(|unit| format!("duration({unit})")), 1.0));
    }
}

fn text(corpus: &Corpus, column: ColumnId, values: &[&Value], all: &mut Vec<Candidate>) {
    let name = corpus.name(column);
    let cells: Vec<&str> = values.iter().filter_map(|value| value.as_text()).collect();
    let has = |mark: &str| cells.iter().any(|cell| cell.contains(mark));
    let mut forms: Vec<String> = TEXT_FORMS.iter().map(|&form| form.into()).collect();
    for (old, new) in
        [("_", " "), (",", ", "), (";", ", "), ("-", " "), (" ", "")].into_iter().filter(|(old, _)| has(old))
    {
        forms.extend(["", "|lower", "|title"].map(|case| format!("replace('{old}', '{new}'){case}")));
    }
    all.push(Candidate::new(name, forms, 0.0));
    let mut fields: Vec<_> = values.iter().flat_map(|value| value.field_names()).collect();
    fields.sort_unstable();
    fields.dedup();
    for field in fields.into_iter().filter(|field| !["text", "gender", "number", "plural"].contains(field)) {
        all.push(Candidate::new(format!("{name}.{field}"), ["", "lower"], 0.5));
    }
    all.push(Candidate::new(name, ["pluralize", "pluralize|lower"], 1.0));
    for (language, filter, suffixes) in SUFFIXES {
        let suffixes = suffixes.iter().filter(|_| corpus.speaks(language));
        all.extend(suffixes.map(|suffix| Candidate::new(name, [format!("{filter}({suffix})")], 0.5)));
    }
    all.extend(endings::changes(corpus, column).into_iter().map(|form| Candidate::new(name, [form], 1.0)));
    for mark in [" ", ",", ";", ":", "/", " - ", " (", "|"].into_iter().filter(|mark| has(mark)) {
        let parts = [
            format!("{name}|after('{mark}')"),
            format!("{name}|before('{mark}')"),
            format!("{name}.split('{mark}')[-1]|trim"),
        ];
        all.extend(parts.map(|part| Candidate::new(part, ["", "lower"], 2.0)));
        if [",", ";", "|"].contains(&mark) {
            let forms = ["map('trim')|list", "map('trim')|list(true)"];
            all.push(Candidate::new(format!("{name}.split('{mark}')"), forms, 2.0));
        }
    }
    if cells.iter().any(|cell| cell.contains(|letter: char| letter.is_ascii_digit())) {
        all.push(Candidate::new(format!("{name}|number"), ["fixed", "plain", "words"], 2.0));
    }
    // The figures within a phrase, as in "from 20 to 35 metres".
    let is_figure = |word: &str| word.starts_with(|letter: char| letter.is_ascii_digit());
    let figures =
        |cell: &&str| Vec::from_iter(cell.split(' ').zip(0..).filter(|(word, _)| is_figure(word)).map(|(_, at)| at));
    let places: BTreeSet<usize> = cells.iter().map(figures).filter(|places| places.len() > 1).flatten().collect();
    if places.len() <= MOST_FIGURES {
        all.extend(
            places
                .into_iter()
                .map(|at| Candidate::new(format!("{name}.split(' ')[{at}]|number"), ["plain", "fixed"], 2.0)),
        );
    }
}

fn list(corpus: &Corpus, column: ColumnId, all: &mut Vec<Candidate>) {
    let name = corpus.name(column);
    let members = ["", "map('lower')|", "map('a')|", "map('cap')|"];
    let forms = members.iter().flat_map(|each| LIST_FORMS.iter().map(move |form| format!("{each}{form}")));
    all.push(Candidate::new(name, forms, 0.0));
    if let Some(words) = endings::repeated_preposition(corpus, column) {
        all.push(Candidate::new(
            name,
            ["list", "list(true)"].map(|list| format!("map('preceded', {words})|{list}")),
            0.5,
        ));
    }
    all.push(Candidate::new(format!("{name}|length"), ["fixed", "words"], 1.0));
    for shown in 1..=3 {
        all.push(Candidate::new(format!("{name}[:{shown}]"), ["join(', ')", "list"], 2.0));
        all.push(Candidate::new(format!("({name}|length - {shown})"), ["fixed", "words"], 2.0));
    }
}

/// Differences, sums, shares and the like, of the columns that one table has.
fn worked_out(corpus: &Corpus, table: &Table, all: &mut Vec<Candidate>) {
    let is_read = |&(column, _): &(ColumnId, &str)| corpus.column(column).origin == Origin::Plan;
    let of_kind = |kinds: &[Kind]| corpus.of_kind(table, kinds).into_iter().filter(is_read).collect::<Vec<_>>();
    let is_quantity = |&(column, _): &(ColumnId, &str)| table.values(column).collect::<FxHashSet<_>>().len() > 2;
    let numbers: Vec<&str> = of_kind(&[Kind::Number]).into_iter().filter(is_quantity).map(|(_, name)| name).collect();
    let mut add = |value: String, name: String, cost| all.push(Candidate::worked_out(value, Some(name), cost));
    for (index, a) in numbers.iter().enumerate() {
        for b in numbers[index + 1..].iter().take(FARTHEST_PAIR) {
            add(format!("abs({a} - {b})"), format!("{a}_{b}_gap"), 2.0);
            add(format!("({a} * {b})"), format!("{a}_times_{b}"), 3.0);
            for (a, b) in [(a, b), (b, a)] {
                add(format!("({a} - {b})"), format!("{a}_minus_{b}"), 2.2);
                add(format!("(100 * {a} / {b})"), format!("{a}_percent_of_{b}"), 2.5);
                add(format!("(100 * ({a} - {b}) / {b})"), format!("{a}_percent_change"), 2.5);
                add(format!("({a} / {b})"), format!("{a}_per_{b}"), 3.0);
            }
            if !numbers[index + 1].eq(*b) {
                add(format!("({a} + {b})"), format!("{a}_plus_{b}"), 2.5);
            }
        }
        // Columns that make up a total stand side by side.
        for end in index + 2..=numbers.len().min(index + 6) {
            let parts = &numbers[index..end];
            let sum = parts.iter().map(|part| format!("{part}|default(0)")).collect::<Vec<_>>().join(" + ");
            add(format!("({sum})"), "total".into(), 2.5);
            for part in parts.iter().filter(|_| numbers.len() <= FARTHEST_PAIR) {
                add(format!("(100 * {part} / ({sum}))"), format!("{part}_share"), 3.0);
            }
            for whole in numbers.iter().filter(|it| numbers.len() <= FARTHEST_PAIR && !parts.contains(it)) {
                add(format!("(100 * ({sum}) / {whole})"), format!("percent_of_{whole}"), 3.0);
            }
        }
    }
    let dates = of_kind(&[Kind::Date]);
    for (index, (_, a)) in dates.iter().enumerate() {
        for (_, b) in &dates[index + 1..] {
            add(format!("abs({b} - {a})"), format!("days_from_{a}_to_{b}"), 2.0);
            add(format!("({b} - {a} + 1)"), format!("days_from_{a}_through_{b}"), 2.5);
        }
    }
    let is_currency =
        |value: &Value| value.as_text().is_some_and(|it| it.len() == 3 && it.bytes().all(|it| it.is_ascii_uppercase()));
    for (_, code) in of_kind(&[Kind::Text]).into_iter().filter(|&(column, _)| table.values(column).all(is_currency)) {
        all.extend(numbers.iter().map(|&amount| Candidate::new(amount, [format!("money({code})")], 1.0)));
    }
}
