//! Functions of lists and maps.

use std::borrow::Cow;
use std::collections::HashSet;

use smallvec::SmallVec;
use unicode_segmentation::UnicodeSegmentation;

use super::{Arguments, Function, Takes, append, write_plain, written};
use crate::Value;
use crate::expression::kinds::Kinds;
use crate::expression::operators::{arithmetic, item};
use crate::expression::syntax::Operator;

const ANY: Kinds = Kinds::ANY;
const LIST: Kinds = Kinds::LIST;
const SEQUENCE: Kinds = LIST.or(Kinds::TEXT);
const INDEX: Takes = Takes::Whole(-1_000_000..=1_000_000);
const REVERSE: (&str, Takes) = ("reverse", Takes::Flag);

pub(super) const FUNCTIONS: &[Function] = &[
    Function::writes("list", ANY, list)
        .with(0, &[("serial", Takes::Flag), ("separator", Takes::Text), ("last", Takes::Text), ("pair", Takes::Text)]),
    Function::writes("join", ANY, |it, out| {
        let separator = it.text(0).unwrap_or_default();
        join(it, separator, separator, out)
    })
    .with(0, &[("separator", Takes::Text)]),
    Function::gives("length", SEQUENCE.or(Kinds::MAP), Kinds::NUMBER, |it| {
        let length = match it.input {
            Value::Text(text) => text.as_str().graphemes(true).count(),
            Value::Map(pairs) => pairs.len(),
            _ => it.items().len(),
        };
        Some(Value::Number(length.into()))
    }),
    Function::gives("first", SEQUENCE, ANY, |it| item(it.input, &0.into())),
    Function::gives("last", SEQUENCE, ANY, |it| item(it.input, &(-1).into())),
    Function::gives("slice", SEQUENCE, ANY, |it| match it.input {
        Value::List(items) => Some(Value::List(slice(it, items).into())),
        _ => Some(Value::text(&slice(it, &it.spelling()?.graphemes(true).collect::<Vec<_>>()).concat())),
    })
    .with(0, &[("start", INDEX), ("end", INDEX)]),
    Function::gives("attr", ANY, ANY, |it| item(it.input, it.value(0)?)).with(1, &[("attribute", Takes::Any)]),
    Function::gives("sum", LIST, Kinds::NUMBER.or(Kinds::DURATION), |it| {
        let Some((first, rest)) = it.items().split_first() else { return Some(0.into()) };
        let amount = |item: &Value| {
            Some(item.typed()).filter(|item| matches!(item, Value::Number(_) | Value::Bool(_) | Value::Duration(_)))
        };
        rest.iter().try_fold(amount(first)?, |sum, item| arithmetic(&sum, Operator::Add, &amount(item)?))
    }),
    Function::gives("max", LIST, ANY, |it| it.items().iter().max_by_key(|item| item.typed()).cloned()),
    Function::gives("min", LIST, ANY, |it| it.items().iter().min_by_key(|item| item.typed()).cloned()),
    Function::gives("sort", LIST, LIST, |it| {
        Some(sorted(it.items().iter().map(|item| (item, item.clone())), it.flag(0)))
    })
    .with(0, &[REVERSE]),
    Function::gives("reverse", LIST, LIST, |it| Some(Value::List(it.items().iter().rev().cloned().collect()))),
    Function::gives("unique", LIST, LIST, |it| {
        let mut seen = HashSet::new();
        Some(Value::List(it.items().iter().filter(|item| seen.insert(*item)).cloned().collect()))
    }),
    Function::gives("keys", Kinds::MAP, LIST, |it| {
        Some(Value::List(it.input.pairs().iter().map(|(key, _)| key.clone()).collect()))
    }),
    Function::gives("values", Kinds::MAP, LIST, |it| {
        Some(Value::List(it.input.pairs().iter().map(|(_, value)| value.clone()).collect()))
    }),
    Function::gives("get", Kinds::MAP.or(Kinds::TEXT), ANY, |it| {
        item(it.input, it.value(0)?).or_else(|| it.value(1).cloned())
    })
    .with(1, &[("key", Takes::Any), ("default", Takes::Any)]),
    Function::gives("dictsort", Kinds::MAP, LIST, |it| {
        let pairs = it.input.pairs().iter().map(|(key, value)| {
            (if it.text(0) == Some("value") { value } else { key }, Value::List([key.clone(), value.clone()].into()))
        });
        Some(sorted(pairs, it.flag(1)))
    })
    .with(0, &[("by", Takes::OneOf(&["key", "value"])), REVERSE]),
];

/// An empty list has no value, so that no sentence is left with a hole.
pub(super) fn list(it: &Arguments, out: &mut String) -> Option<()> {
    let count = Some(it.items().len()).filter(|&count| count > 0)?;
    let last = if count == 2 { it.text(3).or(it.text(2)) } else { it.text(2) };
    if let Some(last) = last {
        return join(it, it.text(1).unwrap_or(", "), last, out);
    }
    let items = it.items().iter().map(|item| written(item, it.locale)).collect::<Option<SmallVec<[Cow<str>; 6]>>>()?;
    let Some(separator) = it.text(1) else { return it.locale.write_list(&items, it.flag(0), out) };
    let (first, pair) = items.split_at(count.saturating_sub(2));
    (separator.len().checked_mul(count)? <= it.room)
        .then(|| first.iter().for_each(|item| out.extend([item, separator])))?;
    it.locale.write_list(pair, false, out)
}

fn join(it: &Arguments, separator: &str, last: &str, out: &mut String) -> Option<()> {
    let items = Some(it.items()).filter(|items| separator.len().saturating_mul(items.len()) <= it.room)?;
    items.iter().enumerate().try_for_each(|(index, item)| {
        append(
            if index == 0 {
                ""
            } else if index + 1 == items.len() {
                last
            } else {
                separator
            },
            out,
        )?;
        write_plain(item, it.locale, out)
    })
}

/// As in Python: a negative index counts from the end, and one beyond an end stands for that end.
fn slice<'a, T>(it: &Arguments, items: &'a [T]) -> &'a [T] {
    let place = |index: isize| {
        if index < 0 { items.len().saturating_add_signed(index) } else { index.unsigned_abs().min(items.len()) }
    };
    items.get(it.whole(0).map_or(0, place)..it.whole(1).map_or(items.len(), place)).unwrap_or_default()
}

/// Items in the order of their keys, whatever the case. Those with equal keys stay in their order, also in reverse.
fn sorted<'a>(items: impl Iterator<Item = (&'a Value, Value)>, is_reversed: bool) -> Value {
    let folded = |key: &Value| key.as_text().map_or_else(|| key.clone(), |text| Value::text(&text.to_lowercase()));
    let mut items: Vec<_> = items.map(|(key, item)| (folded(&key.typed()), item)).collect();
    items.sort_by(|(one, _), (other, _)| if is_reversed { other.cmp(one) } else { one.cmp(other) });
    Value::List(items.into_iter().map(|(_, item)| item).collect())
}
