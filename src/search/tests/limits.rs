//! How a search ends when it is stopped.

use fastrand::Rng;

use super::{boards::level_with_solution, eager, facts, unproving};
use crate::{
    Limit, MemoryPool, Objective, Options, Verdict,
    search::{engines::astar::Astar, params::Params},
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
fn a_portfolio_without_engines_says_why() {
    let (level, long) = level_with_solution(&mut Rng::with_seed(16), 12, 20);
    let verdict = |params, bytes| {
        let options = Options { params, memory: MemoryPool::new(bytes), ..Options::default() };
        solve(&level, &options).verdict
    };
    assert_eq!(
        verdict(Params { fess: false, ..unproving() }, u64::MAX),
        Verdict::GaveUp(Limit::NoEngine)
    );
    let alone =
        Params { fess: false, fewest_pushes: false, subsets: false, corrals: false, ..eager() };
    assert_eq!(verdict(Params { repair: false, ..alone }, 2 << 20), Verdict::GaveUp(Limit::Memory));

    let params = Params { optimizer: false, ..unproving() };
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
