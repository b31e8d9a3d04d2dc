//! Undoing the cuts that serve nothing.

use std::collections::BTreeMap;

use super::derivations::{Derivations, RuleIndex};

impl Derivations {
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
