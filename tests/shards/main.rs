//! `--shard` and `sokobatch merge`, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod merge;
mod partial;
mod split;

use common::{runs::*, *};
use predicates::str::contains;

/// Eleven rows of every kind, in `levels`: solved, unsolvable, invalid, and a damaged file.
fn collection() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, CORNERED, NO_PLAYER, &corridors(5)]));
    sandbox.write("levels/b/c.in", STATEMENT).write("levels/notes.txt", "No level here.");
    let level = "<Level Id='=1, \"x\"'><L>#####</L><L>#@$.#</L><L>#####</L></Level>";
    sandbox.write("levels/d.slc", format!("<SokobanLevels><LevelCollection>{level}<Level"));
    sandbox
}

/// Solves these of `parts` shards into `parts/K`.
fn solve_shards(sandbox: &Sandbox, shards: impl IntoIterator<Item = u32>, parts: u32, more: &str) {
    for shard in shards {
        let command = format!("solve -q --shard {shard}/{parts} -o parts/{shard} {more}");
        sandbox.run(&command).code(predicates::ord::le(1));
    }
}
