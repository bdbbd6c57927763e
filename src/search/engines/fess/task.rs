//! What a search is trying to do, and how it measures its progress.

use super::{distance::MatchingDistance, plan::PackingPlan, sinks::Sinks, weights::Weights};
use crate::search::{
    board::{Bitboard, Side, Square},
    engine::Context,
    outcome::Limit,
};

/// Distances to be made great are subtracted from this.
const FARTHEST: i32 = 48;

#[expect(clippy::large_enum_variant, reason = "a search has just one")]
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
    /// To get the boxes onto `squares`, or else onto the targets of `side`, in any order.
    pub fn reaching(
        cx: &mut Context<W>,
        side: Side,
        squares: Option<Bitboard<W>>,
    ) -> Result<Self, Limit> {
        let squares = squares.unwrap_or(cx.board().targets(side));
        let wanted: Vec<_> = squares.into_iter().collect();
        let distance = MatchingDistance::new(cx, side, &wanted)?;
        Ok(Self::Follow(PackingPlan::reaching(squares, &cx.facts.memory)?, Some(distance)))
    }

    /// Rates `boxes`, and prepares to rate the positions one move from them.
    #[inline(always)]
    pub fn view(&mut self, boxes: Bitboard<W>, origin: Bitboard<W>) -> Rating {
        match self {
            Self::Follow(plan, _) => Rating::on_plan(plan.view(boxes)),
            _ => self.lift(boxes, origin, Square::default()),
        }
    }

    /// Prepares to rate the moves of the box that is taken off `from` and leaves `others`.
    /// Unless there is a plan, it rates those.
    #[inline(always)]
    pub fn lift(&mut self, others: Bitboard<W>, origin: Bitboard<W>, from: Square) -> Rating {
        match self {
            Self::Unpack(sinks) => {
                Rating { left: sinks.left(others), out_of_plan: (others & origin).len() }
            }
            Self::Spread => Rating { left: 1 + (others & origin).len(), out_of_plan: 0 },
            Self::Follow(plan, _) => Rating::on_plan(plan.lift(others, from)),
        }
    }

    /// Rates the position with the lifted box on `to`, from what [`Self::lift`] has returned.
    #[inline(always)]
    pub fn rate(&self, lifted: Rating, origin: &Bitboard<W>, to: Square) -> Rating {
        let (Rating { left, out_of_plan }, is_back) = (lifted, usize::from(origin.has(to)));
        match self {
            Self::Unpack(sinks) => {
                Rating { left: sinks.left_with(left, to), out_of_plan: out_of_plan + is_back }
            }
            Self::Spread => Rating { left: left + is_back, out_of_plan },
            Self::Follow(plan, _) => Rating::on_plan(plan.rate(to)),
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
