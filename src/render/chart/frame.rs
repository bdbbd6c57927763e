//! Where values fall in a plot: its axes, ticks and margins.

use std::fmt;

use crate::units;

pub(super) const WIDTH: f64 = 400.0;
pub(super) const LEFT: f64 = 68.0;
pub(super) const RIGHT: f64 = WIDTH - 24.0;
pub(super) const TOP: f64 = 10.0;
/// The room for ticks and a label under the plot.
const FOOT: f64 = 42.0;

pub(super) struct Axis {
    /// Never fewer than two. The first and the last are its ends.
    ticks: Vec<u64>,
    logarithmic: bool,
    pub label: String,
    show: fn(u64) -> String,
}

impl Axis {
    pub fn linear(least: u64, most: u64, label: &str) -> Self {
        let step = round_step(most - least, 5);
        let (first, last) = (least / step, most.div_ceil(step));
        let ticks = (first..=last.max(first.saturating_add(1)))
            .map(|tick| tick.saturating_mul(step))
            .collect();
        Self { ticks, logarithmic: false, label: label.into(), show: units::short_count }
    }

    pub fn logarithmic(least: u64, most: u64, label: &str, show: fn(u64) -> String) -> Self {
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
pub(super) fn round_step(span: u64, steps: u64) -> u64 {
    let round = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    round.into_iter().find(|&step| span.div_ceil(step) <= steps).unwrap_or(u64::MAX)
}

pub(super) struct Frame {
    pub across: Axis,
    pub up: Axis,
    pub height: f64,
}

impl Frame {
    pub fn x(&self, value: u64) -> f64 {
        LEFT + self.across.fraction(value) * (RIGHT - LEFT)
    }

    pub fn y(&self, value: u64) -> f64 {
        TOP + (1.0 - self.up.fraction(value)) * (self.height - FOOT - TOP)
    }

    pub fn bottom(&self) -> f64 {
        self.height - FOOT
    }

    /// The position and the label of each tick.
    pub fn ticks_across(&self) -> impl Iterator<Item = (Tenths, String)> {
        self.across.labelled().map(|(tick, text)| (Tenths(self.x(tick)), text))
    }

    pub fn ticks_up(&self) -> impl Iterator<Item = (Tenths, String)> {
        self.up.labelled().map(|(tick, text)| (Tenths(self.y(tick)), text))
    }
}

/// A coordinate, which is written with one decimal.
pub(super) struct Tenths(pub f64);

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}", self.0)
    }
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
}
