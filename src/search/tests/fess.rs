//! FESS, and the walks between pushes, without the engines that prove.

use fastrand::Rng;

use super::{
    boards::{hopeless_level, level_with_solution, random_level, symmetric_level},
    naive, rounds, unproving,
};
use crate::{
    Direction, Level, Limit, MemoryPool, Objective, Options, Outcome, Solution, Verdict, replay,
    search::params::Params, solve,
};

pub fn unproven(level: &Level, options: &Options) -> Option<Solution> {
    match solve(level, options).verdict {
        // A solution may happen to meet the matching bound.
        Verdict::Solved(solution) | Verdict::Optimal(solution) => Some(solution),
        Verdict::Faulty(error) => panic!("{error} on\n{level}"),
        _ => None,
    }
}

pub fn any(nodes: u64) -> Options {
    let (objective, node_limit) = (Objective::Any, Some(nodes));
    let params = Params { repair: 0, ..unproving() };
    Options { objective, node_limit, require_push: true, params, ..Options::default() }
}

#[test]
fn fess_solves_every_small_level_that_has_a_solution() {
    let (mut random, mut solvable) = (Rng::with_seed(7), 0);
    let sizes = [(6, 5), (7, 4), (13, 5), (14, 14), (27, 19), (32, 32)];
    for (round, &(width, height)) in sizes.iter().cycle().take(rounds(180)).enumerate() {
        let boxes = random.usize(1..=if width < 8 { 5 } else { 2 });
        let level = if round % 5 == 0 {
            symmetric_level(&mut random)
        } else {
            random_level(&mut random, width, height, boxes)
        };
        let Ok(best) = naive::best(&level, Objective::Moves, true, 30_000) else { continue };
        assert_eq!(unproven(&level, &any(300_000)).is_some(), best.is_some(), "{level}");
        solvable += usize::from(best.is_some());
    }
    assert!(solvable > 60, "{solvable}");
}

#[test]
fn fess_leaves_a_level_without_a_solution() {
    let level = Level::from_rows(&["########", "#      #", "#@$$ ..#", "########"]).unwrap();
    let outcome = solve(&level, &any(5_000_000));
    assert!(
        outcome.verdict == Verdict::GaveUp(Limit::NoEngine) && outcome.nodes < 1_000_000,
        "{outcome:?}"
    );
}

#[test]
fn fess_solves_levels_with_many_boxes() {
    let mut random = Rng::with_seed(8);
    let levels =
        (0..12).map(|round| level_with_solution(&mut random, 9 + round % 8, 8 + round / 2).0);
    let solved = levels.filter(|level| unproven(level, &any(2_000_000)).is_some()).count();
    assert!(solved >= 10, "{solved}");
}

#[test]
fn huge_floors_get_the_same_shortest_walks_as_bitboards() {
    let (mut random, mut shortened) = (Rng::with_seed(10), 0);
    for _ in 0..rounds(30) {
        let (level, aimless) = level_with_solution(&mut random, 9, 5);
        // Steps there and back, where there is room for them.
        let mut steps: Vec<_> = aimless.directions().collect();
        for at in (0..steps.len()).rev().step_by(3) {
            let mut longer = steps.clone();
            longer.splice(at..at, [Direction::Up, Direction::Down]);
            if replay(&level, longer.clone()).is_ok_and(|it| it.pushes() == aimless.pushes()) {
                steps = longer;
            }
        }
        let long = replay(&level, steps).unwrap();
        let options =
            Options { objective: Objective::Moves, known_solution: Some(long.clone()), ..any(0) };
        let [lists, bitboards] = [false, true].map(|bitboards| {
            let params = Params { bitboards, ..Default::default() };
            match solve(&level, &Options { params, ..options.clone() }).verdict {
                Verdict::Solved(solution) | Verdict::Optimal(solution) => solution.moves(),
                other => panic!("{other:?} on\n{level}"),
            }
        });
        assert_eq!(lists, bitboards, "{level}");
        shortened += usize::from(lists < long.moves());
    }
    assert!(shortened > 15, "{shortened}");
}

#[test]
fn a_node_limit_ends_the_search_even_if_a_learner_is_idle() {
    let level = level_with_solution(&mut Rng::with_seed(11), 12, 16).0;
    for limit in (0..40).map(|step| 37 * step * step) {
        let outcome = solve(&level, &Options { objective: Objective::Moves, ..any(limit) });
        assert_eq!((outcome.stopped_by, outcome.nodes), (Some(Limit::Nodes), limit));
    }
}

/// FESS alone, on a level that has no solution.
fn hopeless(change: impl FnOnce(&mut Options)) -> Outcome {
    let mut options = Options { stats: true, ..any(2_000_000) };
    (options.params.subsets, options.params.corrals) = (0, 0);
    change(&mut options);
    solve(&hopeless_level(), &options)
}

#[test]
fn fess_outlasts_its_memory_by_forgetting_if_a_limit_will_end_it() {
    // A worker takes 1 MiB at its start.
    let outcome = |nodes| {
        hopeless(|it| {
            (it.node_limit, it.memory, it.params.workers) = (nodes, MemoryPool::new(2400 << 10), 1)
        })
    };
    let brief = outcome(None);
    assert_eq!(brief.stopped_by, Some(Limit::Memory), "{brief:?}");
    let lasting = outcome(Some(brief.nodes * 3 / 2));
    assert_eq!(lasting.stopped_by, Some(Limit::Nodes), "{lasting:?}");
}
