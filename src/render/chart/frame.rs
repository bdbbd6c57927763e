//! Where values fall in a plot: its axes, ticks and margins.

use std::fmt;

use crate::units;

pub(super) const WIDTH: f64 = 400.0;
pub(super) const LEFT: f64 = 68.0;
pub(super) const RIGHT: f64 = WIDTH - 24.0;
pub(super) const TOP: f64 = 10.0;
/// The room for ticks and a label under the plot.
const FOOT: f64 = 42.0;
/// Every tick has a label, and an axis has room for so many.
const MOST_TICKS: u32 = 10;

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

    /// For runs, by their numbers from 1.
    pub fn numbered(count: usize, label: &str) -> Self {
        let step = round_step(count as u64, MOST_TICKS as u64);
        let ticks =
            (0..=(count as u64 - 1).div_ceil(step).max(1)).map(|tick| 1 + tick * step).collect();
        Self { ticks, logarithmic: false, label: label.into(), show: units::short_count }
    }

    pub fn shown_by(self, show: fn(u64) -> String) -> Self {
        Self { show, ..self }
    }

    pub fn logarithmic(least: u64, most: u64, label: &str, show: fn(u64) -> String) -> Self {
        let first = least.max(1).ilog10();
        let last = (most.max(2) - 1).ilog10().max(first) + 1;
        let stride = (last - first).div_ceil(MOST_TICKS - 1);
        let ticks = (0..=(last - first).div_ceil(stride))
            .map(|tick| 10u64.saturating_pow(first + tick * stride));
        Self { ticks: ticks.collect(), logarithmic: true, label: label.into(), show }
    }

    fn labelled(&self) -> impl Iterator<Item = (u64, String)> {
        self.ticks.iter().map(|&tick| (tick, (self.show)(tick)))
    }

    /// Round values from the first tick of a logarithmic axis to its last, and whether each is a tick.
    pub fn round_values(&self) -> impl Iterator<Item = (u64, bool)> {
        const TENTHS: [u64; 24] = [
            10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75,
            80, 90,
        ];
        let values =
            (0..20).flat_map(|power| TENTHS.map(|tenths| u128::from(tenths) * 10u128.pow(power)));
        let whole = values
            .filter(|value| value % 10 == 0)
            .map(|value| u64::try_from(value / 10).unwrap_or(u64::MAX));
        let ends = self.ticks[0]..=self.ticks[self.ticks.len() - 1];
        whole
            .filter(move |value| ends.contains(value))
            .map(|value| (value, self.ticks.contains(&value)))
    }

    /// The size of letters with which its labels fit side by side.
    pub fn font_size(&self) -> u64 {
        ((RIGHT - LEFT) / (self.ticks.len() - 1) as f64 / 3.9).min(13.0) as u64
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
