//! A run as one page. The summary is plain HTML; scripts draw the table and the player from JSON.

use std::io::{self, Write};

use askama::Template;
use serde::Serialize;

use super::{
    Source,
    export::Line,
    selection::Selection,
    summary::{self, Brief, Counts, Pack, Summary},
};
use crate::{
    Level,
    analysis::{Analysis, pack::Analyzed},
    format::notes::Notes,
    input::boards::Board,
    render::{
        chart::{self, Chart, Listing, Series},
        document::{Block, HtmlBlocks},
        findings,
        page::{self, Cards},
    },
    run::{Manifest, Record, Status},
    units,
};

const STYLE: &str = include_str!("../assets/report.css");
const SCRIPT: &str = concat!(
    include_str!("../assets/common.js"),
    include_str!("../assets/plot.js"),
    include_str!("../assets/board.js"),
    include_str!("../assets/player.js"),
    include_str!("../assets/search.js"),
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
    /// If so: each file of several levels, and the number of its last.
    files: Vec<(&'a str, u64)>,
    /// Whether the table has the columns of an analysis.
    has_findings: bool,
    rows: Vec<Row<'a>>,
}

/// A bar of statuses and the counts for each pack.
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
    /// The cells of the boxes that are part of the wall, or out of reach.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fixed: Vec<usize>,
    #[serde(flatten)]
    findings: Option<Findings>,
}

/// What an analysis adds to a [`Row`].
#[derive(Serialize)]
struct Findings {
    difficulty: Option<f64>,
    solutions: Option<f64>,
    /// How many boxes and cells the level can do without.
    useless: Option<usize>,
    shortcut: Option<&'static str>,
    /// All of it, as the terminal shows it.
    findings: String,
}

impl<'a> Row<'a> {
    fn new(record: &'a Record, board: Option<&Board>, summary: &Summary) -> Self {
        let tiles = board.iter().flat_map(|board| board.level.tiles()).enumerate();
        Self {
            line: Line::new(record, board),
            pack: summary.pack_of(&record.file),
            fixed: tiles.filter(|(_, it)| it.has_box() && !it.is_inside()).map(|it| it.0).collect(),
            findings: None,
        }
    }
}

impl<'a> Page<'a> {
    fn new(
        name: String,
        (summary, manifest): (&'a Summary, Option<&Manifest>),
        selection: &'a Selection,
        rows: Vec<Row<'a>>,
    ) -> Self {
        let (packs, others) = summary.packs(MOST_PACKS);
        Self {
            name,
            conditions: summary.conditions(manifest),
            warnings: HtmlBlocks(Vec::new()),
            cards: Cards(summary.figures(manifest)),
            packs: Packs { packs, others, totals: summary.counts },
            charts: charts(summary),
            selection: selection.statement.as_deref(),
            files: summary.last_levels().filter(|_| selection.statement.is_some()).collect(),
            has_findings: false,
            rows,
        }
    }
}

pub(super) fn write(
    source: &mut Source,
    summary: &Summary,
    selection: &Selection,
    records: &[Record],
    out: &mut dyn Write,
) -> io::Result<()> {
    // Finding the boards comes first, since it notes the gaps.
    let rows =
        records.iter().map(|it| Row::new(it, source.boards.find(it).as_ref(), summary)).collect();
    let manifest = source.manifest.as_ref();
    let warnings = summary::unfinished(manifest).into_iter().chain(source.gaps().warnings());
    let warnings = HtmlBlocks(warnings.map(Block::Warning).collect());
    Page { warnings, ..Page::new(source.name(), (summary, manifest), selection, rows) }
        .write_into(out)
}

/// The page of an analysis, which has its columns. Above `most` levels, it lists a selection.
pub fn write_analysis(
    name: &str,
    levels: &[Analyzed],
    most: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut summary = Summary::default();
    levels.iter().for_each(|it| summary.add(&it.record));
    let selection = Selection::of(&summary, most);
    let listed = levels.iter().zip(&selection.chosen).filter(|it| *it.1);
    let rows = listed.map(|(Analyzed { record, found }, _)| {
        let board = found.as_ref().map(|(level, found)| Board {
            level: level.clone(),
            solution: found.solution().cloned(),
            notes: Notes::default(),
            stored: Vec::new(),
        });
        let findings = found.as_ref().map(|(level, found)| Findings::of(level, found));
        Row { findings, ..Row::new(record, board.as_ref(), &summary) }
    });
    let mut page = Page::new(name.into(), (&summary, None), &selection, rows.collect());
    // Its times are not those of finding a solution.
    page.charts = Vec::from_iter(lengths(&summary));
    Page { has_findings: true, ..page }.write_into(out)
}

impl Findings {
    fn of(level: &Level, found: &Analysis) -> Self {
        let marks = findings::marks(found);
        let sentences = findings::sentences(found)
            .into_iter()
            .map(|(subject, text)| format!("{subject}: {text}"));
        let legend = marks.iter().map(|it| format!("{}  {}", it.symbol, it.meaning));
        let lines =
            sentences.chain([String::new()]).chain(findings::marked(level, &marks)).chain(legend);
        let useless =
            || Some(found.spare_floor.as_ref()?.len() + found.spare_pairs.as_ref()?.len());
        Self {
            difficulty: found.difficulty,
            solutions: found.solutions.as_ref().and_then(|it| it.to_string().parse().ok()),
            useless: useless(),
            shortcut: found.shortcut.as_ref().and_then(|it| Some(it.as_ref()?.kind.name())),
            findings: Vec::from_iter(lines).join("\n"),
        }
    }
}

fn lengths(summary: &Summary) -> Option<Chart> {
    chart::lengths(&Vec::from_iter(summary.rows.iter().filter_map(|row| row.moves)))
}

fn charts(summary: &Summary) -> Vec<Chart> {
    let line = |name, look, time: fn(&Brief) -> Option<u64>| Series {
        name: String::from(name),
        look: Some(look),
        times: summary.rows.iter().filter_map(time).collect(),
        run: None,
    };
    let mut lines = vec![line("solved", 0, |row| row.to_solve)];
    let to_prove = |row: &Brief| row.microseconds.filter(|_| row.status == Status::Optimal);
    if summary.counts.of(Status::Optimal) > 0 {
        lines.push(line("optimal", 1, to_prove));
    }
    lengths(summary)
        .into_iter()
        .chain(chart::solved_over_time(lines, &mut Listing::default()))
        .collect()
}

/// What the page calls a status. There, "solved" is any level with a solution. `common.js` has the same.
fn word(status: Status) -> &'static str {
    if status == Status::Solved { "unproven" } else { status.name() }
}

/// `12 optimal, 1 timeout`.
fn in_words(counts: &Counts) -> String {
    let parts =
        counts.found().map(|(status, count)| format!("{} {}", units::count(count), word(status)));
    parts.collect::<Vec<_>>().join(", ")
}

/// The levels of a pack, and those that are solved, proven best and unsolvable.
fn figures(counts: &Counts) -> [String; 4] {
    let proofs = [Status::Optimal, Status::Unsolvable].map(|status| counts.of(status));
    [counts.total(), counts.solved(), proofs[0], proofs[1]].map(units::count)
}
