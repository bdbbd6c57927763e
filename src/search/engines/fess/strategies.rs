//! The FESS strategies, in four sets. `sokobatch params` says in a line what each does.
//!
//! To add one, give it a line here and a share in the table of parameters.

use super::weights::{Advice, Weights};
use crate::search::{
    board::{Backward, Board, Forward, Side},
    params::Params,
};

/// What the first phase finds for the second to head for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstPhase {
    /// There is none: the second heads for the end of the level.
    None,
    /// A packing plan, by taking the boxes off their origin one by one.
    Unpack,
    /// A position with the boxes spread out and the floor in one piece.
    Spread,
}

/// The [phases](super::phases) of an attempt.
#[derive(Clone, Copy)]
pub struct Setup {
    /// The side of the second phase. The first has the other.
    pub side: Side,
    pub first: FirstPhase,
    pub first_weights: Weights,
    pub second_weights: Weights,
}

#[derive(Clone, Copy)]
pub enum Method {
    /// Attempts differ only in their ties.
    Fixed(Setup),
    /// Short attempts on packing plans, with weights drawn by lot.
    Packing,
    /// Phases drawn by lot, and then a [pincer](super::pincer).
    Pincer,
}

#[derive(Clone, Copy)]
pub struct Strategy {
    pub name: &'static str,
    /// Its part of the engine's nodes.
    pub share: fn(&Params) -> u64,
    pub method: Method,
}

impl Strategy {
    pub fn is_fixed(&self) -> bool {
        matches!(self.method, Method::Fixed(_))
    }
}

/// A strategy: the name of its parameter, and its method or the fields of its [`Setup`].
macro_rules! strategy {
    ($name:ident, $method:expr) => {
        Strategy { name: stringify!($name), share: |params| params.$name, method: $method }
    };
    ($name:ident, $side:ident, $first:ident, $first_weights:expr, $second_weights:expr) => {
        strategy!(
            $name,
            Method::Fixed(Setup {
                side: $side,
                first: FirstPhase::$first,
                first_weights: $first_weights,
                second_weights: $second_weights,
            })
        )
    };
}

const fn cooperating(weights: Weights) -> Weights {
    Weights { cooperates: true, ..weights }
}

const GREEDY: Weights = Weights::GREEDY;
const ADVISED: Weights = Weights { advice: Advice::Graded, ..GREEDY };
const GATHERING: Weights = Weights { gathers: true, ..ADVISED };
const OPENING: Weights = Weights { regions: 24, ..GREEDY };
const HOMING: Weights = Weights { regions: 16, distance: 2, ..GREEDY };
const DIRECT: Weights =
    Weights { regions: 8, distance: 8, focus: Some(2), range: Some(3), ..GREEDY };

/// For every level.
pub const GENERAL: &[Strategy] = &[
    strategy!(pincer, Method::Pincer),
    strategy!(spread_forward, Forward, Spread, OPENING, HOMING),
    strategy!(spread_backward, Backward, Spread, OPENING, cooperating(HOMING)),
    strategy!(direct_forward, Forward, None, GREEDY, cooperating(DIRECT)),
];

/// For levels with goal rooms to fill.
pub const PACKING: &[Strategy] = &[
    strategy!(pack_setbacks, Forward, Unpack, ADVISED, Weights { files_setbacks: true, ..ADVISED }),
    strategy!(pack_gather, Forward, Unpack, Weights { seed: 3, ..ADVISED }, GATHERING),
    strategy!(pack_backward, Backward, Unpack, ADVISED, GATHERING),
    strategy!(random_packing, Method::Packing),
    strategy!(pack_pincer, Method::Pincer),
];

/// For levels that start with most boxes on goals, and so have no packing order to find.
pub const SETTLED: &[Strategy] = &[
    strategy!(settled_pincer, Method::Pincer),
    strategy!(
        settled_forward,
        Forward,
        Spread,
        Weights { seed: 5, ..OPENING },
        Weights { focus: Some(2), ..HOMING }
    ),
    strategy!(settled_greedy, Backward, Spread, GREEDY, GREEDY),
];

/// For levels that have gone long without a solution.
pub const EXTRA: &[Strategy] = &[strategy!(extra_pincer, Method::Pincer)];

/// Whether a level gets [`SETTLED`] in place of [`PACKING`].
pub fn is_settled<const W: usize>(board: &Board<W>, params: &Params) -> bool {
    let [boxes, goals] = board.origin;
    100 * (boxes & goals).len() as u64 >= params.settled_percent * boxes.len() as u64
}

/// Whether any strategy of `set` is switched on.
pub fn has_any(set: &[Strategy], params: &Params) -> bool {
    params.fess && set.iter().any(|strategy| (strategy.share)(params) > 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{
        engines::repair,
        params::{PARAMS, STRATEGIES},
    };

    #[test]
    fn the_table_of_parameters_names_just_these_and_the_repair_strategies() {
        let listed = PARAMS.iter().filter(|param| param.group == STRATEGIES).map(|it| it.name);
        let own = [GENERAL, PACKING, SETTLED, EXTRA].concat().into_iter().map(|it| it.name);
        assert!(listed.eq(own.chain(repair::strategies::ALL.map(|it| it.name))));
    }
}
