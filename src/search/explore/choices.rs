//! The moves of a position, each with the score that it leads to.

use super::{
    aim::Aim,
    hauls::{Move, Moves, Position},
    style::{Features, Score, Style},
    terrain::Terrain,
};
use crate::search::{bits::Bits, board::Floor, engine::Facts};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Choice {
    /// How far it departs from advice.
    pub weight: u16,
    pub score: Score,
    pub haul: Move,
}

/// The moves of one position after another.
#[derive(Default)]
pub(super) struct Choices<const W: usize> {
    regions: Vec<Bits<W>>,
    /// If none was left out, the moves of each box are together.
    pub list: Vec<Choice>,
}

impl<const W: usize> Choices<W> {
    /// Lists the moves at `position`, but for those of `resting` boxes, and maybe some that are
    /// not among the best `enough`. Returns its own score.
    #[inline(always)]
    pub fn list(
        &mut self,
        facts: &Facts<W>,
        terrain: &[Terrain<W>; 2],
        (aim, style): (&mut Aim<W>, &Style),
        position: &Position<W>,
        (resting, enough): (Bits<W>, usize),
        work: &mut u64,
    ) -> Score {
        let (board, floor, &Position { way, boxes, .. }) =
            (&facts.board, &facts.board.floor, position);
        let remoteness = [&*terrain[way ^ 1].distances, &*terrain[way].distances];
        let (passages, conflicts) = (terrain[way].passages, &*terrain[way].conflicts);
        let (Self { regions, list }, origin) = (self, board.origin[way]);
        position.regions(floor, regions);
        let clashes = |square: usize, boxes: Bits<W>| (conflicts[square] & boxes).len();
        let roomiest = loops(floor, Bits::EMPTY, 1) + origin.len();
        let features = |(left, strays), boxes: Bits<W>, regions, clashes, distance: i32| {
            let (blocking, distance) = ((boxes & passages).len(), distance.max(0) as usize);
            Features { left, regions, strays, blocking, clashes, cramp: 0, distance }
        };
        let cramp = |boxes, regions| roomiest.saturating_sub(loops(floor, boxes, regions));
        let rating = aim.view(boxes, origin);
        let distance = boxes.into_iter().map(|square| style.jitter(square)).sum::<i32>()
            + match aim {
                Aim::Follow(_, Some(compass)) => compass.view(boxes, work),
                _ => boxes.into_iter().map(|square| aim.height(style, square, remoteness)).sum(),
            };
        let clashing = boxes.into_iter().map(|square| clashes(square, boxes)).sum::<usize>() / 2;
        let own = style.score(Features {
            cramp: cramp(boxes, regions.len()),
            ..features(rating, boxes, regions.len(), clashing, distance)
        });

        list.clear();
        let mut cutoff = Score::WORST;
        let (pairs, wanted) = (facts.deadlocks.pairs(way), aim.wanted(boxes));
        for from in position.movable(board, !matches!(aim, Aim::Clear(_))) - resting {
            let (others, arrivals) =
                (boxes - Bits::one(from), position.arrivals(board, from, work));
            let clashing = clashing - clashes(from, others);
            let distance = distance - aim.height(style, from, remoteness) - style.jitter(from);
            let beside = floor.around(Bits::one(from));
            let count = regions.len() + 1 - regions.iter().filter(|it| it.meets(beside)).count();
            match aim {
                Aim::Follow(plan, _) => plan.lift(from),
                Aim::Clear(sinks) => {
                    if let Some((haul, depth)) = sinks.exit(board, from, arrivals) {
                        let (left, strays) = aim.rate(others, origin, 0);
                        let features = Features {
                            left,
                            strays,
                            regions: count,
                            distance: depth,
                            ..Features::default()
                        };
                        list.push(Choice { weight: 0, score: style.score(features), haul });
                    }
                }
                Aim::Spread => {}
            }
            let in_range = style
                .range
                .map_or(floor.squares, |steps| floor.within_steps(Bits::one(from), steps) | wanted);
            let moves = Moves::new(floor, others, from, arrivals);
            for to in moves.squares() & in_range {
                let distance = distance + aim.height(style, to, remoteness) + style.jitter(to);
                let (after, clashing) = (others | Bits::one(to), clashing + clashes(to, others));
                let rating = aim.rate(after, origin, to);

                let mut it = features(rating, after, count, clashing, distance);
                if style.cramp > 0 {
                    it.cramp = cramp(after, count);
                }
                let hope = style.score(it);
                *work += 1;
                // It takes a flood to count the regions, and more of them make no move better.
                if hope > cutoff {
                    continue;
                }
                let (ends, cuts) = moves.to(floor, position, to, work);
                (it.regions, it.cramp) = (count + cuts, it.cramp.saturating_sub(cuts));
                let score = if cuts == 0 { hope } else { style.score(it) };
                *work += 1;
                for haul in
                    ends.into_iter().flatten().filter(|haul| !others.meets(pairs(haul.last())))
                {
                    list.push(Choice { weight: 0, score, haul });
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
fn loops<const W: usize>(floor: &Floor<W>, boxes: Bits<W>, regions: usize) -> usize {
    let free = floor.squares - boxes;
    let (along, across) = (free & floor.step(free, 2), free & floor.step(free, 0));
    let blocks = along & floor.shift(along, 0);
    (regions + along.len() + across.len()).saturating_sub(free.len() + blocks.len())
}
