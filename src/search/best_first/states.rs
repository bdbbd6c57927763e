//! The positions that a best-first search has reached: box sets with the player's region.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    Limit,
    bits::Bits,
    memory::Memory,
    meter::Clock,
    table::{Node, Table},
};

/// The best known way to a position.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct State<const W: usize> {
    pub reach: Bits<W>,
    pub cost: u32,
    /// 0 for the start.
    pub parent: u32,
    /// The node with the same boxes and another region, or 0.
    sibling: u32,
}

pub(super) struct States<'a, const W: usize>(Table<'a, W, State<W>>);

impl<'a, const W: usize> States<'a, W> {
    pub fn new(memory: Memory<'a>) -> Result<Self, Limit> {
        Table::new(memory).map(Self)
    }

    #[inline]
    pub fn get(&self, number: u32) -> Node<W, State<W>> {
        self.0.nodes()[number as usize]
    }

    #[inline]
    fn find(&self, boxes: Bits<W>, player: usize) -> u32 {
        let mut number = self.0.find(boxes);
        while number != 0 && !{ self.get(number).data.reach }.has(player) {
            number = self.get(number).data.sibling;
        }
        number
    }

    /// Whether the position has been reached at no more than `cost`.
    #[inline]
    pub fn has(&self, boxes: Bits<W>, player: usize, cost: u32) -> bool {
        let number = self.find(boxes, player);
        number != 0 && self.get(number).data.cost <= cost
    }

    /// Records a new position, or a cheaper way to a known one, and returns its number.
    #[inline]
    pub fn set(
        &mut self,
        boxes: Bits<W>,
        reach: Bits<W>,
        cost: u32,
        parent: u32,
        clock: &Clock,
    ) -> Result<u32, Limit> {
        let mut number = self.find(boxes, reach.first());
        let mut batch = self.0.open(1, clock)?;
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
}
