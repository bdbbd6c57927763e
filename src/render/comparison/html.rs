//! A comparison as a page with plots. It needs no script.

use std::io::{self, Write};

use super::{class_section, cost_section, found, opening, tally, title, verdict};
use crate::{
    compare::{Change, Comparison, Metric, Results},
    render::{
        chart::{self, Mark, Point, Series},
        document::{self, Block},
        page,
    },
    units,
};

/// One self-contained page: the verdict, the regressions, the plots, and then the rest.
pub fn write_html(comparison: &Comparison, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let sections = |regressions: bool| -> Vec<Block> {
        let classes = found(comparison).filter(|class| class.is_regression() == regressions);
        classes.flat_map(|class| class_section(comparison, class, rows)).collect()
    };
    page::write(out, &verdict(comparison), "", |out| {
        document::write_html(&[title(comparison), Block::Text(tally(comparison))], out)?;
        document::write_html(&opening(comparison), out)?;
        page::write_cards(out, &cards(comparison))?;
        document::write_html(&sections(true), out)?;
        write_plots(comparison, out)?;
        document::write_html(&sections(false), out)?;
        document::write_html(&cost_section(comparison), out)
    })
}

fn cards(comparison: &Comparison) -> Vec<[String; 3]> {
    let [before, after] = [comparison.old, comparison.new].map(|run| units::count(run.solved()));
    let mut cards = vec![["Solved".into(), after, format!("{before} in OLD")]];
    for (cost, label) in comparison.costs.iter().zip(["Nodes", "Time", "Memory"]) {
        let remark = format!("geometric mean of {}", units::levels(cost.levels));
        cards.extend(cost.mean_ratio().map(|ratio| [label.into(), units::ratio(ratio), remark]));
    }
    cards
}

fn write_plots(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let points = |metric| -> Vec<Point> {
        comparison.levels().filter_map(|change| point(&change, metric)).collect()
    };
    let series = |name, dashed, run: &Results| {
        let solved = run.sides().filter(|side| side.status.has_solution());
        Series { name, dashed, times: solved.filter_map(|side| side.cost(Metric::Time)).collect() }
    };
    writeln!(out, "<div class=\"plots\">")?;
    chart::scatter(out, "Nodes, old against new", units::short_count, &points(Metric::Nodes))?;
    chart::scatter(out, "Time, old against new", units::microseconds, &points(Metric::Time))?;
    let lines = vec![series("OLD", true, comparison.old), series("NEW", false, comparison.new)];
    chart::solved_over_time(out, lines)?;
    // Another solver's report may give nothing but lengths.
    if !(comparison.old.measures(Metric::Nodes) && comparison.new.measures(Metric::Nodes)) {
        let lengths = comparison.levels().filter_map(|change| {
            let (old, new) = change.both_solved()?;
            Some(Point {
                place: new.place(),
                values: [old.moves()?, new.moves()?],
                mark: Mark::Both,
            })
        });
        let lengths: Vec<_> = lengths.collect();
        chart::scatter(out, "Moves, old against new", units::short_count, &lengths)?;
    }
    writeln!(out, "</div>")
}

fn point<'a>(change: &Change<'a>, metric: Metric) -> Option<Point<'a>> {
    let (old, new) = change.both()?;
    let mark = match (old.status.has_solution(), new.status.has_solution()) {
        (true, true) => Mark::Both,
        (true, false) => Mark::OldOnly,
        (false, true) => Mark::NewOnly,
        (false, false) => return None,
    };
    Some(Point { place: new.place(), values: [old.cost(metric)?, new.cost(metric)?], mark })
}
