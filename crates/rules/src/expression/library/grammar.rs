//! Functions that fit a word to its sentence: articles, plurals, endings, and the sounds on which those depend.

use sentplan_tree::field;
use sentplan_values::write::Sound;
use unicode_normalization::UnicodeNormalization;

use super::{Arguments, Function, Takes, append};
use crate::expression::kinds::Kinds;
use crate::{Number, Value};

const ANY: Kinds = Kinds::ANY;
const SOUNDS: [&str; 3] = ["vowel", "l", "consonant"];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::writes("a", ANY, |it, out| {
        let text = it.written()?;
        out.push_str(if it.locale.vowel_first(&text) { "an " } else { "a " });
        append(&text, out)
    }),
    Function::writes("possessive", ANY, |it, out| {
        let text = it.written()?;
        out.push_str(&text);
        // "McDonald's" is a possessive already.
        append(
            if text.ends_with("'s") || text.ends_with("’s") {
                ""
            } else if text.ends_with('s') {
                "'"
            } else {
                "'s"
            },
            out,
        )
    }),
    Function::writes("pluralize", Kinds::TEXT, |it, out| match it.value(0).map(Value::number) {
        Some(None) => None,
        Some(Some(count)) if count.abs() == Number::ONE => append(&it.written()?, out),
        _ => in_number(it, "plural", out),
    })
    .with(0, &[("count", Takes::Any)]),
    Function::writes("singularize", Kinds::TEXT, |it, out| in_number(it, "singular", out)),
    Function::writes("ending", ANY, |it, out| {
        out.push_str(it.written()?.strip_suffix(it.text(0)?)?);
        append(it.text(1)?, out)
    })
    .with(2, &[("old", Takes::Text), ("new", Takes::Text)]),
    Function::writes("preceded", ANY, |it, out| {
        let (word, before_consonant) = (it.written()?, it.text(0)?);
        out.push_str(it.text(1).filter(|_| it.locale.vowel_first(&word)).unwrap_or(before_consonant));
        append(&word, out)
    })
    .with(1, &[("words", Takes::Text), ("before_vowel", Takes::Text)]),
    Function::writes("particle", ANY, |it, out| {
        let (word, after_consonant, after_vowel) = (it.written()?, it.text(0)?, it.text(1)?);
        out.push_str(&word);
        match it.locale.last_sound(&word)? {
            Sound::Vowel => append(after_vowel, out),
            Sound::L if after_consonant.starts_with("으로") => append(after_vowel, out),
            Sound::L | Sound::Consonant => append(after_consonant, out),
        }
    })
    .with(2, &[("after_consonant", Takes::Text), ("after_vowel", Takes::Text)]),
    Function::writes("harmonize", ANY, |it, out| it.locale.write_harmonized(&it.written()?, it.text(0)?, out))
        .with(1, &[("suffix", Takes::Text)]),
    Function::gives("vowel_first", ANY, Kinds::BOOL, |it| Some(it.locale.vowel_first(&it.written()?).into())),
    Function::gives("first_letter", ANY, Kinds::TEXT, |it| lower(it, it.written()?.nfd().next()?)),
    Function::gives("last_letter", ANY, Kinds::TEXT, |it| lower(it, it.written()?.chars().next_back()?)),
    Function::gives("last_vowel", ANY, Kinds::TEXT, |it| {
        lower(it, it.locale.last_vowel(&it.written()?).unwrap_or('-'))
    }),
    Function::gives("last_sound", ANY, Kinds::TEXT, |it| {
        Some(Value::text(SOUNDS[it.locale.last_sound(&it.written()?)? as usize]))
    })
    .among(&SOUNDS),
    Function::gives("several", ANY, Kinds::BOOL, |it| Some((it.items().len() > 1).into())),
    Function::gives("shared_class", ANY, Kinds::TEXT, |it| {
        let (first, others) = it.items().split_first()?;
        classes(first).find(|class| others.iter().all(|other| classes(other).any(|own| own == *class))).cloned()
    }),
];

/// The value's own field wins over the rules of English.
fn in_number(it: &Arguments, field: &str, out: &mut String) -> Option<()> {
    match it.input.field(field).and_then(Value::as_text) {
        Some(own) => append(own, out),
        None => append(&it.locale.in_number(&it.written()?, field == "plural")?, out),
    }
}

/// Nearest first.
fn classes(value: &Value) -> impl Iterator<Item = &Value> {
    value.pairs().iter().filter(|(name, _)| name.as_text() == Some(field::CLASS)).map(|(_, class)| class).take(64)
}

fn lower(it: &Arguments, letter: char) -> Option<Value> {
    let mut lower = String::new();
    it.locale.write_lower(letter.encode_utf8(&mut [0; 4]), &mut lower);
    Some(Value::text(&lower))
}
