//! What the relaxed searches claim, against the best solutions that the plain exact search finds.

use fastrand::Rng;

use super::{Relaxed, claim::Sum, groups::Groups, search::RelaxedSearch};
use crate::{
    Level, Objective, Options, Solution, Verdict, replay,
    search::{
        board::{Push, Side},
        engine::{Engine, Knowledge, Progress, Report},
        meter::Meter,
        params::Params,
        proof::{Context, Facts},
        tests::{
            boards::{level_with_goal_room, level_with_solution},
            facts, rounds,
        },
    },
    solve,
};

/// Crowded levels, each with a solution of the fewest pushes.
fn solved_levels(seed: u64, count: usize) -> impl Iterator<Item = (Level, Solution)> {
    let mut random = Rng::with_seed(seed);
    let params = Params { easy_nodes: 1 << 40, ..Params::default() };
    let (objective, node_limit) = (Objective::Pushes, Some(60_000));
    let options = Options { objective, node_limit, params, ..Options::default() };
    (0..rounds(count)).filter_map(move |round| {
        let level = match round % 2 {
            0 => level_with_solution(&mut random, 6 + round % 3, 4 + round % 5).0,
            _ => level_with_goal_room(&mut random, 4 + round % 3),
        };
        let Verdict::Optimal(best) = solve(&level, &options).verdict else { return None };
        Some((level, best))
    })
}

fn hardened(level: &Level, params: Params) -> Facts<2> {
    let mut facts =
        facts(level, &Options { objective: Objective::Pushes, params, ..Default::default() });
    assert!(facts.harden().unwrap(), "{level}");
    facts
}

/// Whether `pushes` waste as much as is claimed, on the pushes that it names.
fn holds(facts: &Facts<2>, claim: &Sum<2>, pushes: &[Push]) -> bool {
    let named = pushes.iter().filter(|push| claim.pushes()[push.direction()].has(push.from()));
    named.map(|&push| facts.waste.as_ref().unwrap().of(push)).sum::<u32>() >= claim.waste()
}

#[test]
fn each_part_raises_the_bound_and_none_past_the_optimum() {
    let (mut bounds, mut spliced) = ([0; 6], [0; 2]);
    for (level, best) in solved_levels(24, 400) {
        for parts in 1..6 {
            let (relaxed_backward, relaxed_sum) = (parts > 2, parts > 3);
            let relaxed_sinks = parts == 2 || parts == 5;
            let params =
                Params { relaxed_backward, relaxed_sum, relaxed_sinks, ..Params::default() };
            let (facts, report) = (&hardened(&level, params), &mut Report::new(false));
            let waste = facts.waste.as_ref().unwrap();
            let mut relaxed = Relaxed::new(facts, waste).unwrap();
            let meter = &mut Meter::new(&facts.clock, 10_000, u64::MAX);
            assert!(relaxed.run(&mut Context { facts, meter, report }) != Ok(Progress::Complete));
            let (bound, pushes) =
                (relaxed.lower_bound(facts), facts.board.pushes(best.directions()));
            assert!(bound <= best.pushes() as u64, "{parts} parts on\n{level}");
            assert!(relaxed.ends.iter().all(|end| holds(facts, &end.claim, &pushes)), "{level}");
            bounds[parts] += bound;
            bounds[0] += if parts == 1 { u64::from(waste.bound(0)) } else { 0 };
            if let Some(found) = &report.solution {
                let solution = replay(&level, found.steps.clone()).unwrap();
                assert_eq!(solution.pushes() as u64, found.cost, "{level}");
                spliced[usize::from(found.cost == bound)] += 1;
            }
        }
    }
    let [matching, forward, sinks, both, sum, _] = bounds;
    assert!(matching < forward && forward < sinks && forward < both && both < sum, "{bounds:?}");
    assert!(spliced.iter().all(|&count| count > 10), "{spliced:?}");
}

#[test]
fn what_groups_waste_adds_up_from_either_end() {
    let mut raised = [0, 0];
    for (level, best) in solved_levels(27, 400) {
        let facts = &hardened(&level, Params { group_nodes: 500, ..Params::default() });
        let (board, waste) = (&facts.board, facts.waste.as_ref().unwrap());
        for side in Side::BOTH {
            let stuck =
                RelaxedSearch::new(facts, waste, side, board.origin[side]).unwrap().stuck(board);
            let mut groups = Groups::new(facts, side, stuck).unwrap();
            let meter = &mut Meter::new(&facts.clock, 8000, u64::MAX);
            let cx = &mut Context { facts, meter, report: &mut Report::new(false) };
            while cx.may_go_on() {
                assert!(groups.step(cx, waste) == Ok(Progress::Paused), "{level}");
            }
            assert!(
                holds(facts, &groups.claim, &board.pushes(best.directions())),
                "{side:?} on\n{level}"
            );
            raised[side] += usize::from(groups.claim.waste() > 0);
        }
    }
    assert!(raised.iter().all(|&count| count >= 3), "{raised:?}");
}

/// In each room one box has to be pushed aside and back before the other can pass.
#[test]
fn two_rooms_waste_twice_as_much_as_one() {
    let level = Level::from_rows(&[
        "###############",
        "#      #      #",
        "#      #      #",
        "#..$$  @  $$..#",
        "#      #      #",
        "#      #      #",
        "###############",
    ])
    .unwrap();
    let facts = &hardened(&level, Params::default());
    let (boxes, waste) = (facts.board.origin[Side::Forward], facts.waste.as_ref().unwrap());
    let mut groups = Groups::new(facts, Side::Forward, boxes).unwrap();
    let meter = &mut Meter::new(&facts.clock, 100_000, u64::MAX);
    let cx = &mut Context { facts, meter, report: &mut Report::new(false) };
    while cx.may_go_on() {
        assert!(groups.step(cx, waste) == Ok(Progress::Paused));
    }
    assert_eq!((waste.least, groups.claim.waste()), (8, 4));
}

#[test]
fn a_proof_of_the_pushes_uses_unproven_solutions_and_reports_none() {
    let (mut random, mut hidden) = (Rng::with_seed(29), 0);
    let params = Params { easy_nodes: 1, proof_nodes: 0, bidirectional: 0, ..Params::default() };
    for _ in 0..rounds(12) {
        let level = level_with_solution(&mut random, 11, 24).0;
        let (objective, node_limit) = (Objective::Pushes, Some(200_000));
        let options = Options { objective, node_limit, params, stats: true, ..Options::default() };
        let outcome = solve(&level, &Options { proven_only: true, ..options });
        match outcome.verdict {
            Verdict::Optimal(best) => assert_eq!(outcome.lower_bound, Some(best.pushes() as u64)),
            Verdict::GaveUp(_) => hidden += outcome.stats.unwrap().solved_by.iter().count(),
            other => panic!("{other:?} on\n{level}"),
        }
    }
    assert!(hidden > 0);
}

#[test]
fn parking_adds_to_the_bound_and_never_passes_the_optimum() {
    let mut bounds = [0, 0];
    for (level, best) in solved_levels(28, 300) {
        for parking in [false, true] {
            // What else would close the gap on so small a level is left out.
            let plain =
                Params { relaxed_sinks: false, groups: false, group_delay: 0, ..Params::default() };
            let facts = &hardened(&level, Params { parking, ..plain });
            let mut relaxed = Relaxed::new(facts, facts.waste.as_ref().unwrap()).unwrap();
            let meter = &mut Meter::new(&facts.clock, 60_000, u64::MAX);
            let progress =
                relaxed.run(&mut Context { facts, meter, report: &mut Report::new(false) });
            let bound = relaxed.lower_bound(facts);
            assert!(progress != Ok(Progress::Complete) && bound <= best.pushes() as u64, "{level}");
            bounds[usize::from(parking)] += bound;
        }
    }
    assert!(bounds[0] + 20 < bounds[1], "{bounds:?}");
}
