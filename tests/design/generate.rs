use sokobatch::{Level, Objective, Options, Verdict, format::parse, solve};

use super::*;

fn levels(text: &str) -> Vec<Level> {
    parse(text).unwrap().into_iter().map(|it| it.level.unwrap()).collect()
}

fn best(level: &Level, objective: Objective) -> Option<(usize, usize)> {
    let mut options = Options::default();
    options.objective = objective;
    match solve(level, &options).verdict {
        Verdict::Optimal(best) => Some((best.moves(), best.pushes())),
        Verdict::Unsolvable(_) => None,
        other => panic!("{other:?}"),
    }
}

fn count(sandbox: &Sandbox, collect: &str) -> usize {
    levels(&stdout(&sandbox.run(&format!("collect {collect} -o -")).code(0))).len()
}

#[test]
fn the_levels_fit_the_request_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let request =
        "generate --size 9x7 --boxes 2 --moves 20-24 --pushes 6-8 --difficulty 3- --count 300 -t 0";
    sandbox.run(&format!("{request} --seed 1 -j1 -o a.sok")).code(0);
    sandbox.run(&format!("{request} --seed 1 -j3 -o b.sok")).code(0);
    assert_eq!(sandbox.read("a.sok"), sandbox.read("b.sok"));
    assert_eq!(count(&sandbox, "a.sok --only optimal"), 300);
    sandbox.run("verify a.sok --prove").code(0);
    sandbox.run("analyze a.sok -o a.csv").code(0);
    for (level, row) in levels(&sandbox.read("a.sok")).iter().zip(sandbox.rows("a.csv")) {
        let figure = |name: &str| row[name].parse::<f64>().unwrap();
        assert_eq!((level.width(), level.height(), level.boxes()), (9, 7, 2));
        assert!(
            (20.0..=24.0).contains(&figure("moves"))
                && (6.0..=8.0).contains(&figure("fewest_pushes"))
        );
        assert!(figure("difficulty") >= 3.0 && row["shortcut"] == "none");
    }
}

#[test]
fn no_level_is_a_twin_of_an_excluded_one() {
    let (sandbox, request) = (Sandbox::new(), "generate --size 6x5 --boxes 1 --count 15 -t 0");
    sandbox.run(&format!("{request} -o a.sok")).code(0);
    sandbox.run(&format!("{request} --exclude a.sok -o b.jsonl")).code(0);
    assert_eq!(count(&sandbox, "a.sok b.jsonl"), 30);
    sandbox
        .run(&format!("{request} --exclude a.sok -o a.sok"))
        .code(2)
        .stderr(contains("is an input"));
    sandbox.write("none.txt", "words");
    sandbox.run(&format!("{request} --exclude none.txt")).code(2);
}

#[test]
fn a_pack_gives_the_size_the_boxes_and_the_walls() {
    let sandbox = Sandbox::new();
    sandbox.write("open.xsb", "########\n#@     #\n# $$   #\n#   .. #\n#      #\n########\n");
    for level in levels(&stdout(&sandbox.run("generate --like open.xsb -t 0").code(0))) {
        assert_eq!((level.width(), level.height(), level.boxes()), (8, 6, 2));
        assert!(level.tiles().iter().filter(|it| it.is_inside()).count() >= 21);
    }
}

#[test]
fn more_time_keeps_harder_levels() {
    let sandbox = Sandbox::new();
    let rated = |more: &str| -> Vec<f64> {
        let text = stdout(
            &sandbox
                .run(&format!("generate --size 7x7 --boxes 2 --count 3 -f jsonl {more}"))
                .code(0),
        );
        let figure =
            |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["difficulty"].as_f64();
        text.lines().map(|it| figure(it).unwrap()).collect()
    };
    let (first, kept) = (rated("--difficulty 0- -t 0"), rated("--total-time 3"));
    assert!(kept.iter().sum::<f64>() > first.iter().sum(), "{first:?}, {kept:?}");
}

#[test]
fn a_contest_has_the_cases_that_wrong_programs_get_wrong() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --contest --unsolvable 20% --count 15 --size 8x8 -t 0 -o tests").code(0);
    sandbox.run("verify tests --answers tests --contest").code(0).stderr(contains("15 right"));
    sandbox.run("analyze tests -o a.csv").code(0);
    let mut kinds = std::collections::BTreeMap::<_, usize>::new();
    for row in sandbox.rows("a.csv") {
        let (text, kind) =
            (sandbox.read(format!("tests/{}", row["file"])), row["file"][3..].to_owned());
        let level = &levels(&text)[0];
        match &*kind {
            "detour.in" => {
                assert!(best(level, Objective::PushesMoves) > best(level, Objective::MovesPushes))
            }
            "leaves-goal.in" => {
                let walled = text
                    .match_indices('*')
                    .map(|(at, _)| format!("{}#{}", &text[..at], &text[at + 1..]));
                assert!(
                    walled.into_iter().any(|it| best(&levels(&it)[0], Objective::Moves).is_none())
                );
            }
            "unsolvable.in" => assert!(row["message"].starts_with("no sequence of pushes")),
            _ => assert_eq!(row["status"], "optimal"),
        }
        *kinds.entry(kind).or_default() += 1;
    }
    assert_eq!(Vec::from_iter(kinds.into_values()), [4, 4, 4, 3]);
    sandbox.run("generate --contest -o tests").code(2).stderr(contains("is not empty"));
}

#[test]
fn a_request_that_cannot_be_met_ends_with_what_was_found_and_why() {
    let sandbox = Sandbox::new();
    sandbox
        .run("generate --size 5x3 --boxes 1 --count 2 -t 1 -o a.sok")
        .code(1)
        .stderr(contains("made 1 of 2 levels"));
    assert_eq!(levels(&sandbox.read("a.sok")).len(), 1);
    sandbox
        .run("generate --size 5x5 --boxes 1 --moves 90- -t 1 -o a.sok")
        .code(1)
        .stderr(contains("the closest of"));
    assert_eq!(levels(&sandbox.read("a.sok")).len(), 1);
    for (request, why) in [
        ("--size 4x4", "no room"),
        ("--size 99999999999x99999999999", "over the limit"),
        ("--boxes 0", "needs a box"),
        ("--moves -5 --pushes 6", "every push is a move"),
        ("--count 1G", "over the limit"),
    ] {
        sandbox.run(&format!("generate {request}")).code(2).stderr(contains(why));
    }
}
