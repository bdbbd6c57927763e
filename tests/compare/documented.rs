//! The CI example of the manual, run as it is printed.

use common::{DETOUR, ONE_PUSH, pack};

use super::*;

#[test]
fn the_workflow_passes_until_a_level_gets_worse() {
    let sandbox = Sandbox::new();
    let check = || {
        let mut step = sandbox.workflow_step("docs/regression.md", "Check against the baseline");
        step.env("GITHUB_STEP_SUMMARY", "summary.md").assert()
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
