//! The starter collection must give the results of `results/baseline.csv`, node for node.

#[path = "common/mod.rs"]
mod common;

use std::{env, fs};

use common::{Sandbox, in_repository};

const REFRESH: &str = "if the change is meant, run: REFRESH_BASELINE=1 cargo test --test baseline";

#[test]
fn the_starter_collection_matches_its_baseline() {
    let sandbox = Sandbox::new();
    let baseline = in_repository("results/baseline.csv");
    // A node limit ends at the same point on every machine, and turns the time limit off.
    let mut solve = sandbox.command("solve --out run --node-limit 1G --quiet");
    solve.arg(in_repository("levels"));
    if env::var_os("REFRESH_BASELINE").is_some_and(|value| value == "1") {
        solve.assert().success();
        fs::create_dir_all(in_repository("results")).unwrap();
        fs::copy(sandbox.path("run/report.csv"), baseline).unwrap();
        return;
    }

    let gates = ["--no-answers", "--max-node-growth", "0", "--baseline"];
    let output = solve.args(gates).arg(&baseline).output().unwrap();
    let [said, complained] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{said}{complained}{REFRESH}");

    // The gate passes gains, and a baseline that lags behind them would hide the next loss.
    let signature = |report| -> Vec<String> {
        let columns = ["file", "level", "fingerprint", "status", "moves", "nodes"];
        let rows = sandbox.rows(report);
        rows.iter().map(|row| columns.map(|column| row[column].as_str()).join(" ")).collect()
    };
    let (old, new) = (signature(baseline), signature(sandbox.path("run/report.csv")));
    assert_eq!(old.iter().zip(&new).find(|(old, new)| old != new), None, "{REFRESH}");
    assert_eq!(old.len(), new.len(), "{REFRESH}");
}
