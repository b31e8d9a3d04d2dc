//! The admissible derivations of one example, packed, and the inside algorithm over them.

use std::ops::Range;

use rand::{Rng, RngExt};
use smallvec::SmallVec;

use super::fragments::fragments_at;
use super::franchise::{DishId, Franchise, Proposer};
use super::model::Model;
use super::piece::{Candidate, Symbol};

/// The share of proposals that come from a flattened chart, and the power that flattens it. A chart cannot see that an
/// example would share its new draws with itself, so without these some likely derivations would hardly be proposed.
const EXPLORATION: (f64, f64) = (0.15, 0.05);

/// A rule that could start at some piece.
#[derive(Debug)]
struct Fragment {
    rule: Symbol,
    draws: SmallVec<[DishId; 2]>,
    /// The pieces that fill its sites.
    frontier: SmallVec<[u32; 4]>,
}

#[derive(Debug)]
struct Forest {
    weight: f64,
    fragments: Vec<Fragment>,
    /// For each piece, the fragments that start at it. The first is the minimal one.
    starts: Vec<Range<usize>>,
}

/// One forest for each candidate. What it admits never depends on counts.
#[derive(Debug)]
pub(super) struct Chart(Vec<Forest>);

/// A derivation as the fragments of one forest, in preorder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Path {
    pub candidate: usize,
    fragments: Vec<u32>,
}

impl Path {
    /// The fragments that another path of the same candidate lacks.
    pub fn without(&self, other: &Self) -> Self {
        let fragments = self.fragments.iter().copied().filter(|fragment| !other.fragments.contains(fragment));
        Self { candidate: self.candidate, fragments: fragments.collect() }
    }
}

impl Chart {
    pub fn new(model: &Model, franchise: &mut Franchise, candidates: &[Candidate]) -> Self {
        let forests = candidates.iter().map(|candidate| {
            let summaries: Vec<_> =
                (0..candidate.pieces.len()).map(|it| model.summarise(franchise, candidate, it)).collect();
            let mut forest = Forest { weight: candidate.weight, fragments: Vec::new(), starts: Vec::new() };
            for root in 0..candidate.pieces.len() {
                let first = forest.fragments.len();
                for members in fragments_at(&candidate.pieces, root) {
                    let below = members.iter().flat_map(|&member| &candidate.pieces[member].children);
                    let mut frontier: SmallVec<[usize; 8]> =
                        below.copied().filter(|it| !members.contains(it)).collect();
                    frontier.sort_unstable();
                    let (rule, draws) = model.rule(franchise, (candidate, &summaries), &members, &frontier);
                    forest.fragments.push(Fragment {
                        rule,
                        draws,
                        frontier: frontier.iter().map(|&it| it as u32).collect(),
                    });
                }
                forest.starts.push(first..forest.fragments.len());
            }
            forest
        });
        Self(forests.collect())
    }

    /// The minimal rules of the first candidate.
    pub fn minimal(&self) -> Path {
        self.descend(0, |options| options.start)
    }

    /// Any candidate, cut anywhere.
    pub fn random(&self, random: &mut impl Rng) -> Path {
        self.descend(random.random_range(0..self.0.len()), |options| random.random_range(options))
    }

    /// The path that cuts a candidate so, if that is admissible.
    pub fn path(&self, candidate: usize, cuts: &[bool]) -> Option<Path> {
        let forest = self.0.get(candidate).filter(|forest| forest.starts.len() == cuts.len())?;
        // Fragments grow, so the first whose frontier is all cuts is the one that stops at the nearest cuts.
        let fits = |&index: &usize| forest.fragments[index].frontier.iter().all(|&piece| cuts[piece as usize]);
        let path = self.descend(candidate, |options| options.clone().find(fits).unwrap_or(options.start));
        (self.cuts(&path) == cuts).then_some(path)
    }

    /// The rule that is made by undoing the cut above a piece and the next ones up, `count` in all, and the path that has
    /// it, if that is admissible.
    pub fn joined(&self, path: &Path, piece: usize, count: usize) -> Option<(Symbol, Path)> {
        let (mut cuts, starts) = (self.cuts(path), &self.0[path.candidate].starts);
        let above = |&piece: &usize| {
            let at = self.fragments(path).position(|fragment| fragment.frontier.contains(&(piece as u32)))?;
            Some(starts.partition_point(|own| own.end <= path.fragments[at] as usize))
        };
        for piece in std::iter::successors(Some(piece), above).take(count) {
            (piece > 0 && std::mem::take(&mut cuts[piece])).then_some(())?;
        }
        let joined = self.path(path.candidate, &cuts)?;
        let rule = self.rules(&joined.without(path)).next()?;
        Some((rule, joined))
    }

    /// For each piece, whether it starts a rule.
    pub fn cuts(&self, path: &Path) -> Vec<bool> {
        let forest = &self.0[path.candidate];
        let mut cuts = vec![false; forest.starts.len()];
        cuts[0] = true;
        for &fragment in &path.fragments {
            forest.fragments[fragment as usize].frontier.iter().for_each(|&piece| cuts[piece as usize] = true);
        }
        cuts
    }

    pub fn draws<'a>(&'a self, path: &'a Path) -> impl DoubleEndedIterator<Item = DishId> {
        self.fragments(path).flat_map(|fragment| fragment.draws.iter().copied())
    }

    pub fn rules<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = Symbol> {
        self.fragments(path).map(|fragment| fragment.rule)
    }

    fn fragments<'a>(&'a self, path: &'a Path) -> impl DoubleEndedIterator<Item = &'a Fragment> {
        path.fragments.iter().map(|&fragment| &self.0[path.candidate].fragments[fragment as usize])
    }

    /// Draws a derivation, candidate included, as if its rules were independent. Also returns how much likelier that
    /// makes `current` than the draw. The candidates' weights are left out of that, as they cancel against the model's.
    pub fn propose(&self, proposer: &mut Proposer, current: &Path, random: &mut impl Rng) -> (Path, f64) {
        let (share, flattening) = EXPLORATION;
        let sharpness = if random.random_bool(share) { flattening } else { 1.0 };
        let charts: Vec<_> = self.0.iter().map(|forest| forest.inside(proposer, sharpness)).collect();
        let totals: Vec<f64> = charts.iter().zip(&self.0).map(|((_, total), forest)| total + forest.weight).collect();
        let candidate = draw(&totals, random);
        let path = self.descend(candidate, |options| options.start + draw(&charts[candidate].0[options], random));
        let mut probability = |path| self.draws(path).map(|dish| proposer.probability(dish)).sum::<f64>();
        let ratio = if path == *current { 0.0 } else { sharpness * (probability(current) - probability(&path)) };
        (path, ratio)
    }

    fn descend(&self, candidate: usize, mut pick: impl FnMut(Range<usize>) -> usize) -> Path {
        let forest = &self.0[candidate];
        let (mut fragments, mut pending) = (Vec::new(), vec![0]);
        while let Some(piece) = pending.pop() {
            let fragment = pick(forest.starts[piece as usize].clone());
            fragments.push(fragment as u32);
            pending.extend(forest.fragments[fragment].frontier.iter().rev());
        }
        Path { candidate, fragments }
    }
}

impl Forest {
    /// The inside probability of each fragment, and of the whole forest.
    fn inside(&self, proposer: &mut Proposer, sharpness: f64) -> (Vec<f64>, f64) {
        let mut of_fragments = vec![0.0; self.fragments.len()];
        let mut of_pieces = vec![0.0; self.starts.len()];
        for (piece, options) in self.starts.iter().enumerate().rev() {
            for index in options.clone() {
                let Fragment { draws, frontier, .. } = &self.fragments[index];
                let below: f64 = frontier.iter().map(|&piece| of_pieces[piece as usize]).sum();
                of_fragments[index] =
                    below + sharpness * draws.iter().map(|&dish| proposer.probability(dish)).sum::<f64>();
            }
            of_pieces[piece] = log_sum(&of_fragments[options.clone()]);
        }
        (of_fragments, of_pieces[0])
    }
}

fn log_sum(logs: &[f64]) -> f64 {
    if let [only] = logs {
        return *only;
    }
    let most = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    most + logs.iter().map(|log| (log - most).exp()).sum::<f64>().ln()
}

/// Draws an index in proportion to the exponential of its entry.
fn draw(logs: &[f64], random: &mut impl Rng) -> usize {
    if logs.len() == 1 {
        return 0;
    }
    let (total, mut left) = (log_sum(logs), random.random::<f64>());
    let found = logs.iter().position(|log| {
        left -= (log - total).exp();
        left < 0.0
    });
    found.unwrap_or(logs.len() - 1)
}
