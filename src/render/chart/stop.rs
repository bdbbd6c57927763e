//! The places in a plot that the pointer and the keyboard stop at, and the levels behind them.

use std::ops::Not;

use serde::Serialize;

/// A plot names up to so many levels in all, and at least so many at each stop.
const MOST_NAMES: usize = 10_000;
const FEWEST_NAMES: usize = 10;

/// `Stop` in `plot.js`.
#[derive(Default, Serialize)]
pub(super) struct Stop {
    x: f32,
    y: i32,
    /// Its readout.
    say: String,
    /// Whether it is on a line of the grid, which draws the pointer to it.
    #[serde(skip_serializing_if = "Not::not")]
    pub tick: bool,
    /// Whether nothing changes here, so that the keyboard passes it.
    #[serde(skip_serializing_if = "Not::not")]
    pub idle: bool,
    /// In a report: the key and the value of the filter that lists its levels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<(&'static str, String)>,
    /// On other pages: the lines of some of its levels in the listing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<Vec<usize>>,
    /// How many levels it stands for. On a curve, those of the stops before it are among them.
    count: usize,
}

impl Stop {
    pub fn new(x: f64, y: f64, say: String, count: usize) -> Self {
        Self {
            x: (x * 10.0).round() as f32 / 10.0,
            y: y.round() as i32,
            say,
            count,
            ..Self::default()
        }
    }
}

/// How many levels each of so many stops may name, which bounds the size of the page.
pub(super) fn share(levels: usize, stops: usize) -> usize {
    if levels <= MOST_NAMES { levels } else { (MOST_NAMES / stops.max(1)).max(FEWEST_NAMES) }
}
