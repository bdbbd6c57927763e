//! What a strand is after, and how it scores a position for that.

use super::{compass::Compass, plan::Plan, sinks::Sinks};
use crate::search::bits::Bits;

const STRAY_COST: u64 = 1;
const FIELD: u64 = 2;
const HEED: u64 = 1;
const SPREAD_ON: u64 = 1;

/// The features of a position, most important first. Less is better in each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score(pub u64);

/// The bits of each feature: what is left to do, regions of free floor, strays, boxes in
/// passages, pairs of boxes in conflict, lines along which a box is hemmed in, and distance.
const WIDTHS: [u32; 7] = [9, 5, 4, 5, 7, 7, 13];
pub(super) const FEATURES: usize = WIDTHS.len();
/// The middle of the range of distances, from which those to be made great are subtracted.
const MIDDLE: i32 = 1 << 12;

impl Score {
    pub const BITS: u32 = 50;
    pub const WORST: Self = Self((1 << Self::BITS) - 1);

    #[inline(always)]
    pub fn new(features: [usize; FEATURES]) -> Self {
        let append = |score: u64, (feature, width): (usize, u32)| {
            score << width | (feature as u64).min((1 << width) - 1)
        };
        Self(features.into_iter().zip(WIDTHS).fold(0, append))
    }

    /// The first `count` features.
    #[inline(always)]
    pub fn leading(self, count: usize) -> u64 {
        self.0 >> WIDTHS[count..].iter().sum::<u32>()
    }

    #[inline(always)]
    pub fn feature(self, index: usize) -> u64 {
        self.leading(index + 1) & ((1 << WIDTHS[index]) - 1)
    }
}

pub(super) enum Aim<'a, const W: usize> {
    /// To clear the easier level of [`Sinks`].
    Clear(Sinks<'a, W>),
    /// To get the boxes off these squares, and far away, with the floor in one piece.
    Spread(Bits<W>),
    /// To carry out a plan. One that does not begin where the level does has a compass.
    Follow(Plan<'a, W>, Option<Compass<'a, W>>),
}

impl<const W: usize> Aim<'_, W> {
    /// Prepares to rate the positions one move from `boxes`. Returns what [`Self::rate`] would
    /// for `boxes`, and their distance. `remoteness` is by square, the shoves from the origin
    /// and to the targets.
    #[inline(always)]
    pub fn view(
        &mut self,
        boxes: Bits<W>,
        origin: Bits<W>,
        remoteness: [&[u16]; 2],
        work: &mut u64,
    ) -> ((usize, usize), i32) {
        let rating = match self {
            Self::Follow(plan, _) => with_strays(plan.view(boxes)),
            _ => self.rate(boxes, origin, 0),
        };
        if let Self::Follow(_, Some(compass)) = self {
            return (rating, compass.view(boxes, work));
        }
        (
            rating,
            MIDDLE + boxes.into_iter().map(|square| self.height(square, remoteness)).sum::<i32>(),
        )
    }

    /// What is left to do and the strays, once a box has gone to `to`.
    #[inline(always)]
    pub fn rate(&self, boxes: Bits<W>, origin: Bits<W>, to: usize) -> (usize, usize) {
        match self {
            Self::Clear(sinks) => (sinks.left(boxes), (boxes & origin).len()),
            Self::Spread(origin) => (1 + (boxes & *origin).len() * SPREAD_ON as usize, 0),
            Self::Follow(plan, _) => with_strays(plan.rate(boxes, to)),
        }
    }

    /// What a box on `square` adds to the distance.
    #[inline(always)]
    pub fn height(&mut self, square: usize, [gone, to_go]: [&[u16]; 2]) -> i32 {
        match self {
            Self::Clear(_) | Self::Spread(_) => -i32::from(gone[square]),
            Self::Follow(_, Some(compass)) => compass.height(square),
            Self::Follow(_, None) => i32::from(to_go[square]) * (FIELD as i32 - 1),
        }
    }

    /// Whether a move that only shortens the distance is worth advising.
    pub fn heeds_distance(&self) -> bool {
        HEED > 0 || !matches!(self, Self::Follow(_, None))
    }
}

/// A stray takes at least one more move.
#[inline(always)]
fn with_strays((left, strays): (usize, usize)) -> (usize, usize) {
    (1 + left + STRAY_COST as usize * strays, strays)
}
