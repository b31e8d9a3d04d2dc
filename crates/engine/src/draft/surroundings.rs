//! What stands around a wording in its sentences.

use super::wording::Drafter;
use crate::align::Term;
use crate::choices::Alternative;
use crate::conditions::Feature;
use crate::corpus::ColumnId;

impl Drafter<'_> {
    /// The columns that all of a wording's sentences copy, or that their texts do not.
    pub fn near(&self, wording: &Alternative) -> Vec<ColumnId> {
        let table = wording.location.table;
        let mut near = self.analysis.corpus.tables[table].columns.clone();
        for &piece in wording.pieces.iter().take(8) {
            let copied: Vec<_> = self.all.copied(self.sentence(piece)).collect();
            near.retain(|it| {
                copied.contains(it) || !self.analysis.tables[table].copied[it.0].contains(self.all.pieces[piece].row)
            });
        }
        near
    }

    /// The pairs of a choice's first or last word and its neighbour that all its uses have.
    pub fn edges(&self, wording: &Alternative) -> Vec<Feature> {
        let all = self.all;
        let pairs = |&piece: &usize| {
            let mut terms = Vec::new();
            let own = all.spell_out(self.sentence(piece), piece, &mut terms);
            let is_own = |at: usize| wording.symbols.get(at).is_some_and(|&symbol| all.word(symbol).is_some());
            let ends = [(own.start, is_own(0)), (own.end, is_own(wording.symbols.len().wrapping_sub(1)))];
            let ends = ends.into_iter().filter(|&(at, is_own)| is_own && at > 0 && at < terms.len());
            ends.filter_map(|(at, _)| Feature::pair(terms[at - 1], terms[at])).collect::<Vec<_>>()
        };
        let mut uses = wording.pieces.iter().take(8).map(pairs);
        let first = uses.next().unwrap_or_default();
        uses.fold(first, |common, pairs| common.into_iter().filter(|it| pairs.contains(it)).collect())
    }

    /// The column of a figure without its sign that comes right after a wording, as in "edged up 1.5%" and "lost $2".
    pub fn unsigned_after(&self, wording: &Alternative) -> Option<ColumnId> {
        let (piece, mut terms) = (*wording.pieces.first()?, Vec::new());
        let own = self.all.spell_out(self.sentence(piece), piece, &mut terms);
        let is_mark = |term: &&&Term| matches!(term, Term::Word(word) if !word.contains(char::is_alphanumeric));
        match terms[own.end..].iter().find(|term| !is_mark(term))? {
            Term::Slot(slot) if slot.drops_sign => slot.columns.first().copied(),
            _ => None,
        }
    }

    /// The piece that holds this one and is no choice.
    fn sentence(&self, piece: usize) -> usize {
        let is_choice = |piece: &usize| self.all.is_choice(self.all.pieces[*piece].location.rule);
        std::iter::successors(Some(piece), |piece| self.parents[*piece].filter(|_| is_choice(piece)))
            .last()
            .unwrap_or(piece)
    }
}
