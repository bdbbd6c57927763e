//! Strategies drawn by lot. Which one suits a level cannot be told in advance, and one that does
//! is usually quick, so many short tries get through levels that the fixed strategies miss.

use super::{
    strategies::{FirstPhase, Random, Strategy},
    weights::{Advice, Weights, chance},
};
use crate::search::board::{Backward, Forward};

/// Chance that is the same on every run.
struct Dice {
    seed: u64,
    throws: usize,
}

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.throws += 1;
        choices[chance(self.seed, self.throws) % choices.len()]
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.throws += 1;
        chance(self.seed, self.throws).is_multiple_of(count)
    }

    fn greedy(&mut self, regions: &[usize], distances: &[usize]) -> Weights {
        Weights {
            regions: self.pick(regions),
            distance: self.pick(distances),
            immobility: self.pick(&[0, 0, 2, 2, 4]),
            focus: self.pick(&[None, None, Some(1), Some(2), Some(2), Some(3)]),
            range: self.pick(&[None, None, Some(1), Some(3)]),
            files_setbacks: self.one_in(3),
            ..Weights::GREEDY
        }
    }
}

impl Strategy {
    /// The strategy for the `attempt`th start, counted from 1.
    pub fn for_attempt(self, attempt: u64) -> Self {
        let dice = &mut Dice { seed: attempt, throws: 0 };
        match self.random {
            None => self,
            Some(Random::General) => self.general(dice),
            Some(Random::Packing) => self.packing(dice),
        }
    }

    fn general(self, dice: &mut Dice) -> Self {
        let first_weights = dice.greedy(&[16, 24], &[0]);
        let second_weights = dice.greedy(&[4, 8, 8, 16, 24], &[0, 1, 2, 4, 8, 8]);
        let side = dice.pick(&[Forward, Forward, Forward, Backward, Backward]);
        let first =
            if dice.one_in(3) && side == Forward { FirstPhase::None } else { FirstPhase::Spread };
        let advice = if dice.one_in(5) { Advice::Graded } else { Advice::None };
        let second_weights = Weights { advice, cooperates: dice.one_in(4), ..second_weights };
        Self { side, first, first_weights, second_weights, alternates: dice.one_in(3), ..self }
    }

    fn packing(self, dice: &mut Dice) -> Self {
        let side = dice.pick(&[Forward, Forward, Backward]);
        if side == Backward && !dice.one_in(3) {
            let (first_weights, second_weights) = (Weights::GREEDY, Weights::GREEDY);
            return Self { side, first: FirstPhase::Spread, first_weights, second_weights, ..self };
        }
        let gathers = dice.one_in(3);
        let second_weights = Weights {
            advice: dice.pick(&[Advice::Graded, Advice::Graded, Advice::Flat]),
            minds_hotspots: dice.one_in(2),
            files_setbacks: dice.one_in(2),
            gathers,
            distance: usize::from(dice.one_in(2) && gathers),
            ..Weights::GREEDY
        };
        let first_weights = Weights { advice: Advice::Graded, ..Weights::GREEDY };
        Self { side, first: FirstPhase::Unpack, first_weights, second_weights, ..self }
    }
}
