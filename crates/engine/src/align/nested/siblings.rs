//! Saying facts together that differ in their last value alone: "Elm was founded by Ann and Bea", "the coaches of Elm are Ann,
//! Bea and Cal".
//!
//! A label gets such a sentence if some example's plan has two of it for one subject. The sentence is the label's usual predicate
//! if that ends in the value and has no article, and else its plain wording in the plural.

use std::collections::BTreeMap;

use sentplan_rules::{BackOffStep, Locale, Wording};

use super::Habits;
use super::back_off::spell;
use super::frames::REST;
use super::outline::{Outline, PartId};
use super::reading::Reading;
use super::rules::{self, CLAUSE, MORE, SENTENCES};
use super::statistics::Counter;
use crate::align::Passage;

/// The weight of such a sentence, and of each value after its first. Both are to beat saying the facts apart.
const SENTENCE: f64 = 0.2;
const VALUE: f64 = 0.9;
const DOUBT: f64 = 0.1;
/// A predicate is usual if this share of its label's uses have it.
const USUAL: f64 = 0.25;

/// Wordings with their rules and final weights. `plain` are those that are made from labels.
pub(super) fn wordings(
    readings: &[Reading],
    passages: &[&Passage],
    plain: &[Wording],
    habits: &Habits,
) -> Vec<(String, Wording)> {
    let Some([comma, and]) = list_words(&habits.locale).filter(|_| habits.nouns.partitive.is_some()) else {
        return Vec::new();
    };
    let mut labels = BTreeMap::new();
    for Reading { outline, .. } in readings {
        for fact in outline.facts().filter(|&fact| outline.facts().any(|other| are_siblings(outline, fact, other))) {
            let names: Vec<_> = outline.cells_of(fact).map(|(_, cell)| cell.name.clone()).collect();
            labels.entry(outline.parts[fact].label()).or_insert((&outline.parts[fact], names));
        }
    }
    let mut wordings = Vec::new();
    for (label, (part, names)) in labels {
        let (plan, [subject, value]) = (Some(part.pattern(&["...".into()])), [&names[0], &names[1]]);
        let own: Vec<_> =
            passages.iter().copied().filter(|it| it.head.plan == plan && it.head.flaw.is_none()).collect();
        let plain = plain.iter().rfind(|it| it.plan == plan);
        let opening = with_predicate(&own, passages, subject, habits).or_else(|| in_plural(&own, plain?, habits));
        let Some((opening, slot)) = opening.as_ref().and_then(|it| Some((it, &it[it.rfind('{')?..]))) else { continue };
        if !slot.ends_with('}') || !slot.contains(value.as_str()) {
            continue;
        }
        let wording = |say: String, when: String, says: Option<&String>, weight: f64, doubt: f64| Wording {
            plan: Some(format!("{{{}, ...{REST}}}", part.pattern(&names))),
            say,
            when: Some(when),
            says: says.cloned().into_iter().collect(),
            weight,
            doubt: Some(doubt),
            reason: (doubt > 0.0).then(|| "the examples have these words for one such fact, not for several".into()),
            back_off: Some(BackOffStep::MinimalRule),
            ..Wording::default()
        };
        let rule = rules::siblings(label);
        let first =
            wording(format!("{opening}{{{rule}({REST})}}"), format!("{value} is not sole"), None, SENTENCE, DOUBT);
        wordings.push((SENTENCES.to_owned(), first));
        for (before, next) in [(&comma, &*rule), (&and, MORE)] {
            let say = format!("{before}{slot}{{{next}({REST})}}");
            wordings.push((rule.clone(), wording(say, format!("{subject} is topic"), Some(subject), VALUE, 0.0)));
        }
    }
    wordings
}

/// What the language puts between the items of a list, and before its last.
pub(super) fn list_words(locale: &Locale) -> Option<[String; 2]> {
    let mut list = String::new();
    locale.write_list(&["1", "2", "3"], false, &mut list)?;
    let (comma, and) = list.strip_prefix('1')?.strip_suffix('3')?.split_once('2')?;
    Some([comma, and].map(str::to_owned))
}

fn are_siblings(outline: &Outline, first: PartId, second: PartId) -> bool {
    let values = |fact| outline.cells_of(fact).map(|(_, cell)| &cell.value).collect::<Vec<_>>();
    outline.parts[first].label() == outline.parts[second].label()
        && matches!((&values(first)[..], &values(second)[..]), ([a, b], [c, d]) if a == c && b != d)
}

/// The subject's name and a label's usual predicate. One with an article has a noun that would need a plural.
fn with_predicate(own: &[&Passage], all: &[&Passage], subject: &str, habits: &Habits) -> Option<String> {
    let of_rule = |passages: &[&Passage], rule: String| -> Counter<String> {
        passages.iter().filter(|it| *it.rule == rule && it.head.says.is_empty()).map(|it| spell(&it.tokens)).collect()
    };
    let (names, predicates) = (of_rule(all, rules::subject(subject)), of_rule(own, rules::predicate(subject)));
    let usual = predicates.commonest().filter(|it| predicates.get(*it) >= (USUAL * own.len() as f64).max(2.0))?;
    let has_article =
        usual.split(' ').any(|word| [habits.nouns.article(), Some("a"), Some("an")].contains(&Some(word)));
    (!has_article && usual.ends_with('}') && !usual.contains("|a}"))
        .then_some(format!("{} {usual}", names.commonest()?))
}

/// "The coaches of {club} are {name}", from "one of the coaches of {club} is {name}". The noun is the writers' own if several
/// have one in that place.
fn in_plural(own: &[&Passage], plain: &Wording, habits: &Habits) -> Option<String> {
    let (article, locale) = (habits.nouns.article()?, &habits.locale);
    let rest = plain.say.strip_prefix(habits.nouns.partitive.as_ref()?)?;
    let (noun, after) = rest.split_at(rest[..rest.find(" {")?].rfind(' ')?);
    let noun_of = |say: String| Some(say.strip_prefix(article)?.strip_suffix(after)?.to_owned());
    let nouns: Counter<_> =
        own.iter().filter(|it| &*it.rule == CLAUSE).filter_map(|it| noun_of(spell(&it.tokens))).collect();
    let usual = nouns.commonest().filter(|it| nouns.get(*it) > 1.0).and_then(|it| locale.in_number(it, true));
    let verb = after.split(' ').find(|word| habits.syntax.knows_verb(word))?;
    let plural = locale.in_number(verb, true).filter(|it| it != verb && habits.syntax.knows_verb(it))?;
    let after = after.replacen(&format!(" {verb} "), &format!(" {plural} "), 1);
    Some(format!("{article}{}{after}", usual.as_deref().unwrap_or(noun)))
}
