//! Writing a rule file as a person would lay it out: one line for each column, entity and wording.

use indexmap::IndexMap;
use sentplan_tree::Fields;
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::{examples, keys};
use crate::{BackOffStep, Column, Omit, RuleFile, Wording};

const LINE_WIDTH: usize = 120;

/// More numbers of examples than this are written as ranges.
const MOST_LISTED: usize = 4;

pub(super) fn write(file: &RuleFile) -> String {
    let lists = |lists: &[(&str, &Vec<String>)]| {
        let filled = lists.iter().filter(|(_, items)| !items.is_empty());
        filled.map(|(key, items)| array_entry(key, items.iter().map(|item| quoted(item)).collect())).collect()
    };
    let sections: [(&str, Vec<String>); 7] = [
        ("", file.language.iter().map(|tag| entry("language", &quoted(tag))).collect()),
        ("[columns]\n", file.columns.iter().map(|(name, it)| entry(name, &column(it))).collect()),
        ("[entities]\n", file.entities.iter().map(|(name, fields)| entry(name, &entity(fields))).collect()),
        (
            "[rules]\n",
            file.rules.iter().map(|(name, it)| array_entry(name, it.iter().map(wording).collect())).collect(),
        ),
        (
            "[bans]\n",
            lists(&[
                ("phrases", &file.bans),
                ("wordings", &file.banned_wordings),
                ("sentences", &file.banned_sentences),
            ]),
        ),
        ("[prefer]\n", lists(&[("wordings", &file.preferred)])),
        ("[attachments]\n", file.attachments.iter().map(|(words, it)| entry(words, &quoted(it))).collect()),
    ];
    let filled = sections.into_iter().filter(|(_, entries)| !entries.is_empty());
    filled.map(|(header, entries)| format!("{header}{}\n", entries.join("\n"))).collect::<Vec<_>>().join("\n")
}

/// On one line, and in single quotes only where that saves escaping.
fn quoted(text: &str) -> String {
    let styles = TomlStringBuilder::new(text);
    let literal = styles.as_literal().filter(|_| text.contains(['"', '\\']));
    literal.unwrap_or_else(|| styles.as_basic()).to_toml_value()
}

fn entry(key: &str, value: &str) -> String {
    format!("{} = {value}", key.to_toml_key())
}

/// On one line if it fits there, and no two of its items are tables.
fn array_entry(key: &str, items: Vec<String>) -> String {
    let line = entry(key, &format!("[{}]", items.join(", ")));
    let is_simple = items.iter().filter(|item| item.starts_with('{')).count() < 2 && line.chars().count() <= LINE_WIDTH;
    if is_simple || matches!(items.as_slice(), [only] if only.contains('\n')) {
        return line;
    }
    entry(key, &format!("[\n  {},\n]", items.join(",\n  ")))
}

fn array(items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| format!("[{}]", items.iter().map(|item| quoted(item)).collect::<Vec<_>>().join(", ")))
}

fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Option<String>)>) -> String {
    let entries: Vec<_> = entries.into_iter().filter_map(|(key, value)| Some(entry(key, &value?))).collect();
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}

fn name_of<T: PartialEq>(value: Option<T>, names: &[(&str, T)]) -> Option<String> {
    names.iter().find(|(_, named)| Some(named) == value.as_ref()).map(|(name, _)| quoted(name))
}

fn column(column: &Column) -> String {
    let omit = match &column.omit {
        Omit::Never => None,
        Omit::Always => Some("true".into()),
        Omit::When(condition) => Some(quoted(condition)),
    };
    table([
        ("kind", column.kind.map(|kind| quoted(&kind.to_string()))),
        ("value", column.value.as_deref().map(quoted)),
        ("form", column.form.as_deref().map(quoted)),
        ("omit", omit),
        ("values", array(&column.values)),
        ("blank", array(&column.blank)),
        ("decimal", column.notation.decimal.as_deref().map(quoted)),
        ("order", name_of(column.notation.order, &keys::ORDERS)),
        ("sign", column.notation.sign.as_deref().map(quoted)),
        ("accounting", column.notation.accounting.then(|| "true".into())),
    ])
}

fn entity(fields: &Fields) -> String {
    let mut by_name = IndexMap::<&str, Vec<String>>::new();
    for (name, value) in fields {
        by_name.entry(name).or_default().push(value.clone());
    }
    table(
        by_name.iter().map(|(name, values)| {
            (*name, if let [only] = values.as_slice() { Some(quoted(only)) } else { array(values) })
        }),
    )
}

fn wording(wording: &Wording) -> String {
    if *wording == Wording::new(&wording.say) {
        let is_layout = wording.say.trim().contains('\n');
        return if is_layout {
            TomlStringBuilder::new(&wording.say).as_ml_basic().to_toml_value()
        } else {
            quoted(&wording.say)
        };
    }
    let numbers = &wording.examples;
    let is_listed = numbers.len() <= MOST_LISTED && numbers.iter().all(|&number| i64::try_from(number).is_ok());
    let numbers = if is_listed { format!("{numbers:?}") } else { quoted(&examples::write(numbers)) };
    table([
        ("plan", wording.plan.as_deref().map(quoted)),
        (if wording.is_form { "lf" } else { "say" }, Some(quoted(&wording.say))),
        ("when", wording.when.as_deref().map(quoted)),
        ("says", array(&wording.says)),
        ("weight", (wording.weight != 1.0).then(|| number(wording.weight))),
        ("doubt", wording.doubt.map(number)),
        ("reason", wording.reason.as_deref().map(quoted)),
        ("back_off", name_of(wording.back_off, &BackOffStep::NAMES)),
        ("examples", (!wording.examples.is_empty()).then_some(numbers)),
    ])
}

/// The shortest spelling that reads back as the same float.
fn number(number: f64) -> String {
    let spelling = format!("{number:?}").to_lowercase();
    spelling.strip_suffix(".0").unwrap_or(&spelling).into()
}
