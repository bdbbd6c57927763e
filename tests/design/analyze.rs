use common::{CORNERED, DETOUR, NO_PLAYER, ONE_PUSH, corridor, pack};
use serde_json::{Value, json};

use super::*;

const MENDABLE: &str = "#######\n#@$#. #\n#  #  #\n#######\n";

fn sandbox() -> Sandbox {
    let (sandbox, stored) =
        (Sandbox::new(), "######\n#@ $.#\n######\nTitle: =1+1 <b>\nSolution\nrlrR\n");
    sandbox.write("a.sok", pack(&[stored, MENDABLE, NO_PLAYER, DETOUR]));
    sandbox
}

#[test]
fn each_level_gets_a_row_and_a_bad_one_stops_nothing() {
    let sandbox = sandbox();
    sandbox.run("analyze a.sok -o a.csv").code(1).stderr(contains("Analyzed 4 levels"));
    let rows = sandbox.rows("a.csv");
    let cells = |at: usize, names: &str| {
        Vec::from_iter(names.split(' ').map(|it| &*rows[at][it])).join("|")
    };
    assert_eq!(
        cells(0, "title decided difficulty solutions shortcut shortcut_solution"),
        "'=1+1 <b>|yes|0|1|walk|rR"
    );
    assert_eq!(cells(0, "dead_squares spare_floor dead_boxes mends"), "r2c2|none||");
    assert_eq!(cells(1, "status difficulty dead_boxes mends"), "unsolvable||r2c3|r2c4");
    assert_eq!(cells(2, "status decided dead_squares"), "invalid||");
    assert!(rows[2]["message"].contains("line 13") && rows[2]["message"].contains("no player"));
    assert_eq!(cells(3, "moves pushes fewest_pushes shortcut"), "20|6|4|");

    sandbox.run("analyze a.sok --levels 4 --objective pushes -o b.csv").code(0);
    let other = &sandbox.rows("b.csv")[0];
    assert_eq!((&*other["pushes"], &other["difficulty"]), ("4", &rows[3]["difficulty"]));
}

#[test]
fn json_has_the_columns_of_the_csv_and_the_page_has_the_findings() {
    let sandbox = sandbox();
    let text = stdout(&sandbox.run("analyze a.sok -f jsonl").code(1));
    let lines: Vec<Value> = text.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    sandbox.run("analyze a.sok -o a.csv");
    assert!(lines[0].as_object().unwrap().keys().eq(sandbox.rows("a.csv")[0].keys()));
    let facts = ["mends", "difficulty", "decided"].map(|it| lines[1][it].clone());
    assert_eq!(facts, [json!([[2, 4]]), Value::Null, json!(true)]);

    sandbox.run("analyze a.sok -o a.html").code(1);
    let page = sandbox.read("a.html");
    assert!(
        page.contains("data-sort=\"difficulty\"")
            && page.contains("the same pushes with a shorter walk")
    );
    assert!(!page.contains("=1+1 <b>"));
}

#[test]
fn the_text_has_boards_for_a_few_levels_and_lines_for_many() {
    let sandbox = sandbox();
    sandbox.run("analyze a.sok --levels 2").code(0).stdout(contains("#@$#. #    #xDM. #"));
    sandbox.write("many.xsb", pack(&[ONE_PUSH; 11]));
    let text = stdout(&sandbox.run("analyze many.xsb").code(0));
    assert_eq!((text.lines().count(), text.contains('#')), (12, false));
}

#[test]
fn a_limit_leaves_cells_empty_and_says_so() {
    let sandbox = Sandbox::new();
    let open = "#########\n#@      #\n# $ $ $ #\n#  $    #\n#   ....#\n#       #\n#########\n";
    sandbox.write(
        "a.xsb",
        pack(&[open, &format!("{0}\n#@$.{1}#\n#{1}   #\n{0}\n", "#".repeat(605), " ".repeat(600))]),
    );
    sandbox
        .run("analyze a.xsb --node-limit 30k -o a.csv")
        .code(1)
        .stderr(contains("2 with something"));
    for row in sandbox.rows("a.csv") {
        assert_eq!([&row["decided"], &row["difficulty"]], ["no", ""]);
        assert!(row["dead_squares"].starts_with("r2c2"));
    }
}

#[test]
fn no_input_is_replaced_and_no_level_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", pack(&[CORNERED, &corridor(3)]));
    sandbox.run("analyze a.txt -o a.txt").code(2).stderr(contains("is an input"));
    sandbox.run("analyze a.txt --levels 3 -o a.csv").code(2).stderr(contains("no levels found"));
    assert!(!sandbox.path("a.csv").exists());
}
