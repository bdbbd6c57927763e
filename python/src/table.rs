//! The value tables of many levels, within a limit on memory. A board finds its own by its walls and goals.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};
use pyo3::{prelude::*, types::PyByteArray};
use sokobatch::{Limit, Query, ValueTable};

use crate::{
    LevelError, TooLarge,
    boards::Boards,
    codes::{Codes, Drawing},
    guarded,
    level::Level,
    pool::map,
    search::{Search, budget},
};

/// A cell that is no square of the table.
const OUTSIDE: u16 = u16::MAX;

/// The table for the boards that have the same walls and goals, and their player in the same room.
struct Room {
    table: ValueTable,
    /// For each cell of such a board.
    squares: Vec<u16>,
    /// The cells of the boxes that are out of reach, or a part of the wall.
    fixed: Vec<usize>,
    /// Whether those are on goals, and leave none empty.
    is_sound: bool,
}

#[derive(Clone, Debug)]
enum Fault {
    Unplayable(String),
    TooLarge(String),
}

impl Fault {
    fn about(self, subject: &str) -> PyErr {
        match self {
            Self::Unplayable(why) => LevelError::new_err(format!("{subject}{why}")),
            Self::TooLarge(why) => TooLarge::new_err(format!("{subject}{why}")),
        }
    }
}

/// Makes `bare` a board without its player and boxes.
fn strip(board: &Drawing, bare: &mut Drawing) {
    let ground = |&symbol: &u8| match symbol {
        b'#' => b'#',
        b'.' | b'*' | b'+' => b'.',
        _ => b' ',
    };
    bare.symbols.clear();
    bare.symbols.extend(board.symbols.iter().map(ground));
    bare.width = board.width;
}

impl Room {
    fn new(board: &Drawing, search: &Search) -> Result<Self, Fault> {
        let level = board.board().map_err(Fault::Unplayable)?;
        let table = ValueTable::new(&level, &search.options).map_err(|limit| {
            Fault::TooLarge(match (limit, search.options.node_limit) {
                (Limit::Nodes, Some(most)) => format!(
                    "the level is too large for a table: it has over {most} states, the state_limit"
                ),
                _ => "the level is too large for a table within the memory_limit".into(),
            })
        })?;
        // The level lacks the blank columns at the board's sides.
        let indent = board
            .symbols
            .chunks(board.width)
            .filter_map(|row| row.iter().position(|&it| it != b' '))
            .min();
        let mut squares = vec![OUTSIDE; board.symbols.len()];
        let inside = (0..level.tiles().len()).filter(|&at| level.tiles()[at].is_inside());
        for (square, at) in (0..).zip(inside) {
            squares[at / level.width() * board.width + at % level.width() + indent.unwrap_or(0)] =
                square;
        }
        let outside = || (0..squares.len()).filter(|&at| squares[at] == OUTSIDE);
        let fixed = outside().filter(|&at| b"$*".contains(&board.symbols[at])).collect();
        let is_sound = !outside().any(|at| b"$.".contains(&board.symbols[at]));
        Ok(Self { table, squares, fixed, is_sound })
    }

    fn bytes(&self) -> u64 {
        (self.table.bytes() + 3 * self.squares.len() + 256) as u64
    }

    /// The player's square, if `board` is a playable one of this room. `boxes` become its boxes' squares.
    fn place(&self, board: &Drawing, boxes: &mut Vec<u16>) -> Option<u16> {
        let (mut player, mut fixed, mut surplus) = (None, self.fixed.iter(), 0_isize);
        boxes.clear();
        for (at, &symbol) in
            board.symbols.iter().enumerate().filter(|it| !matches!(it.1, b'#' | b' '))
        {
            surplus += isize::from(symbol == b'$') - isize::from(symbol == b'.' || symbol == b'+');
            match (symbol, self.squares[at]) {
                (b'.', _) => {}
                (b'$' | b'*', OUTSIDE) if fixed.next() == Some(&at) => {}
                (_, OUTSIDE) => return None,
                (b'$' | b'*', square) => boxes.push(square),
                (_, square) if player.is_none() => player = Some(square),
                _ => return None,
            }
        }
        player.filter(|_| surplus == 0 && fixed.next().is_none())
    }
}

/// Boards that have found their rooms.
#[derive(Default)]
struct Placed {
    /// Each with the end of its boxes, and its player.
    boards: Vec<(Arc<Room>, usize, u16)>,
    boxes: Vec<u16>,
}

impl Placed {
    fn add(&mut self, (room, boxes, player): (&Arc<Room>, &[u16], u16)) {
        self.boxes.extend_from_slice(boxes);
        self.boards.push((room.clone(), self.boxes.len(), player));
    }

    /// For each the distance, and then the distances after the four steps. Dead is -1.
    fn values(&self) -> Vec<[i32; 5]> {
        let (mut start, mut all) = (0, Vec::with_capacity(self.boards.len()));
        let queries = self.boards.iter().map(|&(ref room, end, player)| Query {
            table: &room.table,
            boxes: &self.boxes[std::mem::replace(&mut start, end)..end],
            player,
        });
        ValueTable::look_up(&Vec::from_iter(queries), |values| {
            let is_sound = self.boards[all.len()].0.is_sound;
            all.push(values.map(|it| it.filter(|_| is_sound).map_or(-1, i32::from)));
        });
        all
    }
}

#[derive(Default)]
struct Shelf {
    /// By the bare board: its rooms, each with the call that last used it.
    rooms: HashMap<Drawing, Vec<(Arc<Room>, u64)>>,
    bytes: u64,
    calls: u64,
    /// Room for work.
    bare: Drawing,
    boxes: Vec<u16>,
}

impl Shelf {
    /// The room of a board, with the squares of its boxes and player.
    fn find(&mut self, board: &Drawing) -> Option<(&Arc<Room>, &[u16], u16)> {
        strip(board, &mut self.bare);
        let mut rooms = self.rooms.get_mut(&self.bare)?.iter_mut();
        let (player, (room, used)) =
            rooms.find_map(|it| Some((it.0.place(board, &mut self.boxes)?, it)))?;
        *used = self.calls;
        Some((room, &self.boxes, player))
    }

    fn values(&mut self, board: &Drawing) -> Option<[i32; 5]> {
        let mut placed = Placed::default();
        placed.add(self.find(board)?);
        placed.values().pop()
    }

    /// Adds a room, for which those that have been idle longest may have to go.
    fn add(&mut self, board: &Drawing, room: Arc<Room>, limit: u64) {
        if self.bytes + room.bytes() > limit {
            let mut ages = Vec::from_iter(
                self.rooms
                    .values()
                    .flatten()
                    .map(|(room, used)| (*used, room.bytes(), Arc::as_ptr(room))),
            );
            ages.sort_unstable();
            let mut gone = HashSet::default();
            // A quarter at a time, so that this is seldom done.
            for (_, bytes, address) in ages {
                if self.bytes + room.bytes() > limit - limit / 4 && gone.insert(address) {
                    self.bytes -= bytes;
                }
            }
            self.rooms
                .values_mut()
                .for_each(|rooms| rooms.retain(|it| !gone.contains(&Arc::as_ptr(&it.0))));
            self.rooms.retain(|_, rooms| !rooms.is_empty());
        }
        strip(board, &mut self.bare);
        self.bytes += room.bytes();
        self.rooms.entry(self.bare.clone()).or_default().push((room, self.calls));
    }
}

#[pyclass(frozen, module = "sokobatch._native")]
pub struct Tables {
    /// Its limits are those of one table.
    search: Search,
    memory_limit: u64,
    jobs: Option<usize>,
    /// It is never held while waiting for the GIL.
    shelf: Mutex<Shelf>,
}

type Numbers<'py> = Bound<'py, PyByteArray>;

impl Tables {
    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The values of some boards, whose tables are made as far as they are missing.
    fn values(
        &self,
        py: Python<'_>,
        boards: &[&Drawing],
    ) -> PyResult<Vec<Result<[i32; 5], Fault>>> {
        let (mut all, threads) =
            (Vec::from_iter(boards.iter().map(|_| None)), self.jobs.unwrap_or(budget()?.workers));
        let (mut first, mut refused) = (0, HashMap::<Drawing, Fault>::default());
        while first < boards.len() {
            // Only a few tables at a time are outside the limit, and no two of those are alike.
            let (mut missing, mut kinds, mut shelf) =
                (Vec::new(), HashSet::default(), self.shelf());
            for at in (first..boards.len()).take(4096) {
                all[at] = all[at].take().or_else(|| {
                    shelf
                        .values(boards[at])
                        .map(Ok)
                        .or_else(|| refused.get(&shelf.bare).cloned().map(Err))
                });
                if all[at].is_none()
                    && missing.len() < 2 * threads
                    && kinds.insert(shelf.bare.clone())
                {
                    missing.push(at);
                } else if missing.len() == 2 * threads {
                    break;
                }
            }
            drop(shelf);
            let jobs = missing.iter().map(|&at| boards[at].clone()).collect();
            let rooms = map(py, &self.search, self.jobs, jobs, |search, _, board: Drawing| {
                Room::new(&board, search)
            })?;
            let mut shelf = self.shelf();
            for (at, room) in missing.into_iter().zip(rooms) {
                if let Err(fault @ Fault::TooLarge(_)) = &room {
                    strip(boards[at], &mut shelf.bare);
                    refused.insert(shelf.bare.clone(), fault.clone());
                }
                all[at] = Some(room.map(|room| {
                    shelf.add(boards[at], Arc::new(room), self.memory_limit);
                    shelf.values(boards[at]).expect("a board is in its own room")
                }));
            }
            first += all[first..].iter().take_while(|it| it.is_some()).count();
        }
        Ok(all.into_iter().flatten().collect())
    }

    fn room(&self, py: Python<'_>, level: &Level) -> PyResult<(Drawing, Arc<Room>)> {
        let board = Drawing::of(level.playable()?);
        // Another thread may need its place in between.
        loop {
            if let Some((room, ..)) = self.shelf().find(&board) {
                return Ok((board, room.clone()));
            }
            self.values(py, &[&board])?.remove(0).map_err(|fault| fault.about(&level.place()))?;
        }
    }
}

#[pymethods]
impl Tables {
    #[new]
    fn new(search: &Search, memory_limit: u64, jobs: Option<usize>) -> Self {
        Self { search: search.clone(), memory_limit, jobs, shelf: Mutex::default() }
    }

    /// The number of tables, and their bytes.
    fn size(&self) -> (usize, u64) {
        let shelf = self.shelf();
        (shelf.rooms.values().map(Vec::len).sum(), shelf.bytes)
    }

    /// Five numbers for each board of an array. `first` is the index of its first board.
    fn look_up_array<'py>(
        &self,
        py: Python<'py>,
        codes: &Codes,
        cells: &[u8],
        height: usize,
        width: usize,
        first: usize,
    ) -> PyResult<Numbers<'py>> {
        let boards = codes.boards(cells, height, width)?;
        let about = |at: usize, fault: Fault| fault.about(&format!("board {}: ", first + at));
        guarded(|| {
            let (count, mut missing) = (boards.len(), Vec::new());
            let known = py.detach(|| {
                let (mut shelf, mut board, mut placed) =
                    (self.shelf(), Drawing::default(), Placed::default());
                shelf.calls += 1;
                for (at, cells) in boards.enumerate() {
                    codes.draw(cells, width, &mut board).map_err(|why| (at, why))?;
                    match shelf.find(&board) {
                        Some(found) => placed.add(found),
                        None => missing.push((at, board.clone())),
                    }
                }
                drop(shelf);
                Ok(placed.values())
            });
            let mut known =
                known.map_err(|(at, why)| about(at, Fault::Unplayable(why)))?.into_iter();
            let (made, mut all) = (
                self.values(py, &Vec::from_iter(missing.iter().map(|it| &it.1)))?,
                Vec::with_capacity(count),
            );
            for (values, &(at, _)) in made.into_iter().zip(&missing) {
                all.extend(known.by_ref().take(at - all.len()));
                all.push(values.map_err(|fault| about(at, fault))?);
            }
            all.extend(known);
            Ok(PyByteArray::new(py, bytemuck::cast_slice(&all)))
        })
    }

    /// The same for any boards. Those that have no table get an exception each, by their index.
    fn look_up<'py>(
        &self,
        py: Python<'py>,
        boards: &mut Boards,
    ) -> PyResult<(Numbers<'py>, Vec<(usize, PyErr)>)> {
        let (distinct, order) = boards.take();
        self.shelf().calls += 1;
        guarded(|| {
            let mut found =
                self.values(py, &Vec::from_iter(distinct.iter().flatten()))?.into_iter();
            let values = distinct.iter().map(|board| match board {
                Ok(_) => found.next().expect("one for each"),
                Err(why) => Err(Fault::Unplayable(why.clone())),
            });
            let values = Vec::from_iter(values);
            let numbers =
                Vec::from_iter(order.iter().map(|&it| *values[it].as_ref().unwrap_or(&[-1; 5])));
            let fault = |(at, &it): (usize, &usize)| {
                Some((at, values[it].clone().err()?.about(&format!("board {at}: "))))
            };
            Ok((
                PyByteArray::new(py, bytemuck::cast_slice(&numbers)),
                order.iter().enumerate().filter_map(fault).collect(),
            ))
        })
    }

    /// How many positions of a level have each distance.
    fn counts(&self, py: Python<'_>, level: &Level) -> PyResult<Vec<usize>> {
        let ((_, room), mut counts) = (self.room(py, level)?, Vec::new());
        for (_, distance) in room.table.distances().filter(|_| room.is_sound) {
            counts.resize(counts.len().max(usize::from(distance) + 1), 0);
            counts[usize::from(distance)] += 1;
        }
        Ok(counts)
    }

    /// The XSB symbols of the positions with a distance from `least` to `most`, the nearest first. `chosen` are
    /// the places of some among those, and `None` is all.
    fn states<'py>(
        &self,
        py: Python<'py>,
        level: &Level,
        least: u64,
        most: u64,
        chosen: Option<Vec<usize>>,
    ) -> PyResult<Numbers<'py>> {
        let (board, room) = self.room(py, level)?;
        let wanted = room
            .table
            .distances()
            .filter(|it| room.is_sound && (least..=most).contains(&it.1.into()));
        let mut wanted = Vec::from_iter(wanted);
        wanted.sort_by_key(|it| it.1);
        let (mut bare, mut symbols) = (Drawing::default(), Vec::new());
        strip(&board, &mut bare);
        room.fixed.iter().for_each(|&at| bare.symbols[at] = board.symbols[at]);
        let cells =
            Vec::from_iter((0..room.squares.len()).filter(|&at| room.squares[at] != OUTSIDE));
        for (name, _) in chosen
            .unwrap_or_else(|| (0..wanted.len()).collect())
            .into_iter()
            .filter_map(|it| wanted.get(it))
        {
            let ((boxes, player), start) = (room.table.position(*name), symbols.len());
            symbols.extend_from_slice(&bare.symbols);
            for (square, pieces) in boxes.map(|it| (it, b"$*")).chain([(player, b"@+")]) {
                let symbol = &mut symbols[start + cells[usize::from(square)]];
                *symbol = pieces[usize::from(*symbol == b'.')];
            }
        }
        Ok(PyByteArray::new(py, &symbols))
    }
}
