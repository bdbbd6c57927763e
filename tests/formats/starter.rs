//! The collection in `levels/`.

use std::fs;

use sokobatch::{Options, Verdict, format::parse, solve};

fn files(folder: &str) -> impl Iterator<Item = (String, String)> {
    fs::read_dir(format!("{}/levels/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap().map(|entry| {
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    })
}

#[test]
fn the_solver_finds_the_optima_that_the_generator_states() {
    let mut checked = 0;
    for (_, text) in files("packs") {
        let stated = text.lines().filter_map(|line| line.strip_prefix("Fewest moves: "));
        for (entry, moves) in parse(&text).unwrap().into_iter().zip(stated) {
            let verdict = solve(&entry.level.unwrap(), &Options::default()).verdict;
            let Verdict::Optimal(solution) = verdict else { panic!("{}", entry.title) };
            assert_eq!(solution.moves().to_string(), moves, "{}", entry.title);
            checked += 1;
        }
    }
    assert_eq!(checked, 260);
}

#[test]
fn judge_inputs_are_unsolvable_where_their_names_say_so() {
    for (name, text) in files("judge") {
        let level = crate::only(text).level.unwrap();
        assert!(level.width().max(level.height()) <= 15 && level.boxes() <= 3, "{name}");
        let unsolvable =
            matches!(solve(&level, &Options::default()).verdict, Verdict::Unsolvable(_));
        assert_eq!(unsolvable, name.contains("unsolvable"), "{name}");
    }
}
