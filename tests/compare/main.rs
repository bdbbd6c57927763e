//! `sokobatch compare` and `solve --baseline`, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod classes;
mod cost;
#[cfg(unix)]
mod documented;
mod formats;
mod inputs;
mod packs;
mod pairing;
mod rank;
mod trust;

use common::Sandbox;
use serde_json::Value;

/// Writes `old.csv` and `new.csv`. Rows are separated by blanks, and a cell that is one capital
/// letter stands for a fingerprint.
fn reports(header: &str, old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let cell = |cell: &str| match cell.as_bytes() {
        [letter @ b'A'..=b'Z'] => format!("f{letter:015x}"),
        _ => cell.into(),
    };
    for (name, rows) in [("old.csv", old), ("new.csv", new)] {
        let line = |row: &str| row.split(',').map(cell).collect::<Vec<_>>().join(",") + "\n";
        let rows: String = rows.split_whitespace().map(line).collect();
        sandbox.write(name, format!("{header}\n{rows}"));
    }
    sandbox
}

/// The standard output of a command that must end with this status.
#[track_caller]
fn stdout(sandbox: &Sandbox, arguments: &str, status: i32) -> String {
    String::from_utf8(sandbox.run(arguments).code(status).get_output().stdout.clone()).unwrap()
}

#[track_caller]
fn json(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    let arguments = format!("compare {arguments} --format json");
    serde_json::from_str(&stdout(sandbox, &arguments, status)).unwrap()
}

/// The class of each change, in the order of the output.
fn classes(comparison: &Value) -> Vec<&str> {
    let changes = comparison["changes"].as_array().unwrap();
    changes.iter().map(|change| change["class"].as_str().unwrap()).collect()
}
