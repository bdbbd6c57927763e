//! Learns dead groups of any size from the positions that the engines are working on.
//!
//! A corral is floor that the player is shut out of. The learner keeps just the boxes around one
//! and tries to get the player in. If that small search runs out of positions, and has never had
//! all its boxes on targets, the group is dead. It is then cut down to the boxes that matter.
//!
//! A dead corral stays, and a harmless one soon goes. So a group gets a search only once it has
//! come up several times, and a longer one if it keeps coming up.

use foldhash::HashMap;

use super::{Pattern, Sample};
use crate::search::{
    Limit,
    bits::Bits,
    board::{FORWARD, shoves},
    cpu,
    engine::{Engine, Facts, Progress},
    meter::Meter,
    pi_corral,
};

/// What expanding one position costs, in nodes.
const WORK: u64 = 10;
/// A group is searched when it has come up this often, and again at every fourfold.
const SIGHTINGS: u64 = 4;
/// The positions that a search may expand for each sighting, and in all.
const POSITIONS: u64 = 8;
const MOST_POSITIONS: u64 = 2048;
/// Groups are remembered up to this many bytes, then forgotten.
const KNOWN_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    Dead,
    Harmless,
    /// Undecided, with the number of sightings.
    Open(u32),
}

/// The boxes around a corral.
#[derive(Clone, Copy)]
struct Group<const W: usize> {
    way: usize,
    boxes: Bits<W>,
    corral: Bits<W>,
    /// Some of the squares that the player has.
    player: Bits<W>,
}

#[derive(Default)]
pub(in crate::search) struct CorralLearner<const W: usize> {
    samples: Vec<Sample<W>>,
    /// By hash of the group. No pattern rests on this.
    known: HashMap<u64, Finding>,
    seen: HashMap<Bits<W>, Bits<W>>,
    /// Box sets, each with some of the squares that the player has.
    open: Vec<(Bits<W>, Bits<W>)>,
    found: Vec<Pattern<W>>,
}

impl<const W: usize> CorralLearner<W> {
    /// Learns what it can from a position, and says whether it seems dead. That answer may rest
    /// on a hash, so it is for searches that prove nothing.
    pub fn study(
        &mut self,
        facts: &Facts<W>,
        way: usize,
        boxes: Bits<W>,
        reach: Bits<W>,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let (board, floor) = (&facts.board, &facts.board.floor);
        meter.spend(WORK)?;
        let mut shut = floor.squares - boxes - reach;
        if shut.is_empty() {
            return Ok(false);
        }
        if facts.deadlocks.holds_pattern(board, way, boxes, reach) {
            return Ok(true);
        }
        while shut.any() {
            // Corrals that touch through boxes are tried each by itself, and then as one.
            let cluster = floor.flood(Bits::one(shut.first()), floor.squares - reach);
            let whole =
                Group { way, boxes: cluster & boxes, corral: cluster - boxes, player: reach };
            shut -= cluster;
            let mut rest = whole.corral;
            while rest.any() {
                let corral = floor.flood(Bits::one(rest.first()), rest);
                rest -= corral;
                let near = floor.around(corral) & boxes;
                let boxes = near | floor.around(near) & boxes;
                let part = (boxes, corral) != (whole.boxes, whole.corral);
                if part && self.sight(facts, Group { boxes, corral, ..whole }, meter)? {
                    return Ok(true);
                }
            }
            if self.sight(facts, whole, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Counts a sighting of `group`, searches it if that is due, and says whether it is dead.
    fn sight(
        &mut self,
        facts: &Facts<W>,
        mut group: Group<W>,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let floor = &facts.board.floor;
        if group.boxes.within(facts.board.targets(group.way)) {
            return Ok(false);
        }
        if self.known.len() * 32 > KNOWN_BYTES {
            self.known.clear();
        }
        meter.spend(WORK / 4)?;
        group.player = floor.flood(group.player, floor.squares - group.boxes);
        let key = group.boxes.mixed()
            ^ group.corral.mixed().rotate_left(17)
            ^ (group.player.first() * 2 + group.way) as u64;
        let finding = self.known.entry(key).or_insert(Finding::Open(0));
        let Finding::Open(sightings) = finding else { return Ok(*finding == Finding::Dead) };
        *sightings += 1;
        let sightings = u64::from(*sightings);
        if sightings < SIGHTINGS || 4_u64.pow(sightings.ilog(4)) != sightings {
            return Ok(false);
        }
        let budget = (POSITIONS * sightings).min(MOST_POSITIONS);
        let verdict = self.search(facts, group, budget, meter)?;
        if verdict != Some(Finding::Dead) {
            let last_try = (budget == MOST_POSITIONS).then_some(Finding::Harmless);
            self.known.extend(verdict.or(last_try).map(|finding| (key, finding)));
            return Ok(false);
        }
        self.known.insert(key, Finding::Dead);
        for square in group.boxes {
            let fewer = Group { boxes: group.boxes - Bits::one(square), ..group };
            if self.search(facts, fewer, budget, meter)? == Some(Finding::Dead) {
                group = fewer;
            }
        }
        let player = floor.flood(group.player, floor.squares - group.boxes);
        self.found.push(Pattern { way: group.way, boxes: group.boxes, player });
        Ok(true)
    }

    /// Tries to get the player into all of the corral. `None` if `budget` positions do not tell.
    fn search(
        &mut self,
        facts: &Facts<W>,
        group: Group<W>,
        budget: u64,
        meter: &mut Meter,
    ) -> Result<Option<Finding>, Limit> {
        self.seen.clear();
        self.open.clear();
        self.open.push((group.boxes, group.player));
        let mut left = budget;
        let finding = cpu::fastest(
            facts.rules.vectors,
            #[inline(always)]
            || self.exhaust(facts, &group, &mut left),
        );
        meter.spend(WORK * (budget - left)).map(|()| finding)
    }

    #[inline(always)]
    fn exhaust(&mut self, facts: &Facts<W>, group: &Group<W>, left: &mut u64) -> Option<Finding> {
        let (board, floor, &Group { way, corral, .. }) = (&facts.board, &facts.board.floor, group);
        // A box that gets this far from the corral is taken off the board.
        let near = group.boxes | corral | floor.around(group.boxes | corral);
        while let Some((boxes, player)) = self.open.pop() {
            let seen = self.seen.entry(boxes).or_insert(Bits::EMPTY);
            if seen.meets(player) {
                continue;
            }
            let reach = floor.flood(player, floor.squares - boxes);
            *seen |= reach;
            *left = left.checked_sub(1)?;
            if boxes.within(board.targets(way))
                || corral.within(reach | boxes) && corral.meets(reach)
            {
                return Some(Finding::Harmless);
            }
            let mut movable = board.movable(way, boxes, reach);
            if way == FORWARD {
                movable = pi_corral::restrict(board, boxes, reach, movable, false);
            }
            let (first, narrow) = (self.open.len(), floor.bottlenecks(reach));
            for shove in shoves(movable) {
                let child = floor.toggle(boxes, shove);
                if facts.deadlocks.kills_part(board, way, shove, child) {
                    continue;
                }
                if !child.within(near) {
                    // Without that box the position is no harder, so it stands for all children.
                    self.open.truncate(first);
                    self.open.push((child & near, reach));
                    break;
                }
                // Unless the box may have cut the old region, this saves most of a flood.
                let kept = (reach - child).only_if(!narrow.has(floor.target(shove)));
                self.open.push((child, kept | Bits::one(floor.after(way, shove))));
            }
        }
        Some(Finding::Dead)
    }
}

impl<const W: usize> Engine<W> for CorralLearner<W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        let floor = &facts.board.floor;
        while meter.left() > 0
            && let Some(Sample { way, boxes, shove }) = self.samples.pop()
        {
            self.study(facts, way, boxes, floor.reach(floor.after(way, shove), boxes), meter)?;
        }
        self.samples.clear();
        Ok(Progress::Paused)
    }

    fn take_patterns(&mut self) -> Vec<Pattern<W>> {
        std::mem::take(&mut self.found)
    }

    fn give_samples(&mut self, samples: &[Sample<W>]) {
        self.samples.extend_from_slice(samples);
    }
}
