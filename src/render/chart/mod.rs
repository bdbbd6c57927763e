//! Plots as inline SVG. `templates/chart.html` draws them, and the style sheet colours them.

mod frame;

use askama::Template;
use foldhash::HashSet;

use self::frame::{Axis, Frame, LEFT, RIGHT, TOP, Tenths, WIDTH, round_step};
use crate::units;

/// A figure with its caption and legend.
#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "chart.html")]
pub(super) struct Chart {
    title: &'static str,
    frame: Frame,
    plot: Plot,
}

enum Plot {
    Lines(Vec<Line>),
    Columns(Vec<Column>),
    Dots(Vec<(Mark, Vec<Dot>)>),
}

struct Line {
    name: &'static str,
    class: &'static str,
    /// Where the line rises, and to what height.
    steps: Vec<(f64, Tenths)>,
}

struct Column {
    left: Tenths,
    right: Tenths,
    top: Tenths,
    tip: String,
}

struct Dot {
    x: f64,
    y: f64,
    tip: String,
}

/// A line of [`solved_over_time`].
pub(super) struct Series {
    pub name: &'static str,
    pub dashed: bool,
    /// The microseconds that each level took.
    pub times: Vec<u64>,
}

/// How many levels each time limit would have solved, unless there are no times.
pub(super) fn solved_over_time(mut series: Vec<Series>) -> Option<Chart> {
    series.retain(|line| !line.times.is_empty());
    series.iter_mut().for_each(|line| line.times.sort_unstable());
    let ends = || series.iter().flat_map(|line| [line.times[0], line.times[line.times.len() - 1]]);
    let (least, most) = ends().min().zip(ends().max())?;
    let highest = series.iter().map(|line| line.times.len()).max().unwrap_or(0);
    let frame = Frame {
        across: Axis::logarithmic(least, most, "time per level", units::microseconds),
        up: Axis::linear(0, highest as u64, "levels solved"),
        height: 250.0,
    };
    let line = |Series { name, dashed, times }| {
        // One step for each unit of width keeps the drawing small for any number of levels.
        let (mut steps, mut solved) = (Vec::new(), 0);
        while let Some(&time) = times.get(solved) {
            let x = frame.x(time).round();
            solved += times[solved..].partition_point(|&time| frame.x(time).round() <= x);
            steps.push((x, Tenths(frame.y(solved as u64))));
        }
        Line { name, class: if dashed { "line dashed" } else { "line" }, steps }
    };
    let plot = Plot::Lines(series.into_iter().map(line).collect());
    Some(Chart { title: "Solved over time", frame, plot })
}

/// A histogram of solution lengths, unless there are none.
pub(super) fn lengths(moves: &[u64]) -> Option<Chart> {
    let (&least, &most) = moves.iter().min().zip(moves.iter().max())?;
    let width = round_step(most - least, 40);
    let first = least / width;
    let mut bins = vec![0; (most / width - first) as usize + 1];
    moves.iter().for_each(|length| bins[(length / width - first) as usize] += 1);
    let frame = Frame {
        across: Axis::linear(first * width, (most / width * width).saturating_add(width), "moves"),
        up: Axis::linear(0, bins.iter().copied().max().unwrap_or(0), "levels"),
        height: 250.0,
    };
    let column = |(bin, levels): (u64, u64)| {
        let (from, to) = (bin * width, (bin * width).saturating_add(width));
        let range = if width == 1 { from.to_string() } else { format!("{from} to {}", to - 1) };
        Column {
            left: Tenths(frame.x(from) + 0.5),
            right: Tenths(frame.x(to) - 0.5),
            top: Tenths(frame.y(levels).min(frame.bottom() - 1.0)),
            tip: format!("{range} moves: {}", units::levels(levels as usize)),
        }
    };
    let filled = (first..=most / width).zip(bins).filter(|&(_, levels)| levels > 0);
    let plot = Plot::Columns(filled.map(column).collect());
    Some(Chart { title: "Solution lengths", frame, plot })
}

/// Which runs solved a point of a [`scatter`] plot. Each has its own shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    Both,
    OldOnly,
    NewOnly,
}

impl Mark {
    fn class(self) -> &'static str {
        ["both", "old-only", "new-only"][self as usize]
    }

    fn meaning(self) -> &'static str {
        ["solved in both", "only in OLD", "only in NEW"][self as usize]
    }

    /// A path around the point.
    fn shape(self) -> &'static str {
        match self {
            Self::Both => "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
            Self::OldOnly => "m0-5l5 9h-10z",
            Self::NewOnly => "m-4-4h8v8h-8z",
        }
    }
}

/// A level in a [`scatter`] plot.
pub(super) struct Point<'a> {
    pub place: (&'a str, Option<u64>),
    /// Old and new.
    pub values: [u64; 2],
    pub mark: Mark,
}

/// Each level's old cost against its new one, unless there are no points.
pub(super) fn scatter(
    title: &'static str,
    show: fn(u64) -> String,
    points: &[Point],
) -> Option<Chart> {
    let values = || points.iter().flat_map(|point| point.values);
    let (least, most) = values().min().zip(values().max())?;
    let [across, up] = ["OLD", "NEW"].map(|label| Axis::logarithmic(least, most, label, show));
    let frame = Frame { across, up, height: 330.0 };
    // A point that another would hide is left out, which bounds the size of the drawing.
    let mut taken = HashSet::default();
    let mut dot = |&Point { place, values: [old, new], mark }: &Point| {
        let (x, y) = (frame.x(old), frame.y(new));
        taken.insert((mark, x as u32 / 3, y as u32 / 3)).then(|| Dot {
            x,
            y,
            tip: format!("{}: {} → {}", units::place(place), show(old), show(new)),
        })
    };
    let mut groups = Vec::new();
    for mark in [Mark::Both, Mark::NewOnly, Mark::OldOnly] {
        let dots: Vec<_> =
            points.iter().filter(|it| it.mark == mark).filter_map(&mut dot).collect();
        groups.extend((!dots.is_empty()).then_some((mark, dots)));
    }
    Some(Chart { title, frame, plot: Plot::Dots(groups) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_values_stay_drawable() {
        for values in [vec![0], vec![7, 7], vec![0, u64::MAX - 1], vec![u64::MAX - 1]] {
            let mut svg = lengths(&values).unwrap().to_string();
            let series = Series { name: "all", dashed: false, times: values };
            svg += &solved_over_time(vec![series]).unwrap().to_string();
            assert_eq!(svg.matches("</figure>").count(), 2);
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        }
    }
}
