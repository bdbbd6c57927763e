//! Seeded random levels.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::{Direction, Level, Solution, replay, search::board::Layout};

/// A board being drawn, with a wall all round.
struct Sketch {
    stride: usize,
    floor: Vec<bool>,
    goals: Vec<usize>,
    boxes: Vec<usize>,
    player: usize,
}

impl Sketch {
    /// A solved position in `room`, which must be floor.
    fn solved(
        random: &mut Rng,
        stride: usize,
        floor: Vec<bool>,
        room: &mut [usize],
        boxes: usize,
    ) -> Option<Self> {
        random.shuffle(room);
        let goals = room.get(1..=boxes)?.to_vec();
        Some(Self { stride, floor, boxes: goals.clone(), goals, player: room[0] })
    }

    /// Plays backward at random within `room`. Returns the steps that undo it.
    fn scramble(&mut self, random: &mut Rng, room: &[usize], tries: usize) -> Vec<Direction> {
        let (stride, mut undo) = (self.stride as isize, Vec::new());
        // By square, whether it is in the room, and the number of its box.
        let (mut inside, mut numbers) =
            (vec![false; self.floor.len()], vec![None; self.floor.len()]);
        room.iter().for_each(|&at| inside[at] = true);
        self.boxes.iter().enumerate().for_each(|(number, &at)| numbers[at] = Some(number));
        for _ in 0..tries {
            let direction = Direction::ALL[random.usize(..4)];
            let offset = [-stride, stride, -1, 1][direction as usize];
            let (next, behind) =
                (self.player.wrapping_add_signed(offset), self.player.wrapping_add_signed(-offset));
            if inside[next] && numbers[next].is_none() {
                if let Some(pulled) = numbers[behind].take_if(|_| random.u8(..4) > 0) {
                    (self.boxes[pulled], numbers[self.player]) = (self.player, Some(pulled));
                }
                self.player = next;
                undo.push(direction.opposite());
            }
        }
        undo.reverse();
        undo
    }

    fn level(&self) -> Option<Level> {
        let symbol =
            |at: usize| match (usize::from(self.goals.contains(&at)), self.boxes.contains(&at)) {
                _ if !self.floor[at] => b'#',
                (goal, _) if at == self.player => b"@+"[goal],
                (goal, true) => b"$*"[goal],
                (goal, false) => b" ."[goal],
            };
        let symbols: Vec<u8> = (0..self.floor.len()).map(symbol).collect();
        Level::from_rows(&symbols.chunks(self.stride).collect::<Vec<_>>()).ok()
    }
}

/// Clears most of a rectangle, and returns its floor.
fn dig(
    random: &mut Rng,
    floor: &mut [bool],
    stride: usize,
    corner: usize,
    width: usize,
    height: usize,
) -> Vec<usize> {
    let all = (0..width * height).map(|index| corner + index / width * stride + index % width);
    let room: Vec<_> = all.filter(|_| random.u8(..5) > 0).collect();
    room.iter().for_each(|&at| floor[at] = true);
    room
}

fn retry<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    (0..100_000).find_map(|_| attempt()).expect("such levels exist")
}

/// A level that exhaustive search can get through, whose floor spans exactly `width` by `height`.
/// Play happens in a small room at a random place, so on any word boundary, and two corridors
/// stretch the board. Most have a solution, but in some a box is misplaced.
pub fn random_level(random: &mut Rng, width: usize, height: usize, boxes: usize) -> Level {
    retry(|| {
        let (stride, mut floor) = (width + 2, vec![false; (width + 2) * (height + 2)]);
        let room_width = random.usize(3..=7).min(width);
        let room_height = random.usize(3..=(32 / room_width).min(7)).min(height);
        let (left, top) =
            (random.usize(1..=width - room_width + 1), random.usize(1..=height - room_height + 1));
        let mut room =
            dig(random, &mut floor, stride, top * stride + left, room_width, room_height);
        if room_width < width {
            (1..=width).for_each(|column| floor[top * stride + column] = true);
        }
        if room_height < height {
            (1..=height).for_each(|row| floor[row * stride + left] = true);
        }
        let mut sketch = Sketch::solved(random, stride, floor, &mut room, boxes)?;
        let tries = random.usize(..400);
        sketch.scramble(random, &room, tries);
        if random.u8(..3) == 0 {
            sketch.boxes[0] = *room
                .iter()
                .rev()
                .find(|at| !sketch.boxes.contains(at) && **at != sketch.player)?;
        }
        sketch.level().filter(|level| Layout::of(level).area() == width * height)
    })
}

/// A small level that some rotations or reflections leave as it is, the player aside.
pub fn symmetric_level(random: &mut Rng) -> Level {
    retry(|| {
        let stride = random.usize(6..=8);
        let symmetries: Vec<u8> = (0..random.usize(1..=2)).map(|_| random.u8(1..8)).collect();
        let image = |at: usize, symmetry: u8| {
            let flip =
                |line: usize, bit: u8| if symmetry & bit != 0 { stride - 1 - line } else { line };
            let (row, column) = (flip(at / stride, 1), flip(at % stride, 2));
            if symmetry & 4 != 0 { column * stride + row } else { row * stride + column }
        };
        let mut pick = |count: usize| {
            let mut set: Vec<_> = (0..count)
                .map(|_| random.usize(1..stride - 1) * stride + random.usize(1..stride - 1))
                .collect();
            for &symmetry in symmetries.iter().cycle().take(6) {
                set.extend(set.clone().into_iter().map(|at| image(at, symmetry)));
                set.sort_unstable();
                set.dedup();
            }
            set
        };
        let (walls, goals, boxes, player) = (pick(2), pick(2), pick(2), pick(1));
        let inner = |line: usize| (1..stride - 1).contains(&line);
        let floor: Vec<_> = (0..stride * stride)
            .map(|at| inner(at / stride) && inner(at % stride) && !walls.contains(&at))
            .collect();
        let boxes = if random.u8(..8) == 0 { goals.clone() } else { boxes };
        let player = random.choice(player).filter(|at| !boxes.contains(at) && boxes.len() <= 6)?;
        let level = Sketch { stride, floor, goals, boxes, player }.level()?;
        let quick = crate::Options { node_limit: Some(0), ..Default::default() };
        // Nearly all are hopeless at a glance.
        (level.boxes() > 1 && crate::solve(&level, &quick).lower_bound.is_some()).then_some(level)
    })
}

/// A level of any difficulty, and a long, aimless solution.
pub fn level_with_solution(random: &mut Rng, side: usize, boxes: usize) -> (Level, Solution) {
    stretched_level_with_solution(random, side, side, boxes)
}

/// The same, with a room of `side` at a random place on a board that two corridors stretch to `span`.
pub fn stretched_level_with_solution(
    random: &mut Rng,
    side: usize,
    span: usize,
    boxes: usize,
) -> (Level, Solution) {
    retry(|| {
        let (stride, mut floor) = (span + 2, vec![false; (span + 2) * (span + 2)]);
        let mut place = || if span > side { random.usize(1..=span - side + 1) } else { 1 };
        let (left, top) = (place(), place());
        let mut room = dig(random, &mut floor, stride, top * stride + left, side, side);
        for along in (1..=span).filter(|_| span > side) {
            (floor[top * stride + along], floor[along * stride + left]) = (true, true);
        }
        let mut sketch = Sketch::solved(random, stride, floor, &mut room, boxes)?;
        let steps = sketch.scramble(random, &room, 600 * boxes);
        let level = sketch.level()?;
        let solution = replay(&level, steps).expect("it undoes the scramble");
        let loose = level.tiles().iter().filter(|tile| tile.has_box() && !tile.is_goal()).count();
        (2 * loose > boxes).then_some((level, solution))
    })
}

/// A hall full of boxes, and a room whose goals crowd round its door. About half have a solution.
pub fn level_with_goal_room(random: &mut Rng, boxes: usize) -> Level {
    retry(|| {
        let (stride, door) = (12, random.usize(2..=4));
        let squares = |rows: RangeInclusive<usize>, columns: RangeInclusive<usize>| -> Vec<usize> {
            rows.flat_map(|row| columns.clone().map(move |column| row * stride + column)).collect()
        };
        let (mut room, mut hall) = (squares(1..=5, 1..=4), squares(2..=4, 7..=9));
        random.shuffle(&mut room);
        random.shuffle(&mut hall);
        room.truncate(room.len() - 2);
        room.sort_by_cached_key(|at| {
            (at / stride).abs_diff(door) + random.usize(4..=6) - at % stride
        });
        let mut floor = vec![false; 7 * stride];
        let open = [&room[..], &squares(1..=5, 6..=10), &[door * stride + 5]].concat();
        open.into_iter().for_each(|at| floor[at] = true);
        let (goals, boxes) = (room[..boxes].to_vec(), hall[..boxes].to_vec());
        Sketch { stride, floor, goals, boxes, player: stride + 10 }.level()
    })
}

/// A roomy level whose two boxes at the top can never move.
pub fn hopeless_level() -> Level {
    let rows = [
        "#############",
        "#  $$  ..   #",
        "#           #",
        "# $ $ $ $ $ #",
        "#     @     #",
        "# . $ . $ . #",
        "#           #",
        "#  . . . .  #",
        "#           #",
        "#############",
    ];
    Level::from_rows(&rows).unwrap()
}
