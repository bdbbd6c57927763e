//! Directions, steps and solutions.

use std::fmt;

/// One of the four ways the player can step. There will never be a fifth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
}

impl Direction {
    /// Up, down, left, right.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The direction that undoes this one.
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Reads a LURD letter of either case.
    pub const fn from_lurd(letter: char) -> Option<Self> {
        match letter {
            'u' | 'U' => Some(Self::Up),
            'd' | 'D' => Some(Self::Down),
            'l' | 'L' => Some(Self::Left),
            'r' | 'R' => Some(Self::Right),
            _ => None,
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["up", "down", "left", "right"][*self as usize])
    }
}

/// One step of the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Step {
    /// Where the player goes.
    pub direction: Direction,
    /// Whether the step pushes a box.
    pub push: bool,
}

impl Step {
    /// The LURD letter: a capital for a push.
    pub const fn letter(self) -> char {
        b"udlrUDLR"[self.direction as usize + 4 * self.push as usize] as char
    }
}

/// Steps that solve a level. Only [`replay`](super::replay()) makes one, so every solution has
/// been checked on a plain grid. It displays as LURD.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solution {
    steps: Vec<Step>,
}

/// As LURD. There is no way back but [`replay`](super::replay()), which needs the level.
#[cfg(feature = "serde")]
impl serde::Serialize for Solution {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl Solution {
    pub(super) fn new(steps: Vec<Step>) -> Self {
        Self { steps }
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The direction of each step, in order.
    pub fn directions(&self) -> impl Iterator<Item = Direction> + '_ {
        self.steps.iter().map(|step| step.direction)
    }

    /// The number of steps, walked or pushed.
    pub fn moves(&self) -> usize {
        self.steps.len()
    }

    /// The number of steps that push a box.
    pub fn pushes(&self) -> usize {
        self.steps.iter().filter(|step| step.push).count()
    }

    /// The moves and the pushes, as reports count them.
    pub(crate) fn length(&self) -> (u64, u64) {
        (self.moves() as u64, self.pushes() as u64)
    }

    /// The steps as LURD text.
    pub fn to_lurd(&self) -> String {
        self.steps.iter().map(|step| step.letter()).collect()
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_lurd())
    }
}
