//! Dividing texts among the sources that wrote them one after the other, by the company that each piece keeps.
//!
//! A piece of text is likely to be a source's own if that source has it in other company too. How often it comes in the same
//! company shows nothing, as the words around it are then repeated with it. Each round divides every text in the way that
//! the round before supports best.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

const ROUNDS: usize = 5;
/// The factor for words that a source has in nearly all company. Its neighbours then give them up, if they can do without.
const USUAL: f64 = 3.0;
/// The factor for a piece that has no other company in a respect where it need not have any.
const UNCONFIRMED: f64 = 0.05;

/// Some words that a source may have written.
pub(super) struct Piece {
    pub words: Range<usize>,
    /// Its company in each respect, from [`Companies::id`]. The respect in which it has the fewest others decides.
    pub companies: SmallVec<[u32; 4]>,
    /// Further ones, which only speak for it.
    pub confirming: SmallVec<[u32; 4]>,
    /// Its weight if it has no other company, and if it has many.
    pub alone: f32,
    pub known: f32,
    /// With this many other companies, that is multiplied by [`USUAL`].
    pub usual_from: u32,
    /// Whether it counts before the first round.
    pub is_suspected: bool,
}

pub(super) struct Lattice {
    pub length: usize,
    /// For each source in turn, the pieces that it may have written.
    pub sources: Vec<Vec<Piece>>,
}

/// Each kind of piece in each respect, with each neighbour that it has there.
#[derive(Default)]
pub(super) struct Companies {
    pieces: IndexSet<(usize, usize), FxBuildHasher>,
    pairs: IndexSet<(usize, usize), FxBuildHasher>,
}

impl Companies {
    pub fn id(&mut self, piece: usize, respect: usize, neighbour: usize) -> u32 {
        self.pairs.insert_full((self.pieces.insert_full((piece, respect)).0, neighbour)).0 as u32
    }

    /// For each lattice, the piece of each of its sources. `None` if its pieces cannot cover it.
    pub fn segment<'a>(&self, lattices: &'a [Lattice]) -> Vec<Option<Vec<&'a Piece>>> {
        let divide = |others: Vec<u32>| Vec::from_iter(lattices.iter().map(|lattice| lattice.best(&others)));
        let suspected = lattices.iter().flat_map(|it| &it.sources).flatten().filter(|piece| piece.is_suspected);
        let first = divide(self.others(suspected));
        (1..ROUNDS).fold(first, |last, _| divide(self.others(last.into_iter().flatten().flatten())))
    }

    /// For each company, how many others its piece has among these.
    fn others<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> Vec<u32> {
        let (mut is_seen, mut totals) = (vec![false; self.pairs.len()], vec![0; self.pieces.len()]);
        pieces.flat_map(|it| it.companies.iter().chain(&it.confirming)).for_each(|&it| is_seen[it as usize] = true);
        let own = || self.pairs.iter().zip(&is_seen).map(|(&(piece, _), &is_seen)| (piece, u32::from(is_seen)));
        own().for_each(|(piece, own)| totals[piece] += own);
        own().map(|(piece, own)| totals[piece] - own).collect()
    }
}

impl Piece {
    fn cost(&self, others: &[u32]) -> f64 {
        let least = f64::from(self.companies.iter().map(|&it| others[it as usize]).min().unwrap_or(0));
        let is_unconfirmed = self.confirming.iter().any(|&it| others[it as usize] == 0);
        let factor = if is_unconfirmed { UNCONFIRMED } else { 1.0 };
        let known = f64::from(self.known) * if least >= f64::from(self.usual_from) { USUAL } else { 1.0 };
        -libm::log(factor * (known * least / (least + 0.5)).max(self.alone.into()))
    }
}

impl Lattice {
    fn best(&self, others: &[u32]) -> Option<Vec<&Piece>> {
        // By the number of sources and then of words, the least cost of beginning so, with the last piece.
        let mut table = vec![vec![(f64::INFINITY, None); self.length + 1]; self.sources.len() + 1];
        table[0][0].0 = 0.0;
        for (source, pieces) in self.sources.iter().enumerate() {
            for piece in pieces {
                let cost = table[source][piece.words.start].0 + piece.cost(others);
                let best = &mut table[source + 1][piece.words.end];
                *best = if cost < best.0 { (cost, Some(piece)) } else { *best };
            }
        }
        let mut end = self.length;
        let last = |row: &Vec<(f64, Option<_>)>| row[end].1.inspect(|piece: &&Piece| end = piece.words.start);
        let mut pieces: Vec<_> = table[1..].iter().rev().map(last).collect::<Option<_>>()?;
        pieces.reverse();
        Some(pieces)
    }
}
