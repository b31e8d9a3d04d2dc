//! Carries the changes of a rule file over to its text, and keeps the rest of that text as the user wrote it.

use sentplan_rules::{RuleFile, Wording};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

/// The text of `after`, given a text of `before`.
pub fn edited(text: &str, before: &RuleFile, after: &RuleFile) -> String {
    if before == after {
        return text.to_owned();
    } else if *after == RuleFile::default() && !text.contains('#') {
        return String::new();
    }
    let [old, new] = [before.to_toml(), after.to_toml()];
    let documents = [text, &old, &new].map(str::parse::<DocumentMut>);
    let (false, [Ok(mut document), Ok(old), Ok(new_document)]) = (text == old || text.trim().is_empty(), documents)
    else {
        return new;
    };
    let empty = Table::new();
    for (key, _) in old.iter().chain(new_document.iter().filter(|(key, _)| !old.contains_key(key))) {
        match (document.get_mut(key).and_then(Item::as_table_like_mut), new_document.get(key)) {
            (Some(held), Some(new)) => {
                let [old, new] = [old.get(key), Some(new)].map(|it| it.and_then(Item::as_table_like).unwrap_or(&empty));
                update_table(held, old, new, (key == "rules").then_some([before, after]));
            }
            (_, Some(new)) if is_same(old.get(key), new) => {}
            (_, Some(new)) => {
                let mut new = new.clone();
                new.as_table_mut().into_iter().for_each(|table| table.set_position(Some(isize::MAX)));
                document.insert(key, new);
            }
            (_, None) => _ = document.remove(key),
        }
    }
    // Comments are worth less than the rules, so a layout that the edits above do not fit is written anew.
    Some(document.to_string()).filter(|text| RuleFile::parse(text).is_ok_and(|file| file == *after)).unwrap_or(new)
}

fn is_same(old: Option<&Item>, new: &Item) -> bool {
    old.is_some_and(|old| old.to_string() == new.to_string())
}

/// Changes in `held` what differs between `old` and `new`. The table of rules comes with both files.
fn update_table(held: &mut dyn TableLike, old: &dyn TableLike, new: &dyn TableLike, files: Option<[&RuleFile; 2]>) {
    old.iter().filter(|(key, _)| !new.contains_key(key)).for_each(|(key, _)| _ = held.remove(key));
    for (key, item) in new.iter().filter(|&(key, item)| !is_same(old.get(key), item)) {
        let wordings = files.and_then(|[before, after]| Some([before.rules.get(key)?, after.rules.get(key)?]));
        match (held.get_mut(key), item.as_array()) {
            (Some(Item::Value(Value::Array(array))), Some(new)) => {
                let sources = wordings.map_or_else(|| same_strings(array, new), |[old, new]| same_wordings(old, new));
                update_array(array, new, &sources);
            }
            (Some(Item::ArrayOfTables(tables)), Some(new)) => {
                let sources = wordings.map(|[old, new]| same_wordings(old, new)).unwrap_or_default();
                let table = |(value, source): (&Value, Source)| match source.and_then(|(at, _)| tables.get(at)) {
                    Some(table) if source.is_some_and(|(_, is_equal)| is_equal) => table.clone(),
                    held => as_table(value, held),
                };
                *tables = Vec::from_iter(new.iter().zip(sources).map(table)).into_iter().collect();
            }
            (Some(held), _) => *held = item.clone(),
            (None, _) => _ = held.insert(key, item.clone()),
        }
    }
}

/// The position that an item had before, and whether it is unchanged.
type Source = Option<(usize, bool)>;

fn same_strings(old: &Array, new: &Array) -> Vec<Source> {
    new.iter().map(|it| Some((old.iter().position(|held| held.as_str() == it.as_str())?, true))).collect()
}

fn same_wordings(old: &[Wording], new: &[Wording]) -> Vec<Source> {
    let ids = Vec::from_iter(old.iter().map(Wording::id));
    let source = |wording: &Wording| {
        let id = wording.id();
        ids.iter().position(|&held| held == id).map(|at| (at, old[at] == *wording))
    };
    new.iter().map(source).collect()
}

/// An item that was there before keeps its comments.
fn update_array(array: &mut Array, new: &Array, sources: &[Source]) {
    let held = array.clone();
    let is_spread = held.to_string().contains('\n');
    array.clear();
    for (value, &source) in new.iter().zip(sources) {
        let mut value = value.clone();
        match source.and_then(|(at, is_equal)| Some((held.get(at)?, is_equal))) {
            Some((held, true)) => value = held.clone(),
            Some((held, false)) => *value.decor_mut() = held.decor().clone(),
            None if is_spread => {
                // A comment after the last item belongs to that item.
                let trailing = array.trailing().as_str().unwrap_or_default().trim_end().to_owned();
                value = value.decorated(format!("{trailing}\n  "), "");
                array.set_trailing("\n");
                array.set_trailing_comma(true);
            }
            None => value.decor_mut().clear(),
        }
        array.push_formatted(value);
    }
}

/// A wording as a `[[rules.Name]]` table, with the comments of the one that it replaces.
fn as_table(wording: &Value, held: Option<&Table>) -> Table {
    let mut table = match wording {
        Value::InlineTable(table) => table.clone().into_table(),
        words => Table::from_iter([("say", words.clone().decorated(" ", ""))]),
    };
    *table.decor_mut() = held.map(|held| held.decor().clone()).unwrap_or_default();
    table.set_position(held.and_then(Table::position));
    table
}
