//! Plots as inline SVG. `templates/chart.html` draws them, and the style sheet colours them.

mod frame;
mod listing;
mod stop;

use askama::Template;
use foldhash::HashMap;

pub(super) use self::listing::Listing;
use self::{
    frame::{Axis, Frame, LEFT, RIGHT, TOP, Tenths, WIDTH, round_step},
    stop::{Stop, share},
};
use crate::{
    compare::{Results, Side},
    units,
};

/// A figure with its caption and legend.
#[derive(Template)]
#[template(config = "src/render/askama.toml", path = "chart.html")]
pub(super) struct Chart {
    title: String,
    frame: Frame,
    plot: Plot,
    /// From left to right.
    stops: Vec<Stop>,
}

impl Chart {
    fn stops_in_json(&self) -> String {
        serde_json::to_string(&self.stops).unwrap_or_default()
    }
}

enum Plot {
    Lines(Vec<Line>),
    /// Points that are joined from left to right.
    Course(Vec<(Tenths, Tenths)>),
    Columns(Vec<Column>),
    Dots(Vec<(Mark, Vec<Dot>)>),
}

struct Line {
    name: String,
    class: String,
    /// Where the line rises, and to what height.
    steps: Vec<(f64, Tenths)>,
}

struct Column {
    left: Tenths,
    right: Tenths,
    top: Tenths,
}

struct Dot {
    x: f64,
    y: f64,
    /// Whether it stands for several levels.
    is_heap: bool,
}

/// A line of [`solved_over_time`].
pub(super) struct Series<'a> {
    pub name: String,
    /// Lines whose numbers differ look different, in colour and in dashes, up to 35 of them. `None` is a
    /// broad band behind the others.
    pub look: Option<usize>,
    /// The microseconds that each level took.
    pub times: Vec<u64>,
    /// The run whose rows a stop leads to, unless the page has a table of them.
    pub run: Option<(&'a str, &'a Results)>,
}

impl<'a> Series<'a> {
    /// The solutions of a run.
    pub fn of(name: &'a str, look: usize, run: &'a Results) -> Self {
        let times = run.sides().filter_map(|it| it.time_to_solve()).collect();
        Self { name: name.into(), look: Some(look), times, run: Some((name, run)) }
    }

    fn within(&self, time: u64) -> usize {
        self.times.partition_point(|&it| it <= time)
    }
}

/// How many levels each time limit would have solved, unless there are no times.
pub(super) fn solved_over_time(
    mut series: Vec<Series<'_>>,
    listing: &mut Listing,
) -> Option<Chart> {
    series.retain(|line| !line.times.is_empty());
    series.iter_mut().for_each(|line| line.times.sort_unstable());
    let times = || series.iter().flat_map(|line| &line.times).copied();
    // A solution that was given has taken no time, and has no place on a logarithmic axis.
    let (least, most) = (times().filter(|&it| it > 0).min().unwrap_or(1), times().max()?);
    let highest = series.iter().map(|line| line.times.len()).max().unwrap_or(0);
    let frame = Frame {
        across: Axis::logarithmic(least, most, "time per level", units::microseconds),
        up: Axis::linear(0, highest as u64, "levels solved"),
        height: 250.0,
    };
    // One step for each unit of width keeps the drawing small for any number of levels.
    let x = |time: u64| frame.x(time.max(least)).round();
    let line = |line: &Series| Line {
        name: line.name.clone(),
        class: line
            .look
            .map_or("line band".into(), |look| format!("line hue{} dash{}", look % 7, look % 5)),
        steps: (line.times.chunk_by(|&a, &b| x(a) == x(b)))
            .map(|step| (x(step[0]), Tenths(frame.y(line.within(step[step.len() - 1]) as u64))))
            .collect(),
    };
    let lines = series.iter().map(line).collect();

    let runs = series.iter().filter_map(|line| line.run);
    let mut rows = Vec::from_iter(runs.flat_map(|(name, run)| {
        run.sides().filter_map(move |it| Some((it.time_to_solve()?, name, it)))
    }));
    rows.sort_by_key(|row| row.0);
    let share = share(rows.len(), frame.across.round_values().count());
    let (mut stops, mut before, mut listed) = (Vec::new(), Vec::new(), 0);
    for (time, is_tick) in frame.across.round_values() {
        let counts = Vec::from_iter(series.iter().map(|line| line.within(time)));
        let parts = series
            .iter()
            .zip(&counts)
            .map(|(line, &count)| format!("{} {}", units::count(count), line.name));
        let say =
            format!("Within {}: {}", units::microseconds(time), Vec::from_iter(parts).join(", "));
        let (top, within) =
            (counts.iter().copied().max().unwrap_or(0), rows.partition_point(|row| row.0 <= time));
        let mut stop = Stop::new(
            frame.x(time),
            frame.y(top as u64),
            say,
            if rows.is_empty() { top } else { within },
        );
        (stop.tick, stop.idle) = (is_tick, !is_tick && counts == before);
        stop.filter = rows.is_empty().then(|| ("within", time.to_string()));
        let slowest = rows[listed..within].iter().rev().take(share);
        stop.levels = slowest.map(|&(_, run, side)| vec![listing.line(run, side)]).collect();
        (before, listed) = (counts, within);
        stops.push(stop);
    }
    Some(Chart { title: "Solved over time".into(), frame, plot: Plot::Lines(lines), stops })
}

/// A figure of each run in turn, unless none has it. `show` spells it.
pub(super) fn course(
    title: String,
    (label, show): (&str, fn(u64) -> String),
    runs: &[(&str, Option<u64>)],
) -> Option<Chart> {
    let most = runs.iter().filter_map(|run| run.1).max()?;
    let up = Axis::linear(0, most, label).shown_by(show);
    let frame =
        Frame { across: Axis::numbered(runs.len(), "run, in the order given"), up, height: 250.0 };
    let point = |(number, &(name, value)): (u64, &(&str, Option<u64>))| {
        let (x, y) = (frame.x(number), frame.y(value?));
        Some((
            (Tenths(x), Tenths(y)),
            Stop::new(x, y, format!("Run {number}, {name}: {}", show(value?)), 0),
        ))
    };
    let (points, stops) = (1..).zip(runs).filter_map(point).unzip();
    Some(Chart { title, frame, plot: Plot::Course(points), stops })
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
        let (left, right) = (frame.x(from), frame.x(to));
        let top = frame.y(levels).min(frame.bottom() - 1.0);
        let say = format!("{range} moves: {}", units::levels(levels));
        let mut stop = Stop::new(left.midpoint(right), top, say, levels as usize);
        stop.filter = Some(("moves", range.replace(" to ", "-")));
        (Column { left: Tenths(left + 0.5), right: Tenths(right - 0.5), top: Tenths(top) }, stop)
    };
    let filled = (first..=most / width).zip(bins).filter(|&(_, levels)| levels > 0);
    let (columns, stops) = filled.map(column).unzip();
    Some(Chart { title: "Solution lengths".into(), frame, plot: Plot::Columns(columns), stops })
}

/// Which runs solved a point of a [`scatter`] plot. Each has its own shape.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    /// Old and new.
    pub sides: [Side<'a>; 2],
    pub values: [u64; 2],
    pub mark: Mark,
}

/// Each level's old cost against its new one, unless there are no points.
pub(super) fn scatter(
    title: &'static str,
    show: fn(u64) -> String,
    points: &[Point],
    listing: &mut Listing,
) -> Option<Chart> {
    let values = || points.iter().flat_map(|point| point.values);
    let (least, most) = values().min().zip(values().max())?;
    let [across, up] = ["OLD", "NEW"].map(|label| Axis::logarithmic(least, most, label, show));
    let frame = Frame { across, up, height: 330.0 };
    // Points that would hide each other are drawn as one, which bounds the size of the drawing.
    let mut heaps = HashMap::<_, Vec<&Point>>::default();
    for point in points {
        let (x, y) = (frame.x(point.values[0]) as u32, frame.y(point.values[1]) as u32);
        heaps.entry((x / 3, y / 3)).or_default().push(point);
    }
    let mut heaps: Vec<_> = heaps.into_iter().collect();
    heaps.sort_unstable_by_key(|&(place, _)| place);
    let share = share(points.len(), heaps.len());
    let mut groups =
        Vec::from([Mark::Both, Mark::NewOnly, Mark::OldOnly].map(|it| (it, Vec::new())));
    let change = |point: &Point| format!("{} → {}", show(point.values[0]), show(point.values[1]));
    let name =
        |point: &Point| format!("{}: {}", units::place(point.sides[1].place()), change(point));
    let stop = |(_, heap): &(_, Vec<&Point>)| {
        let (x, y) = (frame.x(heap[0].values[0]), frame.y(heap[0].values[1]));
        for (mark, dots) in &mut groups {
            let count = heap.iter().filter(|point| point.mark == *mark).count();
            dots.extend((count > 0).then_some(Dot { x, y, is_heap: count > 1 }));
        }
        let say = match heap[..] {
            [only] => name(only),
            _ => format!("{}: about {}", units::levels(heap.len()), change(heap[0])),
        };
        let mut stop = Stop::new(x, y, say, heap.len());
        let lines = |&&Point { sides: [old, new], .. }: &&Point| {
            vec![listing.line("OLD", old), listing.line("NEW", new)]
        };
        stop.levels = heap.iter().take(share).map(lines).collect();
        stop
    };
    let stops = heaps.iter().map(stop).collect();
    groups.retain(|(_, dots)| !dots.is_empty());
    Some(Chart { title: title.into(), frame, plot: Plot::Dots(groups), stops })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_values_stay_drawable() {
        for values in [vec![0], vec![7, 7], vec![0, u64::MAX - 1], vec![u64::MAX - 1]] {
            let mut svg = lengths(&values).unwrap().to_string();
            let series = Series { name: "all".into(), look: None, times: values, run: None };
            svg += &solved_over_time(vec![series], &mut Listing::default()).unwrap().to_string();
            assert_eq!(svg.matches("</figure>").count(), 2);
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        }
    }
}
