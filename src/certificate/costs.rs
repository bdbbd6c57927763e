//! What each step costs, once the altitudes of the player and the heights of the boxes are taken off.
//!
//! Every solution costs a fixed amount, plus at least the sum of these *reduced costs*. None is negative.

use std::ops::{Add, Sub};

use super::{
    Certificate, Fault, Meter, Objective,
    Side::{self, Backward, Forward},
    board::Board,
    set::Set,
};

/// The first measure, and the one that breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(pub i64, pub i64);

impl Cost {
    pub const ZERO: Self = Self(0, 0);
    /// Beyond all that a search can come to.
    pub const INFINITE: Self = Self(i64::MAX / 4, 0);
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

pub struct Costs {
    /// What a step on foot costs.
    pub walk: Cost,
    altitudes: Vec<i64>,
    /// By allowed push, its reduced cost.
    pub pushes: Vec<Cost>,
    /// The squares on which the last push can leave the player, each with the reduced cost of ending there.
    pub ends: Vec<(usize, Cost)>,
    /// The claim holds if no solution has a reduced cost below this.
    pub slack: Cost,
}

impl Costs {
    pub fn new(board: &Board, certificate: &Certificate, meter: &mut Meter) -> Result<Self, Fault> {
        let (claim, size) = (certificate.claim, board.size());
        let (walk, push) = match claim.objective {
            Objective::Moves => (Cost(1, 0), Cost(1, 0)),
            Objective::Pushes => (Cost(0, 0), Cost(1, 0)),
            Objective::MovesPushes => (Cost(1, 0), Cost(1, 1)),
            Objective::PushesMoves => (Cost(0, 1), Cost(1, 1)),
        };
        let altitudes =
            Vec::from_iter(by_square(&certificate.altitudes, size)?.into_iter().map(i64::from));
        let heights = by_square(&certificate.heights, size)?;
        let mut pushes = vec![Cost::ZERO; 4 * size];
        for square in 0..size {
            meter.tick(0)?;
            let (alone, height) =
                (Set::of(size, [square]), |face: usize| i64::from(heights[square][face]));
            let faces =
                Vec::from_iter((0..4).filter_map(|it| Some((board.next[square][it]?, height(it)))));
            for &(one, own) in &faces {
                if altitudes[square] - altitudes[one] > walk.0 {
                    return Err(Fault::NegativeCost);
                } else if faces
                    .iter()
                    .any(|&(it, other)| own < other && board.connects(&alone, one, it))
                {
                    return Err(Fault::Faces);
                }
            }
            for step in board.steps(Forward, square) {
                let behind = (step.push % 4) ^ 1;
                let rise = i64::from(heights[step.to][behind]) - height(behind);
                pushes[step.push] =
                    push + Cost(rise + altitudes[step.end] - altitudes[step.stand], 0);
            }
        }
        if pushes.iter().any(|it| it.0 < 0) {
            return Err(Fault::NegativeCost);
        }

        // The altitude of the player and the heights of the boxes, in all.
        let mut total = |side: Side, player: usize| {
            board.origin(side).iter().try_fold(altitudes[player], |sum, square| {
                let (alone, own) = (Set::of(size, [square]), heights[square]);
                let is_manned = |&face: &usize| {
                    board.next[square][face]
                        .is_some_and(|it| own == [own[0]; 4] || board.connects(&alone, it, player))
                };
                meter
                    .tick(0)
                    .map(|()| sum + (0..4).find(is_manned).map_or(0, |face| i64::from(own[face])))
            })
        };
        let pulls = board.legal(Backward, board.origin(Backward), &board.outsets(Backward));
        let totals =
            pulls.iter().map(|it| total(Backward, it.stand)).collect::<Result<Vec<_>, _>>()?;
        let top = totals.iter().copied().max().unwrap_or(0);
        let ends =
            pulls.iter().zip(totals).map(|(it, total)| (it.stand, Cost(top - total, 0))).collect();
        let fall = total(Forward, board.player)? - top;
        // Each push changes the colour of one box.
        let colours = Side::BOTH
            .into_iter()
            .flat_map(|it| board.origin(it).iter())
            .map(|it| board.colours[it]);
        let parity = colours.sum::<usize>() as u32 % 2;
        let slack = claim.bound.map_or(Cost::INFINITE, |[first, second]| {
            let is_spared =
                claim.objective == Objective::Pushes && first % 2 == parity && second == 0;
            Cost(i64::from(first) - i64::from(is_spared) - fall, second.into())
        });
        Ok(Self { walk, altitudes, pushes, ends, slack })
    }

    /// The reduced cost of a walk of `side` that has so many `steps`.
    pub fn of_walk(&self, side: Side, from: usize, to: usize, steps: i64) -> Cost {
        let rise = self.altitudes[to] - self.altitudes[from];
        Cost(steps * self.walk.0 + if side == Forward { rise } else { -rise }, steps * self.walk.1)
    }
}

/// A list of a certificate that has an entry for each square, or none.
fn by_square<T: Clone + Default>(list: &[T], size: usize) -> Result<Vec<T>, Fault> {
    match list.len() {
        0 => Ok(vec![T::default(); size]),
        count if count == size => Ok(list.to_vec()),
        count => {
            Err(Fault::Damaged(format!("it has figures for {count} squares, but there are {size}")))
        }
    }
}
