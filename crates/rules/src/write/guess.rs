//! Guessed words: what no rule says is spelled out from its labels, keys and values.

use sentplan_tree::Kind;

use super::Writer;
use crate::form;
use crate::plan::{NodeId, Plan};

/// A label or a key as words: `headCount` and `FLOOR_AREA` give "head count" and "floor area".
fn spell_out(identifier: &str) -> String {
    let (mut spelled, mut before) = (String::new(), ' ');
    for letter in identifier.chars() {
        if !letter.is_alphanumeric() || (before.is_lowercase() && letter.is_uppercase()) {
            spelled.push(' ');
        }
        if letter.is_alphanumeric() {
            spelled.extend(letter.to_lowercase());
        }
        before = letter;
    }
    spelled.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn shown(plan: &Plan, value: NodeId) -> String {
    let text = plan.value(value).and_then(|value| value.shown_text());
    text.map_or_else(|| plan.spelling(value).into_owned(), str::to_owned)
}

impl Writer<'_> {
    /// Writes a sentence for each fact at a step's place that has something left to say. A relation gets no word.
    pub(super) fn guess(&mut self, step: usize) {
        let plan = self.plan;
        let here = &self.lost & &plan.cover(&self.steps[step].scope.location);
        self.lost = &self.lost - &here;
        let mut facts = std::collections::BTreeMap::<NodeId, Vec<NodeId>>::new();
        for node in (&(&here & &plan.leaves) - &plan.computed).iter() {
            match plan[node].kind {
                Kind::Node => _ = facts.entry(node).or_default(),
                _ => facts.entry(plan[node].fact).or_default().push(node),
            }
        }
        for (fact, values) in facts {
            let label = if here.contains(fact) { plan.name(fact) } else { "" };
            if plan.grammar.writes_forms {
                self.guess_form(step, if label.is_empty() { plan.name(values[0]) } else { label }, &values);
            } else {
                self.guess_sentence(step, &spell_out(label), &values);
            }
        }
    }

    /// "Elm Hall city Oslo." for a fact of two values, and otherwise "Price place Azuri, dollars 14."
    fn guess_sentence(&mut self, step: usize, label: &str, values: &[NodeId]) {
        let (plan, start) = (self.plan, self.buffer.text.len());
        let is_triple = !label.is_empty() && matches!(values, &[one, other] if plan.keyed(one) != plan.keyed(other));
        self.buffer.push_words(if is_triple { "" } else { label }, step);
        let mut key_before = None;
        for (at, &value) in values.iter().enumerate() {
            let key = plan.keyed(value);
            let words = match (is_triple, at) {
                (true, 0) => String::new(),
                (true, _) => format!(" {label}"),
                _ if key_before.replace(key) == Some(key) => ",".into(),
                _ => format!("{} {}", if at == 0 { "" } else { "," }, spell_out(plan.key(key))),
            };
            self.buffer.push_words(&words, step);
            self.buffer.push_words(" ", step);
            self.buffer.mark(step, Some(value));
            self.buffer.text.push_str(&shown(plan, value));
            self.buffer.end_slot(start);
        }
        self.buffer.push_words(". ", step);
        let first = self.buffer.text.get(start..).and_then(|sentence| sentence.chars().next());
        if let Some(first) = first.filter(|_| !is_triple) {
            self.buffer.replace(start..start + first.len_utf8(), &first.to_uppercase().to_string());
        }
    }

    /// The label as a predicate, with the values as its arguments.
    fn guess_form(&mut self, step: usize, label: &str, values: &[NodeId]) {
        self.buffer.push_raw(&format!(" {}(", form::name(&spell_out(label))), step);
        for &value in values {
            self.buffer.push_raw(" arg=", step);
            self.buffer.mark(step, Some(value));
            form::quote(&shown(self.plan, value), &mut self.buffer.text);
        }
        self.buffer.push_raw(") ", step);
    }
}
