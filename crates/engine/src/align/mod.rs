//! Pairing each part of an example's text with the part of its plan that it says.

mod forms;
pub(crate) mod loose;
pub(crate) mod nested;
mod passage;
pub(crate) mod script;
pub(crate) mod sentences;
mod slots;

use std::sync::Arc;

use indexmap::IndexMap;
pub(crate) use sentplan_rules::unused_name as unused;
use sentplan_rules::{BackOffStep, Omit, START, Wording};
use sentplan_tree::{Dialect, Kind};

pub(crate) use self::forms::attachments;
pub(crate) use self::passage::{Head, Passage, Site, Slot, Term, Token, node_pattern, rule_name};
pub(crate) use self::slots::Slots;
use crate::corpus::{ColumnId, Corpus, Entry};

/// All that the aligner makes of a corpus.
#[derive(Debug, Default)]
pub(crate) struct Alignment {
    /// By entry: the passages that it teaches, or why it teaches none. A sound text is one passage of the rule `Text`.
    pub passages: Vec<Result<Vec<Passage>, String>>,
    /// Wordings that no example has, such as back-offs. They go into the file as they are, after the learned ones.
    pub wordings: IndexMap<String, Vec<Wording>>,
    /// When columns go unsaid, where the aligner has found that out.
    pub omissions: Vec<(ColumnId, Omit)>,
    /// Whether the passages are those of nested plans, which are cut into choices already.
    pub is_nested: bool,
    /// Whether the texts vary so freely that any condition found for a wording would more likely be an accident.
    pub is_untidy: bool,
    /// Fields that were learned for values.
    pub entities: sentplan_tree::Entities,
}

pub(crate) fn align(corpus: &Corpus, slots: &Slots) -> Alignment {
    if corpus.dialect == Dialect::OpenCcg {
        return forms::align(corpus);
    }
    let mut texts = slots.tokens.clone();
    if loose::has_loose_facts(corpus, &texts) {
        loose::close(&mut texts);
    }
    let passage = |(entry, tokens): (&Entry, Vec<Token>)| Some(Ok(vec![one_row(entry, tokens)?]));
    match corpus.entries.iter().zip(texts).map(passage).collect::<Option<_>>() {
        Some(passages) if !corpus.extends_nested && !nested::suits_rows(corpus, slots) => {
            Alignment { passages, wordings: one_after_another(corpus), ..Alignment::default() }
        }
        _ => nested::align(corpus, slots),
    }
}

/// Where each example is one fact, a plan of several is said fact by fact.
fn one_after_another(corpus: &Corpus) -> IndexMap<String, Vec<Wording>> {
    let is_spaced = corpus.entries.iter().any(|entry| !entry.text().contains(script::is_unspaced));
    let wording = |(plan, weight): (&str, f64)| Wording {
        plan: Some(plan.into()),
        weight,
        doubt: Some(0.0),
        back_off: Some(BackOffStep::SeparateSentence),
        ..Wording::new(["{Text(first)}", "{Text(rest)}"].join(if is_spaced { " " } else { "" }))
    };
    let wordings = [("[first, ...rest]", 0.01), ("{first, ...rest}", 0.001)].map(wording).into();
    corpus.entries.iter().any(|entry| entry.rows.len() > 1).then(|| (START.to_owned(), wordings)).into_iter().collect()
}

/// The whole text as one passage, if the plan is a row or one fact with cells.
fn one_row(entry: &Entry, tokens: Vec<Token>) -> Option<Passage> {
    let (row, plan) = match (entry.rows.as_slice(), entry.example.plan.children.as_slice()) {
        (&[row], _) => (row, None),
        (&[_, row], [fact]) if fact.kind == Kind::Node && fact.children.iter().all(|child| child.key.is_some()) => {
            (row, Some(node_pattern(Kind::Node, &fact.label, &["...".to_owned()])))
        }
        _ => return None,
    };
    let head = Arc::new(Head { plan, is_text: true, ..Head::default() });
    Some(Passage { rule: START.into(), row, head, tokens, children: Vec::new() })
}
