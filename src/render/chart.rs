//! Plots as inline SVG. The page's style sheet gives them their colours.

use std::io::{self, Write};

use foldhash::HashSet;

use super::escape::markup;
use crate::units;

const WIDTH: f64 = 400.0;
const LEFT: f64 = 68.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 10.0;
/// The room for ticks and a label under the plot.
const FOOT: f64 = 42.0;

#[derive(Clone)]
struct Axis {
    /// Never fewer than two. The first and the last are its ends.
    ticks: Vec<u64>,
    logarithmic: bool,
    label: String,
    show: fn(u64) -> String,
}

impl Axis {
    fn linear(least: u64, most: u64, label: &str) -> Self {
        let step = round_step(most - least, 5);
        let (first, last) = (least / step, most.div_ceil(step));
        let ticks = (first..=last.max(first.saturating_add(1)))
            .map(|tick| tick.saturating_mul(step))
            .collect();
        Self { ticks, logarithmic: false, label: label.into(), show: units::short_count }
    }

    fn logarithmic(least: u64, most: u64, label: &str, show: fn(u64) -> String) -> Self {
        let first = least.max(1).ilog10();
        let ticks = (first..=most.max(1).ilog10() + 1).map(|power| 10u64.saturating_pow(power));
        Self { ticks: ticks.collect(), logarithmic: true, label: label.into(), show }
    }

    /// Each tick with its label. Where they would collide, some are empty.
    fn labelled(&self) -> impl Iterator<Item = (u64, String)> {
        let stride = self.ticks.len().div_ceil(if self.logarithmic { 6 } else { 7 });
        let label =
            move |at, tick| if at % stride == 0 { (self.show)(tick) } else { String::new() };
        self.ticks.iter().enumerate().map(move |(at, &tick)| (tick, label(at, tick)))
    }

    /// From 0 at the first tick to 1 at the last.
    fn fraction(&self, value: u64) -> f64 {
        let scale = |v: u64| if self.logarithmic { (v.max(1) as f64).ln() } else { v as f64 };
        let (first, last) = (scale(self.ticks[0]), scale(self.ticks[self.ticks.len() - 1]));
        (scale(value) - first) / (last - first).max(f64::EPSILON)
    }
}

/// The least of 1, 2, 5, 10, 20, ... that covers `span` in at most `steps` steps.
fn round_step(span: u64, steps: u64) -> u64 {
    let round = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    round.into_iter().find(|&step| span.div_ceil(step) <= steps).unwrap_or(u64::MAX)
}

struct Frame {
    across: Axis,
    up: Axis,
    height: f64,
}

impl Frame {
    fn x(&self, value: u64) -> f64 {
        LEFT + self.across.fraction(value) * (RIGHT - LEFT)
    }

    fn y(&self, value: u64) -> f64 {
        TOP + (1.0 - self.up.fraction(value)) * (self.height - FOOT - TOP)
    }

    /// Opens a figure, and draws its grid and labels.
    fn begin(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        let Self { across, up, height } = self;
        let bottom = height - FOOT;
        writeln!(
            out,
            "<figure class=\"panel\"><figcaption>{title}</figcaption>\
             <svg class=\"plot\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
             aria-label=\"{title}: {} against {}\">",
            up.label, across.label
        )?;
        for (tick, text) in up.labelled() {
            let y = self.y(tick);
            writeln!(out, "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>")?;
            let x = LEFT - 6.0;
            writeln!(out, "<text class=\"end\" x=\"{x}\" y=\"{y:.1}\" dy=\"4\">{text}</text>")?;
        }
        for (tick, text) in across.labelled() {
            let x = self.x(tick);
            writeln!(out, "<path class=\"grid\" d=\"M{x:.1} {TOP}V{bottom}\"/>")?;
            writeln!(out, "<text x=\"{x:.1}\" y=\"{bottom}\" dy=\"17\">{text}</text>")?;
        }
        let (x, y) = ((LEFT + RIGHT) / 2.0, (TOP + bottom) / 2.0);
        writeln!(out, "<text x=\"{x}\" y=\"{height}\" dy=\"-5\">{}</text>", across.label)?;
        writeln!(out, "<text transform=\"translate(11 {y})rotate(-90)\">{}</text>", up.label)
    }
}

/// Closes a figure. Each entry of the legend is a small drawing around 0, 0 and what it means.
fn end(out: &mut dyn Write, legend: &[(String, &str)]) -> io::Result<()> {
    write!(out, "</svg><ul class=\"legend\">")?;
    for (drawing, meaning) in legend {
        let key = "<svg viewBox=\"-12 -6 24 12\" aria-hidden=\"true\">";
        write!(out, "<li>{key}{drawing}</svg>{meaning}</li>")?;
    }
    writeln!(out, "</ul></figure>")
}

/// A line of [`solved_over_time`].
pub(super) struct Series {
    pub name: &'static str,
    pub dashed: bool,
    /// The microseconds that each level took.
    pub times: Vec<u64>,
}

/// How many levels each time limit would have solved. Writes nothing if there are no times.
pub(super) fn solved_over_time(out: &mut dyn Write, mut series: Vec<Series>) -> io::Result<()> {
    series.retain(|line| !line.times.is_empty());
    series.iter_mut().for_each(|line| line.times.sort_unstable());
    let ends = || series.iter().flat_map(|line| [line.times[0], line.times[line.times.len() - 1]]);
    let (Some(least), Some(most)) = (ends().min(), ends().max()) else { return Ok(()) };
    let highest = series.iter().map(|line| line.times.len()).max().unwrap_or(0);
    let frame = Frame {
        across: Axis::logarithmic(least, most, "time per level", units::microseconds),
        up: Axis::linear(0, highest as u64, "levels solved"),
        height: 250.0,
    };
    frame.begin(out, "Solved over time")?;
    let mut legend = Vec::new();
    for line in &series {
        let class = if line.dashed { "line dashed" } else { "line" };
        write!(out, "<path class=\"{class}\" d=\"M{LEFT} {:.1}", frame.y(0))?;
        // One step for each unit of width keeps the drawing small for any number of levels.
        let mut solved = 0;
        while let Some(&time) = line.times.get(solved) {
            let x = frame.x(time).round();
            solved += line.times[solved..].partition_point(|&time| frame.x(time).round() <= x);
            write!(out, "H{x}V{:.1}", frame.y(solved as u64))?;
        }
        writeln!(out, "H{RIGHT}\"/>")?;
        legend.push((format!("<path class=\"{class}\" d=\"M-12 0H12\"/>"), line.name));
    }
    end(out, &legend)
}

/// A histogram of solution lengths. Writes nothing if there are none.
pub(super) fn lengths(out: &mut dyn Write, moves: &[u64]) -> io::Result<()> {
    let (Some(&least), Some(&most)) = (moves.iter().min(), moves.iter().max()) else {
        return Ok(());
    };
    let width = round_step(most - least, 40);
    let first = least / width;
    let mut bins = vec![0; (most / width - first) as usize + 1];
    moves.iter().for_each(|length| bins[(length / width - first) as usize] += 1);
    let frame = Frame {
        across: Axis::linear(first * width, (most / width * width).saturating_add(width), "moves"),
        up: Axis::linear(0, bins.iter().copied().max().unwrap_or(0), "levels"),
        height: 250.0,
    };
    frame.begin(out, "Solution lengths")?;
    for (bin, &levels) in (first..=most / width).zip(&bins).filter(|(_, levels)| **levels > 0) {
        let (from, to) = (bin * width, (bin * width).saturating_add(width));
        let range = if width == 1 { from.to_string() } else { format!("{from} to {}", to - 1) };
        let (x, bottom) = (frame.x(from) + 0.5, frame.y(0));
        let (right, top) = (frame.x(to) - 0.5, frame.y(levels).min(bottom - 1.0));
        writeln!(
            out,
            "<path class=\"column\" d=\"M{x:.1} {bottom:.1}V{top:.1}H{right:.1}V{bottom:.1}\">\
             <title>{range} moves: {}</title></path>",
            units::levels(levels as usize)
        )?;
    }
    end(out, &[])
}

/// Which runs solved a point of a [`scatter`] plot. Each has its own shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    Both,
    OldOnly,
    NewOnly,
}

impl Mark {
    fn draw(self, x: f64, y: f64, tip: &str) -> String {
        let (class, shape) = match self {
            Self::Both => ("both", "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"),
            Self::OldOnly => ("old-only", "m0-5l5 9h-10z"),
            Self::NewOnly => ("new-only", "m-4-4h8v8h-8z"),
        };
        format!("<path class=\"{class}\" d=\"M{x:.0} {y:.0}{shape}\"><title>{tip}</title></path>")
    }
}

/// A level in a [`scatter`] plot.
pub(super) struct Point<'a> {
    pub place: (&'a str, Option<u64>),
    /// Old and new.
    pub values: [u64; 2],
    pub mark: Mark,
}

/// Each level's old cost against its new one. Writes nothing if there are no points.
pub(super) fn scatter(
    out: &mut dyn Write,
    title: &str,
    show: fn(u64) -> String,
    points: &[Point],
) -> io::Result<()> {
    let values = || points.iter().flat_map(|point| point.values);
    let (Some(least), Some(most)) = (values().min(), values().max()) else { return Ok(()) };
    let across = Axis::logarithmic(least, most, "OLD", show);
    let frame = Frame { up: Axis { label: "NEW".into(), ..across.clone() }, across, height: 330.0 };
    frame.begin(out, title)?;
    writeln!(
        out,
        "<path class=\"diagonal\" d=\"M{LEFT} {}L{RIGHT} {TOP}\"/>",
        frame.height - FOOT
    )?;
    writeln!(out, "<text x=\"{}\" y=\"{}\">NEW costs more</text>", LEFT + 60.0, TOP + 18.0)?;
    let low = frame.height - FOOT - 10.0;
    writeln!(out, "<text x=\"{}\" y=\"{low}\">NEW costs less</text>", RIGHT - 56.0)?;
    // A point that another would hide is left out, which bounds the size of the drawing.
    let mut taken = HashSet::default();
    let mut legend = Vec::new();
    for (mark, meaning) in [
        (Mark::Both, "solved in both"),
        (Mark::NewOnly, "only in NEW"),
        (Mark::OldOnly, "only in OLD"),
    ] {
        let before = taken.len();
        for &Point { place, values: [old, new], .. } in points.iter().filter(|p| p.mark == mark) {
            let (x, y) = (frame.x(old), frame.y(new));
            if taken.insert((mark, x as u32 / 3, y as u32 / 3)) {
                let tip = format!("{}: {} → {}", units::place(place), show(old), show(new));
                writeln!(out, "{}", mark.draw(x, y, &markup(&tip)))?;
            }
        }
        legend.extend((taken.len() > before).then(|| (mark.draw(0.0, 0.0, meaning), meaning)));
    }
    end(out, &legend)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_end_on_round_numbers() {
        assert_eq!(Axis::linear(0, 155, "").ticks, [0, 50, 100, 150, 200]);
        assert_eq!(Axis::linear(0, 0, "").ticks, [0, 1]);
        assert_eq!(Axis::logarithmic(40, 900, "", units::microseconds).ticks, [10, 100, 1000]);
    }

    #[test]
    fn extreme_values_stay_drawable() {
        for values in [vec![0], vec![7, 7], vec![0, u64::MAX - 1], vec![u64::MAX - 1]] {
            let mut out = Vec::new();
            lengths(&mut out, &values).unwrap();
            let series = Series { name: "all", dashed: false, times: values };
            solved_over_time(&mut out, vec![series]).unwrap();
            let svg = String::from_utf8(out).unwrap();
            assert_eq!(svg.matches("</figure>").count(), 2);
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        }
    }
}
