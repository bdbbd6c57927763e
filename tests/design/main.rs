//! What a designer uses: `analyze`, `generate`, hints, pictures, and packs to publish.

#[path = "../common/mod.rs"]
mod common;

mod analyze;
mod generate;
mod publish;
mod show;
#[cfg(unix)]
mod walk;

use assert_cmd::assert::Assert;
use common::Sandbox;
use predicates::str::contains;

fn stdout(run: &Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}
