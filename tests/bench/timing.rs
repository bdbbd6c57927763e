//! Repeats, turns and a program's own counters. No test here depends on how long anything takes.

use crate::*;

/// Notes its name and solves a level of one move.
fn noting(name: &str) -> String {
    format!("sh -c 'printf {name} >> $0/calls; echo R' {{here}}")
}

#[test]
fn the_walk_gives_what_the_manual_shows() {
    let sandbox = Sandbox::new();
    let mut statuses = sandbox.follow("docs/solver-change.md");
    // That is the gate on time.
    assert!(statuses.remove(2) < 2);
    assert_eq!(statuses, [1, 0, 0, 0]);
    assert!(sandbox.read("history.html").contains("Nodes on the 20 levels that all solve"));
}

#[test]
fn a_row_has_the_median_of_its_runs() {
    let sandbox = sandbox();
    bench(&sandbox, &noting("a"), "--levels 1-2 --runs 3 --warmup 2 -o theirs").code(1);
    // The wrong answer to the second level is not timed again.
    assert_eq!(sandbox.read("calls").len(), 5 + 3);
    sandbox.run("solve a.xsb --runs 3 --warmup 1 -o ours").code(0);
    for (run, all, median) in [
        ("theirs", "times_ms", "time_ms"),
        ("theirs", "cpu_times_ms", "cpu_ms"),
        ("ours", "times_ms", "time_ms"),
    ] {
        let row = sandbox.rows(format!("{run}/report.csv")).remove(0);
        let mut times = Vec::from_iter(row[all].split(' ').map(|it| it.parse::<f64>().unwrap()));
        times.sort_by(f64::total_cmp);
        assert_eq!((times.len(), times[1]), (3, row[median].parse().unwrap()));
    }
    sandbox.run("solve a.xsb -o once").code(0);
    assert_eq!(essence(&sandbox, "ours"), essence(&sandbox, "once"));
    let report = sandbox.read("ours/report.csv");
    sandbox.run("solve a.xsb --runs 3 --warmup 1 -o ours --resume").code(0);
    assert_eq!(sandbox.read("ours/report.csv"), report);
}

#[test]
fn a_fault_in_any_run_is_the_answer() {
    let script = "echo >> $1/calls; [ $(wc -l < $1/calls) = 2 ] && echo L || echo R";
    assert!(on_first(&sandbox(), script, "--runs 4").starts_with("error wrong answer"));
}

#[test]
fn two_commands_take_turns() {
    let sandbox = sandbox();
    let both = |options: &str| {
        let mut command = sandbox.command(&format!("bench a.xsb -o run {options}"));
        command.args(["-c", &noting("a"), "-c", &noting("b")]).assert()
    };
    both("--levels 1 --runs 4").code(0).stdout(contains("Passed"));
    assert!(["abbaabba", "baabbaab"].contains(&&*sandbox.read("calls")));
    sandbox
        .run("compare run/old run/new -f json")
        .stdout(contains("\"in_turns\": true"))
        .stdout(contains("\"warnings\": []"));
    both("--baseline run/old").code(2).stderr(contains("leave out --baseline"));
    both("--levels 1 --max-node-growth 0").code(2).stderr(contains("needs nodes"));
}

#[test]
fn an_interrupted_pair_keeps_the_rows_of_both() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[ONE_PUSH, &corridor(2)]));
    // The parent of its keeper is the command.
    let stops = "grep -qF '@ $' level.xsb && [ ! -e $1/stopped ] && touch $1/stopped && kill $(cut -d' ' -f4 /proc/$PPID/stat) && sleep 60";
    sandbox.write("script.sh", format!("{stops}\nprintf x >> $1/calls; echo R; echo rR"));
    let both = |options: &str| {
        sandbox
            .command(&format!("bench a.xsb -o run {options}"))
            .args(["-c", "sh script.sh {here}"].repeat(2))
            .assert()
    };
    both("").code(143);
    both("--resume").code(0);
    assert_eq!(sandbox.read("calls"), "xxxx");
    assert_eq!(columns(&sandbox, "run/new", "moves"), ["1", "2"]);
}

#[test]
fn counters_are_recorded_and_the_nodes_are_gated() {
    let sandbox = sandbox();
    let counting = |nodes: &str, options: &str| {
        sandbox.write(
            "script.sh",
            format!("echo 'seen: {nodes}' >&2; seq 5000 >&2; echo 'hit rate 0.25'; echo R"),
        );
        bench(
            &sandbox,
            "sh script.sh",
            &format!(r"--levels 1 --metric nodes=seen:.(\S+) --metric hits=rate.* {options}"),
        )
    };
    counting("1,000", "-o before").code(0);
    assert_eq!(columns(&sandbox, "before", "nodes metrics"), ["1000 hits=0.25"]);
    sandbox.run("report before -f jsonl").stdout(contains(r#""metrics":{"hits":0.25}"#));
    let gate = "-o after --baseline before --max-node-growth 5%";
    counting("1050", gate).code(0).stdout(contains("hits"));
    counting("1051", gate).code(1).stdout(contains("nodes over the limit"));
    counting("none", gate).code(2).stderr(contains("needs nodes, and after has none"));
    for (metric, complaint) in
        [("nodes=x", "two metrics"), ("x", "not NAME=REGEX"), ("x=(", "is faulty")]
    {
        counting("1", &format!("--metric {metric}")).code(2).stderr(contains(complaint));
    }
}
