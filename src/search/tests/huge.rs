//! The engines for huge boards that prove nothing.

use fastrand::Rng;

use super::{
    boards::{level_with_solution, random_level},
    naive, rounds,
};
use crate::{
    Level, Limit, MemoryPool, Objective, Options, Solution, Verdict, search::params::Params, solve,
};

/// Every board counts as huge, and has no exact search.
fn unproving(objective: Objective, nodes: u64) -> Options {
    let params = Params { bitboards: false, huge: 0, ..Params::default() };
    Options { objective, params, node_limit: Some(nodes), stats: true, ..Options::default() }
}

/// A hall in which `rows` of boxes have to be packed into a solid block of goals at its far end.
fn warehouse(rows: usize, length: usize) -> Level {
    let line = |inner: String| format!("#{inner:width$}#", width = 2 * length + 12);
    let mut lines = vec![line("@".into()), line(String::new())];
    for row in 0..2 * rows {
        let boxes = if row % 2 == 0 { "$" } else { " " }.repeat(length);
        let goals = if row < rows { "." } else { " " }.repeat(length);
        lines.push(line(format!("  {boxes}        {goals}")));
    }
    let wall = "#".repeat(2 * length + 14);
    Level::from_rows(&[vec![wall.clone()], lines, vec![line(String::new()), wall]].concat())
        .unwrap()
}

#[test]
fn repair_solves_small_levels_just_if_they_have_a_solution() {
    let (mut random, mut answers) = (Rng::with_seed(30), [0; 2]);
    for &(width, height) in [(6, 5), (7, 4), (14, 14), (40, 33)].iter().cycle().take(rounds(120)) {
        let boxes = random.usize(1..=if width < 8 { 4 } else { 2 });
        let level = random_level(&mut random, width, height, boxes);
        let Ok(best) = naive::best(&level, Objective::Moves, false, 30_000) else { continue };
        let nodes = if best.is_some() { 1_000_000 } else { 20_000 };
        match solve(&level, &unproving(Objective::Any, nodes)).verdict {
            Verdict::Solved(_) | Verdict::Optimal(_) => assert!(best.is_some(), "{level}"),
            Verdict::GaveUp(_) | Verdict::Unsolvable(_) => assert!(best.is_none(), "{level}"),
            other => panic!("{other:?} on\n{level}"),
        }
        answers[usize::from(best.is_some())] += 1;
    }
    assert!(answers.iter().all(|&count| count > 15), "{answers:?}");
}

#[test]
fn a_huge_level_of_many_boxes_gets_a_solution_in_every_objective() {
    let level = warehouse(8, 22);
    for &objective in Objective::ALL {
        let options =
            Options { objective, node_limit: Some(1_500_000), stats: true, ..Options::default() };
        let outcome = solve(&level, &options);
        let (stats, is_solved) =
            (outcome.stats.unwrap(), matches!(outcome.verdict, Verdict::Solved(_)));
        assert!(is_solved && stats.solved_by.as_deref() == Some("repair"), "{stats:?}");
        let options = Options { proven_only: true, node_limit: Some(200_000), ..options };
        let engines = solve(&level, &options).stats.unwrap().engines;
        assert_eq!(engines.contains_key("repair"), objective == Objective::Any);
    }
}

#[test]
fn a_huge_level_keeps_to_its_memory() {
    let level = warehouse(8, 22);
    let outcome = |mebibytes: u64| {
        let (objective, memory) = (Objective::Any, MemoryPool::new(mebibytes << 20));
        solve(&level, &Options { objective, memory, ..Options::default() })
    };
    assert_eq!(outcome(1).verdict, Verdict::GaveUp(Limit::Memory));
    assert!(matches!(outcome(8).verdict, Verdict::Solved(_)));
}

#[test]
fn segments_take_aimless_solutions_close_to_the_best() {
    let mut random = Rng::with_seed(31);
    for objective in [Objective::Moves, Objective::Pushes, Objective::PushesMoves] {
        let cost = |it: &Solution| objective.cost(it.moves() as u64, it.pushes() as u64);
        let (mut before, mut after, mut least) = (0, 0, 0);
        for _ in 0..rounds(8) {
            let (level, long) = level_with_solution(&mut random, 7, 4);
            let exact = Options { objective, proven_only: true, ..Options::default() };
            let Verdict::Optimal(best) = solve(&level, &exact).verdict else { panic!("{level}") };
            let known_solution = Some(long.clone());
            let outcome =
                solve(&level, &Options { known_solution, ..unproving(objective, 300_000) });
            let (Verdict::Solved(short) | Verdict::Optimal(short)) = outcome.verdict else {
                panic!("{level}")
            };
            assert!(cost(&best) <= cost(&short) && cost(&short) <= cost(&long), "{level}");
            (before, after, least) =
                (before + cost(&long).0, after + cost(&short).0, least + cost(&best).0);
        }
        assert!(2 * before > 3 * least && 100 * after <= 105 * least, "{before} {after} {least}");
    }
}

#[test]
fn segments_shorten_a_solution_that_spans_a_huge_floor() {
    let level = warehouse(8, 22);
    let first = solve(&level, &unproving(Objective::Any, 2_000_000));
    let Verdict::Solved(long) = first.verdict else { panic!("{first:?}") };
    let known_solution = Some(long.clone());
    let options = Options { known_solution, ..unproving(Objective::Moves, 1_000_000) };
    let outcome = solve(&level, &options);
    let Verdict::Solved(short) = outcome.verdict else { panic!("{outcome:?}") };
    assert!(short.moves() < long.moves(), "{} {}", short.moves(), long.moves());
    assert_eq!(outcome.stats.unwrap().shortened_by.as_deref(), Some("segments"));
}

#[test]
fn boxes_that_all_go_the_same_way_are_hauled_many_at_a_time() {
    let outcome = solve(&warehouse(8, 22), &unproving(Objective::Any, 1_000_000));
    assert!(
        matches!(outcome.verdict, Verdict::Solved(_)) && outcome.nodes < 160_000,
        "{}",
        outcome.nodes
    );
}
