//! Adding to a rule file that a person has edited, without touching what is there.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use toml_edit::{Array, DocumentMut, Item, TableLike, Value};

use crate::{Fault, Faults, Place, RuleFile, Wording};

/// The text `existing`, which reads as `old`, with all that it lacks of `new`.
pub(super) fn merge(new: &RuleFile, old: &RuleFile, existing: &str) -> Result<String, Faults> {
    let parse = |text: &str| text.parse::<DocumentMut>().map_err(|error| Fault::new(Place::File, error.message()));
    let (mut document, additions) = (parse(existing)?, parse(&lacking(new, old).to_toml())?);
    if let Some(phrases) =
        document.get("bans").filter(|bans| bans.is_array() && additions.contains_key("bans")).cloned()
    {
        document.remove("bans");
        document["bans"] = toml_edit::table();
        document["bans"]["phrases"] = phrases;
    }
    for (section, added) in additions.iter() {
        let Some(entries) = added.as_table() else {
            document.insert(section, added.clone());
            continue;
        };
        let Some(table) = document.entry(section).or_insert_with(toml_edit::table).as_table_like_mut() else {
            continue;
        };
        for (key, item) in entries {
            match table.get_mut(key) {
                Some(present) => extend(present, item),
                None => _ = table.insert(key, item.clone()),
            }
        }
    }
    Ok(document.to_string())
}

/// What is not in the old file. A column that is there stays as it is.
fn lacking(new: &RuleFile, old: &RuleFile) -> RuleFile {
    let mut lacking = new.clone();
    lacking.language.take_if(|_| old.language.is_some());
    lacking.columns.retain(|name, _| !old.columns.contains_key(name));
    lacking.attachments.retain(|words, _| !old.attachments.contains_key(words));
    lacking.entities.retain(|name, fields| {
        let Some(present) = old.entities.get(name) else { return true };
        fields.retain(|(field, _)| present.iter().all(|(known, _)| known != field));
        !fields.is_empty()
    });
    lacking.rules.retain(|name, wordings| {
        let Some(present) = old.rules.get(name) else { return true };
        let mut present: Vec<_> = present.iter().collect();
        cancel(wordings, &mut present, |it| Some(it.id()));
        // A wording whose condition was edited has the same words. One whose words were edited has the same examples.
        cancel(wordings, &mut present, |it| Some((it.plan.clone(), it.say.clone())));
        cancel(wordings, &mut present, |it| it.examples.first().copied());
        !wordings.is_empty()
    });
    for (phrases, present) in [
        (&mut lacking.bans, &old.bans),
        (&mut lacking.banned_wordings, &old.banned_wordings),
        (&mut lacking.banned_sentences, &old.banned_sentences),
        (&mut lacking.preferred, &old.preferred),
    ] {
        let present: HashSet<_> = present.iter().collect();
        phrases.retain(|phrase| !present.contains(phrase));
    }
    lacking
}

/// Pairs off new wordings and present ones that have the same key, and removes both.
fn cancel<K: Eq + Hash>(new: &mut Vec<Wording>, present: &mut Vec<&Wording>, key: impl Fn(&Wording) -> Option<K>) {
    let mut unpaired = HashMap::<_, Vec<_>>::new();
    for (index, wording) in present.iter().enumerate() {
        key(wording).into_iter().for_each(|key| unpaired.entry(key).or_default().push(index));
    }
    let mut paired = HashSet::new();
    new.retain(|wording| {
        key(wording).and_then(|key| unpaired.get_mut(&key)?.pop()).map(|index| paired.insert(index)).is_none()
    });
    *present = (0..present.len()).filter(|index| !paired.contains(index)).map(|index| present[index]).collect();
}

/// Appends wordings or phrases to a list, or fields to an entity.
fn extend(present: &mut Item, added: &Item) {
    let Some(values) = added.as_array() else {
        if let (Some(fields), Some(added)) = (present.as_table_like_mut(), added.as_table_like()) {
            added.iter().for_each(|(field, value)| _ = fields.insert(field, value.clone()));
            TableLike::fmt(fields);
        }
        return;
    };
    if let Some(tables) = present.as_array_of_tables_mut() {
        let table = |value: &Value| {
            value.as_inline_table().cloned().unwrap_or_else(|| [("say", value.clone())].into_iter().collect())
        };
        return tables.extend(values.iter().map(|value| table(value).into_table()));
    }
    if !present.is_array() {
        let mut only = std::mem::take(present).into_value().unwrap_or_else(|_| "".into());
        let mut array = Array::new();
        std::mem::swap(array.decor_mut(), only.decor_mut());
        array.push(only);
        *present = toml_edit::value(array);
    }
    let Some(array) = present.as_array_mut() else { return };
    // A comment after the last item stays on its line, and after the comma that the item may now need.
    let mut comment = String::new();
    if let Some(last) = array.iter_mut().last() {
        comment.extend(last.decor().suffix().and_then(|suffix| suffix.as_str()));
        last.decor_mut().set_suffix("");
    }
    comment.extend(array.trailing().as_str());
    for value in array
        .iter_mut()
        .filter(|value| value.decor().prefix().and_then(|it| it.as_str()).is_none_or(|it| !it.contains('\n')))
    {
        value.decor_mut().set_prefix("\n  ");
    }
    for value in values {
        array.push_formatted(value.clone().decorated(format!("{}\n  ", std::mem::take(&mut comment).trim_end()), ""));
    }
    array.set_trailing_comma(true);
    array.set_trailing("\n");
}
