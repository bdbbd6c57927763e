//! Weighs the moves of a position by how far they depart from advice.
//!
//! Each part of a score has an advisor, who names the best move that improves it. Those weigh
//! nothing.

use std::cmp::Reverse;

use super::{
    candidates::Candidate,
    score::{PARTS, Score},
    weights::Advice,
};
use crate::search::{
    board::{Bitboard, Floor, Position},
    engine::Facts,
    stats::Tally,
};

/// Weighs the `candidates` at a position with score `own`, which a move from `before` has led to.
pub fn weigh<const W: usize>(
    facts: &Facts<W>,
    advice: Advice,
    candidates: &mut [Candidate],
    (position, own): (&Position<W>, Score),
    before: Option<Position<W>>,
) {
    let advisors = if advice == Advice::Graded {
        grade(
            candidates,
            before.map_or(position.boxes, |before| position.freed(&facts.board, &before)),
        );
        PARTS
    } else {
        candidates.iter_mut().for_each(|candidate| candidate.weight = 1);
        PARTS - 1
    };

    let mut named = [(Score::WORST, usize::MAX); PARTS];
    for (index, candidate) in
        candidates.iter().enumerate().filter(|(_, candidate)| candidate.score < own)
    {
        let mut alive = None;
        for (part, best) in named[..advisors].iter_mut().enumerate() {
            if candidate.score < best.0
                && candidate.score.part(part) < own.part(part)
                && *alive.get_or_insert_with(|| {
                    !candidate.step.is_rejected(facts, position, &mut Tally::default())
                })
            {
                *best = (candidate.score, index);
            }
        }
    }
    // Nothing else is advised while a box can leave the board.
    if candidates.get(named[0].1).is_some_and(|candidate| candidate.step.vanishes()) {
        named = [named[0]; PARTS];
    }
    for (_, index) in named {
        if let Some(candidate) = candidates.get_mut(index) {
            candidate.weight = 0;
        }
    }
}

/// The *opener* advises on the box that is nearest to the targets, by these `distances`, and not on
/// one. It names the move that takes it farthest from them at no loss, which clears the way in.
pub fn open<const W: usize>(
    floor: &Floor<W>,
    distances: &[u16],
    candidates: &mut [Candidate],
    own: Score,
) {
    let ends = |it: &Candidate| (distances[it.step.from()], Reverse(distances[it.step.to(floor)]));
    let opens = |it: &Candidate| {
        let (from, Reverse(to)) = ends(it);
        (1..to).contains(&from) && (0..2).all(|part| it.score.part(part) <= own.part(part))
    };
    if let Some(best) = candidates.iter_mut().filter(|it| opens(it)).min_by_key(|it| ends(it)) {
        best.weight = 0;
    }
}

/// The moves of `freed` boxes weigh least, since to open a way takes a chain of them. So do the
/// best few of each box, since the rest are much alike.
fn grade<const W: usize>(candidates: &mut [Candidate], freed: Bitboard<W>) {
    for moves in candidates.chunk_by_mut(|one, other| one.step.from() == other.step.from()) {
        moves.sort_unstable();
        let least = if freed.has(moves[0].step.from()) { 1 } else { 2 };
        for (rank, candidate) in moves.iter_mut().enumerate() {
            candidate.weight = least + (rank + 1).ilog2().div_ceil(2) as u16;
        }
    }
}
