//! Mishaps that must not cost a result.

use std::fs;

use predicates::{prelude::*, str::contains};

use crate::{common::*, *};

fn slc(levels: usize) -> String {
    let level = |moves| {
        let rows: String = corridor(moves).lines().map(|row| format!("<L>{row}</L>\n")).collect();
        format!("<Level Id=\"{moves}\">\n{rows}</Level>\n")
    };
    let levels: String = (1..=levels).map(level).collect();
    format!("<SokobanLevels><LevelCollection>\n{levels}</LevelCollection></SokobanLevels>\n")
}

/// The run `run` has solved three packs of four levels.
fn solved() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", corridors(4)).write("levels/b.slc", slc(4));
    sandbox.write("levels/deep/c.xsb", pack(&[DETOUR, CORNERED, &corridor(7), &corridor(8)]));
    sandbox.run("solve -o run").code(0);
    sandbox
}

#[test]
fn the_results_of_levels_that_cannot_be_read_stay_beside_the_invalid_row() {
    let (xsb, xml) = (corridors(4), slc(4));
    for (file, damaged, stays) in [
        ("b.slc", &xml[..xml.len() / 2], "2 earlier results stay"),
        ("a.xsb", &xsb[..xsb.find("#@ $").unwrap() + 8], "level 2: line"),
        ("a.xsb", &xsb.replacen("#@ $", "#  $", 1), "no player; 1 earlier result stays"),
        ("a.xsb", "", "4 earlier results stay"),
    ] {
        for again in ["--retry run", "--resume"] {
            let sandbox = solved();
            let (path, (rows, answers)) = (format!("levels/{file}"), essence(&sandbox, "run"));
            let whole = sandbox.read(&path);
            sandbox.write(&path, damaged);
            for _ in 0..2 {
                let said = contains(stays).and(contains("Lost").not());
                sandbox.run(&format!("solve -o run {again}")).code(1).stderr(said);
                let (now, files) = essence(&sandbox, "run");
                let (invalid, others): (Vec<_>, Vec<_>) =
                    now.into_iter().partition(|row| row["status"] == "invalid");
                assert_eq!((&others, &files), (&rows, &answers), "{stays} {again}");
                assert_eq!(
                    (invalid.len(), &*invalid[0]["file"], &*invalid[0]["level"]),
                    (1, file, "")
                );
            }
            sandbox.write(&path, whole).run(&format!("solve -o run {again}")).code(0);
            assert_eq!(essence(&sandbox, "run"), (rows, answers));
        }
    }
}

#[test]
fn results_that_leave_with_their_pack_are_counted_and_can_be_had_back() {
    for is_finished in [true, false] {
        let sandbox = solved();
        if !is_finished {
            fs::remove_dir_all(sandbox.path("run")).unwrap();
            drop(start(&sandbox, "levels - -j1", 12));
        }
        fs::rename(sandbox.path("levels/deep"), sandbox.path("away")).unwrap();
        let mut resume = sandbox.command(if is_finished {
            "solve -o run --resume"
        } else {
            "solve levels - -o run --resume"
        });
        let said = stderr(resume.write_stdin(corridor(9)).assert().code(0));
        assert!(said.contains("4 earlier results: 4 no longer among the levels"), "{said}");
        assert!(said.contains("replaced-1.csv") && !said.contains("replaced-2.csv"), "{said}");

        fs::rename(sandbox.path("away"), sandbox.path("levels/deep")).unwrap();
        let mut retry = sandbox.command("solve levels - --retry run -o run");
        let carried = format!("{} answers carried over", if is_finished { 12 } else { 13 });
        retry.write_stdin(corridor(9)).assert().code(0).stderr(contains(carried));
        assert!(!sandbox.path("run/replaced-1.csv").exists());
    }
}

#[test]
fn a_poorer_run_replaces_a_good_one_but_says_so_and_keeps_its_report() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, UNPROVEN, &hard_level(), ONE_PUSH]));
    sandbox.run("solve -o run --node-limit 500k --set repair=off").code(1);
    let (report, good) =
        (sandbox.read("run/report.csv"), columns(&sandbox, "run", "moves lower_bound"));
    let said = contains("2 with a longer solution or none").and(contains("--retry run"));
    sandbox.run("solve -o run --node-limit 5 --quiet").code(1).stderr(said);
    assert_eq!(columns(&sandbox, "run", "status")[..3], ["node_limit"; 3]);
    sandbox.run("solve -o run --node-limit 1 --levels 4").stderr(contains("replaced-2.csv"));
    assert_eq!(sandbox.read("run/replaced-1.csv"), report);

    sandbox.run("solve --retry run/replaced-1.csv -o copy --levels 1- --node-limit 1").code(1);
    sandbox.run("solve --retry run -o run --levels 1- --node-limit 1").code(1);
    for run in ["copy", "run"] {
        assert_eq!(columns(&sandbox, run, "moves lower_bound"), good);
    }
    assert_eq!(manifest(&sandbox, "run").get("replaced_reports"), None);
}

#[test]
fn a_lost_proof_and_a_lost_bound_count_too() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[ONE_PUSH, UNPROVEN]));
    sandbox.run("solve -o run --proven-only --node-limit 100k").code(1);
    let said = contains("1 without the proof, 1 with a lower bound that fell");
    sandbox.run("solve -o run --objective any --node-limit 100").stderr(said);
}

#[test]
fn a_run_that_is_as_good_loses_nothing_even_if_its_levels_have_moved() {
    let sandbox = solved();
    fs::rename(sandbox.path("levels/a.xsb"), sandbox.path("levels/z.xsb")).unwrap();
    sandbox.write("run/replaced-1.csv", "mine");
    sandbox.run("solve -o run --objective moves-pushes").code(0).stderr(contains("Lost").not());
    sandbox.run("solve -o run --levels 1").code(0).stderr(contains("replaced-2.csv"));
    assert_eq!(sandbox.read("run/replaced-1.csv"), "mine");
}

#[test]
fn a_proven_bound_never_falls() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", UNPROVEN);
    let bound = |arguments: &str| {
        sandbox.run(&format!("solve --proven-only {arguments}")).code(1);
        let run = arguments.split(' ').next_back().unwrap();
        columns(&sandbox, run, "lower_bound")[0].parse::<u64>().unwrap()
    };
    let (high, low) = (bound("--node-limit 300k -o run"), bound("--node-limit 1 -o fresh"));
    assert!(high > low);
    assert_eq!(bound("--retry run --node-limit 1 -o run"), high);
    // A bound on the moves says nothing of the pushes.
    let pushes = bound("--objective pushes --node-limit 1 -o fresh");
    assert_eq!(bound("--retry run --objective pushes --node-limit 1 -o other"), pushes);
}

#[test]
fn a_solution_that_beats_an_earlier_claim_is_an_error_that_keeps_it() {
    for (column, claim, said) in [
        ("lower_bound", "21", "claimed a lower bound of 21"),
        ("status", "unsolvable", "claimed that there is none"),
    ] {
        let sandbox = Sandbox::new();
        let stored = format!("{DETOUR}Solution\n{}\n", best_of_detour());
        sandbox.write("levels/a.sok", stored).run("solve -o run --node-limit 1").code(1);
        let mut rows = sandbox.rows("run/report.csv");
        rows[0].insert(column.into(), claim.into());
        sandbox.write_rows("run/report.csv", &rows);
        sandbox.run("optimize --retry run -o run").code(1).stderr(contains(said));
        assert_eq!(columns(&sandbox, "run", "status moves lower_bound answer"), ["error 20  "]);
        sandbox.write("levels/a.sok", DETOUR).run("collect run -o -").stdout(contains("20/6"));
        // The false claim is gone, and the solution is not.
        sandbox.run("solve --retry run -o cut --node-limit 1").code(0);
        assert_eq!(columns(&sandbox, "cut", "status moves"), ["solved 20"]);
        sandbox.run("solve --retry run -o run").code(0);
        assert_eq!(columns(&sandbox, "run", "status moves"), ["optimal 20"]);
    }
}

fn best_of_detour() -> String {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", DETOUR).run("solve -o run").code(0);
    columns(&sandbox, "run", "solution").remove(0)
}

#[test]
fn what_a_killed_process_left_is_cleared() {
    let sandbox = solved();
    let litter = ["run/.sokobatch.tmp", "run/.sokobatch-Ab12Cd.tmp", "pages/.sokobatch-Ab12Cd.tmp"];
    litter.iter().for_each(|name| drop(sandbox.write(name, "half").path(name)));
    sandbox.run("solve -o run").code(0);
    sandbox.run("report run -o pages/run.md").code(0);
    assert_eq!(litter.map(|name| sandbox.path(name).exists()), [false; 3]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_under_dev_is_written_like_any_other() {
    let (sandbox, folder) = (solved(), tempfile::tempdir_in("/dev/shm").unwrap());
    let page = folder.path().join("run.md");
    for _ in 0..2 {
        sandbox.run(&format!("report run -o {}", page.display())).code(0);
    }
    let printed = sandbox.run("report run -o /dev/stdout").code(0).get_output().stdout.clone();
    assert_eq!(fs::read(page).unwrap(), printed);
}
