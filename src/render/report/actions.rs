//! What an environment for reinforcement learning calls the four directions.

use std::str::FromStr;

use serde::Serialize;

use crate::Direction;

/// The action for each of [`Direction::ALL`]. The default counts them from 0.
#[derive(Clone, Copy, Debug)]
pub struct Actions([Action; 4]);

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Action {
    Number(u8),
    Letter(char),
}

/// A name that is no environment and no order.
#[derive(Debug, thiserror::Error)]
#[error(
    "expected gym-sokoban, jumanji, envpool, reasoning-gym, ragen or pcgrl, or the directions of the \
     actions 0 to 3, such as urdl"
)]
pub struct ActionsError;

impl Actions {
    pub(super) fn of(self, direction: Direction) -> Action {
        self.0[direction as usize]
    }
}

impl Default for Actions {
    fn default() -> Self {
        Self([0, 1, 2, 3].map(Action::Number))
    }
}

impl FromStr for Actions {
    type Err = ActionsError;

    fn from_str(name: &str) -> Result<Self, ActionsError> {
        let (order, first) = match name {
            "reasoning-gym" => return Ok(Self(['U', 'D', 'L', 'R'].map(Action::Letter))),
            "gym-sokoban" | "ragen" => ("udlr", 1),
            "envpool" => ("udlr", 0),
            "jumanji" => ("urdl", 0),
            "pcgrl" => ("lrud", 0),
            order => (order, 0),
        };
        let place =
            |direction| order.chars().position(|it| Direction::from_lurd(it) == Some(direction));
        match Direction::ALL.map(place) {
            [Some(up), Some(down), Some(left), Some(right)] if order.len() == 4 => {
                Ok(Self([up, down, left, right].map(|place| Action::Number(first + place as u8))))
            }
            _ => Err(ActionsError),
        }
    }
}
