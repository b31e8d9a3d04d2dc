//! Writing slots as the rule file has them: `{eps}`, `{company|possessive}`, `{business|a|cap}`.

use std::ops::Range;

use sentplan_rules::{Column, Kind, Omit, Wording};

use super::Slots;
use super::forms::Style;
use super::places::Place;
use super::search::{Found, Search};
use crate::align::{Slot, rule_name, unused};
use crate::corpus::Filter;

/// English words that belong to a value, by the filter that writes them: those before it, and those after it.
const ATTACHED: [(&str, &[&str], &[&str]); 2] =
    [("a", &["a ", "an ", "A ", "An "], &[]), ("possessive", &[], &["'s", "'"])];

impl Slots {
    /// The slots of the places, each with its place's position and the stretch of text that it writes.
    pub(super) fn spell(
        &mut self,
        search: &Search,
        found: &Found,
        style: &Style,
        places: &[&Place],
        all: &[Vec<Place>],
    ) -> Vec<(usize, Slot, Range<usize>)> {
        let (corpus, candidate) = (search.corpus, &found.candidate);
        let (usual_form, is_worked_out) = (&candidate.forms[style.usual], candidate.name.is_some());
        let mut value = candidate.value.clone();
        let mut declared_form = None;
        if let Some(name) = &candidate.name {
            value = unused(name, |name| corpus.columns.contains_key(name) || self.computed.contains_key(name));
            let expression =
                candidate.value.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(&candidate.value);
            let (expression, form) = (Some(expression.to_owned()), Some(usual_form.clone()));
            self.computed
                .insert(value.clone(), Column { value: expression, form, omit: Omit::Always, ..Column::default() });
            declared_form = Some(usual_form.clone());
        } else if let Some(column) = corpus.columns.get_index_of(&value).filter(|_| found.columns.len() == 1) {
            let is_own_value = candidate.cost == 0.0 || corpus.columns[column].kind != Kind::Text;
            if is_own_value && self.forms[column].is_none() {
                self.forms[column] = Some(usual_form.clone());
                let first =
                    usual_form.split('|').next().filter(|it| it.starts_with("round") || it.starts_with("significant"));
                self.usage[column].rounding =
                    first.or((usual_form == "fixed(0)").then_some("round")).map(str::to_owned);
                self.usage[column].places = places_of(usual_form).filter(|_| style.conditional.is_empty());
            }
            declared_form = self.forms[column].clone().filter(|_| is_own_value);
        }
        for column in &found.columns {
            self.usage[column.0].is_copied = true;
            self.usage[column.0].loses_first_word |= candidate.value.ends_with("after(' ')");
            self.usage[column.0].drops_sign |= !is_worked_out && usual_form.starts_with("abs");
        }

        let expression = |form: usize| match &declared_form {
            Some(declared) if *declared == candidate.forms[form] => value.clone(),
            // These filters alone would be applied to the column's form.
            Some(declared) if !declared.is_empty() && ["", "cap"].contains(&candidate.forms[form].as_str()) => {
                candidate.expression(&format!("{value}|string"), form)
            }
            _ => candidate.expression(&value, form),
        };
        let mut usual = expression(style.usual);
        if !style.conditional.is_empty() {
            let name = rule_name([corpus.name(found.columns[0]), "form"]);
            let name = unused(&name, |name| self.rules.contains_key(name));
            let wording =
                |form, when| Wording { when, doubt: Some(0.0), ..Wording::new(format!("{{{}}}", expression(form))) };
            let conditional = style.conditional.iter().map(|(form, when)| wording(*form, Some(when.clone())));
            self.rules.insert(name.clone(), conditional.chain([wording(style.usual, None)]).collect());
            usual = name;
        }

        let text_of = |place: &Place| &search.texts[corpus.row(place.sighting.row).entry];
        let form_at = |index: usize| style.own[index].unwrap_or(style.usual);
        let needs_capital = |(index, place): (usize, &&Place)| {
            let forms = style.conditional.iter().fold(1 << form_at(index), |forms, (form, _)| forms | 1 << form);
            place.sighting.capitalised & forms != 0
        };
        let needs_capital = places.iter().enumerate().any(needs_capital);
        let mut spelled: Vec<_> = (places.iter().zip(&style.own))
            .map(|(place, own)| (own.map_or_else(|| usual.clone(), expression), place.sighting.bytes.clone()))
            .collect();
        for (filter, before, after) in ATTACHED.into_iter().filter(|_| corpus.is_english()) {
            let write = Filter::new(filter);
            let attach = |(place, (_, bytes)): (&&Place, &(String, Range<usize>))| {
                let text = text_of(place).text;
                let wider = widened(text, bytes, before, after)?;
                let written = write.on_text(&text[bytes.clone()], &corpus.locale)?;
                Some((wider.clone(), written.eq_ignore_ascii_case(&text[wider])))
            };
            let attached: Vec<_> = places.iter().zip(&spelled).map(attach).collect();
            let (right, wrong): (Vec<_>, Vec<_>) = attached.iter().flatten().partition(|(_, is_right)| *is_right);
            if wrong.len() * 5 <= right.len() {
                for ((expression, bytes), (wider, _)) in
                    spelled.iter_mut().zip(attached).filter_map(|(it, new)| Some((it, new?)))
                {
                    (*expression, *bytes) = (format!("{expression}|{filter}"), wider);
                }
            }
        }
        let slot = |(index, (mut expression, bytes)): (usize, (String, Range<usize>))| {
            let (text, sighting) = (text_of(places[index]), &places[index].sighting);
            let has_article = bytes.start < sighting.bytes.start;
            let is_capital = if has_article { text.text[bytes.start..].starts_with('A') } else { needs_capital };
            if is_capital && text.starts_sentence(bytes.start) {
                expression += "|cap";
            }
            let (columns, sources) =
                if is_worked_out { (Vec::new(), found.columns.clone()) } else { (found.columns.clone(), Vec::new()) };
            let drops_sign = candidate.forms[form_at(index)].starts_with("abs") || candidate.value.starts_with("abs");
            (index, Slot { expression, columns, sources, drops_sign }, bytes)
        };
        let mut slots: Vec<_> = spelled.into_iter().enumerate().map(slot).collect();
        let count = usual_form.trim_start_matches("abs|");
        if corpus.is_english() && ["fixed", "plain", "words", "fixed(0)"].contains(&count) {
            let filters = [(usual_form.starts_with("abs|"), "|abs"), (count == "fixed(0)", "|round")];
            let filters: String =
                filters.iter().filter(|(is_needed, _)| *is_needed).map(|(_, filter)| *filter).collect();
            let nouns = self.count_nouns(
                search,
                &format!("{value}{filters}"),
                &format!("{}{filters}", candidate.value),
                places,
                all,
            );
            slots.extend(
                nouns.into_iter().enumerate().filter_map(|(at, noun)| noun.map(|(slot, bytes)| (at, slot, bytes))),
            );
        }
        slots
    }
}

/// A stretch of text with the first of these words that stands right before it or right after it.
fn widened(text: &str, bytes: &Range<usize>, before: &[&str], after: &[&str]) -> Option<Range<usize>> {
    let is_word_edge = |letter: Option<char>| !letter.is_some_and(char::is_alphanumeric);
    let starts = before.iter().filter_map(|word| text[..bytes.start].strip_suffix(word));
    let mut starts = starts.filter(|rest| is_word_edge(rest.chars().next_back())).map(|rest| rest.len()..bytes.end);
    let ends = after.iter().filter_map(|word| text[bytes.end..].strip_prefix(word));
    let is_quoted = text[..bytes.start].ends_with('\'');
    let mut ends = ends
        .filter(|rest| !is_quoted && is_word_edge(rest.chars().next()))
        .map(|rest| bytes.start..text.len() - rest.len());
    starts.next().or_else(|| ends.next())
}

/// The decimals that a form rounds to, if it is as plain as `abs|fixed(1)`.
fn places_of(form: &str) -> Option<u32> {
    let (filter, rest) = form.trim_start_matches("abs|").split_once('(')?;
    let places = rest.split_once(')')?.0.parse().ok()?;
    ["fixed", "plain", "round"].contains(&filter).then_some(places)
}
