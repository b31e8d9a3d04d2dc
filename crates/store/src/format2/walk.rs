//! Format 2 stored what a sentence says as a walk over its plan. This turns the walk into a pattern, `says` and tests.

use std::collections::HashMap;

use sentplan_rules::{Kind, RuleFile, Value, Wording, column_name};
use sentplan_tree::Tree;

use super::{Part, Sentence};
use crate::Error;

/// A node that the walk is inside.
#[derive(Default)]
struct Node {
    label: String,
    /// The patterns of the children that the walk has taken.
    children: Vec<String>,
    has_facts: bool,
}

impl Node {
    /// One that the walk has left has no other children, but for values that go unsaid. Those of an inner relation
    /// that it is still inside, `depth` nodes down, are named for the next sentence.
    fn pattern(&self, is_left: bool, depth: usize) -> String {
        let label = if self.label.is_empty() { "_".to_owned() } else { Value::text(&self.label).literal() };
        let is_plain = self.label.chars().all(|it| it.is_alphanumeric() || it == '_');
        let label = if is_plain && !self.label.is_empty() { &self.label } else { &label };
        let (children, rest) = (self.children.join(", "), if is_left || self.has_facts { "" } else { ", ..." });
        match self.has_facts {
            true if depth > 0 && !is_left => {
                format!("{label}({children}, ...rest{depth}_{})", column_name(&self.label))
            }
            true if depth > 0 => format!("{label}({children})"),
            true => format!("{label}({{{children}}})"),
            false => format!("{label}({children}{rest})"),
        }
    }
}

#[derive(Default)]
struct Walk {
    /// From the outermost. It is empty while the walk is among the columns of a row.
    open: Vec<Node>,
    /// The patterns of the nodes at the top of the plan.
    top: Vec<String>,
    /// How many values have been taken under each key, and the name of the latest.
    taken: HashMap<String, (usize, String)>,
    says: Vec<String>,
    tests: Vec<String>,
}

/// The sentence as a wording. Its slots keep the names that they have in a review.
pub(super) fn wording(sentence: &Sentence, learned: &RuleFile) -> Result<Wording, Error> {
    let mut walk = Walk::default();
    for part in &sentence.parts {
        walk.step(part, learned).ok_or_else(|| Error::damaged("an approved sentence has a step that is none"))?;
    }
    while !walk.open.is_empty() {
        walk.leave(false);
    }
    let Walk { top, says, mut tests, .. } = walk;
    let when = sentence.when.trim();
    tests.retain(|test| when.contains(" or ") || !when.split(" and ").any(|clause| clause == test));
    if !when.is_empty() {
        tests.insert(0, if tests.is_empty() || !when.contains(" or ") { when.to_owned() } else { format!("({when})") });
    }
    let plan = match &top[..] {
        [] => None,
        [only] => Some(only.clone()),
        several => Some(format!("{{{}}}", several.join(", "))),
    };
    Ok(Wording {
        plan,
        when: (!tests.is_empty()).then(|| tests.join(" and ")),
        says,
        ..Wording::new(&sentence.pattern)
    })
}

impl Walk {
    fn step(&mut self, part: &Part, learned: &RuleFile) -> Option<()> {
        match &*part.action {
            "enter" if self.open.len() < Tree::MAX_DEPTH => {
                self.open.push(Node { label: part.label.clone(), ..Node::default() });
            }
            "return" => {
                self.go_back(part.value.as_ref()?.parse().ok().filter(|&it| it <= Tree::MAX_DEPTH)?, &part.label)
            }
            "copy" | "word" | "describe" | "compare" | "refer" => self.take(part, learned)?,
            "recall" | "end" => {}
            _ => return None,
        }
        Some(())
    }

    fn leave(&mut self, is_left: bool) {
        let Some(node) = self.open.pop() else { return };
        let pattern = node.pattern(is_left, self.open.len());
        match self.open.last_mut() {
            Some(parent) => {
                parent.has_facts = true;
                parent.children.push(pattern);
            }
            None => self.top.push(pattern),
        }
    }

    /// Goes up past so many nodes, to one with this label. That may be above the node at which the sentence started.
    fn go_back(&mut self, levels: usize, label: &str) {
        (0..levels).for_each(|_| self.leave(true));
        if self.open.is_empty() && !label.is_empty() {
            let children = std::mem::take(&mut self.top);
            self.open.push(Node { label: label.to_owned(), has_facts: !children.is_empty(), children });
        }
    }

    fn take(&mut self, Part { action, label, value, traits }: &Part, learned: &RuleFile) -> Option<()> {
        let key = column_name(label);
        let (count, latest) = self.taken.entry(key.clone()).or_default();
        *count += 1;
        let has = |wanted: &str| traits.iter().any(|it| it == wanted);
        // A value that the sentence has taken before keeps its variable, which then needs equal values.
        let is_repeated = action == "refer" && !has("tied") && *count > 1;
        if !is_repeated {
            *latest = if *count > 1 { format!("{key}_{count}") } else { key.clone() };
        }
        let name = latest.clone();
        if let Some(node) = self.open.last_mut() {
            node.children.push(if name == key { name.clone() } else { format!("{key}={name}") });
        }
        let test = match (&**action, value) {
            _ if is_repeated => return Some(()),
            ("copy", _) | ("describe", None) => return Some(()),
            ("word", Some(value)) => {
                Some(format!("{name} == {}", literal(value, learned.columns.get(&key).and_then(|it| it.kind))))
            }
            ("describe", Some(class)) => Some(format!("{name}.class == {}", Value::text(class).literal())),
            // A comparison, and a tie between two numbers, are in the sentence's own condition.
            ("compare", _) => None,
            ("refer", _) if has("tied") => None,
            ("refer", _) if has("just named") => Some(format!("{name} is last")),
            ("refer", _) if has("topic") || has("same") => Some(format!("{name} is topic")),
            ("refer", _) => Some(format!("{name} is mentioned")),
            _ => return None,
        };
        self.tests.extend(test);
        self.says.push(name);
        Some(())
    }
}

/// As format 2's own conditions spell a value.
fn literal(value: &str, kind: Option<Kind>) -> String {
    let is_number = kind == Some(Kind::Number) && value.parse::<f64>().is_ok();
    if is_number { value.to_owned() } else { serde_json::Value::from(value).to_string() }
}
