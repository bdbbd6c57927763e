//! Prices for the starts, fitted to the ways in which a relaxed search from the goals has cleared the board.
//!
//! That search lets any number of boxes head for one start. A price makes each pay for that, and the bound gets it
//! back once. Any prices give a true bound: this is Lagrangian relaxation, with Kelley's cutting planes.

use super::search::Step;
use crate::search::{board::Push, proof::bound::waste::Waste};

/// The steps of a fit, which works in such parts of a push.
pub const STEPS: i64 = 400;
const PARTS: i64 = 64;

/// A way to clear the board: what its pushes cost, and for each box its distances to the starts from where it has vanished.
#[derive(Default)]
pub struct Clearing {
    pushes: i64,
    distances: Vec<u16>,
}

impl Clearing {
    /// The `plan` of a search by `waste`, whose heights are for these `costs`.
    pub fn new<const W: usize>(
        waste: &Waste<W>,
        costs: &dyn Fn(Push) -> u32,
        plan: &[Step<W>],
    ) -> Self {
        let (mut this, distances) = (Self::default(), &waste.distances);
        for &step in plan {
            match step {
                Step::Push(push) => this.pushes += i64::from(costs(push)),
                Step::Vanish(square, reach, [sink, player]) => {
                    let (from, exit) = (
                        distances.box_face(square, reach.first()),
                        distances.box_face(sink, player),
                    );
                    this.pushes += if sink == square {
                        0
                    } else {
                        i64::from(waste.height(exit) - waste.height(from))
                    };
                    this.distances.extend(distances.row(exit));
                }
            }
        }
        this
    }

    /// What it costs under `prices`, in parts. `visit` is told the start that each box takes.
    fn cost(&self, prices: &[i64], mut visit: impl FnMut(usize)) -> i64 {
        let cheapest = |row: &[u16]| {
            let totals = row.iter().zip(prices).map(|(&far, price)| PARTS * i64::from(far) + price);
            let (total, start) = totals.zip(0..).min().unwrap_or_default();
            visit(start);
            total
        };
        let ways: i64 = self.distances.chunks(prices.len()).map(cheapest).sum();
        PARTS * self.pushes + ways - prices.iter().sum::<i64>()
    }
}

/// Prices under which the cheapest of `clearings` costs more than under `prices`, if subgradient steps find any.
pub fn fit(clearings: &[Clearing], prices: &[i32]) -> Option<Vec<i32>> {
    let cheapest = |prices: &[i64]| {
        clearings.iter().map(|it| it.cost(prices, drop)).zip(0..).min().unwrap_or_default()
    };
    let mut prices = Vec::from_iter(prices.iter().map(|&it| PARTS * i64::from(it)));
    let (mut most, mut best) = (cheapest(&prices).0, None);
    for left in (1..=STEPS).rev() {
        let step = 1 + PARTS * left / STEPS * left / STEPS;
        let mut next = Vec::from_iter(prices.iter().map(|it| it - step));
        clearings[cheapest(&prices).1].cost(&prices, |start| next[start] += step);
        prices = next;
        if left < STEPS / 2 {
            // Even prices keep every waste even, and so the layers of the search few. Each try rounds at another place.
            let even = Vec::from_iter(
                prices.iter().map(|it| (it + 47 * left % (2 * PARTS)) & -(2 * PARTS)),
            );
            let cost = cheapest(&even).0;
            if cost > most {
                (most, best) = (cost, Some(even));
            }
        }
    }
    let least = *best.as_ref()?.iter().min()?;
    Some(best?.iter().map(|it| ((it - least) / PARTS) as i32).collect())
}
