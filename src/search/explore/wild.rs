//! Tactics drawn by lot. Which one suits a level cannot be told in advance, and one that does
//! is usually quick, so many short tries get through levels that the standing teams miss.

use super::{
    style::{Advice, Style, chance},
    tactics::{Scouting, Tactic, Wild},
};
use crate::search::board::{BACKWARD, FORWARD};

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

    fn greedy(&mut self, regions: &[usize], distances: &[usize]) -> Style {
        Style {
            regions: self.pick(regions),
            distance: self.pick(distances),
            cramp: self.pick(&[0, 0, 2, 2, 4]),
            focus: self.pick(&[None, None, Some(1), Some(2), Some(2), Some(3)]),
            range: self.pick(&[None, None, Some(1), Some(3)]),
            restless: self.one_in(3),
            ..Style::GREEDY
        }
    }
}

impl Tactic {
    /// The tactic for a team's `attempt`th start, counted from 1.
    pub(super) fn for_attempt(self, attempt: u64) -> Self {
        let dice = &mut Dice { seed: attempt, throws: 0 };
        match self.wild {
            None => self,
            Some(Wild::Crowds) => self.for_crowds(dice),
            Some(Wild::GoalRooms) => self.for_goal_rooms(dice),
        }
    }

    fn for_crowds(self, dice: &mut Dice) -> Self {
        let scout = dice.greedy(&[16, 24], &[0]);
        let follower = dice.greedy(&[4, 8, 8, 16, 24], &[0, 1, 2, 4, 8, 8]);
        let way = dice.pick(&[FORWARD, FORWARD, FORWARD, BACKWARD, BACKWARD]);
        let scouting =
            if dice.one_in(3) && way == FORWARD { Scouting::None } else { Scouting::Spread };
        let advice = if dice.one_in(5) { Advice::Graded } else { Advice::None };
        let follower = Style { advice, sociable: dice.one_in(4), ..follower };
        Self { way, scouting, scout, follower, duel: dice.one_in(3), ..self }
    }

    fn for_goal_rooms(self, dice: &mut Dice) -> Self {
        let way = dice.pick(&[FORWARD, FORWARD, BACKWARD]);
        if way == BACKWARD && !dice.one_in(3) {
            let (scout, follower) = (Style::GREEDY, Style::GREEDY);
            return Self { way, scouting: Scouting::Spread, scout, follower, ..self };
        }
        let gathers = dice.one_in(3);
        let follower = Style {
            advice: dice.pick(&[Advice::Graded, Advice::Graded, Advice::Flat]),
            minds_clashes: dice.one_in(2),
            restless: dice.one_in(2),
            gathers,
            distance: usize::from(dice.one_in(2) && gathers),
            ..Style::GREEDY
        };
        let scout = Style { advice: Advice::Graded, ..Style::GREEDY };
        Self { way, scouting: Scouting::Clear, scout, follower, ..self }
    }
}
