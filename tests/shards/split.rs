//! Which levels a shard gets, and what the other commands make of one.

use crate::*;

#[test]
fn the_rows_are_dealt_out_in_turn() {
    let sandbox = collection();
    sandbox.run("solve -o whole").code(1);
    let whole = columns(&sandbox, "whole", "file level");
    assert_eq!(whole.len(), 11);
    solve_shards(&sandbox, 1..=3, 3, "");
    for shard in 1..=3 {
        let wanted: Vec<_> = whole.iter().skip(shard - 1).step_by(3).cloned().collect();
        assert_eq!(columns(&sandbox, &format!("parts/{shard}"), "file level"), wanted);
    }
    assert_eq!(manifest(&sandbox, "parts/2")["settings"]["shard"], "2/3");
}

#[test]
fn the_mount_point_and_the_order_of_paths_make_no_difference() {
    let (here, there) = (collection(), Sandbox::new());
    for (name, content) in tree(&here, "levels").into_iter().rev() {
        there.write(format!("mnt/other/{name}"), content);
    }
    here.run("solve levels --shard 2/3 -o run");
    there.run("solve mnt/other/d.slc mnt/other/b mnt/other/a.xsb --shard 2/3 -o run");
    assert_eq!(essence(&here, "run"), essence(&there, "run"));
    let census = |sandbox| manifest(sandbox, "run")["inputs"]["census"].clone();
    assert!(census(&here) == census(&there) && census(&here)["levels"] == 11);
}

#[test]
fn a_shard_may_be_empty_but_the_whole_may_not() {
    let sandbox = collection();
    sandbox.run("solve --shard 12/12 -o run").code(0).stderr(contains("0 of 0 levels"));
    sandbox.run("verify levels --run run").code(0);
    sandbox.run("solve --shard 1/2 --levels 99 -o none levels/a.xsb").code(2);
    sandbox.run("solve --shard 0/2").code(2).stderr(contains("K from 1 to N"));
}

#[test]
fn verify_asks_a_shard_for_its_own_levels_only() {
    let sandbox = collection();
    solve_shards(&sandbox, [1], 3, "");
    sandbox.run("verify levels --run parts/1").code(0).stderr(contains("4 valid"));
    sandbox.run("verify levels --run parts/1 --levels 4-").code(0).stderr(contains("2 valid"));
    sandbox.run("verify levels/d.slc --run parts/1").code(0).stderr(contains("1 valid"));

    let mut rows = sandbox.rows("parts/1/report.csv");
    rows.remove(1);
    sandbox.write_rows("parts/1/report.csv", &rows);
    for levels in ["", "--levels 4-"] {
        let said = "a.xsb, level 4: missing: the report has no row for it\n";
        sandbox.run(&format!("verify levels --run parts/1 {levels}")).code(1).stdout(said);
    }
}

#[test]
fn compare_holds_a_shard_to_its_own_levels_only() {
    let sandbox = collection();
    sandbox.run("solve -o whole");
    solve_shards(&sandbox, 1..=2, 3, "");
    sandbox.run("compare whole/report.csv parts/1").code(0).stdout(contains("NEW is shard 1/3"));
    sandbox.run("compare parts/1 whole").code(0).stdout(contains("4 levels unchanged"));
    sandbox.run("compare parts/1 parts/2").code(1).stdout(contains("different shards"));
    sandbox.write("levels/a.xsb", sandbox.read("levels/a.xsb").replacen('@', " ", 1));
    sandbox.run("solve --shard 1/3 --baseline whole").code(1).stdout(contains("1 lost level"));
    sandbox.run("report parts/2").code(0).stdout(contains("shard 2/3"));
}

#[test]
fn the_defaults_keep_within_a_slurm_allocation() {
    let sandbox = collection();
    let allocation = [("SLURM_CPUS_PER_TASK", "1"), ("SLURM_MEM_PER_NODE", "200")];
    sandbox.command("solve -o run").envs(allocation).assert().code(1);
    let machine = &manifest(&sandbox, "run")["machine"];
    assert!(machine["threads"] == 1 && machine["memory_limit_bytes"] == 100 << 20, "{machine}");
}
