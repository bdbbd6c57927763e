//! Every objective, board size, rule and parameter must give the naive search's answer.

use fastrand::Rng;

use super::{
    boards::{level_with_solution, random_level, symmetric_level},
    eager, naive, rounds,
};
use crate::{
    Level, Limit, Objective, Options, Solver, Verdict,
    search::{
        params::{PARAMS, Params},
        stats::{Counter, Stats},
    },
    solve,
};

const SMALL: &[(usize, usize)] = &[(6, 5), (5, 6), (7, 4), (5, 5)];

/// The switches of the rules, and of all else that a proof may rest on.
const TECHNIQUES: [&str; 20] = [
    "dead_squares",
    "fixed_boxes",
    "freeze",
    "cut_off",
    "peel",
    "capacity",
    "subsets",
    "corrals",
    "shapes",
    "pi_corrals",
    "symmetry",
    "potential",
    "faces",
    "slope",
    "slope_optimizer",
    "small",
    "parity",
    "astar",
    "relaxed",
    "parking",
];

fn switched(mut params: Params, names: &[&str], value: &str) -> Params {
    names.iter().for_each(|name| params.set(name, value).unwrap());
    params
}

/// The plain bidirectional search with just these techniques, for which even the first node counts
/// as hard.
fn only(names: &[&str]) -> Params {
    let bare = Params { proof_nodes: 1 << 40, ..switched(eager(), &TECHNIQUES, "off") };
    switched(bare, names, "on")
}

/// Sets of parameters, each with the sum of its statistics.
struct Trial {
    settings: Vec<(Params, Stats)>,
    /// How often the oracle said no and yes.
    answers: [usize; 2],
    /// Whether a search must come to an answer.
    must_answer: bool,
}

impl Trial {
    fn of(settings: impl IntoIterator<Item = Params>) -> Self {
        let settings = settings.into_iter().map(|params| (params, Stats::default())).collect();
        Self { settings, answers: [0, 0], must_answer: true }
    }

    /// Holds every objective and setting against the oracle, unless the level is too large for it.
    fn check(&mut self, level: &Level) {
        let mut solver = Solver::new();
        for &objective in Objective::ALL {
            let Ok(expected) = naive::best(level, objective, true, 30_000) else { return };
            self.answers[usize::from(expected.is_some())] += 1;
            for (params, stats) in &mut self.settings {
                // A* applies only to the pushes.
                if self.must_answer
                    && params.bidirectional == 0
                    && (objective != Objective::Pushes || starts_solved(level))
                {
                    continue;
                }
                let node_limit = (!self.must_answer).then_some(20_000);
                let options = Options {
                    objective,
                    node_limit,
                    require_push: true,
                    params: *params,
                    stats: true,
                    ..Options::default()
                };
                let (outcome, case) = (
                    solver.solve(level, &options),
                    format!("{objective} with {params:?} on\n{level}"),
                );
                match (&outcome.verdict, outcome.stopped_by) {
                    (Verdict::Optimal(it), _) => {
                        assert_eq!(
                            Some(objective.cost(it.moves() as u64, it.pushes() as u64)),
                            expected,
                            "{case}"
                        );
                        assert_eq!(outcome.lower_bound, expected.map(|cost| cost.0), "{case}");
                    }
                    (Verdict::Unsolvable(_), _) => assert_eq!(expected, None, "{case}"),
                    (Verdict::Solved(_), None) => assert_eq!(objective, Objective::Any, "{case}"),
                    (
                        Verdict::Solved(_) | Verdict::GaveUp(_),
                        Some(Limit::Nodes | Limit::NoEngine),
                    ) if !self.must_answer => {}
                    other => panic!("{other:?} for {case}"),
                }

                // The bound holds along the way too.
                let short =
                    Options { node_limit: Some(outcome.nodes * 2 / 3), stats: false, ..options };
                for bound in [outcome.lower_bound, solver.solve(level, &short).lower_bound] {
                    let holds = |(least, _)| bound.is_some_and(|bound| bound <= least);
                    assert!(expected.is_none_or(holds), "{bound:?} for {case}");
                }
                stats.merge(*outcome.stats.unwrap());
            }
        }
    }

    /// Checks random levels of these sizes in turn, and that both kinds of answer came up.
    fn check_many(
        mut self,
        seed: u64,
        levels: usize,
        sizes: &[(usize, usize)],
        boxes: std::ops::RangeInclusive<usize>,
    ) -> Vec<Stats> {
        let mut random = Rng::with_seed(seed);
        for &(width, height) in sizes.iter().cycle().take(rounds(levels)) {
            let boxes = random.usize(boxes.clone()).max(random.usize(boxes.clone()));
            self.check(&random_level(&mut random, width, height, boxes));
        }
        assert!(self.answers.iter().all(|&count| count > levels / 4), "{:?}", self.answers);
        self.settings.into_iter().map(|(_, stats)| stats).collect()
    }
}

fn starts_solved(level: &Level) -> bool {
    level.tiles().iter().all(|tile| tile.has_box() == tile.is_goal())
}

fn fired(stats: &Stats) -> Vec<Counter> {
    stats.removed.iter().filter(|(_, positions)| **positions > 0).map(|(&it, _)| it).collect()
}

fn nodes(stats: &Stats) -> u64 {
    stats.engines.values().map(|effort| effort.nodes).sum()
}

#[test]
fn every_board_width_agrees_with_the_oracle() {
    // Full words, one square more, lone lines, and the first size beyond bitboards.
    let words = [(8, 8), (13, 5), (16, 8), (3, 43), (12, 16), (14, 14), (16, 16), (13, 20)];
    let larger = [(16, 32), (27, 19), (32, 32), (25, 41), (64, 1), (1, 65), (2, 70)];
    let settings = [Params::default(), eager(), Params { vectors: false, ..eager() }];
    let stats = Trial::of(settings).check_many(1, 120, &[&words[..], &larger].concat(), 1..=2);
    assert_eq!((nodes(&stats[1]), &stats[1].removed), (nodes(&stats[2]), &stats[2].removed));
}

#[test]
fn wide_boards_with_several_boxes_agree_with_the_oracle() {
    for size in [(13, 9), (13, 14), (16, 16), (22, 22), (32, 32)] {
        let on_grid = Params { bitboards: false, proof_nodes: 1 << 40, ..eager() };
        let settings = [eager(), Params { vectors: false, ..eager() }, on_grid];
        let stats = Trial::of(settings).check_many(19, 20, &[size], 3..=5);
        assert!(fired(&stats[0]).len() >= 4, "{size:?}: {stats:?}");
    }
}

#[test]
fn each_rule_alone_fires_and_agrees_with_the_oracle() {
    let rules: [(&[&str], &[Counter]); 9] = [
        (&[], &[]),
        (&["dead_squares"], &[Counter::DeadSquares]),
        (&["freeze"], &[Counter::Freeze]),
        (&["freeze", "cut_off"], &[Counter::Freeze, Counter::CutOff]),
        (&["freeze", "peel"], &[Counter::Freeze, Counter::Peel]),
        (&["capacity"], &[Counter::Capacity]),
        (&["subsets"], &[Counter::Subsets]),
        (&["corrals"], &[Counter::Corrals]),
        (&["pi_corrals"], &[Counter::PiCorrals]),
    ];
    let settings =
        rules.map(|(names, _)| Params { subsets: 100 * only(names).subsets, ..only(names) });
    let stats = Trial::of(settings).check_many(2, 150, SMALL, 1..=5);
    for ((names, counters), stats) in rules.into_iter().zip(&stats) {
        assert_eq!(fired(stats), counters, "{names:?}");
    }
}

#[test]
fn fixed_boxes_forbid_more_pushes_and_agree_with_the_oracle() {
    let settings = [only(&["dead_squares"]), only(&["dead_squares", "fixed_boxes"])];
    let stats = Trial::of(settings).check_many(25, 150, SMALL, 3..=6);
    assert!(nodes(&stats[0]) > nodes(&stats[1]), "{stats:?}");
}

#[test]
fn each_bound_alone_saves_nodes_and_agrees_with_the_oracle() {
    let best_first = |names| Params { bidirectional: 0, ..only(names) };
    let settings = [
        only(&["dead_squares"]),
        only(&["dead_squares", "potential"]),
        only(&["dead_squares", "potential", "parity"]),
        best_first(&["astar"]),
        best_first(&["astar", "relaxed"]),
    ];
    let stats = Trial::of(settings).check_many(20, 150, SMALL, 1..=5);
    assert!(nodes(&stats[0]) > nodes(&stats[1]), "{stats:?}");
    // Parity saves only a last layer, and on such boards that is one chunk.
    let [without, with] = [settings[1], settings[2]].map(|params| {
        let (mut random, objective) = (Rng::with_seed(39), Objective::Pushes);
        let options = Options { objective, params, ..Options::default() };
        (0..20)
            .map(|_| solve(&level_with_solution(&mut random, 7, 4).0, &options).nodes)
            .sum::<u64>()
    });
    assert!(with < without, "{with} {without}");
    assert_eq!(fired(&stats[3]), [Counter::Astar]);
    assert!(stats[4].engines["relaxed"].nodes > 0);
}

#[test]
fn a_slope_saves_nodes_and_agrees_with_the_oracle() {
    let (flat, climbing) = (["dead_squares", "potential"], ["slope", "slope_optimizer"]);
    let eager = Params {
        slope_optimizer: 10_000,
        slope_restart: 1 << 40,
        ..switched(only(&flat), &climbing, "on")
    };
    let settings = [only(&flat), switched(only(&flat), &["slope"], "on"), eager];
    let stats = Trial::of(settings).check_many(30, 150, SMALL, 1..=5);
    assert!(
        nodes(&stats[0]) > nodes(&stats[1]) && stats[2].engines["slope_optimizer"].nodes > 0,
        "{stats:?}"
    );
}

#[test]
fn the_search_for_small_levels_agrees_with_the_oracle_on_any_processor() {
    let settings = [true, false].map(|vectors| Params { vectors, ..Params::default() });
    let sizes = [SMALL, &[(8, 8), (32, 2), (1, 20), (21, 3)]].concat();
    let stats = Trial::of(settings).check_many(31, 300, &sizes, 1..=5);
    assert!(stats[0].engines["small"].nodes > 1000, "{stats:?}");
    assert_eq!((nodes(&stats[0]), &stats[0].removed), (nodes(&stats[1]), &stats[1].removed));
}

/// Split after so many box sets, with steps of a few nodes.
fn sharded(shards: u64, shard_sets: u64) -> Params {
    let params = switched(eager(), &["astar", "relaxed"], "off");
    Params {
        shards,
        shard_sets,
        shard_breadth: 0,
        shortest_step: 20,
        proof_nodes: 1 << 40,
        ..params
    }
}

#[test]
fn a_search_in_shards_agrees_with_the_oracle() {
    let settings = [sharded(2, 0), sharded(16, 10), Params { proof_nodes: 1, ..sharded(5, 40) }];
    Trial::of(settings).check_many(32, 150, &[SMALL, &[(13, 9), (16, 16)]].concat(), 1..=5);
}

#[test]
fn a_rule_that_is_off_stays_off_in_every_engine() {
    let fess = Params { proof_nodes: 0, ..only(&["astar", "relaxed"]) };
    let huge = |names| Params { bitboards: false, ..only(names) };
    let settings = [fess, huge(&[]), huge(&["dead_squares", "freeze"])];
    let stats = Trial::of(settings).check_many(21, 60, SMALL, 1..=4);
    assert!(stats[0].engines["fess"].nodes > 0);
    assert!(
        fired(&stats[0]).iter().all(|it| [Counter::Astar, Counter::Optimizer].contains(it)),
        "{stats:?}"
    );
    assert_eq!(
        (fired(&stats[1]), fired(&stats[2])),
        (vec![], vec![Counter::DeadSquares, Counter::Freeze])
    );
}

#[test]
fn all_techniques_but_one_agree_with_the_oracle() {
    let names = TECHNIQUES.into_iter().chain(["bidirectional", "bitboards"]);
    let grouping = Params { group_delay: 0, group_nodes: 50, relaxed: 2000, ..eager() };
    let settings = names.map(|name| switched(eager(), &[name], "off")).chain([eager(), grouping]);
    Trial::of(settings).check_many(3, 120, SMALL, 1..=6);
}

#[test]
fn no_setting_makes_a_proof_unsound() {
    let mut random = Rng::with_seed(22);
    let mut setting = || {
        let mut params = eager();
        for param in PARAMS {
            if let Some(value) = param.extremes().get(random.usize(..8)) {
                params.set(param.name, value).unwrap();
            }
        }
        params
    };
    let trial = Trial { must_answer: false, ..Trial::of((0..30).map(|_| setting())) };
    trial.check_many(23, 24, SMALL, 1..=5);
}

#[test]
fn symmetric_levels_agree_with_the_oracle() {
    let mut random = Rng::with_seed(4);
    let climbing = Params { slope_optimizer: 10_000, slope_restart: 1 << 40, ..sharded(1, 0) };
    let plain = switched(eager(), &["astar", "relaxed"], "off");
    let mut trial = Trial::of([only(&["symmetry"]), plain, eager(), sharded(3, 5), climbing]);
    (0..rounds(100)).for_each(|_| trial.check(&symmetric_level(&mut random)));
    assert!(trial.answers[1] > 100, "{:?}", trial.answers);
    assert_eq!(fired(&trial.settings[0].1), [Counter::Symmetry]);
}
