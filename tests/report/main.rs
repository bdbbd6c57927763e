//! `sokobatch report` and `solve --html`, through the real binary. `tests/browser` drives the page.

#[path = "../common/mod.rs"]
mod common;

mod boards;
mod formats;

use common::{CORNERED, DETOUR, NO_PLAYER, STATEMENT, Sandbox, pack};
use serde_json::Value;

const TITLE: &str = "</script><b>|*{{data}}";
const STARTS_SOLVED: &str = " ####\n#@* #\n ####\n";

/// A sandbox with five levels under `levels`, solved into `run`.
fn solved() -> Sandbox {
    let sandbox = Sandbox::new();
    let titled = format!("{DETOUR}Title: {TITLE}\n");
    sandbox.write("levels/a.xsb", pack(&[&titled, NO_PLAYER, CORNERED, STARTS_SOLVED]));
    sandbox.write("levels/judge/b.in", STATEMENT);
    sandbox.run("solve levels -o run").code(1);
    sandbox
}

/// The levels of `report --format jsonl`, which must end with this status.
#[track_caller]
fn lines(sandbox: &Sandbox, arguments: &str, status: i32) -> Vec<Value> {
    sandbox.run(&format!("report {arguments} -o out.jsonl")).code(status);
    sandbox.read("out.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The levels that a page lists.
fn listed(page: &str) -> Vec<Value> {
    let (_, data) = page.split_once("id=\"data\">").unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}
