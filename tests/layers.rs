//! Each module uses only those above it in the table of `docs/architecture.md`.

use std::{fs, path::Path};

/// The first word of each path that starts with `crate::`, those in braces included.
fn used_from_crate(source: &str) -> Vec<&str> {
    let mut starts = Vec::new();
    for (at, prefix) in source.match_indices("crate::") {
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

#[test]
fn dependencies_go_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().take_while(|line| !line.starts_with("## "));
    let layers: Vec<_> =
        rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    let library = fs::read_to_string(root.join("src/lib.rs")).unwrap();
    // A name at the top of the crate belongs to the module that `lib.rs` takes it from.
    let layer_of = |name: &str| {
        layers.iter().position(|&layer| {
            let export = library.split_once(&format!("pub use {layer}::"));
            let names = export.and_then(|(_, rest)| rest.split(';').next()).unwrap_or_default();
            layer == name || names.split(['{', ',', '}']).any(|it| it.trim() == name)
        })
    };

    let mut uses = 0;
    for entry in walkdir::WalkDir::new(root.join("src")).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(root.join("src")).unwrap();
        let module = path.iter().next().unwrap_or_default().to_string_lossy().replace(".rs", "");
        if path.extension().is_none_or(|it| it != "rs") || ["lib", "main"].contains(&&*module) {
            continue;
        }
        let own = layer_of(&module).unwrap_or_else(|| panic!("{module} is not in the table"));
        let source = fs::read_to_string(entry.path()).unwrap();
        let code: String = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
        for name in used_from_crate(&code).into_iter().filter(|name| !name.is_empty()) {
            assert!(layer_of(name).is_some_and(|used| used <= own), "{path:?} uses {name}");
            uses += 1;
        }
    }
    assert!(uses > 100, "the search for uses finds too few");
}
