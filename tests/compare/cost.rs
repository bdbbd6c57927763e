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

#[test]
fn the_time_gate_ignores_levels_too_quick_to_measure() {
    let old = "p,1,solved,1,0.05, p,2,solved,1,100,";
    for (new, options, status) in [
        ("p,1,solved,1,9, p,2,solved,1,110,", "", 0),
        ("p,1,solved,1,11, p,2,solved,1,110,", "", 0),
        ("p,1,solved,1,9, p,2,solved,1,110,", "--min-time 1ms", 1),
        ("p,1,solved,1,500, p,2,solved,1,100,", "", 1),
        ("p,1,solved,1,0.05, p,2,solved,1,130,", "", 1),
    ] {
        let arguments = format!("compare old.csv new.csv --max-slowdown 20% {options}");
        reports(HEADER, old, new).run(&arguments).code(status);
    }
}

#[test]
fn a_gate_that_cannot_measure_is_refused() {
    let sandbox = reports("file,level,status,moves", "p,1,solved,5", "p,1,solved,5");
    let refused =
        |options: &str| sandbox.run(&format!("compare old.csv new.csv {options}")).code(2);
    refused("--max-node-growth 0").stderr(contains("needs nodes, and old.csv has none"));
    refused("--max-slowdown 2").stderr(contains("2% for a percentage, or 2x for a factor"));
}
