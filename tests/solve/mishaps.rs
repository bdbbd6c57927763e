//! Random sequences of solving, killing, damaging, restoring, resuming and retrying.

use std::{collections::BTreeMap, fs};

use fastrand::Rng;

use crate::{common::*, *};

/// By file and level: the fewest moves, the highest bound, and whether there is a proof.
type Bests = BTreeMap<(String, String), (u64, u64, bool)>;

/// The best of the rows in some files of the run folder.
fn bests(sandbox: &Sandbox, wanted: impl Fn(&str) -> bool) -> Bests {
    let mut bests = Bests::new();
    for name in files(sandbox, "run").iter().filter(|name| wanted(name)) {
        let mut rows =
            csv::ReaderBuilder::new().flexible(true).from_path(sandbox.path("run").join(name));
        for row in rows.iter_mut().flat_map(|rows| rows.deserialize::<Row>()).flatten() {
            // A kill may have torn the journal's last row.
            if row.len() < 18 || row.get("checksum").is_some_and(|sum| sum.len() < 16) {
                continue;
            }
            let place = (row["file"].clone(), row["level"].clone());
            let best = bests.entry(place).or_insert((u64::MAX, 0, false));
            best.0 = best.0.min(row["moves"].parse().unwrap_or(u64::MAX));
            best.1 = best.1.max(row["lower_bound"].parse().unwrap_or(0));
            best.2 |= ["optimal", "unsolvable"].contains(&&*row["status"]);
        }
    }
    bests
}

fn assert_has(now: &Bests, earlier: &Bests, story: &[String]) {
    for (place, was) in earlier {
        let is = now.get(place).unwrap_or(&(u64::MAX, 0, false));
        assert!(
            is.0 <= was.0 && is.1 >= was.1 && is.2 >= was.2,
            "{place:?}: {was:?}, {is:?} {story:#?}"
        );
    }
}

#[test]
fn no_levels_best_solution_or_bound_is_ever_lost() {
    let packs = [
        ("levels/a.xsb", pack(&[DETOUR, UNPROVEN, CORNERED])),
        ("levels/b.xsb", pack(&[&corridor(30), &corridor(3), &UNPROVEN.replace("$  @ ", "$ @  ")])),
        ("levels/c.in", STATEMENT.to_owned()),
    ];
    for seed in 0..8 {
        let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(seed));
        let restore =
            || packs.iter().for_each(|(name, text)| drop(sandbox.write(name, text).path(name)));
        let (mut ever, mut story) = (Bests::new(), Vec::new());
        restore();
        sandbox.run("solve levels -o run --node-limit 30");
        for _ in 0..16 {
            let (name, text) = &packs[random.usize(..packs.len())];
            let limit = ["1", "30", "2k", "40k", "300k"][random.usize(..5)];
            let mode = ["", "--resume", "--resume", "--retry run"][random.usize(..4)];
            let total = if random.u8(..5) == 0 { "--total-time 1h" } else { "" };
            let arguments = format!("--node-limit {limit} {mode} {total}");
            match random.u8(..8) {
                0 => drop(sandbox.write(name, &text[..random.usize(..text.len())]).path(name)),
                1 => drop(fs::remove_file(sandbox.path(name))),
                2 => restore(),
                3 | 4 => {
                    // It waits for standard input once it has had the files, however many rows
                    // those give.
                    let before = fs::read_to_string(sandbox.path(JOURNAL)).unwrap_or_default();
                    let mut process =
                        sandbox.process(&format!("solve levels - -q -o run {arguments}"));
                    let child = process
                        .stdin(std::process::Stdio::piped())
                        .stderr(std::process::Stdio::null());
                    let _killed_on_drop = Running(Some(child.spawn().unwrap()));
                    for _ in 0..random.usize(..40) {
                        std::thread::sleep(std::time::Duration::from_millis(5));
                        if fs::read_to_string(sandbox.path(JOURNAL)).unwrap_or_default().len()
                            > before.len() + 200
                        {
                            break;
                        }
                    }
                    story.push(format!("killed: {arguments}"));
                }
                _ => {
                    let said = stderr(sandbox.run(&format!("solve levels -o run {arguments}")));
                    story.push(format!("{arguments}: {said}"));
                }
            }
            let now = bests(&sandbox, |name| name.ends_with(".csv"));
            assert_has(&now, &ever, &story);
            ever = now;
        }
        restore();
        sandbox.run("solve levels -o run --retry run --node-limit 1").code(predicates::ord::le(1));
        assert_has(&bests(&sandbox, |name| name == "report.csv"), &ever, &story);
        sandbox.run("verify levels --run run").code(0);
        assert!(ever.values().filter(|best| best.1 > 0).count() >= 5, "{story:#?}");
    }
}
