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
/// A join undoes up to this many cuts in a row. A piece with no choice of words gains nothing by itself, but may stand
/// between two that go together.
const MOST_CUTS: usize = 2;

/// An example, a piece of it, and how many cuts above that to undo.
type Join = (ExampleId, usize, usize);

impl Sampler {
    pub(super) fn join_greedily(&mut self) {
        for _ in 0..ROUNDS {
            let mut places: IndexMap<Symbol, Vec<Join>> = IndexMap::new();
            for (&id, Chain { chart, path, .. }) in &self.examples {
                let pieces = Some(chart.cuts(path).len()).filter(|&pieces| pieces <= MOST_PIECES).unwrap_or(0);
                for (piece, count) in (1..pieces).flat_map(|piece| (1..=MOST_CUTS).map(move |count| (piece, count))) {
                    if let Some((rule, _)) = chart.joined(path, piece, count) {
                        places.entry(rule).or_default().push((id, piece, count));
                    }
                }
            }
            places.retain(|_, places| places.len() >= LEAST_USES);
            // One join can stand in the way of another, so the best comes first.
            let gains =
                places.iter().map(|(rule, places)| (self.join_all(*rule, places, f64::INFINITY), *rule, places));
            let mut joins = Vec::from_iter(gains.filter(|(gain, ..)| *gain > 0.0));
            joins.sort_by(|one, other| other.0.total_cmp(&one.0));
            if joins.into_iter().filter(|(_, rule, places)| self.join_all(*rule, places, 0.0) > 0.0).count() == 0 {
                return;
            }
        }
    }

    /// What the log-likelihood gains from making a rule at all of these places where it still can be made. It is made if
    /// that is more than `needed`.
    fn join_all(&mut self, rule: Symbol, places: &[Join], needed: f64) -> f64 {
        let (mut gain, mut journal) = (0.0, Vec::new());
        for (id, piece, count) in places {
            let Some(Chain { chart, path, .. }) = self.examples.get_mut(id) else { continue };
            if let Some((_, joined)) = chart.joined(path, *piece, *count).filter(|joined| joined.0 == rule) {
                gain += replace(&mut self.franchise, chart, path, &joined);
                journal.push((id, std::mem::replace(path, joined)));
            }
        }
        for (id, before) in journal.into_iter().rev().filter(|_| gain <= needed) {
            let Some(Chain { chart, path, .. }) = self.examples.get_mut(id) else { continue };
            replace(&mut self.franchise, chart, path, &before);
            *path = before;
        }
        gain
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
