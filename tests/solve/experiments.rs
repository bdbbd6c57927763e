//! `params`, `--set`, `--stats` and `--encoding`.

use predicates::{prelude::*, str::contains};
use serde_json::{Value, json};

use crate::common::{CORNERED, DETOUR, ONE_PUSH, Sandbox, in_repository, pack};

fn lines(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    sandbox.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn settings(sandbox: &Sandbox) -> Value {
    serde_json::from_str::<Value>(&sandbox.read("run/run.json")).unwrap()["settings"].take()
}

#[test]
fn params_lists_names_with_default_range_and_meaning() {
    let row = predicate::str::is_match(r"\n  freeze +on  on or off +Drop positions").unwrap();
    Sandbox::new().run("params").code(0).stdout(row.and(contains("Any release may change")));
}

#[test]
fn a_setting_changes_the_search_and_is_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", DETOUR);
    let solve = |options| {
        sandbox.run(&format!("solve a.xsb -o run {options}")).code(0);
        let row = sandbox.rows("run/report.csv").remove(0);
        (row["moves"].clone(), row["nodes"].parse::<u64>().unwrap())
    };
    let (usual, bare) = (solve(""), solve("--set dead_squares=false --set freeze=on"));
    assert!(usual.0 == bare.0 && usual.1 < bare.1, "{usual:?} {bare:?}");
    assert_eq!(settings(&sandbox)["params"], json!({"dead_squares": "off"}));
}

#[test]
fn a_bad_setting_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", DETOUR);
    for (setting, message) in
        [("thaw=on", "no parameter"), ("freeze=2", "on or off"), ("freeze", "NAME=VALUE")]
    {
        sandbox
            .run(&format!("solve a.xsb -o run --set {setting}"))
            .code(2)
            .stderr(contains(message));
    }
    assert!(!sandbox.path("run").exists());
}

#[test]
fn a_run_made_with_a_parameter_that_has_gone_still_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, ONE_PUSH]));
    sandbox.run("solve -o run --set freeze=off").code(0);
    sandbox.run("solve -o new").code(0);
    sandbox.write("run/run.json", sandbox.read("run/run.json").replace("freeze", "pack_gather"));
    assert_eq!(settings(&sandbox)["params"], json!({"pack_gather": "off"}));

    sandbox.run("report run -f markdown").code(0).stdout(contains("a.xsb"));
    sandbox.run("compare run new").code(0).stdout(contains("2 levels unchanged"));
    sandbox.run("verify levels --run run").code(0).stderr(contains("2 valid"));
    sandbox.run("collect levels run -o -").code(0).stdout(contains("Solution"));
    sandbox.run("solve --retry run -o again").code(0).stderr(contains("2 answers carried over"));
}

#[test]
fn statistics_name_what_solved_and_proved_each_level() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[DETOUR, CORNERED, ONE_PUSH]));
    sandbox.run("solve a.xsb -o run -j1 --stats stats.jsonl").code(0);
    let lines = lines(&sandbox, "stats.jsonl");
    let names = |line: &Value| json!([line["level"], line["solved_by"], line["proved_by"]]);
    assert_eq!(names(&lines[0]), json!([1, "small", "small"]));
    assert_eq!(names(&lines[1]), json!([2, null, "analysis"]));
    assert_eq!(lines[0]["engines"]["small"]["nodes"], lines[0]["nodes"]);
    assert!(lines[0]["removed"]["dead_squares"].as_u64() > Some(0) && lines.len() == 3);
}

#[test]
fn statistics_change_no_result_and_show_where_a_failure_got_to() {
    let (sandbox, levels) = (Sandbox::new(), in_repository("tests/signature/levels.xsb"));
    let solve = |options| {
        let arguments = format!("solve -o run --objective any --node-limit 60k {options}");
        sandbox.command(&arguments).arg(&levels).assert().code(1);
        let rows = sandbox.rows("run/report.csv").into_iter();
        rows.map(|row| [row["nodes"].clone(), row["solution"].clone()]).collect::<Vec<_>>()
    };
    assert_eq!(solve(""), solve("--stats stats.jsonl"));
    for line in lines(&sandbox, "stats.jsonl") {
        let rows = line["best_position"]["rows"].to_string();
        let boxes = rows.matches(['$', '*']).count();
        let expected = if line["status"] == "node_limit" { &line["boxes"] } else { &json!(0) };
        assert_eq!(&json!(boxes), expected, "{line}");
    }
}

#[test]
fn statistics_never_replace_another_kind_of_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", DETOUR);
    sandbox.run("solve a.xsb -o run --stats a.xsb").code(2).stderr(contains("a.xsb"));
    assert_eq!(sandbox.read("a.xsb"), DETOUR);
}

#[test]
fn a_named_encoding_is_used_and_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", [b"; \xe8\n", ONE_PUSH.as_bytes()].concat());
    for (label, title) in [("latin2", "č"), ("windows-1251", "и")] {
        sandbox.run(&format!("solve a.xsb -o run --encoding {label}")).code(0);
        assert_eq!(sandbox.rows("run/report.csv")[0]["title"], title);
        sandbox.run(&format!("show a.xsb --encoding {label}")).code(0).stdout(contains(title));
    }
    assert_eq!(settings(&sandbox)["encoding"], "windows-1251");
    sandbox.run("solve a.xsb -o run --encoding klingon").code(2).stderr(contains("klingon"));
}
