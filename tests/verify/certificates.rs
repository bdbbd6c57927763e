//! `solve --certify`, and what `verify --run` makes of it.

use std::fs;

use crate::{
    common::{CORNERED, DETOUR, ONE_PUSH, Sandbox, corridor, in_repository, pack},
    expect, output,
};

/// Too many boxes to prove in a few nodes.
const ROOMY: &str =
    "#########\n#       #\n# $$ $$ #\n# .#@#. #\n# $. .$ #\n#  . .  #\n#       #\n#########\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pack.xsb", pack(&[DETOUR, CORNERED, ONE_PUSH]));
    sandbox
}

/// The claims in the names of a run's certificates.
fn claims(sandbox: &Sandbox, run: &str) -> Vec<String> {
    let files = fs::read_dir(sandbox.path(run).join("certificates")).unwrap();
    let mut claims = Vec::from_iter(
        files.map(|it| it.unwrap().file_name().to_str().unwrap()[17..].replace(".json", "")),
    );
    claims.sort();
    claims
}

fn file_of(sandbox: &Sandbox, run: &str, row: usize, claim: &str) -> String {
    format!(
        "{run}/certificates/{}-{claim}.json",
        sandbox.rows(format!("{run}/report.csv"))[row]["fingerprint"]
    )
}

#[test]
fn proofs_are_right_without_a_search_for_every_objective() {
    let sandbox = sandbox();
    for (objective, first) in [
        ("moves", "moves-20"),
        ("pushes", "pushes-4"),
        ("moves-pushes", "moves-20-pushes-6"),
        ("pushes-moves", "pushes-4-moves-22"),
    ] {
        sandbox
            .run(&format!("solve pack.xsb --certify --objective {objective} -o {objective}"))
            .code(0);
        assert!(claims(&sandbox, objective).contains(&first.into()));
        let said = output(&sandbox, &format!("verify pack.xsb --run {objective}"), 0);
        assert_eq!(said, "3 right\nCertificates confirm 3 proofs and 0 lower bounds.\n");
    }
    sandbox.run("solve pack.xsb -o plain").code(0);
    assert!(
        !sandbox.path("plain/certificates").exists()
            && !sandbox.read("plain/run.json").contains("certify")
    );
    let nodes = |run| Vec::from_iter(sandbox.rows(run).into_iter().map(|it| it["nodes"].clone()));
    assert_eq!(nodes("plain/report.csv"), nodes("moves/report.csv"));
    expect(&sandbox, "solve pack.xsb --certify -o -", 2, "--certify needs a run folder");
}

#[test]
fn the_manuals_commands_and_its_certificate_hold() {
    let (sandbox, page) =
        (Sandbox::new(), fs::read_to_string(in_repository("docs/certificates.md")).unwrap());
    let levels = in_repository("levels").display().to_string();
    sandbox.run(&format!("solve {levels} --certify -q")).code(0);
    assert!(page.contains(&output(&sandbox, &format!("verify {levels} --run results/latest"), 0)));

    sandbox.write("one.xsb", corridor(2)).run("solve one.xsb -o one").code(0);
    sandbox.write(
        file_of(&sandbox, "one", 0, "moves-2"),
        page.split("```").find_map(|it| it.strip_prefix("json")).unwrap(),
    );
    expect(&sandbox, "verify one.xsb --run one", 0, "1 right");
}

#[test]
fn a_bound_has_a_certificate_until_a_better_one_replaces_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write("roomy.xsb", ROOMY)
        .run("solve roomy.xsb --certify --node-limit 200 -o run")
        .code(1);
    expect(&sandbox, "verify roomy.xsb --run run", 0, "confirm 0 proofs and 1 lower bound.");
    sandbox
        .write("run/certificates/0123456789abcdef-notes.json", "mine")
        .run("solve --retry run -o run")
        .code(0);
    let moves = &sandbox.rows("run/report.csv")[0]["moves"];
    assert_eq!(claims(&sandbox, "run"), [format!("moves-{moves}"), "notes".into()]);
    expect(
        &sandbox,
        "verify roomy.xsb --run run --node-limit 50",
        1,
        "the node limit stopped its check",
    );

    // The report that this replaces is kept, and so is its certificate.
    sandbox.run("solve roomy.xsb --node-limit 200 -o run").code(1);
    sandbox.run("solve --retry run --node-limit 200 -o run").code(0);
    expect(&sandbox, "verify roomy.xsb --run run", 0, "1 right");
}

#[test]
fn certificates_survive_resume_retry_and_merge() {
    let (sandbox, all) = (sandbox(), ["moves-1", "moves-20", "unsolvable"]);
    for arguments in [
        "solve pack.xsb --certify --shard 1/2 -o one",
        "solve pack.xsb --certify --shard 2/2 -o two",
        "merge one two -o merged",
        "solve --retry merged -o retried",
        "solve pack.xsb --retry merged/report.csv -o bare",
        "solve pack.xsb --resume -o merged",
    ] {
        sandbox.run(arguments).code(0);
    }
    for run in ["merged", "retried", "bare"] {
        assert_eq!(claims(&sandbox, run), all);
        expect(&sandbox, &format!("verify pack.xsb --run {run}"), 0, "3 right");
    }
}

#[test]
fn proofs_without_a_certificate_are_listed_and_get_one_later() {
    let sandbox = sandbox();
    sandbox.run("solve pack.xsb --certify -o run").code(0);
    fs::remove_file(sandbox.path(file_of(&sandbox, "run", 0, "moves-20"))).unwrap();
    sandbox.write(file_of(&sandbox, "run", 1, "unsolvable"), "");
    let said = output(&sandbox, "verify pack.xsb --run run", 0);
    assert!(said.starts_with("pack.xsb, level 1: valid: 20 moves and 6 pushes; its proof has no certificate\npack.xsb, level 2: skipped"));
    assert!(
        said.contains("confirm 1 proof and 0 lower bounds.\n2 proofs have no certificate."),
        "{said}"
    );
    expect(&sandbox, "verify pack.xsb --run run --prove", 0, "3 right");

    let report = sandbox.read("run/report.csv");
    for arguments in
        ["solve --retry run --certify -o later", "solve pack.xsb --resume --certify -o run"]
    {
        sandbox.run(arguments).code(0);
        let run = arguments.split(' ').next_back().unwrap();
        expect(&sandbox, &format!("verify pack.xsb --run {run}"), 0, "confirm 3 proofs");
    }
    assert_eq!(sandbox.read("run/report.csv"), report);
}

#[test]
fn a_bad_certificate_is_named_and_costs_only_its_level() {
    let sandbox = sandbox();
    sandbox.run("solve pack.xsb --certify -o run").code(0);
    let (file, foreign) = (
        file_of(&sandbox, "run", 0, "moves-20"),
        sandbox.read(file_of(&sandbox, "run", 2, "moves-1")),
    );
    let good = sandbox.read(&file);
    for (content, cause) in [
        (good[..good.len() / 2].to_owned(), "it is damaged: EOF while parsing"),
        ("{\"name\": 1}".into(), "it is damaged: missing field `sokobatch_certificate`"),
        ("{\"sokobatch_certificate\": 2}".into(), "it has format version 2"),
        (foreign, "it is for another board"),
        (good.replace("[20,0]", "[19,0]"), "it claims something else than the report"),
        (
            good.replace("\"require_push\":false", "\"require_push\":true"),
            "it claims something else",
        ),
        (good.clone() + &" ".repeat(64 << 20), "it is over the limit of 64 MiB"),
    ] {
        let said = output(sandbox.write(&file, content), "verify pack.xsb --run run", 1);
        assert!(
            said.contains(&format!("-moves-20.json: {cause}")) && said.contains("2 right, 1 wrong"),
            "{said}"
        );
    }
}

#[test]
fn a_report_that_calls_a_detour_optimal_is_caught_by_its_own_certificate() {
    let sandbox = sandbox();
    sandbox.run("solve pack.xsb --certify --no-answers -o run").code(0);
    let forged = sandbox.read(file_of(&sandbox, "run", 0, "moves-20")).replace("[20,0]", "[22,0]");
    sandbox.run("solve pack.xsb --objective pushes-moves --no-answers -o run").code(0);
    sandbox
        .write("run/report.csv", sandbox.read("run/report.csv").replace("pushes-moves", "moves"));
    sandbox.write(file_of(&sandbox, "run", 0, "moves-22"), forged);
    expect(&sandbox, "verify pack.xsb --run run", 1, "-moves-22.json: a solution beats its claim");
}
