//! Learns dead groups of any size from the positions that the engines are working on.
//!
//! ```text
//! ######
//! #xx#       The player is shut out of the squares x. The two
//! #xx$ @     boxes that fence them are searched alone.
//! ##$#
//! ```
//!
//! A corral is floor that the player is shut out of. The learner keeps just the boxes around one
//! and tries to get the player in. If that small search runs out of positions, and has never had
//! all its boxes on targets, the group is dead. It is then cut down to the boxes that matter.
//!
//! A dead corral stays, and a harmless one soon goes. So a group gets a search only once it has
//! come up several times, and a longer one if it keeps coming up.

use foldhash::HashMap;

use crate::search::{
    board::{Bitboard, Floor, Position, Side, Successor, pushes_in},
    engine::{Engine, Progress},
    outcome::Limit,
    proof::{
        Context, Facts,
        deadlock::{Extent, Pattern},
    },
    stats::{Counter, Tally},
};

/// What expanding one position costs, in nodes.
const WORK: u64 = 10;
/// Groups are remembered up to this many bytes, then forgotten.
const KNOWN_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    /// The group's boxes cannot all get to targets.
    Dead,
    /// The boxes can, but nothing can get to an empty target. That makes no pattern, since a position
    /// with the same group may have a box there.
    Sealed,
    Harmless,
    /// Undecided, with the number of sightings.
    Open(u32),
}

/// The boxes around a corral.
#[derive(Clone, Copy)]
struct Group<const W: usize> {
    side: Side,
    boxes: Bitboard<W>,
    corral: Bitboard<W>,
    /// The targets in it that have to be filled.
    empty: Bitboard<W>,
    /// Some of the squares that the player has.
    player: Bitboard<W>,
}

impl<const W: usize> Group<W> {
    /// A box that leaves these squares is taken off the board.
    fn zone(&self, floor: &Floor<W>) -> Bitboard<W> {
        floor.within_steps(self.boxes | self.corral, 1)
    }
}

#[derive(Default)]
pub struct CorralLearner<const W: usize> {
    /// What is known of each group, by its hash. No pattern rests on this.
    known: HashMap<u64, Finding>,
    seen: HashMap<Bitboard<W>, Bitboard<W>>,
    /// Box sets, each with some of the squares that the player has.
    open: Vec<(Bitboard<W>, Bitboard<W>)>,
}

impl<const W: usize> CorralLearner<W> {
    /// Learns what it can from a position, and says whether it seems dead. That answer may rest on
    /// a hash, so it is for searches that prove nothing.
    pub fn study(&mut self, cx: &mut Context<W>, position: &Position<W>) -> Result<bool, Limit> {
        let (board, floor, &Position { side, boxes, reach }) =
            (cx.board(), &cx.board().floor, position);
        let (targets, inside) = (board.targets(side), floor.squares - reach);
        let empty = (targets - boxes).only_if(boxes.len() == board.box_count());
        // Only a corral with an empty target, or with a box to move in its group, can be dead.
        let loose = boxes - targets;
        let business = empty | floor.around(loose | floor.around(loose) & boxes);
        let mut shut = inside - boxes;
        cx.spend(WORK / 4)?;
        while shut.any() {
            // Corrals that touch through boxes are tried each by itself, and then as one.
            let cluster = floor.flood(Bitboard::one(shut.first()), inside);
            let (corral, empty) = (cluster - boxes, cluster & empty);
            let whole = Group { side, boxes: cluster & boxes, corral, empty, player: reach };
            shut -= cluster;
            let mut rest = whole.corral & business;
            while rest.any() {
                let corral = floor.flood(Bitboard::one(rest.first()), whole.corral);
                rest -= corral;
                let near = floor.around(corral) & boxes;
                let boxes = near | floor.around(near) & boxes;
                let part = (boxes, corral) != (whole.boxes, whole.corral);
                let empty = corral & empty;
                if part && self.sight(cx, Group { boxes, corral, empty, ..whole })? {
                    return Ok(true);
                }
            }
            if self.sight(cx, whole)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Counts a sighting of `group`, searches it if that is due, and says whether it is dead.
    fn sight(&mut self, cx: &mut Context<W>, mut group: Group<W>) -> Result<bool, Limit> {
        let (floor, params) = (&cx.board().floor, &cx.facts.params);
        if group.empty.is_empty() && group.boxes.within(cx.board().targets(group.side)) {
            return Ok(false);
        }
        if self.known.len() * 32 > KNOWN_BYTES {
            self.known.clear();
        }
        cx.spend(WORK / 4)?;
        group.player = floor.flood(group.player, floor.squares - group.boxes);
        let key = group.boxes.mixed()
            ^ group.corral.mixed().rotate_left(17)
            ^ (group.player.first().index() * 4
                + usize::from(group.empty.any()) * 2
                + group.side.index()) as u64;
        let finding = self.known.entry(key).or_insert(Finding::Open(0));
        let Finding::Open(sightings) = finding else { return Ok(*finding != Finding::Harmless) };
        *sightings += 1;
        let sightings = u64::from(*sightings);
        // It is searched again each time that the sightings have grown fourfold.
        let times = sightings / params.corral_sightings;
        if times == 0 || 4_u64.pow(times.ilog(4)) * params.corral_sightings != sightings {
            return Ok(false);
        }
        let budget = (params.corral_positions * sightings).min(params.corral_most_positions);
        let verdict = self.search(cx, group, budget)?;
        if verdict != Some(Finding::Dead) {
            let last_try = (budget == params.corral_most_positions).then_some(Finding::Harmless);
            self.known.extend(verdict.or(last_try).map(|finding| (key, finding)));
            return Ok(verdict == Some(Finding::Sealed));
        }
        self.known.insert(key, Finding::Dead);
        group.empty = Bitboard::EMPTY;
        for square in group.boxes {
            let fewer = Group { boxes: group.boxes - Bitboard::one(square), ..group };
            if self.search(cx, fewer, budget)? == Some(Finding::Dead) {
                group = fewer;
            }
        }
        let player = floor.flood(group.player, floor.squares - group.boxes);
        let (Group { side, boxes, .. }, zone, finder) =
            (group, group.zone(floor), Counter::Corrals);
        cx.report.lessons.patterns.push(Pattern { side, boxes, player, zone, finder });
        Ok(true)
    }

    /// Tries to get the player into all of the corral. `None` if `budget` positions do not tell.
    fn search(
        &mut self,
        cx: &mut Context<W>,
        group: Group<W>,
        budget: u64,
    ) -> Result<Option<Finding>, Limit> {
        self.seen.clear();
        self.open.clear();
        self.open.push((group.boxes, group.player));
        let mut left = budget;
        let finding = self.exhaust(cx.facts, &group, &mut left);
        cx.spend(WORK * (budget - left)).map(|()| finding)
    }

    fn exhaust(&mut self, facts: &Facts<W>, group: &Group<W>, left: &mut u64) -> Option<Finding> {
        let (board, floor, &Group { side, corral, .. }) = (&facts.board, &facts.board.floor, group);
        let (uncounted, mut unreached, mut can_settle) =
            (&mut Tally::default(), group.empty, false);
        let near = group.zone(floor);
        while let Some((boxes, player)) = self.open.pop() {
            let seen = self.seen.entry(boxes).or_insert(Bitboard::EMPTY);
            if seen.meets(player) {
                continue;
            }
            let reach = floor.flood(player, floor.squares - boxes);
            *seen |= reach;
            *left = left.checked_sub(1)?;
            unreached -= reach | boxes;
            can_settle |= boxes.within(board.targets(side));
            if can_settle && unreached.is_empty()
                || corral.within(reach | boxes) && corral.meets(reach)
            {
                return Some(Finding::Harmless);
            }
            let movable = facts.pruning.pushes(
                board,
                &Position { side, boxes, reach },
                Extent::Part,
                uncounted,
            );
            let (first, narrow) = (self.open.len(), floor.bottlenecks(reach));
            for push in pushes_in(movable) {
                let child = floor.toggle(boxes, push);
                let successor = Successor { side, boxes: child, push };
                if facts.pruning.rejects(board, successor, Extent::Part, uncounted) {
                    continue;
                }
                if !child.within(near) {
                    // Without that box the position is no harder, so it stands for all children.
                    self.open.truncate(first);
                    self.open.push((child & near, reach));
                    break;
                }
                // Unless the box may have cut the old region, this saves most of a flood.
                let kept = (reach - child).only_if(!narrow.has(floor.target(push)));
                self.open.push((child, kept | Bitboard::one(floor.after(side, push))));
            }
        }
        Some(if can_settle { Finding::Sealed } else { Finding::Dead })
    }
}

impl<const W: usize> Engine<Facts<W>> for CorralLearner<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let mut samples = cx.facts.samples.iter().rev();
        while cx.may_go_on()
            && let Some(sample) = samples.next()
        {
            let position = sample.position(&cx.board().floor);
            cx.spend(WORK)?;
            if cx.facts.pruning.find_pattern(cx.board(), &position).is_none() {
                self.study(cx, &position)?;
            }
        }
        Ok(Progress::Paused)
    }
}
