//! Why an engine's bound holds, in the terms of a [certificate](crate::certificate).

use crate::certificate::Relaxation;

#[derive(Clone, Default)]
pub struct Argument {
    pub altitudes: Vec<i32>,
    pub heights: Vec<[i32; 4]>,
    pub relaxations: Vec<Relaxation>,
    /// For a search: by side, the reduced cost below which it has expanded everything, or `u64::MAX`.
    pub frontiers: Option<[u64; 2]>,
}
