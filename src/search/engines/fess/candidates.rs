//! The macro moves of a position, each with the score that it leads to. This is where FESS spends
//! its time, so the features of a child are worked out from those of its parent.

use super::{
    geography::Geography,
    moves::{BoxMoves, MacroMove},
    score::Score,
    task::{Rating, Task},
    weights::{Features, Weights},
};
use crate::search::{
    board::{Bitboard, Direction, Floor, Position, Square},
    engine::Facts,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// How far it departs from advice.
    pub weight: u16,
    pub score: Score,
    pub step: MacroMove,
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
    /// By side.
    pub geography: &'a [Geography<W>; 2],
}

/// The moves of one position after another.
#[derive(Default)]
pub struct Candidates<const W: usize> {
    regions: Vec<Bitboard<W>>,
    /// If none was left out, the moves of each box are together.
    pub list: Vec<Candidate>,
}

impl<const W: usize> Candidates<W> {
    /// Lists the moves, and returns the score of the position itself.
    pub fn find(&mut self, facts: &Facts<W>, request: Request<W>, work: &mut u64) -> Score {
        facts.board.floor.cpu.run(
            #[inline(always)]
            || self.fill(facts, request, work),
        )
    }

    #[inline(always)]
    fn fill(&mut self, facts: &Facts<W>, request: Request<W>, work: &mut u64) -> Score {
        let Request { position, movers, enough, task, weights, geography } = request;
        let (board, floor, Position { side, boxes, .. }) =
            (&facts.board, &facts.board.floor, position);
        let remoteness = [&*geography[side.opposite()].distances, &*geography[side].distances];
        let (passages, conflicts) = (geography[side].passages, &*geography[side].hotspots);
        let (Self { regions, list }, origin) = (self, board.origin[side]);
        let hotspots_of = |square: Square, boxes: Bitboard<W>| (conflicts[square] & boxes).len();
        let most_loops = loops(floor, Bitboard::EMPTY, 1) + origin.len();
        let immobility = |boxes, regions| most_loops.saturating_sub(loops(floor, boxes, regions));
        let features = |rating: Rating, boxes: Bitboard<W>, regions, hotspots, distance: i32| {
            let Rating { left, out_of_plan } = rating;
            let (blocking, distance) = ((boxes & passages).len(), distance.max(0) as usize);
            Features { left, regions, out_of_plan, blocking, hotspots, immobility: 0, distance }
        };

        // The position itself.
        position.regions(floor, regions);
        let rating = task.view(boxes, origin);
        let distance = boxes.into_iter().map(|square| weights.jitter(square)).sum::<i32>()
            + match task {
                Task::Follow(_, Some(distance)) => distance.view(boxes, work),
                _ => boxes.into_iter().map(|square| task.height(weights, square, remoteness)).sum(),
            };
        let hotspots =
            boxes.into_iter().map(|square| hotspots_of(square, boxes)).sum::<usize>() / 2;
        let own = weights.score(Features {
            immobility: immobility(boxes, regions.len()),
            ..features(rating, boxes, regions.len(), hotspots, distance)
        });

        list.clear();
        let mut cutoff = Score::WORST;
        let (pairs, wanted) = (facts.pruning.pairs(side), task.wanted(boxes));
        for from in movers {
            // The position without one box.
            let (others, arrivals) =
                (boxes - Bitboard::one(from), position.arrivals(board, from, work));
            let hotspots = hotspots - hotspots_of(from, others);
            let distance = distance - task.height(weights, from, remoteness) - weights.jitter(from);
            let beside = floor.around(Bitboard::one(from));
            let count = regions.len() + 1 - regions.iter().filter(|it| it.meets(beside)).count();
            match task {
                Task::Follow(plan, _) => plan.lift(from),
                Task::Unpack(sinks) => {
                    if let Some((step, distance)) = sinks.exit(board, from, arrivals) {
                        let Rating { left, out_of_plan } = task.rate(others, origin, from);
                        let it = Features {
                            left,
                            out_of_plan,
                            regions: count,
                            distance,
                            ..Features::default()
                        };
                        list.push(Candidate { weight: 0, score: weights.score(it), step });
                    }
                }
                Task::Spread => {}
            }

            // That box on each square that it can go to.
            let within = |steps| floor.within_steps(Bitboard::one(from), steps) | wanted;
            let moves = BoxMoves::new(floor, others, from, arrivals);
            for to in moves.squares() & weights.range.map_or(floor.squares, within) {
                let distance = distance + task.height(weights, to, remoteness) + weights.jitter(to);
                let (after, hotspots) =
                    (others | Bitboard::one(to), hotspots + hotspots_of(to, others));
                let mut it =
                    features(task.rate(after, origin, to), after, count, hotspots, distance);
                if weights.immobility > 0 {
                    it.immobility = immobility(after, count);
                }
                let hope = weights.score(it);
                *work += 1;
                // It takes a flood to count the regions, and more of them make no move better.
                if hope > cutoff {
                    continue;
                }
                let (ends, cuts) = moves.to(floor, &position, to, work);
                (it.regions, it.immobility) = (count + cuts, it.immobility.saturating_sub(cuts));
                let score = if cuts == 0 { hope } else { weights.score(it) };
                *work += 1;
                for step in ends.into_iter().flatten().filter(|it| !others.meets(pairs(it.last())))
                {
                    list.push(Candidate { weight: 0, score, step });
                }
                if list.len() / 2 >= enough {
                    cutoff = list.select_nth_unstable(enough - 1).1.score;
                    list.truncate(enough);
                }
            }
        }
        *work += 10 * regions.len() as u64 + 2 * boxes.len() as u64 + 20;
        own
    }
}

/// How many independent loops a player could walk among `boxes` that leave so many `regions`,
/// by Euler's formula.
#[inline(always)]
fn loops<const W: usize>(floor: &Floor<W>, boxes: Bitboard<W>, regions: usize) -> usize {
    let free = floor.squares - boxes;
    let along = free & floor.step(free, Direction::Left);
    let across = free & floor.step(free, Direction::Up);
    let blocks = along & floor.shift(along, Direction::Up);
    (regions + along.len() + across.len()).saturating_sub(free.len() + blocks.len())
}
