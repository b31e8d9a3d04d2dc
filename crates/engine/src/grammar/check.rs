//! What the decoder takes for granted, checked for a grammar that comes from a file.

use sentplan_tree::Tree;

use super::{Entry, Grammar};
use crate::rule::{Rule, Step, Text, Token};

impl Grammar {
    /// Whether its parts fit together, as those of a published grammar always do. Ask this of a deserialised grammar
    /// that anyone could have altered, since generating with an unsound one may panic.
    pub fn is_sound(&self) -> bool {
        let base = self.tables.base();
        let tables = self.tables.iter().chain(base.iter());
        let mut listings = tables.flat_map(|(_, table)| table.listings.values().flatten());
        let is_sound = |Entry { rule, frames }: &Entry| frames.len() == rule.plan.len() && rule.is_sound();
        listings.all(|listing| (listing.rule as usize) < self.rules.len())
            && self.rules.iter().all(is_sound)
            && self.layer.is_sound(self.rules.len())
    }
}

impl Rule {
    pub fn is_sound(&self) -> bool {
        walks(self) && says(self)
    }
}

/// The plan side leaves the node that it starts in, at its last step and no sooner.
fn walks(rule: &Rule) -> bool {
    let mut open = 1;
    let end = rule.plan.iter().position(|step| {
        match step {
            Step::Enter { .. } => open += 1,
            Step::Say(_) => {}
            Step::Site(_) | Step::Leave => open -= 1,
        }
        open == 0
    });
    end.is_some_and(|end| end + 1 == rule.plan.len())
}

/// The other side points only at steps that exist, fills no site twice, and is no deeper than a tree may be.
fn says(rule: &Rule) -> bool {
    let exists = |step: u16| usize::from(step) < rule.plan.len();
    let (mut filled, mut depth) = (vec![false; rule.plan.len()], 0_usize);
    rule.form.iter().all(|token| {
        let is_in_place = match *token {
            Token::Open { mention, .. } => {
                depth += 1;
                depth <= Tree::MAX_DEPTH && mention.is_none_or(exists)
            }
            Token::Close => {
                depth = depth.saturating_sub(1);
                true
            }
            Token::ValueReference(step) => exists(step),
            Token::Site(step) => exists(step) && !std::mem::replace(&mut filled[usize::from(step)], true),
            _ => true,
        };
        is_in_place && !matches!(token.text(), Some(&(Text::Slot(step, _) | Text::Label(step))) if !exists(step))
    })
}
