//! The search against exhaustive search and known solutions. Its behaviour at its limits is
//! tested from outside the crate.

pub(super) mod boards;
mod certificates;
mod fess;
mod huge;
mod limits;
mod macro_moves;
mod naive;
mod optimizer;
mod oracle;
mod soundness;

use crate::{
    Level, Objective, Options,
    search::{
        board::{Board, Cpu, Layout},
        meter::Clock,
        params::Params,
        proof::Facts,
        store::{IdleBlocks, Memory},
    },
};

/// Seeds per test. Set `SOKOBATCH_TEST_ROUNDS` for a longer soak.
pub(super) fn rounds(quick: usize) -> usize {
    quick * std::env::var("SOKOBATCH_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

/// Every technique, from the first node on.
fn eager() -> Params {
    Params { easy_nodes: 1, proof_nodes: 1, guided_boxes: 3, ..Params::default() }
}

/// As [`eager`], without the engines that prove.
fn unproving() -> Params {
    Params { bidirectional: 0, astar: 0, relaxed: 0, fewest_pushes: 0, ..eager() }
}

/// What is known before any search of a level that has a solution.
pub(super) fn facts<const W: usize>(level: &Level, options: &Options) -> Facts<W> {
    let clock = Clock::start(options);
    let memory = Memory::new(&options.memory, IdleBlocks::default(), &clock);
    let board = Board::new(level, Layout::of(level), Cpu::new(true));
    Facts::new(board, options, &memory, &clock)
        .unwrap()
        .unwrap_or_else(|why| panic!("{why}:\n{level}"))
}
