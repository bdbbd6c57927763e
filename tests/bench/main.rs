//! `sokobatch bench`, through the real binary and small shell scripts.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod answers;
mod class;
mod folders;
mod mischief;
mod shrink;
mod timing;

use assert_cmd::assert::Assert;
use common::{runs::*, *};
use predicates::str::contains;

const OURS: &str = env!("CARGO_BIN_EXE_sokobatch");

/// `a.xsb` has a level of one move, one of 20 moves, and one without a solution.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[ONE_PUSH, DETOUR, CORNERED]));
    sandbox
}

fn bench(sandbox: &Sandbox, command: &str, options: &str) -> Assert {
    sandbox.command(&format!("bench a.xsb {options}")).args(["--command", command]).assert()
}

/// Runs a shell script on the first level into `run`, and gives the status and the message.
fn on_first(sandbox: &Sandbox, script: &str, options: &str) -> String {
    sandbox.write("script.sh", script);
    let options = format!("--levels 1 -o run {options}");
    bench(sandbox, "sh script.sh {here}", &options).code(predicates::ord::lt(2));
    columns(sandbox, "run", "status message").remove(0)
}
