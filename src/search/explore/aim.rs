//! What a strand is after.

use super::{compass::Compass, plan::Plan, sinks::Sinks, style::Style};
use crate::search::bits::Bits;

/// Distances to be made great are subtracted from this.
const FARTHEST: i32 = 48;

#[expect(clippy::large_enum_variant, reason = "there is one to a strand")]
pub(super) enum Aim<'a, const W: usize> {
    /// To clear the easier level of [`Sinks`].
    Clear(Sinks<'a, W>),
    /// To get the boxes off their origin, and far away, with the floor in one piece.
    Spread,
    /// To carry out a plan. One that does not begin where the level does has a compass.
    Follow(Plan<'a, W>, Option<Compass<'a, W>>),
}

impl<const W: usize> Aim<'_, W> {
    /// Prepares to rate the positions one move from `boxes`, and rates those as [`Self::rate`].
    #[inline(always)]
    pub fn view(&mut self, boxes: Bits<W>, origin: Bits<W>) -> (usize, usize) {
        match self {
            Self::Follow(plan, _) => with_strays(plan.view(boxes)),
            _ => self.rate(boxes, origin, 0),
        }
    }

    /// What is left to do and the strays, once a box has gone to `to`. Only a cleared level has
    /// nothing left.
    #[inline(always)]
    pub fn rate(&self, boxes: Bits<W>, origin: Bits<W>, to: usize) -> (usize, usize) {
        match self {
            Self::Clear(sinks) => (sinks.left(boxes), (boxes & origin).len()),
            Self::Spread => (1 + (boxes & origin).len(), 0),
            Self::Follow(plan, _) => with_strays(plan.rate(boxes, to)),
        }
    }

    /// The empty squares that it wants a box on next, in the position in view.
    pub fn wanted(&self, boxes: Bits<W>) -> Bits<W> {
        if let Self::Follow(plan, _) = self { plan.wanted(boxes) } else { Bits::EMPTY }
    }

    /// What a box on `square` adds to the distance. `gone` and `to_go` are by square, the shoves
    /// from the origin and to the targets.
    #[inline(always)]
    pub fn height(&mut self, style: &Style, square: usize, [gone, to_go]: [&[u16]; 2]) -> i32 {
        let near = |shoves: u16| FARTHEST - i32::from(shoves).min(FARTHEST);
        match self {
            Self::Clear(_) | Self::Spread => near(gone[square]),
            Self::Follow(_, Some(compass)) => compass.height(square),
            Self::Follow(_, None) if style.gathers => to_go[square].into(),
            Self::Follow(_, None) => near(to_go[square]),
        }
    }
}

/// A stray takes at least one more move.
#[inline(always)]
fn with_strays((left, strays): (usize, usize)) -> (usize, usize) {
    (1 + left + strays, strays)
}
