//! The search for the fewest moves or pushes of an easy level that fits one word, such as Boxoban's.
//!
//! It is the [bidirectional search](super::bidirectional) for levels so small that the upkeep of queues and
//! trails would take most of the time. All is in a few arrays with numbers of 16 bits, and a level that outgrows
//! them is left to that search. For the moves it goes by a [slope](crate::search::proof::bound::slope), and for
//! the pushes every step is free.
//!
//! A *front* here has one source: a push, or the front before it. So the fronts are their own trail,
//! and those of one cost form a linked list.

mod arena;
mod meetings;
mod rows;
mod search;

use bytemuck::Zeroable;

use self::{
    arena::{Arena, Effect},
    meetings::{Meeting, Meetings},
    rows::{Ground, Rows},
    search::Stint,
};
use crate::search::{
    board::{
        Backward, Bitboard, Cpu, Direction, Forward, Position, Push, Side, Square, by_direction,
    },
    engine::{Argument, Engine, Progress},
    options::Objective,
    outcome::Limit,
    proof::{Context, Facts, bound::reduce},
};

/// The node of the solved position.
const SOLVED: u16 = 1;

/// How far one side has come.
#[derive(Clone, Copy, Default)]
struct Frontier {
    /// No front waits at a lower cost.
    least: usize,
    /// Fronts waiting now, and when that became the least. And those expanded since.
    waiting: usize,
    were_waiting: usize,
    expanded: usize,
}

impl Frontier {
    /// An estimate of the work that it takes to get further.
    #[inline(always)]
    fn effort(&self) -> usize {
        self.were_waiting.max(self.expanded / 2)
    }

    /// The reduced cost of any solution yet to be found, at least.
    #[inline(always)]
    fn sum([forward, backward]: &[Self; 2], is_even: bool) -> usize {
        let (is_over, sum) =
            (forward.waiting == 0 || backward.waiting == 0, forward.least + backward.least);
        if is_over { usize::MAX } else { sum + (sum & usize::from(is_even)) }
    }
}

pub struct Small {
    arena: Arena,
    /// By side.
    grounds: [Ground; 2],
    frontiers: [Frontier; 2],
    rows: Rows,
    side: Side,
    meetings: Meetings,
    /// What a solution costs beyond its reduced cost, and the highest reduced cost of one step.
    discount: i64,
    dearest: usize,
    /// Whether every solution has an even reduced cost.
    is_even: bool,
}

fn word<const W: usize>(set: Bitboard<W>) -> u64 {
    set.words()[0]
}

fn set<const W: usize>(word: u64) -> Bitboard<W> {
    let mut set = Bitboard::EMPTY;
    set.words_mut()[0] = word;
    set
}

impl Small {
    /// Whether it takes the place of the bidirectional search while the level is easy.
    pub fn suits<const W: usize>(facts: &Facts<W>) -> bool {
        let (params, [boxes, goals]) = (&facts.params, facts.board.origin);
        let has_bound = match facts.objective {
            Objective::Moves => facts.slope.is_some(),
            _ => facts.costs.by_regions() && facts.potential.is_some(),
        };
        W == 1 && params.bidirectional.min(params.small) > 0 && has_bound && boxes != goals
    }

    /// The search of a level that it [suits](Self::suits).
    pub fn new<const W: usize>(facts: &Facts<W>) -> Result<Self, Limit> {
        let (board, floor) = (&facts.board, &facts.board.floor);
        let slope = facts.slope.as_ref();
        let potential =
            slope.map(|it| &it.potential).or(facts.potential.as_ref()).ok_or(Limit::NoEngine)?;
        let entered = by_direction(|it| word(floor.step(floor.squares, it)));
        let ground = |side: Side| Ground {
            stride: floor.stride as u32,
            entered,
            free: slope.map_or(entered, |it| it.free[side].map(word)),
            allowed: board.allowed[side].map(word),
        };
        let mut this = Self {
            arena: Arena::new(&facts.memory)?,
            grounds: [ground(Forward), ground(Backward)],
            frontiers: Default::default(),
            rows: Rows::zeroed(),
            side: Forward,
            meetings: Meetings::NONE,
            discount: slope.map_or(potential.fall as i64, |it| it.least),
            is_even: slope.is_none() && facts.wastes_evenly(),
            dearest: 2,
        };

        let mut arena = this.arena.open();
        for side in Side::BOTH {
            let pairs = facts.pruning.pairs(side);
            for direction in Direction::ALL {
                board.allowed[side][direction].into_iter().for_each(|from| {
                    let push = Push::new(from, direction);
                    let reduced = match slope {
                        Some(slope) => 2 * slope.waste(floor, side, push) as usize,
                        None => potential.waste(floor, side, push) as usize,
                    };
                    this.dearest = this.dearest.max(reduced);
                    arena.lists.effects[side][64 * direction.index() + from.index() % 64] =
                        Effect {
                            change: word(floor.toggle(Bitboard::EMPTY, push)),
                            deadly: word(pairs(push)),
                            player: floor.after(side, push).index() as u64,
                            reduced: reduced as u64,
                        };
                });
            }
        }
        let [boxes, goals] = board.origin.map(word);
        let (_, start) = (arena.add_root(goals), arena.add_root(boxes));
        arena.marks[usize::from(SOLVED)][Backward] = word(floor.squares);
        arena.add_outset(Forward, start, board.player, 0);
        for square in board.ends() {
            let reduced = slope.map_or(0, |it| it.ending(square));
            this.meetings.endings[square.index() % 64] = reduced as u8;
            arena.add_outset(Backward, SOLVED, square, reduced as usize);
        }
        drop(arena);
        for (frontier, waiting) in this.frontiers.iter_mut().zip([1, board.ends().len()]) {
            (frontier.waiting, frontier.were_waiting) = (waiting, waiting);
        }
        Ok(this)
    }

    /// Searches for so many `nodes`. This is not generic, so that it is compiled once.
    #[inline(never)]
    fn search(&mut self, cpu: Cpu, nodes: u64, known: usize) -> (u64, Progress) {
        cpu.run_octets(Stint { search: self, nodes, known })
    }

    /// The pushes of the best solution.
    fn pushes(&mut self) -> Vec<Push> {
        let Meeting { node, fronts, .. } = self.meetings.best;
        let (arena, mut sets) = (self.arena.open(), Vec::with_capacity(64));
        sets.extend(arena.line(fronts[Forward]));
        sets.reverse();
        sets.push(arena.boxes(node));
        sets.extend(arena.line(fronts[Backward]));
        sets.dedup();
        let push = |pair: &[u64]| {
            let (from, to) = (pair[0] & !pair[1], pair[1] & !pair[0]);
            let direction = self.grounds[Forward].direction(from, to);
            Push::new(Square::new(from.trailing_zeros() as usize), direction)
        };
        sets.windows(2).map(push).collect()
    }
}

impl<const W: usize> Engine<Facts<W>> for Small {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (facts, before) = (cx.facts, self.meetings.best.reduced);
        let known = usize::try_from(reduce(facts.upper, self.discount)).unwrap_or(usize::MAX);
        let progress = loop {
            // The statistics want to see each chunk.
            let (side, is_counted) = (self.side, cx.report.tally.is_wanted);
            let nodes = cx.meter.left().min(if is_counted { 1 } else { u64::MAX });
            let (spent, progress) = self.search(facts.board.floor.cpu, nodes, known);
            for row in 0..if is_counted && spent > 0 { self.rows.count } else { 0 } {
                let (boxes, reach) = (set(self.rows.own.0[row]), set(self.rows.squares.0[row]));
                let kept = facts.board.movable(side, boxes, reach);
                cx.count_unmade(&Position { side, boxes, reach }, kept, false);
            }
            cx.spend(spent)?;
            match progress {
                Progress::Retired if self.arena.grow()? => {}
                Progress::Paused if cx.may_go_on() => {}
                _ => break progress,
            }
        };
        if self.meetings.best.reduced < before {
            let cost = (self.meetings.best.reduced as u64).saturating_add_signed(self.discount);
            cx.offer(cost, &self.pushes());
        }
        Ok(progress)
    }

    fn lower_bound(&self, _: &Facts<W>) -> u64 {
        (Frontier::sum(&self.frontiers, self.is_even) as u64).saturating_add_signed(self.discount)
    }

    fn argument(&self, facts: &Facts<W>) -> Option<Argument> {
        let frontiers = self
            .frontiers
            .each_ref()
            .map(|it| if it.waiting == 0 { u64::MAX } else { it.least as u64 });
        Some(Argument { frontiers: Some(frontiers), ..facts.argument(facts.slope.as_ref()) })
    }

    fn prunes_by_best(&self) -> bool {
        true
    }
}
