//! On levels too large for the oracle: no position along a known solution is ever called dead,
//! and no bound exceeds what remains of that solution.

use std::sync::Arc;

use fastrand::Rng;

use super::{
    boards::{
        level_with_goal_room, level_with_solution, stretched_level_with_solution, symmetric_level,
    },
    eager, facts, rounds, unproving,
};
use crate::{
    Level, Objective, Options, Outcome, Solution, Verdict,
    search::{
        board::{Backward, Forward, Successor, pushes_in},
        engine::Knowledge,
        findings::Findings,
        meter::Clock,
        params::Params,
        proof::{
            Facts,
            bound::{distances::Distances, matching::Matching},
            deadlock::Extent,
        },
        schedule::portfolio,
        stats::{Counter, Stats, Tally},
    },
    solve,
};

/// Searches for a while, and then holds all that is known against `solution`.
fn check<const W: usize>(level: &Level, solution: &Solution, options: &Options) -> Stats {
    let (mut facts, mut findings) = (facts::<W>(level, options), Findings::new(level, options));
    let _ = portfolio::run(&mut facts, options, &Clock::start(options), &mut findings);

    let Facts { board, pruning, potential, memory, clock, .. } = &facts;
    let (floor, pushes, potential) =
        (&board.floor, board.pushes(solution.directions()), potential.as_ref().unwrap());
    let distances = Arc::new(Distances::new(board, Forward, &|_| 1, memory, clock).unwrap());
    let (mut matching, mut boxes, mut waste) =
        (Matching::new(board, &distances), board.origin[Forward], 0);
    matching.pushes_left(boxes, board.player, &mut 0).unwrap();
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
            (matching.after(board, push), matching.pushes_left(after, push.from(), &mut 0));
        assert_eq!(bound, Matching::new(board, &distances).pushes_left(after, push.from(), &mut 0));
        let most = (pushes.len() - made - 1) as u32;
        assert!(
            bound.is_some_and(|bound| estimate <= bound && bound <= most),
            "push {made} on\n{level}"
        );
        waste += u64::from(potential.waste(floor, Forward, push));
        boxes = after;
    }
    let ending = pushes.last().map_or(0, |it| potential.ending(it.from()) as u64);
    assert_eq!(potential.fall + waste + ending, pushes.len() as u64, "{level}");
    *findings.stats.unwrap()
}

/// Every step pays a reduced cost that is not negative, and those make up what the bound lacks.
#[test]
fn no_slope_exceeds_what_remains_of_a_solution() {
    let (mut random, mut gained) = (Rng::with_seed(33), 0);
    for _ in 0..rounds(60) {
        let (side, boxes) = (random.usize(6..=11), random.usize(2..=8));
        let (level, solution) = level_with_solution(&mut random, side, boxes);
        let Facts { board, slope, memory, clock, .. } = &facts::<2>(&level, &Options::default());
        let (floor, first, pushes) =
            (&board.floor, slope.unwrap(), board.pushes(solution.directions()));
        let mut slope = first;
        for _ in 0..30 {
            let square = random.choice(floor.squares.into_iter().collect::<Vec<_>>()).unwrap();
            let other = slope
                .reshaped(
                    board,
                    &[],
                    square,
                    random.i16(-4..=4),
                    random.bool().then_some(memory),
                    clock,
                )
                .unwrap()
                .unwrap();
            let (mut boxes, mut player, mut reduced) = (board.origin[Forward], board.player, 0);
            for &push in &pushes {
                floor.walk(
                    player,
                    floor.before(Forward, push),
                    boxes,
                    &mut Vec::new(),
                    |direction, entered| {
                        let is_free = entered.meets(other.free[Forward][direction]);
                        assert_eq!(
                            other.rise(Forward, player, entered.first()),
                            if is_free { -1 } else { 1 }
                        );
                        assert_eq!(other.free[Backward][direction.opposite()].has(player), is_free);
                        (player, reduced) =
                            (entered.first(), reduced + if is_free { 0 } else { 2 });
                    },
                );
                let waste = other.waste(floor, Forward, push);
                assert!(
                    waste < 1000 && waste == other.waste(floor, Backward, floor.reverse(push)),
                    "{level}"
                );
                (boxes, player, reduced) =
                    (floor.toggle(boxes, push), push.from(), reduced + 2 * i64::from(waste));
            }
            let ending = i64::try_from(other.ending(player)).unwrap();
            assert_eq!(
                other.least + reduced + ending,
                board.steps(&pushes).len() as i64,
                "{level}"
            );
            slope = if other.least >= slope.least { other } else { slope };
        }
        gained += usize::from(slope.least > first.least);
    }
    assert!(gained > 20, "{gained}");
}

/// The search files a position under any of its images, so all must have the same reduced cost.
#[test]
fn a_symmetric_level_has_a_symmetric_slope_or_none() {
    let (mut random, mut kinds) = (Rng::with_seed(40), [0, 0]);
    for _ in 0..rounds(60) {
        let (level, options) = (symmetric_level(&mut random), Options::default());
        let mut facts = facts::<1>(&level, &options);
        assert!(facts.harden().unwrap());
        let Facts { board, slope, symmetries, clock, .. } = &facts;
        kinds[usize::from(slope.is_some())] += 1;
        let reshaped = slope.and_then(|it| {
            it.reshaped(
                board,
                symmetries,
                board.player,
                2,
                random.bool().then_some(&facts.memory),
                clock,
            )
            .unwrap()
        });
        for (slope, image) in slope
            .iter()
            .chain(&reshaped)
            .flat_map(|it| symmetries.iter().map(move |image| (it, image)))
        {
            assert!(
                board
                    .floor
                    .squares
                    .into_iter()
                    .all(|it| slope.rise(Forward, it, image.square(it)) == 0),
                "{level}"
            );
            let waste = |push| slope.waste(&board.floor, Forward, push);
            assert!(
                pushes_in(board.allowed[Forward]).all(|it| waste(it) == waste(image.push(it))),
                "{level}"
            );
        }
    }
    assert!(kinds.iter().all(|&count| count > 3), "{kinds:?}");
}

/// They share only their bound. The levels outgrow the arrays that the first begins with.
#[test]
fn the_search_for_small_levels_agrees_with_the_bidirectional_one() {
    let (mut random, mut ends) = (Rng::with_seed(34), [0; 3]);
    for round in 0..rounds(90) {
        let (boxes, objective) = (
            random.usize(5..=8),
            [Objective::Moves, Objective::Moves, Objective::Pushes][round % 3],
        );
        let level = level_with_solution(&mut random, 8, boxes).0;
        let [small, other] = [true, false].map(|small| {
            let params = Params {
                small: 100 * u64::from(small),
                slope: small,
                easy_nodes: 100_000,
                ..Params::default()
            };
            solve(
                &level,
                &Options {
                    proven_only: true,
                    node_limit: Some(400_000),
                    ..limited(objective, params)
                },
            )
        });
        if let [Verdict::Optimal(one), Verdict::Optimal(other)] = [&small.verdict, &other.verdict] {
            let [one, other] = [one, other].map(|it| objective.cost(it.length().0, it.length().1));
            assert_eq!(one, other, "{level}");
            let engines = &small.stats.as_ref().unwrap().engines;
            ends[usize::from(engines["small"].nodes > 6000) + usize::from(engines.len() > 1)] += 1;
        }
    }
    assert!(ends.iter().all(|&count| count > 2), "{ends:?}");
}

#[test]
fn the_bounds_on_pushes_serve_their_moves_too() {
    let (mut random, mut raised) = (Rng::with_seed(35), 0);
    for _ in 0..rounds(80) {
        let level = level_with_goal_room(&mut random, 6);
        let [with, without] = [100, 0].map(|relaxed| {
            let params = Params { astar: relaxed, relaxed, ..unproving() };
            let options = Options { proven_only: true, ..limited(Objective::PushesMoves, params) };
            solve(&level, &Options { node_limit: Some(10_000), ..options }).lower_bound
        });
        let outcome = solve(&level, &limited(Objective::Pushes, Params::default()));
        if let Verdict::Optimal(best) | Verdict::Solved(best) = outcome.verdict {
            assert!(with.is_some_and(|bound| bound <= best.pushes() as u64), "{level}");
            raised += usize::from(with > without);
        }
    }
    assert!(raised > 5, "{raised}");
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

/// FESS shares the corrals that it learns with the engines that prove.
#[test]
fn nothing_that_fess_learns_rules_out_a_position_of_a_solution() {
    let (mut random, mut all) = (Rng::with_seed(17), Stats::default());
    let params =
        Params { subsets: 0, corral_sightings: 1, corral_positions: 64, repair: 0, ..unproving() };
    for _ in 0..rounds(20) {
        let side = random.usize(8..=11);
        let (level, solution) = level_with_solution(&mut random, side, 3 * side - 6);
        all.merge(check::<2>(&level, &solution, &limited(Objective::Any, params)));
    }
    assert!(all.removed[&Counter::Corrals] > 100 && all.engines["corrals"].nodes == 0, "{all:?}");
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
        let params = Params { repair: 0, ..eager() };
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
        let outcomes = [(100, 0), (0, 100), (100, 100)].map(|(bidirectional, astar)| {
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

/// The box has to be pushed out of the doorway before the player can get behind it.
#[test]
fn heights_by_faces_see_the_way_round() {
    let rows = ["#########", "#   #   #", "#   $@. #", "#   #   #", "#########"];
    let level = Level::from_rows(&rows).unwrap();
    let least = |objective, faces| {
        let params = Params { faces, ..Params::default() };
        let mut facts = facts::<1>(&level, &Options { objective, params, ..Options::default() });
        assert!(facts.harden().unwrap());
        facts.slope.map_or(facts.potential.unwrap().fall, |it| it.least as u64)
    };
    assert_eq!([false, true].map(|it| least(Objective::Pushes, it)), [2, 6]);
    assert!(least(Objective::Moves, false) + 4 <= least(Objective::Moves, true));
}
