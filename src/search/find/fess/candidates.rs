//! The macro moves of a position, each with the score that it leads to. This is where FESS spends
//! its time, so the features of a child are worked out from those of its parent.

use super::{
    guidance::Guidance,
    moves::MacroMove,
    obstacles::{Arrival, Obstacles},
    score::Score,
    task::Task,
    weights::{Features, Weights},
};
use crate::search::{
    board::{Bitboard, Board, Direction, Floor, Position, Square},
    proof::Facts,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub score: Score,
    pub step: MacroMove,
}

/// By square, the least that a move of the box there has added to a position's
/// [sum](Weights::sum), when its moves were last listed.
///
/// A move changes the prospects of few boxes. So the others are listed in this order, and only for as long
/// as they may beat the best move found. That keeps a position cheap however many boxes it has.
pub struct Outlooks(Vec<i16>);

impl Outlooks {
    pub fn new<const W: usize>(board: &Board<W>) -> Self {
        Self(vec![i16::MIN / 2; board.layout.area()])
    }
}

/// Which moves are wanted, and by what to judge them.
pub struct Request<'a, const W: usize> {
    pub position: Position<W>,
    /// The boxes to move, and those among them that are listed whatever their outlook.
    pub movers: Bitboard<W>,
    pub urgent: Bitboard<W>,
    pub outlooks: &'a mut Outlooks,
    /// How many moves are wanted.
    pub enough: usize,
    pub task: &'a mut Task<W>,
    pub weights: &'a Weights,
    pub guidance: Option<&'a mut Guidance<W>>,
}

/// The moves of one position after another.
pub struct Candidates<const W: usize> {
    obstacles: Obstacles<W>,
    arrivals: Vec<Arrival>,
    /// The boxes to move with their outlooks, in the order in which they are listed.
    order: Vec<(i16, Square)>,
    /// The best moves.
    pub list: Vec<Candidate>,
    /// What the best of the others may score, if there are any.
    pub rest: Option<Score>,
}

impl<const W: usize> Candidates<W> {
    pub fn new(board: &Board<W>) -> Self {
        let obstacles = Obstacles::new(board);
        Self { obstacles, arrivals: Vec::new(), order: Vec::new(), list: Vec::new(), rest: None }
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
        let Request { position, movers, urgent, enough, task, weights, .. } = request;
        let (Outlooks(outlooks), mut guidance) = (request.outlooks, request.guidance);
        let (Position { side, boxes, reach }, Self { obstacles, arrivals, order, list, .. }) =
            (position, &mut *self);
        let (unwanted, distance) = (task.unwanted, &mut task.distance);

        // The position itself.
        let (clumps, most_clumps) = obstacles.view(boxes);
        let pushes = distance.view(boxes, work)
            + boxes.into_iter().map(|it| weights.jitter(it)).sum::<i32>();
        if let Some(guidance) = &mut guidance {
            guidance.view(side.opposite(), facts.board.floor.squares - unwanted);
            guidance.view(side, boxes);
        }
        let own = Features {
            left: (boxes & unwanted).len(),
            guide: guidance.as_ref().map_or(0, |it| it.guide.total),
            regions: regions(&facts.board.floor, boxes, clumps),
            immobility: most_clumps - clumps,
            distance: pushes.max(0) as usize,
        };

        list.clear();
        order.clear();
        let outlook = |it| (if urgent.has(it) { i16::MIN } else { outlooks[it] }, it);
        movers.into_iter().for_each(|it| order.push(outlook(it)));
        order.sort_unstable();
        let (mut cutoff, pairs) = (Score::WORST, facts.pruning.pairs(side));
        let (sum, mut least, mut unlisted) = (weights.sum(own), i32::MAX, Score::WORST);
        let (sure, margin) = ((movers & urgent).len() + 1, facts.params.outlook_margin as i32);
        for (number, &(outlook, from)) in order.iter().enumerate() {
            let is_optional = number >= sure && order.len() - number > FEW_BOXES;
            if is_optional && i32::from(outlook) + margin >= least {
                unlisted = weights.score_of(sum + i32::from(outlook), own);
                break;
            }

            // The position without one box.
            obstacles.list(side, from, &reach, arrivals);
            let Some((here, arrivals)) = arrivals.split_first() else { continue };
            *work += BOX_WORK + arrivals.len() as u64;
            let others = boxes - Bitboard::one(from);
            let pushes = pushes - distance.height(from) - weights.jitter(from);
            if let Some(it) = &mut guidance {
                it.guide.lift(side, it.spot(from));
            }
            let lifted = Features {
                left: own.left - usize::from(unwanted.has(from)),
                guide: guidance.as_ref().map_or(0, |it| it.guide.total),
                regions: own.regions - usize::from(here.cuts),
                immobility: own.immobility - usize::from(here.joins),
                ..own
            };

            // That box on each square that it can go to.
            let mut best = i32::from(i16::MAX);
            for &Arrival { square: to, last, cuts, joins, .. } in arrivals {
                let mut features = Features {
                    left: lifted.left + usize::from(unwanted.has(to)),
                    regions: lifted.regions + usize::from(cuts),
                    immobility: lifted.immobility + usize::from(joins),
                    distance: (pushes + distance.height(to) + weights.jitter(to)).max(0) as usize,
                    ..lifted
                };
                // A box that does not settle seldom lowers the guide, which is dear to ask.
                if unwanted.has(to) && weights.score(features) > cutoff {
                    best = best.min(weights.sum(features) - sum + UNSETTLED);
                    continue;
                }
                if others.meets(pairs(last)) {
                    continue;
                }
                if let Some(it) = &mut guidance {
                    features.guide += it.guide.change(side, it.spot(to));
                }
                best = best.min(weights.sum(features) - sum);
                let score = weights.score(features);
                if score > cutoff {
                    continue;
                }
                list.push(Candidate { score, step: MacroMove { from, last } });
                *work += 1;
                if list.len() / 2 > enough {
                    cutoff = cut(list, enough);
                }
            }
            (outlooks[from], least) = (best.max(i16::MIN.into()) as i16, least.min(best));
            if let Some(it) = &mut guidance {
                it.guide.put_back(side, it.spot(from));
            }
        }
        if list.len() > enough {
            cutoff = cutoff.min(cut(list, enough));
        }
        self.rest = Some(cutoff.min(unlisted)).filter(|&it| it < Score::WORST);
        *work += 3 * most_clumps as u64 + 20;
        weights.score(own)
    }
}

/// Keeps the best moves of a `list` that has more than `enough`. Returns the score of the next.
fn cut(list: &mut Vec<Candidate>, enough: usize) -> Score {
    let next = list.select_nth_unstable(enough).1.score;
    list.truncate(enough);
    next
}

/// What it takes to lift a box, in the work of one of its squares.
const BOX_WORK: u64 = 4;
/// So few boxes are listed whatever their outlook, which costs less than coming back for them.
const FEW_BOXES: usize = 3;
/// What the guide is taken to add for a box that does not settle, where it is not asked.
const UNSETTLED: i32 = 32;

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
