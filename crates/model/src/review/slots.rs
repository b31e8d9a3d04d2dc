//! Reads a pattern as a reviewer writes it: with short slot names such as `{change.magnitude}`, and with plain words where
//! the rules have words that agree.

use sentplan_rules::source::{all_of, applies, clauses, comparisons, filtered, names};
use sentplan_rules::{Kind, RuleFile, Segment, Value, Wording, segments};
use unicode_segmentation::UnicodeSegmentation;

use crate::Model;
use crate::rewrite::{Line, Role, Side};

/// Each short name of a form, with what a slot of that form has in it, and the filters to use if the rules have none.
const FORMS: [(&str, &[&str], &str); 13] = [
    ("magnitude", &["abs"], "|abs"),
    ("ordinal", &["ordinal", "nth"], "|ordinal"),
    ("thousands", &["/ 1000", "/1000"], " / 1000"),
    ("hundreds", &["/ 100", "/100"], " / 100"),
    ("number", &[""], ""),
    ("time", &["time("], "|time(\"short\")"),
    ("date", &["date("], "|date(\"long\")"),
    ("day-month", &["d MMM", "MMM d", "MMMM d", "d. MMM", "d 'de' MMM"], "|date(\"d MMMM\")"),
    ("month-year", &["\"MMMM y"], "|date(\"MMMM y\")"),
    ("month", &["\"MMMM\"", "\"LLLL\""], "|date(\"LLLL\")"),
    ("year", &["\"y\""], "|date(\"y\")"),
    ("day", &["\"d\""], "|date(\"d\")"),
    ("weekday", &["\"EEEE\""], "|date(\"EEEE\")"),
];

impl Model {
    fn file(&self, side: Side) -> &RuleFile {
        if side == Side::User { &self.0.own.file } else { self.learned() }
    }

    /// A pattern in the rule file's own notation. Where a rule chooses a column's form, it stands for the plain slot.
    pub(super) fn current_pattern(&self, pattern: &str, side: Side) -> Result<String, String> {
        let mut segments = segments(pattern).map_err(|cause| format!("the pattern cannot be read: {cause}"))?;
        for segment in &mut segments {
            if let Segment::Slot(slot) = segment {
                *slot = self.current_slot(slot, side).unwrap_or_else(|| slot.clone());
            }
        }
        if self.file(side).language.as_ref().is_none_or(|tag| tag.starts_with("en")) {
            (1..segments.len()).for_each(|at| segments.get_disjoint_mut([at - 1, at]).into_iter().for_each(absorb));
        }
        let roles = self.roles(side);
        for segment in &mut segments {
            let Segment::Slot(slot) = segment else { continue };
            let (name, filters) = slot.split_once('|').map_or((&**slot, None), |(name, filters)| (name, Some(filters)));
            let is_plain = filters.is_none_or(|filters| ["a", "cap", "a|cap", "possessive"].contains(&filters));
            if let Some(rule) =
                roles.agreeing().find(|rule| is_plain && roles.form_of(rule).is_some_and(|it| it == name))
            {
                *segment = Segment::Site { rule: rule.to_owned(), argument: None, filters: filters.map(str::to_owned) };
            }
        }
        Ok(segments.iter().map(Segment::to_string).collect())
    }

    fn current_slot(&self, slot: &str, side: Side) -> Option<String> {
        let file = self.file(side);
        let known = || self.roles(side).lines.values().flatten().flat_map(Line::slots);
        let computed = |is_it: &dyn Fn(&str) -> bool| {
            file.columns.iter().find(|(_, it)| it.value.as_deref().is_some_and(is_it)).map(|it| it.0.clone())
        };
        if known().any(|known| known == slot) {
            return None;
        } else if let Some((a, b)) = slot.split_once(" - ").filter(|(a, b)| names(a) == [*a] && names(b) == [*b]) {
            let distances = [format!("abs({a} - {b})"), format!("abs({b} - {a})")];
            return computed(&|value| distances.iter().any(|it| it == value)).or(Some(distances[0].clone()));
        }
        let (name, forms) = slot.split_once('.')?;
        let kind = file.columns.get(name).and_then(|column| column.kind);
        let forms = forms.split('.').map(|form| FORMS.iter().find(|it| it.0 == form)).collect::<Option<Vec<_>>>()?;
        if kind == Some(Kind::Text) || (kind.is_none() && forms[0].0 == "number") {
            return None;
        }
        let has_forms = |source: &str| {
            forms.iter().all(|(_, signs, _)| {
                signs.iter().any(|sign| {
                    if *sign == "abs" { applies(source, sign) } else { source.replace('\'', "\"").contains(sign) }
                })
            })
        };
        let own = file
            .columns
            .get(name)
            .and_then(|column| column.form.as_ref())
            .map(|form| format!("|{form}"))
            .unwrap_or_default();
        let is_of_column = |source: &str| has_forms(source) && names(source) == [name];
        let plain = || {
            forms.iter().fold(name.to_owned(), |slot, (.., filters)| match filters.strip_prefix('|') {
                Some(filter) => filtered(&slot, filter),
                None => slot + filters,
            })
        };
        let found =
            has_forms(&own).then(|| name.to_owned()).or_else(|| known().find(|it| is_of_column(it)).map(str::to_owned));
        let is_only_unsigned = forms.len() == 1 && forms[0].0 == "magnitude";
        Some(
            found
                .or_else(|| computed(&is_of_column))
                .unwrap_or_else(|| plain() + if is_only_unsigned { &own } else { "" }),
        )
    }

    /// A condition in which a flag is compared with "yes" or "no", however the sheet spells those.
    pub(super) fn current_condition(&self, when: &str) -> String {
        let (file, locale) = (self.whole(), &self.0.learned.roles().locale);
        let current = |test: &str| {
            let [it] = comparisons(test)[..] else { return None };
            let column = file.columns.get(it.left).filter(|column| column.kind == Some(Kind::Flag))?;
            let cell = sentplan_tree::Tree::value(it.right.strip_prefix('"')?.strip_suffix('"')?);
            Some(format!(
                "{} {} {}",
                it.left,
                it.operator,
                column.read(&cell, &file.entities, locale).ok()?.as_ref().map(Value::literal)?
            ))
        };
        all_of(clauses(Some(when)).into_iter().map(|test| current(test).unwrap_or_else(|| test.to_owned())))
            .unwrap_or_default()
    }

    /// The line with a site for each word that one of `like`'s rules of agreement has, such as "er" for `{Pronoun}`, unless
    /// it has that site already. The next word decides among such rules. A word stays if the rules have only itself before that
    /// word, as they have the polite "Sie" in "Sie bauen".
    pub(super) fn with_agreement(&self, line: Line, like: &Line) -> Line {
        let roles = self.roles(like.side);
        let agrees = |&(at, rule): &(usize, &str)| roles.role(like, at) == Role::Agreement && !roles.has_patterns(rule);
        let mut open = Vec::from_iter(like.sites().filter(agrees).map(|(_, rule)| rule));
        open.retain(|rule| line.sites().all(|(_, held)| held != *rule));
        let is_known =
            |words: String| roles.lines.values().flatten().any(|it| format!(" {}", it.head.say).contains(&words));
        let mut agreed = |word: &str, after: &str| {
            let is_it = |filler: &&Line| filler.head.say.to_lowercase() == word.to_lowercase();
            let mut fitting =
                open.iter().enumerate().filter_map(|(at, rule)| Some((at, roles.of(rule).iter().find(is_it)?)));
            let (first, next) = (fitting.clone().next()?, after.split_whitespace().next().unwrap_or_default());
            let precedes = |start: String| next.starts_with(char::is_alphabetic) && is_known(format!("{start} {next}"));
            let (at, filler) = match fitting.find(|&(at, _)| precedes(format!("{{{}}}", open[at]))) {
                None if precedes(format!(" {word}")) => return None,
                found => found.unwrap_or(first),
            };
            let filters = match [word, &filler.head.say].map(|it| it.starts_with(char::is_uppercase)) {
                [true, false] => Some("cap".to_owned()),
                [false, true] => Some("uncap".to_owned()),
                _ => None,
            };
            Some(Segment::Site { rule: open.remove(at).to_owned(), argument: None, filters })
        };
        let mut say = String::new();
        for segment in &line.segments {
            let Segment::Words(text) = segment else {
                say.push_str(&segment.to_string());
                continue;
            };
            for (at, word) in text.split_word_bound_indices() {
                let site = agreed(word, &text[at + word.len()..]);
                say.push_str(&site.unwrap_or_else(|| Segment::Words(word.into())).to_string());
            }
        }
        Line::new(line.side, &line.rule, &Wording { say, ..line.head })
    }
}

/// Moves an English article or possessive that is written beside a slot into that slot, where it fits any value.
fn absorb(pair: [&mut Segment; 2]) {
    match pair {
        [Segment::Slot(slot), Segment::Words(words)] => {
            if let Some(rest) =
                ["'s", "’s"].iter().find_map(|clitic| words.strip_prefix(clitic)).filter(|it| it.starts_with(' '))
            {
                (*slot, *words) = (filtered(slot, "possessive"), rest.to_owned());
            }
        }
        [Segment::Words(words), Segment::Slot(slot)] => {
            let Some((at, article)) = words.strip_suffix(' ').and_then(|it| it.split_word_bound_indices().next_back())
            else {
                return;
            };
            let filters = match article {
                "a" | "an" => "a",
                "A" | "An" => "a|cap",
                _ => return,
            };
            *slot = filtered(slot, filters);
            words.truncate(at);
        }
        _ => {}
    }
}
