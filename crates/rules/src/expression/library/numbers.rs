//! Functions that work out numbers, and that write them.

use sentplan_values::cell::first_figure;
use sentplan_values::write::{Digits, Gender, Scale, rounded};

use super::{Arguments, Function, PLACES, Takes, append};
use crate::expression::kinds::Kinds;
use crate::{Number, Value};

const NUMBER: Kinds = Kinds::NUMBER;
const TRIM: (&str, Takes) = ("trim", Takes::Flag);
const POINT: (&str, Takes) = ("point", Takes::Text);
const GENDER: (&str, Takes) = ("gender", Takes::OneOf(&["m", "f", "n"]));

pub(super) const FUNCTIONS: &[Function] = &[
    Function::gives("abs", NUMBER.or(Kinds::DURATION), NUMBER.or(Kinds::DURATION), |it| match it.input {
        Value::Duration(length) => Some(Value::Duration(length.abs())),
        _ => Some(it.number()?.abs().into()),
    }),
    Function::gives("round", NUMBER, NUMBER, |it| Some(rounded(it.number()?, it.whole(0).unwrap_or(0))?.into()))
        .with(0, &[("places", Takes::Whole(-28..=28))]),
    Function::gives("floor", NUMBER, NUMBER, |it| Some(it.number()?.floor().into())),
    Function::gives("ceil", NUMBER, NUMBER, |it| Some(it.number()?.ceil().into())),
    Function::gives("int", NUMBER.or(Kinds::TEXT).or(Kinds::BOOL), NUMBER, |it| Some(it.number()?.trunc().into())),
    Function::gives("significant", NUMBER, NUMBER, |it| {
        let number = it.number()?;
        let digits = number.mantissa().unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
        Some(rounded(number, it.whole::<i32>(0)? + number.scale().cast_signed() - digits.cast_signed())?.into())
    })
    .with(1, &[("digits", Takes::Whole(1..=28))]),
    Function::gives("factor_between", NUMBER, NUMBER, |it| {
        let (one, other) = (it.number()?, it.value(0)?.number()?);
        Some(one.max(other).checked_div(one.min(other))?.into())
    })
    .with(1, &[("other", Takes::Any)]),
    Function::gives("number", NUMBER.or(Kinds::TEXT), NUMBER, |it| Some(figure(it)?.into())),
    Function::gives("plural", NUMBER.or(Kinds::TEXT), Kinds::TEXT, |it| {
        let figure = figure(it)?;
        Some(Value::text(it.locale.category(figure, figure.scale())))
    })
    .among(&["zero", "one", "two", "few", "many", "other"]),
    Function::gives("even", NUMBER, Kinds::BOOL, |it| Some((it.input.whole()? % 2 == 0).into())),
    Function::gives("odd", NUMBER, Kinds::BOOL, |it| Some((it.input.whole()? % 2 != 0).into())),
    Function::gives("whole", NUMBER, Kinds::BOOL, |it| Some(it.number()?.is_integer().into())),
    Function::gives("divisibleby", NUMBER, Kinds::BOOL, |it| {
        Some(it.number()?.checked_rem(it.value(0)?.number()?)?.is_zero().into())
    })
    .with(1, &[("divisor", Takes::Any)]),
    Function::writes("fixed", NUMBER, |it, out| {
        let is_grouped = it.value(1).is_none_or(Value::is_true);
        let group_from = is_grouped.then(|| it.whole(5).unwrap_or(4));
        digits(
            it,
            &Digits { places: it.whole(0), trim: it.flag(2), group_from, group: it.text(3), point: it.text(4) },
            out,
        )
    })
    .with(
        0,
        &[PLACES, ("grouped", Takes::Flag), TRIM, ("group", Takes::Text), POINT, ("group_from", Takes::Whole(4..=28))],
    ),
    Function::writes("plain", NUMBER, |it, out| {
        digits(it, &Digits { places: it.whole(0), trim: it.flag(1), point: it.text(2), ..Digits::default() }, out)
    })
    .with(0, &[PLACES, TRIM, POINT]),
    Function::writes("amount", NUMBER, |it, out| {
        let places = Some(it.number()?.normalize().scale()).filter(|&places| places > 0).map(|places| places.max(2));
        let group_from = it.value(0).is_none_or(Value::is_true).then_some(4);
        digits(it, &Digits { places, group_from, ..Digits::default() }, out)
    })
    .with(0, &[("grouped", Takes::Flag)]),
    Function::writes("signed", NUMBER.or(Kinds::TEXT), |it, out| {
        let written = it.written()?;
        let is_positive = !written.starts_with(['-', '+']) && written.contains(|c| matches!(c, '1'..='9'));
        out.extend(is_positive.then_some('+'));
        append(&written, out)
    }),
    Function::writes("pad", NUMBER.or(Kinds::TEXT), |it, out| {
        let written = it.written()?;
        let unsigned = written.trim_start_matches('-');
        out.push_str(&written[..written.len() - unsigned.len()]);
        out.extend(std::iter::repeat_n('0', it.whole::<usize>(0)?.saturating_sub(unsigned.chars().count())));
        append(unsigned, out)
    })
    .with(1, &[("width", Takes::Whole(0..=100))]),
    Function::writes("compact", NUMBER, |it, out| {
        scaled(it, if it.flag(2) { Scale::Short } else { Scale::Long }, it.flag(1), out)
    })
    .with(0, &[PLACES, TRIM, ("short", Takes::Flag)]),
    Function::writes("lakh", NUMBER, |it, out| scaled(it, Scale::Indian, it.value(1).is_none_or(Value::is_true), out))
        .with(0, &[PLACES, TRIM]),
    Function::writes("bytes", NUMBER, |it, out| {
        let scale = [(1024, Scale::BinaryBytes), (1000, Scale::DecimalBytes)]
            .into_iter()
            .find(|(base, _)| *base == it.whole(1).unwrap_or(1024))?
            .1;
        it.locale.write_scaled(
            it.number()?,
            scale,
            &Digits { places: it.whole(0).or(Some(1)), trim: it.flag(2), ..Digits::default() },
            out,
        )
    })
    .with(0, &[PLACES, ("base", Takes::Whole(1000..=1024)), TRIM]),
    Function::writes("myriad", NUMBER, |it, out| it.locale.write_myriads(it.number()?, out)),
    Function::writes("money", NUMBER, |it, out| it.locale.write_money(it.number()?, it.text(0)?, it.whole(1), out))
        .with(1, &[("currency", Takes::Text), PLACES]),
    Function::writes("words", NUMBER, |it, out| append(&it.locale.words(it.input.whole()?, false, gender(it))?, out))
        .with(0, &[GENDER]),
    Function::writes("ordinal", NUMBER, |it, out| append(&it.locale.words(it.input.whole()?, true, gender(it))?, out))
        .with(0, &[GENDER]),
    Function::writes("nth", NUMBER, |it, out| it.locale.write_nth(it.input.whole()?, gender(it), out))
        .with(0, &[GENDER]),
];

/// A number, or the first figure in a text with the decimals that it is written with.
fn figure(it: &Arguments) -> Option<Number> {
    match it.input.as_text() {
        Some(text) => first_figure(text, it.locale),
        None => it.number().map(|number| number.normalize()),
    }
}

fn digits(it: &Arguments, style: &Digits, out: &mut String) -> Option<()> {
    let number = it.number()?;
    match it.input.as_text() {
        // A code among numbers, such as 02134, keeps its zeros and its plus sign.
        Some(code) if style.places.is_none() && code.starts_with(['0', '+']) && !code.contains('.') => {
            out.push_str(code)
        }
        _ => it.locale.write_digits(number, style, out),
    }
    Some(())
}

fn scaled(it: &Arguments, scale: Scale, trim: bool, out: &mut String) -> Option<()> {
    let group_from = (scale != Scale::Short).then_some(4);
    it.locale.write_scaled(
        it.number()?,
        scale,
        &Digits { places: it.whole(0), trim, group_from, ..Digits::default() },
        out,
    )
}

fn gender(it: &Arguments) -> Option<Gender> {
    it.text(0).map(|name| match name {
        "f" => Gender::Feminine,
        "n" => Gender::Neuter,
        _ => Gender::Masculine,
    })
}
