//! On levels too large for the oracle: no position along a known solution is ever called dead,
//! and no bound exceeds what remains of that solution.

use fastrand::Rng;

use super::{
    boards::level_with_solution,
    oracle::{eager, rounds},
};
use crate::{
    Objective, Options, Solver, Verdict,
    search::{
        best_first::{Astar, Guide},
        board::{BACKWARD, Board, FORWARD},
        bound::{
            distance::{Assignment, Distances},
            potential::Potential,
        },
        deadlock::remove_dead_squares,
        engine::Facts,
        findings::Findings,
        layout::Layout,
        memory::{Account, IdleBlocks},
        meter::{Clock, Meter},
        schedule,
    },
};

#[test]
fn nothing_learnt_rules_out_a_position_of_a_solution() {
    let (mut random, mut patterns) = (Rng::with_seed(5), 0);
    for _ in 0..rounds(100) {
        let side = random.usize(6..=11);
        let boxes = random.usize(side..=2 * side - 4);
        let (level, solution) = level_with_solution(&mut random, side, boxes);
        let (options, mut idle) = (
            Options { node_limit: Some(150_000), proven_only: true, ..Options::default() },
            IdleBlocks::default(),
        );
        let account = Account::new(&options.memory, &mut idle);
        let clock = Clock::start(&options, &account);
        let mut board = Board::<2>::new(&level, Layout::of(&level));
        remove_dead_squares(&mut board).unwrap();
        let potential = Potential::new(&board, &clock).unwrap().unwrap();
        let mut facts = Facts::new(board, potential, Objective::Moves, eager(), &account).unwrap();
        let _ = schedule::run(
            &mut facts,
            &options,
            &account,
            clock,
            &mut Findings::new(&level, &options),
        );
        patterns += facts.deadlocks.learnt();

        let Facts { board, deadlocks, potential, .. } = &facts;
        let (floor, pushes) = (&board.floor, board.pushes(&solution));
        let distances = Distances::new(board, &account, &clock).unwrap();
        let (mut assignment, mut boxes, mut waste) =
            (Assignment::new(board), board.origin[FORWARD], 0);
        assert!(Guide::new(board, &account, &clock).unwrap().is_some());
        for (made, &push) in pushes.iter().enumerate() {
            let (pull, after) = (floor.reverse(push), floor.toggle(boxes, push));
            assert!(
                board.allowed[FORWARD][push.direction()].has(push.from()),
                "push {made} on\n{level}"
            );
            for (way, shove, boxes) in [(FORWARD, push, after), (BACKWARD, pull, boxes)] {
                let reach = floor.reach(floor.after(way, shove), boxes);
                assert!(
                    !deadlocks.kills(board, way, shove, boxes),
                    "push {made}, way {way}, on\n{level}"
                );
                assert!(
                    !deadlocks.holds_pattern(board, way, boxes, reach),
                    "push {made}, way {way}, on\n{level}"
                );
            }
            let bound = assignment.bound(&distances, after, push.from(), &mut 0);
            assert_eq!(bound, Assignment::new(board).bound(&distances, after, push.from(), &mut 0));
            assert!(
                bound.is_some_and(|bound| (bound as usize) < pushes.len() - made),
                "push {made} on\n{level}"
            );
            waste += u64::from(potential.waste(FORWARD, push.from(), floor.target(push)));
            boxes = after;
        }
        assert_eq!(potential.fall + waste, pushes.len() as u64, "{level}");
    }
    assert!(patterns > 100, "{patterns}");
}

/// The engines for the fewest pushes share no bound, so each is an oracle for the other.
#[test]
fn the_best_first_searches_agree_with_the_wave() {
    let (mut random, mut compared) = (Rng::with_seed(6), 0);
    for _ in 0..rounds(60) {
        let (side, boxes) = (random.usize(6..=9), random.usize(4..=8));
        let (level, solution) = level_with_solution(&mut random, side, boxes);
        let options = Options {
            objective: Objective::Pushes,
            node_limit: Some(300_000),
            proven_only: true,
            ..Options::default()
        };
        let outcomes = [(true, false), (false, true), (true, true)].map(|(wave, best_first)| {
            let mut solver = Solver::new();
            solver.rules = crate::search::rules::Rules { wave, best_first, ..eager() };
            solver.solve(&level, &options)
        });
        let optimum = |outcome: &crate::Outcome| {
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
    assert!(compared > 30, "{compared}");
}

#[test]
fn setting_up_the_best_first_search_heeds_the_clock() {
    let (level, _) = level_with_solution(&mut Rng::with_seed(13), 11, 18);
    let (options, mut idle) = (Options::default(), IdleBlocks::default());
    let account = Account::new(&options.memory, &mut idle);
    let (clock, board) =
        (Clock::start(&options, &account), Board::<2>::new(&level, Layout::of(&level)));
    let guide = Guide::new(&board, &account, &clock).unwrap().unwrap();
    let facts = Facts::new(board, Potential::FLAT, Objective::Pushes, eager(), &account).unwrap();
    options.cancel.cancel();
    let astar = Astar::new(&facts, &guide, &account, &Meter::new(clock, 0));
    assert_eq!(astar.err(), Some(crate::Limit::Cancelled));
}
