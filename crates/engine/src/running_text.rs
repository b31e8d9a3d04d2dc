//! What one call to generate hands to the next, so that together they write a paragraph.

use serde::{Deserialize, Serialize};

use crate::decode::Decoded;
use crate::grammar::Grammar;
use crate::prepare::{Marks, Mention, Plan, Shape};
use crate::rule::Step;
use crate::symbol::Symbol;

/// How many mentions and wordings are handed on.
const MEMORY: usize = 32;

/// The state of a running text. The default is the start of one. The caller keeps it: a grammar never does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Discourse {
    /// The values that were mentioned, latest last.
    pub mentions: Vec<PastMention>,
    /// Stands for the wordings that were just used, latest last. Others are preferred to them.
    pub wordings: Vec<u64>,
}

/// A value that an earlier text mentioned.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PastMention {
    /// Its key.
    pub label: String,
    /// Its spelling.
    pub value: String,
    /// Whether it was the first mention in its fact.
    pub starts_fact: bool,
    /// Whether the text named it there, as opposed to using a pronoun or nothing.
    pub named: bool,
    /// Whether it was the subject: its fact's words began with it.
    pub subject: bool,
}

impl Discourse {
    /// Adds the latest mentions to a plan, as items that stand before it.
    pub(crate) fn precede(&self, plan: &mut Plan) {
        for past in &self.mentions[self.mentions.len().saturating_sub(MEMORY)..] {
            let item = plan.add_past(&past.label, &past.value, past.starts_fact);
            // A pronoun that was no subject must not pass for one.
            let needed = if past.named || past.subject { Marks::NEW } else { Marks::SAME_IN_CLAUSE };
            plan.history.push(Mention { item, named: past.named, needed, binds: false, leads: past.subject });
        }
    }

    /// The state after a derivation is spoken.
    pub(crate) fn after(&self, grammar: &Grammar, plan: &Plan, decoded: &Decoded) -> Self {
        let (mut next, mut fact) = (self.clone(), None);
        for application in &decoded.applications {
            let entry = &grammar.rules[application.rule as usize];
            for ((step, frame), &id) in entry.rule.plan.iter().zip(&entry.frames).zip(&application.binding) {
                next.wordings.extend(
                    (frame.is_first && step.label().is_some() && frame.words != Symbol::NONE).then_some(frame.words.0),
                );
                let item = &plan[id];
                if let (Step::Say(say), Shape::Value, Some(value)) = (step, item.shape, &item.value) {
                    next.mentions.push(PastMention {
                        label: item.label.to_string(),
                        value: value.spelling.to_string(),
                        starts_fact: fact.replace(item.fact) != Some(item.fact),
                        named: say.mention(id).named,
                        subject: say.leads,
                    });
                }
            }
        }
        next.mentions.drain(..next.mentions.len().saturating_sub(MEMORY));
        next.wordings.drain(..next.wordings.len().saturating_sub(MEMORY / 4));
        next
    }
}
