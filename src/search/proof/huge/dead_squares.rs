//! What no solution can use, on a grid: [dead squares](crate::search::proof::deadlock::dead_squares), and
//! [boxes that never move](crate::search::proof::deadlock::fixed_boxes).

use super::Shape;
use crate::search::{
    board::{Direction, Side},
    grid::{Grid, Push, Square, Squares, Window},
    params::Params,
};

/// Takes the dead squares out of the live ones, and turns the fixed boxes into walls.
pub fn narrow(mut grid: Grid, params: &Params) -> Grid {
    if params.dead_squares {
        remove_dead_squares(&mut grid);
        if params.fixed_boxes && wall_fixed_boxes(&mut grid) {
            remove_dead_squares(&mut grid);
        }
    }
    grid
}

/// Keeps only those squares live that a lone box can pass between a start and a goal.
fn remove_dead_squares(grid: &mut Grid) {
    for side in Side::BOTH {
        let mut reached = grid.origin[side].boxes.clone();
        let mut open: Vec<_> = reached.iter().collect();
        while let Some(square) = open.pop() {
            for push in Direction::ALL.map(|direction| Push::new(square, direction)) {
                if grid.allows(side, push) && reached.insert(grid.target(push)) {
                    open.push(grid.target(push));
                }
            }
        }
        grid.live = reached;
    }
}

/// Turns the boxes that start on goals and are frozen there, seen from either end, into walls.
/// Returns whether there were any.
fn wall_fixed_boxes(grid: &mut Grid) -> bool {
    let frozen = Side::BOTH.map(|side| frozen_at_origin(grid, side));
    let is_settled = |&it: &Square| grid.origin.iter().all(|origin| origin.boxes.has(it));
    let walls: Vec<_> = frozen.iter().flat_map(Squares::iter).filter(is_settled).collect();
    let [start, end] = &mut grid.origin;
    for set in [&mut grid.floor, &mut grid.live, &mut start.boxes, &mut end.boxes] {
        walls.iter().for_each(|&wall| set.remove(wall));
    }
    walls.iter().for_each(|&wall| _ = grid.fixed.insert(wall));
    !walls.is_empty()
}

/// The boxes of a side's origin of which none can be the first to move.
fn frozen_at_origin(grid: &Grid, side: Side) -> Squares {
    let mut frozen = grid.origin[side].boxes.clone();
    let mut open: Vec<_> = frozen.iter().collect();
    while let Some(square) = open.pop() {
        if frozen.has(square)
            && Shape::new(grid, side, Window::around(grid, square), &frozen).is_loose()
        {
            frozen.remove(square);
            for direction in Direction::ALL {
                let next = grid.next(square, direction);
                open.extend([next, grid.next(next, direction)]);
            }
        }
    }
    frozen
}
