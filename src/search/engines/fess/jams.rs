//! Learns dead groups from the positions that a search makes no progress from.
//!
//! Such a position is searched as an easier level, in which a box vanishes once it has a way to an
//! empty target. Most boxes go at once, and those that stay are a *jam*. If that search runs out of
//! positions, and has never had all its boxes on targets, the jam is dead. It is then cut down to the
//! boxes that matter. Unlike a corral, a jam may be spread over the board.

use foldhash::HashMap;

use super::obstacles::{Arrival, Obstacles};
use crate::search::{
    board::{Bitboard, Position, Square, Successor, pushes_in, union},
    engine::{Context, Facts},
    outcome::Limit,
    prune::{Extent, Pattern},
    stats::{Counter, Tally},
};

/// The most bytes that the positions of a search may take. They are not in buffers.
const MOST_BYTES: usize = 1 << 19;

#[derive(Clone, Copy)]
pub enum Finding<const W: usize> {
    Dead(Pattern<W>),
    Harmless,
    /// The nodes have not been enough to tell.
    Open,
}

pub struct Jams<const W: usize> {
    obstacles: Obstacles<W>,
    arrivals: Vec<Arrival>,
    seen: HashMap<Bitboard<W>, Bitboard<W>>,
    /// Box sets, each with a square of the player's.
    open: Vec<(Bitboard<W>, Square)>,
}

impl<const W: usize> Jams<W> {
    pub fn new(facts: &Facts<W>) -> Self {
        let obstacles = Obstacles::new(&facts.board);
        Self { obstacles, arrivals: Vec::new(), seen: HashMap::default(), open: Vec::new() }
    }

    /// Searches the jam of `position` for so many `nodes`, and reports it if it is dead.
    pub fn study(
        &mut self,
        cx: &mut Context<W>,
        mut position: Position<W>,
        nodes: u64,
    ) -> Result<Finding<W>, Limit> {
        let (floor, before) = (&cx.board().floor, cx.meter.used());
        self.thin_out(cx.facts, &mut position, &mut 0);
        match self.is_dead(cx, position, nodes)? {
            Some(true) => {}
            Some(false) => return Ok(Finding::Harmless),
            None => return Ok(Finding::Open),
        }
        let nodes = 2 * (cx.meter.used() - before) + 100;
        for square in position.boxes {
            let boxes = position.boxes - Bitboard::one(square);
            let reach = floor.flood(position.reach, floor.squares - boxes);
            let mut fewer = Position { boxes, reach, ..position };
            if boxes != position.boxes && self.is_dead(cx, fewer, nodes)? == Some(true) {
                self.thin_out(cx.facts, &mut fewer, &mut 0);
                position = fewer;
            }
        }
        let Position { side, boxes, reach } = position;
        let pattern = Pattern { side, boxes, player: reach, finder: Counter::Jams };
        cx.report.patterns.push(pattern);
        Ok(Finding::Dead(pattern))
    }

    /// Takes away the boxes that have a way to an empty target.
    fn thin_out(&mut self, facts: &Facts<W>, position: &mut Position<W>, work: &mut u64) {
        let (board, floor, side) = (&facts.board, &facts.board.floor, position.side);
        loop {
            let Position { boxes, reach, .. } = *position;
            let empty = board.targets(side) - boxes;
            *work += self.obstacles.view(boxes).1 as u64 / 2;
            union(board.movable(side, boxes, reach)).into_iter().for_each(|from| {
                self.obstacles.list(side, from, &reach, &mut self.arrivals);
                *work += 1 + self.arrivals.len() as u64 / 4;
                if self.arrivals.iter().any(|arrival| empty.has(arrival.square)) {
                    position.boxes -= Bitboard::one(from);
                }
            });
            if position.boxes == boxes {
                return;
            }
            position.reach = floor.flood(reach, floor.squares - position.boxes);
        }
    }

    /// `None` if so many `nodes` do not tell.
    fn is_dead(
        &mut self,
        cx: &mut Context<W>,
        Position { side, boxes, reach }: Position<W>,
        nodes: u64,
    ) -> Result<Option<bool>, Limit> {
        let (facts, board, floor) = (cx.facts, cx.board(), &cx.board().floor);
        let (uncounted, end) = (&mut Tally::default(), cx.meter.used() + nodes);
        self.seen.clear();
        self.open.clear();
        self.open.push((boxes, reach.first()));
        while let Some((boxes, player)) = self.open.pop() {
            let seen = self.seen.entry(boxes).or_insert(Bitboard::EMPTY);
            if seen.has(player) {
                continue;
            }
            let (mut position, mut work) =
                (Position { side, boxes, reach: floor.reach(player, boxes) }, 10);
            *seen |= position.reach;
            self.thin_out(facts, &mut position, &mut work);
            cx.spend(work)?;
            if position.boxes.within(board.targets(side)) {
                return Ok(Some(false));
            } else if cx.meter.used() > end
                || (2 * self.seen.len() + self.open.len()) * 8 * W > MOST_BYTES
            {
                return Ok(None);
            } else if position.boxes != boxes {
                // Without those boxes the position is no harder, so it stands for all children.
                if facts.pruning.find_pattern(board, &position).is_none() {
                    self.open.push((position.boxes, player));
                }
                continue;
            }
            for push in pushes_in(facts.pruning.pushes(board, &position, Extent::Part, uncounted)) {
                let boxes = floor.toggle(boxes, push);
                let child = Successor { side, boxes, push };
                if !facts.pruning.rejects(board, child, Extent::Part, uncounted) {
                    self.open.push((boxes, floor.after(side, push)));
                }
            }
        }
        Ok(Some(true))
    }
}
