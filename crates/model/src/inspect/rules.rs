//! Listing, searching and exporting the wordings of both files.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use sentplan_rules::source::{names, pattern_labels};
use sentplan_rules::{RuleId, Segment, Wording, column_name};
use serde_json::{Value, json};

use crate::corrections::List;
use crate::rewrite::{Line, Pattern, Side, Term, terms, words};
use crate::{Correction, CorrectionId, Model, StoredCorrection};

/// Which wordings are wanted. The default is all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleQuery {
    /// Only those that say or match this column, label or key.
    pub label: Option<String>,
    /// Only those that write these words in a row, in any case.
    pub words: Option<String>,
    /// Only these.
    pub ids: Option<Vec<RuleId>>,
}

/// A wording, as people see it.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleReport {
    /// Its id.
    pub id: RuleId,
    /// The name of its rule.
    pub rule: String,
    /// It, as its file has it, with its doubt and its examples.
    pub wording: Wording,
    /// Its pattern, or else its rule's name, and its words: `Moved -> rose {change}%`.
    pub template: String,
    /// The tests that must hold for it to apply.
    pub conditions: Vec<String>,
    /// The columns that it says, and the labels and keys that it matches.
    pub labels: Vec<String>,
    /// Where it comes from.
    pub origin: RuleOrigin,
    /// Its share of its rule's weights, before corrections.
    pub probability: f64,
    /// The corrections that ban it.
    pub banned_by: Vec<CorrectionId>,
    /// The corrections that prefer it.
    pub preferred_by: Vec<CorrectionId>,
}

/// Where a wording comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleOrigin {
    /// Examples have it.
    Learned,
    /// It is a variant of a learned wording, for back-off.
    Implied,
    /// It is among the user's rules. A correction may have brought it.
    User(Option<CorrectionId>),
}

fn labels(line: &Line) -> IndexSet<String> {
    let matched = line.head.plan.iter().flat_map(|plan| pattern_labels(plan));
    matched.chain(line.slots().flat_map(names)).chain(line.head.says.iter().cloned()).collect()
}

impl RuleQuery {
    fn matches(&self, line: &Line) -> bool {
        let writes = |wanted: &String| {
            let wanted = Vec::from_iter(words(wanted).map(Term::Word));
            wanted.is_empty() || terms(&line.segments).windows(wanted.len()).any(|run| run == wanted)
        };
        self.ids.as_ref().is_none_or(|ids| ids.contains(&line.root))
            && self.label.as_ref().is_none_or(|it| labels(line).iter().any(|own| own == it || *own == column_name(it)))
            && self.words.as_ref().is_none_or(writes)
    }
}

impl Model {
    /// The wordings of both files, each once. Those that most examples have come first.
    pub fn rules(&self, query: &RuleQuery) -> Vec<RuleReport> {
        let patterns = |list| {
            let items =
                self.corrections().iter().flat_map(|held| held.items(list).map(|say| (held.id, Pattern::wording(say))));
            Vec::from_iter(items)
        };
        let (bans, preferences) = (patterns(List::Wordings), patterns(List::Preferred));
        let (mut reports, mut totals) = (IndexMap::<RuleId, RuleReport>::new(), HashMap::new());
        for line in self.lines().filter(|line| query.matches(line)) {
            let roles = self.roles(line.side);
            let total = totals.entry((line.side, &line.rule));
            let total: &mut f64 = total.or_insert_with(|| roles.of(&line.rule).iter().map(|it| it.head.weight).sum());
            let applying = |all: &[(CorrectionId, Pattern)]| {
                all.iter().filter(|it| it.1.is_in(roles, line)).map(|it| it.0).collect()
            };
            let report = reports.entry(line.root).or_insert_with(|| RuleReport {
                id: line.root,
                rule: line.rule.clone(),
                wording: line.head.clone(),
                template: line.template(),
                conditions: line.clauses().into_iter().map(str::to_owned).collect(),
                labels: labels(line).into_iter().collect(),
                origin: self.origin(line),
                probability: line.head.weight / *total,
                banned_by: applying(&bans),
                preferred_by: applying(&preferences),
            });
            report.wording.examples.extend(&line.head.examples);
            report.wording.examples.sort_unstable();
            report.wording.examples.dedup();
        }
        reports.sort_by_cached_key(|_, report| Reverse(report.wording.examples.len()));
        reports.into_values().collect()
    }

    fn origin(&self, line: &Line) -> RuleOrigin {
        let id = line.root.to_string();
        let brought = |held: &&StoredCorrection| held.entries.iter().any(|it| it.list == line.rule && it.item == id);
        match line.head.back_off {
            Some(_) => RuleOrigin::Implied,
            None if line.side == Side::Learned || line.head.doubt.is_some() => RuleOrigin::Learned,
            None => RuleOrigin::User(self.corrections().iter().find(brought).map(|held| held.id)),
        }
    }

    /// The wordings and the corrections, for other tools to read.
    pub fn export_json(&self) -> Value {
        json!({
            "version": 2,
            "dialect": format!("{:?}", self.dialect()).to_lowercase(),
            "rules": Vec::from_iter(self.rules(&RuleQuery::default()).iter().map(rule_json)),
            "corrections": Vec::from_iter(self.corrections().iter().map(correction_json)),
        })
    }
}

fn rule_json(report: &RuleReport) -> Value {
    let RuleReport { id, rule, wording, template, conditions, labels, probability, .. } = report;
    let origin = match report.origin {
        RuleOrigin::Learned => "learned",
        RuleOrigin::Implied => "implied",
        RuleOrigin::User(_) => "correction",
    };
    let segment = |segment| match segment {
        Segment::Words(words) => json!({"type": "words", "text": words}),
        Segment::Slot(expression) => json!({"type": "slot", "expression": expression}),
        Segment::Site { rule, argument, filters } => {
            json!({"type": "site", "rule": rule, "argument": argument, "filters": filters})
        }
    };
    let is_banned = !report.banned_by.is_empty();
    json!({
        "id": id.to_string(), "rule": rule, "template": template, "conditions": conditions, "labels": labels,
        "origin": origin, "probability": probability, "example_ids": wording.examples, "doubt": wording.doubt,
        "banned": is_banned, "preferred": !is_banned && !report.preferred_by.is_empty(),
        "plan": wording.plan, "says": wording.says,
        "logical_form": Vec::from_iter(Line::new(Side::Learned, rule, wording).segments.into_iter().map(segment)),
    })
}

fn correction_json(StoredCorrection { id, correction, template, .. }: &StoredCorrection) -> Value {
    let id = id.0;
    match correction {
        Correction::BanRule(rule) => json!({"id": id, "ban_rule": rule.to_string(), "template": template}),
        Correction::PreferRule(rule) => json!({"id": id, "prefer_rule": rule.to_string(), "template": template}),
        Correction::BanPhrase(phrase) => json!({"id": id, "ban_phrase": phrase}),
        Correction::Approve(it) | Correction::Reject(it) => {
            let verdict = if matches!(correction, Correction::Approve(_)) { "approve" } else { "reject" };
            json!({"id": id, verdict: {"pattern": it.pattern, "when": it.when, "example": it.example}})
        }
        Correction::Say(it) | Correction::SayOnly(it) => {
            let kind = if matches!(correction, Correction::Say(_)) { "say" } else { "say_only" };
            json!({"id": id, kind: {"plan": it.plan.to_string(), "context": it.context, "text": it.text}})
        }
    }
}
