//! Which nodes a wording says.

use sentplan_tree::field;

use super::{Location, NodeId, NodeSet, Plan, Scope};
use crate::grammar::{Mention, Piece, Slot, Template};

/// The nodes that a wording says without its sites, whether or not they are owed.
#[derive(Default)]
pub(crate) struct Said {
    pub all: NodeSet,
    /// Those that it says more than once.
    pub twice: NodeSet,
    /// Those that its pattern spells out, or that are in its `says`.
    pub worded: NodeSet,
    /// Those that it says through another node, to which one variable is bound too.
    pub shared: NodeSet,
}

impl Plan<'_> {
    pub fn said_by(&self, template: &Template, scope: &Scope, matched: &NodeSet) -> Said {
        let mut said = Said { worded: matched.clone(), ..Said::default() };
        let first_place = |mention: &Mention, shared: &mut NodeSet| {
            let mut first = None;
            self.each_mentioned(mention, scope, |place| match first {
                None => first = Some(self.cover(&place)),
                Some(_) => *shared |= &self.cover(&place),
            });
            first.unwrap_or_default()
        };
        for piece in &*template.pieces {
            match piece {
                Piece::Slot(slot) => {
                    let mut written = NodeSet::default();
                    slot.mentions.iter().for_each(|mention| written |= &first_place(mention, &mut said.shared));
                    written = &written & &self.values;
                    // A logical form may well need a value in two places: as a predicate, and as its type.
                    if !self.grammar.writes_forms {
                        said.twice |= &(&said.all & &written);
                    }
                    said.all |= &written;
                }
                Piece::Site(site) if scope.variables.len() > 1 => {
                    site.argument.iter().for_each(|it| _ = first_place(it, &mut said.shared));
                }
                Piece::Site(_) | Piece::Words(_) | Piece::Leftover => {}
            }
        }
        template.says.iter().for_each(|mention| said.worded |= &first_place(mention, &mut said.shared));
        said.worded = &said.worded - &said.all;
        said.all |= &(&said.worded | &said.shared);
        said
    }

    /// The values at and below a place, in order. Those of the context are never said.
    pub fn values_at(&self, place: &Location) -> impl Iterator<Item = NodeId> + use<> {
        let values = &self.cover(place) & &self.values;
        std::iter::successors(values.first_from(self.root), move |&value| values.first_from(value + 1))
    }

    pub fn values_mentioned(&self, mentions: &[Mention], scope: &Scope) -> impl Iterator<Item = NodeId> {
        mentions.iter().flat_map(|mention| self.mentioned(mention, scope)).flat_map(|place| self.values_at(&place))
    }

    /// [`Plan::values_mentioned`], one value at a time.
    #[inline]
    pub fn each_value_mentioned(&self, mentions: &[Mention], scope: &Scope, mut take: impl FnMut(NodeId)) {
        for mention in mentions {
            self.each_mentioned(mention, scope, |place| self.values_at(&place).for_each(&mut take));
        }
    }

    /// Whether a slot writes the class of a value, and so does not name it.
    pub fn describes(&self, slot: &Slot, scope: &Scope) -> bool {
        let is_class = |mention: &Mention| match self.locate(&mention.path, scope) {
            Some((_, [read])) => self.grammar.symbols.spelling(*read) == field::CLASS,
            _ => false,
        };
        slot.mentions.iter().all(|mention| mention.path.len() > 1 && is_class(mention))
    }
}
