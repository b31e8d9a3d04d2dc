//! Making the rules fit to read: names that tell what they say, no twins, and spaces outside the choices.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use sentplan_rules::{START, Wording};

use crate::align::{Site, rule_name, unused};

/// A wording whose sites have yet to be named.
#[derive(Clone, Debug)]
pub(super) struct Unnamed {
    pub parts: Vec<Part>,
    /// All but its `say`.
    pub wording: Wording,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Space(String),
    /// A word, a mark or a slot, as the file spells it.
    Spelled(String),
    Site(Site),
}

type Rules = IndexMap<String, Vec<Unnamed>>;

fn is_choice(name: &str) -> bool {
    name.starts_with('#')
}

/// The finished rules, and the name that each choice was given. `taken` tells the names that the file has apart from these rules.
pub(super) fn finish(
    mut rules: Rules,
    taken: impl Fn(&str) -> bool,
) -> (IndexMap<String, Vec<Wording>>, FxHashMap<String, String>) {
    let order = outside_in(&rules);
    let mut twins: FxHashMap<String, String> = FxHashMap::default();
    let mut spaced: FxHashMap<String, bool> = FxHashMap::default();
    let mut seen: FxHashMap<Vec<_>, &String> = FxHashMap::default();
    for name in order.iter().rev() {
        for wording in &mut rules[name] {
            let mut parts = Vec::new();
            for mut part in std::mem::take(&mut wording.parts) {
                if let Part::Site(site) = &mut part {
                    parts.extend((spaced.get(&*site.rule) == Some(&true)).then(|| Part::Space(" ".into())));
                    site.rule = twins.get(&*site.rule).map_or(site.rule.clone(), |twin| twin.as_str().into());
                }
                parts.push(part);
            }
            wording.parts = parts;
        }
        if !is_choice(name) {
            continue;
        }
        let has_space = |it: &Unnamed| it.parts.first().is_none_or(|part| *part == Part::Space(" ".into()));
        if rules[name].iter().all(has_space) {
            rules[name].iter_mut().for_each(|wording| drop(wording.parts.drain(..wording.parts.len().min(1))));
            spaced.insert(name.clone(), true);
        }
        let key = |it: &Unnamed| (it.parts.clone(), it.wording.when.clone(), it.wording.says.clone());
        let mut keys: Vec<_> = rules[name].iter().map(key).collect();
        keys.sort_by_cached_key(|key| format!("{key:?}"));
        match seen.get(&keys) {
            Some(&twin) => {
                for wording in rules[name].clone() {
                    let same = rules[twin].iter_mut().filter(|it| key(it) == key(&wording));
                    same.for_each(|it| absorb(&mut it.wording, &wording.wording));
                }
                twins.insert(name.clone(), twin.clone());
            }
            None => drop(seen.insert(keys, name)),
        }
    }
    let mut names: FxHashMap<String, String> = FxHashMap::default();
    for name in order.iter().rev().filter(|name| is_choice(name) && !twins.contains_key(*name)) {
        let is_taken = |it: &str| taken(it) || rules.contains_key(it) || names.values().any(|known| known == it);
        let new = unused(&describe(&rules[name], &names), is_taken);
        names.insert(name.clone(), new);
    }
    let named = |name: &str| names.get(name).cloned().unwrap_or_else(|| name.to_owned());
    let spell = |it: &Unnamed| {
        let parts = it.parts.iter().map(|part| match part {
            Part::Space(text) | Part::Spelled(text) => text.clone(),
            Part::Site(site) => site.spell(&named(&site.rule)),
        });
        Wording { say: parts.collect(), ..it.wording.clone() }
    };
    let kept = outside_in(&rules).into_iter().filter(|name| !twins.contains_key(name));
    (kept.map(|name| (named(&name), rules[&name].iter().map(spell).collect())).collect(), names)
}

fn absorb(wording: &mut Wording, twin: &Wording) {
    wording.examples.extend(&twin.examples);
    wording.examples.sort_unstable();
    wording.examples.dedup();
}

/// The rules from `Text` on, each before the choices that it uses.
fn outside_in(rules: &Rules) -> Vec<String> {
    fn visit<'a>(rules: &'a Rules, name: &str, seen: &mut [bool], order: &mut Vec<&'a String>) {
        let Some((index, name, wordings)) = rules.get_full(name).filter(|(index, ..)| !seen[*index]) else { return };
        seen[index] = true;
        for part in wordings.iter().flat_map(|wording| &wording.parts).rev() {
            if let Part::Site(site) = part {
                visit(rules, &site.rule, seen, order);
            }
        }
        order.push(name);
    }
    let (mut seen, mut order) = (vec![false; rules.len()], Vec::new());
    let mut all = Vec::new();
    for name in std::iter::once(START).chain(rules.keys().map(String::as_str)) {
        visit(rules, name, &mut seen, &mut order);
        all.extend(order.drain(..).rev().cloned());
    }
    all
}

/// A name from the first two wordings, such as `RoseOrFell` or `MaybeBusiness`.
fn describe(wordings: &[Unnamed], names: &FxHashMap<String, String>) -> String {
    let words = |it: &Unnamed| -> Vec<String> {
        let word = |part: &Part| match part {
            Part::Spelled(text) => {
                let word = text.split(|it: char| !it.is_alphanumeric() && it != '_').find(|it| !it.is_empty())?;
                Some(if text.starts_with('{') { slot_words(word) } else { word.to_lowercase() })
            }
            _ => None,
        };
        it.parts.iter().filter_map(word).collect()
    };
    let all: Vec<Vec<String>> = wordings.iter().map(words).collect();
    let mut telling: Vec<&String> = Vec::new();
    for own in &all {
        let is_own = |word: &&String| {
            !telling.contains(word) && (all.len() == 1 || !all.iter().all(|other| other.contains(word)))
        };
        telling.extend(own.iter().filter(is_own).rev().max_by_key(|word| word.chars().count().min(6)));
    }
    let inner = wordings
        .iter()
        .flat_map(|it| &it.parts)
        .find_map(|part| if let Part::Site(site) = part { names.get(&*site.rule) } else { None });
    let is_optional = wordings.iter().any(|wording| wording.parts.is_empty());
    match (telling.as_slice(), is_optional) {
        ([], _) => match (all.iter().flatten().next(), inner) {
            (Some(shared), _) => rule_name([shared.as_str()]),
            (None, Some(inner)) => format!("With{inner}"),
            (None, None) => "Marks".into(),
        },
        ([first, ..], true) => rule_name(["maybe", first]),
        ([only], false) => rule_name([only.as_str()]),
        ([first, second, ..], false) => rule_name([first, "or", second]),
    }
}

/// A slot names a column, or the rule that picks its form: `start_time` and `StartTimeForm` both give "start_time".
fn slot_words(name: &str) -> String {
    let letters = name.strip_suffix("Form").unwrap_or(name).chars();
    let parted =
        letters.flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase()));
    parted.skip_while(|&letter| letter == '_').collect()
}
