//! The macro moves of a position, each with the score that it leads to. This is where FESS spends
//! its time, so the features of a child are worked out from those of its parent.

use super::{
    moves::MacroMove,
    novelty::Novelty,
    obstacles::{Arrival, Obstacles},
    score::Score,
    task::Task,
    weights::{Features, Weights},
};
use crate::search::{
    board::{Bitboard, Board, Direction, Floor, Position},
    proof::Facts,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub score: Score,
    pub step: MacroMove,
    /// The move's [scene](super::novelty), and how stale that is. The score includes that.
    pub scene: u16,
    pub staleness: u16,
}

/// Which moves are wanted, and by what to judge them.
pub struct Request<'a, const W: usize> {
    pub position: Position<W>,
    /// The boxes to move.
    pub movers: Bitboard<W>,
    /// Moves that are not among so many best ones may be left out.
    pub enough: usize,
    pub task: &'a mut Task<W>,
    pub weights: &'a Weights,
    pub novelty: Option<&'a Novelty<W>>,
}

/// The moves of one position after another.
pub struct Candidates<const W: usize> {
    obstacles: Obstacles<W>,
    arrivals: Vec<Arrival>,
    pub list: Vec<Candidate>,
}

impl<const W: usize> Candidates<W> {
    pub fn new(board: &Board<W>) -> Self {
        Self { obstacles: Obstacles::new(board), arrivals: Vec::new(), list: Vec::new() }
    }

    /// Lists the moves, and returns the score of the position itself.
    pub fn find(&mut self, facts: &Facts<W>, request: Request<W>, work: &mut u64) -> Score {
        facts.board.floor.cpu.run(
            #[inline(always)]
            || self.fill(facts, request, work),
        )
    }

    #[inline(always)]
    fn fill(&mut self, facts: &Facts<W>, request: Request<W>, work: &mut u64) -> Score {
        let Request { position, movers, enough, task, weights, novelty } = request;
        let (Position { side, boxes, reach }, Self { obstacles, arrivals, list }) =
            (position, self);
        let (unwanted, distance) = (task.unwanted, &mut task.distance);

        // The position itself.
        let (clumps, most_clumps) = obstacles.view(boxes);
        let pushes = distance.view(boxes, work)
            + boxes.into_iter().map(|it| weights.jitter(it)).sum::<i32>();
        let own = Features {
            left: (boxes & unwanted).len(),
            regions: regions(&facts.board.floor, boxes, clumps),
            immobility: most_clumps - clumps,
            distance: pushes as usize,
        };

        list.clear();
        let (mut cutoff, pairs) = (Score::WORST, facts.pruning.pairs(side));
        for from in movers {
            // The position without one box.
            obstacles.list(side, from, &reach, arrivals);
            let Some((here, arrivals)) = arrivals.split_first() else { continue };
            *work += BOX_WORK + arrivals.len() as u64;
            let others = boxes - Bitboard::one(from);
            let pushes = pushes - distance.height(from) - weights.jitter(from);
            let lifted = Features {
                left: own.left - usize::from(unwanted.has(from)),
                regions: own.regions - usize::from(here.cuts),
                immobility: own.immobility - usize::from(here.joins),
                ..own
            };

            // That box on each square that it can go to.
            for &Arrival { square: to, last, cuts, joins, .. } in arrivals {
                let features = Features {
                    left: lifted.left + usize::from(unwanted.has(to)),
                    regions: lifted.regions + usize::from(cuts),
                    immobility: lifted.immobility + usize::from(joins),
                    distance: (pushes + distance.height(to) + weights.jitter(to)).max(0) as usize,
                };
                let score = weights.score(features);
                if score > cutoff {
                    continue;
                }
                let scene = novelty.map_or(0, |it| it.scene(to, others, features.left));
                let staleness = novelty.map_or(0, |it| it.staleness(scene));
                let score = score.plus(staleness.into());
                *work += 1;
                if score > cutoff || others.meets(pairs(last)) {
                    continue;
                }
                let step = MacroMove { from, last };
                list.push(Candidate { score, step, scene, staleness });
                if list.len() / 2 >= enough {
                    cutoff = list.select_nth_unstable(enough - 1).1.score;
                    list.truncate(enough);
                }
            }
        }
        *work += 3 * most_clumps as u64 + 20;
        weights.score(own)
    }
}

/// What it takes to lift a box, in the work of one of its squares.
const BOX_WORK: u64 = 4;

/// The parts into which `boxes` cut the floor, if they and the walls form so many `clumps`, by
/// Euler's formula.
#[inline(always)]
fn regions<const W: usize>(floor: &Floor<W>, boxes: Bitboard<W>, clumps: usize) -> usize {
    let free = floor.squares - boxes;
    let along = free & floor.step(free, Direction::Left);
    let across = free & floor.step(free, Direction::Up);
    let blocks = along & floor.shift(along, Direction::Up);
    clumps + free.len() + blocks.len() - (1 + along.len() + across.len())
}
