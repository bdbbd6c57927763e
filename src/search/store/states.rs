//! The positions that a search over regions has reached: box sets with the player's region.

use bytemuck::{Pod, Zeroable};

use super::{Memory, Node, Table};
use crate::search::{
    board::{Bitboard, Board, MacroMoves, Push, Side, Square},
    outcome::Limit,
};

/// The best known way to a position.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct State<const W: usize> {
    pub reach: Bitboard<W>,
    pub cost: u32,
    /// 0 for the start.
    pub parent: u32,
    /// The node with the same boxes and another region, or 0.
    sibling: u32,
}

/// Positions by number, from 1, each with its cost and parent.
pub struct States<const W: usize>(Table<Bitboard<W>, State<W>>);

impl<const W: usize> States<W> {
    pub fn new(memory: &Memory) -> Result<Self, Limit> {
        Table::new(memory).map(Self)
    }

    #[inline]
    pub fn get(&self, number: u32) -> Node<Bitboard<W>, State<W>> {
        self.0.nodes()[number as usize]
    }

    /// The number that the next position would get.
    pub fn count(&self) -> u32 {
        self.0.nodes().len() as u32
    }

    /// Position `number`, and those before it.
    pub fn line(&self, number: u32) -> impl Iterator<Item = u32> + Clone {
        std::iter::successors(Some(number), |&it| {
            Some(self.get(it).data.parent).filter(|&it| it != 0)
        })
    }

    /// The number of a position, or 0.
    #[inline]
    pub fn find(&self, boxes: Bitboard<W>, player: Square) -> u32 {
        let mut number = self.0.find(boxes);
        while number != 0 && !{ self.get(number).data.reach }.has(player) {
            number = self.get(number).data.sibling;
        }
        number
    }

    /// Whether the position has been reached at no more than `cost`.
    #[inline]
    pub fn has(&self, boxes: Bitboard<W>, player: Square, cost: u32) -> bool {
        let number = self.find(boxes, player);
        number != 0 && self.get(number).data.cost <= cost
    }

    /// Records a new position, or a cheaper way to a known one, and returns its number.
    #[inline]
    pub fn set(
        &mut self,
        boxes: Bitboard<W>,
        reach: Bitboard<W>,
        cost: u32,
        parent: u32,
    ) -> Result<u32, Limit> {
        let mut number = self.find(boxes, reach.first());
        let mut batch = self.0.open(1)?;
        if number == 0 {
            number = batch.entry(boxes);
            let first = number as usize;
            if { batch.nodes[first].data.reach }.any() {
                number = batch.twin(boxes);
                batch.nodes[number as usize].data.sibling = batch.nodes[first].data.sibling;
                batch.nodes[first].data.sibling = number;
            }
        }
        let node = &mut batch.nodes[number as usize];
        node.data = State { reach, cost, parent, sibling: node.data.sibling };
        Ok(number)
    }

    /// Records a position so that it has a number and a path, but is never found.
    pub fn add_unlisted(
        &mut self,
        boxes: Bitboard<W>,
        reach: Bitboard<W>,
        parent: u32,
    ) -> Result<u32, Limit> {
        let mut batch = self.0.open(2)?;
        // Lookups find the first node of a box set, so there must be an earlier one.
        batch.entry(boxes);
        let number = batch.twin(boxes);
        batch.nodes[number as usize].data = State { reach, cost: 0, parent, sibling: 0 };
        Ok(number)
    }

    /// The pushes by which `side` gets to position `number`, one box at a time.
    pub fn path(&self, board: &Board<W>, side: Side, mut number: u32) -> Vec<Push> {
        let mut pushes = Vec::new();
        while self.get(number).data.parent != 0 {
            let after = self.get(number);
            number = after.data.parent;
            let before = self.get(number);
            let (player, ends) = ({ before.data.reach }.first(), after.data.reach);
            // If the boxes are the same, one has gone round to let the player by.
            let moved = before.key - after.key;
            let mut routes =
                (if moved.any() { moved } else { before.key }).into_iter().map(|from| {
                    let others = before.key - Bitboard::one(from);
                    MacroMoves::new(&board.floor, side, &board.allowed[side], others).route(
                        from,
                        player,
                        (after.key - others).first(),
                        ends,
                    )
                });
            pushes.extend(routes.find(|route| !route.is_empty()).into_iter().flatten().rev());
        }
        pushes.reverse();
        pushes
    }
}
