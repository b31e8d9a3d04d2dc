//! A plain wording for each label, made from the label's own words.
//!
//! Writers who say "the manager of Elm is Ann" for `manager`, and the like for many other labels, would also say "the head
//! coach of Elm is Bea" for `headCoach`. That is duller than what one writer came up with, but serves where that is in doubt.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use sentplan_rules::{BackOffStep, Wording};

use super::Habits;
use super::back_off::spell;
use super::names::NAME;
use super::nouns::{Noun, is_plural};
use super::outline::quoted;
use super::reading::Reading;
use super::rules::{CLAUSE, REFUSED, SINGLE};
use super::siblings::list_words;
use crate::align::Passage;

/// This many labels must have one wording but for their own words.
const MANY_LABELS: usize = 5;
/// How many uses such a wording counts as. It is to lose to any sound wording of the examples.
const USES: f64 = 0.1;
/// The same if the writers shun the label's words. It then loses to their back-offs too.
const SHUNNED_USES: f64 = 0.001;
/// The factor for a value that may be several things.
const SEVERAL_VALUES: f64 = 0.01;

/// The words around a label's own in a wording, and the names of its fact's cells.
type Frame<'a> = (String, String, Vec<&'a str>);

/// Wordings of [`CLAUSE`], whose weights are numbers of uses.
pub(super) fn wordings(readings: &[Reading], passages: &[&Passage], habits: &Habits) -> Vec<Wording> {
    let mut labels: BTreeMap<String, (&Noun, Vec<&str>)> = BTreeMap::new();
    for Reading { outline, .. } in readings {
        for (fact, part) in outline.facts().map(|fact| (fact, &outline.parts[fact])) {
            let Some(noun) = habits.nouns.get(part.label()) else { continue };
            let cells = || (noun, outline.cells_of(fact).map(|it| &*it.1.name).collect());
            labels.entry(part.pattern(&["...".into()])).or_insert_with(cells);
        }
    }
    let mut frames: BTreeMap<Frame, BTreeSet<&String>> = BTreeMap::new();
    let clauses = passages.iter().filter(|it| &*it.rule == CLAUSE && it.head.says.is_empty() && it.head.flaw.is_none());
    for clause in clauses {
        let Some((Noun { words, .. }, cells)) = clause.head.plan.as_ref().and_then(|it| labels.get(it)) else {
            continue;
        };
        if let Some((before, after)) = spell(&clause.tokens).split_once(&format!(" {words} ")) {
            frames.entry((before.to_owned(), after.to_owned(), cells.clone())).or_default().insert(words);
        }
    }
    let commonest = frames.into_iter().max_by_key(|(_, labels)| labels.len());
    let Some((frame, known)) = commonest.filter(|(_, labels)| labels.len() >= MANY_LABELS) else { return Vec::new() };
    let (fits, (before, after, cells)) = (fit_for(&frame, readings, habits), &frame);
    let partitive = habits.nouns.partitive.as_ref().filter(|it| it.ends_with(&format!(" {before}")));
    let value = cells.last().copied().unwrap_or_default();
    let mut wordings = Vec::new();
    for (plan, (noun, _)) in labels.iter().filter(|(_, (noun, own))| own == cells && fits(&noun.words)) {
        let wording = |before: &str, words: &str, test: Option<String>| Wording {
            plan: Some(plan.clone()),
            say: format!("{before} {words} {after}"),
            when: test,
            weight: if noun.is_shunned { SHUNNED_USES } else { USES },
            doubt: Some((100.0 / (known.len() as f64 + 1.0)).round() / 100.0),
            reason: Some(
                "the examples have this wording for other labels, with their words in place of this one's".into(),
            ),
            back_off: Some(BackOffStep::MinimalRule),
            ..Wording::default()
        };
        let is_plural = is_plural(&noun.words, &habits.locale);
        match partitive.zip(noun.plural.as_ref()) {
            // The value of a plural label may be all of them: "salt, oil, rice".
            Some((one_of, plural)) if is_plural => {
                wordings.push(wording(one_of, plural, Some(format!("',' not in {value}|string"))));
            }
            Some((one_of, plural)) if noun.is_one_of_many => wordings.push(wording(one_of, plural, None)),
            Some((one_of, plural)) => {
                wordings.push(wording(before, &noun.words, Some(format!("{value} is sole"))));
                wordings.push(wording(one_of, plural, Some(format!("{value} is not sole"))));
            }
            None => wordings.extend((!is_plural).then(|| wording(before, &noun.words, None))),
        }
    }
    wordings
}

/// Has the value at the end of these wordings written by [`SINGLE`], and returns that rule's wordings. "The owner of Elm is"
/// suits neither "Ann and Bea" nor "Ann, her sons" nor "Locals". A word in the plural is a name if facts are about it.
pub(super) fn keep_to_single_values(wordings: &mut [Wording], readings: &[Reading], habits: &Habits) -> Vec<Wording> {
    let Some([comma, and]) = list_words(&habits.locale).filter(|_| habits.is_english) else { return Vec::new() };
    let mut says = BTreeSet::new();
    for wording in wordings {
        let Some((before, slot)) = wording.say.strip_suffix('}').and_then(|it| it.rsplit_once('{')) else { continue };
        let name = slot.strip_prefix(&format!("{NAME}(")).and_then(|it| it.strip_suffix(')')).unwrap_or(slot);
        if !name.contains(['|', '(']) {
            says.insert(if name == slot { "{name}".to_owned() } else { format!("{{{NAME}(name)}}") });
            wording.say = format!("{before}{{{SINGLE}({name})}}");
        }
    }
    let mut names = BTreeSet::new();
    for Reading { outline, values, .. } in readings {
        let subjects = outline.facts().filter_map(|fact| outline.parts[fact].cells.first().copied());
        let is_plural = |shown: &str| !shown.contains(' ') && is_plural(shown, &habits.locale);
        names.extend(
            subjects.filter(|&it| outline.cells[it].shown().is_some_and(is_plural)).map(|it| values[it].literal()),
        );
    }
    let last = format!("(name|string).split({})[1:]|last|default('')", quoted(&comma));
    let known =
        if names.is_empty() { String::new() } else { format!(" or name in [{}]", Vec::from_iter(names).join(", ")) };
    let test = format!(
        "{} not in name|string and {last} == {last}|cap and (' ' in name|string or name|string|singularize == name|string{known})",
        quoted(&and)
    );
    let wordings = |say: String| {
        let sound = Wording { plan: Some("name".into()), say, doubt: Some(0.0), ..Wording::default() };
        let reason = Some("its value looks like a list or a plural, and its verb is in the singular".into());
        let doubted = Wording { weight: SEVERAL_VALUES, doubt: Some(REFUSED), reason, ..sound.clone() };
        [Wording { when: Some(test.clone()), ..sound }, doubted]
    };
    says.into_iter().flat_map(wordings).collect()
}

/// Tells whether a label's words are a noun. They have no verb, and some text has the last of them next to a word of the frame.
/// In English it is enough that it is no participle, and that no text has it after a verb or before a value, as it would
/// "higher" or the "by" of `foundedBy`.
fn fit_for<'a>(
    (before, after, _): &'a Frame,
    readings: &[Reading],
    habits: &'a Habits,
) -> impl Fn(&str) -> bool + use<'a> {
    let (previous, next) = (before.rsplit(' ').next(), after.split(' ').next());
    let (mut nouns, mut others) = (FxHashSet::default(), FxHashSet::default());
    for pair in readings.iter().flat_map(|reading| reading.words.windows(2)) {
        let [first, second] = pair else { continue };
        nouns.extend((previous == Some(&first.plain)).then(|| second.plain.clone()));
        nouns.extend((next == Some(&second.plain)).then(|| first.plain.clone()));
        others.extend(habits.syntax.is_verb(first).then(|| second.plain.clone()));
        others.extend(second.is_slot().then(|| first.plain.clone()));
    }
    move |words| {
        let last = words.rsplit(' ').next().unwrap_or_default().to_lowercase();
        let may_be_noun =
            habits.is_english && !last.ends_with("ed") && !last.ends_with("ing") && !others.contains(&*last);
        !words.split(' ').any(|word| habits.syntax.knows_verb(word)) && (nouns.contains(&*last) || may_be_noun)
    }
}
