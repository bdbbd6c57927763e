//! The pushes by which one side has come to its position, and taking some of them back.

use crate::search::{
    board::{Forward, Side},
    grid::{Grid, Position, Push, Squares},
    outcome::Limit,
    store::{Buffer, Memory},
};

pub struct History {
    pub pushes: Buffer<Push>,
    /// Where the pushes of each move end.
    ends: Buffer<u32>,
}

impl History {
    pub fn new(memory: &Memory) -> Self {
        Self { pushes: Buffer::new(memory), ends: Buffer::new(memory) }
    }

    fn clear(&mut self) {
        self.pushes.set_len(0);
        self.ends.set_len(0);
    }

    pub fn push(&mut self, pushes: &[Push]) -> Result<(), Limit> {
        self.pushes.extend_from_slice(pushes)?;
        self.ends.push(self.pushes.len() as u32)
    }

    /// The pushes of each move: an excursion, or a delivery.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = &[Push]> + ExactSizeIterator {
        (0..self.ends.len()).map(|at| {
            let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.pushes[start as usize..self.ends[at] as usize]
        })
    }

    /// Becomes `other` without the moves whose numbers are `dropped`, and without those that
    /// cannot be made then. Returns where that leads.
    pub fn replay(
        &mut self,
        grid: &Grid,
        side: Side,
        other: &Self,
        dropped: &[usize],
        work: &mut u64,
    ) -> Result<Position, Limit> {
        self.clear();
        let (mut position, mut reach, mut is_intact) =
            (grid.origin[side].clone(), grid.empty_set(), true);
        for (number, pushes) in other.moves().enumerate() {
            if dropped.contains(&number) {
                is_intact = false;
                continue;
            }
            let (player, mut made) = (position.player, 0);
            for &push in pushes {
                if !is_intact && !is_legal(grid, side, &position, push, &mut reach, work) {
                    break;
                }
                position.make(grid, side, push);
                made += 1;
            }
            if made == pushes.len() {
                self.push(pushes)?;
            } else {
                pushes[..made].iter().for_each(|&push| position.make(grid, side, push));
                position.player = player;
            }
        }
        *work += other.pushes.len() as u64 / 8;
        Ok(position)
    }
}

fn is_legal(
    grid: &Grid,
    side: Side,
    position: &Position,
    push: Push,
    reach: &mut Squares,
    work: &mut u64,
) -> bool {
    let (boxes, stand) = (&position.boxes, grid.before(side, push));
    let room = if side == Forward { stand } else { grid.after(side, push) };
    if !boxes.has(push.from()) || boxes.has(grid.target(push)) || boxes.has(room) {
        return false;
    }
    position.player == Some(stand) || {
        *work += grid.find_reach(reach, position) / 2;
        reach.has(stand)
    }
}
