//! Spreads an excursion's work over the board, after Nir Lipovetzky and Hector Geffner's search by
//! novelty. A push is put off each time that the count of pushes like it has doubled.

use super::{queue::Child, scatter, strategies::Weights};
use crate::search::{
    grid::{Grid, Push, Squares, Window},
    outcome::Limit,
    store::{Buffer, Memory},
};

const SCENES: usize = 1 << 18;

pub struct Novelty {
    /// By square, the pushes that have taken a box there.
    arrivals: Vec<u32>,
    /// By scene, the pushes that have been made in it.
    scenes: Buffer<u16>,
}

impl Novelty {
    pub fn new(grid: &Grid, memory: &Memory) -> Result<Self, Limit> {
        Ok(Self { arrivals: grid.table(0), scenes: Buffer::zeroed(memory, SCENES)? })
    }

    /// A number for `push`, the `boxes` close to it, and how many are `left` to place. Positions
    /// that differ only far away share it, so one of them stands for the rest.
    #[inline(always)]
    pub fn scene(grid: &Grid, weights: &Weights, push: Push, boxes: &Squares, left: i64) -> u32 {
        if weights.scenes == 0 {
            return 0;
        }
        let close = Window::around(grid, push.from()).of(boxes) & Window::diamond(weights.sight);
        let push = (4 * push.from().index() + push.direction().index()) as u64;
        (scatter(close ^ scatter(push ^ (left as u64) << 32)) % SCENES as u64) as u32
    }

    /// What is added to the priority of `child`.
    #[inline(always)]
    pub fn penalty(&self, grid: &Grid, weights: &Weights, child: Child) -> i64 {
        let doublings = |count: u32| i64::from((count + 1).ilog2());
        weights.arrivals * doublings(self.arrivals[grid.target(child.push)])
            + weights.scenes * doublings(self.scenes[child.scene as usize].into())
    }

    #[inline(always)]
    pub fn count(&mut self, grid: &Grid, push: Push, scene: u32) {
        self.arrivals[grid.target(push)] += 1;
        self.scenes[scene as usize] = self.scenes[scene as usize].saturating_add(1);
    }

    /// Forgets all the pushes like one that it has counted.
    #[inline(always)]
    pub fn forget(&mut self, grid: &Grid, push: Push, scene: u32) {
        (self.arrivals[grid.target(push)], self.scenes[scene as usize]) = (0, 0);
    }
}
