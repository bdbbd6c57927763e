//! What other programs must be able to read in a collection.

use crate::{common::*, entries};

fn two_packs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", format!("Title: Ann's\nAuthor: Ann\n\n{ONE_PUSH}\n{}", corridor(2)));
    let rows = String::from_iter(DETOUR.lines().map(|row| format!("<L>{row}</L>")));
    let slc = format!(
        "<SokobanLevels><Title>Bo's</Title><Description>Hard \u{ffff}ones</Description>\
         <LevelCollection Copyright='Bo'><Level Id='Detour'>{rows}</Level></LevelCollection></SokobanLevels>"
    );
    sandbox.write("b.slc", slc);
    sandbox
}

/// The lines that JSoko takes for this key: any that have it, outside a pair of `::`.
fn taken(text: &str, key: &str) -> Vec<String> {
    let open = text.lines().filter(|line| !line.starts_with("::"));
    open.filter_map(|line| Some(line.split_once(key)?.1.into())).collect()
}

#[test]
fn each_level_has_its_own_title_and_author() {
    let sandbox = two_packs();
    sandbox.run("collect a.xsb b.slc -o all.sok").code(0);
    let text = sandbox.read("all.sok");
    assert_eq!(taken(&text, "Author: "), ["Ann", "Ann", "Bo"]);
    assert_eq!(taken(&text, "Title: "), ["a.xsb level 1", "a.xsb level 2", "Detour"]);
    // A real title takes the place of one that stood in.
    sandbox.write("c.xsb", format!("Hall\n{ONE_PUSH}"));
    sandbox.run("collect all.sok c.xsb -o all.sok").code(0);
    assert_eq!(entries(&sandbox, "all.sok")[0].title, "Hall");
    sandbox.run("collect a.xsb --plain -o plain.sok").code(0);
    assert!(entries(&sandbox, "plain.sok").iter().map(|it| &it.title).eq(["1", "2"]));
}

#[test]
fn slc_has_what_its_schema_requires() {
    let sandbox = two_packs();
    sandbox.write("c.xsb", CORNERED);
    for (sources, title, credits) in [
        ("a.xsb", "Ann's", &["Ann"][..]),
        ("b.slc", "Bo's", &["Bo"]),
        ("c.xsb", "Collected levels", &[""]),
        ("a.xsb b.slc", "Collected levels", &["", "Ann", "Ann", "Bo"]),
    ] {
        sandbox.run(&format!("collect {sources} -o all.slc")).code(0);
        let text = sandbox.read("all.slc");
        let head = format!("<SokobanLevels>\n  <Title>{title}</Title>\n  <Description>");
        assert!(text.contains(&head) && !text.contains('\u{ffff}'), "{text}");
        assert!(!text.contains("Description:"), "{text}");
        let given = text.split(" Copyright=\"").skip(1).map(|it| it.split('"').next().unwrap());
        assert_eq!(Vec::from_iter(given), credits);
    }
}

#[test]
fn notes_stay_with_their_moves() {
    let sandbox = Sandbox::new();
    let moves = "\nSolution\nrR\nSolver: Bo\nDate: 2020-02-03\n\nSnapshot\nrlrlrlrlr\nPlayer: Cy\n";
    sandbox.write("a.sok", format!("{}Title: Hall\nAuthor: Ann\n{moves}", corridor(2)));
    sandbox.write("b.sok", format!("{}Title: Hall\nRating: 3\n", corridor(2)));
    sandbox.run("collect a.sok b.sok -o all.sok").code(0);
    let text = sandbox.read("all.sok");
    let (level, rest) = text.split_once("\nSolution 2/1\nrR\n").unwrap();
    assert!(level.contains("Rating: 3") && !level.contains("Bo"), "{text}");
    let wanted = "Solver: Bo\nDate: 2020-02-03\n\nSnapshot\nrlrlrlrlr\nPlayer: Cy";
    assert!(rest.trim_end().ends_with(wanted), "{text}");
    sandbox.run("collect all.sok -o again.sok").code(0);
    assert_eq!(sandbox.read("again.sok"), text);
}
