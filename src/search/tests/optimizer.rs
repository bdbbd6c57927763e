//! The optimizer and its parts, without the engines that prove.

use fastrand::Rng;

use super::{
    boards::{level_with_solution, stretched_level_with_solution},
    fess::{any, unproven},
    rounds,
};
use crate::{Direction, Level, Objective, Options, Solution, Verdict, replay, solve};

const OBJECTIVES: [Objective; 4] =
    [Objective::Moves, Objective::Pushes, Objective::MovesPushes, Objective::PushesMoves];

/// What just these `parts` make of `long`.
fn shortened(level: &Level, long: &Solution, objective: Objective, parts: &[&str]) -> Solution {
    let mut options = Options { objective, known_solution: Some(long.clone()), ..any(100_000) };
    for part in ["rearrange", "reroute", "patches", "vicinity"] {
        options.params.set(part, if parts.contains(&part) { "on" } else { "off" }).unwrap();
    }
    unproven(level, &options).unwrap()
}

fn played(level: &Level, lurd: &str) -> Solution {
    replay(level, lurd.chars().filter_map(Direction::from_lurd)).unwrap()
}

#[test]
fn each_part_alone_shortens_aimless_solutions_on_boards_of_any_width() {
    let (mut random, mut moves) = (Rng::with_seed(28), [0; 5]);
    let parts: [&[&str]; 5] = [&[], &["rearrange"], &["reroute"], &["patches"], &["vicinity"]];
    for round in 0..rounds(20) {
        let span = [7, 11, 16, 22, 32][round % 5];
        let (level, long) = stretched_level_with_solution(&mut random, 7, span, 5);
        let objective = OBJECTIVES[round % 4];
        let cost = |it: &Solution| objective.cost(it.moves() as u64, it.pushes() as u64);
        let all = parts.map(|parts| shortened(&level, &long, objective, parts));
        for (sum, short) in moves.iter_mut().zip(&all) {
            assert!(cost(short) <= cost(&all[0]), "{objective} on\n{level}");
            *sum += if objective == Objective::Pushes { 0 } else { short.moves() };
        }
        assert_eq!(all[1].pushes(), long.pushes(), "{level}");
    }
    assert!(moves[1..].iter().all(|&short| 20 * short < 19 * moves[0]), "{moves:?}");
}

#[test]
fn rearranging_does_the_near_work_first() {
    let rows = ["###########", "#@        #", "# $  $  $ #", "# .  .  . #", "###########"];
    let level = Level::from_rows(&rows).unwrap();
    let long = played(&level, "rrrrrrrDullllllDurrrD");
    let short = shortened(&level, &long, Objective::Moves, &["rearrange"]);
    assert_eq!(short.to_lurd(), "rDurrrDurrrD");
}

#[test]
fn rerouting_drops_needless_parking_but_leaves_a_level_its_push() {
    let rows = ["########", "#      #", "#@$ .  #", "#      #", "# $.   #", "########"];
    let level = Level::from_rows(&rows).unwrap();
    let long = played(&level, "RRRdllldRurrrruL");
    assert_eq!(shortened(&level, &long, Objective::Pushes, &["reroute"]).pushes(), 3);

    let level = Level::from_rows(&["#######", "#     #", "#@*   #", "#######"]).unwrap();
    let long = played(&level, "RRurrdLL");
    assert_ne!(shortened(&level, &long, Objective::Moves, &["reroute"]).pushes(), 0);
}

#[test]
fn patches_take_crowded_levels_further_than_the_other_parts() {
    let (mut random, mut pushes) = (Rng::with_seed(38), [0; 2]);
    for _ in 0..rounds(6) {
        let (level, long) = level_with_solution(&mut random, 11, 26);
        let parts: [&[&str]; 2] = [&["reroute", "vicinity"], &["reroute", "patches"]];
        for (sum, parts) in pushes.iter_mut().zip(parts) {
            *sum += shortened(&level, &long, Objective::Pushes, parts).pushes();
        }
    }
    assert!(pushes[1] < pushes[0], "{pushes:?}");
}

#[test]
fn the_optimizer_takes_aimless_solutions_close_to_the_best() {
    let mut random = Rng::with_seed(9);
    for objective in OBJECTIVES {
        let cost = |it: &Solution| objective.cost(it.moves() as u64, it.pushes() as u64);
        let (mut before, mut after, mut least) = (0, 0, 0);
        for _ in 0..rounds(10) {
            let (level, long) = level_with_solution(&mut random, 7, 4);
            let exact = Options { objective, proven_only: true, ..Options::default() };
            let Verdict::Optimal(best) = solve(&level, &exact).verdict else { panic!("{level}") };
            let options = Options { objective, known_solution: Some(long.clone()), ..any(500_000) };
            let short = unproven(&level, &options).unwrap();
            assert!(cost(&best) <= cost(&short) && cost(&short) <= cost(&long), "{level}");
            (before, after, least) =
                (before + cost(&long).0, after + cost(&short).0, least + cost(&best).0);
        }
        assert!(
            2 * before > 3 * least && 100 * after <= 105 * least,
            "{objective}: {before} {after} {least}"
        );
    }
}
