//! `--total-time`. How the time is shared out is tested on a fake clock, in the library.

use predicates::str::contains;

use crate::{common::*, *};

#[test]
fn it_ends_as_soon_as_all_is_proven_with_the_usual_run() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, CORNERED, NO_PLAYER, &corridors(50)]));
    sandbox.run("solve -o run --total-time 8h").code(1);
    sandbox.run("solve -o usual").code(1);
    let rows = |run| columns(&sandbox, run, "status moves lower_bound answer message");
    assert_eq!((rows("run"), files(&sandbox, "run")), (rows("usual"), files(&sandbox, "usual")));
    let settings = &manifest(&sandbox, "run")["settings"];
    assert!(settings["total_time_seconds"] == 28_800.0 && settings["time_limit_seconds"].is_null());
}

#[test]
fn caps_end_a_level_with_the_best_of_all_its_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[&hard_level(), UNPROVEN, ONE_PUSH]));
    sandbox.run("solve -o run --total-time 8h --node-limit 2M").code(0);
    assert_eq!(columns(&sandbox, "run", "status"), ["solved", "solved", "optimal"]);
    assert_eq!(columns(&sandbox, "run", "nodes")[1], "2000000");
    sandbox.run("verify levels --run run").code(0);
}

#[test]
fn when_the_time_is_up_every_level_has_a_row_and_resuming_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, CORNERED]));
    for shard in 1..=2 {
        let command = format!("solve -o parts/{shard} --shard {shard}/2 --resume");
        sandbox.run(&format!("{command} --total-time 1ns")).code(1).stderr(contains("--resume"));
        let row = columns(&sandbox, &format!("parts/{shard}"), "status message");
        assert_eq!(row, ["timeout the total time ended before its turn"]);
        sandbox.run(&format!("{command} --total-time {shard}h")).code(0);
    }
    sandbox.run("merge parts/1 parts/2 -o run").code(0);
    assert_eq!(columns(&sandbox, "run", "status"), ["optimal", "unsolvable"]);
}

#[test]
fn it_shortens_what_is_stored_or_retried() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.sok", format!("{}\nSolution\nrlrlrR\n", corridor(2)));
    sandbox.run("optimize -o run --total-time 1h").code(0).stderr(contains("1 shortened"));
    sandbox.write("levels/a.sok", DETOUR).run("solve -o best --objective pushes-moves");
    sandbox.run("solve --retry best --objective moves -o old --proven-only --node-limit 1");
    sandbox.run("solve --retry old -o new --total-time 1h").code(0);
    assert_eq!(columns(&sandbox, "new", "status moves"), ["optimal 20"]);
}

#[test]
fn no_time_at_all_is_refused() {
    Sandbox::new().run("solve --total-time 0").code(2).stderr(contains("above 0"));
}

#[test]
fn a_board_with_an_empty_row_waits_for_a_later_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", format!("{}-\n###\n", hard_level()));
    sandbox.run("solve a.xsb -o run --total-time 1s").code(predicates::ord::lt(2));
    assert_eq!(columns(&sandbox, "run", "height"), ["42"]);
}
