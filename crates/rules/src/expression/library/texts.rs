//! Functions that change the case of texts, cut them up and test them.

use super::{Arguments, Function, Takes, append};
use crate::expression::evaluate::ITEM_SIZE;
use crate::expression::kinds::Kinds;
use crate::{Locale, Value};

const ANY: Kinds = Kinds::ANY;
const AFFIX: &[(&str, Takes)] = &[("affix", Takes::Any)];
const MARK: &[(&str, Takes)] = &[("mark", Takes::Text)];
const SPLIT: &[(&str, Takes)] = &[("separator", Takes::Text), ("most", Takes::Whole(0..=10_000))];

/// A part of a text may spell a number or a date.
const fn cuts(name: &'static str, run: fn(&Arguments, &mut String) -> Option<()>) -> Function {
    Function { output: ANY, ..Function::writes(name, ANY, run) }
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function::writes("string", ANY, |it, out| append(&it.written()?, out)),
    Function::writes("lower", ANY, |it, out| cased(it, Locale::write_lower, out)),
    Function::writes("upper", ANY, |it, out| cased(it, Locale::write_upper, out)),
    Function::writes("cap", ANY, |it, out| cased(it, Locale::write_cap, out)),
    Function::writes("uncap", ANY, |it, out| cased(it, Locale::write_uncap, out)),
    Function::writes("capitalize", ANY, |it, out| cased(it, capitalize, out)),
    Function::writes("title", ANY, |it, out| {
        it.written()?.split_inclusive([' ', '-', '/', '\n']).for_each(|word| capitalize(it.locale, word, out));
        Some(())
    }),
    cuts("trim", |it, out| match it.text(0) {
        Some(letters) => {
            append(it.written()?.trim_matches(|letter| letters.chars().take(64).any(|it| it == letter)), out)
        }
        None => append(it.written()?.trim(), out),
    })
    .with(0, &[("letters", Takes::Text)]),
    cuts("replace", |it, out| {
        let (text, old, new) = (it.written()?, it.text(0)?, it.text(1)?);
        let count = text.matches(old).count().min(it.whole(2).unwrap_or(usize::MAX));
        (count.checked_mul(new.len())? <= it.room).then(|| out.push_str(&text.replacen(old, new, count)))
    })
    .with(2, &[("old", Takes::Text), ("new", Takes::Text), ("most", Takes::Whole(0..=10_000))]),
    cuts("first_word", |it, out| append(it.written()?.split_whitespace().next()?, out)),
    cuts("last_word", |it, out| append(it.written()?.split_whitespace().next_back()?, out)),
    cuts("before", |it, out| append(it.written()?.split_once(it.text(0)?)?.0.trim(), out)).with(1, MARK),
    cuts("after", |it, out| append(it.written()?.split_once(it.text(0)?)?.1.trim(), out)).with(1, MARK),
    cuts("removeprefix", |it, out| {
        let text = it.written()?;
        append(text.strip_prefix(it.text(0)?).unwrap_or(&text), out)
    })
    .with(1, MARK),
    cuts("removesuffix", |it, out| {
        let text = it.written()?;
        append(text.strip_suffix(it.text(0)?).unwrap_or(&text), out)
    })
    .with(1, MARK),
    Function::gives("split", ANY, Kinds::LIST, split).with(0, SPLIT),
    Function::gives("startswith", ANY, Kinds::BOOL, |it| has_affix(it, |text, affix| text.starts_with(affix)))
        .with(1, AFFIX),
    Function::gives("endswith", ANY, Kinds::BOOL, |it| has_affix(it, |text, affix| text.ends_with(affix)))
        .with(1, AFFIX),
];

fn cased(it: &Arguments, write: fn(&Locale, &str, &mut String), out: &mut String) -> Option<()> {
    write(it.locale, &it.written()?, out);
    Some(())
}

fn capitalize(locale: &Locale, text: &str, out: &mut String) {
    let mut lower = String::new();
    locale.write_lower(text, &mut lower);
    locale.write_cap(&lower, out);
}

fn split(it: &Arguments) -> Option<Value> {
    let (text, count) = (it.spelling()?, it.whole::<usize>(1).map_or(usize::MAX, |most| most + 1));
    let most = it.room / ITEM_SIZE;
    let parts: Vec<_> = match it.text(0) {
        Some("") => return None,
        Some(separator) => text.splitn(count, separator).take(most).map(Value::text).collect(),
        None => {
            let spaced = text.split_whitespace().take(most).collect::<Vec<_>>().join(" ");
            spaced.splitn(count, ' ').filter(|word| !word.is_empty()).map(Value::text).collect()
        }
    };
    (parts.len() < most).then(|| Value::List(parts.into()))
}

/// The affix may be a list, of which any one will do.
fn has_affix(it: &Arguments, has: fn(&str, &str) -> bool) -> Option<Value> {
    let (text, affixes) = (it.spelling()?, Arguments { input: it.value(0)?, ..*it });
    Some(affixes.items().iter().filter_map(Value::as_text).any(|affix| has(&text, affix)).into())
}
