//! A run as one page. The summary is plain HTML; scripts draw the table and the player from JSON.

use std::io::{self, Write};

use askama::Template;
use serde::Serialize;

use super::{
    Source,
    export::Line,
    selection::Selection,
    summary::{self, Counts, Pack, Summary},
};
use crate::{
    render::{
        chart::{self, Chart, Series},
        document::{Block, HtmlBlocks},
        page::{self, Cards},
    },
    run::{Record, Status},
    units,
};

const STYLE: &str = include_str!("../assets/report.css");
const SCRIPT: &str = concat!(
    include_str!("../assets/common.js"),
    include_str!("../assets/board.js"),
    include_str!("../assets/player.js"),
    include_str!("../assets/table.js"),
    include_str!("../assets/main.js"),
);
const MOST_PACKS: usize = 250;

#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "report.html")]
struct Page<'a> {
    name: String,
    conditions: String,
    warnings: HtmlBlocks,
    cards: Cards,
    packs: Packs,
    charts: Vec<Chart>,
    /// Which levels the table lists, unless it lists all.
    selection: Option<&'a str>,
    rows: Vec<Row<'a>>,
}

/// A bar of statuses for each pack.
#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "packs.html")]
struct Packs {
    packs: Vec<Pack>,
    others: Option<Pack>,
    totals: Counts,
}

/// `Row` in `common.js`.
#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    line: Line<'a>,
    pack: String,
}

pub(super) fn write(
    source: &mut Source,
    summary: &Summary,
    selection: &Selection,
    records: &[Record],
    out: &mut dyn Write,
) -> io::Result<()> {
    let rows = records.iter().map(|record| Row {
        line: Line::new(record, source.boards.find(record).as_ref()),
        pack: summary.pack_of(&record.file),
    });
    // Finding the boards comes first, since it notes the gaps.
    let rows = rows.collect();
    let manifest = source.manifest.as_ref();
    let warnings = summary::unfinished(manifest).into_iter().chain(source.gaps().warnings());
    let (packs, others) = summary.packs(MOST_PACKS);
    let page = Page {
        name: source.name(),
        conditions: summary.conditions(manifest),
        warnings: HtmlBlocks(warnings.map(Block::Warning).collect()),
        cards: Cards(summary.figures(manifest)),
        packs: Packs { packs, others, totals: summary.counts },
        charts: charts(summary),
        selection: selection.statement.as_deref(),
        rows,
    };
    page.write_into(out)
}

fn charts(summary: &Summary) -> Vec<Chart> {
    let moves: Vec<_> = summary.rows.iter().filter_map(|row| row.moves).collect();
    let line = |name, dashed, wanted: fn(Status) -> bool| {
        let rows = summary.rows.iter().filter(|row| wanted(row.status));
        Series { name, dashed, times: rows.filter_map(|row| row.microseconds).collect() }
    };
    let mut lines = vec![line("with a solution", false, Status::has_solution)];
    if summary.counts.of(Status::Solved) > 0 && summary.counts.of(Status::Optimal) > 0 {
        lines.push(line("proven optimal", true, |status| status == Status::Optimal));
    }
    chart::lengths(&moves).into_iter().chain(chart::solved_over_time(lines)).collect()
}

/// `12 optimal, 1 timeout`.
fn in_words(counts: &Counts) -> String {
    let parts = counts.found().map(|(status, count)| format!("{} {status}", units::count(count)));
    parts.collect::<Vec<_>>().join(", ")
}
