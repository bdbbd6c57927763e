//! `sokobatch verify` and `sokobatch show`, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod answers;
mod certificates;
mod contest;
mod runs;
mod show;
mod stored;

use common::Sandbox;

/// Runs the binary, checks its exit status, and returns its standard output and error as one text.
#[track_caller]
fn output(sandbox: &Sandbox, arguments: &str, code: i32) -> String {
    let result = sandbox.run(arguments).code(code);
    let output = result.get_output();
    String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap()
}

/// Runs the binary, and checks its exit status and that it says `wanted`.
#[track_caller]
fn expect(sandbox: &Sandbox, arguments: &str, code: i32, wanted: &str) {
    let said = output(sandbox, arguments, code);
    assert!(said.contains(wanted), "wanted {wanted:?} in:\n{said}");
}
