//! Makes a search follow a given text, to find out whether the rules can write it.

use super::nodes::Nodes;
use super::{History, Position, Search, VertexId};
use crate::grammar::{Filters, Piece};
use crate::plan::{Plan, Scope};
use crate::write::{THE, Writer};

/// How many texts of a site are tried if its filters may change its letters.
const FILTERED_TEXTS: usize = 64;

/// A text without what writing may still change: case, spaces and full stops. The caller compares the finished text.
pub(crate) struct Target(String);

fn bare(text: &str) -> impl Iterator<Item = char> {
    let kept = text.chars().filter(|&letter| !letter.is_whitespace() && letter != '.');
    // Through the capital, so that the Turkish i's and the German ß come out alike in either case.
    kept.flat_map(char::to_uppercase).flat_map(char::to_lowercase).filter(|&letter| letter != '\u{307}')
}

impl Target {
    pub fn new(text: &str) -> Self {
        Self(bare(text).collect())
    }

    pub(super) fn ends_at(&self, offset: Option<u32>) -> bool {
        offset == Some(self.0.len() as u32)
    }

    fn skip(&self, offset: u32, text: &str) -> Option<u32> {
        let mut rest = self.0[offset as usize..].chars();
        bare(text).all(|letter| rest.next() == Some(letter)).then(|| (self.0.len() - rest.as_str().len()) as u32)
    }

    /// The offset after words and slots, if the target goes on with them.
    pub(super) fn read(&self, offset: u32, pieces: &[Piece], plan: &Plan, scope: &Scope) -> Option<u32> {
        pieces.iter().try_fold(offset, |offset, piece| match piece {
            Piece::Words(words) => self.skip(offset, &words.text),
            Piece::Slot(slot) => {
                let mut written = String::new();
                plan.write_slot(slot.formula, scope, &mut written)?;
                // The wording's own article may have stood for the value's.
                let article = written.split_at_checked(THE.len()).filter(|(first, _)| first.eq_ignore_ascii_case(THE));
                self.skip(offset, &written).or_else(|| self.skip(offset, article?.1))
            }
            Piece::Site(_) | Piece::Leftover => None,
        })
    }
}

impl<S: Nodes> Search<'_, S> {
    /// The filters of a site, if they keep its goal from following the target itself, as they may change letters.
    #[inline]
    pub(super) fn filters_at(&self, history: &History<S>, position: Position) -> Option<Filters> {
        history.offset?;
        self.plan.grammar[position.template].site(position.site as usize)?.filters.filter(|it| !it.keep_letters)
    }

    /// The derivations with which such a site lets the text go on, and the offsets after them. Its texts are written out
    /// and compared one by one.
    pub(super) fn readings(
        &mut self,
        ending: VertexId,
        filters: Filters,
        position: Position,
        before: &History<S>,
    ) -> Vec<(VertexId, u32)> {
        let (Some(target), Some(offset)) = (self.settings.target, before.offset) else { return Vec::new() };
        let (mut found, scope) = (Vec::new(), self.scope(self.offers[position.offer as usize].scope).clone());
        for rank in 0..FILTERED_TEXTS {
            let Some(path) = self.out.forest.ranked(ending, rank) else { break };
            let written = Writer::new(self.plan, &self.out.steps(path)).write_filtered(filters, &scope);
            if let Some(after) = written.and_then(|written| target.skip(offset, &written)) {
                found.push((self.out.forest.pin(path), after));
            }
        }
        found
    }
}
