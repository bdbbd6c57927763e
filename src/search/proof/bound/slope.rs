//! A lower bound on the moves that counts walking, in the form that a bidirectional search can use.
//!
//! Give each square an altitude, such that neighbours differ by exactly one. Whatever the player
//! goes down they have gone up, but for the difference between their first and last square. So
//! a step or push downhill can be free if one uphill costs two. Where boxes have to go uphill, the
//! [potential](super::potential) of just those pushes then counts the walks back as well.
//!
//! It takes two matchings for the level, and nothing for a position. A front runs downhill at once,
//! so the search has half as many, even where the bound gains nothing.

use super::potential::Potential;
use crate::search::{
    board::{
        Bitboard, Board, Floor, Forward, Push, Side, Square, by_direction, symmetry::Symmetry,
    },
    meter::Clock,
    outcome::Limit,
    store::Memory,
};

type Altitudes<const W: usize> = [[i16; 64]; W];

#[derive(Clone, Copy)]
pub struct Slope<const W: usize> {
    altitudes: Altitudes<W>,
    /// By side and direction, the squares that a step enters for free.
    pub free: [[Bitboard<W>; 4]; 2],
    /// The potential of the pushes uphill.
    pub potential: Potential<W>,
    /// The altitude of the highest square on which a solution can end, less what the boxes waste by that.
    top: i32,
    /// A lower bound on the moves.
    pub least: i64,
}

impl<const W: usize> Slope<W> {
    /// The slope that falls away from where a solution can end. `None` if the boxes cannot each have
    /// their own goal.
    pub fn new(board: &Board<W>, clock: &Clock) -> Result<Option<Self>, Limit> {
        let (floor, ends, mut altitudes) = (&board.floor, board.ends(), [[0; 64]; W]);
        // Squares of one checkerboard colour are an even number of steps apart.
        let rings = floor.rings(Bitboard::one(board.player), Bitboard::EMPTY);
        let even = rings.step_by(2).fold(Bitboard::EMPTY, |even, ring| even | ring);
        let top = if ends.meets(even) { ends & even } else { ends };
        let (mut ring, mut unseen, mut altitude) = (top, floor.squares, 0);
        if ring.is_empty() {
            ring = even;
        }
        while ring.any() {
            ring.into_iter().for_each(|square| altitudes.as_flattened_mut()[square] = altitude);
            unseen -= ring;
            (ring, altitude) = ((floor.around(ring) | ends) & unseen, altitude - 1);
        }
        Self::with(board, altitudes, &[], None, clock)
    }

    /// This slope for a search that keeps one image of each position. `None` if it is not symmetric.
    pub fn symmetric(
        &self,
        board: &Board<W>,
        symmetries: &[Symmetry],
        clock: &Clock,
    ) -> Result<Option<Self>, Limit> {
        let keeps = |image: &Symmetry| {
            board
                .floor
                .squares
                .into_iter()
                .all(|it| self.altitude(image.square(it)) == self.altitude(it))
        };
        match symmetries.iter().all(keeps) {
            true => self.priced(board, symmetries, None, clock),
            false => Ok(None),
        }
    }

    /// The same altitudes with a new potential, which is [by faces](Potential::by_faces) if there is memory for those.
    pub fn priced(
        &self,
        board: &Board<W>,
        symmetries: &[Symmetry],
        faces: Option<&Memory>,
        clock: &Clock,
    ) -> Result<Option<Self>, Limit> {
        Self::with(board, self.altitudes, symmetries, faces, clock)
    }

    /// This slope with a hill on `square` and on its images that is so many `pairs` of steps higher
    /// than the ground, or else with a hollow.
    pub fn reshaped(
        &self,
        board: &Board<W>,
        symmetries: &[Symmetry],
        square: Square,
        pairs: i16,
        faces: Option<&Memory>,
        clock: &Clock,
    ) -> Result<Option<Self>, Limit> {
        let centres =
            Bitboard::one(square) | symmetries.iter().map(|it| it.square(square)).collect();
        let (centre, mut altitudes) = (self.altitude(square) + 2 * pairs, self.altitudes);
        for (steps, ring) in (0..).zip(board.floor.rings(centres, Bitboard::EMPTY)) {
            for square in ring {
                let old = self.altitude(square);
                let new = if pairs > 0 { old.max(centre - steps) } else { old.min(centre + steps) };
                // Only differences count, and they must not drift off.
                altitudes.as_flattened_mut()[square] = new - self.top as i16;
            }
        }
        Self::with(board, altitudes, symmetries, faces, clock)
    }

    /// The slope with these `altitudes`. Neighbours must differ by one, and images not at all.
    fn with(
        board: &Board<W>,
        altitudes: Altitudes<W>,
        symmetries: &[Symmetry],
        faces: Option<&Memory>,
        clock: &Clock,
    ) -> Result<Option<Self>, Limit> {
        let (floor, altitude) = (&board.floor, |square: Square| altitudes.as_flattened()[square]);
        // Of two neighbours, the lowest two bits of the altitudes tell which is higher.
        let [odd, upper] = [1, 2].map(|bit| -> Bitboard<W> {
            floor.squares.into_iter().filter(|&it| altitude(it) & bit != 0).collect()
        });
        let downhill = by_direction(|it| {
            let differs = floor.shift(upper, it) ^ upper;
            floor.step(floor.squares, it) - (differs ^ odd)
        });
        let uphill = by_direction(|it| floor.step(floor.squares, it) - downhill[it]);

        let free = by_direction(|it| board.allowed[Forward][it] & downhill[it]);
        let potential = match faces {
            Some(memory) => Potential::by_faces(board, free, symmetries, memory)?,
            None => Potential::without(board, free, clock)?,
        };
        let Some(mut potential) = potential else { return Ok(None) };
        if faces.is_none() && !symmetries.is_empty() {
            potential.make_symmetric(board, symmetries);
        }
        let last = |end| i32::from(altitude(end)) - 2 * potential.ending(end);
        let top = board.ends().into_iter().map(last).max().unwrap_or(0);
        let least = 2 * potential.fall as i64 + i64::from(i32::from(altitude(board.player)) - top);
        Ok(Some(Self { altitudes, free: [downhill, uphill], potential, top, least }))
    }

    #[inline]
    pub fn altitude(&self, square: Square) -> i16 {
        self.altitudes[square.index() / 64 % W][square.index() % 64]
    }

    /// What a walk of `side` costs beyond its steps.
    #[inline]
    pub fn rise(&self, side: Side, from: Square, to: Square) -> i64 {
        let rise = i64::from(self.altitude(to) - self.altitude(from));
        if side == Forward { rise } else { -rise }
    }

    /// What a push wastes, in pairs of moves.
    #[inline]
    pub fn waste(&self, floor: &Floor<W>, side: Side, push: Push) -> u32 {
        let is_free = self.free[side][push.direction()].has(floor.after(side, push));
        self.potential.waste(floor, side, push) - u32::from(is_free)
    }

    /// The moves that a solution wastes by ending on `square`.
    #[inline]
    pub fn ending(&self, square: Square) -> u64 {
        (self.top - i32::from(self.altitude(square)) + 2 * self.potential.ending(square)) as u64
    }
}
