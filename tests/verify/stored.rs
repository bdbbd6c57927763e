//! Replaying the solutions inside level files.

use crate::{
    common::{DETOUR, ONE_PUSH, Sandbox, pack},
    expect,
};

fn storing(notes: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.sok", pack(&[&format!("{ONE_PUSH}{notes}\n"), DETOUR]));
    sandbox
}

#[test]
fn every_stored_solution_is_replayed() {
    let sandbox = storing("Solution\nR\n\nSolution 2\nRl");
    expect(&sandbox, "verify p.sok", 0, "2 valid, 1 skipped");
    expect(&sandbox, "verify p.sok --prove", 1, "too long: the solution at line 8: 2 moves");
    expect(&sandbox, "verify p.sok --prove --objective pushes", 0, "2 right");
}

#[test]
fn a_wrong_one_names_its_level_line_and_step() {
    for (moves, why) in [
        ("2R", "step 2 pushes a box into a wall"),
        ("RlrXl", "'X' is not a move"),
        ("99999(99999(rl))", "the solution is over the limit"),
    ] {
        let wanted = format!("p.sok, level 1: wrong: the solution at line 5: {why}");
        expect(&storing(&format!("Solution\n{moves}")), "verify p.sok", 1, &wanted);
    }
}

#[test]
fn checking_nothing_is_no_pass() {
    expect(&storing(""), "verify p.sok", 1, "These files store no solution");
}

#[test]
fn the_starter_pack_stores_shortest_solutions() {
    let sandbox = Sandbox::new();
    sandbox.write("p.sok", include_str!("../../levels/packs/1-warm-up.sok"));
    expect(&sandbox, "verify p.sok --prove", 0, "30 right");
}
