//! Names the boxes behind a failed matching: by Hall's theorem, some reach fewer goals than they are.

use crate::{
    Cell,
    search::board::{Bitboard, Board, Forward},
};

/// Boxes that between them reach one goal too few, even one at a time. Empty if there are none.
#[cold]
pub fn crowded_boxes<const W: usize>(board: &Board<W>) -> Vec<Cell> {
    let [boxes, goals] = board.origin;
    let squares: Vec<_> = boxes.into_iter().collect();
    let goals_of = |&square| {
        let reached = board.closure(Forward, Bitboard::one(square)) & goals;
        reached.into_iter().map(|goal| goals.rank(goal)).collect()
    };
    let reach: Vec<Vec<usize>> = squares.iter().map(goals_of).collect();
    let mut cells: Vec<_> =
        crowd(&reach).into_iter().map(|it| board.layout.cell(squares[it])).collect();
    cells.sort_unstable();
    cells
}

/// The smallest of the sets of boxes at which a search for an augmenting path fails.
fn crowd(reach: &[Vec<usize>]) -> Vec<usize> {
    let mut owners = vec![None; reach.len()];
    let failures = (0..reach.len()).filter_map(|first| {
        let mut tried = vec![false; reach.len()];
        (!place(first, reach, &mut owners, &mut tried)).then(|| {
            let rivals =
                owners.iter().zip(tried).filter_map(|(owner, tried)| owner.filter(|_| tried));
            rivals.chain([first]).collect::<Vec<_>>()
        })
    });
    failures.min_by_key(Vec::len).unwrap_or_default()
}

fn place(
    it: usize,
    reach: &[Vec<usize>],
    owners: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    let free = reach[it].iter().find(|&&goal| owners[goal].is_none());
    let goal = free.or_else(|| {
        reach[it].iter().find(|&&goal| {
            !std::mem::replace(&mut tried[goal], true)
                && owners[goal].is_none_or(|owner| place(owner, reach, owners, tried))
        })
    });
    goal.map(|&goal| owners[goal] = Some(it)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_is_found_exactly_when_there_is_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let size = random.usize(1..7);
            let mut some_goals = || (0..size).filter(|_| random.u8(..3) == 0).collect();
            let reach: Vec<Vec<usize>> = (0..size).map(|_| some_goals()).collect();
            let is_crowd = |boxes: &[usize]| {
                let is_reached = |goal: &usize| boxes.iter().any(|&it| reach[it].contains(goal));
                (0..size).filter(is_reached).count() < boxes.len()
            };
            let subset =
                |bits: usize| (0..size).filter(|it| bits >> it & 1 == 1).collect::<Vec<_>>();
            let has_one = (0..1 << size).any(|bits| is_crowd(&subset(bits)));
            assert_eq!(is_crowd(&crowd(&reach)), has_one, "{reach:?}");
        }
    }
}
