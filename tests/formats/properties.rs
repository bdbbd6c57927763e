//! Seeded random files.

use fastrand::Rng;
use sokobatch::{
    Level,
    format::{Reader, parse, parse_answer, write_judge, write_sok},
};

use crate::{collection, element, utf16};

/// A walled board with a ragged outline, and sometimes decoration.
fn random_level(rng: &mut Rng) -> Level {
    let (height, width) = (rng.usize(1..8), rng.usize(3..14));
    let mut cells: Vec<u8> = (0..height * width).map(|_| b"   #*"[rng.usize(..5)]).collect();
    cells[..3].copy_from_slice([b"@$.", b"+$ ", b"@  "][rng.usize(..3)]);
    rng.shuffle(&mut cells);
    let wall = "#".repeat(width);
    let mut rows = vec![format!(" {wall}")];
    rows.extend(cells.chunks(width).map(|row| format!("#{}#", String::from_utf8_lossy(row))));
    rows.push(format!("#{wall}"));
    if rng.bool() {
        rows.extend(["", " * *"].map(String::from));
    }
    Level::from_rows(&rows).unwrap()
}

fn run_lengths(row: &str, rng: &mut Rng) -> String {
    let runs = row.as_bytes().chunk_by(|a, b| a == b);
    runs.map(|run| match (run.len(), char::from(run[0]), rng.u8(..3)) {
        (1, symbol, _) => symbol.to_string(),
        (count, symbol, 0) => format!("{count}({symbol})"),
        (count, symbol, 1) if count % 2 == 0 => format!("{}(2{symbol})", count / 2),
        (count, symbol, _) => format!("{count}{symbol}"),
    })
    .collect()
}

fn random_xsb(level: &Level, rng: &mut Rng) -> String {
    let mut text = level.to_string().replace(' ', [" ", "-", "_"][rng.usize(..3)]);
    if rng.bool() {
        text = text.replace('@', "p").replace('+', "P").replace('$', "b").replace('*', "B");
    }
    if rng.bool() {
        let rows: Vec<_> = text.lines().map(|row| run_lengths(row, rng)).collect();
        text = rows.join(["\n", "|", "|\n"][rng.usize(..3)]);
    }
    let margin = ["", "", "> ", ">> ", "\t"][rng.usize(..5)];
    text.lines().map(|line| format!("{margin}{line}\n")).collect()
}

/// Levels, and a file that holds them in some spelling and encoding.
fn random_file(rng: &mut Rng) -> (Vec<Level>, Vec<u8>) {
    const GAPS: [&str; 6] = [
        "\n",
        "Title: Café\n",
        "\n; 2\n\n",
        "Solution\n2(rU)\nld\n\n",
        "Comment:\n###\n#@#\n###\nComment-End:\n",
        "\n#########\n# Hello #\n#########\n\n",
    ];
    let levels: Vec<_> = (0..rng.usize(1..4)).map(|_| random_level(rng)).collect();
    let each = levels.iter();
    let text: String = match rng.u8(..6) {
        0 if levels.len() == 1 => write_judge(&levels[0]),
        1 => collection(&each.map(|level| element("é", &level.to_string())).collect::<String>()),
        2 => each.map(|level| write_sok(level, "é", &[], None)).collect(),
        _ => each.map(|level| random_xsb(level, rng) + GAPS[rng.usize(..6)]).collect(),
    };
    let text = text.replace('\n', ["\n", "\r\n", "\r", " \n"][rng.usize(..4)]);
    let bytes = match rng.u8(..6) {
        0 => utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        1 => encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        2 => format!("\u{feff}{}\x1a", text.replace(' ', "\u{a0}")).into(),
        _ => text.into(),
    };
    (levels, bytes)
}

#[test]
fn any_spelling_reads_back_with_the_same_fingerprint() {
    for seed in 0..10_000 {
        let (levels, bytes) = random_file(&mut Rng::with_seed(seed));
        let read = parse(&bytes).unwrap_or_default().into_iter();
        let read: Vec<_> = read.map(|entry| entry.level.map(|level| level.fingerprint())).collect();
        let wanted: Vec<_> = levels.iter().map(|level| Ok(level.fingerprint())).collect();
        assert_eq!(read, wanted, "seed {seed}:\n{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_stray_character_anywhere_makes_one_invalid_level_that_names_it() {
    for seed in 0..10_000 {
        let mut rng = Rng::with_seed(seed);
        let level = random_level(&mut rng).to_string().replace("-\n * *\n", "");
        let (at, stray) = (rng.usize(..level.len()), rng.choice(b"Zxo%!?=").copied().unwrap());
        let mut bytes = level.into_bytes();
        if b"\n@+".contains(&bytes[at]) {
            continue;
        }
        bytes[at] = stray;
        let faults = parse(&bytes).unwrap_or_default().into_iter().map(|entry| entry.level.err());
        let named = |fault: &str| fault.contains(&format!("{:?}", char::from(stray)));
        let named: Vec<_> =
            faults.map(|fault| fault.is_some_and(|it| named(&it.to_string()))).collect();
        assert_eq!(named, [true], "seed {seed}:\n{}", String::from_utf8_lossy(&bytes));
    }
}

/// Reads everything, and checks what a reader promises for any input.
fn survives(bytes: &[u8]) {
    let items: Vec<_> = Reader::new(bytes).collect();
    let entries: Vec<_> = items.iter().map_while(|item| item.as_ref().ok()).collect();
    assert!(!items.is_empty() && entries.len() + 1 >= items.len(), "{}", bytes.escape_ascii());
    for (number, entry) in (1..).zip(entries) {
        assert_eq!(entry.number, number);
        entry.solutions.iter().for_each(|solution| drop(solution.directions()));
        if let Ok(level) = &entry.level {
            let again = crate::only(write_sok(level, &entry.title, &[], None)).level;
            assert_eq!(again.unwrap().fingerprint(), level.fingerprint(), "{level}");
        }
    }
    drop(parse_answer(bytes));
}

#[test]
fn arbitrary_bytes_are_survived() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..10_000 {
        let length = rng.usize(..200);
        survives(&(0..length).map(|_| rng.u8(..)).collect::<Vec<_>>());
        let symbols = b"####  \n\n\r@$.*+-|()29pBx>\t:<";
        survives(&(0..length).map(|_| symbols[rng.usize(..symbols.len())]).collect::<Vec<_>>());
    }
}

#[test]
fn mutated_files_are_survived() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..20_000 {
        let (_, mut bytes) = random_file(&mut rng);
        for _ in 0..rng.usize(1..4) {
            let (at, other) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
            match rng.u8(..5) {
                0 => bytes[at] = rng.u8(..),
                1 => bytes.swap(at, other),
                2 => bytes.insert(at, bytes[other]),
                3 => bytes.truncate(at + 1),
                _ => bytes.extend_from_within(at.min(other)..at.max(other)),
            }
        }
        survives(&bytes);
    }
}
