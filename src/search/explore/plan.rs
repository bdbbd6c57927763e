//! A packing plan: the squares that must hold boxes after each step, parking places included.
//! It is the path of a search from the other end, reversed.

use bytemuck::{Pod, Zeroable};

use super::{
    hauls::{Move, Position},
    supply::Supply,
};
use crate::search::{
    Limit,
    bits::Bits,
    board::Board,
    memory::{Buffer, Memory},
    meter::Meter,
};

/// A longer path keeps its detours, which take quadratic time to find.
const LONGEST_TIDIED: usize = 300;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Stage<const W: usize> {
    boxes: Bits<W>,
    /// The later steps that bring in a new box, numbered from the last.
    wanted: Bits<W>,
}

pub(super) struct Plan<'a, const W: usize> {
    stages: Buffer<'a, Stage<W>>,
    /// By square, the steps that a box there can supply.
    serves: Buffer<'a, Bits<W>>,
    /// The stages that the position in view or one of its children may have reached, last first.
    near: Vec<usize>,
    /// The stage of the position in view, and its loose boxes matched to the later steps.
    stage: Option<usize>,
    supply: Supply<W>,
    /// As [`Supply::without`] the box that is being moved.
    lifted: (usize, Bits<W>),
}

impl<'a, const W: usize> Plan<'a, W> {
    /// The plan by which `way` undoes `path`, which starts at its targets. The path is one of
    /// the other way, and its boxes may vanish.
    pub fn undoing(
        board: &Board<W>,
        way: usize,
        path: &[Move],
        memory: Memory<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let (floor, boxes) = (&board.floor, board.targets(way));
        let mut position = Position { way: way ^ 1, boxes, reach: floor.squares - boxes };
        let mut this = Self::reaching(boxes, memory)?;
        let mut wanted = Bits::EMPTY;
        for &haul in path {
            if haul.vanishes() {
                let [a, b, c, d] = position.arrivals(board, haul.from(), &mut 0);
                let step = Bits::one(wanted.len());
                (a | b | c | d).into_iter().for_each(|square| this.serves[square] |= step);
                wanted |= step;
            }
            position = position.after(floor, haul);
            this.stages.push(Stage { boxes: position.boxes, wanted })?;
            meter.spend(10 * W as u64)?;
        }
        this.stages.reverse();
        Ok(this)
    }

    /// A plan of no steps: to get the boxes onto `squares`.
    pub fn reaching(squares: Bits<W>, memory: Memory<'a>) -> Result<Self, Limit> {
        let (mut stages, serves) = (Buffer::new(memory), Buffer::zeroed(memory, 64 * W)?);
        stages.push(Stage { boxes: squares, wanted: Bits::EMPTY })?;
        let (supply, lifted) = (Supply::new(), (0, Bits::EMPTY));
        Ok(Self { stages, serves, near: Vec::new(), stage: None, supply, lifted })
    }

    /// The squares that must hold boxes before the first step.
    pub fn outset(&self) -> Bits<W> {
        self.stages[0].boxes
    }

    /// Prepares to rate the positions one move from `boxes`. Rates `boxes` as [`Self::rate`].
    #[inline(always)]
    pub fn view(&mut self, boxes: Bits<W>) -> (usize, usize) {
        let stages = &*self.stages;
        self.near.clear();
        self.near
            .extend((0..stages.len()).rev().filter(|&at| (stages[at].boxes - boxes).len() <= 1));
        self.stage = self.stage_of(boxes);
        let stage = self.stage.map_or(Stage::zeroed(), |at| stages[at]);
        self.supply.fill(
            &self.serves,
            (boxes - stage.boxes).only_if(stage.wanted.any()),
            stage.wanted,
        );
        (self.left(self.stage, boxes), self.supply.empty.len())
    }

    /// The squares on which a box would be progress, in the position in view.
    pub fn wanted(&self, boxes: Bits<W>) -> Bits<W> {
        let next = self.stage.map_or(0, |at| (at + 1).min(self.stages.len() - 1));
        self.stages[next].boxes - boxes
    }

    /// Prepares to rate the moves of the box on `from`.
    #[inline(always)]
    pub fn lift(&mut self, from: usize) {
        self.lifted = self.supply.without(&self.serves, from);
    }

    /// The moves that the plan has left once the lifted box is on `to`, and the *strays*: how
    /// many of its steps no loose box could supply from where it is.
    #[inline(always)]
    pub fn rate(&self, boxes: Bits<W>, to: usize) -> (usize, usize) {
        let (stage, (short, spare)) = (self.stage_of(boxes), self.lifted);
        let supplied = match (self.stage, stage) {
            (Some(before), Some(after)) if after > before => {
                self.stages[before].wanted - self.stages[after].wanted
            }
            _ => self.serves[to],
        };
        (self.left(stage, boxes), short.saturating_sub((supplied & spare).any().into()))
    }

    #[inline(always)]
    fn stage_of(&self, boxes: Bits<W>) -> Option<usize> {
        let stages = &*self.stages;
        self.near.iter().copied().find(|&at| { stages[at].boxes }.within(boxes))
    }

    #[inline(always)]
    fn left(&self, stage: Option<usize>, boxes: Bits<W>) -> usize {
        stage.map_or_else(
            || self.stages.len() + (self.outset() - boxes).len(),
            |at| self.stages.len() - 1 - at,
        )
    }
}

/// Joins moves of one box wherever the others can do without its stop, so that a plan parks only
/// where it must. `path` is one of `way`, from its origin.
pub(super) fn drop_detours<const W: usize>(
    board: &Board<W>,
    way: usize,
    path: &mut Vec<Move>,
    meter: &mut Meter,
) -> Result<(), Limit> {
    if path.len() > LONGEST_TIDIED {
        return Ok(());
    }
    let (floor, boxes) = (&board.floor, board.origin[way]);
    let mut position = Position { way, boxes, reach: floor.squares - boxes };
    let mut first = 0;
    while let Some(&haul) = path.get(first) {
        let onward = (first + 1..path.len()).find(|&at| path[at].from() == haul.to(floor));
        let mut work = 0;
        let shorter = onward.filter(|_| !haul.vanishes()).and_then(|second| {
            let joined = path[second].continuing(haul);
            [(second, first), (first, second)].into_iter().find_map(|(kept, dropped)| {
                let mut shorter = path.clone();
                shorter[kept] = joined;
                shorter.remove(dropped);
                is_legal(board, position, &shorter[first..], &mut work).then_some(shorter)
            })
        });
        meter.spend(work)?;
        match shorter {
            Some(shorter) => *path = shorter,
            None => (position, first) = (position.after(floor, haul), first + 1),
        }
    }
    Ok(())
}

fn is_legal<const W: usize>(
    board: &Board<W>,
    mut position: Position<W>,
    path: &[Move],
    work: &mut u64,
) -> bool {
    path.iter().all(|&haul| {
        let arrivals = position.arrivals(board, haul.from(), work);
        position = position.after(&board.floor, haul);
        arrivals[haul.last().direction()].has(haul.to(&board.floor))
    })
}
