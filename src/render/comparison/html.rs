//! A comparison as a page with plots. Its script only leads from those to their levels.

use std::io::{self, Write};

use askama::Template;

use super::{class_section, costs, found, opening, tally, title, verdict};
use crate::{
    compare::{Change, Comparison, Metric, Side},
    render::{
        chart::{self, Listing, Mark, Point, Series},
        document::{Block, HtmlBlocks},
        page::{self, Cards, Plots},
    },
    units,
};

#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "comparison.html")]
struct Page {
    verdict: String,
    opening: HtmlBlocks,
    cards: Cards,
    regressions: HtmlBlocks,
    plots: Plots,
    rest: HtmlBlocks,
}

/// One self-contained page: the verdict, the regressions, the costs, the plots, and then the rest.
pub fn write_html(comparison: &Comparison, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let sections = |regressions: bool| -> Vec<Block> {
        let classes = found(comparison).filter(|class| class.is_regression() == regressions);
        classes.flat_map(|class| class_section(comparison, class, rows)).collect()
    };
    let headline = [title(comparison), Block::Text(tally(comparison))];
    let page = Page {
        verdict: verdict(comparison),
        opening: HtmlBlocks(headline.into_iter().chain(opening(comparison)).collect()),
        cards: Cards(cards(comparison)),
        regressions: HtmlBlocks(
            sections(true).into_iter().chain(costs::summary(comparison)).collect(),
        ),
        plots: plots(comparison),
        rest: HtmlBlocks(
            sections(false).into_iter().chain(costs::lists(comparison, rows)).collect(),
        ),
    };
    page.write_into(out)
}

fn cards(comparison: &Comparison) -> Vec<[String; 3]> {
    let [before, after] = [comparison.old, comparison.new].map(|run| units::count(run.solved()));
    let mut cards = vec![["Solved".into(), after, format!("{before} in OLD")]];
    for (cost, label) in comparison.costs.iter().zip(["Nodes", "Time", "Memory", "CPU time"]) {
        cards.extend(cost.mean.map(|ratio| {
            let interval = units::or_empty(costs::interval(ratio), |it| format!(": {it}"));
            [
                label.into(),
                units::ratio(ratio.value),
                format!("geometric mean of {}{interval}", units::levels(cost.levels)),
            ]
        }));
    }
    cards
}

fn plots(comparison: &Comparison) -> Plots {
    let mut listing = Listing::default();
    let mut scatter = |title, show, values: &dyn Fn([Side; 2]) -> Option<[u64; 2]>| {
        let points =
            Vec::from_iter(comparison.levels().filter_map(|change| point(&change, values)));
        chart::scatter(title, show, &points, &mut listing)
    };
    let mut charts = vec![
        scatter("Nodes, old against new", units::short_count, &|sides| cost(Metric::Nodes, sides)),
        scatter("Time, old against new", units::microseconds, &|sides| cost(Metric::Time, sides)),
    ];
    // Another solver's report may give nothing but lengths.
    if !(comparison.old.measures(Metric::Nodes) && comparison.new.measures(Metric::Nodes)) {
        charts.push(scatter("Moves, old against new", units::short_count, &|[old, new]| {
            Some([old.moves()?, new.moves()?])
        }));
    }
    let lines = [("OLD", 1, comparison.old), ("NEW", 0, comparison.new)];
    let lines = lines.map(|(run, look, results)| Series {
        name: format!("in {run}"),
        ..Series::of(run, look, results)
    });
    charts.insert(2, chart::solved_over_time(lines.into(), &mut listing));
    Plots { charts: charts.into_iter().flatten().collect(), listing }
}

/// As in the table of costs; but a run that gave up has its place too.
fn cost(metric: Metric, [old, new]: [Side; 2]) -> Option<[u64; 2]> {
    if old.status.has_solution() && new.status.has_solution() {
        return metric.of([old, new]);
    }
    Some([old.cost(metric)?, new.cost(metric)?])
}

fn point<'a>(
    change: &Change<'a>,
    values: &dyn Fn([Side; 2]) -> Option<[u64; 2]>,
) -> Option<Point<'a>> {
    let (old, new) = change.both()?;
    let mark = match (old.status.has_solution(), new.status.has_solution()) {
        (true, true) => Mark::Both,
        (true, false) => Mark::OldOnly,
        (false, true) => Mark::NewOnly,
        (false, false) => return None,
    };
    Some(Point { sides: [old, new], values: values([old, new])?, mark })
}
