//! The least waste that clears the board from one end, if a box vanishes as soon as it has a free
//! way to a target while the others stay.
//!
//! Taking a box away never adds to what the others must waste, so that is a bound for the real level,
//! whichever boxes vanish and when. A position costs a macro move for each box that can set out.

use std::iter::successors;

use super::claim::Claim;
use crate::search::{
    board::{
        Bitboard, Board, Direction, Floor, Forward, MOST_SQUARES, MacroMoves, Position, Push,
        Pushes, Side, Square, Successor, by_direction, pushes_in, union,
    },
    engine::Progress,
    outcome::Limit,
    proof::{Context, Facts, bound::waste::Waste, deadlock::Extent},
    store::{Buffer, Heap, States},
};

/// What taking a push off the queue costs, and what expanding its position costs, in nodes.
const POP_WORK: u64 = 6;
const EXPAND_WORK: u64 = 14;

// The order of the queue has 12 bits for a count of boxes.
const _: () = assert!(MOST_SQUARES < 1 << 12);

/// A part of the way to clear a board.
#[derive(Clone, Copy)]
pub enum Step<const W: usize> {
    Push(Push),
    /// The box on this square leaves, with the player in this region. In reverse, it arrives. Last
    /// come the sink that its way leads to, and where the player is then.
    Vanish(Square, Bitboard<W>, [Square; 2]),
}

pub struct RelaxedSearch<const W: usize> {
    side: Side,
    /// The boxes at the origin that take part.
    boxes: Bitboard<W>,
    states: States<W>,
    /// By state, the state before it and the push from there, or 0 and the player's square.
    arrivals: Buffer<[u32; 2]>,
    /// The arrival at the position that has cleared the board.
    ending: [u32; 2],
    /// Least waste first, then fewest boxes, then the latest. With the position and the push.
    open: Heap<[u64; 2]>,
    /// The player's squares at the origin that it has yet to set out from.
    roots: Bitboard<W>,
    /// The pushes of its side that cost nothing.
    free: Pushes<W>,
    /// The targets on which a box vanishes, and those on which one has.
    sinks: Bitboard<W>,
    used: Bitboard<W>,
    /// The pushes that it has put a cost on so far, and what it has shown.
    pub charged: Pushes<W>,
    pub claim: Claim<W>,
}

impl<const W: usize> RelaxedSearch<W> {
    pub fn new(
        facts: &Facts<W>,
        waste: &Waste<W>,
        side: Side,
        boxes: Bitboard<W>,
    ) -> Result<Self, Limit> {
        let Board { floor, origin, player, .. } = &facts.board;
        let (free, sinks, none) =
            (waste.tight[side], facts.board.targets(side), [Bitboard::EMPTY; 4]);
        Ok(Self {
            side,
            boxes,
            states: States::new(&facts.memory)?,
            arrivals: Buffer::new(&facts.memory),
            ending: [0; 2],
            open: Heap::new(&facts.memory),
            roots: if side == Forward {
                Bitboard::one(*player)
            } else {
                floor.squares - origin[side]
            },
            free,
            sinks,
            used: Bitboard::EMPTY,
            charged: none,
            claim: Claim { waste: 0, pushes: none, side, boxes, sinks, free },
        })
    }

    /// Lets a box vanish on just these squares.
    pub fn with_sinks(self, sinks: Bitboard<W>) -> Self {
        Self { sinks, ..self }
    }

    /// How it has cleared the board, in the order and the pushes of a solution. No push may have been
    /// exempted on the way.
    pub fn plan(&mut self, board: &Board<W>) -> Vec<Step<W>> {
        let earlier = |&[state, _]: &[u32; 2]| (state != 0).then(|| self.arrivals[state as usize]);
        let line: Vec<_> = successors(Some(self.ending), earlier).collect();
        let (floor, mut boxes, mut plan) = (&board.floor, self.boxes, Vec::new());
        for [state, number] in line.into_iter().rev() {
            let mut player = Square::new(number as usize);
            if state != 0 {
                let push = Push::from_index(number as usize);
                (boxes, player) = (floor.toggle(boxes, push), floor.after(self.side, push));
                plan.push(Step::Push(self.forward(floor, push)));
            }
            let vanish = |square, reach, exit| plan.push(Step::Vanish(square, reach, exit));
            boxes = self.without_free_boxes(board, boxes, player, &mut 0, vanish).boxes;
        }
        plan.extend(
            boxes.into_iter().map(|it| Step::Vanish(it, floor.squares, [it, board.player])),
        );
        if self.side != Forward {
            plan.reverse();
        }
        plan
    }

    /// A new search without the sinks that this one has used, if it has used any.
    pub fn stricter(self, facts: &Facts<W>, waste: &Waste<W>) -> Result<Option<Self>, Limit> {
        let Self { side, boxes, free, sinks, used, .. } = self;
        let stricter =
            || Ok(Self { free, sinks: sinks - used, ..Self::new(facts, waste, side, boxes)? });
        used.any().then(stricter).transpose()
    }

    /// The boxes that do not vanish at once, wherever the player sets out.
    pub fn stuck(&mut self, board: &Board<W>) -> Bitboard<W> {
        let (mut roots, mut stuck) = (self.roots, self.boxes);
        while roots.any() {
            stuck &= self
                .without_free_boxes(board, self.boxes, roots.first(), &mut 0, |_, _, _| ())
                .boxes;
            roots -= board.floor.reach(roots.first(), self.boxes);
        }
        stuck
    }

    /// From now on `pushes` cost nothing.
    pub fn exempt(&mut self, board: &Board<W>, pushes: Pushes<W>) {
        let own = if self.side == Forward { pushes } else { board.floor.reversed(pushes) };
        self.free = by_direction(|it| self.free[it] | own[it]);
    }

    /// Expands one position. It retires once it has cleared the board.
    pub fn step(&mut self, cx: &mut Context<W>, waste: &Waste<W>) -> Result<Progress, Limit> {
        let (board, side) = (cx.board(), self.side);
        if self.roots.any() {
            let (boxes, player) = (self.boxes, self.roots.first());
            self.roots -= board.floor.reach(player, boxes);
            return self.visit(cx, waste, boxes, player, [0, player.index() as u32]);
        }
        let Some([order, push]) = self.open.pop() else {
            self.show(u32::MAX);
            return Ok(Progress::Complete);
        };
        let (wasted, push) = ((order >> 44) as u32, Push::from_index(push as usize));
        if wasted > self.claim.waste {
            self.show(wasted);
        }
        let boxes = board.floor.toggle(self.states.get(!(order as u32)).key, push);
        let (child, player) = (Successor { side, boxes, push }, board.floor.after(side, push));
        cx.spend(POP_WORK)?;
        if self.states.has(boxes, player, wasted) || cx.rejects(child, Extent::Part) {
            return Ok(Progress::Paused);
        }
        cx.sample(child);
        self.visit(cx, waste, boxes, player, [!(order as u32), push.index() as u32])
    }

    fn show(&mut self, waste: u32) {
        self.claim =
            Claim { waste, pushes: self.charged, sinks: self.sinks, free: self.free, ..self.claim };
    }

    fn visit(
        &mut self,
        cx: &mut Context<W>,
        waste: &Waste<W>,
        boxes: Bitboard<W>,
        player: Square,
        arrival: [u32; 2],
    ) -> Result<Progress, Limit> {
        let (floor, wasted, mut work) = (&cx.board().floor, self.claim.waste, EXPAND_WORK);
        let rest = self.without_free_boxes(cx.board(), boxes, player, &mut work, |_, _, _| ());
        cx.spend(work)?;
        if rest.boxes.within(cx.board().targets(self.side)) {
            self.ending = arrival;
            return Ok(Progress::Retired);
        }
        if rest.boxes != boxes {
            self.states.set(boxes, floor.reach(player, boxes), wasted, 0)?;
            if self.states.has(rest.boxes, player, wasted) {
                return Ok(Progress::Paused);
            }
        }
        let number = self.states.set(rest.boxes, rest.reach, wasted, 0)?;
        while self.arrivals.len() <= number as usize {
            self.arrivals.push(arrival)?;
        }
        for push in pushes_in(cx.pushes(&rest, Extent::Part)) {
            let mut wasted = u64::from(wasted);
            if !self.free[push.direction()].has(push.from()) {
                let push = self.forward(floor, push);
                self.charged[push.direction()] |= Bitboard::one(push.from());
                wasted += u64::from(waste.of(push));
            }
            let order = wasted << 44 | (rest.boxes.len() as u64) << 32 | u64::from(!number);
            self.open.push([order, push.index() as u64])?;
        }
        Ok(Progress::Paused)
    }

    /// The push of a solution that one of its side stands for.
    fn forward(&self, floor: &Floor<W>, push: Push) -> Push {
        if self.side == Forward { push } else { floor.reverse(push) }
    }

    /// The position that remains when the boxes that can leave have left.
    fn without_free_boxes(
        &mut self,
        board: &Board<W>,
        boxes: Bitboard<W>,
        player: Square,
        work: &mut u64,
        mut on_leaving: impl FnMut(Square, Bitboard<W>, [Square; 2]),
    ) -> Position<W> {
        let (floor, Self { side, free, sinks, used, .. }) = (&board.floor, self);
        *used |= boxes & *sinks;
        (boxes & *sinks).into_iter().for_each(|it| on_leaving(it, floor.squares, [it, player]));
        let (side, mut boxes, mut reach) = (*side, boxes - *sinks, Bitboard::one(player));
        loop {
            reach = floor.flood(reach, floor.squares - boxes);
            let way = |square: Square| {
                let moves = MacroMoves::new(floor, side, free, boxes - Bitboard::one(square));
                let faces = moves.explore(square, reach, *sinks, work);
                *used |= *sinks & union(faces);
                let face = Direction::ALL.into_iter().find(|&it| faces[it].meets(*sinks))?;
                let sink = (faces[face] & *sinks).first();
                Some((square, [sink, floor.ahead(sink, face, 1)]))
            };
            match union(floor.movable_among(side, free, boxes, reach)).into_iter().find_map(way) {
                Some((square, exit)) => {
                    on_leaving(square, reach, exit);
                    boxes -= Bitboard::one(square);
                }
                None => return Position { side, boxes, reach },
            }
        }
    }
}
