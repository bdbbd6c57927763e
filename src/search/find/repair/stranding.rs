//! The stranding test: which boxes could never be brought to a target, even if each that gets there
//! vanished? Boxes that are on targets stay, as walls.
//!
//! ```text
//! #######     Seen from the solved position, the box on the left cannot be pulled
//! #.*  $      out while the other stays. So in this position its goal is stranded,
//! #######     and filling the nearer goal was no progress.
//! ```
//!
//! It finds a packing order, and an order in which to unjam the boxes, without fixing either. The
//! squares and faces from which a box can get to a target only ever grow, so a test visits each
//! square a few times.

use crate::search::{
    board::{
        Direction::{self, Down, Left, Right, Up},
        Forward, Side,
    },
    grid::{Grid, Position, Push, Square, Squares},
};

/// The faces of a square, in order round it.
const ROUND: [Direction; 4] = [Up, Right, Down, Left];

pub struct Stranding {
    /// By square, 0 for free floor. Walls and boxes have a number, and those that touch, even by a
    /// corner, have the same root in `parents`.
    obstacles: Vec<u32>,
    parents: Vec<u32>,
    /// How many of those numbers are of walls.
    walls: usize,
    /// By square, a bit for each face from which the player can bring a box there to a target.
    faces: Vec<u8>,
    /// By square and face, the face to which the player then walks to move the box on.
    exits: Vec<[Direction; 4]>,
    /// By side, the boxes that have left in its last test, in order.
    pub order: [Vec<Square>; 2],
    /// The boxes that have not left.
    pub boxes: Squares,
    reach: Squares,
    open: Vec<Square>,
    /// Boxes that can leave once the player gets to a square.
    waiting: Vec<(Square, Square)>,
}

/// The squares round `square`: each face, and the corner after it.
#[inline(always)]
fn ring(grid: &Grid, square: Square) -> [Square; 8] {
    let [up, right, down, left] = ROUND.map(|it| grid.next(square, it));
    let corner = |square, direction| grid.next(square, direction);
    [
        up,
        corner(up, Right),
        right,
        corner(down, Right),
        down,
        corner(down, Left),
        left,
        corner(up, Left),
    ]
}

impl Stranding {
    pub fn new(grid: &Grid) -> Self {
        let (mut obstacles, mut walls) = (grid.table(0), 1);
        let mut edge = grid.empty_set();
        for square in
            grid.floor.iter().flat_map(|it| ring(grid, it)).filter(|&it| !grid.floor.has(it))
        {
            edge.insert(square);
        }
        for first in edge.iter() {
            let mut open = vec![first];
            walls += usize::from(obstacles[first] == 0);
            while let Some(square) = open.pop() {
                if edge.has(square) && obstacles[square] == 0 {
                    obstacles[square] = walls as u32 - 1;
                    open.extend(ring(grid, square));
                }
            }
        }
        let (boxes, reach, faces) = (grid.empty_set(), grid.empty_set(), grid.table(0));
        Self {
            exits: grid.table(Direction::ALL),
            order: Default::default(),
            obstacles,
            parents: vec![],
            walls,
            faces,
            boxes,
            reach,
            open: vec![],
            waiting: vec![],
        }
    }

    fn prepare(&mut self, grid: &Grid, position: &Position, ends: impl Iterator<Item = Square>) {
        self.boxes.iter().for_each(|square| self.obstacles[square] = 0);
        self.boxes.clone_from(&position.boxes);
        self.faces.fill(0);
        self.open.clear();
        self.waiting.clear();
        self.open.extend(ends);
        self.open.iter().for_each(|&end| self.faces[end] = 15);
        grid.find_reach(&mut self.reach, position);
    }

    /// The pushes of `side` by which the nearest boxes of `position` that are off the `targets` can go
    /// to `end`, while the others stay. There are no more than `most`.
    pub fn deliveries(
        &mut self,
        grid: &Grid,
        side: Side,
        position: &Position,
        (targets, end): (&Squares, Square),
        most: usize,
        work: &mut u64,
    ) -> Vec<Vec<Push>> {
        self.prepare(grid, position, [end].into_iter());
        self.group_obstacles(grid);
        let (mut head, mut routes) = (0, Vec::new());
        while let Some(&square) = self.open.get(head).filter(|_| routes.len() < most) {
            head += 1;
            self.spread::<true>(grid, side, targets, square);
            for (from, stand) in self.waiting.drain(..).filter(|&(_, stand)| self.reach.has(stand))
            {
                let push_at = |from, face: Direction| {
                    Push::new(from, if side == Forward { face.opposite() } else { face })
                };
                let face = Direction::ALL.into_iter().find(|&it| grid.next(from, it) == stand);
                let box_faces =
                    std::iter::successors(face.map(|face| (from, face)), |&(from, face)| {
                        let to = grid.target(push_at(from, face));
                        (to != end).then(|| (to, self.exits[to][face]))
                    });
                routes.push(box_faces.map(|(from, face)| push_at(from, face)).collect());
            }
        }
        *work += (head + self.parents.len()) as u64 / 4;
        routes
    }

    /// How many boxes of `position` that are not on `targets` cannot leave by pushes of `side`.
    pub fn stranded(
        &mut self,
        grid: &Grid,
        side: Side,
        position: &Position,
        targets: &Squares,
        work: &mut u64,
    ) -> usize {
        self.prepare(grid, position, targets.without(&position.boxes));
        self.order[side].clear();
        let mut left = self.open.len();
        loop {
            let (before, mut head) = (left, 0);
            self.group_obstacles(grid);
            while left > 0 {
                if let Some(&square) = self.open.get(head) {
                    head += 1;
                    left -= self.spread::<false>(grid, side, targets, square);
                    continue;
                }
                let mut waiting = std::mem::take(&mut self.waiting);
                waiting.retain(|&(square, stand)| {
                    if self.boxes.has(square) && self.reach.has(stand) {
                        self.remove(grid, side, square);
                        left -= 1;
                    }
                    self.boxes.has(square)
                });
                self.waiting = waiting;
                if head == self.open.len() {
                    break;
                }
            }
            *work += (head + self.parents.len()) as u64 / 4;
            if left == 0 || left == before {
                return left;
            }
            // The boxes that have left may have opened ways round.
            self.open.clear();
            self.open.extend(grid.live.iter().filter(|&it| (1..15).contains(&self.faces[it])));
        }
    }

    fn group_obstacles(&mut self, grid: &Grid) {
        self.parents.clear();
        self.parents.extend(0..self.walls as u32);
        self.boxes.iter().for_each(|square| self.obstacles[square] = 0);
        for square in self.boxes.iter() {
            let own = self.parents.len() as u32;
            self.parents.push(own);
            self.obstacles[square] = own;
            for mut at in ring(grid, square).map(|it| self.obstacles[it]) {
                while at != 0 && at != own {
                    at = std::mem::replace(&mut self.parents[at as usize], own);
                }
            }
        }
        // A parent always has the higher number.
        for at in (0..self.parents.len()).rev() {
            self.parents[at] = self.parents[self.parents[at] as usize];
        }
    }

    /// `faces`, and those of `square` from which the player can walk to one of them round a box
    /// there. Two faces are parted just if one group of obstacles touches both arcs between them.
    #[inline]
    fn turned<const ROUTES: bool>(&mut self, grid: &Grid, square: Square, faces: u8) -> u8 {
        let groups = ring(grid, square).map(|it| self.parents[self.obstacles[it] as usize]);
        if groups == [0; 8] {
            for face in
                Direction::ALL.into_iter().filter(|it| ROUTES && faces >> it.index() & 1 == 0)
            {
                self.exits[square][face] = self.exits[square][faces.trailing_zeros() as usize % 4];
            }
            return 15;
        }
        let mut all = faces;
        for (one, face) in ROUND.into_iter().enumerate() {
            if faces >> face.index() & 1 == 0 || groups[2 * one] != 0 {
                continue;
            }
            for turn in 1..4 {
                let bit = 1 << ROUND[(one + turn) % 4].index();
                let group = |at: usize| groups[(2 * one + at) % 8];
                let parts = |near| {
                    group(near) != 0 && (2 * turn + 1..8).any(|far| group(far) == group(near))
                };
                if all & bit == 0 && !(1..2 * turn).any(parts) {
                    all |= bit;
                    self.exits[square][ROUND[(one + turn) % 4]] = self.exits[square][face];
                }
            }
        }
        all
    }

    /// Passes on what a box on `square` can do to the squares from which it can come. Returns how
    /// many boxes leave.
    #[inline]
    fn spread<const ROUTES: bool>(
        &mut self,
        grid: &Grid,
        side: Side,
        targets: &Squares,
        square: Square,
    ) -> usize {
        if self.faces[square] != 15 {
            self.faces[square] = self.turned::<ROUTES>(grid, square, self.faces[square]);
        }
        let mut gone = 0;
        for face in Direction::ALL {
            let beside = grid.next(square, face);
            let (from, stand, room) = match side {
                Forward => (beside, grid.next(beside, face), grid.next(beside, face)),
                _ => (grid.next(square, face.opposite()), square, beside),
            };
            let bit = 1 << face.index();
            if self.faces[square] & !self.faces[from] & bit == 0
                || !grid.live.has(from)
                || self.obstacles[room] != 0
            {
                continue;
            }
            if !self.boxes.has(from) {
                self.faces[from] |= bit;
                self.exits[from][face] = face;
                self.open.push(from);
            } else if targets.has(from) {
            } else if !ROUTES && self.reach.has(stand) {
                self.remove(grid, side, from);
                gone += 1;
            } else {
                self.waiting.push((from, stand));
            }
        }
        gone
    }

    fn remove(&mut self, grid: &Grid, side: Side, square: Square) {
        self.order[side].push(square);
        self.boxes.remove(square);
        self.obstacles[square] = 0;
        grid.flood(&mut self.reach, square, &self.boxes);
        let beyond = Direction::ALL.map(|it| grid.next(grid.next(square, it), it));
        let near = ring(grid, square).into_iter().chain(beyond);
        self.open.extend(near.filter(|&it| self.faces[it] != 0));
    }
}
