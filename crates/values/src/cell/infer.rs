//! Telling a column's kind and notation from its cells.

use std::collections::BTreeSet;

use super::moments::MomentCell;
use super::numbers::{NumberCell, is_dash};
use super::{Kind, Notation, flag_word};
use crate::{Decimal, Locale};

/// What people and programs write for a missing number or date, besides a dash.
const NO_VALUE: [&str; 12] = ["n/a", "n.a.", "na", "nan", "nat", "<na>", "null", "none", "nil", "k.a.", "?", "--"];

/// What the cells of a column show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inferred {
    /// The kind of at least nine cells in ten, or of all but one of four or more, or else text.
    pub kind: Kind,
    /// As much as is needed to read such cells.
    pub notation: Notation,
    /// The cells that stand for no value.
    pub blank: Vec<String>,
}

impl Inferred {
    /// Infers from cells that are not empty, each with its kind if it was saved with one.
    pub fn from_cells(cells: &[(&str, Option<Kind>)], locale: &Locale) -> Self {
        let is_blank = |cell: &str| is_dash(cell) || NO_VALUE.iter().any(|word| word.eq_ignore_ascii_case(cell));
        let (blank, cells): (Vec<_>, Vec<_>) = cells.iter().copied().partition(|(cell, _)| is_blank(cell));
        let kinds: Vec<_> = cells.iter().map(|&(cell, typed)| typed.unwrap_or_else(|| kind_of(cell))).collect();
        let count = |wanted: &[Kind]| kinds.iter().filter(|kind| wanted.contains(kind)).count();
        let nearly_all =
            |wanted: &[Kind]| (kinds.len() - count(wanted)) <= (kinds.len() / 10).max(usize::from(kinds.len() >= 4));
        let found = match () {
            () if kinds.is_empty() => None,
            () if count(&[Kind::Flag]) == kinds.len() => Some((Kind::Flag, Notation::default())),
            () if nearly_all(&[Kind::Number]) => {
                number_notation(&cells, locale).map(|notation| (Kind::Number, notation))
            }
            () => [[Kind::Date, Kind::DateTime], [Kind::Time, Kind::Duration]]
                .into_iter()
                .find(|pair| nearly_all(pair))
                .map(|[narrow, wide]| {
                    let orders = cells.iter().filter_map(|(cell, _)| MomentCell::parse(cell)?.shown_order());
                    (
                        if count(&[wide]) > 0 { wide } else { narrow },
                        Notation { order: sole(orders), ..Notation::default() },
                    )
                }),
        };
        let Some((kind, notation)) = found else {
            return Self { kind: Kind::Text, notation: Notation::default(), blank: Vec::new() };
        };
        let blank: BTreeSet<_> =
            blank.iter().map(|(cell, _)| *cell).filter(|cell| !(notation.accounting && is_dash(cell))).collect();
        Self { kind, notation, blank: blank.into_iter().map(String::from).collect() }
    }
}

fn kind_of(cell: &str) -> Kind {
    if flag_word(cell).is_some() {
        Kind::Flag
    } else if let Some(moment) = MomentCell::parse(cell) {
        moment.kind()
    } else if NumberCell::parse(cell, false).is_some() {
        Kind::Number
    } else {
        Kind::Text
    }
}

/// The one thing that all items are.
fn sole<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|first| items.all(|item| item == *first))
}

/// `None` if the cells are codes, or amounts with different signs.
fn number_notation(cells: &[(&str, Option<Kind>)], locale: &Locale) -> Option<Notation> {
    let parse =
        |&(cell, typed): &(&str, Option<Kind>)| Some((NumberCell::parse(cell, typed.is_some())?, typed.is_some()));
    let numbers: Vec<_> = cells.iter().filter_map(parse).collect();
    let signs: BTreeSet<_> = numbers.iter().filter_map(|(number, _)| number.sign).collect();
    let is_prefix =
        |cell: &str| cell.strip_prefix('+').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
    if signs.len() > 1
        || numbers.iter().any(|(number, _)| number.is_code)
        || cells.iter().all(|(cell, _)| is_prefix(cell))
    {
        return None;
    }

    let spelled = || numbers.iter().filter(|(_, is_typed)| !is_typed).map(|(number, _)| number);
    let shown = |mark| spelled().filter(|number| number.shown_mark() == Some(mark)).count();
    let (local, has_ambiguous) = (locale.decimal_mark(), spelled().any(NumberCell::is_ambiguous));
    let mark = if shown(',') > shown('.') {
        ','
    } else if shown('.') > shown(',') {
        '.'
    } else {
        local
    };
    // Where the language groups with points, only the examples can vouch for a reading of "1.200".
    let is_needed = if local == ',' { has_ambiguous || (mark == ',' && shown(',') > 0) } else { mark == ',' };
    let is_whole = |number: &NumberCell| number.read(mark).or(number.read('.')).is_some_and(|value| value.is_integer());
    let are_whole = numbers.iter().all(|(number, _)| is_whole(number)) && !cells.iter().any(|it| it.0.contains(mark));
    let decimal = if is_needed { Some(mark.into()) } else { are_whole.then(String::new) };

    // Among shares of 1, "25%" could be 0.25, but they could also be small percentages.
    let is_share = |number: &NumberCell| number.read(mark).is_some_and(|value| value.abs() <= Decimal::ONE);
    let are_shares = numbers.iter().all(|(number, _)| is_share(number))
        && numbers.iter().any(|(number, _)| number.read(mark).is_some_and(|value| !value.is_integer()));
    let sign = match signs.first() {
        Some('%') if numbers.iter().any(|(number, _)| number.sign.is_none() && is_share(number)) => None,
        Some(sign) => Some(sign.to_string()),
        None => are_shares.then(String::new),
    };
    let accounting = cells.iter().any(|(cell, _)| cell.contains('('));
    Some(Notation { decimal, order: None, sign, accounting })
}
