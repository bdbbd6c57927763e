//! From a level and a budget to an outcome. Knows nothing of files or terminals.
#![allow(dead_code)]

mod options;
mod outcome;
mod shared;

use std::{collections::HashSet, time::Instant};

pub use options::{Objective, Options};
pub use outcome::{Limit, Outcome, Proof, Verdict};
pub use shared::{Cancel, MemoryPool, SpareThreads};

use crate::{Direction, Level, replay};

/// Solves one level. For many, a [`Solver`] is quicker.
pub fn solve(level: &Level, options: &Options) -> Outcome {
    Solver::new().solve(level, options)
}

/// Solves levels one after another, reusing its memory. Outcomes do not depend on earlier levels.
#[derive(Debug, Default)]
pub struct Solver {}

impl Solver {
    /// The most bytes that a solver holds outside its [`MemoryPool`].
    pub const OVERHEAD: u64 = 4 << 20;

    /// A solver that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Solves one level. Any solution in the outcome has passed [`replay`].
    pub fn solve(&mut self, level: &Level, options: &Options) -> Outcome {
        let (mut nodes, mut held) = (0, 0);
        let verdict = step_search(level, options, &mut nodes, &mut held);
        options.memory.give_back(held);
        let lower_bound = match &verdict {
            Verdict::Optimal(solution) => Some(solution.moves() as u64),
            Verdict::GaveUp(_) => Some(0),
            _ => None,
        };
        Outcome { verdict, lower_bound, nodes, peak_bytes: held }
    }
}

/// Breadth-first search over single steps, for the fewest moves only.
fn step_search(level: &Level, options: &Options, nodes: &mut u64, held: &mut u64) -> Verdict {
    let (start, tiles) = (Instant::now(), level.tiles());
    let stranded =
        |at: &usize| !tiles[*at].is_inside() && tiles[*at].has_box() != tiles[*at].is_goal();
    if let Some(at) = (0..tiles.len()).find(stranded) {
        let proof =
            if tiles[at].has_box() { Proof::UnreachableBox } else { Proof::UnreachableGoal };
        return Verdict::Unsolvable(proof(level.cell(at)));
    }
    let boxes: Vec<usize> = (0..tiles.len()).filter(|&at| tiles[at].has_box()).collect();
    let mut queue = vec![(level.player_index(), boxes, 0, Direction::Up)];
    let mut seen = HashSet::new();
    while let Some((player, boxes, ..)) = queue.get(*nodes as usize).cloned() {
        let head = *nodes as usize;
        if boxes.iter().all(|&at| tiles[at].is_goal()) {
            let chain = std::iter::successors(Some(head), |&at| Some(queue[at].2));
            let path: Vec<_> = chain.take_while(|&at| at != 0).map(|at| queue[at].3).collect();
            return replay(level, path.into_iter().rev())
                .map_or_else(Verdict::Faulty, Verdict::Optimal);
        }
        let bytes = 300 + 32 * boxes.len() as u64;
        if options.cancel.is_cancelled() {
            return Verdict::GaveUp(Limit::Cancelled);
        } else if options.node_limit.is_some_and(|limit| *nodes >= limit) {
            return Verdict::GaveUp(Limit::Nodes);
        } else if options.time_limit.is_some_and(|limit| start.elapsed() >= limit) {
            return Verdict::GaveUp(Limit::Time);
        } else if !options.memory.take(bytes) {
            let alone = *held + bytes > options.memory.limit();
            return Verdict::GaveUp(if alone { Limit::Memory } else { Limit::SharedMemory });
        }
        *held += bytes;
        *nodes += 1;
        for direction in Direction::ALL {
            let (next, mut boxes) = (level.neighbour(player, direction), boxes.clone());
            if let Ok(pushed) = boxes.binary_search(&next) {
                let beyond = level.neighbour(next, direction);
                if tiles[beyond].is_wall() || boxes.contains(&beyond) {
                    continue;
                }
                boxes[pushed] = beyond;
                boxes.sort_unstable();
            }
            if !tiles[next].is_wall() && seen.insert((next, boxes.clone())) {
                queue.push((next, boxes, head, direction));
            }
        }
    }
    Verdict::Unsolvable(Proof::Exhausted)
}
