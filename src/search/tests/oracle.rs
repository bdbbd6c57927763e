//! Every objective, board size and rule must give the naive search's answer.

use fastrand::Rng;

use super::{
    boards::{random_level, symmetric_level},
    naive,
};
use crate::{Level, Objective, Options, Solver, Verdict, search::rules::Rules};

/// Seeds per test. Set `SOKOBATCH_TEST_ROUNDS` for a longer soak.
pub fn rounds(quick: usize) -> usize {
    quick * std::env::var("SOKOBATCH_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

/// Every technique, from the first node on.
pub fn eager() -> Rules {
    Rules { easy_nodes: 1, exact_nodes: 1, ..Rules::default() }
}

/// The plain search, for which even the first node counts as hard.
fn bare() -> Rules {
    let off = Rules {
        exact_nodes: u64::MAX >> 8,
        dead_squares: false,
        freeze: false,
        capacity: false,
        subsets: false,
        ..eager()
    };
    Rules {
        corrals: false,
        pi_corrals: false,
        potential: false,
        symmetry: false,
        best_first: false,
        ..off
    }
}

/// Holds each of `rules` against the oracle. Returns whether the level has a solution, or `None`
/// if it is too large for the oracle.
fn check(level: &Level, objective: Objective, rules: &[Rules]) -> Option<bool> {
    let options = Options { objective, require_push: true, ..Options::default() };
    let expected = naive::best(level, objective, true, 30_000).ok()?;
    let mut solver = Solver::new();
    for &rules in rules {
        solver.rules = rules;
        let outcome = solver.solve(level, &options);
        let cost = match &outcome.verdict {
            Verdict::Optimal(solution) => {
                Some(objective.cost(solution.moves() as u64, solution.pushes() as u64))
            }
            Verdict::Solved(_) if objective == Objective::Any => {
                assert!(expected.is_some_and(|(least, _)| outcome.lower_bound <= Some(least)));
                continue;
            }
            Verdict::Unsolvable(_) => None,
            other => panic!("{other:?} for {objective} with {rules:?} on\n{level}"),
        };
        assert_eq!(cost, expected, "{objective} with {rules:?} on\n{level}");
        assert_eq!(outcome.lower_bound, cost.map(|cost| cost.0));

        let short = Options { node_limit: Some(outcome.nodes * 2 / 3), ..options.clone() };
        let outcome = solver.solve(level, &short);
        if let Some((least, _)) = expected {
            let bound = outcome.lower_bound;
            assert!(
                bound.is_some_and(|bound| bound <= least),
                "{bound:?} for {objective} with {rules:?} on\n{level}"
            );
        }
    }
    Some(expected.is_some())
}

/// Checks random levels of these sizes in turn, and that both kinds of answer came up.
fn check_many(
    seed: u64,
    levels: usize,
    sizes: &[(usize, usize)],
    most_boxes: usize,
    rules: &[Rules],
) {
    let (mut random, mut answers) = (Rng::with_seed(seed), [0, 0]);
    for &(width, height) in sizes.iter().cycle().take(rounds(levels)) {
        let boxes = random.usize(1..=most_boxes).max(random.usize(1..=most_boxes));
        let level = random_level(&mut random, width, height, boxes);
        for &objective in Objective::ALL {
            let Some(solvable) = check(&level, objective, rules) else { break };
            answers[usize::from(solvable)] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > levels / 4), "{answers:?}");
}

#[test]
fn every_board_width_agrees_with_the_oracle() {
    // Full words, one square more, lone lines, and the first size beyond bitboards.
    let words = [(8, 8), (13, 5), (16, 8), (3, 43), (12, 16), (14, 14), (16, 16), (13, 20)];
    let larger = [(16, 32), (27, 19), (32, 32), (25, 41), (64, 1), (1, 65), (2, 70)];
    let portable = Rules { vectors: false, ..eager() };
    check_many(1, 120, &[&words[..], &larger].concat(), 2, &[Rules::default(), eager(), portable]);
}

#[test]
fn each_rule_alone_agrees_with_the_oracle() {
    let rules = [
        bare(),
        Rules { dead_squares: true, ..bare() },
        Rules { freeze: true, ..bare() },
        Rules { capacity: true, ..bare() },
        Rules { subsets: true, ..bare() },
        Rules { corrals: true, ..bare() },
        Rules { pi_corrals: true, ..bare() },
        Rules { dead_squares: true, potential: true, ..bare() },
        Rules { bitboards: false, ..bare() },
        Rules { best_first: true, wave: false, ..bare() },
    ];
    check_many(2, 150, &[(6, 5), (5, 6), (7, 4), (5, 5)], 5, &rules);
}

#[test]
fn all_rules_but_one_agree_with_the_oracle() {
    let rules = [
        eager(),
        Rules { dead_squares: false, potential: false, ..eager() },
        Rules { freeze: false, ..eager() },
        Rules { capacity: false, ..eager() },
        Rules { subsets: false, ..eager() },
        Rules { corrals: false, ..eager() },
        Rules { pi_corrals: false, ..eager() },
        Rules { potential: false, ..eager() },
        Rules { best_first: false, ..eager() },
        Rules { wave: false, ..eager() },
        Rules { bitboards: false, ..eager() },
    ];
    check_many(3, 150, &[(6, 5), (5, 6), (7, 4), (5, 5)], 6, &rules);
}

#[test]
fn symmetric_levels_agree_with_the_oracle() {
    let (mut random, mut solvable) = (Rng::with_seed(4), 0);
    let rules =
        [Rules { symmetry: true, ..bare() }, Rules { best_first: false, ..eager() }, eager()];
    for _ in 0..rounds(100) {
        let level = symmetric_level(&mut random);
        let answers =
            Objective::ALL.iter().map_while(|&objective| check(&level, objective, &rules));
        solvable += answers.filter(|&answer| answer).count();
    }
    assert!(solvable > 100, "{solvable}");
}
