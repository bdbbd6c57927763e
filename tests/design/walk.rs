//! The manual's walk from a draft to a published pack, run as it is printed.

use std::fs;

use super::*;

#[test]
fn the_walk_gives_what_the_manual_shows() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "levels/easy.xsb",
        fs::read(common::in_repository("levels/packs/2-easy.xsb")).unwrap(),
    );
    let statuses = sandbox.follow("docs/design.md");
    assert!(statuses.len() > 6 && statuses.iter().all(|&it| it == 0), "{statuses:?}");
    assert!(sandbox.path("sheet.png").exists());
    assert_eq!(sandbox.read("pack.sok").matches("\nSolution ").count(), 10);
}
