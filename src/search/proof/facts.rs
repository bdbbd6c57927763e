//! What is known about a level.

use crate::{
    Direction, Solution,
    search::{
        board::{
            Bitboard, Board, Forward, Position, Push, Square, Successor,
            symmetry::{self, Symmetry},
        },
        engine::{Costs, Knowledge, Report},
        grid::Grid,
        meter::Clock,
        options::{Objective, Options},
        outcome::{Limit, Proof},
        params::Params,
        proof::{
            bound::{distances::Distances, potential::Potential, slope::Slope, waste::Waste},
            deadlock::{Pruning, dead_squares, fixed_boxes},
        },
        store::Memory,
    },
};

use super::{certify::Lemmas, context::Lessons};

/// The [`Knowledge`] of a level that has bitboards.
pub struct Facts<const W: usize> {
    pub board: Board<W>,
    pub objective: Objective,
    pub costs: Costs,
    pub params: Params,
    pub memory: Memory,
    pub clock: Clock,
    /// Whether a limit on time or nodes will end the search.
    pub has_limit: bool,
    pub has_node_limit: bool,
    pub pruning: Pruning<W>,
    /// `None` unless a certificate is wanted.
    pub lemmas: Option<Lemmas<W>>,
    /// The potential. `None` if it is switched off, and while an easy level has a slope.
    pub potential: Option<Potential<W>>,
    /// The slope, where moves are the first measure and it is not switched off.
    pub slope: Option<Slope<W>>,
    /// Whether the level has outlasted `easy_nodes`. Only then does it have symmetries and a waste.
    pub is_hard: bool,
    pub symmetries: Vec<Symmetry>,
    /// Whether the heights of the potential and the slope depend on the face of a box that the player is at.
    pub has_faces: bool,
    /// What each push wastes, for A* and the relaxed search, where they apply.
    pub waste: Option<Waste<W>>,
    /// No solution costs less.
    pub lower: u64,
    /// The cost of the best solution known, or `u64::MAX`.
    pub upper: u64,
    /// The pushes of that solution.
    pub best: Vec<Push>,
    /// The positions that the engines have sampled in the last round.
    pub samples: Vec<Successor<W>>,
}

impl<const W: usize> Facts<W> {
    /// What is known before any search, or the proof that there is no solution.
    pub fn new(
        mut board: Board<W>,
        options: &Options,
        memory: &Memory,
        clock: &Clock,
    ) -> Result<Result<Self, Proof>, Limit> {
        let params = options.params;
        if let Err(proof) = narrow(&mut board, &params) {
            return Ok(Err(proof));
        }
        let costs = Costs::of(options.objective);
        // A dead square has no height, so there must be no push to one.
        let (mut potential, mut slope, mut lower) = (None, None, 0);
        if params.potential && params.dead_squares {
            // With a second measure, a slope makes too many layers for an easy level.
            if params.slope && options.objective == Objective::Moves {
                slope = Slope::new(&board, clock)?;
            } else {
                potential = Potential::new(&board, clock)?;
            }
            lower = match (&slope, &potential) {
                (Some(slope), _) => slope.least.max(0) as u64 * costs.unit,
                (_, Some(potential)) => potential.fall * costs.push,
                _ => return Ok(Err(Proof::NoMatching)),
            };
        }
        Ok(Ok(Self {
            pruning: Pruning::new(&board, &params, options.stats, memory)?,
            lemmas: options.certify.then(Lemmas::default),
            lower,
            slope,
            board,
            objective: options.objective,
            costs,
            params,
            memory: memory.clone(),
            clock: clock.clone(),
            has_limit: options.has_limit(),
            has_node_limit: options.node_limit.is_some(),
            potential,
            is_hard: false,
            symmetries: Vec::new(),
            has_faces: false,
            waste: None,
            upper: u64::MAX,
            best: Vec::new(),
            samples: Vec::new(),
        }))
    }

    /// Lets the heights depend on the faces, where that pays.
    fn add_faces(&mut self) -> Result<(), Limit> {
        let Self { board, symmetries, memory, clock, .. } = &*self;
        let is_wanted = self.params.faces && self.objective != Objective::Any;
        let Some(plain) = self.potential.as_ref().filter(|_| is_wanted) else { return Ok(()) };
        // They slow the slope optimizer down, so where moves count they have to raise the bound.
        let least = plain.fall + u64::from(self.costs.by_moves());
        let potential = Potential::by_faces(board, Default::default(), symmetries, memory)?;
        if let Some(potential) = potential.filter(|it| it.fall >= least) {
            let slope = self.slope.map(|it| it.priced(board, symmetries, Some(memory), clock));
            (self.slope, self.potential, self.has_faces) =
                (slope.transpose()?.flatten(), Some(potential), true);
        }
        Ok(())
    }

    /// The boxes behind a [`Proof::NoMatching`].
    pub fn crowded_boxes(mut board: Board<W>, params: &Params) -> Vec<crate::Cell> {
        narrow(&mut board, params)
            .map_or(Vec::new(), |()| super::bound::crowd::crowded_boxes(&board))
    }

    /// What a solution that makes `pushes` costs, with the shortest walks.
    pub fn cost(&self, pushes: &[Push]) -> u64 {
        self.costs.total(self.board.steps(pushes).len(), pushes.len())
    }

    /// Where pushes are the first measure: whether the best solution is known to have the fewest.
    pub fn has_fewest_pushes(&self) -> bool {
        self.lower / self.costs.unit >= self.upper / self.costs.unit
    }

    /// Whether every solution is known to waste an even number of pushes.
    pub fn wastes_evenly(&self) -> bool {
        self.params.parity && self.potential.is_some()
    }

    /// Has `report` note a position for the statistics, if the position has all its boxes.
    pub fn note(&self, report: &mut Report<Self>, Position { side, boxes, reach }: Position<W>) {
        let (board, cell) = (&self.board, |square| self.board.layout.cell(square));
        if boxes.len() == board.box_count() {
            let left = (boxes - board.targets(side)).len();
            report.note(side, left, cell(reach.first()), boxes.into_iter().map(cell));
        }
    }

    /// The player's first square, and its images.
    pub fn starts(&self) -> Bitboard<W> {
        let player = self.board.player;
        Bitboard::one(player) | self.symmetries.iter().map(|it| it.square(player)).collect()
    }
}

impl<const W: usize> Knowledge for Facts<W> {
    type Lessons = Lessons<W>;

    fn grid(&self) -> Grid {
        let (board, layout) = (&self.board, &self.board.layout);
        let mut grid = Grid::new([0, layout.area() - 1].map(|it| layout.cell(Square::new(it))));
        for square in board.floor.squares {
            let own = grid.square(layout.cell(square));
            grid.add(own, board.origin.map(|boxes| boxes.has(square)));
            if !board.live.has(square) {
                grid.live.remove(own);
            }
        }
        grid.origin[Forward].player = Some(grid.square(layout.cell(board.player)));
        super::huge::narrow(grid, &self.params)
    }

    fn shortest_steps(&self, solution: &Solution) -> Result<Vec<Direction>, Limit> {
        Ok(self.board.steps(&self.board.pushes(solution.directions())))
    }

    fn adopt(&mut self, solution: &Solution, cost: u64) {
        (self.best, self.upper) = (self.board.pushes(solution.directions()), cost);
    }

    fn learn(&mut self, lessons: Vec<Lessons<W>>, lower: u64) -> Result<(), Limit> {
        (self.lower, self.samples) = (lower, Vec::new());
        for Lessons { patterns, samples, slope } in lessons {
            for pattern in &patterns {
                self.lemmas.iter_mut().for_each(|it| it.add(pattern));
                self.pruning.learn(&self.board, pattern)?;
            }
            self.samples.extend(samples);
            self.slope = slope.map(|it| *it).or(self.slope);
        }
        Ok(())
    }

    fn harden(&mut self) -> Result<bool, Limit> {
        let (board, params) = (&self.board, &self.params);
        self.is_hard = true;
        if params.symmetry {
            self.symmetries = symmetry::of(board);
        }
        if self.slope.is_some() {
            self.potential = Potential::new(board, &self.clock)?;
        } else if params.slope && self.potential.is_some() && self.costs.by_moves() {
            self.slope = Slope::new(board, &self.clock)?;
        }
        if let Some(slope) = self.slope {
            self.slope = slope.symmetric(board, &self.symmetries, &self.clock)?;
        }
        if let Some(potential) = self.potential.as_mut().filter(|_| !self.symmetries.is_empty()) {
            potential.make_symmetric(board, &self.symmetries);
        }
        self.pruning.harden(board, params);
        match self.add_faces() {
            // The other engines may get by with less.
            Err(Limit::Memory) => {}
            result => result?,
        }
        let (board, params) = (&self.board, &self.params);
        let [boxes, goals] = board.origin;
        let by_pushes = matches!(self.objective, Objective::Pushes | Objective::PushesMoves);
        if params.astar + params.relaxed > 0 && by_pushes && boxes != goals {
            self.waste = Waste::new(
                board,
                Distances::new(board, Forward, &|_| 1, &self.memory, &self.clock)?,
            );
            return Ok(self.waste.is_some());
        }
        Ok(true)
    }

    #[cold]
    fn note_positions(&self, report: &mut Report<Self>) {
        let (floor, boxes) = (&self.board.floor, self.board.origin[Forward]);
        self.note(
            report,
            Position { side: Forward, boxes, reach: floor.reach(self.board.player, boxes) },
        );
        for at in 0..report.lessons.samples.len() {
            self.note(report, report.lessons.samples[at].position(floor));
        }
    }
}

/// Forbids the pushes that no solution makes, or proves that there is none.
fn narrow<const W: usize>(board: &mut Board<W>, params: &Params) -> Result<(), Proof> {
    if !params.dead_squares {
        return Ok(());
    }
    dead_squares::remove(board, Bitboard::EMPTY)?;
    let mut walls = Bitboard::EMPTY;
    while let Some(more) =
        params.fixed_boxes.then(|| fixed_boxes::find(board)).filter(|&it| it != walls)
    {
        (*board, walls) = (board.with_walls(more), more);
        dead_squares::remove(board, walls)?;
    }
    Ok(())
}
