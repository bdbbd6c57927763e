//! Every engine must give the node counts and lengths of `results/signature.csv`. Moving and
//! renaming code keeps them, and a change that does not keep them should say why.

#[path = "../common/mod.rs"]
mod common;

use std::{env, fs};

use common::{Sandbox, in_repository};

const REFRESH: &str = "if the change is meant, run: REFRESH_BASELINE=1 cargo test --test signature";
const COLUMNS: [&str; 6] = ["title", "status", "moves", "pushes", "lower_bound", "nodes"];

/// The levels take in every bitboard size, a symmetric board and a huge one.
const RUNS: [(&str, &str); 11] = [
    ("levels.xsb", "solve --objective moves --node-limit 700k"),
    ("levels.xsb", "solve --objective pushes --node-limit 500k"),
    ("levels.xsb", "solve --objective moves-pushes --node-limit 400k"),
    ("levels.xsb", "solve --objective pushes-moves --node-limit 400k"),
    ("levels.xsb", "solve --objective any --node-limit 2M"),
    ("levels.xsb", "solve --objective moves --proven-only --node-limit 400k"),
    ("levels.xsb", "solve --objective pushes --proven-only --node-limit 400k"),
    // What a long run comes to, brought forward: shards, groups, and every worker.
    (
        "levels.xsb",
        "solve --proven-only --node-limit 300k --set shard_sets=2000 --set shard_breadth=0",
    ),
    (
        "levels.xsb",
        "solve --objective pushes --node-limit 500k --set worker_nodes=20000 --set proof_nodes=0 --set group_delay=0 --set stale_nodes=0",
    ),
    ("solved.sok", "optimize --objective moves --node-limit 700k"),
    ("solved.sok", "optimize --objective pushes-moves --node-limit 700k"),
];

#[test]
fn every_engine_keeps_its_signature() {
    let mut signature = format!("command,{}\n", COLUMNS.join(","));
    for (pack, arguments) in RUNS {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&format!("{arguments} --out run --no-answers --quiet"));
        command.arg(in_repository("tests/signature").join(pack)).output().unwrap();
        for row in sandbox.rows(sandbox.path("run/report.csv")) {
            signature += &format!("{arguments},{}\n", COLUMNS.map(|it| &*row[it]).join(","));
        }
    }

    let path = in_repository("results/signature.csv");
    if env::var_os("REFRESH_BASELINE").is_some_and(|value| value == "1") {
        fs::write(&path, &signature).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap();
    let changed: Vec<_> = expected.lines().zip(signature.lines()).filter(|(a, b)| a != b).collect();
    assert!(changed.is_empty(), "{changed:#?}\n{REFRESH}");
    assert_eq!(expected.lines().count(), signature.lines().count(), "{REFRESH}");
}
