//! A run as one page. The summary is plain HTML; scripts draw the table and the player from JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::{
    Source,
    export::Line,
    selection::Selection,
    summary::{self, Counts, Pack, Summary},
};
use crate::{
    render::{
        chart::{self, Series},
        document::{self, Block},
        escape::{markup, script_json},
        page,
    },
    run::{Record, Status},
    units,
};

const TEMPLATE: &str = include_str!("../assets/report.html");
const STYLE: &str = include_str!("../assets/report.css");
const SCRIPT: &str = concat!(
    include_str!("../assets/common.js"),
    include_str!("../assets/board.js"),
    include_str!("../assets/player.js"),
    include_str!("../assets/table.js"),
    include_str!("../assets/main.js"),
);
const MOST_PACKS: usize = 250;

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
    let data = script_json(&serde_json::to_string(&rows.collect::<Vec<_>>())?);
    let (name, manifest) = (source.name(), source.manifest.as_ref());
    let warnings = summary::unfinished(manifest).into_iter().chain(source.gaps().warnings());
    let warnings: Vec<_> = warnings.map(Block::Warning).collect();
    page::write(out, &format!("{name}: Sokoban report"), STYLE, |out| {
        page::fill(out, TEMPLATE, |out, slot| match slot {
            "name" => write!(out, "{}", markup(&name)),
            "conditions" => write!(out, "{}", markup(&summary.conditions(manifest))),
            "warnings" => document::write_html(&warnings, out),
            "cards" => page::write_cards(out, &summary.figures(manifest)),
            "plots" => write_packs(summary, out).and_then(|()| write_plots(summary, out)),
            "selection" => match &selection.statement {
                Some(text) => {
                    write!(out, "<p class=\"notice\" id=\"selection\">{}</p>", markup(text))
                }
                None => Ok(()),
            },
            "data" => out.write_all(data.as_bytes()),
            _ => write!(out, "<script type=\"module\">\n{SCRIPT}</script>"),
        })
    })
}

fn write_plots(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let moves: Vec<_> = summary.rows.iter().filter_map(|row| row.moves).collect();
    chart::lengths(out, &moves)?;
    let line = |name, dashed, wanted: fn(Status) -> bool| {
        let rows = summary.rows.iter().filter(|row| wanted(row.status));
        Series { name, dashed, times: rows.filter_map(|row| row.microseconds).collect() }
    };
    let mut lines = vec![line("with a solution", false, Status::has_solution)];
    if summary.counts.of(Status::Solved) > 0 && summary.counts.of(Status::Optimal) > 0 {
        lines.push(line("proven optimal", true, |status| status == Status::Optimal));
    }
    chart::solved_over_time(out, lines)
}

fn write_packs(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "<figure class=\"panel\"><figcaption>Status by pack</figcaption><ul class=\"packs\">"
    )?;
    let (packs, others) = summary.packs(MOST_PACKS);
    for Pack { name, counts } in &packs {
        let name = markup(name);
        let button = format!(
            "<button type=\"button\" data-pack=\"{name}\" title=\"{name}\">{name}</button>"
        );
        write_bar(&button, counts, out)?;
    }
    if let Some(Pack { name, counts }) = &others {
        write_bar(&format!("<span>{name}</span>"), counts, out)?;
    }
    write!(out, "</ul><ul class=\"legend\">")?;
    for (status, count) in summary.counts.found() {
        let (meaning, count) = (summary::meaning(status), units::count(count));
        write!(
            out,
            "<li title=\"{meaning}\"><i class=\"swatch {status}\"></i>{status} <b>{count}</b></li>"
        )?;
    }
    writeln!(out, "</ul></figure>")
}

fn write_bar(label: &str, counts: &Counts, out: &mut dyn Write) -> io::Result<()> {
    let parts = counts.found().map(|(status, count)| format!("{} {status}", units::count(count)));
    let words = parts.collect::<Vec<_>>().join(", ");
    write!(
        out,
        "<li>{label}<span class=\"bar\" role=\"img\" aria-label=\"{words}\" title=\"{words}\">"
    )?;
    for (status, count) in counts.found() {
        write!(out, "<i class=\"{status}\" style=\"flex-grow:{count}\"></i>")?;
    }
    let [answered, total] = [counts.answered(), counts.total()].map(units::count);
    writeln!(out, "</span><span class=\"number\" title=\"answered\">{answered}/{total}</span></li>")
}
