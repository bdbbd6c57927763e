//! The CI example of the manual, run as it is printed.

use std::{env, fs, path::Path};

use common::{DETOUR, ONE_PUSH, in_repository, pack};

use super::*;

/// The script of the workflow's step of this name.
fn step(name: &str) -> String {
    let page = fs::read_to_string(in_repository("docs/regression.md")).unwrap();
    let (_, rest) = page.split_once(&format!("- name: {name}\n")).unwrap();
    let (_, script) = rest.split_once("run: |\n").unwrap();
    let lines = script.lines().map_while(|line| line.strip_prefix("          "));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn the_workflow_passes_until_a_level_gets_worse() {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_BIN_EXE_sokobatch")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), env::var("PATH").unwrap());
    let check = || {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-ec", &step("Check against the baseline")]).current_dir(sandbox.path(""));
        shell.env("PATH", &path).env("GITHUB_STEP_SUMMARY", "summary.md").assert()
    };
    sandbox.write("levels/a.xsb", pack(&[DETOUR, ONE_PUSH]));
    sandbox.run("solve levels --node-limit 1G").code(0);
    sandbox.write("results/baseline.csv", sandbox.read("results/latest/report.csv"));
    check().code(0);
    assert!(sandbox.read("summary.md").starts_with("## Passed"));

    sandbox.write("levels/a.xsb", pack(&[&DETOUR.replace('@', " "), ONE_PUSH]));
    check().code(1);
    assert!(sandbox.read("summary.md").contains("## Failed: 1 lost level"));
    assert!(sandbox.read("comparison.xml").contains("<failure type=\"lost\""));
    assert!(sandbox.read("comparison.html").contains("Failed: 1 lost level"));
}
