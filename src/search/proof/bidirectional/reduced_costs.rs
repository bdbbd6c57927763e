//! What the search pays for each step and push, once a potential is taken off.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    board::{Bitboard, Board, Push, Side, Square, pushes_in},
    engine::Costs,
    outcome::Limit,
    proof::{Facts, bound::slope::Slope},
    store::Buffer,
};

/// All that the inner loops need to know of a push.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Effect<const W: usize> {
    /// The square that the box leaves, and the one that it enters.
    pub change: Bitboard<W>,
    /// Where the player ends.
    pub player: Square,
    /// Keeps the size of the whole a multiple of a word.
    padding: u16,
    pub waste: u32,
}

pub struct ReducedCosts<const W: usize> {
    pub costs: Costs,
    /// If there is a slope, steps down it are free.
    pub slope: Option<Slope<W>>,
    /// The reduced cost of a step on foot that is not free.
    pub step: u64,
    /// The reduced cost that every push has, and that of each unit of its waste.
    push: u64,
    waste: u64,
    /// What a solution costs beyond its reduced cost.
    pub discount: i64,
    /// By side and push.
    effects: Buffer<Effect<W>>,
}

impl<const W: usize> ReducedCosts<W> {
    pub fn new(facts: &Facts<W>, costs: Costs) -> Result<Self, Limit> {
        let (floor, slope) = (&facts.board.floor, facts.slope.filter(|_| costs.by_moves()));
        let mut effects = Buffer::zeroed(&facts.memory, 2 * Board::<W>::PUSHES)?;
        for (side, effects) in Side::BOTH.into_iter().zip(effects.chunks_mut(Board::<W>::PUSHES)) {
            for push in pushes_in(facts.board.allowed[side]) {
                let waste = match (&slope, &facts.potential) {
                    (Some(slope), _) => slope.waste(floor, side, push),
                    (_, Some(potential)) => potential.waste(floor, side, push),
                    _ => 1,
                };
                let (change, player) =
                    (floor.toggle(Bitboard::EMPTY, push), floor.after(side, push));
                effects[push.index()] = Effect { change, player, padding: 0, waste };
            }
        }
        let fall = facts.potential.as_ref().map_or(0, |it| it.fall * costs.push);
        let (step, push, waste, discount) = match &slope {
            Some(slope) => {
                let (step, discount) = (2 * costs.walk, slope.least * costs.walk as i64);
                (step, costs.push - costs.walk, step, discount)
            }
            None => (costs.walk, 0, costs.push, fall as i64),
        };
        Ok(Self { costs, slope, step, push, waste, discount, effects })
    }

    /// Looks up the effects of one side's pushes.
    #[inline(always)]
    pub fn effects(&self, side: Side) -> impl Fn(Push) -> Effect<W> {
        let table = &self.effects[side.index() * Board::<W>::PUSHES..][..Board::<W>::PUSHES];
        move |push| table[push.index() % Board::<W>::PUSHES]
    }

    /// The reduced cost of a push with so much `waste`.
    #[inline(always)]
    pub fn push(&self, waste: u32) -> u64 {
        self.push + u64::from(waste) * self.waste
    }

    /// The least waste with which a push costs `cost` or more.
    #[inline]
    pub fn wastes_below(&self, cost: u64) -> u32 {
        // Most searches have no solution to beat, and need not divide.
        let wastes = || cost.saturating_sub(self.push).div_ceil(self.waste).min(u32::MAX.into());
        if cost > u64::MAX / 2 { u32::MAX } else { wastes() as u32 }
    }

    /// The reduced cost of a walk of `side`.
    #[inline]
    pub fn walk(&self, side: Side, from: Square, to: Square, steps: u64) -> u64 {
        let rise = self.slope.as_ref().map_or(0, |slope| slope.rise(side, from, to));
        steps.wrapping_add_signed(rise) * self.costs.walk
    }

    /// The reduced cost of ending a solution with the player on `square`.
    pub fn ending(&self, facts: &Facts<W>, square: Square) -> u64 {
        match (&self.slope, &facts.potential) {
            (Some(slope), _) => slope.ending(square) * self.costs.walk,
            (_, Some(potential)) => potential.ending(square) as u64 * self.costs.push,
            _ => 0,
        }
    }
}
