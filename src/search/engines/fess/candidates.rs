//! The macro moves of a position, each with the score that it leads to. This is where FESS spends
//! its time, so the features of a child are worked out from those of its parent.

use super::{
    geography::Geography,
    moves::MacroMove,
    novelty::Novelty,
    obstacles::{Arrival, Obstacles},
    score::Score,
    task::{Rating, Task},
    weights::{Features, Weights},
};
use crate::search::{
    board::{Bitboard, Board, Direction, Floor, Position, Square},
    engine::Facts,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// How far it departs from advice.
    pub weight: u16,
    pub score: Score,
    pub step: MacroMove,
    /// Its scene, and how stale that is. The score includes that.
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
    /// By side.
    pub geography: &'a [Geography<W>; 2],
}

/// The moves of one position after another.
pub struct Candidates<const W: usize> {
    obstacles: Obstacles<W>,
    arrivals: Vec<Arrival>,
    /// If none was left out, the moves of each box are together.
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
        let Request { position, movers, enough, task, weights, novelty, geography } = request;
        let (board, Position { side, boxes, reach }) = (&facts.board, position);
        let remoteness = [&*geography[side.opposite()].distances, &*geography[side].distances];
        let Geography { passages, hotspots: conflicts, .. } = &geography[side];
        let (Self { obstacles, arrivals, list }, origin) = (self, board.origin[side]);
        let conflicts: &[_] = conflicts;
        let hotspots_of = |square: Square, boxes: Bitboard<W>| (conflicts[square] & boxes).len();
        let height = |task: &mut Task<W>, square| {
            task.height(weights, square, remoteness) + weights.jitter(square)
        };

        // The position itself.
        let (clumps, most_clumps) = obstacles.view(boxes);
        let Rating { left, out_of_plan } = task.view(boxes, origin);
        let distance = match task {
            Task::Follow(_, Some(distance)) => {
                distance.view(boxes, work)
                    + boxes.into_iter().map(|it| weights.jitter(it)).sum::<i32>()
            }
            _ => boxes.into_iter().map(|square| height(task, square)).sum(),
        };
        let own = Features {
            left,
            regions: regions(&board.floor, boxes, clumps),
            out_of_plan,
            blocking: (boxes & *passages).len(),
            hotspots: boxes.into_iter().map(|square| hotspots_of(square, boxes)).sum::<usize>() / 2,
            immobility: most_clumps - clumps,
            distance: distance.max(0) as usize,
        };

        list.clear();
        let mut cutoff = Score::WORST;
        let (pairs, wanted) = (facts.pruning.pairs(side), task.wanted(boxes));
        for from in movers {
            // The position without one box.
            obstacles.list(side, from, &reach, arrivals);
            let Some((here, arrivals)) = arrivals.split_first() else { continue };
            *work += BOX_WORK + arrivals.len() as u64;
            let others = boxes - Bitboard::one(from);
            let distance = distance - height(task, from);
            let lifted = Features {
                regions: own.regions - usize::from(here.cuts),
                blocking: own.blocking - usize::from(passages.has(from)),
                hotspots: own.hotspots - hotspots_of(from, others),
                immobility: own.immobility - usize::from(here.joins),
                ..own
            };
            let Rating { left, out_of_plan } = task.lift(others, origin, from);
            if let Task::Unpack(sinks) = task
                && let Some((step, distance)) = sinks.exit(from, arrivals)
            {
                let (regions, rest) = (lifted.regions, Features::default());
                let score =
                    weights.score(Features { left, out_of_plan, regions, distance, ..rest });
                list.push(Candidate { weight: 0, score, step, scene: 0, staleness: 0 });
            }

            // That box on each square that it can go to.
            let in_range = weights.range.map_or(board.floor.squares, |steps| {
                board.floor.within_steps(Bitboard::one(from), steps) | wanted
            });
            for &Arrival { square: to, last, cuts, joins, .. } in arrivals {
                if !in_range.has(to) {
                    continue;
                }
                let Rating { left, out_of_plan } =
                    task.rate(Rating { left, out_of_plan }, &origin, to);
                let mut features = Features {
                    left,
                    regions: lifted.regions + usize::from(cuts),
                    out_of_plan,
                    blocking: lifted.blocking + usize::from(passages.has(to)),
                    immobility: lifted.immobility + usize::from(joins),
                    distance: (distance + height(task, to)).max(0) as usize,
                    ..lifted
                };
                if weights.first_part(&features) as u64 > cutoff.part(0) {
                    continue;
                }
                features.hotspots += hotspots_of(to, others);
                let scene = novelty.map_or(0, |it| it.scene(to, others, left));
                let staleness = novelty.map_or(0, |it| it.staleness(scene));
                let mut score = weights.score(features);
                if staleness > 0 {
                    score = score.plus(staleness.into());
                }
                *work += 1;
                if score > cutoff || others.meets(pairs(last)) {
                    continue;
                }
                let step = MacroMove::new(from, last);
                list.push(Candidate { weight: 0, score, step, scene, staleness });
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
