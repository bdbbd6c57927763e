//! The teams that an explorer fields. Each solves levels that the others miss.

use super::style::{Advice, Style};
use crate::search::board::{BACKWARD, Board, FORWARD};

/// What a scout is after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scouting {
    /// There is none: the follower heads for the end of the level.
    None,
    Clear,
    Spread,
}

/// The kind of level that a wild team draws its tactics for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wild {
    Crowds,
    GoalRooms,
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
    /// If there is one, all of the above is drawn anew for each attempt.
    pub(super) wild: Option<Wild>,
    /// Its part of the explorer's nodes.
    pub(super) share: u64,
}

const fn team(share: u64, way: usize, scouting: Scouting, scout: Style, follower: Style) -> Tactic {
    Tactic { way, scouting, scout, follower, duel: false, wild: None, share }
}

const fn duel(scouting: Scouting, scout: Style, follower: Style) -> Tactic {
    Tactic { duel: true, ..team(1, FORWARD, scouting, scout, follower) }
}

const fn wild(share: u64, kind: Wild) -> Tactic {
    Tactic { wild: Some(kind), ..team(share, FORWARD, Scouting::None, GREEDY, GREEDY) }
}

const GREEDY: Style = Style::GREEDY;
const CAUTIOUS: Style = Style { advice: Advice::Graded, ..GREEDY };
const GATHERING: Style = Style { gathers: true, ..CAUTIOUS };
const OPENING: Style = Style { regions: 24, ..GREEDY };
const HOMING: Style = Style { regions: 16, distance: 2, ..GREEDY };
const ROOMY: Style = Style { regions: 8, distance: 2, cramp: 4, ..GREEDY };
const LOCAL: Style = Style { regions: 16, focus: Some(2), range: Some(3), ..GREEDY };
const DIRECT: Style = Style { sociable: true, regions: 8, distance: 8, ..LOCAL };
const WARY: Style = Style { regions: 24, distance: 4, cramp: 2, focus: Some(2), ..CAUTIOUS };

/// The teams of each explorer. There are two so that a spare thread has one to take.
pub(in crate::search) fn squads<const W: usize>(board: &Board<W>) -> [&'static [Tactic]; 2] {
    let [boxes, goals] = board.origin;
    [GENERAL, if 2 * (boxes & goals).len() < boxes.len() { PACKING } else { SETTLED }]
}

const GENERAL: &[Tactic] = &[
    team(3, FORWARD, Scouting::Spread, OPENING, HOMING),
    team(2, BACKWARD, Scouting::Spread, OPENING, Style { sociable: true, ..HOMING }),
    team(1, BACKWARD, Scouting::Spread, Style { cramp: 4, ..OPENING }, ROOMY),
    team(1, BACKWARD, Scouting::Spread, LOCAL, Style { distance: 1, ..HOMING }),
    team(1, FORWARD, Scouting::None, GREEDY, DIRECT),
    duel(Scouting::Spread, OPENING, Style { regions: 8, ..HOMING }),
    duel(Scouting::None, GREEDY, WARY),
    wild(1, Wild::Crowds),
];

/// For levels with goal rooms to fill.
const PACKING: &[Tactic] = &[
    team(1, FORWARD, Scouting::Clear, CAUTIOUS, Style { restless: true, ..CAUTIOUS }),
    team(1, FORWARD, Scouting::Clear, CAUTIOUS, Style { advice: Advice::Flat, ..GREEDY }),
    team(1, FORWARD, Scouting::Clear, Style { seed: 3, ..CAUTIOUS }, GATHERING),
    team(1, BACKWARD, Scouting::Clear, CAUTIOUS, GATHERING),
    team(1, FORWARD, Scouting::Spread, CAUTIOUS, CAUTIOUS),
    team(1, BACKWARD, Scouting::Spread, GREEDY, GREEDY),
    wild(2, Wild::GoalRooms),
];

/// For levels that start with most boxes on goals, and so have no packing order to find.
const SETTLED: &[Tactic] = &[
    team(
        2,
        BACKWARD,
        Scouting::Spread,
        Style { seed: 5, ..OPENING },
        Style { sociable: true, ..HOMING },
    ),
    team(
        2,
        FORWARD,
        Scouting::Spread,
        Style { seed: 5, ..OPENING },
        Style { focus: Some(2), ..HOMING },
    ),
    team(1, FORWARD, Scouting::None, GREEDY, Style { sociable: true, ..GREEDY }),
    team(2, BACKWARD, Scouting::Spread, GREEDY, GREEDY),
];
