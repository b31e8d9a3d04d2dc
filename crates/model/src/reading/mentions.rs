//! Finds where a text copies each value.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use sentplan_rules::source::{filtered, names};
use sentplan_rules::{Expression, Kind, Segment, Value, column_name};
use sentplan_tree::Example;

use super::Text;
use crate::rewrite::words;

/// The longest ending that a copied value may have, as in "braun-en".
const LONGEST_ENDING: usize = 3;

/// A stretch of the text that says some facts.
#[derive(Clone)]
pub struct Mention {
    pub bytes: Range<usize>,
    /// The slot that writes it. There is none if the rules never copy such a value, so that it stays a literal word.
    pub slot: Option<String>,
    pub facts: Vec<usize>,
    /// The conditions under which the rules use that slot.
    pub tests: Vec<String>,
}

/// The forms that a person may use though the rules do not.
fn usual_forms(value: &Value) -> &'static [&'static str] {
    match value.kind() {
        Some(Kind::Number) => &["plain", "fixed", "words", "nth", "ordinal", "fixed(1)", "fixed(2)", "compact"],
        Some(Kind::Date) => &["date(\"long\")", "date(\"medium\")", "date(\"full\")", "date(\"short\")"],
        Some(Kind::List) => &["list", "list(true)"],
        Some(Kind::Text) => &["lower"],
        _ => &[],
    }
}

/// Whether a letter belongs to a script that writes spaces between words.
fn is_spaced(letter: char) -> bool {
    letter.is_alphanumeric() && !('\u{0e00}'..='\u{0eff}').contains(&letter) && letter < '\u{2e80}'
}

impl Text<'_> {
    /// Where these words stand in the text, other than as part of a longer word or figure.
    fn places(&self, written: &str, may_inflect: bool) -> Vec<Range<usize>> {
        let is_whole = |bytes: &Range<usize>| {
            let (before, after) = (&self.text[..bytes.start], &self.text[bytes.end..]);
            let goes_on = |mut outward: Box<dyn Iterator<Item = char> + '_>| match outward.next() {
                Some('.' | ',') => outward.next().is_some_and(char::is_numeric),
                next => next.is_some_and(char::is_numeric),
            };
            let is_negated = before.strip_suffix(['-', '−']).is_some_and(|it| !it.ends_with(char::is_alphanumeric));
            let starts = match written.starts_with(char::is_numeric) {
                true => !goes_on(Box::new(before.chars().rev())) && !is_negated,
                false => !(written.starts_with(is_spaced) && before.ends_with(is_spaced)),
            };
            let ending = after.chars().take_while(|&letter| is_spaced(letter)).count();
            let ends = match written.ends_with(char::is_numeric) {
                true => !goes_on(Box::new(after.chars())),
                false => !written.ends_with(is_spaced) || ending <= if may_inflect { LONGEST_ENDING } else { 0 },
            };
            starts && ends
        };
        let found = self.text.match_indices(written).map(|(at, _)| at..at + written.len());
        if written.trim().is_empty() { Vec::new() } else { found.filter(is_whole).collect() }
    }

    /// What a slot over the plan's variables writes.
    fn write(&self, slot: &str) -> Option<String> {
        let (mut expression, variables) = (Expression::parse(slot).ok()?, self.facts.variables());
        let fact = expression.formed_name().and_then(|name| variables.get(name));
        if let Some(form) = fact.and_then(|&it| self.reader.file.columns.get(&self.facts.all[it].key)?.form.as_ref()) {
            expression = expression.with_form(form).ok()?;
        }
        expression.write(&self.facts.values(&expression, &variables), &self.reader.locale)
    }

    /// The slots that could write the plan's values, with their conditions. Those of the rules come first.
    fn slots(&self) -> IndexMap<String, Vec<String>> {
        let mut slots = IndexMap::<String, Vec<String>>::new();
        for it in self.uses.iter().filter(|it| it.holds) {
            for slot in it.known.slots.iter().map(|slot| it.over_variables(slot, self.facts)) {
                let held = slots.get(&slot);
                if held.is_some_and(Vec::is_empty) {
                    continue;
                }
                let (read, mut tests) = (names(&slot), it.tests(self.facts));
                tests.retain(|test| {
                    names(test).iter().all(|name| read.contains(name)) && held.is_none_or(|it| it.contains(test))
                });
                slots.insert(slot, tests);
            }
        }
        for fact in self.facts.all.iter().filter(|fact| !fact.is_context && fact.value.kind() != Some(Kind::Flag)) {
            let forms = usual_forms(&fact.value).iter().filter(|_| !fact.is_computed);
            let own = Some(fact.variable.clone()).filter(|_| !fact.is_computed || fact.is_owed);
            for slot in own.into_iter().chain(forms.map(|form| format!("{}|{form}", fact.variable))) {
                slots.entry(slot).or_default();
            }
        }
        slots
    }

    /// Whether the rules say a column in words of their own, and never copy it.
    fn is_only_worded(&self, key: &str) -> bool {
        let wordings = || self.reader.wordings.iter();
        wordings().any(|it| it.says.iter().any(|name| name == key))
            && !wordings()
                .flat_map(|it| &it.slots)
                .any(|slot| slot.contains(key) && names(slot).iter().any(|it| it == key))
    }

    fn candidates(&self) -> Vec<Mention> {
        let is_english = self.reader.file.language.as_ref().is_none_or(|tag| tag.starts_with("en"));
        let around: &[&str] =
            if is_english { &["cap", "a", "a|cap", "possessive", "cap|possessive"] } else { &["cap"] };
        let (variables, mut found) = (self.facts.variables(), Vec::new());
        for (slot, tests) in self.slots() {
            let facts = Vec::from_iter(names(&slot).iter().filter_map(|name| variables.get(name).copied()));
            let keys = || facts.iter().map(|&fact| &self.facts.all[fact].key);
            let Some(plain) = self.write(&slot).filter(|_| !facts.is_empty()) else { continue };
            let is_literal = keys().all(|key| self.is_only_worded(key));
            let may_inflect = keys().any(|key| self.reader.wordings.iter().any(|it| it.inflects.contains(key)));
            let is_present = !self.places(&plain, true).is_empty();
            let wrapped =
                around.iter().filter(|&&it| is_present || it == "cap").map(|filters| filtered(&slot, filters));
            for slot in [slot.clone()].into_iter().chain(wrapped) {
                let Some(written) = self.write(&slot) else { continue };
                let written = match self.reader.writes_forms {
                    true if !self.text.contains(&written) => written.replace(' ', "_"),
                    false if is_literal => written.replace('_', " "),
                    _ => written,
                };
                let mention = |bytes| Mention {
                    bytes,
                    slot: (!is_literal).then(|| slot.clone()),
                    facts: facts.clone(),
                    tests: tests.clone(),
                };
                found.extend(self.places(&written, may_inflect).into_iter().map(mention));
            }
        }
        // "One" inflects in many languages, as in "einer Woche", so it stays a literal word.
        for (at, fact) in
            self.facts.all.iter().enumerate().filter(|(_, it)| it.is_owed && it.value.to_f64() == Some(1.0))
        {
            let places =
                self.write(&format!("{}|words('f')", fact.variable)).map(|word| self.places(&word, !is_english));
            found.extend(places.into_iter().flatten().take(1).map(|bytes| Mention {
                bytes,
                slot: None,
                facts: vec![at],
                tests: Vec::new(),
            }));
        }
        found
    }

    /// The values that the columns have in other plans, each with its column.
    fn other_values(&self, others: &[&Example]) -> IndexSet<(String, String)> {
        let declared =
            self.reader.file.columns.iter().flat_map(|(key, it)| it.values.iter().map(move |it| (key.clone(), it)));
        let nodes =
            others.iter().flat_map(|it| it.plan.descendants()).filter(|it| it.kind == sentplan_tree::Kind::Value);
        let seen = nodes.filter_map(|node| Some((column_name(node.key.as_ref()?), &node.label)));
        let is_text =
            |key: &String| self.reader.file.columns.get(key).and_then(|it| it.kind).is_none_or(|it| it == Kind::Text);
        let values = declared.chain(seen).filter(|(key, value)| is_text(key) && value.contains(char::is_alphabetic));
        values.map(|(key, value)| (key, value.replace('_', " "))).collect()
    }

    /// Fills in `mentions`, longest first. Returns the values of other plans that the text has.
    pub fn find_mentions(&mut self, others: &[&Example]) -> Vec<String> {
        let (mut candidates, other_values) = (self.candidates(), self.other_values(others));
        // "Very" in another value, such as "very bad", would make another value of "good" too.
        let modifiers: HashSet<_> = (other_values.iter().filter_map(|(_, value)| value.split_once(' ')))
            .filter(|(first, rest)| {
                first.starts_with(char::is_lowercase) && other_values.iter().any(|it| it.1 == *rest)
            })
            .map(|(first, _)| format!("{first} "))
            .collect();
        candidates.retain(|it| !modifiers.iter().any(|word| self.text[..it.bytes.start].ends_with(word)));
        let mut strangers = Vec::new();
        for (key, value) in &other_values {
            let is_plain_word = || {
                words(value).all(|word| {
                    self.reader.wordings.iter().any(|it| it.says.is_empty() && it.words().any(|it| *it == word))
                })
            };
            for bytes in self.places(value, false) {
                if candidates.iter().any(|it| it.bytes.start <= bytes.start && bytes.end <= it.bytes.end) {
                    continue;
                }
                let count = candidates.len();
                candidates.retain(|it| it.bytes.end <= bytes.start || bytes.end <= it.bytes.start);
                let is_absent = self.facts.all.iter().all(|fact| fact.key != *key);
                if (candidates.len() < count || is_absent || value.starts_with(char::is_uppercase)) && !is_plain_word()
                {
                    strangers.push(value.clone());
                }
            }
        }
        candidates.sort_by_key(|it| Reverse(it.bytes.len()));
        let mut places = IndexMap::<Range<usize>, Vec<Mention>>::new();
        for candidate in candidates {
            let is_apart = |held: &Range<usize>| held.end <= candidate.bytes.start || candidate.bytes.end <= held.start;
            if places.contains_key(&candidate.bytes) || places.keys().all(is_apart) {
                places.entry(candidate.bytes.clone()).or_default().push(candidate);
            }
        }
        places.sort_by(|a, _, b, _| a.start.cmp(&b.start));
        self.choose(places.into_values().collect());
        strangers
    }

    /// Where several facts are written alike, takes one that is not said yet, and among those the one that the words around
    /// it suggest. The wording then only carries over to plans in which they are equal too, as the choice may be wrong.
    fn choose(&mut self, places: Vec<Vec<Mention>>) {
        self.mentions = places.iter().map(|rivals| rivals[0].clone()).collect();
        let is_clear = |rivals: &[Mention]| rivals.iter().all(|it| it.facts == rivals[0].facts);
        let mut said: HashSet<usize> =
            places.iter().filter(|it| is_clear(it)).flat_map(|it| it[0].facts.clone()).collect();
        for (at, rivals) in places.iter().enumerate().filter(|(_, rivals)| !is_clear(rivals)) {
            let merit = |it: &&Mention| {
                let is_new = |owed: bool| {
                    it.facts.iter().any(|fact| !said.contains(fact) && (self.facts.all[*fact].is_owed || !owed))
                };
                (is_new(true), self.fit(at, it.facts[0], None), is_new(false))
            };
            let Some(mut best) = rivals.iter().rev().max_by_key(merit).cloned() else { continue };
            let chosen = &self.facts.all[best.facts[0]];
            let twins = rivals.iter().map(|it| &self.facts.all[it.facts[0]]);
            let twins = twins.filter(|it| it.value == chosen.value && it.is_owed && it.variable != chosen.variable);
            if self.fit(at, best.facts[0], None) == 0 {
                best.tests.extend(twins.map(|twin| format!("{} == {}", chosen.variable, twin.variable)));
            }
            said.extend(&best.facts);
            self.mentions[at] = best;
        }
    }

    /// The stretches of the text between the mentions.
    pub fn own_runs(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.mentions.iter().map(|it| it.bytes.end));
        starts
            .zip(self.mentions.iter().map(|it| it.bytes.start).chain([self.text.len()]))
            .map(|(start, end)| start..end)
    }

    pub fn segments(&self) -> Vec<Segment> {
        let (mut segments, mut start) = (Vec::new(), 0);
        for (bytes, slot) in self.mentions.iter().filter_map(|it| Some((&it.bytes, it.slot.clone()?))) {
            // A logical form quotes a name with spaces, and a slot brings its own quotes.
            let is_quoted = self.reader.writes_forms
                && self.text[start..bytes.start].ends_with('"')
                && self.text[bytes.end..].starts_with('"');
            segments.extend([
                Segment::Words(self.text[start..bytes.start - usize::from(is_quoted)].to_owned()),
                Segment::Slot(slot),
            ]);
            start = bytes.end + usize::from(is_quoted);
        }
        segments.push(Segment::Words(self.text[start..].to_owned()));
        segments
    }
}
