//! The manual's walk from a draft to a published pack, run as it is printed.

use std::fs;

use super::*;

#[test]
fn the_walk_gives_what_the_manual_shows() {
    let (sandbox, mut commands) = (Sandbox::new(), 0);
    let page = fs::read_to_string(common::in_repository("docs/design.md")).unwrap();
    sandbox.write(
        "levels/easy.xsb",
        fs::read(common::in_repository("levels/packs/2-easy.xsb")).unwrap(),
    );
    for (kind, block) in page.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n')) {
        if let Some(name) = kind.strip_prefix("text ") {
            sandbox.write(name, block);
            continue;
        }
        for step in format!("\n{block}").split("\n$ sokobatch ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            assert_eq!(
                stdout(&sandbox.run(command).code(0)).trim_end(),
                shown.trim_end(),
                "{command}"
            );
            commands += 1;
        }
    }
    assert!(commands > 6 && sandbox.path("sheet.png").exists());
    assert_eq!(sandbox.read("pack.sok").matches("\nSolution ").count(), 10);
}
