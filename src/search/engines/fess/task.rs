//! What a search is trying to do, and how it measures its progress.

use super::{distance::MatchingDistance, plan::PackingPlan, sinks::Sinks, weights::Weights};
use crate::search::board::{Bitboard, Square};

/// Distances to be made great are subtracted from this.
const FARTHEST: i32 = 48;

pub enum Task<const W: usize> {
    /// To clear the easier level of [`Sinks`].
    Unpack(Sinks<W>),
    /// To get the boxes off their origin, and far away, with the floor in one piece.
    Spread,
    /// To carry out a plan. If that does not begin where the level does, there is a distance to it.
    Follow(PackingPlan<W>, Option<MatchingDistance<W>>),
}

/// How far a task has got.
#[derive(Clone, Copy)]
pub struct Rating {
    /// What is left to do. Only a cleared level has nothing left.
    pub left: usize,
    pub out_of_plan: usize,
}

impl Rating {
    /// A box that is out of plan takes at least one more move.
    #[inline(always)]
    fn on_plan((left, out_of_plan): (usize, usize)) -> Self {
        Self { left: 1 + left + out_of_plan, out_of_plan }
    }
}

impl<const W: usize> Task<W> {
    /// Rates `boxes`, and prepares to rate the positions one move from them.
    #[inline(always)]
    pub fn view(&mut self, boxes: Bitboard<W>, origin: Bitboard<W>) -> Rating {
        match self {
            Self::Follow(plan, _) => Rating::on_plan(plan.view(boxes)),
            _ => self.rate(boxes, origin, Square::default()),
        }
    }

    /// Rates `boxes`, of which one has just gone to `to`.
    #[inline(always)]
    pub fn rate(&self, boxes: Bitboard<W>, origin: Bitboard<W>, to: Square) -> Rating {
        match self {
            Self::Unpack(sinks) => {
                Rating { left: sinks.left(boxes), out_of_plan: (boxes & origin).len() }
            }
            Self::Spread => Rating { left: 1 + (boxes & origin).len(), out_of_plan: 0 },
            Self::Follow(plan, _) => Rating::on_plan(plan.rate(boxes, to)),
        }
    }

    /// The empty squares that it wants a box on next, in the position in view.
    pub fn wanted(&self, boxes: Bitboard<W>) -> Bitboard<W> {
        if let Self::Follow(plan, _) = self { plan.wanted(boxes) } else { Bitboard::EMPTY }
    }

    /// What a box on `square` adds to the distance. `gone` and `to_go` are by square, the pushes
    /// from the origin and to the targets.
    #[inline(always)]
    pub fn height(&mut self, weights: &Weights, square: Square, [gone, to_go]: [&[u16]; 2]) -> i32 {
        let near = |pushes: u16| FARTHEST - i32::from(pushes).min(FARTHEST);
        match self {
            Self::Unpack(_) | Self::Spread => near(gone[square]),
            Self::Follow(_, Some(distance)) => distance.height(square),
            Self::Follow(_, None) if weights.gathers => to_go[square].into(),
            Self::Follow(_, None) => near(to_go[square]),
        }
    }
}
