//! Learns dead groups of any size from the positions that the engines are working on.
//!
//! A corral is floor that the player is shut out of. The learner keeps just the boxes around one
//! and tries to get the player in. If that small search runs out of positions, and has never had
//! all its boxes on targets, the group is dead. It is then cut down to the boxes that matter.

use foldhash::{HashMap, HashSet};

use super::{Pattern, Sample};
use crate::search::{
    Limit,
    bits::Bits,
    board::{FORWARD, shoves},
    engine::{Engine, Facts, Progress},
    meter::Meter,
    pi_corral,
};

/// What expanding one position costs, in nodes.
const WORK: u64 = 10;
/// The most positions in one search.
const POSITIONS: u64 = 200;
/// Groups whose search was in vain are remembered up to this many bytes, then forgotten.
const TRIED_BYTES: usize = 1 << 19;

#[derive(Default)]
pub(in crate::search) struct CorralLearner<const W: usize> {
    samples: Vec<Sample<W>>,
    /// Hashes of groups tried. A collision only costs a deadlock.
    tried: HashSet<u64>,
    seen: HashMap<Bits<W>, Bits<W>>,
    open: Vec<(Bits<W>, usize)>,
    found: Vec<Pattern<W>>,
}

impl<const W: usize> CorralLearner<W> {
    fn study(
        &mut self,
        facts: &Facts<W>,
        sample: Sample<W>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let Sample { way, boxes, shove } = sample;
        let (board, floor) = (&facts.board, &facts.board.floor);
        let player = floor.after(way, shove);
        let reach = floor.reach(player, boxes);
        meter.spend(WORK)?;
        let mut shut = floor.squares - boxes - reach;
        let known = |found: &Pattern<W>| {
            found.way == way && found.boxes.within(boxes) && found.player.has(player)
        };
        if shut.is_empty()
            || self.found.iter().any(known)
            || facts.deadlocks.holds_pattern(board, way, boxes, reach)
        {
            return Ok(());
        }
        while shut.any() {
            // Corrals that touch through boxes are one.
            let cluster = floor.flood(Bits::one(shut.first()), floor.squares - reach);
            let whole = cluster - boxes;
            shut -= whole;
            let mut rest = whole;
            let mut candidates = Vec::new();
            while rest.any() {
                let corral = floor.flood(Bits::one(rest.first()), rest);
                rest -= corral;
                let near = floor.around(corral) & boxes;
                candidates.push((near | floor.around(near) & boxes, corral));
            }
            candidates.push((cluster & boxes, whole));
            for (group, corral) in candidates {
                let key = group.mixed()
                    ^ corral.mixed().rotate_left(17)
                    ^ (floor.reach(player, group).first() * 2 + way) as u64;
                if group.within(board.targets(way)) || !self.tried.insert(key) {
                    continue;
                }

                if self.is_dead(facts, way, group, player, corral, meter)? {
                    let mut boxes = group;
                    for square in group {
                        let fewer = boxes - Bits::one(square);
                        if self.is_dead(facts, way, fewer, player, corral, meter)? {
                            boxes = fewer;
                        }
                    }
                    self.found.push(Pattern { way, boxes, player: floor.reach(player, boxes) });
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Whether `group` is proven dead. Gives up once the player has been in all of `corral`.
    fn is_dead(
        &mut self,
        facts: &Facts<W>,
        way: usize,
        group: Bits<W>,
        player: usize,
        corral: Bits<W>,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let (board, floor) = (&facts.board, &facts.board.floor);
        // A box that gets this far from the corral is taken off the board.
        let near = group | corral | floor.around(group | corral);
        self.seen.clear();
        self.open.clear();
        self.open.push((group, player));
        let mut budget = POSITIONS;
        let mut next = 0;
        while let Some(&(boxes, player)) = self.open.get(next) {
            next += 1;
            let seen = self.seen.entry(boxes).or_insert(Bits::EMPTY);
            if seen.has(player) {
                continue;
            }
            let reach = floor.reach(player, boxes);
            *seen |= reach;
            meter.spend(WORK)?;
            budget -= 1;
            if budget == 0
                || boxes.within(board.targets(way))
                || corral.within(reach | boxes) && corral.meets(reach)
            {
                return Ok(false);
            }
            let mut movable = board.movable(way, boxes, reach);
            if way == FORWARD {
                movable = pi_corral::restrict(board, boxes, reach, movable, false);
            }
            for shove in shoves(movable) {
                let child = floor.toggle(boxes, shove);
                if !facts.deadlocks.kills_part(board, way, shove, child) {
                    self.open.push((child & near, floor.after(way, shove)));
                }
            }
        }
        Ok(true)
    }
}

impl<const W: usize> Engine<W> for CorralLearner<W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        if self.tried.len() * 16 > TRIED_BYTES {
            self.tried.clear();
        }
        while meter.left() > 0
            && let Some(sample) = self.samples.pop()
        {
            self.study(facts, sample, meter)?;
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
