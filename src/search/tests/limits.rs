//! How a search ends when it is stopped.

use fastrand::Rng;

use super::{
    boards::{hopeless_level, level_with_solution},
    eager, facts, unproving,
};
use crate::{
    Limit, MemoryPool, Objective, Options, Verdict,
    search::{engine::Knowledge, params::Params, proof::astar::Astar},
    solve,
};

/// The outcome's count stops at the limit, so this adds up what the engines really spent.
#[test]
fn the_engines_overshoot_a_node_limit_by_little() {
    let (mut random, mut stopped) = (Rng::with_seed(15), 0);
    for (round, &objective) in Objective::ALL.iter().cycle().take(30).enumerate() {
        let (level, _) = level_with_solution(&mut random, 13, 30);
        let limit = random.u64(1..400_000);
        let params = Params { bitboards: round % 6 > 0, ..Params::default() };
        let options = Options {
            objective,
            node_limit: Some(limit),
            params,
            stats: true,
            ..Options::default()
        };
        let outcome = solve(&level, &options);
        let spent: u64 = outcome.stats.unwrap().engines.values().map(|effort| effort.nodes).sum();
        if outcome.stopped_by == Some(Limit::Nodes) {
            assert!(
                (limit..limit + 20_000).contains(&spent),
                "{spent} of {limit}, {objective}:\n{level}"
            );
            stopped += 1;
        }
    }
    assert!(stopped > 15, "{stopped}");
}

#[test]
fn threads_change_nothing_in_a_search_that_is_split() {
    let mut random = Rng::with_seed(36);
    let params =
        Params { shard_sets: 1000, shard_breadth: 0, parallel_round: 0, ..Params::default() };
    for &objective in &Objective::ALL[..4] {
        let (level, _) = level_with_solution(&mut random, 11, 12);
        let [alone, two, many] = [0, 1, 7].map(|spare| {
            let options = Options {
                objective,
                params,
                node_limit: Some(500_000),
                stats: true,
                ..Options::default()
            };
            options.spare_threads.add(spare);
            let outcome = solve(&level, &options);
            assert_eq!(options.spare_threads.take(usize::MAX), spare);
            (outcome.verdict, outcome.lower_bound, outcome.nodes, outcome.stats.unwrap().removed)
        });
        assert!(alone == two && alone == many, "{objective} on\n{level}");
    }
}

#[test]
fn threads_change_nothing_among_workers_and_relaxed_searches() {
    let (hopeless, crowded) =
        (hopeless_level(), level_with_solution(&mut Rng::with_seed(41), 13, 26).0);
    let finding = Params { subsets: 0, corrals: 0, huge: 0, ..unproving() };
    for (level, objective, params, engine) in [
        (&hopeless, Objective::Any, finding, "fess"),
        (&hopeless, Objective::Any, Params { bitboards: false, ..finding }, "repair"),
        (
            &crowded,
            Objective::Pushes,
            Params { relaxed: 1000, group_delay: 0, ..Params::default() },
            "relaxed",
        ),
    ] {
        let params = Params { workers: 8, worker_nodes: 10_000, parallel_round: 0, ..params };
        let [alone, helped] = [0, 5].map(|spare| {
            let options = Options {
                objective,
                params,
                node_limit: Some(400_000),
                stats: true,
                ..Options::default()
            };
            options.spare_threads.add(spare);
            let outcome = solve(level, &options);
            let stats = outcome.stats.unwrap();
            assert!(stats.engines[engine].nodes > 20_000, "{stats:?}");
            (
                outcome.verdict,
                outcome.lower_bound,
                outcome.nodes,
                stats.removed,
                stats.best_position,
            )
        });
        assert!(alone == helped, "{engine} on\n{level}");
    }
}

#[test]
fn the_shortest_rounds_still_get_on() {
    let (level, _) = level_with_solution(&mut Rng::with_seed(37), 7, 5);
    let params = Params { longest_round: 20, purge_threshold: 129, ..eager() };
    let options =
        Options { params, proven_only: true, node_limit: Some(2_000_000), ..Options::default() };
    assert!(matches!(solve(&level, &options).verdict, Verdict::Optimal(_)));
}

#[test]
fn a_portfolio_without_engines_says_why() {
    let (level, long) = level_with_solution(&mut Rng::with_seed(16), 12, 20);
    let verdict = |params, bytes| {
        let options = Options { params, memory: MemoryPool::new(bytes), ..Options::default() };
        solve(&level, &options).verdict
    };
    assert_eq!(
        verdict(Params { fess: 0, ..unproving() }, u64::MAX),
        Verdict::GaveUp(Limit::NoEngine)
    );
    let alone = Params { fess: 0, fewest_pushes: 0, subsets: 0, corrals: 0, ..eager() };
    assert_eq!(verdict(Params { repair: 0, ..alone }, 2 << 20), Verdict::GaveUp(Limit::Memory));

    let params = Params { optimizer: 0, ..unproving() };
    let outcome =
        solve(&level, &Options { params, known_solution: Some(long), ..Options::default() });
    assert!(matches!(outcome.verdict, Verdict::Solved(_)), "{outcome:?}");
    assert_eq!(outcome.stopped_by, Some(Limit::NoEngine));
}

#[test]
fn setting_up_astar_heeds_the_clock() {
    let (level, _) = level_with_solution(&mut Rng::with_seed(13), 11, 18);
    let options = Options { objective: Objective::Pushes, ..Options::default() };
    let mut facts = facts::<2>(&level, &options);
    assert!(facts.harden().unwrap());
    options.cancel.cancel();
    assert_eq!(Astar::new(&facts, facts.waste.as_ref().unwrap()).err(), Some(Limit::Cancelled));
}
