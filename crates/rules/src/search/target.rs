//! Makes a search follow a given text, to find out whether the rules can write it.

use smallvec::{SmallVec, smallvec};

use super::{Ending, Position, Search, VertexId};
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

impl Search<'_> {
    /// The derivations with which a site's ending lets the text go on, and the offsets after them. Behind filters that
    /// may change letters, its texts are written out and compared one by one.
    pub(super) fn readings(
        &mut self,
        ending: &Ending,
        filters: Option<Filters>,
        position: &Position,
        offset: Option<u32>,
    ) -> SmallVec<[(VertexId, Option<u32>); 1]> {
        let (Some(filters), Some(target), Some(offset)) = (filters, self.settings.target, offset) else {
            return smallvec![(ending.vertex, ending.history.offset)];
        };
        let (mut found, scope) = (SmallVec::new(), self.scopes[self.offers[position.offer as usize].scope].clone());
        for rank in 0..FILTERED_TEXTS {
            let Some(path) = self.forest.ranked(ending.vertex, rank) else { break };
            let written = Writer::new(self.plan, &self.steps(path)).write_filtered(filters, &scope);
            if let Some(after) = written.and_then(|written| target.skip(offset, &written)) {
                found.push((self.forest.pin(path), Some(after)));
            }
        }
        found
    }
}
