//! Some pushes of a solution, to be made again with a few boxes standing elsewhere.

use std::ops::Range;

use super::line::{Line, Stride};
use crate::search::board::{Bitboard, Forward, Square};

pub struct Stretch<const W: usize> {
    range: Range<usize>,
    /// The squares that its pushes touch, and those of the walks between them.
    needed: Bitboard<W>,
    /// The steps of those walks, unless walking is free.
    steps: Option<u64>,
}

impl<const W: usize> Stretch<W> {
    pub fn new(line: &Line<W>, range: Range<usize>, counts_steps: bool) -> Self {
        let (mut needed, mut steps) = (Bitboard::EMPTY, 0);
        for (nth, stride) in line.strides[range.clone()].iter().enumerate() {
            needed |=
                line.floor.toggle(Bitboard::EMPTY, stride.push) | { stride.trace }.only_if(nth > 0);
            steps += if nth > 0 { stride.steps.into() } else { 0 };
        }
        Self { range, needed, steps: counts_steps.then_some(steps) }
    }

    /// The steps that it takes from this position, or 0 if they do not count. `None` if it is illegal there.
    #[inline]
    pub fn resume(
        &self,
        line: &mut Line<W>,
        boxes: Bitboard<W>,
        player: Square,
        reach: Bitboard<W>,
    ) -> Option<u64> {
        let Line { floor, strides, work, .. } = line;
        let Some(first) = strides[self.range.clone()].first() else { return Some(0) };
        let (stand, changed) = (floor.before(Forward, first.push), boxes ^ first.boxes);
        *work += 2;
        if !reach.has(stand) {
            return None;
        }
        let mut steps = self.steps.unwrap_or(0);
        let checked = if changed.meets(self.needed) { self.range.clone() } else { 0..0 };
        for (nth, &Stride { push, player, trace, boxes, steps: usual }) in
            strides[checked].iter().enumerate()
        {
            *work += 1;
            if changed.meets(floor.toggle(Bitboard::EMPTY, push)) {
                return None;
            }
            if nth == 0 || !changed.meets(trace) {
                continue;
            }
            let (boxes, stand) = (boxes ^ changed, floor.before(Forward, push));
            *work += 8;
            if self.steps.is_some() {
                steps += u64::from(u16::try_from(floor.distance(player, stand, boxes)).ok()?);
                steps -= u64::from(usual);
            } else if !floor
                .flood_until(Bitboard::one(player), floor.squares - boxes, |it| it.has(stand))
                .has(stand)
            {
                return None;
            }
        }
        if self.steps.is_some() {
            let first = floor.distance(player, stand, boxes) as u64;
            (steps, *work) = (steps + first, *work + first);
        }
        Some(steps)
    }
}
