//! A macro move gets to just the positions that single shoves of the same box get to.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{boards::random_level, oracle::rounds};
use crate::search::{
    bits::Bits,
    board::{BACKWARD, Board, FORWARD, Shove, shoves},
    haul::Haul,
    layout::Layout,
};

fn one_shove_at_a_time<const W: usize>(board: &Board<W>, way: usize, from: usize) -> [Bits<W>; 4] {
    let (floor, others) = (&board.floor, board.origin[FORWARD] - Bits::one(from));
    let (mut arrivals, mut open) = ([Bits::EMPTY; 4], vec![(from, board.player)]);
    while let Some((square, player)) = open.pop() {
        let boxes = others | Bits::one(square);
        let movable = board.movable(way, boxes, floor.reach(player, boxes));
        for shove in shoves(movable).filter(|shove| shove.from() == square) {
            let (to, arrived) = (floor.target(shove), &mut arrivals[shove.direction()]);
            if !arrived.has(to) {
                *arrived |= Bits::one(to);
                open.push((to, floor.after(way, shove)));
            }
        }
    }
    arrivals
}

/// Where `arrivals` leave the box and the player, with the position that they set out from.
fn positions<const W: usize>(
    board: &Board<W>,
    way: usize,
    from: usize,
    arrivals: [Bits<W>; 4],
) -> BTreeSet<(usize, usize)> {
    let (floor, others) = (&board.floor, board.origin[FORWARD] - Bits::one(from));
    let ends = shoves(arrivals).map(|arrival| {
        let (to, direction) = (arrival.from(), arrival.direction());
        (to, floor.after(way, Shove::new(floor.ahead(to, direction, -1), direction)))
    });
    let region = |(to, player)| (to, floor.reach(player, others | Bits::one(to)).first());
    ends.chain([(from, board.player)]).map(region).collect()
}

fn check<const W: usize>(width: usize, height: usize) {
    let (mut random, mut moves) = (Rng::with_seed(12), 0);
    for _ in 0..rounds(40) {
        let level = random_level(&mut random, width, height, 6);
        let board = Board::<W>::new(&level, Layout::of(&level));
        let boxes = board.origin[FORWARD];
        let reach = board.floor.reach(board.player, boxes);
        for (way, from) in boxes.into_iter().flat_map(|from| [(FORWARD, from), (BACKWARD, from)]) {
            let haul = Haul::new(&board.floor, way, &board.allowed[way], boxes - Bits::one(from));
            let [found, expected] =
                [haul.arrivals(from, reach, &mut 0), one_shove_at_a_time(&board, way, from)]
                    .map(|arrivals| positions(&board, way, from, arrivals));
            assert_eq!(found, expected, "{level}");
            moves += found.len() - 1;
        }
    }
    assert!(moves > 200, "{moves}");
}

#[test]
fn hauls_agree_with_single_shoves() {
    check::<1>(8, 8);
    check::<2>(12, 10);
    check::<3>(13, 14);
    check::<8>(27, 18);
}
