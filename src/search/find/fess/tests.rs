//! The parts of FESS that stand in for a flood or a search, against the flood or the search.

use std::collections::BTreeSet;

use fastrand::Rng;
use foldhash::HashMap;

use super::{endings::Ending, obstacles::Obstacles, score::Score, shared::Shared};
use crate::{
    Level, Objective, Options,
    search::{
        board::{
            Bitboard, Board, Direction, Floor, Forward, Position, Push, Side, Square, Successor,
            pushes_in, union,
        },
        engine::{Knowledge, Report},
        meter::Meter,
        proof::Context,
        tests::{
            boards::{level_with_solution, stretched_level_with_solution},
            facts, rounds,
        },
    },
};

fn regions<const W: usize>(floor: &Floor<W>, boxes: Bitboard<W>) -> Vec<Bitboard<W>> {
    let (mut free, mut regions) = (floor.squares - boxes, Vec::new());
    while free.any() {
        regions.push(floor.reach(free.first(), boxes));
        free -= regions[regions.len() - 1];
    }
    regions
}

/// All that single pushes of the `movers` lead to, with the boxes and the first square of the player's.
fn closure<const W: usize>(
    board: &Board<W>,
    mut open: Vec<Position<W>>,
    movers: impl Fn(Bitboard<W>) -> Bitboard<W>,
) -> HashMap<(Bitboard<W>, usize), Position<W>> {
    let mut found = HashMap::default();
    while let Some(position @ Position { side, boxes, reach }) = open.pop() {
        if found.insert((boxes, reach.first().index()), position).is_none() {
            let pushes = pushes_in(board.movable(side, boxes, reach));
            open.extend(pushes.filter(|push| movers(boxes).has(push.from())).map(|push| {
                Successor { side, boxes: board.floor.toggle(boxes, push), push }
                    .position(&board.floor)
            }));
        }
    }
    found
}

fn check_arrivals<const W: usize>(side: usize, span: usize) {
    let (mut random, mut moves, mut arrivals) = (Rng::with_seed(31), 0, Vec::new());
    for _ in 0..rounds(12) {
        let boxes = random.usize(3..=side * side / 5);
        let (level, solution) = stretched_level_with_solution(&mut random, side, span, boxes);
        let board = facts::<W>(&level, &Options::default()).board;
        let (floor, mut boxes) = (&board.floor, board.origin[Forward]);
        // One view follows another, as in a search.
        let mut obstacles = Obstacles::new(&board);
        for (made, push) in board.pushes(solution.directions()).into_iter().enumerate().take(90) {
            boxes = floor.toggle(boxes, push);
            let (side, reach) = (Side::BOTH[made % 2], floor.reach(push.from(), boxes));
            obstacles.view(boxes);
            for from in union(board.movable(side, boxes, reach)).into_iter().step_by(3) {
                let (others, position) =
                    (boxes - Bitboard::one(from), Position { side, boxes, reach });
                obstacles.list(side, from, &reach, &mut arrivals);
                let mut listed = vec![(from, reach.first())];
                for arrival in &arrivals[1..] {
                    let boxes = others | Bitboard::one(arrival.square);
                    let reach = floor.reach(floor.after(side, arrival.last), boxes);
                    listed.push((arrival.square, reach.first()));
                    assert_eq!(
                        regions(floor, boxes).len() + usize::from(arrivals[0].cuts),
                        regions(floor, position.boxes).len() + usize::from(arrival.cuts),
                        "push {made} on\n{level}"
                    );
                }
                let pushed = closure(&board, vec![position], |boxes| boxes - others);
                let expected: BTreeSet<_> = pushed
                    .into_keys()
                    .map(|(boxes, it)| ((boxes - others).first(), Square::new(it)))
                    .collect();
                listed.sort_unstable();
                assert!(expected.iter().eq(&listed), "push {made} on\n{level}");
                moves += listed.len() - 1;
            }
        }
    }
    assert!(moves > 1000, "{moves}");
}

#[test]
fn arrivals_and_their_regions_agree_with_single_pushes_and_floods() {
    check_arrivals::<1>(7, 7);
    check_arrivals::<2>(10, 10);
    check_arrivals::<8>(9, 22);
}

/// Gives `test` a context without limits.
fn in_context(level: &Level, test: impl FnOnce(&mut Context<1>)) {
    let mut facts = facts(level, &Options { objective: Objective::Any, ..Options::default() });
    assert!(facts.harden().unwrap());
    let meter = &mut Meter::new(&facts.clock, u64::MAX, u64::MAX / 2);
    test(&mut Context { facts: &facts, meter, report: &mut Report::new(false) });
}

#[test]
fn forgetting_keeps_the_way_to_the_best_ending_and_no_more() {
    let level = level_with_solution(&mut Rng::with_seed(33), 8, 6).0;
    in_context(&level, |cx| {
        let (board, mut shared) = (cx.board(), Shared::new(cx).unwrap());
        let (roots, mut state) = (shared.states.count(), shared.roots[Forward][0]);
        // Breadth first, so that the last state has a short line.
        while shared.states.count() < 1000 {
            let node = shared.states.get(state);
            for push in pushes_in(board.movable(Forward, node.key, node.data.reach)) {
                let boxes = board.floor.toggle(node.key, push);
                if shared.states.find(boxes, push.from()) == 0 {
                    let reach = board.floor.reach(push.from(), boxes);
                    shared.states.set(boxes, reach, Forward.index() as u32, state).unwrap();
                }
            }
            state += 1;
        }
        let state = shared.states.count() - 1;
        let path: Vec<(Square, Direction)> = steps(shared.states.path(board, Forward, state));
        shared.endings.add(Ending { score: Score::WORST, side: Forward, state });

        let shared = shared.forget(cx).unwrap();
        assert!(path.len() > 1 && shared.states.count() == roots + path.len() as u32);
        let state = shared.endings.0[0].state;
        assert_eq!(steps(shared.states.path(board, Forward, state)), path);
    });
}

fn steps(pushes: Vec<Push>) -> Vec<(Square, Direction)> {
    pushes.into_iter().map(|push| (push.from(), push.direction())).collect()
}
