//! What the rules of a file are for. A file does not declare which of its rules are sentences, so their wordings tell.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexSet;
use sentplan_rules::source::{is_grammatical, names};
use sentplan_rules::{Kind, Locale, RuleFile, START, Segment};

use super::{Line, Lines, Side};

/// What stands at a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A sentence, a line, or a part of a nested plan. It is reviewed by itself.
    Unit,
    /// Words that agree with a value or refer to it, such as "er", "sie" and "es". They go with their sentence.
    Agreement,
    /// A choice of words inside a sentence, such as "rose" or "fell". Each makes another sentence.
    Choice,
}

/// The rules of one file, with their roles.
pub struct Roles {
    pub lines: Lines,
    pub locale: Locale,
    /// The rules whose every wording is empty, or ends as a sentence or a line does, or starts a line.
    closed: HashSet<String>,
    /// The rules that use themselves.
    recursive: HashSet<String>,
    /// The rules that only agree or refer.
    agreeing: HashSet<String>,
    /// The columns and labels that each rule can say.
    said: HashMap<String, BTreeSet<String>>,
    /// `Text` and the rules that stand as units somewhere below it.
    pub units: IndexSet<String>,
}

pub fn ends_sentence(words: &str) -> bool {
    let words = words.trim_end_matches([' ', '"', '”', '»', '“', '\'', '’', ')', '*']);
    words.ends_with(['.', '!', '?', '…', '。', '！', '？', '؟', '।', '\n'])
}

fn is_blank(segment: &Segment) -> bool {
    matches!(segment, Segment::Words(words) if words.trim_matches(' ').is_empty())
}

fn starts_line(segment: &Segment) -> bool {
    matches!(segment, Segment::Words(words) if words.trim_start_matches(' ').starts_with('\n'))
}

/// Whether a pattern matches any value, as `x` does, or one value, as `"good"` does.
fn matches_one_value(line: &Line) -> bool {
    line.head.plan.as_ref().is_some_and(|plan| !plan.contains(['(', '[', '{']))
}

impl Roles {
    pub fn new(side: Side, file: &RuleFile) -> Self {
        let locale = Locale::new(file.language.as_deref()).unwrap_or_default();
        let (closed, recursive, agreeing, said, units) = Default::default();
        let mut roles = Self { lines: Line::all(side, file), locale, closed, recursive, agreeing, said, units };
        let used: HashMap<&str, IndexSet<&str>> = (roles.lines.iter())
            .map(|(rule, lines)| (&**rule, lines.iter().flat_map(Line::sites).map(|(_, site)| site).collect()))
            .collect();
        let own: HashMap<&str, BTreeSet<String>> =
            roles.lines.iter().map(|(rule, lines)| (&**rule, lines.iter().flat_map(own_columns).collect())).collect();
        for (&rule, sites) in &used {
            let (mut below, mut next) = (sites.clone(), 0);
            while let Some(&site) = below.get_index(next) {
                below.extend(used.get(site).into_iter().flatten());
                next += 1;
            }
            roles.recursive.extend(below.contains(rule).then(|| rule.to_owned()));
            let said = below.iter().chain([&rule]).filter_map(|it| own.get(it)).flatten();
            roles.said.insert(rule.to_owned(), said.cloned().collect());
        }
        roles.closed = roles.largest_set(|lines, closed| lines.iter().all(|line| closes(line, closed)));
        let copied: HashSet<String> = roles.lines.values().flatten().flat_map(Line::slots).flat_map(names).collect();
        let is_noun = |name: &String| {
            copied.contains(name) && file.columns.get(name).is_some_and(|it| it.kind == Some(Kind::Text))
        };
        roles.agreeing = roles.largest_set(|lines, agreeing| only_agrees(lines, agreeing, is_noun));
        roles.agreeing.remove(START);
        roles.units = roles.find_units();
        roles
    }

    /// The most rules that pass a test, which may ask whether others are among them.
    fn largest_set(&self, passes: impl Fn(&[Line], &HashSet<String>) -> bool) -> HashSet<String> {
        let mut set: HashSet<String> = self.lines.keys().cloned().collect();
        loop {
            let kept: HashSet<_> = set.iter().filter(|rule| passes(self.of(rule), &set)).cloned().collect();
            if kept.len() == set.len() {
                return set;
            }
            set = kept;
        }
    }

    /// The wordings of a rule.
    pub fn of(&self, rule: &str) -> &[Line] {
        self.lines.get(rule).map_or(&[], Vec::as_slice)
    }

    pub fn is_closed(&self, rule: &str) -> bool {
        self.closed.contains(rule)
    }

    /// The rules that only agree with a value or refer to it.
    pub fn agreeing(&self) -> impl Iterator<Item = &str> {
        self.lines.keys().filter(|rule| self.agreeing.contains(*rule)).map(String::as_str)
    }

    /// Whether a rule's wordings match parts of a nested plan.
    pub fn has_patterns(&self, rule: &str) -> bool {
        self.of(rule).iter().any(|line| line.head.plan.is_some())
    }

    /// The columns that a rule can say.
    pub fn said_by_rule(&self, rule: &str) -> BTreeSet<String> {
        self.said.get(rule).cloned().unwrap_or_default()
    }

    /// The columns that a line can say.
    pub fn said_by(&self, line: &Line) -> BTreeSet<String> {
        own_columns(line).chain(line.sites().flat_map(|(_, rule)| self.said_by_rule(rule))).collect()
    }

    /// The role of the site at this position.
    pub fn role(&self, line: &Line, site: usize) -> Role {
        let Segment::Site { rule, argument, filters } = &line.segments[site] else { return Role::Agreement };
        if self.agreeing.contains(rule) && !self.recursive.contains(rule) {
            Role::Agreement
        } else if argument.is_some()
            || self.recursive.contains(rule)
            || !self.of(rule).iter().all(|it| line.can_take(it))
        {
            Role::Unit
        } else if filters.as_ref().is_some_and(|filters| filters != "cap") {
            // The filters work on the text of the whole rule, so no wording can be put in its place.
            Role::Agreement
        } else if (self.units.is_empty() || self.units.contains(&line.rule)) && self.stands_alone(line, site, rule) {
            Role::Unit
        } else {
            Role::Choice
        }
    }

    /// Whether a sentence or a line starts and ends with this site.
    fn stands_alone(&self, line: &Line, site: usize, rule: &str) -> bool {
        let opens_line = |line: &Line| line.segments.first().is_none_or(starts_line);
        let starts = match line.segments[..site].iter().rfind(|it| !is_blank(it)) {
            None => true,
            Some(Segment::Words(words)) => ends_sentence(words),
            Some(Segment::Site { rule, .. }) => self.is_closed(rule),
            Some(Segment::Slot(_)) => false,
        };
        let ends =
            self.is_closed(rule) || line.segments[site + 1..].iter().find(|it| !is_blank(it)).is_none_or(starts_line);
        let has_words = self.of(rule).iter().any(|line| !line.segments.is_empty());
        (starts && ends) || (has_words && self.of(rule).iter().all(opens_line))
    }

    /// The position and the rule of the first choice that is still open.
    pub fn first_choice<'a>(&self, line: &'a Line) -> Option<(usize, &'a str)> {
        line.sites().find(|&(at, _)| self.role(line, at) == Role::Choice)
    }

    /// Whether a line only joins units, and so has nothing to review. An empty wording is a frame too.
    pub fn is_frame(&self, line: &Line) -> bool {
        !line.has_words() && line.sites().all(|(at, _)| self.role(line, at) == Role::Unit)
    }

    /// The sentence whose columns are most like these.
    pub fn closest(&self, columns: &BTreeSet<String>) -> Option<&Line> {
        let lines = self.unit_lines().filter(|line| !self.is_frame(line));
        let scored = lines.rev().map(|line| (line, overlap(columns, &self.said_by(line)))).filter(|it| it.1 > 0.0);
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(line, _)| line)
    }

    /// The wordings of all the rules that stand as units.
    pub fn unit_lines(&self) -> impl DoubleEndedIterator<Item = &Line> {
        self.units.iter().flat_map(|rule| self.of(rule))
    }

    /// The column that a rule writes, if its wordings are nothing but forms of that column.
    pub fn form_of(&self, rule: &str) -> Option<&String> {
        self.said.get(rule)?.first().filter(|_| are_forms(self.of(rule)))
    }

    /// The column that a rule stands for, in its forms or by a pronoun.
    pub fn column_of(&self, rule: &str) -> Option<&String> {
        let is_copied = self.agreeing.contains(rule) && self.of(rule).iter().any(|line| line.slots().next().is_some());
        self.said.get(rule).filter(|said| is_copied && said.len() == 1)?.first()
    }

    /// A line's words, with a plain slot for each site that stands for a column.
    pub fn plain(&self, line: &Line) -> String {
        let plain = |segment: &Segment| match segment {
            Segment::Site { rule, argument: None, .. } => self.column_of(rule).map(|column| format!("{{{column}}}")),
            _ => None,
        };
        line.segments.iter().map(|segment| plain(segment).unwrap_or_else(|| segment.to_string())).collect()
    }

    fn find_units(&self) -> IndexSet<String> {
        let mut reached = IndexSet::from([(START, true)]);
        let mut next = 0;
        while let Some(&(rule, is_unit)) = reached.get_index(next) {
            for line in self.of(rule) {
                let stands = |site: &str| is_unit || self.has_patterns(site) || self.recursive.contains(site);
                reached
                    .extend(line.sites().map(|(at, site)| (site, self.role(line, at) == Role::Unit && stands(site))));
            }
            next += 1;
        }
        reached
            .into_iter()
            .filter(|&(rule, is_unit)| is_unit && self.lines.contains_key(rule))
            .map(|it| it.0.to_owned())
            .collect()
    }
}

/// The share of two sets' columns that both have.
pub fn overlap(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f64 {
    a.intersection(b).count() as f64 / a.union(b).count().max(1) as f64
}

fn own_columns(line: &Line) -> impl Iterator<Item = String> {
    line.slots().flat_map(names).chain(line.head.says.iter().cloned())
}

fn closes(line: &Line, closed: &HashSet<String>) -> bool {
    line.segments.first().is_some_and(starts_line)
        || match line.segments.iter().rfind(|it| !is_blank(it)) {
            None => true,
            Some(Segment::Words(words)) => ends_sentence(words),
            Some(Segment::Site { rule, .. }) => closed.contains(rule),
            Some(Segment::Slot(_)) => false,
        }
}

/// Whether each wording is one slot, and all are of the same column.
fn are_forms(lines: &[Line]) -> bool {
    let column = |line: &Line| match &line.segments[..] {
        [Segment::Slot(slot)] if line.head.plan.is_none() && line.head.says.is_empty() => Some(names(slot)),
        _ => None,
    };
    let first = lines.first().and_then(column).filter(|names| names.len() == 1);
    first.is_some() && lines.iter().all(|line| column(line) == first)
}

/// Whether a rule names one value in its several ways, or grammar alone chooses among its wordings. Single words that go by
/// which noun a column holds, as "er", "sie" and "es" may, count as grammar.
fn only_agrees(lines: &[Line], agreeing: &HashSet<String>, is_noun: impl Fn(&String) -> bool) -> bool {
    let is_leaf = |line: &Line| line.sites().all(|(_, rule)| agreeing.contains(rule));
    let is_short = |line: &Line| line.head.plan.is_none() && !ends_sentence(&line.head.say);
    let is_word = |line: &Line| own_columns(line).next().is_none() && !line.head.say.trim().contains(' ');
    let tests = Vec::from_iter(lines.iter().flat_map(Line::clauses));
    let is_about_nouns = |test: &&str| !test.ends_with("given") && names(test).iter().all(&is_noun);
    let inflects = match lines.iter().all(is_word) {
        true => {
            tests.iter().any(|test| is_grammatical(test) || test.ends_with("= 1") && !test.ends_with(">= 1"))
                || tests.iter().all(is_about_nouns)
        }
        false => tests.iter().all(|test| is_grammatical(test)),
    };
    let inflects = inflects && !tests.is_empty() && lines.iter().all(is_short);
    !lines.is_empty()
        && lines.iter().all(is_leaf)
        && (inflects || are_forms(lines) || lines.iter().all(matches_one_value))
}
