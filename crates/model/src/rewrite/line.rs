//! A wording with some of its choices spelled out.

use indexmap::IndexMap;
use sentplan_rules::source::clauses;
use sentplan_rules::{RuleFile, RuleId, Segment, Wording, fill_site, segments};

use super::Roles;

/// Which of a model's two files something comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    User,
    Learned,
}

/// The rules of a file, in which a wording may have been replaced by several lines.
pub type Lines = IndexMap<String, Vec<Line>>;

/// A wording in which some sites have been replaced by one of their rule's wordings: `{company} {Moved}.` may become
/// `{company} rose {change}%.`, with the condition of "rose". It keeps the names of the file that it comes from.
#[derive(Clone, Debug)]
pub struct Line {
    pub side: Side,
    /// The rule of the wording that it started from.
    pub rule: String,
    /// The id of that wording.
    pub root: RuleId,
    /// The wordings that were put in, from left to right, each with the position in `segments` where it starts.
    pub choices: Vec<(usize, RuleId)>,
    pub segments: Vec<Segment>,
    /// All but the words, which are in `segments`.
    pub head: Wording,
}

impl Line {
    pub fn new(side: Side, rule: &str, wording: &Wording) -> Self {
        // A file that reaches this has been checked, so its wordings can be read.
        let segments = segments(&wording.say).unwrap_or_default();
        Self { side, rule: rule.to_owned(), root: wording.id(), choices: Vec::new(), segments, head: wording.clone() }
    }

    pub fn all(side: Side, file: &RuleFile) -> Lines {
        let lines = |rule: &str, wordings: &[Wording]| wordings.iter().map(|it| Self::new(side, rule, it)).collect();
        file.rules.iter().map(|(rule, wordings)| (rule.clone(), lines(rule, wordings))).collect()
    }

    pub fn say(&self) -> String {
        self.segments.iter().map(Segment::to_string).collect()
    }

    /// The line for people: its pattern, or else its rule's name, and its words.
    pub fn template(&self) -> String {
        format!("{} -> {}", self.head.plan.as_ref().unwrap_or(&self.rule), self.say())
    }

    pub fn wording(&self) -> Wording {
        if self.choices.is_empty() { self.head.clone() } else { Wording { say: self.say(), ..self.head.clone() } }
    }

    /// The position and the rule of each site.
    pub fn sites(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.segments.iter().enumerate().filter_map(|(at, segment)| match segment {
            Segment::Site { rule, .. } => Some((at, &**rule)),
            _ => None,
        })
    }

    pub fn slots(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().filter_map(|segment| if let Segment::Slot(slot) = segment { Some(&**slot) } else { None })
    }

    pub fn clauses(&self) -> Vec<&str> {
        clauses(self.head.when.as_deref())
    }

    /// Whether it has a slot or a word of its own.
    pub fn has_words(&self) -> bool {
        self.segments.iter().any(|segment| match segment {
            Segment::Words(words) => words.contains(char::is_alphanumeric),
            segment => matches!(segment, Segment::Slot(_)),
        })
    }

    /// Whether a wording at the same place can be put into this line, because one pattern can stand for both of theirs.
    pub fn can_take(&self, filler: &Self) -> bool {
        let is_open = |plan: &str| {
            node_pattern(plan)
                .is_some_and(|(_, children)| children.ends_with("...") && !children.contains(['(', '[', '{']))
        };
        filler
            .head
            .plan
            .as_deref()
            .is_none_or(|plan| is_open(plan) && self.head.plan.as_deref().is_none_or(|own| node_pattern(own).is_some()))
    }

    /// Whether some node can match both lines' patterns.
    pub fn fits(&self, filler: &Self) -> bool {
        let labels = [self, filler].map(|line| line.head.plan.as_deref().and_then(node_pattern).map_or("_", |it| it.0));
        labels.contains(&"_") || labels[0] == labels[1]
    }

    /// The line with a site replaced. That site has no argument, and no filter but `cap`. Segments before it keep their
    /// positions.
    pub fn inline(&self, site: usize, filler: &Self, roles: &Roles) -> Self {
        let mut line = self.clone();
        let is_inner = !roles.units.contains(&self.rule);
        let count = fill_site(&mut line.segments, site, filler.segments.clone(), is_inner, &roles.locale);
        let later = line.choices.split_off(line.choices.partition_point(|&(at, _)| at <= site));
        line.choices.push((site, filler.root));
        line.choices.extend(filler.choices.iter().map(|&(at, id)| (site + at, id)));
        line.choices.extend(later.into_iter().map(|(at, id)| (at + count - 1, id)));
        line.head.plan = both_patterns(line.head.plan.take(), filler.head.plan.as_deref());
        line.head.take_in(&filler.head);
        line
    }
}

/// The label and the children of a pattern such as `price(place, ...)`.
fn node_pattern(pattern: &str) -> Option<(&str, &str)> {
    pattern.trim().strip_suffix(')')?.split_once('(').filter(|(label, _)| !label.contains(['[', '{', '@']))
}

/// `sail(ship, ...)` for `_(ship, ...)` and `sail(...)`.
fn both_patterns(outer: Option<String>, inner: Option<&str>) -> Option<String> {
    let Some(((label, own), (inner_label, more))) =
        outer.as_deref().and_then(node_pattern).zip(inner.and_then(node_pattern))
    else {
        return outer.or(inner.map(str::to_owned));
    };
    let held = Vec::from_iter(own.split(',').map(str::trim));
    let new = more.split(',').map(str::trim).filter(|child| *child != "..." && !held.contains(child));
    let children = String::from_iter(new.map(|child| format!("{child}, "))) + own;
    Some(format!("{}({children})", if label == "_" { inner_label } else { label }))
}
