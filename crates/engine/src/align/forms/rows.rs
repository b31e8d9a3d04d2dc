//! Facts and rows whose values are spread over several sentences, each of which may serve without the others.

use std::ops::Range;

use sentplan_tree::Kind;

use super::discourse::MENTIONED;
use super::pattern::{Pattern, keyed};
use super::sites::{Anchored, Region};
use crate::align::{Head, node_pattern};

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Matches it whatever its values.
    pub pattern: String,
    /// Each sentence's own pattern and tests, and its tokens.
    pub sentences: Vec<(Head, Range<usize>)>,
}

impl Anchored<'_, '_> {
    /// `sentences` are the nodes and the tokens of the region's trees. `None` unless the region is a whole fact or row, and
    /// each of its values has a node: words that say a value without one could be in any sentence.
    pub fn sentences_of_row(
        &self,
        region: &Region,
        pattern: &Pattern,
        sentences: Vec<(Range<usize>, Range<usize>)>,
    ) -> Option<Row> {
        let (pair, plan) = (self.pair, &self.pair.plan);
        let variable = |cell: usize| {
            pattern.variable(cell).filter(|_| !plan.key(cell).is_empty() && !self.anchors_of(&[cell]).is_empty())
        };
        let cells: Vec<_> =
            plan.children(region.item).map(|cell| Some((cell, variable(cell)?))).collect::<Option<_>>()?;
        let kind = if region.item == 0 { Kind::List } else { plan[region.item].kind };
        let open = |mut children: Vec<String>| {
            children.push("...".to_owned());
            node_pattern(kind, &plan[region.item].label, &children)
        };
        let sentence = |(nodes, tokens): (Range<usize>, Range<usize>)| {
            let (mut head, mut children) = (Head { is_form: true, ..Head::default() }, Vec::new());
            for &(cell, variable) in &cells {
                let anchors: Vec<_> =
                    self.anchors_of(&[cell]).into_iter().filter(|it| nodes.contains(&it.node)).collect();
                children.extend((!anchors.is_empty()).then(|| keyed(plan[cell], variable.to_owned())));
                if !anchors.is_empty() && anchors.iter().all(|anchor| !anchor.manner.is_slot()) {
                    head.when.push(format!("{variable} is {MENTIONED}"));
                }
            }
            let is_usable = pair.form.parent(nodes.start) == Some(0) && children.len() > head.when.len();
            is_usable.then(|| (Head { plan: Some(open(children)), ..head }, tokens))
        };
        let sentences = sentences.into_iter().map(sentence).collect::<Option<_>>()?;
        Some(Row { pattern: open(Vec::new()), sentences })
    }
}
