//! Which pieces one rule may join. A tree has exponentially many fragments, so only the smallest and the largest count.

use smallvec::{SmallVec, smallvec};

use super::piece::Piece;

/// The most pieces in a small fragment.
pub(super) const MOST_PIECES: usize = 3;
/// The most small fragments, and the most large ones, that start at one piece. A piece with 8 sites has 37 small ones.
const MOST_FRAGMENTS: usize = 48;
/// No fragment has more pieces than this, which bounds the work on a long text.
const LARGEST: usize = 32;

/// The positions of pieces that hang together, in preorder.
pub(super) type Members = SmallVec<[usize; MOST_PIECES]>;

/// The fragments that start at `root`, smallest first: those of a few pieces, the one of all that may be joined, and those
/// that leave out only what fills one of the root's own sites.
pub(super) fn fragments_at(pieces: &[Piece], root: usize) -> Vec<Members> {
    let joinable = |piece: usize| pieces[piece].children.iter().copied().filter(|&child| pieces[child].may_join);
    let mut fragments: Vec<Members> = vec![smallvec![root]];
    let mut next = 0;
    while let Some(set) = fragments.get(next).filter(|set| set.len() < MOST_PIECES).cloned() {
        let added = set.iter().flat_map(|&member| joinable(member)).filter(|piece| Some(piece) > set.last());
        let room = MOST_FRAGMENTS - fragments.len();
        fragments.extend(added.take(room).map(|piece| set.iter().copied().chain([piece]).collect()));
        next += 1;
    }

    for left_out in joinable(root).take(MOST_FRAGMENTS).map(Some).chain([None]) {
        let (mut members, mut pending) = (Members::new(), vec![root]);
        while let Some(piece) = pending.pop().filter(|_| members.len() <= LARGEST) {
            members.push(piece);
            pending.extend(joinable(piece).filter(|&child| Some(child) != left_out));
        }
        members.sort_unstable();
        if members.len() <= LARGEST && !fragments.contains(&members) {
            fragments.push(members);
        }
    }
    fragments.sort_by_key(Members::len);
    fragments
}
