//! The mark of each run on each test.

use std::io::{self, Write};

use super::points;
use crate::{
    compare::Side,
    format::text::guard_formula,
    rank::Ranking,
    render::document::{Block, Cell, Tone, numbers, words},
    run::Status,
    units,
};

/// How the messages of `bench` start, and the mark for each.
const FAULTS: [(&str, &str); 7] = [
    ("wrong answer", "wrong"),
    ("wrong format", "format"),
    ("crash", "crash"),
    ("too much output", "format"),
    ("empty reply", "no_answer"),
    ("no answer", "no_answer"),
    ("unconfirmed", "undecided"),
];

fn mark(side: Option<Side>) -> &'static str {
    let Some(side) = side else { return "missing" };
    let fault = FAULTS.iter().find(|(start, _)| side.message().starts_with(start));
    match side.status {
        _ if side.is_right() => "right",
        _ if side.is_too_long => "too_long",
        _ if side.falsehood.is_some() => "wrong",
        status @ (Status::Error | Status::Timeout) => fault.map_or(status.name(), |fault| fault.1),
        status => status.name(),
    }
}

/// The name of each test. A file of one level needs no number.
fn tests(ranking: &Ranking) -> impl Iterator<Item = String> {
    let packs = foldhash::HashSet::from_iter(
        ranking.tests.iter().filter(|it| it.0.level() > Some(1)).map(|it| it.0.file()),
    );
    ranking.tests.iter().map(move |(side, _)| {
        units::place((side.file(), side.level().filter(|_| packs.contains(side.file()))))
    })
}

/// A row for each run, and a column for each test.
pub fn write_grid(ranking: &Ranking, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let tests = tests(ranking).map(|name| guard_formula(&name).into_owned());
    table.write_record(
        ["run", "rank", "points", "right"].map(String::from).into_iter().chain(tests),
    )?;
    for run in &ranking.runs {
        let total = &run.score.total;
        let figures = [
            guard_formula(&run.name).into(),
            run.rank.to_string(),
            points(total.points),
            total.right.to_string(),
        ];
        table.write_record(
            figures.iter().map(String::as_str).chain(run.rows.iter().map(|&side| mark(side))),
        )?;
    }
    table.flush()
}

/// The grid for a page. Of more than a fifth of `rows` tests, it has those that some run has not got right.
pub(super) fn section(ranking: &Ranking, rows: usize) -> Vec<Block> {
    let (most, names) = (rows / 5, Vec::from_iter(tests(ranking)));
    let is_missed = |&test: &usize| ranking.runs.iter().any(|run| mark(run.rows[test]) != "right");
    let listed = Vec::from_iter(
        (0..names.len()).filter(|test| names.len() <= most || is_missed(test)).take(most),
    );
    if listed.is_empty() {
        return Vec::new();
    }
    let heading = |&test: &usize| match ranking.has_points {
        true => words(&format!("{} ({})", names[test], points(ranking.tests[test].1))),
        false => words(&names[test]),
    };
    let score = numbers(if ranking.has_points { "Points" } else { "Right" });
    let columns =
        Vec::from_iter([words("Run"), score].into_iter().chain(listed.iter().map(heading)));
    let lines = ranking.runs.iter().map(|run| {
        let cell = |&test: &usize| match mark(run.rows[test]) {
            "right" => Cell::new("right", Some(Tone::Good)),
            other => Cell::new(other.replace('_', " "), Some(Tone::Bad)),
        };
        Vec::from_iter(
            [run.name.clone().into(), points(run.score.total.points).into()]
                .into_iter()
                .chain(listed.iter().map(cell)),
        )
    });
    let mut blocks = vec![
        Block::Heading(Tone::Plain, "Each run on each test".into()),
        Block::table(&columns, lines),
    ];
    if listed.len() < names.len() {
        let (listed, all) = (units::count(listed.len()), units::count(names.len()));
        blocks.push(Block::Text(format!(
            "These are {listed} of {all} tests, each missed by some run; --all lists every one."
        )));
    }
    blocks
}
