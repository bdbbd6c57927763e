//! Weighs the moves of a position by how far they depart from advice.
//!
//! Each part of a score has an advisor, who names the best move that improves it. Those weigh
//! nothing.

use super::{
    choices::Choice,
    hauls::Position,
    style::{Advice, PARTS, Score},
};
use crate::search::{bits::Bits, engine::Facts};

/// Weighs the `choices` at a position with score `own`, which a move from `before` has led to.
pub(super) fn weigh<const W: usize>(
    facts: &Facts<W>,
    advice: Advice,
    choices: &mut [Choice],
    (position, own): (&Position<W>, Score),
    before: Option<Position<W>>,
) {
    let advisors = if advice == Advice::Graded {
        grade(
            choices,
            before.map_or(position.boxes, |before| position.freed(&facts.board, &before)),
        );
        PARTS
    } else {
        choices.iter_mut().for_each(|choice| choice.weight = 1);
        PARTS - 1
    };

    let mut named = [(Score::WORST, usize::MAX); PARTS];
    for (index, choice) in choices.iter().enumerate().filter(|(_, choice)| choice.score < own) {
        let mut alive = None;
        for (part, best) in named[..advisors].iter_mut().enumerate() {
            if choice.score < best.0
                && choice.score.part(part) < own.part(part)
                && *alive.get_or_insert_with(|| !position.is_killed_by(facts, choice.haul))
            {
                *best = (choice.score, index);
            }
        }
    }
    // Nothing else is advised while a box can leave the board.
    if choices.get(named[0].1).is_some_and(|choice| choice.haul.vanishes()) {
        named = [named[0]; PARTS];
    }
    for (_, index) in named {
        if let Some(choice) = choices.get_mut(index) {
            choice.weight = 0;
        }
    }
}

/// The moves of `freed` boxes weigh least, since to open a way takes a chain of them. So do the
/// best few of each box, since the rest are much alike.
fn grade<const W: usize>(choices: &mut [Choice], freed: Bits<W>) {
    for moves in choices.chunk_by_mut(|one, other| one.haul.from() == other.haul.from()) {
        moves.sort_unstable();
        let least = if freed.has(moves[0].haul.from()) { 1 } else { 2 };
        for (rank, choice) in moves.iter_mut().enumerate() {
            choice.weight = least + (rank + 1).ilog2().div_ceil(2) as u16;
        }
    }
}
