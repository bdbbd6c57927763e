//! A packing plan: the squares that must hold boxes after each step, parking places included.
//! It is the path of a search from the other end, reversed. The idea is Festival's.

use bytemuck::{Pod, Zeroable};

use super::{max_matching::MaxMatching, moves::MacroMove};
use crate::search::{
    board::{Bitboard, Board, Position, Side, Square, union},
    engine::Context,
    outcome::Limit,
    store::{Buffer, Memory},
};

/// A longer path keeps its detours, which take quadratic time to find.
const LONGEST_TIDIED: usize = 300;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Stage<const W: usize> {
    boxes: Bitboard<W>,
    /// The later steps that bring in a new box, each named by the sink that it undoes.
    wanted: Bitboard<W>,
}

pub struct PackingPlan<const W: usize> {
    stages: Buffer<Stage<W>>,
    /// By square, the steps that a box there can supply.
    serves: Buffer<Bitboard<W>>,
    /// The stages that lack at most one box in the position in view, last first, with its square.
    near: Vec<(usize, Option<Square>)>,
    /// The stage of the position in view, and its loose boxes matched to the later steps.
    stage: Option<usize>,
    matching: MaxMatching<W>,
    lifted: Lifted<W>,
}

/// The position in view without the box that is being moved.
#[derive(Default)]
struct Lifted<const W: usize> {
    stage: Option<usize>,
    /// The squares on which the box would complete a later stage, the last stage first.
    gains: Vec<(Square, usize)>,
    /// The squares of the first stage that have no box.
    lacking: Bitboard<W>,
    /// The moves that the plan has left.
    left: usize,
    /// As [`MaxMatching::without`].
    short: usize,
    spare: Bitboard<W>,
}

impl<const W: usize> PackingPlan<W> {
    /// The plan by which `side` undoes `path`, which starts at its targets. The path is one of
    /// the other side, and its boxes may vanish.
    pub fn undoing(cx: &mut Context<W>, side: Side, path: &[MacroMove]) -> Result<Self, Limit> {
        let board = cx.board();
        let (floor, boxes) = (&board.floor, board.targets(side));
        let mut position = Position { side: side.opposite(), boxes, reach: floor.squares - boxes };
        let mut this = Self::reaching(boxes, &cx.facts.memory)?;
        let mut wanted = Bitboard::EMPTY;
        for &moved in path {
            if moved.vanishes() {
                let arrivals = position.arrivals(board, moved.from(), &mut 0);
                let step = Bitboard::one(moved.to(floor));
                union(arrivals).into_iter().for_each(|square| this.serves[square] |= step);
                wanted |= step;
            }
            position = position.after(floor, moved);
            this.stages.push(Stage { boxes: position.boxes, wanted })?;
            cx.spend(10 * W as u64)?;
        }
        this.stages.reverse();
        Ok(this)
    }

    /// A plan of no steps: to get the boxes onto `squares`.
    pub fn reaching(squares: Bitboard<W>, memory: &Memory) -> Result<Self, Limit> {
        let (mut stages, serves) = (Buffer::new(memory), Buffer::zeroed(memory, 64 * W)?);
        stages.push(Stage { boxes: squares, wanted: Bitboard::EMPTY })?;
        let (matching, lifted) = (MaxMatching::new(), Lifted::default());
        Ok(Self { stages, serves, near: Vec::new(), stage: None, matching, lifted })
    }

    /// The squares that must hold boxes before the first step.
    pub fn outset(&self) -> Bitboard<W> {
        self.stages[0].boxes
    }

    /// Prepares to rate the positions one move from `boxes`. Rates `boxes` as [`Self::rate`].
    #[inline(always)]
    pub fn view(&mut self, boxes: Bitboard<W>) -> (usize, usize) {
        let stages = &*self.stages;
        self.near.clear();
        for (at, stage) in stages.iter().enumerate().rev() {
            let lacking = stage.boxes - boxes;
            if lacking.len() <= 1 {
                self.near.push((at, lacking.into_iter().next()));
            }
        }
        self.stage = self.near.iter().find(|(_, lacking)| lacking.is_none()).map(|&(at, _)| at);
        let stage = self.stage.map_or(Stage::zeroed(), |at| stages[at]);
        self.matching.fill(
            &self.serves,
            (boxes - stage.boxes).only_if(stage.wanted.any()),
            stage.wanted,
        );
        (self.left(self.stage, self.outset() - boxes), self.matching.empty.len())
    }

    /// The squares on which a box would be progress, in the position in view.
    pub fn wanted(&self, boxes: Bitboard<W>) -> Bitboard<W> {
        let next = self.stage.map_or(0, |at| (at + 1).min(self.stages.len() - 1));
        self.stages[next].boxes - boxes
    }

    /// Prepares to rate the moves of the box on `from`, and rates the `others` without it.
    #[inline(always)]
    pub fn lift(&mut self, others: Bitboard<W>, from: Square) -> (usize, usize) {
        let (stages, lifted) = (&*self.stages, &mut self.lifted);
        lifted.gains.clear();
        lifted.stage = None;
        for &(at, lacking) in &self.near {
            match (lacking, { stages[at].boxes }.has(from)) {
                (Some(_), true) => {}
                (Some(square), false) => lifted.gains.push((square, at)),
                (None, true) => lifted.gains.push((from, at)),
                (None, false) => {
                    lifted.stage = Some(at);
                    break;
                }
            }
        }
        (lifted.short, lifted.spare) = self.matching.without(&self.serves, from);
        lifted.lacking = (stages[0].boxes - others).only_if(lifted.stage.is_none());
        self.lifted.left = self.left(self.lifted.stage, self.lifted.lacking);
        (self.lifted.left, self.lifted.short)
    }

    /// The moves that the plan has left once the lifted box is on `to`, and how many boxes are
    /// *out of plan*: the number of steps that no loose box could supply from where it is.
    #[inline(always)]
    pub fn rate(&self, to: Square) -> (usize, usize) {
        let Lifted { gains, lacking, left, short, spare, .. } = &self.lifted;
        let gain = gains.iter().find(|&&(square, _)| square == to).map(|&(_, at)| at);
        let left =
            gain.map_or(left - usize::from(lacking.has(to)), |at| self.stages.len() - 1 - at);
        if *short == 0 {
            return (left, 0);
        }
        let supplied = match (self.stage, gain) {
            (Some(before), Some(after)) if after > before => {
                self.stages[before].wanted - self.stages[after].wanted
            }
            _ => self.serves[to],
        };
        (left, short - usize::from(supplied.meets(*spare)))
    }

    /// The moves left at a stage, or else while the first is `lacking` some boxes.
    #[inline(always)]
    fn left(&self, stage: Option<usize>, lacking: Bitboard<W>) -> usize {
        stage.map_or_else(|| self.stages.len() + lacking.len(), |at| self.stages.len() - 1 - at)
    }
}

/// Joins moves of one box wherever the others can do without its stop, so that a plan parks only
/// where it must. `path` is one of `side`, from its origin.
pub fn drop_detours<const W: usize>(
    cx: &mut Context<W>,
    side: Side,
    path: &mut Vec<MacroMove>,
) -> Result<(), Limit> {
    if path.len() > LONGEST_TIDIED {
        return Ok(());
    }
    let board = cx.board();
    let (floor, boxes) = (&board.floor, board.origin[side]);
    let mut position = Position { side, boxes, reach: floor.squares - boxes };
    let mut first = 0;
    while let Some(&moved) = path.get(first) {
        let onward = (first + 1..path.len()).find(|&at| path[at].from() == moved.to(floor));
        let mut work = 0;
        let shorter = onward.filter(|_| !moved.vanishes()).and_then(|second| {
            let joined = path[second].continuing(moved);
            [(second, first), (first, second)].into_iter().find_map(|(kept, dropped)| {
                let mut shorter = path.clone();
                shorter[kept] = joined;
                shorter.remove(dropped);
                is_legal(board, position, &shorter[first..], &mut work).then_some(shorter)
            })
        });
        cx.spend(work)?;
        match shorter {
            Some(shorter) => *path = shorter,
            None => (position, first) = (position.after(floor, moved), first + 1),
        }
    }
    Ok(())
}

fn is_legal<const W: usize>(
    board: &Board<W>,
    mut position: Position<W>,
    path: &[MacroMove],
    work: &mut u64,
) -> bool {
    path.iter().all(|&moved| {
        let arrivals = position.arrivals(board, moved.from(), work);
        position = position.after(&board.floor, moved);
        arrivals[moved.last().direction()].has(moved.to(&board.floor))
    })
}
