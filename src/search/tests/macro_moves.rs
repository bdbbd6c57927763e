//! A macro move gets to just the positions that single pushes of the same box get to.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{boards::random_level, rounds};
use crate::search::board::{
    Backward, Bitboard, Board, Cpu, Forward, Layout, MacroMoves, Push, Side, Square, pushes_in,
};

fn one_push_at_a_time<const W: usize>(
    board: &Board<W>,
    side: Side,
    from: Square,
) -> [Bitboard<W>; 4] {
    let (floor, others) = (&board.floor, board.origin[Forward] - Bitboard::one(from));
    let (mut arrivals, mut open) = ([Bitboard::EMPTY; 4], vec![(from, board.player)]);
    while let Some((square, player)) = open.pop() {
        let boxes = others | Bitboard::one(square);
        let movable = board.movable(side, boxes, floor.reach(player, boxes));
        for push in pushes_in(movable).filter(|push| push.from() == square) {
            let (to, arrived) = (floor.target(push), &mut arrivals[push.direction()]);
            if !arrived.has(to) {
                *arrived |= Bitboard::one(to);
                open.push((to, floor.after(side, push)));
            }
        }
    }
    arrivals
}

/// Where `arrivals` leave the box and the player, with the position that they set out from.
fn positions<const W: usize>(
    board: &Board<W>,
    side: Side,
    from: Square,
    arrivals: [Bitboard<W>; 4],
) -> BTreeSet<(Square, Square)> {
    let (floor, others) = (&board.floor, board.origin[Forward] - Bitboard::one(from));
    let ends = pushes_in(arrivals).map(|arrival| {
        let (to, direction) = (arrival.from(), arrival.direction());
        (to, floor.after(side, Push::new(floor.ahead(to, direction, -1), direction)))
    });
    let region = |(to, player)| (to, floor.reach(player, others | Bitboard::one(to)).first());
    ends.chain([(from, board.player)]).map(region).collect()
}

fn check<const W: usize>(width: usize, height: usize) {
    let (mut random, mut moves) = (Rng::with_seed(12), 0);
    for round in 0..rounds(40) {
        let level = random_level(&mut random, width, height, 6);
        let board = Board::<W>::new(&level, Layout::of(&level), Cpu::new(round % 2 == 0));
        let boxes = board.origin[Forward];
        let reach = board.floor.reach(board.player, boxes);
        for (side, from) in boxes.into_iter().flat_map(|from| [(Forward, from), (Backward, from)]) {
            let moves_of_box = MacroMoves::new(
                &board.floor,
                side,
                &board.allowed[side],
                boxes - Bitboard::one(from),
            );
            let [found, expected] = [
                moves_of_box.arrivals(from, reach, &mut 0),
                one_push_at_a_time(&board, side, from),
            ]
            .map(|arrivals| positions(&board, side, from, arrivals));
            assert_eq!(found, expected, "{level}");
            moves += found.len() - 1;
        }
    }
    assert!(moves > 200, "{moves}");
}

#[test]
fn macro_moves_agree_with_single_pushes() {
    check::<1>(8, 8);
    check::<2>(12, 10);
    check::<3>(13, 14);
    check::<8>(27, 18);
}
