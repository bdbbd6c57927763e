//! A ranking of runs, in each output format. `rows` is the most levels in one list.

mod data;
mod grid;

use std::io::{self, Write};

use askama::Template;

pub use self::{
    data::{write_csv, write_json},
    grid::write_grid,
};
use super::{
    chart::{self, Listing, Series},
    document::{self, Block, Cell, HtmlBlocks, Tone, and_more, level_columns, numbers, words},
    page::{self, Plots},
};
use crate::{
    compare::Side,
    rank::{Entrant, Ranking, Score, TIME_LIMITS, Tally},
    units::{self, or_empty},
};

const TOGETHER: &str = "All together";
const MEANINGS: &str = "Solved: it has a solution. Optimal: that is proven best. Only: no other run solves it. \
    Right: it has a solution that is not too long, or is proven unsolvable. Runs that differ only in time share a rank.";

/// Tables for a terminal, with colours if `styled`.
pub fn write_table(
    ranking: &Ranking,
    rows: usize,
    styled: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let blocks: Vec<_> = opening(ranking, rows).into_iter().chain(details(ranking, rows)).collect();
    document::write_text(&blocks, styled, out)
}

/// The same tables in Markdown.
pub fn write_markdown(ranking: &Ranking, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let blocks: Vec<_> = opening(ranking, rows).into_iter().chain(details(ranking, rows)).collect();
    document::write_markdown(&blocks, out)
}

#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "ranking.html")]
struct Page {
    title: String,
    table: HtmlBlocks,
    plots: Plots,
    rest: HtmlBlocks,
}

/// One self-contained page, with the mark of each run on each test, and plots.
pub fn write_html(ranking: &Ranking, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut table = opening(ranking, rows);
    let ranks = table.iter().position(|block| matches!(block, Block::Table(_)));
    table.insert(ranks.map_or(0, |at| at + 1), Block::Text(MEANINGS.into()));
    let mut rest = details(ranking, rows);
    if ranking.is_marking() { &mut table } else { &mut rest }.extend(grid::section(ranking, rows));
    let page = Page {
        title: title(ranking),
        table: HtmlBlocks(table),
        plots: plots(ranking),
        rest: HtmlBlocks(rest),
    };
    page.write_into(out)
}

fn plots(ranking: &Ranking) -> Plots {
    let (mut charts, mut listing) = (Vec::new(), Listing::default());
    if ranking.is_history {
        let mut course = |title: String, axis, figure: &dyn Fn(&Entrant) -> Option<u64>| {
            let runs = Vec::from_iter(ranking.runs.iter().map(|run| (&*run.name, figure(run))));
            charts.extend(chart::course(title, axis, &runs));
        };
        let common = format!("on the {} that all solve", units::levels(ranking.common));
        course("Right answers, run by run".into(), ("levels", units::count), &|run| {
            Some(run.score.total.right as u64)
        });
        course(format!("Time {common}"), ("time", units::microseconds), &|run| {
            run.costs[1].filter(|&it| it > 0)
        });
        course(format!("Nodes {common}"), ("nodes", units::short_count), &|run| {
            run.costs[0].filter(|&it| it > 0)
        });
    }
    let runs = ranking.runs.iter().enumerate();
    let mut lines: Vec<_> = runs.map(|(at, run)| Series::of(&run.name, at, run.results)).collect();
    if lines.len() > 1 {
        lines.push(Series {
            name: "all together".into(),
            look: None,
            times: ranking.quickest.clone(),
            run: None,
        });
    }
    charts.extend(chart::solved_over_time(lines, &mut listing));
    Plots { charts, listing }
}

/// `2.5`, from thousandths of a point.
fn points(thousandths: u64) -> String {
    (thousandths as f64 / 1e3).to_string()
}

fn title(ranking: &Ranking) -> String {
    let runs = units::counted(ranking.runs.len(), ("run", "runs"));
    format!("{runs} on {}", units::levels(ranking.together.total.levels))
}

/// Each run, and then all together if there are several.
fn scores<'a>(ranking: &'a Ranking) -> impl Iterator<Item = (&'a str, &'a Score)> {
    let together = (ranking.runs.len() > 1).then_some((TOGETHER, &ranking.together));
    ranking.runs.iter().map(|run| (&*run.name, &run.score)).chain(together)
}

fn opening(ranking: &Ranking, rows: usize) -> Vec<Block> {
    let mut blocks = vec![Block::Title(Tone::Plain, title(ranking))];
    blocks.extend(ranking.warnings.iter().cloned().map(Block::Warning));

    let within = TIME_LIMITS.map(|seconds| format!("In {seconds} s"));
    let counts =
        ["Points", "Right", "Too long", "Solved", "Optimal", "Unsolvable", "Errors", "Only"]
            .into_iter();
    let figures =
        counts.chain(within.iter().map(String::as_str)).chain(["Nodes", "Time"]).map(numbers);
    // In a history, the first column is that of the plots' axis.
    let names = match ranking.is_history {
        true => [numbers("No.").naming(), words("Run").naming(), numbers("Rank")],
        false => [numbers("Rank").naming(), words("Run").naming(), numbers("")],
    };
    let (is_marking, has_a_winner) =
        (ranking.is_marking(), ranking.runs.iter().any(|run| run.rank > 1));
    let cells = |(at, (name, score)): (usize, (&str, &Score))| {
        let (tally, run) = (&score.total, ranking.runs.get(at));
        let rank = or_empty(run.filter(|_| ranking.runs.len() > 1), |run| run.rank.to_string());
        let names = match ranking.is_history {
            true => [or_empty(run, |_| (at + 1).to_string()), name.into(), rank],
            false => [rank, name.into(), String::new()],
        };
        let best = (has_a_winner && run.is_some_and(|run| run.rank == 1)).then_some(Tone::Plain);
        let unless_none = |count| if count > 0 { units::count(count) } else { String::new() };
        let mut cells = vec![
            or_empty(ranking.has_points.then_some(tally.points), points),
            or_empty(is_marking.then_some(tally.right), units::count),
            unless_none(tally.too_long),
            units::count(tally.solved),
        ];
        cells.extend([tally.optimal, tally.unsolvable, tally.errors, tally.only].map(unless_none));
        cells.extend(tally.within().map(|count| or_empty(count, units::count)));
        let costs = run
            .filter(|_| ranking.is_history && ranking.common > 0)
            .map_or([None; 2], |run| run.costs);
        cells.extend([or_empty(costs[0], units::count), or_empty(costs[1], units::microseconds)]);
        let [first, others @ ..] = names;
        Vec::from_iter(
            [Cell::new(first, best)]
                .into_iter()
                .chain(others.into_iter().chain(cells).map(Cell::from)),
        )
    };
    blocks.push(Block::table(
        &Vec::from_iter(names.into_iter().chain(figures)),
        scores(ranking).enumerate().map(cells),
    ));
    if ranking.is_history && ranking.common > 0 {
        blocks.push(Block::Text(format!(
            "Nodes and time are sums over the {} that all runs solve.",
            units::levels(ranking.common)
        )));
    }

    if !ranking.is_consistent() {
        let count =
            units::counted(ranking.contradictions.len(), ("contradiction", "contradictions"));
        blocks.push(Block::Heading(Tone::Bad, count));
        let found = ranking.contradictions.iter().map(|(side, why)| (*side, why.clone()));
        blocks.extend(list("Why", found, rows));
    }
    blocks
}

fn details(ranking: &Ranking, rows: usize) -> Vec<Block> {
    let heading = |text: &str| Block::Heading(Tone::Plain, text.into());
    let mut blocks = Vec::new();
    if ranking.together.total.lengths.iter().any(|lengths| lengths.mean_ratio().is_some()) {
        let columns = ["Best in moves", "Moves over best", "Best in pushes", "Pushes over best"];
        let columns: Vec<_> = [words("Run")].into_iter().chain(columns.map(numbers)).collect();
        let cells = |(name, score): (&str, &Score)| -> Vec<_> {
            let figures = score.total.lengths.iter().flat_map(|lengths| {
                let both = |ratio| [units::count(lengths.best), format!("{ratio:.3}")];
                lengths.mean_ratio().map(both).unwrap_or_default()
            });
            [name.to_owned()].into_iter().chain(figures).collect()
        };
        blocks.push(heading("Lengths against the best known"));
        blocks.push(Block::table(&columns, scores(ranking).map(cells)));
    }

    if ranking.together.packs.len() > 1 {
        let runs = scores(ranking).map(|(name, _)| numbers(name));
        let columns: Vec<_> = [words("Pack"), numbers("Levels")].into_iter().chain(runs).collect();
        let figure = |tally: &Tally| if ranking.is_marking() { tally.right } else { tally.solved };
        let cells = |(pack, all): (&String, &Tally)| {
            let of = |score: &Score| score.packs.get(pack).filter(|it| it.levels > 0).map(figure);
            let counts = Vec::from_iter(ranking.runs.iter().map(|run| of(&run.score)));
            let best = counts
                .iter()
                .max()
                .filter(|&best| counts.iter().any(|it| it != best) && *best > Some(0));
            let cell = |count: &Option<usize>| {
                Cell::new(
                    or_empty(*count, units::count),
                    (Some(count) == best).then_some(Tone::Plain),
                )
            };
            let together = (counts.len() > 1).then(|| units::count(figure(all)).into());
            Vec::from_iter(
                [pack.clone().into(), units::count(all.levels).into()]
                    .into_iter()
                    .chain(counts.iter().map(cell))
                    .chain(together),
            )
        };
        let (packs, most) = (&ranking.together.packs, rows.saturating_mul(5));
        blocks.push(heading(if ranking.is_marking() { "Right by pack" } else { "Solved by pack" }));
        blocks.push(Block::table(&columns, packs.iter().take(most).map(cells)));
        blocks.extend((packs.len() > most).then(|| and_more(packs.len() - most)));
    }

    for run in ranking.runs.iter().filter(|run| !run.only.is_empty()) {
        blocks.push(heading(&format!(
            "Only {} solves {}",
            run.name,
            units::levels(run.only.len())
        )));
        let time = |side: &Side| or_empty(side.time_to_solve(), units::microseconds);
        blocks.extend(list("Time", run.only.iter().map(|side| (*side, time(side))), rows));
    }

    let commands = ranking.runs.iter().filter_map(|run| {
        Some([run.name.clone(), run.results.manifest.as_ref()?.settings.command()?.into()])
    });
    let commands: Vec<_> = commands.collect();
    if !commands.is_empty() {
        blocks.extend([
            heading("Programs"),
            Block::table(&[words("Run"), words("Command")], commands),
        ]);
    }
    blocks
}

/// A table of levels, each with a remark under `heading`.
fn list<'a>(
    heading: &str,
    levels: impl ExactSizeIterator<Item = (Side<'a>, String)>,
    rows: usize,
) -> Vec<Block> {
    let more = (levels.len() > rows).then(|| and_more(levels.len() - rows));
    let columns = [&level_columns()[..], &[words(heading)]].concat();
    let cells = |(side, remark)| -> Vec<_> {
        super::comparison::naming(side).into_iter().chain([remark]).collect()
    };
    [Block::table(&columns, levels.take(rows).map(cells))].into_iter().chain(more).collect()
}
