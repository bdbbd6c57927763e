//! The table of engines: when each joins in, and with what share of a round.

use super::{
    prospect::Prospect,
    situation::{Situation, Size, Stage},
};
use crate::search::params::Params;

/// What an engine is good for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It can end the search with a proof.
    Exact,
    /// It finds solutions, and proves nothing. It gets another go when an engine of another role
    /// has run out of memory, and so freed some.
    Heuristic,
    /// It is such an engine, but restarts and so would never run out of memory or of positions.
    /// Unless the level has a limit, it does not go on alone.
    Restarting,
    /// It raises the lower bound.
    Bound,
    /// It finds patterns for the others.
    Learner,
}

impl Role {
    pub fn is_heuristic(self) -> bool {
        matches!(self, Self::Heuristic | Self::Restarting)
    }

    pub fn can_answer(self) -> bool {
        self == Self::Exact || self.is_heuristic()
    }
}

/// A row of the table.
pub struct Entry {
    pub kind: Kind,
    pub name: &'static str,
    pub stage: Stage,
    pub role: Role,
    /// By [`Size`], its nodes in a round of 100.
    shares: [u64; 4],
    /// Its parameter, which scales those by a percentage.
    pub percent: fn(&Params) -> u64,
}

/// Makes the enum `Kind` and the list `ENGINES`. An engine has the name of its parameter.
macro_rules! engines {
    ($($kind:ident $name:ident $stage:ident $role:ident $shares:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Kind { $($kind,)* }

        /// Engines that start together run in this order.
        pub const ENGINES: &[Entry] = &[$(Entry {
            kind: Kind::$kind,
            name: stringify!($name),
            stage: Stage::$stage,
            role: Role::$role,
            shares: $shares,
            percent: |params| params.$name,
        },)*];
    };
}

engines! {
    //                                                  modest large vast huge
    Small           small            Easy        Exact       [100, 100, 100,   0];
    Bidirectional   bidirectional    Easy        Exact       [120,  80,  20,   0];
    Huge            huge             Easy        Exact       [  0,   0,   0,   5];
    Subsets         subsets          Hard        Learner     [ 10,  10,  10,   0];
    Corrals         corrals          Hard        Learner     [ 10,  10,  10,   0];
    SlopeOptimizer  slope_optimizer  Hard        Bound       [ 10,  10,  10,   0];
    Relaxed         relaxed          Hard        Bound       [ 50, 120, 180,   0];
    Astar           astar            Hard        Exact       [ 50,  50,  50,   0];
    FewestPushes    fewest_pushes    Finding     Exact       [ 40,  10,   2,   0];
    Fess            fess             Finding     Heuristic   [100, 100, 100,   0];
    Repair          repair           Finding     Restarting  [  2,   5,  30, 100];
    Optimizer       optimizer        Improving   Heuristic   [ 70,  70,  70,   0];
    Segments        segments         Improving   Restarting  [  0,   0,   0, 100];
}

impl Entry {
    /// Its nodes in a round of 100: those of the table, unless the level's situation says otherwise.
    pub fn share(&self, params: &Params, now: Situation) -> u64 {
        use Kind::*;
        let (size, usual) = (now.size as usize, self.shares[now.size as usize]);
        let (is_alone, is_finding) = (now.stage <= Stage::Hard, now.stage == Stage::Finding);
        let is_vast = now.size == Size::Vast;
        let share = match self.kind {
            Bidirectional | Huge if is_alone => 100,
            Huge if now.has_few_boxes => 100,
            Bidirectional if now.any_will_do => [60, 15, 2, 0][size],
            Bidirectional => match now.prospect {
                Prospect::Near => 250,
                _ if now.proven_only && now.bidirectional_leads => {
                    self.shares[Size::Modest as usize]
                }
                Prospect::Fair if is_vast => self.shares[Size::Large as usize],
                Prospect::Far => 15,
                _ => usual,
            },
            // A first solution comes before a better bound.
            Subsets if is_finding && is_vast => 3,
            SlopeOptimizer if is_finding => 3,
            // FESS learns its own corrals, so this learner serves only a proof that is in reach.
            Corrals if !is_alone && (now.any_will_do || is_vast) => 0,
            // A late first solution is long, and little time may be left to shorten it.
            Optimizer if now.is_gaining && now.size != Size::Modest && !now.proven_only => {
                6 * usual
            }
            Optimizer => {
                // A proof of the fewest pushes often waits for a solution at the bound.
                let share = if now.proven_only { 5 * usual / 2 } else { usual };
                // Where a proof may be in reach, an optimizer that has long gained nothing yields to it.
                let yields = now.is_stale && (!is_vast || now.proven_only);
                share.div_ceil(if yields { [8, 4, 4][size] } else { 1 })
            }
            _ => usual,
        };
        // These serve a proof only by way of the relaxed search's bound.
        let serves_relaxed = matches!(self.kind, Relaxed | Astar)
            || self.stage == Stage::Improving && now.proven_only;
        let parts = if serves_relaxed && now.bidirectional_leads && !is_alone { 6 } else { 1 };
        (share * (self.percent)(params)).div_ceil(100 * parts)
    }

    /// How many workers divide its share after so many `nodes`, on a level that has had so many `threads`.
    /// Under a node limit there is no such number, since the result must not depend on it.
    pub fn workers(&self, params: &Params, nodes: u64, threads: Option<usize>) -> usize {
        // FESS learns most as one worker. Threads need several each to finish a round together.
        let most = match (self.kind, threads) {
            (Kind::Fess | Kind::Repair, None) => params.workers as usize,
            (Kind::Fess, Some(threads @ 2..)) => 2 * threads,
            (Kind::Repair, Some(threads)) => 4 * threads - 2,
            _ => 1,
        };
        (1 + nodes / params.worker_nodes).min(most as u64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn workers_follow_the_threads_unless_there_is_a_node_limit() {
        let workers = |kind: Kind, nodes| {
            let entry = &ENGINES[kind as usize];
            [None, Some(1), Some(4)].map(|it| entry.workers(&Params::default(), nodes, it))
        };
        assert_eq!(workers(Kind::Fess, 1 << 30), [2, 1, 8]);
        assert_eq!(workers(Kind::Repair, 1 << 30), [2, 2, 14]);
        assert_eq!([workers(Kind::Fess, 0), workers(Kind::Astar, 1 << 30)], [[1; 3]; 2]);
    }
}
