//! The paper's model (equations 2 to 10), written as dishes of the franchise.

use smallvec::SmallVec;

use super::franchise::{DishId, Franchise};
use super::piece::{Candidate, Node, Side, Symbol};
use crate::settings::{Concentrations, Prior};

/// The number of labels that a uniform base ranges over. It is fixed, so that new labels have mass in reserve.
const LABELS: f64 = 4096.0;

/// The arc that says that a node has no more children.
const STOP: Symbol = Symbol(2);

/// The kinds of process. Each kind has one process for each thing that it is conditioned on.
#[derive(Clone, Copy)]
enum Kind {
    Pair = 1,
    PlanTree,
    FormTree,
    Node,
    Arc,
    Alignment,
    PlanLocation,
    FormLocation,
}

impl Kind {
    fn given(self, condition: Symbol) -> Symbol {
        Symbol(self as u64).then(condition)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Model {
    pub prior: Prior,
    pub concentrations: Concentrations,
}

/// What the model needs to know about a piece.
pub(super) struct Summary {
    scope: Symbol,
    location: Symbol,
    /// The plan tree and the logical-form tree, each with the bundle of its draws in equation 3.
    sides: [(Symbol, DishId); 2],
    /// Names the rule, with the links between its sides and the locations of its sites.
    rule: Symbol,
    /// The draw, in equation 8, of the site that the piece fills.
    alignment: DishId,
}

impl Model {
    pub fn summarise(&self, franchise: &mut Franchise, candidate: &Candidate, position: usize) -> Summary {
        let piece = &candidate.pieces[position];
        let (scope, location) = (piece.scope, piece.location);
        let sides = [self.tree_draws(&piece.plan, scope), self.tree_draws(&piece.form, location)].map(|draws| {
            let name = Symbol::of(&draws);
            let bundle = franchise.dish(None, name, |franchise| {
                (draws.iter().map(|&(process, label)| self.label(franchise, process, label)).collect::<Vec<_>>(), 0.0)
            });
            (name, bundle)
        });
        // Equations 8 to 10.
        let process = (Kind::Alignment.given(Symbol::NONE), self.concentrations.alignment);
        let alignment = franchise.dish(Some(process), scope.then(location), |franchise| {
            let locations = [(Kind::PlanLocation, scope), (Kind::FormLocation, location)];
            (locations.map(|(kind, location)| self.label(franchise, kind.given(Symbol::NONE), location)), 0.0)
        });
        let sites = piece.children.iter().map(|&child| &candidate.pieces[child]);
        let rule =
            sites.fold(Symbol::of(&(&piece.plan, &piece.form)), |rule, site| rule.then(site.scope).then(site.location));
        Summary { scope, location, sides, rule, alignment }
    }

    /// Equations 4, 5 and 10: a process whose base is uniform.
    fn label(&self, franchise: &mut Franchise, process: Symbol, label: Symbol) -> DishId {
        franchise.dish(Some((process, self.concentrations.label)), label, |_| ([], -LABELS.ln()))
    }

    /// The name and the draws of the rule that joins the pieces at `members`, in preorder, and has sites at `frontier`.
    pub fn rule(
        &self,
        franchise: &mut Franchise,
        (candidate, summaries): (&Candidate, &[Summary]),
        members: &[usize],
        frontier: &[usize],
    ) -> (Symbol, SmallVec<[DishId; 2]>) {
        let root = &summaries[members[0]];
        let name = |of: &dyn Fn(&Summary) -> Symbol| {
            let parts = members.iter().flat_map(|&member| {
                let children = candidate.pieces[member].children.iter();
                std::iter::once(of(&summaries[member]))
                    .chain(children.map(|child| Symbol(members.contains(child).into())))
            });
            parts.fold(Symbol::NONE, Symbol::then)
        };
        // Equation 6.
        let process = (Kind::Pair.given(root.scope.then(root.location)), self.concentrations.pair);
        let rule = name(&|summary| summary.rule);
        let pair = franchise.dish(Some(process), rule, |franchise| {
            // Equation 7, of two draws from equation 2, whose base is equation 3.
            let processes = [Kind::PlanTree.given(root.scope), Kind::FormTree.given(root.location)];
            let choices = if self.prior == Prior::Paper { 0 } else { members.len() - 1 + frontier.len() };
            let mut parents: SmallVec<[DishId; 4]> = SmallVec::new();
            for (side, process) in processes.into_iter().enumerate() {
                let bundles = members.iter().map(|&member| summaries[member].sides[side].1);
                let tree = name(&|summary| summary.sides[side].0);
                let base = |_: &mut Franchise| (bundles, choices as f64 * 0.5_f64.ln());
                parents.push(franchise.dish(Some((process, self.concentrations.tree)), tree, base));
            }
            if self.prior != Prior::Paper {
                parents.extend(frontier.iter().map(|&site| summaries[site].alignment));
            }
            (parents, 0.0)
        });
        let mut draws = SmallVec::from_slice(&[pair]);
        if self.prior == Prior::Paper && members[0] > 0 {
            draws.push(root.alignment);
        }
        (rule, draws)
    }

    /// The factors of equation 3, `A(arc | node)` and `N(node | location)`, as (process, label).
    fn tree_draws(&self, side: &Side, location: Symbol) -> Vec<(Symbol, Symbol)> {
        let (mut draws, mut above, mut parent) = (Vec::new(), Vec::new(), location);
        for &node in side.0.iter().chain([&Node::Close]) {
            match node {
                // In a chain of words there is no arc to draw.
                Node::Word(word) => {
                    draws.push((Kind::Node.given(parent), word));
                    parent = word;
                }
                Node::Open { arc, label } | Node::Leaf { arc, label } => {
                    draws.extend([(Kind::Arc.given(parent), arc), (Kind::Node.given(parent.then(arc)), label)]);
                    if matches!(node, Node::Open { .. }) {
                        above.push(std::mem::replace(&mut parent, label));
                    }
                }
                Node::Close => {
                    draws.extend((self.prior != Prior::Paper).then_some((Kind::Arc.given(parent), STOP)));
                    parent = above.pop().unwrap_or(location);
                }
            }
        }
        draws
    }
}
