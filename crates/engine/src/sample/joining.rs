//! The aligned start: minimal pieces, joined wherever doing so in all examples at once raises the likelihood.
//!
//! The sampler changes one example at a time, and a rule's first use costs far more than any later one gains. So from
//! minimal pieces alone it would hardly ever find a larger rule, however well that fits the corpus.

use indexmap::IndexMap;

use super::chart::{Chart, Path};
use super::franchise::Franchise;
use super::{Chain, Sampler, Symbol};
use crate::ExampleId;

/// Each round can join rules that the round before made.
const ROUNDS: usize = 3;
/// A rule with fewer uses would not repay its first.
const LEAST_USES: usize = 4;
/// The work on an example grows with the square of its pieces, so one with more stays minimal.
const MOST_PIECES: usize = 256;

impl Sampler {
    pub(super) fn join_greedily(&mut self) {
        for _ in 0..ROUNDS {
            let mut places: IndexMap<Symbol, Vec<(ExampleId, usize)>> = IndexMap::new();
            for (&id, Chain { chart, path, .. }) in &self.examples {
                let pieces = Some(chart.cuts(path).len()).filter(|&pieces| pieces <= MOST_PIECES).unwrap_or(0);
                for (piece, (rule, _)) in (1..pieces).filter_map(|piece| Some((piece, chart.joined(path, piece)?))) {
                    places.entry(rule).or_default().push((id, piece));
                }
            }
            places.retain(|_, places| places.len() >= LEAST_USES);
            // The smallest first, as a rule that is made for few uses must gain most from each.
            places.sort_by(|_, a, _, b| a.len().cmp(&b.len()));
            if places.iter().filter(|(rule, places)| self.join_all(**rule, places)).count() == 0 {
                return;
            }
        }
    }

    /// Makes a rule at all of these pieces where it still can be made, unless that lowers the likelihood.
    fn join_all(&mut self, rule: Symbol, places: &[(ExampleId, usize)]) -> bool {
        let (mut gain, mut journal) = (0.0, Vec::new());
        for (id, piece) in places {
            let Some(Chain { chart, path, .. }) = self.examples.get_mut(id) else { continue };
            if let Some((_, joined)) = chart.joined(path, *piece).filter(|joined| joined.0 == rule) {
                gain += replace(&mut self.franchise, chart, path, &joined);
                journal.push((id, std::mem::replace(path, joined)));
            }
        }
        for (id, before) in journal.into_iter().rev().filter(|_| gain <= 0.0) {
            let Some(Chain { chart, path, .. }) = self.examples.get_mut(id) else { continue };
            replace(&mut self.franchise, chart, path, &before);
            *path = before;
        }
        gain > 0.0
    }
}

/// Changes the counts from one derivation to another, and estimates what that adds to the log-likelihood.
fn replace(franchise: &mut Franchise, chart: &Chart, old: &Path, new: &Path) -> f64 {
    let mut gain = 0.0;
    for dish in chart.draws(&old.without(new)).rev() {
        franchise.enrol(dish, -1);
        gain -= franchise.estimate_all(&[dish]);
    }
    for dish in chart.draws(&new.without(old)) {
        gain += franchise.estimate_all(&[dish]);
        franchise.enrol(dish, 1);
    }
    gain
}
