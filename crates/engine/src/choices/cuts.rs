//! Undoing the cuts that serve nothing.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::derivations::{Derivations, RuleIndex, Symbol};

/// A wording needs this many uses in a frame to show that it never has an optional part.
const LEAST_USES: usize = 4;
/// The chance of that, were the sites independent, must be below this.
const COINCIDENCE: f64 = 0.02;

impl Derivations {
    /// Joins a wording to its frame where it is never followed by the optional part that its rivals have. "The price is {price}" and "It
    /// costs {price}" stand in for each other, but only one goes on with "and comes assembled".
    pub(super) fn join_collocations(&mut self) {
        for wording in self.alternatives().into_iter().filter(|it| it.pieces.len() > 2 * LEAST_USES) {
            let is_choice = |at: &usize| self.site(wording.symbols[*at]).is_some_and(|rule| self.is_choice(rule));
            let sites: Vec<usize> = (0..wording.symbols.len()).filter(is_choice).collect();
            let filler = |piece: usize, at: usize| {
                &self.pieces[self.pieces[piece].children[self.sites_before(&wording.symbols, at)]].symbols
            };
            let mut joins: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
            for (&first, &second) in
                sites.iter().flat_map(|first| sites.iter().map(move |it| (first, it))).filter(|(a, b)| a < b)
            {
                let mut uses: IndexMap<&Vec<Symbol>, Vec<usize>> = IndexMap::new();
                wording.pieces.iter().for_each(|&piece| uses.entry(filler(piece, first)).or_default().push(piece));
                let going_on = wording.pieces.iter().filter(|&&piece| !filler(piece, second).is_empty()).count();
                for (_, pieces) in uses.into_iter().filter(|(own, pieces)| own.len() > 1 && pieces.len() >= LEAST_USES)
                {
                    let stopping = 1.0 - going_on as f64 / (wording.pieces.len() - pieces.len()).max(1) as f64;
                    if pieces.iter().all(|&piece| filler(piece, second).is_empty())
                        && stopping.powi(pieces.len() as i32) < COINCIDENCE
                    {
                        joins.extend(pieces.into_iter().map(|piece| (piece, [second, first])));
                    }
                }
            }
            for (piece, places) in joins {
                places.into_iter().for_each(|at| self.join(piece, at));
            }
        }
    }

    /// Joins each choice that has one wording, or that is all of the one wording that uses it, to its frame.
    pub(super) fn tidy(&mut self) {
        loop {
            let alternatives = self.alternatives();
            let mut counts: BTreeMap<RuleIndex, (usize, usize)> = BTreeMap::new();
            for wording in &alternatives {
                counts.entry(wording.location.rule).or_default().0 += 1;
                wording
                    .symbols
                    .iter()
                    .filter_map(|&it| self.site(it))
                    .for_each(|rule| counts.entry(rule).or_default().1 += 1);
            }
            let mut has_joined = false;
            for wording in &alternatives {
                let choices = wording.symbols.iter().enumerate();
                let choices: Vec<_> = choices
                    .filter_map(|(at, &it)| Some((at, self.site(it).filter(|&it| self.is_choice(it))?)))
                    .collect();
                let is_idle = |rule: &RuleIndex| match counts[rule] {
                    (1, _) => true,
                    (_, 1) => choices.len() == 1 && wording.symbols.len() <= 3,
                    _ => false,
                };
                if let Some(&(at, _)) = choices.iter().find(|(_, rule)| is_idle(rule)) {
                    wording.pieces.iter().for_each(|&piece| self.join(piece, at));
                    has_joined = true;
                }
            }
            if !has_joined {
                return;
            }
        }
    }
}
