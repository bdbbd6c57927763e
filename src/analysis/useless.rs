//! The parts of a level that its best solution can do without.

use super::{
    inquiry::Inquiry,
    line::{pushes_of, walked},
};
use crate::{Cell, Level, Solution, Tile};

fn is_bare_floor(tile: Tile) -> bool {
    tile.is_inside() && !tile.has_box() && !tile.is_goal()
}

/// By tile, whether the player or a box is ever moved there, or the player starts there.
fn touched(level: &Level, solution: &Solution) -> Vec<bool> {
    let (mut touched, mut player) = (vec![false; level.tiles().len()], level.player_index());
    touched[player] = true;
    for step in solution.steps() {
        player = level.neighbour(player, step.direction);
        touched[player] = true;
        touched[level.neighbour(player, step.direction)] |= step.push;
    }
    touched
}

pub(super) fn unused_floor(level: &Level, solution: &Solution) -> Vec<Cell> {
    let (mut floor, touched) = (level.cells(is_bare_floor), touched(level, solution));
    floor.retain(|&cell| !touched[level.index(cell)]);
    floor
}

pub(super) fn spare_floor(
    inquiry: &mut Inquiry<'_>,
    level: &Level,
    best: &Solution,
) -> Option<Vec<Cell>> {
    let mut floor = level.cells(is_bare_floor);
    floor.retain(|&cell| cell != level.player());
    as_good_as_walls(inquiry, level, best, floor)
}

pub(super) fn idle_boxes(
    inquiry: &mut Inquiry<'_>,
    level: &Level,
    best: &Solution,
) -> Option<Vec<Cell>> {
    let at_home = level.cells(|it| it.is_inside() && it.has_box() && it.is_goal());
    as_good_as_walls(inquiry, level, best, at_home)
}

/// Those of `cells` that some best solution does not touch.
fn as_good_as_walls(
    inquiry: &mut Inquiry<'_>,
    level: &Level,
    best: &Solution,
    mut cells: Vec<Cell>,
) -> Option<Vec<Cell>> {
    let mut is_needed = touched(level, best);
    for &cell in &cells {
        if is_needed[level.index(cell)]
            && let Some(walled) = level.edited(&[(cell, b'#')])
            && let Some(other) = inquiry.within(&walled, (0, 0), best.length())?
        {
            is_needed.iter_mut().zip(touched(level, &other)).for_each(|(all, own)| *all &= own);
        }
    }
    cells.retain(|&cell| !is_needed[level.index(cell)]);
    Some(cells)
}

pub(super) fn spare_pairs(
    inquiry: &mut Inquiry<'_>,
    level: &Level,
    best: &Solution,
) -> Option<Vec<(Cell, Cell)>> {
    let starts = level.cells(|it| it.is_inside() && it.has_box());
    let (pushes, mut spare) = (pushes_of(level, best.steps()), Vec::new());
    for &start in starts.iter().filter(|_| starts.len() > 1) {
        let (mut at, mut others) = (level.index(start), pushes.clone());
        others.retain(|push| {
            let is_own = push.from == at;
            at = if is_own { level.neighbour(at, push.direction) } else { at };
            !is_own
        });
        let goal = level.cell(at);
        let symbol = |cell: Cell| {
            let tile = level.tiles()[level.index(cell)];
            let [has_box, is_goal] =
                [tile.has_box() && cell != start, tile.is_goal() && cell != goal];
            let symbols = if cell == level.player() { b"@+@+" } else { b" .$*" };
            (cell, symbols[2 * usize::from(has_box) + usize::from(is_goal)])
        };
        let Some(smaller) = level.edited(&[start, goal].map(symbol)) else { continue };
        let Some(steps) = walked(&smaller, &others) else { continue };
        let length = (steps.len() as u64, others.len() as u64);
        let own = inquiry.within(&smaller, (0, 0), length)?;
        if own.is_some_and(|it| inquiry.cost(it.length()) == inquiry.cost(length)) {
            spare.push((start, goal));
        }
    }
    Some(spare)
}
