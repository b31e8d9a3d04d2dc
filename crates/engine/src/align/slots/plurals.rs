//! English nouns that agree with the count before them: "1 owner", "2 owners".

use std::ops::Range;

use sentplan_rules::Wording;

use super::Slots;
use super::endings::rest_of_word;
use super::places::Place;
use super::search::Search;
use crate::align::{Slot, rule_name, unused};
use crate::corpus::Filter;

/// The doubt of a singular that only the library knows. The word could be a verb, as in "route 5 leaves".
const UNSEEN: f64 = 0.2;

impl Slots {
    /// For each place of the number `value`, the slot of the noun after it, if the examples do not gainsay its agreement.
    pub(super) fn count_nouns(
        &mut self,
        search: &Search,
        value: &str,
        count: &str,
        places: &[&Place],
        all: &[Vec<Place>],
    ) -> Vec<Option<(Slot, Range<usize>)>> {
        let (corpus, locale) = (search.corpus, &search.corpus.locale);
        let is_one = corpus.formula(format!("{count} == 1"));
        let (singularize, pluralize) = (Filter::new("singularize"), Filter::new("pluralize"));
        let noun = |place: &&Place| {
            let (row, bytes) = (corpus.row(place.sighting.row), &place.sighting.bytes);
            let text = search.texts[row.entry].text;
            let is_label =
                text[..bytes.start].split_whitespace().next_back().is_some_and(|it| it.starts_with(char::is_uppercase));
            let word = text[bytes.end..].starts_with(' ').then(|| rest_of_word(text, bytes.end + 1))?;
            let is_value = all[row.entry].iter().any(|other| other.sighting.bytes.contains(&(bytes.end + 1)));
            let is_noun = !is_value
                && word.len() > 3
                && word.bytes().all(|letter| letter.is_ascii_lowercase())
                && !text[bytes.end + 1 + word.len()..].starts_with(['\'', '-']);
            is_noun.then_some((
                word,
                is_one.as_ref()?.holds(row, locale),
                is_label,
                bytes.end + 1..bytes.end + 1 + word.len(),
            ))
        };
        let nouns: Vec<_> = places.iter().map(noun).collect();
        let mut slots = vec![None; places.len()];
        let mut plurals: Vec<_> =
            nouns.iter().flatten().filter(|(_, is_one, ..)| !is_one).map(|(word, ..)| *word).collect();
        plurals.sort_unstable();
        plurals.dedup();
        for plural in plurals {
            let Some(singular) = singularize.on_text(plural, locale).filter(|it| it != plural) else { continue };
            let uses = || {
                nouns
                    .iter()
                    .enumerate()
                    .filter_map(|(at, it)| Some((at, it.as_ref().filter(|it| it.0 == plural || it.0 == singular)?)))
            };
            let is_seen = uses().any(|(_, (_, is_one, ..))| *is_one);
            let agrees =
                uses().all(|(_, (word, is_one, is_label, _))| *is_one == (*word == singular) && (is_seen || !is_label));
            if !agrees || pluralize.on_text(&singular, locale).as_deref() != Some(plural) {
                continue;
            }
            let name = unused(&rule_name([&singular, "or", plural]), |name| self.rules.contains_key(name));
            let reason = (!is_seen).then(|| format!("no example has {singular:?} after a count of one"));
            let one = Wording {
                when: Some(format!("{value} == 1")),
                doubt: Some(if is_seen { 0.0 } else { UNSEEN }),
                reason,
                ..Wording::new(&singular)
            };
            let other = Wording { when: Some(format!("{value} != 1")), doubt: Some(0.0), ..Wording::new(plural) };
            self.rules.insert(name.clone(), vec![other, one]);
            for (at, (.., bytes)) in uses() {
                slots[at] = Some((Slot { expression: name.clone(), ..Slot::default() }, bytes.clone()));
            }
        }
        slots
    }
}
