//! The teams that an explorer can field. Each solves levels that the others miss.

use super::style::Style;
use crate::search::board::{BACKWARD, FORWARD};

/// What a scout is after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scouting {
    /// There is none: the follower heads for the end of the level.
    None,
    Clear,
    Spread,
}

#[derive(Clone, Copy)]
pub(in crate::search) struct Tactic {
    /// That of the follower.
    pub(super) way: usize,
    pub(super) scouting: Scouting,
    pub(super) scout: Style,
    pub(super) follower: Style,
    /// Whether a follower that is stuck hands over to one from the other end, which heads for
    /// the best position of the first, and so on by turns.
    pub(super) duel: bool,
    /// Its part of the explorer's nodes.
    pub(super) share: u64,
}

const fn team(share: u64, way: usize, scouting: Scouting, scout: Style, follower: Style) -> Tactic {
    Tactic { way, scouting, scout, follower, duel: false, share }
}

const GREEDY: Style = Style::GREEDY;
const CAUTIOUS: Style = Style { cautious: true, ..GREEDY };
const SOCIABLE: Style = Style { sociable: true, ..GREEDY };
const OPENING: Style = Style { regions: 24, ..GREEDY };
const HOMING: Style = Style { regions: 16, distance: 2, ..GREEDY };
const ROOMY: Style = Style { regions: 8, distance: 2, cramp: 4, ..GREEDY };

/// The teams of each explorer. The first is mostly for crowded levels, the second for those with
/// goal rooms. There are two so that a spare thread has one to take.
pub(in crate::search) const SQUADS: [&[Tactic]; 2] = [
    &[
        team(3, FORWARD, Scouting::Spread, OPENING, HOMING),
        team(2, BACKWARD, Scouting::Spread, OPENING, Style { sociable: true, ..HOMING }),
        team(1, BACKWARD, Scouting::Spread, Style { cramp: 4, ..OPENING }, ROOMY),
        team(1, FORWARD, Scouting::Clear, Style { strays: 4, ..GREEDY }, SOCIABLE),
        team(1, FORWARD, Scouting::None, GREEDY, SOCIABLE),
        Tactic {
            duel: true,
            ..team(2, FORWARD, Scouting::Spread, OPENING, Style { regions: 8, ..HOMING })
        },
    ],
    &[
        team(2, FORWARD, Scouting::Clear, CAUTIOUS, CAUTIOUS),
        team(
            1,
            FORWARD,
            Scouting::Clear,
            Style { seed: 3, ..CAUTIOUS },
            Style { gathers: true, ..CAUTIOUS },
        ),
        team(1, BACKWARD, Scouting::Clear, CAUTIOUS, Style { gathers: true, ..CAUTIOUS }),
        team(1, FORWARD, Scouting::Spread, CAUTIOUS, CAUTIOUS),
        team(1, BACKWARD, Scouting::Spread, GREEDY, GREEDY),
    ],
];
