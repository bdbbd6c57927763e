//! Each module uses only those above it in its table in `docs/architecture.md`.

use std::{fs, path::Path};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The first word of each path that follows `prefix`, those in braces included.
fn used_from<'a>(prefix: &str, source: &'a str) -> Vec<&'a str> {
    let mut starts = Vec::new();
    for (at, _) in source.match_indices(prefix) {
        if source[..at].ends_with("super::") {
            continue;
        }
        let (rest, mut depth) = (&source[at + prefix.len()..], 0);
        starts.push(rest);
        for (at, symbol) in rest.char_indices() {
            depth += i32::from(symbol == '{') - i32::from(symbol == '}');
            match (depth, symbol) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(rest[at + 1..].trim_start()),
                _ => {}
            }
        }
    }
    let ends_word = |symbol: char| !symbol.is_alphanumeric() && symbol != '_';
    starts.into_iter().filter_map(|start| start.split(ends_word).next()).collect()
}

/// The modules of the first table under `heading`, in order.
fn table(heading: &str) -> Vec<String> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let (_, section) = page.split_once(&format!("# {heading}\n")).unwrap();
    let rows = section.lines().take_while(|line| !line.starts_with("## "));
    rows.filter_map(|row| Some(row.strip_prefix("| `")?.split('`').next()?.into())).collect()
}

/// Checks the modules of `folder`, whose top file is `top`. Returns how many uses it has found.
/// `uses` gives the modules of that folder, or names at its top, that a file's code uses.
fn check(heading: &str, folder: &str, top: &str, uses: fn(&str) -> Vec<&str>) -> usize {
    let (layers, folder) = (table(heading), Path::new(ROOT).join(folder));
    let top = fs::read_to_string(folder.join(top)).unwrap();
    // A name at the top belongs to the module that it is taken from.
    let layer_of = |name: &str| {
        layers.iter().position(|layer| {
            let export = format!("pub use {layer}::");
            let lists = top.split(&export).skip(1).filter_map(|rest| rest.split(';').next());
            layer == name
                || lists.flat_map(|it| it.split(['{', ',', '}'])).any(|it| it.trim() == name)
        })
    };

    let mut count = 0;
    for entry in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&folder).unwrap();
        let module = path.iter().next().unwrap_or_default().to_string_lossy().replace(".rs", "");
        if path.extension().is_none_or(|it| it != "rs")
            || path.ends_with("tests.rs")
            || ["lib", "main", "mod", "tests"].contains(&&*module)
        {
            continue;
        }
        let own = layer_of(&module).unwrap_or_else(|| panic!("{module} is not in the table"));
        let source = fs::read_to_string(entry.path()).unwrap();
        let code: String = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
        // A module may have a part of its own with the name of another.
        let is_own = |statement: &str| {
            ["use self::", "use super::"].iter().any(|it| statement.starts_with(it))
        };
        let code_outward: String = code.split_inclusive(';').filter(|it| !is_own(it)).collect();
        for name in uses(&code_outward).into_iter().filter(|name| !name.is_empty()) {
            assert!(layer_of(name).is_some_and(|used| used <= own), "{path:?} uses {name}");
            count += 1;
        }
        // A path that climbs out of the module would go unchecked.
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        let outside_tests = code.split("#[cfg(test)]").next().unwrap();
        assert!(!outside_tests.contains(&"super::".repeat(depth)), "{path:?} climbs out");
    }
    count
}

#[test]
fn dependencies_go_one_way() {
    assert!(check("Architecture", "src", "lib.rs", |code| used_from("crate::", code)) > 100);
}

#[test]
fn dependencies_go_one_way_inside_the_search() {
    assert!(check("The solver", "src/search", "mod.rs", |code| used_from("search::", code)) > 100);
}

/// The table could be reordered, but this must hold whatever it says.
#[test]
fn no_proof_rests_on_an_engine_that_may_guess() {
    let layers = table("The solver");
    let place = |name: &str| layers.iter().position(|layer| layer == name).unwrap();
    assert!(["find", "improve", "schedule"].iter().all(|&room| place("proof") < place(room)));
}

/// A sceptic has to read only these two folders.
#[test]
fn the_checker_of_certificates_is_short_and_uses_only_the_puzzle() {
    assert_eq!(table("Architecture")[..2], ["puzzle", "certificate"]);
    let files = fs::read_dir(Path::new(ROOT).join("src/certificate")).unwrap();
    let sources = Vec::from_iter(files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()));
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("//");
    assert!(sources.iter().flat_map(|it| it.lines()).filter(is_code).count() < 1000);
}
