//! How hard a level is for people: how seldom a simple player solves it.
//!
//! The player picks one push after another by lot, likes those that bring a box nearer to a goal, and never takes one
//! back. That such a player predicts people better than a solution's length does is from Petr Jarušek and Radek Pelánek.
//! Its chance is worked out over all positions, so no lot is drawn. The numbers here were chosen on how often people
//! failed at 221 levels, which Chu, Zheng and Fan (2025) have published.

use super::space::{Edge, Space};
use crate::search::{meter::Meter, outcome::Limit, store::Buffer};

/// How much the player likes a push away from the goals, one that stays as far, and one towards them.
const LIKINGS: [f64; 3] = [1.0, 2.0, 4.0];
/// The player gives up after twice the fewest pushes, and so many more.
const SPARE_PUSHES: usize = 8;
/// Games that go on are dropped once they have this share of the chance of those that are won.
const NEGLIGIBLE: f64 = 1e-6;
/// Chances are scaled by this power of two before they get too small for a float.
const SCALE: i32 = 400;

/// The times that the player's chance has been halved, to two decimals, on a level with so many `fewest` pushes.
pub fn difficulty(space: &Space, fewest: usize, meter: &mut Meter) -> Result<Option<f64>, Limit> {
    let (distances, patience) = (space.distances(meter)?, 2 * fewest + SPARE_PUSHES);
    let (memory, liking) = (space.memory(), |edge: &Edge| LIKINGS[(edge.gain + 1) as usize]);
    let mut alive = Buffer::new(memory);
    for at in (0..space.len()).filter(|&at| distances[at] < u32::MAX) {
        alive.push(at as u32)?;
    }
    // By position, the chance of being there after the pushes so far, and after one more.
    let (mut now, mut next) =
        (Buffer::<f64>::zeroed(memory, space.len())?, Buffer::<f64>::zeroed(memory, space.len())?);
    let (mut won, mut halvings, mut layers) = (0.0, 0, space.layers());
    now[0] = 1.0;
    for left in (0..=patience).rev() {
        let (mut open, end) = (0.0, layers.next().map_or(usize::MAX, |it| it.end));
        for part in alive[..alive.partition_point(|&at| (at as usize) < end)].chunks(1024) {
            for at in part.iter().map(|&at| at as usize) {
                let chance = std::mem::take(&mut now[at]);
                if distances[at] == 0 {
                    won += chance;
                } else if chance > 0.0 && distances[at] as usize <= left {
                    let edges = space.edges(at);
                    let share = chance / edges.iter().map(liking).sum::<f64>();
                    edges.iter().for_each(|edge| next[edge.to as usize] += share * liking(edge));
                    open += chance;
                }
            }
            meter.spend(part.len().div_ceil(8) as u64)?;
        }
        std::mem::swap(&mut now, &mut next);
        if open <= won * NEGLIGIBLE {
            break;
        } else if open < 2_f64.powi(-SCALE) {
            alive.iter().for_each(|&at| now[at as usize] *= 2_f64.powi(SCALE));
            (won, halvings) = (won * 2_f64.powi(SCALE), halvings + SCALE);
        }
    }
    let difficulty = f64::from(halvings) - won.log2();
    Ok((won > 0.0).then(|| (difficulty.abs() * 100.0).round() / 100.0))
}
