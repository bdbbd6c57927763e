//! On levels too large for the oracle: no position along a known solution is ever called dead,
//! and no bound exceeds what remains of that solution.

use std::sync::Arc;

use fastrand::Rng;

use super::{
    boards::{level_with_solution, stretched_level_with_solution},
    eager, facts, rounds, unproving,
};
use crate::{
    Level, Objective, Options, Outcome, Solution, Verdict,
    search::{
        board::{Backward, Forward, Successor},
        bound::{Bound, Bounds, distances::Distances},
        engine::Facts,
        findings::Findings,
        params::Params,
        portfolio,
        prune::Extent,
        stats::{Counter, Stats, Tally},
    },
    solve,
};

/// Searches for a while, and then holds all that is known against `solution`.
fn check<const W: usize>(level: &Level, solution: &Solution, options: &Options) -> Stats {
    let (mut facts, mut findings) = (facts::<W>(level, options), Findings::new(level, options));
    let _ = portfolio::run(&mut facts, options, &mut findings);

    let Facts { board, pruning, potential, memory, clock, .. } = &facts;
    let (floor, pushes, potential) =
        (&board.floor, board.pushes(solution), potential.as_ref().unwrap());
    let distances = Arc::new(Distances::new(board, memory, clock).unwrap());
    let (mut bounds, mut boxes, mut waste) =
        (Bounds::new(board, &distances), board.origin[Forward], 0);
    bounds.pushes_left(boxes, board.player, &mut 0).unwrap();
    for (made, &push) in pushes.iter().enumerate() {
        let (pull, after) = (floor.reverse(push), floor.toggle(boxes, push));
        assert!(
            board.allowed[Forward][push.direction()].has(push.from()),
            "push {made} on\n{level}"
        );
        for (side, push, boxes) in [(Forward, push, after), (Backward, pull, boxes)] {
            let child = Successor { side, boxes, push };
            let is_dead = pruning.rejects(board, child, Extent::Whole, &mut Tally::default())
                || pruning.find_pattern(board, &child.position(floor)).is_some();
            assert!(!is_dead, "push {made}, {side:?}, on\n{level}");
        }
        let (estimate, bound) =
            (bounds.after(board, push), bounds.pushes_left(after, push.from(), &mut 0));
        assert_eq!(bound, Bounds::new(board, &distances).pushes_left(after, push.from(), &mut 0));
        let most = (pushes.len() - made - 1) as u32;
        assert!(
            bound.is_some_and(|bound| estimate <= bound && bound <= most),
            "push {made} on\n{level}"
        );
        waste += u64::from(potential.waste(Forward, push.from(), floor.target(push)));
        boxes = after;
    }
    assert_eq!(potential.fall + waste, pushes.len() as u64, "{level}");
    *findings.stats.unwrap()
}

fn limited(objective: Objective, params: Params) -> Options {
    Options { objective, params, node_limit: Some(150_000), stats: true, ..Options::default() }
}

#[test]
fn nothing_learnt_for_a_proof_rules_out_a_position_of_a_solution() {
    let (mut random, mut all) = (Rng::with_seed(5), Stats::default());
    for _ in 0..rounds(100) {
        let side = random.usize(6..=11);
        let boxes = random.usize(side..=2 * side - 4);
        let (level, solution) = level_with_solution(&mut random, side, boxes);
        let options = Options { proven_only: true, ..limited(Objective::Moves, eager()) };
        all.merge(check::<2>(&level, &solution, &options));
    }
    for counter in
        [Counter::Subsets, Counter::Corrals, Counter::Freeze, Counter::Capacity, Counter::CutOff]
    {
        assert!(all.removed[&counter] > 100, "{all:?}");
    }
}

/// FESS shares the corrals and jams that it learns with the engines that prove.
#[test]
fn nothing_that_fess_learns_rules_out_a_position_of_a_solution() {
    let (mut random, mut all) = (Rng::with_seed(17), Stats::default());
    let params = Params {
        subsets: false,
        corral_sightings: 1,
        corral_positions: 64,
        jam_sightings: 2,
        jam_nodes: 500,
        every_set: true,
        repair: false,
        ..unproving()
    };
    for _ in 0..rounds(20) {
        let side = random.usize(8..=11);
        let (level, solution) = level_with_solution(&mut random, side, 3 * side - 6);
        all.merge(check::<2>(&level, &solution, &limited(Objective::Any, params)));
    }
    assert!(all.removed[&Counter::Corrals] > 100 && all.engines["corrals"].nodes == 0, "{all:?}");
    assert!(all.removed[&Counter::Jams] > 10, "{all:?}");
}

#[test]
fn wide_boards_with_many_boxes_lose_no_position_of_a_solution() {
    let (mut random, mut all) = (Rng::with_seed(18), Stats::default());
    type Check = fn(&Level, &Solution, &Options) -> Stats;
    let widths: [(usize, Check); 4] =
        [(13, check::<3>), (16, check::<4>), (22, check::<8>), (32, check::<16>)];
    for (round, (span, check)) in widths.into_iter().cycle().take(rounds(36)).enumerate() {
        let (level, solution) = stretched_level_with_solution(&mut random, 9, span, 14);
        // The repair engine would end most searches before they have learnt much.
        let params = Params { repair: false, ..eager() };
        all.merge(check(&level, &solution, &limited(Objective::ALL[round % 5], params)));
    }
    assert!(all.removed[&Counter::Subsets] > 30 && all.removed[&Counter::Corrals] > 100, "{all:?}");
}

/// The engines for the fewest pushes share no bound, so each is an oracle for the other.
#[test]
fn the_best_first_searches_agree_with_the_bidirectional_one() {
    let (mut random, mut compared) = (Rng::with_seed(6), 0);
    for round in 0..rounds(60) {
        let (side, boxes) = (random.usize(6..=9), random.usize(4..=8));
        let span = [side, side, 13, 16, 22, 32][round % 6];
        let (level, solution) = stretched_level_with_solution(&mut random, side, span, boxes);
        let outcomes =
            [(true, false), (false, true), (true, true)].map(|(bidirectional, astar)| {
                let params = Params { bidirectional, astar, relaxed: astar, ..eager() };
                let options = limited(Objective::Pushes, params);
                solve(&level, &Options { node_limit: Some(300_000), proven_only: true, ..options })
            });
        let optimum = |outcome: &Outcome| {
            matches!(outcome.verdict, Verdict::Optimal(_)).then_some(outcome.lower_bound?)
        };
        let least = outcomes.iter().filter_map(optimum).fold(solution.pushes() as u64, u64::min);
        for outcome in &outcomes {
            assert!(
                outcome.lower_bound.is_some_and(|bound| bound <= least),
                "{outcome:?} on\n{level}"
            );
        }
        compared += usize::from(outcomes.iter().all(|outcome| optimum(outcome).is_some()));
    }
    assert!(compared > 25, "{compared}");
}
