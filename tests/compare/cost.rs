//! Ratios of cost, and the gates on them.

use predicates::str::contains;

use super::*;

const HEADER: &str = "file,level,status,nodes,time_ms,memory_kib";

#[test]
fn ratios_cover_the_levels_that_both_runs_solved() {
    let sandbox = reports(
        HEADER,
        "p,1,solved,100,20,10 p,2,optimal,1000,80,10 p,3,timeout,5,9000,99 p,4,timeout,5,9000,99",
        "p,1,solved,800,20,40 p,2,optimal,500,20,10 p,3,solved,9999,50,1 p,4,timeout,9,9000,99",
    );
    let cost = &json(&sandbox, "old.csv new.csv", 0)["cost"];
    for (metric, old, new, mean) in [
        ("nodes", 1100.0, 1300.0, 2.0),
        ("time_ms", 100.0, 40.0, 0.5),
        ("memory_kib", 20.0, 50.0, 2.0),
    ] {
        let value = |name: &str| cost[metric][name].as_f64().unwrap();
        assert_eq!((value("levels"), value("old_total"), value("new_total")), (2.0, old, new));
        assert!((value("geometric_mean_ratio") - mean).abs() < 1e-9, "{metric}");
    }
    let mover = |list: &str| ["level", "ratio"].map(|name| cost["nodes"][list][0][name].as_f64());
    assert_eq!([mover("risers"), mover("fallers")], [[1.0, 8.0].map(Some), [2.0, 0.5].map(Some)]);
}

#[test]
fn the_node_gate_holds_the_total_and_the_mean() {
    let old = "p,1,solved,100,, p,2,solved,10000,,";
    for (new, limit, status) in [
        (old, "0", 0),
        ("p,1,solved,100,, p,2,solved,10001,,", "0", 1),
        ("p,1,solved,110,, p,2,solved,11000,,", "10%", 0),
        ("p,1,solved,110,, p,2,solved,11000,,", "1.09x", 1),
        ("p,1,solved,10,, p,2,solved,20000,,", "10%", 1),
        ("p,1,solved,400,, p,2,solved,9000,,", "10%", 1),
    ] {
        let arguments = format!("compare old.csv new.csv --max-node-growth {limit}");
        let table = stdout(&reports(HEADER, old, new), &arguments, status);
        assert_eq!(table.contains("Failed: nodes over the limit"), status == 1, "{table}");
    }
}

/// Forty levels, with the times that `time` gives for their numbers.
fn timed(time: impl Fn(u32) -> f64) -> String {
    (1..=40).map(|level| format!("p,{level},solved,1,{:.3}, ", time(level))).collect()
}

#[test]
fn the_time_gate_fails_only_what_the_data_show() {
    let jitter = |level: u32| [0.7, 1.0, 1.6][(level * level / 5 % 3) as usize];
    let old = timed(|_| 100.0);
    for (new, gate, verdict) in [
        (timed(|it| 100.0 + f64::from(it % 3)), "met", "Passed: no regressions"),
        (
            timed(|it| 105.0 * jitter(it)),
            "inconclusive",
            "Passed: no regressions; time inconclusive",
        ),
        (
            timed(|it| if it == 7 { 1400.0 } else { 100.0 }),
            "inconclusive",
            "Passed: no regressions; time inconclusive",
        ),
        (timed(|it| 120.0 + f64::from(it % 3)), "exceeded", "Failed: time over the limit"),
    ] {
        let found = json(
            &reports(HEADER, &old, &new),
            "old.csv new.csv --max-slowdown 5%",
            (gate == "exceeded").into(),
        );
        let time = &found["cost"]["time_ms"];
        assert_eq!((&time["gate"], &found["verdict"]), (&gate.into(), &verdict.into()));
        for ratio in ["total", "geometric_mean"] {
            let [low, high] =
                [0, 1].map(|end| time[format!("{ratio}_interval")][end].as_f64().unwrap());
            assert!((low..high).contains(&time[format!("{ratio}_ratio")].as_f64().unwrap()));
        }
    }
}

#[test]
fn the_time_gate_ignores_levels_too_quick_to_measure() {
    let sandbox = reports(HEADER, &timed(|_| 0.05), &timed(|_| 9.0));
    let gated = "compare old.csv new.csv --max-slowdown 20%";
    assert!(stdout(&sandbox, gated, 0).contains("nothing to measure"));
    sandbox.run(&format!("{gated} --min-time 1ms")).code(1);
}

#[test]
fn processor_time_has_a_gate_of_its_own() {
    let rows = |time, cpu| {
        (1..=5).map(|level| format!("p,{level},solved,{time},{cpu} ")).collect::<String>()
    };
    let sandbox = reports("file,level,status,time_ms,cpu_ms", &rows(200, 100), &rows(200, 130));
    sandbox.run("compare old.csv new.csv --max-slowdown 5%").code(0);
    let failed = stdout(&sandbox, "compare old.csv new.csv --max-cpu-slowdown 5%", 1);
    assert!(failed.contains("Failed: CPU time over the limit"), "{failed}");
}

#[test]
fn a_clear_slowdown_is_in_the_headline_and_its_levels_are_counted() {
    let sandbox =
        reports(HEADER, &timed(|_| 100.0), &timed(|it| if it == 9 { 90.0 } else { 250.0 }));
    let table = stdout(&sandbox, "compare old.csv new.csv", 0);
    for part in [
        "\n39 slower levels\n",
        "And 19 more",
        "\n1 faster level\n",
        "Passed: no regressions; slower, ×2.46\n40 levels unchanged in result.",
    ] {
        assert!(table.contains(part), "{part}: {table}");
    }
    assert_eq!(
        stdout(&sandbox, "compare old.csv new.csv -f html", 0).matches(">250 ms<").count(),
        39
    );
}

#[test]
fn a_lower_limit_is_no_speed_up() {
    let header = "file,level,objective,status,nodes,time_ms,first_solution_ms,cpu_ms,message";
    let rows =
        |limit| format!("p,1,moves,solved,{limit},{limit},50,, p,2,moves,optimal,70,70,20,,");
    let sandbox = reports(header, &rows(4000), &rows(1000));
    for (name, limit) in [("old.csv", 4000), ("new.csv", 1000)] {
        let stopped = format!(
            "p,3,moves,solved,,{limit},{limit},{limit},after its answer: stopped at the time limit\n"
        );
        sandbox.write(name, sandbox.read(name) + &stopped);
    }
    let found = json(&sandbox, "old.csv new.csv", 0);
    let totals =
        |metric: &str| ["old_total", "new_total"].map(|it| found["cost"][metric][it].as_f64());
    assert_eq!(
        ["time_ms", "nodes", "cpu_ms"].map(totals),
        [[Some(120.0); 2], [Some(70.0); 2], [None; 2]]
    );
    assert_eq!(found["ran_to_limit"], 2);
}

#[test]
fn a_gate_that_cannot_measure_is_refused() {
    let sandbox = reports("file,level,status,moves", "p,1,solved,5", "p,1,solved,5");
    let refused =
        |options: &str| sandbox.run(&format!("compare old.csv new.csv {options}")).code(2);
    refused("--max-node-growth 0").stderr(contains("needs nodes, and old.csv has none"));
    refused("--max-slowdown 2").stderr(contains("2% for a percentage, or 2x for a factor"));
}
