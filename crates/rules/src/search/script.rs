//! A derivation, ready to be written.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Cost, Sentence};
use crate::grammar::{GUESS_DOUBT, Input, Piece, Site, TemplateId};
use crate::plan::{Location, NodeId, NodeSet, Plan, Scope};
use crate::{Grammar, Trust};

/// One use of a wording.
pub(crate) struct Step {
    pub template: TemplateId,
    pub scope: Arc<Scope>,
    /// What its pattern says.
    pub matched: NodeSet,
}

/// A derivation of a whole plan, with all that does not depend on how its values are written.
pub(crate) struct Script {
    /// In preorder.
    pub steps: Vec<Step>,
    pub cost: Cost,
    /// The logarithm of its weight.
    pub score: f64,
    pub trust: Trust,
    pub doubt: f64,
    /// All that its wordings say, with the columns from which that is computed.
    pub said: NodeSet,
    /// The owed nodes that no wording says.
    pub lost: NodeSet,
    /// The values that it leaves out though they are not silent.
    pub omitted: Vec<NodeId>,
}

/// What a walk through a derivation meets, in the order of the text. Each has the position of its step.
pub(crate) enum Event<'a> {
    Begin(usize),
    /// Words or a slot.
    Piece(usize, &'a Piece),
    /// With the step and the site that it fills, if it is not the first step.
    End(usize, Option<(usize, &'a Site)>),
}

impl Step {
    pub fn walk<'a>(steps: &'a [Self], grammar: &'a Grammar) -> impl Iterator<Item = Event<'a>> {
        let (mut open, mut next) = (SmallVec::<[(usize, &[Piece], Option<&Site>); 8]>::new(), 0);
        std::iter::from_fn(move || {
            let site = match open.last_mut() {
                None if next == 0 => None,
                None => return None,
                Some((step, pieces, filled)) => match pieces.split_off_first() {
                    Some(Piece::Site(site)) => Some(site),
                    Some(piece) => return Some(Event::Piece(*step, piece)),
                    None => {
                        let (step, filled) = (*step, *filled);
                        open.pop();
                        return Some(Event::End(step, open.last().map(|outer| outer.0).zip(filled)));
                    }
                },
            };
            open.push((next, &grammar[steps.get(next)?.template].pieces, site));
            next += 1;
            Some(Event::Begin(next - 1))
        })
    }
}

impl Script {
    pub(super) fn new(plan: &Plan, steps: Vec<Step>, cost: Cost) -> Self {
        let grammar = plan.grammar;
        let templates = || steps.iter().map(|step| &grammar[step.template]);
        let mut sentence = Sentence::CLOSED;
        let trusts = Step::walk(&steps, grammar).map(|event| match event {
            Event::Begin(step) => sentence.begin(grammar, &grammar[steps[step].template]),
            Event::Piece(step, piece) => sentence.read(&grammar[steps[step].template], piece),
            Event::End(..) => Trust::Approved,
        });
        let trust = trusts.min().unwrap_or(Trust::Approved);
        let doubt = grammar.doubt_of(steps.iter().map(|step| step.template));
        let mut said = NodeSet::default();
        steps.iter().for_each(|step| said |= &plan.said_by(&grammar[step.template], &step.scope, &step.matched).all);
        let (score, lost) = (0.0 - templates().map(|template| template.cost).sum::<f64>(), &plan.owed - &said);
        add_sources(plan, &mut said);
        let unsaid = &(&(&plan.values - &said) - &plan.computed) - &lost;
        let omitted = unsaid.iter().filter(|&value| value > plan.root && !is_silent(plan, value)).collect();

        Self { steps, cost, score, trust, doubt, said, lost, omitted }
    }

    /// The wordings, for telling which of two equally heavy derivations comes first.
    pub fn templates(&self) -> impl Iterator<Item = TemplateId> {
        self.steps.iter().map(|step| step.template)
    }
}

impl Grammar {
    /// The doubt of a text that has these wordings.
    pub(super) fn doubt_of(&self, templates: impl Iterator<Item = TemplateId> + Clone) -> f64 {
        let guess = templates.clone().any(|id| self.is_guess(id)).then_some(GUESS_DOUBT);
        let sure: f64 = templates.filter_map(|id| self[id].doubt).chain(guess).map(|doubt| 1.0 - doubt).product();
        // Twelve digits, so that a single doubt of 0.1 stays 0.1.
        ((1.0 - sure) * 1e12).round() / 1e12
    }
}

/// Adds the columns from which the computed columns among `said` are worked out.
fn add_sources(plan: &Plan, said: &mut NodeSet) {
    for node in plan.computed.iter().collect::<Vec<_>>().into_iter().rev() {
        let formula = plan.grammar.column(plan[node].key).and_then(|column| column.value);
        if let Some(formula) = formula.filter(|_| said.intersects(&plan.cover(&Location::Node(node)))) {
            let (paths, beside) = (&plan.grammar.formulas[formula].paths, Scope::at(Location::Node(plan[node].parent)));
            paths.iter().filter_map(|path| plan.locate(path, &beside)).for_each(|(it, _)| *said |= &plan.cover(&it));
        }
    }
}

/// Whether a value, or a group around it, is declared silent or is left out only where another fact has it.
fn is_silent(plan: &Plan, value: NodeId) -> bool {
    let above = std::iter::successors(Some(value), |&node| (node > plan.root).then(|| plan[node].parent));
    above.filter_map(|node| plan.grammar.column(plan[node].key)).any(|column| {
        let inputs = column.omit_when.iter().flat_map(|&when| &plan.grammar.formulas[when].inputs);
        column.is_silent || inputs.into_iter().any(|input| matches!(input, Input::Repeated | Input::Echoed))
    })
}
