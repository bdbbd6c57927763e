//! What a finished run holds and says.

use predicates::str::contains;

use crate::{common::*, *};

fn mixed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a/b.in", STATEMENT);
    sandbox.write("levels/a/c.xsb", pack(&[ONE_PUSH, NO_PLAYER, CORNERED, DETOUR]));
    sandbox
}

#[test]
fn by_default_levels_go_to_results_latest() {
    let sandbox = mixed();
    sandbox.run("solve").code(1).stdout("");
    let run = "results/latest";
    assert_eq!(
        columns(&sandbox, run, "file level status moves lower_bound width height boxes answer"),
        [
            "a/b.in 1 optimal 12 12 7 6 2 answers/a/b.out",
            "a/c.xsb 1 optimal 1 1 5 3 1 answers/a/c.xsb/1.out",
            "a/c.xsb 2 invalid      ",
            "a/c.xsb 3 unsolvable   5 4 1 answers/a/c.xsb/3.out",
            "a/c.xsb 4 optimal 20 20 7 6 1 answers/a/c.xsb/4.out",
        ]
    );
    let written = tree(&sandbox, run);
    assert_eq!(written.len(), 6, "{:?}", written.keys());
    assert_eq!(written["answers/a/c.xsb/1.out"], "1\nJ\n");
    assert_eq!(written["answers/a/c.xsb/3.out"], "NINCS\n");
    assert!(written["report.csv"].starts_with(
        "file,level,title,fingerprint,width,height,boxes,objective,status,moves,pushes,\
         lower_bound,nodes,time_ms,memory_kib,answer,solution,message,cpu_ms,first_solution_ms,\
         metrics,times_ms,cpu_times_ms\n"
    ));
    let rows = sandbox.rows("results/latest/report.csv");
    assert_eq!((&*rows[1]["solution"], &*rows[1]["objective"]), ("R", "moves"));
    assert_eq!(rows[1]["time_ms"].split_once('.').unwrap().1.len(), 3);
    assert_eq!(rows[2]["message"], "line 5: there is no player");
    assert_ne!(rows[3]["message"], "");
}

#[test]
fn the_manifest_has_the_settings_and_totals() {
    let sandbox = mixed();
    sandbox.run("solve -o run -j3 -t 1500ms --memory-limit 256M --proven-only --levels 3-,1");
    let json = manifest(&sandbox, "run");
    assert_eq!((&json["format_version"], &json["finished"]), (&1.into(), &true.into()));
    assert_eq!(json["program_version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(json["machine"]["threads"], 3);
    assert_eq!(json["settings"]["time_limit_seconds"], 1.5);
    assert_eq!(json["settings"]["memory_limit_bytes"], 256 << 20);
    assert_eq!(json["settings"]["proven_only"], true);
    assert_eq!(json["settings"]["levels"], "1,3-");
    assert_eq!(json["totals"]["statuses"], serde_json::json!({"optimal": 3, "unsolvable": 1}));
    assert_eq!(json["totals"]["moves"], 33);
}

#[test]
fn the_summary_tells_what_happened_and_where_to_look() {
    let sandbox = mixed();
    let said = stderr(sandbox.write("levels/README", "Words.").run("solve -o run"));
    for part in [
        "invalid: a/c.xsb, level 2: line 5: there is no player",
        "Answered 4 of 5 levels",
        "3 optimal, 1 unsolvable, 1 invalid",
        "33 moves",
        "1 file without levels",
        "Slowest",
        "report.csv",
    ] {
        assert!(said.contains(part), "{part:?} is not in {said}");
    }
    assert!(!said.contains(['\x1b', '\r']), "no colour and no bar without a terminal");
}

#[test]
fn quiet_leaves_only_errors() {
    let sandbox = mixed();
    sandbox.run("solve -q --levels 1,3").code(0).stdout("").stderr("");
    sandbox
        .run("solve -q")
        .code(1)
        .stderr("invalid: a/c.xsb, level 2: line 5: there is no player\n");
}

#[test]
fn only_the_first_few_errors_are_shown() {
    let sandbox = Sandbox::new();
    let said = stderr(sandbox.write("levels/a", pack(&[NO_PLAYER; 25])).run("solve -q -j4"));
    let lines: Vec<_> = said.lines().collect();
    assert!(lines[9].starts_with("invalid: a, level 10:"), "{said}");
    assert_eq!(lines[10..], ["... and 15 more; the report has them all"]);
}

#[test]
fn no_answers_writes_the_report_only() {
    let sandbox = mixed();
    sandbox.run("solve -o run --no-answers");
    assert_eq!(files(&sandbox, "run"), ["report.csv", "run.json"]);
    assert_eq!(columns(&sandbox, "run", "answer").concat(), "");
}

#[test]
fn the_threads_make_no_difference() {
    let sandbox = mixed();
    sandbox.write("levels/a/a.xsb", hard_level()).write("levels/z.xsb", corridors(500));
    sandbox.run("solve --node-limit 3000 -j1 -o one").code(1);
    sandbox.run("solve --node-limit 3000 -j7 -o seven").code(1);
    assert_eq!(essence(&sandbox, "one"), essence(&sandbox, "seven"));
}

#[test]
fn a_title_is_never_a_formula_or_a_path() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/=a.sok", format!("{ONE_PUSH}Title: =1+1,\"../x\"\n"));
    sandbox.run("solve -o run").code(0);
    assert_eq!(columns(&sandbox, "run", "file title"), ["'=a.sok '=1+1,\"../x\""]);
    assert_eq!(files(&sandbox, "run/answers"), ["=a.sok/1.out"]);
}

#[test]
fn bad_options_are_refused_before_anything_is_written() {
    let sandbox = mixed();
    for options in [
        "-j0",
        "-t soon",
        "-t -1",
        "--node-limit 0",
        "--memory-limit lots",
        "--memory-limit 1M",
        "--levels 5-2",
        "--objective best",
        "--resume --force",
    ] {
        sandbox.run(&format!("solve {options}")).code(2).stderr(contains("error:"));
        assert!(!sandbox.path("results").exists(), "{options}");
    }
}

#[test]
fn a_closed_standard_error_costs_nothing() {
    let sandbox = mixed();
    let status = sandbox.process("solve -o run").stderr(closed_pipe()).status().unwrap();
    assert_eq!((status.code(), columns(&sandbox, "run", "file").len()), (Some(1), 5));
}

#[test]
fn a_dash_for_the_folder_prints_the_report() {
    let sandbox = mixed();
    let done = sandbox.run("solve levels -o -").code(1).stderr(contains("Answered 4 of 5"));
    assert_eq!(files(&sandbox, "."), ["levels/a/b.in", "levels/a/c.xsb"]);
    sandbox.write("printed/report.csv", &done.get_output().stdout);
    assert_eq!(columns(&sandbox, "printed", "moves answer"), ["12 ", "1 ", " ", " ", "20 "]);
    sandbox.run("solve levels -o - --html").code(2).stderr(contains("needs a run folder"));
    sandbox.run("solve levels -o run").code(1);
    sandbox.run("merge run -o -").code(1).stdout(sandbox.read("run/report.csv"));
}

#[test]
fn the_first_solution_has_its_own_time() {
    let sandbox = mixed();
    sandbox.write("levels/b.xsb", runs::UNPROVEN);
    sandbox.write("levels/c.sok", format!("{ONE_PUSH}Solution\nR"));
    sandbox.run("optimize -o run --node-limit 800k").code(1);
    let rows = sandbox.rows("run/report.csv");
    let times = |row: &Row| ["first_solution_ms", "time_ms"].map(|it| row[it].parse::<f64>().ok());
    for row in &rows {
        let [first, all] = times(row);
        assert!(first.is_some() != row["solution"].is_empty() && first <= all, "{row:?}");
    }
    assert_eq!((&*rows[5]["status"], &*rows[6]["first_solution_ms"]), ("solved", "0.000"));
    assert!(times(&rows[5])[0] < times(&rows[5])[1]);
    sandbox.run("solve --retry run -o again").code(1);
    let firsts = |run| columns(&sandbox, run, "first_solution_ms");
    assert_eq!(firsts("again"), firsts("run"));
}

#[test]
fn boxes_that_are_too_many_for_their_goals_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", "########\n# $ $ .#\n#      #\n#@$ .. #\n#      #\n########\n");
    sandbox.run("solve a.xsb -o run").code(0);
    let reason = "the 2 boxes at row 2, column 3 and at row 2, column 5 can reach only 1 goal";
    assert!(columns(&sandbox, "run", "message")[0].starts_with(reason));
    sandbox.run("show a.xsb").stdout(contains(reason));
}
