//! Makes an output of a text: with its reasons, its values and its derivation if those are asked for.

use indexmap::IndexSet;
use sentplan_tree::Kind;

use super::select::Text;
use super::{explanation, fields};
use crate::grammar::{GUESS_DOUBT, Piece, Template};
use crate::plan::{NodeSet, Plan};
use crate::search::{Event, Script, Step};
use crate::{BackOff, BackOffStep, Derivation, Discourse, Options, Outcome, Output, PastMention, ValueReport};

/// How many mentions, and how many wordings, a running text remembers.
const MEMORY: usize = 32;

pub(super) fn output(plan: &Plan, text: Text, options: &Options) -> Output {
    let Text { script, written, form } = text;
    let mut omitted: Vec<usize> = script.omitted.iter().map(|&value| plan[value].position as usize).collect();
    omitted.dedup();
    let mut output = Output {
        text: None,
        score: script.score,
        trust: script.trust,
        doubt: script.doubt,
        omitted,
        logical_form: None,
        reasons: Vec::new(),
        missing_fields: Vec::new(),
        values: Vec::new(),
        back_offs: Vec::new(),
        derivation: None,
        discourse: Discourse::default(),
        explanation: None,
    };
    if options.details || options.explain {
        output.reasons = reasons(plan, &script);
        output.missing_fields = fields::missing(plan, &script.steps);
        output.values = values(plan, &script);
        output.back_offs = back_offs(plan, &script);
        output.derivation = derivation(plan, &script.steps);
        output.discourse = discourse(plan, &script, &options.discourse);
        (output.logical_form, output.explanation) = explanation::of(plan, &script, &written, form.as_ref(), options);
    }
    match form {
        Some(form) => Output { text: form.text, logical_form: Some(form.logical_form), ..output },
        None => Output { text: Some(written.text), ..output },
    }
}

/// The causes of a derivation's doubt, gravest first.
pub(super) fn reasons(plan: &Plan, script: &Script) -> Vec<String> {
    let mut reasons = Vec::new();
    for node in guessed(plan, script).iter() {
        reasons.push((
            GUESS_DOUBT,
            match plan[node].kind {
                Kind::Node if !plan.cover_has_guessed_leaf(node, &script.lost) => {
                    format!("no word says the relation {:?}", plan.name(node))
                }
                _ => format!("the wording for {:?} was guessed from its spelling", plan.name(node)),
            },
        ));
    }
    for template in script.templates().filter(|&id| !plan.grammar.is_guess(id)).map(|id| &plan.grammar[id]) {
        if let Some(doubt) = template.doubt.filter(|&doubt| doubt > 0.0 || template.is_spliced()) {
            reasons.extend(reason(template, doubt).map(|reason| (doubt, reason)));
        }
    }
    if reasons.is_empty() && script.templates().any(|id| plan.grammar.is_guess(id)) {
        reasons.push((GUESS_DOUBT, "no wording joins the parts of this plan, so they are said one by one".into()));
    }
    reasons.sort_by(|one, other| other.0.total_cmp(&one.0));
    reasons.into_iter().map(|(_, reason)| reason).collect::<IndexSet<_>>().into_iter().collect()
}

fn reason(template: &Template, doubt: f64) -> Option<String> {
    match &template.reason {
        Some(reason) => Some(reason.to_string()),
        None if template.is_spliced() => Some(format!("no example has the wording {:?}", template.display)),
        None => (doubt >= 0.05).then(|| format!("the wording {:?} has a doubt of {doubt}", template.display)),
    }
}

impl Plan<'_> {
    /// Whether a labelled node's own guess has words: it has no children, or a value of its own is lost.
    fn cover_has_guessed_leaf(&self, node: u32, lost: &NodeSet) -> bool {
        let is_own = |leaf: u32| leaf == node || (self[leaf].kind != Kind::Node && self[leaf].fact == node);
        self.subtree(node).any(|leaf| lost.contains(leaf) && self.leaves.contains(leaf) && is_own(leaf))
    }
}

/// The nodes that no wording of the file says.
fn guessed(plan: &Plan, script: &Script) -> NodeSet {
    let mut guessed = &script.lost - &plan.computed;
    for step in script.steps.iter().filter(|step| plan.grammar[step.template].rule == plan.grammar.guesses.copy()) {
        guessed |= &plan.cover(&step.scope.location);
    }
    guessed
}

fn values(plan: &Plan, script: &Script) -> Vec<ValueReport> {
    let mut outcomes: Vec<Option<Outcome>> = vec![None; plan.nodes.len()];
    let mut note = |nodes: &mut dyn Iterator<Item = u32>, outcome: Outcome| {
        nodes.for_each(|node| outcomes[node as usize] = outcomes[node as usize].into_iter().chain([outcome]).min());
    };
    for step in script.steps.iter().filter(|step| !plan.grammar.is_guess(step.template)) {
        let template = &plan.grammar[step.template];
        let said = plan.said_by(template, &step.scope, &step.matched);
        for slot in template.slots() {
            let outcome = if plan.describes(slot, &step.scope) { Outcome::Referred } else { Outcome::Copied };
            let written = plan.values_mentioned(&slot.mentions, &step.scope);
            note(&mut written.filter(|&value| !said.shared.contains(value)), outcome);
        }
        note(&mut said.shared.iter(), Outcome::SaidElsewhere);
        note(&mut step.matched.iter(), Outcome::Worded);
        let outcome = match (template.refers, template.has_words) {
            (false, _) => Outcome::Worded,
            (true, true) => Outcome::Referred,
            (true, false) => Outcome::SaidElsewhere,
        };
        note(&mut said.worded.iter(), outcome);
    }
    note(&mut guessed(plan, script).iter(), Outcome::Guessed);
    let key = |value: u32| (plan[plan.keyed(value)].key, plan[value].identity);
    let spoken: rustc_hash::FxHashSet<_> = script.said.iter().map(key).collect();
    let report = |node: u32| {
        let tree = plan[node].tree.filter(|tree| tree.kind == Kind::Value)?;
        let outcome = plan.subtree(node).filter_map(|node| outcomes[node as usize]).min();
        let outcome = outcome.unwrap_or(match node {
            _ if script.said.contains(node) => Outcome::Copied,
            _ if spoken.contains(&key(node)) => Outcome::SaidElsewhere,
            _ => Outcome::Silent,
        });
        let (node, label) = (plan[node].position as usize, plan.name(node).into());
        Some(ValueReport { node, label, value: tree.label.clone(), outcome })
    };
    plan.subtree(plan.root).filter_map(report).collect()
}

fn back_offs(plan: &Plan, script: &Script) -> Vec<BackOff> {
    let back_off = |step: &Step| {
        let template = Some(&plan.grammar[step.template]).filter(|template| template.is_spliced())?;
        let said = plan.said_by(template, &step.scope, &step.matched).all;
        let mut nodes = said.iter().chain(plan.subtree(step.scope.location.node()));
        let label = nodes.find_map(|node| Some(plan.name(node)).filter(|name| !name.is_empty()));
        Some(BackOff { step: template.back_off?, label: label.unwrap_or_default().into() })
    };
    let learned = script.steps.iter().filter(|step| !plan.grammar.is_guess(step.template)).filter_map(back_off);
    let labels: IndexSet<&str> = guessed(plan, script).iter().map(|node| plan.name(node)).collect();
    let mut back_offs: Vec<BackOff> = learned.collect();
    back_offs.extend(labels.into_iter().map(|label| BackOff { step: BackOffStep::Guess, label: label.into() }));
    if back_offs.is_empty() && script.templates().any(|id| plan.grammar.is_guess(id)) {
        back_offs.push(BackOff { step: BackOffStep::SeparateSentence, label: plan.name(plan.root + 1).into() });
    }
    back_offs
}

fn derivation(plan: &Plan, steps: &[Step]) -> Option<Derivation> {
    let mut finished: Vec<Derivation> = Vec::new();
    for template in steps.iter().rev().map(|step| &plan.grammar[step.template]) {
        let children = template.sites().filter_map(|_| finished.pop()).collect();
        let (name, index) = (plan.grammar[template.rule].name.to_string(), template.index);
        finished.push(Derivation { rule: template.id, name, index, template: template.display.to_string(), children });
    }
    finished.pop()
}

/// The state of a running text after a derivation.
fn discourse(plan: &Plan, script: &Script, before: &Discourse) -> Discourse {
    let (mut after, mut begun) = (before.clone(), NodeSet::default());
    for event in Step::walk(&script.steps, plan.grammar) {
        let (Event::Begin(step) | Event::Piece(step, _) | Event::End(step, _)) = event;
        let (template, scope) = (&plan.grammar[script.steps[step].template], &script.steps[step].scope);
        let (mentions, named) = match event {
            Event::Begin(_) if template.refers => (&*template.says, false),
            Event::Piece(_, Piece::Slot(slot)) => (&*slot.mentions, !plan.describes(slot, scope)),
            Event::End(..) if !template.refers => (&*template.says, true),
            _ => continue,
        };
        for value in plan.values_mentioned(mentions, scope) {
            let starts_fact = !begun.contains(plan[value].fact);
            begun.insert(plan[value].fact);
            let (label, value) = (plan.name(value).into(), plan.spelling(value).into());
            after.mentions.push(PastMention { label, value, starts_fact, named, subject: starts_fact });
        }
    }
    let worded = script.templates().map(|id| &plan.grammar[id]).filter(|template| template.has_words);
    after.wordings = worded.map(|template| template.id.0).collect();
    after.wordings.drain(..after.wordings.len().saturating_sub(MEMORY));
    // The topic is kept even after a row with many values.
    let topic = after.mentions.iter().rposition(|mention| mention.starts_fact);
    let (oldest, mut position) = (after.mentions.len().saturating_sub(MEMORY), 0..);
    after.mentions.retain(|_| position.next().is_some_and(|at| at >= oldest || Some(at) == topic));
    after
}
