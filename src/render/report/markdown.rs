//! A run as Markdown.

use std::io::{self, Write};

use super::{
    Source,
    selection::Selection,
    summary::{self, Pack, Summary},
};
use crate::{
    render::document::{self, Block, Tone, numbers, words},
    run::{Record, Status},
    units::{self, or_empty},
};

const MOST_PACKS: usize = 50;

pub(super) fn write(
    source: &Source,
    summary: &Summary,
    selection: &Selection,
    records: &[Record],
    out: &mut dyn Write,
) -> io::Result<()> {
    let manifest = source.manifest.as_ref();
    let heading = |text: &str| Block::Heading(Tone::Plain, text.into());
    let mut blocks = vec![Block::Title(Tone::Plain, format!("Sokoban report: {}", source.name()))];
    blocks.extend(
        Some(summary.conditions(manifest)).filter(|text| !text.is_empty()).map(Block::Text),
    );
    blocks.extend(summary::unfinished(manifest).map(Block::Warning));
    let columns = [words("Figure"), numbers("Value"), words("Detail")];
    blocks.push(Block::table(&columns, summary.figures(manifest)));
    if summary.levels() > 0 {
        blocks.extend([heading("Statuses"), statuses(summary), heading("Packs"), packs(summary)]);
        blocks.push(heading("Levels"));
        blocks.extend(selection.statement.clone().map(Block::Text));
        blocks.push(levels(records));
    }
    document::write_markdown(&blocks, out)
}

fn statuses(summary: &Summary) -> Block {
    let rows = summary.counts.found().map(|(status, count)| {
        let share = units::share(count, summary.levels());
        [status.to_string(), units::count(count), share, summary::meaning(status).into()]
    });
    Block::table(&[words("Status"), numbers("Levels"), numbers("Share"), words("Meaning")], rows)
}

fn packs(summary: &Summary) -> Block {
    let statuses = || summary.counts.found().map(|(status, _)| status);
    let mut columns = vec![words("Pack"), numbers("Levels")];
    columns.extend(statuses().map(|status| numbers(status.name())));
    let (packs, others) = summary.packs(MOST_PACKS);
    let rows = packs.into_iter().chain(others).map(|Pack { name, counts }| {
        let each = statuses().map(|status| units::count(counts.of(status)));
        [name, units::count(counts.total())].into_iter().chain(each).collect::<Vec<_>>()
    });
    Block::table(&columns, rows)
}

fn levels(records: &[Record]) -> Block {
    let columns = [
        words("File"),
        numbers("Level"),
        words("Title"),
        words("Status"),
        numbers("Moves"),
        numbers("Pushes"),
        numbers("At least"),
        numbers("Time"),
        words("Solution or message"),
    ];
    let rows = records.iter().map(|record| {
        // A proven solution is its own bound.
        let bound = record.lower_bound.filter(|_| record.status != Status::Optimal);
        let [level, moves, pushes, bound] = [record.level, record.moves, record.pushes, bound]
            .map(|n| or_empty(n, |n| n.to_string()));
        let (file, title, status) =
            (record.file.clone(), record.title.clone(), record.status.to_string());
        let outcome = format!("{} {}", record.solution, record.message).trim().to_owned();
        [
            file,
            level,
            title,
            status,
            moves,
            pushes,
            bound,
            or_empty(record.time, units::duration),
            outcome,
        ]
    });
    Block::table(&columns, rows)
}
