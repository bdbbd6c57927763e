//! Scores the moves of a position, and weighs each by how far it departs from advice.
//!
//! Each feature has an advisor, who names the best move that improves it. Of the other moves,
//! those that the last move made possible weigh least: to open a way takes a chain of them.

use super::{
    aim::{Aim, FEATURES, Score},
    hauls::{Move, Position, for_each_move},
    terrain::Terrain,
};
use crate::search::{bits::Bits, engine::Facts};

const W_ADVISED: u64 = 0;
const W_BASE: u64 = 1;
const W_UNRELATED: u64 = 1;
const W_RANK: u64 = 1;
const W_WORSE: u64 = 0;
const W_SHUT: u64 = 0;
const STRICT: u64 = 1;
const ADVISORS: u64 = 127;
const USE_PASSAGES: u64 = 1;
const USE_HOT: u64 = 1;
const EXIT_REGIONS: u64 = 1;
const EXIT_PASSAGES: u64 = 0;
const EXIT_STRAYS: u64 = 1;
const EXIT_WIDE: u64 = 1;
const USE_HEMMED: u64 = 0;
const NEARBY: u64 = 0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Choice {
    pub weight: u16,
    pub score: Score,
    pub haul: Move,
}

/// How the search came to a position.
pub(super) struct Approach<const W: usize> {
    pub before: Position<W>,
    pub haul: Move,
}

/// The moves of one position after another.
#[derive(Default)]
pub(super) struct Advice<const W: usize> {
    regions: Vec<Bits<W>>,
    pub choices: Vec<Choice>,
}

impl<const W: usize> Advice<W> {
    /// Lists the choices at `position`, and returns its own score.
    #[inline(always)]
    pub fn consider(
        &mut self,
        facts: &Facts<W>,
        terrain: &[Terrain<W>; 2],
        aim: &mut Aim<W>,
        position: &Position<W>,
        approach: Option<Approach<W>>,
        work: &mut u64,
    ) -> Score {
        let (board, floor, &Position { way, boxes, reach }) =
            (&facts.board, &facts.board.floor, position);
        let remoteness = [&*terrain[way ^ 1].distances, &*terrain[way].distances];
        let (passages, conflicts) = (terrain[way].passages, &*terrain[way].conflicts);
        let Self { regions, choices } = self;
        position.regions(floor, regions);
        let clashes = |square: usize, boxes: Bits<W>| (conflicts[square] & boxes).len();
        let (origin, targets) = (board.origin[way], board.targets(way));
        let score = |(left, strays): (usize, usize),
                     boxes: Bits<W>,
                     regions: usize,
                     clashes: usize,
                     distance: i32| {
            let hemmed = |axis: usize| {
                (boxes - targets - (board.allowed[way][axis] | board.allowed[way][axis + 1])
                    | (boxes - targets) & (floor.shift(boxes, axis) | floor.shift(boxes, axis + 1)))
                .len()
            };
            let hemmed = if USE_HEMMED > 0 { hemmed(0) + hemmed(2) } else { 0 };
            let blocked = (boxes & passages).len() * USE_PASSAGES as usize;
            Score::new([
                left,
                regions,
                strays,
                blocked,
                clashes * USE_HOT as usize,
                hemmed,
                distance.max(0) as usize,
            ])
        };
        let (rating, distance) = aim.view(boxes, origin, remoteness, work);
        let clashing = boxes.into_iter().map(|square| clashes(square, boxes)).sum::<usize>() / 2;
        let own = score(rating, boxes, regions.len(), clashing, distance);

        let mut movable = position.movable(board, !matches!(aim, Aim::Clear(_)));
        let mut freed = boxes;
        if let Some(Approach { before, haul }) = approach {
            let now = board.movable(way, boxes, reach);
            let earlier = board.movable(way, before.boxes, before.reach);
            freed = (0..4).fold(Bits::EMPTY, |freed, at| freed | (now[at] - earlier[at]));
            if NEARBY > 0 {
                freed |=
                    floor.around(floor.around(Bits::one(haul.from())) | Bits::one(haul.from()));
            }
            // Wherever that box can go now, it could have gone at once.
            movable -= Bits::one(haul.to(floor)).only_if(!haul.vanishes());
        }

        choices.clear();
        let pairs = facts.deadlocks.pairs(way);
        for from in movable {
            let (others, first) = (boxes - Bits::one(from), choices.len());
            let arrivals = position.arrivals(board, from, work);
            let clashing = clashing - clashes(from, others);
            let distance = distance - aim.height(from, remoteness);
            if let Aim::Follow(plan, _) = aim {
                plan.lift(from);
            }
            if let Aim::Clear(sinks) = aim
                && let Some(haul) = sinks.exit(board, from, arrivals)
            {
                let depth = sinks.depths[from];
                let beside = floor.around(Bits::one(from));
                let joined = regions.iter().filter(|region| region.meets(beside)).count();
                let (left, strays) = aim.rate(others, board.origin[way], 0);
                let regions = (regions.len() + 1 - joined) * EXIT_REGIONS as usize;
                let blocked = (others & passages).len() * EXIT_PASSAGES as usize;
                let score = Score::new([
                    left,
                    regions,
                    strays * EXIT_STRAYS as usize,
                    blocked,
                    (targets - arrivals[0] - arrivals[1] - arrivals[2] - arrivals[3]).len()
                        * EXIT_WIDE as usize,
                    0,
                    depth.into(),
                ]);
                choices.push(Choice { weight: 0, score, haul });
            }
            for_each_move(
                board,
                position,
                regions,
                (from, arrivals),
                work,
                #[inline(always)]
                |haul, regions| {
                    if others.meets(pairs(haul.last())) {
                        return;
                    }
                    let to = haul.to(floor);
                    let (clashing, distance) =
                        (clashing + clashes(to, others), distance + aim.height(to, remoteness));
                    let after = others | Bits::one(to);
                    let score =
                        score(aim.rate(after, origin, to), after, regions, clashing, distance);
                    choices.push(Choice { weight: 0, score, haul });
                },
            );
            let own_moves = &mut choices[first..];
            own_moves.sort_unstable_by_key(|choice| choice.score);
            let base = W_BASE + W_UNRELATED * u64::from(!freed.has(from));
            for (rank, choice) in own_moves.iter_mut().enumerate() {
                let worse = u64::from(choice.score.feature(0) > own.feature(0));
                let shut = u64::from(choice.score.feature(1) > own.feature(1));
                choice.weight = (base
                    + W_RANK * u64::from((rank + 1).ilog2()).div_ceil(2)
                    + W_WORSE * worse
                    + W_SHUT * shut) as u16;
            }
        }
        *work += 2 * choices.len() as u64 + 10 * regions.len() as u64 + 2 * boxes.len() as u64 + 20;
        self.advise(facts, position, own, aim.heeds_distance());
        own
    }

    /// Takes the weight off the moves that the advisors name.
    #[inline(always)]
    fn advise(&mut self, facts: &Facts<W>, position: &Position<W>, own: Score, distance: bool) {
        let mut named = [(Score::WORST, usize::MAX); FEATURES];
        for (index, choice) in self.choices.iter().enumerate() {
            if choice.score.feature(0) > own.feature(0) || STRICT == 1 && choice.score >= own {
                continue;
            }
            let mut alive = None;
            for (feature, best) in named.iter_mut().enumerate() {
                if choice.score < best.0
                    && ADVISORS >> feature & 1 != 0
                    && (distance || feature + 1 < FEATURES)
                    && choice.score.feature(feature) < own.feature(feature)
                    && (STRICT != 2 || choice.score.leading(feature) == own.leading(feature))
                    && *alive.get_or_insert_with(|| !is_dead(facts, position, choice.haul))
                {
                    *best = (choice.score, index);
                }
            }
        }
        let favourite = named.into_iter().min();
        // Nothing else is advised while a box can leave.
        if favourite.and_then(|it| self.choices.get(it.1)).is_some_and(|it| it.haul.vanishes()) {
            named = [favourite.unwrap_or(named[0]); FEATURES];
        }
        for name in named {
            if let Some(choice) = self.choices.get_mut(name.1) {
                choice.weight = if Some(name) == favourite { 0 } else { W_ADVISED as u16 };
            }
        }
    }
}

/// The quick tests for a deadlock after `haul`.
#[inline]
pub(super) fn is_dead<const W: usize>(
    facts: &Facts<W>,
    position: &Position<W>,
    haul: Move,
) -> bool {
    let (board, way) = (&facts.board, position.way);
    let boxes = haul.apply(&board.floor, position.boxes);
    if haul.vanishes() {
        false
    } else if boxes.len() < board.origin[way].len() {
        facts.deadlocks.kills_part(board, way, haul.last(), boxes)
    } else {
        facts.deadlocks.kills(board, way, haul.last(), boxes)
    }
}
