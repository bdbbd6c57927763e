//! Clears the board a group of boxes at a time, where all together have too many positions.
//!
//! Each box makes its own pushes, so what groups without a common box waste adds up. Which groups
//! hold the conflicts is not known in advance. So many are tried, each for a short while, and most
//! are variations on those of the best sum so far. The idea of adding up such conflicts is that of
//! Andreas Junghanns and Jonathan Schaeffer's pattern searches.

use std::cmp::Reverse;

use fastrand::Rng;

use super::{
    claim::{Claim, Sum},
    search::RelaxedSearch,
};
use crate::search::{
    board::{Bitboard, Floor, Side},
    engine::Progress,
    outcome::Limit,
    proof::{Context, Facts, bound::waste::Waste},
    store::Charge,
};

/// The most groups that it remembers.
const MOST_GROUPS: usize = 256;
/// The most groups that it looks at in finding the best sum with a new one.
const MOST_LOOKS: u64 = 32_000;
/// What starting on a group costs, in nodes.
const START_WORK: u64 = 100;

/// The search of a group, with the nodes that it was given and has left.
struct Trial<const W: usize>(Bitboard<W>, RelaxedSearch<W>, u64, u64);

pub struct Groups<const W: usize> {
    side: Side,
    /// The boxes that do not vanish at once.
    stuck: Bitboard<W>,
    trial: Option<Trial<W>>,
    /// The latest groups tried, each with its nodes, or `u64::MAX` if it was cleared.
    tried: Vec<(Bitboard<W>, u64)>,
    /// The groups that waste more than any part of them is known to, the most wasteful first.
    known: Vec<Claim<W>>,
    /// The groups of the best sum, and that sum.
    best: Vec<Bitboard<W>>,
    pub claim: Sum<W>,
    random: Rng,
    spent: u64,
    _lists: Charge,
}

impl<const W: usize> Groups<W> {
    pub fn new(facts: &Facts<W>, side: Side, stuck: Bitboard<W>) -> Result<Self, Limit> {
        let _lists = Charge::new(&facts.memory, 2 * MOST_GROUPS * size_of::<Claim<W>>())?;
        let (tried, known, best) = (Vec::new(), Vec::new(), Vec::new());
        let (claim, random) = (Sum::default(), Rng::with_seed(1));
        Ok(Self { side, stuck, trial: None, tried, known, best, claim, random, spent: 0, _lists })
    }

    /// Expands one position, or starts on a group. It never retires.
    pub fn step(&mut self, cx: &mut Context<W>, waste: &Waste<W>) -> Result<Progress, Limit> {
        let before = cx.meter.used();
        let Some(Trial(boxes, search, nodes, left)) = &mut self.trial else {
            return self.start(cx, waste).map(|()| Progress::Paused);
        };
        let progress = search.step(cx, waste)?;
        *left = left.saturating_sub(cx.meter.used() - before);
        if progress == Progress::Complete {
            self.claim.raise([&search.claim]);
        }
        if progress == Progress::Complete || progress == Progress::Paused && *left > 0 {
            return Ok(progress);
        }
        let group = search.claim;
        self.tried.push((*boxes, if progress == Progress::Retired { u64::MAX } else { *nodes }));
        self.tried.drain(..self.tried.len().saturating_sub(4 * MOST_GROUPS));
        (self.spent, self.trial) = (self.spent + *nodes - *left, None);
        let work = self.add(group);
        cx.spend(work / 4).map(|()| Progress::Paused)
    }

    fn start(&mut self, cx: &mut Context<W>, waste: &Waste<W>) -> Result<(), Limit> {
        let params = &cx.facts.params;
        let (boxes, nodes) = (self.propose(&cx.board().floor), self.spent / params.group_trials);
        let nodes = params.group_nodes.max(nodes);
        let is_new = self.tried.iter().all(|&(group, had)| group != boxes || had < nodes / 3);
        if is_new && boxes.len() > 1 && boxes != self.stuck {
            let search = RelaxedSearch::new(cx.facts, waste, self.side, boxes)?;
            self.trial = Some(Trial(boxes, search, nodes, nodes));
        }
        self.spent += START_WORK;
        cx.spend(START_WORK)
    }

    fn propose(&mut self, floor: &Floor<W>) -> Bitboard<W> {
        let Self { stuck, known, best, random, .. } = self;
        let (stuck, member) = (*stuck, random.choice(&*best).copied().unwrap_or_default());
        let spare = best.iter().fold(stuck, |spare, &group| spare - group);
        let (few, some) = (random.usize(1..=3), random.usize(2..=(2 * stuck.len() / 3).max(2)));
        match random.u8(..8) {
            0 if member.any() => nearest(floor, random, member, stuck, member.len() + few),
            1 if member.any() => {
                nearest(floor, random, member, member | spare, member.len() + some)
            }
            2 | 3 if member.any() => {
                let seed = pick(random, member);
                member - nearest(floor, random, seed, member, few)
            }
            4 if member.any() => member | random.choice(&*best).copied().unwrap_or_default(),
            5 => {
                let rest = stuck - random.choice(&*known).map_or(member, |it| it.boxes);
                let seed = pick(random, rest);
                nearest(floor, random, seed, rest, some + few)
            }
            6 if spare.any() => {
                let seed = pick(random, spare);
                nearest(floor, random, seed, spare, some)
            }
            _ => {
                let seed = pick(random, stuck);
                nearest(floor, random, seed, stuck, some)
            }
        }
    }

    /// Takes note of a group, and of the best sum that has it. Returns the work done.
    fn add(&mut self, group: Claim<W>) -> u64 {
        let covers = |one: &Claim<W>, other: &Claim<W>| {
            one.boxes.within(other.boxes) && one.waste >= other.waste
        };
        let mut work = self.known.len() as u64;
        if group.waste == 0 || self.known.iter().any(|it| covers(it, &group)) {
            return work;
        }
        self.known.retain(|it| !covers(&group, it));
        let mut best = Vec::new();
        extend(&self.known, &mut vec![&group], group.boxes, &mut best, &mut work);
        if merit(&best).0 >= self.claim.waste() {
            self.claim.raise(best.iter().copied());
            self.best = best.iter().map(|it| it.boxes).collect();
        }
        let place = self.known.partition_point(|it| it.waste > group.waste);
        self.known.insert(place, group);
        if self.known.len() > MOST_GROUPS {
            self.known.remove(self.random.usize(..MOST_GROUPS));
        }
        work
    }
}

/// More waste is better, and then fewer boxes.
fn merit<const W: usize>(groups: &[&Claim<W>]) -> (u32, Reverse<usize>) {
    let boxes = groups.iter().map(|it| it.boxes.len()).sum();
    (groups.iter().map(|it| it.waste).sum(), Reverse(boxes))
}

/// Adds some of `others` to the `chosen` groups, which have the boxes `taken`, and keeps the `best`.
fn extend<'a, const W: usize>(
    others: &'a [Claim<W>],
    chosen: &mut Vec<&'a Claim<W>>,
    taken: Bitboard<W>,
    best: &mut Vec<&'a Claim<W>>,
    work: &mut u64,
) {
    if merit(chosen) > merit(best) {
        best.clone_from(chosen);
    }
    for (at, group) in others.iter().enumerate() {
        *work += 1;
        if *work < MOST_LOOKS && !group.boxes.meets(taken) {
            chosen.push(group);
            extend(&others[at + 1..], chosen, taken | group.boxes, best, work);
            chosen.pop();
        }
    }
}

/// One of `squares`, if there are any.
fn pick<const W: usize>(random: &mut Rng, squares: Bitboard<W>) -> Bitboard<W> {
    squares.into_iter().skip(random.usize(..squares.len().max(1))).take(1).collect()
}

/// `group`, and the boxes `among` these that are nearest to it as it grows, up to `count` in all.
fn nearest<const W: usize>(
    floor: &Floor<W>,
    random: &mut Rng,
    mut group: Bitboard<W>,
    among: Bitboard<W>,
    count: usize,
) -> Bitboard<W> {
    while group.len() < count {
        let first = floor.within_steps(group, random.usize(1..=3));
        let mut rings = floor.rings(first, Bitboard::EMPTY);
        let Some(near) = rings.find(|&near| near.meets(among - group)) else { break };
        group |= pick(random, near & (among - group));
    }
    group
}
