//! Lower bounds on the pushes that remain.

pub mod crowd;
pub mod distances;
pub mod hungarian;
pub mod matching;
pub mod potential;
pub mod slope;
pub mod waste;

/// A solution's reduced cost: what its `cost` has beyond the `bound` of a potential. The cost `u64::MAX`
/// stands for no solution, and stays as it is.
pub fn reduce(cost: u64, bound: i64) -> u64 {
    if cost == u64::MAX { cost } else { cost.saturating_add_signed(-bound) }
}
