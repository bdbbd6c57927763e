//! What is known of a level with bitboards, in the terms of a [certificate](crate::certificate).

use super::{
    Facts,
    bound::{distances::BoxFace, slope::Slope, waste::Waste},
    deadlock::Pattern,
    relaxed::Claim,
};
use crate::{
    Cell,
    certificate::{self, Area, Certificate, Corral, Relaxation},
    search::{
        board::{Bitboard, Board, Direction, Forward, Layout, Push, Side, Square, pushes_in},
        engine::Argument,
        stats::Counter,
    },
};

/// The floor in the order in which a certificate numbers it.
pub struct Numbering {
    layout: Layout,
    cells: Vec<Cell>,
}

impl Numbering {
    pub fn of<const W: usize>(board: &Board<W>) -> Self {
        let mut cells =
            Vec::from_iter(board.floor.squares.into_iter().map(|it| board.layout.cell(it)));
        cells.sort_unstable();
        Self { layout: board.layout, cells }
    }

    fn number(&self, square: Square) -> usize {
        self.cells.partition_point(|&it| it < self.layout.cell(square))
    }

    fn set<const W: usize>(&self, set: Bitboard<W>) -> Vec<usize> {
        set.into_iter().map(|it| self.number(it)).collect()
    }

    fn push(&self, push: Push) -> usize {
        4 * self.number(push.from()) + self.layout.to_level(push.direction()) as usize
    }

    fn faces(&self) -> [Direction; 4] {
        crate::Direction::ALL.map(|it| self.layout.to_layout(it))
    }

    fn table<T>(&self, entry: impl Fn(Square) -> T) -> Vec<T> {
        self.cells.iter().map(|&it| entry(self.layout.square(it))).collect()
    }

    /// The area that has too few goals for the boxes on these `cells`.
    pub fn crowd(&self, cells: &[Cell]) -> Area {
        let squares = cells.iter().map(|&it| self.number(self.layout.square(it))).collect();
        Area { side: Forward.into(), squares }
    }
}

impl From<Side> for certificate::Side {
    fn from(side: Side) -> Self {
        Self::BOTH[side]
    }
}

/// What has been learnt, as far as a certificate has to tell.
#[derive(Default)]
pub struct Lemmas<const W: usize> {
    /// The most boxes in a pattern of the subset learner, whose work the checker does again.
    subset_boxes: usize,
    /// The other patterns, in order.
    corrals: Vec<Pattern<W>>,
}

impl<const W: usize> Lemmas<W> {
    pub fn add(&mut self, pattern: &Pattern<W>) {
        match pattern.finder {
            Counter::Subsets => self.subset_boxes = self.subset_boxes.max(pattern.boxes.len()),
            _ => self.corrals.push(*pattern),
        }
    }
}

impl<const W: usize> Facts<W> {
    /// The bound of `slope` or, without one, that of the potential.
    #[cold]
    pub fn argument(&self, slope: Option<&Slope<W>>) -> Argument {
        let numbering = Numbering::of(&self.board);
        let (potential, unit) =
            slope.map_or((self.potential.as_ref(), 1), |it| (Some(&it.potential), 2));
        let altitudes = slope.map(|slope| numbering.table(|it| slope.altitude(it).into()));
        let heights = potential.map(|potential| {
            numbering.table(|it| {
                numbering.faces().map(|face| unit * i32::from(potential.height(it, face)))
            })
        });
        Argument {
            altitudes: altitudes.unwrap_or_default(),
            heights: heights.unwrap_or_default(),
            ..Argument::default()
        }
    }

    /// The sum of the heights of some wastes, and what the claims under each add to that.
    #[cold]
    pub fn relaxed_argument(&self, parts: &[(&Waste<W>, &[Claim<W>])]) -> Argument {
        let (numbering, board) = (Numbering::of(&self.board), &self.board);
        let height = |box_face| parts.iter().map(|it| it.0.height(box_face)).sum();
        let heights = numbering
            .table(|square| numbering.faces().map(|face| height(BoxFace::new(square, face))));
        let mut relaxations = Vec::new();
        for &(waste, claims) in parts {
            relaxations.extend(claims.iter().map(|it| {
                let ways = if it.side == Forward { it.free } else { board.floor.reversed(it.free) };
                Relaxation {
                    side: it.side.into(),
                    boxes: numbering.set(it.boxes),
                    waste: Some(it.waste).filter(|&it| it < u32::MAX),
                    charges: pushes_in(it.pushes)
                        .map(|it| (numbering.push(it), waste.of(it)))
                        .collect(),
                    sinks: numbering.set(it.sinks),
                    ways: pushes_in(ways).map(|it| numbering.push(it)).collect(),
                }
            }));
        }
        Argument { heights, relaxations, ..Argument::default() }
    }

    /// A certificate with just the deadlocks. The checker knows no symmetry, so it gets every image of a corral.
    #[cold]
    pub fn deadlocks(&self) -> Certificate {
        let (numbering, Some(lemmas)) = (Numbering::of(&self.board), &self.lemmas) else {
            return Certificate::default();
        };
        let mut corrals = Vec::new();
        for pattern in &lemmas.corrals {
            let sets = [pattern.player, pattern.boxes, pattern.zone];
            let images = self.symmetries.iter().map(|symmetry| sets.map(|it| symmetry.set(it)));
            corrals.extend([sets].into_iter().chain(images).map(|[player, boxes, zone]| Corral {
                side: pattern.side.into(),
                player: numbering.number(player.first()),
                boxes: numbering.set(boxes),
                zone: numbering.set(zone),
            }));
        }
        let areas = self
            .pruning
            .areas()
            .map(|(side, area)| Area { side: side.into(), squares: numbering.set(area) });
        Certificate {
            areas: areas.collect(),
            groups: lemmas.subset_boxes,
            corrals,
            ..Certificate::default()
        }
    }
}
