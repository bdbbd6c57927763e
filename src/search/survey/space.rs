//! The graph of a level's positions and pushes, in the order of a breadth-first search.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::rules::{Rules, WORK};
use crate::search::{
    board::Push,
    meter::Meter,
    outcome::Limit,
    store::{Buffer, Key, Memory, Table},
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    pub to: u32,
    pub push: Push,
    /// Whether its box gets nearer to a goal (1), farther from them (-1) or neither.
    pub gain: i16,
}

/// Position 0 is the start. A solved position has no edges.
pub struct Space {
    edges: Buffer<Edge>,
    /// Where the edges of each position that has been expanded begin, and then where they end.
    offsets: Buffer<u32>,
    /// The same for the positions that take each number of pushes.
    layers: Vec<usize>,
    pub solved: Vec<usize>,
}

/// Is told once a [`Space`] has the solutions with the fewest pushes, which end in its last layer.
pub type OnSolved<'a> = &'a mut dyn FnMut(&Space, &mut Meter) -> Result<(), Limit>;

impl Space {
    pub fn new(memory: &Memory) -> Result<Self, Limit> {
        let (edges, offsets) = (Buffer::new(memory), Buffer::zeroed(memory, 1)?);
        Ok(Self { edges, offsets, layers: vec![0], solved: Vec::new() })
    }

    pub fn explore<const W: usize>(
        &mut self,
        rules: &Rules<W>,
        meter: &mut Meter,
        on_solved: OnSolved<'_>,
    ) -> Result<(), Limit> {
        let Some(start) = rules.start() else { return Ok(()) };
        // The table counts from 1.
        let (mut table, mut children) = (Table::<_, ()>::new(self.memory())?, Vec::new());
        table.open(1)?.entry(start);
        while self.len() + 1 < table.nodes().len() {
            let layer = self.len()..table.nodes().len() - 1;
            self.layers.push(layer.end);
            let was_solved = !self.solved.is_empty();
            self.solved
                .extend(layer.clone().filter(|at| rules.is_solved(table.nodes()[at + 1].key)));
            if !was_solved && !self.solved.is_empty() {
                on_solved(self, meter)?;
            }
            for at in layer {
                let position = table.nodes()[at + 1].key;
                if !rules.is_solved(position) {
                    rules.expand(position, &mut children);
                    let mut batch = table.open(children.len())?;
                    children.iter().for_each(|it| batch.prefetch_slot(it.1.mixed()));
                    for &(push, child) in &children {
                        let (to, gain) = (batch.entry(child) - 1, rules.gain(push).signum() as i16);
                        self.edges.push(Edge { to, push, gain })?;
                    }
                }
                self.offsets.push(self.edges.len() as u32)?;
                meter.spend(WORK)?;
            }
        }
        Ok(())
    }

    pub fn memory(&self) -> &Memory {
        self.edges.memory()
    }

    /// The positions that have been expanded.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn edges(&self, position: usize) -> &[Edge] {
        &self.edges[self.offsets[position] as usize..self.offsets[position + 1] as usize]
    }

    /// By their fewest pushes from the start, the positions.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator {
        self.layers.windows(2).map(|it| it[0]..it[1])
    }

    /// By position, the fewest pushes that solve it, or `u32::MAX`. All must have been expanded.
    pub fn distances(&self, meter: &mut Meter) -> Result<Buffer<u32>, Limit> {
        let zeroed = |len| Buffer::<u32>::zeroed(self.memory(), len);
        // The edges by where they lead.
        let (mut starts, mut sources) = (zeroed(self.len() + 1)?, zeroed(self.edges.len())?);
        self.edges.iter().for_each(|edge| starts[edge.to as usize] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        for from in 0..self.len() {
            for edge in self.edges(from) {
                starts[edge.to as usize] -= 1;
                sources[starts[edge.to as usize] as usize] = from as u32;
            }
            meter.spend(1)?;
        }
        let (mut distances, mut queue) = (zeroed(self.len())?, zeroed(0)?);
        distances.fill(u32::MAX);
        for &at in &self.solved {
            distances[at] = 0;
            queue.push(at as u32)?;
        }
        let mut next = 0;
        while let Some(at) = queue.get(next).map(|&it| it as usize) {
            for &from in &sources[starts[at] as usize..starts[at + 1] as usize] {
                if distances[from as usize] == u32::MAX {
                    distances[from as usize] = distances[at] + 1;
                    queue.push(from)?;
                }
            }
            next += 1;
            meter.spend(1)?;
        }
        Ok(distances)
    }
}
